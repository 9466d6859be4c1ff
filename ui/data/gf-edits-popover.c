#include "ui/data/gf-edits-popover.h"

#include "engine/gf-edit-list.h"
#include "ui/data/gf-editor.h"

#include <glib/gi18n.h>

#define WIDTH_CHARACTERS 44
#define MOST_HEIGHT 340

struct _GfEditsPopover
{
  GtkPopover parent_instance;

  GfEngine *engine;
  GArray *edits;
  GtkListBox *list;
  GtkLabel *hint;
};

G_DEFINE_FINAL_TYPE (GfEditsPopover, gf_edits_popover, GTK_TYPE_POPOVER)

static void
on_remove (GtkWidget *button, GfEditsPopover *self)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW);
  const GfEdit *edit;
  g_autoptr (GfOptions) import = NULL;

  /* A click can land after the list has been made anew. */
  if (row == NULL || gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row)) < 0)
    return;

  edit = &g_array_index (self->edits, GfEdit, gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row)));
  if (edit->option == NULL)
    {
      gf_engine_remove_step (self->engine, edit->step);
      return;
    }
  import = gf_options_with (gf_engine_get_recipe (self->engine)->import, edit->option, NULL);
  gf_engine_set_import (self->engine, import);
}

static GtkWidget *
new_text (const char *text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "hexpand", TRUE, "width-chars",
                       WIDTH_CHARACTERS, "max-width-chars", WIDTH_CHARACTERS, NULL);
}

static void
add_row (GfEditsPopover *self, const GfEdit *edit)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *remove = gf_icon_button_new ("user-trash-symbolic", _ ("Remove This Edit"));

  gtk_accessible_update_property (GTK_ACCESSIBLE (remove), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  edit->sentence, -1);
  g_signal_connect (remove, "clicked", G_CALLBACK (on_remove), self);
  gtk_box_append (GTK_BOX (box), new_text (edit->sentence));
  gtk_box_append (GTK_BOX (box), remove);
  gtk_list_box_append (self->list, g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                                                 FALSE, "focusable", FALSE, NULL));
}

static void
show_edits (GfEditsPopover *self)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL;)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));

  g_clear_pointer (&self->edits, g_array_unref);
  self->edits = gf_edit_list_new (gf_engine_get_recipe (self->engine));
  for (guint i = 0; i < self->edits->len; i++)
    add_row (self, &g_array_index (self->edits, GfEdit, i));

  gtk_label_set_text (
      self->hint, self->edits->len > 0
                      ? _ ("Edits belong to the analysis. Your file is never changed.")
                      : _ ("The data are as in the file. To edit a column, open the menu in its "
                           "heading; to correct a cell, double-click it."));
  gtk_widget_set_visible (
      gtk_widget_get_ancestor (GTK_WIDGET (self->list), GTK_TYPE_SCROLLED_WINDOW),
      self->edits->len > 0);
}

static void
on_table_changed (GfEditsPopover *self)
{
  if (gtk_widget_get_visible (GTK_WIDGET (self)))
    show_edits (self);
}

static void
gf_edits_popover_show (GtkWidget *widget)
{
  show_edits (GF_EDITS_POPOVER (widget));
  GTK_WIDGET_CLASS (gf_edits_popover_parent_class)->show (widget);
}

static void
gf_edits_popover_finalize (GObject *object)
{
  GfEditsPopover *self = GF_EDITS_POPOVER (object);

  g_clear_pointer (&self->edits, g_array_unref);
  g_object_unref (self->engine);
  G_OBJECT_CLASS (gf_edits_popover_parent_class)->finalize (object);
}

static void
gf_edits_popover_class_init (GfEditsPopoverClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_edits_popover_finalize;
  GTK_WIDGET_CLASS (klass)->show = gf_edits_popover_show;
}

static void
gf_edits_popover_init (GfEditsPopover *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                             "show-separators", TRUE, NULL);
  self->hint = GTK_LABEL (new_text (""));
  gtk_widget_add_css_class (GTK_WIDGET (self->hint), "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (self), "edits");

  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                                GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                                "max-content-height", MOST_HEIGHT, NULL));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->hint));
  gtk_popover_set_child (GTK_POPOVER (self), box);
}

GtkWidget *
gf_edits_popover_new (GfEngine *engine)
{
  GfEditsPopover *self = g_object_new (GF_TYPE_EDITS_POPOVER, NULL);

  self->engine = g_object_ref (engine);
  g_signal_connect_object (engine, "table-changed", G_CALLBACK (on_table_changed), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
