#include "ui/import/gf-import-dialog.h"
#include "ui/window/gf-dialogs.h"
#include "ui/window/gf-settings.h"
#include "ui/window/gf-window-private.h"

#include <glib/gi18n.h>

#define SOURCE_KEY "gf-source"

typedef struct
{
  GfWindow *window;
  GfOpenMode mode;
  char *path;               /* For the recent files, or NULL. */
  const GfExample *example; /* Or NULL. */
  GfSource *source;         /* While the import dialog is up. */
} Opening;

static Opening *
opening_new (GfWindow *window, GfOpenMode mode, const char *path)
{
  Opening *opening = g_new0 (Opening, 1);

  *opening = (Opening){ g_object_ref (window), mode, g_strdup (path) };
  return opening;
}

static void
opening_free (Opening *opening)
{
  g_clear_pointer (&opening->source, gf_source_unref);
  g_object_unref (opening->window);
  g_free (opening->path);
  g_free (opening);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Opening, opening_free)

static void on_opened (GObject *engine, GAsyncResult *result, gpointer data);

static void
on_settings_mended (GtkWidget *dialog, GfOptions *import, const Opening *failed)
{
  g_autoptr (GfRecipe) recipe = gf_recipe_new (failed->source, import);

  gf_engine_open_recipe_async (failed->window->engine, recipe, failed->mode, on_opened,
                               opening_new (failed->window, failed->mode, failed->path));
}

static void
report_failure (Opening *opening, GfSource *source, const GError *error)
{
  g_autoptr (Opening) owned = opening;
  GfWindow *self = opening->window;
  GtkWidget *dialog;

  if (source == NULL || !gf_import_dialog_can_mend (error))
    {
      if (opening->path != NULL && !g_file_test (opening->path, G_FILE_TEST_EXISTS))
        gf_settings_remove_recent (self->settings, opening->path);
      gf_dialogs_show_error (GTK_WIDGET (self), _ ("Could Not Open the Data"), error);
      return;
    }

  opening->source = gf_source_ref (source);
  dialog = gf_import_dialog_new (GTK_WINDOW (self), source, NULL);
  g_signal_connect (dialog, "chosen", G_CALLBACK (on_settings_mended), opening);
  g_object_set_data_full (G_OBJECT (dialog), SOURCE_KEY, g_steal_pointer (&owned),
                          (GDestroyNotify) opening_free);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
on_opened (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (Opening) opening = data;
  g_autoptr (GError) error = NULL;
  GfWindow *self = opening->window;
  gboolean opened = gf_engine_open_finish (self->engine, result, &error);
  const GfRecipe *recipe;

  if (self->closed)
    return;
  if (!opened)
    {
      report_failure (g_steal_pointer (&opening), gf_engine_open_get_source (self->engine, result),
                      error);
      return;
    }

  recipe = gf_engine_get_recipe (self->engine);
  if (opening->path != NULL)
    gf_settings_add_recent (self->settings, opening->path);
  if (opening->example != NULL && recipe->n_models > 0)
    {
      gf_engine_set_current (self->engine, recipe->models[recipe->n_models - 1].slot);
      gf_window_show_page (self, opening->example->page);
    }
}

static void
open_path_now (GfWindow *self, const char *path)
{
  gf_engine_open_file_async (self->engine, path, NULL, GF_OPEN_AFRESH, on_opened,
                             opening_new (self, GF_OPEN_AFRESH, path));
}

static void
open_path (GfWindow *self, const char *path)
{
  gf_window_confirm (self, open_path_now, path);
}

void
gf_window_open (GfWindow *self, GFile *file)
{
  g_autofree char *path = g_file_get_path (file);

  if (path != NULL)
    open_path (self, path);
  else
    gf_dialogs_tell (GTK_WIDGET (self),
                     _ ("Goodfit opens only files on this computer or on a mounted drive."));
}

static void
on_file_chosen (GtkWidget *window, const char *path, gpointer data)
{
  open_path (GF_WINDOW (window), path);
}

static void
choose_file (GfWindow *self, const char *text)
{
  const GfFileKind kinds[] = { { _ ("Tables and analyses"), GF_TABLE_EXTENSIONS " goodfit" },
                               { NULL } };

  gf_dialogs_open (GTK_WIDGET (self), _ ("Open a Table or an Analysis"), kinds, on_file_chosen,
                   NULL, NULL);
}

static void
replace_data_now (GfWindow *self, const char *path)
{
  gf_engine_open_file_async (self->engine, path, NULL, GF_OPEN_KEEP_MODELS, on_opened,
                             opening_new (self, GF_OPEN_KEEP_MODELS, path));
}

static void
on_other_data_chosen (GtkWidget *window, const char *path, gpointer data)
{
  gf_window_confirm (GF_WINDOW (window), replace_data_now, path);
}

static void
choose_other_data (GfWindow *self, const char *text)
{
  gf_dialogs_open (GTK_WIDGET (self), _ ("Open Other Data for These Models"), NULL,
                   on_other_data_chosen, NULL, NULL);
}

static void
open_example_now (GfWindow *self, const char *id)
{
  Opening *opening = opening_new (self, GF_OPEN_AFRESH, NULL);
  g_autoptr (GfRecipe) recipe = gf_example_dup_recipe (gf_example_lookup (id));

  opening->example = gf_example_lookup (id);
  gf_engine_open_recipe_async (self->engine, recipe, GF_OPEN_AFRESH, on_opened, opening);
}

static void
open_example (GfWindow *self, const char *id)
{
  if (gf_example_lookup (id) != NULL)
    gf_window_confirm (self, open_example_now, id);
}

static void
open_text_now (GfWindow *self, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autoptr (GfSource) source = gf_source_new_for_bytes (_ ("Pasted table"), bytes);
  g_autoptr (GfRecipe) recipe = gf_recipe_new (source, NULL);

  gf_engine_open_recipe_async (self->engine, recipe, GF_OPEN_AFRESH, on_opened,
                               opening_new (self, GF_OPEN_AFRESH, NULL));
}

/* What was dropped or pasted: files, or the cells of a table. */
static gboolean
open_value (GfWindow *self, const GValue *value)
{
  const GSList *files =
      G_VALUE_HOLDS (value, GDK_TYPE_FILE_LIST) ? g_value_get_boxed (value) : NULL;
  const char *text = G_VALUE_HOLDS_STRING (value) ? g_value_get_string (value) : NULL;
  const char *line_end = text != NULL ? strpbrk (text, "\r\n") : NULL;

  if (files != NULL)
    gf_window_open (self, files->data);
  else if (line_end != NULL && line_end[strspn (line_end, "\r\n")] != '\0')
    gf_window_confirm (self, open_text_now, text);
  else
    return FALSE;
  return TRUE;
}

static void
on_clipboard_read (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfWindow) self = data;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (!self->closed && (value == NULL || !open_value (self, value)))
    gf_dialogs_tell (GTK_WIDGET (self),
                     _ ("There is no table to paste. Copy some rows first, with their headings."));
}

static void
paste (GfWindow *self, const char *text)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (self));
  gboolean files =
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_FILE_LIST);

  gdk_clipboard_read_value_async (clipboard, files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, on_clipboard_read, g_object_ref (self));
}

static void
on_settings_chosen (GfWindow *self, GfOptions *import)
{
  gf_engine_set_import (self->engine, import);
}

static void
edit_import_settings (GfWindow *self, const char *text)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  GtkWidget *dialog = gf_import_dialog_new (GTK_WINDOW (self), recipe->source, recipe->import);

  g_signal_connect_object (dialog, "chosen", G_CALLBACK (on_settings_chosen), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
keep_data (GfWindow *self, const char *text)
{
  gf_notice_set_text (self->reload_notice, NULL);
}

static void
reload (GfWindow *self, const char *text)
{
  gf_notice_set_text (self->reload_notice, NULL);
  gf_engine_reload (self->engine);
}

static const GfRecovery *
get_offered (GfWindow *self)
{
  return self->recoveries->len > 0 ? self->recoveries->pdata[0] : NULL;
}

static void
offer_recovery (GfWindow *self)
{
  const GfRecovery *work = get_offered (self);
  g_autofree char *when = work != NULL ? g_date_time_format (work->time, "%x %R") : NULL;
  g_autofree char *text = NULL;

  if (work != NULL)
    /* Translators: the data's name, the number of models, and a date and time. */
    text = g_strdup_printf (
        /* Translators: a file, a count, and a date with a time. */
        ngettext ("Goodfit ended before your work on “%s” was saved: %u model, last changed %s.",
                  "Goodfit ended before your work on “%s” was saved: %u models, last changed %s.",
                  work->n_models),
        work->name, work->n_models, when);
  gf_notice_set_text (self->recovery_notice, text);
}

/* The work stays on disk, and is offered again at the next start. */
static void
offer_next (GfWindow *self, const char *text)
{
  if (get_offered (self) != NULL)
    g_ptr_array_remove_index (self->recoveries, 0);
  offer_recovery (self);
}

static void
recover_now (GfWindow *self, const char *id)
{
  gf_engine_recover_async (self->engine, id, on_opened, opening_new (self, GF_OPEN_AFRESH, NULL));
  offer_next (self, NULL);
}

static void
recover (GfWindow *self, const char *text)
{
  if (get_offered (self) != NULL)
    gf_window_confirm (self, recover_now, get_offered (self)->id);
}

static void
on_discard_answered (GtkWidget *window, const char *answer, gpointer id)
{
  if (!g_str_equal (answer, "discard"))
    return;
  gf_recovery_discard (id);
  offer_next (GF_WINDOW (window), NULL);
}

static void
discard_recovery (GfWindow *self, const char *text)
{
  const GfAnswer answers[] = {
    { "cancel", _ ("_Cancel") },
    { "discard", _ ("_Discard"), GF_ANSWER_DESTRUCTIVE },
    { NULL },
  };

  if (get_offered (self) != NULL)
    gf_dialogs_ask (GTK_WIDGET (self), _ ("Discard the Unsaved Work?"),
                    _ ("It cannot be recovered afterwards."), answers, on_discard_answered,
                    g_strdup (get_offered (self)->id), g_free);
}

static void
add_menu_item (GMenu *menu, const char *text, const char *action, GVariant *target)
{
  g_autoptr (GString) label = g_string_new (text);
  g_autoptr (GMenuItem) item = NULL;

  /* A lone underscore would mark a mnemonic. */
  g_string_replace (label, "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static void
list_recent (GfWindow *self)
{
  g_auto (GStrv) paths = gf_settings_dup_recent (self->settings);

  g_menu_remove_all (self->recent_menu);
  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);

      add_menu_item (self->recent_menu, name, "win.open-recent",
                     g_variant_new_bytestring (paths[i]));
    }
}

static void
list_examples (GfWindow *self)
{
  g_autoptr (GMenu) section = NULL;

  for (const GfExample *example = gf_examples; example->id != NULL; example++)
    {
      if (example->question != NULL)
        {
          g_clear_object (&section);
          g_menu_append_section (self->example_menu, NULL, G_MENU_MODEL (section = g_menu_new ()));
        }
      add_menu_item (section, _ (example->title), "win.open-example",
                     g_variant_new_string (example->id));
    }
}

void
gf_window_set_up_opening (GfWindow *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);

  gtk_drop_target_set_gtypes (drop, (GType[]){ GDK_TYPE_FILE_LIST, G_TYPE_STRING }, 2);
  g_signal_connect_object (drop, "drop", G_CALLBACK (open_value), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (adw_application_window_get_content (ADW_APPLICATION_WINDOW (self)),
                             GTK_EVENT_CONTROLLER (drop));

  list_examples (self);
  g_signal_connect_object (self->settings, "changed::recent-files", G_CALLBACK (list_recent), self,
                           G_CONNECT_SWAPPED);
  list_recent (self);

  self->recoveries = gf_recovery_list ();
  offer_recovery (self);
}

const GfWindowAction gf_window_open_actions[] = {
  { "open", choose_file },
  { "open-other-data", choose_other_data, GF_NEEDS_MODEL },
  { "open-recent", open_path, GF_NEEDS_NOTHING, "ay" },
  { "open-example", open_example, GF_NEEDS_NOTHING, "s" },
  { "paste", paste },
  { "import-settings", edit_import_settings, GF_NEEDS_TABLE },
  { "reload", reload, GF_NEEDS_TABLE },
  { "keep-data", keep_data },
  { "recover", recover },
  { "recover-later", offer_next },
  { "discard-recovery", discard_recovery },
  { NULL },
};
