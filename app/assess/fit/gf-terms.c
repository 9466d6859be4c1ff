/* Tests between a model and the same with fewer terms, and the overlap between terms. */
#include "assess/fit/gf-terms.h"

#include "assess/diagnostics/gf-covariates.h"
#include "assess/fit/gf-fit-test.h"
#include "model/algebra/gf-cholesky.h"
#include "model/fit/gf-refit.h"

#include <glib/gi18n.h>
#include <math.h>

#define SINGULAR 1e-14

/* The most that the plain chi-square may reject of true hypotheses, at a level of 5%. */
#define LARGEST_SIZE 0.065

static GPtrArray *
get_terms (const GfFit *fit)
{
  return gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;
}

static GfReduction
describe_fit (const GfFit *fit)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);

  return (GfReduction){ NULL, summary->objective, summary->deviance, summary->n_coefficients };
}

/* Tests what @larger adds to @smaller; both lie within @fit, which supplies the dispersion. */
static GfTestResult
test_step (const GfFit *fit, const GfReduction *smaller, const GfReduction *larger, double df)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  gboolean scaled = gf_fit_is (fit, GF_FIT_SCALED);
  double gain =
      scaled ? smaller->deviance - larger->deviance : 2 * (larger->objective - smaller->objective);

  if (!gf_fit_is (fit, GF_FIT_CONVERGED) || gf_fit_is (fit, GF_FIT_PERFECT))
    return gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (!isfinite (gain))
    return gf_test_result_withheld (_ ("The smaller model could not be fitted."));
  if (df <= 0)
    return gf_test_result_withheld (_ ("It adds no coefficient of its own, so there is nothing "
                                       "to test."));
  if (scaled)
    return gf_test_result_f (fmax (gain, 0) / df / summary->dispersion, df, summary->df_residual);
  return gf_test_result_chi_square (fmax (gain, 0), df);
}

/* Bartlett's correction, as it would be for a linear model with these degrees of freedom. */
GfTestResult
gf_fit_correct_test (const GfFit *fit, GfWald wald, GfTestResult plain)
{
  double scale = wald.df2 * wald.inflation / (wald.df2 + plain.df / 2 - 1), df = plain.df;
  GfTestResult result;

  if (gf_fit_is (fit, GF_FIT_SAMPLED) && !isfinite (wald.statistic))
    return gf_test_result_withheld (
        _ ("The coefficients have no standard errors to test them by."));
  if (gf_fit_is (fit, GF_FIT_RESTRICTED | GF_FIT_SAMPLED))
    return isfinite (wald.statistic) ? gf_test_result_f (wald.statistic, wald.df, wald.df2) : plain;
  if (plain.method != GF_METHOD_CHI_SQUARE || !(scale > 1)
      || gf_chi_square_tail (gf_test_result_get_quantile (&plain, 0.05) / scale, df, GF_TAIL_UPPER)
             < LARGEST_SIZE)
    return plain;
  result = gf_test_result_moments (plain.statistic, scale * df, 2 * scale * scale * df,
                                   8 * pow (scale, 3) * df);
  result.df = df;
  result.reason = _ ("With so few groups the plain chi-square would be too sure, so p has "
                     "Bartlett’s correction.");
  return result;
}

/* Puts right the @result of testing the @tested terms once the @dropped have gone. */
static gboolean
allow_for_groups (const GfFit *fit, const gboolean *tested, const gboolean *dropped,
                  GfTestResult *result, GfProgress *progress, GError **error)
{
  GfInference inference;

  if ((gf_fit_has (fit, GF_TRAIT_INDEPENDENT) && !gf_fit_is (fit, GF_FIT_SAMPLED))
      || !gf_fit_is (fit, GF_FIT_CONVERGED))
    return TRUE;
  if (!gf_inference_init (&inference, fit, NULL, progress, error))
    return FALSE;
  *result =
      gf_fit_correct_test (fit, gf_inference_test_terms (&inference, tested, dropped), *result);
  return TRUE;
}

static gboolean
applies_overall (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  for (int part = 0; part < GF_N_PARTS; part++)
    if (spec->parts[part] != NULL && spec->parts[part]->terms->len > 0)
      return TRUE;
  return FALSE;
}

static gboolean *
flag_all_terms (const GfFit *fit)
{
  gboolean *flags = g_new (gboolean, get_terms (fit)->len + 1);

  for (guint term = 0; term < get_terms (fit)->len; term++)
    flags[term] = TRUE;
  return flags;
}

/* Every term of the mean goes. That is the null model unless the columns span no constant, or
 * span one without an intercept; and it keeps Firth's penalty the same on both sides. */
static gboolean
drop_all_terms (const GfFit *fit, GfReduction *reduction, GfProgress *progress, GError **error)
{
  g_autofree gboolean *dropped = flag_all_terms (fit);
  gboolean done;

  reduction->dropped = dropped;
  done = gf_fit_reduce (fit, reduction, 1, progress, error);
  reduction->dropped = NULL;
  return done;
}

static gboolean
run_overall (const GfFit *fit, const GfOptions *options, GfTestResult *result, GfProgress *progress,
             GError **error)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  gboolean constant = gf_design_spans_constant (gf_fit_get_design (fit, GF_PART_MEAN));
  GfReduction full = describe_fit (fit), null = { .objective = NAN, .deviance = NAN };
  double df = (double) summary->n_coefficients - constant;
  g_autoptr (GError) failure = NULL;
  g_autofree gboolean *all = flag_all_terms (fit);

  if (gf_fit_is (fit, GF_FIT_SCALED))
    null.deviance = gf_fit_get_null_deviance (fit, progress, &failure);
  else if (!constant
           || (gf_family_has (spec->family, GF_TRAIT_PENALISED)
               && spec->parts[GF_PART_MEAN]->intercept))
    drop_all_terms (fit, &null, progress, &failure);
  else
    {
      const GfFit *null_fit = gf_fit_get_null (fit, progress, &failure);

      if (null_fit != NULL && gf_fit_is (null_fit, GF_FIT_CONVERGED))
        {
          null = describe_fit (null_fit);
          df = (double) summary->n_parameters - gf_fit_get_summary (null_fit)->n_parameters;
        }
    }
  if (failure != NULL && !g_error_matches (failure, GF_ERROR, GF_ERROR_MODEL))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  *result = test_step (fit, &null, &full, df);
  if (constant && !spec->parts[GF_PART_MEAN]->intercept && gf_fit_is (fit, GF_FIT_SAMPLED))
    *result = gf_test_result_withheld (_ ("With survey weights, this test needs an intercept."));
  return (constant && !spec->parts[GF_PART_MEAN]->intercept)
         || allow_for_groups (fit, all, NULL, result, progress, error);
}

const GfFitTest gf_fit_test_overall = {
  .id = "overall",
  .title = N_ ("Test against the null model"),
  .question = N_ ("Do the predictors, taken together, tell us anything?"),
  .explanation = N_ ("Compares the model with the null model, which has no predictors. A small p "
                     "means that the predictors help. It does not show that the model fits well."),
  .needs = GF_TRAIT_TERMS,
  .takes_sampling = TRUE,
  .applies = applies_overall,
  .run = run_overall,
};

/* Term t is tested between reductions t and, if other terms contain it, within[t]. */
static gpointer
compute_term_tests (gpointer data, GfProgress *progress, GError **error)
{
  const GPtrArray *terms = get_terms (data);
  gsize n = terms->len, n_reductions = n;
  g_autofree gboolean *flags = g_new0 (gboolean, 2 * n * n + 1);
  g_autofree GfReduction *reductions = g_new0 (GfReduction, 2 * n + 1);
  g_autofree gsize *within = g_new0 (gsize, n + 1);
  GfReduction full = describe_fit (data);
  g_autofree GfTestResult *results = g_new (GfTestResult, n + 1);
  g_autofree gboolean *tested = g_new0 (gboolean, n + 1);
  gboolean restricted = gf_fit_is (data, GF_FIT_RESTRICTED | GF_FIT_SAMPLED);

  for (gsize t = 0; t < n; t++)
    {
      gboolean *without = flags + 2 * t * n, *with = without + n;

      for (gsize other = 0; other < n; other++)
        {
          without[other] = gf_term_contains (terms->pdata[other], terms->pdata[t]);
          with[other] = without[other] && other != t;
          if (with[other] && within[t] == 0)
            reductions[within[t] = n_reductions++].dropped = with;
        }
      reductions[t].dropped = without;
    }
  if (n > 0 && !restricted && !gf_fit_reduce (data, reductions, n_reductions, progress, error))
    return NULL;

  for (gsize t = 0; t < n; t++)
    {
      const GfReduction *larger = within[t] > 0 ? &reductions[within[t]] : &full;

      results[t] = test_step (
          data, &reductions[t], larger,
          restricted ? 0 : (double) larger->n_coefficients - reductions[t].n_coefficients);
      tested[t] = TRUE;
      if (!allow_for_groups (data, tested, flags + (2 * t + 1) * n, &results[t], progress, error))
        return NULL;
      tested[t] = FALSE;
    }
  return g_steal_pointer (&results);
}

const GfTestResult *
gf_fit_get_term_tests (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "term-tests", compute_term_tests, (gpointer) fit,
                      g_free, progress, error);
}

/* Writes the transpose of B M to @out, where B has the rows of @basis that @named lists and M is
 * rank x n_columns. Most of a basis is zero. */
static void
multiply_by_basis (const double *basis, guint rank, const GArray *named, const double *matrix,
                   guint n_columns, double *out)
{
  g_autofree double *row = g_new (double, n_columns);

  for (guint i = 0; i < named->len; i++)
    {
      const double *factors = basis + (gsize) g_array_index (named, guint, i) * rank;

      memset (row, 0, n_columns * sizeof *row);
      for (guint k = 0; k < rank; k++)
        if (factors[k] != 0)
          for (guint j = 0; j < n_columns; j++)
            row[j] += factors[k] * matrix[(gsize) k * n_columns + j];
      for (guint j = 0; j < n_columns; j++)
        out[(gsize) j * named->len + i] = row[j];
    }
}

/* Of the block of the n x n @matrix that starts at row and column @first. */
static double
get_log_determinant (const double *matrix, guint n, guint first, guint size)
{
  g_autofree double *block = g_new (double, (gsize) size *size);
  g_autoptr (GfCholesky) factor = NULL;

  for (guint i = 0; i < size; i++)
    memcpy (block + (gsize) i * size, matrix + (gsize) (first + i) * n + first,
            size * sizeof *block);
  factor = gf_cholesky_new (block, size, SINGULAR);
  return gf_cholesky_get_rank (factor) == size ? gf_cholesky_get_log_determinant (factor)
                                               : (double) NAN;
}

/* Fox and Monette (1992). With V the covariance of all coefficients but the intercept, a term's
 * factor is the determinant of its block of V times that of its block of V's inverse. */
static void
measure_inflation (const GfFit *fit, const GArray *named, GfInflation *inflation)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  guint rank = gf_design_get_rank (design), n = named->len;
  g_autofree double *half = g_new (double, (gsize) rank *n);
  g_autofree double *covariance = g_new (double, (gsize) n *n);
  g_autofree double *inverse = NULL;
  g_autoptr (GfCholesky) factor = NULL;

  multiply_by_basis (gf_design_get_basis (design), rank, named, gf_fit_get_working_covariance (fit),
                     rank, half);
  multiply_by_basis (gf_design_get_basis (design), rank, named, half, n, covariance);
  factor = gf_cholesky_new (covariance, n, SINGULAR);
  if (gf_cholesky_get_rank (factor) < n)
    return;
  inverse = gf_cholesky_invert (factor);

  for (guint term = 0, first = 0; first < n; first += inflation[term++].df)
    if (inflation[term].df > 0)
      inflation[term].vif = exp (get_log_determinant (covariance, n, first, inflation[term].df)
                                 + get_log_determinant (inverse, n, first, inflation[term].df));
}

/* A predictor that is in several terms, as in x + I(x^2) or x * z, repeats itself by design. */
static gboolean
stands_alone (const GPtrArray *terms, guint position)
{
  const GfTerm *term = terms->pdata[position];
  const char *key = gf_covariate_get_key (term->variables->pdata[0]);

  for (guint t = 0; t < terms->len; t++)
    {
      const GPtrArray *variables = ((GfTerm *) terms->pdata[t])->variables;

      for (guint v = 0; v < variables->len; v++)
        if ((t != position || v > 0)
            && (t == position || g_str_equal (key, gf_covariate_get_key (variables->pdata[v]))))
          return FALSE;
    }
  return TRUE;
}

static gpointer
compute_inflation (gpointer data, GfProgress *progress, GError **error)
{
  const GfDesign *design = gf_fit_get_design (data, GF_PART_MEAN);
  guint n_terms = get_terms (data)->len;
  GfInflation *inflation = g_new0 (GfInflation, n_terms + 1);
  g_autoptr (GArray) named = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint term = 0; term < n_terms; term++)
    {
      inflation[term] = (GfInflation){ NAN, 0, !stands_alone (get_terms (data), term) };
      for (guint column = 0; column < gf_design_get_n_named (design); column++)
        if (gf_design_get_term (design, column) == (int) term
            && !gf_design_is_aliased (design, column))
          {
            g_array_append_val (named, column);
            inflation[term].df++;
          }
    }
  if (n_terms > 1 && named->len > 0 && gf_fit_get_spec (data)->parts[GF_PART_MEAN]->intercept
      && gf_fit_is (data, GF_FIT_CONVERGED) && !gf_fit_is (data, GF_FIT_SEPARATED)
      && !gf_fit_is (data, GF_FIT_PERFECT))
    measure_inflation (data, named, inflation);
  return inflation;
}

const GfInflation *
gf_fit_get_inflation (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "inflation", compute_inflation, (gpointer) fit, g_free,
                      progress, error);
}
