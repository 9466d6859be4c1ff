/* The regression table with a column for each model, and its forest plot. */
#include "view/compare/gf-compare-private.h"
#include "view/effects/gf-effect-rows.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

#define FOREST_PLOT "model-effects"
#define MOST_ROWS 200

/* One model's part in the table. */
typedef struct
{
  const GfViewModel *model;
  char *legend, *measure, *heading, *quantity;
} Member;

static void
clear_member (gpointer data)
{
  Member *member = data;

  g_free (member->legend);
  g_free (member->measure);
  g_free (member->heading);
  g_free (member->quantity);
}

static gboolean
has_effects (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_TERMS) && gf_fit_is (fit, GF_FIT_CONVERGED)
         && gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0;
}

gboolean
gf_compare_has_effects (const GfViewContext *context)
{
  GfCompared compared = gf_compared_of (context);
  guint n = 0;

  for (guint i = 0; i < compared.n; i++)
    n += has_effects (compared.fits[i]);
  return n > 1;
}

/* Adds the model's estimates to @all, and it to @members and @series. */
static gboolean
add_member (GfEffectRows **all, GArray *members, GfEffectSeries *series, GfViewContext context)
{
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GfEffectRows) rows = NULL;
  Member member = { context.model };

  if (!gf_effects_page_init (&page, &context, NULL)
      || (rows = gf_effect_rows_new (&page, FALSE, MOST_ROWS, NULL)) == NULL)
    return FALSE;
  if (*all == NULL)
    *all = g_steal_pointer (&rows);
  else
    gf_effect_rows_merge (*all, rows, members->len);
  member.legend = gf_model_dup_legend (member.model, context.models, context.n_models);
  member.measure = gf_effects_page_dup_measure (&page);
  member.heading = gf_effects_dup_range_title (&page.effects, member.measure);
  member.quantity = gf_effects_page_dup_quantity (&page);
  series[members->len] =
      (GfEffectSeries){ member.legend, gf_colour_series (member.model->slot),
                        gf_effects_page_has_ratios (&page), FALSE, members->len };
  g_array_append_val (members, member);
  return TRUE;
}

static GfNode *
show_effects (const GfViewContext *context, const GfEffectRows *rows, const Member *members,
              const GfEffectSeries *series, guint n)
{
  GfNode *block = gf_node_new (NULL, _ ("Effects in each model"));
  GfNode *table = gf_effect_rows_add_table (rows, block, "");
  GfEffectSeries alike[GF_MAX_MODELS];
  guint n_alike = 0;

  for (guint i = 0; i < n; i++)
    {
      g_autofree char *name =
          gf_model_dup_name (members[i].model, context->models, context->n_models);
      GfNode *column = gf_node_add_column (table, NULL, name);

      gf_node_set_caption (gf_node_set_model (column, members[i].model->slot), "%s",
                           members[i].heading);
      if (g_str_equal (members[i].measure, members->measure)
          && g_str_equal (members[i].quantity, members->quantity))
        alike[n_alike++] = series[i];
    }
  gf_effect_rows_fill (rows, table, series, n, FALSE);
  if (n_alike == n)
    /* Translators: %s is a subject such as "the odds that “low” is 1". */
    gf_node_add_note (table, _ ("Effects on %s, each with the model’s other predictors fixed."),
                      members->quantity);
  for (guint i = 0; n_alike < n && i < n; i++)
    /* Translators: a model, and a subject such as "the odds that “low” is 1". */
    gf_node_add_note (table, _ ("%s: effects on %s."), gf_model_get_letter (members[i].model->slot),
                      members[i].quantity);
  if (gf_effect_rows_count (rows) > MOST_ROWS)
    gf_node_add_note (table, _ ("Only the first %d rows are listed here."), MOST_ROWS);
  if (n_alike > 1 && context->audience != GF_AUDIENCE_TERMINAL)
    gf_node_add_figure (block, gf_effect_rows_draw (rows, FOREST_PLOT, _ ("Effects in each model"),
                                                    members->measure, alike, n_alike));
  return block;
}

static GfNode *
build_effects (const GfViewContext *context, GError **error)
{
  GfCompared compared = gf_compared_of (context);
  GfViewContext own = *context;
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));
  g_autoptr (GfEffectRows) rows = NULL;
  GfEffectSeries series[GF_MAX_MODELS];

  if (context->audience == GF_AUDIENCE_PROGRAM || !gf_compare_has_effects (context))
    return NULL;
  g_array_set_clear_func (members, clear_member);

  /* A model whose effects cannot be worked out says why on its own page. */
  for (guint i = 0; i < compared.n; i++)
    {
      own.model = compared.models[i];
      if (has_effects (compared.fits[i]) && !add_member (&rows, members, series, own)
          && !gf_progress_check (context->progress, error))
        return NULL;
    }
  return members->len > 1
             ? show_effects (context, rows, (Member *) members->data, series, members->len)
             : NULL;
}

const GfView gf_view_compare_effects = {
  .id = "compare-effects",
  .title = N_ ("Effects in each model"),
  .plots = (const char *const[]){ FOREST_PLOT, NULL },
  .params = (const GfParam *const[]){ GF_EFFECT_PARAMS, NULL },
  .build = build_effects,
};
