/* Events out of trials: by maximum likelihood, with a free dispersion, and with Firth's penalty. */
#include "base/gf-simd.h"
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* GSL's sampler drifts above this many trials. */
#define MOST_DRAWN_TRIALS 1e8

static inline gboolean
are_binary (const double *y, gsize n)
{
  gint64 others = 0;

  for (gsize i = 0; i < n; i++)
    others |= y[i] * (1 - y[i]) != 0 ? 1 : 0;
  return others == 0;
}

GF_VECTORISED static void
derive (const GfKernelInput *rows, GfSlopes *restrict out)
{
  const double *restrict y = rows->y, *restrict size = rows->size;
  const double *restrict mean = rows->means->mean, *restrict rest = rows->means->rest;
  double ratio[2][GF_BLOCK], logged[2][GF_BLOCK];
  double observed = rows->expected ? 0 : 1;
  gsize n = gf_kernel_input_get_n (rows);

  for (gsize i = 0; i < n; i++)
    {
      double inverse = 1 / (mean[i] * rest[i]);
      double over_mean = rest[i] * inverse, over_rest = mean[i] * inverse;
      double events = y[i] * over_mean, others = (1 - y[i]) * over_rest;

      ratio[0][i] = events + (y[i] == 0 ? 1.0 : 0.0);
      ratio[1][i] = others + (y[i] == 1 ? 1.0 : 0.0);
      out->score[0][i] = size[i] * (events - others);
      out->info[0][i] =
          size[i]
          * (observed * (events * over_mean + others * over_rest) + (1 - observed) * inverse);
    }

  /* A response of 0 or 1 has just one of the two logarithms. */
  if (are_binary (y, n))
    {
      for (gsize i = 0; i < n; i++)
        ratio[0][i] *= ratio[1][i];
      gf_vector_log (ratio[0], n, logged[0]);
      for (gsize i = 0; i < n; i++)
        out->value[i] = -size[i] * logged[0][i];
      return;
    }

  gf_vector_log (ratio[0], n, logged[0]);
  gf_vector_log (ratio[1], n, logged[1]);
  for (gsize i = 0; i < n; i++)
    out->value[i] = -size[i] * (y[i] * logged[0][i] + (1 - y[i]) * logged[1][i]);
}

static double
get_variance (const GfOutcome *outcome)
{
  return outcome->own * outcome->mu * (1 - outcome->mu) / outcome->size;
}

static double
get_deviance (double y, const GfOutcome *outcome)
{
  double events = y > 0 ? y * log (y / outcome->mu) : 0;
  double others = y < 1 ? (1 - y) * log ((1 - y) / (1 - outcome->mu)) : 0;

  return 2 * outcome->size * fmax (events + others, 0);
}

static double
get_log_density (double y, const GfOutcome *outcome)
{
  if (outcome->size == 1)
    return y > 0.5 ? log (outcome->mu) : log1p (-outcome->mu);
  return gf_binomial_log_density (round (y * outcome->size), outcome->size, outcome->mu);
}

static double
get_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  double events = floor (y * outcome->size + 1e-4);

  if (outcome->size == 1 && events == 0 && outcome->mu >= 0 && outcome->mu <= 1)
    return tail == GF_TAIL_LOWER ? 1 - outcome->mu : outcome->mu;
  return gf_binomial_tail (events, outcome->size, outcome->mu, tail);
}

static double
draw (gsl_rng *rng, const GfOutcome *outcome)
{
  if (outcome->size == 1)
    return gsl_rng_uniform (rng) < outcome->mu;
  if (outcome->size < MOST_DRAWN_TRIALS && outcome->mu >= 0 && outcome->mu <= 1)
    return gsl_ran_binomial (rng, outcome->mu, (guint) outcome->size) / outcome->size;
  return gf_family_get_quantile (&gf_family_binomial, gsl_rng_uniform_pos (rng), outcome);
}

static double
get_constant (double y, double size)
{
  return y > 0 && y < 1 ? get_log_density (y, &(GfOutcome){ y, 1, 0, size }) : 0;
}

static const GfKernel kernel = {
  .support = GF_SUPPORT_CLOSED_UNIT,
  .canonical = &gf_link_logit,
  .derive = derive,
  .constant = get_constant,
};

static const GfLink *const links[] = { &gf_link_logit,
                                       &gf_link_probit,
                                       &gf_link_cloglog,
                                       &gf_link_cauchit,
                                       &gf_link_log,
                                       &gf_link_identity,
                                       NULL };

const GfFamily gf_family_binomial = {
  .id = "binomial",
  .title = N_ ("Binomial"),
  .suits = N_ ("Yes or no, or successes out of a number of trials"),
  .regression = N_ ("Logistic regression"),
  .mean_ratio = N_ ("Risk ratio"),
  .group = GF_GROUP_EVENTS,
  .parameters = gf_parameters_binomial,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_BINOMIAL | GF_TRAIT_FIXED_DISPERSION,
  .links = links,
  .overdispersed = &gf_family_betabinomial,
  .quasi = &gf_family_quasibinomial,
  .penalised = &gf_family_firth,
  .variance = get_variance,
  .deviance = get_deviance,
  .log_density = get_log_density,
  .tail = get_tail,
  .draw = draw,
  .kernel = &kernel,
};

const GfFamily gf_family_quasibinomial = {
  .id = "quasibinomial",
  .title = N_ ("Quasi-binomial"),
  .suits = N_ ("Successes out of trials that vary more than the binomial allows"),
  .regression = N_ ("Quasi-binomial regression"),
  .mean_ratio = N_ ("Risk ratio"),
  .group = GF_GROUP_EVENTS,
  .traits = GF_TRAIT_DISCRETE | GF_TRAIT_BINOMIAL | GF_TRAIT_SCALED,
  .links = links,
  .variance = get_variance,
  .deviance = get_deviance,
  .kernel = &kernel,
};

const GfFamily gf_family_firth = {
  .id = "firth",
  .title = N_ ("Firth binomial"),
  .suits = N_ ("Yes or no, with few events or a predictor that splits them perfectly"),
  .regression = N_ ("Firth logistic regression"),
  .mean_ratio = N_ ("Risk ratio"),
  .group = GF_GROUP_EVENTS,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_BINOMIAL | GF_TRAIT_FIXED_DISPERSION
            | GF_TRAIT_PENALISED,
  .links = (const GfLink *const[]){ &gf_link_logit, NULL },
  .variance = get_variance,
  .deviance = get_deviance,
  .log_density = get_log_density,
  .tail = get_tail,
  .draw = draw,
  .kernel = &kernel,
};
