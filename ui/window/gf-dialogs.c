#include "ui/window/gf-dialogs.h"

#include "base/gf-file.h"
#include "config.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define LONGEST_TOAST 100

#define PROTECTED_KEY "gf-protected-path"
#define FOLDER_KEY "gf-last-folder"
#define EXTENSIONS_KEY "gf-extensions"

/* What an open dialog needs to finish. Counted, since a save may go on to ask a question. */
typedef struct
{
  GtkWidget *parent;
  GCallback callback;
  gpointer data;
  GDestroyNotify destroy;
  char *path;
} Request;

static Request *
request_new (GtkWidget *parent, GCallback callback, gpointer data, GDestroyNotify destroy)
{
  Request *request = g_rc_box_new0 (Request);

  *request = (Request){ g_object_ref (parent), callback, data, destroy };
  return request;
}

static void
request_clear (gpointer data)
{
  Request *request = data;

  if (request->destroy != NULL)
    request->destroy (request->data);
  g_object_unref (request->parent);
  g_free (request->path);
}

static void
request_unref (gpointer request)
{
  g_rc_box_release_full (request, request_clear);
}

static void
request_unref_for_closure (gpointer request, GClosure *closure)
{
  request_unref (request);
}

static GtkWindow *
get_window (GtkWidget *widget)
{
  return GTK_WINDOW (gtk_widget_get_ancestor (widget, GTK_TYPE_WINDOW));
}

GtkWindow *
gf_dialogs_get_main_window (GtkWidget *widget)
{
  GtkWindow *window = get_window (widget);

  while (window != NULL && gtk_window_get_transient_for (window) != NULL)
    window = gtk_window_get_transient_for (window);
  return window;
}

static gboolean
is_alive (const Request *request)
{
  GtkWindow *window = get_window (request->parent);

  return window != NULL && gtk_widget_get_realized (GTK_WIDGET (window));
}

static void
deliver_path (const Request *request)
{
  ((GfPathFunc) request->callback) (request->parent, request->path, request->data);
}

static GtkFileFilter *
filter_new (const GfFileKind *kind)
{
  GtkFileFilter *filter = gtk_file_filter_new ();
  GStrv extensions = g_strsplit (kind->extensions, " ", -1);

  gtk_file_filter_set_name (filter, kind->title);
  for (guint i = 0; extensions[i] != NULL; i++)
    gtk_file_filter_add_suffix (filter, extensions[i]);
  g_object_set_data_full (G_OBJECT (filter), EXTENSIONS_KEY, extensions,
                          (GDestroyNotify) g_strfreev);
  return filter;
}

static gboolean
has_offered_extension (GtkFileChooser *chooser, const char *path)
{
  g_autoptr (GListModel) filters = gtk_file_chooser_get_filters (chooser);
  const char *dot = strrchr (path, '.');

  for (guint i = 0; dot != NULL && i < g_list_model_get_n_items (filters); i++)
    {
      g_autoptr (GObject) filter = g_list_model_get_item (filters, i);

      for (GStrv known = g_object_get_data (filter, EXTENSIONS_KEY); *known != NULL; known++)
        if (g_ascii_strcasecmp (*known, dot + 1) == 0)
          return TRUE;
    }
  return FALSE;
}

static const char *
get_chosen_extension (GtkFileChooser *chooser)
{
  g_autoptr (GListModel) filters = gtk_file_chooser_get_filters (chooser);
  g_autoptr (GObject) first = g_list_model_get_item (filters, 0);
  GObject *chosen = G_OBJECT (gtk_file_chooser_get_filter (chooser));
  GStrv extensions = g_object_get_data (chosen != NULL ? chosen : first, EXTENSIONS_KEY);

  return (extensions != NULL ? extensions : (GStrv) g_object_get_data (first, EXTENSIONS_KEY))[0];
}

static void
on_replace_answered (GtkWidget *parent, const char *id, gpointer request)
{
  if (g_str_equal (id, "replace"))
    deliver_path (request);
}

static void
ask_to_replace (Request *request, const char *name)
{
  g_autofree char *body = g_strdup_printf (_ ("A file named “%s” is already there."), name);
  const GfAnswer answers[] = {
    { "cancel", _ ("_Cancel") },
    { "replace", _ ("_Replace"), GF_ANSWER_DESTRUCTIVE },
    { NULL },
  };

  gf_dialogs_ask (request->parent, _ ("Replace the File?"), body, answers, on_replace_answered,
                  g_rc_box_acquire (request), request_unref);
}

static void
finish_save (GtkFileChooser *chooser, Request *request)
{
  const char *source =
      g_object_get_data (G_OBJECT (gf_dialogs_get_main_window (request->parent)), PROTECTED_KEY);
  gboolean as_typed = has_offered_extension (chooser, request->path);
  g_autofree char *name = NULL;

  if (!as_typed)
    {
      g_autofree char *typed = request->path;

      request->path = g_strconcat (typed, ".", get_chosen_extension (chooser), NULL);
    }

  name = g_filename_display_basename (request->path);
  if (source != NULL && gf_file_is_same (source, request->path))
    {
      g_autoptr (GError) error = g_error_new (
          GF_ERROR, GF_ERROR_WRITE,
          _ ("“%s” is the file that the data came from, which Goodfit never changes. Choose "
             "another name."),
          name);

      gf_dialogs_show_error (request->parent, _ ("Nothing Was Saved"), error);
    }
  /* The chooser asked only about the name as it was typed. */
  else if (!as_typed && g_file_test (request->path, G_FILE_TEST_EXISTS))
    ask_to_replace (request, name);
  else
    deliver_path (request);
}

static void
on_chooser_response (GtkNativeDialog *dialog, int response, Request *request)
{
  g_autoptr (GtkFileChooserNative) owned = GTK_FILE_CHOOSER_NATIVE (dialog);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (owned);
  g_autoptr (GFile) file = NULL;

  if (response != GTK_RESPONSE_ACCEPT || !is_alive (request))
    return;

  file = gtk_file_chooser_get_file (chooser);
  request->path = file != NULL ? g_file_get_path (file) : NULL;
  if (request->path == NULL)
    {
      g_autoptr (GError) error = g_error_new_literal (
          GF_ERROR, GF_ERROR_USAGE, _ ("Choose a place on this computer or on a mounted drive."));

      gf_dialogs_show_error (request->parent, _ ("That Place Cannot Be Used"), error);
      return;
    }

  g_object_set_data_full (G_OBJECT (gf_dialogs_get_main_window (request->parent)), FOLDER_KEY,
                          g_file_get_parent (file), g_object_unref);
  if (gtk_file_chooser_get_action (chooser) == GTK_FILE_CHOOSER_ACTION_SAVE)
    finish_save (chooser, request);
  else
    deliver_path (request);
}

/* The chooser frees itself, and @request, when it is answered. */
static GtkFileChooser *
chooser_new (Request *request, const char *title, GtkFileChooserAction action, const char *accept,
             const GfFileKind *kinds)
{
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (
      gtk_file_chooser_native_new (title, get_window (request->parent), action, accept, NULL));
  GFile *folder =
      g_object_get_data (G_OBJECT (gf_dialogs_get_main_window (request->parent)), FOLDER_KEY);

  for (const GfFileKind *kind = kinds; kind != NULL && kind->title != NULL; kind++)
    {
      g_autoptr (GtkFileFilter) filter = filter_new (kind);

      gtk_file_chooser_add_filter (chooser, filter);
    }
  if (folder != NULL)
    gtk_file_chooser_set_current_folder (chooser, folder, NULL);

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect_data (chooser, "response", G_CALLBACK (on_chooser_response), request,
                         request_unref_for_closure, 0);
  return chooser;
}

void
gf_dialogs_open (GtkWidget *parent, const char *title, const GfFileKind *kinds, GfPathFunc callback,
                 gpointer data, GDestroyNotify destroy)
{
  const GfFileKind tables[] = { { _ ("Tables"), GF_TABLE_EXTENSIONS }, { NULL } };
  GtkFileChooser *chooser =
      chooser_new (request_new (parent, G_CALLBACK (callback), data, destroy), title,
                   GTK_FILE_CHOOSER_ACTION_OPEN, _ ("_Open"), kinds != NULL ? kinds : tables);
  g_autoptr (GtkFileFilter) all = gtk_file_filter_new ();

  gtk_file_filter_set_name (all, _ ("All files"));
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (chooser, all);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
gf_dialogs_save (GtkWidget *parent, const char *title, const char *name, const GfFileKind *kinds,
                 GfPathFunc callback, gpointer data, GDestroyNotify destroy)
{
  GtkFileChooser *chooser = chooser_new (request_new (parent, G_CALLBACK (callback), data, destroy),
                                         title, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Save"), kinds);
  g_autofree char *suggested = g_strconcat (name, ".", get_chosen_extension (chooser), NULL);

  gtk_file_chooser_set_current_name (chooser, g_strdelimit (suggested, "/", '-'));
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
gf_dialogs_choose_folder (GtkWidget *parent, const char *title, GfPathFunc callback, gpointer data,
                          GDestroyNotify destroy)
{
  GtkFileChooser *chooser =
      chooser_new (request_new (parent, G_CALLBACK (callback), data, destroy), title,
                   GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("_Select"), NULL);

  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
gf_dialogs_protect (GtkWindow *window, const char *path)
{
  if (g_strcmp0 (path, g_object_get_data (G_OBJECT (window), PROTECTED_KEY)) == 0)
    return;

  /* What is made from the data most likely belongs beside them. */
  if (path != NULL)
    {
      g_autoptr (GFile) file = g_file_new_for_path (path);

      g_object_set_data_full (G_OBJECT (window), FOLDER_KEY, g_file_get_parent (file),
                              g_object_unref);
    }
  g_object_set_data_full (G_OBJECT (window), PROTECTED_KEY, g_strdup (path), g_free);
}

static void
on_message_response (AdwMessageDialog *dialog, const char *id, Request *request)
{
  if (request->callback != NULL && is_alive (request))
    ((GfAnswerFunc) request->callback) (request->parent, id, request->data);
}

void
gf_dialogs_ask (GtkWidget *parent, const char *heading, const char *body, const GfAnswer *answers,
                GfAnswerFunc callback, gpointer data, GDestroyNotify destroy)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (get_window (parent), heading, body));

  for (const GfAnswer *answer = answers; answer->id != NULL; answer++)
    {
      adw_message_dialog_add_response (dialog, answer->id, answer->label);
      if (answer->style == GF_ANSWER_DESTRUCTIVE)
        adw_message_dialog_set_response_appearance (dialog, answer->id, ADW_RESPONSE_DESTRUCTIVE);
      if (answer->style == GF_ANSWER_SUGGESTED)
        adw_message_dialog_set_response_appearance (dialog, answer->id, ADW_RESPONSE_SUGGESTED);
      if (answer->style == GF_ANSWER_SUGGESTED || answer == answers)
        adw_message_dialog_set_default_response (dialog, answer->id);
    }
  adw_message_dialog_set_close_response (dialog, answers[0].id);

  gtk_accessible_update_property (GTK_ACCESSIBLE (dialog), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  heading != NULL ? heading : body, -1);
  g_signal_connect_data (dialog, "response", G_CALLBACK (on_message_response),
                         request_new (parent, G_CALLBACK (callback), data, destroy),
                         request_unref_for_closure, 0);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
gf_dialogs_show_error (GtkWidget *parent, const char *heading, const GError *error)
{
  const GfAnswer answers[] = { { "close", _ ("_Close") }, { NULL } };

  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    gf_dialogs_ask (parent, heading, error->message, answers, NULL, NULL, NULL);
}

static AdwToastOverlay *
find_overlay (GtkWidget *widget)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  GtkWindow *window = gf_dialogs_get_main_window (widget);

  if (overlay == NULL && ADW_IS_APPLICATION_WINDOW (window))
    overlay = adw_application_window_get_content (ADW_APPLICATION_WINDOW (window));
  return ADW_IS_TOAST_OVERLAY (overlay) ? ADW_TOAST_OVERLAY (overlay) : NULL;
}

void
gf_dialogs_toast (GtkWidget *parent, const char *format, ...)
{
  AdwToastOverlay *overlay = find_overlay (parent);
  g_autofree char *text = NULL;
  g_autofree char *markup = NULL;
  va_list arguments;

  if (overlay == NULL)
    return;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  markup = g_markup_escape_text (text, -1);
  adw_toast_overlay_add_toast (overlay, g_object_new (ADW_TYPE_TOAST, "title", markup, "priority",
                                                      ADW_TOAST_PRIORITY_HIGH, "timeout", 4, NULL));
}

void
gf_dialogs_tell (GtkWidget *parent, const char *text)
{
  const GfAnswer answers[] = { { "close", _ ("_Close") }, { NULL } };

  if (g_utf8_strlen (text, -1) <= LONGEST_TOAST)
    gf_dialogs_toast (parent, "%s", text);
  else
    gf_dialogs_ask (parent, NULL, text, answers, NULL, NULL, NULL);
}

void
gf_dialogs_show_about (GtkWidget *parent)
{
  AdwAboutWindow *about = ADW_ABOUT_WINDOW (adw_about_window_new ());

  adw_about_window_set_application_name (about, "Goodfit");
  adw_about_window_set_application_icon (about, GF_APP_ID);
  adw_about_window_set_version (about, GF_VERSION);
  adw_about_window_set_developer_name (about, _ ("The Goodfit developers"));
  adw_about_window_set_comments (
      about, _ ("Find out whether your model fits, and which of your models is best."));
  adw_about_window_set_license_type (about, GTK_LICENSE_GPL_3_0);
  /* Translators: put your name here, one name a line. */
  adw_about_window_set_translator_credits (about, _ ("translator-credits"));
  adw_about_window_add_legal_section (
      about, _ ("Example data"), NULL, GTK_LICENSE_CUSTOM,
      _ ("The examples are published data sets, taken from R and its packages. Each names its "
         "source on the welcome page."));

  gtk_window_set_transient_for (GTK_WINDOW (about), get_window (parent));
  gtk_window_present (GTK_WINDOW (about));
}
