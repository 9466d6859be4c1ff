/* Tells a table that keeps one measurement in several columns, and so wants stacking. */
#pragma once

#include "table/gf-table.h"

typedef enum
{
  GF_WIDE_NONE,
  GF_WIDE_GROUPS, /* A column for each group. The cells of a row have nothing in common. */
  GF_WIDE_VISITS, /* A column for each visit or condition, and a row for each subject. */
} GfWideKind;

typedef struct
{
  GfWideKind kind;
  GPtrArray *columns; /* Lent by the table. Empty for GF_WIDE_NONE. */
  char *measure;      /* What their names say was measured, such as "weight"; or NULL. */
} GfWideTable;

/* Goes by the columns' names and summaries, and by where their missing cells are. */
GfWideTable gf_wide_table_recognise (const GfTable *table);
void gf_wide_table_clear (GfWideTable *self);

/* Sentences that suggest stacking, for any kind but GF_WIDE_NONE. */
char *gf_wide_table_describe (const GfWideTable *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfWideTable, gf_wide_table_clear)
