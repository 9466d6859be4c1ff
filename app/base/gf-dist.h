/* Densities, tails and quantiles, from Rmath: GSL's go wrong at large degrees of freedom.
 * For a count, the lower tail is P(X <= x) and the upper tail P(X > x). */
#pragma once

typedef enum
{
  GF_TAIL_UPPER,
  GF_TAIL_LOWER,
} GfTail;

double gf_normal_log_density (double x);
double gf_normal_tail (double x, GfTail tail);
double gf_normal_quantile (double p, GfTail tail);

double gf_t_log_density (double x, double nu);
double gf_t_tail (double x, double nu, GfTail tail);
double gf_t_quantile (double p, double nu, GfTail tail);

double gf_chi_square_log_density (double x, double nu);
double gf_chi_square_tail (double x, double nu, GfTail tail);
double gf_chi_square_quantile (double p, double nu, GfTail tail);

double gf_f_log_density (double x, double nu1, double nu2);
double gf_f_tail (double x, double nu1, double nu2, GfTail tail);
double gf_f_quantile (double p, double nu1, double nu2, GfTail tail);

/* Of the studentised range of @n_means. NAN on less than 2 df. */
double gf_range_tail (double x, double n_means, double nu);
double gf_range_quantile (double upper_tail, double n_means, double nu);

double gf_gamma_log_density (double x, double shape, double scale);
double gf_gamma_tail (double x, double shape, double scale, GfTail tail);
double gf_gamma_quantile (double p, double shape, double scale, GfTail tail);

double gf_beta_log_density (double x, double a, double b);
double gf_beta_tail (double x, double a, double b, GfTail tail);
double gf_beta_quantile (double p, double a, double b, GfTail tail);

double gf_binomial_log_density (double x, double trials, double risk);
double gf_binomial_tail (double x, double trials, double risk, GfTail tail);
double gf_binomial_quantile (double p, double trials, double risk, GfTail tail);

double gf_poisson_log_density (double x, double mean);
double gf_poisson_tail (double x, double mean, GfTail tail);

double gf_negbin_log_density (double x, double theta, double mean);
double gf_negbin_tail (double x, double theta, double mean, GfTail tail);

/* Logarithms of the tails, for evidence too strong for a double. */
double gf_normal_log_tail (double x, GfTail tail);
double gf_chi_square_log_tail (double x, double nu, GfTail tail);

/* Rmath prints its warnings on standard output. The build sends those calls here. */
int gf_dist_drop_warning (void);
