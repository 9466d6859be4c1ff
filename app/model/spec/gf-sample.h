/* Which rows of a table are used, and why the others are not. Immutable. */
#pragma once

#include "base/gf-row-set.h"
#include "model/spec/gf-spec.h"

typedef struct _GfSample GfSample;

/* The rows that pass @where, are not @excluded (either may be NULL), are complete for all the
 * specs, and have no weight, frequency or number of trials of 0. Refuses a column that is not
 * usable, and a sample with no rows. */
GfSample *gf_sample_new (GfTable *table, GfSpec *const *specs, guint n_specs, const GfExpr *where,
                         const GfRowSet *excluded, GfProgress *progress, GError **error);

/* The rows of @self at the given positions, which never fall. */
GfSample *gf_sample_new_subset (GfSample *self, const guint32 *positions, gsize n_positions);

GfSample *gf_sample_ref (GfSample *self);
void gf_sample_unref (GfSample *self);

GfTable *gf_sample_get_table (const GfSample *self);
gsize gf_sample_get_n_rows (const GfSample *self);

/* The table rows, rising; NULL when every row is used. The bytes are those behind them. */
const guint32 *gf_sample_get_rows (const GfSample *self);
GBytes *gf_sample_get_bytes (const GfSample *self);
guint32 gf_sample_get_row (const GfSample *self, gsize position);

/* Whether both hold the same rows. */
gboolean gf_sample_equal (const GfSample *a, const GfSample *b);

/* The columns whose missing cells cost rows, costliest first, ended by NULL. */
const char *const *gf_sample_get_incomplete_columns (const GfSample *self);

/* The guint32 table rows that are left out only because they count 0 times. */
const GArray *gf_sample_get_weightless (const GfSample *self);

/* "rows-dropped", once for each cause. */
const GPtrArray *gf_sample_get_findings (const GfSample *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSample, gf_sample_unref)
