#include "model/family/gf-stirling.h"

#include <math.h>

#define SERIES_FROM 10

/* The asymptotic series in Bernoulli numbers (Abramowitz and Stegun 6.1.41), and its derivatives.
 */
static GfStirling
sum_series (double x)
{
  static const double terms[] = { 1. / 12,   -1. / 360,      1. / 1260, -1. / 1680,
                                  1. / 1188, -691. / 360360, 1. / 156 };
  double inverse = 1 / x, square = inverse * inverse;
  GfStirling sum = { 0, 0, 0 };

  for (int k = G_N_ELEMENTS (terms) - 1; k >= 0; k--)
    {
      double power = 2 * k + 1;

      sum.value = sum.value * square + terms[k];
      sum.first = sum.first * square - power * terms[k];
      sum.second = sum.second * square + power * (power + 1) * terms[k];
    }
  return (GfStirling){ sum.value * inverse, sum.first * inverse, sum.second * inverse };
}

GfStirling
gf_stirling (double x)
{
  double product = 1, first = 0, second = 0, z, log_z, log_ratio;
  GfStirling far;

  if (!(x < SERIES_FROM))
    return sum_series (x);

  /* Γ (x) = Γ (z) / (x (x + 1) ... (z - 1)); the product carries its own two derivatives. */
  for (int k = 0; k < SERIES_FROM; k++)
    {
      second = second * (x + k) + 2 * first;
      first = first * (x + k) + product;
      product *= x + k;
    }
  first *= x / product;
  second = first * first - second * x / product * x;
  z = x + SERIES_FROM;
  far = sum_series (z);
  log_z = log (z);
  log_ratio = log_z - log (x);

  return (GfStirling){
    far.value + (x - 0.5) * log_ratio + SERIES_FROM * (log_z - 1) - log (product),
    (far.first - 0.5) * x / z + x * log_ratio + 0.5 - first,
    (far.second + z + 0.5) * (x / z) * (x / z) - x - 0.5 + second,
  };
}

GfRising
gf_rising (double y, double theta, GfStirling at_theta)
{
  GfStirling at_sum = gf_stirling (theta + y);
  double share = theta / (theta + y), logged = log1p (y / theta);
  double excess = theta * gf_log1p_less_x (y / theta, logged);
  double half = 0.5 * y / (theta + y);
  double first = excess + share * at_sum.first - at_theta.first;

  return (GfRising){
    excess + (y - 0.5) * logged + at_sum.value - at_theta.value,
    first + half,
    first + 2 * half * y - half * share + share * share * at_sum.second - at_theta.second,
  };
}
