#include "ui/document/gf-prune.h"

/* Until the viewport's clip has been @passed, bounds say nothing of what lies within a node. */
static void
append_part (GtkSnapshot *snapshot, GskRenderNode *node, graphene_rect_t window, gboolean passed)
{
  GskRenderNodeType type = gsk_render_node_get_node_type (node);
  graphene_rect_t bounds;

  gsk_render_node_get_bounds (node, &bounds);
  if (!graphene_rect_intersection (&bounds, &window, NULL))
    return;
  if (passed && graphene_rect_contains_rect (&window, &bounds))
    type = GSK_NOT_A_RENDER_NODE;

  if (type == GSK_CONTAINER_NODE)
    for (guint i = 0; i < gsk_container_node_get_n_children (node); i++)
      append_part (snapshot, gsk_container_node_get_child (node, i), window, passed);
  else if (type == GSK_TRANSFORM_NODE
           && gsk_transform_get_category (gsk_transform_node_get_transform (node))
                  >= GSK_TRANSFORM_CATEGORY_2D_TRANSLATE)
    {
      graphene_point_t shift;

      gsk_transform_to_translate (gsk_transform_node_get_transform (node), &shift.x, &shift.y);
      graphene_rect_offset (&window, -shift.x, -shift.y);
      gtk_snapshot_save (snapshot);
      gtk_snapshot_translate (snapshot, &shift);
      append_part (snapshot, gsk_transform_node_get_child (node), window, passed);
      gtk_snapshot_restore (snapshot);
    }
  else if (type == GSK_CLIP_NODE)
    {
      gtk_snapshot_push_clip (snapshot, gsk_clip_node_get_clip (node));
      graphene_rect_intersection (&window, gsk_clip_node_get_clip (node), &window);
      append_part (snapshot, gsk_clip_node_get_child (node), window, TRUE);
      gtk_snapshot_pop (snapshot);
    }
  else if (type == GSK_OPACITY_NODE)
    {
      gtk_snapshot_push_opacity (snapshot, (double) gsk_opacity_node_get_opacity (node));
      append_part (snapshot, gsk_opacity_node_get_child (node), window, passed);
      gtk_snapshot_pop (snapshot);
    }
  else
    gtk_snapshot_append_node (snapshot, node);
}

void
gf_snapshot_visible_part (GtkWidget *parent, GtkWidget *child, GtkSnapshot *snapshot)
{
  GtkSnapshot *whole = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;

  gtk_widget_snapshot_child (parent, child, whole);
  node = gtk_snapshot_free_to_node (whole);
  if (node != NULL)
    append_part (
        snapshot, node,
        GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (parent), gtk_widget_get_height (parent)),
        FALSE);
}
