/* CommonMark, with the tables that GitHub and Pandoc read. */
#include "export/gf-output.h"

#include <glib/gi18n.h>

/* Whether @p would begin a list, a rule or a setext heading, given that it follows @start. */
static gboolean
opens_block (const char *start, const char *p)
{
  gsize n_digits = strspn (start, "0123456789");

  if (p == start)
    return strchr ("-+=:", *p) != NULL;
  return p == start + n_digits && (*p == '.' || *p == ')') && (p[1] == ' ' || p[1] == '\0');
}

static void
escape (GString *out, const char *text)
{
  text += strspn (text, " \t");
  for (const char *p = text; *p != '\0'; p++)
    {
      if (strchr ("\\`*_[]<>&|#~$^@", *p) != NULL || opens_block (text, p))
        g_string_append_c (out, '\\');
      g_string_append_c (out, g_ascii_iscntrl (*p) ? ' ' : *p);
    }
}

/* Emphasis holds only if its marks touch the text. */
static void
write_marked (GString *out, const char *mark, const char *text, guint model)
{
  g_autofree char *named = g_strstrip (gf_text_with_model (text, model));

  if (*named == '\0')
    return;
  g_string_append (out, mark);
  escape (out, named);
  g_string_append (out, mark);
}

static void
write_line (GString *out, const GfTabular *table, const GfLine *line)
{
  for (guint c = 0; c < table->n_columns; c++)
    {
      const GfEntry *entry = &line->entries[c];
      gboolean strong = gf_entry_is_strong (entry, line) && line->kind != GF_LINE_HEADER;

      g_string_append (out, "| ");
      write_marked (out, strong ? "**" : "", entry->text, entry->cell.model);
      if (*entry->mark != '\0')
        g_string_append_printf (out, " (%s)", entry->mark);
      if (entry->caption != NULL)
        {
          g_string_append (out, " (");
          escape (out, entry->caption);
          g_string_append_c (out, ')');
        }
      g_string_append_c (out, ' ');
    }
  g_string_append (out, "|\n");
}

static void
write_table (GString *out, const GfTabular *table)
{
  guint first = gf_tabular_has_header (table);

  if (first > 0)
    write_line (out, table, &table->lines[0]);
  for (guint c = 0; first == 0 && c < table->n_columns; c++)
    g_string_append (out, c + 1 < table->n_columns ? "| " : "| |\n");
  for (guint c = 0; c < table->n_columns; c++)
    g_string_append (out, table->numeric[c] ? "|--:" : "|:--");
  g_string_append (out, "|\n");
  for (guint l = first; l < table->n_lines; l++)
    write_line (out, table, &table->lines[l]);
  g_string_truncate (out, out->len - 1);
}

/* Indented, since a fence could be closed by a name with backticks in it. */
static void
write_code (GString *out, const char *text)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);

  for (char **line = lines; *line != NULL; line++)
    g_string_append_printf (out, "%s    %s", line > lines ? "\n" : "", *line);
}

static void
write_figure (GfOutput *output, const GfFigure *figure)
{
  g_autofree char *path = gf_output_add_file (output, figure, &gf_plot_format_png);

  g_string_append (output->bytes, "![");
  escape (output->bytes, gf_plot_get_description (figure->plot));
  g_string_append_printf (output->bytes, "](%s)", path);
  if (figure->title != NULL)
    {
      g_string_append (output->bytes, "\n\n");
      write_marked (output->bytes, "**", figure->title, 0);
    }
  if (figure->caption != NULL)
    {
      g_string_append (output->bytes, figure->title != NULL ? " " : "\n\n");
      write_marked (output->bytes, "*", figure->caption, 0);
    }
}

static void
write_part (GfOutput *output, const GfDocumentPart *part)
{
  static const char *const marks[] = { [GF_DOCUMENT_PART_LABEL] = "**",
                                       [GF_DOCUMENT_PART_CAPTION] = "*",
                                       [GF_DOCUMENT_PART_TEXT] = "",
                                       [GF_DOCUMENT_PART_NOTE] = "*" };
  GString *out = output->bytes;

  switch (part->kind)
    {
    case GF_DOCUMENT_PART_HEADING:
      g_string_append_printf (out, "%.*s ", (int) part->level + 1, "######");
      write_marked (out, "", part->text, part->model);
      break;
    case GF_DOCUMENT_PART_CALLOUT:
      g_string_append (out, "> ");
      write_marked (out, "**", part->lead, 0);
      g_string_append (out, *part->text != '\0' ? " " : "");
      escape (out, part->text);
      break;
    case GF_DOCUMENT_PART_CODE:
      write_code (out, part->text);
      break;
    case GF_DOCUMENT_PART_TABLE:
      write_table (out, part->table);
      break;
    case GF_DOCUMENT_PART_FIGURE:
      write_figure (output, &part->figure);
      break;
    default:
      write_marked (out, marks[part->kind], part->text, part->model);
    }
}

static gboolean
write_markdown (const GfNode *document, GfOutput *output, GError **error)
{
  g_autoptr (GArray) parts = gf_parts_new (document, output->digits, GF_MEDIUM_FIGURES);

  if (!gf_parts_render (parts, &gf_plot_format_png, output->progress, error))
    return FALSE;
  for (guint i = 0; i < parts->len; i++)
    {
      write_part (output, &g_array_index (parts, GfDocumentPart, i));
      g_string_append (output->bytes, i + 1 < parts->len ? "\n\n" : "\n");
    }
  return TRUE;
}

const GfWriter gf_writer_markdown = { "md", N_ ("Markdown"), "text/markdown", write_markdown };
