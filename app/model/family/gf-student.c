/* Student's t with a location, a scale and ν degrees of freedom (Lange, Little and Taylor 1989).
 * With z the residual over the scale, and less the normal constant, the log-likelihood is
 * rising (½, ν / 2) - log scale - ½ (ν + 1) log (1 + z² / ν), which stays exact as ν grows. */
#include "base/gf-simd.h"
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"
#include "model/family/gf-stirling.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* The degrees of freedom are the same in every row. */
static void
set_expected (const GfMeans *scale, double nu, gsize n, GfSlopes *out)
{
  GfRising rising = gf_rising (0.5, nu / 2, gf_stirling (nu / 2));
  double of_nu = rising.first - rising.second + 0.5 - nu * (nu + 5) / (2 * (nu + 1) * (nu + 3));

  for (gsize i = 0; i < n; i++)
    {
      out->info[0][i] = (nu + 1) / (nu + 3) / (scale->mean[i] * scale->mean[i]);
      out->info[GF_PAIR (1, 0)][i] = out->info[GF_PAIR (GF_PART_SHAPE, 0)][i] = 0;
      out->info[GF_PAIR (1, 1)][i] = 2 * nu / (nu + 3);
      out->info[GF_PAIR (GF_PART_SHAPE, 1)][i] = -2 * nu / ((nu + 1) * (nu + 3));
      out->info[GF_PAIR (GF_PART_SHAPE, GF_PART_SHAPE)][i] = nu < 1e4 ? of_nu : 3.5 / (nu * nu);
    }
}

GF_VECTORISED static void
derive (const GfKernelInput *rows, GfSlopes *restrict out)
{
  gsize n = gf_kernel_input_get_n (rows);
  double nu = exp (rows->shape_eta[0][0]), z[GF_BLOCK], ratio[GF_BLOCK], logged[GF_BLOCK];
  GfRising rising = gf_rising (0.5, nu / 2, gf_stirling (nu / 2));
  GfMeans scale;

  gf_link_log.invert (rows->log_own, n, &scale);
  for (gsize i = 0; i < n; i++)
    {
      z[i] = (rows->y[i] - rows->means->mean[i]) / scale.mean[i];
      ratio[i] = z[i] * z[i] / nu;
    }
  gf_vector_log1p (ratio, n, logged);
  for (gsize i = 0; i < n; i++)
    {
      double u = ratio[i], shrink = 1 / (1 + u), share = u * shrink, inverse = 1 / scale.mean[i];
      double weight = (1 + 1 / nu) * shrink, by_nu = share - shrink / nu;
      double gap =
          nu * (u < 0.003 ? gf_log1p_less_x (u, logged[i]) + u * share : logged[i] - share);

      out->value[i] = rising.value - rows->log_own[i] - 0.5 * (nu + 1) * logged[i];
      out->score[0][i] = weight * z[i] * inverse;
      out->score[1][i] = weight * z[i] * z[i] - 1;
      out->score[GF_PART_SHAPE][i] = rising.first + 0.5 * (share - gap);
      out->info[0][i] = weight * (shrink - share) * inverse * inverse;
      out->info[GF_PAIR (1, 0)][i] = 2 * weight * shrink * z[i] * inverse;
      out->info[GF_PAIR (1, 1)][i] = 2 * weight * shrink * z[i] * z[i];
      out->info[GF_PAIR (GF_PART_SHAPE, 0)][i] = -by_nu * shrink * z[i] * inverse;
      out->info[GF_PAIR (GF_PART_SHAPE, 1)][i] = -by_nu * shrink * z[i] * z[i];
      out->info[GF_PAIR (GF_PART_SHAPE, GF_PART_SHAPE)][i] =
          0.5 * (share * shrink + gap - nu * share * share) - rising.second;
    }
  if (rows->expected)
    set_expected (&scale, nu, n, out);
}

static double
get_constant (double y, double size)
{
  return -GF_HALF_LOG_2PI;
}

static double
guess_scale (double mean, double variance)
{
  return 0.7 * sqrt (variance);
}

/* It is infinite up to 2 degrees of freedom. The inverse of the location's information is not. */
static double
get_variance (const GfOutcome *outcome)
{
  return outcome->own * outcome->own * (1 + 2 / (outcome->shapes[0] + 1));
}

static double
get_deviance (double y, const GfOutcome *outcome)
{
  double z = (y - outcome->mu) / outcome->own, nu = outcome->shapes[0];

  return (nu + 1) * log1p (z * z / nu);
}

static double
get_log_density (double y, const GfOutcome *outcome)
{
  return gf_t_log_density ((y - outcome->mu) / outcome->own, outcome->shapes[0])
         - log (outcome->own);
}

static double
get_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  return gf_t_tail ((y - outcome->mu) / outcome->own, outcome->shapes[0], tail);
}

static double
get_quantile (double p, const GfOutcome *outcome)
{
  return outcome->mu + outcome->own * gf_t_quantile (p, outcome->shapes[0], GF_TAIL_LOWER);
}

static double
draw (gsl_rng *rng, const GfOutcome *outcome)
{
  double half = outcome->shapes[0] / 2, z = gsl_ran_gaussian_ziggurat (rng, outcome->own);

  return outcome->mu + z / sqrt (fmax (gsl_ran_gamma (rng, half, 1 / half), 1e-100));
}

const GfFamily gf_family_student = {
  .id = "student",
  .title = N_ ("Student’s t"),
  .suits = N_ ("Measurements with more far-out values than a normal curve allows"),
  .regression = N_ ("Robust regression with Student’s t"),
  .mean_ratio = N_ ("Ratio of means"),
  .own_title = N_ ("Scale"),
  .own_id = "scale",
  .shapes = { &(const GfShape){
      .id = "tail_df",
      .invert = exp,
      .start = 1.6,
      .at_limit = N_ ("The degrees of freedom are infinite: the tails are no longer than a normal "
                      "curve’s, and this fit is the same as that of the Gaussian family."),
  } },
  .group = GF_GROUP_MEASUREMENTS,
  .parameters = gf_parameters_student,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_BOUNDS | GF_TRAIT_DISPERSION_MODEL | GF_TRAIT_MEDIAN
            | GF_TRAIT_LOCATION_SCALE,
  .links = (const GfLink *const[]){ &gf_link_identity, NULL },
  .without_shape = &gf_family_gaussian,
  .variance = get_variance,
  .deviance = get_deviance,
  .log_density = get_log_density,
  .tail = get_tail,
  .quantile = get_quantile,
  .draw = draw,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_REAL,
          .reports_observed = TRUE,
          .derive = derive,
          .constant = get_constant,
          .guess_own = guess_scale,
      },
};
