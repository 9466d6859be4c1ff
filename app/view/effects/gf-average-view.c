/* Average effects on the response's scale, such as a difference in risk. */
#include "assess/effects/gf-average-effects.h"
#include "base/gf-format.h"
#include "base/gf-subsample.h"
#include "view/effects/gf-effects-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

/* In cells of gradients: for a page that is only looked at, and when they are asked for. */
#define WORK_UNASKED 1e8
#define WORK_ASKED 1.5e9
#define LONG_TABLE 40

static const GfParam param_effects = {
  .id = "effects",
  .title = N_ ("Average effects"),
  .help = N_ ("Give the average change in the mean for each level, and for a step in each number"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

/* Where they would only repeat the table of effects, they are left out unless asked for. */
static gboolean
adds_something (const GfEffectsPage *page)
{
  const GfFit *fit = page->effects.fit;
  gboolean interacts = FALSE;

  for (guint t = 0; t < page->terms->len; t++)
    interacts |= g_array_index (page->terms, GfEffectTerm, t).n > 1;
  return gf_fit_has (fit, GF_TRAIT_TERMS) && !gf_fit_has_median_effects (fit)
         && (interacts || !gf_fit_get_spec (fit)->link->is_identity);
}

static char *
dup_key (const GfAverageEffect *effect, const char *outcome)
{
  const GfGridColumn *column = effect->column;
  GString *key = g_string_new (NULL);

  if (outcome != NULL)
    g_string_printf (key, "%s ~ ", outcome);
  g_string_append (key, column->name);
  if (column->predictor->as_factor)
    g_string_append_printf (key, "[%s]", column->levels[effect->level]);
  return g_string_free (key, FALSE);
}

static char *
dup_name (const GfAverageEffect *effect)
{
  const GfGridColumn *column = effect->column;
  g_autofree char *amount = gf_name_dup_amount (column->column, effect->step);
  g_autofree char *comparison =
      column->levels != NULL ? g_strdup_printf (_ ("%s vs %s"), column->levels[effect->level],
                                                column->levels[effect->against])
                             : g_strdup_printf (_ ("per %s"), amount);

  return gf_name_dup_level (column->column, comparison);
}

static void
add_row (GfNode *table, const GfAverageEffect *effect, const char *outcome)
{
  g_autofree char *key = dup_key (effect, outcome), *name = dup_name (effect);
  GfNode *row = gf_node_add_row (
      table, NULL,
      gf_cell_note (gf_cell_named (key, name),
                    effect->is_partial
                        ? _ ("Rows for which the model cannot estimate this change are left out.")
                        : NULL),
      gf_cell_number (effect->value.se),
      effect->column->levels == NULL ? gf_cell_number (effect->step) : gf_cell_none ());

  gf_effects_add_cells (row, &effect->value);
}

/* A program gets a step of 1 unless it names another, as it does for a coefficient. */
static gboolean
add_rows (GfNode *table, const GfEffectsPage *page, const GfEstimand *estimand, gsize n_rows,
          GError **error)
{
  const GfEffects *effects = &page->effects;
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (GfAverageEffect));
  const char *outcome = estimand->kind == GF_ESTIMAND_CHANCE
                            ? gf_fit_get_response (effects->fit)->levels[estimand->level]
                            : NULL;
  g_auto (GfEstimandWords) words =
      gf_estimand_words_of (effects->fit, estimand, GF_COMPARE_ON_RESPONSE);

  for (guint i = 0; i < effects->grid->n; i++)
    {
      const GfGridColumn *column = &effects->grid->columns[i];
      double step = gf_grid_column_get_number (
          column, effects->options, &gf_param_per,
          page->context->audience == GF_AUDIENCE_PROGRAM ? 1 : column->step);

      if (!column->predictor->only_offset
          && !gf_average_effects_add (list, effects, estimand, column, step, n_rows, error))
        return FALSE;
    }
  if (outcome != NULL)
    gf_node_add_group (table, words.outcome);
  for (guint i = 0; i < list->len; i++)
    add_row (table, &g_array_index (list, GfAverageEffect, i), outcome);
  return TRUE;
}

static GfNode *
add_table (GfNode *block, const GfEffectsPage *page)
{
  const GfEffects *effects = &page->effects;
  g_auto (GfEstimandWords) words =
      gf_estimand_words_of (effects->fit, (GfEstimand *) page->shown->data, GF_COMPARE_ON_RESPONSE);
  g_autofree char *interval = gf_effects_dup_interval_title (effects);
  gsize n_lines = 0;
  GfNode *table;

  for (guint i = 0; i < effects->grid->n; i++)
    n_lines += effects->grid->columns[i].levels != NULL ? effects->grid->columns[i].n - 1 : 1;
  n_lines *= page->shown->len;
  if (n_lines > LONG_TABLE)
    {
      g_autofree char *title =
          g_strdup_printf (_ ("A table of %s effects"), gf_format_count (n_lines).text);

      block = gf_node_add_details (block, NULL, title);
    }
  table = gf_node_add_table (block, "effects", NULL);
  gf_node_add_column (table, "term", "");
  gf_node_add_column (table, "se", NULL);
  gf_node_add_column (table, "step", NULL);
  gf_node_add_column (table, "estimate",
                      gf_fit_is_read_in_medians (effects->fit)
                              && !gf_fit_has (effects->fit, GF_TRAIT_MEDIAN)
                          ? _ ("Difference in means")
                          : words.measure);
  gf_node_add_column (table, "*", interval);
  gf_node_add_column (table, "p", _ ("p"));
  if (words.is_chance)
    gf_node_add_note (table, "%s", _ ("A difference of 0.05 is 5 percentage points."));
  if (gf_fit_has_median_effects (effects->fit))
    gf_node_add_note (table, _ ("They are differences in “%s”."),
                      gf_model_get_response_name (effects->fit));
  if (gf_fit_is (effects->fit, GF_FIT_GROUPED))
    gf_node_add_note (table, "%s", _ ("For a typical group."));
  return table;
}

static GfNode *
build_average (const GfViewContext *context, GError **error)
{
  gboolean asked = gf_options_get_flag (context->options, &param_effects);
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("Average effects"));
  GfSubsample part;
  GfNode *table;
  gsize n_rows;

  if ((!asked && context->audience != GF_AUDIENCE_WINDOW && context->audience != GF_AUDIENCE_REPORT)
      || !gf_effects_page_init (&page, context, error) || (!asked && !adds_something (&page)))
    return NULL;
  n_rows = gf_average_effects_count_rows (&page.effects,
                                          (asked ? WORK_ASKED : WORK_UNASKED) / page.shown->len);
  gf_node_set_caption (block, "%s",
                       _ ("What would change, on average, if one predictor changed in every row"));
  gf_node_explain (block,
                   _ ("Each row is predicted twice, with one predictor changed and the others as "
                      "they are, and the differences are averaged. A step is centred on the row’s "
                      "own value. These are also called average marginal effects."),
                   NULL);
  table = add_table (block, &page);
  for (guint e = 0; e < page.shown->len; e++)
    if (!add_rows (table, &page, &g_array_index (page.shown, GfEstimand, e), n_rows, error))
      return NULL;
  part = gf_subsample_of (gf_fit_get_response (page.effects.fit)->n_rows, n_rows, 0);
  gf_node_add_field (block, "effects_rows", NULL, gf_cell_count (part.n));
  if (part.n < part.n_all)
    gf_node_add_note (table, _ ("Averaged over %s of the rows, taken at random."),
                      gf_format_count (part.n).text);
  return g_steal_pointer (&block);
}

const GfView gf_view_average_effects = {
  .id = "average-effects",
  .title = N_ ("Average effects"),
  .section = "effects",
  .params = (const GfParam *const[]){ GF_EFFECT_PARAMS, &param_effects, NULL },
  .detail = TRUE,
  .build = build_average,
};
