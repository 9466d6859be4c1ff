/* The best of several models may still be wrong, and the ranking alone would not show it. */
#include "assess/diagnostics/gf-diagnosis.h"
#include "view/compare/gf-compare-private.h"

#include <glib/gi18n.h>

static gboolean
has_model (const GfViewContext *context, const char *text)
{
  for (guint i = 0; i < context->n_models; i++)
    if (g_str_equal (context->models[i].text, text))
      return TRUE;
  return FALSE;
}

static gboolean
check_leader (GfNode *block, const GfCompared *compared, guint leader, GError **error)
{
  const GfViewContext *context = compared->context;
  const GPtrArray *findings =
      gf_fit_diagnose (compared->fits[leader], context->options, context->progress, error);
  const GfFinding *first = findings != NULL && findings->len > 0 ? findings->pdata[0] : NULL;
  GfNode *verdict;

  if (first == NULL || first->severity != GF_SEVERITY_PROBLEM)
    return findings != NULL;

  verdict = gf_node_add_verdict (block, GF_TONE_CAUTION,
                                 _ ("Model %s comes first, but its own checks find a problem."),
                                 gf_compared_get_letter (compared, leader));
  gf_node_set_caption (verdict, "%s", first->text);
  if (first->fix != NULL && !has_model (context, first->fix))
    gf_node_add_button (verdict, first->fix_label, GF_ACTION_ADD_REMEDY, first->fix);
  return TRUE;
}

static GfNode *
build_leader (const GfViewContext *context, GError **error)
{
  GfCompared compared = gf_compared_of (context);
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  GfStandings standings;

  if (compared.n < 2 || context->audience == GF_AUDIENCE_PROGRAM
      || !gf_compared_rank (&compared, NULL, &standings, error))
    return NULL;
  for (guint league = 0; league < compared.n; league++)
    if (gf_standings_get_members (&standings, league) != 0
        && !check_leader (block, &compared, gf_standings_find_leader (&standings, league, NULL),
                          error))
      return NULL;
  return g_steal_pointer (&block);
}

const GfView gf_view_compare_leader = {
  .id = "compare-leader",
  .title = N_ ("Whether the best model fits"),
  .params = (const GfParam *const[]){ &gf_param_criterion, &gf_param_seed, NULL },
  .build = build_leader,
};
