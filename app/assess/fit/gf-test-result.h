/* A test statistic with the distribution that it is referred to. A plain value. */
#pragma once

#include <glib.h>

typedef enum
{
  GF_METHOD_NONE, /* There is no p-value, and the result gives the reason. */
  GF_METHOD_CHI_SQUARE,
  GF_METHOD_F,
  GF_METHOD_NORMAL,     /* Two-sided. */
  GF_METHOD_MIXTURE,    /* Half chi-square on df - 1, half on df: a parameter on its boundary. */
  GF_METHOD_MOMENTS,    /* A shifted and scaled chi-square with the statistic's own moments. */
  GF_METHOD_EXACT,      /* Every outcome is counted. Any draws only show the distribution. */
  GF_METHOD_SIMULATION, /* The share of simulated statistics that are at least as large. */
  GF_METHOD_BETA,       /* The lower tail of a beta distribution with the statistic's moments. */
  GF_METHOD_SHAPIRO_WILK,
  GF_METHOD_ANDERSON_DARLING,
} GfMethod;

/* The terms in which a test says how large a departure is, whatever its p-value. */
typedef enum
{
  GF_MISFIT_GAP,    /* Between data and model, beyond chance, in SDs of one observation. */
  GF_MISFIT_SPREAD, /* The excess of the variance, as a share of what the model allows. */
  GF_MISFIT_TREND,  /* The correlation of the squared residuals with the predictors. */
  GF_MISFIT_SHAPE,  /* The widest gap between two distribution functions. */
  GF_MISFIT_SERIAL, /* The correlation of residuals that are near in time. */
} GfMisfit;

/* One cell of a table of frequencies. */
typedef struct
{
  const char *name;
  double observed, expected;
} GfTestCell;

/* To Pearson's statistic. */
static inline double
gf_test_cell_get_contribution (const GfTestCell *self)
{
  return (self->observed - self->expected) * (self->observed - self->expected) / self->expected;
}

typedef struct
{
  GfMethod method;
  double statistic, df, df2, p; /* NAN where there is none. */
  const char *reason; /* Static and translated: why there is no p, or why this method; or NULL. */

  double shift, scale, shape; /* GF_METHOD_MOMENTS: shift + scale * chi-square (shape). */
  const double *draws;        /* GF_METHOD_SIMULATION: rising, and lent by the result's maker. */
  gsize n_draws;

  double misfit; /* Or NAN. */
  GfMisfit misfit_kind;
  gboolean is_aside; /* It rests on an order of the rows that may mean nothing. */

  const char *symbol;      /* Of the statistic, where the method does not imply it; or NULL. */
  const GfTestCell *cells; /* NULL, or the frequencies that it compares, lent by its maker. */
  gsize n_cells;
} GfTestResult;

GfTestResult gf_test_result_make (GfMethod method, double statistic, double df, double p);
GfTestResult gf_test_result_withheld (const char *reason);
GfTestResult gf_test_result_chi_square (double statistic, double df);
GfTestResult gf_test_result_f (double statistic, double df, double df2);
GfTestResult gf_test_result_normal (double z);
GfTestResult gf_test_result_mixture (double statistic, double df);
GfTestResult gf_test_result_moments (double statistic, double mean, double variance, double third);

/* Sorts @draws, which must outlive the result. */
GfTestResult gf_test_result_simulated (double statistic, double *draws, gsize n_draws);

/* Takes the p-value away, and keeps the statistic. */
void gf_test_result_withhold (GfTestResult *self, const char *reason);

/* Sets the misfit from a chi-square statistic's @excess over its mean, in @n observations. */
void gf_test_result_set_excess (GfTestResult *self, GfMisfit kind, double excess, double n);

/* "χ²", "F", "W"... */
const char *gf_test_result_get_symbol (const GfTestResult *self);

/* Whether it has a p-value that a verdict may rest on. */
gboolean gf_test_result_is_telling (const GfTestResult *self);

/* Whether the misfit is too small to matter, as it can be in a large sample with a small p. */
gboolean gf_test_result_is_slight (const GfTestResult *self);

/* The chance of @x or more, under a reference that was matched or simulated. */
double gf_test_result_get_tail (const GfTestResult *self, double x);

/* Whether the next two apply: not without a p-value, nor to the tests of normality. */
gboolean gf_test_result_has_reference (const GfTestResult *self);

/* The value that the reference exceeds with probability @tail, and its density at @x. */
double gf_test_result_get_quantile (const GfTestResult *self, double tail);
double gf_test_result_get_density (const GfTestResult *self, double x);

/* "chi-square", "F", "normal", "simulation", "none"... for JSON; and in words, translated. */
const char *gf_method_get_id (GfMethod method);
const char *gf_method_get_title (GfMethod method);
