#include "ui/data/gf-data-page.h"
#include "ui/data/gf-rows-bar.h"
#include "ui/window/gf-application.h"
#include "ui/window/gf-dialogs.h"
#include "ui/window/gf-preferences.h"
#include "ui/window/gf-result-page.h"
#include "ui/window/gf-settings.h"
#include "ui/window/gf-welcome.h"
#include "ui/window/gf-window-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (GfWindow, gf_window, ADW_TYPE_APPLICATION_WINDOW)

static void
build_page (GfWindow *self, GfPage page)
{
  self->pages[page] = page == GF_PAGE_DATA
                          ? gf_data_page_new (self->engine, self->selection)
                          : gf_result_page_new (self->engine, self->selection, page);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->pages[page]), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (gf_page_registry[page].description), -1);
  adw_bin_set_child (
      ADW_BIN (adw_view_stack_get_child_by_name (self->stack, gf_page_registry[page].id)),
      self->pages[page]);
}

static void
on_page_switched (GfWindow *self)
{
  const char *name = adw_view_stack_get_visible_child_name (self->stack);

  if (self->closed || self->sidebar == NULL || name == NULL)
    return;

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    {
      gboolean shown = g_str_equal (name, gf_page_registry[page].id);

      if (shown)
        gf_engine_set_page (self->engine, page);
      if (shown && self->pages[page] == NULL)
        build_page (self, page);

      /* The stack alone would leave the other pages there for a screen reader to find. */
      if (self->pages[page] != NULL)
        gtk_widget_set_visible (self->pages[page], shown);
    }
}

void
gf_window_show_page_named (GfWindow *self, const char *name)
{
  if (adw_view_stack_get_child_by_name (self->stack, name) != NULL)
    adw_view_stack_set_visible_child_name (self->stack, name);
}

void
gf_window_show_page (GfWindow *self, GfPage page)
{
  gf_window_show_page_named (self, gf_page_registry[page].id);
}

static char *
dup_name (GfWindow *self)
{
  const char *path = gf_engine_get_saved_path (self->engine);

  return path != NULL ? g_filename_display_basename (path)
                      : g_strdup (gf_source_get_name (gf_engine_get_recipe (self->engine)->source));
}

char *
gf_window_dup_stem (GfWindow *self)
{
  char *name = dup_name (self);
  char *dot;

  if (g_str_has_suffix (name, ".gz"))
    name[strlen (name) - strlen (".gz")] = '\0';
  dot = strrchr (name, '.');
  if (dot != NULL && dot != name)
    *dot = '\0';
  return name;
}

static void
on_changed (GfWindow *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  g_autofree char *name = NULL;
  g_autofree char *label = NULL;
  g_autofree char *title = NULL;
  g_autofree char *path = NULL;

  gf_window_update_actions (self);
  if (recipe == NULL)
    return;

  name = dup_name (self);
  label = g_strconcat (gf_engine_is_modified (self->engine) ? "• " : "", name, NULL);
  title = g_strconcat (label, " – Goodfit", NULL);
  path = recipe->path != NULL ? g_filename_display_name (recipe->path) : NULL;

  gtk_label_set_text (self->file_label, label);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->file_label), path != NULL ? path : recipe->credit);
  gtk_window_set_title (GTK_WINDOW (self), title);
  gf_dialogs_protect (GTK_WINDOW (self), recipe->path);
}

static void
build_workspace (GfWindow *self)
{
  self->sidebar = GF_SIDEBAR (gf_sidebar_new (self->engine));
  adw_bin_set_child (self->sidebar_holder, GTK_WIDGET (self->sidebar));
  adw_bin_set_child (self->rows_holder, gf_rows_bar_new (self->engine, self->selection));

  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_bin_set_child (self->welcome, NULL);
  gtk_widget_hide (GTK_WIDGET (self->welcome));
  gtk_widget_hide (self->header_title);
  gtk_widget_show (self->workspace);
  gtk_widget_show (self->switcher);
  gtk_widget_show (self->edit_buttons);
  gtk_widget_show (self->export_button);
}

static void
on_opened (GfWindow *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);

  g_cancellable_cancel (self->analysis_cancellable);
  g_object_unref (self->analysis_cancellable);
  self->analysis_cancellable = g_cancellable_new ();

  gf_selection_set_rows (self->selection, NULL);
  gf_notice_set_text (self->reload_notice, NULL);
  gf_window_show_page (self, recipe->n_models > 0 ? GF_PAGE_FIT : GF_PAGE_DATA);
  if (self->sidebar == NULL)
    build_workspace (self);
  on_page_switched (self);
}

static void
on_progress (GfWindow *self)
{
  double fraction = -1;
  const char *activity = gf_engine_get_activity (self->engine, &fraction);

  gtk_widget_set_visible (self->activity, activity != NULL);
  gf_window_update_actions (self);
  if (activity != NULL)
    gtk_label_set_text (self->activity_label, activity);

  /* Even when hidden, a bar that has pulsed asks for every frame until it is given a fraction. */
  if (activity != NULL && fraction < 0)
    gtk_progress_bar_pulse (self->activity_bar);
  else
    gtk_progress_bar_set_fraction (self->activity_bar, MAX (fraction, 0));
}

static void
on_message (GfWindow *self, const char *text)
{
  gf_dialogs_tell (GTK_WIDGET (self), text);
}

static void
on_source_changed (GfWindow *self)
{
  g_autofree char *text =
      g_strdup_printf (_ ("“%s” has changed on disk. Reloading it keeps your models."),
                       gf_source_get_name (gf_engine_get_recipe (self->engine)->source));

  gf_notice_set_text (self->reload_notice, text);
}

static void
close_now (GfWindow *self, const char *text)
{
  self->may_close = TRUE;
  gtk_window_close (GTK_WINDOW (self));
}

/* After a failure the window stays, to show it. */
static void
on_write_ended (GfWindow *self, gboolean written)
{
  if (!written)
    self->close_when_written = FALSE;
  if (self->close_when_written && !gf_engine_is_writing (self->engine))
    gtk_window_close (GTK_WINDOW (self));
}

static gboolean
gf_window_close_request (GtkWindow *window)
{
  GfWindow *self = GF_WINDOW (window);
  int width, height;

  self->close_when_written = gf_engine_is_writing (self->engine);
  if (self->close_when_written)
    {
      self->may_close = FALSE;
      gf_dialogs_tell (GTK_WIDGET (self),
                       _ ("The window will close once the file has been written."));
      return TRUE;
    }

  if (!self->may_close && gf_engine_is_modified (self->engine))
    {
      gf_window_confirm (self, close_now, NULL);
      return TRUE;
    }

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set_int (self->settings, "window-width", width);
  g_settings_set_int (self->settings, "window-height", height);
  g_settings_set_boolean (self->settings, "window-maximized", gtk_window_is_maximized (window));
  return GTK_WINDOW_CLASS (gf_window_parent_class)->close_request (window);
}

/* A window that is destroyed lives on while any work holds it, so the work is stopped here. */
static void
gf_window_unrealize (GtkWidget *widget)
{
  GfWindow *self = GF_WINDOW (widget);

  self->closed = TRUE;
  gf_engine_close (self->engine);
  GTK_WIDGET_CLASS (gf_window_parent_class)->unrealize (widget);
}

static void
gf_window_finalize (GObject *object)
{
  GfWindow *self = GF_WINDOW (object);

  g_clear_pointer (&self->recoveries, g_ptr_array_unref);
  g_object_unref (self->engine);
  g_object_unref (self->selection);
  g_object_unref (self->settings);
  g_object_unref (self->analysis_cancellable);
  G_OBJECT_CLASS (gf_window_parent_class)->finalize (object);
}

static void
gf_window_class_init (GfWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gf_window_finalize;
  widget_class->unrealize = gf_window_unrealize;
  GTK_WINDOW_CLASS (klass)->close_request = gf_window_close_request;

  g_type_ensure (GF_TYPE_NOTICE);
  gtk_widget_class_set_template_from_resource (widget_class, GF_RESOURCES "/window/gf-window.ui");
  gtk_widget_class_bind_template_child (widget_class, GfWindow, header_title);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, edit_buttons);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, file_label);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, example_menu);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, recovery_notice);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, reload_notice);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, sidebar_holder);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, rows_holder);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, workspace);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, activity);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, activity_label);
  gtk_widget_class_bind_template_child (widget_class, GfWindow, activity_bar);
}

static void
follow_engine (GfWindow *self)
{
  static const struct
  {
    const char *signal;
    GCallback handler;
  } handlers[] = {
    { "opened", G_CALLBACK (on_opened) },
    { "changed", G_CALLBACK (on_changed) },
    { "progress", G_CALLBACK (on_progress) },
    { "message", G_CALLBACK (on_message) },
    { "source-changed", G_CALLBACK (on_source_changed) },
    { "write-ended", G_CALLBACK (on_write_ended) },
  };

  for (guint i = 0; i < G_N_ELEMENTS (handlers); i++)
    g_signal_connect_object (self->engine, handlers[i].signal, handlers[i].handler, self,
                             G_CONNECT_SWAPPED);
}

static void
add_pages (GfWindow *self)
{
  GtkLayoutManager *tabs = gtk_widget_get_layout_manager (self->switcher);

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    adw_view_stack_add_titled_with_icon (self->stack, adw_bin_new (), gf_page_registry[page].id,
                                         _ (gf_page_registry[page].title),
                                         gf_page_registry[page].icon);
  g_signal_connect_object (self->stack, "notify::visible-child", G_CALLBACK (on_page_switched),
                           self, G_CONNECT_SWAPPED);

  /* Tabs of equal width would leave a small window no room for the file's name. */
  if (GTK_IS_BOX_LAYOUT (tabs))
    gtk_box_layout_set_homogeneous (GTK_BOX_LAYOUT (tabs), FALSE);
}

/* libadwaita gives the arrow a tooltip, but no name. */
static void
name_arrow (GtkWidget *button)
{
  for (GtkWidget *part = gtk_widget_get_first_child (button); part != NULL;
       part = gtk_widget_get_next_sibling (part))
    if (GTK_IS_MENU_BUTTON (part))
      gtk_accessible_update_property (
          GTK_ACCESSIBLE (part), GTK_ACCESSIBLE_PROPERTY_LABEL,
          adw_split_button_get_dropdown_tooltip (ADW_SPLIT_BUTTON (button)), -1);
}

static void
gf_window_init (GfWindow *self)
{
  self->engine = gf_engine_new ();
  self->selection = gf_selection_new ();
  self->settings = gf_settings_new ();
  self->analysis_cancellable = g_cancellable_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  add_pages (self);
  name_arrow (self->open_button);
  name_arrow (self->export_button);

  gtk_window_set_default_size (GTK_WINDOW (self),
                               g_settings_get_int (self->settings, "window-width"),
                               g_settings_get_int (self->settings, "window-height"));
  if (g_settings_get_boolean (self->settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));

  gf_preferences_apply (self->settings, self->engine);
  follow_engine (self);
  gf_window_add_actions (self);
  gf_window_set_up_opening (self);

  adw_bin_set_child (self->welcome, gf_welcome_new (self->settings));
  gtk_widget_grab_focus (adw_bin_get_child (self->welcome));
}

GfWindow *
gf_window_new (GtkApplication *application)
{
  return g_object_new (GF_TYPE_WINDOW, "application", application, NULL);
}

GfEngine *
gf_window_get_engine (GfWindow *self)
{
  return self->engine;
}
