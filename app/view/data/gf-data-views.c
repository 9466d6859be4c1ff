#include "view/data/gf-data-views.h"

#include <glib/gi18n.h>

static gboolean
may_show (const GfViewContext *context, const GfFinding *finding)
{
  gboolean shown = context->used_columns == NULL || finding->columns->len == 0;

  for (guint i = 0; i < finding->columns->len && !shown; i++)
    {
      g_autofree char *name = g_utf8_casefold (finding->columns->pdata[i], -1);

      shown = g_strv_contains (context->used_columns, name);
    }
  return shown;
}

static GfNode *
build_findings (const GfViewContext *context, GError **error)
{
  const GPtrArray *findings = gf_table_get_findings (context->table);
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  GfNode *block;

  /* The window has a bar for them, above the grid. */
  if (context->audience == GF_AUDIENCE_WINDOW)
    return NULL;

  for (guint i = 0; i < findings->len; i++)
    if (may_show (context, findings->pdata[i]))
      g_ptr_array_add (shown, findings->pdata[i]);
  block = gf_node_new (NULL, NULL);
  gf_node_add_findings (block, "/data_findings", shown, GF_ACTION_ADD_STEP);
  return block;
}

static const GfView findings_view = {
  .id = "data-findings",
  .title = N_ ("How the file was read"),
  .section = "data_findings",
  .quick = TRUE,
  .build = build_findings,
};

const GfView *const gf_data_views[] = { &findings_view, &gf_view_table_one, &gf_view_scatter,
                                        &gf_view_columns, NULL };
