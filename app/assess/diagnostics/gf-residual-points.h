/* Residuals as points to plot. A row with a frequency gives a point for each copy, with its own
 * quantile residual; very many copies are thinned evenly. */
#pragma once

#include "assess/diagnostics/gf-residuals.h"

typedef struct
{
  gsize n;
  GBytes *values;     /* Doubles. */
  GBytes *rows;       /* guint32 table rows; NULL if point i is row i. */
  guint32 *positions; /* In the sample; NULL if point i is at position i. */
} GfResidualPoints;

GfResidualPoints *gf_residual_points_new (const GfFit *fit, const GfResidualKind *kind,
                                          const GfOptions *options, GfProgress *progress,
                                          GError **error);

/* The same for about @wanted rows picked at random, if there are many more. The fit then keeps
 * none. */
GfResidualPoints *gf_residual_points_new_few (const GfFit *fit, const GfResidualKind *kind,
                                              gsize wanted, const GfOptions *options,
                                              GfProgress *progress, GError **error);
void gf_residual_points_free (GfResidualPoints *self);

static inline const double *
gf_residual_points_get_values (const GfResidualPoints *self)
{
  return g_bytes_get_data (self->values, NULL);
}

static inline guint32
gf_residual_points_get_row (const GfResidualPoints *self, gsize i)
{
  return self->rows != NULL ? ((const guint32 *) g_bytes_get_data (self->rows, NULL))[i]
                            : (guint32) i;
}

/* A double for each point, from one for each row of the sample; and from a column, whose codes
 * become doubles. Handed over. */
GBytes *gf_residual_points_spread (const GfResidualPoints *self, GBytes *by_position);
GBytes *gf_residual_points_read_column (const GfResidualPoints *self, const GfColumn *column);

typedef struct
{
  double n, mean, sd, least, most; /* Of the values that are finite. */
} GfResidualPointsSummary;

GfResidualPointsSummary gf_residual_points_summarise (const GfResidualPoints *self);

/* For each point, the standard normal value that goes with its rank; NAN if it has no value. */
GBytes *gf_residual_points_dup_normal_scores (const GfResidualPoints *self, GfProgress *progress,
                                              GError **error);

/* Where the point with this normal @score should lie among @n standard normal values. The band is
 * wide enough to hold all the points of about 95% of samples. */
void gf_normal_band_get_ends (double n, double score, double *lower, double *upper);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfResidualPoints, gf_residual_points_free)
