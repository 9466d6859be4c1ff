#include "ui/document/gf-help-window.h"

#include "ui/document/gf-manual.h"
#include "ui/document/gf-presenter.h"

#define GF_TYPE_HELP_WINDOW (gf_help_window_get_type ())
G_DECLARE_FINAL_TYPE (GfHelpWindow, gf_help_window, GF, HELP_WINDOW, AdwWindow)

struct _GfHelpWindow
{
  AdwWindow parent_instance;
  GPtrArray *pages;
  char *link;     /* Waiting to be followed. */
  char *fragment; /* The heading to scroll to, once the page is laid out. */
  guint follow_source;

  GtkEditable *search;
  GtkListBox *contents;
  GtkScrolledWindow *scroller;
  AdwClamp *clamp;
};

G_DEFINE_FINAL_TYPE (GfHelpWindow, gf_help_window, ADW_TYPE_WINDOW)

static gboolean
scroll_to_fragment (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  GfHelpWindow *self = GF_HELP_WINDOW (widget);
  GtkWidget *page = adw_clamp_get_child (self->clamp);
  double x, y;

  if (gtk_widget_get_height (page) == 0)
    return G_SOURCE_CONTINUE;
  for (GtkWidget *child = gtk_widget_get_first_child (page); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (g_strcmp0 (gtk_widget_get_name (child), self->fragment) == 0
        && gtk_widget_translate_coordinates (child, page, 0, 0, &x, &y))
      gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), y);
  return G_SOURCE_REMOVE;
}

/* @link is "page.md", "page.md#heading" or "#heading". */
static void
open_link (GfHelpWindow *self, const char *link)
{
  g_auto (GStrv) pieces = g_strsplit (link, "#", 2);
  guint index;

  if (pieces[0] == NULL)
    return;
  if (g_ptr_array_find_with_equal_func (self->pages, pieces[0], g_str_equal, &index))
    gtk_list_box_select_row (self->contents,
                             gtk_list_box_get_row_at_index (self->contents, (int) index));
  g_free (self->fragment);
  self->fragment = g_strdup (pieces[1]);
  if (self->fragment != NULL)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_fragment, NULL, NULL);
}

static void
follow_link (gpointer data)
{
  GfHelpWindow *self = data;

  self->follow_source = 0;
  open_link (self, self->link);
}

/* Followed a moment later, since that destroys the label that is handling the click. */
static gboolean
on_link (GtkLabel *label, const char *uri, gpointer data)
{
  GfHelpWindow *self = data;

  if (g_uri_peek_scheme (uri) != NULL)
    return FALSE;
  g_free (self->link);
  self->link = g_strdup (uri);
  if (self->follow_source == 0)
    self->follow_source = g_idle_add_once (follow_link, self);
  return TRUE;
}

static void
on_row_selected (GfHelpWindow *self, GtkListBoxRow *row)
{
  if (row == NULL)
    return;
  adw_clamp_set_child (
      self->clamp,
      gf_manual_render (self->pages->pdata[gtk_list_box_row_get_index (row)], on_link, self));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static gboolean
matches_search (GtkListBoxRow *row, gpointer data)
{
  GfHelpWindow *self = data;
  const char *words = gtk_editable_get_text (self->search);

  return *words == '\0'
         || g_str_match_string (
             words, gf_manual_get_text (self->pages->pdata[gtk_list_box_row_get_index (row)]),
             TRUE);
}

static void
gf_help_window_dispose (GObject *object)
{
  GfHelpWindow *self = GF_HELP_WINDOW (object);

  g_clear_handle_id (&self->follow_source, g_source_remove);
  G_OBJECT_CLASS (gf_help_window_parent_class)->dispose (object);
  g_clear_pointer (&self->pages, g_ptr_array_unref);
  g_clear_pointer (&self->link, g_free);
  g_clear_pointer (&self->fragment, g_free);
}

static void
gf_help_window_class_init (GfHelpWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_help_window_dispose;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/goodfit/Goodfit/document/gf-help-window.ui");
  gtk_widget_class_bind_template_child (widget_class, GfHelpWindow, search);
  gtk_widget_class_bind_template_child (widget_class, GfHelpWindow, contents);
  gtk_widget_class_bind_template_child (widget_class, GfHelpWindow, scroller);
  gtk_widget_class_bind_template_child (widget_class, GfHelpWindow, clamp);
  gtk_widget_class_bind_template_callback (widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback (widget_class, gtk_list_box_invalidate_filter);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);
}

static void
gf_help_window_init (GfHelpWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->pages = gf_manual_list_pages ();
  for (guint i = 0; i < self->pages->len; i++)
    {
      g_autofree char *title = gf_manual_dup_title (self->pages->pdata[i]);
      GtkWidget *label = gf_prose_new (NULL);

      gf_prose_set (label, title);
      gtk_label_set_max_width_chars (GTK_LABEL (label), 20);
      gtk_list_box_append (self->contents, label);
    }
  gtk_list_box_set_filter_func (self->contents, matches_search, self, NULL);
  open_link (self, self->pages->pdata[0]);
}

static GfHelpWindow *
find_open_window (void)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = 0; i < g_list_model_get_n_items (windows); i++)
    {
      g_autoptr (GObject) window = g_list_model_get_item (windows, i);

      if (GF_IS_HELP_WINDOW (window))
        return GF_HELP_WINDOW (window);
    }
  return NULL;
}

void
gf_help_window_present (GtkWidget *parent, const char *page)
{
  GfHelpWindow *self = find_open_window ();

  if (self == NULL)
    self = g_object_new (GF_TYPE_HELP_WINDOW, "transient-for", gtk_widget_get_root (parent),
                         "destroy-with-parent", TRUE, NULL);
  if (page != NULL)
    open_link (self, page);
  gtk_window_present (GTK_WINDOW (self));
}
