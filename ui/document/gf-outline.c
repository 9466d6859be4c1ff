#include "ui/document/gf-outline.h"

#include "ui/document/gf-presenter.h"

#include <glib/gi18n.h>

#define LEAST_HEADINGS 3
#define WIDEST_HEADING 40 /* Characters. */
#define TALLEST_LIST 480

static void
on_entry_clicked (GtkWidget *entry, GfDocumentView *document)
{
  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (entry, GTK_TYPE_POPOVER)));
  gf_document_view_jump (document, gtk_widget_get_name (entry));
}

static GtkWidget *
make_entry (GfDocumentView *document, const GfHeading *heading)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", heading->title, "xalign", 0.0, "max-width-chars",
                    WIDEST_HEADING, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *entry =
      g_object_new (GTK_TYPE_BUTTON, "child", label, "name", heading->id, "has-frame", FALSE, NULL);

  gf_style_set (entry, "current", heading->is_current);
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  heading->title, -1);
  g_signal_connect_object (entry, "clicked", G_CALLBACK (on_entry_clicked), document, 0);
  return entry;
}

static void
create_list (GtkMenuButton *button, gpointer document)
{
  g_autoptr (GArray) headings = gf_document_view_list_headings (document);
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                    "propagate-natural-height", TRUE, "propagate-natural-width", TRUE,
                    "max-content-height", TALLEST_LIST, NULL);

  for (guint i = 0; i < headings->len; i++)
    gtk_box_append (GTK_BOX (list), make_entry (document, &g_array_index (headings, GfHeading, i)));
  gtk_menu_button_set_popover (button, g_object_new (GTK_TYPE_POPOVER, "child", scroller, "halign",
                                                     GTK_ALIGN_END, "has-arrow", FALSE, NULL));
}

static void
follow_document (GtkWidget *button, GfDocumentView *document)
{
  g_autoptr (GArray) headings = gf_document_view_list_headings (document);

  gtk_widget_set_visible (button, headings->len >= LEAST_HEADINGS);
}

GtkWidget *
gf_outline_new (GfDocumentView *document)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("On This Page"), "direction", GTK_ARROW_UP,
                    "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_END, "visible", FALSE, NULL);

  gtk_widget_add_css_class (button, "doc-outline");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("On This Page"), -1);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_list, document, NULL);
  g_signal_connect_object (document, "blocks-changed", G_CALLBACK (follow_document), button,
                           G_CONNECT_SWAPPED);
  return button;
}
