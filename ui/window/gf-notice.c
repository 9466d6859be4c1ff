#include "ui/window/gf-notice.h"

struct _GfNotice
{
  GtkBox parent_instance;

  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (GfNotice, gf_notice, GTK_TYPE_BOX)

void
gf_notice_set_text (GfNotice *self, const char *text)
{
  gtk_label_set_text (self->label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL);
}

static void
gf_notice_class_init (GfNoticeClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "notice");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_STATUS);
}

static void
gf_notice_init (GfNotice *self)
{
  /* Without a least width, the label finds its own by breaking after every letter, which is slow.
   */
  self->label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                              "width-chars", 9, "xalign", 0.0, "hexpand", TRUE, NULL);
  gtk_box_set_spacing (GTK_BOX (self), 6);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_widget_hide (GTK_WIDGET (self));
}
