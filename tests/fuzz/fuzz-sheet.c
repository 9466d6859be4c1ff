/* Checksums stop nearly every change to an archive, so the input is the XML within one: it is read
 * as the content of an .ods file, and as the sheet, the strings and the styles of an .xlsx file. */
#include "gf-test-import.h"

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

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *xml = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GBytes) ods = gf_test_make_zip ((const char *[]){ "content.xml", xml, NULL });
  g_autoptr (GBytes) xlsx = gf_test_make_xlsx (xml, xml, xml, "");

  try_workbook (ods);
  try_workbook (xlsx);
  return 0;
}
