#include "export/gf-pages.h"
#include "ui/document/gf-report-dialog.h"
#include "ui/window/gf-dialogs.h"

#include <glib/gi18n.h>

#define PAGES_KEY "gf-pages"

typedef struct
{
  GtkPrintContext *context;
  guint page;
} Sheet;

static gpointer
make_pages (GfRun *run, gpointer data, GError **error)
{
  g_autoptr (GfNode) document = gf_run_build_report (run, error);

  if (document == NULL)
    return NULL;
  return gf_pages_new (document, gf_run_get_recipe (run)->options, gf_run_get_progress (run),
                       error);
}

static void
draw_in_thread (GTask *task, gpointer operation, gpointer data, GCancellable *cancellable)
{
  const Sheet *sheet = data;

  gf_pages_draw (g_object_get_data (operation, PAGES_KEY), sheet->page,
                 gtk_print_context_get_cairo_context (sheet->context),
                 gtk_print_context_get_width (sheet->context),
                 gtk_print_context_get_height (sheet->context));
  g_task_return_boolean (task, TRUE);
}

static void
on_drawn (GObject *operation, GAsyncResult *result, gpointer data)
{
  gtk_print_operation_draw_page_finish (GTK_PRINT_OPERATION (operation));
}

/* A plot of a million points takes too long for the main loop. */
static void
on_draw_page (GtkPrintOperation *operation, GtkPrintContext *context, int page, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (operation, NULL, on_drawn, NULL);
  Sheet sheet = { context, page };

  gtk_print_operation_set_defer_drawing (operation);
  g_task_set_task_data (task, g_memdup2 (&sheet, sizeof sheet), g_free);
  g_task_run_in_thread (task, draw_in_thread);
}

static void
on_done (GtkPrintOperation *operation, GtkPrintOperationResult result, GtkWidget *window)
{
  g_autoptr (GError) error = NULL;

  if (result != GTK_PRINT_OPERATION_RESULT_ERROR)
    return;
  gtk_print_operation_get_error (operation, &error);
  if (error != NULL)
    gf_dialogs_show_error (window, _ ("The Report Was Not Printed"), error);
}

static void
on_pages_made (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWidget) window = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GfPages) pages = gf_engine_run_finish (GF_ENGINE (engine), result, &error);
  g_autoptr (GtkPrintOperation) operation = NULL;

  if (!gtk_widget_get_visible (window))
    return;
  if (pages == NULL)
    {
      gf_dialogs_show_error (window, _ ("The Report Was Not Printed"), error);
      return;
    }

  operation = g_object_new (GTK_TYPE_PRINT_OPERATION, "n-pages", (int) gf_pages_get_n_pages (pages),
                            "unit", GTK_UNIT_POINTS, "use-full-page", TRUE, "embed-page-setup",
                            TRUE, "allow-async", TRUE, "job-name", _ ("Goodfit report"), NULL);
  g_object_set_data_full (G_OBJECT (operation), PAGES_KEY, g_steal_pointer (&pages),
                          (GDestroyNotify) gf_pages_free);
  /* Closing the window must not cut the printing short. */
  g_application_hold (g_application_get_default ());
  g_signal_connect_swapped (operation, "done", G_CALLBACK (g_application_release),
                            g_application_get_default ());
  g_signal_connect (operation, "draw-page", G_CALLBACK (on_draw_page), NULL);
  g_signal_connect_object (operation, "done", G_CALLBACK (on_done), window, G_CONNECT_DEFAULT);
  gtk_print_operation_run (operation, GTK_PRINT_OPERATION_ACTION_PRINT_DIALOG, GTK_WINDOW (window),
                           NULL);
}

void
gf_report_print (GtkWidget *parent, GfEngine *engine)
{
  gf_engine_run_async (engine, _ ("Preparing the report…"), make_pages, NULL, NULL,
                       (GDestroyNotify) gf_pages_free, NULL, on_pages_made,
                       g_object_ref (gtk_widget_get_root (parent)));
}
