#include "ui/plot/gf-plot-window.h"

#include "base/gf-format.h"
#include "plot/gf-pick.h"
#include "ui/plot/gf-plot-editor.h"
#include "ui/plot/gf-plot-view.h"

#include <glib/gi18n.h>

struct _GfPlotWindow
{
  AdwWindow parent_instance;
  GfEngine *engine;
  GfSelection *selection;
  GfPlotView *view;
  guint rank; /* Among the page's plots that have the same id. */
  GtkWidget *overlay, *hint, *exclude_button, *edit_button, *settings, *editor;
};

G_DEFINE_FINAL_TYPE (GfPlotWindow, gf_plot_window, ADW_TYPE_WINDOW)

GPtrArray *
gf_plot_window_list_shown (GfEngine *engine)
{
  GPtrArray *plots = g_ptr_array_new ();
  const GfResult *result;

  for (guint i = 0; (result = gf_engine_get_result (engine, gf_engine_get_page (engine), i)); i++)
    if (result->node != NULL)
      {
        g_autoptr (GPtrArray) more = gf_node_list_plots (result->node);

        g_ptr_array_extend (plots, more, NULL, NULL);
      }
  return plots;
}

static GPtrArray *
list_namesakes (GfPlotWindow *self)
{
  GPtrArray *plots = gf_plot_window_list_shown (self->engine);
  const char *id = gf_plot_get_id (gf_plot_view_get_plot (self->view));

  for (guint i = plots->len; i-- > 0;)
    if (!g_str_equal (gf_plot_get_id (plots->pdata[i]), id))
      g_ptr_array_remove_index (plots, i);
  return plots;
}

static void
update_hint (GfPlotWindow *self)
{
  gboolean has_rows = gf_plot_has_rows (gf_plot_view_get_plot (self->view));
  gsize n = gf_row_set_get_size (gf_selection_get_rows (self->selection));
  g_autofree char *count = g_strdup_printf (ngettext ("%s row selected", "%s rows selected", n),
                                            gf_format_count (n).text);
  const char *hint = has_rows
                         ? _ ("Drag to select rows. Scroll to zoom, and drag with Shift to move.")
                         : _ ("Scroll to zoom, and drag to move.");

  gtk_label_set_text (GTK_LABEL (self->hint), has_rows && n > 0 ? count : hint);
  gtk_widget_set_visible (self->exclude_button, has_rows);
}

static void
show_plot (GfPlotWindow *self, GfPlot *plot)
{
  gf_plot_view_set_plot (self->view, plot);
  gf_plot_editor_set_plot (GF_PLOT_EDITOR (self->editor), plot);
  gtk_window_set_title (GTK_WINDOW (self), gf_plot_get_title (plot));
  update_hint (self);
}

static void
follow_plot (GfPlotWindow *self)
{
  GfPageState state = gf_engine_get_page_state (self->engine, gf_engine_get_page (self->engine));
  g_autoptr (GPtrArray) plots = list_namesakes (self);

  if (state == GF_PAGE_READY)
    gtk_widget_remove_css_class (GTK_WIDGET (self), "stale-plot");
  else
    gtk_widget_add_css_class (GTK_WIDGET (self), "stale-plot");

  /* Closing frees the window, so it comes last. */
  if (self->rank < plots->len)
    show_plot (self, plots->pdata[self->rank]);
  else if (state != GF_PAGE_WORKING)
    gtk_window_close (GTK_WINDOW (self));
}

static void
gf_plot_window_dispose (GObject *object)
{
  GfPlotWindow *self = GF_PLOT_WINDOW (object);

  if (self->engine != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->engine, self);
      g_signal_handlers_disconnect_by_data (self->selection, self);
    }
  g_clear_object (&self->engine);
  g_clear_object (&self->selection);
  G_OBJECT_CLASS (gf_plot_window_parent_class)->dispose (object);
}

static void
gf_plot_window_class_init (GfPlotWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_plot_window_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/goodfit/Goodfit/plot/gf-plot-window.ui");
  gtk_widget_class_bind_template_child (widget_class, GfPlotWindow, overlay);
  gtk_widget_class_bind_template_child (widget_class, GfPlotWindow, hint);
  gtk_widget_class_bind_template_child (widget_class, GfPlotWindow, exclude_button);
  gtk_widget_class_bind_template_child (widget_class, GfPlotWindow, edit_button);
  gtk_widget_class_bind_template_child (widget_class, GfPlotWindow, settings);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
gf_plot_window_init (GfPlotWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
gf_plot_window_present (GtkWidget *parent, GfEngine *engine, GfSelection *selection, GfPlot *plot,
                        gboolean editing)
{
  GtkWidget *root = GTK_WIDGET (gtk_widget_get_root (parent));
  GfPlotWindow *self = g_object_new (GF_TYPE_PLOT_WINDOW, "transient-for", root, "default-width",
                                     gtk_widget_get_width (root) * 15 / 16, "default-height",
                                     gtk_widget_get_height (root) * 15 / 16, NULL);
  g_autoptr (GPtrArray) plots = NULL;

  self->engine = g_object_ref (engine);
  self->selection = g_object_ref (selection);
  self->view = GF_PLOT_VIEW (gf_plot_view_new_large (engine, selection));
  adw_toast_overlay_set_child (ADW_TOAST_OVERLAY (self->overlay), GTK_WIDGET (self->view));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "plot", gf_plot_view_get_actions (self->view));
  self->editor = gf_plot_editor_new (engine);
  gtk_widget_add_css_class (self->editor, "plot-settings");
  gtk_viewport_set_child (GTK_VIEWPORT (self->settings), self->editor);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->edit_button), editing);
  show_plot (self, plot);
  g_signal_connect_swapped (selection, "changed", G_CALLBACK (update_hint), self);

  plots = list_namesakes (self);
  if (g_ptr_array_find (plots, plot, &self->rank))
    {
      g_signal_connect_swapped (engine, "result", G_CALLBACK (follow_plot), self);
      g_signal_connect_swapped (engine, "page-changed", G_CALLBACK (follow_plot), self);
    }
  g_signal_connect_swapped (engine, "opened", G_CALLBACK (gtk_window_close), self);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  gtk_window_present (GTK_WINDOW (self));
}
