/* Every effect in one table, with the crude ones beside it, and as a forest plot. */
#include "base/gf-format.h"
#include "view/effects/gf-effect-rows.h"
#include "view/effects/gf-effect-sentences.h"

#include <glib/gi18n.h>
#include <math.h>

#define FOREST_PLOT "effects"
#define MOST_BRIEF_ROWS 9
#define WORK_OF_TESTS 3e5 /* In rows times coefficients times terms. */
#define MOST_BRIEF_TERMS 2

/* Returns how many there are. */
static guint
list_series (const GfEffectsPage *page, gboolean with_crude, GfEffectSeries series[2])
{
  gboolean is_ratio = gf_effects_page_has_ratios (page);

  series[0] = (GfEffectSeries){ _ ("Crude"), GF_COLOUR_NEUTRAL, is_ratio, TRUE, 1 };
  series[with_crude] = (GfEffectSeries){ with_crude ? _ ("Adjusted") : NULL,
                                         gf_colour_series (page->context->model->slot), is_ratio };
  return 1 + with_crude;
}

static GfNode *
show_table (GfNode *parent, const GfEffectsPage *page, const GfEffectRows *rows,
            gboolean with_crude)
{
  g_autofree char *measure = gf_effects_page_dup_measure (page);
  GfNode *table = gf_effect_rows_add_table (rows, parent, with_crude ? measure : "");
  GfEffectSeries series[2];
  guint n = list_series (page, with_crude, series);

  for (guint k = 0; k < n; k++)
    {
      g_autofree char *title =
          gf_effects_dup_range_title (&page->effects, with_crude ? series[k].title : measure);

      gf_node_add_column (table, NULL, title);
      gf_node_add_column (table, NULL, _ ("p"));
    }
  gf_effect_rows_fill (rows, table, series, n, TRUE);
  return table;
}

static void
add_notes (GfNode *table, const GfEffectsPage *page, gboolean with_crude)
{
  const GfEffects *effects = &page->effects;
  const GfEstimand *estimand = (GfEstimand *) page->compared->data;
  GfComparisonScale scale = gf_estimand_get_scale (estimand, effects->fit);
  gboolean is_linear =
      scale != GF_COMPARE_ON_RESPONSE && gf_estimand_is_additive (estimand, effects->fit);
  g_autoptr (GfOptions) if_asked =
      gf_options_with (effects->options, gf_param_intervals.id, "profile");

  gf_node_add_note (table, "%s %s", gf_effects_get_caveat (effects),
                    _ ("Intervals and p-values are not adjusted for multiple comparisons."));
  if (!is_linear && page->terms->len > 1)
    gf_node_add_note (table, "%s",
                      _ ("In this model the size of an effect depends on the other predictors. "
                         "They are held as each term’s plot says."));
  if (with_crude)
    gf_node_add_note (
        table, "%s",
        _ ("A crude estimate comes from a model with that term alone, on the same rows."));
  if (is_linear && gf_fit_uses_profile_intervals (effects->fit, effects->options))
    gf_node_add_note (table, "%s", _ ("The intervals are from the profile likelihood."));
  if (page->terms->len > 1)
    gf_node_add_control (table, &gf_param_crude, with_crude ? "true" : "false");
  if (is_linear && gf_fit_uses_profile_intervals (effects->fit, if_asked))
    gf_node_add_control (table, &gf_param_intervals,
                         gf_options_get_text (effects->options, &gf_param_intervals));
}

static GfNode *
build_table (const GfViewContext *context, GError **error)
{
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GfEffectRows) rows = NULL;
  g_autofree char *measure = NULL, *quantity = NULL, *title = NULL;
  gboolean with_crude;
  GfEffectSeries series[2];
  GfNode *block, *place;

  if (context->audience == GF_AUDIENCE_PROGRAM || !gf_effects_page_init (&page, context, error))
    return NULL;
  with_crude = page.terms->len > 1 && gf_options_get_flag (context->options, &gf_param_crude);
  if ((rows = gf_effect_rows_new (&page, with_crude, G_MAXINT, error)) == NULL)
    return NULL;
  measure = gf_effects_page_dup_measure (&page);
  quantity = gf_effects_page_dup_quantity (&page);

  /* Translators: heads a table; %s is a subject such as "the odds that “low” is 1". */
  title = g_strdup_printf (_ ("Effects on %s"), quantity);
  place = block =
      gf_node_new (NULL, context->audience == GF_AUDIENCE_REPORT ? title : _ ("All the effects"));
  if (context->audience != GF_AUDIENCE_REPORT && page.compared->len == 1)
    /* Translators: under a heading; %s is a subject such as "the odds that “low” is 1". */
    gf_node_set_caption (block, _ ("What changes: %s"), quantity);
  if (gf_effect_rows_count (rows) > GF_MOST_IN_FOREST && context->audience == GF_AUDIENCE_WINDOW)
    {
      g_autofree char *fold = g_strdup_printf (
          _ ("A table of %s effects"), gf_format_count (gf_effect_rows_count_effects (rows)).text);

      place = gf_node_add_details (block, NULL, fold);
    }
  place = gf_node_add_grid (place);
  add_notes (show_table (place, &page, rows, with_crude), &page, with_crude);
  if (context->audience != GF_AUDIENCE_TERMINAL)
    gf_node_add_figure (place,
                        gf_effect_rows_draw (rows, FOREST_PLOT, _ ("Effects side by side"), measure,
                                             series, list_series (&page, with_crude, series)));
  return block;
}

const GfView gf_view_effect_table = {
  .id = "effect-table",
  .title = N_ ("All the effects"),
  .plots = (const char *const[]){ FOREST_PLOT, NULL },
  .params = (const GfParam *const[]){ GF_EFFECT_PARAMS, &gf_param_crude, NULL },
  .build = build_table,
};

/* Of a response's levels, the one in which the term shows most clearly. */
static const GfEffect *
find_clearest (const GPtrArray *effects)
{
  const GfEffect *clearest = effects->pdata[0];
  double most = 0;

  for (guint e = 0; e < effects->len; e++)
    {
      const GArray *contrasts = ((const GfEffect *) effects->pdata[e])->contrasts;

      for (guint i = 0; i < contrasts->len; i++)
        if (fabs (g_array_index (contrasts, GfContrast, i).value.statistic) > most)
          {
            most = fabs (g_array_index (contrasts, GfContrast, i).value.statistic);
            clearest = effects->pdata[e];
          }
    }
  return clearest;
}

/* Takes over @effects, which is NULL after an error. */
static gboolean
add_paragraph (GfNode *parent, const GfEffectsPage *page, const GfEffectTerm *term,
               GPtrArray *effects, GString *text)
{
  if (effects == NULL)
    return FALSE;
  gf_effect_term_describe (term, page->effects.fit, page->tests, page->effects.inference.level,
                           text);
  gf_effect_describe (find_clearest (effects), TRUE, text);
  gf_node_add_text (parent, "%s", text->str);
  g_string_truncate (text, 0);
  g_ptr_array_unref (effects);
  return TRUE;
}

/* Tests are quoted only where they take little refitting, since the first plot waits. */
static gboolean
add_brief_sentences (GfNode *parent, GfEffectsPage *page, GError **error)
{
  const GfFit *fit = page->effects.fit;
  g_autoptr (GString) text = g_string_new (NULL);

  if ((gf_fit_has (fit, GF_TRAIT_INDEPENDENT) || gf_fit_is (fit, GF_FIT_RESTRICTED))
      && (double) gf_fit_get_response (fit)->n_rows * gf_fit_get_size (fit) * page->terms->len
             <= WORK_OF_TESTS
      && !gf_effects_page_load_tests (page, error))
    return FALSE;
  gf_effect_terms_rank (page->terms);
  for (guint t = 0, n_said = 0; t < page->terms->len && n_said < MOST_BRIEF_TERMS; t++)
    {
      const GfEffectTerm *term = &g_array_index (page->terms, GfEffectTerm, t);
      gboolean apart = gf_effects_page_reads_apart (page, term);

      if (apart)
        gf_effect_term_describe (term, fit, page->tests, page->effects.inference.level, text);
      for (guint i = 0; i < (apart ? term->n : 1); i++, n_said++)
        {
          GfEffectTerm said = apart ? gf_effect_term_pick (term, fit, i) : *term;

          if (!add_paragraph (parent, page, &said,
                              apart ? gf_effects_page_compare_across (page, term, i, error)
                                    : gf_effects_page_compare (
                                        page, term, 0,
                                        gf_effects_page_choose_method (page, term->columns[0]),
                                        error),
                              text))
            return FALSE;
        }
    }
  gf_node_add_note (parent, "%s", gf_effects_get_caveat (&page->effects));
  return TRUE;
}

gboolean
gf_effects_add_brief (GfNode *parent, const GfViewContext *context, GError **error)
{
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GfEffectRows) rows = NULL;
  g_autoptr (GError) failure = NULL;
  GfNode *shown;

  if (!gf_effects_page_init (&page, context, &failure))
    {
      if (failure == NULL)
        return TRUE;
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (context->audience == GF_AUDIENCE_WINDOW)
    {
      if ((rows = gf_effect_rows_new (&page, FALSE, MOST_BRIEF_ROWS, error)) == NULL)
        return FALSE;
      shown = show_table (parent, &page, rows, FALSE);
      if (gf_effect_rows_count (rows) > MOST_BRIEF_ROWS)
        gf_node_add_note (shown, "%s",
                          _ ("These are the first rows; the Effects page has them all."));
    }
  if (!add_brief_sentences (parent, &page, error))
    return FALSE;
  gf_node_add_button (parent, _ ("Open Effects"), "win.show-page",
                      gf_page_registry[GF_PAGE_EFFECTS].id);
  return TRUE;
}
