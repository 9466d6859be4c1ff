/* One typed, immutable column. Missing is NAN among numbers and GF_NO_LEVEL among codes. */
#pragma once

#include "base/gf-error.h"

typedef struct _GfColumn GfColumn;

typedef enum
{
  GF_COLUMN_NUMBER,
  GF_COLUMN_DATE, /* Numbers that count days from 1970-01-01. */
  GF_COLUMN_CATEGORY,
} GfColumnType;

#define GF_NO_LEVEL (-1)

/* @values holds doubles, finite or NAN; @codes holds gint32 positions in @levels, which are in
 * their final order. Both take a reference to the bytes and copy the strings. */
GfColumn *gf_column_new_numbers (const char *name, GfColumnType type, GBytes *values);
GfColumn *gf_column_new_categories (const char *name, GBytes *codes, const char *const *levels,
                                    guint n_levels);

/* The same values as categories, one for each distinct value, in rising order. */
GfColumn *gf_column_new_as_categories (GfColumn *column, GError **error);

GfColumn *gf_column_ref (GfColumn *self);
void gf_column_unref (GfColumn *self);

const char *gf_column_get_name (const GfColumn *self);
GfColumnType gf_column_get_type (const GfColumn *self);
gsize gf_column_get_n_rows (const GfColumn *self);
gsize gf_column_get_n_missing (const GfColumn *self);

/* Each is NULL for a column of the other kind; the bytes are those behind whichever is not. */
const double *gf_column_get_numbers (const GfColumn *self);
const gint32 *gf_column_get_codes (const GfColumn *self);
GBytes *gf_column_get_bytes (const GfColumn *self);

guint gf_column_get_n_levels (const GfColumn *self);
const char *gf_column_get_level (const GfColumn *self, guint code);

gboolean gf_column_is_missing (const GfColumn *self, gsize row);

/* The cell as people read it, or NULL if it is missing. */
char *gf_column_dup_text (const GfColumn *self, gsize row);

/* Refuses a column that waits for a decision, such as what "<0.05" or 03/02/2023 stands for. */
gboolean gf_column_check_usable (const GfColumn *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfColumn, gf_column_unref)
