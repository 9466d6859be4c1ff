/* Counts: Poisson, quasi-Poisson, and the negative binomial with variance mu + mu² / theta. */
#include "base/gf-simd.h"
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"
#include "model/family/gf-stirling.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* GSL's sampler wraps round at 2^32. */
#define MOST_DRAWN_MEAN 1e9
#define N_SMALL_COUNTS 128

/* y log (y / mu) for each row. */
static inline void
find_divergences (const GfKernelInput *rows, double *restrict out)
{
  gsize n = gf_kernel_input_get_n (rows);
  double ratio[GF_BLOCK];

  for (gsize i = 0; i < n; i++)
    ratio[i] = rows->y[i] / rows->means->mean[i] + (rows->y[i] == 0 ? 1.0 : 0.0);
  gf_vector_log (ratio, n, out);
  for (gsize i = 0; i < n; i++)
    out[i] *= rows->y[i];
}

GF_VECTORISED static void
derive_poisson (const GfKernelInput *rows, GfSlopes *restrict out)
{
  const double *restrict y = rows->y, *restrict size = rows->size,
                         *restrict mean = rows->means->mean;
  double observed = rows->expected ? 0 : 1;
  gsize n = gf_kernel_input_get_n (rows);

  find_divergences (rows, out->value);
  for (gsize i = 0; i < n; i++)
    {
      double inverse = 1 / mean[i];

      out->value[i] = size[i] * (y[i] - mean[i] - out->value[i]);
      out->score[0][i] = size[i] * (y[i] - mean[i]) * inverse;
      out->info[0][i] = size[i] * inverse * (observed * y[i] * inverse + (1 - observed));
    }
}

static double
get_poisson_variance (const GfOutcome *outcome)
{
  return outcome->own * outcome->mu / outcome->size;
}

static double
get_poisson_deviance (double y, const GfOutcome *outcome)
{
  return 2 * outcome->size * fmax ((y > 0 ? y * log (y / outcome->mu) : 0) - (y - outcome->mu), 0);
}

static double
get_poisson_log_density (double y, const GfOutcome *outcome)
{
  return gf_poisson_log_density (y, outcome->mu);
}

static double
get_poisson_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  return gf_poisson_tail (y, outcome->mu, tail);
}

static double
draw_poisson (gsl_rng *rng, const GfOutcome *outcome)
{
  if (outcome->mu < MOST_DRAWN_MEAN)
    return gsl_ran_poisson (rng, outcome->mu);
  return gf_family_get_quantile (&gf_family_poisson, gsl_rng_uniform_pos (rng),
                                 &(GfOutcome){ outcome->mu, 1, 0, 1 });
}

static gpointer
tabulate_constants (gpointer unused)
{
  static double table[N_SMALL_COUNTS];

  for (int y = 0; y < N_SMALL_COUNTS; y++)
    table[y] = gf_poisson_log_density (y, y);
  return table;
}

/* The log-likelihood of the saturated Poisson model. */
static double
get_constant (double y, double size)
{
  static GOnce table = G_ONCE_INIT;

  if (y < N_SMALL_COUNTS)
    return ((const double *) g_once (&table, tabulate_constants, NULL))[(int) y];
  return gf_poisson_log_density (y, y);
}

static const GfKernel poisson_kernel = {
  .support = GF_SUPPORT_NON_NEGATIVE,
  .canonical = &gf_link_log,
  .derive = derive_poisson,
  .constant = get_constant,
};

static const GfLink *const poisson_links[] = { &gf_link_log, &gf_link_identity, &gf_link_sqrt,
                                               NULL };

const GfFamily gf_family_poisson = {
  .id = "poisson",
  .title = N_ ("Poisson"),
  .suits = N_ ("Counts of independent events"),
  .regression = N_ ("Poisson regression"),
  .mean_ratio = N_ ("Rate ratio"),
  .group = GF_GROUP_COUNTS,
  .parameters = gf_parameters_poisson,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_COUNTS | GF_TRAIT_FIXED_DISPERSION,
  .links = poisson_links,
  .overdispersed = &gf_family_negbin,
  .zero_inflated = &gf_family_zip,
  .quasi = &gf_family_quasipoisson,
  .variance = get_poisson_variance,
  .deviance = get_poisson_deviance,
  .log_density = get_poisson_log_density,
  .tail = get_poisson_tail,
  .draw = draw_poisson,
  .kernel = &poisson_kernel,
};

const GfFamily gf_family_quasipoisson = {
  .id = "quasipoisson",
  .title = N_ ("Quasi-Poisson"),
  .suits = N_ ("Counts or amounts whose variance grows in step with the mean"),
  .regression = N_ ("Quasi-Poisson regression"),
  .mean_ratio = N_ ("Rate ratio"),
  .group = GF_GROUP_COUNTS,
  .traits = GF_TRAIT_DISCRETE | GF_TRAIT_COUNTS | GF_TRAIT_SCALED,
  .links = poisson_links,
  .variance = get_poisson_variance,
  .deviance = get_poisson_deviance,
  .kernel = &poisson_kernel,
};

/* For small counts the rising factorial is a short sum, of log (1 + j / theta). This looks each row
 * up as if it had the first one's theta and a small count, and returns how many do not. */
GF_VECTORISED static int
look_up_risings (const GfKernelInput *rows, const double *theta, GfSlopes *restrict out)
{
  gsize n = gf_kernel_input_get_n (rows);
  double ratio[N_SMALL_COUNTS] = { 0 }, logged[N_SMALL_COUNTS];
  double value[N_SMALL_COUNTS], first[N_SMALL_COUNTS], second[N_SMALL_COUNTS];
  int places[GF_BLOCK], most = 0, n_others = 0, length;

  for (gsize i = 0; i < n; i++)
    {
      places[i] = (int) (rows->y[i] < N_SMALL_COUNTS ? rows->y[i] : 0);
      most = MAX (most, places[i]);
      n_others += (rows->y[i] >= N_SMALL_COUNTS) | (theta[i] != theta[0]);
    }
  length = (most / GF_LANES + 1) * GF_LANES;
  for (int j = 0; j < length; j++)
    ratio[j] = j / theta[0];
  gf_vector_log1p (ratio, length, logged);
  value[0] = first[0] = second[0] = 0;
  for (int j = 0; j < most; j++)
    {
      double shrink = 1 / (1 + ratio[j]);

      value[j + 1] = value[j] + logged[j];
      first[j + 1] = first[j] - ratio[j] * shrink;
      second[j + 1] = second[j] + ratio[j] * shrink * shrink;
    }
  for (gsize i = 0; i < n; i++)
    {
      out->value[i] = value[places[i]];
      out->score[GF_PART_DISPERSION][i] = first[places[i]];
      out->info[GF_PAIR (1, 1)][i] = -second[places[i]];
    }
  return n_others;
}

/* That of a count of 0 or 1 is 0, whatever theta is. */
static void
find_risings (const GfKernelInput *rows, const double *theta, GfSlopes *out)
{
  GfStirling at_last = { 0 };
  double last = NAN;

  if (look_up_risings (rows, theta, out) == 0)
    return;
  for (gsize i = 0; i < rows->n; i++)
    if (rows->y[i] >= N_SMALL_COUNTS || (rows->y[i] > 1 && theta[i] != theta[0]))
      {
        GfRising own;

        at_last = theta[i] == last ? at_last : gf_stirling (theta[i]);
        own = gf_rising (rows->y[i], last = theta[i], at_last);
        out->value[i] = own.value;
        out->score[GF_PART_DISPERSION][i] = own.first;
        out->info[GF_PAIR (1, 1)][i] = -own.second;
      }
}

/* Theta's expected information has no closed form, so its observed one serves for both. */
GF_VECTORISED static void
derive_negbin (const GfKernelInput *rows, GfSlopes *restrict out)
{
  const double *restrict y = rows->y, *restrict mean = rows->means->mean;
  double ratio[GF_BLOCK], logged[GF_BLOCK], divergence[GF_BLOCK];
  double observed = rows->expected ? 0 : 1;
  gsize n = gf_kernel_input_get_n (rows);
  GfMeans own;

  gf_link_log.invert (rows->log_own, n, &own);
  find_risings (rows, own.mean, out);
  find_divergences (rows, divergence);
  for (gsize i = 0; i < n; i++)
    ratio[i] = mean[i] / own.mean[i];
  gf_vector_log1p (ratio, n, logged);

  for (gsize i = 0; i < n; i++)
    {
      double theta = own.mean[i], u = ratio[i], shrink = 1 / (1 + u), share = u * shrink;
      double gap =
          theta * (u < 0.003 ? gf_log1p_less_x (u, logged[i]) + u * share : logged[i] - share);
      double inverse = 1 / mean[i], residual = (y[i] - mean[i]) * shrink;

      out->value[i] += y[i] - divergence[i] - (y[i] + theta) * logged[i];
      out->score[0][i] = residual * inverse;
      out->score[1][i] += y[i] * share - gap;
      out->info[0][i] = inverse * (shrink + observed * residual * inverse * (1 + share));
      out->info[GF_PAIR (1, 0)][i] = -observed * residual * inverse * share;
      out->info[GF_PAIR (1, 1)][i] += gap + residual * share;
    }
}

static double
get_negbin_variance (const GfOutcome *outcome)
{
  return outcome->mu * (1 + outcome->mu / outcome->own);
}

static double
get_negbin_deviance (double y, const GfOutcome *outcome)
{
  double mu = outcome->mu, theta = outcome->own;

  return 2
         * fmax ((y > 0 ? y * log (y / mu) : 0) - (y + theta) * log1p ((y - mu) / (mu + theta)), 0);
}

static double
get_negbin_log_density (double y, const GfOutcome *outcome)
{
  return gf_negbin_log_density (y, outcome->own, outcome->mu);
}

static double
get_negbin_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  return gf_negbin_tail (y, outcome->own, outcome->mu, tail);
}

static double
draw_negbin (gsl_rng *rng, const GfOutcome *outcome)
{
  return draw_poisson (
      rng, &(GfOutcome){ .mu = gsl_ran_gamma (rng, outcome->own, outcome->mu / outcome->own) });
}

static double
guess_theta (double mean, double variance)
{
  return fmax (mean * mean / fmax (variance - mean, mean * mean / 20), 0.1);
}

const GfFamily gf_family_negbin = {
  .id = "negbin",
  .title = N_ ("Negative binomial"),
  .suits = N_ ("Counts that clump, and so vary more than Poisson counts"),
  .regression = N_ ("Negative binomial regression"),
  .mean_ratio = N_ ("Rate ratio"),
  .own_title = N_ ("Theta"),
  .own_id = "theta",
  .group = GF_GROUP_COUNTS,
  .parameters = gf_parameters_negbin,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_COUNTS | GF_TRAIT_DISPERSION_MODEL,
  .links = (const GfLink *const[]){ &gf_link_log, NULL },
  .without_own = &gf_family_poisson,
  .zero_inflated = &gf_family_zinb,
  .variance = get_negbin_variance,
  .deviance = get_negbin_deviance,
  .log_density = get_negbin_log_density,
  .tail = get_negbin_tail,
  .draw = draw_negbin,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_NON_NEGATIVE,
          .derive = derive_negbin,
          .constant = get_constant,
          .guess_own = guess_theta,
      },
};
