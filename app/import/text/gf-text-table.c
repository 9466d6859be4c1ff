#include "import/text/gf-text-table.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "import/cells/gf-assembly.h"
#include "import/cells/gf-tidy.h"
#include "import/text/gf-dialect.h"
#include "import/text/gf-footer.h"
#include "import/text/gf-layout.h"
#include "import/text/gf-scan.h"

#include <glib/gi18n.h>

#define MOST_ROWS 1000

typedef struct
{
  GfReading *reading;
  GfSource *source;
  guint sheet_width; /* 0 unless the text stands for a sheet. */
  GfHead *head;
  GfLayout layout;
  GfWay decimal;
  GfScan scan;
  GfFill *fills;
  GArray *dropped; /* The rising guint32 rows of totals and notes. */
} Reader;

static void
clear_reader (Reader *self)
{
  g_clear_pointer (&self->head, gf_head_free);
  g_clear_pointer (&self->scan.header, g_bytes_unref);
  g_clear_pointer (&self->scan.columns, g_ptr_array_unref);
  g_clear_pointer (&self->scan.short_rows, g_array_unref);
  g_clear_pointer (&self->dropped, g_array_unref);
  g_free (self->fills);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, clear_reader)

static GfText
format_line (const Reader *self, gsize offset)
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
report_titles (Reader *self, const GfHeadRow *top)
{
  gsize n_above = gf_piece_find_line (self->source, top->start) - 1;
  g_autofree char *text = quote_row (self->head->rows);

  gf_reading_set_used (self->reading, &gf_param_skip, gf_format_exact ((double) n_above).text);
  if (top > self->head->rows)
    gf_reading_report (
        self->reading,
        gf_finding_new ("skipped-lines", GF_SEVERITY_NOTE,
                        /* Translators: a count, then the text of the first line. */
                        ngettext ("%s line above the table is skipped: %s.",
                                  "%s lines above the table are skipped, beginning with %s.",
                                  n_above),
                        gf_format_count ((double) n_above).text, text));
}

static void
report_layout (Reader *self)
{
  const GfLayout *layout = &self->layout;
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

  for (guint i = layout->header + 1; headed && i < layout->first_data; i++)
    {
      g_autofree char *text = quote_row (&rows[i]);
      GfFinding *finding =
          gf_finding_new ("skipped-lines", GF_SEVERITY_NOTE,
                          /* Translators: a line number, then its text. */
                          _ ("Line %s is skipped, since it holds units or labels: %s."),
                          format_line (self, rows[i].start).text, text);

      gf_choices_set_fix (gf_reading_report (reading, finding), _ ("Keep It"),
                          GF_WORDS ("option", gf_param_keep_rows.id, "true"));
    }
}

/* Counts the cells of the head that can be read with only one decimal mark. */
static void
count_marks (const Reader *self, guint column, gsize votes[2])
{
  for (guint i = self->layout.first_data; i < self->head->n_rows; i++)
    if (gf_head_row_get_kind (&self->head->rows[i], column) == GF_KIND_NUMBER)
      {
        GfWay way = gf_meaning_get_way (&self->head->rows[i].meanings[column]);

        if (way != GF_WAY_UNKNOWN)
          votes[way]++;
      }
}

/* The mark of the file as a whole, which decides a column of numbers such as 1,234. */
static GfWay
weigh_marks (const Reader *self, const gsize votes[2])
{
  char separator = self->head->separator;

  if (self->sheet_width > 0 || votes[GF_WAY_POINT] > 9 * votes[GF_WAY_COMMA])
    return GF_WAY_POINT;
  if (votes[GF_WAY_COMMA] > 9 * votes[GF_WAY_POINT])
    return GF_WAY_COMMA;
  return separator == ',' ? GF_WAY_POINT : GF_WAY_UNKNOWN;
}

static gboolean
has_identifiers (const Reader *self, guint column)
{
  for (const GfHeadRow *row = self->head->rows + self->layout.first_data;
       row < self->head->rows + self->head->n_rows; row++)
    if (column < row->n_fields && (row->meanings[column].written & GF_WRITTEN_IDENTIFIER) != 0)
      return TRUE;
  return FALSE;
}

static gboolean
has_words (const Reader *self, guint column)
{
  for (guint i = self->layout.first_data; i < self->head->n_rows; i++)
    if (gf_head_row_get_kind (&self->head->rows[i], column) == GF_KIND_WORD)
      return !gf_layout_holds_values (self->head, self->layout.first_data, column);
  return FALSE;
}

/* The head only picks the quickest way to store a column; its type is decided on all its cells. */
static void
plan_column (Reader *self, guint column)
{
  GfCells *cells = self->scan.columns->pdata[column];
  g_auto (GfChoices) choices = { 0 };
  gsize votes[2] = { 0 };
  GfWay way;

  gf_choices_init (&choices, self->reading->options, cells->name);
  count_marks (self, column, votes);
  way = choices.decimal;
  if (way == GF_WAY_UNKNOWN && votes[0] + votes[1] > 0)
    way = votes[GF_WAY_POINT] >= votes[GF_WAY_COMMA] ? GF_WAY_POINT : GF_WAY_COMMA;
  if (way == GF_WAY_UNKNOWN)
    way = self->decimal;

  cells->mark = way == GF_WAY_UNKNOWN ? '\0' : ".,"[way];
  self->fills[column] = GF_FILL_NUMBERS;
  if (choices.type != GF_COLUMN_NUMBER
      && (choices.type == GF_COLUMN_CATEGORY || has_words (self, column)
          || has_identifiers (self, column)))
    self->fills[column] = GF_FILL_WORDS;
}

static void
plan_columns (Reader *self)
{
  const GfLayout *layout = &self->layout;
  g_autofree const char **names = NULL;
  gsize votes[2] = { 0 };

  if (layout->header != GF_NO_HEADER)
    {
      names = g_new0 (const char *, layout->n_columns);
      for (guint i = layout->row_names; i < layout->n_columns; i++)
        names[i] = gf_head_row_get_text (&self->head->rows[layout->header], i - layout->row_names);
    }
  self->scan.columns = gf_cells_new_array (layout->n_columns);
  gf_assembly_name_columns (self->reading, self->scan.columns, names);

  for (guint i = 0; i < layout->n_columns; i++)
    count_marks (self, i, votes);
  self->decimal = weigh_marks (self, votes);
  self->fills = g_new (GfFill, layout->n_columns);
  for (guint i = 0; i < layout->n_columns; i++)
    plan_column (self, i);
}

/* Where the head said nothing about the decimal mark, the rest of the file may. */
static void
settle_decimal (Reader *self)
{
  const char *chosen = gf_options_get_text (self->reading->options, &gf_param_decimal);
  gsize votes[2] = { 0 };

  for (guint i = 0; i < self->scan.columns->len && self->decimal == GF_WAY_UNKNOWN; i++)
    {
      const GfCells *cells = self->scan.columns->pdata[i];

      count_marks (self, i, votes);
      for (guint code = 0; code < cells->texts.n_entries && cells->mark == 0; code++)
        {
          GfMeaning meaning = gf_meaning_of (cells->texts.entries[code].text);

          if (meaning.kind == GF_KIND_NUMBER && gf_meaning_get_way (&meaning) != GF_WAY_UNKNOWN)
            votes[gf_meaning_get_way (&meaning)] += cells->texts.entries[code].count;
        }
    }
  if (self->decimal == GF_WAY_UNKNOWN)
    self->decimal = weigh_marks (self, votes);
  if (chosen != NULL || self->decimal != GF_WAY_UNKNOWN)
    gf_reading_set_used (self->reading, &gf_param_decimal,
                         chosen != NULL ? chosen : gf_param_decimal.choices[self->decimal].id);
}

static gboolean
scan_body (Reader *self, GError **error)
{
  const GfLayout *layout = &self->layout;
  const GfHeadRow *rows = self->head->rows;
  GfScan *scan = &self->scan;
  gsize size = gf_source_get_size (self->source);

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

/* Takes over @text. */
static void
report_dropped (Reader *self, char *text, gsize n_rows)
{
  GfFinding *finding = gf_finding_new ("skipped-lines", GF_SEVERITY_NOTE, "%s", text);

  gf_choices_set_fix (gf_reading_report (self->reading, finding),
                      ngettext ("Keep It", "Keep Them", n_rows),
                      GF_WORDS ("option", gf_param_keep_rows.id, "true"));
  g_free (text);
}

static char *
describe_footer (const GfScan *scan, gsize top)
{
  const char *word = gf_footer_get_label (scan->columns, top);
  g_autofree char *label = gf_tidy_quote (word != NULL ? word : "");
  gsize n_rows = scan->n_rows - top;

  if (n_rows > 1)
    return g_strdup_printf (
        ngettext ("The last %s row is skipped, since it holds totals or notes.",
                  "The last %s rows are skipped, since they hold totals or notes.", n_rows),
        gf_format_count ((double) n_rows).text);
  if (word != NULL)
    return g_strdup_printf (_ ("The last row, %s, is skipped, since it holds totals or a note."),
                            label);
  return g_strdup (_ ("The last row is skipped, since it holds the totals of the columns."));
}

static void
drop_totals (Reader *self)
{
  const GfScan *scan = &self->scan;
  GArray *dropped = self->dropped = g_array_new (FALSE, FALSE, sizeof (guint32));
  gsize top = scan->n_rows;

  if (gf_options_get_flag (self->reading->options, &gf_param_keep_rows))
    return;

  if (scan->stop == gf_source_get_size (self->source))
    top = gf_footer_find (scan->columns, scan->short_rows, self->decimal);
  if (top < scan->n_rows)
    report_dropped (self, describe_footer (scan, top), scan->n_rows - top);

  gf_footer_find_subtotals (scan->columns, top, self->decimal, dropped);
  if (dropped->len > 0)
    report_dropped (self,
                    g_strdup_printf (ngettext ("%s row of subtotals is skipped.",
                                               "%s rows of subtotals are skipped.", dropped->len),
                                     gf_format_count (dropped->len).text),
                    dropped->len);

  for (guint32 row = top; row < scan->n_rows; row++)
    g_array_append_val (dropped, row);
  for (guint i = 0; i < scan->columns->len; i++)
    gf_cells_drop_rows (scan->columns->pdata[i], dropped);
}

static void
report_passed (Reader *self)
{
  const GfScan *scan = &self->scan;

  if (scan->n_passed > 0)
    gf_reading_report (
        self->reading,
        gf_finding_new (
            "skipped-lines", GF_SEVERITY_NOTE,
            /* Translators: a count, then a line number. */
            ngettext ("%s line is skipped as a comment or a repeat of the header: line %s.",
                      "%s lines are skipped as comments or repeats of the header, "
                      "beginning with line %s.",
                      scan->n_passed),
            gf_format_count ((double) scan->n_passed).text,
            format_line (self, scan->first_passed).text));
}

/* Leaves the short rows that were not dropped at the start of their array, and counts them. */
static guint
renumber_short_rows (Reader *self)
{
  const guint32 *dropped = (const guint32 *) self->dropped->data;
  guint32 *rows = (guint32 *) self->scan.short_rows->data;
  guint n_kept = 0, n_before = 0;

  for (guint i = 0; i < self->scan.short_rows->len; i++)
    {
      while (n_before < self->dropped->len && dropped[n_before] < rows[i])
        n_before++;
      if (n_before == self->dropped->len || dropped[n_before] != rows[i])
        rows[n_kept++] = rows[i] - n_before;
    }
  return n_kept;
}

/* Two stray quotes, such as ditto marks, make one cell of all that lies between them. That is
 * sound CSV, but such a cell holds just as many separators as its lines would as rows. */
static gboolean
swallows_rows (const Reader *self, const char *text)
{
  gsize n_breaks = 0, n_separators = 0;

  if (strchr (text, '\n') == NULL)
    return FALSE;
  for (; *text != '\0'; text++)
    {
      n_breaks += *text == '\n';
      n_separators += *text == self->head->separator;
    }
  return n_separators == n_breaks * (self->scan.columns->len - 1) && n_separators > 1;
}

static void
flag_swallowed_rows (Reader *self, const GfCells *cells)
{
  for (guint code = 0; code < cells->texts.n_entries; code++)
    if (cells->texts.entries[code].count == 1
        && swallows_rows (self, cells->texts.entries[code].text))
      {
        g_autofree char *text = gf_tidy_quote (cells->texts.entries[code].text);
        GfFinding *finding =
            gf_finding_new ("swallowed-rows", GF_SEVERITY_CAUTION,
                            /* Translators: a column's name, then the beginning of a cell. */
                            _ ("In “%s”, the cell %s looks like whole rows of the table. If it is, "
                               "the file has a stray quote (\") at each end of it."),
                            cells->name, text);

        gf_finding_add_column (gf_reading_report (self->reading, finding), cells->name);
        return;
      }
}

static gboolean
check_short_rows (Reader *self, GError **error)
{
  const GArray *rows = self->scan.short_rows;
  const GfCells *last = self->scan.columns->pdata[self->scan.columns->len - 1];
  guint count = renumber_short_rows (self);
  GfFinding *finding;

  if (count == 0 || (last->unnamed && last->n_plain == 0 && last->texts.n_entries <= 1))
    return TRUE;

  if (self->head->separator == ' ')
    {
      g_set_error (error, GF_ERROR, GF_ERROR_AMBIGUOUS,
                   _ ("Line %s of “%s” has too few fields, and with spaces between the cells there "
                      "is no telling which is missing. Write NA in the gap."),
                   format_line (self, self->scan.first_short).text,
                   gf_source_get_name (self->source));
      return FALSE;
    }

  finding = gf_finding_new ("short-rows", GF_SEVERITY_CAUTION,
                            /* Translators: a count, then a line number. */
                            ngettext ("%s row has too few fields, so its last cells count as "
                                      "missing: line %s.",
                                      "%s rows have too few fields, so their last cells count as "
                                      "missing, beginning with line %s.",
                                      count),
                            gf_format_count (count).text,
                            format_line (self, self->scan.first_short).text);
  g_array_append_vals (finding->rows, rows->data, MIN (count, MOST_ROWS));
  gf_reading_report (self->reading, finding);
  return TRUE;
}

static gboolean
reread_as_words (GPtrArray *wanted, gpointer data, GError **error)
{
  Reader *self = data;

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
check_head (const Reader *self, GError **error)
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

static GfTable *
read_table (GfReading *reading, GfSource *source, guint sheet_width, gsize chunk_size,
            GError **error)
{
  g_auto (Reader) self = { .reading = reading, .source = source, .sheet_width = sheet_width };

  self.scan.chunk_size = chunk_size;
  self.head = gf_dialect_read_head (reading, source, sheet_width > 0 ? '\t' : 0, error);
  if (self.head == NULL || !check_head (&self, error))
    return NULL;

  self.layout = gf_layout_find (self.head, reading->options, sheet_width);
  if (!gf_reading_check_shape (reading, 0, self.layout.n_columns, error))
    return NULL;
  report_layout (&self);
  plan_columns (&self);
  if (!scan_body (&self, error))
    return NULL;

  settle_decimal (&self);
  drop_totals (&self);
  report_passed (&self);
  for (guint i = 0; i < self.scan.columns->len; i++)
    flag_swallowed_rows (&self, self.scan.columns->pdata[i]);
  if (!check_short_rows (&self, error))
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
