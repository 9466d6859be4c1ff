/* Rmath's header claims names such as `df` and `beta`, so this is the only file to include it. */
#include "base/gf-dist.h"

#define MATHLIB_STANDALONE
#include <Rmath.h>

int
gf_dist_drop_warning (void)
{
  return 0;
}

double
gf_normal_log_density (double x)
{
  return dnorm (x, 0, 1, 1);
}

double
gf_normal_tail (double x, GfTail tail)
{
  return pnorm (x, 0, 1, tail == GF_TAIL_LOWER, 0);
}

double
gf_normal_quantile (double p, GfTail tail)
{
  return qnorm (p, 0, 1, tail == GF_TAIL_LOWER, 0);
}

double
gf_t_log_density (double x, double nu)
{
  return dt (x, nu, 1);
}

double
gf_t_tail (double x, double nu, GfTail tail)
{
  return pt (x, nu, tail == GF_TAIL_LOWER, 0);
}

double
gf_t_quantile (double p, double nu, GfTail tail)
{
  return qt (p, nu, tail == GF_TAIL_LOWER, 0);
}

double
gf_chi_square_log_density (double x, double nu)
{
  return dchisq (x, nu, 1);
}

double
gf_chi_square_tail (double x, double nu, GfTail tail)
{
  return pchisq (x, nu, tail == GF_TAIL_LOWER, 0);
}

double
gf_chi_square_quantile (double p, double nu, GfTail tail)
{
  return qchisq (p, nu, tail == GF_TAIL_LOWER, 0);
}

double
gf_f_log_density (double x, double nu1, double nu2)
{
  return df (x, nu1, nu2, 1);
}

double
gf_f_tail (double x, double nu1, double nu2, GfTail tail)
{
  return pf (x, nu1, nu2, tail == GF_TAIL_LOWER, 0);
}

double
gf_f_quantile (double p, double nu1, double nu2, GfTail tail)
{
  return qf (p, nu1, nu2, tail == GF_TAIL_LOWER, 0);
}

double
gf_range_tail (double x, double n_means, double nu)
{
  return ptukey (x, 1, n_means, nu, 0, 0);
}

double
gf_range_quantile (double upper_tail, double n_means, double nu)
{
  return qtukey (upper_tail, 1, n_means, nu, 0, 0);
}

double
gf_gamma_log_density (double x, double shape, double scale)
{
  return dgamma (x, shape, scale, 1);
}

double
gf_gamma_tail (double x, double shape, double scale, GfTail tail)
{
  return pgamma (x, shape, scale, tail == GF_TAIL_LOWER, 0);
}

double
gf_gamma_quantile (double p, double shape, double scale, GfTail tail)
{
  return qgamma (p, shape, scale, tail == GF_TAIL_LOWER, 0);
}

double
gf_beta_log_density (double x, double a, double b)
{
  return dbeta (x, a, b, 1);
}

double
gf_beta_tail (double x, double a, double b, GfTail tail)
{
  return pbeta (x, a, b, tail == GF_TAIL_LOWER, 0);
}

double
gf_beta_quantile (double p, double a, double b, GfTail tail)
{
  return qbeta (p, a, b, tail == GF_TAIL_LOWER, 0);
}

double
gf_binomial_log_density (double x, double trials, double risk)
{
  return dbinom (x, trials, risk, 1);
}

double
gf_binomial_tail (double x, double trials, double risk, GfTail tail)
{
  return pbinom (x, trials, risk, tail == GF_TAIL_LOWER, 0);
}

double
gf_binomial_quantile (double p, double trials, double risk, GfTail tail)
{
  return qbinom (p, trials, risk, tail == GF_TAIL_LOWER, 0);
}

double
gf_poisson_log_density (double x, double mean)
{
  return dpois (x, mean, 1);
}

double
gf_poisson_tail (double x, double mean, GfTail tail)
{
  return ppois (x, mean, tail == GF_TAIL_LOWER, 0);
}

double
gf_negbin_log_density (double x, double theta, double mean)
{
  return dnbinom_mu (x, theta, mean, 1);
}

double
gf_negbin_tail (double x, double theta, double mean, GfTail tail)
{
  return pnbinom_mu (x, theta, mean, tail == GF_TAIL_LOWER, 0);
}

double
gf_normal_log_tail (double x, GfTail tail)
{
  return pnorm (x, 0, 1, tail == GF_TAIL_LOWER, 1);
}

double
gf_chi_square_log_tail (double x, double nu, GfTail tail)
{
  return pchisq (x, nu, tail == GF_TAIL_LOWER, 1);
}
