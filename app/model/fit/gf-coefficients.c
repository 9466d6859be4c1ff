#include "model/fit/gf-coefficients.h"

#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/fit/gf-fit-private.h"

#include <glib/gi18n.h>
#include <math.h>

const GfParam gf_param_level = {
  .id = "level",
  .title = N_ ("Confidence level"),
  .help = N_ ("How often the intervals should cover the true value"),
  .type = GF_PARAM_NUMBER,
  .fallback = "0.95",
  .minimum = 0.5,
  .maximum = 0.9999,
  .step = 0.01,
};

const GfParam gf_param_standard_errors = {
  .id = "standard-errors",
  .title = N_ ("Standard errors"),
  .help = N_ ("Robust (HC3) errors stay valid when the spread is not what the family assumes"),
  .type = GF_PARAM_CHOICE,
  .fallback = "model",
  .choices = (const GfChoice[]){ { "model", N_ ("From the model") },
                                 { "hc3", N_ ("Robust (HC3)") },
                                 { NULL } },
};

const GfParam gf_param_seed = {
  .id = "seed",
  .title = N_ ("Random seed"),
  .help = N_ ("Fixes the simulations, folds and quantile residuals, so that they can be repeated"),
  .type = GF_PARAM_INTEGER,
  .fallback = "1",
  .minimum = 0,
  .maximum = G_MAXUINT32,
  .step = 1,
};

gboolean
gf_fit_uses_robust_errors (const GfFit *self, const GfOptions *options)
{
  return g_str_equal (gf_options_get_text (options, &gf_param_standard_errors), "hc3")
         && self->grouping == NULL && !gf_fit_is (self, GF_FIT_PERFECT);
}

double
gf_fit_get_critical_value (const GfFit *self, double level)
{
  if (!gf_fit_is (self, GF_FIT_SCALED))
    return gf_normal_quantile ((1 - level) / 2, GF_TAIL_UPPER);
  return self->summary.df_residual > 0
             ? gf_t_quantile ((1 - level) / 2, self->summary.df_residual, GF_TAIL_UPPER)
             : (double) NAN;
}

/* a times the transpose of b, all n x n. */
static double *
multiply (const double *a, const double *b, gsize n)
{
  double *product = g_new (double, n *n + 1);

  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j < n; j++)
      product[i * n + j] = gf_products_dot (a + i * n, b + j * n, n);
  return product;
}

/* The sandwich with each squared score divided by (1 - leverage)² (MacKinnon and White 1985). */
static gpointer
compute_robust (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *self = data;
  const GfResponse *response = self->response;
  const double *leverage = gf_fit_get_rows (self, GF_ROWS_LEVERAGE, progress, error);
  g_autofree double *factors = NULL, *half = NULL;
  g_auto (GfPoint) point = { NULL };
  GfProblem problem;

  if (leverage == NULL || (factors = gf_memory_new (double, response->n_rows, error)) == NULL)
    return NULL;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      gboolean counts = response->freq == NULL || response->freq[i] > 0;

      if (leverage[i] == 1 && counts)
        {
          g_autofree char *row =
              gf_format_rows ((guint32[]){ gf_sample_get_row (self->sample, i) }, 1);

          g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("Robust (HC3) standard errors are undefined, because %s alone decides a "
                          "coefficient. Leave it out, merge its level with another, or use the "
                          "model’s standard errors."),
                       row);
          return NULL;
        }
      factors[i] = counts ? 1 / ((1 - leverage[i]) * (1 - leverage[i])) : 0;
    }

  gf_fit_pose (self, &problem, progress, error);
  problem.robustness = factors;
  gf_point_init (&point, self->n);
  memcpy (point.coefficients, self->coefficients, self->n * sizeof (double));
  if (!gf_likelihood_evaluate (&problem, GF_WANT_SANDWICH, &point))
    return NULL;
  half = multiply (self->covariance, point.information, self->n);
  return multiply (half, self->covariance, self->n);
}

const double *
gf_fit_get_covariance (const GfFit *self, const GfOptions *options, double *scale,
                       GfProgress *progress, GError **error)
{
  gboolean robust = gf_fit_uses_robust_errors (self, options);

  *scale = robust ? 1 : self->scale;
  return robust ? gf_memo_get (self->memo, "robust", compute_robust, (gpointer) self, g_free,
                               progress, error)
                : self->covariance;
}

static void
infer (const GfFit *self, GfCoefficient *coefficient, double variance, double critical)
{
  if (!(variance > 0))
    return;

  coefficient->se = sqrt (variance);
  coefficient->statistic = coefficient->estimate / coefficient->se;
  coefficient->lower = coefficient->estimate - critical * coefficient->se;
  coefficient->upper = coefficient->estimate + critical * coefficient->se;
  if (gf_fit_is (self, GF_FIT_SCALED))
    coefficient->p =
        2 * gf_t_tail (fabs (coefficient->statistic), self->summary.df_residual, GF_TAIL_UPPER);
  else
    coefficient->p = 2 * gf_normal_tail (fabs (coefficient->statistic), GF_TAIL_UPPER);
}

GArray *
gf_fit_list_coefficients (const GfFit *self, GfPart part, const GfOptions *options,
                          GfProgress *progress, GError **error)
{
  const GfDesign *design = self->designs[part];
  guint n_named = design != NULL ? gf_design_get_n_named (design) : 0;
  double critical =
             gf_fit_get_critical_value (self, gf_options_get_number (options, &gf_param_level)),
         scale;
  const double *covariance = gf_fit_get_covariance (self, options, &scale, progress, error);
  GArray *list;

  if (covariance == NULL)
    return NULL;

  list = g_array_sized_new (FALSE, FALSE, sizeof (GfCoefficient), n_named);
  for (gsize k = 0; k < n_named; k++)
    {
      const double *row = design->basis + k * design->rank;
      GfCoefficient coefficient = { gf_design_get_name (design, k),
                                    gf_design_get_term (design, k),
                                    GF_ESTIMATE_FINITE,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN };
      double estimate =
          self->exact != NULL
              ? self->exact[k]
              : gf_products_dot (row, self->coefficients + self->starts[part], design->rank);
      double variance = 0;
      int flat = gf_fit_find_flat (self, part, row);

      for (gsize j = 0; j < design->rank; j++)
        if (row[j] != 0)
          variance += row[j]
                      * gf_products_dot (
                          row, covariance + (self->starts[part] + j) * self->n + self->starts[part],
                          design->rank);
      if (self->exact != NULL && covariance == self->covariance)
        variance = self->exact[n_named + k];

      if (design->aliased[k] || flat >= (int) self->n_infinite)
        coefficient.state = GF_ESTIMATE_ALIASED;
      else if (flat >= 0)
        {
          coefficient.state = GF_ESTIMATE_INFINITE;
          coefficient.estimate = copysign (HUGE_VAL, estimate);
        }
      else
        {
          coefficient.estimate = estimate;
          infer (self, &coefficient, scale * variance, critical);
        }
      g_array_append_val (list, coefficient);
    }
  return list;
}
