/* Immutable columns of one length, with distinct names. Rows count from 0. */
#pragma once

#include "base/gf-finding.h"
#include "table/gf-column.h"

typedef struct _GfTable GfTable;

/* Takes references to the columns and to the findings, which may be NULL. */
GfTable *gf_table_new (GfColumn *const *columns, guint n_columns, gsize n_rows,
                       const GPtrArray *findings);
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

/* What was guessed, skipped or merged on the way in. */
const GPtrArray *gf_table_get_findings (const GfTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfTable, gf_table_unref)
