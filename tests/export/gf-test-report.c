#include "gf-test-report.h"

#include <glib/gstdio.h>
#include <gsf/gsf.h>
#include <libxml/HTMLparser.h>
#include <libxml/parser.h>

static void
remove_tree (gpointer data)
{
  g_autofree char *path = data;
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    remove_tree (g_build_filename (path, name, NULL));
  g_remove (path);
}

char *
gf_test_report_path (const char *name)
{
  char *folder = g_dir_make_tmp ("goodfit-XXXXXX", NULL);

  g_test_queue_destroy (remove_tree, folder);
  return g_build_filename (folder, name, NULL);
}

char *
gf_test_report_save (const GfWriter *writer, const GfNode *document)
{
  g_autofree char *name = g_strconcat ("report.", writer->id, NULL);
  g_autoptr (GError) error = NULL;
  char *path = gf_test_report_path (name);

  gf_writer_save (writer, document, NULL, path, NULL, NULL, &error);
  g_assert_no_error (error);
  return path;
}

/* Takes over @xml. */
static char *
take_content (xmlDoc *xml)
{
  xmlChar *content;
  char *text;

  g_assert_nonnull (xml);
  content = xmlNodeGetContent (xmlDocGetRootElement (xml));
  text = g_strdup ((const char *) content);
  xmlFree (content);
  xmlFreeDoc (xml);
  return text;
}

static char *
read_member (GsfInfile *zip, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", -1);
  GsfInput *member = gsf_infile_child_by_aname (zip, (const char **) steps);
  gsf_off_t size = gsf_input_size (member);
  char *text = take_content (xmlReadMemory ((const char *) gsf_input_read (member, size, NULL),
                                            (int) size, NULL, NULL, 0));

  g_object_unref (member);
  return text;
}

static char *
read_word (const char *path)
{
  static const char *const others[] = { "[Content_Types].xml", "_rels/.rels", "word/styles.xml",
                                        "word/footer.xml", "word/_rels/document.xml.rels" };
  GsfInput *file = gsf_input_stdio_new (path, NULL);
  GsfInfile *zip = gsf_infile_zip_new (file, NULL);
  char *text = read_member (zip, "word/document.xml");

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    g_free (read_member (zip, others[i]));
  g_object_unref (zip);
  g_object_unref (file);
  return text;
}

char *
gf_test_report_read (const GfWriter *writer, const char *path)
{
  const char *pdftotext[] = { "pdftotext", "-layout", "-enc", "UTF-8", path, "-", NULL };
  g_autoptr (GError) error = NULL;
  char *text = NULL;
  int status = 0;

  if (writer == &gf_writer_docx)
    return read_word (path);
  if (writer == &gf_writer_html)
    return take_content (htmlReadFile (path, "UTF-8", HTML_PARSE_NOERROR));

  if (writer == &gf_writer_pdf)
    g_spawn_sync (NULL, (char **) pdftotext, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL,
                  &status, &error);
  else
    g_file_get_contents (path, &text, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpint (status, ==, 0);
  g_assert_true (g_utf8_validate (text, -1, NULL));
  return text;
}
