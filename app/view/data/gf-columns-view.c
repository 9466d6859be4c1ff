/* A line for each column: its type, its missing cells, and its range or its levels. */
#include "base/gf-format.h"
#include "base/gf-parallel.h"
#include "view/data/gf-data-views.h"

#include <glib/gi18n.h>
#include <math.h>

/* The window and reports stop here; the command line describes everything, and exactly. */
#define MOST_COLUMNS 100
#define MOST_ROWS_TO_SORT 100000
#define MOST_LEVELS_NAMED 4

typedef struct
{
  const GfViewContext *context;
  gboolean complete;
  gsize *n_distinct; /* 0 where there are too many to be worth counting. */
} Census;

static void
count_column (gsize index, guint worker, gpointer data)
{
  const Census *census = data;
  const GfColumn *column = gf_table_get_column (census->context->table, index);
  gboolean quick = gf_column_get_summary (column)->n_distinct < GF_MANY_DISTINCT
                   || gf_column_get_type (column) == GF_COLUMN_CATEGORY
                   || gf_column_get_n_rows (column) <= MOST_ROWS_TO_SORT;

  if (!(quick || census->complete)
      || !gf_column_count_distinct (column, &census->n_distinct[index], census->context->progress,
                                    NULL))
    census->n_distinct[index] = 0;
}

static void
add_headings (GfNode *table)
{
  gf_node_add_column (table, "name", _ ("Column"));
  gf_node_add_column (table, "type", _ ("Type"));
  gf_node_add_column (table, "missing", _ ("Missing"));
  gf_node_add_column (table, "distinct", _ ("Distinct"));
  gf_node_add_column (table, NULL, _ ("Values"));
  gf_node_add_column (table, "levels", NULL);
  gf_node_add_column (table, "min", NULL);
  gf_node_add_column (table, "max", NULL);
  gf_node_add_column (table, "mean", _ ("Mean"));
  gf_node_explain (gf_node_add_column (table, "sd", _ ("SD")),
                   _ ("The standard deviation: how far the values typically lie from their mean."),
                   NULL);
}

static GfCell
name_type (GfColumnType type)
{
  if (type == GF_COLUMN_CATEGORY)
    return gf_cell_named ("category", _ ("Category"));
  return type == GF_COLUMN_DATE ? gf_cell_named ("date", _ ("Date"))
                                : gf_cell_named ("number", _ ("Number"));
}

static void
add_levels (GfNode *row, const GfColumn *column, gboolean for_program)
{
  guint n_levels = gf_column_get_n_levels (column);
  guint n_listed = for_program ? n_levels : MIN (n_levels, MOST_LEVELS_NAMED);
  g_autofree const char **levels = g_new0 (const char *, n_listed + 1);
  g_autofree char *list = NULL;

  for (guint i = 0; i < n_listed; i++)
    levels[i] = gf_column_get_level (column, i);
  list = gf_format_list (levels, n_levels, MOST_LEVELS_NAMED);
  gf_node_add_cell (row, gf_cell_text (g_strdelimit (list, "\n", ' ')));
  gf_node_add_cell (row, for_program ? gf_cell_texts (levels, n_levels) : gf_cell_none ());
}

static GfText
format_end (const GfColumn *column, double value)
{
  if (gf_column_get_type (column) == GF_COLUMN_DATE)
    return gf_format_date (value);

  /* No more decimals than the value has. */
  for (int decimals = 0, scale = 1; decimals < 4; decimals++, scale *= 10)
    if (round (value * scale) / scale == value)
      return gf_format_fixed (value, decimals);
  return gf_format_number (value, 4);
}

static void
add_range (GfNode *row, const GfColumn *column, gboolean for_program)
{
  const GfColumnSummary *summary = gf_column_get_summary (column);
  gboolean as_date = gf_column_get_type (column) == GF_COLUMN_DATE && !for_program;
  /* Translators: the smallest and the largest value of a column. */
  g_autofree char *range = g_strdup_printf (_ ("%s to %s"), format_end (column, summary->min).text,
                                            format_end (column, summary->max).text);
  GfText mean_date = gf_format_date (summary->mean);

  gf_node_add_cell (row, isnan (summary->min) ? gf_cell_none () : gf_cell_text (range));
  gf_node_add_cell (row, gf_cell_none ());
  gf_node_add_cell (row, gf_cell_number (summary->min));
  gf_node_add_cell (row, gf_cell_number (summary->max));
  gf_node_add_cell (row, as_date ? gf_cell_text (mean_date.text) : gf_cell_number (summary->mean));
  gf_node_add_cell (row,
                    gf_cell_note (gf_cell_number (summary->sd), as_date ? _ ("In days.") : NULL));
}

static void
add_column (GfNode *table, const Census *census, guint index)
{
  const GfColumn *column = gf_table_get_column (census->context->table, index);
  gboolean for_program = census->context->audience == GF_AUDIENCE_PROGRAM;
  gboolean counted = census->n_distinct[index] >= gf_column_get_summary (column)->n_distinct;
  /* Translators: a count of distinct values, as in “1,000 or more”. */
  g_autofree char *many =
      g_strdup_printf (_ ("%s or more"), gf_format_count (GF_MANY_DISTINCT).text);
  GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (gf_column_get_name (column)),
                                 name_type (gf_column_get_type (column)),
                                 gf_cell_count ((double) gf_column_get_n_missing (column)),
                                 counted ? gf_cell_count ((double) census->n_distinct[index])
                                         : gf_cell_text (many));

  if (gf_column_get_type (column) == GF_COLUMN_CATEGORY)
    add_levels (row, column, for_program);
  else
    add_range (row, column, for_program);
}

static GfNode *
build_columns (const GfViewContext *context, GError **error)
{
  guint n_columns = gf_table_get_n_columns (context->table);
  gsize n_rows = gf_table_get_n_rows (context->table);
  gboolean complete =
      context->audience == GF_AUDIENCE_TERMINAL || context->audience == GF_AUDIENCE_PROGRAM;
  guint n_shown = complete ? n_columns : MIN (n_columns, MOST_COLUMNS);
  g_autofree gsize *n_distinct = g_new0 (gsize, n_shown + 1);
  Census census = { context, complete, n_distinct };
  GfNode *block, *table;

  if (!gf_parallel_for (n_shown, count_column, &census, context->progress, error))
    return NULL;

  block = gf_node_new (NULL, NULL);
  table = gf_node_add_table (block, "/columns", _ ("Columns"));
  gf_node_set_caption (table,
                       ngettext ("Over the file’s %s row", "Over all the file’s %s rows", n_rows),
                       gf_format_count ((double) n_rows).text);
  add_headings (table);
  for (guint i = 0; i < n_shown; i++)
    add_column (table, &census, i);
  if (n_shown < n_columns)
    /* Translators: two counts. */
    gf_node_add_note (table, _ ("These are the first %s of %s columns."),
                      gf_format_count (n_shown).text, gf_format_count (n_columns).text);
  return block;
}

const GfView gf_view_columns = {
  .id = "columns",
  .title = N_ ("Summary of the columns"),
  .section = "columns",
  .detail = TRUE,
  .build = build_columns,
};
