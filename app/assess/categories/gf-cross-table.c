#include "assess/categories/gf-cross-table.h"

#include "assess/categories/gf-level-reference.h"
#include "assess/fit/gf-measure-private.h"
#include "base/gf-format.h"
#include "model/design/gf-design-private.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

#define MOST_ROWS 200
#define CELLS_DRAWN 1e6
#define FEWEST_DRAWS 499
#define FISHER_TIE 1e-7 /* As in R. */
#define FAR_OUT 40      /* Standard deviations, past which a chance is below any double. */

static const GfFrameColumn *
get_predictor (const GfFit *fit)
{
  return &gf_fit_get_design (fit, GF_PART_MEAN)->frame->variables[0];
}

static gboolean
is_two_valued (const GfFrameColumn *values)
{
  return values->variable->kind == GF_VARIABLE_PLAIN && values->numbers != NULL
         && gf_column_get_summary (values->column)->n_distinct == 2;
}

static const GfCoding *
get_coding (const GfFit *fit)
{
  return &gf_fit_get_design (fit, GF_PART_MEAN)->encoding->codings[0];
}

gboolean
gf_fit_has_cross_table (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfFormula *formula = spec->parts[GF_PART_MEAN];

  if (!gf_fit_has (fit, GF_TRAIT_INDEPENDENT | GF_TRAIT_LIKELIHOOD | GF_TRAIT_TERMS)
      || !(gf_fit_has (fit, GF_TRAIT_CATEGORIES)
           || gf_fit_has (fit, GF_TRAIT_BINOMIAL | GF_TRAIT_FIXED_DISPERSION))
      || spec->sampling != NULL || formula->terms->len != 1 || formula->offsets->len > 0
      || ((GfTerm *) formula->terms->pdata[0])->variables->len != 1)
    return FALSE;
  return get_coding (fit)->levels != NULL
             ? get_coding (fit)->width > 1 && get_coding (fit)->width <= MOST_ROWS
             : is_two_valued (get_predictor (fit))
                   && gf_design_get_rank (gf_fit_get_design (fit, GF_PART_MEAN)) == 2;
}

static void
free_table (gpointer data)
{
  GfCrossTable *self = data;

  g_strfreev (self->rows);
  g_strfreev (self->columns);
  g_free (self->counts.sizes);
  g_free (self->counts.observed);
  g_free (self->counts.expected);
  g_free (self->totals);
  g_free (self);
}

static void
name_levels (GfCrossTable *self, const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfColumnSummary *summary = gf_column_get_summary (get_predictor (fit)->column);
  GfText ends[] = { gf_format_exact (summary->min), gf_format_exact (summary->max) };
  char *values[] = { ends[0].text, ends[1].text, NULL };
  char *outcomes[] = { response->event != NULL ? response->non_event : _ ("Failures"),
                       response->event != NULL ? response->event : _ ("Successes"), NULL };

  self->predictor = get_predictor (fit)->variable;
  self->rows = g_strdupv (get_coding (fit)->levels != NULL ? get_coding (fit)->levels : values);
  self->columns = g_strdupv (response->levels != NULL ? response->levels : outcomes);
}

static void
count_cells (GfCrossTable *self, const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfFrameColumn *values = get_predictor (fit);
  double least = gf_column_get_summary (values->column)->min;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      guint32 at = gf_sample_get_row (gf_fit_get_sample (fit), i);
      gsize row = values->codes != NULL ? values->levels[values->codes[at] + 1]
                                        : values->numbers[at] > least;
      double *cells = self->counts.observed + row * self->counts.n_levels;
      double y = gf_response_get_value (response, i), freq = gf_response_get_freq (response, i);
      double trials = gf_response_get_size (response, i);

      if (response->levels != NULL)
        cells[(gsize) y] += freq;
      else
        {
          cells[0] += freq * round (trials * (1 - y));
          cells[1] += freq * round (trials * y);
        }
    }
}

static double
sum_pearson (const GfLevelCounts *counts)
{
  double sum = 0;

  for (gsize row = 0; row < counts->n_groups; row++)
    sum += gf_level_counts_get_pearson (counts, row);
  return sum;
}

static gpointer
compute_table (gpointer fit, GfProgress *progress, GError **error)
{
  GfCrossTable *self = g_new0 (GfCrossTable, 1);
  GfLevelCounts *counts = &self->counts;
  gsize r, c;

  name_levels (self, fit);
  r = g_strv_length (self->rows);
  c = g_strv_length (self->columns);
  *counts =
      (GfLevelCounts){ r, c, g_new0 (double, r), g_new0 (double, r *c), g_new0 (double, r *c) };
  self->totals = g_new0 (double, c);
  count_cells (self, fit);
  for (gsize k = 0; k < r * c; k++)
    {
      counts->sizes[k / c] += counts->observed[k];
      self->totals[k % c] += counts->observed[k];
      self->n += counts->observed[k];
    }
  for (gsize k = 0; k < r * c; k++)
    counts->expected[k] = counts->sizes[k / c] * self->totals[k % c] / self->n;
  self->pearson = sum_pearson (counts);
  return self;
}

const GfCrossTable *
gf_fit_get_cross_table (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "cross-table", compute_table, (gpointer) fit,
                      free_table, progress, error);
}

double
gf_cross_table_get_residual (const GfCrossTable *self, gsize row, gsize column)
{
  gsize k = row * self->counts.n_levels + column;

  return (self->counts.observed[k] - self->counts.expected[k])
         / sqrt (self->counts.expected[k] * (1 - self->counts.sizes[row] / self->n)
                 * (1 - self->totals[column] / self->n));
}

double
gf_cross_table_count_free_cells (const GfCrossTable *self)
{
  return (double) (self->counts.n_groups > 2 ? self->counts.n_groups : 1)
         * (double) (self->counts.n_levels > 2 ? self->counts.n_levels : 1);
}

/* How many of the @marked items of @all are among those @taken. */
typedef struct
{
  double all, marked, taken;
} Urn;

static double
log_choose (double n, double k)
{
  return gsl_sf_lngamma (n + 1) - gsl_sf_lngamma (k + 1) - gsl_sf_lngamma (n - k + 1);
}

static double
get_log_chance (Urn urn, double x)
{
  return log_choose (urn.marked, x) + log_choose (urn.all - urn.marked, urn.taken - x)
         - log_choose (urn.all, urn.taken);
}

/* The chance of x + 1 over that of x. */
static double
get_rise (Urn urn, double x)
{
  return (urn.marked - x) * (urn.taken - x)
         / ((x + 1) * (urn.all - urn.marked - urn.taken + x + 1));
}

/* By inversion outwards from the mode; GSL's sampler takes time in step with the counts. */
static double
draw_from (Urn urn, double uniform)
{
  double mode = floor ((urn.taken + 1) * (urn.marked + 1) / (urn.all + 2)), high = mode, low = mode;
  double above = exp (get_log_chance (urn, mode)), below = above;

  for (uniform -= above; uniform > 0 && above + below > 0; high++, low--)
    {
      if ((uniform -= above *= above > 0 ? get_rise (urn, high) : 0) <= 0)
        return high + 1;
      if ((uniform -= below /= below > 0 ? get_rise (urn, low - 1) : 1) <= 0)
        return low - 1;
    }
  return mode;
}

/* A table with the same margins (Patefield 1981). */
static void
draw_table (const GfCrossTable *table, gsl_rng *rng, double *cells)
{
  double left[GF_MOST_LEVELS], all = table->n;
  gsize c = table->counts.n_levels;

  memcpy (left, table->totals, c * sizeof (double));
  for (gsize row = 0; row < table->counts.n_groups; all -= table->counts.sizes[row++])
    {
      Urn urn = { all, 0, table->counts.sizes[row] };

      for (gsize k = 0; k < c; k++, cells++)
        {
          urn.marked = left[k];
          left[k] -= *cells = draw_from (urn, gsl_rng_uniform (rng));
          urn.all -= urn.marked;
          urn.taken -= *cells;
        }
    }
}

/* For two by two: the chance of the first cells that are as far from what is expected, or if not
 * @by_distance, that are as unlikely. */
static double
sum_extremes (const GfCrossTable *table, gboolean by_distance)
{
  Urn urn = { table->n, table->totals[0], table->counts.sizes[0] };
  double observed = table->counts.observed[0], expected = table->counts.expected[0], sum = 0;
  double reach = FAR_OUT * (sqrt (expected) + 5), own = get_log_chance (urn, observed);
  gint64 first = (gint64) fmax (fmax (urn.marked + urn.taken - urn.all, expected - reach), 0);
  gint64 last = (gint64) fmin (fmin (urn.marked, urn.taken), expected + reach);

  for (gint64 x = first; x <= last; x++)
    {
      double log_chance = get_log_chance (urn, (double) x);

      if (by_distance
              ? fabs ((double) x - expected) >= fabs (observed - expected) * (1 - GF_LEVEL_TIE)
              : log_chance <= own + FISHER_TIE)
        sum += exp (log_chance);
    }
  return fmin (sum, 1);
}

static gboolean
is_two_by_two (const GfCrossTable *table)
{
  return table->counts.n_groups == 2 && table->counts.n_levels == 2;
}

/* Cochran's (1954) rule: none below 1, and no more than a fifth below 5. */
static gboolean
is_sparse (const GfLevelCounts *counts)
{
  gsize n_cells = counts->n_groups * counts->n_levels, n_small = 0;

  for (gsize k = 0; k < n_cells; k++)
    n_small += counts->expected[k] < 1 ? n_cells : counts->expected[k] < GF_AMPLE_COUNT;
  return 5 * n_small > n_cells;
}

typedef struct
{
  const GfCrossTable *table;
  guint64 seed;
  gsize n_draws;
} Request;

static gpointer
simulate (gpointer data, GfProgress *progress, GError **error)
{
  const Request *request = data;
  GfLevelCounts drawn = request->table->counts;
  g_autofree double *cells = drawn.observed = g_new (double, drawn.n_groups *drawn.n_levels);
  g_autofree double *draws = g_new (double, request->n_draws);
  g_autoptr (gsl_rng) rng = gf_random_new (request->seed, 0);

  for (gsize k = 0; k < request->n_draws; k++)
    {
      if (!gf_progress_check (progress, error))
        return NULL;
      draw_table (request->table, rng, cells);
      draws[k] = sum_pearson (&drawn);
    }
  return g_steal_pointer (&draws);
}

static gboolean
run_independence (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                  GfProgress *progress, GError **error)
{
  const GfCrossTable *table = gf_fit_get_cross_table (fit, progress, error);
  Request request = { table, (guint64) gf_options_get_number (options, &gf_param_seed) };
  g_autofree char *key = g_strdup_printf ("cross-table/%" G_GUINT64_FORMAT, request.seed);
  double r, c, *draws;

  if (table == NULL)
    return FALSE;
  r = (double) table->counts.n_groups;
  c = (double) table->counts.n_levels;
  *result = gf_test_result_chi_square (table->pearson, (r - 1) * (c - 1));
  if (!is_sparse (&table->counts))
    return TRUE;

  request.n_draws = (gsize) CLAMP (CELLS_DRAWN / (r * c), FEWEST_DRAWS, GF_LEVEL_DRAWS);
  if (!(draws =
            gf_memo_get (gf_fit_get_memo (fit), key, simulate, &request, g_free, progress, error)))
    return FALSE;
  *result = gf_test_result_simulated_with_ties (table->pearson, result->df, draws, request.n_draws);
  result->reason = _ ("Some expected counts are too small for the chi-square distribution, so p "
                      "comes from the tables that have the same totals.");
  if (is_two_by_two (table))
    {
      result->method = GF_METHOD_EXACT;
      result->p = sum_extremes (table, TRUE);
    }
  return TRUE;
}

const GfFitTest gf_fit_test_independence = {
  .id = "independence",
  .title = N_ ("Chi-square test of independence"),
  .p_label = N_ ("Independence p"),
  .question = N_ ("Do the shares differ from one row of the table to another?"),
  .explanation = N_ ("Compares each count with what the totals would give if the two columns had "
                     "nothing to do with each other. It is Pearson’s statistic, with no "
                     "continuity correction. A small p means that the two are associated."),
  .param = &gf_param_seed,
  .applies = gf_fit_has_cross_table,
  .run = run_independence,
};

static gboolean
applies_fisher (const GfFit *fit)
{
  return gf_fit_has_cross_table (fit) && is_two_by_two (gf_fit_get_cross_table (fit, NULL, NULL));
}

static gboolean
run_fisher (const GfFit *fit, const GfOptions *options, GfTestResult *result, GfProgress *progress,
            GError **error)
{
  const GfCrossTable *table = gf_fit_get_cross_table (fit, progress, error);

  if (table != NULL)
    *result = gf_test_result_make (GF_METHOD_EXACT, NAN, NAN, sum_extremes (table, FALSE));
  return table != NULL;
}

const GfFitTest gf_fit_test_fisher = {
  .id = "fisher",
  .title = N_ ("Fisher’s exact test"),
  .p_label = N_ ("Fisher’s exact p"),
  .explanation = N_ ("Adds up the chances of all the tables with the same totals that are no more "
                     "likely than this one. It is two-sided, and holds however small the counts."),
  .applies = applies_fisher,
  .run = run_fisher,
};

static double
compute_cramers_v (GfMeasuring *measuring)
{
  GError *error = NULL;
  const GfCrossTable *table = gf_fit_get_cross_table (measuring->fit, measuring->progress, &error);

  gf_measuring_fail (measuring, error);
  return table != NULL
             ? sqrt (table->pearson / table->n
                     / (double) (MIN (table->counts.n_groups, table->counts.n_levels) - 1))
             : (double) NAN;
}

const GfMeasure gf_measure_cramers_v = {
  .id = "cramers_v",
  .title = N_ ("Cramér’s V"),
  .meaning = N_ ("How strongly two categories are associated, from 0 to 1. About 0.1 is weak, 0.3 "
                 "moderate and 0.5 strong."),
  .formula = N_ ("√(χ² / (n × (the fewer of rows and columns − 1)))"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .basis = GF_BASIS_RESPONSE,
  .applies = gf_fit_has_cross_table,
  .compute = compute_cramers_v,
};
