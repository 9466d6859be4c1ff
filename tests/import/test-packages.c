/* SPSS, Stata and SAS files, which ReadStat writes for the purpose. */
#include "gf-import-check.h"

#include <glib/gstdio.h>
#include <readstat.h>

#define N_ROWS 3
#define PLAIN "x=1.5,~,3 d@2023-02-03,2023-02-04,2023-02-05 t:yes,yes,~"

typedef struct
{
  const char *name;
  readstat_error_t (*begin) (readstat_writer_t *writer, void *context, long n_rows);
  const char *date_format;
  double date, day; /* 3 February 2023, and the length of a day, in the package's own units. */
  gboolean has_labels;
} Package;

/* R: as.numeric(as.Date("2023-02-03") - as.Date("1582-10-14")), and likewise from 1960-01-01. */
static const Package packages[] = {
  { "/import/spss", readstat_begin_writing_sav, "DATE11", 160819 * 86400.0, 86400, TRUE },
  { "/import/stata", readstat_begin_writing_dta, "%td", 23044, 1, TRUE },
  { "/import/sas", readstat_begin_writing_sas7bdat, "DATE9", 23044, 1, FALSE },
  { "/import/sas-transport", readstat_begin_writing_xport, "DATE9", 23044, 1, FALSE },
};

static ssize_t
append_bytes (const void *data, size_t length, void *array)
{
  g_byte_array_append (array, data, length);
  return (ssize_t) length;
}

static readstat_label_set_t *
add_labels (readstat_writer_t *writer, readstat_type_t type)
{
  static const char *const labels[] = { "low", "middle", "high" };
  readstat_label_set_t *set = readstat_add_label_set (writer, type, "LEVEL");

  for (int code = 1; code <= 3; code++)
    if (type == READSTAT_TYPE_INT32)
      readstat_label_int32_value (set, code, labels[code - 1]);
    else
      readstat_label_double_value (set, code, labels[code - 1]);
  return set;
}

static GBytes *
write_file (const Package *package, const double codes[N_ROWS])
{
  GByteArray *bytes = g_byte_array_new ();
  readstat_writer_t *writer = readstat_writer_init ();
  readstat_variable_t *x = readstat_add_variable (writer, "x", READSTAT_TYPE_DOUBLE, 8);
  readstat_variable_t *d = readstat_add_variable (writer, "d", READSTAT_TYPE_DOUBLE, 8);
  readstat_variable_t *t = readstat_add_variable (writer, "t", READSTAT_TYPE_STRING, 8);
  readstat_variable_t *g = readstat_add_variable (writer, "g", READSTAT_TYPE_DOUBLE, 8);
  gboolean spss = package->begin == readstat_begin_writing_sav;

  readstat_variable_set_format (d, package->date_format);
  if (package->has_labels)
    readstat_variable_set_label_set (
        g, add_labels (writer, spss ? READSTAT_TYPE_DOUBLE : READSTAT_TYPE_INT32));
  else
    readstat_variable_set_format (g, "LEVEL");
  if (spss)
    readstat_variable_add_missing_double_value (x, 2);
  readstat_set_data_writer (writer, append_bytes);
  package->begin (writer, bytes, N_ROWS);

  for (int row = 0; row < N_ROWS; row++)
    {
      readstat_begin_row (writer);
      if (row == 1 && !spss)
        readstat_insert_tagged_missing_value (writer, x, package->has_labels ? 'a' : 'A');
      else
        readstat_insert_double_value (writer, x, row == 0 ? 1.5 : row + 1);
      readstat_insert_double_value (writer, d, package->date + row * package->day);
      readstat_insert_string_value (writer, t, (const char *[]){ "yes", "YES", "" }[row]);
      readstat_insert_double_value (writer, g, codes[row]);
      readstat_end_row (writer);
    }
  g_assert_cmpint (readstat_end_writing (writer), ==, READSTAT_OK);
  readstat_writer_free (writer);
  return g_byte_array_free_to_bytes (bytes);
}

static void
test_package (gconstpointer data)
{
  const Package *package = data;
  const char *findings = "declared-missing merged-levels";
  g_autoptr (GBytes) bytes = write_file (package, (double[]){ 3, 1, 2 });
  g_autoptr (GBytes) partly = write_file (package, (double[]){ 3, 1, 7 });
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (bytes, 0, 200);
  g_autoptr (GfTable) table = gf_import_check_read (bytes, NULL, NULL);

  gf_import_check (cut, &(GfImportCase){ .table = "!damaged" });
  gf_import_check (bytes,
                   &(GfImportCase){ NULL, NULL, PLAIN " g=3,1,2", findings, "type g number" });
  if (!package->has_labels)
    return;

  gf_import_check (bytes, &(GfImportCase){ NULL, NULL, PLAIN " g:high,low,middle", findings });
  g_assert_cmpstr (gf_column_get_level (gf_table_lookup (table, "g"), 0), ==, "low");
  g_assert_cmpstr (gf_column_get_level (gf_table_lookup (table, "g"), 2), ==, "high");
  gf_import_check (partly, &(GfImportCase){ NULL, NULL, PLAIN " g=3,1,7",
                                            "value-labels declared-missing merged-levels" });
  gf_import_check (
      partly, &(GfImportCase){ NULL, NULL, PLAIN " g:high,low,7", findings, "type g category" });
  gf_import_check (partly,
                   &(GfImportCase){ NULL, NULL, PLAIN " g:high,low,~", findings, "missing g 7" });
}

static void
write_catalogue (const char *path)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  readstat_writer_t *writer = readstat_writer_init ();

  add_labels (writer, READSTAT_TYPE_DOUBLE);
  readstat_set_data_writer (writer, append_bytes);
  readstat_begin_writing_sas7bcat (writer, bytes);
  g_assert_cmpint (readstat_end_writing (writer), ==, READSTAT_OK);
  readstat_writer_free (writer);
  g_assert_true (g_file_set_contents (path, (const char *) bytes->data, bytes->len, NULL));
}

static void
test_sas_catalogue (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "study.sas7bdat", NULL);
  g_autofree char *catalogue = g_build_filename (folder, "formats.sas7bcat", NULL);
  g_autoptr (GBytes) bytes = write_file (&packages[2], (double[]){ 3, 1, 2 });
  g_autoptr (GfSource) source = NULL;
  g_autoptr (GfTable) table = NULL;
  const GfFinding *offer;

  g_file_set_contents (path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes),
                       NULL);
  write_catalogue (catalogue);
  source = gf_source_new_for_path (path, NULL);
  table = gf_import_read (source, NULL, NULL, NULL, NULL);
  g_unlink (path);
  g_unlink (catalogue);
  g_rmdir (folder);

  /* The choice holds the labels, and needs the catalogue no longer. */
  offer = gf_findings_find (gf_table_get_findings (table), "value-labels");
  g_assert_nonnull (offer);
  gf_import_check (bytes, &(GfImportCase){ NULL, NULL, PLAIN " g:high,low,middle",
                                           "declared-missing merged-levels", offer->fix });
}

void
add_package_tests (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (packages); i++)
    g_test_add_data_func (packages[i].name, &packages[i], test_package);
  g_test_add_func ("/import/sas-catalogue", test_sas_catalogue);
}
