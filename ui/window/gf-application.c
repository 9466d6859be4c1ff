#include "ui/window/gf-application.h"

#include "config.h"
#include "ui/window/gf-menu-names.h"
#include "ui/window/gf-window.h"

#include <glib/gi18n.h>

struct _GfApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (GfApplication, gf_application, ADW_TYPE_APPLICATION)

/* Keys that an entry may want first, such as undo and paste, are in the window's template. */
static const struct
{
  const char *action;
  const char *key;
} shortcuts[] = {
  { "app.new-window", "<Control>n" },
  { "app.quit", "<Control>q" },
  { "window.close", "<Control>w" },
  { "win.open", "<Control>o" },
  { "win.save", "<Control>s" },
  { "win.save-as", "<Control><Shift>s" },
  { "win.export-report", "<Control>e" },
  { "win.print", "<Control>p" },
  { "win.choose-response", "<Control>r" },
  { "win.search-predictors", "<Control>f" },
  { "win.edit-model-text", "<Control>l" },
  { "win.copy-model", "<Control>d" },
  { "win.next-model", "<Alt>Page_Down" },
  { "win.previous-model", "<Alt>Page_Up" },
  { "win.filter", "<Control><Shift>f" },
  { "win.show-sidebar", "F9" },
  { "win.help", "F1" },
  { "win.preferences", "<Control>comma" },
  { "win.shortcuts", "<Control>question" },
};

static GfWindow *
add_window (GApplication *application)
{
  GfWindow *window = gf_window_new (GTK_APPLICATION (application));

  gtk_window_present (GTK_WINDOW (window));
  return window;
}

static void
new_window (GSimpleAction *action, GVariant *target, gpointer application)
{
  add_window (application);
}

/* Each window asks about its own unsaved work, and the program ends with the last. */
static void
quit (GSimpleAction *action, GVariant *target, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (GList *link = windows; link != NULL; link = link->next)
    if (g_list_find (gtk_application_get_windows (application), link->data) != NULL)
      gtk_window_close (link->data);
}

/* Every folder of the interface may bring a style sheet. */
static void
load_styles (void)
{
  g_auto (GStrv) folders = g_resources_enumerate_children (GF_RESOURCES, 0, NULL);
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();
  g_autoptr (GString) imports = g_string_new (NULL);

  for (guint i = 0; folders[i] != NULL; i++)
    {
      g_autofree char *path = g_build_path ("/", GF_RESOURCES, folders[i], "style.css", NULL);

      if (g_resources_get_info (path, 0, NULL, NULL, NULL))
        g_string_append_printf (imports, "@import url(\"resource://%s\");\n", path);
    }
  gtk_css_provider_load_from_data (provider, imports->str, -1);
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void
leave_parent (GtkWindow *window)
{
  gtk_window_set_transient_for (window, NULL);
}

/* GTK leaves a destroyed dialog pointing at its parent. Background work may still hold the dialog,
 * and would then free it after the parent. */
static void
watch_new_windows (GListModel *windows, guint position, guint n_removed, guint n_added)
{
  for (guint i = position; i < position + n_added; i++)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i);

      g_signal_connect (window, "unrealize", G_CALLBACK (leave_parent), NULL);
    }
}

static void
gf_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = { { "new-window", new_window }, { "quit", quit } };

  G_APPLICATION_CLASS (gf_application_parent_class)->startup (application);

  g_set_application_name ("Goodfit");
  gtk_window_set_default_icon_name (GF_APP_ID);
  load_styles ();
  gf_menu_names_install ();
  g_signal_connect (gtk_window_get_toplevels (), "items-changed", G_CALLBACK (watch_new_windows),
                    NULL);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), shortcuts[i].action,
                                           (const char *[]){ shortcuts[i].key, NULL });
  for (guint page = 0; page < GF_N_PAGES; page++)
    {
      g_autofree char *action = g_strconcat ("win.show-page::", gf_page_registry[page].id, NULL);
      g_autofree char *key = g_strdup_printf ("<Alt>%u", page + 1);

      gtk_application_set_accels_for_action (GTK_APPLICATION (application), action,
                                             (const char *[]){ key, NULL });
    }
}

static void
gf_application_activate (GApplication *application)
{
  add_window (application);
}

static void
gf_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  for (int i = 0; i < n_files; i++)
    gf_window_open (add_window (application), files[i]);
}

static int
gf_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains (options, "version"))
    return -1;
  g_print ("goodfit %s\n", GF_VERSION);
  return 0;
}

static void
gf_application_class_init (GfApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = gf_application_startup;
  application_class->activate = gf_application_activate;
  application_class->open = gf_application_open;
  application_class->handle_local_options = gf_application_handle_local_options;
}

static void
gf_application_init (GfApplication *self)
{
  g_application_add_main_option (G_APPLICATION (self), "version", 0, G_OPTION_FLAG_NONE,
                                 G_OPTION_ARG_NONE, _ ("Print the version"), NULL);
  g_application_set_option_context_parameter_string (G_APPLICATION (self), _ ("[FILE]"));
}

/* Each start is a process of its own, so that trouble in one analysis cannot take another with it.
 */
GfApplication *
gf_application_new (void)
{
  return g_object_new (GF_TYPE_APPLICATION, "application-id", GF_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
