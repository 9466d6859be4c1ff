#include "ui/document/gf-table-one-dialog.h"

#include "ui/document/gf-document-view.h"
#include "view/data/gf-data-views.h"

#include <glib/gi18n.h>

#define GF_TYPE_TABLE_ONE_DIALOG (gf_table_one_dialog_get_type ())
G_DECLARE_FINAL_TYPE (GfTableOneDialog, gf_table_one_dialog, GF, TABLE_ONE_DIALOG, AdwWindow)

struct _GfTableOneDialog
{
  AdwWindow parent_instance;
  GfEngine *engine;
  GfDocumentView *document;
  GCancellable *building;
};

G_DEFINE_FINAL_TYPE (GfTableOneDialog, gf_table_one_dialog, ADW_TYPE_WINDOW)

static gpointer
build (GfRun *run, gpointer data, GError **error)
{
  GfViewContext context;
  GfNode *block;

  if (!gf_run_get_context (run, GF_PAGE_COMPARE, GF_NO_SLOT, GF_RUN_SHARED_ROWS, GF_AUDIENCE_WINDOW,
                           &context, error))
    return NULL;
  context.for_report = TRUE;
  block = gf_run_get_block (run, &gf_view_table_one, &context, error);
  return block != NULL ? gf_node_ref (block) : NULL;
}

/* The dialog may be gone once its job has been cancelled. */
static void
on_built (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GfNode) block = gf_engine_run_finish (GF_ENGINE (engine), result, &error);
  GfTableOneDialog *self = data;

  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;
  if (block != NULL)
    gf_document_view_set_block (self->document, gf_view_table_one.id, block);
  else
    gf_document_view_set_error (self->document, gf_view_table_one.id, error->message);
}

static void
rebuild (GfTableOneDialog *self)
{
  g_cancellable_cancel (self->building);
  g_clear_object (&self->building);
  gf_document_view_set_options (self->document, gf_engine_get_recipe (self->engine)->options);
  gf_document_view_set_pending (self->document, gf_view_table_one.id);
  gf_engine_run_async (self->engine, NULL, build, NULL, NULL, (GDestroyNotify) gf_node_unref,
                       self->building = g_cancellable_new (), on_built, self);
}

static void
gf_table_one_dialog_dispose (GObject *object)
{
  GfTableOneDialog *self = GF_TABLE_ONE_DIALOG (object);

  g_cancellable_cancel (self->building);
  g_clear_object (&self->building);
  if (self->engine != NULL)
    g_signal_handlers_disconnect_by_data (self->engine, self);
  g_clear_object (&self->engine);
  G_OBJECT_CLASS (gf_table_one_dialog_parent_class)->dispose (object);
}

static void
gf_table_one_dialog_class_init (GfTableOneDialogClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gf_table_one_dialog_dispose;
  gtk_widget_class_add_binding_action (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, "window.close",
                                       NULL);
}

static void
gf_table_one_dialog_init (GfTableOneDialog *self)
{
}

void
gf_table_one_dialog_present (GtkWindow *window, GfEngine *engine)
{
  GtkWidget *column = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *toasts = g_object_new (ADW_TYPE_TOAST_OVERLAY, "child", column, NULL);
  GfTableOneDialog *self =
      g_object_new (GF_TYPE_TABLE_ONE_DIALOG, "title", _ (gf_view_table_one.title), "transient-for",
                    window, "modal", TRUE, "destroy-with-parent", TRUE, "default-width", 840,
                    "default-height", 620, "content", toasts, NULL);

  self->engine = g_object_ref (engine);
  self->document = GF_DOCUMENT_VIEW (gf_document_view_new (engine, NULL));
  gtk_box_append (GTK_BOX (column), adw_header_bar_new ());
  gtk_box_append (GTK_BOX (column), GTK_WIDGET (self->document));
  g_signal_connect_object (self->document, "option-changed", G_CALLBACK (gf_engine_set_option),
                           engine, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (engine, "changed", G_CALLBACK (rebuild), self);
  rebuild (self);
  gtk_window_present (GTK_WINDOW (self));
}
