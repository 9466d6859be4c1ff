/* The rows of a text table that are not simply data: totals, comments, short rows, stray quotes. */
#include "import/cells/gf-tidy.h"
#include "import/text/gf-footer.h"
#include "import/text/gf-text-reader.h"

#include <glib/gi18n.h>

#define MOST_ROWS 1000

/* Takes over @text. */
static void
report_dropped (GfTextReader *self, char *text, gsize n_rows)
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
drop_totals (GfTextReader *self)
{
  const GfScan *scan = &self->scan;
  GArray *dropped = self->dropped = g_array_new (FALSE, FALSE, sizeof (guint32));
  gsize top = scan->n_rows;

  if (gf_options_get_flag (self->reading->options, &gf_param_keep_rows))
    return;

  if (scan->stop == self->block.stop)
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
report_passed (GfTextReader *self)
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
            gf_text_reader_format_line (self, scan->first_passed).text));
}

/* Leaves the short rows that were not dropped at the start of their array, and counts them. */
static guint
renumber_short_rows (GfTextReader *self)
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
swallows_rows (const GfTextReader *self, const char *text)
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
flag_swallowed_rows (GfTextReader *self, const GfCells *cells)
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
check_short_rows (GfTextReader *self, GError **error)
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
                   /* Translators: a line number, and a file. */
                   _ ("Line %s of “%s” has too few fields, and with spaces between the cells there "
                      "is no telling which is missing. Write NA in the gap."),
                   gf_text_reader_format_line (self, self->scan.first_short).text,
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
                            gf_text_reader_format_line (self, self->scan.first_short).text);
  g_array_append_vals (finding->rows, rows->data, MIN (count, MOST_ROWS));
  gf_reading_report (self->reading, finding);
  return TRUE;
}

gboolean
gf_text_reader_review_rows (GfTextReader *self, GError **error)
{
  drop_totals (self);
  report_passed (self);
  for (guint i = 0; i < self->scan.columns->len; i++)
    flag_swallowed_rows (self, self->scan.columns->pdata[i]);
  return check_short_rows (self, error);
}
