/* Checksums stop nearly every change to an archive, so the input is what lies within one: it is
 * read as the content of an .ods file, as the parts of an .xlsx file, and as the records of an
 * .xls. It also stands for a SAS file, as far as Goodfit reads one without ReadStat. */
#include "gf-test-import.h"
#include "import/formats/gf-sas.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
try_workbook (GBytes *bytes)
{
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("book", bytes);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfTable) table = gf_import_preview (source, NULL, NULL, NULL, &error);
  g_autofree char *text = table != NULL ? gf_test_spell_table (table) : g_strdup (error->message);

  g_assert_true (g_utf8_validate (text, -1, NULL));
}

static void
try_deleted_rows (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("data", bytes);
  g_autoptr (GArray) rows = gf_sas_list_deleted_rows (&(GfReading){ .source = source }, NULL);

  for (guint i = 1; rows != NULL && i < rows->len; i++)
    g_assert_cmpuint (g_array_index (rows, guint32, i - 1), <, g_array_index (rows, guint32, i));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *xml = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GBytes) ods = gf_test_make_zip ((const char *[]){ "content.xml", xml, NULL });
  const char *properties = size % 2 == 0 ? "<calcPr fullCalcOnLoad='1'/>" : "";
  g_autoptr (GBytes) xlsx = gf_test_make_xlsx (xml, xml, xml, properties);
  g_autoptr (GBytes) related = gf_test_make_zip ((const char *[]){
      "_rels/.rels", xml, "a/_rels/b.xml.rels", xml, "a/b.xml", xml, "a/c d.xml", xml, NULL });
  g_autoptr (GBytes) xls = gf_test_make_compound ("Workbook", data, size);

  try_workbook (ods);
  try_workbook (xlsx);
  try_workbook (related);
  try_workbook (xls);
  try_deleted_rows (data, size);
  return 0;
}
