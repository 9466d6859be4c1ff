/* A card of numbers to type, which go to an action together. */
#include "base/gf-format.h"
#include "ui/document/gf-tools.h"

#include <math.h>

enum
{
  NAME,
  CAPTION,
  ENTRY,
};

/* Above 0, in the locale's notation or the plain one; also a fraction or a percentage. Else NAN. */
static double
read_number (const char *text)
{
  char *end;
  double value = g_strtod (text, &end);

  end += strspn (end, " %");
  if (*end == '/')
    value /= g_strtod (end + 1, &end);
  return end[strspn (end, " ")] == '\0' && value > 0 && isfinite (value) ? value : (double) NAN;
}

static GtkEditable *
get_entry (GtkGrid *grid, guint row)
{
  return GTK_EDITABLE (gtk_grid_get_child_at (grid, ENTRY, (int) row));
}

static void
submit (GtkGrid *grid)
{
  g_autoptr (GfNode) node = NULL;
  g_autoptr (GString) target = NULL;
  gboolean is_valid = TRUE, has_changed = FALSE;

  if (!gtk_widget_get_mapped (GTK_WIDGET (grid)))
    return;
  node = gf_node_ref (gf_presenter_get_node (GTK_WIDGET (grid)));
  target = g_string_new (node->value);
  for (guint row = 0; row < node->children->len; row++)
    {
      const GfNode *child = gf_node_get_child (node, row);
      double value = read_number (gtk_editable_get_text (get_entry (grid, row)));

      gf_style_set (GTK_WIDGET (get_entry (grid, row)), "error", isnan (value));
      is_valid &= !isnan (value);
      has_changed |= value != gf_node_get_cell (child, 0)->value;
      g_string_append_printf (target, "%s%s", child->value, gf_format_exact (value).text);
    }
  if (is_valid && has_changed)
    gtk_widget_activate_action (GTK_WIDGET (grid), node->action, "s", target->str);
}

static void
add_row (GtkGrid *grid, int row)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "width-chars", 8, "max-width-chars", 8, "xalign",
                                   1.0, "input-purpose", GTK_INPUT_PURPOSE_NUMBER, NULL);
  GtkEventController *focus = gtk_event_controller_focus_new ();

  g_signal_connect_object (entry, "activate", G_CALLBACK (submit), grid, G_CONNECT_SWAPPED);
  g_signal_connect_object (focus, "leave", G_CALLBACK (submit), grid, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (entry, focus);
  gtk_grid_attach (grid,
                   g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                 "max-width-chars", 30, NULL),
                   NAME, row, 1, 1);
  gtk_grid_attach (grid,
                   g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "css-classes",
                                 (const char *[]){ "dim-label", "numeric", NULL }, NULL),
                   CAPTION, row, 1, 1);
  gtk_grid_attach (grid, entry, ENTRY, row, 1, 1);
}

static GtkWidget *
create_form (const GfStage *stage, const GfNode *node)
{
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);

  gtk_widget_set_css_classes (card, (const char *[]){ "doc-section", "card", NULL });
  gtk_box_append (GTK_BOX (card), gf_heading_new ("doc-title", NULL));
  gtk_box_append (GTK_BOX (card),
                  g_object_new (GTK_TYPE_GRID, "column-spacing", 18, "row-spacing", 4, NULL));
  return card;
}

/* An entry is written only when its number has changed, so that typing is never interrupted. */
static void
update_row (GtkGrid *grid, guint row, const GfNode *node)
{
  GtkEditable *entry = get_entry (grid, row);
  GfText exact = gf_format_exact (gf_node_get_cell (node, 0)->value);
  g_autofree char *shown = g_strconcat (node->text, "\n", exact.text, NULL);

  gtk_label_set_text (GTK_LABEL (gtk_grid_get_child_at (grid, NAME, (int) row)), node->text);
  gtk_label_set_text (GTK_LABEL (gtk_grid_get_child_at (grid, CAPTION, (int) row)), node->caption);
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, node->text,
                                  -1);
  if (g_strcmp0 (g_object_get_data (G_OBJECT (entry), "gf-shown"), shown) != 0
      && read_number (gtk_editable_get_text (entry)) != gf_node_get_cell (node, 0)->value)
    gtk_editable_set_text (entry, exact.text);
  g_object_set_data_full (G_OBJECT (entry), "gf-shown", g_steal_pointer (&shown), g_free);
}

static void
update_form (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  GtkGrid *grid = GTK_GRID (gtk_widget_get_last_child (widget));

  gf_heading_update (gtk_widget_get_first_child (widget), node);
  for (guint row = 0; row < node->children->len; row++)
    {
      if (get_entry (grid, row) == NULL)
        add_row (grid, (int) row);
      update_row (grid, row, gf_node_get_child (node, row));
    }
  while (get_entry (grid, node->children->len) != NULL)
    gtk_grid_remove_row (grid, (int) node->children->len);
}

const GfPresenter gf_presenter_form = { create_form, update_form };
