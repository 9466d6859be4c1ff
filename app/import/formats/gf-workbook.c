#include "import/formats/gf-workbook.h"

#include "import/cells/gf-tidy.h"

#include <glib/gi18n.h>

void
gf_workbook_add_sheet (GfWorkbook *self, const char *name, gboolean hidden)
{
  g_ptr_array_add (self->names, g_strdup (name != NULL ? name : ""));
  g_array_append_val (self->hidden, hidden);
}

/* By its exact name, by its name in another letter case, or by its number. */
static gboolean
find_sheet (const GfWorkbook *self, const char *wanted, guint *index, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (wanted, -1);
  g_autofree char *folded = g_utf8_casefold (valid, -1);
  g_autofree char *list = NULL;
  guint64 number;

  if (g_ptr_array_find_with_equal_func (self->names, wanted, g_str_equal, index))
    return TRUE;
  for (*index = 0; *index < self->names->len; ++*index)
    {
      g_autofree char *name = g_utf8_casefold (self->names->pdata[*index], -1);

      if (g_str_equal (g_strstrip (name), folded))
        return TRUE;
    }
  if (g_ascii_string_to_unsigned (wanted, 10, 1, self->names->len, &number, NULL))
    {
      *index = (guint) number - 1;
      return TRUE;
    }

  list = gf_tidy_list ((const char *const *) self->names->pdata, self->names->len);
  g_set_error (error, GF_ERROR, GF_ERROR_AMBIGUOUS,
               /* Translators: a file's name, a sheet's name, then a list of sheets. */
               _ ("“%s” has no sheet called “%s”. It has %s."),
               gf_source_get_name (self->reading->source), valid, list);
  return FALSE;
}

/* A cover sheet, with a single row or a single column, is taken only if there is no other. */
static GfSheet *
pick_sheet (GfWorkbook *self, GfSheetFunc read_sheet, gpointer data, guint *index, GError **error)
{
  g_autoptr (GfSheet) best = NULL;
  int best_rating = -1;

  for (guint i = 0; i < self->names->len && best_rating < 3; i++)
    if (!g_array_index (self->hidden, gboolean, i))
      {
        g_autoptr (GfSheet) sheet = read_sheet (self, i, data, error);
        int rating;

        if (sheet == NULL)
          return NULL;
        rating = (int) MIN (gf_sheet_get_n_rows (sheet), 2);
        rating += rating == 2 && gf_sheet_get_breadth (sheet) > 1;
        if (rating > best_rating)
          {
            g_clear_pointer (&best, gf_sheet_free);
            best = g_steal_pointer (&sheet);
            best_rating = rating;
            *index = i;
          }
      }
  return best != NULL ? g_steal_pointer (&best) : read_sheet (self, *index = 0, data, error);
}

static void
report_sheet (GfWorkbook *self, guint index)
{
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (guint i = 0; i < self->names->len; i++)
    if (i != index && !g_array_index (self->hidden, gboolean, i))
      g_ptr_array_add (others, self->names->pdata[i]);
  if (others->len == 0)
    return;

  list = gf_tidy_list ((const char *const *) others->pdata, others->len);
  gf_reading_report (self->reading,
                     gf_finding_new ("sheet", GF_SEVERITY_NOTE,
                                     /* Translators: a sheet's name, then a list of sheets. */
                                     _ ("This is the sheet “%s”. The workbook also has %s."),
                                     (const char *) self->names->pdata[index], list));
}

GfTable *
gf_workbook_read (GfWorkbook *self, GfSheetFunc read_sheet, gpointer data, GError **error)
{
  const char *wanted = gf_options_get_text (self->reading->options, &gf_param_sheet);
  GStrv names = self->reading->info->sheets = g_new0 (char *, self->names->len + 1);
  g_autoptr (GfSheet) sheet = NULL;
  guint index = 0;

  for (guint i = 0; i < self->names->len; i++)
    names[i] = g_strdup (self->names->pdata[i]);
  if (self->names->len == 0)
    gf_reading_refuse_empty (self->reading, error);
  else if (wanted == NULL)
    sheet = pick_sheet (self, read_sheet, data, &index, error);
  else if (find_sheet (self, wanted, &index, error))
    sheet = read_sheet (self, index, data, error);
  if (sheet == NULL)
    return NULL;

  gf_reading_set_used (self->reading, &gf_param_sheet, names[index]);
  if (wanted == NULL)
    report_sheet (self, index);
  return gf_sheet_make_table (sheet, error);
}

static gboolean
recognise_workbook (const guchar *start, gsize length)
{
  return length >= 4 && memcmp (start, "PK\3\4", 4) == 0;
}

static GfTable *
read_archive (GfReading *reading, GsfInfile *archive, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) hidden = g_array_new (FALSE, FALSE, sizeof (gboolean));
  GfWorkbook book = { reading, archive, names, hidden };

  if (gf_xml_has_part (archive, "xl/workbook.xml"))
    return gf_xlsx_read (&book, error);
  if (gf_xml_has_part (archive, "content.xml"))
    return gf_ods_read (&book, error);

  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               _ ("“%s” is an archive or a document, but not an .xlsx or .ods workbook. If it "
                  "holds a table, unpack it first or save it in one of those formats."),
               gf_source_get_name (reading->source));
  return NULL;
}

static GfTable *
read_workbook (GfReading *reading, GError **error)
{
  g_autoptr (GBytes) bytes = gf_source_dup_bytes (reading->source, reading->progress, error);
  g_autoptr (GObject) input = NULL;
  g_autoptr (GObject) archive = NULL;
  g_autoptr (GError) cause = NULL;

  if (bytes == NULL)
    return NULL;

  input = G_OBJECT (gsf_input_memory_new (g_bytes_get_data (bytes, NULL),
                                          (gsf_off_t) g_bytes_get_size (bytes), FALSE));
  archive = G_OBJECT (gsf_infile_zip_new (GSF_INPUT (input), &cause));
  if (archive != NULL)
    return read_archive (reading, GSF_INFILE (archive), error);

  gf_reading_refuse_damaged (reading, cause != NULL ? cause->message : "zip", error);
  return NULL;
}

const GfFormat gf_import_workbook = {
  .id = "workbook",
  .title = N_ ("Excel or OpenDocument workbook"),
  .suffixes = (const char *const[]){ "xlsx", "xlsm", "ods", NULL },
  .recognise = recognise_workbook,
  .read = read_workbook,
};
