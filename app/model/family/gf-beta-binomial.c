/* Events out of trials whose chance is itself beta, with shapes a = mu φ and b = (1 - mu) φ. For k
 * events in n trials, the log-likelihood is the binomial's plus
 * rising (k, a) + rising (n - k, b) - rising (n, φ), which fades as φ grows. */
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"
#include "model/family/gf-stirling.h"

#include <glib/gi18n.h>
#include <math.h>

/* Above these, sums over all the counts give way to approximations. */
#define MOST_TRIALS_FOR_INFORMATION 100
#define MOST_TRIALS_FOR_TAILS 20000

static GfRising
get_rising (double count, double shape)
{
  return count > 1 ? gf_rising (count, shape, gf_stirling (shape)) : (GfRising){ 0 };
}

static double
get_log_density (double y, const GfOutcome *outcome)
{
  double n = outcome->size, k = round (y * n), phi = outcome->own;

  if (k < 0 || k > n)
    return -HUGE_VAL;
  return gf_binomial_log_density (k, n, outcome->mu) + get_rising (k, outcome->mu * phi).value
         + get_rising (n - k, (1 - outcome->mu) * phi).value - get_rising (n, phi).value;
}

/* The chance of k + 1 events over that of k. */
static double
get_step (double k, double n, double a, double b)
{
  return (n - k) * (a + k) / ((k + 1) * (b + n - k - 1));
}

/* The variance of the score by mu. With many trials, the errors of the binomial and of the beta
 * distribution just add up. */
static double
get_information (double n, double mean, double rest, double phi)
{
  double a = mean * phi, b = rest * phi, chance, score = 0, sum = 0;

  if (n > MOST_TRIALS_FOR_INFORMATION)
    return 1
           / (mean * rest / n * phi / (phi + 1)
              + 1
                    / ((phi + (0.5 + gf_stirling (a).second) / mean) / mean
                       + (phi + (0.5 + gf_stirling (b).second) / rest) / rest));
  if (mean > rest)
    return get_information (n, rest, mean, phi);
  chance = exp (get_log_density (0, &(GfOutcome){ mean, phi, 0, n }));
  for (int k = 0; k < n; k++)
    score -= phi / (b + k);
  for (int k = 0; k < n; k++)
    {
      sum += chance * score * score;
      chance *= get_step (k, n, a, b);
      score += phi / (a + k) + phi / (b + n - k - 1);
    }
  return sum + chance * score * score;
}

static void
derive (const GfKernelInput *rows, GfSlopes *out)
{
  gsize n_rows = gf_kernel_input_get_n (rows);
  GfMeans own;

  gf_family_binomial.kernel->derive (rows, out);
  gf_link_log.invert (rows->log_own, n_rows, &own);
  for (gsize i = 0; i < n_rows; i++)
    {
      double mean = rows->means->mean[i], rest = rows->means->rest[i], phi = own.mean[i];
      double n = rows->size[i], k = round (rows->y[i] * n);
      GfRising a = get_rising (k, mean * phi), b = get_rising (n - k, rest * phi);
      GfRising all = get_rising (n, phi);

      out->value[i] += a.value + b.value - all.value;
      out->score[0][i] += a.first / mean - b.first / rest;
      out->score[1][i] = a.first + b.first - all.first;
      out->info[0][i] +=
          (a.first - a.second) / (mean * mean) + (b.first - b.second) / (rest * rest);
      out->info[GF_PAIR (1, 0)][i] = b.second / rest - a.second / mean;
      out->info[GF_PAIR (1, 1)][i] = all.second - a.second - b.second;
      if (rows->expected)
        {
          out->info[0][i] = get_information (n, mean, rest, phi);
          out->info[GF_PAIR (1, 0)][i] = 0;
        }
    }
}

static double
get_constant (double y, double size)
{
  return gf_family_binomial.kernel->constant (y, size);
}

/* The variance is that of the shares, weighted by their trials, and does not tell how many. */
static double
guess_precision (double mean, double variance)
{
  return 5;
}

static double
get_variance (const GfOutcome *outcome)
{
  return outcome->mu * (1 - outcome->mu) / outcome->size
         * (1 + (outcome->size - 1) / (1 + outcome->own));
}

/* As for the beta family, a mean equal to y is not quite the best for y. */
static double
get_deviance (double y, const GfOutcome *outcome)
{
  GfOutcome at_y = { y, outcome->own, 0, outcome->size };

  return outcome->mu == y ? 0
                          : 2
                                * fabs ((y > 0 && y < 1 ? get_log_density (y, &at_y) : 0)
                                        - get_log_density (y, outcome));
}

/* The chance of @k events or fewer, summed from there down. */
static double
sum_lower_tail (double k, double n, double mean, double phi)
{
  double log_chance = get_log_density (k / n, &(GfOutcome){ mean, phi, 0, n }), sum = 1, term = 1;

  for (int j = (int) k - 1; j >= 0; j--)
    {
      term /= get_step (j, n, mean * phi, (1 - mean) * phi);
      sum += term;
      if (sum > 1e200)
        {
          log_chance += log (sum);
          term /= sum;
          sum = 1;
        }
    }
  return fmin (exp (log_chance + log (sum)), 1);
}

static double
get_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  double n = outcome->size, k = floor (y * n + 1e-4), mu = outcome->mu, phi = outcome->own;

  if (k < 0 || k >= n)
    return (k >= n) == (tail == GF_TAIL_LOWER);
  if ((tail == GF_TAIL_LOWER ? k : n - k) > MOST_TRIALS_FOR_TAILS)
    {
      /* The beta distribution with the same mean and variance. */
      double precision = mu * (1 - mu) / get_variance (outcome) - 1;

      return gf_beta_tail ((k + 0.5) / n, mu * precision, (1 - mu) * precision, tail);
    }
  return tail == GF_TAIL_LOWER ? sum_lower_tail (k, n, mu, phi)
                               : sum_lower_tail (n - k - 1, n, 1 - mu, phi);
}

static double
draw (gsl_rng *rng, const GfOutcome *outcome)
{
  return gf_family_binomial.draw (
      rng, &(GfOutcome){ gf_family_beta.draw (rng, outcome), 1, 0, outcome->size });
}

const GfFamily gf_family_betabinomial = {
  .id = "betabinomial",
  .title = N_ ("Beta-binomial"),
  .suits = N_ ("Successes out of trials, where the chance varies between litters or batches"),
  .regression = N_ ("Beta-binomial regression"),
  .mean_ratio = N_ ("Risk ratio"),
  .own_title = N_ ("Precision"),
  .own_id = "precision",
  .group = GF_GROUP_EVENTS,
  .parameters = gf_parameters_beta,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_BINOMIAL | GF_TRAIT_DISPERSION_MODEL,
  .links = (const GfLink *const[]){ &gf_link_logit, &gf_link_probit, &gf_link_cloglog, NULL },
  .without_own = &gf_family_binomial,
  .variance = get_variance,
  .deviance = get_deviance,
  .log_density = get_log_density,
  .tail = get_tail,
  .draw = draw,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_CLOSED_UNIT,
          .reports_observed = TRUE,
          .derive = derive,
          .constant = get_constant,
          .guess_own = guess_precision,
      },
};
