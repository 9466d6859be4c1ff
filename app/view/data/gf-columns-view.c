/* A line for each column: its type, its missing cells, and its range or its levels. */
#include "base/gf-format.h"
#include "base/gf-memory.h"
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
  GPtrArray *columns;
  gboolean complete;
  gsize *n_distinct; /* 0 where there are too many to be worth counting. */
} Census;

static void
count_column (gsize index, guint worker, gpointer data)
{
  const Census *census = data;
  const GfColumn *column = census->columns->pdata[index];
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
  gf_node_add_cell (row, as_date ? gf_cell_text (mean_date.text)
                                 : gf_cell_note (gf_cell_number (summary->mean),
                                                 gf_column_get_bounds (column) != NULL
                                                     ? _ ("Here each bound counts as its limit.")
                                                     : NULL));
  gf_node_add_cell (row,
                    gf_cell_note (gf_cell_number (summary->sd), as_date ? _ ("In days.") : NULL));
}

static void
add_column (GfNode *table, const Census *census, guint index)
{
  const GfColumn *column = census->columns->pdata[index];
  const GfColumn *whole = gf_table_lookup (census->context->table, gf_column_get_name (column));
  gboolean for_program = census->context->audience == GF_AUDIENCE_PROGRAM;
  gboolean counted = census->n_distinct[index] >= gf_column_get_summary (column)->n_distinct;
  /* Translators: a count of distinct values, as in “1,000 or more”. */
  g_autofree char *many =
      g_strdup_printf (_ ("%s or more"), gf_format_count (GF_MANY_DISTINCT).text);
  GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (gf_column_get_name (column)),
                                 name_type (gf_column_get_type (column)),
                                 gf_cell_count ((double) gf_column_get_n_missing (whole)),
                                 counted ? gf_cell_count ((double) census->n_distinct[index])
                                         : gf_cell_text (many));

  if (gf_column_get_type (column) != GF_COLUMN_CATEGORY)
    add_range (row, column, for_program);
  else if (census->context->used_columns == NULL || census->context->n_models > 0)
    add_levels (row, column, for_program);
}

/* The cells of the rows that are used, with no level that only other rows have. */
static GfColumn *
take_rows (GfColumn *column, const GfSample *sample, GError **error)
{
  const double *numbers = gf_column_get_numbers (column);
  const gint32 *codes = gf_column_get_codes (column);
  gsize n = gf_sample_get_n_rows (sample), size = numbers != NULL ? sizeof *numbers : sizeof *codes;
  guint n_levels = gf_column_get_n_levels (column);
  g_autofree gint32 *places = g_new0 (gint32, n_levels + 1); /* From 1, as are their indices. */
  g_autoptr (GPtrArray) levels = g_ptr_array_new ();
  gpointer cells = gf_memory_alloc (n, size, error);
  g_autoptr (GBytes) bytes = cells != NULL ? g_bytes_new_take (cells, n * size) : NULL;

  if (cells == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    if (numbers != NULL)
      ((double *) cells)[i] = numbers[gf_sample_get_row (sample, i)];
    else
      places[codes[gf_sample_get_row (sample, i)] + 1] = 1;
  if (numbers != NULL)
    return gf_column_new_numbers (gf_column_get_name (column), gf_column_get_type (column), bytes);

  places[0] = 0;
  for (guint code = 0; code < n_levels; code++)
    if (places[code + 1] != 0)
      {
        g_ptr_array_add (levels, (gpointer) gf_column_get_level (column, code));
        places[code + 1] = (gint32) levels->len;
      }
  for (gsize i = 0; i < n; i++)
    ((gint32 *) cells)[i] = places[codes[gf_sample_get_row (sample, i)] + 1] - 1;
  return gf_column_new_categories (gf_column_get_name (column), bytes,
                                   (const char *const *) levels->pdata, levels->len);
}

/* A report describes the columns of its models; one with none describes all, but names no level. */
static gboolean
is_described (const GfViewContext *context, const GfColumn *column)
{
  gboolean described = context->used_columns == NULL || context->n_models == 0;

  for (guint i = 0; i < context->n_models && !described; i++)
    if (context->models[i].fit != NULL)
      {
        g_auto (GStrv) names = gf_spec_list_columns (gf_fit_get_spec (context->models[i].fit));

        described = g_strv_contains ((const char *const *) names, gf_column_get_name (column));
      }
  return described;
}

/* Takes the rows of @sample, unless that is NULL. Counts the columns that there are to describe. */
static gboolean
take_census (Census *census, const GfSample *sample, guint *n_columns, GError **error)
{
  const GfViewContext *context = census->context;

  for (guint i = 0; i < gf_table_get_n_columns (context->table); i++)
    {
      GfColumn *column = gf_table_get_column (context->table, i);

      if (!is_described (context, column) || (++*n_columns > MOST_COLUMNS && !census->complete))
        continue;
      column = sample != NULL && gf_sample_get_rows (sample) != NULL
                   ? take_rows (column, sample, error)
                   : gf_column_ref (column);
      if (column == NULL)
        return FALSE;
      g_ptr_array_add (census->columns, column);
    }
  return gf_parallel_for (census->columns->len, count_column, census, context->progress, error);
}

static GfNode *
build_columns (const GfViewContext *context, GError **error)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  g_autofree gsize *n_distinct = g_new0 (gsize, gf_table_get_n_columns (context->table) + 1);
  Census census = { context, columns,
                    context->audience == GF_AUDIENCE_TERMINAL
                        || context->audience == GF_AUDIENCE_PROGRAM,
                    n_distinct };
  const GfSample *sample = gf_view_context_get_sample (context);
  g_autoptr (GfSample) chosen = NULL;
  guint n_columns = 0;
  GfNode *block, *table;
  gsize n_rows;

  if (context->used_columns != NULL && sample == NULL
      && (sample = chosen = gf_sample_new (context->table, NULL, 0, context->where,
                                           context->excluded, context->progress, error))
             == NULL)
    return NULL;
  if (!take_census (&census, sample, &n_columns, error))
    return NULL;

  block = gf_node_new (NULL, NULL);
  table = gf_node_add_table (block, "/columns", _ ("Columns"));
  n_rows = sample != NULL ? gf_sample_get_n_rows (sample) : gf_table_get_n_rows (context->table);
  gf_node_set_caption (
      table,
      n_rows < gf_table_get_n_rows (context->table)
          ? ngettext ("Over the %s row used; missing cells are counted over all rows",
                      "Over the %s rows used; missing cells are counted over all rows", n_rows)
          : ngettext ("Over the table’s %s row", "Over all the table’s %s rows", n_rows),
      gf_format_count ((double) n_rows).text);
  add_headings (table);
  for (guint i = 0; i < columns->len; i++)
    add_column (table, &census, i);
  if (columns->len < n_columns)
    /* Translators: two counts. */
    gf_node_add_note (table, _ ("These are the first %s of %s columns."),
                      gf_format_count (columns->len).text, gf_format_count (n_columns).text);
  return block;
}

const GfView gf_view_columns = {
  .id = "columns",
  .title = N_ ("Summary of the columns"),
  .section = "columns",
  .detail = TRUE,
  .build = build_columns,
};
