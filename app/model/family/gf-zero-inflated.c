/* A count family mixed with extra zeros (Lambert 1992). Without a theta the counts are Poisson. */
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <math.h>

/* Mixes the slopes of the counts, in @out, with the zero part. A zero is one of the counts with
 * posterior chance r; not knowing which kind it is costs information in proportion to r (1 - r).
 * For the expected information, @at_zero has the slopes that a response of 0 would have. */
static void
mix (const GfKernelInput *rows, const GfSlopes *at_zero, GfSlopes *out)
{
  gsize n = gf_kernel_input_get_n (rows);
  int n_parts = rows->log_own != NULL ? 2 : 1;
  double chance[GF_BLOCK], logged[GF_BLOCK];
  GfMeans extra, count_zero;

  gf_link_logit.invert (rows->zero_eta, n, &extra);
  gf_link_log.invert (at_zero->value, n, &count_zero);
  for (gsize i = 0; i < n; i++)
    {
      gboolean is_zero = rows->y[i] == 0;
      double counted = extra.rest[i] * count_zero.mean[i], any_zero = extra.mean[i] + counted;
      double r = counted / any_zero, not_r = extra.mean[i] / any_zero;
      double lost = r * not_r * (rows->expected ? any_zero : is_zero);
      double kept = rows->expected ? extra.rest[i] : is_zero ? r : 1;

      for (int a = 0; a < n_parts; a++)
        {
          for (int b = 0; b <= a; b++)
            out->info[GF_PAIR (a, b)][i] = kept * out->info[GF_PAIR (a, b)][i]
                                           - lost * at_zero->score[a][i] * at_zero->score[b][i];
          out->info[GF_PAIR (GF_PART_ZERO, a)][i] = lost * at_zero->score[a][i];
        }
      for (int a = 0; a < n_parts; a++)
        out->score[a][i] *= is_zero ? r : 1;
      out->info[GF_PAIR (GF_PART_ZERO, GF_PART_ZERO)][i] = extra.slope[i] - lost;
      out->score[GF_PART_ZERO][i] =
          is_zero ? not_r * extra.rest[i] - r * extra.mean[i] : -extra.mean[i];
      chance[i] = is_zero ? any_zero : extra.rest[i];
    }

  gf_vector_log (chance, n, logged);
  for (gsize i = 0; i < n; i++)
    out->value[i] = logged[i] + (rows->y[i] == 0 ? 0 : out->value[i]);
}

static void
derive (const GfKernelInput *rows, GfSlopes *out)
{
  static const double zeros[GF_BLOCK];
  const GfKernel *counts = (rows->log_own != NULL ? &gf_family_negbin : &gf_family_poisson)->kernel;
  GfKernelInput zero_rows = *rows;
  GfSlopes at_zero;

  counts->derive (rows, out);
  if (rows->expected)
    {
      zero_rows.y = zeros;
      counts->derive (&zero_rows, &at_zero);
    }
  mix (rows, rows->expected ? &at_zero : out, out);
}

static double
get_constant (double y, double size)
{
  return gf_family_poisson.kernel->constant (y, size);
}

static double
guess_theta (double mean, double variance)
{
  /* The extra zeros account for some of the variance. */
  return 2 * gf_family_negbin.kernel->guess_own (mean, variance);
}

static double
get_variance (const GfFamily *counts, const GfOutcome *outcome)
{
  return (1 - outcome->zero)
         * (counts->variance (outcome) + outcome->zero * outcome->mu * outcome->mu);
}

static double
get_log_density (const GfFamily *counts, double y, const GfOutcome *outcome)
{
  double counted = log1p (-outcome->zero) + counts->log_density (y, outcome);

  return y == 0 ? log (outcome->zero + exp (counted)) : counted;
}

/* The saturated model has no extra zeros, and a mean equal to each count. */
static double
get_deviance (const GfFamily *counts, double y, const GfOutcome *outcome)
{
  if (y == 0)
    return -2
           * log (outcome->zero + (1 - outcome->zero) * exp (-0.5 * counts->deviance (0, outcome)));
  return counts->deviance (y, outcome) - 2 * log1p (-outcome->zero);
}

static double
get_tail (const GfFamily *counts, double y, const GfOutcome *outcome, GfTail tail)
{
  gboolean holds_zero = (y >= 0) == (tail == GF_TAIL_LOWER);

  return (holds_zero ? outcome->zero : 0) + (1 - outcome->zero) * counts->tail (y, outcome, tail);
}

static double
draw (const GfFamily *counts, gsl_rng *rng, const GfOutcome *outcome)
{
  return gsl_rng_uniform (rng) < outcome->zero ? 0 : counts->draw (rng, outcome);
}

/* Binds the functions above to one family of counts. */
#define DEFINE_MIXTURE(name, counts)                                                               \
  static double name##_variance (const GfOutcome *outcome)                                         \
  {                                                                                                \
    return get_variance (counts, outcome);                                                         \
  }                                                                                                \
  static double name##_deviance (double y, const GfOutcome *outcome)                               \
  {                                                                                                \
    return get_deviance (counts, y, outcome);                                                      \
  }                                                                                                \
  static double name##_log_density (double y, const GfOutcome *outcome)                            \
  {                                                                                                \
    return get_log_density (counts, y, outcome);                                                   \
  }                                                                                                \
  static double name##_tail (double y, const GfOutcome *outcome, GfTail tail)                      \
  {                                                                                                \
    return get_tail (counts, y, outcome, tail);                                                    \
  }                                                                                                \
  static double name##_draw (gsl_rng *rng, const GfOutcome *outcome)                               \
  {                                                                                                \
    return draw (counts, rng, outcome);                                                            \
  }

DEFINE_MIXTURE (zip, &gf_family_poisson)
DEFINE_MIXTURE (zinb, &gf_family_negbin)

static const GfKernel kernel = {
  .support = GF_SUPPORT_NON_NEGATIVE,
  .reports_observed = TRUE,
  .derive = derive,
  .constant = get_constant,
  .guess_own = guess_theta,
};

static const GfLink *const links[] = { &gf_link_log, NULL };

const GfFamily gf_family_zip = {
  .id = "zip",
  .title = N_ ("Zero-inflated Poisson"),
  .suits = N_ ("Counts where some cases could only ever be zero"),
  .regression = N_ ("Zero-inflated Poisson regression"),
  .mean_ratio = N_ ("Rate ratio"),
  .group = GF_GROUP_COUNTS,
  .parameters = gf_parameters_zip,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_COUNTS | GF_TRAIT_ZERO_INFLATED,
  .links = links,
  .without_zeros = &gf_family_poisson,
  .overdispersed = &gf_family_zinb,
  .variance = zip_variance,
  .deviance = zip_deviance,
  .log_density = zip_log_density,
  .tail = zip_tail,
  .draw = zip_draw,
  .kernel = &kernel,
};

const GfFamily gf_family_zinb = {
  .id = "zinb",
  .title = N_ ("Zero-inflated negative binomial"),
  .suits = N_ ("Counts that clump, where some cases could only ever be zero"),
  .regression = N_ ("Zero-inflated negative binomial regression"),
  .mean_ratio = N_ ("Rate ratio"),
  .own_title = N_ ("Theta"),
  .own_id = "theta",
  .group = GF_GROUP_COUNTS,
  .parameters = gf_parameters_zinb,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_COUNTS | GF_TRAIT_ZERO_INFLATED,
  .links = links,
  .without_own = &gf_family_zip,
  .without_zeros = &gf_family_negbin,
  .variance = zinb_variance,
  .deviance = zinb_deviance,
  .log_density = zinb_log_density,
  .tail = zinb_tail,
  .draw = zinb_draw,
  .kernel = &kernel,
};
