#include "ui/plot/gf-plot-dialog.h"

#include "base/gf-format.h"
#include "engine/gf-figure-plan.h"
#include "plot/gf-plot-export.h"
#include "ui/document/gf-param-control.h"
#include "ui/plot/gf-figure-editor.h"
#include "ui/plot/gf-painter.h"
#include "ui/plot/gf-plot-editor.h"
#include "ui/plot/gf-plot-window.h"
#include "ui/window/gf-dialogs.h"

#include <glib/gi18n.h>
#include <math.h>

#define PREVIEW_PIXELS 1100
#define REMEMBERED "gf-plot-options"

struct _GfPlotDialog
{
  AdwWindow parent_instance;
  GfEngine *engine;
  GfPlot *plot; /* With @all, only an example, and maybe NULL. */
  gboolean all;
  GfOptions *options;
  GCancellable *painting;
  char *destination;      /* The name of the file or folder being written. */
  GtkWindow *main_window; /* Held meanwhile, to be told even if the dialog is closed. */
  GtkWidget *export_button, *stage, *preview, *empty, *summary, *settings, *sizes, *groups;
  GtkWidget *width_row, *height_row, *resolution_row, *font_row;
};

G_DEFINE_FINAL_TYPE (GfPlotDialog, gf_plot_dialog, ADW_TYPE_WINDOW)

/* Its choices come from the registry of formats. */
static const GfParam format_param = {
  .id = "plot-format",
  .title = N_ ("Format"),
  .type = GF_PARAM_TEXT,
  .fallback = "png",
};

typedef struct
{
  GfPlot *plot;
  GfOptions *options;
  const GfPlotFormat *format;
} Job;

/* The plot's settings, with the sizes in @options. */
static GfOptions *
add_settings (GfEngine *engine, const GfOptions *options)
{
  return gf_options_merge (gf_engine_get_recipe (engine)->options, options);
}

static Job *
job_new (GfEngine *engine, GfPlot *plot, const GfOptions *options, const GfPlotFormat *format)
{
  Job job = { gf_plot_ref (plot), add_settings (engine, options), format };

  return g_memdup2 (&job, sizeof job);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  gf_plot_unref (job->plot);
  g_clear_pointer (&job->options, gf_options_unref);
  g_free (job);
}

static gpointer
write_plot (GfRun *run, gpointer data, GError **error)
{
  const Job *job = data;

  return job->format->write (job->plot, job->options, error);
}

static const GfPlotFormat *
get_format (GfPlotDialog *self)
{
  const GfPlotFormat *const *format = gf_plot_formats;

  while (!g_str_equal ((*format)->id, gf_options_get_text (self->options, &format_param)))
    format++;
  return *format;
}

static void
set_option (GfOptions **options, const GfParam *param, const char *value)
{
  g_autoptr (GfOptions) old = *options;

  *options = gf_options_with (old, param->id, value);
}

static void
paint_preview (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  double width, height;

  gf_plot_get_size (job->plot, job->options, &width, &height);
  g_task_return_pointer (task,
                         gf_painter_take_image (gf_plot_render (
                             job->plot, job->options, PREVIEW_PIXELS / MAX (width, height))),
                         g_object_unref);
}

static void
show_preview (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GdkTexture) texture = g_task_propagate_pointer (G_TASK (result), NULL);

  if (texture != NULL)
    gtk_picture_set_paintable (GTK_PICTURE (GF_PLOT_DIALOG (data)->preview),
                               GDK_PAINTABLE (texture));
}

static GfText
to_length (GfPlotDialog *self, double points)
{
  double length = round (100 * points / gf_plot_get_unit (self->options)) / 100;

  return gf_format_exact (CLAMP (length, gf_param_plot_width.minimum, gf_param_plot_width.maximum));
}

static void
update_summary (GfPlotDialog *self, double width, double height)
{
  double pixels = gf_options_get_number (self->options, &gf_param_plot_resolution) / 72;
  g_autofree char *size =
      g_strdup_printf (_ ("%s × %s pixels"), gf_format_count (width * pixels).text,
                       gf_format_count (height * pixels).text);
  const char *text = get_format (self)->has_pixels ? size : _ ("Sharp at any size");

  gtk_label_set_text (GTK_LABEL (self->summary),
                      self->all ? _ ("One of the plots. Each takes the height that suits it.")
                                : text);
}

static void
update (GfPlotDialog *self)
{
  g_autoptr (GfOptions) options = NULL;
  g_autoptr (GTask) task = NULL;
  double width, height;

  if (self->engine == NULL)
    return;
  gtk_widget_set_sensitive (self->resolution_row, get_format (self)->has_pixels);
  options = add_settings (self->engine, self->options);
  gf_param_control_set_value (self->font_row,
                              gf_format_exact (gf_plot_get_font_size (self->plot, options)).text);
  g_cancellable_cancel (self->painting);
  if (self->plot == NULL)
    return;

  gf_plot_get_size (self->plot, options, &width, &height);
  if (gf_options_lookup (self->options, gf_param_plot_height.id) == NULL)
    gf_param_control_set_value (self->height_row, to_length (self, height).text);
  update_summary (self, width, height);

  g_clear_object (&self->painting);
  self->painting = g_cancellable_new ();
  task = g_task_new (NULL, self->painting, show_preview, self);
  g_task_set_task_data (task, job_new (self->engine, self->plot, self->options, NULL), job_free);
  gf_painter_run (task, paint_preview);
}

static void
convert_length (GfPlotDialog *self, const GfParam *param, GtkWidget *row, double old_unit)
{
  double points = old_unit * gf_options_get_number (self->options, param);

  if (isnan (points))
    return;
  set_option (&self->options, param, to_length (self, points).text);
  gf_param_control_set_value (row, to_length (self, points).text);
}

static void
on_changed (const GfParam *param, const char *value, gpointer data)
{
  GfPlotDialog *self = data;
  double old_unit;

  /* A field reports its last edit as the dialog closes. */
  if (self->engine == NULL)
    return;
  old_unit = gf_plot_get_unit (self->options);
  set_option (&self->options, param, value);
  if (param == &gf_param_plot_unit)
    {
      convert_length (self, &gf_param_plot_width, self->width_row, old_unit);
      convert_length (self, &gf_param_plot_height, self->height_row, old_unit);
    }
  update (self);
}

static GtkWidget *
add_row (GfPlotDialog *self, GtkWidget *group, const GfParam *param, const char *value,
         const GfChoice *choices)
{
  GtkWidget *row =
      gf_param_row_new (param, value != NULL ? value : gf_options_lookup (self->options, param->id),
                        choices, on_changed, self);

  if (ADW_IS_ACTION_ROW (row))
    adw_action_row_set_subtitle (ADW_ACTION_ROW (row), "");
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), row);
  return row;
}

static void
add_rows (GfPlotDialog *self)
{
  g_autoptr (GArray) formats = g_array_new (TRUE, TRUE, sizeof (GfChoice));

  for (const GfPlotFormat *const *format = gf_plot_formats; *format != NULL; format++)
    g_array_append_vals (formats, &(GfChoice){ (*format)->id, _ ((*format)->title) }, 1);
  add_row (self, self->sizes, &format_param, NULL, (const GfChoice *) formats->data);
  add_row (self, self->sizes, &gf_param_plot_unit, NULL, NULL);
  self->width_row = add_row (self, self->sizes, &gf_param_plot_width, NULL, NULL);
  self->height_row = add_row (self, self->sizes, &gf_param_plot_height, "1", NULL);
  self->resolution_row = add_row (self, self->sizes, &gf_param_plot_resolution, NULL, NULL);
  self->font_row = add_row (self, self->sizes, &gf_param_plot_font_size, NULL, NULL);
  add_row (self, self->sizes, &gf_param_plot_greyscale, NULL, NULL);

  gtk_widget_set_visible (self->height_row, !self->all);
}

/* All but what belongs to the one plot. */
static void
remember_options (GfPlotDialog *self)
{
  GfOptions *options = gf_options_with (self->options, gf_param_plot_height.id, NULL);

  g_object_set_data_full (G_OBJECT (self->engine), REMEMBERED, options,
                          (GDestroyNotify) gf_options_unref);
}

/* The dialog stays after a failure, so that nothing has to be typed again. */
static void
on_written (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfPlotDialog) self = data;
  g_autoptr (GError) error = NULL;
  gboolean written = gf_engine_write_finish (GF_ENGINE (engine), result, &error);
  g_autoptr (GtkWindow) main_window = g_steal_pointer (&self->main_window);
  gboolean showing = gtk_widget_get_visible (GTK_WIDGET (self));
  GtkWindow *parent = showing ? gtk_window_get_transient_for (GTK_WINDOW (self)) : main_window;

  if (parent == NULL || !gtk_widget_get_visible (GTK_WIDGET (parent)))
    return;
  if (showing)
    gtk_widget_set_sensitive (self->export_button, TRUE);
  if (!written)
    {
      gf_dialogs_show_error (showing ? GTK_WIDGET (self) : GTK_WIDGET (parent),
                             _ ("The Plot Was Not Exported"), error);
      return;
    }
  gf_dialogs_toast (GTK_WIDGET (parent), _ ("Exported to “%s”"), self->destination);
  gtk_window_close (GTK_WINDOW (self));
}

static void
export_to (GtkWidget *widget, const char *path, gpointer data)
{
  GfPlotDialog *self = GF_PLOT_DIALOG (widget);

  remember_options (self);
  g_free (self->destination);
  self->destination = g_filename_display_basename (path);
  g_set_object (&self->main_window, gf_dialogs_get_main_window (widget));
  gtk_widget_set_sensitive (self->export_button, FALSE);
  if (self->all)
    gf_engine_export_plots_async (self->engine, path, get_format (self)->id, self->options,
                                  on_written, g_object_ref (self));
  else
    gf_engine_export_async (
        self->engine, path, write_plot,
        job_new (self->engine, self->plot, self->options, gf_plot_format_for_path (path, NULL)),
        job_free, on_written, g_object_ref (self));
}

static void
choose_destination (GfPlotDialog *self)
{
  g_autoptr (GArray) kinds = g_array_new (TRUE, TRUE, sizeof (GfFileKind));

  /* Whatever is still being typed takes effect when its field loses the focus. */
  gtk_widget_grab_focus (self->export_button);
  for (const GfPlotFormat *const *format = gf_plot_formats; *format != NULL; format++)
    g_array_insert_vals (kinds, *format == get_format (self) ? 0 : kinds->len,
                         &(GfFileKind){ _ ((*format)->title), (*format)->id }, 1);
  if (self->all)
    gf_dialogs_choose_folder (GTK_WIDGET (self), _ ("Choose a Folder for the Plots"), export_to,
                              NULL, NULL);
  else
    gf_dialogs_save (GTK_WIDGET (self), _ ("Save Plot"), gf_plot_get_id (self->plot),
                     (const GfFileKind *) kinds->data, export_to, NULL, NULL);
}

static void
gf_plot_dialog_dispose (GObject *object)
{
  GfPlotDialog *self = GF_PLOT_DIALOG (object);

  g_cancellable_cancel (self->painting);
  g_clear_object (&self->painting);
  g_clear_object (&self->engine);
  g_clear_pointer (&self->destination, g_free);
  g_clear_pointer (&self->plot, gf_plot_unref);
  g_clear_pointer (&self->options, gf_options_unref);
  G_OBJECT_CLASS (gf_plot_dialog_parent_class)->dispose (object);
}

static void
gf_plot_dialog_class_init (GfPlotDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_plot_dialog_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/goodfit/Goodfit/plot/gf-plot-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, GfPlotDialog, export_button);
  gtk_widget_class_bind_template_child (widget_class, GfPlotDialog, stage);
  gtk_widget_class_bind_template_child (widget_class, GfPlotDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, GfPlotDialog, empty);
  gtk_widget_class_bind_template_child (widget_class, GfPlotDialog, summary);
  gtk_widget_class_bind_template_child (widget_class, GfPlotDialog, settings);
  gtk_widget_class_bind_template_child (widget_class, GfPlotDialog, sizes);
  gtk_widget_class_bind_template_child (widget_class, GfPlotDialog, groups);
  gtk_widget_class_bind_template_callback (widget_class, choose_destination);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
gf_plot_dialog_init (GfPlotDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static GfPlotDialog *
create (GtkWidget *parent, GfEngine *engine, const char *title, GfPlot *plot, gboolean all)
{
  GfPlotDialog *self = g_object_new (GF_TYPE_PLOT_DIALOG, "transient-for",
                                     gtk_widget_get_root (parent), "title", title, NULL);
  GfOptions *remembered = g_object_get_data (G_OBJECT (engine), REMEMBERED);

  self->engine = g_object_ref (engine);
  self->plot = plot != NULL ? gf_plot_ref (plot) : NULL;
  self->all = all;
  self->options = remembered != NULL ? gf_options_ref (remembered)
                                     : gf_options_with (NULL, gf_param_plot_width.id,
                                                        G_STRINGIFY (GF_PLOT_USUAL_CM));
  if (all && plot == NULL)
    {
      gtk_widget_set_visible (self->stage, FALSE);
      gtk_widget_set_hexpand (self->settings, TRUE);
      gtk_window_set_default_size (GTK_WINDOW (self), 420, 390);
    }
  add_rows (self);
  update (self);
  g_signal_connect_object (engine, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  gtk_widget_grab_focus (self->export_button);
  return self;
}

void
gf_plot_dialog_export (GtkWidget *parent, GfEngine *engine, GfPlot *plot)
{
  GfPlotDialog *self = create (parent, engine, _ ("Export Plot"), plot, FALSE);
  GtkWidget *editor = gf_plot_editor_new (engine);

  gf_plot_editor_set_plot (GF_PLOT_EDITOR (editor), plot);
  gtk_box_append (GTK_BOX (self->groups), editor);
  gtk_window_present (GTK_WINDOW (self));
}

static void
follow_figure (GfPlotDialog *self, GfFigureEditor *editor)
{
  GfPlot *figure = gf_figure_editor_get_figure (editor);

  g_clear_pointer (&self->plot, gf_plot_unref);
  self->plot = figure != NULL ? gf_plot_ref (figure) : NULL;
  gtk_widget_set_sensitive (self->export_button, figure != NULL);
  gtk_widget_set_visible (
      self->settings,
      figure != NULL
          || gf_figure_plan_get_length (gf_engine_get_recipe (self->engine)->options) > 0);
  gtk_widget_set_visible (self->empty, figure == NULL);
  gtk_widget_set_visible (self->preview, figure != NULL);
  gtk_widget_set_visible (self->summary, figure != NULL);
  update (self);
}

void
gf_plot_dialog_export_figure (GtkWidget *parent, GfEngine *engine)
{
  GfPlotDialog *self = create (parent, engine, _ ("Export Figure"), NULL, FALSE);
  GtkWidget *editor = gf_figure_editor_new (engine);

  gtk_widget_set_sensitive (self->export_button, FALSE);
  gtk_box_prepend (GTK_BOX (self->groups), editor);
  g_signal_connect_object (editor, "figure-changed", G_CALLBACK (follow_figure), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (self));
}

void
gf_plot_dialog_export_all (GtkWidget *parent, GfEngine *engine)
{
  g_autoptr (GPtrArray) plots = gf_plot_window_list_shown (engine);

  gtk_window_present (GTK_WINDOW (create (parent, engine, _ ("Export All Plots"),
                                          plots->len > 0 ? plots->pdata[0] : NULL, TRUE)));
}

static void
on_copied (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWidget) window = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) png = gf_engine_run_finish (GF_ENGINE (engine), result, &error);
  g_autoptr (GdkContentProvider) content = NULL;

  if (png != NULL)
    {
      content = gdk_content_provider_new_for_bytes (gf_plot_format_png.mime_type, png);
      gdk_clipboard_set_content (gtk_widget_get_clipboard (window), content);
    }
  if (!gtk_widget_get_visible (window))
    return;
  if (png != NULL)
    gf_dialogs_toast (window, _ ("Plot copied"));
  else
    gf_dialogs_show_error (window, _ ("The Plot Was Not Copied"), error);
}

void
gf_plot_dialog_copy (GtkWidget *parent, GfEngine *engine, GfPlot *plot)
{
  gf_engine_run_async (engine, NULL, write_plot,
                       job_new (engine, plot, g_object_get_data (G_OBJECT (engine), REMEMBERED),
                                &gf_plot_format_png),
                       job_free, (GDestroyNotify) g_bytes_unref, NULL, on_copied,
                       g_object_ref (gtk_widget_get_root (parent)));
}
