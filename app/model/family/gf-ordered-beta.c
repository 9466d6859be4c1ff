/* Shares that may be exactly 0 or 1 (Kubinec 2023). Two cuts on the logit of mu, as in an ordinal
 * model, decide whether a value is 0, in between or 1; in between, it is beta with mean mu. */
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"

#include <glib/gi18n.h>
#include <math.h>

#define LOW GF_PART_SHAPE
#define HIGH GF_PART_SECOND_SHAPE

/* The chances of a 0 and of a 1, with their complements. */
typedef struct
{
  double zero, not_zero, one, not_one;
  double gap;     /* 1 - exp (lower cut - upper cut) */
  double between; /* The product of that and the complements. */
} Chances;

static Chances
find_chances (double odds, const double *cuts)
{
  double low = exp (cuts[0]) / odds, high = odds / exp (cuts[1]);
  Chances out = { 1 / (1 + 1 / low), 1 / (1 + low), 1 / (1 + 1 / high), 1 / (1 + high),
                  -expm1 (cuts[0] - cuts[1]) };

  out.between = out.not_zero * out.not_one * out.gap;
  return out;
}

static Chances
get_chances (const GfOutcome *outcome)
{
  return find_chances (outcome->mu / (1 - outcome->mu), outcome->shapes);
}

/* Adds the ordinal part to the slopes of the beta part, which are in @out. */
static void
add_cuts (const GfKernelInput *rows, gsize i, GfSlopes *out)
{
  double mean = rows->means->mean[i], rest = rows->means->rest[i], slope = 1 / (mean * rest);
  Chances at =
      find_chances (mean / rest, (double[]){ rows->shape_eta[0][i], rows->shape_eta[1][i] });
  double y = rows->y[i], is_between = y > 0 && y < 1, repulsion = (1 - at.gap) / at.gap;
  double kept = rows->expected ? at.between : is_between;
  double low = at.zero * at.not_zero * (rows->expected ? at.not_one : y < 1);
  double high = at.one * at.not_one * (rows->expected ? at.not_zero : y > 0);
  double by_low = y == 0 ? at.not_zero : -is_between * at.zero;
  double by_high = y == 1 ? -at.not_one : is_between * at.one;
  double bend = rows->expected ? 0 : (by_low + by_high) * (mean - rest);

  out->value[i] = is_between ? out->value[i] + log (at.between) : log (y == 0 ? at.zero : at.one);
  out->score[0][i] = is_between * out->score[0][i] - (by_low + by_high) * slope;
  out->score[1][i] *= is_between;
  out->score[LOW][i] = by_low - is_between * repulsion;
  out->score[HIGH][i] = by_high + is_between * repulsion;
  out->info[0][i] = kept * out->info[0][i] + (low + high + bend) * slope * slope;
  out->info[GF_PAIR (1, 0)][i] *= kept;
  out->info[GF_PAIR (1, 1)][i] *= kept;
  out->info[GF_PAIR (LOW, 0)][i] = -low * slope;
  out->info[GF_PAIR (HIGH, 0)][i] = -high * slope;
  out->info[GF_PAIR (LOW, 1)][i] = out->info[GF_PAIR (HIGH, 1)][i] = 0;
  out->info[GF_PAIR (HIGH, LOW)][i] = -kept * repulsion / at.gap;
  out->info[GF_PAIR (LOW, LOW)][i] = low + kept * repulsion / at.gap;
  out->info[GF_PAIR (HIGH, HIGH)][i] = high + kept * repulsion / at.gap;
}

static void
derive (const GfKernelInput *rows, GfSlopes *out)
{
  gsize n = gf_kernel_input_get_n (rows);
  GfKernelInput between = *rows;
  double y[GF_BLOCK];

  for (gsize i = 0; i < n; i++)
    y[i] = rows->y[i] > 0 && rows->y[i] < 1 ? rows->y[i] : 0.5;
  between.y = y;
  gf_family_beta.kernel->derive (&between, out);
  for (gsize i = 0; i < n; i++)
    add_cuts (rows, i, out);
}

static double
get_constant (double y, double size)
{
  return y > 0 && y < 1 ? gf_family_beta.kernel->constant (y, size) : 0;
}

static double
guess_precision (double mean, double variance)
{
  /* The 0s and 1s account for some of the variance. */
  return 1 + gf_family_beta.kernel->guess_own (mean, variance);
}

static double
get_mean (const GfOutcome *outcome)
{
  Chances at = get_chances (outcome);

  return at.one + at.between * outcome->mu;
}

static double
get_variance (const GfOutcome *outcome)
{
  Chances at = get_chances (outcome);
  double mean = get_mean (outcome), gap = outcome->mu - mean;

  return at.zero * mean * mean + at.one * (1 - mean) * (1 - mean)
         + at.between * (gf_family_beta.variance (outcome) + gap * gap);
}

static double
get_log_density (double y, const GfOutcome *outcome)
{
  Chances at = get_chances (outcome);

  if (y == 0 || y == 1)
    return log (y == 0 ? at.zero : at.one);
  return log (at.between) + gf_family_beta.log_density (y, outcome);
}

/* As for the beta family, a mean equal to y is not quite the best for y. */
static double
get_deviance (double y, const GfOutcome *outcome)
{
  GfOutcome at_y = *outcome;

  at_y.mu = y;
  return 2 * fabs (get_log_density (y, &at_y) - get_log_density (y, outcome));
}

static double
get_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  Chances at = get_chances (outcome);

  if (y < 0 || y >= 1)
    return (y >= 1) == (tail == GF_TAIL_LOWER);
  return (tail == GF_TAIL_LOWER ? at.zero : at.one)
         + at.between * gf_family_beta.tail (y, outcome, tail);
}

static double
get_quantile (double p, const GfOutcome *outcome)
{
  Chances at = get_chances (outcome);

  if (p <= at.zero || p >= at.not_one)
    return p > at.zero;
  return gf_family_beta.quantile (fmin ((p - at.zero) / at.between, 1), outcome);
}

static double
draw (gsl_rng *rng, const GfOutcome *outcome)
{
  Chances at = get_chances (outcome);
  double p = gsl_rng_uniform_pos (rng);

  return p <= at.zero ? 0 : p >= at.not_one ? 1 : gf_family_beta.draw (rng, outcome);
}

static double
invert_cut (double eta)
{
  return eta;
}

const GfFamily gf_family_ordbeta = {
  .id = "ordbeta",
  .title = N_ ("Ordered beta"),
  .suits = N_ ("Shares and proportions that may be exactly 0 or 1"),
  .regression = N_ ("Ordered beta regression"),
  .mean_ratio = N_ ("Ratio of means"),
  .own_title = N_ ("Precision"),
  .own_id = "precision",
  .shapes = { &(const GfShape){ .id = "lower_cut", .invert = invert_cut, .start = -2.5 },
              &(const GfShape){ .id = "upper_cut", .invert = invert_cut, .start = 2.5 } },
  .group = GF_GROUP_SHARES,
  .parameters = gf_parameters_ordbeta,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_ATOMS | GF_TRAIT_DISPERSION_MODEL,
  .links = (const GfLink *const[]){ &gf_link_logit, NULL },
  .mean = get_mean,
  .variance = get_variance,
  .deviance = get_deviance,
  .log_density = get_log_density,
  .tail = get_tail,
  .quantile = get_quantile,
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
