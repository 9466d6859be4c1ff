/* Tests of the three things that least squares assumes: the mean, one variance, normal errors. */
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-normality.h"
#include "assess/fit/gf-patterns.h"
#include "assess/fit/gf-symmetric.h"
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_DF 3
#define NEGLIGIBLE 1e-12

/* Residuals that share a level are tied to each other. With k levels in n rows, that lifts
 * Breusch-Pagan by about k / n * sqrt (k / 2) standard deviations, and pairs mirror each other. */
#define MOST_LIFT 0.4
#define MOST_LEVELS_PER_ROW 0.4

static gboolean
is_gaussian (const GfFit *fit)
{
  return gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_NORMAL);
}

static gboolean
has_predictors_and_one_variance (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  return is_gaussian (fit) && spec->parts[GF_PART_MEAN]->terms->len > 0
         && spec->parts[GF_PART_DISPERSION] == NULL;
}

static const char *
find_obstacle (const GfFit *fit, gboolean crowded)
{
  if (gf_fit_get_test_obstacle (fit) != NULL)
    return gf_fit_get_test_obstacle (fit);
  if (crowded)
    return _ ("There are too few rows for each level, so the test would raise false alarms.");
  if (gf_fit_get_summary (fit)->df_residual < LEAST_DF)
    return _ ("There are too few rows for this test.");
  return NULL;
}

/* The coefficients of the terms that hold a category. */
static double
count_levels (const GfFit *fit)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  const GPtrArray *terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;
  double n_levels = 0;

  for (guint column = 0; column < gf_design_get_n_named (design); column++)
    {
      int position = gf_design_get_term (design, column);
      gboolean categorical = FALSE;
      const GfTerm *term;

      if (position == GF_INTERCEPT_TERM || gf_design_is_aliased (design, column))
        continue;
      term = terms->pdata[position];
      for (guint i = 0; i < term->variables->len; i++)
        categorical |= gf_design_get_levels (design, term->variables->pdata[i]) != NULL;
      n_levels += categorical;
    }
  return n_levels;
}

static GfTestResult
compare_with_pure_error (const GfFit *fit, const GfPatterns *patterns, double df, double df_pure)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const double *fitted = gf_fit_get_fitted (fit);
  g_autofree double *misses = g_new0 (double, patterns->n_patterns);
  double pure = 0, lack = 0;
  GfTestResult result;

  /* With groups, the rows of a pattern differ in their fitted values too. */
  for (gsize i = 0; i < response->n_rows; i++)
    misses[gf_patterns_find (patterns, i)] += gf_response_get_size (response, i)
                                              * gf_response_get_freq (response, i)
                                              * (gf_response_get_value (response, i) - fitted[i]);
  for (gsize k = 0; k < patterns->n_patterns; k++)
    {
      misses[k] /= fmax (gf_patterns_get_size (patterns, k), DBL_MIN);
      lack += gf_patterns_get_size (patterns, k) * misses[k] * misses[k];
    }
  for (gsize i = 0; i < response->n_rows; i++)
    pure += gf_response_get_size (response, i) * gf_response_get_freq (response, i)
            * pow (gf_response_get_value (response, i) - fitted[i]
                       - misses[gf_patterns_find (patterns, i)],
                   2);
  if (!(pure > NEGLIGIBLE * lack))
    return gf_test_result_withheld (_ ("Rows with the same predictor values also have the same "
                                       "response, so there is no pure error to compare with."));

  result = gf_test_result_f (lack / df / (pure / df_pure), df, df_pure);
  if (gf_test_result_is_telling (&result))
    gf_test_result_set_excess (&result, GF_MISFIT_GAP, df * (result.statistic - 1), response->n);
  else
    result.reason = _ ("Very few rows repeat the same predictor values, so the pure error is "
                       "itself a guess. The verdict does not use this test.");
  return result;
}

static gboolean
run_lack_of_fit (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                 GfProgress *progress, GError **error)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  const GfPatterns *patterns;
  double df, df_pure;

  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason != NULL)
    return TRUE;
  if ((patterns = gf_fit_get_patterns (fit, progress, error)) == NULL)
    return FALSE;

  df = (double) patterns->n_patterns - summary->n_coefficients;
  df_pure = summary->n - patterns->n_patterns;
  if (df_pure < 1)
    result->reason = _ ("This needs rows that repeat the same predictor values.");
  else if (df < 1)
    result->reason = _ ("The model already gives each combination of predictor values its own "
                        "mean, which leaves nothing to test.");
  else
    *result = compare_with_pure_error (fit, patterns, df, df_pure);
  return TRUE;
}

const GfFitTest gf_fit_test_lack_of_fit = {
  .id = "lack_of_fit",
  .title = N_ ("Lack-of-fit test"),
  .p_label = N_ ("Lack-of-fit p"),
  .question = N_ ("Does the model pass through the means of repeated measurements?"),
  .explanation = N_ ("Rows with the same predictor values show how much the response varies by "
                     "chance alone. The test compares the model’s misses with that pure error. A "
                     "small p means that the model has the wrong shape."),
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .applies = has_predictors_and_one_variance,
  .simulates = TRUE,
  .run = run_lack_of_fit,
};

/* The inverse of X' F X, with F the frequencies; plain least squares has it already. */
static double *
invert_gram (const GfFit *fit, GfProgress *progress, GError **error)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  const GfResponse *response = gf_fit_get_response (fit);
  gsize rank = gf_design_get_rank (design);
  g_autoptr (GfCholesky) factor = NULL;
  g_autofree double *gram = NULL;

  if (gf_fit_is (fit, GF_FIT_LINEAR) && response->sizes == NULL)
    {
      double *inverse = g_new0 (double, (gsize) rank *rank);

      for (gsize i = 0; i < rank * rank; i++)
        inverse[i] = gf_fit_get_working_covariance (fit)[i] / gf_fit_get_summary (fit)->dispersion;
      return inverse;
    }
  if ((gram = gf_design_gram (design, response->freq, progress, error)) == NULL)
    return NULL;
  factor = gf_cholesky_new (gram, rank, NEGLIGIBLE);
  return gf_cholesky_invert (factor);
}

/* The sum of squares of @centred that the predictors and a constant explain. */
static gboolean
explain_squares (const GfFit *fit, double *centred, double *explained, GfProgress *progress,
                 GError **error)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  const GfResponse *response = gf_fit_get_response (fit);
  const double *const vectors[] = { centred };
  guint rank = gf_design_get_rank (design);
  g_autofree double *inverse = invert_gram (fit, progress, error), *cross = NULL, *sums = NULL;

  if (inverse == NULL
      || (cross = gf_design_cross (design, response->freq, vectors, 1, progress, error)) == NULL)
    return FALSE;
  *explained = gf_symmetric_form (inverse, rank, cross, cross);
  if (gf_design_spans_constant (design))
    return TRUE;

  /* The constant adds what the predictors leave of it. */
  for (gsize i = 0; i < response->n_rows; i++)
    centred[i] = 1;
  if ((sums = gf_design_cross (design, response->freq, vectors, 1, progress, error)) == NULL)
    return FALSE;
  *explained += pow (gf_symmetric_form (inverse, rank, cross, sums), 2)
                / (response->n - gf_symmetric_form (inverse, rank, sums, sums));
  return TRUE;
}

/* Koenker (1981): n times the R² of the squared residuals on the predictors. */
static gboolean
run_breusch_pagan (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                   GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  double df = (double) gf_design_get_rank (design) - gf_design_spans_constant (design);
  double mean = gf_fit_get_summary (fit)->pearson / response->n, total = 0, explained;
  double n_levels = count_levels (fit);
  g_autofree double *centred = NULL;
  const double *residuals;

  *result = gf_test_result_withheld (
      find_obstacle (fit, n_levels / response->n * sqrt (n_levels / 2) > MOST_LIFT));
  if (result->reason != NULL)
    return TRUE;
  if ((residuals = gf_fit_get_rows (fit, GF_ROWS_PEARSON, progress, error)) == NULL
      || (centred = gf_memory_new (double, response->n_rows, error)) == NULL)
    return FALSE;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      centred[i] = residuals[i] * residuals[i] / mean - 1;
      total += gf_response_get_freq (response, i) * centred[i] * centred[i];
    }
  if (df < 1 || !(total > NEGLIGIBLE * response->n))
    {
      result->reason = _ ("The residuals or the predictors vary too little for this test.");
      return TRUE;
    }

  if (!explain_squares (fit, centred, &explained, progress, error))
    return FALSE;
  *result = gf_test_result_chi_square (response->n * explained / total, df);
  gf_test_result_set_excess (result, GF_MISFIT_TREND, result->statistic - df, response->n);
  return TRUE;
}

const GfFitTest gf_fit_test_breusch_pagan = {
  .id = "breusch_pagan",
  .title = N_ ("Breusch–Pagan test"),
  .p_label = N_ ("Equal-scatter p"),
  .question = N_ ("Is the scatter the same for all values of the predictors?"),
  .explanation = N_ ("Tests whether the predictors can predict the size of the residuals, in "
                     "Koenker’s form. A small p means that the scatter changes, which makes the "
                     "usual standard errors unreliable."),
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .applies = has_predictors_and_one_variance,
  .has_check = TRUE,
  .simulates = TRUE,
  .run = run_breusch_pagan,
};

const char *
gf_fit_get_normality_obstacle (const GfFit *fit)
{
  return find_obstacle (fit,
                        count_levels (fit) > MOST_LEVELS_PER_ROW * gf_fit_get_response (fit)->n);
}

static gboolean
run_normality (const GfFit *fit, const GfOptions *options, GfTestResult *result,
               GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const double *residuals;
  GfNormality normality;

  *result = gf_test_result_withheld (gf_fit_get_normality_obstacle (fit));
  if (result->reason != NULL)
    return TRUE;
  if ((residuals = gf_fit_get_rows (fit, GF_ROWS_PEARSON, progress, error)) == NULL
      || !gf_normality_test (residuals, response->freq, response->n_rows, &normality, progress,
                             error))
    return FALSE;
  *result = normality.result;
  return TRUE;
}

const GfFitTest gf_fit_test_normality = {
  .id = "normality",
  .title = N_ ("Normality test"),
  .p_label = N_ ("Normality p"),
  .question = N_ ("Do the residuals follow a bell-shaped curve?"),
  .explanation = N_ ("Compares the residuals with a normal distribution, by Shapiro–Wilk up to "
                     "5,000 rows and by Anderson–Darling above. A small p means that they are "
                     "skewed or have heavy tails, which matters most in small samples and for "
                     "prediction intervals."),
  .shape_test = TRUE,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .applies = is_gaussian,
  .has_check = TRUE,
  .simulates = TRUE,
  .run = run_normality,
};
