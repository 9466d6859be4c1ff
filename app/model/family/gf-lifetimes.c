/* Families whose terms add up on the log of the response, as in an accelerated failure time model:
 * mu stretches the whole distribution, and is its mean only for the exponential. Gumbel's
 * distribution of maxima is here too, since it is the same on the response's own scale. */
#include "model/family/gf-location-scale.h"
#include "model/family/gf-parameters.h"

#include <glib/gi18n.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

/* The standard deviations of the standard distributions. */
#define EXTREME_SD 1.2825498301618641
#define LOGISTIC_SD 1.8137993642342178

/* Means stay below 1e100, as those of the links do. */
#define LOG_LIMIT 230.0

/* Binds the functions of gf-location-scale.h to one family. */
#define DEFINE_LOCATION_SCALE(name, range, ...)                                                    \
  static const GfLocationScale name = { __VA_ARGS__ };                                             \
  static void name##_derive (const GfKernelInput *rows, GfSlopes *out)                             \
  {                                                                                                \
    gf_location_scale_derive (&(name), rows, out);                                                 \
  }                                                                                                \
  static double name##_constant (double y, double size)                                            \
  {                                                                                                \
    return gf_location_scale_get_constant (&(name), y);                                            \
  }                                                                                                \
  static double name##_deviance (double y, const GfOutcome *outcome)                               \
  {                                                                                                \
    return gf_location_scale_get_deviance (&(name), y, outcome);                                   \
  }                                                                                                \
  static double name##_log_density (double y, const GfOutcome *outcome)                            \
  {                                                                                                \
    return gf_location_scale_get_log_density (&(name), y, outcome);                                \
  }                                                                                                \
  static double name##_tail (double y, const GfOutcome *outcome, GfTail tail)                      \
  {                                                                                                \
    return gf_location_scale_get_tail (&(name), y, outcome, tail);                                 \
  }                                                                                                \
  static double name##_quantile (double p, const GfOutcome *outcome)                               \
  {                                                                                                \
    return gf_location_scale_get_quantile (&(name), p, outcome);                                   \
  }                                                                                                \
  static double name##_draw (gsl_rng *rng, const GfOutcome *outcome)                               \
  {                                                                                                \
    return name##_quantile (gsl_rng_uniform_pos (rng), outcome);                                   \
  }                                                                                                \
  static const GfKernel name##_kernel = { .support = (range),                                      \
                                          .reports_observed = TRUE,                                \
                                          .derives_bounds = TRUE,                                  \
                                          .derive = name##_derive,                                 \
                                          .constant = name##_constant,                             \
                                          .guess_own = name##_guess }

#define LOCATION_SCALE_MEMBERS(name)                                                               \
  .deviance = name##_deviance, .log_density = name##_log_density, .tail = name##_tail,             \
  .quantile = name##_quantile, .draw = name##_draw, .kernel = &name##_kernel

#define TRAITS (GF_TRAIT_LIKELIHOOD | GF_TRAIT_BOUNDS)

static const GfLink *const links[] = { &gf_link_log, NULL };

static double
lognormal_guess (double mean, double variance)
{
  return sqrt (variance);
}

DEFINE_LOCATION_SCALE (lognormal, GF_SUPPORT_POSITIVE, &gf_standard_normal, TRUE, 1);

static double
get_lognormal_mean (const GfOutcome *outcome)
{
  return outcome->mu * exp (fmin (outcome->own * outcome->own / 2, LOG_LIMIT));
}

static double
get_lognormal_variance (const GfOutcome *outcome)
{
  return gsl_pow_2 (get_lognormal_mean (outcome))
         * expm1 (fmin (outcome->own * outcome->own, LOG_LIMIT));
}

const GfFamily gf_family_lognormal = {
  .id = "lognormal",
  .title = N_ ("Log-normal"),
  .suits = N_ ("Positive amounts, such as concentrations, whose logarithm is normal"),
  .regression = N_ ("Log-normal regression"),
  .mean_ratio = N_ ("Ratio of medians"),
  .own_title = N_ ("Scale"),
  .own_id = "scale",
  .group = GF_GROUP_AMOUNTS,
  .parameters = gf_parameters_lognormal,
  .traits = TRAITS | GF_TRAIT_LIFETIMES | GF_TRAIT_LOCATION_SCALE | GF_TRAIT_DISPERSION_MODEL,
  .links = links,
  .with_ends = &gf_family_tweedie,
  .mean = get_lognormal_mean,
  .variance = get_lognormal_variance,
  LOCATION_SCALE_MEMBERS (lognormal),
};

static double
weibull_guess (double mean, double variance)
{
  return EXTREME_SD / sqrt (variance);
}

DEFINE_LOCATION_SCALE (weibull, GF_SUPPORT_POSITIVE, &gf_standard_minimum, TRUE, -1);

static double
get_weibull_mean (const GfOutcome *outcome)
{
  return outcome->mu * tgamma (1 + fmin (1 / outcome->own, 60));
}

static double
get_weibull_variance (const GfOutcome *outcome)
{
  double scale = fmin (1 / outcome->own, 60);

  return gsl_pow_2 (get_weibull_mean (outcome))
         * expm1 (gsl_sf_lngamma (1 + 2 * scale) - 2 * gsl_sf_lngamma (1 + scale));
}

const GfFamily gf_family_weibull = {
  .id = "weibull",
  .title = N_ ("Weibull"),
  .suits = N_ ("Lifetimes or strengths, where the risk of failing steadily rises or falls"),
  .regression = N_ ("Weibull regression"),
  .mean_ratio = N_ ("Ratio of medians"),
  .own_title = N_ ("Shape"),
  .own_id = "shape",
  .group = GF_GROUP_LIFETIMES,
  .parameters = gf_parameters_shape_scale,
  .traits = TRAITS | GF_TRAIT_LIFETIMES | GF_TRAIT_LOCATION_SCALE | GF_TRAIT_DISPERSION_MODEL,
  .links = links,
  .with_unit_own = &gf_family_exponential,
  .with_ends = &gf_family_tweedie,
  .mean = get_weibull_mean,
  .variance = get_weibull_variance,
  LOCATION_SCALE_MEMBERS (weibull),
};

static double
get_exponential_variance (const GfOutcome *outcome)
{
  return outcome->mu * outcome->mu;
}

/* It is the Weibull family, with no part for the shape. */
const GfFamily gf_family_exponential = {
  .id = "exponential",
  .title = N_ ("Exponential"),
  .suits = N_ ("Waiting times, where the risk of the event never changes"),
  .regression = N_ ("Exponential regression"),
  .mean_ratio = N_ ("Ratio of means"),
  .group = GF_GROUP_LIFETIMES,
  .parameters = gf_parameters_exponential,
  .traits = TRAITS | GF_TRAIT_LIFETIMES,
  .links = links,
  .with_ends = &gf_family_tweedie,
  .variance = get_exponential_variance,
  LOCATION_SCALE_MEMBERS (weibull),
};

static double
loglogistic_guess (double mean, double variance)
{
  return LOGISTIC_SD / sqrt (variance);
}

DEFINE_LOCATION_SCALE (loglogistic, GF_SUPPORT_POSITIVE, &gf_standard_logistic, TRUE, -1);

static double
get_loglogistic_median (const GfOutcome *outcome)
{
  return outcome->mu;
}

/* It is infinite up to a shape of 2. This is the delta method's, from the variance of the log. */
static double
get_loglogistic_variance (const GfOutcome *outcome)
{
  return gsl_pow_2 (outcome->mu * LOGISTIC_SD / outcome->own);
}

const GfFamily gf_family_loglogistic = {
  .id = "loglogistic",
  .title = N_ ("Log-logistic"),
  .suits = N_ ("Lifetimes with a long tail, where the risk rises and then falls"),
  .regression = N_ ("Log-logistic regression"),
  .mean_ratio = N_ ("Ratio of medians"),
  .own_title = N_ ("Shape"),
  .own_id = "shape",
  .group = GF_GROUP_LIFETIMES,
  .parameters = gf_parameters_shape_scale,
  .traits = TRAITS | GF_TRAIT_LIFETIMES | GF_TRAIT_LOCATION_SCALE | GF_TRAIT_DISPERSION_MODEL
            | GF_TRAIT_MEDIAN,
  .links = links,
  .with_ends = &gf_family_tweedie,
  .mean = get_loglogistic_median,
  .variance = get_loglogistic_variance,
  LOCATION_SCALE_MEMBERS (loglogistic),
};

static double
gumbel_guess (double mean, double variance)
{
  return sqrt (variance) / EXTREME_SD;
}

DEFINE_LOCATION_SCALE (gumbel, GF_SUPPORT_REAL, &gf_standard_maximum, FALSE, 1);

static double
get_gumbel_mean (const GfOutcome *outcome)
{
  return outcome->mu + M_EULER * outcome->own;
}

static double
get_gumbel_variance (const GfOutcome *outcome)
{
  return gsl_pow_2 (EXTREME_SD * outcome->own);
}

const GfFamily gf_family_gumbel = {
  .id = "gumbel",
  .title = N_ ("Gumbel"),
  .suits = N_ ("The largest of many values, such as each year’s highest flood"),
  .regression = N_ ("Gumbel regression"),
  .mean_ratio = N_ ("Ratio of means"),
  .own_title = N_ ("Scale"),
  .own_id = "scale",
  .group = GF_GROUP_MEASUREMENTS,
  .parameters = gf_parameters_gumbel,
  .traits = TRAITS | GF_TRAIT_LOCATION_SCALE | GF_TRAIT_DISPERSION_MODEL,
  .links = (const GfLink *const[]){ &gf_link_identity, NULL },
  .mean = get_gumbel_mean,
  .variance = get_gumbel_variance,
  LOCATION_SCALE_MEMBERS (gumbel),
};
