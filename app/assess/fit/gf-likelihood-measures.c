/* The likelihood, the criteria built on it, and the deviances. */
#include "assess/fit/gf-measure-private.h"

#include <glib/gi18n.h>
#include <math.h>

static double
compute_loglik (GfMeasuring *measuring)
{
  return measuring->summary->log_likelihood;
}

const GfMeasure gf_measure_loglik = {
  .id = "loglik",
  .title = N_ ("Log-likelihood"),
  .meaning = N_ ("How probable the model makes the data that were seen; higher is better. It means "
                 "little alone, and serves to compare models of the same rows."),
  .formula = N_ ("Σ log(probability or density of each row)"),
  .topic = GF_TOPIC_LIKELIHOOD,
  .notation = GF_NOTATION_CRITERION,
  .better = GF_BETTER_HIGHER,
  .needs = GF_TRAIT_LIKELIHOOD,
  .compute = compute_loglik,
};

static gboolean
is_restricted (const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_RESTRICTED);
}

static double
compute_reml_loglik (GfMeasuring *measuring)
{
  return measuring->summary->restricted;
}

const GfMeasure gf_measure_reml_loglik = {
  .id = "reml_loglik",
  .title = N_ ("REML log-likelihood"),
  .meaning = N_ ("What the estimates of this model maximise. It cannot compare models with "
                 "different predictors, so AIC and BIC use the ordinary log-likelihood."),
  .topic = GF_TOPIC_LIKELIHOOD,
  .notation = GF_NOTATION_CRITERION,
  .detail = TRUE,
  .applies = is_restricted,
  .compute = compute_reml_loglik,
};

const GfMeasure gf_measure_null_loglik = {
  .id = "null_loglik",
  .title = N_ ("Null log-likelihood"),
  .meaning =
      N_ ("The log-likelihood of the model with no predictors, fitted afresh to the same rows."),
  .topic = GF_TOPIC_LIKELIHOOD,
  .notation = GF_NOTATION_CRITERION,
  .detail = TRUE,
  .needs = GF_TRAIT_LIKELIHOOD,
  .compute = gf_measuring_get_null_log_likelihood,
};

static double
compute_parameters (GfMeasuring *measuring)
{
  return measuring->summary->n_parameters;
}

const GfMeasure gf_measure_parameters = {
  .id = "parameters",
  .title = N_ ("Parameters"),
  .meaning =
      N_ ("How many numbers were estimated: the coefficients, and any parameter for the spread."),
  .topic = GF_TOPIC_LIKELIHOOD,
  .notation = GF_NOTATION_COUNT,
  .compute = compute_parameters,
};

static double
charge_parameters (const GfMeasuring *measuring, double cost)
{
  const GfFitSummary *summary = measuring->summary;

  return gf_fit_has_maximum (measuring->fit)
             ? cost * summary->n_parameters - 2 * summary->log_likelihood
             : (double) NAN;
}

static double
compute_aic (GfMeasuring *measuring)
{
  return charge_parameters (measuring, 2);
}

const GfMeasure gf_measure_aic = {
  .id = "aic",
  .title = N_ ("AIC"),
  .meaning = N_ ("Akaike’s criterion weighs fit against complexity, to find the model that would "
                 "best predict new data. Lower is better, and only differences count: under 2 is a "
                 "tie, and over 10 is decisive."),
  .formula = N_ ("−2 log-likelihood + 2 parameters"),
  .topic = GF_TOPIC_LIKELIHOOD,
  .notation = GF_NOTATION_CRITERION,
  .better = GF_BETTER_LOWER,
  .needs = GF_TRAIT_LIKELIHOOD,
  .charges = TRUE,
  .compute = compute_aic,
};

static double
compute_aicc (GfMeasuring *measuring)
{
  double k = measuring->summary->n_parameters, spare = measuring->summary->n - k - 1;

  return spare > 0 ? compute_aic (measuring) + 2 * k * (k + 1) / spare : (double) NAN;
}

const GfMeasure gf_measure_aicc = {
  .id = "aicc",
  .title = N_ ("AICc"),
  .meaning = N_ ("AIC corrected for a small sample, where AIC favours models with too many "
                 "parameters. With many rows the two agree. Lower is better."),
  .formula = N_ ("AIC + 2k (k + 1) / (n − k − 1), with k parameters"),
  .topic = GF_TOPIC_LIKELIHOOD,
  .notation = GF_NOTATION_CRITERION,
  .better = GF_BETTER_LOWER,
  .needs = GF_TRAIT_LIKELIHOOD,
  .charges = TRUE,
  .compute = compute_aicc,
};

static double
compute_bic (GfMeasuring *measuring)
{
  return charge_parameters (measuring, log (measuring->summary->n));
}

const GfMeasure gf_measure_bic = {
  .id = "bic",
  .title = N_ ("BIC"),
  .meaning =
      N_ ("The Bayesian criterion is like AIC but charges more for each parameter, so it favours "
          "simpler models. Lower is better; a difference over 6 is strong evidence."),
  .formula = N_ ("−2 log-likelihood + parameters × log(n)"),
  .topic = GF_TOPIC_LIKELIHOOD,
  .notation = GF_NOTATION_CRITERION,
  .better = GF_BETTER_LOWER,
  .needs = GF_TRAIT_LIKELIHOOD,
  .charges = TRUE,
  .compute = compute_bic,
};

static double
compute_cross_entropy (GfMeasuring *measuring)
{
  return -measuring->summary->log_likelihood / measuring->summary->n;
}

const GfMeasure gf_measure_cross_entropy = {
  .id = "cross_entropy",
  .title = N_ ("Cross-entropy"),
  .meaning = N_ ("The model’s average surprise at a row, also called log loss. Lower is better."),
  .formula = N_ ("−log-likelihood / n"),
  .topic = GF_TOPIC_LIKELIHOOD,
  .better = GF_BETTER_LOWER,
  .needs = GF_TRAIT_LIKELIHOOD,
  .compute = compute_cross_entropy,
};

static double
compute_deviance (GfMeasuring *measuring)
{
  return measuring->summary->deviance;
}

const GfMeasure gf_measure_deviance = {
  .id = "deviance",
  .title = N_ ("Deviance"),
  .meaning = N_ ("How far the model is from one that matches every row exactly. Lower is better."),
  .formula = N_ ("2 (saturated log-likelihood − log-likelihood), at a dispersion of 1"),
  .topic = GF_TOPIC_ERROR,
  .better = GF_BETTER_LOWER,
  .basis = GF_BASIS_FAMILY,
  .needs = GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS,
  .compute = compute_deviance,
};

const GfMeasure gf_measure_null_deviance = {
  .id = "null_deviance",
  .title = N_ ("Null deviance"),
  .meaning = N_ ("The deviance with no predictors: the distance that the model sets out to close."),
  .topic = GF_TOPIC_ERROR,
  .basis = GF_BASIS_FAMILY,
  .detail = TRUE,
  .needs = GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS,
  .compute = gf_measuring_get_null_deviance,
};

static double
compute_pearson (GfMeasuring *measuring)
{
  return measuring->summary->pearson;
}

const GfMeasure gf_measure_pearson = {
  .id = "pearson",
  .title = N_ ("Pearson statistic"),
  .meaning = N_ ("The squared misses of all rows, each measured against the variance that the "
                 "family gives it."),
  .formula = N_ ("Σ (observed − fitted)² / variance"),
  .topic = GF_TOPIC_ERROR,
  .basis = GF_BASIS_FAMILY,
  .detail = TRUE,
  .needs = GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS,
  .compute = compute_pearson,
};

static double
compute_df_residual (GfMeasuring *measuring)
{
  return measuring->summary->df_residual;
}

const GfMeasure gf_measure_df_residual = {
  .id = "df_residual",
  .title = N_ ("Residual df"),
  .meaning = N_ ("The degrees of freedom that are left for judging the fit."),
  .formula = N_ ("n − coefficients"),
  .topic = GF_TOPIC_ERROR,
  .notation = GF_NOTATION_COUNT,
  .detail = TRUE,
  .needs = GF_TRAIT_INDEPENDENT,
  .compute = compute_df_residual,
};
