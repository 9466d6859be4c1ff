/* The likelihood of Gaussian rows whose errors are correlated by rho ^ distance, perhaps on top of
 * one random term. Its parameters are those of the rows' own likelihood, then one for rho, then
 * those of the random term's covariance. */
#pragma once

#include "model/likelihood/gf-likelihood.h"
#include "model/likelihood/gf-series.h"

/* All of it is lent to the objective. */
typedef struct
{
  const GfSeries *series;

  /* Of the random term, or NULL. Each group's rows are together in the series' order. */
  const GfDesign *effects;
  const guint32 *of_row;
  gsize n_groups;
  gboolean correlated;
} GfSerialLayout;

/* Takes @rows over. If @restricted, the objective has REML's penalty too. */
GfObjective *gf_autoregression_new (GfLikelihood *rows, const GfSerialLayout *layout,
                                    gboolean restricted);

/* The correlation of errors that are @gap steps apart. */
double gf_autoregression_get_correlation (const GfObjective *self, const double *parameters,
                                          double gap);

/* Whether the correlation is as near to 1 or -1 as it may go. */
gboolean gf_autoregression_is_at_limit (const GfObjective *objective, const double *parameters);

/* The objective's value, without its derivatives. */
gboolean gf_autoregression_get_value (GfObjective *objective, const double *parameters,
                                      double *value);

/* The inverse of X' V⁻¹ X. Handed over. */
double *gf_autoregression_invert (GfObjective *objective, const double *parameters);

/* Writes L, lower or not, such that the working effects of a group have the covariance L L'. */
void gf_autoregression_get_factor (const GfObjective *objective, const double *parameters,
                                   double *out);

/* A row, less what the one before it foretells, and scaled so that its error has a variance of 1.
 */
typedef struct
{
  gsize position;
  double correlation; /* With the row before; 0 for the first of a series. */
  const double
      *x; /* The mean's working columns, a cell of no interest, and the effects' columns. */
  double residual;
} GfWhitenedRow;

typedef void (*GfWhitenedFunc) (const GfWhitenedRow *row, gpointer data);

/* Visits the rows that count, in the series' order. */
gboolean gf_autoregression_walk (GfObjective *objective, const double *parameters,
                                 GfWhitenedFunc visit, gpointer data);
