/* Counts in two steps (Mullahy 1986): the zero part decides whether a count is 0, and one that is
 * not follows a negative binomial distribution from which 0 has been cut out. */
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"

#include <glib/gi18n.h>
#include <math.h>

/* Below this chance of passing 0, drawing until a count does would take too long. */
#define LEAST_CHANCE_TO_RETRY 0.02

/* Cuts 0 out of the slopes of the counts, in @out, given those that a response of 0 would have. */
static void
cut_out_zero (const GfKernelInput *rows, const GfSlopes *at_zero, const GfMeans *zero, gsize i,
              GfSlopes *out)
{
  double passes = -expm1 (at_zero->value[i]), odds = (1 - passes) / passes;
  double is_count = rows->y[i] > 0, kept = rows->expected ? zero->rest[i] : is_count;
  double mu = rows->means->mean[i];

  /* The expected information of the mean is the observed one of a count at its own mean. */
  if (rows->expected)
    {
      double theta = exp (rows->log_own[i]), y = mu / passes;

      out->info[0][i] = y / (mu * mu) - (y + theta) / ((mu + theta) * (mu + theta));
    }
  for (int a = 0; a < 2; a++)
    for (int b = 0; b <= a; b++)
      out->info[GF_PAIR (a, b)][i] =
          (rows->expected && a > 0 ? is_count * (a == b) : kept)
          * (out->info[GF_PAIR (a, b)][i]
             + odds
                   * (at_zero->info[GF_PAIR (a, b)][i]
                      - at_zero->score[a][i] * at_zero->score[b][i] / passes));
  for (int a = 0; a < 2; a++)
    {
      out->score[a][i] = is_count * (out->score[a][i] + odds * at_zero->score[a][i]);
      out->info[GF_PAIR (GF_PART_ZERO, a)][i] = 0;
    }
  out->score[GF_PART_ZERO][i] = is_count ? -zero->mean[i] : zero->rest[i];
  out->info[GF_PAIR (GF_PART_ZERO, GF_PART_ZERO)][i] = zero->slope[i];
  out->value[i] = is_count ? out->value[i] + log (zero->rest[i] / passes) : log (zero->mean[i]);
}

static void
derive (const GfKernelInput *rows, GfSlopes *out)
{
  static const double zeros[GF_BLOCK];
  gsize n = gf_kernel_input_get_n (rows);
  GfKernelInput counts = *rows;
  GfSlopes at_zero;
  GfMeans zero;

  counts.expected = FALSE;
  gf_family_negbin.kernel->derive (&counts, out);
  counts.y = zeros;
  gf_family_negbin.kernel->derive (&counts, &at_zero);
  gf_link_logit.invert (rows->zero_eta, n, &zero);
  for (gsize i = 0; i < n; i++)
    cut_out_zero (rows, &at_zero, &zero, i, out);
}

static double
get_constant (double y, double size)
{
  return gf_family_negbin.kernel->constant (y, size);
}

static double
guess_theta (double mean, double variance)
{
  return gf_family_zinb.kernel->guess_own (mean, variance);
}

/* The chance that the negative binomial itself passes 0. */
static double
get_passing (const GfOutcome *outcome)
{
  return -expm1 (-outcome->own * log1p (outcome->mu / outcome->own));
}

static double
get_mean (const GfOutcome *outcome)
{
  return (1 - outcome->zero) * outcome->mu / get_passing (outcome);
}

static double
get_variance (const GfOutcome *outcome)
{
  double mean = get_mean (outcome);

  return mean * (1 + outcome->mu + outcome->mu / outcome->own - mean);
}

static double
get_log_density (double y, const GfOutcome *outcome)
{
  if (y == 0)
    return log (outcome->zero);
  return log ((1 - outcome->zero) / get_passing (outcome))
         + gf_family_negbin.log_density (y, outcome);
}

/* The saturated model knows which rows are 0. It is sure of a 1, and has mu = y for more. */
static double
get_deviance (double y, const GfOutcome *outcome)
{
  GfOutcome at_y = { y, outcome->own, 0, 1 };

  return 2 * fabs ((y > 1 ? get_log_density (y, &at_y) : 0) - get_log_density (y, outcome));
}

static double
get_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  double above = y < 0   ? 1
                 : y < 1 ? 1 - outcome->zero
                         : (1 - outcome->zero) / get_passing (outcome)
                               * gf_family_negbin.tail (y, outcome, GF_TAIL_UPPER);

  return tail == GF_TAIL_UPPER ? fmin (above, 1) : fmax (1 - above, y < 0 ? 0 : outcome->zero);
}

static double
draw (gsl_rng *rng, const GfOutcome *outcome)
{
  double p = gsl_rng_uniform_pos (rng), y = 0;

  if (p > outcome->zero && !(get_passing (outcome) > LEAST_CHANCE_TO_RETRY))
    return gf_family_get_quantile (&gf_family_hurdle, p, outcome);
  while (p > outcome->zero && y == 0)
    y = gf_family_negbin.draw (rng, outcome);
  return y;
}

const GfFamily gf_family_hurdle = {
  .id = "hurdle",
  .title = N_ ("Hurdle"),
  .suits = N_ ("Counts where having any at all is one question, and how many is another"),
  .regression = N_ ("Negative binomial hurdle regression"),
  .mean_ratio = N_ ("Rate ratio"),
  .own_title = N_ ("Theta"),
  .own_id = "theta",
  .group = GF_GROUP_COUNTS,
  .parameters = gf_parameters_hurdle,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_COUNTS | GF_TRAIT_ZERO_INFLATED
            | GF_TRAIT_HURDLE,
  .links = (const GfLink *const[]){ &gf_link_log, NULL },
  .mean = get_mean,
  .variance = get_variance,
  .deviance = get_deviance,
  .log_density = get_log_density,
  .tail = get_tail,
  .draw = draw,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_NON_NEGATIVE,
          .reports_observed = TRUE,
          .derive = derive,
          .constant = get_constant,
          .guess_own = guess_theta,
      },
};
