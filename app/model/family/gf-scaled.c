/* The Gaussian, gamma and inverse Gaussian families. With d the row's deviance and ν its
 * precision, each has the log-likelihood -ν d / 2 + ½ log ν + constant, and the gamma has
 * Stirling's remainder -δ (ν) besides. ν is the weight times sigma^-2, or times the shape. */
#include "base/gf-root.h"
#include "base/gf-simd.h"
#include "model/family/gf-location-scale.h"
#include "model/family/gf-parameters.h"
#include "model/family/gf-stirling.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#define SIGMA_POWER (-2)

static GfStirling
get_no_remainder (double nu)
{
  return (GfStirling){ 0, 0, 0 };
}

/* Turns slopes at a dispersion of 1 into those with ν = weight x own^@power. */
static inline void
add_dispersion (const GfKernelInput *rows, double power, GfStirling (*remainder) (double),
                GfSlopes *out)
{
  gsize n = gf_kernel_input_get_n (rows);
  double log_factor[GF_BLOCK], log_size[GF_BLOCK];
  GfMeans factor;

  if (rows->log_own == NULL)
    return;
  for (gsize i = 0; i < n; i++)
    log_factor[i] = power * rows->log_own[i];
  gf_link_log.invert (log_factor, n, &factor);
  gf_vector_log (rows->size, n, log_size);

  for (gsize i = 0; i < n; i++)
    {
      GfStirling delta = remainder (rows->size[i] * factor.mean[i]);
      double misfit = out->value[i] * factor.mean[i];
      double score = misfit + 0.5 - delta.first;

      out->value[i] = misfit + 0.5 * (log_factor[i] + log_size[i]) - delta.value;
      out->score[0][i] *= factor.mean[i];
      out->score[1][i] = power * score;
      out->info[0][i] *= factor.mean[i];
      out->info[GF_PAIR (1, 0)][i] = rows->expected ? 0 : -power * out->score[0][i];
      out->info[GF_PAIR (1, 1)][i] =
          power * power * (0.5 + delta.second - (rows->expected ? 0 : score));
    }
}

typedef struct
{
  double deviance;
  GfStirling (*remainder) (double);
  const double *sizes, *freq;
  gsize n_rows;
  double value, slope; /* The sums over the rows of ½ log ν - δ (ν), and of its slope by log ν. */
} Profile;

/* At the maximum, factor x deviance / 2 is the sum of the slopes. This is the log of their ratio.
 */
static double
get_imbalance (double log_factor, gpointer data)
{
  Profile *self = data;
  double count = 0, factor = exp (log_factor);

  self->value = self->slope = 0;
  for (gsize i = 0; i < self->n_rows; i++)
    {
      count += self->freq != NULL ? self->freq[i] : 1;
      if (i + 1 == self->n_rows || (self->sizes != NULL && self->sizes[i + 1] != self->sizes[i]))
        {
          double nu = factor * (self->sizes != NULL ? self->sizes[i] : 1);
          GfStirling delta = self->remainder (nu);

          self->value += count * (0.5 * log (nu) - delta.value);
          self->slope += count * (0.5 - delta.first);
          count = 0;
        }
    }
  return log (factor * self->deviance / (2 * self->slope));
}

/* Without a remainder, the first guess is the answer. */
static double
profile (double deviance, GfStirling (*remainder) (double), const double *sizes, const double *freq,
         gsize n_rows, double *factor)
{
  double n = 0, log_factor;
  Profile self = { deviance, remainder, sizes, freq, n_rows };

  if (sizes == NULL)
    {
      for (gsize i = 0; freq != NULL && i < n_rows; i++)
        n += freq[i];
      n = freq != NULL ? n : (double) n_rows;
      self = (Profile){ deviance, remainder, NULL, &n, 1 };
    }
  log_factor = -get_imbalance (0, &self);
  if (remainder != get_no_remainder)
    log_factor = gf_root_find (get_imbalance, &self, log_factor, 0.5, 700, 1e-14);
  get_imbalance (log_factor, &self);
  *factor = exp (log_factor);
  return self.value - 0.5 * *factor * deviance;
}

GF_VECTORISED static void
derive_gaussian (const GfKernelInput *rows, GfSlopes *restrict out)
{
  const double *restrict y = rows->y, *restrict size = rows->size,
                         *restrict mean = rows->means->mean;
  gsize n = gf_kernel_input_get_n (rows);

  if (rows->lower != NULL)
    {
      gf_location_scale_derive (&(GfLocationScale){ &gf_standard_normal, FALSE, 1 }, rows, out);
      return;
    }
  for (gsize i = 0; i < n; i++)
    {
      out->score[0][i] = size[i] * (y[i] - mean[i]);
      out->value[i] = -0.5 * out->score[0][i] * (y[i] - mean[i]);
      out->info[0][i] = size[i];
    }
  add_dispersion (rows, SIGMA_POWER, get_no_remainder, out);
}

static double
get_gaussian_constant (double y, double size)
{
  return -GF_HALF_LOG_2PI;
}

static double
guess_sigma (double mean, double variance)
{
  return sqrt (variance);
}

static double
profile_gaussian (double deviance, const double *sizes, const double *freq, gsize n_rows,
                  double *own)
{
  double value = profile (deviance, get_no_remainder, sizes, freq, n_rows, own);

  *own = 1 / sqrt (*own);
  return value;
}

static double
get_gaussian_variance (const GfOutcome *outcome)
{
  return outcome->own * outcome->own / outcome->size;
}

static double
get_sd (const GfOutcome *outcome)
{
  return outcome->own / sqrt (outcome->size);
}

static double
get_gaussian_deviance (double y, const GfOutcome *outcome)
{
  return outcome->size * (y - outcome->mu) * (y - outcome->mu);
}

static double
get_gaussian_log_density (double y, const GfOutcome *outcome)
{
  return gf_normal_log_density ((y - outcome->mu) / get_sd (outcome)) - log (get_sd (outcome));
}

static double
get_gaussian_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  return gf_normal_tail ((y - outcome->mu) / get_sd (outcome), tail);
}

static double
get_gaussian_quantile (double p, const GfOutcome *outcome)
{
  return outcome->mu + get_sd (outcome) * gf_normal_quantile (p, GF_TAIL_LOWER);
}

static double
draw_gaussian (gsl_rng *rng, const GfOutcome *outcome)
{
  return outcome->mu + gsl_ran_gaussian_ziggurat (rng, get_sd (outcome));
}

const GfFamily gf_family_gaussian = {
  .id = "gaussian",
  .title = N_ ("Gaussian"),
  .suits = N_ ("Measurements that scatter evenly around their mean"),
  .regression = N_ ("Linear regression"),
  .mean_ratio = N_ ("Ratio of means"),
  .own_title = N_ ("Sigma"),
  .own_id = "sigma",
  .group = GF_GROUP_MEASUREMENTS,
  .parameters = gf_parameters_gaussian,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_NORMAL | GF_TRAIT_BOUNDS | GF_TRAIT_SCALED
            | GF_TRAIT_DISPERSION_MODEL,
  .links = (const GfLink *const[]){ &gf_link_identity, &gf_link_log, &gf_link_inverse, NULL },
  .variance = get_gaussian_variance,
  .deviance = get_gaussian_deviance,
  .log_density = get_gaussian_log_density,
  .tail = get_gaussian_tail,
  .quantile = get_gaussian_quantile,
  .draw = draw_gaussian,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_REAL,
          .canonical = &gf_link_identity,
          .derives_bounds = TRUE,
          .derive = derive_gaussian,
          .constant = get_gaussian_constant,
          .guess_own = guess_sigma,
          .profile = profile_gaussian,
      },
};

GF_VECTORISED static void
derive_gamma (const GfKernelInput *rows, GfSlopes *restrict out)
{
  const double *restrict y = rows->y, *restrict size = rows->size,
                         *restrict mean = rows->means->mean;
  double observed = rows->expected ? 0 : 1;
  double ratio[GF_BLOCK], logged[GF_BLOCK];
  gsize n = gf_kernel_input_get_n (rows);

  for (gsize i = 0; i < n; i++)
    ratio[i] = y[i] / mean[i];
  gf_vector_log (ratio, n, logged);
  for (gsize i = 0; i < n; i++)
    {
      double inverse = 1 / mean[i], excess = (y[i] - mean[i]) * inverse;

      out->value[i] = size[i] * gf_log1p_less_x (excess, logged[i]);
      out->score[0][i] = size[i] * excess * inverse;
      out->info[0][i] = size[i] * (1 + 2 * observed * excess) * inverse * inverse;
    }
  add_dispersion (rows, 1, gf_stirling, out);
}

static double
get_gamma_constant (double y, double size)
{
  return -GF_HALF_LOG_2PI - log (y);
}

static double
guess_gamma_shape (double mean, double variance)
{
  return mean * mean / variance;
}

static double
profile_gamma (double deviance, const double *sizes, const double *freq, gsize n_rows, double *own)
{
  return profile (deviance, gf_stirling, sizes, freq, n_rows, own);
}

static double
get_shape (const GfOutcome *outcome)
{
  return outcome->own * outcome->size;
}

static double
get_gamma_variance (const GfOutcome *outcome)
{
  return outcome->mu * outcome->mu / get_shape (outcome);
}

static double
get_gamma_deviance (double y, const GfOutcome *outcome)
{
  return -2 * outcome->size
         * gf_log1p_less_x ((y - outcome->mu) / outcome->mu, log (y / outcome->mu));
}

static double
get_gamma_log_density (double y, const GfOutcome *outcome)
{
  return gf_gamma_log_density (y, get_shape (outcome), outcome->mu / get_shape (outcome));
}

static double
get_gamma_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  return gf_gamma_tail (y, get_shape (outcome), outcome->mu / get_shape (outcome), tail);
}

static double
get_gamma_quantile (double p, const GfOutcome *outcome)
{
  return gf_gamma_quantile (p, get_shape (outcome), outcome->mu / get_shape (outcome),
                            GF_TAIL_LOWER);
}

static double
draw_gamma (gsl_rng *rng, const GfOutcome *outcome)
{
  return outcome->mu
         * fmax (gsl_ran_gamma (rng, get_shape (outcome), 1 / get_shape (outcome)), 1e-100);
}

const GfFamily gf_family_gamma = {
  .id = "gamma",
  .title = N_ ("Gamma"),
  .suits = N_ ("Positive, skewed amounts, such as costs, whose spread grows with the mean"),
  .regression = N_ ("Gamma regression"),
  .mean_ratio = N_ ("Ratio of means"),
  .own_title = N_ ("Shape"),
  .own_id = "shape",
  .group = GF_GROUP_AMOUNTS,
  .parameters = gf_parameters_gamma,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_SCALED | GF_TRAIT_DISPERSION_MODEL | GF_TRAIT_BOUNDS,
  .links = (const GfLink *const[]){ &gf_link_log, &gf_link_inverse, &gf_link_identity, NULL },
  .with_unit_own = &gf_family_exponential,
  .with_ends = &gf_family_tweedie,
  .variance = get_gamma_variance,
  .deviance = get_gamma_deviance,
  .log_density = get_gamma_log_density,
  .tail = get_gamma_tail,
  .quantile = get_gamma_quantile,
  .draw = draw_gamma,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_POSITIVE,
          .canonical = &gf_link_inverse,
          .derive = derive_gamma,
          .constant = get_gamma_constant,
          .guess_own = guess_gamma_shape,
          .profile = profile_gamma,
      },
};

GF_VECTORISED static void
derive_invgauss (const GfKernelInput *rows, GfSlopes *restrict out)
{
  const double *restrict y = rows->y, *restrict size = rows->size,
                         *restrict mean = rows->means->mean;
  double observed = rows->expected ? 0 : 1;
  gsize n = gf_kernel_input_get_n (rows);

  for (gsize i = 0; i < n; i++)
    {
      double inverse = 1 / mean[i], excess = (y[i] - mean[i]) * inverse;

      out->value[i] = -0.5 * size[i] * excess * excess / y[i];
      out->score[0][i] = size[i] * excess * inverse * inverse;
      out->info[0][i] = size[i] * (1 + 3 * observed * excess) * inverse * inverse * inverse;
    }
  add_dispersion (rows, 1, get_no_remainder, out);
}

static double
get_invgauss_constant (double y, double size)
{
  return -GF_HALF_LOG_2PI - 1.5 * log (y);
}

static double
guess_invgauss_shape (double mean, double variance)
{
  return mean * guess_gamma_shape (mean, variance);
}

static double
profile_invgauss (double deviance, const double *sizes, const double *freq, gsize n_rows,
                  double *own)
{
  return profile (deviance, get_no_remainder, sizes, freq, n_rows, own);
}

static double
get_invgauss_variance (const GfOutcome *outcome)
{
  return outcome->mu * get_gamma_variance (outcome);
}

static double
get_invgauss_deviance (double y, const GfOutcome *outcome)
{
  double excess = (y - outcome->mu) / outcome->mu;

  return outcome->size * excess * excess / y;
}

static double
get_invgauss_log_density (double y, const GfOutcome *outcome)
{
  if (y <= 0)
    return -HUGE_VAL;
  return 0.5 * (log (get_shape (outcome)) - outcome->own * get_invgauss_deviance (y, outcome))
         + get_invgauss_constant (y, outcome->size);
}

/* Shuster (1968); the second term is formed in logs, since its factors overflow and underflow. */
static double
get_invgauss_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  double root, second;

  if (y <= 0)
    return tail == GF_TAIL_UPPER;
  root = sqrt (get_shape (outcome) / y);
  second = exp (2 * get_shape (outcome) / outcome->mu
                + gf_normal_log_tail (root * (y / outcome->mu + 1), GF_TAIL_UPPER));
  return fmin (fmax (gf_normal_tail (root * (y / outcome->mu - 1), tail)
                         + (tail == GF_TAIL_LOWER ? second : -second),
                     0),
               1);
}

/* Michael, Schucany and Haas (1976). */
static double
draw_invgauss (gsl_rng *rng, const GfOutcome *outcome)
{
  double z = gsl_ran_gaussian_ziggurat (rng, 1);
  double half = 0.5 * outcome->mu * z * z / get_shape (outcome);
  double larger = 1 + half + sqrt (half * (half + 2));

  return gsl_rng_uniform (rng) * (1 + larger) < 1 ? outcome->mu * larger : outcome->mu / larger;
}

const GfFamily gf_family_invgauss = {
  .id = "invgauss",
  .title = N_ ("Inverse Gaussian"),
  .suits = N_ ("Positive amounts, such as waiting times, with a very long upper tail"),
  .regression = N_ ("Inverse Gaussian regression"),
  .mean_ratio = N_ ("Ratio of means"),
  .own_title = N_ ("Shape"),
  .own_id = "shape",
  .group = GF_GROUP_AMOUNTS,
  .parameters = gf_parameters_invgauss,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_SCALED | GF_TRAIT_BOUNDS,
  .links = (const GfLink *const[]){ &gf_link_log, &gf_link_inverse, &gf_link_identity,
                                    &gf_link_inverse_square, NULL },
  .with_ends = &gf_family_tweedie,
  .variance = get_invgauss_variance,
  .deviance = get_invgauss_deviance,
  .log_density = get_invgauss_log_density,
  .tail = get_invgauss_tail,
  .draw = draw_invgauss,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_POSITIVE,
          .canonical = &gf_link_inverse_square,
          .derive = derive_invgauss,
          .constant = get_invgauss_constant,
          .guess_own = guess_invgauss_shape,
          .profile = profile_invgauss,
      },
};
