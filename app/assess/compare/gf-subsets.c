#include "assess/compare/gf-subsets.h"

#include "assess/compare/gf-standings.h"
#include "assess/compare/gf-subset-fitter.h"
#include "base/gf-sort.h"
#include "model/spec/gf-random-term.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_BEST 100
#define CHUNK 256 /* Subsets that are fitted between two reports of progress. */

/* Points behind the best: a subset further behind has no weight that could show, */
#define NEGLIGIBLE 70
/* and one within this is worth stepping on from. */
#define PROMISING 8

/* Steps towards a better model are worth this many budgets, as they are few even in a large fit. */
#define PATIENCE 50

const GfParam gf_param_keep = {
  .id = "keep",
  .title = N_ ("Always keep"),
  .help = N_ ("The terms that a search of terms must keep, as in “age + sex”"),
  .type = GF_PARAM_TEXT,
};

typedef struct
{
  const GfFit *fit;
  const GfOptions *options;
  double budget;
  gboolean only_best;

  GfSubsets *result;
  GfSubsetFitter *fitter;
  GPtrArray *parts; /* As in a GfSubsetWalk. */
  double n;
  double charge;      /* For each parameter, */
  gboolean corrects;  /* and whether it grows as the rows run out. */
  double least;       /* The value that the support is reckoned from. */
  GHashTable *values; /* Of the subsets that have been fitted one by one. */
  GPtrArray *queue;   /* Those that wait to be; lent by the table. */
  GfProgress *progress;
} Search;

gboolean
gf_subsets_apply (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_TERMS)
         && gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0;
}

guint
gf_subset_count_terms (const char *terms)
{
  guint n = 0;

  for (; *terms != '\0'; terms++)
    n += *terms == '1';
  return n;
}

GfSpec *
gf_subset_dup_spec (const char *terms, const GfFit *fit)
{
  GfSpec *spec = gf_spec_copy (gf_fit_get_spec (fit));

  for (guint t = strlen (terms); t-- > 0;)
    if (terms[t] == '0')
      gf_spec_drop_term (spec, GF_PART_MEAN, t);
  return spec;
}

/* Whether they read the same columns, so that `age` pins log(age), and `cyl` pins factor(cyl). */
static gboolean
is_meant (const GfTerm *term, const GfTerm *wanted)
{
  guint n_found = 0;

  for (guint w = 0; w < wanted->variables->len; w++)
    for (guint v = 0; v < term->variables->len; v++)
      if (gf_variable_get_column (term->variables->pdata[v]) != NULL
          && g_strcmp0 (gf_variable_get_column (term->variables->pdata[v]),
                        gf_variable_get_column (wanted->variables->pdata[w]))
                 == 0)
        {
          n_found++;
          break;
        }
  return n_found == wanted->variables->len && n_found == term->variables->len;
}

static int
find_term (const GfFormula *formula, const GfTerm *wanted)
{
  int position = gf_formula_find_term (formula, wanted);

  for (guint t = 0; position < 0 && t < formula->terms->len; t++)
    position = is_meant (formula->terms->pdata[t], wanted) ? (int) t : -1;
  return position;
}

/* Marks all that it finds, even if it fails. Names are taken as typed, so that one column that has
 * gone does not unpin the rest. */
static gboolean
mark_pinned (const GfFit *fit, const GfOptions *options, GfTermRole *roles, GError **error)
{
  const char *kept = gf_options_get_text (options, &gf_param_keep);
  g_autofree char *text = g_strconcat ("~ ", kept != NULL && *kept != '\0' ? kept : "1", NULL);
  g_autoptr (GfSpec) wanted = gf_spec_parse_draft (text, NULL, NULL);
  const char *lacking = wanted != NULL ? NULL : kept;

  for (guint k = 0; wanted != NULL && k < wanted->parts[GF_PART_MEAN]->terms->len; k++)
    {
      const GfTerm *term = wanted->parts[GF_PART_MEAN]->terms->pdata[k];
      int position = find_term (gf_fit_get_spec (fit)->parts[GF_PART_MEAN], term);

      if (position < 0)
        lacking = term->label;
      else if (roles != NULL)
        roles[position] = GF_TERM_PINNED;
    }
  if (lacking != NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 _ ("“%s” is not a term of this model, so the search cannot keep it."), lacking);
  return lacking == NULL;
}

gboolean
gf_subsets_check_kept (const GfFit *fit, const GfOptions *options, GError **error)
{
  return mark_pinned (fit, options, NULL, error);
}

/* Terms are sorted by their order, so the parts of each come before it. */
static void
assign_roles (Search *self)
{
  const GfSpec *spec = gf_fit_get_spec (self->fit);
  const GPtrArray *terms = spec->parts[GF_PART_MEAN]->terms;
  GfTermRole *roles = self->result->roles;

  for (guint r = 0; r < spec->random->len; r++)
    for (guint t = 0; t < terms->len; t++)
      if (gf_formula_find_term (((GfRandomTerm *) spec->random->pdata[r])->effects, terms->pdata[t])
          >= 0)
        roles[t] = GF_TERM_NEEDED;
  mark_pinned (self->fit, self->options, roles, NULL);
  for (guint t = 0; t < terms->len; t++)
    {
      GArray *parts = g_array_new (FALSE, FALSE, sizeof (guint));

      for (guint part = 0; part < t; part++)
        if (gf_term_contains (terms->pdata[t], terms->pdata[part]))
          {
            g_array_append_val (parts, part);
            if (roles[t] != GF_TERM_FREE && roles[part] == GF_TERM_FREE)
              roles[part] = GF_TERM_NEEDED;
          }
      g_ptr_array_add (self->parts, parts);
    }
}

/* The tally */

static double
get_value (const Search *self, const GfSubsetFit *fit)
{
  double k = fit->n_parameters, spare = self->n - k - 1;

  if (!self->corrects)
    return fit->misfit + k * self->charge;
  return spare > 0 ? fit->misfit + k * self->charge * self->n / spare : (double) NAN;
}

static void
keep_if_among_best (GArray *best, const char *terms, double value)
{
  guint place = best->len;

  while (place > 0 && value < g_array_index (best, GfSubset, place - 1).value)
    place--;
  if (place == MOST_BEST)
    return;
  g_array_insert_vals (best, place, &(GfSubset){ g_strdup (terms), value }, 1);
  g_array_set_size (best, MIN (best->len, MOST_BEST));
}

/* Akaike weights, summed for each term (Burnham and Anderson 2002, section 4.2.2). */
static void
tally (const GfSubsetFit *fit, gpointer data)
{
  Search *self = data;
  GfSubsets *result = self->result;
  double value = get_value (self, fit), weight;
  guint size = 0;

  result->n_tried++;
  if (!isfinite (value))
    {
      result->n_failed++;
      return;
    }
  for (guint t = 0; t < result->n_terms; t++)
    size += fit->terms[t] == '1';
  result->by_size[size] = MIN (result->by_size[size], value);
  keep_if_among_best (result->best, fit->terms, value);
  if (value < self->least)
    {
      double shrink = exp ((value - self->least) / 2);

      result->support *= shrink;
      for (guint t = 0; t < result->n_terms; t++)
        result->shares[t] *= shrink;
      self->least = value;
    }
  if (value > self->least + NEGLIGIBLE)
    return;
  result->support += weight = exp ((self->least - value) / 2);
  for (guint t = 0; t < result->n_terms; t++)
    result->shares[t] += weight * (fit->terms[t] - '0');
}

/* Subsets that are fitted one by one */

static gboolean
is_allowed (const Search *self, const char *terms)
{
  for (guint t = 0; t < self->result->n_terms; t++)
    if (terms[t] == '1' ? !gf_subset_has_all (terms, self->parts->pdata[t])
                        : self->result->roles[t] != GF_TERM_FREE)
      return FALSE;
  return TRUE;
}

/* Infinite unless the subset has been fitted. */
static double
look_up (const Search *self, const char *terms)
{
  const double *value = g_hash_table_lookup (self->values, terms);

  return value != NULL && !isnan (*value) ? *value : HUGE_VAL;
}

static void
enqueue (Search *self, const char *terms)
{
  char *copy;

  if (g_hash_table_contains (self->values, terms) || !is_allowed (self, terms))
    return;
  g_hash_table_insert (self->values, copy = g_strdup (terms), g_new0 (double, 1));
  g_ptr_array_add (self->queue, copy);
}

static gboolean
fit_queue (Search *self, GError **error)
{
  GfSubsets *result = self->result;

  for (guint first = 0; first < self->queue->len; first += CHUNK)
    {
      guint n = MIN (CHUNK, self->queue->len - first);
      GfSubsetFit fits[CHUNK];

      for (guint i = 0; i < n; i++)
        fits[i] = (GfSubsetFit){ self->queue->pdata[first + i] };
      if (!gf_subset_fitter_fit (self->fitter, fits, n, self->progress, error))
        return FALSE;
      for (guint i = 0; i < n; i++)
        {
          *(double *) g_hash_table_lookup (self->values, fits[i].terms) =
              get_value (self, &fits[i]);
          tally (&fits[i], self);
          result->work += gf_subset_fitter_get_cost (
              self->fitter, (double) gf_subset_count_terms (fits[i].terms) / result->n_terms);
        }
      if (!self->only_best && (result->is_complete || result->work < self->budget / 8))
        gf_progress_set_fraction (self->progress, result->is_complete
                                                      ? (double) (first + n) / self->queue->len
                                                      : 8 * result->work / self->budget);
    }
  g_ptr_array_set_size (self->queue, 0);
  return TRUE;
}

/* Counts the subsets that go on from the first @t of @terms, but stops soon after @most. */
static double
list_all (Search *self, char *terms, guint t, double most, gboolean enqueues)
{
  double n = 0;

  if (terms[t] == '\0')
    {
      if (enqueues)
        enqueue (self, terms);
      return 1;
    }
  terms[t] = '0';
  if (self->result->roles[t] == GF_TERM_FREE)
    n = list_all (self, terms, t + 1, most, enqueues);
  terms[t] = '1';
  if (n <= most && gf_subset_has_all (terms, self->parts->pdata[t]))
    n += list_all (self, terms, t + 1, most - n, enqueues);
  return n;
}

/* Exact up to @most. Without interactions, and with too many main effects, no walk is needed. */
static double
count_all (Search *self, char *terms, double most)
{
  double least = 1;
  gboolean has_parts = FALSE;

  for (guint t = 0; t < self->result->n_terms; t++)
    if (((GArray *) self->parts->pdata[t])->len > 0)
      has_parts = TRUE;
    else if (self->result->roles[t] == GF_TERM_FREE)
      least *= 2;
  return has_parts && least <= most ? list_all (self, terms, 0, most, FALSE) : least;
}

static void
flip (char *terms, guint t)
{
  terms[t] = terms[t] == '1' ? '0' : '1';
}

/* Each term in or out; and an interaction also with whatever parts it lacks, which may be of no use
 * without it. */
static gboolean
fit_neighbours (Search *self, const char *terms, GError **error)
{
  g_autofree char *other = g_strdup (terms);

  for (guint t = 0; t < self->result->n_terms; t++)
    {
      const GArray *parts = self->parts->pdata[t];

      flip (other, t);
      for (guint i = 0; other[t] == '1' && i < parts->len; i++)
        other[g_array_index (parts, guint, i)] = '1';
      enqueue (self, other);
      memcpy (other, terms, self->result->n_terms);
    }
  return fit_queue (self, error);
}

/* Tries the best 1, 2, 4 ... of the moves that gain all at once, which saves most of the steps, and
 * leaves the best of those in @terms. */
static gboolean
step_on (Search *self, char *terms, GError **error)
{
  guint n_terms = self->result->n_terms;
  g_autofree double *values = g_new (double, n_terms);
  g_autoptr (GPtrArray) leaps = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *other = g_strdup (terms);
  g_autofree guint32 *order = NULL;
  double here = look_up (self, terms);

  for (guint t = 0; t < n_terms; t++)
    {
      flip (other, t);
      values[t] = look_up (self, other);
      flip (other, t);
    }
  if ((order = gf_sort_order (values, n_terms, NULL, error)) == NULL)
    return FALSE;
  for (guint i = 0; i < n_terms && values[order[i]] < here; i++)
    {
      flip (other, order[i]);
      if ((i & (i + 1)) == 0 || i + 1 == n_terms || !(values[order[i + 1]] < here))
        {
          enqueue (self, other);
          g_ptr_array_add (leaps, g_strdup (other));
        }
    }
  if (!fit_queue (self, error))
    return FALSE;
  for (guint i = 0; i < leaps->len; i++)
    if (look_up (self, leaps->pdata[i]) < look_up (self, terms))
      memcpy (terms, leaps->pdata[i], n_terms);
  return TRUE;
}

static gboolean
descend (Search *self, char *terms, GError **error)
{
  double before;

  enqueue (self, terms);
  if (!fit_queue (self, error))
    return FALSE;
  do
    {
      double cost = gf_subset_fitter_get_cost (self->fitter, (double) gf_subset_count_terms (terms)
                                                                 / self->result->n_terms);

      before = look_up (self, terms);
      if (self->result->work + cost * self->result->n_terms > PATIENCE * self->budget
          && self->result->n_tried > 1)
        return self->result->is_cut_short = TRUE;
      if (!fit_neighbours (self, terms, error) || !step_on (self, terms, error))
        return FALSE;
    }
  while (look_up (self, terms) < before);
  return TRUE;
}

/* From the smallest model and from the largest; and then, while work is left, on from each of the
 * best in turn, which finds the swaps that single steps miss. */
static gboolean
go_stepwise (Search *self, char *terms, GError **error)
{
  g_autoptr (GHashTable) left = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GfSubsets *result = self->result;

  for (guint t = 0; t < result->n_terms; t++)
    terms[t] = result->roles[t] == GF_TERM_FREE ? '0' : '1';
  if (!descend (self, terms, error) || !descend (self, memset (terms, '1', result->n_terms), error))
    return FALSE;
  for (guint i = 0; i < result->best->len && result->work < self->budget / 8; i++)
    {
      const GfSubset *next = &g_array_index (result->best, GfSubset, i);

      if (next->value > self->least + PROMISING || g_hash_table_contains (left, next->terms))
        continue;
      g_hash_table_add (left, g_strdup (next->terms));
      if (!fit_neighbours (self, memcpy (terms, next->terms, result->n_terms), error))
        return FALSE;
      i = G_MAXUINT; /* Back to the best. */
    }
  return TRUE;
}

static gboolean
run_search (Search *self, GError **error)
{
  GfSubsets *result = self->result;
  g_autofree char *terms = g_strnfill (result->n_terms, '0');
  double walking = gf_subset_fitter_get_walk_cost (self->fitter, result->roles);
  double cost = isfinite (walking) ? walking : gf_subset_fitter_get_cost (self->fitter, 0.5);

  /* A handful of subsets are fewer than the steps would fit. */
  double most = MAX (self->budget / cost / (isfinite (walking) ? 4 : 1), 4 * result->n_terms);
  double n_subsets = count_all (self, terms, most);

  result->is_complete = n_subsets <= most;
  if (!result->is_complete)
    return go_stepwise (self, terms, error);
  if (isfinite (walking))
    {
      GfSubsetWalk walk = { result->roles, (GArray *const *) self->parts->pdata, self->only_best,
                            tally, self };

      result->work = n_subsets * cost;
      return gf_subset_fitter_walk (self->fitter, &walk, self->progress, error);
    }
  list_all (self, terms, 0, HUGE_VAL, TRUE);
  return fit_queue (self, error);
}

static void
clear_subset (gpointer data)
{
  g_free (((GfSubset *) data)->terms);
}

static GfSubsets *
allocate (guint n_terms)
{
  GfSubsets *self = g_new0 (GfSubsets, 1);

  self->n_terms = n_terms;
  self->roles = g_new0 (GfTermRole, n_terms);
  self->shares = g_new0 (double, n_terms);
  self->by_size = g_new (double, n_terms + 1);
  for (guint size = 0; size <= n_terms; size++)
    self->by_size[size] = HUGE_VAL;
  self->best = g_array_new (FALSE, FALSE, sizeof (GfSubset));
  g_array_set_clear_func (self->best, clear_subset);
  return self;
}

void
gf_subsets_free (GfSubsets *self)
{
  g_array_unref (self->best);
  g_free (self->roles);
  g_free (self->shares);
  g_free (self->by_size);
  g_free (self);
}

static gpointer
search (gpointer data, GfProgress *progress, GError **error)
{
  Search *self = data;
  const GfResponse *response = gf_fit_get_response (self->fit);
  const char *criterion = gf_options_get_text (self->options, &gf_param_criterion);
  double n = gf_fit_is (self->fit, GF_FIT_SAMPLED) ? (double) response->n_rows : response->n;
  g_autoptr (GfSubsets) result =
      allocate (gf_fit_get_spec (self->fit)->parts[GF_PART_MEAN]->terms->len);
  g_autoptr (GfSubsetFitter) fitter = gf_subset_fitter_new (self->fit, progress, error);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();

  if (fitter == NULL)
    return NULL;
  *self = (Search){
    self->fit,
    self->options,
    self->budget,
    self->only_best,
    result,
    fitter,
    parts,
    n,
    g_str_equal (criterion, "bic") ? log (n) : 2,
    g_str_equal (criterion, "aicc"),
    HUGE_VAL,
    values,
    queue,
    progress,
  };
  result->misfit = gf_subset_fitter_get_misfit (fitter);
  assign_roles (self);
  if (!run_search (self, error))
    return NULL;
  for (guint t = 0; t < result->n_terms; t++)
    result->shares[t] /= result->support;
  return g_steal_pointer (&result);
}

char *
gf_subsets_dup_key (const GfOptions *options)
{
  return g_strjoin ("/", "subsets", gf_options_get_text (options, &gf_param_criterion),
                    gf_options_get_text (options, &gf_param_keep), NULL);
}

const GfSubsets *
gf_fit_search_subsets (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                       GError **error)
{
  g_autofree char *key = gf_subsets_dup_key (options);

  return gf_memo_get (gf_fit_get_memo (fit), key, search,
                      &(Search){ fit, options, GF_SUBSETS_BUDGET },
                      (GDestroyNotify) gf_subsets_free, progress, error);
}

GfSubsets *
gf_subsets_new_for_best (const GfFit *fit, const GfOptions *options, double budget,
                         GfProgress *progress, GError **error)
{
  return search (&(Search){ fit, options, budget, TRUE }, progress, error);
}
