#include "assess/fit/gf-test-result.h"

#include "assess/gf-thresholds.h"
#include "base/gf-dist.h"
#include "base/gf-root.h"
#include "base/gf-sort.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

/* Keeps the matched chi-square's shape finite when the statistic is all but symmetric. */
#define LEAST_SKEWNESS 1e-4

static const struct
{
  const char *id, *title, *symbol;
} methods[] = {
  [GF_METHOD_NONE] = { "none", N_ ("None") },
  [GF_METHOD_CHI_SQUARE] = { "chi-square", N_ ("Chi-square") },
  [GF_METHOD_F] = { "F", N_ ("F distribution"), "F" },
  [GF_METHOD_NORMAL] = { "normal", N_ ("Normal distribution"), "z" },
  [GF_METHOD_MIXTURE] = { "chi-square mixture", N_ ("Chi-square mixture") },
  [GF_METHOD_MOMENTS] = { "moments", N_ ("Matched moments") },
  [GF_METHOD_EXACT] = { "exact", N_ ("Exact") },
  [GF_METHOD_SIMULATION] = { "simulation", N_ ("Simulation") },
  [GF_METHOD_SHAPIRO_WILK] = { "shapiro-wilk", N_ ("Shapiro–Wilk"), "W" },
  [GF_METHOD_BETA] = { "beta", N_ ("Beta distribution") },
  [GF_METHOD_ANDERSON_DARLING] = { "anderson-darling", N_ ("Anderson–Darling"), "A²" },
};

const char *
gf_method_get_id (GfMethod method)
{
  return methods[method].id;
}

const char *
gf_method_get_title (GfMethod method)
{
  return _ (methods[method].title);
}

GfTestResult
gf_test_result_make (GfMethod method, double statistic, double df, double p)
{
  return (GfTestResult){
    .method = method, .statistic = statistic, .df = df, .df2 = NAN, .p = p, .misfit = NAN
  };
}

GfTestResult
gf_test_result_withheld (const char *reason)
{
  GfTestResult self = gf_test_result_make (GF_METHOD_NONE, NAN, NAN, NAN);

  self.reason = reason;
  return self;
}

void
gf_test_result_withhold (GfTestResult *self, const char *reason)
{
  self->method = GF_METHOD_NONE;
  self->p = self->misfit = NAN;
  self->reason = reason;
}

GfTestResult
gf_test_result_chi_square (double statistic, double df)
{
  return gf_test_result_make (GF_METHOD_CHI_SQUARE, statistic, df,
                              gf_chi_square_tail (statistic, df, GF_TAIL_UPPER));
}

GfTestResult
gf_test_result_f (double statistic, double df, double df2)
{
  GfTestResult self = gf_test_result_make (GF_METHOD_F, statistic, df,
                                           gf_f_tail (statistic, df, df2, GF_TAIL_UPPER));

  self.df2 = df2;
  return self;
}

GfTestResult
gf_test_result_normal (double z)
{
  return gf_test_result_make (GF_METHOD_NORMAL, z, NAN,
                              2 * gf_normal_tail (fabs (z), GF_TAIL_UPPER));
}

/* Self and Liang (1987). On 0 df, chi-square is a mass at 0. */
static double
get_mixture_tail (double x, double df)
{
  double fewer = df > 1 ? gf_chi_square_tail (x, df - 1, GF_TAIL_UPPER) : 0;

  return x > 0 ? (fewer + gf_chi_square_tail (x, df, GF_TAIL_UPPER)) / 2 : 1;
}

GfTestResult
gf_test_result_mixture (double statistic, double df)
{
  return gf_test_result_make (GF_METHOD_MIXTURE, statistic, df, get_mixture_tail (statistic, df));
}

/* Pearson's (1959) three-moment approximation; @third is the third cumulant. */
GfTestResult
gf_test_result_moments (double statistic, double mean, double variance, double third)
{
  GfTestResult self = gf_test_result_make (GF_METHOD_MOMENTS, statistic, NAN, NAN);
  double skewness = fmax (third / pow (variance, 1.5), LEAST_SKEWNESS);

  self.shape = 8 / (skewness * skewness);
  self.scale = sqrt (variance / (2 * self.shape));
  self.shift = mean - self.scale * self.shape;
  self.p = gf_test_result_get_tail (&self, statistic);
  return self;
}

GfTestResult
gf_test_result_simulated (double statistic, double *draws, gsize n_draws)
{
  GfTestResult self = gf_test_result_make (GF_METHOD_SIMULATION, statistic, NAN, NAN);

  gsl_sort (draws, 1, n_draws);
  self.draws = draws;
  self.n_draws = n_draws;
  self.p = gf_test_result_get_tail (&self, statistic);
  return self;
}

void
gf_test_result_set_excess (GfTestResult *self, GfMisfit kind, double excess, double n)
{
  double share = fmax (excess, 0) / n;

  self->misfit_kind = kind;
  self->misfit = kind == GF_MISFIT_SPREAD ? share : sqrt (share);
}

const char *
gf_test_result_get_symbol (const GfTestResult *self)
{
  if (self->symbol != NULL)
    return self->symbol;
  return methods[self->method].symbol != NULL ? methods[self->method].symbol : "χ²";
}

gboolean
gf_test_result_is_telling (const GfTestResult *self)
{
  return !isnan (self->p) && !self->is_aside && !(self->df2 < GF_LEAST_TELLING_DF);
}

gboolean
gf_test_result_is_slight (const GfTestResult *self)
{
  static const double limits[] = {
    [GF_MISFIT_GAP] = GF_SLIGHT_GAP,       [GF_MISFIT_SPREAD] = GF_SLIGHT_SPREAD,
    [GF_MISFIT_TREND] = GF_SLIGHT_TREND,   [GF_MISFIT_SHAPE] = GF_SLIGHT_SHAPE,
    [GF_MISFIT_SERIAL] = GF_SLIGHT_SERIAL,
  };

  return self->misfit < limits[self->misfit_kind];
}

gboolean
gf_test_result_has_reference (const GfTestResult *self)
{
  return self->method != GF_METHOD_NONE && self->method != GF_METHOD_SHAPIRO_WILK
         && self->method != GF_METHOD_ANDERSON_DARLING && self->method != GF_METHOD_BETA
         && ((self->method != GF_METHOD_SIMULATION && self->method != GF_METHOD_EXACT)
             || self->n_draws > 0);
}

double
gf_test_result_get_tail (const GfTestResult *self, double x)
{
  gsize n_beyond = 0;

  if (self->method == GF_METHOD_MOMENTS)
    return gf_chi_square_tail ((x - self->shift) / self->scale, self->shape, GF_TAIL_UPPER);
  g_return_val_if_fail (self->draws != NULL, NAN);

  /* The observed statistic counts as one more draw, so that p is never 0. */
  while (n_beyond < self->n_draws && self->draws[self->n_draws - 1 - n_beyond] >= x)
    n_beyond++;
  return (n_beyond + 1.0) / (self->n_draws + 1.0);
}

/* @data holds the wanted tail and the df. */
static double
measure_mixture_gap (double x, gpointer data)
{
  const double *wanted = data;

  return wanted[0] - get_mixture_tail (x, wanted[1]);
}

double
gf_test_result_get_quantile (const GfTestResult *self, double tail)
{
  switch (self->method)
    {
    case GF_METHOD_CHI_SQUARE:
      return gf_chi_square_quantile (tail, self->df, GF_TAIL_UPPER);
    case GF_METHOD_F:
      return gf_f_quantile (tail, self->df, self->df2, GF_TAIL_UPPER);
    case GF_METHOD_NORMAL:
      return gf_normal_quantile (tail, GF_TAIL_UPPER);
    case GF_METHOD_MIXTURE:
      return fmax (
          gf_root_find (measure_mixture_gap, (double[]){ tail, self->df }, self->df, 1, 1e9, 1e-12),
          0);
    case GF_METHOD_MOMENTS:
      return self->shift + self->scale * gf_chi_square_quantile (tail, self->shape, GF_TAIL_UPPER);
    case GF_METHOD_EXACT:
    case GF_METHOD_SIMULATION:
      return gf_sorted_quantile (self->draws, self->n_draws, 1 - tail);
    default:
      g_return_val_if_reached (NAN);
    }
}

static double
get_chi_square_density (double x, double df)
{
  return df > 0 ? exp (gf_chi_square_log_density (x, df)) : 0;
}

/* A normal kernel, with Silverman's bandwidth from a spread that ties at 0 cannot empty. */
static double
get_simulated_density (const GfTestResult *self, double x)
{
  double spread =
      (gf_test_result_get_quantile (self, 0.1) - gf_test_result_get_quantile (self, 0.9)) / 2.56;
  double width = 0.9 * spread * pow (self->n_draws, -0.2);
  double sum = 0;

  if (!(width > 0))
    return 0;
  for (gsize i = 0; i < self->n_draws; i++)
    sum += exp (gf_normal_log_density ((x - self->draws[i]) / width));
  return sum / (self->n_draws * width);
}

double
gf_test_result_get_density (const GfTestResult *self, double x)
{
  switch (self->method)
    {
    case GF_METHOD_CHI_SQUARE:
      return get_chi_square_density (x, self->df);
    case GF_METHOD_F:
      return exp (gf_f_log_density (x, self->df, self->df2));
    case GF_METHOD_NORMAL:
      return exp (gf_normal_log_density (x));
    case GF_METHOD_MIXTURE:
      return (get_chi_square_density (x, self->df - 1) + get_chi_square_density (x, self->df)) / 2;
    case GF_METHOD_MOMENTS:
      return get_chi_square_density ((x - self->shift) / self->scale, self->shape) / self->scale;
    case GF_METHOD_EXACT:
    case GF_METHOD_SIMULATION:
      return get_simulated_density (self, x);
    default:
      g_return_val_if_reached (NAN);
    }
}
