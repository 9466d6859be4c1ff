#include "base/gf-root.h"
#include "base/gf-simd.h"
#include "model/family/gf-kernel.h"

#include <glib/gi18n.h>
#include <math.h>

const GfPartInfo gf_parts[GF_N_PARTS] = {
  [GF_PART_MEAN] = { "mean", "coefficients", N_ ("Coefficients") },
  [GF_PART_DISPERSION] = { "dispersion", "dispersion_coefficients", N_ ("Dispersion") },
  [GF_PART_ZERO] = { "zero", "zero_coefficients", N_ ("Extra zeros") },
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

double
gf_family_get_log_likelihood (const GfFamily *self, const GfObservation *observation,
                              const GfOutcome *outcome)
{
  double below;

  if (observation->lower == observation->upper)
    return self->log_density (observation->y, outcome);
  below = self->tail (observation->lower, outcome, GF_TAIL_LOWER);
  return log (below < 0.5 ? self->tail (observation->upper, outcome, GF_TAIL_LOWER) - below
                          : self->tail (observation->lower, outcome, GF_TAIL_UPPER)
                                - self->tail (observation->upper, outcome, GF_TAIL_UPPER));
}

double
gf_family_get_chance_beyond (const GfFamily *self, const GfObservation *observation,
                             const GfOutcome *outcome, GfTail tail, double *mass)
{
  gboolean has_mass =
      observation->lower < observation->upper || gf_family_has (self, GF_TRAIT_DISCRETE);

  *mass = has_mass ? exp (gf_family_get_log_likelihood (self, observation, outcome)) : 0;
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
  double mean = gf_outcome_get_mean (outcome), sd = sqrt (self->variance (outcome));

  if (self->quantile != NULL)
    return self->quantile (p, outcome);
  if (!gf_family_has (self, GF_TRAIT_DISCRETE))
    return exp (gf_root_find (get_excess_chance, &search, log (mean), 1, 700, 1e-13));
  search.unit = gf_family_has (self, GF_TRAIT_BINOMIAL) ? 1 / outcome->size : 1;
  return search.unit
         * gf_root_find_count (get_excess_chance, &search,
                               (mean + sd * gf_normal_quantile (p, GF_TAIL_LOWER)) / search.unit,
                               sqrt (sd / search.unit) / 2);
}

GF_VECTORISED static void
apply_chain_rule (const GfMeans *restrict means, const GfKernelInput *rows, GfSlopes *restrict out)
{
  double bend_counts = rows->expected ? 0 : 1;
  gsize n = gf_kernel_input_get_n (rows);

  for (gsize i = 0; i < n; i++)
    {
      double score = out->score[GF_PART_MEAN][i];

      out->info[0][i] = out->info[0][i] * means->slope[i] * means->slope[i]
                        - bend_counts * score * means->bend[i];
      out->score[GF_PART_MEAN][i] = score * means->slope[i];
    }
  for (gsize i = 0; rows->log_own != NULL && i < n; i++)
    out->info[GF_PAIR (GF_PART_DISPERSION, GF_PART_MEAN)][i] *= means->slope[i];
  for (gsize i = 0; rows->zero_eta != NULL && i < n; i++)
    out->info[GF_PAIR (GF_PART_ZERO, GF_PART_MEAN)][i] *= means->slope[i];
}

void
gf_family_derive (const GfFamily *self, const GfLink *link, const double *y, const double *size,
                  const double *const *eta, gsize n_padded, gboolean expected, GfSlopes *out)
{
  GfMeans means;
  GfKernelInput rows = { n_padded,          y,       size, &means, eta[GF_PART_DISPERSION],
                         eta[GF_PART_ZERO], expected };

  link->invert (eta[GF_PART_MEAN], n_padded, &means);
  self->kernel->derive (&rows, out);
  apply_chain_rule (&means, &rows, out);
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
