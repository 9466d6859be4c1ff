/* Proportions, with shapes a = mu φ and b = (1 - mu) φ (Ferrari and Cribari-Neto 2004). */
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"
#include "model/family/gf-stirling.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* With Stirling's remainder δ, and less the constant, the log-likelihood is
 * a log (y / mu) + b log ((1 - y) / (1 - mu)) + ½ log (φ mu (1 - mu)) + δ (φ) - δ (a) - δ (b). */
static void
derive (const GfKernelInput *rows, GfSlopes *out)
{
  gsize n = gf_kernel_input_get_n (rows);
  const double *mean = rows->means->mean, *rest = rows->means->rest;
  double ratio[3][GF_BLOCK], logged[3][GF_BLOCK];
  GfStirling whole = { 0 };
  GfMeans own;

  gf_link_log.invert (rows->log_own, n, &own);
  for (gsize i = 0; i < n; i++)
    {
      ratio[0][i] = rows->y[i] / mean[i];
      ratio[1][i] = (1 - rows->y[i]) / rest[i];
      ratio[2][i] = own.mean[i] * mean[i] * rest[i];
    }
  for (int k = 0; k < 3; k++)
    gf_vector_log (ratio[k], n, logged[k]);

  for (gsize i = 0; i < n; i++)
    {
      double phi = own.mean[i], a = phi * mean[i], b = phi * rest[i];
      GfStirling at_a = gf_stirling (a), at_b = gf_stirling (b);
      double divergence =
          fmin (a * logged[0][i] + b * logged[1][i], 0); /* Whatever the rounding. */
      double curve_a = (0.5 + at_a.second) / mean[i], curve_b = (0.5 + at_b.second) / rest[i];

      if (i == 0 || phi != own.mean[i - 1])
        whole = gf_stirling (phi);
      out->value[i] = divergence + 0.5 * logged[2][i] + whole.value - at_a.value - at_b.value;
      out->score[0][i] = phi * (logged[0][i] - logged[1][i]) + (0.5 - at_a.first) / mean[i]
                         - (0.5 - at_b.first) / rest[i];
      out->score[1][i] = divergence + 0.5 + whole.first - at_a.first - at_b.first;
      out->info[0][i] = (phi + curve_a) / mean[i] + (phi + curve_b) / rest[i];
      out->info[GF_PAIR (1, 0)][i] = curve_a - curve_b - (rows->expected ? 0 : out->score[0][i]);
      out->info[GF_PAIR (1, 1)][i] =
          0.5 + at_a.second + at_b.second - whole.second - (rows->expected ? 0 : out->score[1][i]);
    }
}

static double
get_constant (double y, double size)
{
  return -GF_HALF_LOG_2PI - log (y * (1 - y));
}

static double
guess_precision (double mean, double variance)
{
  return fmax (mean * (1 - mean) / variance - 1, 0.1);
}

static double
get_variance (const GfOutcome *outcome)
{
  return outcome->mu * (1 - outcome->mu) / (1 + outcome->own);
}

static double
get_log_density (double y, const GfOutcome *outcome)
{
  return gf_beta_log_density (y, outcome->mu * outcome->own, (1 - outcome->mu) * outcome->own);
}

/* A mean equal to y is not quite the best for y, so the gap can be negative; its size is used. */
static double
get_deviance (double y, const GfOutcome *outcome)
{
  double mu = outcome->mu, phi = outcome->own;
  double divergence = mu * log (mu / y) + (1 - mu) * log ((1 - mu) / (1 - y));
  double remainders = gf_stirling (phi * mu).value + gf_stirling (phi * (1 - mu)).value
                      - gf_stirling (phi * y).value - gf_stirling (phi * (1 - y)).value;

  return fabs (2 * (phi * divergence + remainders) + log (y * (1 - y) / (mu * (1 - mu))));
}

static double
get_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  return gf_beta_tail (y, outcome->mu * outcome->own, (1 - outcome->mu) * outcome->own, tail);
}

static double
get_quantile (double p, const GfOutcome *outcome)
{
  return gf_beta_quantile (p, outcome->mu * outcome->own, (1 - outcome->mu) * outcome->own,
                           GF_TAIL_LOWER);
}

static double
draw (gsl_rng *rng, const GfOutcome *outcome)
{
  double y = gsl_ran_beta (rng, outcome->mu * outcome->own, (1 - outcome->mu) * outcome->own);

  return fmin (fmax (y, 1e-100), 1 - 0x1p-53);
}

const GfFamily gf_family_beta = {
  .id = "beta",
  .title = N_ ("Beta"),
  .suits = N_ ("Shares and proportions strictly between 0 and 1"),
  .regression = N_ ("Beta regression"),
  .mean_ratio = N_ ("Ratio of means"),
  .own_title = N_ ("Precision"),
  .own_id = "precision",
  .group = GF_GROUP_SHARES,
  .parameters = gf_parameters_beta,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISPERSION_MODEL | GF_TRAIT_BOUNDS,
  .links = (const GfLink *const[]){ &gf_link_logit, &gf_link_probit, &gf_link_cloglog, NULL },
  .with_ends = &gf_family_ordbeta,
  .variance = get_variance,
  .deviance = get_deviance,
  .log_density = get_log_density,
  .tail = get_tail,
  .quantile = get_quantile,
  .draw = draw,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_OPEN_UNIT,
          .derive = derive,
          .constant = get_constant,
          .guess_own = guess_precision,
      },
};
