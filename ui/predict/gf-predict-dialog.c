#include "ui/predict/gf-predict-dialog.h"

#include "base/gf-file.h"
#include "ui/document/gf-document-view.h"
#include "ui/document/gf-write-notice.h"
#include "ui/predict/gf-predict-form.h"
#include "ui/window/gf-dialogs.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"
#include "view/predict/gf-predictions.h"

#include <glib/gi18n.h>

#define BLOCK "predictions"

struct _GfPredictDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *type_button;
  GtkBox *body;
  GtkScrolledWindow *form_pane;
  GfPredictForm *form; /* NULL until the model's fields are known. */
  GfDocumentView *document;

  GfEngine *engine;
  guint slot;
  GCancellable *cancellable; /* Of the one job that matters. */
  char *path;                /* The file that is shown, or NULL. */
  GfTable *results;
};

G_DEFINE_FINAL_TYPE (GfPredictDialog, gf_predict_dialog, ADW_TYPE_WINDOW)

/* What to predict: the rows of a table or of a file. With neither, the form is wanted. */
typedef struct
{
  guint slot;
  GfTable *rows;
  char *path;
} Request;

typedef struct
{
  char *title;
  GfPredictionForm *form;
  GfNode *block;
  GfTable *results;
} Answer;

static void
free_request (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->rows, gf_table_unref);
  g_free (request->path);
  g_free (request);
}

static void
free_answer (Answer *answer)
{
  g_free (answer->title);
  g_clear_pointer (&answer->form, gf_prediction_form_free);
  g_clear_pointer (&answer->block, gf_node_unref);
  g_clear_pointer (&answer->results, gf_table_unref);
  g_free (answer);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Answer, free_answer)

static gpointer
work (GfRun *run, gpointer data, GError **error)
{
  const Request *request = data;
  g_autoptr (Answer) answer = g_new0 (Answer, 1);
  g_autoptr (GfTable) rows = NULL;
  GfViewContext context;

  if (!gf_run_get_context (run, GF_PAGE_EFFECTS, request->slot, GF_RUN_OWN_ROWS, GF_AUDIENCE_WINDOW,
                           &context, error))
    return NULL;
  answer->title = gf_model_dup_legend (context.model, context.model, 1);
  if (request->rows == NULL && request->path == NULL)
    {
      answer->form = gf_prediction_form_new (context.model->fit, error);
      return answer->form != NULL ? g_steal_pointer (&answer) : NULL;
    }

  rows = request->rows != NULL ? gf_table_ref (request->rows)
                               : gf_run_read_new_rows (run, request->path, error);
  context.new_rows = rows;
  if (rows != NULL)
    answer->block = gf_view_predictions.build (&context, error);
  if (answer->block != NULL)
    answer->results = gf_predictions_table_new (context.model->fit, rows, context.options,
                                                context.progress, error);
  return answer->results != NULL ? g_steal_pointer (&answer) : NULL;
}

static void predict_typed (GfPredictDialog *self);

static void
show_form (GfPredictDialog *self, GfPredictionForm *fields)
{
  self->form = gf_predict_form_new (fields);
  gtk_scrolled_window_set_child (self->form_pane, GTK_WIDGET (self->form));
  g_signal_connect_swapped (self->form, "changed", G_CALLBACK (predict_typed), self);
  predict_typed (self);
  gtk_widget_child_focus (GTK_WIDGET (self->form), GTK_DIR_TAB_FORWARD);
}

static void
on_answered (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfPredictDialog) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (Answer) answer = gf_engine_run_finish (GF_ENGINE (source), result, &error);

  if (!gtk_widget_get_visible (GTK_WIDGET (self))
      || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (answer == NULL)
    {
      gf_document_view_set_error (self->document, BLOCK, error->message);
      return;
    }

  adw_window_title_set_subtitle (self->title, answer->title);
  if (answer->form != NULL)
    show_form (self, g_steal_pointer (&answer->form));
  else
    {
      self->results = g_steal_pointer (&answer->results);
      gf_document_view_set_block (self->document, BLOCK, answer->block);
      gtk_widget_action_set_enabled (GTK_WIDGET (self), "predict.save", TRUE);
    }
}

/* Forgets the results, and shows the form unless the rows now come from @path. */
static void
start_afresh (GfPredictDialog *self, const char *path)
{
  g_autofree char *name = path != NULL ? g_filename_display_basename (path) : NULL;
  g_autofree char *title =
      path != NULL ? g_strdup_printf (_ ("Predict “%s”"), name) : g_strdup (_ ("Predict"));

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->results, gf_table_unref);
  g_free (self->path);
  self->path = g_strdup (path);

  adw_window_title_set_title (self->title, title);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "predict.save", FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->form_pane), path == NULL);
  gtk_widget_set_visible (self->type_button, path != NULL);
  gf_document_view_set_pending (self->document, BLOCK);
}

/* Takes over @rows. */
static void
ask (GfPredictDialog *self, GfTable *rows)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ self->slot, rows, g_strdup (self->path) };
  self->cancellable = g_cancellable_new ();
  gf_engine_run_async (self->engine, NULL, work, request, free_request,
                       (GDestroyNotify) free_answer, self->cancellable, on_answered,
                       g_object_ref (self));
}

static void
predict_typed (GfPredictDialog *self)
{
  g_autoptr (GError) error = NULL;
  GfTable *rows = self->form != NULL ? gf_predict_form_read (self->form, &error) : NULL;

  start_afresh (self, NULL);
  if (error != NULL)
    gf_document_view_set_error (self->document, BLOCK, error->message);
  else
    ask (self, rows);
}

static void
on_file_chosen (GtkWidget *widget, const char *path, gpointer data)
{
  start_afresh (GF_PREDICT_DIALOG (widget), path);
  ask (GF_PREDICT_DIALOG (widget), NULL);
}

static void
load (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gf_dialogs_open (widget, _ ("Open Rows to Predict"), NULL, on_file_chosen, NULL, NULL);
}

static void
type_values (GtkWidget *widget, const char *action, GVariant *parameter)
{
  predict_typed (GF_PREDICT_DIALOG (widget));
}

static void
on_target_chosen (GtkWidget *widget, const char *path, gpointer data)
{
  GfPredictDialog *self = GF_PREDICT_DIALOG (widget);
  g_autoptr (GError) error = NULL;

  if (self->path == NULL || !gf_file_is_same (path, self->path))
    {
      gf_engine_export_table_async (self->engine, path, data, gf_write_notice_show,
                                    gf_write_notice_new (widget, _ ("The predictions were saved"),
                                                         _ ("Could Not Save the Predictions")));
      return;
    }
  g_set_error (&error, GF_ERROR, GF_ERROR_WRITE,
               _ ("That is the file that the rows were read from. Choose another name."));
  gf_dialogs_show_error (widget, _ ("Could Not Save the Predictions"), error);
}

static void
save (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const GfFileKind kinds[] = { { _ ("CSV tables"), "csv" }, { NULL } };

  gf_dialogs_save (widget, _ ("Save Predictions"), _ ("predictions"), kinds, on_target_chosen,
                   gf_table_ref (GF_PREDICT_DIALOG (widget)->results),
                   (GDestroyNotify) gf_table_unref);
}

GtkWindow *
gf_predict_dialog_new (GtkWindow *parent, GfEngine *engine)
{
  GfPredictDialog *self = g_object_new (GF_TYPE_PREDICT_DIALOG, "transient-for", parent, NULL);

  self->engine = g_object_ref (engine);
  self->slot = gf_engine_get_current (engine);
  gf_document_view_set_options (self->document, gf_engine_get_recipe (engine)->options);

  /* The fields and results would belong to data that are no longer there. */
  g_signal_connect_object (engine, "table-changed", G_CALLBACK (gtk_window_destroy), self,
                           G_CONNECT_SWAPPED);
  predict_typed (self);
  return GTK_WINDOW (self);
}

static void
gf_predict_dialog_dispose (GObject *object)
{
  GfPredictDialog *self = GF_PREDICT_DIALOG (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->engine);

  G_OBJECT_CLASS (gf_predict_dialog_parent_class)->dispose (object);
}

static void
gf_predict_dialog_finalize (GObject *object)
{
  GfPredictDialog *self = GF_PREDICT_DIALOG (object);

  g_clear_pointer (&self->results, gf_table_unref);
  g_free (self->path);

  G_OBJECT_CLASS (gf_predict_dialog_parent_class)->finalize (object);
}

static void
gf_predict_dialog_class_init (GfPredictDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_predict_dialog_dispose;
  G_OBJECT_CLASS (klass)->finalize = gf_predict_dialog_finalize;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/goodfit/Goodfit/predict/gf-predict-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, GfPredictDialog, title);
  gtk_widget_class_bind_template_child (widget_class, GfPredictDialog, type_button);
  gtk_widget_class_bind_template_child (widget_class, GfPredictDialog, body);
  gtk_widget_class_bind_template_child (widget_class, GfPredictDialog, form_pane);

  gtk_widget_class_install_action (widget_class, "predict.load", NULL, load);
  gtk_widget_class_install_action (widget_class, "predict.type", NULL, type_values);
  gtk_widget_class_install_action (widget_class, "predict.save", NULL, save);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
gf_predict_dialog_init (GfPredictDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->document = GF_DOCUMENT_VIEW (gf_document_view_new (NULL, NULL));
  gtk_widget_set_hexpand (GTK_WIDGET (self->document), TRUE);
  gtk_box_append (self->body, GTK_WIDGET (self->document));
}
