#include "ui/document/gf-report-dialog.h"
#include "ui/plot/gf-plot-dialog.h"
#include "ui/window/gf-dialogs.h"
#include "ui/window/gf-settings.h"
#include "ui/window/gf-window-private.h"
#include "view/script/gf-script.h"

#include <glib/gi18n.h>

/* What is to follow a question or a save. Counted, since each step hands it to the next. */
typedef struct
{
  void (*run) (GfWindow *self, const char *text);
  char *text;
} Sequel;

typedef struct
{
  GfWindow *window;
  char *path;
  Sequel *sequel; /* Only for a saved analysis. */
} Writing;

typedef void (*WriteFunc) (GfEngine *engine, const char *path, GAsyncReadyCallback callback,
                           gpointer user_data);

static Sequel *
sequel_new (void (*run) (GfWindow *self, const char *text), const char *text)
{
  Sequel *sequel = g_rc_box_new (Sequel);

  *sequel = (Sequel){ run, g_strdup (text) };
  return sequel;
}

static void
sequel_clear (gpointer sequel)
{
  g_free (((Sequel *) sequel)->text);
}

static void
sequel_unref (gpointer sequel)
{
  g_rc_box_release_full (sequel, sequel_clear);
}

static void
report_written (const Writing *writing)
{
  GfWindow *self = writing->window;
  g_autofree char *name = g_filename_display_basename (writing->path);

  if (writing->sequel != NULL)
    gf_settings_add_recent (self->settings, writing->path);

  /* The user may have gone on editing during the save, so ask again if need be. */
  if (writing->sequel != NULL && writing->sequel->run != NULL)
    gf_window_confirm (self, writing->sequel->run, writing->sequel->text);
  else
    gf_dialogs_toast (GTK_WIDGET (self), _ ("Saved “%s”"), name);
}

static void
free_writing (gpointer data)
{
  Writing *writing = data;

  g_clear_pointer (&writing->sequel, sequel_unref);
  g_object_unref (writing->window);
  g_free (writing->path);
  g_free (writing);
}

static void ask_about_change (Writing *writing, const char *explanation);

static void
on_written (GObject *engine, GAsyncResult *result, gpointer data)
{
  Writing *writing = data;
  GfWindow *self = writing->window;
  g_autoptr (GError) error = NULL;
  gboolean written = gf_engine_write_finish (GF_ENGINE (engine), result, &error);

  if (!self->closed && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    {
      ask_about_change (writing, error->message);
      return;
    }

  if (!self->closed && written)
    report_written (writing);
  else if (!self->closed)
    gf_dialogs_show_error (GTK_WIDGET (self), _ ("Nothing Was Saved"), error);
  free_writing (writing);
}

static void
write_file (GtkWidget *window, WriteFunc write, const char *path, Sequel *sequel)
{
  Writing *writing = g_new (Writing, 1);

  *writing = (Writing){ g_object_ref (GF_WINDOW (window)), g_strdup (path),
                        sequel != NULL ? g_rc_box_acquire (sequel) : NULL };
  write (writing->window->engine, path, on_written, writing);
}

static void
write_analysis (GtkWidget *window, const char *path, gpointer sequel)
{
  write_file (window, gf_engine_save_async, path, sequel);
}

/* Takes over @sequel. With no @path, it asks for one. */
static void
save_to (GfWindow *self, const char *path, Sequel *sequel)
{
  const GfFileKind kinds[] = { { _ ("Goodfit analysis"), "goodfit" }, { NULL } };
  g_autofree char *stem = gf_window_dup_stem (self);

  if (path == NULL)
    {
      gf_dialogs_save (GTK_WIDGET (self), _ ("Save the Analysis"), stem, kinds, write_analysis,
                       sequel, sequel_unref);
      return;
    }
  write_analysis (GTK_WIDGET (self), path, sequel);
  sequel_unref (sequel);
}

static void
on_change_answered (GtkWidget *window, const char *answer, gpointer data)
{
  const Writing *refused = data;

  if (g_str_equal (answer, "replace"))
    write_file (window, gf_engine_save_anyway_async, refused->path, refused->sequel);
  else if (g_str_equal (answer, "save-as"))
    save_to (GF_WINDOW (window), NULL, g_rc_box_acquire (refused->sequel));
}

/* Takes over @writing. */
static void
ask_about_change (Writing *writing, const char *explanation)
{
  const GfAnswer answers[] = {
    { "cancel", _ ("_Cancel") },
    { "replace", _ ("_Replace"), GF_ANSWER_DESTRUCTIVE },
    { "save-as", _ ("Save _As…"), GF_ANSWER_SUGGESTED },
    { NULL },
  };

  gf_dialogs_ask (GTK_WIDGET (writing->window), _ ("The Analysis Has Changed on Disk"), explanation,
                  answers, on_change_answered, writing, free_writing);
}

static void
save (GfWindow *self, const char *text)
{
  save_to (self, gf_engine_get_saved_path (self->engine), sequel_new (NULL, NULL));
}

static void
save_as (GfWindow *self, const char *text)
{
  save_to (self, NULL, sequel_new (NULL, NULL));
}

static void
on_save_answered (GtkWidget *window, const char *answer, gpointer data)
{
  GfWindow *self = GF_WINDOW (window);
  Sequel *sequel = data;

  if (g_str_equal (answer, "save"))
    save_to (self, gf_engine_get_saved_path (self->engine), g_rc_box_acquire (sequel));
  else if (g_str_equal (answer, "discard"))
    sequel->run (self, sequel->text);
}

void
gf_window_confirm (GfWindow *self, void (*then) (GfWindow *self, const char *text),
                   const char *text)
{
  const GfAnswer answers[] = {
    { "cancel", _ ("_Cancel") },
    { "discard", _ ("_Discard"), GF_ANSWER_DESTRUCTIVE },
    { "save", _ ("_Save"), GF_ANSWER_SUGGESTED },
    { NULL },
  };
  g_autofree char *stem = NULL;
  g_autofree char *body = NULL;

  if (!gf_engine_is_modified (self->engine))
    {
      then (self, text);
      return;
    }

  stem = gf_window_dup_stem (self);
  body = g_strdup_printf (_ ("Your work on “%s” will be lost unless you save it."), stem);
  gf_dialogs_ask (GTK_WIDGET (self), _ ("Save the Analysis?"), body, answers, on_save_answered,
                  sequel_new (then, text), sequel_unref);
}

static void
export_report (GfWindow *self, const char *text)
{
  gf_report_dialog_present (GTK_WIDGET (self), self->engine);
}

static void
print_report (GfWindow *self, const char *text)
{
  gf_report_print (GTK_WIDGET (self), self->engine);
}

static void
export_figure (GfWindow *self, const char *text)
{
  gf_plot_dialog_export_figure (GTK_WIDGET (self), self->engine);
}

static void
export_plots (GfWindow *self, const char *text)
{
  gf_plot_dialog_export_all (GTK_WIDGET (self), self->engine);
}

static void
on_script_answered (GtkWidget *window, const char *answer, gpointer path)
{
  if (g_str_equal (answer, "export"))
    write_file (window, gf_engine_export_script_async, path, NULL);
}

static void
write_script (GtkWidget *window, const char *path, gpointer data)
{
  const GfAnswer answers[] = {
    { "cancel", _ ("_Cancel") },
    { "export", _ ("_Export Both"), GF_ANSWER_SUGGESTED },
    { NULL },
  };
  g_autofree char *data_path = gf_script_dup_data_path (path);
  g_autofree char *name = g_filename_display_basename (data_path);
  g_autofree char *body = g_strdup_printf (
      _ ("The script reads the rows and columns that the models use from “%s”, which is written "
         "beside it. Pass that file on only to people who may see the data."),
      name);

  gf_dialogs_ask (window, _ ("The Data Go in a Second File"), body, answers, on_script_answered,
                  g_strdup (path), g_free);
}

static void
export_script (GfWindow *self, const char *text)
{
  const GfFileKind kinds[] = { { _ ("R script"), "R" }, { NULL } };
  g_autofree char *stem = gf_window_dup_stem (self);

  gf_dialogs_save (GTK_WIDGET (self), _ ("Export an R Script"), stem, kinds, write_script, NULL,
                   NULL);
}

static void
write_observations (GtkWidget *window, const char *path, gpointer data)
{
  write_file (window, gf_engine_export_observations_async, path, NULL);
}

static void
export_observations (GfWindow *self, const char *text)
{
  const GfFileKind kinds[] = { { _ ("CSV table"), "csv" }, { NULL } };
  g_autofree char *stem = gf_window_dup_stem (self);
  /* Translators: a file's name, made from that of the data. */
  g_autofree char *name = g_strdup_printf (_ ("%s residuals"), stem);

  gf_dialogs_save (GTK_WIDGET (self), _ ("Export the Results for Each Row"), name, kinds,
                   write_observations, NULL, NULL);
}

const GfWindowAction gf_window_save_actions[] = {
  { "save", save, GF_NEEDS_TABLE },
  { "save-as", save_as, GF_NEEDS_TABLE },
  { "export-report", export_report, GF_NEEDS_TABLE },
  { "print", print_report, GF_NEEDS_TABLE },
  { "export-figure", export_figure, GF_NEEDS_TABLE },
  { "export-plots", export_plots, GF_NEEDS_MODEL },
  { "export-script", export_script, GF_NEEDS_MODEL },
  { "export-observations", export_observations, GF_NEEDS_MODEL },
  { NULL },
};
