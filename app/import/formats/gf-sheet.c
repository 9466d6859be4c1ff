#include "import/formats/gf-sheet.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-spool.h"
#include "import/gf-choices.h"
#include "import/text/gf-text-table.h"

#include <glib/gi18n.h>

#define LINE_SEPARATOR "\xe2\x80\xa8"
#define LONGEST_ROW ((gsize) 256 << 20)

/* A merged cell, as it goes on down its column. */
typedef struct
{
  char *field;
  gsize n_rows;
} Carry;

struct _GfSheet
{
  GfReading *reading;
  GfSpool *spool;
  char mark;
  GString *line, *field;
  gsize n_fields, n_filled; /* Of the line. */
  GArray *carries;          /* By column. */

  gsize n_lines, n_rows, width, breadth;
  gsize n_without_result;
};

static void
clear_carry (gpointer carry)
{
  g_free (((Carry *) carry)->field);
}

GfSheet *
gf_sheet_new (GfReading *reading)
{
  GfSheet *self = g_new0 (GfSheet, 1);
  g_auto (GfChoices) choices = { 0 };

  gf_choices_init (&choices, reading->options, NULL);
  self->reading = reading;
  self->spool = gf_spool_new ();
  self->mark = choices.decimal == GF_WAY_COMMA ? ',' : '.';
  self->line = g_string_new (NULL);
  self->field = g_string_new (NULL);
  self->carries = g_array_new (FALSE, TRUE, sizeof (Carry));
  g_array_set_clear_func (self->carries, clear_carry);
  return self;
}

void
gf_sheet_free (GfSheet *self)
{
  gf_spool_free (self->spool);
  g_string_free (self->line, TRUE);
  g_string_free (self->field, TRUE);
  g_array_unref (self->carries);
  g_free (self);
}

/* A line break becomes the line separator of Unicode, which keeps lines and rows in step. */
static void
write_text (GString *field, const char *text)
{
  g_string_append_c (field, '"');
  for (; *text != '\0'; text++)
    if (*text == '\n' || *text == '\r')
      g_string_append (field, LINE_SEPARATOR);
    else if (*text == '"')
      g_string_append (field, "\"\"");
    else
      g_string_append_c (field, *text);
  g_string_append_c (field, '"');
}

static void
write_number (GString *field, const char *text, char mark)
{
  char *point;

  if (text[strspn (text, G_CSET_DIGITS "+-.eE")] != '\0')
    {
      write_text (field, text);
      return;
    }

  /* Excel stores 1.1 as 1.1000000000000001, which would show if the column held labels. */
  if (strstr (text, "00000000") != NULL || strstr (text, "99999999") != NULL)
    g_string_append (field, gf_format_exact (g_ascii_strtod (text, NULL)).text);
  else
    g_string_append (field, text);

  if ((point = strchr (field->str, '.')) == NULL)
    return;
  *point = mark;
  /* With a fourth decimal, 1.234 can never be taken for a thousand and more. */
  if (strspn (point + 1, G_CSET_DIGITS) == 3 && point[4] == '\0' && point - field->str <= 4
      && field->str[field->str[0] == '-'] != '0')
    g_string_append_c (field, '0');
}

static void
append_field (GfSheet *self, gsize column, const char *field)
{
  for (gsize i = MAX (self->n_fields, 1); i <= column; i++)
    g_string_append_c (self->line, '\t');
  g_string_append (self->line, field);
  self->n_fields = column + 1;
  self->n_filled++;
}

/* Fills in the merged cells that reach into this row, up to @column. */
static void
append_carries (GfSheet *self, gsize column)
{
  for (gsize i = self->n_fields; i < MIN (column, self->carries->len); i++)
    {
      Carry *carry = &g_array_index (self->carries, Carry, i);

      if (carry->n_rows > 0 && self->line->len < LONGEST_ROW)
        append_field (self, i, carry->field);
    }
}

static gboolean
add_cell (GfSheet *self, const GfSheetCell *cell, GError **error)
{
  if (!gf_reading_check_shape (self->reading, 0, cell->column + cell->n_repeats, error))
    return FALSE;
  if (cell->column < self->n_fields)
    return gf_reading_refuse_damaged (self->reading, _ ("cells out of order"), error);

  g_string_truncate (self->field, 0);
  if (cell->kind == GF_SHEET_NUMBER)
    write_number (self->field, cell->text, self->mark);
  else
    write_text (self->field, cell->text);
  if (strlen (cell->text) > GF_MAX_CELL_BYTES
      || self->line->len + cell->n_repeats * self->field->len > LONGEST_ROW)
    return gf_reading_refuse_long_cell (self->reading, self->n_lines + 1, error);

  append_carries (self, cell->column);
  for (gsize i = 0; i < cell->n_repeats; i++)
    append_field (self, cell->column + i, self->field->str);
  if (cell->n_merged > 0)
    {
      g_array_set_size (self->carries, MAX (self->carries->len, cell->column + 1));
      clear_carry (&g_array_index (self->carries, Carry, cell->column));
      g_array_index (self->carries, Carry, cell->column) =
          (Carry){ g_strdup (self->field->str), cell->n_merged + 1 };
    }
  return TRUE;
}

void
gf_sheet_add_cell (GfSheet *self, GfXml *xml, const GfSheetCell *cell)
{
  GError *error = NULL;

  if (cell->kind == GF_SHEET_NO_RESULT)
    self->n_without_result++;
  else if (*cell->text != '\0' && !add_cell (self, cell, &error))
    gf_xml_stop (xml, error);
}

static gboolean
skip_rows (GfSheet *self, gsize row, GError **error)
{
  gsize n_empty = row - self->n_lines;
  g_autofree char *lines = n_empty > 0 ? g_strnfill (n_empty, '\n') : NULL;

  self->n_lines = row;
  return n_empty == 0 || gf_spool_write (self->spool, lines, n_empty, error);
}

static gboolean
write_rows (GfSheet *self, gsize row, gsize n_repeats, GError **error)
{
  guint64 size = gf_spool_get_size (self->spool) + (guint64) n_repeats * (self->line->len + 1);

  if (row < self->n_lines)
    return gf_reading_refuse_damaged (self->reading, _ ("rows out of order"), error);
  if (!gf_reading_check_shape (self->reading, row + n_repeats - 1, 0, error)
      || !gf_reading_check_unpacked (self->reading, size, error))
    return FALSE;

  g_string_append_c (self->line, '\n');
  if (self->reading->preview)
    n_repeats = MIN (n_repeats, 2 * GF_PREVIEW_BYTES / self->line->len + 1);
  if (!skip_rows (self, row, error))
    return FALSE;
  for (; self->n_lines < row + n_repeats; self->n_lines++)
    if (!gf_progress_check (self->reading->progress, error)
        || !gf_spool_write (self->spool, self->line->str, self->line->len, error))
      return FALSE;

  self->n_rows += n_repeats;
  self->width = MAX (self->width, self->n_fields);
  self->breadth = MAX (self->breadth, self->n_filled);
  return TRUE;
}

void
gf_sheet_end_row (GfSheet *self, GfXml *xml, gsize row, gsize n_repeats)
{
  GError *error = NULL;

  if (self->n_fields > 0)
    {
      append_carries (self, G_MAXSIZE);
      if (!write_rows (self, row, n_repeats, &error)
          || (self->reading->preview && gf_spool_get_size (self->spool) > 2 * GF_PREVIEW_BYTES))
        gf_xml_stop (xml, error);
    }

  for (guint i = 0; i < self->carries->len; i++)
    {
      Carry *carry = &g_array_index (self->carries, Carry, i);

      carry->n_rows -= MIN (carry->n_rows, n_repeats);
    }
  g_string_truncate (self->line, 0);
  self->n_fields = self->n_filled = 0;
}

gsize
gf_sheet_get_n_rows (const GfSheet *self)
{
  return self->n_rows;
}

gsize
gf_sheet_get_breadth (const GfSheet *self)
{
  return self->breadth;
}

GfTable *
gf_sheet_make_table (GfSheet *self, GError **error)
{
  g_autoptr (GfSource) text = gf_spool_finish (self->spool, self->reading->source, error);

  if (self->n_without_result > 0)
    gf_reading_report (
        self->reading,
        gf_finding_new (
            "unreadable-cells", GF_SEVERITY_CAUTION,
            ngettext ("%s formula was saved without its result, and counts as missing. "
                      "Open the file in a spreadsheet program and save it again.",
                      "%s formulas were saved without their results, and count as "
                      "missing. Open the file in a spreadsheet program and save it again.",
                      self->n_without_result),
            gf_format_count ((double) self->n_without_result).text));
  if (self->carries->len > 0)
    gf_reading_report (self->reading,
                       gf_finding_new ("merged-cells", GF_SEVERITY_NOTE,
                                       _ ("A cell that is merged over several rows gives its "
                                          "value to each of them.")));
  return text != NULL ? gf_text_table_read_sheet (self->reading, text, self->width, error) : NULL;
}
