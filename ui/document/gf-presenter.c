#include "ui/document/gf-presenter.h"
#include "ui/document/gf-tools.h"

#include "plot/gf-plot.h"
#include "ui/document/gf-flow.h"

#define NODE_KEY "gf-node"
#define IDENTITY_KEY "gf-identity"

/* Text asks for no more than this, so that it never decides how wide a card is. */
#define PROSE_CHARS 30

/* Without a least width, a label finds its own by breaking after every letter, which is slow. */
#define LEAST_CHARS 9

GtkWidget *
gf_prose_new (const char *style)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0,
                    "width-chars", LEAST_CHARS, "max-width-chars", PROSE_CHARS, NULL);

  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  return label;
}

void
gf_prose_set (GtkWidget *label, const char *text)
{
  gtk_widget_set_visible (label, text != NULL);
  if (text != NULL && !g_str_equal (text, gtk_label_get_label (GTK_LABEL (label))))
    gtk_label_set_text (GTK_LABEL (label), text);
}

void
gf_style_set (GtkWidget *widget, const char *style, gboolean on)
{
  if (on && !gtk_widget_has_css_class (widget, style))
    gtk_widget_add_css_class (widget, style);
  else if (!on && gtk_widget_has_css_class (widget, style))
    gtk_widget_remove_css_class (widget, style);
}

void
gf_tone_apply (GtkWidget *widget, GfTone tone)
{
  gf_style_set (widget, "tone-good", tone == GF_TONE_GOOD);
  gf_style_set (widget, "tone-caution", tone == GF_TONE_CAUTION);
  gf_style_set (widget, "tone-problem", tone == GF_TONE_PROBLEM);
}

static GtkWidget *
create_text (const GfStage *stage, const GfNode *node)
{
  return gf_prose_new (node->kind == GF_NODE_NOTE ? "doc-note" : "doc-text");
}

static void
update_text (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  gf_prose_set (widget, node->text);
}

static GtkWidget *
create_code (const GfStage *stage, const GfNode *node)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *label = gf_prose_new ("doc-code");

  gtk_label_set_selectable (GTK_LABEL (label), TRUE);
  gtk_box_append (GTK_BOX (box), label);
  gtk_box_append (GTK_BOX (box), gf_prose_new ("doc-note"));
  return box;
}

static void
update_code (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  gf_prose_set (gtk_widget_get_first_child (widget), node->text);
  gf_prose_set (gtk_widget_get_last_child (widget), node->caption);
}

static GtkWidget *
create_control (const GfStage *stage, const GfNode *node)
{
  GtkWidget *control =
      gf_param_control_new (node->own.id != NULL ? &node->own : node->param, node->value,
                            node->choices != NULL ? (GfChoice *) node->choices->data : NULL,
                            stage->option_changed, stage->data);

  if (node->own.id != NULL)
    g_object_set_data_full (G_OBJECT (control), "gf-param-owner", gf_node_ref ((GfNode *) node),
                            (GDestroyNotify) gf_node_unref);
  if (node->slides)
    gf_param_control_add_slider (control);
  return control;
}

static void
update_control (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  gf_param_control_set_value (widget, node->value);
}

/* Found at the click, since the same button may serve another node by then. */
static void
on_button_clicked (GtkWidget *button)
{
  g_autoptr (GfNode) node = gf_node_ref (gf_presenter_get_node (button));

  gtk_widget_activate_action_variant (
      button, node->action, node->value != NULL ? g_variant_new_string (node->value) : NULL);
}

static GtkWidget *
create_button (const GfStage *stage, const GfNode *node)
{
  GtkWidget *button = gtk_button_new_with_label (node->text);

  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                           PANGO_ELLIPSIZE_MIDDLE);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  g_signal_connect (button, "clicked", G_CALLBACK (on_button_clicked), NULL);
  return button;
}

static void
update_button (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  if (!g_str_equal (gtk_button_get_label (GTK_BUTTON (widget)), node->text))
    gtk_button_set_label (GTK_BUTTON (widget), node->text);
  if (g_strcmp0 (gtk_widget_get_tooltip_text (widget), node->explanation) != 0)
    gtk_widget_set_tooltip_text (widget, node->explanation);
  gf_style_set (widget, "suggested-action", node->emphasised);
}

static GtkWidget *
create_bar (const GfStage *stage, const GfNode *node)
{
  GtkWidget *bar = gf_flow_new (0, 12);

  gtk_widget_add_css_class (bar, "doc-bar");
  return bar;
}

static void update_bar (GtkWidget *widget, const GfStage *stage, const GfNode *node);

static const GfPresenter text_presenter = { create_text, update_text };
static const GfPresenter code_presenter = { create_code, update_code };
static const GfPresenter control_presenter = { create_control, update_control };
static const GfPresenter button_presenter = { create_button, update_button };
static const GfPresenter bar_presenter = { create_bar, update_bar };

static const GfPresenter *const presenters[GF_N_NODE_KINDS] = {
  [GF_NODE_SECTION] = &gf_presenter_section, [GF_NODE_GRID] = &gf_presenter_grid,
  [GF_NODE_DETAILS] = &gf_presenter_details, [GF_NODE_TEXT] = &text_presenter,
  [GF_NODE_NOTE] = &text_presenter,          [GF_NODE_VERDICT] = &gf_presenter_callout,
  [GF_NODE_CODE] = &code_presenter,          [GF_NODE_FIELDS] = &gf_presenter_table,
  [GF_NODE_TILES] = &gf_presenter_tiles,     [GF_NODE_TABLE] = &gf_presenter_table,
  [GF_NODE_FIGURE] = &gf_presenter_figure,   [GF_NODE_FINDINGS] = &gf_presenter_findings,
  [GF_NODE_FORM] = &gf_presenter_form,       [GF_NODE_CONTROL] = &control_presenter,
  [GF_NODE_BUTTON] = &button_presenter,      [GF_NODE_FIELD] = &gf_presenter_tile,
};

/* A widget may serve any node with the same identity: all that its creation depends on. */
static char *
identify (const GfPresenter *presenter, const GfNode *node)
{
  GString *identity = g_string_new (NULL);

  g_string_printf (identity, "%p %d %d", (const void *) presenter, node->kind, node->text != NULL);
  if (node->plot != NULL)
    g_string_append (identity, gf_plot_get_id (node->plot));
  if (node->param != NULL)
    g_string_append (identity, node->param->id);
  if (node->own.id != NULL)
    g_string_append_printf (identity, "\n%s\n%s\n%a %a %a", node->own.id, node->own.title,
                            node->own.minimum, node->own.maximum, node->own.step);
  for (guint i = 0; node->choices != NULL && i < node->choices->len; i++)
    g_string_append_printf (identity, "\n%s\n%s", g_array_index (node->choices, GfChoice, i).id,
                            g_array_index (node->choices, GfChoice, i).title);
  return g_string_free (identity, FALSE);
}

/* Shows @node in the place after @previous, and returns the widget that does. */
static GtkWidget *
present (GtkWidget *container, GtkWidget *previous, const GfStage *stage,
         const GfPresenter *presenter, GfNode *node)
{
  g_autofree char *identity = identify (presenter, node);
  GtkWidget *first = previous != NULL ? gtk_widget_get_next_sibling (previous)
                                      : gtk_widget_get_first_child (container);
  GtkWidget *widget = first;
  g_autoptr (GfNode) replaced = NULL;

  while (widget != NULL
         && !g_str_equal (g_object_get_data (G_OBJECT (widget), IDENTITY_KEY), identity))
    widget = gtk_widget_get_next_sibling (widget);
  if (widget == NULL)
    {
      widget = presenter->create (stage, node);
      g_object_set_data_full (G_OBJECT (widget), IDENTITY_KEY, g_steal_pointer (&identity), g_free);
    }

  replaced = g_object_steal_data (G_OBJECT (widget), NODE_KEY);
  g_object_set_data_full (G_OBJECT (widget), NODE_KEY, gf_node_ref (node),
                          (GDestroyNotify) gf_node_unref);
  presenter->update (widget, stage, node);
  if (widget != first)
    gtk_widget_insert_after (widget, container, previous);
  return widget;
}

static void
remove_after (GtkWidget *container, GtkWidget *last)
{
  while (gtk_widget_get_last_child (container) != last)
    gtk_widget_unparent (gtk_widget_get_last_child (container));
  gtk_widget_set_visible (container, last != NULL);
}

static void
update_bar (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  GtkWidget *last = NULL;

  for (guint i = 0; i < node->children->len; i++)
    {
      GfNode *child = gf_node_get_child (node, i);

      if (gf_node_is_shown (child, TRUE))
        last = present (widget, last, stage, presenters[child->kind], child);
    }
  remove_after (widget, last);
}

static GfShow
classify (const GfNode *node)
{
  if (node->kind == GF_NODE_CONTROL || node->kind == GF_NODE_BUTTON)
    return GF_SHOW_CONTROLS;
  return node->kind == GF_NODE_FIELD ? GF_SHOW_FIELDS : GF_SHOW_CONTENT;
}

void
gf_present_children (GtkWidget *container, const GfStage *stage, const GfNode *node, GfShow show)
{
  GtkWidget *last = NULL;

  for (guint i = 0; i < node->children->len; i++)
    {
      GfNode *child = gf_node_get_child (node, i);
      g_autoptr (GfNode) bar = NULL;

      if (presenters[child->kind] == NULL || !(classify (child) & show)
          || !gf_node_is_shown (child, TRUE))
        continue;
      if (classify (child) != GF_SHOW_CONTROLS)
        {
          last = present (container, last, stage, presenters[child->kind], child);
          continue;
        }

      bar = gf_node_new (NULL, NULL);
      gf_node_append (bar, child);
      while (i + 1 < node->children->len
             && classify (gf_node_get_child (node, i + 1)) == GF_SHOW_CONTROLS)
        gf_node_append (bar, gf_node_get_child (node, ++i));
      last = present (container, last, stage, &bar_presenter, bar);
    }
  remove_after (container, last);
}

GfNode *
gf_presenter_get_node (GtkWidget *widget)
{
  for (; widget != NULL; widget = gtk_widget_get_parent (widget))
    if (g_object_get_data (G_OBJECT (widget), NODE_KEY) != NULL)
      return g_object_get_data (G_OBJECT (widget), NODE_KEY);
  return NULL;
}
