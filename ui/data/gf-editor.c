#include "ui/data/gf-editor.h"

#include "table/steps/gf-step.h"
#include "ui/window/gf-application.h"

#define MOST_LIST_HEIGHT 320

struct _GfEditor
{
  AdwWindow parent_instance;

  GfEngine *engine;
  GfApplyFunc apply;
  gpointer data;
  GDestroyNotify free_data;

  GCancellable *previewing;
  GfPreviewFunc show_preview;
  gboolean refused; /* By the last preview. */

  GtkButton *apply_button;
  GtkBox *fields;
  GtkLabel *error_label;
};

G_DEFINE_FINAL_TYPE (GfEditor, gf_editor, ADW_TYPE_WINDOW)

void
gf_editor_show_error (GfEditor *self, const char *message)
{
  gtk_label_set_text (self->error_label, message != NULL ? message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->error_label), message != NULL);
}

static void
on_apply (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfEditor *self = GF_EDITOR (widget);
  g_autoptr (GError) error = NULL;

  if (self->refused)
    return;
  if (self->apply (self->engine, self->data, &error))
    gtk_window_destroy (GTK_WINDOW (self));
  else
    gf_editor_show_error (self, error->message);
}

typedef struct
{
  GStrv steps;
  gsize most_rows;
} Trial;

static void
free_trial (gpointer data)
{
  g_strfreev (((Trial *) data)->steps);
  g_free (data);
}

static gpointer
try_steps (GfRun *run, gpointer data, GError **error)
{
  const Trial *trial = data;
  const GfTable *whole = gf_run_get_table (run, error);
  GfTable *table = whole != NULL ? gf_table_new_head (whole, trial->most_rows) : NULL;

  for (char **step = trial->steps; *step != NULL && table != NULL; step++)
    {
      g_autoptr (GfTable) before = table;

      table = gf_step_apply (*step, before, gf_run_get_progress (run), error);
    }
  return table;
}

static void
on_tried (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfEditor) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GfTable) table = gf_engine_run_finish (GF_ENGINE (engine), result, &error);

  if (!gtk_widget_get_visible (GTK_WIDGET (self))
      || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  self->refused = error != NULL;
  gf_editor_show_error (self, error != NULL ? error->message : NULL);
  self->show_preview (table, self->data);
}

void
gf_editor_preview (GfEditor *self, const char *const *steps, gsize most_rows, GfPreviewFunc show)
{
  Trial *trial;

  g_cancellable_cancel (self->previewing);
  g_clear_object (&self->previewing);
  self->refused = FALSE;
  self->show_preview = show;
  if (steps[0] == NULL)
    {
      gf_editor_show_error (self, NULL);
      show (NULL, self->data);
      return;
    }

  trial = g_new (Trial, 1);
  *trial = (Trial){ g_strdupv ((GStrv) steps), most_rows };
  self->previewing = g_cancellable_new ();
  gf_engine_run_async (self->engine, NULL, try_steps, trial, free_trial,
                       (GDestroyNotify) gf_table_unref, self->previewing, on_tried,
                       g_object_ref (self));
}

char *
gf_editor_dup_name (GtkEditable *entry)
{
  return g_strstrip (g_utf8_normalize (gtk_editable_get_text (entry), -1, G_NORMALIZE_NFC));
}

char *
gf_editor_dup_free_name (const GfTable *table, const char *wanted)
{
  char *name = g_strdup (wanted);

  for (guint number = 2; gf_table_lookup (table, name) != NULL; number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s_%u", wanted, number);
    }
  return name;
}

void
gf_editor_add (GfEditor *self, GtkWidget *widget)
{
  gtk_box_append (self->fields, widget);
}

void
gf_editor_add_scrolling (GfEditor *self, GtkWidget *widget)
{
  GtkWidget *viewport =
      g_object_new (GTK_TYPE_VIEWPORT, "child", widget, "scroll-to-focus", TRUE, NULL);

  gf_editor_add (self,
                 g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "vexpand", TRUE,
                               "hscrollbar-policy", GTK_POLICY_NEVER, "propagate-natural-height",
                               TRUE, "max-content-height", MOST_LIST_HEIGHT, NULL));
}

GtkLabel *
gf_editor_add_hint (GfEditor *self, const char *text)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                    "max-width-chars", 40, "xalign", 0.0, NULL);

  gtk_widget_add_css_class (label, "dim-label");
  gf_editor_add (self, label);
  return GTK_LABEL (label);
}

GtkEditable *
gf_editor_add_entry (GfEditor *self, const char *label, const char *text)
{
  GtkWidget *heading = g_object_new (GTK_TYPE_LABEL, "label", label, "xalign", 0.0, NULL);
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, NULL);

  gtk_widget_add_css_class (heading, "heading");
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gf_editor_add (self, heading);
  gf_editor_add (self, entry);
  return GTK_EDITABLE (entry);
}

GtkWidget *
gf_icon_button_new (const char *icon, const char *name)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                    "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  return button;
}

/* The keyboard starts in the first field, not on Cancel. */
static void
gf_editor_show (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (gf_editor_parent_class)->show (widget);
  gtk_widget_child_focus (GTK_WIDGET (GF_EDITOR (widget)->fields), GTK_DIR_TAB_FORWARD);
}

static void
gf_editor_finalize (GObject *object)
{
  GfEditor *self = GF_EDITOR (object);

  self->free_data (self->data);
  g_clear_object (&self->previewing);
  g_object_unref (self->engine);
  G_OBJECT_CLASS (gf_editor_parent_class)->finalize (object);
}

static void
gf_editor_class_init (GfEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gf_editor_finalize;
  widget_class->show = gf_editor_show;
  gtk_widget_class_install_action (widget_class, "editor.apply", NULL, on_apply);
  gtk_widget_class_set_template_from_resource (widget_class, GF_RESOURCES "/data/gf-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, GfEditor, apply_button);
  gtk_widget_class_bind_template_child (widget_class, GfEditor, fields);
  gtk_widget_class_bind_template_child (widget_class, GfEditor, error_label);
}

static void
gf_editor_init (GfEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GfEditor *
gf_editor_new (GtkWidget *parent, GfEngine *engine, const char *title, const char *apply_label,
               GfApplyFunc apply, gpointer data, GDestroyNotify free_data)
{
  GfEditor *self = g_object_new (GF_TYPE_EDITOR, "title", title, "transient-for",
                                 gtk_widget_get_root (parent), NULL);

  self->engine = g_object_ref (engine);
  self->apply = apply;
  self->data = data;
  self->free_data = free_data;
  gtk_button_set_label (self->apply_button, apply_label);
  g_signal_connect_object (engine, "table-changed", G_CALLBACK (gtk_window_destroy), self,
                           G_CONNECT_SWAPPED);
  return self;
}
