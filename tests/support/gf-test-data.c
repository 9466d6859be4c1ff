#include "gf-test.h"
#include "import/gf-import.h"

static GfTable *
read_source (GfSource *source)
{
  g_autoptr (GError) error = NULL;
  GfTable *table = gf_import_read (source, NULL, NULL, NULL, &error);

  g_assert_no_error (error);
  return table;
}

GfTable *
gf_test_read (const char *name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", name, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfSource) source = gf_source_new_for_path (path, &error);

  g_assert_no_error (error);
  return read_source (source);
}

GfTable *
gf_test_read_text (const char *csv)
{
  g_autoptr (GBytes) bytes = g_bytes_new (csv, strlen (csv));
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("test.csv", bytes);

  return read_source (source);
}
