#include "ui/data/gf-filter-dialog.h"
#include "ui/document/gf-help-window.h"
#include "ui/document/gf-table-one-dialog.h"
#include "ui/predict/gf-predict-dialog.h"
#include "ui/window/gf-application.h"
#include "ui/window/gf-dialogs.h"
#include "ui/window/gf-preferences.h"
#include "ui/window/gf-result-page.h"
#include "ui/window/gf-window-private.h"

#include <glib/gi18n.h>

#define ENTRY_KEY "gf-entry"

static void
undo (GfWindow *self, const char *text)
{
  gf_engine_undo (self->engine);
}

static void
redo (GfWindow *self, const char *text)
{
  gf_engine_redo (self->engine);
}

static void
cancel (GfWindow *self, const char *text)
{
  gf_engine_cancel (self->engine);
}

static void
resume (GfWindow *self, const char *text)
{
  gf_engine_resume (self->engine);
}

static void
add_step (GfWindow *self, const char *step)
{
  gf_engine_add_step (self->engine, step);
}

static void
select_rows (GfWindow *self, const char *text)
{
  g_autoptr (GfRowSet) rows = gf_row_set_parse (text, NULL);

  gf_selection_set_rows (self->selection, rows);
}

static void
exclude_rows (GfWindow *self, const char *text)
{
  g_autoptr (GfRowSet) named = *text != '\0' ? gf_row_set_parse (text, NULL) : NULL;
  const GfRowSet *rows = *text != '\0' ? named : gf_selection_get_rows (self->selection);

  if (rows == NULL)
    return;
  gf_engine_exclude_rows (self->engine, rows);
  gf_selection_set_rows (self->selection, NULL);
}

static void
restore_rows (GfWindow *self, const char *text)
{
  g_autoptr (GfRowSet) rows = *text != '\0' ? gf_row_set_parse (text, NULL) : NULL;

  if (rows != NULL || *text == '\0')
    gf_engine_restore_rows (self->engine, rows);
}

static gboolean
may_hold_plot (GfPage page, const char *plot_id)
{
  for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
    if (gf_view_may_hold (*view, plot_id))
      return TRUE;
  return FALSE;
}

/* The page that is showing has the first claim. */
static void
show_plot (GfWindow *self, const char *plot_id)
{
  GfPage current = gf_engine_get_page (self->engine);

  for (guint i = 0; i < GF_N_PAGES; i++)
    {
      GfPage page = (current + i) % GF_N_PAGES;

      if (!may_hold_plot (page, plot_id))
        continue;
      gf_window_show_page (self, page);
      if (page != GF_PAGE_DATA)
        gf_result_page_show_plot (GF_RESULT_PAGE (self->pages[page]), plot_id);
      return;
    }
}

static void
filter (GfWindow *self, const char *text)
{
  gf_filter_dialog_present (GTK_WIDGET (self), self->engine);
}

static void
show_table_one (GfWindow *self, const char *text)
{
  gf_table_one_dialog_present (GTK_WINDOW (self), self->engine);
}

static void
predict (GfWindow *self, const char *text)
{
  GtkWindow *dialog = gf_predict_dialog_new (GTK_WINDOW (self), self->engine);

  gtk_window_present (dialog);
  if (g_strcmp0 (text, "file") == 0)
    gtk_widget_activate_action (GTK_WIDGET (dialog), "predict.load", NULL);
}

static void
show_preferences (GfWindow *self, const char *text)
{
  gf_preferences_present (GTK_WINDOW (self), self->settings, self->engine);
}

/* GTK takes shortcuts only from a description, so those of the pages are written into it. */
static GtkBuilder *
load_shortcuts (void)
{
  g_autoptr (GBytes) file = g_resources_lookup_data (GF_RESOURCES "/window/shortcuts.ui", 0, NULL);
  g_autoptr (GString) text = g_string_new (g_bytes_get_data (file, NULL));
  const char *heading = ">Pages</property>";
  gssize place = strstr (text->str, heading) + strlen (heading) - text->str;

  for (guint page = GF_N_PAGES; page-- > 0;)
    {
      g_autofree char *shortcut = g_markup_printf_escaped (
          "<child><object class='GtkShortcutsShortcut'><property name='title'>%s</property>"
          "<property name='accelerator'>&lt;Alt&gt;%u</property></object></child>",
          _ (gf_page_registry[page].title), page + 1);

      g_string_insert (text, place, shortcut);
    }
  return gtk_builder_new_from_string (text->str, -1);
}

static void
show_shortcuts (GfWindow *self, const char *text)
{
  g_autoptr (GtkBuilder) builder = load_shortcuts ();
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts"));

  gtk_window_set_transient_for (window, GTK_WINDOW (self));
  gtk_window_present (window);
}

static void
show_help (GfWindow *self, const char *text)
{
  gf_help_window_present (GTK_WIDGET (self), NULL);
}

static void
show_about (GfWindow *self, const char *text)
{
  gf_dialogs_show_about (GTK_WIDGET (self));
}

static const GfWindowAction actions[] = {
  { "undo", undo, GF_NEEDS_UNDO },
  { "redo", redo, GF_NEEDS_REDO },
  { "cancel", cancel, GF_NEEDS_ACTIVITY },
  { "resume", resume, GF_NEEDS_TABLE },
  { "add-step", add_step, GF_NEEDS_TABLE, "s" },
  { "select-rows", select_rows, GF_NEEDS_TABLE, "s" },
  { "exclude-rows", exclude_rows, GF_NEEDS_TABLE, "s" },
  { "restore-rows", restore_rows, GF_NEEDS_TABLE, "s" },
  { "show-page", gf_window_show_page_named, GF_NEEDS_TABLE, "s" },
  { "show-plot", show_plot, GF_NEEDS_TABLE, "s" },
  { "filter", filter, GF_NEEDS_TABLE },
  { "table-one", show_table_one, GF_NEEDS_TABLE },
  { "predict", predict, GF_NEEDS_MODEL, "s" },
  { "preferences", show_preferences },
  { "shortcuts", show_shortcuts },
  { "help", show_help },
  { "about", show_about },
  { NULL },
};

static const GfWindowAction *const lists[] = { actions, gf_window_open_actions,
                                               gf_window_save_actions, gf_window_model_actions };

static void
on_activate (GObject *action, GVariant *target, GfWindow *self)
{
  const GfWindowAction *entry = g_object_get_data (action, ENTRY_KEY);
  const char *text = NULL;

  if (target != NULL && g_variant_is_of_type (target, G_VARIANT_TYPE_STRING))
    text = g_variant_get_string (target, NULL);
  else if (target != NULL)
    text = g_variant_get_bytestring (target);
  if (!self->closed)
    entry->run (self, text);
}

void
gf_window_add_actions (GfWindow *self)
{
  g_autoptr (GPropertyAction) sidebar =
      g_property_action_new ("show-sidebar", self->sidebar_holder, "visible");

  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (sidebar));
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const GfWindowAction *entry = lists[i]; entry->name != NULL; entry++)
      {
        g_autoptr (GSimpleAction) action =
            g_simple_action_new (entry->name, (const GVariantType *) entry->type);

        g_object_set_data (G_OBJECT (action), ENTRY_KEY, (gpointer) entry);
        g_signal_connect_object (action, "activate", G_CALLBACK (on_activate), self, 0);
        g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
      }
  gf_window_update_actions (self);
}

void
gf_window_update_actions (GfWindow *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  const gboolean met[] = {
    [GF_NEEDS_NOTHING] = TRUE,
    [GF_NEEDS_TABLE] = recipe != NULL,
    [GF_NEEDS_MODEL] = recipe != NULL && recipe->n_models > 0,
    [GF_NEEDS_UNDO] = gf_engine_can_undo (self->engine),
    [GF_NEEDS_REDO] = gf_engine_can_redo (self->engine),
    [GF_NEEDS_ACTIVITY] = gf_engine_get_activity (self->engine, NULL) != NULL,
  };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const GfWindowAction *entry = lists[i]; entry->name != NULL; entry++)
      g_simple_action_set_enabled (
          G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), entry->name)),
          met[entry->needs]);
}
