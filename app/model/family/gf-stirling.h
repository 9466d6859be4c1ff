/* log Γ (x) = (x - ½) log x - x + ½ log 2π + δ (x). Likelihoods written with the small remainder δ
 * keep their digits where differences of log Γ would cancel, as when theta is very large. */
#pragma once

#include <glib.h>

#define GF_HALF_LOG_2PI 0.91893853320467274178

typedef struct
{
  double value;
  double first;  /* x δ' (x) */
  double second; /* x² δ'' (x) */
} GfStirling;

GfStirling gf_stirling (double x);

/* log (Γ (y + θ) / (Γ (θ) θ^y)), and its first two derivatives by log θ. */
typedef struct
{
  double value, first, second;
} GfRising;

GfRising gf_rising (double y, double theta, GfStirling at_theta);

/* log (1 + x) - x, given @logged = log (1 + x), without cancellation near 0. */
static inline double
gf_log1p_less_x (double x, double logged)
{
  double series =
      -x * x * (1. / 2 - x * (1. / 3 - x * (1. / 4 - x * (1. / 5 - x * (1. / 6 - x / 7)))));

  return x * x < 1e-5 ? series : logged - x;
}
