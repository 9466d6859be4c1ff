#include "assess/categories/gf-category-tests.h"

#include "assess/categories/gf-level-reference.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>
#include <math.h>

/* With fewer observations than this to a pattern, on average, the rows count as ungrouped. */
#define LEAST_SIZE 3
#define HOSMER_LEMESHOW_SEED 1

typedef struct
{
  const GfFit *fit;
  guint64 seed;
} Request;

typedef struct
{
  GfTestResult results[GF_N_SHARES];
  GfTestCell cells[GF_MOST_LEVELS];
  double draws[GF_N_SHARES][GF_LEVEL_DRAWS];
} Tests;

static const GfLevelStatistic statistics[GF_N_SHARES] = {
  [GF_SHARE_DEVIANCE] = gf_level_counts_get_deviance,
  [GF_SHARE_PEARSON] = gf_level_counts_get_pearson,
};

static double
count_free_cells (const GfFit *fit, const GfPatterns *patterns)
{
  return (double) patterns->n_patterns * (gf_fit_get_response (fit)->n_levels - 1)
         - gf_fit_get_summary (fit)->n_coefficients;
}

static const char *
find_obstacle (const GfFit *fit, const GfPatterns *patterns)
{
  if (gf_fit_has (fit, GF_TRAIT_INDEPENDENT) && count_free_cells (fit, patterns) <= 0)
    return _ ("The model is saturated: it has a coefficient for every combination of "
              "predictor values, which leaves nothing to test.");
  return gf_fit_get_test_obstacle (fit);
}

static gpointer
compute_tests (gpointer data, GfProgress *progress, GError **error)
{
  const Request *request = data;
  const GfResponse *response = gf_fit_get_response (request->fit);
  const GfPatterns *patterns = gf_fit_get_patterns (request->fit, progress, error);
  g_autoptr (GfLevelCounts) counts = NULL;
  const char *obstacle;
  Tests *tests;

  if (patterns == NULL)
    return NULL;
  tests = g_new (Tests, 1);
  obstacle = find_obstacle (request->fit, patterns);
  if (obstacle == NULL && !gf_fit_has (request->fit, GF_TRAIT_INDEPENDENT))
    obstacle = _ ("Rows of different groups cannot be pooled for this test.");
  if (obstacle == NULL && response->shares == NULL
      && response->n < LEAST_SIZE * (double) patterns->n_patterns)
    obstacle = _ ("Most rows have predictor values of their own, so this statistic says nothing "
                  "about the fit. Use the Hosmer-Lemeshow test instead.");
  counts = obstacle == NULL ? gf_level_counts_new_by_pattern (request->fit, patterns) : NULL;
  for (GfShare share = 0; share < GF_N_SHARES; share++)
    {
      GfTestResult *result = &tests->results[share];

      *result = counts == NULL ? gf_test_result_withheld (obstacle)
                               : gf_level_counts_test (counts, statistics[share],
                                                       count_free_cells (request->fit, patterns),
                                                       request->seed, tests->draws[share]);
      for (guint k = 0; counts != NULL && response->shares != NULL && k < response->n_levels; k++)
        {
          tests->cells[k] =
              (GfTestCell){ response->levels[k], counts->observed[k], counts->expected[k] };
          result->cells = tests->cells;
          result->n_cells = response->n_levels;
        }
    }
  return tests;
}

gboolean
gf_category_tests_run_share (GfShare share, const GfFit *fit, guint64 seed, GfTestResult *result,
                             GfProgress *progress, GError **error)
{
  g_autofree char *key = g_strdup_printf ("by-pattern/%" G_GUINT64_FORMAT, seed);
  const Tests *tests = gf_memo_get (gf_fit_get_memo (fit), key, compute_tests,
                                    &(Request){ fit, seed }, g_free, progress, error);

  if (tests != NULL)
    *result = tests->results[share];
  return tests != NULL;
}

/* Fagerland, Hosmer and Bofin (2008), and for ordered levels Fagerland and Hosmer (2013), where a
 * slope that all thresholds share takes one df, and not one for each. */
gboolean
gf_category_tests_run_hosmer_lemeshow (const GfFit *fit, guint n_groups, GfTestResult *result,
                                       GfProgress *progress, GError **error)
{
  const GfPatterns *patterns = gf_fit_get_patterns (fit, progress, error);
  gboolean shares_slopes =
      gf_fit_has (fit, GF_TRAIT_ORDERED) && gf_fit_get_spec (fit)->parts[GF_PART_THRESHOLD] == NULL;
  double m = gf_fit_get_response (fit)->n_levels - 1, df;
  g_autoptr (GfLevelCounts) counts = NULL;
  g_autofree double *draws = NULL;

  if (patterns == NULL)
    return FALSE;
  *result = gf_test_result_withheld (find_obstacle (fit, patterns));
  if (result->reason != NULL)
    return TRUE;
  if (!(counts = gf_level_counts_new_by_score (fit, n_groups, progress, error)))
    return FALSE;
  df = ((double) counts->n_groups - 2) * m + (shares_slopes ? m - 1 : 0);
  if (counts->n_groups >= 3 && !gf_fit_has (fit, GF_TRAIT_INDEPENDENT))
    {
      double statistic = 0;

      /* The caller refers it to whole studies that are drawn from the model. */
      for (gsize group = 0; group < counts->n_groups; group++)
        statistic += gf_level_counts_get_pearson (counts, group);
      *result = gf_test_result_chi_square (statistic, df);
    }
  else if (counts->n_groups < 3 || df >= count_free_cells (fit, patterns))
    result->reason = _ ("There are too few different combinations of predictor values for this "
                        "test. Pearson’s test is the right one here.");
  else
    *result = gf_level_counts_test (counts, gf_level_counts_get_pearson, df, HOSMER_LEMESHOW_SEED,
                                    draws = g_new (double, GF_LEVEL_DRAWS));
  return TRUE;
}

gboolean
gf_fit_is_of_shares (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfFormula *formula = spec->parts[GF_PART_MEAN];

  return (gf_fit_has (fit, GF_TRAIT_CATEGORIES) || gf_fit_get_response (fit)->event != NULL)
         && formula->terms->len + formula->offsets->len == 0
         && gf_fit_has (fit, GF_TRAIT_INDEPENDENT | GF_TRAIT_LIKELIHOOD) && spec->sampling == NULL;
}

static gpointer
fit_equal_shares (gpointer fit, GfProgress *progress, GError **error)
{
  g_autoptr (GfSpec) spec = gf_spec_copy (gf_fit_get_spec (fit));

  if (!gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    gf_spec_set_family (spec, gf_family_lookup ("multinomial"));
  gf_spec_set_number (spec, GF_CLAUSE_EXPECT, NULL, 1);
  return gf_fit_new (spec, gf_fit_get_sample (fit), progress, error);
}

const GfFit *
gf_fit_get_given_shares (const GfFit *fit, GfProgress *progress, GError **error)
{
  if (gf_fit_get_response (fit)->shares != NULL)
    return fit;
  return gf_memo_get (gf_fit_get_memo (fit), "equal-shares", fit_equal_shares, (gpointer) fit,
                      (GDestroyNotify) gf_fit_unref, progress, error);
}

double
gf_share_get_residual (double observed, double expected, double n)
{
  return (observed - expected) / sqrt (expected * (1 - expected / n));
}

double
gf_cells_get_limit (double n_cells, double level)
{
  return gf_normal_quantile ((1 - level) / 2 / n_cells, GF_TAIL_UPPER);
}
