#include "import/formats/gf-sheet.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-spool.h"
#include "import/cells/gf-meaning.h"
#include "import/formats/gf-merges.h"
#include "import/gf-choices.h"
#include "import/text/gf-text-table.h"

#include <glib/gi18n.h>

#define LINE_SEPARATOR "\xe2\x80\xa8"
#define LONGEST_ROW ((gsize) 256 << 20)

/* Every column of the text costs memory for every row, so a longer run of empty columns is closed
 * up, and columns of one cell are left out once they would add this many empty ones. */
#define WIDEST_GAP 64
#define MOST_WASTED_CELLS 1e7

typedef struct
{
  gsize n_cells;
  gsize place; /* In the text, on a second reading. */

  /* Among its formulas that ask to be worked out again. */
  gboolean has_zero, has_result;
} Column;

/* What one reading of the cells gives. */
typedef struct
{
  gsize n_lines, n_rows, width, breadth;
  gsize n_without_result, n_recalculate, n_hidden, first_hidden, n_strays;
  gboolean has_carried;
} Tally;

struct _GfSheet
{
  GfReading *reading;
  gboolean first_rules;
  char mark;
  GArray *columns;
  GfMerges merges;
  gboolean has_gap;
  gboolean again;  /* This is the second reading, */
  gsize n_columns; /* which keeps so many columns. */

  GfSpool *spool;
  Tally tally;

  gsize row, n_repeats;
  gboolean hidden;
  GString *line, *field;
  gsize next_column, n_fields, n_filled; /* Of the line. */
};

GfSheet *
gf_sheet_new (GfReading *reading)
{
  GfSheet *self = g_new0 (GfSheet, 1);
  g_auto (GfChoices) choices = { 0 };

  gf_choices_init (&choices, reading->options, NULL);
  self->reading = reading;
  self->first_rules = gf_reading_has_first_rules (reading);
  self->mark = choices.decimal == GF_WAY_COMMA ? ',' : '.';
  self->columns = g_array_new (FALSE, TRUE, sizeof (Column));
  gf_merges_init (&self->merges);
  self->spool = gf_spool_new ();
  self->n_repeats = 1;
  self->line = g_string_new (NULL);
  self->field = g_string_new (NULL);
  return self;
}

void
gf_sheet_free (GfSheet *self)
{
  g_array_unref (self->columns);
  gf_merges_clear (&self->merges);
  gf_spool_free (self->spool);
  g_string_free (self->line, TRUE);
  g_string_free (self->field, TRUE);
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
write_field (GfSheet *self, const GfSheetCell *cell)
{
  g_string_truncate (self->field, 0);
  if (cell->kind == GF_SHEET_NUMBER)
    write_number (self->field, cell->text, self->mark);
  else if (cell->kind == GF_SHEET_ERROR && !self->first_rules
           && gf_meaning_of (cell->text).kind != GF_KIND_MISSING)
    write_text (self->field, "#N/A");
  else
    write_text (self->field, cell->text);
}

static Column *
get_column (const GfSheet *self, gsize column)
{
  return &g_array_index (self->columns, Column, column);
}

static void
append_field (GfSheet *self, gsize column, const char *field)
{
  gsize place = self->again ? get_column (self, column)->place : column;

  self->next_column = column + 1;
  if (self->again && column >= self->n_columns)
    {
      self->tally.n_strays += self->n_repeats;
      return;
    }
  if (!self->again)
    get_column (self, column)->n_cells += self->n_repeats;

  /* After a gap, the text of a first reading is of no use. */
  for (gsize i = MAX (self->n_fields, 1); i <= place && (self->again || !self->has_gap); i++)
    g_string_append_c (self->line, '\t');
  g_string_append (self->line, field);
  self->n_fields = place + 1;
  self->n_filled++;
}

/* Fills in the merged cells that reach into this row, up to @column. */
static void
append_carries (GfSheet *self, gsize column)
{
  const GArray *open = self->merges.open;

  for (guint i = gf_merges_find (&self->merges, self->next_column); i < open->len; i++)
    {
      const GfMerge *merge = &g_array_index (open, GfMerge, i);

      if (merge->left >= column || self->line->len >= LONGEST_ROW)
        break;
      if (merge->field != NULL && merge->left >= self->next_column)
        {
          append_field (self, merge->left, merge->field);
          self->tally.has_carried = TRUE;
        }
    }
}

/* A program that cannot calculate stores 0 for every formula, and asks the reader to do it. */
static gboolean
has_result (GfSheet *self, const GfSheetCell *cell)
{
  Column *column = get_column (self, cell->column);
  gboolean zero;

  if (!cell->recalculate || self->first_rules)
    return TRUE;

  zero = cell->text[strspn (cell->text, "0.")] == '\0';
  column->has_zero |= zero;
  column->has_result |= !zero;
  if (self->again && !column->has_result)
    return FALSE;
  self->tally.n_recalculate++;
  return TRUE;
}

void
gf_sheet_start_row (GfSheet *self, gsize row, gsize n_repeats, gboolean hidden)
{
  self->row = row;
  self->n_repeats = n_repeats;
  self->hidden = hidden;
  gf_merges_start_row (&self->merges, row);
}

void
gf_sheet_add_merge (GfSheet *self, gsize top, gsize left, gsize bottom, gsize right)
{
  if (!self->again)
    gf_merges_add (&self->merges, &(GfMerge){ top, left, bottom, right, NULL });
}

static gboolean
make_room (GfSheet *self, const GfSheetCell *cell, GError **error)
{
  gsize end = cell->column + cell->n_repeats;

  if (cell->column < self->next_column)
    return gf_reading_refuse_damaged (self->reading, _ ("cells out of order"), error);
  if (end <= self->columns->len)
    return TRUE;
  if (!gf_reading_check_shape (self->reading, 0, end, error))
    return FALSE;

  self->has_gap |= cell->column > self->columns->len + WIDEST_GAP && !self->first_rules;
  g_array_set_size (self->columns, end);
  return TRUE;
}

gboolean
gf_sheet_add_cell (GfSheet *self, const GfSheetCell *cell, GError **error)
{
  GfMerge *merge;
  gboolean covered;

  self->tally.n_without_result += cell->kind == GF_SHEET_NO_RESULT;
  if (cell->kind == GF_SHEET_NO_RESULT || *cell->text == '\0')
    return TRUE;
  if (!make_room (self, cell, error))
    return FALSE;

  merge = gf_merges_visit (&self->merges, cell->column, cell->column + cell->n_repeats - 1);
  covered = merge != NULL && (merge->top != self->row || merge->left != cell->column);
  if (covered && !self->first_rules)
    return TRUE;
  if (!has_result (self, cell))
    {
      self->tally.n_without_result++;
      return TRUE;
    }

  write_field (self, cell);
  if (strlen (cell->text) > GF_MAX_CELL_BYTES
      || self->line->len + cell->n_repeats * self->field->len > LONGEST_ROW)
    return gf_reading_refuse_long_cell (self->reading, self->row + 1, error);

  append_carries (self, cell->column);
  for (gsize i = 0; i < cell->n_repeats; i++)
    append_field (self, cell->column + i, self->field->str);
  if (merge != NULL && !covered && merge->field == NULL)
    merge->field = g_strdup (self->field->str);
  return TRUE;
}

static gboolean
skip_rows (GfSheet *self, GError **error)
{
  gsize n_empty = self->row - self->tally.n_lines;
  g_autofree char *lines = n_empty > 0 ? g_strnfill (n_empty, '\n') : NULL;

  self->tally.n_lines = self->row;
  return n_empty == 0 || gf_spool_write (self->spool, lines, n_empty, error);
}

static gboolean
write_rows (GfSheet *self, GError **error)
{
  Tally *tally = &self->tally;
  gsize n_repeats = self->n_repeats;
  guint64 size = gf_spool_get_size (self->spool) + (guint64) n_repeats * (self->line->len + 1);

  if (self->row < tally->n_lines)
    return gf_reading_refuse_damaged (self->reading, _ ("rows out of order"), error);
  if (!gf_reading_check_shape (self->reading, self->row + n_repeats - 1, 0, error)
      || !gf_reading_check_unpacked (self->reading, size, error))
    return FALSE;

  g_string_append_c (self->line, '\n');
  if (self->reading->preview)
    n_repeats = MIN (n_repeats, 2 * GF_PREVIEW_BYTES / self->line->len + 1);
  if (!skip_rows (self, error))
    return FALSE;
  for (; tally->n_lines < self->row + n_repeats; tally->n_lines++)
    if (!gf_progress_check (self->reading->progress, error)
        || !gf_spool_write (self->spool, self->line->str, self->line->len, error))
      return FALSE;

  if (self->hidden && tally->n_hidden == 0)
    tally->first_hidden = self->row;
  tally->n_hidden += self->hidden ? n_repeats : 0;
  tally->n_rows += n_repeats;
  tally->width = MAX (tally->width, self->n_fields);
  tally->breadth = MAX (tally->breadth, self->n_filled);
  return !self->reading->preview || gf_spool_get_size (self->spool) <= 2 * GF_PREVIEW_BYTES;
}

static void
clear_line (GfSheet *self)
{
  g_string_truncate (self->line, 0);
  self->next_column = self->n_fields = self->n_filled = 0;
}

gboolean
gf_sheet_end_row (GfSheet *self, GError **error)
{
  gboolean go_on = TRUE;

  if (self->n_fields > 0)
    {
      append_carries (self, G_MAXSIZE);
      go_on = write_rows (self, error);
    }
  clear_line (self);
  return go_on;
}

/* A header that was dragged to the edge of the sheet names thousands of columns with no data. */
static gsize
count_kept_columns (const GfSheet *self)
{
  gsize n_kept = self->columns->len, n_single = 0;

  for (; n_kept > 1 && get_column (self, n_kept - 1)->n_cells < 2; n_kept--)
    n_single += get_column (self, n_kept - 1)->n_cells;
  return (double) n_single * (double) self->tally.n_rows > MOST_WASTED_CELLS && !self->first_rules
             ? n_kept
             : self->columns->len;
}

/* A wide gap becomes one empty column. */
static void
place_columns (GfSheet *self)
{
  for (gsize i = 0, end, place = 0; i < self->columns->len; i = end + 1)
    {
      gboolean wide;

      for (end = i; end + 1 < self->columns->len && get_column (self, end)->n_cells == 0;)
        end++;
      wide = end - i > WIDEST_GAP && !self->first_rules;
      for (gsize column = i; column < end; column++)
        get_column (self, column)->place = wide ? place : place++;
      place += wide;
      get_column (self, end)->place = place++;
    }
}

gboolean
gf_sheet_start_again (GfSheet *self)
{
  gboolean needed = self->merges.late || self->has_gap;

  self->n_columns = count_kept_columns (self);
  for (guint i = 0; i < self->columns->len; i++)
    needed |= get_column (self, i)->has_zero && !get_column (self, i)->has_result;
  if (!needed && self->n_columns == self->columns->len)
    return FALSE;

  place_columns (self);
  gf_merges_rewind (&self->merges);
  gf_spool_free (self->spool);
  self->spool = gf_spool_new ();
  self->tally = (Tally){ 0 };
  self->again = TRUE;
  clear_line (self);
  return TRUE;
}

gsize
gf_sheet_get_n_rows (const GfSheet *self)
{
  return self->tally.n_rows;
}

gsize
gf_sheet_get_breadth (const GfSheet *self)
{
  return self->tally.breadth;
}

static void
report_formulas (GfReading *reading, const Tally *tally)
{
  if (tally->n_without_result > 0)
    gf_reading_report (
        reading, gf_finding_new (
                     "unreadable-cells", GF_SEVERITY_CAUTION,
                     ngettext ("%s formula was saved without its result, and counts as missing. "
                               "Open the file in a spreadsheet program and save it again.",
                               "%s formulas were saved without their results, and count as "
                               "missing. Open the file in a spreadsheet program and save it again.",
                               tally->n_without_result),
                     gf_format_count ((double) tally->n_without_result).text));
  else if (tally->n_recalculate > 0)
    gf_reading_report (reading, gf_finding_new ("stored-results", GF_SEVERITY_NOTE,
                                                _ ("The workbook asks for its formulas to be "
                                                   "calculated again. Goodfit uses the results "
                                                   "that were saved with them.")));
}

static void
report_layout (GfReading *reading, const Tally *tally)
{
  if (tally->has_carried)
    gf_reading_report (reading, gf_finding_new ("merged-cells", GF_SEVERITY_NOTE,
                                                _ ("A cell that is merged over several rows gives "
                                                   "its value to each of them.")));
  if (tally->n_hidden > 0)
    gf_reading_report (
        reading,
        gf_finding_new ("hidden-rows", GF_SEVERITY_CAUTION,
                        /* Translators: a count, then the number of a row in the spreadsheet. */
                        ngettext ("%s row is hidden or filtered out in the sheet (its row %s). It "
                                  "is read like the others.",
                                  "%s rows are hidden or filtered out in the sheet, beginning with "
                                  "its row %s. They are read like the others.",
                                  tally->n_hidden),
                        gf_format_count ((double) tally->n_hidden).text,
                        gf_format_fixed ((double) tally->first_hidden + 1, 0).text));
  if (tally->n_strays > 0)
    gf_reading_report (
        reading,
        gf_finding_new ("stray-cells", GF_SEVERITY_NOTE,
                        ngettext ("%s column on the right of the table holds a single cell, and is "
                                  "skipped.",
                                  "%s columns on the right of the table hold a single cell each, "
                                  "and are skipped.",
                                  tally->n_strays),
                        gf_format_count ((double) tally->n_strays).text));
}

GfTable *
gf_sheet_make_table (GfSheet *self, GError **error)
{
  g_autoptr (GfSource) text = gf_spool_finish (self->spool, self->reading->source, error);

  if (text == NULL)
    return NULL;
  report_formulas (self->reading, &self->tally);
  report_layout (self->reading, &self->tally);
  return gf_text_table_read_sheet (self->reading, text, self->tally.width, error);
}
