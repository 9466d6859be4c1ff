/* Tables for other programs: CSV at full precision, and tab-separated text as it is shown. */
#include "export/gf-clip.h"
#include "export/gf-csv.h"
#include "export/gf-output.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean
looks_like_formula (const char *text)
{
  char *end;

  text += strspn (text, " \t\r\n");
  if (*text == '\0' || strchr ("=+-@", *text) == NULL)
    return FALSE;
  /* A signed number is safe, though "-inf" would be taken for a name. */
  return !isfinite (g_ascii_strtod (text, &end)) || *end != '\0';
}

void
gf_csv_append_text (GString *out, const char *text)
{
  gboolean quoted = strpbrk (text, "\",;\t\r\n") != NULL;

  if (quoted)
    g_string_append_c (out, '"');
  if (looks_like_formula (text))
    g_string_append_c (out, '\'');
  for (; *text != '\0'; text++)
    {
      if (*text == '"')
        g_string_append_c (out, '"');
      g_string_append_c (out, *text);
    }
  if (quoted)
    g_string_append_c (out, '"');
}

static void
append_entry (GString *out, const GfEntry *entry, const GfLine *line, const char *suffix)
{
  g_autofree char *named = gf_text_with_model (
      entry->cell.kind == GF_CELL_TEXT ? entry->cell.text : entry->text, entry->cell.model);
  g_autoptr (GString) text = g_string_new (named);

  if (line->kind == GF_LINE_HEADER && entry->caption != NULL)
    g_string_append_printf (text, " (%s)", entry->caption);
  if (suffix != NULL)
    g_string_append_printf (text, " (%s)", suffix);
  gf_csv_append_text (out, text->str);
}

static void
append_exact (GString *out, double value)
{
  if (isinf (value))
    gf_csv_append_text (out, value > 0 ? "∞" : "−∞");
  else if (!isnan (value))
    g_string_append (out, gf_format_exact (value).text);
}

typedef enum
{
  LAYOUT_SINGLE,
  LAYOUT_INTERVAL, /* Two columns. */
  LAYOUT_RANGE,    /* Three: a value and the ends of its range. */
  LAYOUT_AS_SHOWN, /* Brackets that mean different things in different rows. */
} Layout;

static Layout
choose_layout (const GfTabular *table, guint column)
{
  Layout layout = LAYOUT_SINGLE;

  for (guint l = 0; l < table->n_lines; l++)
    {
      const GfCell *cell = &table->lines[l].entries[column].cell;

      if (cell->kind == GF_CELL_INTERVAL)
        layout = MAX (layout, LAYOUT_INTERVAL);
      else if (gf_cell_has_brackets (cell))
        layout = MAX (layout, cell->kind == GF_CELL_WITH_RANGE ? LAYOUT_RANGE : LAYOUT_AS_SHOWN);
    }
  return layout;
}

static void
append_end (GString *out, const GfLine *line, const GfEntry *entry, const char *name, double value)
{
  g_string_append_c (out, ',');
  if (line->kind == GF_LINE_HEADER)
    append_entry (out, entry, line, name);
  else if (entry->cell.kind == GF_CELL_INTERVAL || entry->cell.kind == GF_CELL_WITH_RANGE)
    append_exact (out, value);
}

static void
append_csv_entry (GString *out, const GfLine *line, guint column, Layout layout)
{
  const GfEntry *entry = &line->entries[column];

  if (layout != LAYOUT_AS_SHOWN
      && (gf_cell_is_numeric (&entry->cell) || entry->cell.kind == GF_CELL_UNDEFINED))
    append_exact (out, entry->cell.value);
  else
    append_entry (out, entry, line,
                  layout == LAYOUT_INTERVAL && line->kind == GF_LINE_HEADER ? _ ("lower") : NULL);

  if (layout == LAYOUT_RANGE)
    append_end (out, line, entry, _ ("lower"), entry->cell.aside);
  if (layout == LAYOUT_RANGE || layout == LAYOUT_INTERVAL)
    append_end (out, line, entry, _ ("upper"), entry->cell.upper);
}

static void
append_csv_table (GString *out, const GfTabular *table)
{
  g_autofree Layout *layouts = g_new (Layout, table->n_columns);

  for (guint c = 0; c < table->n_columns; c++)
    layouts[c] = choose_layout (table, c);
  for (guint l = 0; l < table->n_lines; l++)
    for (guint c = 0; c < table->n_columns; c++)
      {
        append_csv_entry (out, &table->lines[l], c, layouts[c]);
        g_string_append (out, c + 1 < table->n_columns ? "," : "\r\n");
      }
}

static gboolean
write_csv (const GfNode *document, GfOutput *output, GError **error)
{
  g_autoptr (GArray) parts = gf_parts_new (document, output->digits, GF_MEDIUM_TEXT);
  guint n_tables = 0;

  /* Without the byte-order mark, Excel takes UTF-8 for the system's own encoding. */
  g_string_append (output->bytes, "\ufeff");
  for (guint i = 0; i < parts->len; i++)
    if (g_array_index (parts, GfDocumentPart, i).kind == GF_DOCUMENT_PART_TABLE)
      {
        g_string_append (output->bytes, n_tables++ > 0 ? "\r\n" : "");
        append_csv_table (output->bytes, g_array_index (parts, GfDocumentPart, i).table);
      }
  return TRUE;
}

const GfWriter gf_writer_csv = { "csv", N_ ("CSV table"), "text/csv", write_csv };

char *
gf_clip_number (const GfEntry *entry)
{
  GString *text = g_string_new (entry->text);

  if (entry->cell.kind != GF_CELL_INTERVAL && !gf_cell_has_brackets (&entry->cell)
      && isfinite (entry->cell.value))
    g_string_replace (text, "\u2212", "-", 0);
  return g_string_free (text, FALSE);
}

char *
gf_clip_table_as_text (const GfTabular *table)
{
  GString *out = g_string_new (NULL);

  for (guint l = 0; l < table->n_lines; l++)
    for (guint c = 0; c < table->n_columns; c++)
      {
        const GfEntry *entry = &table->lines[l].entries[c];
        g_autofree char *number =
            gf_cell_is_numeric (&entry->cell) && !gf_cell_has_brackets (&entry->cell)
                ? gf_clip_number (entry)
                : NULL;

        if (number != NULL)
          g_string_append (out, number);
        else
          append_entry (out, entry, &table->lines[l], NULL);
        g_string_append_c (out, c + 1 < table->n_columns ? '\t' : '\n');
      }
  return g_string_free (out, FALSE);
}
