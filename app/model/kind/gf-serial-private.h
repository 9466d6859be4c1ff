#pragma once

#include "model/kind/gf-kind.h"
#include "model/kind/gf-serial.h"
#include "model/likelihood/gf-autoregression.h"
#include "model/random/gf-grouping.h"

/* The fit's structure. */
typedef struct
{
  GfSeries *series;
  GfGroupings *groupings;   /* Of the random term, or NULL; */
  const GfDesign *effects;  /* and its design. */
  GfGroups stretches;       /* Without one: the series, or stretches of a few. */
  const GfGroups *clusters; /* Its groups, or those. */
} GfSerialStructure;

/* Its results. The arrays go by position in the sample. */
typedef struct
{
  GfSerialSummary summary;
  double *correlations; /* With the row before. */
  double *foretold;     /* The share of the error that the row before gives away. */

  guint q;          /* Working effects; with none, all that follows is NULL. */
  double *factor;   /* L, of their covariance. */
  double *loadings; /* A and B, each rows x q: the groups take A B' of a whitened vector. */
  double *shares;
} GfSerialResults;

/* Works out the results for each row and group, and adds the groups' effects to the fit's. */
gboolean gf_serial_describe_rows (GfFit *fit, GfObjective *objective, const double *parameters);
void gf_serial_results_free (gpointer data);

/* The kind's members of these names. */
void gf_serial_condition (const GfFit *fit, gsize i, GfOutcome *outcome);
gboolean gf_serial_absorb (const GfFit *fit, double *column, GfProgress *progress, GError **error);
gpointer gf_serial_find_absorbed_shares (gpointer data, GfProgress *progress, GError **error);
gboolean gf_serial_mend_rows (const GfFit *fit, GfRowValues which, double *values,
                              GfProgress *progress, GError **error);
void gf_serial_draw (const GfFit *fit, gsl_rng *rng, double *y);
