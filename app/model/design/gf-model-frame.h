/* The values of a formula's variables on some rows of a table. Nothing is copied but the results
 * of arithmetic. Immutable once made. */
#pragma once

#include "model/spec/gf-sample.h"

typedef struct
{
  const GfVariable *variable;
  GfColumn *column;      /* Over the whole table. */
  const double *numbers; /* One of these two is NULL. */
  const gint32 *codes;
  gint32 *levels; /* From a code plus one to the model's level, or GF_NO_LEVEL. */
} GfFrameColumn;

typedef struct
{
  gsize n_rows;
  GBytes *row_bytes;
  const guint32 *rows; /* NULL for all. */
  guint n_variables;
  GfFrameColumn *variables; /* In order of first appearance. */
  double *offset;           /* By position, or NULL. */
} GfModelFrame;

/* With a @sample, refuses a variable that is undefined on any of its rows. Without one, it covers
 * all of @table, and undefined values stay missing. The levels are left for the encoding. */
GfModelFrame *gf_model_frame_new (const GfFormula *formula, const GfTable *table,
                                  const GfSample *sample, GfProgress *progress, GError **error);

/* The rows of @frame at these positions, in this order. */
GfModelFrame *gf_model_frame_new_permuted (const GfModelFrame *frame, const guint32 *positions,
                                           GError **error);

/* Refuses a variable whose values differ by a @size that cannot be squared. */
gboolean gf_model_frame_check_magnitude (const GfVariable *variable, double size, GError **error);

GfModelFrame *gf_model_frame_ref (GfModelFrame *self);
void gf_model_frame_unref (GfModelFrame *self);

guint gf_model_frame_find (const GfModelFrame *self, const GfVariable *variable);

/* Replaces numbers by categories, one for each distinct value. */
gboolean gf_frame_column_make_categories (GfFrameColumn *values, GError **error);

static inline gsize
gf_model_frame_get_row (const GfModelFrame *self, gsize position)
{
  return self->rows != NULL ? self->rows[position] : position;
}

/* @expr over the sample's table; refused, with the rows, where it is undefined in the sample. */
GfColumn *gf_model_frame_evaluate (const GfExpr *expr, const GfSample *sample, GfProgress *progress,
                                   GError **error);

/* The same as doubles by position in the sample. Refuses text. */
GBytes *gf_model_frame_evaluate_numbers (const GfExpr *expr, const GfSample *sample,
                                         GfProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfModelFrame, gf_model_frame_unref)
