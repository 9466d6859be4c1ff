#include "ui/document/gf-write-notice.h"

#include "engine/gf-engine.h"
#include "ui/window/gf-dialogs.h"

typedef struct
{
  GtkWidget *window;
  GtkWindow *main_window; /* It is told instead if that was a dialog, and has been closed. */
  const char *toast, *failure;
} Notice;

gpointer
gf_write_notice_new (GtkWidget *parent, const char *toast, const char *failure)
{
  Notice notice = { g_object_ref (GTK_WIDGET (gtk_widget_get_root (parent))),
                    g_object_ref (gf_dialogs_get_main_window (parent)), toast, failure };

  return g_memdup2 (&notice, sizeof notice);
}

void
gf_write_notice_show (GObject *engine, GAsyncResult *result, gpointer notice)
{
  g_autofree Notice *self = notice;
  g_autoptr (GtkWidget) asker = self->window;
  g_autoptr (GtkWindow) main_window = self->main_window;
  GtkWidget *window = gtk_widget_get_visible (asker) ? asker : GTK_WIDGET (main_window);
  g_autoptr (GError) error = NULL;
  gboolean written = gf_engine_write_finish (GF_ENGINE (engine), result, &error);

  if (!gtk_widget_get_visible (window))
    return;
  if (written)
    gf_dialogs_toast (window, "%s", self->toast);
  else
    gf_dialogs_show_error (window, self->failure, error);
}
