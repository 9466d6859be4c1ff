/* Responses with levels. A row's distribution is the chances that its outcome lends, and its value
 * is the position of its level. */
#include "model/family/gf-kernel.h"

#include <glib/gi18n.h>
#include <math.h>

static double
get_variance (const GfOutcome *outcome)
{
  double sum = 0;

  for (guint k = 0; k < outcome->n_levels; k++)
    sum += outcome->chances[k] * (k - outcome->mu) * (k - outcome->mu);
  return sum;
}

static double
get_log_density (double y, const GfOutcome *outcome)
{
  return y >= 0 && y < outcome->n_levels ? log (outcome->chances[(guint) y]) : -HUGE_VAL;
}

static double
get_deviance (double y, const GfOutcome *outcome)
{
  return fmax (-2 * get_log_density (y, outcome), 0);
}

static double
get_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  double sum = 0;

  for (guint k = 0; k < outcome->n_levels; k++)
    sum += (k <= y) == (tail == GF_TAIL_LOWER) ? outcome->chances[k] : 0;
  return sum;
}

static double
get_quantile (double p, const GfOutcome *outcome)
{
  guint k = 0;

  while (k + 1 < outcome->n_levels && (p -= outcome->chances[k]) > 0)
    k++;
  return k;
}

static double
draw (gsl_rng *rng, const GfOutcome *outcome)
{
  return get_quantile (gsl_rng_uniform_pos (rng), outcome);
}

/* It only bounds a predicted chance: these families have a likelihood of their own. */
static const GfKernel kernel = { .support = GF_SUPPORT_CLOSED_UNIT };

#define SHARED_MEMBERS                                                                             \
  .group = GF_GROUP_CATEGORIES, .variance = get_variance, .deviance = get_deviance,                \
  .log_density = get_log_density, .tail = get_tail, .draw = draw, .quantile = get_quantile,        \
  .kernel = &kernel

const GfFamily gf_family_ordinal = {
  .id = "ordinal",
  .title = N_ ("Ordinal"),
  .suits = N_ ("Categories in order, such as a rating from poor to excellent"),
  .regression = N_ ("Ordinal logistic regression"),
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_CATEGORIES | GF_TRAIT_ORDERED,
  .links = (const GfLink *const[]){ &gf_link_logit, &gf_link_probit, &gf_link_cloglog, NULL },
  SHARED_MEMBERS,
};

const GfFamily gf_family_multinomial = {
  .id = "multinomial",
  .title = N_ ("Multinomial"),
  .suits = N_ ("Categories in no order, such as a vote among several parties"),
  .regression = N_ ("Multinomial logistic regression"),
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_CATEGORIES,
  .links = (const GfLink *const[]){ &gf_link_logit, NULL },
  SHARED_MEMBERS,
};
