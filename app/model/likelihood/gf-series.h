/* The rows of a sample, laid out as one or more series in time. Immutable. */
#pragma once

#include "model/spec/gf-sample.h"

typedef struct
{
  gsize n_rows;
  guint32 *order; /* The positions, series by series, and by time within each. */
  double *times;  /* In that order, counted in typical steps from the start of the series. */

  guint n_series;
  guint32 *starts; /* Of each series in that order, and the end. */
  gsize longest;   /* The most rows in one. */

  double step;        /* The median gap, in the column's units, */
  gboolean in_months; /* or for dates maybe in months. */
  double least, span; /* The shortest gap and the longest series, in steps. */
  gboolean is_whole;  /* Every gap is a whole number of steps, */
  gboolean is_even;   /* or even just one. */

  gboolean has_tie; /* Two rows of a series have the same time: */
  guint32 tie[2];   /* these rows of the table. */
} GfSeries;

/* Rows are in one series if they agree in @series, and in @outer, which has a code for each
 * position. Any may be NULL; without @time, the rows count off in their order. Neither column may
 * be missing in the sample. */
GfSeries *gf_series_new (const GfSample *sample, GfColumn *time, GfColumn *series,
                         const guint32 *outer, GfProgress *progress, GError **error);
void gf_series_free (GfSeries *self);

/* A cell's number, or its level's position. */
static inline double
gf_series_get_cell (const GfColumn *column, guint32 row)
{
  const double *numbers = gf_column_get_numbers (column);

  return numbers != NULL ? numbers[row] : gf_column_get_codes (column)[row];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSeries, gf_series_free)
