#include "ui/plot/gf-plot-editor.h"

#include "plot/gf-figure.h"
#include "plot/gf-plot-settings.h"
#include "ui/document/gf-param-control.h"

#include <glib/gi18n.h>
#include <locale.h>

struct _GfPlotEditor
{
  GtkBox parent_instance;
  GfEngine *engine;
  GfPlot *plot;
  GPtrArray *rows; /* Row */
  GtkWidget *reset_button;
  gboolean editing; /* The analysis is changing at its own request. */
};

G_DEFINE_FINAL_TYPE (GfPlotEditor, gf_plot_editor, GTK_TYPE_BOX)

typedef struct
{
  GfPlotEditor *editor;
  const GfParam *param;
  const char *entry; /* The plot's own text for the legend's entry that the row renames, or NULL. */
  GtkWidget *widget;
} Row;

static GfOptions *
get_options (GfPlotEditor *self)
{
  return gf_engine_get_recipe (self->engine)->options;
}

static gboolean
is_limit (const GfParam *param)
{
  for (GfDirection d = GF_X; d <= GF_Y; d++)
    if (param == &gf_axis_params[d].limits[0] || param == &gf_axis_params[d].limits[1])
      return TRUE;
  return FALSE;
}

static const char *
get_own_value (const Row *row)
{
  const char *own = gf_plot_get_own_setting (row->editor->plot, row->param);

  return own != NULL ? own : row->param->fallback != NULL ? row->param->fallback : "";
}

/* Limits are kept with a decimal point, and typed with the locale's mark. */
static char *
dup_shown_value (const Row *row)
{
  const char *value =
      gf_plot_lookup_setting (row->editor->plot, get_options (row->editor), row->param);
  GString *shown;

  if (row->entry != NULL)
    return gf_legend_labels_dup_text (value, row->entry);
  shown = g_string_new (value != NULL ? value : get_own_value (row));
  if (is_limit (row->param))
    g_string_replace (shown, ".", localeconv ()->decimal_point, 1);
  return g_string_free (shown, FALSE);
}

static char *
dup_kept_value (const Row *row, const char *typed)
{
  GString *kept;

  if (row->entry != NULL)
    return gf_legend_labels_rename (
        gf_plot_lookup_setting (row->editor->plot, get_options (row->editor), row->param),
        row->entry, typed);
  if (g_str_equal (typed, get_own_value (row)))
    return NULL;
  kept = g_string_new (typed);
  if (is_limit (row->param))
    {
      g_string_replace (kept, localeconv ()->decimal_point, ".", 1);
      g_string_replace (kept, "−", "-", 1);
    }
  return g_string_free (kept, FALSE);
}

static void
show_fault (const Row *row)
{
  g_autoptr (GError) error = NULL;

  if (is_limit (row->param))
    gf_plot_check_setting (row->editor->plot, get_options (row->editor), row->param, &error);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (row->widget), error != NULL ? error->message : "");
  if (error != NULL)
    gtk_widget_add_css_class (row->widget, "error");
  else
    gtk_widget_remove_css_class (row->widget, "error");
}

static void
update (GfPlotEditor *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = self->rows->pdata[i];
      g_autofree char *value = dup_shown_value (row);

      if (!self->editing)
        gf_param_control_set_value (row->widget, value);
      show_fault (row);
    }
  if (self->reset_button != NULL)
    gtk_widget_set_sensitive (self->reset_button,
                              !gf_plot_has_same_settings (self->plot, get_options (self), NULL));
}

static void
on_changed (const GfParam *param, const char *value, gpointer data)
{
  const Row *row = data;
  GfPlotEditor *self = row->editor;
  g_autofree char *id = gf_plot_dup_option_id (self->plot, param);
  g_autofree char *kept = dup_kept_value (row, value);

  self->editing = TRUE;
  gf_engine_set_option (self->engine, id, kept);
  self->editing = FALSE;
}

static void
reset (GfPlotEditor *self)
{
  g_autoptr (GfRecipe) recipe = gf_recipe_copy (gf_engine_get_recipe (self->engine));

  for (const GfParam *const *param = gf_plot_settings; *param != NULL; param++)
    {
      g_autofree char *id = gf_plot_dup_option_id (self->plot, *param);

      gf_recipe_set_option (recipe, id, NULL);
    }
  gf_engine_edit (self->engine, recipe);
}

static void
add_row (GfPlotEditor *self, GtkWidget *group, const GfParam *param, const char *entry)
{
  Row *row = g_new (Row, 1);
  GtkWidget *input;

  *row = (Row){ self, param, entry, gf_param_row_new (param, NULL, NULL, on_changed, row) };
  g_ptr_array_add (self->rows, row);
  input = adw_action_row_get_activatable_widget (ADW_ACTION_ROW (row->widget));
  if (GTK_IS_ENTRY (input))
    {
      gtk_editable_set_width_chars (GTK_EDITABLE (input), is_limit (param) ? 10 : 19);
      gtk_editable_set_max_width_chars (GTK_EDITABLE (input), is_limit (param) ? 10 : 19);
      gtk_entry_set_placeholder_text (GTK_ENTRY (input), is_limit (param) ? _ ("Automatic") : NULL);
    }
  if (entry != NULL)
    {
      adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row->widget), entry);
      adw_action_row_set_title_lines (ADW_ACTION_ROW (row->widget), 2);
      gtk_accessible_update_property (GTK_ACCESSIBLE (input), GTK_ACCESSIBLE_PROPERTY_LABEL, entry,
                                      -1);
    }
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), row->widget);
}

static gboolean
starts_group (const GfParam *param)
{
  return param == &gf_axis_params[GF_X].label || param == &gf_axis_params[GF_Y].label
         || param == &gf_param_plot_legend || param == &gf_param_plot_gridlines;
}

static void
add_rows (GfPlotEditor *self)
{
  g_autoptr (GPtrArray) entries = gf_plot_list_legend_labels (self->plot);
  GtkWidget *group = NULL;

  for (const GfParam *const *param = gf_plot_settings; *param != NULL; param++)
    {
      if (starts_group (*param))
        group = NULL;
      if (!gf_plot_takes_setting (self->plot, *param))
        continue;
      if (group == NULL)
        gtk_box_append (GTK_BOX (self), group = adw_preferences_group_new ());
      if (*param != &gf_param_plot_legend_labels)
        add_row (self, group, *param, NULL);
      for (guint i = 0; *param == &gf_param_plot_legend_labels && i < entries->len; i++)
        add_row (self, group, *param, entries->pdata[i]);
    }
  if (gf_figure_get_plots (self->plot) != NULL)
    return;
  self->reset_button = gtk_button_new_with_label (_ ("Reset Plot"));
  g_signal_connect_swapped (self->reset_button, "clicked", G_CALLBACK (reset), self);
  gtk_box_append (GTK_BOX (self), self->reset_button);
}

static void
clear (GfPlotEditor *self)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_box_remove (GTK_BOX (self), child);
  self->reset_button = NULL;
  g_ptr_array_set_size (self->rows, 0);
  g_clear_pointer (&self->plot, gf_plot_unref);
}

static void
gf_plot_editor_dispose (GObject *object)
{
  clear (GF_PLOT_EDITOR (object));
  g_clear_object (&GF_PLOT_EDITOR (object)->engine);
  G_OBJECT_CLASS (gf_plot_editor_parent_class)->dispose (object);
}

static void
gf_plot_editor_finalize (GObject *object)
{
  g_ptr_array_unref (GF_PLOT_EDITOR (object)->rows);
  G_OBJECT_CLASS (gf_plot_editor_parent_class)->finalize (object);
}

static void
gf_plot_editor_class_init (GfPlotEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gf_plot_editor_dispose;
  G_OBJECT_CLASS (klass)->finalize = gf_plot_editor_finalize;
}

static void
gf_plot_editor_init (GfPlotEditor *self)
{
  self->rows = g_ptr_array_new_with_free_func (g_free);
}

GtkWidget *
gf_plot_editor_new (GfEngine *engine)
{
  GfPlotEditor *self = g_object_new (GF_TYPE_PLOT_EDITOR, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "spacing", 12, NULL);

  self->engine = g_object_ref (engine);
  g_signal_connect_object (engine, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

/* A plot that is merely made again keeps its rows, one of which may have the focus. */
void
gf_plot_editor_set_plot (GfPlotEditor *self, GfPlot *plot)
{
  g_autofree char *old_key = self->plot != NULL ? gf_plot_dup_key (self->plot) : NULL;
  g_autofree char *key = plot != NULL ? gf_plot_dup_key (plot) : NULL;

  if (plot == self->plot
      || (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL && g_strcmp0 (key, old_key) == 0))
    return;
  clear (self);
  if (plot == NULL)
    return;
  self->plot = gf_plot_ref (plot);
  add_rows (self);
  update (self);
}
