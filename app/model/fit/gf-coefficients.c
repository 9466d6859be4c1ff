#include "model/fit/gf-coefficients.h"

#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/fit/gf-sampling.h"
#include "model/kind/gf-kind.h"
#include "model/maximise/gf-profile.h"

#include <glib/gi18n.h>

/* The most that z may reject of true hypotheses, at a level of 5%. */
#define LARGEST_SIZE 0.065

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
  return options != NULL
         && g_str_equal (gf_options_get_text (options, &gf_param_standard_errors), "hc3")
         && gf_fit_has (self, GF_TRAIT_INDEPENDENT | GF_TRAIT_SCORES)
         && !gf_fit_has (self, GF_TRAIT_CATEGORIES)
         && !gf_fit_is (self, GF_FIT_PERFECT | GF_FIT_SAMPLED);
}

/* The sandwich with each squared score divided by (1 - leverage)² (MacKinnon and White 1985). */
static gpointer
compute_robust (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *self = data;
  const GfResponse *response = self->response;
  const double *leverage = gf_fit_get_rows (self, GF_ROWS_LEVERAGE, progress, error);
  g_autofree double *factors = NULL, *meat = NULL;
  g_autoptr (GfObjective) objective = NULL;

  if (leverage == NULL || (factors = gf_memory_new (double, response->n_rows, error)) == NULL)
    return NULL;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      gboolean counts = gf_response_get_freq (response, i) > 0;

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

  if (!(objective = gf_fit_pose (self, progress, error))
      || !(meat = gf_likelihood_sum_score_products (gf_likelihood_find (objective),
                                                    self->parameters, factors)))
    return NULL;
  return gf_matrix_sandwich (self->covariance, meat, self->n);
}

const GfEquation *
gf_fit_get_equation (const GfFit *self, guint index)
{
  return index < self->equations->len ? &g_array_index (self->equations, GfEquation, index) : NULL;
}

/* Whether z would be too quick to reject for any coefficient of the mean. */
static gboolean
needs_correction (const GfFit *self, const GfVarianceError *variance_error)
{
  const GfEquation *mean = gf_fit_get_equation (self, 0);

  for (gsize k = 0; k < mean->n_named; k++)
    {
      const double *row = mean->basis + k * mean->size;
      double variance = gf_matrix_form (self->covariance, mean->size, self->n, row, row), inflation;
      double df = gf_variance_error_get_df (variance_error, row, variance, &inflation);

      if (variance > 0
          && 2
                     * gf_t_tail (gf_normal_quantile (0.025, GF_TAIL_UPPER) / sqrt (inflation), df,
                                  GF_TAIL_UPPER)
                 > LARGEST_SIZE)
        return TRUE;
    }
  return FALSE;
}

static gpointer
compute_variance_error (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *self = data;
  g_autoptr (GfVarianceError) result = g_new0 (GfVarianceError, 1);

  if (self->kind->find_variance_error != NULL && gf_fit_is (self, GF_FIT_CONVERGED)
      && !self->kind->find_variance_error (self, result, progress, error))
    return NULL;
  if (!(result->df > 0) || !(result->always || needs_correction (self, result)))
    result->df = 0;
  return g_steal_pointer (&result);
}

static double
get_critical_value (double level, double df)
{
  return df > 0 ? gf_t_quantile ((1 - level) / 2, df, GF_TAIL_UPPER) : (double) NAN;
}

gboolean
gf_inference_init (GfInference *self, const GfFit *fit, const GfOptions *options,
                   GfProgress *progress, GError **error)
{
  gboolean scaled = gf_fit_is (fit, GF_FIT_SCALED | GF_FIT_SAMPLED);

  *self = (GfInference){ fit,
                         scaled ? GF_REFERENCE_T : GF_REFERENCE_Z,
                         options != NULL ? gf_options_get_number (options, &gf_param_level)
                                         : g_ascii_strtod (gf_param_level.fallback, NULL),
                         fit->covariance,
                         fit->scale,
                         .df = scaled ? fit->summary.df_residual : HUGE_VAL };
  if (gf_fit_is (fit, GF_FIT_SAMPLED))
    self->df = fit->summary.n - fit->summary.n_coefficients;
  self->critical = get_critical_value (self->level, self->df);
  if (gf_fit_is (fit, GF_FIT_SAMPLED))
    {
      self->scale = 1;
      return (self->covariance = gf_sampling_get_covariance (fit, progress, error)) != NULL;
    }
  if (gf_fit_uses_robust_errors (fit, options))
    {
      self->scale = 1;
      self->covariance = gf_memo_get (fit->memo, "robust", compute_robust, (gpointer) fit, g_free,
                                      progress, error);
      return self->covariance != NULL;
    }
  if (!(self->variance_error =
            gf_memo_get (fit->memo, "variance-error", compute_variance_error, (gpointer) fit,
                         (GDestroyNotify) gf_variance_error_free, progress, error)))
    return FALSE;
  if (self->variance_error->df > 0)
    self->reference = GF_REFERENCE_CORRECTED_T;
  return TRUE;
}

GfCoefficient
gf_inference_estimate (const GfInference *self, double value, const double *gradient)
{
  gsize n = self->fit->n;
  GfCoefficient out = { NULL, GF_INTERCEPT_TERM, GF_ESTIMATE_FINITE, value, NAN, NAN, NAN, NAN, NAN,
                        NAN };
  int flat = gf_fit_find_flat (self->fit, 0, n, gradient);
  double variance = self->scale * gf_matrix_form (self->covariance, n, n, gradient, gradient);
  double inflation = 1, critical = self->critical, blurred;

  if (flat >= 0)
    {
      out.state = flat < (int) self->fit->n_infinite ? GF_ESTIMATE_INFINITE : GF_ESTIMATE_ALIASED;
      out.estimate = out.state == GF_ESTIMATE_INFINITE ? copysign (HUGE_VAL, value) : (double) NAN;
    }
  if (flat >= 0 || !(variance > 0))
    return out;

  out.df = self->df;
  if (self->reference == GF_REFERENCE_CORRECTED_T)
    {
      out.df = gf_variance_error_get_df (self->variance_error, gradient, variance, &inflation);
      critical = get_critical_value (self->level, out.df);
    }
  out.se = sqrt (variance);
  blurred = out.se * sqrt (inflation);
  if (self->reference == GF_REFERENCE_CORRECTED_T && self->variance_error->always)
    out.se = blurred;
  out.statistic = value / blurred;
  out.lower = value - critical * blurred;
  out.upper = value + critical * blurred;
  out.p = 2 * gf_t_tail (fabs (out.statistic), out.df, GF_TAIL_UPPER);
  return out;
}

/* The profile falls as far as a parabola would at the ends of the interval that it replaces, so it
 * keeps any allowance for an estimated dispersion. */
/* An ordinary interval takes tens, or with quadrature hundreds. One that takes more stays
 * undefined. */
#define MOST_PROFILE_PASSES 4000

gboolean
gf_inference_profile (const GfInference *self, const double *gradient, GfCoefficient *estimate,
                      GfProgress *progress, GError **error)
{
  const GfFit *fit = self->fit;
  g_autoptr (GfProgress) budget = gf_progress_new_budget (progress, MOST_PROFILE_PASSES);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GfObjective) objective = gf_fit_pose (fit, budget, &failure);
  GfProfile profile = { objective, fit->parameters, fit->value, fit->covariance, gradient };
  double drop = fit->scale * pow ((estimate->upper - estimate->estimate) / estimate->se, 2) / 2;
  double down = NAN, up = NAN;

  if (objective == NULL
      || (drop > 0
          && (!gf_profile_find_limit (&profile, drop, -1, &down)
              || !gf_profile_find_limit (&profile, drop, 1, &up))))
    down = up = NAN;
  if (failure != NULL && !g_error_matches (failure, GF_ERROR, GF_ERROR_MODEL))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  estimate->lower = estimate->estimate + down;
  estimate->upper = estimate->estimate + up;
  return TRUE;
}

GArray *
gf_equation_list_coefficients (const GfEquation *self, const GfFit *fit, const GfOptions *options,
                               GfProgress *progress, GError **error)
{
  g_autofree double *gradient = g_new0 (double, fit->n + 1);
  GfInference inference;
  GArray *list;

  if (!gf_inference_init (&inference, fit, options, progress, error))
    return NULL;
  if (self != NULL && self->list != NULL)
    return self->list (&inference, progress, error);
  list = g_array_new (FALSE, FALSE, sizeof (GfCoefficient));
  for (gsize k = 0; self != NULL && k < self->n_named; k++)
    {
      const GfDesign *design = self->design;
      gboolean aliased =
          design != NULL && gf_design_is_aliased (design, gf_equation_get_column (self, k));
      GfCoefficient coefficient;

      memcpy (gradient + self->start, self->basis + k * self->size, self->size * sizeof (double));
      coefficient =
          gf_inference_estimate (&inference,
                                 self->part == GF_PART_MEAN && fit->refined != NULL
                                     ? fit->refined[k]
                                     : gf_products_dot (gradient, fit->parameters, fit->n),
                                 gradient);
      if (aliased)
        coefficient =
            (GfCoefficient){ NULL, 0, GF_ESTIMATE_ALIASED, NAN, NAN, NAN, NAN, NAN, NAN, NAN };
      coefficient.name = self->names[k];
      coefficient.level = self->level;
      coefficient.term = design != NULL
                             ? gf_design_get_term (design, gf_equation_get_column (self, k))
                             : GF_INTERCEPT_TERM;
      g_array_append_val (list, coefficient);
    }
  return list;
}

GArray *
gf_fit_list_coefficients (const GfFit *self, GfPart part, const GfOptions *options,
                          GfProgress *progress, GError **error)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (GfCoefficient));
  const GfEquation *equation;

  for (guint k = 0; (equation = gf_fit_get_equation (self, k)) != NULL; k++)
    if (equation->part == part)
      {
        g_autoptr (GArray) own =
            gf_equation_list_coefficients (equation, self, options, progress, error);

        if (own == NULL)
          return NULL;
        g_array_append_vals (all, own->data, own->len);
      }
  return g_steal_pointer (&all);
}
