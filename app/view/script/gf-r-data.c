/* Users' names, labels and numbers, written so that R takes them for nothing else. */
#include "base/gf-format.h"
#include "view/script/gf-script-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE_LENGTH 96
#define LONGEST_NAME 60
#define ROWS_AT_A_TIME 65536

struct _GfRData
{
  const GfSample *sample;
  GPtrArray *columns; /* Lent by the table. */
  GHashTable *names;  /* From a column to its name in R. */
  GHashTable *taken;
  GPtrArray *made; /* Columns that the table lacks. */

  /* How far the file has been written, and the places of that column's levels. */
  guint column;
  gsize position;
  guint32 *places;
};

static const char *const reserved[] = {
  "if",    "else",        "repeat",   "while",         "function",    "for", "next",
  "in",    "TRUE",        "FALSE",    "NULL",          "Inf",         "NaN", "NA",
  "break", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_", NULL,
};

GfRData *
gf_r_data_new (const GfSample *sample)
{
  GfRData *self = g_new0 (GfRData, 1);

  self->sample = sample;
  self->columns = g_ptr_array_new ();
  self->made = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  self->names = g_hash_table_new (NULL, NULL);
  self->taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
gf_r_data_free (GfRData *self)
{
  g_ptr_array_unref (self->columns);
  g_ptr_array_unref (self->made);
  g_hash_table_unref (self->names);
  g_hash_table_unref (self->taken);
  g_free (self->places);
  g_free (self);
}

GfColumn *
gf_r_data_lookup (const GfRData *self, const char *column)
{
  return gf_table_lookup (gf_sample_get_table (self->sample), column);
}

/* Several packages trip over backticks, and R's idea of a letter depends on the locale. */
static char *
make_name (const GfRData *self, const char *column)
{
  g_autofree char *ascii = g_str_to_ascii (column, "C");
  g_autofree char *stem = g_strdup_printf (
      "%s%.*s", g_ascii_isalpha (*ascii) && !g_strv_contains (reserved, ascii) ? "" : "x_",
      LONGEST_NAME, g_strcanon (ascii, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".", '_'));
  char *name = g_strdup (stem);

  for (guint k = 2; g_hash_table_contains (self->taken, name) || g_strv_contains (reserved, name)
                    || (!g_str_equal (name, column) && gf_r_data_lookup (self, name) != NULL);
       k++)
    {
      g_free (name);
      name = g_strdup_printf ("%s_%u", stem, k);
    }
  return name;
}

static const char *
take_column (GfRData *self, GfColumn *found)
{
  char *name = g_hash_table_lookup (self->names, found);

  if (name == NULL)
    {
      name = make_name (self, gf_column_get_name (found));
      g_hash_table_add (self->taken, name);
      g_hash_table_insert (self->names, found, name);
      g_ptr_array_add (self->columns, found);
    }
  return name;
}

const char *
gf_r_data_get_name (GfRData *self, const char *column)
{
  return take_column (self, gf_r_data_lookup (self, column));
}

/* Adds one end of each row's interval to the data, missing where it is open. */
static const char *
add_ends (GfRData *self, const char *response, const char *side, const double *ends)
{
  gsize n_rows = gf_table_get_n_rows (gf_sample_get_table (self->sample));
  double *values = g_new0 (double, n_rows);
  g_autoptr (GBytes) bytes = g_bytes_new_take (values, n_rows * sizeof *values);
  g_autofree char *name = g_strconcat (response, side, NULL);
  GfColumn *column = gf_column_new_numbers (name, GF_COLUMN_NUMBER, bytes);

  for (gsize i = 0; i < gf_sample_get_n_rows (self->sample); i++)
    values[gf_sample_get_row (self->sample, i)] = isinf (ends[i]) ? (double) NAN : ends[i];
  g_ptr_array_add (self->made, column);
  return take_column (self, column);
}

char *
gf_r_dup_ends (GfRData *data, const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const char *name = gf_expr_get_columns (gf_fit_get_spec (fit)->response->expr)[0];
  const char *lower =
      add_ends (data, name, "_from", response->lower != NULL ? response->lower : response->y);

  return g_strjoin (", ", lower,
                    response->upper != NULL ? add_ends (data, name, "_to", response->upper) : lower,
                    NULL);
}

char *
gf_r_dup_survival (GfRData *data, const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfResponse *response = gf_fit_get_response (fit);
  const char *column = gf_expr_get_column (spec->response->expr);
  g_autofree char *y = gf_r_dup_expr (data, spec->response->expr), *condition = NULL, *ends = NULL;

  if (response->lower == NULL)
    return g_strdup_printf ("survival::Surv(%s)", y);
  if (column == NULL || gf_column_get_bounds (gf_r_data_lookup (data, column)) != NULL
      || spec->up_to != NULL || (spec->event != NULL) == (spec->at_most != NULL))
    return g_strdup_printf ("survival::Surv(%s, type = \"interval2\")",
                            ends = gf_r_dup_ends (data, fit));
  condition = gf_r_dup_expr (data, spec->event != NULL ? spec->event : spec->at_most);
  return g_strdup_printf (spec->event != NULL ? "survival::Surv(%s, %s)"
                                              : "survival::Surv(%s, !(%s), type = \"left\")",
                          y, condition);
}

static gboolean
is_visible (gunichar c)
{
  return (g_unichar_isprint (c) && !g_unichar_isspace (c)) || c == ' ' || c == 0xa0;
}

void
gf_r_write_string (const char *text, GString *out)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  g_string_append_c (out, '"');
  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c == '"' || c == '\\')
        g_string_append_c (out, '\\');
      if (is_visible (c))
        g_string_append_unichar (out, c);
      else
        g_string_append_printf (out, "\\U{%x}", c);
    }
  g_string_append_c (out, '"');
}

void
gf_r_write_comment (GString *out, const char *indent, const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autofree char *valid = NULL;
  gsize start = out->len;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  valid = g_utf8_make_valid (text, -1);

  g_string_append_printf (out, "%s# ", indent);
  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    if (*p == ' ' && out->len - start + strcspn (p + 1, " ") > LINE_LENGTH)
      {
        start = out->len;
        g_string_append_printf (out, "\n%s# ", indent);
      }
    else
      g_string_append_unichar (out, is_visible (g_utf8_get_char (p)) ? g_utf8_get_char (p) : ' ');
  g_string_append_c (out, '\n');
}

/* Writes the levels that are in use, and returns each one's place among them, counted from 1. */
static guint32 *
write_levels (const GfRData *self, const GfColumn *column, GString *out)
{
  guint32 *places = g_new0 (guint32, gf_column_get_n_levels (column) + 1);
  gsize start = out->len;
  guint32 n = 0;

  for (gsize i = 0; i < gf_sample_get_n_rows (self->sample); i++)
    places[gf_column_get_codes (column)[gf_sample_get_row (self->sample, i)] + 1] = 1;
  g_string_append (out, "c(");
  for (guint code = 0; code < gf_column_get_n_levels (column); code++)
    if (places[code + 1] != 0)
      {
        gboolean wraps = out->len - start > LINE_LENGTH * 2 / 3;

        start = wraps ? out->len : start;
        g_string_append (out, n == 0 ? "" : wraps ? ",\n    " : ", ");
        gf_r_write_string (gf_column_get_level (column, code), out);
        places[code + 1] = ++n;
      }
  g_string_append (out, "), ");
  return places;
}

static void
open_column (GfRData *self, const GfColumn *column, GString *out)
{
  const char *name = g_hash_table_lookup (self->names, column);
  gboolean numbers = gf_column_get_numbers (column) != NULL;

  if (self->column == 0)
    g_string_append (out, "numbers <- function(text) scan(text = text, quiet = TRUE)\n"
                          "categories <- function(levels, text) factor(numbers(text), "
                          "seq_along(levels), levels)\n"
                          "list2DF(list(\n");
  if (!g_str_equal (name, gf_column_get_name (column)))
    gf_r_write_comment (out, "  ", _ ("This is the column “%s”."), gf_column_get_name (column));
  if (gf_column_get_type (column) == GF_COLUMN_DATE)
    gf_r_write_comment (out, "  ", _ ("Dates, as days since 1970-01-01."));
  g_string_append_printf (out, "  %s = %s(", name, numbers ? "numbers" : "categories");
  g_free (self->places);
  self->places = numbers ? NULL : write_levels (self, column, out);
  g_string_append_c (out, '"');
}

GBytes *
gf_r_data_produce (gpointer data, GfProgress *progress)
{
  GfRData *self = data;
  gsize n_rows = gf_sample_get_n_rows (self->sample), start = 0;
  gsize first = self->position, end = MIN (first + ROWS_AT_A_TIME, n_rows);
  const GfColumn *column;
  GString *out;

  if (self->column == self->columns->len)
    return NULL;
  column = self->columns->pdata[self->column];
  out = g_string_new (NULL);
  if (first == 0)
    open_column (self, column, out);

  for (gsize i = first; i < end; i++)
    {
      guint32 row = gf_sample_get_row (self->sample, i);
      GfText value = { "NA" };

      if (!gf_column_is_missing (column, row))
        value = gf_format_exact (self->places == NULL
                                     ? gf_column_get_numbers (column)[row]
                                     : self->places[gf_column_get_codes (column)[row] + 1]);
      if (i == first || out->len - start + strlen (value.text) > LINE_LENGTH)
        {
          start = out->len;
          g_string_append (out, "\n   ");
        }
      g_string_append (g_string_append_c (out, ' '), value.text);
    }

  self->position = end < n_rows ? end : 0;
  if (end == n_rows)
    g_string_append (out, ++self->column < self->columns->len ? "\"),\n" : "\")\n))\n");
  return g_string_free_to_bytes (out);
}
