/* Verdicts, findings and headline tiles. */
#include "doc/gf-tabular.h"
#include "ui/document/gf-flow.h"
#include "ui/document/gf-tools.h"

#include "base/gf-row-set.h"

#include <glib/gi18n.h>

#define PARTS_KEY "gf-parts"
#define NARROWEST_TILE 100

typedef struct
{
  GtkWidget *icon, *lead, *text, *caption, *foot, *tools;
} Parts;

static void
keep_parts (GtkWidget *widget, const Parts *parts)
{
  g_object_set_data_full (G_OBJECT (widget), PARTS_KEY, g_memdup2 (parts, sizeof *parts), g_free);
}

/* A screen reader says a group's name when the keyboard reaches any button in it. */
static GtkWidget *
group_new (GtkOrientation orientation, int spacing)
{
  return g_object_new (GTK_TYPE_BOX, "orientation", orientation, "spacing", spacing,
                       "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, NULL);
}

static void
name_group (GtkWidget *group, const char *first, const char *joint, const char *second)
{
  g_autofree char *name = g_strjoin (joint, first, second, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (group), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static GtkWidget *
create_callout (const GfStage *stage, const GfNode *node)
{
  GtkWidget *callout = group_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *words = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  Parts parts = { gtk_image_new (),
                  gf_prose_new ("doc-lead"),
                  gf_prose_new ("doc-claim"),
                  gf_prose_new ("doc-text"),
                  gtk_box_new (GTK_ORIENTATION_VERTICAL, 6),
                  gf_tools_new () };

  gtk_widget_add_css_class (callout, "doc-callout");
  gtk_widget_set_valign (parts.icon, GTK_ALIGN_START);
  gtk_widget_set_margin_top (parts.foot, 6);
  gtk_widget_set_hexpand (words, TRUE);
  gtk_widget_set_valign (words, GTK_ALIGN_CENTER);
  gtk_box_append (GTK_BOX (words), parts.lead);
  gtk_box_append (GTK_BOX (words), parts.text);
  gtk_box_append (GTK_BOX (words), parts.caption);
  gtk_box_append (GTK_BOX (words), parts.foot);
  gtk_box_append (GTK_BOX (callout), parts.icon);
  gtk_box_append (GTK_BOX (callout), words);
  gtk_box_append (GTK_BOX (callout), parts.tools);
  keep_parts (callout, &parts);
  return callout;
}

/* A finding comes as an emphasised verdict, which also names its tone in words. */
static void
update_callout (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  static const char *const icons[] = { "gf-note-symbolic", "gf-good-symbolic",
                                       "gf-caution-symbolic", "gf-problem-symbolic" };
  static const char *const names[] = { N_ ("Note"), N_ ("Good"), N_ ("Caution"), N_ ("Problem") };
  const Parts *parts = g_object_get_data (G_OBJECT (widget), PARTS_KEY);

  if (g_strcmp0 (gtk_image_get_icon_name (GTK_IMAGE (parts->icon)), icons[node->tone]) != 0)
    {
      gtk_image_set_from_icon_name (GTK_IMAGE (parts->icon), icons[node->tone]);
      gtk_accessible_update_property (GTK_ACCESSIBLE (parts->icon), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      _ (names[node->tone]), -1);
    }
  gf_tone_apply (widget, node->tone);
  gf_prose_set (parts->lead, node->emphasised ? _ (names[node->tone]) : NULL);
  gf_prose_set (parts->text, node->text);
  gf_prose_set (parts->caption, node->caption);
  name_group (widget, node->text, " ", node->caption);
  gf_tools_update (parts->tools, node, TRUE);
  gf_present_children (parts->foot, stage, node, GF_SHOW_ALL);
}

const GfPresenter gf_presenter_callout = { create_callout, update_callout };

static void
add_row_buttons (GfNode *callout, const GfFinding *finding)
{
  g_autoptr (GfRowSet) rows = gf_row_set_new ();
  g_autofree char *text = NULL;
  guint n = finding->rows->len;

  for (guint i = 0; i < n; i++)
    gf_row_set_add (rows, g_array_index (finding->rows, guint32, i));
  text = gf_row_set_to_text (rows);
  gf_node_add_button (callout, ngettext ("Select the Row", "Select the Rows", n),
                      GF_ACTION_SELECT_ROWS, text);
}

static void
add_finding (GfNode *list, const GfFinding *finding, const char *fix_action)
{
  GfNode *callout = gf_node_emphasise (
      gf_node_add_verdict (list, gf_severity_get_tone (finding->severity), "%s", finding->text));

  if (finding->fix != NULL && fix_action != NULL)
    {
      const char *label = finding->fix_label != NULL ? finding->fix_label : _ ("Try the Remedy");
      gboolean is_model = g_str_equal (fix_action, GF_ACTION_ADD_MODEL);
      GfNode *button = gf_node_add_button (
          callout, label, is_model ? GF_ACTION_ADD_REMEDY : fix_action, finding->fix);

      if (is_model)
        gf_node_explain (button, finding->fix, NULL);
      if (finding->severity == GF_SEVERITY_PROBLEM && list->children->len == 1)
        gf_node_emphasise (button);
    }
  if (finding->plot != NULL)
    gf_node_add_button (callout, _ ("Show the Plot"), GF_ACTION_SHOW_PLOT, finding->plot);
  if (finding->rows->len > 0)
    add_row_buttons (callout, finding);
}

static GtkWidget *
create_findings (const GfStage *stage, const GfNode *node)
{
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_add_css_class (list, "card");
  gtk_widget_add_css_class (list, "doc-findings");
  return list;
}

static void
update_findings (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  g_autoptr (GfNode) list = gf_node_new (NULL, NULL);

  for (guint i = 0; i < node->findings->len; i++)
    {
      const GfFinding *finding = node->findings->pdata[i];

      add_finding (list, finding,
                   gf_findings_offer (node->findings, i, finding->fix) ? NULL : node->action);
    }
  gf_present_children (widget, stage, list, GF_SHOW_ALL);
}

const GfPresenter gf_presenter_findings = { create_findings, update_findings };

static GtkWidget *
create_tile (const GfStage *stage, const GfNode *node)
{
  GtkWidget *tile = group_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  Parts parts = { .lead = gf_prose_new ("doc-caption"),
                  .text = gtk_label_new (NULL),
                  .caption = gf_prose_new ("doc-note"),
                  .tools = gf_tools_new () };

  gtk_widget_add_css_class (tile, "card");
  gtk_widget_add_css_class (tile, "doc-tile");
  gtk_widget_add_css_class (parts.text, "doc-value");
  g_object_set (parts.lead, "wrap", FALSE, "width-chars", -1, "ellipsize", PANGO_ELLIPSIZE_END,
                NULL);
  g_object_set (parts.text, "hexpand", TRUE, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_set_valign (parts.tools, GTK_ALIGN_CENTER);
  gtk_label_set_max_width_chars (GTK_LABEL (parts.caption), 10);
  gtk_box_append (GTK_BOX (line), parts.text);
  gtk_box_append (GTK_BOX (line), parts.tools);
  gtk_box_append (GTK_BOX (tile), parts.lead);
  gtk_box_append (GTK_BOX (tile), line);
  gtk_box_append (GTK_BOX (tile), parts.caption);
  keep_parts (tile, &parts);
  return tile;
}

static void
update_tile (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  const Parts *parts = g_object_get_data (G_OBJECT (widget), PARTS_KEY);
  const GfCell *cell = gf_node_get_cell (node, 0);
  g_autofree char *value = gf_cell_format (cell, stage->digits);
  g_autofree char *named = gf_text_with_model (value, cell->model);

  gf_prose_set (parts->lead, node->text);
  gf_prose_set (parts->text, named);
  gf_prose_set (parts->caption, node->caption);
  name_group (widget, node->text, ": ", named);
  gf_tone_apply (parts->text, cell->tone);
  gf_tools_update (parts->tools, node, FALSE);
  if (g_strcmp0 (gtk_widget_get_tooltip_text (widget), cell->note) != 0)
    gtk_widget_set_tooltip_text (widget, cell->note);
}

const GfPresenter gf_presenter_tile = { create_tile, update_tile };

static GtkWidget *
create_tiles (const GfStage *stage, const GfNode *node)
{
  return gf_flow_new (NARROWEST_TILE, 10);
}

static void
update_tiles (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  gf_present_children (widget, stage, node, GF_SHOW_FIELDS);
}

const GfPresenter gf_presenter_tiles = { create_tiles, update_tiles };
