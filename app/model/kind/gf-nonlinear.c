/* Independent rows whose mean is a curve. Once fitted, it is the regression on its own Jacobian. */
#include "model/curve/gf-curve-estimates.h"
#include "model/curve/gf-curve-findings.h"
#include "model/curve/gf-curve-objective.h"
#include "model/kind/gf-regression.h"

#include <glib/gi18n.h>
#include <gsl/gsl_linalg.h>

/* From this variance inflation up, J' J has lost digits that a table of modest size can get back.
 */
#define ILL_CONDITIONED 1e5
#define MOST_CELLS 1e6

static gboolean
takes (const GfSpec *spec)
{
  return spec->curve != NULL;
}

static gboolean
prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  fit->designs[GF_PART_MEAN] =
      gf_curve_design_new (fit->spec, fit->sample, fit->response->freq, progress, error);
  if (fit->designs[GF_PART_MEAN] == NULL)
    return FALSE;
  if (gf_design_get_rank (fit->designs[GF_PART_MEAN]) <= fit->response->n)
    return gf_regression_make_designs (fit, FALSE, progress, error);
  g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("The curve has more parameters than there are rows. Hold some of them, "
                          "or choose a simpler curve."));
  return FALSE;
}

static GfObjective *
pose (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_curve_objective_new (fit->spec, fit->response, fit->designs, progress, error);
}

/* From the QR factors of the weighted Jacobian. */
static void
refine_covariance (GfFit *fit)
{
  gsize n = fit->response->n_rows, p = fit->n;
  g_autofree double *rows = g_new (double, n *(p + 1) + p);
  double *weights = rows + n * p;
  gsl_matrix_view jacobian = gsl_matrix_view_array (rows, n, p);
  gsl_matrix_view covariance = gsl_matrix_view_array (fit->covariance, p, p);
  gsl_matrix_view triangle = gsl_matrix_view_array (rows, p, p);
  gsl_vector_view reflections = gsl_vector_view_array (weights + n, p);

  gf_design_get_rows (fit->designs[GF_PART_MEAN], 0, n, rows);
  gf_fit_fill_weights (fit, 0, weights);
  for (gsize i = 0; i < n; i++)
    gf_products_rescale (rows + i * p, p, 0,
                         sqrt (weights[i] * gf_response_get_freq (fit->response, i)), rows + i * p);
  gsl_linalg_QR_decomp (&jacobian.matrix, &reflections.vector);
  gsl_matrix_transpose_memcpy (&covariance.matrix, &triangle.matrix);
  gsl_linalg_cholesky_invert (&covariance.matrix);
}

static GArray *
list_parameters (const GfInference *inference, GfProgress *progress, GError **error)
{
  g_autoptr (GArray) estimates = gf_curve_list_parameters (inference, progress, error);
  GArray *list = estimates != NULL ? g_array_new (FALSE, FALSE, sizeof (GfCoefficient)) : NULL;

  for (guint i = 0; list != NULL && i < estimates->len; i++)
    if (!g_array_index (estimates, GfCurveEstimate, i).is_held)
      g_array_append_val (list, g_array_index (estimates, GfCurveEstimate, i).value);
  return list;
}

static gboolean
conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  GfDesign *design = gf_curve_objective_settle (objective, &maximum->point);
  g_autoptr (GfFinding) runaway = NULL;
  gsize n_rows = fit->response->n_rows;

  if (design == NULL)
    return FALSE;
  if (!isfinite (maximum->point.value))
    {
      g_set_error_literal (objective->error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("In some rows the curve is undefined, or gives a mean that the "
                              "family does not allow. Check the formula and any held values, or "
                              "choose another curve or family."));
      return FALSE;
    }
  if (!maximum->converged)
    runaway = gf_finding_new (
        "not-converged", GF_SEVERITY_PROBLEM, "%s",
        _ ("The curve did not settle on a best fit, so its numbers should not be used. It may have "
           "more parameters than these rows can tell: hold one, or try a simpler curve."));
  gf_design_unref (fit->designs[GF_PART_MEAN]);
  fit->designs[GF_PART_MEAN] = gf_curve_design_copy (design);
  if (!gf_regression_conclude (fit, objective, maximum, runaway))
    return FALSE;
  g_array_index (fit->equations, GfEquation, 0).list = list_parameters;

  if (fit->is_warm || !maximum->converged || gf_fit_is (fit, GF_FIT_PERFECT))
    return TRUE;
  if (fit->inflation > ILL_CONDITIONED && fit->flat->len == 0 && fit->n == design->rank
      && fit->n <= n_rows && (double) n_rows * fit->n < MOST_CELLS)
    refine_covariance (fit);
  return gf_curve_explain_open_ends (fit, objective->progress, objective->error);
}

const GfKind gf_kind_nonlinear = {
  .takes = takes,
  .traits = GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS | GF_TRAIT_SCORES | GF_TRAIT_CURVE,
  .clauses = 1 << GF_CLAUSE_HOLD | 1 << GF_CLAUSE_START,
  .prepare = prepare,
  .pose = pose,
  .conclude = conclude,
  .predict = gf_regression_predict,
  .draw = gf_regression_draw,
  .find_variance_error = gf_regression_find_variance_error,
};
