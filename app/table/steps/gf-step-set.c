/* The step that corrects one cell. */
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "table/steps/gf-step-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define SECONDS_A_DAY 86400.0

static guint32
parse_row (const char *text)
{
  guint64 row;

  return g_ascii_string_to_unsigned (text, 10, 1, GF_MAX_ROWS, &row, NULL) ? (guint32) row - 1
                                                                           : GF_NO_ROW;
}

double
gf_step_parse_number (const char *text)
{
  char *end;
  double value = g_ascii_strtod (text, &end);

  return end > text && *end == '\0' && isfinite (value) && strpbrk (text, "xX") == NULL
             ? value
             : (double) NAN;
}

static double
parse_date (const char *text)
{
  g_autofree char *whole = g_strconcat (text, strchr (text, ':') != NULL ? "" : " 00:00:00", NULL);
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (whole, utc);

  return time != NULL ? (double) g_date_time_to_unix (time) / SECONDS_A_DAY : (double) NAN;
}

/* The column's cells, with the one in @row replaced by the @size bytes at @cell. */
static GBytes *
replace_cell (const GfColumn *column, guint32 row, gconstpointer cell, gsize size, GError **error)
{
  gsize n_rows = gf_column_get_n_rows (column);
  char *cells = gf_memory_alloc (n_rows, size, error);

  if (cells == NULL)
    return NULL;
  memcpy (cells, g_bytes_get_data (gf_column_get_bytes (column), NULL), n_rows * size);
  memcpy (cells + row * size, cell, size);
  return g_bytes_new_take (cells, n_rows * size);
}

static GfColumn *
set_number (const GfColumn *column, guint32 row, const char *text, GError **error)
{
  GfColumnType type = gf_column_get_type (column);
  gboolean is_date = type == GF_COLUMN_DATE;
  const gint8 *old = gf_column_get_bounds (column);
  GfCellBound bound = old == NULL ? GF_CELL_EXACT : (text[0] == '>') - (text[0] == '<');
  double value = text[0] == '\0' ? (double) NAN
                 : is_date       ? parse_date (text)
                                 : gf_step_parse_number (text + (bound != GF_CELL_EXACT));
  g_autoptr (GBytes) bytes = NULL, bounds = NULL;
  g_autoptr (GfColumn) numbers = NULL;

  if (text[0] != '\0' && isnan (value))
    {
      g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                   /* Translators: a column, and what was typed. */
                   is_date ? _ ("“%s” holds dates, and “%s” is not one. Write it as 2024-03-31.")
                           /* Translators: a column, and what was typed. */
                           : _ ("“%s” holds numbers, and “%s” is not one. Type a number, or leave "
                                "the cell empty."),
                   gf_column_get_name (column), text);
      return NULL;
    }
  if ((bytes = replace_cell (column, row, &value, sizeof value, error)) == NULL)
    return NULL;
  numbers = gf_column_new_numbers (gf_column_get_name (column), type, bytes);
  if (old == NULL)
    return g_steal_pointer (&numbers);
  bounds = g_bytes_new (old, gf_column_get_n_rows (column));
  ((gint8 *) g_bytes_get_data (bounds, NULL))[row] = (gint8) bound;
  return gf_column_new_bounded (numbers, bounds);
}

/* Forgets the level @code if no cell has it any more, as when a misspelling has been mended. */
static void
drop_unused_level (gint32 *codes, gsize n_rows, gint32 code, GPtrArray *levels)
{
  for (gsize row = 0; row < n_rows; row++)
    if (codes[row] == code)
      return;

  for (gsize row = 0; row < n_rows; row++)
    codes[row] -= codes[row] > code;
  g_ptr_array_remove_index (levels, (guint) code);
}

static GfColumn *
set_level (const GfColumn *column, guint32 row, const char *text, GError **error)
{
  g_autoptr (GPtrArray) levels = g_ptr_array_new ();
  g_autoptr (GBytes) bytes = NULL;
  gint32 old = gf_column_get_codes (column)[row];
  gint32 code = gf_step_lookup_level (column, text);

  for (guint i = 0; i < gf_column_get_n_levels (column); i++)
    g_ptr_array_add (levels, (char *) gf_column_get_level (column, i));
  if (code == GF_NO_LEVEL && text[0] != '\0')
    {
      /* At the end, where it cannot change the reference level. */
      code = (gint32) levels->len;
      g_ptr_array_add (levels, (char *) text);
    }

  if ((bytes = replace_cell (column, row, &code, sizeof code, error)) == NULL)
    return NULL;
  if (old != GF_NO_LEVEL)
    drop_unused_level ((gint32 *) g_bytes_get_data (bytes, NULL), gf_column_get_n_rows (column),
                       old, levels);
  return gf_column_new_categories (gf_column_get_name (column), bytes,
                                   (const char *const *) levels->pdata, levels->len);
}

static GfColumn *
apply_set (const GfStepInput *input, GError **error)
{
  guint32 row = parse_row (input->words[1]);

  if (row >= gf_table_get_n_rows (input->table))
    {
      g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("The table has no row %s."),
                   input->words[1]);
      return NULL;
    }
  if (!gf_column_check_usable (input->column, error))
    return NULL;
  if (gf_column_get_type (input->column) == GF_COLUMN_CATEGORY)
    return set_level (input->column, row, input->words[2], error);
  return set_number (input->column, row, input->words[2], error);
}

static char *
describe_set (const char *const *words)
{
  if (words[2][0] == '\0')
    /* Translators: a column, and a row number. */
    return g_strdup_printf (_ ("“%s” was made missing in row %s."), words[0], words[1]);
  /* Translators: a column, a row's number, and the new value. */
  return g_strdup_printf (_ ("“%s” was corrected in row %s to “%s”."), words[0], words[1],
                          words[2]);
}

static void
get_set_effect (const char *const *words, GfStepEffect *effect)
{
  effect->row = parse_row (words[1]);
  effect->is_for_data = TRUE;
}

char *
gf_step_dup_for_row (const char *step, guint32 row)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);
  g_autofree char *number = g_strdup_printf ("%u", row + 1);

  return gf_step_new (words[0], words[1], number, words[3], NULL);
}

const GfStepKind gf_step_set = {
  .verb = "set",
  .least_words = 3,
  .most_words = 3,
  .apply = apply_set,
  .describe = describe_set,
  .get_effect = get_set_effect,
};
