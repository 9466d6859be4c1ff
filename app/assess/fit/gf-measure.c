#include "assess/categories/gf-cross-table.h"
#include "assess/fit/gf-measure-private.h"
#include "model/fit/gf-refit.h"

#include <glib/gi18n.h>
#include <math.h>

static const GfMeasure *const measures[] = {
  &gf_measure_r2,
  &gf_measure_r2_adjusted,
  &gf_measure_correlation,
  &gf_measure_r2_marginal,
  &gf_measure_r2_conditional,
  &gf_measure_r2_deviance,
  &gf_measure_r2_mcfadden,
  &gf_measure_r2_cox_snell,
  &gf_measure_r2_nagelkerke,
  &gf_measure_r2_tjur,
  &gf_measure_auc,
  &gf_measure_cramers_v,
  &gf_measure_loglik_trials,
  &gf_measure_null_loglik_trials,
  &gf_measure_ss_explained,
  &gf_measure_ss_total,

  &gf_measure_sigma,
  &gf_measure_rmse,
  &gf_measure_ss_residual,
  &gf_measure_brier,
  &gf_measure_deviance,
  &gf_measure_null_deviance,
  &gf_measure_pearson,
  &gf_measure_df_residual,
  &gf_measure_dispersion,

  &gf_measure_loglik,
  &gf_measure_reml_loglik,
  &gf_measure_null_loglik,
  &gf_measure_parameters,
  &gf_measure_aic,
  &gf_measure_aicc,
  &gf_measure_bic,
  &gf_measure_cross_entropy,

  &gf_measure_theta,
  &gf_measure_shape,
  &gf_measure_precision,
  &gf_measure_scale,
  &gf_measure_phi,
  &gf_measure_tail_df,
  &gf_measure_power,
  &gf_measure_lower_cut,
  &gf_measure_upper_cut,
  &gf_measure_group_sd,
  &gf_measure_icc,
  &gf_measure_rho,
  &gf_measure_rho_step,
  NULL,
};

const GfMeasure *const *
gf_measure_list (void)
{
  return measures;
}

const GfMeasure *
gf_measure_lookup (const char *id)
{
  for (const GfMeasure *const *measure = measures; *measure != NULL; measure++)
    if (g_str_equal ((*measure)->id, id))
      return *measure;
  return NULL;
}

gboolean
gf_measure_applies (const GfMeasure *self, const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  for (guint k = 0; self->is_own && k < GF_N_SHAPES && spec->family->shapes[k] != NULL; k++)
    if (g_str_equal (spec->family->shapes[k]->id, self->id))
      return TRUE;
  if (self->is_own
      && (g_strcmp0 (spec->family->own_id, self->id) != 0
          || spec->parts[GF_PART_DISPERSION] != NULL))
    return FALSE;

  /* These are the measures that rest on the deviance or on Pearson's statistic. */
  if (self->basis == GF_BASIS_FAMILY && self->needs & GF_TRAIT_NUMBERS
      && gf_fit_has (fit, GF_TRAIT_LOCATION_SCALE))
    return FALSE;
  return gf_fit_has (fit, self->needs) && (self->applies == NULL || self->applies (fit));
}

gboolean
gf_measure_compute (const GfMeasure *self, const GfFit *fit, double *value, GfProgress *progress,
                    GError **error)
{
  GfMeasuring measuring = { fit, gf_fit_get_summary (fit), progress };

  *value = gf_measure_applies (self, fit) ? self->compute (&measuring) : (double) NAN;
  if (measuring.error == NULL)
    return TRUE;
  g_propagate_error (error, measuring.error);
  return FALSE;
}

gboolean
gf_fit_has_maximum (const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_CONVERGED)
         && !(gf_fit_is (fit, GF_FIT_SEPARATED)
              && gf_fit_get_summary (fit)->log_likelihood > -1e-3);
}

gboolean
gf_measure_is_uncentred (const GfMeasure *self, const GfFit *fit)
{
  return self->from_squares && !gf_design_spans_constant (gf_fit_get_design (fit, GF_PART_MEAN));
}

char *
gf_measure_dup_title (const GfMeasure *self, const GfFit *fit)
{
  if (fit != NULL && gf_measure_is_uncentred (self, fit))
    /* Translators: %s is a measure such as R², here taken about zero and not about the mean. */
    return g_strdup_printf (_ ("%s (uncentred)"), _ (self->title));
  return g_strdup (_ (self->title));
}

const char *
gf_measure_get_reason (const GfMeasure *self, const GfFit *fit)
{
  if (gf_fit_is (fit, GF_FIT_PERFECT))
    return _ ("The model passes through every point, so this is undefined.");
  if (self->topic == GF_TOPIC_LIKELIHOOD && !gf_fit_has_maximum (fit))
    return _ ("The fit has no maximum, so this is undefined.");
  if (self->topic == GF_TOPIC_LIKELIHOOD && !isfinite (gf_fit_get_response (fit)->log_jacobian))
    return _ ("The transformed response has no likelihood on its original scale, as when a square "
              "root is taken of 0.");
  if (self->topic == GF_TOPIC_LIKELIHOOD
      && gf_fit_get_summary (fit)->n <= gf_fit_get_summary (fit)->n_parameters + 1)
    return _ ("There are too few rows for this many parameters.");
  return _ ("This is undefined for this model and these rows.");
}

char *
gf_measure_explain (const GfMeasure *self, const GfFit *fit, double value)
{
  g_autofree char *reading = NULL;

  if (fit != NULL && gf_measure_is_uncentred (self, fit))
    reading = g_strdup (_ ("This model has no intercept, so the value is taken about zero and "
                           "cannot be compared with that of a model that has one."));
  else if (fit != NULL && self->read != NULL && isfinite (value))
    reading = self->read (value);
  return g_strjoin (" ", _ (self->meaning), reading, NULL);
}

const char *
gf_topic_get_title (GfTopic topic)
{
  static const char *const titles[GF_N_TOPICS] = {
    [GF_TOPIC_EXPLAINED] = N_ ("How much is explained"),
    [GF_TOPIC_ERROR] = N_ ("What is left over"),
    [GF_TOPIC_LIKELIHOOD] = N_ ("For comparing models"),
    [GF_TOPIC_SPREAD] = N_ ("Spread"),
  };

  return _ (titles[topic]);
}

void
gf_measuring_fail (GfMeasuring *self, GError *error)
{
  if (error != NULL && self->error == NULL && !g_error_matches (error, GF_ERROR, GF_ERROR_MODEL))
    self->error = error;
  else
    g_clear_error (&error);
}

double
gf_measuring_get_null_log_likelihood (GfMeasuring *self)
{
  GError *error = NULL;
  const GfFit *null = gf_fit_get_null (self->fit, self->progress, &error);

  gf_measuring_fail (self, error);
  if (null == NULL || !gf_fit_is (null, GF_FIT_CONVERGED))
    return NAN;
  return gf_fit_get_summary (null)->log_likelihood;
}

double
gf_measuring_get_null_deviance (GfMeasuring *self)
{
  GError *error = NULL;
  double deviance = gf_fit_get_null_deviance (self->fit, self->progress, &error);

  gf_measuring_fail (self, error);
  return deviance;
}

gboolean
gf_measure_applies_to_squares (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  return gf_fit_has (fit, GF_TRAIT_NORMAL) && spec->parts[GF_PART_DISPERSION] == NULL
         && gf_fit_has (fit, GF_TRAIT_INDEPENDENT);
}
