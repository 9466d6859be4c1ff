/* A section for each term: what it says, its plot, its means and their comparisons. */
#include "assess/fit/gf-terms.h"
#include "base/gf-format.h"
#include "view/effects/gf-column-controls.h"
#include "view/effects/gf-effect-sentences.h"
#include "view/effects/gf-effects-views.h"

#include <glib/gi18n.h>

#define ALL_TERMS "(all)"
#define LONG_TABLE 24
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

/* The first table stands beside the plot. */
static gboolean
add_tables (GfNode *beside, GfNode *below, const GfEffectsPage *page, const GPtrArray *effects,
            GError **error)
{
  const GfEffect *first = effects->pdata[0];
  gsize n_contrasts = (gsize) first->contrasts->len * effects->len;
  gboolean with_means = first->plan.shape == GF_SHAPE_LEVELS;

  if (with_means
      && !gf_effects_add_means (first->means->n > LONG_TABLE || page->shown->len > 2
                                    ? fold_if_long (below, first->means->n, _ ("Means"))
                                    : beside,
                                page, first, error))
    return FALSE;
  gf_effects_page_add_controls (
      page,
      gf_effects_add_contrasts (n_contrasts > LONG_TABLE || (with_means && page->shown->len <= 2)
                                    ? fold_if_long (below, n_contrasts, _ ("Comparisons"))
                                    : beside,
                                effects),
      &first->plan);
  return TRUE;
}

static char *
dup_fold_title (const GfEffectTerm *term, guint position, gboolean averaged)
{
  GfEffectTerm rest = { 0 };
  g_autofree char *others = NULL;

  for (guint i = 0; i < term->n; i++)
    if (i != position)
      rest.columns[rest.n++] = term->columns[i];
  others = gf_effect_term_dup_title (&rest);
  /* Translators: a predictor, and one or two others that it interacts with. */
  return g_strdup_printf (averaged ? _ ("%s, averaged over %s") : _ ("%s, at each value of %s"),
                          gf_name_column (term->columns[position]->column), others);
}

/* Another way to read an interaction: from the side of the column at @position, or with that alone.
 */
static gboolean
add_reading (GfNode *section, const GfEffectsPage *page, const GfEffectTerm *term, guint position,
             gboolean averaged, GError **error)
{
  const GfGridColumn *column = term->columns[position];
  g_autoptr (GPtrArray) effects = gf_effects_page_compare (
      page, averaged ? &(GfEffectTerm){ 1, { column } } : term, averaged ? 0 : position,
      gf_effects_page_choose_method (page, column), error);
  g_autofree char *title = dup_fold_title (term, position, averaged);
  g_autoptr (GString) text = g_string_new (NULL);
  GfNode *fold;

  if (effects == NULL)
    return FALSE;
  fold = gf_node_add_details (section, NULL, title);
  for (guint e = 0; e < effects->len; e++)
    gf_effect_describe (effects->pdata[e], FALSE, text);
  gf_node_add_text (fold, "%s", text->str);
  return add_tables (fold, fold, page, effects, error);
}

static gboolean
add_other_readings (GfNode *section, const GfEffectsPage *page, const GfEffectTerm *term,
                    GError **error)
{
  for (guint i = 1; i < term->n; i++)
    if (!add_reading (section, page, term, i, FALSE, error))
      return FALSE;
  for (guint i = 0; term->n > 1 && page->context->audience != GF_AUDIENCE_TERMINAL && i < term->n;
       i++)
    if (term->columns[i == 0]->levels != NULL && !add_reading (section, page, term, i, TRUE, error))
      return FALSE;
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
  if (figure != NULL && gf_effects_have_partial_residuals (page->effects.fit))
    gf_node_add_control (figure, &gf_param_partial_residuals,
                         gf_options_get_text (page->context->options, &gf_param_partial_residuals));
  return figure != NULL;
}

static gboolean
add_term (GfNode *block, const GfEffectsPage *page, const GfEffectTerm *term,
          const GfTestResult *tests, const char *plot_id, GError **error)
{
  g_autoptr (GPtrArray) effects = gf_effects_page_compare (
      page, term, 0, gf_effects_page_choose_method (page, term->columns[0]), error);
  g_autofree char *title = gf_effect_term_dup_title (term);
  g_autoptr (GString) text = g_string_new (NULL);
  GfNode *section, *grid;

  if (effects == NULL)
    return FALSE;
  gf_effect_term_describe (term, page->effects.fit,
                           tests != NULL && term->tested >= 0 ? &tests[term->tested] : NULL,
                           page->effects.inference.level, text);
  for (guint e = 0; e < effects->len; e++)
    gf_effect_describe (effects->pdata[e], FALSE, text);
  section = gf_node_set_sentence (gf_node_add_section (block, NULL, title), "%s", text->str);
  gf_node_add_text (section, "%s", text->str);
  grid = gf_node_add_grid (section);
  return add_plot (grid, page, term, plot_id, error)
         && add_tables (grid, section, page, effects, error)
         && add_other_readings (section, page, term, error);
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
  GfNode *fold = gf_node_add_details (block, NULL, _ ("Values at which numbers are held"));

  for (guint i = 0, n = 0; effects->grid->n > 1 && i < effects->grid->n && n < MOST_HELD_CONTROLS;
       i++)
    if (effects->grid->columns[i].levels == NULL)
      {
        const GfGridColumn *column = &effects->grid->columns[i];
        g_autofree char *title = gf_column_dup_title (column->column);

        gf_grid_column_add_control (fold, column, &gf_param_at, title,
                                    gf_effects_get_held (effects, column), FALSE);
        n++;
      }
}

/* Only a term with several coefficients has a test that says more than its one comparison. */
static gboolean
needs_tests (const GfEffectsPage *page)
{
  return gf_fit_has (page->effects.fit, GF_TRAIT_TERMS)
         && (gf_fit_get_summary (page->effects.fit)->n_coefficients > page->terms->len + 1
             || page->compared->len > 1);
}

static GfNode *
build_terms (const GfViewContext *context, GError **error)
{
  const char *chosen = gf_options_get_text (context->options, &param_term);
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  const GfTestResult *tests = NULL;
  guint n = 0;

  if (context->audience == GF_AUDIENCE_PROGRAM || !gf_effects_page_init (&page, context, error)
      || (needs_tests (&page)
          && (tests = gf_fit_get_term_tests (page.effects.fit, context->progress, error)) == NULL))
    return NULL;
  if (gf_grid_columns_find (page.effects.grid, chosen) == NULL)
    chosen = NULL;
  if (page.terms->len > MOST_TERMS || chosen != NULL)
    add_term_choice (block, &page, chosen);
  for (guint t = 0; t < page.terms->len && n < MOST_TERMS; t++)
    {
      const GfEffectTerm *term = &g_array_index (page.terms, GfEffectTerm, t);

      if ((chosen == NULL || reads (term, chosen))
          && !add_term (block, &page, term, tests, plot_ids[n++], error))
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
