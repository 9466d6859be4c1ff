#include "export/gf-docx-package.h"

#include "export/gf-markup.h"

#include <gsf/gsf.h>

#define PACKAGE "http://schemas.openxmlformats.org/package/2006/"
#define WORD_TYPE "application/vnd.openxmlformats-officedocument.wordprocessingml."
#define FAINT "<w:color w:val=\"59636E\"/>"

static const char content_types[] = GF_DOCX_PROLOGUE
    "<Types xmlns=\"" PACKAGE "content-types\">"
    "<Default Extension=\"rels\" "
    "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
    "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
    "<Default Extension=\"png\" ContentType=\"image/png\"/>"
    "<Override PartName=\"/word/document.xml\" ContentType=\"" WORD_TYPE "document.main+xml\"/>"
    "<Override PartName=\"/word/styles.xml\" ContentType=\"" WORD_TYPE "styles+xml\"/>"
    "<Override PartName=\"/word/settings.xml\" ContentType=\"" WORD_TYPE "settings+xml\"/>"
    "<Override PartName=\"/word/footer.xml\" ContentType=\"" WORD_TYPE "footer+xml\"/></Types>";

static const char root_relations[] = GF_DOCX_PROLOGUE
    "<Relationships xmlns=\"" PACKAGE "relationships\"><Relationship Id=\"document\" "
    "Type=\"" GF_DOCX_RELATIONS "/officeDocument\" Target=\"word/document.xml\"/></Relationships>";

/* Without this, Word opens the file in its compatibility mode. */
static const char settings[] = GF_DOCX_PROLOGUE
    "<w:settings xmlns:w=\"" GF_DOCX_MAIN "\"><w:compat><w:compatSetting "
    "w:name=\"compatibilityMode\" w:uri=\"http://schemas.microsoft.com/office/word\" "
    "w:val=\"15\"/></w:compat></w:settings>";

/* Sizes are in half points, and spaces in twentieths of a point. */
static const struct
{
  const char *id, *name;
  int size, before, after;
  int outline; /* The level of a heading plus 1, or 0. */
  gboolean keep_with_next;
  const char *run;
} styles[] = {
  { "Title", "Title", 42, 0, 60, 0, TRUE, "<w:b/>" },
  { "Heading1", "heading 1", 29, 440, 100, 1, TRUE, "<w:b/>" },
  { "Heading2", "heading 2", 23, 300, 80, 2, TRUE, "<w:b/>" },
  { "Heading3", "heading 3", 20, 220, 60, 3, TRUE, "<w:b/>" },
  { "Caption", "caption", 19, 220, 80, 0, TRUE, "<w:b/>" },
  { "Subtitle", "Subtitle", 18, 0, 100, 0, TRUE, FAINT },
  { "Note", "Note", 16, 50, 50, 0, FALSE, FAINT },
  { "Callout", "Callout", 19, 120, 120, 0, FALSE, "" },
  { "Code", "Code", 17, 80, 120, 0, FALSE,
    "<w:rFonts w:ascii=\"Courier New\" w:hAnsi=\"Courier New\" w:cs=\"Courier New\"/>" },
  { "TableText", "Table Text", 17, 35, 35, 0, FALSE, "" },
  { "WideTableText", "Wide Table Text", 14, 35, 35, 0, FALSE, "" },
  { "Figure", "Figure", 19, 160, 0, 0, FALSE, "" },
  { "FigureCaption", "Figure Caption", 16, 50, 180, 0, FALSE, "" },
};

static GString *
make_styles (void)
{
  GString *xml = g_string_new (NULL);

  g_string_printf (
      xml,
      GF_DOCX_PROLOGUE
      "<w:styles xmlns:w=\"" GF_DOCX_MAIN "\"><w:docDefaults><w:rPrDefault><w:rPr>"
      "<w:rFonts w:ascii=\"Arial\" w:hAnsi=\"Arial\" w:cs=\"Arial\"/><w:sz w:val=\"19\"/>"
      "<w:lang w:val=\"%s\"/></w:rPr></w:rPrDefault></w:docDefaults>"
      "<w:style w:type=\"paragraph\" w:default=\"1\" w:styleId=\"Normal\">"
      "<w:name w:val=\"Normal\"/><w:qFormat/><w:pPr><w:widowControl/>"
      "<w:spacing w:before=\"100\" w:after=\"100\" w:line=\"259\" w:lineRule=\"auto\"/>"
      "</w:pPr></w:style>",
      gf_markup_get_language ());
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      g_string_append_printf (
          xml,
          "<w:style w:type=\"paragraph\" w:styleId=\"%s\"><w:name w:val=\"%s\"/>"
          "<w:basedOn w:val=\"Normal\"/><w:qFormat/><w:pPr>%s"
          "<w:spacing w:before=\"%d\" w:after=\"%d\"/>",
          styles[i].id, styles[i].name, styles[i].keep_with_next ? "<w:keepNext/>" : "",
          styles[i].before, styles[i].after);
      if (styles[i].outline > 0)
        g_string_append_printf (xml, "<w:outlineLvl w:val=\"%d\"/>", styles[i].outline - 1);
      g_string_append_printf (xml, "</w:pPr><w:rPr>%s<w:sz w:val=\"%d\"/></w:rPr></w:style>",
                              styles[i].run, styles[i].size);
    }
  return g_string_append (xml, "</w:styles>");
}

static GString *
make_footer (const char *title)
{
  GString *xml = g_string_new (GF_DOCX_PROLOGUE "<w:ftr xmlns:w=\"" GF_DOCX_MAIN "\"><w:p><w:pPr>"
                                                "<w:pStyle w:val=\"Note\"/><w:jc w:val=\"right\"/>"
                                                "</w:pPr><w:r><w:t xml:space=\"preserve\">");

  gf_markup_append (xml, title);
  return g_string_append (xml, " · </w:t></w:r><w:fldSimple w:instr=\"PAGE\"><w:r><w:t>1</w:t>"
                               "</w:r></w:fldSimple></w:p></w:ftr>");
}

static GString *
make_relations (guint n_images)
{
  static const char *const parts[] = { "styles", "settings", "footer" };
  GString *xml =
      g_string_new (GF_DOCX_PROLOGUE "<Relationships xmlns=\"" PACKAGE "relationships\">");

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    g_string_append_printf (
        xml, "<Relationship Id=\"%s\" Type=\"" GF_DOCX_RELATIONS "/%s\" Target=\"%s.xml\"/>",
        parts[i], parts[i], parts[i]);
  for (guint i = 1; i <= n_images; i++)
    g_string_append_printf (xml,
                            "<Relationship Id=\"image%u\" Type=\"" GF_DOCX_RELATIONS
                            "/image\" Target=\"media/image%u.png\"/>",
                            i, i);
  return g_string_append (xml, "</Relationships>");
}

/* The archive is in memory, where writing cannot fail. */
static void
add_file (GsfOutfile *zip, const char *path, const void *data, gsize size)
{
  GsfOutput *file = gsf_outfile_new_child (zip, path, FALSE);

  gsf_output_write (file, size, data);
  gsf_output_close (file);
  g_object_unref (file);
}

/* Takes over @xml. */
static void
add_xml (GsfOutfile *zip, const char *path, GString *xml)
{
  add_file (zip, path, xml->str, xml->len);
  g_string_free (xml, TRUE);
}

void
gf_docx_package (GString *out, const GString *document, const char *title, const GPtrArray *images)
{
  GsfOutput *memory = gsf_output_memory_new ();
  GsfOutfile *zip = g_object_new (GSF_OUTFILE_ZIP_TYPE, "sink", memory, "zip64", 0, NULL);

  add_file (zip, "[Content_Types].xml", content_types, strlen (content_types));
  add_file (zip, "_rels/.rels", root_relations, strlen (root_relations));
  add_file (zip, "word/document.xml", document->str, document->len);
  add_file (zip, "word/settings.xml", settings, strlen (settings));
  add_xml (zip, "word/styles.xml", make_styles ());
  add_xml (zip, "word/footer.xml", make_footer (title));
  add_xml (zip, "word/_rels/document.xml.rels", make_relations (images->len));
  for (guint i = 0; i < images->len; i++)
    {
      g_autofree char *path = g_strdup_printf ("word/media/image%u.png", i + 1);

      add_file (zip, path, g_bytes_get_data (images->pdata[i], NULL),
                g_bytes_get_size (images->pdata[i]));
    }
  gsf_output_close (GSF_OUTPUT (zip));
  g_object_unref (zip);

  g_string_append_len (out, (const char *) gsf_output_memory_get_bytes (GSF_OUTPUT_MEMORY (memory)),
                       gsf_output_size (memory));
  g_object_unref (memory);
}
