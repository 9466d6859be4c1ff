/* A section for each term: what it says, its plot, its means and their comparisons. */
#include "base/gf-format.h"
#include "view/effects/gf-column-controls.h"
#include "view/effects/gf-effect-sentences.h"
#include "view/effects/gf-effects-views.h"
#include "view/fit/gf-fit-views.h"

#include <glib/gi18n.h>

#define ALL_TERMS "(all)"
#define LONG_TABLE 24
#define MOST_TERMS_IN_BRIEF 2
#define MOST_HELD_CONTROLS 30

static const char *const plot_ids[] = { "effect",   "effect-2",  "effect-3",  "effect-4",
                                        "effect-5", "effect-6",  "effect-7",  "effect-8",
                                        "effect-9", "effect-10", "effect-11", "effect-12",
                                        NULL };

#define MOST_TERMS (G_N_ELEMENTS (plot_ids) - 1)

static const GfParam param_term = {
  .id = "term",
  .title = N_ ("Show"),
  .help = N_ ("Show only the effects of the terms that read this column"),
  .type = GF_PARAM_TEXT,
};

static gboolean
reads (const GfEffectTerm *term, const char *column)
{
  for (guint i = 0; i < term->n; i++)
    if (g_strcmp0 (term->columns[i]->name, column) == 0)
      return TRUE;
  return FALSE;
}

static GfNode *
fold_if_long (GfNode *parent, gsize n_rows, const char *title)
{
  return n_rows > LONG_TABLE ? gf_node_add_details (parent, NULL, title) : parent;
}

static gboolean
add_means (GfNode *beside, GfNode *below, const GfEffectsPage *page, const GfEffect *effect,
           GError **error)
{
  return effect->plan.shape != GF_SHAPE_LEVELS
         || gf_effects_add_means (effect->means->n > LONG_TABLE || page->shown->len > 2
                                      ? fold_if_long (below, effect->means->n, _ ("Means"))
                                      : beside,
                                  page, effect, error);
}

/* On paper, a single comparison is in its sentence already. */
static void
add_comparisons (GfNode *beside, GfNode *below, const GfEffectsPage *page, const GPtrArray *effects)
{
  const GfEffect *first = effects->pdata[0];
  gsize n_contrasts = (gsize) first->contrasts->len * effects->len;
  gboolean is_below =
      n_contrasts > LONG_TABLE || (first->plan.shape == GF_SHAPE_LEVELS && page->shown->len <= 2);

  if (first->contrasts->len > 1 || page->context->audience == GF_AUDIENCE_WINDOW)
    gf_effects_page_add_controls (
        page,
        gf_effects_add_contrasts (
            is_below ? fold_if_long (below, n_contrasts, _ ("Comparisons")) : beside, effects),
        &first->plan);
}

/* A paragraph for each estimand, the first opening with the term's test. They join @all too. */
static void
add_sentences (GfNode *parent, const GfEffectsPage *page, const GfEffectTerm *tested,
               const GPtrArray *effects, GString *all)
{
  for (guint e = 0; e == 0 || (effects != NULL && e < effects->len); e++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      if (e == 0 && tested != NULL)
        gf_effect_term_describe (tested, page->effects.fit, page->tests,
                                 page->effects.inference.level, text);
      if (effects != NULL)
        gf_effect_describe (effects->pdata[e], FALSE, text);
      gf_node_add_text (parent, "%s", text->str);
      if (all != NULL)
        g_string_append_printf (all, "%s%s", all->len > 0 ? " " : "", text->str);
    }
}

/* An interaction from the side of the column at @position. */
static gboolean
add_side (GfNode *section, const GfEffectsPage *page, const GfEffectTerm *term, guint position,
          gboolean with_means, GError **error)
{
  const GfGridColumn *column = term->columns[position];
  g_autoptr (GPtrArray) effects = gf_effects_page_compare (
      page, term, position, gf_effects_page_choose_method (page, column), error);
  g_autofree char *others = NULL, *title = NULL;
  GfEffectTerm rest = { 0 };
  GfNode *fold;

  if (effects == NULL)
    return FALSE;
  for (guint i = 0; i < term->n; i++)
    if (i != position)
      rest.columns[rest.n++] = term->columns[i];
  /* Translators: a predictor, and one or two others that it interacts with. */
  title = g_strdup_printf (_ ("%s, at each value of %s"), gf_name_column (column->column),
                           others = gf_effect_term_dup_title (&rest));
  add_sentences (fold = gf_node_add_details (section, NULL, title), page, NULL, effects, NULL);
  if (with_means && !add_means (fold, fold, page, effects->pdata[0], error))
    return FALSE;
  add_comparisons (fold, fold, page, effects);
  return TRUE;
}

/* The main effect of that column. It is in the open, and joins @all, unless that is NULL. */
static gboolean
add_main_effect (GfNode *section, const GfEffectsPage *page, const GfEffectTerm *term,
                 guint position, GString *all, GError **error)
{
  g_autoptr (GPtrArray) effects = gf_effects_page_compare_across (page, term, position, error);
  GfEffectTerm alone = gf_effect_term_pick (term, page->effects.fit, position);
  g_autofree char *title = NULL;
  GfNode *own, *grid;

  if (effects == NULL)
    return FALSE;
  title = gf_effect_dup_across (effects->pdata[0], gf_name_column (alone.columns[0]->column));
  own = (all != NULL ? gf_node_add_section : gf_node_add_details) (section, NULL, title);
  add_sentences (own, page, all != NULL ? &alone : NULL, effects, all);
  if (!add_means (grid = gf_node_add_grid (own), own, page, effects->pdata[0], error))
    return FALSE;
  add_comparisons (grid, page->shown->len > 2 ? own : grid, page, effects);
  return TRUE;
}

static gboolean
add_plot (GfNode *grid, const GfEffectsPage *page, const GfEffectTerm *term, const char *id,
          GError **error)
{
  GfNode *figure;

  if (page->context->audience == GF_AUDIENCE_TERMINAL)
    return TRUE;
  figure = gf_node_add_figure (grid, gf_effects_draw_term (page, term, id, error));
  if (figure != NULL && gf_effects_have_partial_residuals (page->effects.fit, term))
    gf_node_add_control (figure, &gf_param_partial_residuals,
                         gf_options_get_text (page->context->options, &gf_param_partial_residuals));
  return figure != NULL;
}

/* On paper, the table of effects says enough of a straight line, and of one category among the many
 * predictors of a survey. */
static gboolean
is_detail (const GfEffectsPage *page, const GfEffectTerm *term, const GfEffect *effect)
{
  return page->context->audience == GF_AUDIENCE_REPORT && term->n == 1
         && effect->plan.shape != GF_SHAPE_BENT
         && (effect->plan.shape != GF_SHAPE_LEVELS
             || (page->terms->len > MOST_TERMS_IN_BRIEF
                 && !gf_fit_view_is_experiment (page->effects.fit)));
}

/* Where an interaction is in doubt its main effects lead, and its own comparisons are folded. */
static gboolean
add_term (GfNode *block, const GfEffectsPage *page, const GfEffectTerm *term, const char *plot_id,
          GError **error)
{
  g_autoptr (GPtrArray) effects = gf_effects_page_compare (
      page, term, 0, gf_effects_page_choose_method (page, term->columns[0]), error);
  g_autofree char *title = gf_effect_term_dup_title (term);
  g_autoptr (GString) all = g_string_new (NULL);
  gboolean apart = gf_effects_page_reads_apart (page, term);
  gboolean has_levels = term->columns[0]->levels != NULL;
  GfNode *section, *grid;

  if (effects == NULL)
    return FALSE;
  section = (is_detail (page, term, effects->pdata[0]) ? gf_node_add_details
                                                       : gf_node_add_section) (block, NULL, title);
  add_sentences (section, page, term, apart ? NULL : effects, all);
  grid = gf_node_add_grid (section);
  if (!add_plot (grid, page, term, plot_id, error)
      || !add_means (grid, section, page, effects->pdata[0], error))
    return FALSE;
  if (!apart || !has_levels)
    add_comparisons (grid, section, page, effects);
  for (guint i = 0; apart && i < term->n; i++)
    if (!add_main_effect (section, page, term, i, all, error))
      return FALSE;
  for (guint i = !(apart && has_levels); i < term->n; i++)
    if (!add_side (section, page, term, i, i > 0, error))
      return FALSE;
  for (guint i = 0;
       !apart && term->n > 1 && page->context->audience != GF_AUDIENCE_TERMINAL && i < term->n; i++)
    if (!add_main_effect (section, page, term, i, NULL, error))
      return FALSE;
  gf_node_set_sentence (section, "%s", all->str);
  return TRUE;
}

static void
add_term_choice (GfNode *block, const GfEffectsPage *page, const char *chosen)
{
  GfNode *control = gf_node_add_control (block, &param_term, chosen != NULL ? chosen : ALL_TERMS);
  g_autofree char *first =
      /* Translators: %s is a number. */
      g_strdup_printf (_ ("The first %s terms"), gf_format_count (MOST_TERMS).text);

  gf_node_add_choice (control, ALL_TERMS, page->terms->len > MOST_TERMS ? first : _ ("Every term"));
  for (guint i = 0; i < page->effects.grid->n; i++)
    if (!page->effects.grid->columns[i].predictor->only_offset)
      gf_node_add_choice (control, page->effects.grid->columns[i].name,
                          gf_name_column (page->effects.grid->columns[i].column));
}

static void
add_held_values (GfNode *block, const GfEffects *effects)
{
  GfNode *fold = gf_node_add_details (block, NULL, _ ("Values at which predictors are held"));

  for (guint i = 0; effects->grid->n > 1 && i < MIN (effects->grid->n, MOST_HELD_CONTROLS); i++)
    {
      const GfGridColumn *column = &effects->grid->columns[i];
      g_autofree char *title = gf_column_dup_title (column->column);
      guint level;
      GfNode *control;

      if (column->levels == NULL)
        {
          gf_grid_column_add_control (fold, column, &gf_param_at, title,
                                      gf_effects_get_held (effects, column), FALSE);
          continue;
        }
      level = gf_grid_column_get_level (column, effects->options, &gf_param_at, column->n);
      control =
          gf_node_add_column_control (fold, &gf_param_at, column->name, title,
                                      level < column->n ? column->levels[level] : GF_ALL_LEVELS);
      gf_node_add_choice (control, GF_ALL_LEVELS, _ ("All levels equally"));
      for (guint k = 0; k < column->n; k++)
        gf_node_add_choice (control, column->levels[k], NULL);
    }
}

static GfNode *
build_terms (const GfViewContext *context, GError **error)
{
  const char *chosen = gf_options_get_text (context->options, &param_term);
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  guint n = 0;

  if (context->audience == GF_AUDIENCE_PROGRAM || !gf_effects_page_init (&page, context, error)
      || !gf_effects_page_load_tests (&page, error))
    return NULL;
  if (gf_grid_columns_find (page.effects.grid, chosen) == NULL)
    chosen = NULL;
  if (page.terms->len > MOST_TERMS || chosen != NULL)
    add_term_choice (block, &page, chosen);
  for (guint t = 0; t < page.terms->len && n < MOST_TERMS; t++)
    {
      const GfEffectTerm *term = &g_array_index (page.terms, GfEffectTerm, t);

      if ((chosen == NULL || reads (term, chosen))
          && !add_term (block, &page, term, plot_ids[n++], error))
        return NULL;
    }
  if (chosen == NULL && n < page.terms->len)
    /* Translators: two counts. */
    gf_node_add_note (block, _ ("These are the first %s of %s terms."), gf_format_count (n).text,
                      gf_format_count (page.terms->len).text);
  add_held_values (block, &page.effects);
  return g_steal_pointer (&block);
}

const GfView gf_view_term_effects = {
  .id = "term-effects",
  .title = N_ ("Effect of each term"),
  .plots = plot_ids,
  .params =
      (const GfParam *const[]){ GF_EFFECT_PARAMS, &gf_param_partial_residuals, &param_term, NULL },
  .build = build_terms,
};
