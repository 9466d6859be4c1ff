#include "ui/window/gf-menu-names.h"

#include <gtk/gtk.h>

static gboolean
name_item (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GtkWidget *widget = g_value_get_object (values);
  GtkWidget *item = gtk_widget_get_parent (widget);
  GtkAccessibleRole role;

  /* An item has a second label for its shortcut, with a CSS name of its own. */
  if (!GTK_IS_LABEL (widget) || !g_str_equal (gtk_widget_get_css_name (widget), "label"))
    return TRUE;
  role = gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (item));
  if (role == GTK_ACCESSIBLE_ROLE_MENU_ITEM || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM_CHECKBOX
      || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM_RADIO)
    {
      gtk_accessible_reset_relation (GTK_ACCESSIBLE (item), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
      gtk_accessible_update_property (GTK_ACCESSIBLE (item), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      gtk_label_get_text (GTK_LABEL (widget)), -1);
    }
  return TRUE;
}

void
gf_menu_names_install (void)
{
  gpointer widget_class = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, name_item, NULL, NULL);
  g_type_class_unref (widget_class);
}
