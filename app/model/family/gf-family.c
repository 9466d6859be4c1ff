#include "base/gf-root.h"
#include "model/family/gf-kernel.h"

#include <glib/gi18n.h>
#include <math.h>

const GfPartInfo gf_parts[GF_N_PARTS] = {
  [GF_PART_MEAN] = { "mean", "coefficients", N_ ("Coefficients") },
  [GF_PART_DISPERSION] = { "dispersion", "dispersion_coefficients", N_ ("Spread"), N_ ("Ratio"),
                           /* Translators: %s is the family's own parameter, such as "Theta". */
                           N_ ("For the log of the parameter “%s”") },
  [GF_PART_ZERO] = { "zero", "zero_coefficients", N_ ("Extra zeros"), N_ ("Odds ratio"),
                     N_ ("For the log odds that a row is an extra zero") },
  [GF_PART_THRESHOLD] = { "threshold", "thresholds", N_ ("Thresholds") },
  [GF_PART_SHAPE] = { "shape" },
  [GF_PART_SECOND_SHAPE] = { "second-shape" },
};

const char *const gf_family_group_titles[GF_N_GROUPS] = {
  [GF_GROUP_MEASUREMENTS] = N_ ("Measurements"),
  [GF_GROUP_EVENTS] = N_ ("Yes or no"),
  [GF_GROUP_COUNTS] = N_ ("Counts"),
  [GF_GROUP_AMOUNTS] = N_ ("Skewed amounts"),
  [GF_GROUP_LIFETIMES] = N_ ("Times until an event"),
  [GF_GROUP_SHARES] = N_ ("Shares from 0 to 1"),
  [GF_GROUP_CATEGORIES] = N_ ("Categories"),
};

static const GfFamily *const families[] = {
  &gf_family_gaussian,
  &gf_family_binomial,
  &gf_family_poisson,
  &gf_family_negbin,
  &gf_family_gamma,
  &gf_family_beta,
  &gf_family_invgauss,
  &gf_family_zip,
  &gf_family_zinb,
  &gf_family_quasipoisson,
  &gf_family_quasibinomial,
  &gf_family_firth,
  &gf_family_ordinal,
  &gf_family_multinomial,
  &gf_family_lognormal,
  &gf_family_weibull,
  &gf_family_exponential,
  &gf_family_loglogistic,
  &gf_family_gumbel,
  &gf_family_student,
  &gf_family_tweedie,
  &gf_family_betabinomial,
  &gf_family_ordbeta,
  &gf_family_hurdle,
  NULL,
};

const GfFamily *const *
gf_family_list (void)
{
  return families;
}

const GfFamily *
gf_family_lookup (const char *id)
{
  for (const GfFamily *const *family = families; *family != NULL; family++)
    if (g_str_equal ((*family)->id, id))
      return *family;
  return NULL;
}

const GfLink *
gf_family_lookup_link (const GfFamily *self, const char *id)
{
  for (const GfLink *const *link = self->links; *link != NULL; link++)
    if (g_str_equal ((*link)->id, id))
      return *link;
  return NULL;
}

void
gf_family_set_part (const GfFamily *self, const GfLink *link, GfPart part, double eta,
                    GfOutcome *outcome)
{
  if (part == GF_PART_MEAN)
    outcome->mu = gf_link_get_mean (link, eta, NULL);
  else if (part == GF_PART_DISPERSION)
    outcome->own = exp (eta);
  else if (part == GF_PART_ZERO)
    outcome->zero = 1 / (1 + exp (-eta));
  else
    outcome->shapes[part - GF_PART_SHAPE] = self->shapes[part - GF_PART_SHAPE]->invert (eta);
}

static double
get_tail (const GfFamily *self, double bound, const GfOutcome *outcome, GfTail tail)
{
  return isinf (bound) ? (bound > 0) == (tail == GF_TAIL_LOWER) : self->tail (bound, outcome, tail);
}

double
gf_family_get_log_likelihood (const GfFamily *self, const GfObservation *observation,
                              const GfOutcome *outcome)
{
  double below;

  if (observation->lower == observation->upper)
    return self->log_density (observation->y, outcome);
  below = get_tail (self, observation->lower, outcome, GF_TAIL_LOWER);
  return log (below < 0.5 ? get_tail (self, observation->upper, outcome, GF_TAIL_LOWER) - below
                          : get_tail (self, observation->lower, outcome, GF_TAIL_UPPER)
                                - get_tail (self, observation->upper, outcome, GF_TAIL_UPPER));
}

double
gf_family_get_chance_beyond (const GfFamily *self, const GfObservation *observation,
                             const GfOutcome *outcome, GfTail tail, double *mass)
{
  gboolean is_at_end = observation->y == 0
                       || (observation->y == 1 && self->kernel->support == GF_SUPPORT_CLOSED_UNIT);
  gboolean has_mass = observation->lower < observation->upper
                      || gf_family_has (self, GF_TRAIT_DISCRETE)
                      || (is_at_end && gf_family_has (self, GF_TRAIT_ATOMS));

  *mass = has_mass ? exp (gf_family_get_log_likelihood (self, observation, outcome)) : 0;
  if (observation->lower < observation->upper)
    return get_tail (self, tail == GF_TAIL_LOWER ? observation->lower : observation->upper, outcome,
                     tail);
  return fmax (self->tail (observation->upper, outcome, tail) - (tail == GF_TAIL_LOWER ? *mass : 0),
               0);
}

typedef struct
{
  const GfFamily *family;
  const GfOutcome *outcome;
  double p;
  double unit; /* Of a count; or 0, for a search over logarithms. */
} QuantileSearch;

static double
get_excess_chance (double x, gpointer data)
{
  const QuantileSearch *self = data;
  double y = self->unit > 0 ? x * self->unit : exp (x);

  return self->p < 0.5 ? self->family->tail (y, self->outcome, GF_TAIL_LOWER) - self->p
                       : 1 - self->p - self->family->tail (y, self->outcome, GF_TAIL_UPPER);
}

/* Rmath's searches among counts can take time in step with the mean. */
double
gf_family_get_quantile (const GfFamily *self, double p, const GfOutcome *outcome)
{
  QuantileSearch search = { self, outcome, p };
  double mean = gf_family_get_mean (self, outcome), sd = sqrt (self->variance (outcome));

  if (self->quantile != NULL)
    return self->quantile (p, outcome);
  if (gf_family_has (self, GF_TRAIT_ATOMS) && self->tail (0, outcome, GF_TAIL_LOWER) >= p)
    return 0;
  if (!gf_family_has (self, GF_TRAIT_DISCRETE))
    return exp (gf_root_find (get_excess_chance, &search, log (mean), 1, 700, 1e-13));
  search.unit = gf_family_has (self, GF_TRAIT_BINOMIAL) ? 1 / outcome->size : 1;
  return search.unit
         * gf_root_find_count (get_excess_chance, &search,
                               (mean + sd * gf_normal_quantile (p, GF_TAIL_LOWER)) / search.unit,
                               sqrt (sd / search.unit) / 2);
}

void
gf_family_get_eta_range (const GfFamily *self, const GfLink *link, double *least, double *most)
{
  GfSupport support = self->kernel->support;
  gboolean unit = support == GF_SUPPORT_OPEN_UNIT || support == GF_SUPPORT_CLOSED_UNIT;
  double low = link->apply (0), high = link->apply (unit ? 1 : HUGE_VAL);

  /* The tangent at a right angle rounds to a large number, where it should be infinite. */
  gboolean unbounded = support == GF_SUPPORT_REAL || (low < -1e15 && high > 1e15);

  *least = unbounded ? -HUGE_VAL : MIN (low, high);
  *most = unbounded ? HUGE_VAL : MAX (low, high);
}
