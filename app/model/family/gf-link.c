#include "model/family/gf-link.h"

#include "base/gf-dist.h"
#include "base/gf-simd.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <math.h>

/* Means stay between 1e-100 and 1e100, so that their cubes are ordinary numbers. */
#define LOG_LIMIT 230.0
#define PROBIT_LIMIT 21.0
#define CLOGLOG_LIMIT 5.4

static inline void
clamp (const double *restrict eta, gsize n, double least, double most, double *restrict out)
{
  for (gsize i = 0; i < n; i++)
    {
      double below = eta[i] < most ? eta[i] : most;

      out[i] = below > least ? below : least;
    }
}

static inline void
set_mean (GfMeans *restrict out, gsize i, double mean, double slope, double bend)
{
  out->mean[i] = mean;
  out->rest[i] = 1 - mean;
  out->slope[i] = slope;
  out->bend[i] = bend;
}

static double
apply_identity (double mean)
{
  return mean;
}

GF_VECTORISED static void
invert_identity (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  for (gsize i = 0; i < n; i++)
    set_mean (out, i, eta[i], 1, 0);
}

const GfLink gf_link_identity = {
  .id = "identity",
  .title = N_ ("Identity"),
  .r_name = "identity",
  .written = "#",
  .is_identity = TRUE,
  .apply = apply_identity,
  .invert = invert_identity,
};

GF_VECTORISED static void
invert_log (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  clamp (eta, n, -LOG_LIMIT, LOG_LIMIT, out->bend);
  gf_vector_exp (out->bend, n, out->mean);
  for (gsize i = 0; i < n; i++)
    {
      double x = eta[i];

      out->slope[i] = out->bend[i] = out->mean[i];
      out->rest[i] = 1 - out->mean[i];
      if (fabs (x) < 1e-5)
        out->rest[i] = -x * (1 + x / 2 * (1 + x / 3));
    }
}

const GfLink gf_link_log = {
  .id = "log",
  .title = N_ ("Log"),
  .r_name = "log",
  .written = "log(#)",
  .ratio = GF_RATIO_MEAN,
  .apply = log,
  .invert = invert_log,
};

static double
apply_inverse (double mean)
{
  return 1 / mean;
}

GF_VECTORISED static void
invert_inverse (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  for (gsize i = 0; i < n; i++)
    {
      double mean = 1 / eta[i];

      set_mean (out, i, mean, -mean * mean, 2 * mean * mean * mean);
    }
}

const GfLink gf_link_inverse = {
  .id = "inverse",
  .title = N_ ("Inverse"),
  .r_name = "inverse",
  .written = "1 / #",
  .apply = apply_inverse,
  .invert = invert_inverse,
};

static double
apply_inverse_square (double mean)
{
  return 1 / (mean * mean);
}

GF_VECTORISED static void
invert_inverse_square (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  for (gsize i = 0; i < n; i++)
    {
      double mean = 1 / sqrt (eta[i]);

      set_mean (out, i, mean, -0.5 * mean / eta[i], 0.75 * mean / (eta[i] * eta[i]));
    }
}

const GfLink gf_link_inverse_square = {
  .id = "inverse-square",
  .title = N_ ("Inverse square"),
  .r_name = "1/mu^2",
  .written = "1 / #²",
  .positive_eta = TRUE,
  .apply = apply_inverse_square,
  .invert = invert_inverse_square,
};

GF_VECTORISED static void
invert_sqrt (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  for (gsize i = 0; i < n; i++)
    set_mean (out, i, eta[i] * eta[i], 2 * eta[i], 2);
}

const GfLink gf_link_sqrt = {
  .id = "sqrt",
  .title = N_ ("Square root"),
  .r_name = "sqrt",
  .written = "√#",
  .positive_eta = TRUE,
  .apply = sqrt,
  .invert = invert_sqrt,
};

static double
apply_logit (double mean)
{
  return log (mean / (1 - mean));
}

GF_VECTORISED static void
invert_logit (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  clamp (eta, n, -LOG_LIMIT, LOG_LIMIT, out->bend);
  gf_vector_exp (out->bend, n, out->slope);
  for (gsize i = 0; i < n; i++)
    {
      double odds = out->slope[i];
      double rest = 1 / (1 + odds);
      double mean = odds * rest;

      out->mean[i] = mean;
      out->rest[i] = rest;
      out->slope[i] = mean * rest;
      out->bend[i] = mean * rest * (rest - mean);
    }
}

const GfLink gf_link_logit = {
  .id = "logit",
  .title = N_ ("Logit"),
  .r_name = "logit",
  .written = "logit(#)",
  .ratio = GF_RATIO_ODDS,
  .apply = apply_logit,
  .invert = invert_logit,
};

static double
apply_probit (double mean)
{
  return gf_normal_quantile (mean, GF_TAIL_LOWER);
}

GF_VECTORISED static void
invert_probit (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  double z[GF_BLOCK], tails[GF_BLOCK];

  clamp (eta, n, -PROBIT_LIMIT, PROBIT_LIMIT, z);
  for (gsize i = 0; i < n; i++)
    {
      out->mean[i] = fabs (z[i]) * M_SQRT1_2;
      out->bend[i] = -0.5 * z[i] * z[i];
    }
  gf_vector_erfc (out->mean, n, tails);
  gf_vector_exp (out->bend, n, out->slope);
  for (gsize i = 0; i < n; i++)
    {
      double small = 0.5 * tails[i], large = 1 - small;

      out->mean[i] = z[i] < 0 ? small : large;
      out->rest[i] = z[i] < 0 ? large : small;
      out->slope[i] *= 0.5 * M_2_SQRTPI * M_SQRT1_2;
      out->bend[i] = -z[i] * out->slope[i];
    }
}

const GfLink gf_link_probit = {
  .id = "probit",
  .title = N_ ("Probit"),
  .r_name = "probit",
  .written = "probit(#)",
  .apply = apply_probit,
  .invert = invert_probit,
};

static double
apply_cloglog (double mean)
{
  return log (-log1p (-mean));
}

GF_VECTORISED static void
invert_cloglog (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  double hazard[GF_BLOCK];

  clamp (eta, n, -LOG_LIMIT, CLOGLOG_LIMIT, out->bend);
  gf_vector_exp (out->bend, n, hazard);
  for (gsize i = 0; i < n; i++)
    out->bend[i] = -hazard[i];
  gf_vector_exp (out->bend, n, out->rest);
  for (gsize i = 0; i < n; i++)
    {
      double h = hazard[i];
      double series = h * (1 - h / 2 * (1 - h / 3 * (1 - h / 4)));

      out->mean[i] = h < 1e-3 ? series : 1 - out->rest[i];
      out->slope[i] = h * out->rest[i];
      out->bend[i] = out->slope[i] * (1 - h);
    }
}

const GfLink gf_link_cloglog = {
  .id = "cloglog",
  .title = N_ ("Complementary log-log"),
  .r_name = "cloglog",
  .written = "log(−log(1 − #))",
  .apply = apply_cloglog,
  .invert = invert_cloglog,
};

static double
apply_cauchit (double mean)
{
  return tan (G_PI * (mean - 0.5));
}

static void
invert_cauchit (const double *restrict eta, gsize n, GfMeans *restrict out)
{
  for (gsize i = 0; i < n; i++)
    {
      double small = atan (1 / fabs (eta[i])) / G_PI;
      double spread = 1 + eta[i] * eta[i];

      out->mean[i] = eta[i] < 0 ? small : 1 - small;
      out->rest[i] = eta[i] < 0 ? 1 - small : small;
      out->slope[i] = 1 / (G_PI * spread);
      out->bend[i] = -2 * eta[i] * out->slope[i] / spread;
    }
}

const GfLink gf_link_cauchit = {
  .id = "cauchit",
  .title = N_ ("Cauchit"),
  .r_name = "cauchit",
  .written = "cauchit(#)",
  .apply = apply_cauchit,
  .invert = invert_cauchit,
};

double
gf_link_get_mean (const GfLink *self, double eta, double *slope)
{
  GfMeans means;

  if (isnan (eta))
    set_mean (&means, 0, eta, eta, eta);
  else
    self->invert (&eta, 1, &means);
  if (slope != NULL)
    *slope = means.slope[0];
  return means.mean[0];
}
