#include "gf-test-import.h"

#include "import/text/gf-text-table.h"

#include <gsf/gsf.h>

#define RELATIONSHIP "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

char *
gf_test_spell_table (const GfTable *table)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);
      gsize n_missing = 0;

      g_assert_cmpuint (gf_column_get_n_rows (column), ==, gf_table_get_n_rows (table));
      g_string_append_printf (text, "%s%s%s", i > 0 ? " " : "", gf_column_get_name (column),
                              gf_column_check_usable (column, NULL) ? "" : "?");
      for (gsize row = 0; row < gf_table_get_n_rows (table); row++)
        {
          g_autofree char *cell = gf_column_dup_text (column, row);

          n_missing += cell == NULL;
          g_string_append_printf (text, "%c%s", row > 0 ? ',' : "=@:"[gf_column_get_type (column)],
                                  cell != NULL ? cell : "~");
        }
      g_assert_cmpuint (gf_column_get_n_missing (column), ==, n_missing);
    }
  g_string_replace (text, "−", "-", 0);
  return g_string_free (text, FALSE);
}

char *
gf_test_spell_text (GBytes *bytes, gsize chunk_size)
{
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("file", bytes);
  g_autoptr (GPtrArray) findings = gf_findings_new ();
  g_auto (GfImportInfo) info = { NULL };
  GfReading reading = { .source = source, .info = &info, .findings = findings };
  g_autoptr (GError) error = NULL;
  g_autoptr (GfTable) table = gf_text_table_read (&reading, source, chunk_size, &error);

  return table != NULL ? gf_test_spell_table (table) : g_strdup (error->message);
}

GBytes *
gf_test_make_zip (const char *const *parts)
{
  g_autoptr (GObject) memory = G_OBJECT (gsf_output_memory_new ());
  g_autoptr (GObject) zip = G_OBJECT (gsf_outfile_zip_new (GSF_OUTPUT (memory), NULL));

  for (; *parts != NULL; parts += 2)
    {
      /* Setting up to compress a small part would take most of a fuzzer's time. */
      int method = strlen (parts[1]) < 4096 ? GSF_ZIP_STORED : GSF_ZIP_DEFLATED;
      g_autoptr (GObject) part = G_OBJECT (gsf_outfile_new_child_full (
          GSF_OUTFILE (zip), parts[0], FALSE, "compression-level", method, NULL));

      gsf_output_puts (GSF_OUTPUT (part), parts[1]);
      gsf_output_close (GSF_OUTPUT (part));
    }
  gsf_output_close (GSF_OUTPUT (zip));
  return g_bytes_new (gsf_output_memory_get_bytes (GSF_OUTPUT_MEMORY (memory)),
                      gsf_output_size (GSF_OUTPUT (memory)));
}

GBytes *
gf_test_make_compound (const char *name, gconstpointer stream, gsize size)
{
  g_autoptr (GObject) memory = G_OBJECT (gsf_output_memory_new ());
  g_autoptr (GObject) compound = G_OBJECT (gsf_outfile_msole_new (GSF_OUTPUT (memory)));
  g_autoptr (GObject) part = G_OBJECT (gsf_outfile_new_child (GSF_OUTFILE (compound), name, FALSE));

  gsf_output_write (GSF_OUTPUT (part), size, stream);
  gsf_output_close (GSF_OUTPUT (part));
  gsf_output_close (GSF_OUTPUT (compound));
  return g_bytes_new (gsf_output_memory_get_bytes (GSF_OUTPUT_MEMORY (memory)),
                      gsf_output_size (GSF_OUTPUT (memory)));
}

GBytes *
gf_test_make_xlsx (const char *sheet, const char *strings, const char *styles,
                   const char *properties)
{
  g_autofree char *book = g_strdup_printf ("<workbook xmlns:r='" RELATIONSHIP
                                           "'>%s<sheets><sheet name='Notes' r:id='a'/>"
                                           "<sheet name='R&amp;D' r:id='b'/></sheets></workbook>",
                                           properties);
  const char *relationships =
      "<Relationships><Relationship Id='a' Type='" RELATIONSHIP "/worksheet' Target='a.xml'/>"
      "<Relationship Id='b' Type='" RELATIONSHIP "/worksheet' Target='/xl/b.xml'/>"
      "<Relationship Id='c' Type='" RELATIONSHIP "/sharedStrings' Target='strings.xml'/>"
      "<Relationship Id='d' Type='" RELATIONSHIP "/styles' Target='styles.xml'/></Relationships>";
  const char *cover = "<worksheet><row><c t='str'><v>Read me</v></c></row></worksheet>";

  return gf_test_make_zip ((const char *[]){
      "xl/workbook.xml", book, "xl/_rels/workbook.xml.rels", relationships, "xl/strings.xml",
      strings, "xl/styles.xml", styles, "xl/a.xml", cover, "xl/b.xml", sheet, NULL });
}
