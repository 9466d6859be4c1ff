#include "ui/import/gf-import-dialog.h"

#include "base/gf-format.h"
#include "ui/grid/gf-grid.h"
#include "ui/import/gf-import-form.h"
#include "ui/window/gf-settings.h"

#include <glib/gi18n.h>

#define ENCODING_KEY "encoding"
#define MOST_FINDINGS 3

struct _GfImportDialog
{
  AdwWindow parent_instance;

  GfSource *source;
  GfOptions *options;
  GSettings *settings;
  GfProgress *progress; /* Of the one reading whose answer is wanted, or NULL. */
  gboolean answered;    /* A reading has been shown. */

  AdwWindowTitle *heading;
  GtkWidget *accept_button, *reset_button, *notice, *preview, *grid;
  GtkSpinner *spinner;
  GtkStack *stack;
  GtkLabel *status;
  AdwStatusPage *refusal;
  GfImportForm *form;
};

G_DEFINE_FINAL_TYPE (GfImportDialog, gf_import_dialog, ADW_TYPE_WINDOW)

static guint chosen_signal;

/* The beginning of the file is shown at once; then the whole is read, for what lies further on. */
typedef struct
{
  GfSource *source;
  GfOptions *options;
  GfProgress *progress;
  gboolean whole;
  GfImportInfo info;
} Job;

static void start_reading (GfImportDialog *self, gboolean whole);

static void
free_job (gpointer data)
{
  Job *job = data;

  gf_source_unref (job->source);
  gf_options_unref (job->options);
  gf_progress_unref (job->progress);
  gf_import_info_clear (&job->info);
  g_free (job);
}

static void
read_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;
  GfTable *table = (job->whole ? gf_import_read : gf_import_preview) (
      job->source, job->options, &job->info, job->progress, &error);

  /* The grid shows these counts, and must not be the one to make them. */
  for (guint i = 0; table != NULL && i < gf_table_get_n_columns (table); i++)
    gf_column_get_n_missing (gf_table_get_column (table, i));

  if (table == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, table, (GDestroyNotify) gf_table_unref);
}

static void
set_option (GfImportDialog *self, const char *id, const char *value)
{
  g_autoptr (GfOptions) old = self->options;

  self->options = gf_options_with (old, id, value);
}

static void
show_table (GfImportDialog *self, GfTable *table, gboolean whole)
{
  const GPtrArray *findings = gf_table_get_findings (table);
  g_autoptr (GString) status = g_string_new (NULL);

  g_string_printf (status,
                   /* Translators: two counts. */
                   whole ? _ ("Rows: %s. Columns: %s.") : _ ("Rows so far: %s. Columns: %s."),
                   gf_format_count ((double) gf_table_get_n_rows (table)).text,
                   gf_format_count (gf_table_get_n_columns (table)).text);
  for (guint i = 0; i < MIN (findings->len, MOST_FINDINGS); i++)
    g_string_append_printf (status, "\n%s", ((const GfFinding *) findings->pdata[i])->text);

  gtk_label_set_text (self->status, status->str);
  gf_grid_set_table (GF_GRID (self->grid), table);
  gtk_stack_set_visible_child (self->stack, self->preview);
}

static void
show_refusal (GfImportDialog *self, const GError *error)
{
  gboolean encoding = g_error_matches (error, GF_ERROR, GF_ERROR_ENCODING);
  g_autofree char *markup = g_markup_escape_text (
      encoding ? _ ("The file is not text in the encoding that is chosen. Excel usually saves CSV "
                    "files in the Windows encoding for your language, such as Western, and "
                    "“Unicode Text” in UTF-16. Choose one, and check the letters in the preview.")
               : error->message,
      -1);

  adw_status_page_set_title (self->refusal, encoding ? _ ("Choose an Encoding")
                                                     : _ ("Not Readable With These Settings"));
  adw_status_page_set_description (self->refusal, markup);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->refusal));
  gtk_widget_set_visible (self->notice, FALSE);
}

static gboolean
offer_last_encoding (GfImportDialog *self, const GError *error)
{
  g_autofree char *encoding = g_settings_get_string (self->settings, ENCODING_KEY);

  if (!g_error_matches (error, GF_ERROR, GF_ERROR_ENCODING) || self->answered || *encoding == '\0'
      || gf_options_lookup (self->options, gf_param_encoding.id) != NULL)
    return FALSE;

  set_option (self, gf_param_encoding.id, encoding);
  gtk_widget_set_visible (self->notice, TRUE);
  start_reading (self, FALSE);
  return TRUE;
}

static void
on_read (GObject *object, GAsyncResult *result, gpointer unused)
{
  GfImportDialog *self = GF_IMPORT_DIALOG (object);
  const Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (GfTable) table = g_task_propagate_pointer (G_TASK (result), &error);

  if (job->progress != self->progress || offer_last_encoding (self, error))
    return;

  gtk_spinner_stop (self->spinner);
  gf_import_form_update (self->form, self->options, &job->info);
  if (!self->answered)
    gtk_widget_child_focus (GTK_WIDGET (self->form), GTK_DIR_TAB_FORWARD);
  self->answered = TRUE;
  gtk_widget_set_sensitive (self->accept_button, table != NULL);
  if (table == NULL)
    {
      show_refusal (self, error);
      return;
    }

  show_table (self, table, job->whole);
  if (!job->whole)
    start_reading (self, TRUE);
}

static void
stop_reading (GfImportDialog *self)
{
  gf_progress_cancel (self->progress);
  g_clear_pointer (&self->progress, gf_progress_unref);
}

static void
start_reading (GfImportDialog *self, gboolean whole)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, on_read, NULL);
  Job *job = g_new (Job, 1);

  stop_reading (self);
  self->progress = gf_progress_new ();
  *job = (Job){ gf_source_ref (self->source), gf_options_ref (self->options),
                gf_progress_ref (self->progress), whole };
  g_task_set_task_data (task, job, free_job);
  g_task_run_in_thread (task, read_in_thread);
  gtk_spinner_start (self->spinner);
}

static void
change_setting (GfImportDialog *self, const char *id, const char *value)
{
  set_option (self, id, value);
  if (g_str_equal (id, gf_param_sheet.id))
    {
      set_option (self, gf_param_skip.id, NULL);
      set_option (self, gf_param_header.id, NULL);
    }
  if (g_str_equal (id, gf_param_encoding.id))
    gtk_widget_set_visible (self->notice, FALSE);

  start_reading (self, FALSE);
}

/* The sheet and the encoding cannot be worked out, so they stay. */
static void
reset_settings (GfImportDialog *self)
{
  for (const GfParam *const *param = gf_import_params; *param != NULL; param++)
    if (*param != &gf_param_sheet && *param != &gf_param_encoding)
      set_option (self, (*param)->id, NULL);
  gtk_widget_grab_focus (self->reset_button);
  start_reading (self, FALSE);
}

static void
accept_settings (GfImportDialog *self)
{
  const char *encoding = gf_options_lookup (self->options, gf_param_encoding.id);

  if (encoding != NULL && !g_str_equal (encoding, gf_param_encoding.choices->id))
    g_settings_set_string (self->settings, ENCODING_KEY, encoding);
  g_signal_emit (self, chosen_signal, 0, self->options);
  gtk_window_close (GTK_WINDOW (self));
}

gboolean
gf_import_dialog_can_mend (const GError *error)
{
  return g_error_matches (error, GF_ERROR, GF_ERROR_ENCODING)
         || g_error_matches (error, GF_ERROR, GF_ERROR_AMBIGUOUS);
}

GtkWidget *
gf_import_dialog_new (GtkWindow *parent, GfSource *source, GfOptions *options)
{
  GfImportDialog *self = g_object_new (GF_TYPE_IMPORT_DIALOG, "transient-for", parent, NULL);

  self->source = gf_source_ref (source);
  self->options = gf_options_ref (options);
  adw_window_title_set_subtitle (self->heading, gf_source_get_name (source));
  start_reading (self, FALSE);
  return GTK_WIDGET (self);
}

/* A reading holds a reference to the dialog, which is therefore not disposed of when it closes. */
static void
gf_import_dialog_unrealize (GtkWidget *widget)
{
  stop_reading (GF_IMPORT_DIALOG (widget));
  GTK_WIDGET_CLASS (gf_import_dialog_parent_class)->unrealize (widget);
}

static void
gf_import_dialog_dispose (GObject *object)
{
  GfImportDialog *self = GF_IMPORT_DIALOG (object);

  stop_reading (self);
  g_clear_pointer (&self->source, gf_source_unref);
  g_clear_pointer (&self->options, gf_options_unref);
  g_clear_object (&self->settings);
  G_OBJECT_CLASS (gf_import_dialog_parent_class)->dispose (object);
}

static void
gf_import_dialog_class_init (GfImportDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = gf_import_dialog_dispose;
  widget_class->unrealize = gf_import_dialog_unrealize;
  chosen_signal = g_signal_new ("chosen", GF_TYPE_IMPORT_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  g_type_ensure (GF_TYPE_IMPORT_FORM);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/goodfit/Goodfit/import/gf-import-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, heading);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, accept_button);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, reset_button);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, notice);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, status);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, refusal);
  gtk_widget_class_bind_template_child (widget_class, GfImportDialog, form);
  gtk_widget_class_bind_template_callback (widget_class, change_setting);
  gtk_widget_class_bind_template_callback (widget_class, reset_settings);
  gtk_widget_class_bind_template_callback (widget_class, accept_settings);
}

static void
gf_import_dialog_init (GfImportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->settings = gf_settings_new ();
  self->grid = gf_grid_new (NULL);

  gtk_widget_set_vexpand (self->grid, TRUE);
  gtk_box_prepend (GTK_BOX (self->preview), self->grid);
}
