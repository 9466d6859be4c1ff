/* The text of a Word file. Word insists on the schema's order of properties. */
#include "export/gf-docx-package.h"
#include "export/gf-markup.h"
#include "export/gf-output.h"
#include "export/gf-slices.h"

#include <glib/gi18n.h>
#include <math.h>

#define EMU_PER_POINT 12700
#define DRAWING "http://schemas.openxmlformats.org/drawingml/2006/"
#define SHADING "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"%06X\"/>"
#define BOLD "<w:b/>"

static long
to_twips (double points)
{
  return lround (20 * points);
}

static void
write_run (GString *out, const char *properties, const char *text)
{
  g_autoptr (GString) escaped = g_string_new (NULL);

  gf_markup_append (escaped, text);
  /* Word would read "_x0041_" as a character's code. */
  g_string_replace (escaped, "_x", "_</w:t><w:t xml:space=\"preserve\">x", 0);
  g_string_replace (escaped, "\n", "</w:t><w:br/><w:t xml:space=\"preserve\">", 0);
  g_string_append_printf (out, "<w:r><w:rPr>%s</w:rPr><w:t xml:space=\"preserve\">%s</w:t></w:r>",
                          properties, escaped->str);
}

static void
write_named (GString *out, const char *properties, const char *text, guint model)
{
  if (model != 0)
    {
      g_autofree char *look =
          g_strdup_printf (BOLD "<w:color w:val=\"%06X\"/>" SHADING,
                           gf_model_get_letter_colour (model), gf_model_get_colour (model));
      g_autofree char *letter = g_strdup_printf ("\u00a0%c\u00a0", gf_model_letter (model));

      write_run (out, look, letter);
      write_run (out, "", *text != '\0' ? " " : "");
    }
  write_run (out, properties, text);
}

static void
open_paragraph (GString *out, const char *style, const char *properties)
{
  g_string_append_printf (out, "<w:p><w:pPr><w:pStyle w:val=\"%s\"/>%s</w:pPr>", style, properties);
}

static void
write_paragraph (GString *out, const char *style, const char *properties, const char *text,
                 guint model)
{
  open_paragraph (out, style, properties);
  write_named (out, "", text, model);
  g_string_append (out, "</w:p>\n");
}

/* The number is a field, so that Word renumbers when a table or a figure is moved or deleted. */
static void
write_numbered (GString *out, const GfDocumentPart *part, const char *properties)
{
  g_autofree char *number = g_strdup_printf ("%u", part->number);
  g_auto (GStrv) words = g_strsplit (part->numbered, number, 2);

  write_named (out, properties, words[0], part->model);
  g_string_append_printf (out, "<w:fldSimple w:instr=\"SEQ %s \\* ARABIC\">",
                          part->kind == GF_DOCUMENT_PART_FIGURE ? "Figure" : "Table");
  write_run (out, properties, number);
  g_string_append (out, "</w:fldSimple>");
  write_run (out, properties, words[1]);
}

static void
write_entry (GString *out, const GfSlice *slice, const GfLine *line, const GfEntry *entry,
             gboolean right, gboolean keep)
{
  g_autofree char *properties = g_strdup_printf (
      "%s<w:ind w:right=\"%ld\"/><w:jc w:val=\"%s\"/>", keep ? "<w:keepNext/>" : "",
      to_twips (entry->indent * GF_DIGIT_WIDTH * (slice->small ? GF_SMALL_TYPE : 1)),
      right ? "right" : "left");
  g_autoptr (GString) look = g_string_new (gf_entry_is_strong (entry, line) ? BOLD : "");

  if (entry->cell.tone != GF_TONE_PLAIN)
    g_string_append_printf (look, "<w:color w:val=\"%06X\"/>", gf_tone_get_ink (entry->cell.tone));
  open_paragraph (out, slice->small ? "WideTableText" : "TableText", properties);
  write_named (out, look->str, entry->text, entry->cell.model);
  if (*entry->mark != '\0')
    write_run (out, "<w:vertAlign w:val=\"superscript\"/>", entry->mark);
  if (entry->caption != NULL)
    {
      write_run (out, "", "\n");
      write_run (out, "<w:color w:val=\"59636E\"/><w:sz w:val=\"14\"/>", entry->caption);
    }
  g_string_append (out, "</w:p>");
}

static void
write_line (GString *out, const GfTabular *table, const GfSlice *slice, guint index,
            gboolean has_note)
{
  const GfLine *line = &table->lines[index];
  gboolean group = line->kind == GF_LINE_GROUP, header = line->kind == GF_LINE_HEADER;
  gboolean keep = index + 1 < table->n_lines ? table->n_lines <= GF_SHORT_TABLE || index < 2
                                                   || index + 3 >= table->n_lines || group
                                             : has_note;

  g_string_append_printf (out, "<w:tr><w:trPr><w:cantSplit/>%s</w:trPr>",
                          header ? "<w:tblHeader/>" : "");
  for (guint i = 0; i < (group ? 1 : slice->n_columns); i++)
    {
      const GfEntry *entry = &line->entries[slice->columns[i]];

      g_string_append_printf (out, "<w:tc><w:tcPr><w:tcW w:w=\"%ld\" w:type=\"dxa\"/>",
                              to_twips (group ? slice->width : slice->widths[i]));
      if (group)
        g_string_append_printf (out, "<w:gridSpan w:val=\"%u\"/>", slice->n_columns);
      if (header || line->kind == GF_LINE_TOTAL)
        g_string_append_printf (out,
                                "<w:tcBorders><w:%s w:val=\"single\" w:sz=\"4\"/></w:tcBorders>",
                                header ? "bottom" : "top");
      if (group || entry->cell.best)
        g_string_append_printf (out, SHADING, group ? GF_INK_WASH : GF_INK_BEST);
      g_string_append (out, "</w:tcPr>");
      write_entry (out, slice, line, entry, table->numeric[slice->columns[i]], keep);
      g_string_append (out, "</w:tc>");
    }
  g_string_append (out, "</w:tr>\n");
}

static void
open_table (GString *out, gboolean ruled, const double *widths, guint n_columns)
{
  g_string_append (out, "<w:tbl><w:tblPr><w:tblW w:w=\"0\" w:type=\"auto\"/>");
  if (ruled)
    g_string_append (out, "<w:tblBorders><w:top w:val=\"single\" w:sz=\"8\"/>"
                          "<w:bottom w:val=\"single\" w:sz=\"8\"/>"
                          "<w:insideH w:val=\"single\" w:sz=\"2\" w:color=\"D1D9E0\"/>"
                          "</w:tblBorders>");
  g_string_append_printf (
      out,
      "<w:tblLayout w:type=\"fixed\"/><w:tblCellMar>"
      "<w:left w:w=\"%ld\" w:type=\"dxa\"/><w:right w:w=\"%ld\" w:type=\"dxa\"/>"
      "</w:tblCellMar></w:tblPr><w:tblGrid>",
      to_twips (ruled * 0.4 * GF_CELL_GAP), to_twips (ruled * 0.4 * GF_CELL_GAP));
  for (guint i = 0; i < n_columns; i++)
    g_string_append_printf (out, "<w:gridCol w:w=\"%ld\"/>", to_twips (widths[i]));
  g_string_append (out, "</w:tblGrid>\n");
}

/* Two tables with no paragraph between them would become one. */
static void
close_table (GString *out, gboolean keep)
{
  g_string_append_printf (
      out,
      "</w:tbl><w:p><w:pPr>%s<w:spacing w:before=\"0\" w:after=\"0\" w:line=\"100\" "
      "w:lineRule=\"exact\"/></w:pPr></w:p>\n",
      keep ? "<w:keepNext/>" : "");
}

static void
write_table (GString *out, const GfDocumentPart *part)
{
  gboolean has_note = part->has_note;
  const GfTabular *table = part->table;
  GfTextMeasurer ruler = gf_part_get_ruler (part);
  g_autoptr (GArray) slices = gf_slices_new_shrinking (table, &ruler);

  for (guint s = 0; s < slices->len; s++)
    {
      const GfSlice *slice = &g_array_index (slices, GfSlice, s);

      open_table (out, TRUE, slice->widths, slice->n_columns);
      for (guint l = 0; l < table->n_lines; l++)
        write_line (out, table, slice, l, has_note);
      close_table (out, has_note);
    }
}

static void
write_figure_caption (GString *out, const GfDocumentPart *part)
{
  long margin = to_twips ((gf_part_get_width (part) - part->figure.width) / 2) + 100;
  g_autofree char *indent =
      g_strdup_printf ("<w:ind w:left=\"%ld\" w:right=\"%ld\"/>", margin, margin);

  open_paragraph (out, "FigureCaption", indent);
  if (part->number > 0)
    {
      write_numbered (out, part, BOLD);
      write_run (out, "", " ");
    }
  if (part->figure.caption != NULL)
    write_run (out, "", part->figure.caption);
  g_string_append (out, "</w:p>\n");
}

static void
write_figure (GString *out, const GfDocumentPart *part, GPtrArray *images)
{
  const GfFigure *figure = &part->figure;
  gboolean has_caption = part->number > 0 || figure->caption != NULL;
  long width = lround (figure->width * EMU_PER_POINT);
  long height = lround (figure->height * EMU_PER_POINT);
  guint id = images->len + 1;

  g_ptr_array_add (images, figure->image);
  open_paragraph (out, "Figure",
                  part->in_column ? ""
                  : has_caption   ? "<w:keepNext/><w:jc w:val=\"center\"/>"
                                  : "<w:jc w:val=\"center\"/>");
  g_string_append_printf (out,
                          "<w:r><w:drawing><wp:inline distT=\"0\" distB=\"0\" distL=\"0\" "
                          "distR=\"0\"><wp:extent cx=\"%ld\" cy=\"%ld\"/>"
                          "<wp:docPr id=\"%u\" name=\"image%u\" descr=\"",
                          width, height, id, id);
  gf_markup_append (out, gf_plot_get_description (figure->plot));
  g_string_append_printf (
      out,
      "\"/><a:graphic><a:graphicData uri=\"" DRAWING "picture\"><pic:pic><pic:nvPicPr>"
      "<pic:cNvPr id=\"%u\" name=\"image%u.png\"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill>"
      "<a:blip r:embed=\"image%u\"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr>"
      "<a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext cx=\"%ld\" cy=\"%ld\"/></a:xfrm>"
      "<a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData>"
      "</a:graphic></wp:inline></w:drawing></w:r></w:p>\n",
      id, id, id, width, height);
  if (has_caption)
    write_figure_caption (out, part);
}

/* Columns are the cells of a table without rules. */
static void
write_column_edge (GString *out, GfDocumentPartKind edge)
{
  if (edge == GF_DOCUMENT_PART_LEFT)
    {
      open_table (out, FALSE, (const double[]){ GF_COLUMN_WIDTH, GF_COLUMN_GAP, GF_COLUMN_WIDTH },
                  3);
      g_string_append (out, "<w:tr><w:trPr><w:cantSplit/></w:trPr><w:tc>");
    }
  else if (edge == GF_DOCUMENT_PART_RIGHT)
    g_string_append (out, "</w:tc><w:tc><w:p/></w:tc><w:tc>");
  else
    {
      g_string_append (out, "</w:tc></w:tr>");
      close_table (out, FALSE);
    }
}

static void
write_callout (GString *out, const GfDocumentPart *part)
{
  g_autofree char *box = g_strdup_printf (
      "%s<w:keepLines/><w:pBdr><w:top w:val=\"single\" w:sz=\"4\" w:space=\"4\" w:color=\"%06X\"/>"
      "<w:left w:val=\"single\" w:sz=\"18\" w:space=\"6\" w:color=\"%06X\"/>"
      "<w:bottom w:val=\"single\" w:sz=\"4\" w:space=\"4\" w:color=\"%06X\"/></w:pBdr>" SHADING
      "<w:ind w:left=\"160\"/>",
      part->leads_on ? "<w:keepNext/>" : "", gf_tone_get_wash (part->tone),
      gf_tone_get_ink (part->tone), gf_tone_get_wash (part->tone), gf_tone_get_wash (part->tone));

  open_paragraph (out, "Callout", box);
  write_run (out, BOLD, part->lead);
  write_run (out, "", " ");
  write_run (out, "", part->text);
  g_string_append (out, "</w:p>\n");
}

static void
write_part (GString *out, const GfDocumentPart *part, GPtrArray *images)
{
  static const char *const headings[] = { "Title", "Heading1", "Heading2", "Heading3" };
  static const char *const styles[] = { [GF_DOCUMENT_PART_LABEL] = "Caption",
                                        [GF_DOCUMENT_PART_CAPTION] = "Subtitle",
                                        [GF_DOCUMENT_PART_TEXT] = "Normal",
                                        [GF_DOCUMENT_PART_NOTE] = "Note" };

  if (part->kind == GF_DOCUMENT_PART_HEADING)
    write_paragraph (out, headings[MIN (part->level, 3)], "", part->text, part->model);
  else if (part->kind == GF_DOCUMENT_PART_CALLOUT)
    write_callout (out, part);
  else if (part->kind == GF_DOCUMENT_PART_TABLE)
    write_table (out, part);
  else if (part->kind == GF_DOCUMENT_PART_FIGURE)
    write_figure (out, part, images);
  else if (part->number > 0)
    {
      open_paragraph (out, styles[part->kind], "");
      write_numbered (out, part, "");
      g_string_append (out, "</w:p>\n");
    }
  else if (part->kind >= GF_DOCUMENT_PART_LEFT)
    write_column_edge (out, part->kind);
  else if (part->kind == GF_DOCUMENT_PART_CODE)
    write_paragraph (out, "Code", "<w:keepLines/>", part->text, 0);
  else
    write_paragraph (out, styles[part->kind], part->leads_on ? "<w:keepNext/>" : "", part->text,
                     part->model);
}

static gboolean
write_docx (const GfNode *document, GfOutput *output, GError **error)
{
  g_autoptr (GArray) parts = gf_parts_new (document, output->digits, GF_MEDIUM_COLUMNS);
  g_autoptr (GPtrArray) images = g_ptr_array_new ();
  g_autoptr (GString) xml = g_string_new (
      GF_DOCX_PROLOGUE "<w:document xmlns:w=\"" GF_DOCX_MAIN "\" xmlns:r=\"" GF_DOCX_RELATIONS
                       "\" xmlns:wp=\"" DRAWING "wordprocessingDrawing\" xmlns:a=\"" DRAWING
                       "main\" xmlns:pic=\"" DRAWING "picture\"><w:body>\n");
  long side = to_twips ((output->paper.width - GF_TEXT_WIDTH) / 2);

  if (!gf_parts_render (parts, &gf_plot_format_png, output->progress, error))
    return FALSE;
  for (guint i = 0; i < parts->len; i++)
    write_part (xml, &g_array_index (parts, GfDocumentPart, i), images);
  g_string_append_printf (
      xml,
      "<w:sectPr><w:footerReference w:type=\"default\" r:id=\"footer\"/>"
      "<w:pgSz w:w=\"%ld\" w:h=\"%ld\"/><w:pgMar w:top=\"1080\" w:right=\"%ld\" "
      "w:bottom=\"1240\" w:left=\"%ld\" w:header=\"560\" w:footer=\"560\" "
      "w:gutter=\"0\"/></w:sectPr></w:body></w:document>\n",
      to_twips (output->paper.width), to_twips (output->paper.height), side, side);
  gf_docx_package (output->bytes, xml, document->text != NULL ? document->text : "", images);
  return TRUE;
}

const GfWriter gf_writer_docx = {
  "docx",
  N_ ("Word document"),
  "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  write_docx,
};
