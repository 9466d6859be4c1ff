#include "import/text/gf-text-table.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "import/cells/gf-assembly.h"
#include "import/cells/gf-tidy.h"
#include "import/text/gf-dialect.h"
#include "import/text/gf-header.h"
#include "import/text/gf-text-reader.h"

#include <glib/gi18n.h>

static void
clear_reader (GfTextReader *self)
{
  g_clear_pointer (&self->head, gf_head_free);
  g_clear_pointer (&self->scan.header, g_bytes_unref);
  g_clear_pointer (&self->scan.columns, g_ptr_array_unref);
  g_clear_pointer (&self->scan.short_rows, g_array_unref);
  g_clear_pointer (&self->dropped, g_array_unref);
  g_free (self->fills);
  g_free (self->opening);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfTextReader, clear_reader)

GfText
gf_text_reader_format_line (const GfTextReader *self, gsize offset)
{
  return gf_format_fixed ((double) gf_piece_find_line (self->source, offset), 0);
}

static char *
quote_row (const GfHeadRow *row)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < row->n_used && text->len < 200; i++)
    if (*row->texts[i] != '\0')
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", row->texts[i]);
  return gf_tidy_quote (text->str);
}

static void
report_titles (GfTextReader *self, const GfHeadRow *top)
{
  gsize n_above = gf_piece_find_line (self->source, top->start) - 1;

  if (!self->is_first)
    return;
  gf_reading_set_used (self->reading, &gf_param_skip, gf_format_exact ((double) n_above).text);
  if (top->start > self->origin)
    gf_reading_report (
        self->reading,
        gf_finding_new ("skipped-lines", GF_SEVERITY_NOTE,
                        /* Translators: a count, then the text of the first line. */
                        ngettext ("%s line above the table is skipped: %s.",
                                  "%s lines above the table are skipped, beginning with %s.",
                                  n_above),
                        gf_format_count ((double) n_above).text, self->opening));
}

static void
report_joined (GfTextReader *self, GStrv names)
{
  const GfHeadRow *upper = &self->head->rows[self->layout.header];
  g_autofree char *example = NULL;
  guint column = 0;

  while (names[column + 1] != NULL
         && (g_str_equal (names[column], gf_head_row_get_text (upper, column))
             || g_str_equal (names[column], gf_head_row_get_text (upper + 1, column))))
    column++;
  example = gf_tidy_quote (names[column]);
  gf_reading_report (self->reading,
                     gf_finding_new ("renamed-columns", GF_SEVERITY_NOTE,
                                     /* Translators: two line numbers, and a column's name. */
                                     _ ("Lines %s and %s together name the columns, as in %s."),
                                     gf_text_reader_format_line (self, upper->start).text,
                                     gf_text_reader_format_line (self, upper[1].start).text,
                                     example));
}

static void
report_layout (GfTextReader *self, GStrv joined)
{
  const GfTextLayout *layout = &self->layout;
  const GfHeadRow *rows = self->head->rows;
  gboolean headed = layout->header != GF_NO_HEADER;
  GfReading *reading = self->reading;

  report_titles (self, &rows[headed ? layout->header : layout->first_data]);
  gf_reading_set_used (reading, &gf_param_header, headed ? "yes" : "no");
  if (!headed && g_str_equal (gf_options_get_text (reading->options, &gf_param_header), "auto"))
    gf_choices_set_fix (
        gf_reading_report (reading, gf_finding_new ("no-header", GF_SEVERITY_NOTE,
                                                    _ ("The first row looks like data, so the "
                                                       "columns are called V1, V2 and so on."))),
        _ ("Use It as Names"), GF_WORDS ("option", gf_param_header.id, "yes"));
  if (layout->row_names)
    gf_reading_report (reading, gf_finding_new ("row-names", GF_SEVERITY_CAUTION,
                                                _ ("The header is one name short, so the first "
                                                   "column is taken to name the rows.")));

  if (joined != NULL)
    report_joined (self, joined);
  for (guint i = layout->header + 1 + (joined != NULL); headed && i < layout->first_data; i++)
    {
      g_autofree char *text = quote_row (&rows[i]);
      GfFinding *finding =
          gf_finding_new ("skipped-lines", GF_SEVERITY_NOTE,
                          /* Translators: a line number, then its text. */
                          _ ("Line %s is skipped, since it holds units or labels: %s."),
                          gf_text_reader_format_line (self, rows[i].start).text, text);

      gf_choices_set_fix (gf_reading_report (reading, finding),
                          ngettext ("Keep It", "Keep Them", 1),
                          GF_WORDS ("option", gf_param_keep_rows.id, "true"));
    }
}

static gboolean
has_identifiers (const GfTextReader *self, guint column)
{
  for (const GfHeadRow *row = self->head->rows + self->layout.first_data;
       row < self->head->rows + self->head->n_rows; row++)
    if (column < row->n_fields && (row->meanings[column].written & GF_WRITTEN_IDENTIFIER) != 0)
      return TRUE;
  return FALSE;
}

static gboolean
has_words (const GfTextReader *self, guint column)
{
  for (guint i = self->layout.first_data; i < self->head->n_rows; i++)
    if (gf_head_row_get_kind (&self->head->rows[i], column) == GF_KIND_WORD)
      return !gf_layout_holds_values (self->head, self->layout.first_data, column);
  return FALSE;
}

static gboolean
has_leading_zero (const char *text)
{
  text += *text == '-' || *text == '+';
  return text[0] == '0' && g_ascii_isdigit (text[1]);
}

/* Instruments fill every reading to its width with zeros. A postcode or two, beside numbers that
 * are not filled, are identifiers. */
static gboolean
pads_all_numbers (const GfTextReader *self)
{
  const GfHead *head = self->head;
  guint n_numeric = 0, n_padded = 0;
  gboolean padded_decimals = FALSE;

  for (guint column = 0; column < self->layout.n_columns; column++)
    {
      gboolean padded = FALSE;
      gsize width = 0;

      for (guint i = self->layout.first_data; i < head->n_rows; i++)
        if (gf_head_row_get_kind (&head->rows[i], column) == GF_KIND_NUMBER)
          {
            const char *text = head->rows[i].texts[column];
            gsize length = strlen (text);

            /* A minus takes the place of a zero, or comes on top. */
            if (*text != '-' && width != 0 && length != width)
              return FALSE;
            width = *text != '-' ? length : width;
            padded |= has_leading_zero (text);
            padded_decimals |= has_leading_zero (text) && strpbrk (text, ".,+-") != NULL;
          }
      n_numeric += width > 0;
      n_padded += padded;
    }
  return padded_decimals
         || (n_padded == n_numeric && n_padded >= (n_numeric == self->layout.n_columns ? 2 : 3));
}

/* The head only picks the quickest way to store a column; its type is decided on all its cells. */
static void
plan_column (GfTextReader *self, guint column)
{
  GfCells *cells = self->scan.columns->pdata[column];
  g_auto (GfChoices) choices = { 0 };
  GfWay way;

  gf_choices_init (&choices, self->reading->options, cells->name);
  way = choices.decimal != GF_WAY_UNKNOWN ? choices.decimal
                                          : gf_text_reader_guess_mark (self, column);

  cells->mark = way == GF_WAY_UNKNOWN ? '\0' : ".,"[way];
  self->fills[column] = GF_FILL_NUMBERS;
  if (choices.type != GF_COLUMN_NUMBER
      && (choices.type != GF_ANY_TYPE || has_words (self, column)
          || has_identifiers (self, column)))
    self->fills[column] = GF_FILL_WORDS;
}

static void
plan_columns (GfTextReader *self)
{
  const GfTextLayout *layout = &self->layout;
  gboolean first_rules = gf_reading_has_first_rules (self->reading);
  g_autofree const char **names = NULL;
  g_auto (GStrv) joined = NULL;
  gboolean padded;

  if (layout->header != GF_NO_HEADER && layout->first_data > layout->header + 1
      && !layout->row_names && !first_rules)
    joined = gf_header_join (self->head, layout->header, layout->n_columns);
  report_layout (self, joined);
  if (layout->header != GF_NO_HEADER)
    {
      names = g_new0 (const char *, layout->n_columns);
      for (guint i = layout->row_names; i < layout->n_columns; i++)
        names[i] = joined != NULL ? joined[i]
                                  : gf_head_row_get_text (&self->head->rows[layout->header],
                                                          i - layout->row_names);
    }
  self->scan.columns = gf_cells_new_array (layout->n_columns);
  gf_assembly_name_columns (self->reading, self->scan.columns, names);

  gf_text_reader_guess_decimal (self);
  self->fills = g_new (GfFill, layout->n_columns);
  padded = !first_rules && pads_all_numbers (self);
  for (guint i = 0; i < layout->n_columns; i++)
    {
      ((GfCells *) self->scan.columns->pdata[i])->padded = padded;
      plan_column (self, i);
    }
}

static gboolean
scan_body (GfTextReader *self, GError **error)
{
  const GfTextLayout *layout = &self->layout;
  const GfHeadRow *rows = self->head->rows;
  GfScan *scan = &self->scan;
  gsize size = self->block.stop;

  scan->reading = self->reading;
  scan->source = self->source;
  scan->separator = self->head->separator;
  scan->from_sheet = self->sheet_width > 0;
  scan->fills = self->fills;
  scan->short_rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  scan->start = layout->header != GF_NO_HEADER ? MIN (rows[layout->first_data - 1].end, size)
                                               : rows[layout->first_data].start;
  scan->stop = self->reading->preview ? MIN (size, scan->start + GF_PREVIEW_BYTES) : size;

  if (layout->header != GF_NO_HEADER && layout->n_columns > 1 && rows[layout->header].n_values == 0
      && !gf_options_get_flag (self->reading->options, &gf_param_keep_rows))
    {
      gsize length = rows[layout->header].end - 1 - rows[layout->header].start;
      char *line = g_malloc (length);

      scan->header = g_bytes_new_take (line, length);
      if (!gf_source_read (self->source, rows[layout->header].start, line, length, error))
        return FALSE;
    }
  return gf_scan_run (scan, error) && gf_assembly_tidy (self->reading, scan->columns, TRUE, error);
}

static gboolean
reread_as_words (GPtrArray *wanted, gpointer data, GError **error)
{
  GfTextReader *self = data;

  for (guint i = 0, next = 0; i < self->scan.columns->len; i++)
    {
      gboolean is_wanted =
          next < wanted->len && wanted->pdata[next] == self->scan.columns->pdata[i];

      self->fills[i] = is_wanted ? GF_FILL_WORDS : GF_FILL_NOTHING;
      next += is_wanted;
    }
  if (!gf_scan_run (&self->scan, error) || !gf_assembly_tidy (self->reading, wanted, TRUE, error))
    return FALSE;
  for (guint i = 0; i < wanted->len; i++)
    gf_cells_drop_rows (wanted->pdata[i], self->dropped);
  return TRUE;
}

static gboolean
check_head (const GfTextReader *self, GError **error)
{
  const GfHead *head = self->head;

  if (head->state == GF_SPLIT_WIDE || (head->state != GF_SPLIT_DONE && head->n_rows == 0))
    return gf_piece_refuse (self->reading, self->source, head->state, head->fault, error);
  for (guint i = 0; i < head->n_rows; i++)
    for (guint field = 0; field < head->rows[i].n_fields; field++)
      if (strlen (head->rows[i].texts[field]) > GF_MAX_CELL_BYTES)
        return gf_piece_refuse (self->reading, self->source, GF_SPLIT_LONG_CELL,
                                head->rows[i].start, error);
  return head->n_rows > 0 || gf_reading_refuse_empty (self->reading, error);
}

/* Leaves the head of the table that is to be read. */
static gboolean
find_table (GfTextReader *self, GError **error)
{
  char separator = self->sheet_width > 0 ? '\t' : 0;

  self->head = gf_dialect_read_head (self->reading, self->source, separator, error);
  if (self->head == NULL || !check_head (self, error))
    return FALSE;
  self->origin = self->head->rows[0].start;
  self->opening = quote_row (self->head->rows);
  if (!gf_text_reader_pick_table (self, error))
    return FALSE;

  if (self->block.start > self->origin || self->block.stop < gf_source_get_size (self->source))
    {
      separator = self->head->separator;
      gf_head_free (self->head);
      self->head = gf_head_new (self->reading, self->source, self->block.start, self->block.stop,
                                separator, error);
      if (self->head == NULL || !check_head (self, error))
        return FALSE;
    }
  if (!gf_reading_has_first_rules (self->reading))
    gf_head_read_notations (self->head);
  self->layout = gf_layout_find (self->head, self->reading, self->sheet_width);
  return gf_reading_check_shape (self->reading, 0, self->layout.n_columns, error);
}

static GfTable *
read_table (GfReading *reading, GfSource *source, guint sheet_width, gsize chunk_size,
            GError **error)
{
  const GfTextReader blank = {
    .reading = reading,
    .source = source,
    .sheet_width = sheet_width,
    .scan.chunk_size = chunk_size,
  };
  g_auto (GfTextReader) self = blank;
  guint n_findings = reading->findings->len;

  /* A second table far down is met only by the scan, which is then done again without it. */
  for (;;)
    {
      gboolean scanned;

      if (!find_table (&self, error))
        return NULL;
      plan_columns (&self);
      scanned = scan_body (&self, error);
      if (!gf_text_reader_finds_more_tables (&self, scanned))
        {
          if (!scanned)
            return NULL;
          break;
        }
      g_clear_error (error);
      g_ptr_array_set_size (reading->findings, (int) n_findings);
      clear_reader (&self);
      self = blank;
      self.searched = TRUE;
    }

  gf_text_reader_settle_decimal (&self);
  if (!gf_text_reader_review_rows (&self, error))
    return NULL;
  return gf_assembly_make_table (reading, self.scan.columns, self.decimal, reread_as_words, &self,
                                 error);
}

GfTable *
gf_text_table_read (GfReading *reading, GfSource *source, gsize chunk_size, GError **error)
{
  g_autoptr (GfSource) decoded = gf_dialect_decode (reading, source, error);

  return decoded != NULL ? read_table (reading, decoded, 0, chunk_size, error) : NULL;
}

GfTable *
gf_text_table_read_sheet (GfReading *reading, GfSource *source, guint n_columns, GError **error)
{
  return read_table (reading, source, MAX (n_columns, 1), GF_CHUNK_SIZE, error);
}
