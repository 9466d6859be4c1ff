/* SPSS, Stata and SAS files, which ReadStat writes for the purpose. */
#include "gf-import-check.h"
#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-suggest.h"
#include "model/spec/gf-spec-edit.h"
#include "table/steps/gf-step.h"

#include <glib/gstdio.h>
#include <readstat.h>

#define N_ROWS 3
#define PLAIN "x=1.5,~,3 d@2023-02-03,2023-02-04,2023-02-05 t:yes,yes,~"

typedef struct
{
  const char *name;
  readstat_error_t (*begin) (readstat_writer_t *writer, void *context, long n_rows);
  const char *date_format;
  double date, day; /* 3 February 2023, and the length of a day, in the program's own units. */
  gboolean has_labels;
} Program;

/* R: as.numeric(as.Date("2023-02-03") - as.Date("1582-10-14")), and likewise from 1960-01-01. */
static const Program programs[] = {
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
write_file (const Program *program, const double codes[N_ROWS])
{
  GByteArray *bytes = g_byte_array_new ();
  readstat_writer_t *writer = readstat_writer_init ();
  readstat_variable_t *x = readstat_add_variable (writer, "x", READSTAT_TYPE_DOUBLE, 8);
  readstat_variable_t *d = readstat_add_variable (writer, "d", READSTAT_TYPE_DOUBLE, 8);
  readstat_variable_t *t = readstat_add_variable (writer, "t", READSTAT_TYPE_STRING, 8);
  readstat_variable_t *g = readstat_add_variable (writer, "g", READSTAT_TYPE_DOUBLE, 8);
  gboolean spss = program->begin == readstat_begin_writing_sav;

  readstat_variable_set_format (d, program->date_format);
  if (program->has_labels)
    readstat_variable_set_label_set (
        g, add_labels (writer, spss ? READSTAT_TYPE_DOUBLE : READSTAT_TYPE_INT32));
  else
    readstat_variable_set_format (g, "LEVEL");
  if (spss)
    readstat_variable_add_missing_double_value (x, 2);
  readstat_set_data_writer (writer, append_bytes);
  program->begin (writer, bytes, N_ROWS);

  for (int row = 0; row < N_ROWS; row++)
    {
      readstat_begin_row (writer);
      if (row == 1 && !spss)
        readstat_insert_tagged_missing_value (writer, x, program->has_labels ? 'a' : 'A');
      else
        readstat_insert_double_value (writer, x, row == 0 ? 1.5 : row + 1);
      readstat_insert_double_value (writer, d, program->date + row * program->day);
      readstat_insert_string_value (writer, t, (const char *[]){ "yes", "YES", "" }[row]);
      readstat_insert_double_value (writer, g, codes[row]);
      readstat_end_row (writer);
    }
  g_assert_cmpint (readstat_end_writing (writer), ==, READSTAT_OK);
  readstat_writer_free (writer);
  return g_byte_array_free_to_bytes (bytes);
}

static void
test_program (gconstpointer data)
{
  const Program *program = data;
  const char *findings = "declared-missing merged-levels";
  g_autoptr (GBytes) bytes = write_file (program, (double[]){ 3, 1, 2 });
  g_autoptr (GBytes) partly = write_file (program, (double[]){ 3, 1, 7 });
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (bytes, 0, 200);
  g_autoptr (GfTable) table = gf_import_check_read (bytes, NULL, NULL);

  gf_import_check (cut, &(GfImportCase){ .table = "!damaged" });
  gf_import_check (bytes,
                   &(GfImportCase){ NULL, NULL, PLAIN " g=3,1,2", findings, "type g number" });
  if (!program->has_labels)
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
  g_autoptr (GBytes) bytes = write_file (&programs[2], (double[]){ 3, 1, 2 });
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

typedef readstat_error_t (*BeginFunc) (readstat_writer_t *writer, void *context, long n_rows);

/* One variable, X, with a display format and a label. */
static GByteArray *
write_column (BeginFunc begin, const char *table, const char *format, const double *values,
              int n_rows)
{
  GByteArray *bytes = g_byte_array_new ();
  readstat_writer_t *writer = readstat_writer_init ();
  readstat_variable_t *x = readstat_add_variable (writer, "X", READSTAT_TYPE_DOUBLE, 8);

  readstat_variable_set_format (x, format);
  readstat_variable_set_label (x, "Time of  the visit");
  readstat_writer_set_table_name (writer, table);
  readstat_set_data_writer (writer, append_bytes);
  begin (writer, bytes, n_rows);
  for (int row = 0; row < n_rows; row++)
    {
      readstat_begin_row (writer);
      readstat_insert_double_value (writer, x, values[row]);
      readstat_end_row (writer);
    }
  g_assert_cmpint (readstat_end_writing (writer), ==, READSTAT_OK);
  readstat_writer_free (writer);
  return bytes;
}

static char *
spell_by_first_rules (GBytes *bytes)
{
  g_autoptr (GfOptions) options = gf_options_with (NULL, GF_IMPORT_RULES, GF_IMPORT_FIRST_RULES);
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("file", bytes);
  g_autoptr (GfTable) table = gf_import_read (source, options, NULL, NULL, NULL);

  return gf_test_spell_table (table);
}

#define SAS readstat_begin_writing_xport
#define STATA readstat_begin_writing_dta
#define SPSS readstat_begin_writing_sav
#define NOON (23044.5 * 86400)

static void
test_date_formats (void)
{
  /* By February 2023 there had been 27 leap seconds, and by July 1972 one (R's .leap.seconds). */
  static const struct
  {
    BeginFunc begin;
    const char *format;
    double value;
    const char *table, *first_table;
  } cases[] = {
    { SAS, "YYMMN6", 23044, "X@2023-02-03", "X=23044" },
    { SAS, "DDMMYYP10", 23044, "X@2023-02-03", "X@2023-02-03" },
    { SAS, "DEUDFDD", 23044, "X@2023-02-03", "X=23044" },
    { SAS, "DATEGRP", 23044, "X=23044", "X@2023-02-03" },
    { SAS, "DTDATE9", NOON, "X@2023-02-03 12:00:00", "X=1991044800" },
    { SAS, "E8601DZ", NOON, "X@2023-02-03 12:00:00", "X=1991044800" },
    { SAS, "TOD8", NOON, "X@2023-02-03 12:00:00", "X=1991044800" },
    { SAS, "HHMM5", 34200, "X=9.5", "X=34200" },
    { STATA, "%tc", NOON * 1000, "X@2023-02-03 12:00:00", "X@2023-02-03 12:00:00" },
    { STATA, "%tC", (NOON + 27) * 1000, "X@2023-02-03 12:00:00", "X@2023-02-03 12:00:27" },
    { STATA, "%tC", (4565 * 86400.0 + 1) * 1000, "X@1972-07-01", "X@1972-07-01 00:00:01" },
    { STATA, "%tcHH:MM", 34200000, "X=9.5", "X@1960-01-01 09:30:00" },
    { SPSS, "TIME8", 34200, "X=9.5", "X=34200" },
    { readstat_begin_writing_por, "DATE11", 160819 * 86400.0, "X@2023-02-03", "X@2023-02-03" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (
          write_column (cases[i].begin, "A", cases[i].format, &cases[i].value, 1));
      g_autoptr (GfTable) table = gf_import_check_read (bytes, NULL, NULL);
      g_autofree char *spelt = gf_test_spell_table (table);
      g_autofree char *first = spell_by_first_rules (bytes);

      g_assert_cmpstr (spelt, ==, cases[i].table);
      g_assert_cmpstr (first, ==, cases[i].first_table);
      g_assert_cmpstr (gf_column_get_label (gf_table_get_column (table, 0)), ==,
                       "Time of the visit");
    }
}

static void
test_two_members (void)
{
  GByteArray *both = write_column (SAS, "FIRST", "", (double[]){ 1, 2, 3 }, 3);
  g_autoptr (GByteArray) second = write_column (SAS, "SECOND", "", (double[]){ 7, 8 }, 2);
  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (
      g_byte_array_append (both, second->data + 240, second->len - 240));

  gf_import_check (bytes, &(GfImportCase){ .table = "X=1,2,3", .findings = "sheet" });
  gf_import_check (bytes, &(GfImportCase){ .table = "X=7,8", .choices = "option sheet second" });
}

/* ReadStat writes 64-bit files, in this machine's byte order, with the rows on the last page. */
static GBytes *
write_with_deleted (guint8 marks, guint64 n_deleted)
{
  GByteArray *bytes =
      write_column (readstat_begin_writing_sas7bdat, "A", "", (double[]){ 1, 2, 3, 4, 5 }, 5);
  guint8 *row_size = memmem (bytes->data, bytes->len, "\xf7\xf7\xf7\xf7", 4), *page;
  guint32 page_size;

  memcpy (&page_size, bytes->data + 200, sizeof page_size);
  page = bytes->data + bytes->len - page_size;
  memcpy (row_size + 56, &n_deleted, sizeof n_deleted);
  memcpy (page + 24, &(guint64){ 16 }, 8);
  memcpy (page + 32, &(guint16){ 0x180 }, 2);
  page[40 + 5 * 8 + 16] = marks;
  return g_byte_array_free_to_bytes (bytes);
}

static void
test_deleted_rows (void)
{
  g_autoptr (GBytes) marked = write_with_deleted (0x50, 2);
  g_autoptr (GBytes) unclear = write_with_deleted (0x50, 3);
  g_autofree char *first = spell_by_first_rules (marked);

  gf_import_check (marked, &(GfImportCase){ .table = "X=1,3,5", .findings = "deleted-rows" });
  gf_import_check (unclear, &(GfImportCase){ .table = "!deleted in SAS" });
  g_assert_cmpstr (first, ==, "X=1,2,3,4,5");
}

static void
test_string_na (void)
{
  GByteArray *array = g_byte_array_new ();
  readstat_writer_t *writer = readstat_writer_init ();
  readstat_variable_t *g = readstat_add_variable (writer, "g", READSTAT_TYPE_STRING, 8);
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *first = NULL;

  readstat_set_data_writer (writer, append_bytes);
  readstat_begin_writing_dta (writer, array, 3);
  for (int row = 0; row < 3; row++)
    {
      readstat_begin_row (writer);
      readstat_insert_string_value (writer, g, (const char *[]){ "Europe", "NA", "" }[row]);
      readstat_end_row (writer);
    }
  readstat_end_writing (writer);
  readstat_writer_free (writer);

  bytes = g_byte_array_free_to_bytes (array);
  first = spell_by_first_rules (bytes);
  gf_import_check (bytes, &(GfImportCase){ .table = "g:Europe,NA,~", .findings = "na-label" });
  g_assert_cmpstr (first, ==, "g:Europe,~,~");
}

/* A two-by-two table of Y by X, with the weights W. */
static GBytes *
write_weighted (BeginFunc begin, double scale)
{
  static const double rows[4][3] = { { 0, 0, 40 }, { 1, 0, 10 }, { 0, 1, 15 }, { 1, 1, 35 } };
  GByteArray *bytes = g_byte_array_new ();
  readstat_writer_t *writer = readstat_writer_init ();

  for (int i = 0; i < 3; i++)
    readstat_add_variable (writer, (const char *[]){ "Y", "X", "W" }[i], READSTAT_TYPE_DOUBLE, 8);
  readstat_writer_set_fweight_variable (writer, readstat_get_variable (writer, 2));
  readstat_set_data_writer (writer, append_bytes);
  begin (writer, bytes, 4);
  for (int row = 0; row < 4; row++)
    {
      readstat_begin_row (writer);
      for (int i = 0; i < 3; i++)
        readstat_insert_double_value (writer, readstat_get_variable (writer, i),
                                      rows[row][i] * (i == 2 ? scale : 1));
      readstat_end_row (writer);
    }
  g_assert_cmpint (readstat_end_writing (writer), ==, READSTAT_OK);
  readstat_writer_free (writer);
  return g_byte_array_free_to_bytes (bytes);
}

/* Fits Y on X, in the family that Goodfit suggests. */
static void
check_fit (GfTable *table, const char *model, double n, double slope)
{
  g_autoptr (GfSpec) spec = gf_spec_parse ("Y ~ X", table, NULL);
  g_autoptr (GfSample) sample = gf_sample_new (table, &spec, 1, NULL, NULL, NULL, NULL);
  g_autoptr (GfFit) fit = NULL;
  g_autoptr (GArray) coefficients = NULL;
  g_autofree char *text = NULL;

  gf_spec_set_family (spec, gf_suggest_family (spec, sample, NULL));
  text = gf_spec_to_text (spec);
  fit = gf_fit_new (spec, sample, NULL, NULL);
  coefficients = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);
  g_assert_cmpstr (text, ==, model);
  g_assert_cmpfloat (gf_fit_get_summary (fit)->n, ==, n);
  g_assert_cmpfloat_with_epsilon (g_array_index (coefficients, GfCoefficient, 1).estimate, slope,
                                  1e-7);
}

static void
test_case_weight (void)
{
  const double log_odds_ratio = log (35.0 / 15 / (10.0 / 40));
  g_autoptr (GBytes) whole = write_weighted (SPSS, 1);
  g_autoptr (GBytes) survey = write_weighted (readstat_begin_writing_por, 0.125);
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("file", whole);
  g_autoptr (GfOptions) first = gf_options_with (NULL, GF_IMPORT_RULES, GF_IMPORT_FIRST_RULES);
  g_autoptr (GfTable) table = gf_import_check_read (whole, NULL, NULL);
  g_autoptr (GfTable) renamed = gf_step_apply ("rename W count", table, NULL, NULL);
  g_autoptr (GfTable) edited = gf_step_apply ("set count 1 80", renamed, NULL, NULL);
  g_autoptr (GfTable) relative = gf_import_check_read (survey, NULL, NULL);
  g_autoptr (GfTable) saved = gf_import_read (source, first, NULL, NULL, NULL);
  g_autoptr (GfTable) stopped = gf_import_check_read (
      whole, gf_findings_find (gf_table_get_findings (table), GF_FINDING_CASE_WEIGHT)->fix, NULL);
  g_autoptr (GfSpec) dot = gf_spec_parse ("Y ~ .", table, NULL);
  g_autoptr (GfSpec) own = gf_spec_parse ("Y | weights(W) ~ X", table, NULL);
  g_autoptr (GError) error = NULL;

  check_fit (table, "binomial: Y ~ X", 100, log_odds_ratio);
  check_fit (edited, "binomial: Y ~ X", 140, log_odds_ratio + log (2));
  check_fit (relative, "binomial: Y ~ X", 4, log_odds_ratio);
  check_fit (stopped, "binomial: Y ~ X", 4, 0);
  check_fit (saved, "binomial: Y ~ X", 4, 0);
  g_assert_cmpuint (dot->parts[GF_PART_MEAN]->terms->len, ==, 1);
  g_assert_null (own->freq);
  g_assert_null (gf_spec_parse ("binomial: Y ~ (1 | X)", relative, &error));
  g_assert_nonnull (strstr (error->message, "--unweighted"));
}

static void
test_named_refusals (void)
{
  static const char encrypted[] = "\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV\x15\0\0\0";
  static const char cport[] = "**COMPRESSED** **COMPRESSED** **COMPRESSED**";
  g_autoptr (GBytes) spss = g_bytes_new_static (encrypted, sizeof encrypted);
  g_autoptr (GBytes) sas = g_bytes_new_static (cport, sizeof cport);

  gf_import_check (spss, &(GfImportCase){ .table = "!password" });
  gf_import_check (sas, &(GfImportCase){ .table = "!PROC CPORT" });
}

void
add_stats_file_tests (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (programs); i++)
    g_test_add_data_func (programs[i].name, &programs[i], test_program);
  g_test_add_func ("/import/sas-catalogue", test_sas_catalogue);
  g_test_add_func ("/import/stats-files/date-formats", test_date_formats);
  g_test_add_func ("/import/stats-files/two-members", test_two_members);
  g_test_add_func ("/import/stats-files/deleted-rows", test_deleted_rows);
  g_test_add_func ("/import/stats-files/string-na", test_string_na);
  g_test_add_func ("/import/stats-files/case-weight", test_case_weight);
  g_test_add_func ("/import/stats-files/named-refusals", test_named_refusals);
}
