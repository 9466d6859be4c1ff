/* Both integrands are smooth and die away, so the trapezoid rule converges geometrically. */
#include "assess/effects/gf-dunnett.h"

#include "base/gf-dist.h"
#include "base/gf-root.h"

#include <gsl/gsl_spline.h>
#include <math.h>

#define N_KNOTS 101
#define FURTHEST 10.0
#define LARGEST_LOADING 0.995
#define FITTING_ROUNDS 60
#define REACH 7.0 /* In standard deviations. */

struct _GfDunnett
{
  gsl_spline *excess; /* For normal statistics: the log of the tail over that of just one. */
};

/* Least squares, one loading at a time. */
static double *
fit_loadings (const double *covariance, gsize n)
{
  g_autofree double *sd = g_new (double, n);
  double *loadings = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    {
      sd[i] = sqrt (covariance[i * n + i]);
      loadings[i] = G_SQRT2 / 2;
    }
  for (int round = 0; round < FITTING_ROUNDS; round++)
    for (gsize i = 0; i < n; i++)
      {
        double cross = 0, squares = G_MINDOUBLE;

        for (gsize j = 0; j < n; j++)
          if (j != i)
            {
              cross += covariance[i * n + j] / sd[j] * loadings[j];
              squares += loadings[j] * loadings[j];
            }
        loadings[i] = CLAMP (cross / sd[i] / squares, -LARGEST_LOADING, LARGEST_LOADING);
      }
  return loadings;
}

/* Given what they share, the statistics are independent. */
static double
get_normal_tail (const double *loadings, guint n, double x, double step)
{
  double sum = 0;

  for (int k = 0; k * step < x + REACH; k++)
    {
      double z = k * step, log_none = 0;

      for (guint i = 0; i < n; i++)
        {
          double spread = sqrt (2 * (1 - loadings[i] * loadings[i]));

          log_none += log1p (-fmin (
              (erfc ((x - loadings[i] * z) / spread) + erfc ((x + loadings[i] * z) / spread)) / 2,
              1));
        }
      sum -= (k > 0 ? 2 : 1) * exp (gf_normal_log_density (z)) * expm1 (log_none);
    }
  return sum * step;
}

GfDunnett *
gf_dunnett_new (const double *covariance, guint n)
{
  g_autofree double *loadings = fit_loadings (covariance, n);
  GfDunnett *self = g_new (GfDunnett, 1);
  double x[N_KNOTS], excess[N_KNOTS], step = 0.5;

  for (guint i = 0; i < n; i++)
    step = fmin (step, 0.5 * sqrt (1 - loadings[i] * loadings[i]));
  for (int k = 0; k < N_KNOTS; k++)
    {
      x[k] = FURTHEST * k / (N_KNOTS - 1);
      excess[k] = log (get_normal_tail (loadings, n, x[k], step) / erfc (x[k] / G_SQRT2));
    }
  self->excess = gsl_spline_alloc (gsl_interp_cspline, N_KNOTS);
  gsl_spline_init (self->excess, x, excess, N_KNOTS);
  return self;
}

void
gf_dunnett_free (GfDunnett *self)
{
  gsl_spline_free (self->excess);
  g_free (self);
}

static double
get_excess (const GfDunnett *self, double x)
{
  return exp (gsl_spline_eval (self->excess, fmin (x, FURTHEST), NULL));
}

/* The tail of one t statistic, times the excess averaged over the log of the estimated scale. */
double
gf_dunnett_tail (const GfDunnett *self, double x, double df)
{
  double single = 2 * gf_t_tail (x, df, GF_TAIL_UPPER), sd = 1 / sqrt (2 * df);
  double centre = -log1p (x * x / df) / 2, peak = NAN, sum = 0, total = 0;
  int below = (int) (4 * (REACH + 20 / df / sd));

  if (isinf (df) || single == 0)
    return fmin (single * get_excess (self, x), 1);
  for (int k = -below; k <= 4 * REACH; k++)
    {
      double u = centre + k * sd / 4;
      double height =
          df * (u - expm1 (2 * u) / 2) + gf_normal_log_tail (x * exp (u), GF_TAIL_UPPER);

      peak = k == -below ? height : peak;
      total += exp (height - peak);
      sum += exp (height - peak) * get_excess (self, x * exp (u));
    }
  return fmin (single * sum / total, 1);
}

typedef struct
{
  const GfDunnett *self;
  double tail, df;
} Target;

static double
get_shortfall (double x, gpointer data)
{
  const Target *target = data;

  return target->tail - gf_dunnett_tail (target->self, fmax (x, 0), target->df);
}

double
gf_dunnett_quantile (const GfDunnett *self, double tail, double df)
{
  return gf_root_find (get_shortfall, &(Target){ self, tail, df },
                       gf_t_quantile (tail / 2, df, GF_TAIL_UPPER), 0.5, 1e6, 1e-8);
}
