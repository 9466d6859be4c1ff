/* What a model with groups may still miss of them: slopes that differ between the groups, smaller
 * groups within them, and effects that are not normal. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-covariates.h"
#include "assess/diagnostics/gf-variance-score.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-group-shape.h"
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/spec/gf-random-term.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define MOST_CELLS 4e5 /* Rows times candidates, unless that leaves fewer than these: */
#define FEWEST_CANDIDATES 4
#define MOST_CANDIDATES 30
#define SERIAL_GATE 0.7
#define EVEN_UNITS 0.3 /* The SD of their sizes, over the mean. */

typedef struct
{
  const GfRandomEffects *random;
  const char *grouping;               /* The column that names the term. */
  const GfScaledPredictor *predictor; /* For a slope, */
  const GfColumn *inner;              /* or for smaller groups. */
  GfScoreResult evidence;
} Candidate;

typedef struct
{
  GfCheckedFit *subject;
  Candidate best;
  guint n_tried;
} Search;

static const char *
find_column (const GfSpec *spec, const GfRandomEffects *random)
{
  for (guint k = 0; k < spec->random->len; k++)
    {
      const GfRandomTerm *term = spec->random->pdata[k];
      g_autofree char *name = gf_random_term_dup_grouping (term);

      if (g_str_equal (name, random->name))
        return gf_expr_get_column (term->factors->pdata[term->factors->len - 1]);
    }
  return NULL;
}

static gboolean
has_room (const Search *search)
{
  return search->subject->error == NULL
         && search->n_tried
                < CLAMP (MOST_CELLS / search->subject->n_rows, FEWEST_CANDIDATES, MOST_CANDIDATES);
}

static void
weigh (Search *search, Candidate candidate, const GfComponent *component)
{
  candidate.evidence =
      gf_checked_fit_test_component (search->subject, search->subject->fit, component);
  search->n_tried += candidate.evidence.df > 0;
  if (candidate.evidence.df > 0
      && (search->best.random == NULL || candidate.evidence.gain > search->best.evidence.gain))
    search->best = candidate;
}

/* Takes each group's mean from the column, and returns the share of its variance that is left. */
static double
centre_within (const GfCheckedFit *subject, const GfGroups *groups, double *column)
{
  double before = gf_sum_products (column, column, subject->weight, subject->n_rows);

  for (guint g = 0; g < groups->n_groups; g++)
    {
      double sum = 0, weight = 0;

      for (guint32 k = groups->starts[g]; k < groups->starts[g + 1]; k++)
        {
          sum += subject->weight[groups->members[k]] * column[groups->members[k]];
          weight += subject->weight[groups->members[k]];
        }
      for (guint32 k = groups->starts[g]; weight > 0 && k < groups->starts[g + 1]; k++)
        column[groups->members[k]] -= sum / weight;
    }
  return gf_sum_products (column, column, subject->weight, subject->n_rows) / before;
}

static void
try_slopes (Search *search, Candidate candidate)
{
  GfCheckedFit *subject = search->subject;
  const GfGroups *groups = &candidate.random->groups;
  g_autofree double *column = gf_memory_new (double, subject->n_rows, &subject->error);

  if (subject->summary->n <= (candidate.random->n_effects + 1.0) * groups->n_groups)
    return;
  for (guint k = 0; k < subject->predictors->len && has_room (search); k++)
    {
      const char *name;

      candidate.predictor = gf_checked_fit_get_predictor (subject, k);
      name = gf_variable_get_column (candidate.predictor->variable);
      if (candidate.predictor->width != 1 || name == NULL
          || gf_spec_has_slope (subject->spec, candidate.grouping, name))
        continue;
      gf_scaled_predictor_fill (candidate.predictor, subject, 0, column);
      if (centre_within (subject, groups, column) > GF_LEAST_WITHIN)
        weigh (search, candidate, &(GfComponent){ groups->of_row, groups->n_groups, column });
    }
}

/* Numbers the combinations of group and level, and returns how many there are; 0 if one is missing.
 */
static guint
number_cells (const GfCheckedFit *subject, const GfGroups *groups, const GfColumn *column,
              guint32 *of_row)
{
  g_autofree guint32 *last =
      g_new0 (guint32, gf_column_get_n_levels (column)); /* Its cell plus 1. */
  guint n_cells = 0;

  for (guint g = 0; g < groups->n_groups; g++)
    for (guint32 k = groups->starts[g], first = n_cells; k < groups->starts[g + 1]; k++)
      {
        gsize i = groups->members[k];
        gint32 code =
            gf_column_get_codes (column)[gf_sample_get_row (gf_fit_get_sample (subject->fit), i)];

        if (code == GF_NO_LEVEL)
          return 0;
        if (last[code] <= first)
          last[code] = ++n_cells;
        of_row[i] = last[code] - 1;
      }
  return n_cells;
}

/* A column that the model does not use may be a trait of the rows, such as sex, or even restate the
 * response. Units that were sampled are listed together, or are of much the same size. */
static gboolean
look_like_units (const guint32 *of_row, gsize n_rows, guint n_cells, guint n_levels)
{
  g_autofree double *sizes = g_new0 (double, n_cells);
  gsize n_runs = 0;

  for (gsize i = 0; i < n_rows; i++)
    {
      sizes[of_row[i]]++;
      n_runs += i == 0 || of_row[i] != of_row[i - 1];
    }
  return n_runs == n_cells
         || (n_levels >= 3
             && gsl_stats_sd (sizes, 1, n_cells)
                    <= EVEN_UNITS * gsl_stats_mean (sizes, 1, n_cells));
}

/* A category within the groups: the whole plots of a split plot, or casks a, b and c of each batch.
 * One of two levels in the model is a slope, and one with many is for the check of clustering. */
static void
try_inner_groups (Search *search, Candidate candidate)
{
  GfCheckedFit *subject = search->subject;
  const GfGroups *groups = &candidate.random->groups;
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (subject->fit));
  g_autofree guint32 *of_row = gf_memory_new (guint32, subject->n_rows, &subject->error);

  for (guint c = 0; c < gf_table_get_n_columns (table) && has_room (search); c++)
    {
      GfColumn *given = gf_table_get_column (table, c);
      const char *name = gf_column_get_name (given);
      const GfVariable *variable = gf_spec_find_predictor (subject->spec, GF_PART_MEAN, name);
      g_autoptr (GfColumn) column = NULL;
      guint n_cells;

      if ((gf_column_get_codes (given) == NULL
           && (variable == NULL || variable->kind != GF_VARIABLE_FACTOR))
          || gf_spec_find_grouping (subject->spec, name) != NULL
          || gf_spec_has_slope (subject->spec, candidate.grouping, name)
          || g_strv_contains (gf_expr_get_columns (subject->spec->response->expr), name)
          || !(column = gf_column_new_as_categories (given, NULL))
          || (variable != NULL && gf_column_get_n_levels (column) < 3))
        continue;
      n_cells = number_cells (subject, groups, column, of_row);
      candidate.inner = given;
      if (n_cells >= 1.5 * groups->n_groups && n_cells > gf_column_get_n_levels (column)
          && n_cells <= subject->summary->n / 2
          && (variable != NULL
              || look_like_units (of_row, subject->n_rows, n_cells,
                                  gf_column_get_n_levels (column))))
        weigh (search, candidate, &(GfComponent){ of_row, n_cells });
    }
}

static Search
search_groupings (GfCheckedFit *subject, void (*try_all) (Search *search, Candidate candidate))
{
  Search search = { subject };
  const GfRandomEffects *random;

  for (guint k = 0; (random = gf_fit_get_random_effects (subject->fit, k)) != NULL; k++)
    if (has_room (&search) && random->groups.n_groups >= GF_FEWEST_FOR_SLOPES
        && find_column (subject->spec, random) != NULL)
      try_all (&search, (Candidate){ random, find_column (subject->spec, random) });
  return search;
}

/* A component that is left out misleads so much, and costs so little to add, that weaker evidence
 * than usual earns a caution. Returns whether there is any. */
static gboolean
start_flaw (const GfCheckRun *run, const Search *search, GfCheckRun *lenient, GfFlaw *flaw)
{
  const GfScoreResult *evidence = &search->best.evidence;

  double gate;

  *lenient = *run;
  lenient->alpha = fmax (run->alpha, GF_SUSPECT_COMPONENT);
  *flaw = (GfFlaw){ .p = evidence->p * search->n_tried,
                    .tries = search->n_tried,
                    .gain = evidence->gain - GF_PARAMETER_COST,
                    .slight = -HUGE_VAL };
  if (evidence->statistic < GF_SLIGHT_DESIGN_EFFECT && flaw->p <= lenient->alpha)
    flaw->slight = HUGE_VAL;

  /* A fitted serial correlation takes up much of a component, so the score test is timid. */
  gate = run->subject->spec->serial ? SERIAL_GATE : 3 * lenient->alpha;
  return search->best.random != NULL && run->subject->error == NULL
         && flaw->p <= (run->subject->thorough ? gate : lenient->alpha);
}

static void
file_flaw (GfFlaw *flaw, const GfCheckRun *run, GfCheckRun *lenient)
{
  if (gf_flaw_get_p (flaw) > 2 * run->alpha)
    flaw->finding->severity = GF_SEVERITY_CAUTION;
  gf_flaw_file (flaw, lenient);
}

static void
examine_slopes (GfCheckRun *run)
{
  Search search = search_groupings (run->subject, try_slopes);
  const Candidate *best = &search.best;
  g_autoptr (GfVariable) slope = NULL;
  const GfVariable *variable;
  GfCheckRun lenient;
  GfSpec *spec;
  GfFlaw flaw;

  if (!start_flaw (run, &search, &lenient, &flaw))
    return;
  variable = best->predictor->variable;
  slope = variable->degree > 0 ? gf_variable_new (GF_VARIABLE_PLAIN, variable->expr, 0, NULL)
                               : gf_variable_ref (best->predictor->variable);
  flaw.df = best->random->n_effects + 1;
  flaw.finding = gf_finding_new ("random-slope", GF_SEVERITY_PROBLEM, "%s", "");
  flaw.finding->plot = "slopes";
  gf_finding_add_column (flaw.finding, gf_variable_get_column (variable));
  gf_finding_add_column (flaw.finding, best->grouping);
  gf_spec_add_slope (spec = gf_spec_copy (run->subject->spec), best->grouping, slope);
  /* Translators: a button; a predictor, and the column that names the groups. */
  gf_flaw_try (&flaw, &lenient, GF_REMEDY_DIRECT, spec, _ ("Try Letting “%s” Vary by “%s”"),
               slope->label, best->random->name);
  gf_flaw_add_sentence (
      &flaw,
      /* Translators: a predictor, the column that names the groups, and a text like “p = 0.003”. */
      _ ("The effect of “%s” differs from one “%s” to another (%s). The model gives them all the "
         "same, which can make the standard error of that effect far too small."),
      slope->label, best->random->name, gf_format_p_clause (gf_flaw_get_p (&flaw)).text);
  file_flaw (&flaw, run, &lenient);
}

static gboolean
is_grouped (const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_GROUPED);
}

static gboolean
has_slopes (const GfFit *fit)
{
  return is_grouped (fit) && gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0;
}

const GfCheck gf_check_slopes = {
  .title = N_ ("slopes that differ between groups"),
  .share = 2,
  .of_dependence = TRUE,
  .needs = GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .applies = has_slopes,
  .examine = examine_slopes,
};

/* Another column may name the very same groups. */
static gboolean
is_known (const GfCheckRun *run, const GfFlaw *flaw)
{
  for (guint k = 0; flaw->mended != NULL && k < run->flaws->len; k++)
    {
      const GfFlaw *other = &g_array_index (run->flaws, GfFlaw, k);

      if (other->check->of_dependence && other->mended != NULL
          && fabs (other->gain - flaw->gain) < 1e-3)
        return TRUE;
    }
  return FALSE;
}

static void
examine_nesting (GfCheckRun *run)
{
  Search search = search_groupings (run->subject, try_inner_groups);
  const Candidate *best = &search.best;
  GfCheckRun lenient;
  const char *inner;
  GfSpec *spec;
  GfFlaw flaw;

  if (!start_flaw (run, &search, &lenient, &flaw))
    return;
  inner = gf_column_get_name (best->inner);
  flaw.df = 1;
  flaw.finding = gf_finding_new ("clustered", GF_SEVERITY_PROBLEM, "%s", "");
  flaw.finding->plot = "subgroups";
  gf_finding_add_column (flaw.finding, inner);
  gf_finding_add_column (flaw.finding, best->grouping);
  gf_spec_nest_grouping (spec = gf_spec_copy (run->subject->spec), inner, best->grouping);
  /* Translators: a button; two columns. */
  gf_flaw_try (&flaw, &lenient, GF_REMEDY_DIRECT, spec, _ ("Try Grouping by “%s” Within “%s”"),
               inner, best->random->name);
  gf_flaw_add_sentence (
      &flaw,
      /* Translators: two columns, and a text like “p = 0.003”. */
      _ ("Within one “%s”, rows with the same “%s” have similar residuals (%s), so they form "
         "groups of their own. Without those, p-values can be far too small."),
      best->random->name, inner, gf_format_p_clause (gf_flaw_get_p (&flaw)).text);
  if (is_known (run, &flaw))
    gf_flaw_clear (&flaw);
  else
    file_flaw (&flaw, run, &lenient);
}

const GfCheck gf_check_nesting = {
  .title = N_ ("smaller groups within the groups"),
  .share = 1.5,
  .of_dependence = TRUE,
  .needs = GF_TRAIT_SCORES,
  .applies = is_grouped,
  .examine = examine_nesting,
};

static void
examine_shape (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  const GfTestResult *test = gf_fit_test_run (&gf_fit_test_group_normality, subject->complete,
                                              subject->options, subject->progress, &subject->error);
  const GfGroupShape *shape =
      test != NULL && test->p <= run->alpha
          ? gf_fit_get_group_shape (subject->complete, subject->progress, &subject->error)
          : NULL;
  GfFlaw flaw = { 0 };

  if (shape == NULL || shape->random == NULL)
    return;
  flaw.p = test->p;
  flaw.finding = gf_finding_new (
      "non-normal-groups", GF_SEVERITY_CAUTION,
      /* Translators: the column that names the groups, and a text like “p = 0.003”. */
      _ ("The effects of “%s” do not follow a normal distribution (%s): a few groups stand apart, "
         "or they are of several kinds. This matters little for the coefficients, and more for the "
         "groups’ spread and for predictions."),
      shape->random->name, gf_format_p_clause (test->p).text);
  flaw.finding->plot = "group-shape";
  gf_flaw_try_transforms (&flaw, run);
  gf_flaw_file (&flaw, run);
}

static gboolean
has_many_groups (const GfFit *fit)
{
  const GfGroupShape *shape = is_grouped (fit) && gf_fit_get_test_obstacle (fit) == NULL
                                  ? gf_fit_get_group_shape (fit, NULL, NULL)
                                  : NULL;

  return shape != NULL && shape->random != NULL;
}

const GfCheck gf_check_group_shape = {
  .title = N_ ("group effects that are not normal"),
  .share = 1,
  .reads_all = TRUE,
  .applies = has_many_groups,
  .examine = examine_shape,
};
