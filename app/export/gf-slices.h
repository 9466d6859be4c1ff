/* Fits a table to a page: wraps its text and, where that is not enough, splits it into slices that
 * each repeat the first column. */
#pragma once

#include "doc/gf-tabular.h"

typedef struct
{
  guint n_columns;
  guint *columns;
  double *widths; /* Gaps included. */
  double width;
  gboolean small; /* It is set at GF_SMALL_TYPE of the usual size. */
} GfSlice;

#define GF_SMALL_TYPE 0.84

/* Lengths are in any one unit. */
typedef struct
{
  double available;
  double digit; /* The width of one. */
  double gap;   /* Between columns. */
  double least; /* Narrower tables are widened to this. */

  /* The width of @text on one line; if NULL, a digit's for each character, and more for bold. */
  double (*measure) (const char *text, gboolean strong, gpointer data);
  gpointer data;
} GfTextMeasurer;

/* An array of GfSlice. */
GArray *gf_slices_new (const GfTabular *table, const GfTextMeasurer *ruler);

/* How many places of a terminal @text takes. */
guint gf_text_count_places (const char *text);

/* The same, but in smaller type if that keeps the table in one piece. */
GArray *gf_slices_new_shrinking (const GfTabular *table, const GfTextMeasurer *ruler);
