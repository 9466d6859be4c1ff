/* Immutable columns of one length, with distinct names. Rows count from 0. */
#pragma once

#include "base/gf-finding.h"
#include "table/gf-column.h"

typedef struct _GfTable GfTable;

/* Takes references to the columns and to the findings, which may be NULL. */
GfTable *gf_table_new (GfColumn *const *columns, guint n_columns, gsize n_rows,
                       const GPtrArray *findings);

/* The rows of @table, with other columns and findings. */
GfTable *gf_table_new_edited (const GfTable *table, GfColumn *const *columns, guint n_columns,
                              const GPtrArray *findings);

/* At most the first @n_rows rows, for a preview. It shares their cells, and has no findings. */
GfTable *gf_table_new_head (const GfTable *table, gsize n_rows);

GfTable *gf_table_ref (GfTable *self);
void gf_table_unref (GfTable *self);

gsize gf_table_get_n_rows (const GfTable *self);
guint gf_table_get_n_columns (const GfTable *self);
GfColumn *gf_table_get_column (const GfTable *self, guint index);

/* The column with exactly this name, or NULL. */
GfColumn *gf_table_lookup (const GfTable *self, const char *name);

/* Also accepts another letter case; refuses an unknown name and suggests the nearest. */
GfColumn *gf_table_find (const GfTable *self, const char *name, GError **error);

/* A column whose cells name the rows, or NULL. */
GfColumn *gf_table_get_label_column (const GfTable *self);

/* Stacking splits each row of the file into parts, of which there is 1 until then. A row's origin
 * is its row in the file times that number, plus its part: it stays the same when other rows come
 * or go. The setter is for the table's maker, and takes a guint32 for each row. */
guint32 gf_table_get_n_parts (const GfTable *self);
guint32 gf_table_get_origin (const GfTable *self, gsize row);
void gf_table_set_origins (GfTable *self, GBytes *origins, guint32 n_parts);

/* The column that weights the rows in every model, or NULL; and the code of the finding that says
 * so, whose fix stops it. */
GfColumn *gf_table_get_case_weight (const GfTable *self);
#define GF_FINDING_CASE_WEIGHT "case-weight"

/* What was guessed, skipped or merged on the way in. */
const GPtrArray *gf_table_get_findings (const GfTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfTable, gf_table_unref)
