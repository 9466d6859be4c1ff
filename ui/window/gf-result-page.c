#include "ui/window/gf-result-page.h"

#include "ui/document/gf-outline.h"
#include "ui/window/gf-application.h"
#include "ui/window/gf-notice.h"

#include <glib/gi18n.h>

struct _GfResultPage
{
  GtkBox parent_instance;

  GfEngine *engine;
  GfPage page;
  GfDocumentView *document;
  GtkWidget *overlay; /* Holds the document, and its outline. */
  GfNotice *stopped;
  GtkWidget *empty;
  AdwStatusPage *refused;
};

G_DEFINE_FINAL_TYPE (GfResultPage, gf_result_page, GTK_TYPE_BOX)

static void
on_result (GfResultPage *self, guint page, guint index)
{
  const GfResult *result = gf_engine_get_result (self->engine, page, index);
  gboolean stopped = gf_engine_get_page_state (self->engine, page) == GF_PAGE_CANCELLED;

  if (page != self->page)
    return;

  if (result->error != NULL && !result->pending)
    gf_document_view_set_error (self->document, result->view->id, result->error->message);
  /* A block that is pending again is there already; giving it anew would end its staleness. */
  else if (!result->pending || result->node == NULL || stopped)
    gf_document_view_set_block (self->document, result->view->id,
                                result->pending ? NULL : result->node);
  if (result->pending && !stopped)
    gf_document_view_set_pending (self->document, result->view->id);
}

static void
show_results (GfResultPage *self)
{
  for (guint i = 0; gf_engine_get_result (self->engine, self->page, i) != NULL; i++)
    on_result (self, self->page, i);
}

/* A model that is only begun has not failed: it waits for its response. */
static gboolean
lacks_response (GfResultPage *self)
{
  const GfRecipeModel *model = gf_recipe_get_model (gf_engine_get_recipe (self->engine),
                                                    gf_engine_get_current (self->engine));
  g_autoptr (GfSpec) spec = model != NULL ? gf_spec_parse_draft (model->text, NULL, NULL) : NULL;

  return spec != NULL && spec->response == NULL;
}

/* Nor has one that waits for the order of its levels. */
static void
show_refusal (GfResultPage *self, const GError *error)
{
  g_autofree char *markup = g_markup_escape_text (error->message, -1);
  gboolean asks = g_error_matches (error, GF_ERROR, GF_ERROR_AMBIGUOUS);

  adw_status_page_set_title (self->refused,
                             asks ? _ ("In What Order Do the Levels Go?")
                             : gf_page_registry[self->page].scope == GF_SCOPE_ALL_MODELS
                                 ? _ ("These Models Cannot Be Compared")
                                 : _ ("This Model Cannot Be Fitted"));
  adw_status_page_set_icon_name (self->refused,
                                 asks ? "dialog-question-symbolic" : "dialog-warning-symbolic");
  adw_status_page_set_description (self->refused, markup);
}

static void
on_page_changed (GfResultPage *self, guint page)
{
  GfPageState state = gf_engine_get_page_state (self->engine, self->page);
  gboolean was_stopped = gtk_widget_get_visible (GTK_WIDGET (self->stopped));

  if (page != self->page)
    return;

  if (state == GF_PAGE_REFUSED && lacks_response (self))
    state = GF_PAGE_EMPTY;
  if (state == GF_PAGE_REFUSED)
    show_refusal (self, gf_engine_get_page_error (self->engine, page));

  gtk_widget_set_visible (self->empty, state == GF_PAGE_EMPTY);
  gtk_widget_set_visible (GTK_WIDGET (self->refused), state == GF_PAGE_REFUSED);
  gtk_widget_set_visible (self->overlay, state != GF_PAGE_EMPTY && state != GF_PAGE_REFUSED);
  gf_notice_set_text (self->stopped, state == GF_PAGE_CANCELLED
                                         ? _ ("Work was stopped, so some results are missing.")
                                         : NULL);
  if (was_stopped || state == GF_PAGE_CANCELLED)
    show_results (self);
}

static void
on_changed (GfResultPage *self)
{
  gf_document_view_set_options (self->document, gf_engine_get_recipe (self->engine)->options);
}

static void
on_opened (GfResultPage *self)
{
  gf_document_view_clear (self->document);
  show_results (self);
}

void
gf_result_page_show_plot (GfResultPage *self, const char *plot_id)
{
  gf_document_view_show_plot (self->document, plot_id);
}

static void
gf_result_page_finalize (GObject *object)
{
  g_object_unref (GF_RESULT_PAGE (object)->engine);
  G_OBJECT_CLASS (gf_result_page_parent_class)->finalize (object);
}

static void
gf_result_page_class_init (GfResultPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gf_result_page_finalize;
  g_type_ensure (GF_TYPE_NOTICE);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               GF_RESOURCES "/window/gf-result-page.ui");
  gtk_widget_class_bind_template_child (widget_class, GfResultPage, stopped);
  gtk_widget_class_bind_template_child (widget_class, GfResultPage, empty);
  gtk_widget_class_bind_template_child (widget_class, GfResultPage, refused);
}

static void
gf_result_page_init (GfResultPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
gf_result_page_new (GfEngine *engine, GfSelection *selection, GfPage page)
{
  GfResultPage *self = g_object_new (GF_TYPE_RESULT_PAGE, NULL);
  const GConnectFlags flags = G_CONNECT_SWAPPED;

  self->engine = g_object_ref (engine);
  self->page = page;
  self->document = GF_DOCUMENT_VIEW (gf_document_view_new (engine, selection));
  self->overlay = g_object_new (GTK_TYPE_OVERLAY, "child", self->document, "vexpand", TRUE, NULL);
  gtk_overlay_add_overlay (GTK_OVERLAY (self->overlay), gf_outline_new (self->document));
  gtk_box_append (GTK_BOX (self), self->overlay);

  g_signal_connect_object (self->document, "option-changed", G_CALLBACK (gf_engine_set_option),
                           engine, flags);
  g_signal_connect_object (engine, "result", G_CALLBACK (on_result), self, flags);
  g_signal_connect_object (engine, "page-changed", G_CALLBACK (on_page_changed), self, flags);
  g_signal_connect_object (engine, "changed", G_CALLBACK (on_changed), self, flags);
  g_signal_connect_object (engine, "opened", G_CALLBACK (on_opened), self, flags);

  on_changed (self);
  show_results (self);
  on_page_changed (self, page);
  return GTK_WIDGET (self);
}
