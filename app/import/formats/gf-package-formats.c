/* SPSS, Stata and SAS: their signatures, their dates and where they keep their labels. */
#include "import/formats/gf-package.h"

#include <glib/gi18n.h>

#define DAY 86400.0
#define FROM_1582 (-141428) /* 14 October. */
#define FROM_1960 (-3653)

static gboolean
begins_with (const guchar *start, gsize length, gsize offset, const char *signature)
{
  return length >= offset + strlen (signature)
         && memcmp (start + offset, signature, strlen (signature)) == 0;
}

static GfTable *
read_package (GfReading *reading, GfParseFunc parse, const GfDateFormat *dates, GError **error)
{
  g_auto (GfPackageFile) file = { NULL };

  gf_package_file_init (&file, reading);
  if (!gf_package_file_load (&file, reading->source, parse, dates, error))
    return NULL;
  return gf_package_file_make_table (&file, error);
}

static gboolean
recognise_spss (const guchar *start, gsize length)
{
  return begins_with (start, length, 0, "$FL2") || begins_with (start, length, 0, "$FL3");
}

static GfTable *
read_spss (GfReading *reading, GError **error)
{
  static const GfDateFormat dates[] = {
    { "DATE", DAY, FROM_1582 },  { "ADATE", DAY, FROM_1582 },
    { "EDATE", DAY, FROM_1582 }, { "JDATE", DAY, FROM_1582 },
    { "SDATE", DAY, FROM_1582 }, { "MOYR", DAY, FROM_1582 },
    { "QYR", DAY, FROM_1582 },   { "YMDHMS", DAY, FROM_1582 },
    { "WKYR", DAY, FROM_1582 },  { NULL },
  };

  return read_package (reading, readstat_parse_sav, dates, error);
}

const GfFormat gf_import_spss = {
  .id = "spss",
  .title = N_ ("SPSS data"),
  .suffixes = (const char *const[]){ "sav", "zsav", NULL },
  .recognise = recognise_spss,
  .read = read_spss,
};

/* Up to Stata 12, a file begins with its version, its byte order and a 1. */
static gboolean
recognise_stata (const guchar *start, gsize length)
{
  return begins_with (start, length, 0, "<stata_dta>")
         || (length > 4 && start[0] >= 104 && start[0] <= 115 && (start[1] == 1 || start[1] == 2)
             && start[2] == 1);
}

static GfTable *
read_stata (GfReading *reading, GError **error)
{
  static const GfDateFormat dates[] = {
    { "%td", 1, FROM_1960 },          { "%-td", 1, FROM_1960 },          { "%d", 1, FROM_1960 },
    { "%tc", 1000 * DAY, FROM_1960 }, { "%-tc", 1000 * DAY, FROM_1960 }, { NULL },
  };

  return read_package (reading, readstat_parse_dta, dates, error);
}

const GfFormat gf_import_stata = {
  .id = "stata",
  .title = N_ ("Stata data"),
  .suffixes = (const char *const[]){ "dta", NULL },
  .recognise = recognise_stata,
  .read = read_stata,
};

static const GfDateFormat sas_dates[] = {
  { "DATETIME", DAY, FROM_1960 }, { "DATEAMPM", DAY, FROM_1960 },
  { "E8601DT", DAY, FROM_1960 },  { "IS8601DT", DAY, FROM_1960 },
  { "B8601DT", DAY, FROM_1960 },  { "DATE", 1, FROM_1960 },
  { "DDMMYY", 1, FROM_1960 },     { "MMDDYY", 1, FROM_1960 },
  { "YYMMDD", 1, FROM_1960 },     { "E8601DA", 1, FROM_1960 },
  { "IS8601DA", 1, FROM_1960 },   { "B8601DA", 1, FROM_1960 },
  { "WEEKDAT", 1, FROM_1960 },    { "WORDDAT", 1, FROM_1960 },
  { "MONYY", 1, FROM_1960 },      { NULL },
};

static gboolean
recognise_sas (const guchar *start, gsize length)
{
  return begins_with (start, length, 12, "\xc2\xea\x81\x60\xb3\x14\x11\xcf");
}

static int
compare_codes (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (*(const char *const *) a, *(const char *const *) b);
}

static void
offer_labels (GfReading *reading, const char *column, GHashTable *labels, const GfSource *catalogue)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  guint n_codes;
  g_autofree const char **codes = (const char **) g_hash_table_get_keys_as_array (labels, &n_codes);
  GfFinding *finding = gf_finding_new ("value-labels", GF_SEVERITY_CAUTION,
                                       /* Translators: a column's name, then a file's name. */
                                       _ ("“%s” holds codes, whose labels are in “%s”."), column,
                                       gf_source_get_name (catalogue));

  qsort (codes, n_codes, sizeof *codes, compare_codes);
  g_ptr_array_add (words, (char *) "labels");
  g_ptr_array_add (words, (char *) column);
  for (guint i = 0; i < n_codes; i++)
    {
      g_ptr_array_add (words, (char *) codes[i]);
      g_ptr_array_add (words, g_hash_table_lookup (labels, codes[i]));
    }
  g_ptr_array_add (words, NULL);
  gf_finding_add_column (finding, column);
  gf_choices_set_fix (gf_reading_report (reading, finding), _ ("Use the Labels"),
                      (const char *const *) words->pdata);
}

static GfSource *
open_catalogue (const char *data_path)
{
  g_autofree char *folder = g_path_get_dirname (data_path);
  g_autofree char *shared = g_build_filename (folder, "formats.sas7bcat", NULL);
  g_autoptr (GString) own = g_string_new (data_path);

  g_string_replace (own, ".sas7bdat", ".sas7bcat", 0);
  if (!g_str_equal (own->str, data_path) && g_file_test (own->str, G_FILE_TEST_IS_REGULAR))
    return gf_source_new_for_path (own->str, NULL);
  return g_file_test (shared, G_FILE_TEST_IS_REGULAR) ? gf_source_new_for_path (shared, NULL)
                                                      : NULL;
}

/* SAS keeps labels in a second file. They are offered as choices, and not just applied, so that a
 * saved analysis holds them and gives the same results without that file. */
static void
offer_catalogue (const GfPackageFile *file)
{
  const char *path = gf_source_get_path (file->reading->source);
  g_autoptr (GfSource) source = path != NULL ? open_catalogue (path) : NULL;
  g_auto (GfPackageFile) catalogue = { NULL };

  gf_package_file_init (&catalogue, file->reading);
  if (source == NULL
      || !gf_package_file_load (&catalogue, source, readstat_parse_sas7bcat, sas_dates, NULL))
    return;

  for (guint i = 0; i < file->columns->len; i++)
    {
      const char *name = file->label_names->pdata[i];
      GHashTable *labels = name != NULL ? g_hash_table_lookup (catalogue.label_sets, name) : NULL;
      g_auto (GfChoices) choices = { 0 };

      gf_choices_init (&choices, file->reading->options, file->names->pdata[i]);
      if (labels != NULL && *choices.labels == NULL)
        offer_labels (file->reading, file->names->pdata[i], labels, source);
    }
}

static GfTable *
read_sas (GfReading *reading, GError **error)
{
  g_auto (GfPackageFile) file = { NULL };

  gf_package_file_init (&file, reading);
  if (!gf_package_file_load (&file, reading->source, readstat_parse_sas7bdat, sas_dates, error))
    return NULL;
  offer_catalogue (&file);
  return gf_package_file_make_table (&file, error);
}

const GfFormat gf_import_sas = {
  .id = "sas",
  .title = N_ ("SAS data"),
  .suffixes = (const char *const[]){ "sas7bdat", NULL },
  .recognise = recognise_sas,
  .read = read_sas,
};

static gboolean
recognise_sas_transport (const guchar *start, gsize length)
{
  return begins_with (start, length, 0, "HEADER RECORD*******LIB");
}

static GfTable *
read_sas_transport (GfReading *reading, GError **error)
{
  return read_package (reading, readstat_parse_xport, sas_dates, error);
}

const GfFormat gf_import_sas_transport = {
  .id = "sas-transport",
  .title = N_ ("SAS transport file"),
  .suffixes = (const char *const[]){ "xpt", NULL },
  .recognise = recognise_sas_transport,
  .read = read_sas_transport,
};
