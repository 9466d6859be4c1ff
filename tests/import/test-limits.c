/* The limits, compressed files, and files that change. */
#include "base/gf-limits.h"
#include "gf-import-check.h"

#include <glib/gstdio.h>
#include <unistd.h>

static GBytes *
repeat (const char *start, const char *unit, gsize count, const char *end)
{
  GString *text = g_string_new (start);

  for (gsize i = 0; i < count; i++)
    g_string_append (text, unit);
  return g_string_free_to_bytes (g_string_append (text, end));
}

static void
assert_refused (GBytes *bytes, const char *words)
{
  gf_import_check (bytes, &(GfImportCase){ .table = words });
  g_bytes_unref (bytes);
}

static void
test_columns (void)
{
  g_autoptr (GBytes) widest = repeat ("1", ",1", GF_MAX_COLUMNS - 1, "\n");
  g_autoptr (GfTable) table = gf_import_check_read (widest, NULL, NULL);

  g_assert_cmpuint (gf_table_get_n_columns (table), ==, GF_MAX_COLUMNS);
  assert_refused (repeat ("1", ",1", GF_MAX_COLUMNS, "\n"), "!20000 columns");
  assert_refused (repeat ("a", ";a", 10 * GF_MAX_COLUMNS, ""), "!20000 columns");
}

static void
test_cell (void)
{
  g_autoptr (GBytes) longest = repeat ("x,t\n1,", "abcdefgh", GF_MAX_CELL_BYTES / 8, "\n");
  g_autoptr (GfTable) table = gf_import_check_read (longest, NULL, NULL);

  g_assert_cmpuint (strlen (gf_column_get_level (gf_table_get_column (table, 1), 0)), ==,
                    GF_MAX_CELL_BYTES);
  assert_refused (repeat ("x,t\n1,", "abcdefgh", GF_MAX_CELL_BYTES / 8 + 1, "\n"), "!Line 2");
  assert_refused (repeat ("x,t\n1,\"", "abcdefg\n", GF_MAX_CELL_BYTES / 2, ""), "!1 MiB");
}

/* Long rows come first, so that the number of rows is underestimated. */
static void
test_uneven_rows (void)
{
  g_autoptr (GString) text = g_string_new ("x,t\n");
  g_autoptr (GfTable) table = NULL;
  gsize n_rows = 0;

  for (int stretch = 0; stretch < 32; stretch++)
    for (int row = 0; row < 2001; row++, n_rows++)
      g_string_append_printf (text, "%5zu,%*s\n", n_rows, row == 0 ? 12000 : 1, "a");
  table = gf_test_read_text (text->str);
  g_assert_cmpuint (gf_table_get_n_rows (table), ==, n_rows);
  for (gsize row = 0; row < n_rows; row++)
    g_assert_cmpfloat (gf_column_get_numbers (gf_table_get_column (table, 0))[row], ==, row);
}

static void
append_gzip (GByteArray *archive, const char *text)
{
  g_autoptr (GZlibCompressor) compressor =
      g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  guint8 output[256];
  gsize n_read, n_written;

  g_converter_convert (G_CONVERTER (compressor), text, strlen (text), output, sizeof output,
                       G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL);
  g_byte_array_append (archive, output, n_written);
}

static void
test_gzip (void)
{
  GByteArray *archive = g_byte_array_new ();
  g_autoptr (GBytes) bytes = NULL;

  append_gzip (archive, "x;y\n1;2.5\n");
  append_gzip (archive, "3;4\n");
  bytes = g_byte_array_free_to_bytes (archive);
  gf_import_check (bytes, &(GfImportCase){ .table = "x=1,3 y=2.5,4" });
  assert_refused (g_bytes_new_from_bytes (bytes, 0, g_bytes_get_size (bytes) - 6), "!damaged");
}

static void
test_changed_file (void)
{
  g_autoptr (GBytes) bytes = repeat ("x,y\n", "1234.5678901234,2345.6789012345\n", 140000, "");
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp (NULL, &path, NULL);
  g_autoptr (GfSource) source = NULL;
  g_autoptr (GfSource) kept = NULL;
  g_autoptr (GBytes) copy = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (write (fd, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)), ==,
                   g_bytes_get_size (bytes));
  source = gf_source_new_for_path (path, NULL);
  kept = gf_source_keep (source, NULL, NULL);
  g_assert_false (gf_source_has_changed (kept));

  g_assert_cmpint (ftruncate (fd, 1000000), ==, 0);
  g_assert_null (gf_import_read (source, NULL, NULL, NULL, &error));
  g_assert_nonnull (strstr (error->message, "changed"));
  g_assert_true (gf_source_has_changed (kept));
  copy = gf_source_dup_bytes (kept, NULL, NULL);
  g_assert_true (g_bytes_equal (copy, bytes));

  close (fd);
  g_unlink (path);
}

static void
test_cancelled (void)
{
  g_autoptr (GBytes) bytes = repeat ("x,y\n", "1,2\n", 10, "");
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("file", bytes);
  g_autoptr (GfProgress) progress = gf_progress_new ();
  g_autoptr (GError) error = NULL;

  gf_progress_cancel (progress);
  g_assert_null (gf_import_read (source, NULL, NULL, progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

void
add_limit_tests (void)
{
  g_test_add_func ("/import/limits/columns", test_columns);
  g_test_add_func ("/import/limits/cell", test_cell);
  g_test_add_func ("/import/uneven-rows", test_uneven_rows);
  g_test_add_func ("/import/gzip", test_gzip);
  g_test_add_func ("/import/changed-file", test_changed_file);
  g_test_add_func ("/import/cancelled", test_cancelled);
}
