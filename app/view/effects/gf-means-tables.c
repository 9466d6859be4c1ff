/* Tables of adjusted means and of their comparisons; and the same for --means. */
#include "base/gf-format.h"
#include "view/effects/gf-effect-sentences.h"
#include "view/effects/gf-effects-views.h"

#include <glib/gi18n.h>
#include <math.h>

static const GfParam param_means = {
  .id = "means",
  .title = N_ ("Means"),
  .help = N_ ("Give the adjusted means of a category and compare them; “a|b” does so within each "
              "level of b"),
  .type = GF_PARAM_TEXT,
};

/* A GfMarginalMeans for each estimand that is shown, in the cells of the effect. */
static GPtrArray *
list_means (const GfEffectsPage *page, const GfEffect *effect, GError **error)
{
  g_autoptr (GPtrArray) list =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gf_marginal_means_free);

  for (guint e = 0; e < page->shown->len; e++)
    {
      GfMarginalMeans *means = gf_effect_plan_predict (
          &effect->plan, &page->effects, &g_array_index (page->shown, GfEstimand, e), error);

      if (means == NULL)
        return NULL;
      g_ptr_array_add (list, means);
    }
  return g_steal_pointer (&list);
}

static const char *
get_mean_title (const GfEffects *effects)
{
  if (gf_fit_has (effects->fit, GF_TRAIT_BINOMIAL))
    return _ ("Probability");
  return gf_fit_is_read_in_medians (effects->fit) ? _ ("Median") : _ ("Mean");
}

static void
add_mean_columns (GfNode *table, const GfEffectsPage *page, gboolean lettered)
{
  g_autofree char *interval = gf_effects_dup_interval_title (&page->effects);
  const GfFit *fit = page->effects.fit;
  g_auto (GfEstimandWords) words =
      gf_estimand_words_of (fit, (GfEstimand *) page->shown->data, GF_COMPARE_DIFFERENCE);
  g_autofree char *measure =
      gf_effects_dup_with_unit (get_mean_title (&page->effects), words.column);
  g_autofree char *title = gf_effects_dup_range_title (&page->effects, measure);

  if (gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    {
      for (guint k = 0; k < page->shown->len; k++)
        gf_node_add_column (table, NULL, gf_fit_get_response (fit)->levels[k]);
      /* Translators: the response, and "95% interval". */
      gf_node_set_caption (table, _ ("The probability of each level of “%s”, with its %s"),
                           gf_effects_name_response (fit), interval);
    }
  else
    gf_node_add_column (table, NULL, title);
  if (lettered)
    gf_node_add_column (table, NULL, _ ("Letters"));
}

/* A cell would spell out 7e-07, which says no more than 0.00. */
static double
round_chance (double chance)
{
  return round (100 * chance) / 100;
}

static void
add_mean_cells (GfNode *row, const GPtrArray *all, gsize cell)
{
  for (guint e = 0; e < all->len; e++)
    {
      GfCoefficient mean = gf_marginal_means_get (all->pdata[e], cell);

      /* Under separation, how near a mean has come to its limit says nothing. */
      if (mean.state == GF_ESTIMATE_INFINITE)
        mean.estimate = round_chance (mean.estimate);
      if (all->len > 1 && !isnan (mean.estimate))
        gf_node_add_cell (row, isnan (mean.lower)
                                   ? gf_cell_fixed (round_chance (mean.estimate), 2)
                                   : gf_cell_with_range (round_chance (mean.estimate),
                                                         round_chance (mean.lower),
                                                         round_chance (mean.upper), 2));
      else
        gf_node_add_cell (row, gf_effects_make_range (&mean, FALSE));
    }
}

static void
note_averaging (GfNode *table, const GfEffectPlan *plan, const GfMarginalMeans *means)
{
  const GfGridColumn *shown[GF_MOST_TOGETHER] = { plan->column, plan->by[0], plan->by[1] };
  g_autofree char *held = gf_effects_describe_held (means->effects, shown, plan->n_by + 1);

  if (held != NULL)
    gf_node_add_note (table, "%s", held);
  if (means->is_rough)
    gf_node_add_note (table, "%s",
                      _ ("Those levels have so many combinations that an even sample "
                         "of them stands for all."));
}

static char *
dup_means_title (const GfEffects *effects, const GfEffectPlan *plan)
{
  GfEffectTerm term = { plan->n_by + 1, { plan->column, plan->by[0], plan->by[1] } };
  g_autofree char *name = gf_effect_term_dup_title (&term);
  gboolean adjusted = effects->grid->n > term.n;

  /* Translators: these six head a table; %s is a predictor. */
  if (gf_fit_has (effects->fit, GF_TRAIT_BINOMIAL)
      || gf_fit_has (effects->fit, GF_TRAIT_CATEGORIES))
    return g_strdup_printf (
        adjusted ? _ ("Adjusted probabilities by %s") : _ ("Probabilities by %s"), name);
  if (gf_fit_is_read_in_medians (effects->fit))
    return g_strdup_printf (adjusted ? _ ("Adjusted medians by %s") : _ ("Medians by %s"), name);
  return g_strdup_printf (adjusted ? _ ("Adjusted means by %s") : _ ("Means by %s"), name);
}

GfNode *
gf_effects_add_means (GfNode *parent, const GfEffectsPage *page, const GfEffect *effect,
                      GError **error)
{
  const GfEffectPlan *plan = &effect->plan;
  g_autoptr (GPtrArray) all = list_means (page, effect, error);
  g_auto (GStrv) letters =
      plan->method == GF_CONTRASTS_TUKEY && effect->n_levels > 2 && page->compared->len == 1
          ? gf_contrasts_dup_letters (effect->contrasts, effect->means, effect->n_levels)
          : NULL;
  g_autofree char *title = dup_means_title (&page->effects, plan);
  GfNode *table;

  if (all == NULL)
    return NULL;
  table = gf_node_add_table (parent, NULL, title);
  if (page->effects.grid->n > plan->n_by + 1)
    gf_node_set_method (table, _ ("Adjusted values are estimated marginal means: the model’s "
                                  "predictions with other numbers held, at their means unless a "
                                  "table says otherwise, and other categories weighted equally."));
  gf_node_explain (
      table,
      _ ("What the model expects at each level, with other numbers held at their means "
         "and other categories weighted equally. They are also called estimated "
         "marginal means, or least-squares means."),
      NULL);
  gf_node_add_column (table, NULL, gf_name_column (plan->column->column));
  add_mean_columns (table, page, letters != NULL);
  for (gsize cell = 0; cell < effect->means->n; cell++)
    {
      g_autofree char *stratum = gf_effect_dup_stratum (plan, cell / effect->n_levels);
      g_autofree char *name = gf_grid_column_dup_value (plan->column, cell % effect->n_levels);
      GfNode *row;

      if (stratum != NULL && cell % effect->n_levels == 0)
        gf_node_add_group (table, stratum);
      add_mean_cells (row = gf_node_add_row (table, NULL, gf_cell_text (name)), all, cell);
      if (letters != NULL)
        gf_node_add_cell (row, gf_cell_text (letters[cell]));
    }
  if (letters != NULL)
    gf_node_add_note (table, "%s",
                      plan->n_by > 0 ? _ ("Under each heading, levels that share a letter do not "
                                          "clearly differ, by Tukey’s method.")
                                     : _ ("Levels that share a letter do not clearly differ, by "
                                          "Tukey’s method."));
  note_averaging (table, plan, all->pdata[0]);
  return table;
}

static void
add_contrast_rows (GfNode *table, const GfEffect *effect, gboolean in_groups)
{
  for (guint i = 0; i < effect->contrasts->len; i++)
    {
      const GfContrast *contrast = &g_array_index (effect->contrasts, GfContrast, i);
      g_autofree char *stratum = gf_effect_dup_stratum (&effect->plan, contrast->stratum);
      g_autofree char *comparison = gf_effect_dup_comparison (effect, i);
      g_autofree char *sentence = gf_effect_dup_sentence (effect, i);
      GfCoefficient value = gf_effect_express (effect, i);
      GfNode *row;

      if (stratum != NULL && in_groups && (i == 0 || contrast[-1].stratum != contrast->stratum))
        gf_node_add_group (table, stratum);
      row = gf_node_add_row (table, NULL,
                             gf_cell_text (stratum != NULL && !in_groups ? stratum : comparison));
      gf_node_add_cell (row,
                        gf_effects_make_range (&value, effect->plan.scale == GF_COMPARE_RATIO));
      gf_node_add_cell (row, isnan (value.p) ? gf_cell_none () : gf_cell_p_value (value.p));
      gf_node_set_sentence (row, "%s", sentence);
    }
}

GfNode *
gf_effects_add_contrasts (GfNode *parent, const GPtrArray *effects)
{
  const GfEffect *first = effects->pdata[0];
  const GfEffectPlan *plan = &first->plan;
  const GfFit *fit = first->means->effects->fit;
  g_auto (GfEstimandWords) words = gf_estimand_words_of (fit, &plan->estimand, plan->scale);
  g_autofree char *measure = gf_effects_dup_with_unit (
      words.measure, plan->scale != GF_COMPARE_RATIO ? words.column : NULL);
  g_autofree char *heading = gf_effects_dup_range_title (first->means->effects, measure);
  g_autofree char *comparison = gf_effect_dup_comparison (first, 0);
  gboolean one_each = plan->n_by > 0 && first->n_levels == 2;
  g_autofree char *pair = gf_name_dup_level (plan->column->column, comparison);
  /* Translators: heads a table; %s is a predictor. */
  g_autofree char *name = g_strdup_printf (_ ("Comparisons for %s"),
                                           one_each ? pair : gf_name_column (plan->column->column));
  g_autofree char *title = gf_effect_dup_across (first, name);
  GfNode *table = gf_node_add_table (parent, NULL, title);

  gf_node_add_column (table, NULL, one_each ? "" : gf_name_column (plan->column->column));
  gf_node_add_column (table, NULL, heading);
  gf_node_add_column (table, NULL, _ ("p"));
  for (guint e = 0; e < effects->len; e++)
    {
      g_auto (GfEstimandWords) own = gf_estimand_words_of (
          fit, &((const GfEffect *) effects->pdata[e])->plan.estimand, plan->scale);

      if (effects->len > 1)
        gf_node_add_group (table, own.outcome);
      add_contrast_rows (table, effects->pdata[e], !one_each);
    }
  if (first->n_levels > 2)
    gf_node_set_method (table,
                        plan->method == GF_CONTRASTS_TUKEY
                            ? _ ("Pairs of levels were compared by Tukey’s method.")
                            : _ ("Levels were compared with a control by Dunnett’s method."));
  if (first->n_levels > 2)
    gf_node_add_note (
        table, "%s",
        plan->method == GF_CONTRASTS_TUKEY
            ? _ ("Intervals and p-values allow for comparing all pairs, by Tukey’s method.")
            : _ ("Intervals and p-values allow for comparing each level with the control, by "
                 "Dunnett’s method."));
  return table;
}

/* "b ~ low | b1": any level of the response, @name, and the stratum. Not for people. */
static char *
dup_key_name (const GfEffect *effect, const GfEstimand *estimand, const char *name, gsize stratum)
{
  const GfEffectPlan *plan = &effect->plan;
  GString *text = g_string_new (NULL);

  if (estimand->kind != GF_ESTIMAND_MEAN && !estimand->at_every_level)
    g_string_printf (text, "%s ~ ",
                     gf_fit_get_response (effect->means->effects->fit)->levels[estimand->level]);
  g_string_append (text, name);
  for (guint b = 0; b < plan->n_by; b++)
    {
      guint place = gf_effect_plan_get_place (plan, stratum, b);

      g_string_append (text, " | ");
      g_string_append (text, plan->by[b]->levels != NULL
                                 ? plan->by[b]->levels[place]
                                 : gf_format_exact (plan->by[b]->values[place]).text);
    }
  return g_string_free (text, FALSE);
}

static GfNode *
add_keyed_table (GfNode *block, const char *key, const char *const *columns)
{
  GfNode *table = gf_node_add_table (block, key, NULL);

  for (; *columns != NULL; columns++)
    gf_node_add_column (table, *columns, NULL);
  return table;
}

static char *
dup_key_value (const GfEffect *effect, guint level)
{
  const GfEffectPlan *plan = &effect->plan;

  return g_strdup (plan->shape == GF_SHAPE_LEVELS ? plan->column->levels[level]
                                                  : gf_format_exact (plan->ends[level]).text);
}

static void
key_means (GfNode *block, const GfEffect *effect, const GPtrArray *all)
{
  GfNode *table = add_keyed_table (
      block, "means", (const char *const[]){ "name", "estimate", "*", "letters", NULL });
  g_auto (GStrv) letters =
      effect->plan.method == GF_CONTRASTS_TUKEY && all->len == 1
          ? gf_contrasts_dup_letters (effect->contrasts, effect->means, effect->n_levels)
          : NULL;

  for (guint e = 0; e < all->len; e++)
    for (gsize cell = 0; cell < effect->means->n; cell++)
      {
        const GfMarginalMeans *means = all->pdata[e];
        GfCoefficient mean = gf_marginal_means_get (means, cell);
        g_autofree char *value = dup_key_value (effect, cell % effect->n_levels);
        g_autofree char *name =
            dup_key_name (effect, &means->estimand, value, cell / effect->n_levels);

        gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_number (mean.estimate),
                         gf_cell_interval (mean.lower, mean.upper),
                         gf_cell_text (letters != NULL ? letters[cell] : NULL));
      }
}

static void
key_contrasts (GfNode *table, const GfEffect *effect)
{
  for (guint i = 0; i < effect->contrasts->len; i++)
    {
      const GfContrast *contrast = &g_array_index (effect->contrasts, GfContrast, i);
      const GfCoefficient *c = &contrast->value;
      g_autofree char *one = dup_key_value (effect, contrast->level);
      g_autofree char *other = dup_key_value (effect, contrast->against);
      g_autofree char *pair = g_strconcat (one, " - ", other, NULL);
      g_autofree char *name =
          dup_key_name (effect, &effect->plan.estimand, pair, contrast->stratum);

      gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_number (c->estimate),
                       gf_cell_number (c->se), gf_cell_interval (c->lower, c->upper),
                       gf_cell_number (c->df), gf_cell_p_value (c->p));
    }
}

static gboolean
add_for_programs (GfNode *block, const GfEffectsPage *page, GPtrArray *effects, GError **error)
{
  g_autoptr (GPtrArray) all = list_means (page, effects->pdata[0], error);
  GfNode *table;

  if (all == NULL)
    return FALSE;
  key_means (block, effects->pdata[0], all);
  table = add_keyed_table (block, "contrasts",
                           (const char *const[]){ "name", "estimate", "se", "*", "df", "p", NULL });
  for (guint e = 0; e < effects->len; e++)
    key_contrasts (table, effects->pdata[e]);
  return TRUE;
}

/* A column that only another model reads is no error. */
static gboolean
parse_means (const GfEffectsPage *page, const char *text, GfEffectTerm *term, GError **error)
{
  g_auto (GStrv) names = g_strsplit (text, "|", GF_MOST_TOGETHER);

  for (char **name = names; *name != NULL; name++)
    {
      const GfColumn *column = gf_table_find (page->context->table, g_strstrip (*name), error);
      const GfGridColumn *found =
          column != NULL ? gf_grid_columns_find (page->effects.grid, gf_column_get_name (column))
                         : NULL;

      if (found == NULL || found->n < 2)
        return FALSE;
      if (found != term->columns[0] && found != term->columns[1])
        term->columns[term->n++] = found;
    }
  return term->n > 0;
}

/* The window has them all, term by term. */
static GfNode *
build_means (const GfViewContext *context, GError **error)
{
  const char *text = gf_options_get_text (context->options, &param_means);
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GfNode) block = NULL;
  g_autoptr (GPtrArray) effects = NULL;
  g_autofree char *title = NULL;
  GfEffectTerm term = { 0 };

  if (text == NULL || context->audience == GF_AUDIENCE_WINDOW
      || !gf_effects_page_init (&page, context, error) || !parse_means (&page, text, &term, error))
    return NULL;
  effects = gf_effects_page_compare (
      &page, &term, 0,
      g_strcmp0 (gf_options_get_text (context->options, &gf_param_comparisons), "dunnett") == 0
          ? GF_CONTRASTS_DUNNETT
          : GF_CONTRASTS_TUKEY,
      error);
  if (effects == NULL)
    return NULL;
  block = gf_node_new (NULL, title = gf_effect_term_dup_title (&term));
  if (context->audience == GF_AUDIENCE_PROGRAM)
    return add_for_programs (block, &page, effects, error) ? g_steal_pointer (&block) : NULL;
  if (term.columns[0]->levels != NULL
      && gf_effects_add_means (block, &page, effects->pdata[0], error) == NULL)
    return NULL;
  gf_effects_add_contrasts (block, effects);
  return g_steal_pointer (&block);
}

const GfView gf_view_means = {
  .id = "means",
  .title = N_ ("Means that were asked for"),
  .section = "means",
  .params = (const GfParam *const[]){ GF_EFFECT_PARAMS, &param_means, NULL },
  .build = build_means,
};
