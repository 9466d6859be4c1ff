/* The columns that models read, and made-up rows of them to predict at, for curves and for the
 * means of groups. A value is a number, or a category's code. */
#pragma once

#include "model/fit/gf-fit.h"

typedef struct
{
  GfColumn *column;     /* Lent by the table. */
  gboolean only_offset; /* No term reads it. */
  gboolean as_number;   /* Some model takes it as a number. */
  gboolean as_factor;   /* Some model takes it as levels. */
  gboolean as_levels;   /* That, or it has only two values. */
} GfPredictor;

/* Adds the fit's columns to an array of GfPredictor, or notes a new use of one that is there. */
void gf_predictors_add_fit (GArray *predictors, const GfFit *fit);

const GfPredictor *gf_predictors_find (const GArray *predictors, const char *name);

double gf_predictor_get_value (const GfPredictor *self, guint32 row);

/* The table row that has the median, or the commonest level, among the rows at the @positions of
 * the fit's sample; with NULL, among all of it. Of very many numbers, a few thousand are read. */
guint32 gf_predictor_find_typical (const GfPredictor *self, const GfFit *fit,
                                   const GArray *positions);

/* A predictor's values as categories, with a row of the sample to stand for each. */
typedef struct
{
  GfColumn *column;
  GPtrArray *names; /* Lent by the column. */
  guint32 *rows;    /* GF_NO_ROW for a level that the sample lacks. */
} GfLevelRows;

GfLevelRows *gf_level_rows_new (const GfPredictor *predictor, const GfSample *sample,
                                GError **error);
void gf_level_rows_free (GfLevelRows *self);

/* A predictor that varies over a grid. */
typedef struct
{
  const GfPredictor *predictor;
  const double *values;
  gsize n;
} GfGridAxis;

/* A column of @n rows, in which each of the axis's values fills @run rows in turn. */
GfColumn *gf_grid_axis_make_column (const GfGridAxis *axis, gsize run, gsize n);

/* A row for each combination of the values of the @axes, the first varying fastest; with no axes,
 * one row. Any other predictor i stays at @held[i]. gf_fit_predict () takes the table. */
GfTable *gf_reference_grid_new (const GArray *predictors, const double *held,
                                const GfGridAxis *axes, guint n_axes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfLevelRows, gf_level_rows_free)
