#pragma once

#include "table/gf-column.h"

struct _GfColumn
{
  char *name;
  GfColumnType type;
  gsize n_rows;
  GBytes *bytes;
  GPtrArray *levels; /* NULL unless the type is GF_COLUMN_CATEGORY. */
  GBytes *bounds;    /* NULL, or a GfCellBound in a byte for each row. */
  char *refusal;
  GfCaseWeight case_weight;
  gboolean ordered;
  char *label, *unit;

  /* Filled in on first use. */
  gsize n_missing_plus_one;
  GfColumnSummary *summary;
};

/* For a maker that has counted the missing cells anyway, before it shares the column. */
void gf_column_set_n_missing (GfColumn *self, gsize n_missing);

/* Days from 1970 in the ISO form, with the time of day if there is one. */
char *gf_column_dup_date_text (double days);
