#include "model/random/gf-grouping.h"

#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/family/gf-kernel.h"

#include <glib/gi18n.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

#define MOST_COLUMNS 24

/* In one cluster, beside the lead's. They are factorised as one dense block. */
#define MOST_CROSSED 10000

#define UNSET G_MAXUINT32

static void
free_grouping (gpointer data)
{
  GfGrouping *self = data;

  gf_groups_clear (&self->groups);
  g_ptr_array_unref (self->names);
  g_free (self);
}

static void
clear_term (gpointer data)
{
  GfGroupingTerm *self = data;

  g_clear_pointer (&self->design, gf_design_unref);
  g_free (self->transform);
}

static gboolean
add_names (GfGrouping *grouping, const GfDesign *design, GError **error)
{
  for (guint k = 0; k < gf_design_get_n_named (design); k++)
    {
      const char *name = gf_design_get_name (design, k);
      const char *key = gf_design_get_term (design, k) != GF_INTERCEPT_TERM ? name : NULL;
      gboolean repeats = FALSE;

      for (guint j = 0; j < grouping->names->len; j++)
        repeats |= g_strcmp0 (grouping->names->pdata[j], key) == 0;
      if (repeats || gf_design_is_aliased (design, k))
        {
          g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                       /* Translators: a coefficient, and a column. */
                       _ ("“%s” adds nothing to the rest of what varies between the groups of "
                          "“%s”. Take it out of that term."),
                       name, grouping->name);
          return FALSE;
        }
      g_ptr_array_add (grouping->names, (char *) key);
    }
  grouping->size = grouping->names->len;
  return TRUE;
}

static gboolean
add_term (GfGroupings *self, const GfSpec *spec, guint index, GfSample *sample, const double *freq,
          GfProgress *progress, GError **error)
{
  const GfRandomTerm *given = spec->random->pdata[index];
  GfGroupingTerm term = { .correlated = given->correlated };

  for (guint t = 0; t < index; t++)
    if (gf_random_term_shares_grouping (given, spec->random->pdata[t]))
      term.grouping = g_array_index (self->terms, GfGroupingTerm, t).grouping;
  if (term.grouping == NULL)
    {
      g_ptr_array_add (self->groupings, term.grouping = g_new0 (GfGrouping, 1));

      term.grouping->names = g_ptr_array_new ();
      if (!gf_groups_init (&term.grouping->groups, given->factors, sample, progress, error))
        return FALSE;
      term.grouping->name = term.grouping->groups.name = gf_random_term_dup_grouping (given);
    }
  if (!(term.design = gf_design_new (given->effects, sample, freq, progress, error)))
    return FALSE;
  term.column = term.grouping->size;
  term.size = gf_design_get_rank (term.design);
  g_array_append_val (self->terms, term);
  if ((self->width += term.size) <= MOST_COLUMNS)
    return add_names (term.grouping, term.design, error);
  g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
               _ ("At most %d coefficients can vary between groups. Let fewer terms vary."),
               MOST_COLUMNS);
  return FALSE;
}

/* One row to a group can still show overdispersion, but only where the family fixes the variance.
 */
static gboolean
check_grouping (const GfGrouping *self, const GfSpec *spec, const GfResponse *response,
                GError **error)
{
  gboolean is_binary = gf_family_has (spec->family, GF_TRAIT_BINOMIAL) && response->sizes == NULL;
  gboolean needs_repeats = is_binary || !gf_family_has (spec->family, GF_TRAIT_FIXED_DISPERSION);

  if (self->groups.n_groups < 2)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("“%s” puts all the rows used in one group. Group them by another column."),
                 self->name);
  else if (needs_repeats && self->groups.n_groups >= response->n)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("“%s” gives each row a group of its own, so groups cannot be told from rows. "
                    "Group them by a column whose values repeat."),
                 self->name);
  else if (needs_repeats && (double) self->groups.n_groups * self->size >= response->n)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("The groups of “%s” have too few rows each for their slopes to be told from "
                    "chance. Let fewer terms vary between them."),
                 self->name);
  else
    return TRUE;
  return FALSE;
}

static gboolean
check_distinct (const GfGrouping *a, const GfGrouping *b, GError **error)
{
  if (a->groups.n_groups != b->groups.n_groups || !gf_groups_is_nested (&a->groups, &b->groups))
    return TRUE;
  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               _ ("“%s” and “%s” put the rows in the same groups. Keep one of them."), b->name,
               a->name);
  return FALSE;
}

static gboolean
order_columns (GfGroupings *self, const GfSpec *spec, const GfResponse *response, GError **error)
{
  guint next;

  self->lead = self->groupings->pdata[0];
  for (guint k = 0; k < self->groupings->len; k++)
    {
      GfGrouping *grouping = self->groupings->pdata[k];

      if (!check_grouping (grouping, spec, response, error))
        return FALSE;
      for (guint j = 0; j < k; j++)
        if (!check_distinct (grouping, self->groupings->pdata[j], error))
          return FALSE;
      if ((gsize) grouping->size * grouping->groups.n_groups
          > (gsize) self->lead->size * self->lead->groups.n_groups)
        self->lead = grouping;
    }
  next = self->lead->size;
  for (guint k = 0; k < self->groupings->len; k++)
    {
      GfGrouping *grouping = self->groupings->pdata[k];

      grouping->column = grouping != self->lead ? next : 0;
      next += grouping != self->lead ? grouping->size : 0;
    }
  return TRUE;
}

/* Correlated effects may be recombined, so their columns are made orthonormal. The others must stay
 * as they are named, and are only scaled. */
static void
find_transform (GfGroupingTerm *term, double *gram)
{
  gsize size = term->size;
  gsl_matrix_view out, squares = gsl_matrix_view_array (gram, size, size);

  if (term->correlated)
    {
      term->transform = g_new0 (double, size *size);
      gsl_linalg_cholesky_decomp1 (&squares.matrix);
      gsl_linalg_tri_invert (CblasLower, CblasNonUnit, &squares.matrix);
      for (gsize a = 0; a < size; a++)
        for (gsize b = 0; b <= a; b++)
          term->transform[b * size + a] = gram[a * size + b];
      return;
    }
  term->transform = gf_matrix_invert (gf_design_get_basis (term->design), size, NULL);
  out = gsl_matrix_view_array (term->transform, size, size);
  for (gsize b = 0; b < size; b++)
    {
      gsl_vector_view column = gsl_matrix_column (&out.matrix, b);
      double own[MOST_COLUMNS];

      for (gsize a = 0; a < size; a++)
        own[a] = term->transform[a * size + b];
      gsl_vector_scale (&column.vector, 1 / sqrt (gf_matrix_form (gram, size, size, own, own)));
    }
}

/* A slope cannot be told from the intercept unless its predictor changes within some group. */
static gboolean
check_slopes (const GfGroupingTerm *term, const GfFormula *effects, const double *rows,
              gsize n_rows, GError **error)
{
  const GfGroups *groups = &term->grouping->groups;

  for (guint t = 0; term->correlated && effects->intercept && t < effects->terms->len; t++)
    {
      gboolean changes = FALSE;

      for (guint a = 0; a < term->size; a++)
        for (gsize i = 0; gf_design_get_term (term->design, a) == (int) t && !changes && i < n_rows;
             i++)
          changes =
              rows[i * term->size + a]
              != rows[(gsize) groups->members[groups->starts[groups->of_row[i]]] * term->size + a];
      if (changes)
        continue;
      g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                   /* Translators: a term, and a column. */
                   _ ("“%s” never changes within a group of “%s”, so no group has its own effect "
                      "of it. Keep it as a predictor, but do not let its effect differ between "
                      "these groups."),
                   ((GfTerm *) effects->terms->pdata[t])->label, term->grouping->name);
      return FALSE;
    }
  return TRUE;
}

static gboolean
fill_columns (GfGroupings *self, GfGroupingTerm *term, const GfFormula *effects,
              GfProgress *progress, GError **error)
{
  gsize size = term->size, width = self->width;
  g_autofree double *gram = gf_design_gram (term->design, NULL, progress, error);
  g_autofree double *rows = gram != NULL ? gf_memory_new (double, self->n_rows *size, error) : NULL;
  g_autofree double *basis = NULL;

  if (rows == NULL)
    return FALSE;
  for (gsize j = 0; j < size * size; j++)
    gram[j] /= (double) self->n_rows;
  find_transform (term, gram);
  basis = gf_matrix_multiply (gf_design_get_basis (term->design), term->transform, size);
  term->column += term->grouping->column;
  for (guint a = 0; a < size; a++)
    for (guint b = 0; b < size; b++)
      {
        GfFactorCell cell = { term->column + a, term->column + b };

        if (term->correlated || a == b)
          self->basis[cell.row * width + cell.column] = basis[a * size + b];
        if (term->correlated ? b <= a : b == a)
          g_array_append_val (self->cells, cell);
      }

  gf_design_get_rows (term->design, 0, self->n_rows, rows);
  for (gsize i = 0; i < self->n_rows; i++)
    for (gsize b = 0; b < size; b++)
      {
        double sum = 0;

        for (gsize a = 0; a < size; a++)
          sum += rows[i * size + a] * term->transform[a * size + b];
        self->z[i * width + term->column + b] = sum;
      }
  return check_slopes (term, effects, rows, self->n_rows, error);
}

static guint32
find_root (guint32 *parents, guint32 group)
{
  while (parents[group] != group)
    group = parents[group] = parents[parents[group]];
  return group;
}

/* Joins the lead's groups wherever another group spans them. */
static gboolean
find_clusters (GfGroupings *self, GError **error)
{
  const GfGroups *lead = &self->lead->groups;
  g_autofree guint32 *parents = g_new (guint32, 2 * (gsize) lead->n_groups);
  guint32 *numbers = parents + lead->n_groups;

  for (guint g = 0; g < lead->n_groups; g++)
    parents[g] = g;
  for (guint t = 0; t < self->groupings->len; t++)
    {
      const GfGroups *groups = &((GfGrouping *) self->groupings->pdata[t])->groups;

      for (gsize i = 0; groups != lead && i < self->n_rows; i++)
        {
          guint32 first = groups->members[groups->starts[groups->of_row[i]]];
          guint32 a = find_root (parents, lead->of_row[i]);
          guint32 b = find_root (parents, lead->of_row[first]);

          parents[MAX (a, b)] = MIN (a, b);
        }
    }
  for (guint g = 0; g < lead->n_groups; g++)
    numbers[g] = parents[g] == g ? self->clusters.n_groups++ : numbers[find_root (parents, g)];
  if (!(self->clusters.of_row = gf_memory_new (guint32, self->n_rows, error)))
    return FALSE;
  for (gsize i = 0; i < self->n_rows; i++)
    self->clusters.of_row[i] = numbers[lead->of_row[i]];
  return gf_groups_sort (&self->clusters, self->n_rows, error);
}

/* Gives the next places to the effects of the group that row @i is in. */
static void
place_group (GfGroupings *self, const GfGrouping *grouping, gsize i)
{
  const GfGroups *groups = &grouping->groups;
  guint g = groups->of_row[i];

  if (groups->members[groups->starts[g]] != i)
    return;
  for (guint32 k = groups->starts[g]; k < groups->starts[g + 1]; k++)
    for (guint j = 0; j < grouping->size; j++)
      self->places[(gsize) groups->members[k] * self->width + grouping->column + j] =
          self->n_effects + j;
  self->n_effects += grouping->size;
}

static gboolean
place_effects (GfGroupings *self, GError **error)
{
  const GfGroups *clusters = &self->clusters, *lead = &self->lead->groups;

  for (gsize i = 0; i < self->n_rows; i++)
    for (guint j = 0; j < self->lead->size; j++)
      self->places[i * self->width + j] = lead->of_row[i] * self->lead->size + j;
  self->n_effects = (gsize) lead->n_groups * self->lead->size;
  self->corners = g_new (guint32, clusters->n_groups + 1);
  self->corners[0] = self->n_effects;
  for (guint c = 0; c < clusters->n_groups; c++)
    {
      for (guint t = 0; t < self->groupings->len; t++)
        for (guint32 k = clusters->starts[c];
             self->groupings->pdata[t] != self->lead && k < clusters->starts[c + 1]; k++)
          place_group (self, self->groupings->pdata[t], clusters->members[k]);
      self->corners[c + 1] = self->n_effects;
      if (self->corners[c + 1] - self->corners[c] > MOST_CROSSED)
        {
          g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                       _ ("The groupings that are crossed with “%s” pass the limit of %s effects. "
                          "Use fewer or coarser groups."),
                       self->lead->name, gf_format_count (MOST_CROSSED).text);
          return FALSE;
        }
    }
  return TRUE;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return (*(const guint32 *) a > *(const guint32 *) b)
         - (*(const guint32 *) a < *(const guint32 *) b);
}

static gboolean
find_links (GfGroupings *self, GError **error)
{
  const GfGroups *lead = &self->lead->groups;
  gsize first = self->lead->size, rest = self->width - first;
  g_autofree guint32 *link_at = g_new (guint32, self->n_effects);
  guint32 count = 0;

  if (!(self->links = gf_memory_new (guint32, self->n_rows * rest + 1, error))
      || !(self->link_of = gf_memory_new (guint32, self->n_rows * rest + 1, error)))
    return FALSE;
  memset (link_at, 0xff, self->n_effects * sizeof (guint32));
  self->link_starts = g_new0 (guint32, lead->n_groups + 1);
  for (guint g = 0; rest > 0 && g < lead->n_groups; g++)
    {
      guint32 start = count;

      for (guint32 k = lead->starts[g]; k < lead->starts[g + 1]; k++)
        for (gsize j = first; j < self->width; j++)
          {
            guint32 place = self->places[lead->members[k] * (gsize) self->width + j];

            if (link_at[place] == UNSET || link_at[place] < start)
              self->links[link_at[place] = count++] = place;
          }
      qsort (self->links + start, count - start, sizeof (guint32), compare_places);
      for (guint32 link = start; link < count; link++)
        link_at[self->links[link]] = link;
      for (guint32 k = lead->starts[g]; k < lead->starts[g + 1]; k++)
        for (gsize j = 0; j < rest; j++)
          self->link_of[lead->members[k] * rest + j] =
              link_at[self->places[lead->members[k] * (gsize) self->width + first + j]];
      self->link_starts[g + 1] = count;
    }
  return TRUE;
}

GfGroupings *
gf_groupings_new (const GfSpec *spec, GfSample *sample, const GfResponse *response,
                  GfProgress *progress, GError **error)
{
  g_autoptr (GfGroupings) self = g_atomic_rc_box_new0 (GfGroupings);
  double least, most;

  self->n_rows = response->n_rows;
  self->groupings = g_ptr_array_new_with_free_func (free_grouping);
  self->terms = g_array_new (FALSE, FALSE, sizeof (GfGroupingTerm));
  self->cells = g_array_new (FALSE, FALSE, sizeof (GfFactorCell));
  g_array_set_clear_func (self->terms, clear_term);

  gf_family_get_eta_range (spec->family, spec->link, &least, &most);
  if (isfinite (least) || isfinite (most))
    {
      g_set_error (
          error, GF_ERROR, GF_ERROR_MODEL,
          _ ("Grouped rows cannot be fitted with the link “%s”. Use the family’s default link."),
          spec->link->id);
      return NULL;
    }
  for (guint t = 0; t < spec->random->len; t++)
    if (!add_term (self, spec, t, sample, response->freq, progress, error))
      return NULL;
  if (!order_columns (self, spec, response, error)
      || !(self->z = gf_memory_new (double, self->n_rows * self->width, error))
      || !(self->places = gf_memory_new (guint32, self->n_rows * self->width, error)))
    return NULL;
  self->basis = g_new0 (double, (gsize) self->width * self->width);
  for (guint t = 0; t < self->terms->len; t++)
    if (!fill_columns (self, &g_array_index (self->terms, GfGroupingTerm, t),
                       ((GfRandomTerm *) spec->random->pdata[t])->effects, progress, error))
      return NULL;
  return find_clusters (self, error) && place_effects (self, error) && find_links (self, error)
             ? g_steal_pointer (&self)
             : NULL;
}

/* If the columns span an arbitrary value for each group, they span them all. */
static gboolean
spans_groups (const GfDesign *design, const GfGroups *groups, gsize n_rows, gboolean *spans,
              GfProgress *progress, GError **error)
{
  g_autofree double *gram = gf_design_gram (design, NULL, progress, error);
  g_autofree double *values = gram != NULL ? gf_memory_new (double, n_rows, error) : NULL;
  g_autofree double *cross = NULL;
  g_autoptr (GfCholesky) factor = NULL;

  if (values == NULL)
    return FALSE;
  for (gsize i = 0; i < n_rows; i++)
    values[i] = sin (pow (groups->of_row[i] + 1, 2));
  if (!(cross = gf_design_cross (design, NULL, (const double *[]){ values }, 1, progress, error)))
    return FALSE;
  factor = gf_cholesky_new (gram, gf_design_get_rank (design), 1e-14);
  *spans =
      gf_cholesky_solve (factor, cross) > (1 - 1e-9) * gf_products_dot (values, values, n_rows);
  return TRUE;
}

gboolean
gf_groupings_check_predictors (const GfGroupings *self, const GfDesign *design,
                               GfProgress *progress, GError **error)
{
  for (guint t = 0; t < self->groupings->len; t++)
    {
      const GfGrouping *grouping = self->groupings->pdata[t];
      gboolean spans = FALSE;

      if (gf_design_get_rank (design) >= grouping->groups.n_groups
          && g_ptr_array_find (grouping->names, NULL, NULL)
          && !spans_groups (design, &grouping->groups, self->n_rows, &spans, progress, error))
        return FALSE;
      if (!spans)
        continue;
      g_set_error (
          error, GF_ERROR, GF_ERROR_MODEL,
          _ ("The predictors already give each group of “%s” a mean of its own, so nothing "
             "is left for the grouping. Use it as a predictor or as a grouping, but not "
             "as both."),
          grouping->name);
      return FALSE;
    }
  return TRUE;
}

void
gf_groupings_clear (gpointer data)
{
  GfGroupings *self = data;

  g_ptr_array_unref (self->groupings);
  g_array_unref (self->terms);
  g_array_unref (self->cells);
  gf_groups_clear (&self->clusters);
  g_free (self->z);
  g_free (self->basis);
  g_free (self->places);
  g_free (self->corners);
  g_free (self->links);
  g_free (self->link_starts);
  g_free (self->link_of);
}

void
gf_groupings_unref (GfGroupings *self)
{
  g_atomic_rc_box_release_full (self, gf_groupings_clear);
}

double *
gf_groupings_make_factor (const GfGroupings *self, const double *parameters)
{
  double *factor = g_new0 (double, (gsize) self->width * self->width);

  for (guint j = 0; j < self->cells->len; j++)
    {
      GfFactorCell cell = g_array_index (self->cells, GfFactorCell, j);

      factor[cell.row * self->width + cell.column] = parameters[j];
    }
  return factor;
}
