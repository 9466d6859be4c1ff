#include "model/categories/gf-frequency-column.h"

#include <math.h>

/* A table of counts has few columns. */
#define MOST_COLUMNS 12

/* In English, German and Spanish, whatever the user's language. */
static const char *const sure_names[] = { "freq",       "frequency", "frequencies", "häufigkeit",
                                          "frecuencia", "frequenz",  NULL };
static const char *const likely_names[] = {
  "n",     "count",  "counts", "number", "total",    "observed", "cases",
  "tally", "anzahl", "fälle",  "casos",  "recuento", "cantidad", NULL,
};

static gboolean
is_named (const GfColumn *column, const char *const *names)
{
  g_autofree char *name = g_utf8_strdown (gf_column_get_name (column), -1);

  return g_strv_contains (names, name);
}

static gboolean
holds_counts (const GfColumn *column)
{
  const GfColumnSummary *summary = gf_column_get_summary (column);
  double n_rows = (double) gf_column_get_n_rows (column);
  gboolean numbers_rows = summary->max - summary->min == n_rows - 1 && summary->min <= 1
                          && (double) summary->n_distinct == fmin (n_rows, GF_MANY_DISTINCT);

  return summary->whole && summary->min >= 0 && summary->max > 1 && !numbers_rows;
}

/* How many rows there would be with one for each combination of the other columns' values. A
 * column with a value for each row only names them, unless it stands alone. */
static double
count_combinations (const GfTable *table, const GfColumn *counts, gboolean with_numbers)
{
  double product = 1;

  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);
      gsize n_distinct = gf_column_get_summary (column)->n_distinct;

      if (column == counts
          || (n_distinct == gf_table_get_n_rows (table) && gf_table_get_n_columns (table) > 2))
        continue;
      product *= with_numbers || gf_column_get_type (column) == GF_COLUMN_CATEGORY
                     ? (double) n_distinct
                     : HUGE_VAL;
    }
  return product;
}

const GfColumn *
gf_frequency_column_find (const GfSpec *spec, const GfTable *table)
{
  g_auto (GStrv) used = gf_spec_list_columns (spec);
  double n_rows = (double) gf_table_get_n_rows (table);

  if (spec->freq != NULL || spec->sampling != NULL || gf_table_get_n_columns (table) > MOST_COLUMNS)
    return NULL;
  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);
      gboolean is_likely = is_named (column, likely_names);
      double combinations;

      if (gf_column_get_type (column) != GF_COLUMN_NUMBER
          || g_strv_contains ((const char *const *) used, gf_column_get_name (column))
          || !holds_counts (column))
        continue;
      combinations = count_combinations (table, column, is_likely);
      if (is_named (column, sure_names) || combinations == n_rows
          || (is_likely
              && (combinations == 1 || (combinations > n_rows && combinations < 2 * n_rows))))
        return column;
    }
  return NULL;
}
