/* What each column that a model reads is like in the rows that were fitted: the values at which its
 * effect is shown, and those at which it is held. All depend on the rows alone, never on the link.
 */
#pragma once

#include "assess/effects/gf-reference-grid.h"
#include "base/gf-options.h"

/* These go by column: a number's step, the two ends for a bent term, the value at which a column is
 * held, and the level that the others are compared with. */
extern const GfParam gf_param_per, gf_param_from, gf_param_to, gf_param_at, gf_param_control;

/* For gf_param_at: a category is averaged over, as it is at first. */
#define GF_ALL_LEVELS "(all)"

typedef struct
{
  const GfPredictor *predictor;
  GfColumn *column; /* Lent by the table. */
  const char *name;

  /* The levels that occur; or for a number, its distinct quartiles, rounded. */
  guint n;
  double *values;
  GStrv levels;    /* NULL for a number. */
  guint reference; /* The model's own, among the levels. */

  /* For numbers. All but the first four are round. */
  double least, most, mean;
  double least_positive;    /* Only if none is negative. */
  double low, middle, high; /* The quartiles; or the range, if those meet. */
  double step;              /* The power of ten that is near its standard deviation. */
  double grain;             /* The least difference that is worth showing. */
  gboolean is_whole;
} GfGridColumn;

typedef struct
{
  GArray *predictors; /* GfPredictor, in the same order. */
  guint n;
  GfGridColumn *columns;
} GfGridColumns;

/* Lent by the fit. */
const GfGridColumns *gf_fit_get_grid_columns (const GfFit *fit, GfProgress *progress,
                                              GError **error);

/* NULL if the model does not read it. */
const GfGridColumn *gf_grid_columns_find (const GfGridColumns *self, const char *name);

/* What the user chose for the column in @param, or else @fallback. */
double gf_grid_column_get_number (const GfGridColumn *self, const GfOptions *options,
                                  const GfParam *param, double fallback);
guint gf_grid_column_get_level (const GfGridColumn *self, const GfOptions *options,
                                const GfParam *param, guint fallback);

/* The place of the row's level, or of the quartile nearest to it; 0 if @self is NULL. */
guint gf_grid_column_find_place (const GfGridColumn *self, guint32 row);

/* Cases or trials, without any survey weights; and the events, or the lifetimes that ended. */
typedef struct
{
  double n, events;
} GfLevelCount;

/* One for each level. Free it with g_free (). */
GfLevelCount *gf_grid_column_count_levels (const GfGridColumn *self, const GfFit *fit);

/* Refuses a choice in @param that its column cannot take, and that those two would pass over. */
gboolean gf_grid_columns_check (const GfGridColumns *self, const GfOptions *options,
                                const GfParam *param, GError **error);

double gf_grid_column_round (const GfGridColumn *self, double value);

static inline GfGridAxis
gf_grid_column_get_axis (const GfGridColumn *self)
{
  return (GfGridAxis){ self->predictor, self->values, self->n };
}
