#include "view/data/gf-data-views.h"

#include <glib/gi18n.h>

static GfNode *
build_findings (const GfViewContext *context, GError **error)
{
  GfNode *block;

  /* The window has a bar for them, above the grid. */
  if (context->audience == GF_AUDIENCE_WINDOW)
    return NULL;

  block = gf_node_new (NULL, NULL);
  gf_node_add_findings (block, "/data_findings", gf_table_get_findings (context->table),
                        GF_ACTION_ADD_STEP);
  return block;
}

static const GfView findings_view = {
  .id = "data-findings",
  .title = N_ ("How the file was read"),
  .section = "data_findings",
  .quick = TRUE,
  .build = build_findings,
};

const GfView *const gf_data_views[] = { &findings_view, &gf_view_scatter, &gf_view_columns, NULL };
