#include "import/formats/gf-sas.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>

/* A format's whole name, and then its width: DATEGRP is a user's own, and holds no dates. */
#define NAMES(names) "(?i)(" names ")[0-9]*(\\.[0-9]*)?$"

#define ISO "(B|E|IS)8601"
#define LANGUAGES                                                                                  \
  "(EUR|AFR|CAT|CRO|CSY|DAN|DES|DEU|ENG|ESP|FIN|FRA|FRS|HUN|ITA|MAC|NLD|NOR|POL|PTG|RUS|SLO|SVE)"

const GfDateFormat gf_sas_dates[] = {
  { NAMES ("DATE|DAY|DOWNAME|HDATE|HEBDATE|JULDAY|JULIAN|MINGUO|MONNAME|MONTH|MONYY|NENGO|"
           "PDJUL[GI]|QTRR?|WEEKDAT[EX]|WEEKDAY|(YY)?WEEK[UVW]|WORDDAT[EX]|YEAR|YYMON|"
           "(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|"
           "NLDATE(MN|WN|YR|YW|W|(MD|YM|YQ)?[LMS]?)|" ISO "DA|" LANGUAGES
           "DF(DD|DE|DN|DWN|MN|MY|WDX|WKX)"),
    1, GF_FROM_1960 },
  { NAMES ("DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WEEKV|WKDATX|YEAR|YYQC)|"
           "NLDATM(AP|DT|MN|TM|TZ|WN|WZ|YR|YW|W|Z|(MD|YM|YQ)?[LMS]?)|" ISO
           "(DN|DT|DX|DZ|LX)|" LANGUAGES "DFDT"),
    GF_DAY, GF_FROM_1960 },
  { NAMES ("TIME|TIMEAMPM|TOD|HHMM|HOUR|MMSS|NLTIME|NLTIMAP|" ISO "(TM|TX|TZ|LZ)"), GF_DAY,
    GF_FROM_1960, .time = TRUE },
  { NULL },
};

const GfDateFormat gf_sas_first_dates[] = {
  { "(?i)DATETIME|DATEAMPM|" ISO "DT", GF_DAY, GF_FROM_1960 },
  { "(?i)DATE|DDMMYY|MMDDYY|YYMMDD|WEEKDAT|WORDDAT|MONYY|" ISO "DA", 1, GF_FROM_1960 },
  { NULL },
};

static gboolean
recognise_sas (const guchar *start, gsize length)
{
  return gf_has_signature (start, length, 12, "\xc2\xea\x81\x60\xb3\x14\x11\xcf");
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
offer_catalogue (const GfStatsFile *file)
{
  static const GfStatsFormat format = { readstat_parse_sas7bcat, gf_sas_dates, gf_sas_first_dates };
  const char *path = gf_source_get_path (file->reading->source);
  g_autoptr (GfSource) source = path != NULL ? open_catalogue (path) : NULL;
  g_auto (GfStatsFile) catalogue = { NULL };

  gf_stats_file_init (&catalogue, file->reading);
  if (source == NULL || !gf_stats_file_load (&catalogue, source, NULL, &format, NULL))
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

/* An analysis of the first format refers to its rows by numbers that count the deleted ones. */
static void
drop_deleted (GfStatsFile *file, GArray *rows)
{
  gboolean kept = gf_reading_has_first_rules (file->reading);
  GfText count = gf_format_count (rows->len);
  GfFinding *finding = gf_finding_new (
      "deleted-rows", kept ? GF_SEVERITY_PROBLEM : GF_SEVERITY_NOTE,
      kept ? ngettext ("%s row that was deleted in SAS counts as data in this saved analysis.",
                       "%s rows that were deleted in SAS count as data in this saved analysis.",
                       rows->len)
           : ngettext ("%s row that was deleted in SAS is left out.",
                       "%s rows that were deleted in SAS are left out.", rows->len),
      count.text);
  gsize n_read = file->columns->len > 0 ? ((GfCells *) file->columns->pdata[0])->n_rows : 0;

  while (rows->len > 0 && g_array_index (rows, guint32, rows->len - 1) >= n_read)
    g_array_set_size (rows, rows->len - 1);
  if (kept)
    g_array_append_vals (finding->rows, rows->data, rows->len);
  for (guint i = 0; i < file->columns->len && !kept; i++)
    gf_cells_drop_rows (file->columns->pdata[i], rows);
  gf_reading_report (file->reading, finding);
}

static GfTable *
read_sas (GfReading *reading, GError **error)
{
  static const GfStatsFormat format = { readstat_parse_sas7bdat, gf_sas_dates, gf_sas_first_dates };
  gboolean first_rules = gf_reading_has_first_rules (reading);
  g_autoptr (GArray) deleted = gf_sas_list_deleted_rows (reading, first_rules ? NULL : error);
  g_auto (GfStatsFile) file = { NULL };

  gf_stats_file_init (&file, reading);
  if ((deleted == NULL && !first_rules)
      || !gf_stats_file_load (&file, reading->source, NULL, &format, error))
    return NULL;
  if (deleted != NULL && deleted->len > 0)
    drop_deleted (&file, deleted);
  offer_catalogue (&file);
  return gf_stats_file_make_table (&file, error);
}

const GfFormat gf_import_sas = {
  .id = "sas",
  .title = N_ ("SAS data"),
  .suffixes = (const char *const[]){ "sas7bdat", NULL },
  .typed = TRUE,
  .recognise = recognise_sas,
  .read = read_sas,
};
