#include "ui/document/gf-tools.h"

#include "ui/document/gf-badge.h"
#include "ui/window/gf-dialogs.h"

#include <glib/gi18n.h>

#define POPOVER_CHARS 52
#define POPOVER_HEIGHT 380

static gboolean
is_part (const GfNode *node)
{
  return (node->kind == GF_NODE_COLUMN || node->kind == GF_NODE_ROW || node->kind == GF_NODE_FIELD
          || node->kind == GF_NODE_GROUP)
         && gf_node_is_shown (node, TRUE);
}

static gboolean
has_explanation (const GfNode *node)
{
  for (guint i = 0; i < node->children->len; i++)
    if (gf_node_get_child (node, i)->explanation != NULL && is_part (gf_node_get_child (node, i)))
      return TRUE;
  return node->explanation != NULL;
}

static void
add_line (GtkWidget *box, const char *text, const char *style)
{
  GtkWidget *label;

  if (text == NULL || *text == '\0')
    return;
  label = gf_prose_new (style);
  gtk_label_set_max_width_chars (GTK_LABEL (label), POPOVER_CHARS);
  gtk_label_set_width_chars (GTK_LABEL (label), MIN (g_utf8_strlen (text, -1), POPOVER_CHARS));
  gf_prose_set (label, text);
  gtk_box_append (GTK_BOX (box), label);
}

static void
add_explanation (GtkWidget *list, const GfNode *node)
{
  GtkWidget *box;

  if (node->explanation == NULL)
    return;
  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  add_line (box, gf_node_get_name (node), "heading");
  add_line (box, node->explanation, NULL);
  add_line (box, node->formula, "doc-code");
  gtk_box_append (GTK_BOX (list), box);
}

static void
create_explanations (GtkMenuButton *button, gpointer data)
{
  const GfNode *node = gf_presenter_get_node (GTK_WIDGET (button));
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 14);
  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                    "propagate-natural-height", TRUE, "max-content-height", POPOVER_HEIGHT, NULL);

  gtk_widget_add_css_class (list, "doc-explanations");
  add_explanation (list, node);
  for (guint i = 0; i < node->children->len; i++)
    if (is_part (gf_node_get_child (node, i)))
      add_explanation (list, gf_node_get_child (node, i));
  gtk_menu_button_set_popover (button, g_object_new (GTK_TYPE_POPOVER, "child", scroller, NULL));
}

static void
name_tool (GtkWidget *button, const char *label)
{
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_tooltip_text (button, label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

GtkWidget *
gf_tool_menu_new (const char *icon, const char *label)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", icon, NULL);

  name_tool (button, label);
  return button;
}

void
gf_copy_sentence (GtkWidget *widget, const char *sentence)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), sentence);
  gf_dialogs_toast (widget, "%s", _ ("Sentence copied"));
}

static void
on_copy_clicked (GtkWidget *button)
{
  const char *sentence = gf_presenter_get_node (button)->sentence;

  if (sentence != NULL)
    gf_copy_sentence (button, sentence);
}

GtkWidget *
gf_tools_new (void)
{
  GtkWidget *tools = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_widget_add_css_class (tools, "doc-tools");
  gtk_widget_set_valign (tools, GTK_ALIGN_START);
  return tools;
}

static GtkWidget *
make_explain_button (void)
{
  GtkWidget *button = gf_tool_menu_new ("gf-explain-symbolic", _ ("Explain"));

  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_explanations, NULL, NULL);
  return button;
}

static GtkWidget *
make_copy_button (void)
{
  GtkWidget *button = gtk_button_new_from_icon_name ("edit-copy-symbolic");

  name_tool (button, _ ("Copy as Sentence"));
  g_signal_connect (button, "clicked", G_CALLBACK (on_copy_clicked), NULL);
  return button;
}

/* Most headings need no buttons, so each is made when it is first wanted. */
static void
offer (GtkWidget *tools, const char *name, const GfNode *node, gboolean wanted,
       GtkWidget *(*make) (void) )
{
  GtkWidget *button = g_object_get_data (G_OBJECT (tools), name);

  if (button == NULL && wanted)
    {
      button = make ();
      g_object_set_data (G_OBJECT (tools), name, button);
      gtk_box_prepend (GTK_BOX (tools), button);
    }
  if (button != NULL)
    gtk_widget_set_visible (button, wanted);
  if (wanted && gf_node_get_name (node) != NULL && node->kind != GF_NODE_FIELD)
    gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    gf_node_get_name (node), -1);
}

void
gf_tools_update (GtkWidget *tools, const GfNode *node, gboolean offer_sentence)
{
  offer (tools, "gf-copy", node, offer_sentence && node->sentence != NULL, make_copy_button);
  offer (tools, "gf-explain", node, has_explanation (node), make_explain_button);
}

GtkWidget *
gf_heading_new (const char *style, GtkWidget *tools)
{
  GtkWidget *heading = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *words = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);

  gtk_widget_add_css_class (heading, "doc-heading");
  gtk_widget_set_hexpand (words, TRUE);
  gtk_widget_set_valign (words, GTK_ALIGN_CENTER);
  gtk_box_append (GTK_BOX (words), gf_prose_new (style));
  gtk_box_append (GTK_BOX (words), gf_prose_new ("doc-caption"));
  gtk_box_append (GTK_BOX (heading), words);
  if (tools != NULL)
    gtk_box_append (GTK_BOX (heading), tools);
  return heading;
}

void
gf_heading_update (GtkWidget *heading, const GfNode *node)
{
  GtkWidget *first = gtk_widget_get_first_child (heading);
  GtkWidget *words = GF_IS_BADGE (first) ? gtk_widget_get_next_sibling (first) : first;

  if (node->model != 0 && first == words)
    gtk_box_prepend (GTK_BOX (heading), gf_badge_new (node->model - 1));
  else if (node->model != 0)
    gf_badge_set_slot (GF_BADGE (first), node->model - 1);
  else if (first != words)
    gtk_box_remove (GTK_BOX (heading), first);

  gf_prose_set (gtk_widget_get_first_child (words), node->text);
  gf_prose_set (gtk_widget_get_last_child (words), node->caption);
  gtk_widget_set_visible (heading, node->text != NULL || node->caption != NULL || node->model != 0);
}
