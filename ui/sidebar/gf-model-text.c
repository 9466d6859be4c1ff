#include "ui/sidebar/gf-model-text.h"

#define PAUSE_MS 500

struct _GfModelText
{
  GtkBox parent_instance;

  GfDraft *draft;
  GtkWidget *view;
  GtkTextBuffer *buffer;
  GtkLabel *problem;
  GtkWidget *hint;

  /* The model that the buffer was last in step with. */
  guint slot;
  char *text;

  gboolean typed; /* The buffer holds something that has not taken effect. */
  gboolean updating;
  guint pause_source;
};

G_DEFINE_FINAL_TYPE (GfModelText, gf_model_text, GTK_TYPE_BOX)

static void
show_problem (GfModelText *self, const char *message)
{
  gtk_label_set_text (self->problem, message != NULL ? message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), message != NULL);
  gtk_accessible_update_state (
      GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_STATE_INVALID,
      message != NULL ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
}

static void
remember_model (GfModelText *self)
{
  g_free (self->text);
  self->text = g_strdup (gf_draft_get_text (self->draft));
  self->slot = gf_engine_get_current (gf_draft_get_engine (self->draft));
  self->typed = FALSE;
  g_clear_handle_id (&self->pause_source, g_source_remove);
  show_problem (self, NULL);
}

static void
show_model (GfModelText *self)
{
  remember_model (self);
  self->updating = TRUE;
  gtk_text_buffer_set_text (self->buffer, self->text, -1);
  self->updating = FALSE;
}

static void
update (GfModelText *self)
{
  if (!self->updating
      && (g_strcmp0 (self->text, gf_draft_get_text (self->draft)) != 0
          || self->slot != gf_engine_get_current (gf_draft_get_engine (self->draft))))
    show_model (self);
}

/* Leaves the buffer as it was typed, since the user may not have finished. */
static gboolean
apply (GfModelText *self)
{
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GfSpec) spec = NULL;

  g_clear_handle_id (&self->pause_source, g_source_remove);
  if (!self->typed)
    return TRUE;

  g_object_get (self->buffer, "text", &text, NULL);
  if (*g_strstrip (g_strdelimit (text, "\r\n", ' ')) == '\0')
    return TRUE;

  spec = gf_spec_parse_draft (text, gf_draft_get_table (self->draft), &error);
  if (spec == NULL)
    {
      show_problem (self, error->message);
      return FALSE;
    }

  self->updating = TRUE;
  gf_draft_apply_with_family (self->draft, spec);
  self->updating = FALSE;
  remember_model (self);
  return TRUE;
}

static void
finish (GfModelText *self)
{
  if (self->draft != NULL && apply (self))
    show_model (self);
}

static gboolean
on_pause (gpointer data)
{
  GfModelText *self = data;

  self->pause_source = 0;
  apply (self);
  return G_SOURCE_REMOVE;
}

static void
on_typed (GfModelText *self)
{
  gtk_widget_set_visible (self->hint, gtk_text_buffer_get_char_count (self->buffer) == 0);
  if (self->updating)
    return;
  self->typed = TRUE;
  g_clear_handle_id (&self->pause_source, g_source_remove);
  self->pause_source = g_timeout_add (PAUSE_MS, on_pause, self);
}

static gboolean
on_key_pressed (GfModelText *self, guint key)
{
  gboolean enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_ISO_Enter;

  if (enter && self->typed && apply (self))
    {
      show_model (self);
      if (gf_engine_get_page (gf_draft_get_engine (self->draft)) == GF_PAGE_DATA)
        gtk_widget_activate_action (GTK_WIDGET (self), "win.show-page", "s", "fit");
    }
  else if (key == GDK_KEY_Escape && self->typed)
    show_model (self);
  else
    return enter;
  return TRUE;
}

void
gf_model_text_focus (GfModelText *self)
{
  gtk_widget_grab_focus (self->view);
}

static void
gf_model_text_dispose (GObject *object)
{
  GfModelText *self = GF_MODEL_TEXT (object);

  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_clear_pointer (&self->text, g_free);
  g_clear_object (&self->draft);
  G_OBJECT_CLASS (gf_model_text_parent_class)->dispose (object);
}

static void
gf_model_text_class_init (GfModelTextClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_model_text_dispose;
  gtk_widget_class_set_css_name (widget_class, "modeltext");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/goodfit/Goodfit/sidebar/gf-model-text.ui");
  gtk_widget_class_bind_template_child (widget_class, GfModelText, view);
  gtk_widget_class_bind_template_child (widget_class, GfModelText, buffer);
  gtk_widget_class_bind_template_child (widget_class, GfModelText, problem);
  gtk_widget_class_bind_template_child (widget_class, GfModelText, hint);
  gtk_widget_class_bind_template_callback (widget_class, finish);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
gf_model_text_init (GfModelText *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
gf_model_text_new (GfDraft *draft)
{
  GfModelText *self = g_object_new (GF_TYPE_MODEL_TEXT, NULL);

  self->draft = g_object_ref (draft);
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
