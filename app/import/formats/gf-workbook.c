#include "import/formats/gf-workbook.h"

#include "import/cells/gf-tidy.h"

#include <glib/gi18n.h>

void
gf_workbook_init (GfWorkbook *self, GfReading *reading)
{
  *self = (GfWorkbook){
    .reading = reading,
    .names = g_ptr_array_new_with_free_func (g_free),
    .hidden = g_array_new (FALSE, FALSE, sizeof (gboolean)),
  };
}

void
gf_workbook_clear (GfWorkbook *self)
{
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_clear_pointer (&self->hidden, g_array_unref);
}

void
gf_workbook_add_sheet (GfWorkbook *self, const char *name, gboolean hidden)
{
  g_ptr_array_add (self->names, g_utf8_make_valid (name != NULL ? name : "", -1));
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

static GfSheet *
load_sheet (GfWorkbook *self, GfSheetFunc read_sheet, gpointer data, guint index, GError **error)
{
  g_autoptr (GfSheet) sheet = gf_sheet_new (self->reading);

  if (!read_sheet (index, sheet, data, error)
      || (gf_sheet_start_again (sheet) && !read_sheet (index, sheet, data, error)))
    return NULL;
  return g_steal_pointer (&sheet);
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
        g_autoptr (GfSheet) sheet = load_sheet (self, read_sheet, data, i, error);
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
  return best != NULL ? g_steal_pointer (&best)
                      : load_sheet (self, read_sheet, data, *index = 0, error);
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
                                     _ ("This is the sheet “%s”. The file also has %s."),
                                     (const char *) self->names->pdata[index], list));
}

/* Leaves @index if the options name no sheet. */
static gboolean
find_wanted (GfWorkbook *self, guint *index, GError **error)
{
  const char *wanted = gf_options_get_text (self->reading->options, &gf_param_sheet);
  GStrv names = self->reading->info->sheets = g_new0 (char *, self->names->len + 1);

  for (guint i = 0; i < self->names->len; i++)
    names[i] = g_strdup (self->names->pdata[i]);
  if (self->names->len == 0)
    return gf_reading_refuse_empty (self->reading, error);
  return wanted == NULL || find_sheet (self, wanted, index, error);
}

static void
use_sheet (GfWorkbook *self, guint index)
{
  gf_reading_set_used (self->reading, &gf_param_sheet, self->names->pdata[index]);
  if (gf_options_get_text (self->reading->options, &gf_param_sheet) == NULL)
    report_sheet (self, index);
}

gboolean
gf_workbook_choose (GfWorkbook *self, guint *index, GError **error)
{
  *index = 0;
  if (!find_wanted (self, index, error))
    return FALSE;
  use_sheet (self, *index);
  return TRUE;
}

GfTable *
gf_workbook_read (GfWorkbook *self, GfSheetFunc read_sheet, gpointer data, GError **error)
{
  g_autoptr (GfSheet) sheet = NULL;
  guint index = G_MAXUINT;

  if (!find_wanted (self, &index, error))
    return NULL;
  sheet = index == G_MAXUINT ? pick_sheet (self, read_sheet, data, &index, error)
                             : load_sheet (self, read_sheet, data, index, error);
  if (sheet == NULL)
    return NULL;

  use_sheet (self, index);
  return gf_sheet_make_table (sheet, error);
}
