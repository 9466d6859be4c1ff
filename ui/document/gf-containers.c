/* Sections, grids, folds and figures. */
#include "ui/document/gf-flow.h"
#include "ui/document/gf-pin.h"
#include "ui/document/gf-tools.h"
#include "ui/plot/gf-plot-view.h"

#define GAP 12
#define NARROWEST_CARD 330
#define NARROWEST_FIGURE 240

static GtkWidget *
create_section (const GfStage *stage, const GfNode *node)
{
  GtkWidget *section = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);

  gtk_box_append (GTK_BOX (section), gtk_box_new (GTK_ORIENTATION_VERTICAL, GAP));
  gf_style_set (section, "doc-section", node->text != NULL);
  return section;
}

static void
update_section (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  GtkWidget *body = gtk_widget_get_last_child (widget);

  if (gtk_widget_get_prev_sibling (body) == NULL && (node->text != NULL || node->caption != NULL))
    {
      GtkWidget *tools = gf_tools_new ();

      gtk_box_append (GTK_BOX (tools), gf_pin_new (stage->engine, TRUE));
      gtk_box_prepend (GTK_BOX (widget), gf_heading_new ("doc-title", tools));
    }
  if (gtk_widget_get_prev_sibling (body) != NULL)
    {
      GtkWidget *heading = gtk_widget_get_first_child (widget);

      gf_heading_update (heading, node);
      gf_tools_update (gtk_widget_get_last_child (heading), node, TRUE);
      gf_pin_update (gtk_widget_get_last_child (gtk_widget_get_last_child (heading)));
      gf_style_set (heading, "doc-model", node->model != 0);
    }
  gf_present_children (body, stage, node, GF_SHOW_ALL);
}

const GfPresenter gf_presenter_section = { create_section, update_section };

static GtkWidget *
create_grid (const GfStage *stage, const GfNode *node)
{
  return gf_flow_new (NARROWEST_CARD, GAP);
}

static void
update_grid (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  gf_present_children (widget, stage, node, GF_SHOW_ALL);

  /* Among cards, a section with a heading is one too. */
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_has_css_class (child, "doc-section"))
      gf_style_set (child, "card", TRUE);
}

const GfPresenter gf_presenter_grid = { create_grid, update_grid };

/* What is folded away is not built. */
static void
fill_details (GtkWidget *expander, GParamSpec *pspec, gpointer stage)
{
  if (gtk_expander_get_expanded (GTK_EXPANDER (expander)))
    gf_present_children (gtk_expander_get_child (GTK_EXPANDER (expander)), stage,
                         gf_presenter_get_node (expander), GF_SHOW_ALL);
}

static GtkWidget *
create_details (const GfStage *stage, const GfNode *node)
{
  GtkWidget *expander = gtk_expander_new (NULL);
  GtkWidget *body = gtk_box_new (GTK_ORIENTATION_VERTICAL, GAP);

  gtk_widget_add_css_class (expander, "doc-details");
  gtk_widget_set_margin_top (body, 8);
  gtk_expander_set_child (GTK_EXPANDER (expander), body);
  g_signal_connect (expander, "notify::expanded", G_CALLBACK (fill_details), (gpointer) stage);
  return expander;
}

static void
update_details (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  GtkExpander *expander = GTK_EXPANDER (widget);

  if (node->text != NULL && g_strcmp0 (gtk_expander_get_label (expander), node->text) != 0)
    {
      gtk_expander_set_label (expander, node->text);
      gtk_label_set_ellipsize (GTK_LABEL (gtk_expander_get_label_widget (expander)),
                               PANGO_ELLIPSIZE_END);
      gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      node->text, -1);
    }
  fill_details (widget, NULL, (gpointer) stage);
}

const GfPresenter gf_presenter_details = { create_details, update_details };

static GtkWidget *
create_figure (const GfStage *stage, const GfNode *node)
{
  GtkWidget *figure = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *foot = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);

  gtk_widget_set_size_request (figure, NARROWEST_FIGURE, -1);
  gtk_widget_add_css_class (figure, "card");
  gtk_widget_add_css_class (figure, "doc-figure");
  gtk_widget_add_css_class (foot, "doc-foot");
  gtk_box_append (GTK_BOX (figure), gf_plot_view_new (stage->engine, stage->selection));
  gtk_box_append (GTK_BOX (figure), gf_prose_new ("doc-note"));
  gtk_box_append (GTK_BOX (figure), foot);
  return figure;
}

static void
update_figure (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  GtkWidget *view = gtk_widget_get_first_child (widget);

  if (gf_plot_view_get_plot (GF_PLOT_VIEW (view)) != node->plot)
    gf_plot_view_set_plot (GF_PLOT_VIEW (view), node->plot);
  gf_pin_update (gf_plot_view_get_pin (GF_PLOT_VIEW (view)));
  gf_prose_set (gtk_widget_get_next_sibling (view), node->caption);
  gf_present_children (gtk_widget_get_last_child (widget), stage, node, GF_SHOW_ALL);
}

const GfPresenter gf_presenter_figure = { create_figure, update_figure };
