#include "import/cells/gf-assembly.h"

#include "base/gf-parallel.h"
#include "import/cells/gf-tidy.h"
#include "import/cells/gf-typing.h"

#include <glib/gi18n.h>

/* Below this many cells, starting threads costs more than it saves. */
#define FEW_CELLS 20000

typedef gboolean (*ColumnFunc) (guint index, gpointer data, GError **error);

typedef struct
{
  ColumnFunc func;
  gpointer data;
  guint n_columns, per_task;
  GError **errors;
} Round;

typedef struct
{
  GfReading *reading;
  GPtrArray *columns;
  gboolean quoted;
} Tidying;

static char *
tidy_name (const char *name)
{
  g_autofree char *copy = g_strdup (name != NULL ? name : "");

  gf_tidy_spaces (copy);
  return g_utf8_normalize (g_strdelimit (copy, "\n", ' '), -1, G_NORMALIZE_NFC);
}

static void
report_names (GfReading *reading, GPtrArray *names, gboolean repeats)
{
  g_autofree char *list = NULL;
  GfFinding *finding;

  if (names->len == 0)
    return;

  list = gf_tidy_list ((const char *const *) names->pdata, names->len);
  finding = gf_finding_new (
      "renamed-columns", GF_SEVERITY_NOTE,
      repeats ? ngettext ("A column with the same name as another is now called %s.",
                          "Columns with the same name as another are now called %s.", names->len)
              : ngettext ("A column with no name is now called %s.",
                          "Columns with no name are now called %s.", names->len),
      list);
  for (guint i = 0; i < MIN (names->len, GF_MOST_LISTED); i++)
    gf_finding_add_column (finding, names->pdata[i]);
  gf_reading_report (reading, finding);
}

void
gf_assembly_name_columns (GfReading *reading, GPtrArray *columns, const char *const *names)
{
  /* Each name that is taken, with the last number that was put after it. */
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) repeats = g_ptr_array_new ();
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));

  /* Names as typed come first, so that a made-up one never displaces one. */
  for (guint i = 0; i < columns->len; i++)
    {
      GfCells *cells = columns->pdata[i];

      cells->name = tidy_name (names != NULL ? names[i] : NULL);
      cells->unnamed = *cells->name == '\0';
      if (cells->unnamed || g_hash_table_contains (taken, cells->name))
        g_array_append_val (pending, i);
      else
        g_hash_table_insert (taken, g_strdup (cells->name), GUINT_TO_POINTER (1));
    }

  for (guint i = 0; i < pending->len; i++)
    {
      guint index = g_array_index (pending, guint, i);
      GfCells *cells = columns->pdata[index];
      char *stem = cells->unnamed ? g_strdup_printf ("V%u", index + 1) : g_strdup (cells->name);
      guint number = GPOINTER_TO_UINT (g_hash_table_lookup (taken, stem));

      do
        {
          g_free (cells->name);
          cells->name = ++number == 1 ? g_strdup (stem) : g_strdup_printf ("%s_%u", stem, number);
        }
      while (g_hash_table_contains (taken, cells->name));
      g_hash_table_insert (taken, g_strdup (cells->name), GUINT_TO_POINTER (1));
      g_hash_table_insert (taken, stem, GUINT_TO_POINTER (number));
      if (!cells->unnamed)
        g_ptr_array_add (repeats, cells->name);
      cells->unnamed = cells->unnamed && names != NULL;
    }
  report_names (reading, repeats, TRUE);
}

static void
run_columns (gsize task, guint worker, gpointer data)
{
  const Round *round = data;

  for (gsize i = task * round->per_task; i < MIN ((task + 1) * round->per_task, round->n_columns);
       i++)
    if (!round->func (i, round->data, &round->errors[task]))
      return;
}

/* Runs @func for every column, on all cores. The error is that of the first column to have one. */
static gboolean
for_each_column (GfReading *reading, GPtrArray *columns, ColumnFunc func, gpointer data,
                 GError **error)
{
  gsize n_rows = 1, n_tasks;
  g_autofree GError **errors = g_new0 (GError *, columns->len);
  Round round = { func, data, columns->len, 0, errors };
  gboolean done;

  for (guint i = 0; i < columns->len; i++)
    n_rows = MAX (n_rows, ((GfCells *) columns->pdata[i])->n_rows);
  round.per_task = FEW_CELLS / n_rows + 1;
  n_tasks = (columns->len + round.per_task - 1) / round.per_task;

  done = gf_parallel_for (n_tasks, run_columns, &round, reading->progress, error);
  for (gsize task = 0; task < n_tasks; task++)
    if (errors[task] != NULL)
      {
        g_propagate_error (done ? error : NULL, errors[task]);
        done = FALSE;
      }
  return done;
}

static gboolean
tidy_column (guint index, gpointer data, GError **error)
{
  const Tidying *tidying = data;
  gboolean valid;

  return gf_cells_tidy (tidying->columns->pdata[index], tidying->quoted, &valid, error)
         && (valid || gf_reading_refuse_encoding (tidying->reading, error));
}

gboolean
gf_assembly_tidy (GfReading *reading, GPtrArray *columns, gboolean quoted, GError **error)
{
  Tidying tidying = { reading, columns, quoted };

  return for_each_column (reading, columns, tidy_column, &tidying, error);
}

static gboolean
type_column (guint index, gpointer data, GError **error)
{
  GfTyping *typing = &g_array_index ((GArray *) data, GfTyping, index);

  return typing->column != NULL || gf_typing_run (typing, error);
}

static char *
describe_style (GfStyle style, const char *list)
{
  switch (style)
    {
    case GF_STYLE_DECIMAL_COMMA:
      /* Translators: here and below, %s is a list of columns. */
      return g_strdup_printf (_ ("The comma is read as the decimal mark in %s."), list);
    case GF_STYLE_THOUSANDS:
      return g_strdup_printf (_ ("In %s, a mark before three digits is read as marking the "
                                 "thousands, not the decimals."),
                              list);
    case GF_STYLE_PERCENT:
      return g_strdup_printf (_ ("Percentages in %s keep their scale, so that 42%% is 42."), list);
    case GF_STYLE_DAY_FIRST:
      return g_strdup_printf (_ ("Dates in %s are read with the day first."), list);
    case GF_STYLE_MONTH_FIRST:
      return g_strdup_printf (_ ("Dates in %s are read with the month first."), list);
    case GF_STYLE_SHORT_YEAR:
      return g_strdup_printf (_ ("Years of two digits in %s are read as 1969 to 2068."), list);
    case GF_STYLE_MULTIPLIERS:
      return g_strdup_printf (_ ("In %s, endings such as k and M are read as thousands and "
                                 "millions."),
                              list);
    case GF_STYLE_DASH:
      return g_strdup_printf (_ ("In %s, a dash with a currency sign is read as zero."), list);
    default:
      return g_strdup_printf (_ ("The cells of %s are kept as labels, since they have leading "
                                 "zeros or too many digits for a number."),
                              list);
    }
}

static void
report_style (GfReading *reading, const GArray *typings, GfStyle style)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL, *text = NULL;
  gboolean dates = (style & (GF_STYLE_DAY_FIRST | GF_STYLE_MONTH_FIRST | GF_STYLE_SHORT_YEAR)) != 0;
  GfFinding *finding;

  for (guint i = 0; i < typings->len; i++)
    if ((g_array_index (typings, GfTyping, i).styles & style) != 0)
      g_ptr_array_add (names, g_array_index (typings, GfTyping, i).cells->name);
  if (names->len == 0)
    return;

  list = gf_tidy_list ((const char *const *) names->pdata, names->len);
  text = describe_style (style, list);
  finding = gf_finding_new (dates ? "date-format" : "number-format", GF_SEVERITY_NOTE, "%s", text);
  for (guint i = 0; i < names->len; i++)
    g_ptr_array_add (finding->columns, g_strdup (names->pdata[i]));
  if (style == GF_STYLE_IDENTIFIERS && names->len == 1)
    gf_choices_set_fix (finding, _ ("Read as Numbers"),
                        GF_WORDS ("type", names->pdata[0], "number"));
  if (style == GF_STYLE_DAY_FIRST || style == GF_STYLE_MONTH_FIRST)
    gf_reading_set_used (reading, &gf_param_date_order,
                         gf_param_date_order.choices[style == GF_STYLE_MONTH_FIRST].id);
  gf_reading_report (reading, finding);
}

static GfTable *
gather_table (GfReading *reading, const GArray *typings, gsize n_rows, GError **error)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  g_autoptr (GPtrArray) unnamed = g_ptr_array_new ();

  for (guint i = 0; i < typings->len; i++)
    {
      const GfTyping *typing = &g_array_index (typings, GfTyping, i);

      /* A trailing separator, or a margin in a sheet, makes a column with nothing in it. */
      if (typing->cells->unnamed && gf_column_get_n_missing (typing->column) == n_rows
          && typing->findings->len == 0)
        continue;
      if (typing->cells->unnamed)
        g_ptr_array_add (unnamed, typing->cells->name);
      g_ptr_array_add (columns, typing->column);
      gf_findings_extend (reading->findings, typing->findings);
      gf_choices_record (&typing->settled, typing->cells->name, &reading->info->settings);
    }
  if (columns->len == 0 || n_rows == 0)
    {
      gf_reading_refuse_empty (reading, error);
      return NULL;
    }

  report_names (reading, unnamed, FALSE);
  for (GfStyle style = 1; style <= GF_STYLE_LAST; style <<= 1)
    report_style (reading, typings, style);
  gf_findings_sort (reading->findings);
  return gf_table_new ((GfColumn *const *) columns->pdata, columns->len, n_rows, reading->findings);
}

GfTable *
gf_assembly_make_table (GfReading *reading, GPtrArray *columns, GfWay decimal, GfRereadFunc reread,
                        gpointer data, GError **error)
{
  gsize n_rows = columns->len > 0 ? ((GfCells *) columns->pdata[0])->n_rows : 0;
  g_autoptr (GArray) typings = g_array_new (FALSE, TRUE, sizeof (GfTyping));
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();

  g_array_set_clear_func (typings, (GDestroyNotify) gf_typing_clear);
  g_array_set_size (typings, columns->len);
  for (guint i = 0; i < columns->len; i++)
    gf_typing_init (&g_array_index (typings, GfTyping, i), columns->pdata[i], reading, decimal);
  if (!for_each_column (reading, columns, type_column, typings, error))
    return NULL;

  for (guint i = 0; i < columns->len; i++)
    if (g_array_index (typings, GfTyping, i).column == NULL)
      g_ptr_array_add (wanted, columns->pdata[i]);
  if (wanted->len > 0
      && (!reread (wanted, data, error)
          || !for_each_column (reading, columns, type_column, typings, error)))
    return NULL;
  return gather_table (reading, typings, n_rows, error);
}
