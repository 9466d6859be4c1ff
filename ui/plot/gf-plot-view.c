#include "ui/plot/gf-plot-view.h"

#include "engine/gf-figure-plan.h"
#include "plot/gf-pick.h"
#include "plot/gf-plot-settings.h"
#include "ui/document/gf-pin.h"
#include "ui/plot/gf-plot-canvas.h"
#include "ui/plot/gf-plot-dialog.h"
#include "ui/plot/gf-plot-window.h"
#include "ui/plot/gf-popup.h"
#include "ui/window/gf-dialogs.h"

#include <glib/gi18n.h>

#define ZOOM_FACTOR 1.6

struct _GfPlotView
{
  GtkWidget parent_instance;
  GfEngine *engine;
  GfSelection *selection;
  GfPlot *plot;
  GfOptions *settings; /* Those that the drawing follows. */
  GSimpleActionGroup *actions;
  gboolean large;
  GtkWidget *header, *title, *pin, *reset_button, *canvas, *caption, *popover;
};

G_DEFINE_FINAL_TYPE (GfPlotView, gf_plot_view, GTK_TYPE_WIDGET)

static void
enlarge (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GfPlotView *self = data;

  gf_plot_window_present (data, self->engine, self->selection, self->plot,
                          g_str_equal (g_action_get_name (G_ACTION (action)), "edit"));
}

static GfOptions *
get_options (GfPlotView *self)
{
  return gf_engine_get_recipe (self->engine)->options;
}

static void
toggle_in_figure (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GfPlotView *self = data;
  int place = gf_figure_plan_find (get_options (self), self->plot);
  guint n = gf_figure_plan_get_length (get_options (self));
  g_autofree char *plan = NULL;

  if (place < 0 && n == GF_MOST_FIGURE_PLOTS)
    {
      gf_dialogs_toast (data, _ ("A figure holds at most %d plots."), GF_MOST_FIGURE_PLOTS);
      return;
    }
  if (place < 0)
    gf_dialogs_toast (data, _ ("Added as plot %u of the figure, which is in the Export menu"),
                      n + 1);
  plan = place < 0 ? gf_figure_plan_add (get_options (self), self->plot)
                   : gf_figure_plan_remove (get_options (self), place);
  gf_engine_set_option (self->engine, GF_FIGURE_PLAN, plan);
}

static void
toggle_pin (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gf_pin_toggle (data, GF_PLOT_VIEW (data)->engine);
}

static void
export_figure (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gf_plot_dialog_export_figure (data, GF_PLOT_VIEW (data)->engine);
}

static void
copy (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gf_plot_dialog_copy (data, GF_PLOT_VIEW (data)->engine, GF_PLOT_VIEW (data)->plot);
}

static void
export_plot (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gf_plot_dialog_export (data, GF_PLOT_VIEW (data)->engine, GF_PLOT_VIEW (data)->plot);
}

static void
zoom_in (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gf_plot_canvas_zoom (GF_PLOT_CANVAS (GF_PLOT_VIEW (data)->canvas), ZOOM_FACTOR);
}

static void
zoom_out (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gf_plot_canvas_zoom (GF_PLOT_CANVAS (GF_PLOT_VIEW (data)->canvas), 1 / ZOOM_FACTOR);
}

static void
reset_zoom (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GtkWidget *canvas = GF_PLOT_VIEW (data)->canvas;

  /* The button that had the focus is about to go. */
  gtk_widget_grab_focus (canvas);
  gf_plot_canvas_reset_zoom (GF_PLOT_CANVAS (canvas));
}

static void
exclude (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (data));

  if (GF_PLOT_VIEW (data)->large)
    window = gtk_window_get_transient_for (window);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.exclude-rows", "s", "");
}

static void
add_item (GMenu *section, const char *label, const char *action, const char *accelerator)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, action);

  if (accelerator != NULL)
    g_menu_item_set_attribute (item, "accel", "s", accelerator);
  g_menu_append_item (section, item);
}

static void
show_menu (GfPlotView *self, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) rows = g_menu_new ();
  g_autoptr (GMenu) zoom = g_menu_new ();
  g_autoptr (GMenu) output = g_menu_new ();
  g_autoptr (GMenu) figure = g_menu_new ();
  const char *pin = gf_pin_get_label (GTK_WIDGET (self), self->engine);

  if (self->plot != NULL && gf_plot_has_rows (self->plot))
    add_item (rows, _ ("E_xclude Selected Rows"), "plot.exclude", "Delete");
  add_item (zoom, _ ("Zoom _In"), "plot.zoom-in", "plus");
  add_item (zoom, _ ("Zoom _Out"), "plot.zoom-out", "minus");
  add_item (zoom, _ ("_Reset Zoom"), "plot.reset-zoom", "0");
  if (!self->large)
    {
      add_item (zoom, _ ("En_large Plot"), "plot.enlarge", "Return");
      add_item (output, _ ("E_dit Plot…"), "plot.edit", NULL);
    }
  add_item (output, _ ("_Copy Plot"), "plot.copy", "<Control>c");
  add_item (output, _ ("_Export Plot…"), "plot.export", NULL);
  if (pin != NULL)
    add_item (figure, pin, "plot.pin", NULL);
  add_item (figure,
            self->plot != NULL && gf_figure_plan_find (get_options (self), self->plot) >= 0
                ? _ ("Remove from _Figure")
                : _ ("Add to _Figure"),
            "plot.in-figure", NULL);
  add_item (figure, _ ("Export Fi_gure…"), "plot.export-figure", NULL);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (rows));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (zoom));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (output));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (figure));
  gf_popup_show (&self->popover, GTK_WIDGET (self), G_MENU_MODEL (menu), x, y);
}

static void
on_secondary_press (GfPlotView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  show_menu (self, x, y);
}

static void
on_menu_clicked (GfPlotView *self, GtkWidget *button)
{
  double x, y;

  gtk_widget_translate_coordinates (button, GTK_WIDGET (self), 0, gtk_widget_get_height (button),
                                    &x, &y);
  show_menu (self, x, y);
}

static void
open_menu (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  show_menu (data, gtk_widget_get_width (data) / 3.0, gtk_widget_get_height (data) / 3.0);
}

static void
enable (GfPlotView *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name)), enabled);
}

static void
update_actions (GfPlotView *self)
{
  gboolean zoomed = gf_plot_canvas_is_zoomed (GF_PLOT_CANVAS (self->canvas));
  gboolean has_plot = self->plot != NULL;

  enable (self, "enlarge", has_plot && !self->large);
  enable (self, "edit", has_plot && !self->large);
  enable (self, "in-figure", has_plot);
  enable (self, "copy", has_plot);
  enable (self, "export", has_plot);
  enable (self, "zoom-out", zoomed);
  enable (self, "reset-zoom", zoomed);
  enable (self, "exclude",
          has_plot && gf_plot_has_rows (self->plot) && gf_selection_get_rows (self->selection));
  gtk_widget_set_visible (self->reset_button, zoomed);
}

static void
show_plot (GfPlotView *self)
{
  g_autoptr (GfPlot) adjusted = gf_plot_new_adjusted (self->plot, get_options (self));
  const char *title = gf_plot_get_title (adjusted);

  /* A card keeps a heading even if its plot is to be exported without a title. */
  if (g_strcmp0 (title, "") == 0)
    title = gf_plot_get_title (self->plot);
  gtk_label_set_text (GTK_LABEL (self->title), title != NULL ? title : "");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title != NULL ? title : "", -1);
  gf_options_unref (self->settings);
  self->settings = gf_options_ref (get_options (self));
  gf_plot_canvas_set_plot (GF_PLOT_CANVAS (self->canvas), adjusted);
}

static void
follow_settings (GfPlotView *self)
{
  if (self->plot != NULL
      && !gf_plot_has_same_settings (self->plot, self->settings, get_options (self)))
    show_plot (self);
}

static void
on_activate (GfPlotView *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "plot.enlarge", NULL);
}

static gboolean
gf_plot_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GF_PLOT_VIEW (widget)->canvas);
}

static void
gf_plot_view_dispose (GObject *object)
{
  GfPlotView *self = GF_PLOT_VIEW (object);

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_clear_pointer (&self->canvas, gtk_widget_unparent);
  gtk_widget_dispose_template (GTK_WIDGET (self), GF_TYPE_PLOT_VIEW);
  g_clear_pointer (&self->plot, gf_plot_unref);
  g_clear_object (&self->actions);
  g_clear_pointer (&self->settings, gf_options_unref);
  g_clear_object (&self->engine);
  g_clear_object (&self->selection);
  G_OBJECT_CLASS (gf_plot_view_parent_class)->dispose (object);
}

static void
gf_plot_view_class_init (GfPlotViewClass *klass)
{
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    const char *action;
  } keys[] = {
    { GDK_KEY_plus, 0, "plot.zoom-in" },
    { GDK_KEY_equal, 0, "plot.zoom-in" },
    { GDK_KEY_KP_Add, 0, "plot.zoom-in" },
    { GDK_KEY_minus, 0, "plot.zoom-out" },
    { GDK_KEY_KP_Subtract, 0, "plot.zoom-out" },
    { GDK_KEY_0, 0, "plot.reset-zoom" },
    { GDK_KEY_Delete, 0, "plot.exclude" },
    { GDK_KEY_c, GDK_CONTROL_MASK, "plot.copy" },
    { GDK_KEY_Menu, 0, "plot.menu" },
    { GDK_KEY_F10, GDK_SHIFT_MASK, "plot.menu" },
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_plot_view_dispose;
  widget_class->grab_focus = gf_plot_view_grab_focus;
  gtk_widget_class_set_css_name (widget_class, "plotview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/goodfit/Goodfit/plot/gf-plot-view.ui");
  gtk_widget_class_bind_template_child (widget_class, GfPlotView, header);
  gtk_widget_class_bind_template_child (widget_class, GfPlotView, title);
  gtk_widget_class_bind_template_child (widget_class, GfPlotView, reset_button);
  gtk_widget_class_bind_template_child (widget_class, GfPlotView, caption);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_press);
  gtk_widget_class_bind_template_callback (widget_class, on_menu_clicked);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    gtk_widget_class_add_binding_action (widget_class, keys[i].key, keys[i].modifiers,
                                         keys[i].action, NULL);
}

static void
gf_plot_view_init (GfPlotView *self)
{
  static const GActionEntry entries[] = {
    { "enlarge", enlarge },
    { "copy", copy },
    { "export", export_plot },
    { "zoom-in", zoom_in },
    { "zoom-out", zoom_out },
    { "reset-zoom", reset_zoom },
    { "exclude", exclude },
    { "menu", open_menu },
    { "edit", enlarge },
    { "pin", toggle_pin },
    { "in-figure", toggle_in_figure },
    { "export-figure", export_figure },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "plot", G_ACTION_GROUP (self->actions));
  gtk_widget_init_template (GTK_WIDGET (self));
}

static GtkWidget *
create (GfEngine *engine, GfSelection *selection, gboolean large)
{
  GfPlotView *self = g_object_new (GF_TYPE_PLOT_VIEW, NULL);

  self->engine = g_object_ref (engine);
  self->selection = g_object_ref (selection);
  self->large = large;
  self->canvas = gf_plot_canvas_new (engine, selection, large);
  gtk_widget_set_vexpand (self->canvas, large);
  gtk_widget_insert_after (self->canvas, GTK_WIDGET (self), self->header);
  gtk_widget_set_visible (self->header, !large);
  gtk_box_insert_child_after (GTK_BOX (self->header), self->pin = gf_pin_new (engine, FALSE),
                              self->title);
  gtk_widget_set_vexpand (GTK_WIDGET (self), large);
  gtk_widget_add_css_class (GTK_WIDGET (self), large ? "large" : "card");

  g_signal_connect_swapped (self->canvas, "zoomed", G_CALLBACK (update_actions), self);
  g_signal_connect_swapped (self->canvas, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect_object (selection, "changed", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "changed", G_CALLBACK (follow_settings), self,
                           G_CONNECT_SWAPPED);
  update_actions (self);
  return GTK_WIDGET (self);
}

GtkWidget *
gf_plot_view_new (GfEngine *engine, GfSelection *selection)
{
  return create (engine, selection, FALSE);
}

GtkWidget *
gf_plot_view_new_large (GfEngine *engine, GfSelection *selection)
{
  return create (engine, selection, TRUE);
}

void
gf_plot_view_set_plot (GfPlotView *self, GfPlot *plot)
{
  const char *caption = gf_plot_get_caption (plot);

  if (plot == self->plot)
    return;
  g_clear_pointer (&self->plot, gf_plot_unref);
  self->plot = gf_plot_ref (plot);
  gtk_label_set_text (GTK_LABEL (self->caption), caption != NULL ? caption : "");
  gtk_widget_set_visible (self->caption, caption != NULL);
  show_plot (self);
}

GfPlot *
gf_plot_view_get_plot (GfPlotView *self)
{
  return self->plot;
}

GtkWidget *
gf_plot_view_get_pin (GfPlotView *self)
{
  return self->pin;
}

GActionGroup *
gf_plot_view_get_actions (GfPlotView *self)
{
  return G_ACTION_GROUP (self->actions);
}
