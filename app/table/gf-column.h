/* One typed, immutable column. Missing is NAN among numbers and GF_NO_LEVEL among codes. */
#pragma once

#include "base/gf-progress.h"

typedef struct _GfColumn GfColumn;

typedef enum
{
  GF_COLUMN_NUMBER,
  GF_COLUMN_DATE, /* Numbers that count days from 1970-01-01. */
  GF_COLUMN_CATEGORY,
} GfColumnType;

/* A file may say that its rows are weighted by one of its columns. */
typedef enum
{
  GF_CASE_WEIGHT_NONE,
  GF_CASE_WEIGHT_FREQUENCY, /* Whole numbers, which count the cases that a row stands for. */
  GF_CASE_WEIGHT_RELATIVE,  /* Any others, such as a survey's. */
} GfCaseWeight;

/* What a number stands for, in a column with cells such as <0.05. */
typedef enum
{
  GF_CELL_AT_MOST = -1,
  GF_CELL_EXACT,
  GF_CELL_ABOVE,
} GfCellBound;

#define GF_NO_LEVEL (-1)

/* @values holds doubles, finite or NAN; @codes holds gint32 positions in @levels, which are in
 * their final order. Both take a reference to the bytes and copy the strings. */
GfColumn *gf_column_new_numbers (const char *name, GfColumnType type, GBytes *values);
GfColumn *gf_column_new_categories (const char *name, GBytes *codes, const char *const *levels,
                                    guint n_levels);

/* The same values as categories, one for each distinct value, in rising order. */
GfColumn *gf_column_new_as_categories (GfColumn *column, GError **error);

/* The same cells under another name; and the same cells, which gf_column_check_usable () refuses
 * with the message @refusal. Both share the data. */
GfColumn *gf_column_new_renamed (GfColumn *column, const char *name);
GfColumn *gf_column_new_undecided (GfColumn *column, const char *refusal);

/* Whether the levels are known to lie on a scale, in their order: because their words say so, or
 * the user did. Any other order is only that of a list. */
GfColumn *gf_column_new_ordered (GfColumn *column, gboolean ordered);
gboolean gf_column_is_ordered (const GfColumn *self);

/* The same cells, described for people. NULL or empty stands for none. */
GfColumn *gf_column_new_labelled (GfColumn *column, const char *label, const char *unit);

/* The cells in these @rows, which may repeat; and the first @n_rows cells, which it shares. */
GfColumn *gf_column_new_picked (const GfColumn *column, const guint32 *rows, gsize n_rows,
                                GError **error);
GfColumn *gf_column_new_head (const GfColumn *column, gsize n_rows);

/* Categories with each code c replaced by map[c], a position in @levels. */
GfColumn *gf_column_new_recoded (const GfColumn *column, const gint32 *map, const GPtrArray *levels,
                                 GError **error);

/* The same cells, as the weights of the rows or not. */
GfColumn *gf_column_new_case_weight (GfColumn *column, GfCaseWeight kind);
GfCaseWeight gf_column_get_case_weight (const GfColumn *self);

/* The same numbers, of which some are only bounds: @bounds has a GfCellBound in a byte for each
 * row. The second is NULL for any other column; the third refuses such a one, for all the uses that
 * would take its bounds for values. */
GfColumn *gf_column_new_bounded (GfColumn *column, GBytes *bounds);
const gint8 *gf_column_get_bounds (const GfColumn *self);
gboolean gf_column_check_exact (const GfColumn *self, GError **error);

GfColumn *gf_column_ref (GfColumn *self);
void gf_column_unref (GfColumn *self);

const char *gf_column_get_name (const GfColumn *self);
GfColumnType gf_column_get_type (const GfColumn *self);
gsize gf_column_get_n_rows (const GfColumn *self);
gsize gf_column_get_n_missing (const GfColumn *self);

/* Such as "Birth weight" and "g". Each is NULL if the column has none. */
const char *gf_column_get_label (const GfColumn *self);
const char *gf_column_get_unit (const GfColumn *self);

/* "Birth weight (g)": the label or else the name, and the unit unless that already ends with it. */
char *gf_column_dup_title (const GfColumn *self);

/* Each is NULL for a column of the other kind; the bytes are those behind whichever is not. */
const double *gf_column_get_numbers (const GfColumn *self);
const gint32 *gf_column_get_codes (const GfColumn *self);
GBytes *gf_column_get_bytes (const GfColumn *self);

guint gf_column_get_n_levels (const GfColumn *self);
const char *gf_column_get_level (const GfColumn *self, guint code);
const char *const *gf_column_get_levels (const GfColumn *self); /* Not ended by NULL. */

gboolean gf_column_is_missing (const GfColumn *self, gsize row);

/* Whether two columns of one type hold the same in @row. */
gboolean gf_column_has_same_cell (const GfColumn *a, const GfColumn *b, gsize row);

/* The cell as people read it, or NULL if it is missing. */
char *gf_column_dup_text (const GfColumn *self, gsize row);

/* Refuses a column that waits for a decision, such as what "<0.05" or 03/02/2023 stands for. */
gboolean gf_column_check_usable (const GfColumn *self, GError **error);

#define GF_SUMMARY_BINS 24
#define GF_MANY_DISTINCT 1000

typedef struct
{
  /* Exact for categories; numbers are counted only up to GF_MANY_DISTINCT. */
  gsize n_distinct;

  /* Numbers and dates. What is undefined is NAN. */
  double min, max, mean, sd;
  gboolean whole; /* No value has a fraction. */
  guint n_bins;   /* Equal bins from min to max; one for each value of a short run of integers. */
  guint32 bins[GF_SUMMARY_BINS];

  const guint32 *level_counts; /* Categories: the rows of each level. Else NULL. */
} GfColumnSummary;

/* Computed on first use, from any thread, in a pass or two over the rows. The second returns NULL
 * where the first would have to compute. */
const GfColumnSummary *gf_column_get_summary (const GfColumn *self);
const GfColumnSummary *gf_column_peek_summary (const GfColumn *self);

/* The exact number of distinct values, which may take a sort. */
gboolean gf_column_count_distinct (const GfColumn *self, gsize *count, GfProgress *progress,
                                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfColumn, gf_column_unref)
