/* One self-contained page, and a table for the clipboard. */
#include "export/gf-clip.h"
#include "export/gf-markup.h"
#include "export/gf-output.h"

#include <glib/gi18n.h>
#include <math.h>

#define PIXELS_PER_POINT 1.8

static const char style[] =
    "body { font: 16px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff;\n"
    "  max-width: 54rem; margin: 2.5rem auto; padding: 0 1.25rem; overflow-wrap: break-word }\n"
    "h1, h2, h3, h4, h5, h6 { line-height: 1.25; margin: 1.6em 0 .4em; break-after: avoid }\n"
    "h1 { margin-top: 0 }\n"
    "h2 { margin-top: 2.2em; padding-bottom: .25em; border-bottom: 1px solid #d1d9e0 }\n"
    "p { margin: .6em 0; white-space: pre-line }\n"
    "nav { margin: 1.2em 0; line-height: 1.9 } nav a { color: #1c63b7; text-decoration: none }\n"
    ".label { font-weight: bold; margin: 1.3em 0 .2em; break-after: avoid }\n"
    ".caption { color: #59636e; margin-top: 0 }\n"
    ".note, figcaption, small { color: #59636e; font-size: .85rem; font-weight: normal }\n"
    ".note { margin: .25em 0 } small { display: block }\n"
    ".callout { padding: .6em .9em; border-left: 4px solid; border-radius: 4px }\n"
    "pre { background: #f4f6f8; padding: .6em .9em; border-radius: 4px; white-space: pre-wrap }\n"
    ".badge { display: inline-block; width: 1.5em; line-height: 1.5em; border-radius: 50%;\n"
    "  font-size: .85em; font-weight: bold; text-align: center; print-color-adjust: exact }\n"
    ".table { overflow-x: auto; margin: .6em 0 }\n"
    "table { border-collapse: collapse; min-width: 60%; font-size: .9rem;\n"
    "  font-variant-numeric: tabular-nums; border-block: 1.5px solid #1f2328 }\n"
    "th, td { padding: .25em .6em; text-align: left; vertical-align: top; min-width: 2em }\n"
    "tr { border-top: 1px solid #e9edf1; break-inside: avoid }\n"
    "thead th { border-bottom: 1px solid #1f2328 }\n"
    "tr > :first-child { position: sticky; left: 0; background: #fff }\n"
    ".long { min-width: 11em } .right { text-align: right } .number { white-space: nowrap }\n"
    ".total { font-weight: bold } .best { font-weight: bold; background: #dcf2e3 }\n"
    "sup { display: inline-block; width: 0; line-height: 0; font-weight: normal }\n"
    ".columns { display: flex; flex-wrap: wrap; gap: 0 1.8rem }\n"
    ".columns > div { flex: 1 1 20rem; min-width: 0 } .columns table { width: 100% }\n"
    "figure { margin: 1em auto; max-width: 100%; break-inside: avoid } img { width: 100% }\n"
    "@media print { body { max-width: none; margin: 0 } nav { display: none } }\n";

static void
write_named (GString *out, const char *text, guint model)
{
  if (model != 0)
    g_string_append_printf (
        out, "<span class=\"badge\" style=\"background: #%06x; color: #%06x\">%c</span>%s",
        gf_model_get_colour (model), gf_model_get_letter_colour (model), gf_model_letter (model),
        *text != '\0' ? " " : "");
  gf_markup_append (out, text);
}

static void
write_element (GString *out, const char *tag, const char *attributes, const char *text, guint model)
{
  g_string_append_printf (out, "<%s%s>", tag, attributes);
  write_named (out, text, model);
  g_string_append_printf (out, "</%s>\n", tag);
}

static void
write_entry (GString *out, const GfTabular *table, const GfLine *line, guint column)
{
  const GfEntry *entry = &line->entries[column];
  const char *tag = line->kind == GF_LINE_HEADER || line->kind == GF_LINE_GROUP ? "th" : "td";
  gboolean number = gf_cell_is_numeric (&entry->cell);
  const char *classes[] = {
    table->numeric[column] ? " right" : "",
    number                                 ? " number"
    : g_utf8_strlen (entry->text, -1) > 24 ? " long"
                                           : "",
    entry->cell.best ? " best" : "",
  };
  g_autofree char *joined = g_strconcat (classes[0], classes[1], classes[2], NULL);

  g_string_append_printf (out, "<%s", tag);
  if (*joined != '\0')
    g_string_append_printf (out, " class=\"%s\"", joined + 1);
  if (line->kind == GF_LINE_GROUP)
    g_string_append_printf (out, " colspan=\"%u\"", table->n_columns);
  if (entry->indent > 0)
    g_string_append_printf (out, " style=\"padding-right: calc(.6em + %ldch / 2)\"",
                            lround (2 * entry->indent));
  g_string_append_c (out, '>');

  if (entry->cell.tone != GF_TONE_PLAIN)
    g_string_append_printf (out, "<span style=\"color: #%06x\">",
                            gf_tone_get_ink (entry->cell.tone));
  write_named (out, entry->text, entry->cell.model);
  g_string_append (out, entry->cell.tone != GF_TONE_PLAIN ? "</span>" : "");
  if (*entry->mark != '\0')
    g_string_append_printf (out, "<sup>%s</sup>", entry->mark);
  if (entry->caption != NULL)
    write_element (out, "small", "", entry->caption, 0);
  g_string_append_printf (out, "</%s>", tag);
}

static void
write_table (GString *out, const GfTabular *table)
{
  g_string_append (out, "<div class=\"table\"><table>\n");
  for (guint l = 0; l < table->n_lines; l++)
    {
      const GfLine *line = &table->lines[l];

      g_string_append (out, line->kind == GF_LINE_HEADER  ? "<thead><tr>"
                            : line->kind == GF_LINE_TOTAL ? "<tr class=\"total\">"
                                                          : "<tr>");
      for (guint c = 0; c < (line->kind == GF_LINE_GROUP ? 1 : table->n_columns); c++)
        write_entry (out, table, line, c);
      g_string_append (out, line->kind == GF_LINE_HEADER ? "</tr></thead>\n" : "</tr>\n");
    }
  g_string_append (out, "</table></div>\n");
}

static void
write_figure (GString *out, const GfFigure *figure)
{
  g_autofree char *data =
      g_base64_encode (g_bytes_get_data (figure->image, NULL), g_bytes_get_size (figure->image));

  g_string_append_printf (out, "<figure style=\"width: %ldpx\"><img alt=\"",
                          lround (figure->width * PIXELS_PER_POINT));
  gf_markup_append (out, gf_plot_get_description (figure->plot));
  g_string_append_printf (out, "\" src=\"data:%s;base64,", gf_plot_format_png.mime_type);
  g_string_append (out, data);
  g_string_append (out, "\">\n");
  g_string_append (out, "<figcaption><strong>");
  gf_markup_append (out, figure->title != NULL ? figure->title : "");
  g_string_append (out, "</strong> ");
  gf_markup_append (out, figure->caption != NULL ? figure->caption : "");
  g_string_append (out, "</figcaption>\n");
  g_string_append (out, "</figure>\n");
}

static void
write_callout (GString *out, const GfDocumentPart *part)
{
  g_string_append_printf (
      out, "<p class=\"callout\" style=\"border-color: #%06x; background: #%06x\"><strong>",
      gf_tone_get_ink (part->tone), gf_tone_get_wash (part->tone));
  gf_markup_append (out, part->lead);
  g_string_append (out, "</strong> ");
  gf_markup_append (out, part->text);
  g_string_append (out, "</p>\n");
}

static void
write_heading (GString *out, const GfDocumentPart *part, guint index)
{
  g_autofree char *tag = g_strdup_printf ("h%u", MIN (part->level + 1, 6));
  g_autofree char *id = g_strdup_printf (" id=\"part-%u\"", index);

  write_element (out, tag, id, part->text, part->model);
}

static void
write_part (GString *out, const GfDocumentPart *part, guint index)
{
  static const char *const classes[] = { [GF_DOCUMENT_PART_LABEL] = " class=\"label\"",
                                         [GF_DOCUMENT_PART_CAPTION] = " class=\"caption\"",
                                         [GF_DOCUMENT_PART_TEXT] = "",
                                         [GF_DOCUMENT_PART_NOTE] = " class=\"note\"" };

  switch (part->kind)
    {
    case GF_DOCUMENT_PART_HEADING:
      write_heading (out, part, index);
      break;
    case GF_DOCUMENT_PART_CALLOUT:
      write_callout (out, part);
      break;
    case GF_DOCUMENT_PART_CODE:
      write_element (out, "pre", "", part->text, 0);
      break;
    case GF_DOCUMENT_PART_TABLE:
      write_table (out, part->table);
      break;
    case GF_DOCUMENT_PART_FIGURE:
      write_figure (out, &part->figure);
      break;
    case GF_DOCUMENT_PART_LEFT:
      g_string_append (out, "<div class=\"columns\"><div>\n");
      break;
    case GF_DOCUMENT_PART_RIGHT:
      g_string_append (out, "</div><div>\n");
      break;
    case GF_DOCUMENT_PART_END:
      g_string_append (out, "</div></div>\n");
      break;
    default:
      write_element (out, "p", classes[part->kind], part->text, part->model);
    }
}

static gboolean
is_chapter (const GfDocumentPart *part)
{
  return part->kind == GF_DOCUMENT_PART_HEADING && part->level == 1;
}

static void
write_contents (GString *out, const GArray *parts)
{
  g_string_append (out, "<nav>\n");
  for (guint i = 0; i < parts->len; i++)
    {
      const GfDocumentPart *part = &g_array_index (parts, GfDocumentPart, i);
      g_autofree char *link = g_strdup_printf (" href=\"#part-%u\"", i);

      if (is_chapter (part))
        {
          write_element (out, "a", link, part->text, part->model);
          g_string_append (out, "<br>\n");
        }
    }
  g_string_append (out, "</nav>\n");
}

static gboolean
write_html (const GfNode *document, GfOutput *output, GError **error)
{
  g_autoptr (GArray) parts = gf_parts_new (document, output->digits, GF_MEDIUM_COLUMNS);
  GString *out = output->bytes;
  gboolean has_contents = FALSE;

  if (!gf_parts_render (parts, &gf_plot_format_png, output->progress, error))
    return FALSE;

  g_string_append_printf (out,
                          "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
                          "<meta name=\"viewport\" content=\"width=device-width\">\n",
                          gf_markup_get_language ());
  write_element (out, "title", "", document->text != NULL ? document->text : "", 0);
  g_string_append_printf (out, "<style>\n%s</style>\n</head>\n<body>\n", style);
  for (guint i = 0; i < parts->len; i++)
    {
      if (!has_contents && (has_contents = is_chapter (&g_array_index (parts, GfDocumentPart, i))))
        write_contents (out, parts);
      write_part (out, &g_array_index (parts, GfDocumentPart, i), i);
    }
  g_string_append (out, "</body>\n</html>\n");
  return TRUE;
}

const GfWriter gf_writer_html = { "html", N_ ("Web page"), "text/html", write_html };

static void
clip_entry (GString *out, const GfTabular *table, const GfLine *line, guint column)
{
  const GfEntry *entry = &line->entries[column];
  gboolean number = gf_cell_is_numeric (&entry->cell) && !gf_cell_has_brackets (&entry->cell);
  gboolean strong = gf_entry_is_strong (entry, line);
  g_autofree char *text =
      number ? gf_clip_number (entry) : gf_text_with_model (entry->text, entry->cell.model);

  /* Excel and LibreOffice each have a way to say that a cell is text, and no formula or date. */
  g_string_append_printf (out, "<td align=\"%s\"%s>%s", table->numeric[column] ? "right" : "left",
                          number ? "" : " style=\"mso-number-format:'\\@'\" sdnum=\"1033;0;@\"",
                          strong ? "<b>" : "");
  gf_markup_append (out, text);
  if (line->kind == GF_LINE_HEADER && entry->caption != NULL)
    {
      g_string_append (out, " (");
      gf_markup_append (out, entry->caption);
      g_string_append_c (out, ')');
    }
  g_string_append (out, strong ? "</b></td>" : "</td>");
}

char *
gf_clip_table_as_html (const GfTabular *table)
{
  GString *out = g_string_new ("<meta http-equiv=\"content-type\" content=\"text/html; "
                               "charset=utf-8\">\n<table>\n");

  for (guint l = 0; l < table->n_lines; l++)
    {
      g_string_append (out, "<tr>");
      for (guint c = 0; c < table->n_columns; c++)
        clip_entry (out, table, &table->lines[l], c);
      g_string_append (out, "</tr>\n");
    }
  g_string_append (out, "</table>\n");
  return g_string_free (out, FALSE);
}
