#include "ui/import/gf-import-form.h"

#include "ui/document/gf-param-control.h"

#include <glib/gi18n.h>

#define AUTOMATIC "auto"

struct _GfImportForm
{
  AdwPreferencesGroup parent_instance;

  GHashTable *rows; /* By GfParam. They are made once the file's format is known. */
};

G_DEFINE_FINAL_TYPE (GfImportForm, gf_import_form, ADW_TYPE_PREFERENCES_GROUP)

static guint changed_signal;

static void
on_changed (const GfParam *param, const char *value, gpointer self)
{
  gboolean unset = param != &gf_param_sheet && (*value == '\0' || g_str_equal (value, AUTOMATIC));

  g_signal_emit (self, changed_signal, 0, param->id, unset ? NULL : value);
}

static gboolean
can_be_automatic (const GfParam *param)
{
  return param->choices != NULL && param != &gf_param_encoding;
}

static const char *
get_title (const GfParam *param, const char *value)
{
  for (const GfChoice *choice = param->choices; choice->id != NULL; choice++)
    if (g_str_equal (choice->id, value))
      return _ (choice->title);
  return NULL;
}

/* Empty for an option that is no choice. A value from the command line may be none of the usual. */
static GArray *
list_choices (const GfParam *param, const char *value, const GfImportInfo *info)
{
  GArray *choices = g_array_new (TRUE, TRUE, sizeof (GfChoice));

  for (GStrv sheet = info->sheets; param == &gf_param_sheet && *sheet != NULL; sheet++)
    g_array_append_vals (choices, &(GfChoice){ *sheet, *sheet }, 1);
  if (param->choices == NULL)
    return choices;

  if (can_be_automatic (param) && get_title (param, AUTOMATIC) == NULL)
    g_array_append_vals (choices, &(GfChoice){ AUTOMATIC, _ ("Automatic") }, 1);
  for (const GfChoice *choice = param->choices; choice->id != NULL; choice++)
    g_array_append_vals (choices, &(GfChoice){ choice->id, _ (choice->title) }, 1);
  if (value != NULL && get_title (param, value) == NULL)
    g_array_append_vals (choices, &(GfChoice){ value, value }, 1);
  return choices;
}

static gboolean
applies (const GfParam *param, const GfImportInfo *info)
{
  gboolean is_text = gf_options_lookup (info->settings, gf_param_encoding.id) != NULL;
  gboolean is_workbook = !is_text && info->sheets != NULL && !info->format->typed;

  if (param == &gf_param_sheet)
    return info->sheets != NULL && *info->sheets != NULL;
  if (param == &gf_param_encoding)
    return !is_workbook;
  if (param == &gf_param_unweighted)
    return gf_options_lookup (info->settings, param->id) != NULL;
  if (param == &gf_param_separator)
    return is_text;
  if (param == &gf_param_skip || param == &gf_param_header || param == &gf_param_keep_rows)
    return is_text || is_workbook;
  return TRUE;
}

static void
add_row (GfImportForm *self, const GfParam *param, const char *value, const GfImportInfo *info)
{
  g_autoptr (GArray) choices = list_choices (param, value, info);
  GtkWidget *row = gf_param_row_new (
      param, value, choices->len > 0 ? (GfChoice *) choices->data : NULL, on_changed, self);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (row), "");
  gtk_widget_set_tooltip_text (row, _ (param->help));
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), row);
  g_hash_table_insert (self->rows, (gpointer) param, row);
}

static void
update_row (GtkWidget *row, const GfParam *param, const char *chosen, const char *used)
{
  const char *found = NULL;

  if (param == &gf_param_sheet || param == &gf_param_skip)
    chosen = used != NULL ? used : chosen;
  else if (can_be_automatic (param) && chosen == NULL && used != NULL)
    found = get_title (param, used) != NULL ? get_title (param, used) : used;

  /* What is being typed is not written over by an answer that comes late. */
  if (param->choices != NULL
      || (gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_FOCUS_WITHIN) == 0)
    gf_param_control_set_value (row, chosen);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (row), found != NULL ? found : "");
}

void
gf_import_form_update (GfImportForm *self, const GfOptions *options, const GfImportInfo *info)
{
  for (const GfParam *const *param = gf_import_params; *param != NULL; param++)
    {
      const char *chosen = gf_options_lookup (options, (*param)->id);

      if (!g_hash_table_contains (self->rows, *param) && applies (*param, info))
        add_row (self, *param, chosen, info);
      if (g_hash_table_contains (self->rows, *param))
        update_row (g_hash_table_lookup (self->rows, *param), *param, chosen,
                    gf_options_lookup (info->settings, (*param)->id));
    }
}

static void
gf_import_form_finalize (GObject *object)
{
  g_hash_table_unref (GF_IMPORT_FORM (object)->rows);
  G_OBJECT_CLASS (gf_import_form_parent_class)->finalize (object);
}

static void
gf_import_form_class_init (GfImportFormClass *class)
{
  G_OBJECT_CLASS (class)->finalize = gf_import_form_finalize;
  changed_signal = g_signal_new ("changed", GF_TYPE_IMPORT_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
}

static void
gf_import_form_init (GfImportForm *self)
{
  self->rows = g_hash_table_new (NULL, NULL);
}
