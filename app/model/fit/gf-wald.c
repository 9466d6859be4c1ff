#include "model/fit/gf-wald.h"

#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/fit/gf-fit-private.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>

/* A Φ B', for contrasts A and B. */
static double *
find_covariance (const GfInference *self, const double *a, int n_a, const double *b, int n_b)
{
  int n = (int) self->fit->n;
  g_autofree double *half = g_new (double, (gsize) n_a *n);
  double *covariance = g_new (double, (gsize) n_a *n_b);

  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, n_a, n, n, self->scale, a, n,
               self->covariance, n, 0, half, n);
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, n_a, n_b, n, 1, half, n, b, n, 0,
               covariance, n_b);
  return covariance;
}

/* The contrasts are turned into independent ones, each with its t. The second df makes F's mean
 * that of their mean square (Fai and Cornelius 1996). */
GfWald
gf_inference_test (const GfInference *self, const double *contrasts, guint n_contrasts)
{
  gsize n = self->fit->n, q = n_contrasts;
  g_autofree double *covariance = NULL, *room = g_new (double, (q + 1) * q + n);
  GfWald wald = { 0, n_contrasts, 0, 0 };
  double *vectors = room + q, *contrast = vectors + q * q, excess = 0, least = HUGE_VAL;
  gsl_matrix_view given, turned;
  gsl_vector_view values;
  gsl_eigen_symmv_workspace *workspace;

  if (q > 0)
    covariance = find_covariance (self, contrasts, (int) q, contrasts, (int) q);
  if (q == 0 || isnan (gf_products_dot (covariance, covariance, q * q)))
    return (GfWald){ NAN, n_contrasts, NAN, 1 };
  given = gsl_matrix_view_array (covariance, q, q);
  turned = gsl_matrix_view_array (vectors, q, q);
  values = gsl_vector_view_array (room, q);
  workspace = gsl_eigen_symmv_alloc (q);
  gsl_eigen_symmv (&given.matrix, &values.vector, &turned.matrix, workspace);
  gsl_eigen_symmv_free (workspace);

  for (gsize k = 0; k < q; k++)
    {
      double df = self->df, inflation = 1, variance, value;

      cblas_dgemv (CblasRowMajor, CblasTrans, (int) q, (int) n, 1, contrasts, (int) n, vectors + k,
                   (int) q, 0, contrast, 1);
      variance = self->scale * gf_matrix_form (self->covariance, n, n, contrast, contrast);
      value = gf_products_dot (contrast, self->fit->parameters, n);
      if (self->reference == GF_REFERENCE_CORRECTED_T)
        df = gf_variance_error_get_df (self->variance_error, contrast, variance, &inflation);
      wald.statistic += value * value / (variance * inflation * wald.df);
      wald.inflation += inflation / wald.df;
      excess += 1 / (df - 2);
      least = fmin (least, df);
    }
  wald.df2 = least > 2 ? 2 + wald.df / excess : least;
  return wald;
}

/* Appends a contrast for each coefficient of the flagged terms, and returns how many. */
static guint
add_contrasts (const GfFit *fit, const gboolean *flags, double *out)
{
  const GfDesign *design = fit->designs[GF_PART_MEAN];
  const GfEquation *equation;
  guint count = 0;

  for (guint e = 0; flags != NULL && (equation = gf_fit_get_equation (fit, e)) != NULL; e++)
    for (gsize k = 0; equation->part == GF_PART_MEAN && k < equation->n_named; k++)
      {
        guint column = gf_equation_get_column (equation, k);
        int term = gf_design_get_term (design, column);

        if (term != GF_INTERCEPT_TERM && flags[term] && !gf_design_is_aliased (design, column))
          memcpy (out + (gsize) count++ * fit->n + equation->start,
                  equation->basis + k * equation->size, equation->size * sizeof (double));
      }
  return count;
}

/* Leaving terms out turns each estimate into what it does not share with theirs. */
GfWald
gf_inference_test_terms (const GfInference *self, const gboolean *tested, const gboolean *dropped)
{
  gsize n = self->fit->n;
  g_autofree double *contrasts = g_new0 (double, n *n + 1);
  guint n_tested = add_contrasts (self->fit, tested, contrasts);
  double *others = contrasts + n_tested * n;
  guint n_others = add_contrasts (self->fit, dropped, others);

  if (n_tested > 0 && n_others > 0)
    {
      g_autofree double *among =
          find_covariance (self, others, (int) n_others, others, (int) n_others);
      g_autofree double *shared =
          find_covariance (self, contrasts, (int) n_tested, others, (int) n_others);
      g_autoptr (GfCholesky) factor = gf_cholesky_new (among, n_others, 1e-14);

      for (gsize k = 0; k < n_tested; k++)
        gf_cholesky_solve (factor, shared + k * n_others);
      cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, (int) n_tested, (int) n,
                   (int) n_others, -1, shared, (int) n_others, others, (int) n, 1, contrasts,
                   (int) n);
    }
  return gf_inference_test (self, contrasts, n_tested);
}

/* Writes the smaller design's columns as combinations of the larger's, one to a column of @out. */
static gboolean
express_columns (const GfDesign *larger, const GfDesign *smaller, gsl_matrix *out,
                 GfProgress *progress, GError **error)
{
  g_autofree double *gram = gf_design_gram (larger, NULL, progress, error);
  g_autofree double *unit = g_new0 (double, out->size2);
  g_autoptr (GfCholesky) factor = gram != NULL ? gf_cholesky_new (gram, out->size1, 1e-14) : NULL;

  for (gsize j = 0; factor != NULL && j < out->size2; unit[j++] = 0)
    {
      g_autofree double *column = NULL, *cross = NULL;

      unit[j] = 1;
      if (!(column = gf_design_apply (smaller, unit, progress, error))
          || !(cross = gf_design_cross (larger, NULL, (const double *[]){ column }, 1, progress,
                                        error)))
        return FALSE;
      gf_cholesky_solve (factor, cross);
      for (gsize k = 0; k < out->size1; k++)
        gsl_matrix_set (out, k, j, cross[k]);
    }
  return factor != NULL;
}

/* The contrasts are the directions at right angles to every set of coefficients that it allows. */
gboolean
gf_inference_test_beyond (const GfInference *self, const GfDesign *smaller, GfWald *out,
                          GfProgress *progress, GError **error)
{
  const GfDesign *larger = self->fit->designs[GF_PART_MEAN];
  gsize p = gf_design_get_rank (larger), kept = gf_design_get_rank (smaller), n = self->fit->n;
  gsize n_equations = self->fit->blocks[GF_PART_MEAN].size / p, count = n_equations * (p - kept);
  g_autofree double *room = g_new0 (double, (p + 1) * kept + count * n);
  gsl_matrix_view columns = gsl_matrix_view_array (room, p, kept);
  gsl_vector_view reflections = gsl_vector_view_array (room + p * kept, kept);
  double *contrasts = room + (p + 1) * kept;

  if (!express_columns (larger, smaller, &columns.matrix, progress, error))
    return FALSE;
  gsl_linalg_QR_decomp (&columns.matrix, &reflections.vector);
  for (gsize k = 0; k < count; k++)
    {
      gsl_vector_view contrast = gsl_vector_view_array (contrasts + k * n + k / (p - kept) * p, p);

      gsl_vector_set_basis (&contrast.vector, kept + k % (p - kept));
      gsl_linalg_QR_Qvec (&columns.matrix, &reflections.vector, &contrast.vector);
    }
  *out = gf_inference_test (self, contrasts, count);
  return TRUE;
}
