#include "ui/plot/gf-figure-editor.h"

#include "engine/gf-figure-plan.h"
#include "plot/gf-plot-settings.h"
#include "ui/plot/gf-plot-editor.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _GfFigureEditor
{
  GtkBox parent_instance;
  GfEngine *engine;
  GCancellable *finding;
  char *plan;       /* The value of the option that was last looked up, */
  GPtrArray *plots; /* and what was found for it. */
  GfPlot *figure;
  int edited; /* The place of the plot whose settings show, or -1. */
  GtkWidget *list, *plot_editor, *layout_editor;
};

G_DEFINE_FINAL_TYPE (GfFigureEditor, gf_figure_editor, GTK_TYPE_BOX)

static guint changed_signal;

static GfOptions *
get_options (GfFigureEditor *self)
{
  return gf_engine_get_recipe (self->engine)->options;
}

static int
get_place (GtkWidget *button)
{
  return gtk_list_box_row_get_index (
      GTK_LIST_BOX_ROW (gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW)));
}

static void
set_plan (GfFigureEditor *self, char *plan)
{
  gtk_widget_set_sensitive (self->list, FALSE);
  gf_engine_set_option (self->engine, GF_FIGURE_PLAN, plan);
  g_free (plan);
}

static void
move_up (GfFigureEditor *self, GtkWidget *button)
{
  set_plan (self, gf_figure_plan_move_up (get_options (self), get_place (button)));
}

static void
remove_plot (GfFigureEditor *self, GtkWidget *button)
{
  set_plan (self, gf_figure_plan_remove (get_options (self), get_place (button)));
}

static void
edit_plot (GfFigureEditor *self, int place)
{
  self->edited = place;
  gtk_list_box_select_row (GTK_LIST_BOX (self->list),
                           gtk_list_box_get_row_at_index (GTK_LIST_BOX (self->list), place));
  gf_plot_editor_set_plot (GF_PLOT_EDITOR (self->plot_editor),
                           place >= 0 ? self->plots->pdata[place] : NULL);
  gtk_widget_set_visible (self->plot_editor, place >= 0);
}

static void
toggle_editing (GfFigureEditor *self, GtkWidget *button)
{
  edit_plot (self, get_place (button) == self->edited ? -1 : get_place (button));
}

static void
add_button (GfFigureEditor *self, GtkWidget *row, const char *icon, const char *name,
            gboolean sensitive, GCallback callback)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "has-frame", FALSE, "valign",
                    GTK_ALIGN_CENTER, "tooltip-text", name, "sensitive", sensitive, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_signal_connect_swapped (button, "clicked", callback, self);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
}

static void
add_row (GfFigureEditor *self, guint place)
{
  const GfPlot *plot = self->plots->pdata[place];
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 2, NULL);

  if (plot != NULL && g_ascii_isupper (*gf_plot_get_scope (plot)))
    {
      g_autofree char *model = g_strdup_printf (_ ("Model %s"), gf_plot_get_scope (plot));

      adw_action_row_set_subtitle (ADW_ACTION_ROW (row), model);
    }
  add_button (self, row, "document-edit-symbolic", _ ("Edit Plot"), plot != NULL,
              G_CALLBACK (toggle_editing));
  add_button (self, row, "go-up-symbolic", _ ("Move Up"), place > 0, G_CALLBACK (move_up));
  add_button (self, row, "list-remove-symbolic", _ ("Remove from Figure"), TRUE,
              G_CALLBACK (remove_plot));
  gtk_list_box_append (GTK_LIST_BOX (self->list), row);
}

static void
name_rows (GfFigureEditor *self)
{
  guint n_lettered = 0;

  for (guint i = 0; self->plots != NULL && i < self->plots->len; i++)
    {
      const GfPlot *plot = self->plots->pdata[i];
      g_autofree char *title =
          plot == NULL
              ? g_strdup (_ ("A plot that no longer applies"))
              : g_strjoin (
                  " ", gf_figure_get_letter (self->figure, get_options (self), n_lettered++).text,
                  gf_plot_get_title (plot), NULL);

      adw_preferences_row_set_title (
          ADW_PREFERENCES_ROW (gtk_list_box_get_row_at_index (GTK_LIST_BOX (self->list), (int) i)),
          title);
    }
}

static gpointer
find_plots (GfRun *run, gpointer data, GError **error)
{
  return gf_run_list_figure_plots (run, GF_RUN_OWN_ROWS, GF_AUDIENCE_WINDOW, error);
}

static void
show_plots (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfFigureEditor) self = data;
  g_autoptr (GPtrArray) plots = gf_engine_run_finish (GF_ENGINE (engine), result, NULL);
  GtkWidget *row;

  if (plots == NULL || gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;
  g_clear_pointer (&self->plots, g_ptr_array_unref);
  g_clear_pointer (&self->figure, gf_plot_unref);
  self->plots = g_steal_pointer (&plots);
  self->figure = gf_figure_new_of_list (self->plots);

  while ((row = gtk_widget_get_first_child (self->list)) != NULL)
    gtk_list_box_remove (GTK_LIST_BOX (self->list), row);
  for (guint i = 0; i < self->plots->len; i++)
    add_row (self, i);
  name_rows (self);
  edit_plot (self, -1);
  gtk_widget_set_sensitive (self->list, TRUE);
  gtk_widget_set_visible (self->list, self->plots->len > 0);
  gf_plot_editor_set_plot (GF_PLOT_EDITOR (self->layout_editor), self->figure);
  g_signal_emit (self, changed_signal, 0);
}

static void
look_up_plan (GfFigureEditor *self)
{
  g_free (self->plan);
  self->plan = g_strdup (gf_options_lookup (get_options (self), GF_FIGURE_PLAN));
  g_cancellable_cancel (self->finding);
  g_clear_object (&self->finding);
  self->finding = g_cancellable_new ();
  gf_engine_run_async (self->engine, NULL, find_plots, NULL, NULL,
                       (GDestroyNotify) g_ptr_array_unref, self->finding, show_plots,
                       g_object_ref (self));
}

static void
update (GfFigureEditor *self)
{
  if (g_strcmp0 (self->plan, gf_options_lookup (get_options (self), GF_FIGURE_PLAN)) != 0)
    look_up_plan (self);
  name_rows (self);
}

static void
gf_figure_editor_dispose (GObject *object)
{
  GfFigureEditor *self = GF_FIGURE_EDITOR (object);

  g_clear_object (&self->finding);
  g_clear_object (&self->engine);
  g_clear_pointer (&self->plan, g_free);
  g_clear_pointer (&self->plots, g_ptr_array_unref);
  g_clear_pointer (&self->figure, gf_plot_unref);
  G_OBJECT_CLASS (gf_figure_editor_parent_class)->dispose (object);
}

static void
gf_figure_editor_class_init (GfFigureEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gf_figure_editor_dispose;
  changed_signal = g_signal_new ("figure-changed", GF_TYPE_FIGURE_EDITOR, G_SIGNAL_RUN_LAST, 0,
                                 NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
gf_figure_editor_init (GfFigureEditor *self)
{
  self->edited = -1;
}

static void
on_row_selected (GfFigureEditor *self, GtkListBoxRow *row)
{
  if (row != NULL && gtk_list_box_row_get_index (row) != self->edited)
    edit_plot (self, gtk_list_box_row_get_index (row));
}

GtkWidget *
gf_figure_editor_new (GfEngine *engine)
{
  GfFigureEditor *self = g_object_new (GF_TYPE_FIGURE_EDITOR, "orientation",
                                       GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);

  self->engine = g_object_ref (engine);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "visible", FALSE, NULL);
  self->plot_editor = gf_plot_editor_new (engine);
  self->layout_editor = gf_plot_editor_new (engine);
  gtk_widget_add_css_class (self->list, "boxed-list");
  gtk_box_append (GTK_BOX (self), self->list);
  gtk_box_append (GTK_BOX (self), self->plot_editor);
  gtk_box_append (GTK_BOX (self), self->layout_editor);
  g_signal_connect_object (self->list, "row-selected", G_CALLBACK (on_row_selected), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  look_up_plan (self);
  return GTK_WIDGET (self);
}

GfPlot *
gf_figure_editor_get_figure (GfFigureEditor *self)
{
  return self->figure;
}
