/* Every effect in one table, with the crude ones beside it, and as a forest plot. */
#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/effects/gf-effect-sentences.h"
#include "view/effects/gf-effects-views.h"

#include <glib/gi18n.h>
#include <math.h>

#define FOREST_PLOT "effects"
#define MOST_IN_FOREST 60
#define MOST_BRIEF_ROWS 9
#define WORK_OF_TESTS 3e5 /* In rows times coefficients times terms. */
#define MOST_DECIMALS 6
#define MOST_BRIEF_TERMS 2
#define MOST_CROSSED_ROWS 60

typedef enum
{
  ROW_EFFECT,
  ROW_REFERENCE,
  ROW_HEADING, /* Of a category's levels, or of an interaction's settings. */
  ROW_GROUP,   /* Of all that is about one level of the response. */
} RowKind;

typedef struct
{
  RowKind kind;
  char *name, *sentence;
  GfCoefficient adjusted, crude;
  gboolean is_inner;
  GfLevelCount count; /* 0 unless the row is a level. */
} Row;

typedef struct
{
  const GfEffectsPage *page;
  GArray *rows;
  gboolean with_crude;
  guint most; /* Rows: no term is begun once there are so many. */
  gboolean has_counts;
} Table;

static void
clear_row (gpointer row)
{
  g_free (((Row *) row)->name);
  g_free (((Row *) row)->sentence);
}

static Table
make_table (const GfEffectsPage *page, gboolean with_crude, guint most)
{
  Table self = { page, g_array_new (FALSE, FALSE, sizeof (Row)), with_crude, most };

  g_array_set_clear_func (self.rows, clear_row);
  return self;
}

static void
clear_table (Table *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Table, clear_table)

/* Under an interaction, a comparison heads its value in each stratum. */
static void
add_row (Table *self, const GfEffect *effect, const GfEffect *crude, guint index)
{
  gsize place = g_array_index (effect->contrasts, GfContrast, index).stratum;
  g_autofree char *comparison = gf_effect_dup_comparison (effect, index);
  g_autofree char *name = gf_name_dup_level (effect->plan.column->column, comparison);
  g_autofree char *stratum = gf_effect_dup_stratum (&effect->plan, place);
  /* Translators: names a row of a table; %s is a setting such as "class = first". */
  Row row = { ROW_EFFECT,
              stratum != NULL ? g_strdup_printf (_ ("at %s"), stratum) : g_strdup (name),
              gf_effect_dup_sentence (effect, index),
              gf_effect_express (effect, index),
              { NULL, 0, GF_ESTIMATE_ALIASED, NAN, NAN, NAN, NAN, NAN, NAN, NAN },
              stratum != NULL };

  if (stratum != NULL && place == 0)
    g_array_append_vals (self->rows, &(Row){ ROW_HEADING, g_strdup (name) }, 1);
  if (crude != NULL)
    row.crude = gf_effect_express (crude, index);
  g_array_append_val (self->rows, row);
}

/* As journals have a category: its name, then every level with its counts. */
static void
add_levels (Table *self, const GfEffect *effect, const GfEffect *crude)
{
  const GfGridColumn *column = effect->plan.column;
  g_autofree GfLevelCount *counts = gf_grid_column_count_levels (column, self->page->effects.fit);

  self->has_counts = TRUE;
  g_array_append_vals (self->rows,
                       &(Row){ ROW_HEADING, g_strdup (gf_name_column (column->column)) }, 1);
  for (guint level = 0; level < column->n; level++)
    {
      Row *row;

      if (level == effect->plan.control)
        g_array_append_vals (self->rows, &(Row){ ROW_REFERENCE }, 1);
      else
        add_row (self, effect, crude, level - (level > effect->plan.control));
      row = &g_array_index (self->rows, Row, self->rows->len - 1);
      g_free (row->name);
      row->name = gf_grid_column_dup_value (column, level);
      row->is_inner = TRUE;
      row->count = counts[level];
    }
}

/* @alone is the term's own model; NULL if that is not wanted, or could not be fitted. */
static gboolean
add_effect (Table *self, GfEffectPlan plan, const GfEffects *alone, GError **error)
{
  g_autoptr (GfEffect) effect = NULL, crude = NULL;

  if (!gf_effect_plan (&plan, &self->page->effects, error)
      || (effect = gf_effect_new (&self->page->effects, &plan, error)) == NULL
      || (alone != NULL && (crude = gf_effect_new (alone, &plan, error)) == NULL))
    return FALSE;
  if (plan.shape == GF_SHAPE_LEVELS && plan.n_by == 0 && self->most > MOST_BRIEF_ROWS)
    {
      add_levels (self, effect, crude);
      return TRUE;
    }
  for (guint first = 0; first + 1 < effect->n_levels; first++)
    for (guint i = first; i < effect->contrasts->len && self->rows->len <= self->most;
         i += effect->n_levels - 1)
      add_row (self, effect, crude, i);
  return TRUE;
}

/* An interaction is given from each side, unless that takes very many rows. */
static gboolean
add_term (Table *self, const GfEffectTerm *term, const GfEstimand *estimand, GError **error)
{
  const GfEffects *effects = &self->page->effects;
  const char *names[GF_MOST_TOGETHER + 1] = { NULL };
  g_autoptr (GfFit) fit = NULL;
  GfEffects alone;
  gboolean has_crude = FALSE;
  gsize n_cells = 1;

  for (guint i = 0; i < term->n; i++)
    {
      names[i] = term->columns[i]->name;
      n_cells *= term->columns[i]->n;
    }
  if (self->with_crude && (fit = gf_fit_new_crude (effects->fit, names, effects->progress, NULL)))
    has_crude = gf_fit_is (fit, GF_FIT_CONVERGED)
                && gf_effects_init (&alone, fit, effects->options, effects->progress, NULL)
                && gf_grid_columns_find (alone.grid, names[0]) != NULL;
  for (guint i = 0;
       i < (n_cells > MOST_CROSSED_ROWS ? 1 : term->n) && self->rows->len <= self->most; i++)
    if (!add_effect (self, gf_effect_plan_of (term, i, *estimand, GF_CONTRASTS_PLAIN),
                     has_crude ? &alone : NULL, error))
      return FALSE;
  return TRUE;
}

static GfEstimandWords
get_words (const GfEffectsPage *page, guint index)
{
  const GfEstimand *estimand = &g_array_index (page->compared, GfEstimand, index);

  return gf_estimand_words_of (page->effects.fit, estimand,
                               gf_estimand_get_scale (estimand, page->effects.fit));
}

static gboolean
fill (Table *self, GError **error)
{
  const GfEffectsPage *page = self->page;

  for (guint e = 0; e < page->compared->len && self->rows->len <= self->most; e++)
    {
      g_auto (GfEstimandWords) words = get_words (page, e);

      if (page->compared->len > 1)
        g_array_append_vals (self->rows, &(Row){ ROW_GROUP, g_strdup (words.outcome) }, 1);
      for (guint t = 0; t < page->terms->len && self->rows->len <= self->most; t++)
        if (!add_term (self, &g_array_index (page->terms, GfEffectTerm, t),
                       &g_array_index (page->compared, GfEstimand, e), error))
          return FALSE;
    }
  return TRUE;
}

static char *
dup_measure_title (const GfEffectsPage *page)
{
  g_auto (GfEstimandWords) words = get_words (page, 0);
  const char *unit = words.column != NULL ? gf_column_get_unit (words.column) : NULL;

  return unit != NULL
                 && gf_estimand_get_scale ((GfEstimand *) page->compared->data, page->effects.fit)
                        != GF_COMPARE_RATIO
             ? g_strdup_printf ("%s (%s)", words.measure, unit)
             : g_strdup (words.measure);
}

static gboolean
has_ratios (const GfEffectsPage *page)
{
  return gf_estimand_get_scale ((GfEstimand *) page->compared->data, page->effects.fit)
         == GF_COMPARE_RATIO;
}

/* Three digits of the interval's width; for a ratio, two decimals unless it is very narrow. */
static void
add_cells (GfNode *line, const Table *self, const Row *row, const GfCoefficient *value)
{
  double margin = fmin (value->upper - value->estimate, value->estimate - value->lower);
  double place = margin > 0 ? floor (log10 (2 * margin)) : 0;
  double decimals = has_ratios (self->page) ? fmax (1 - place, 2) : fmax (2 - place, 0);

  if (row->kind == ROW_REFERENCE)
    gf_node_add_cell (line, gf_cell_text (_ ("Reference")));
  else if (margin > 0)
    gf_node_add_cell (line, gf_cell_with_range (value->estimate, value->lower, value->upper,
                                                (int) fmin (decimals, MOST_DECIMALS)));
  else
    gf_node_add_cell (line, gf_effects_make_estimate (value));
  gf_node_add_cell (line, row->kind == ROW_REFERENCE || isnan (value->p)
                              ? gf_cell_none ()
                              : gf_cell_p_value (value->p));
}

static void
add_columns (GfNode *table, const Table *self, gboolean has_events)
{
  g_autofree char *measure = dup_measure_title (self->page);

  gf_node_add_column (table, NULL, self->with_crude ? measure : "");
  if (self->has_counts)
    gf_node_add_column (table, NULL, "n");
  if (has_events)
    gf_node_add_column (table, NULL, _ ("Events"));
  for (int side = !self->with_crude; side < 2; side++)
    {
      /* Translators: heads a column: a measure such as "Odds ratio", and a confidence level. */
      g_autofree char *title =
          g_strdup_printf (_ ("%s (%s CI)"),
                           side == 0          ? _ ("Crude")
                           : self->with_crude ? _ ("Adjusted")
                                              : measure,
                           gf_format_percent (self->page->effects.inference.level).text);

      gf_node_add_column (table, NULL, title);
      gf_node_add_column (table, NULL, _ ("p"));
    }
}

static GfNode *
show_table (GfNode *parent, const Table *self)
{
  const GfFit *fit = self->page->effects.fit;
  gboolean has_events =
      self->has_counts
      && (gf_fit_has (fit, GF_TRAIT_BINOMIAL) || gf_fit_get_spec (fit)->event != NULL);
  GfNode *table = gf_node_add_table (parent, NULL, NULL);
  guint n = MIN (self->rows->len, self->most);

  add_columns (table, self, has_events);
  while (n > 0 && g_array_index (self->rows, Row, n - 1).kind >= ROW_HEADING)
    n--;
  for (guint i = 0; i < n; i++)
    {
      const Row *row = &g_array_index (self->rows, Row, i);
      GfNode *line = row->kind == ROW_GROUP
                         ? gf_node_add_group (table, row->name)
                         : gf_node_add_row (table, NULL, gf_cell_text (row->name));

      if (row->kind >= ROW_HEADING)
        continue;
      if (row->is_inner)
        gf_node_indent (line);
      for (int k = 0; k < self->has_counts + has_events; k++)
        gf_node_add_cell (line, row->count.n > 0 ? gf_cell_count (
                                    round (k == 0 ? row->count.n : row->count.events))
                                                 : gf_cell_none ());
      if (self->with_crude)
        add_cells (line, self, row, &row->crude);
      add_cells (line, self, row, &row->adjusted);
      if (row->sentence != NULL)
        gf_node_set_sentence (line, "%s", row->sentence);
    }
  return table;
}

static void
draw_estimates (GfPlot *plot, const Table *self, gboolean crude)
{
  gsize n = self->rows->len;
  double place[MOST_IN_FOREST], estimate[MOST_IN_FOREST], lower[MOST_IN_FOREST],
      upper[MOST_IN_FOREST];
  GfMark mark = { GF_MARK_INTERVALS,
                  crude ? GF_COLOUR_NEUTRAL : gf_colour_series (self->page->context->model->slot),
                  self->with_crude ? (crude ? _ ("Crude") : _ ("Adjusted")) : NULL,
                  n,
                  lower,
                  place,
                  upper,
                  .lane = self->with_crude && !crude,
                  .n_lanes = self->with_crude ? 2 : 0 };

  for (gsize i = 0; i < n; i++)
    {
      const Row *row = &g_array_index (self->rows, Row, i);
      const GfCoefficient *value = crude ? &row->crude : &row->adjusted;
      gboolean drawn = row->kind == ROW_EFFECT && value->state == GF_ESTIMATE_FINITE;

      place[i] = i;
      estimate[i] = drawn ? value->estimate : (double) NAN;
      if (row->kind == ROW_REFERENCE && !crude)
        estimate[i] = has_ratios (self->page);
      lower[i] = drawn ? value->lower : (double) NAN;
      upper[i] = drawn ? value->upper : (double) NAN;
    }
  gf_plot_add (plot, &mark);
  mark.kind = GF_MARK_DOTS;
  mark.x = estimate;
  mark.x2 = NULL;
  mark.look = crude ? GF_LOOK_HOLLOW : 0;
  gf_plot_add (plot, &mark);
}

static GfPlot *
draw_forest (const Table *self)
{
  const GfEffectsPage *page = self->page;
  gboolean is_ratio = has_ratios (page);
  g_autofree char *measure = dup_measure_title (page);
  const char *names[MOST_IN_FOREST];
  gboolean headings[MOST_IN_FOREST];
  GfPlot *plot = gf_plot_new (FOREST_PLOT, _ ("Effects side by side"),
                              _ ("Each effect with its confidence interval, as a forest plot."));

  for (guint i = 0; i < self->rows->len; i++)
    {
      names[i] = g_array_index (self->rows, Row, i).name;
      headings[i] = g_array_index (self->rows, Row, i).kind >= ROW_HEADING;
    }
  gf_plot_set_caption (plot,
                       _ ("An interval that crosses the dashed line allows for no effect at all."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ measure, .logarithmic = is_ratio });
  gf_plot_set_axis (
      plot, GF_Y,
      &(GfAxis){ NULL, GF_SCALE_CATEGORY, names, self->rows->len, .headings = headings });
  gf_plot_add_rule (plot, GF_X, is_ratio, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
  if (self->with_crude)
    draw_estimates (plot, self, TRUE);
  draw_estimates (plot, self, FALSE);
  return plot;
}

static void
add_notes (GfNode *table, const Table *self)
{
  const GfEffects *effects = &self->page->effects;
  const GfEstimand *estimand = (GfEstimand *) self->page->compared->data;
  GfComparisonScale scale = gf_estimand_get_scale (estimand, effects->fit);
  gboolean is_linear =
      scale != GF_COMPARE_ON_RESPONSE && gf_estimand_is_additive (estimand, effects->fit);
  g_autoptr (GfOptions) if_asked =
      gf_options_with (effects->options, gf_param_intervals.id, "profile");

  gf_node_add_note (table, "%s %s", gf_effects_get_caveat (effects),
                    _ ("No interval or p-value here allows for the others."));
  if (!is_linear && self->page->terms->len > 1)
    gf_node_add_note (table, "%s",
                      _ ("In this model the size of an effect depends on the other predictors. "
                         "They are held as each term’s plot says."));
  if (self->with_crude)
    gf_node_add_note (
        table, "%s",
        _ ("A crude estimate comes from a model with that term alone, on the same rows."));
  if (is_linear && gf_fit_uses_profile_intervals (effects->fit, effects->options))
    gf_node_add_note (table, "%s", _ ("The intervals are from the profile likelihood."));
  if (self->page->terms->len > 1)
    gf_node_add_control (table, &gf_param_crude, self->with_crude ? "true" : "false");
  if (is_linear && gf_fit_uses_profile_intervals (effects->fit, if_asked))
    gf_node_add_control (table, &gf_param_intervals,
                         gf_options_get_text (effects->options, &gf_param_intervals));
}

static GfNode *
build_table (const GfViewContext *context, GError **error)
{
  g_auto (GfEffectsPage) page = { NULL };
  g_auto (Table) table = { NULL };
  g_auto (GfEstimandWords) words = { NULL };
  GfNode *block, *place;
  guint n_effects = 0;

  if (context->audience == GF_AUDIENCE_PROGRAM || !gf_effects_page_init (&page, context, error))
    return NULL;
  table = make_table (
      &page, page.terms->len > 1 && gf_options_get_flag (context->options, &gf_param_crude),
      G_MAXINT);
  if (!fill (&table, error))
    return NULL;
  for (guint i = 0; i < table.rows->len; i++)
    n_effects += g_array_index (table.rows, Row, i).kind == ROW_EFFECT;
  words = get_words (&page, 0);
  place = block = gf_node_new (NULL, _ ("All the effects"));
  if (page.compared->len == 1)
    /* Translators: under a heading; %s is a subject such as "the odds that “low” is 1". */
    gf_node_set_caption (block, _ ("What changes: %s"), words.quantity);
  if (table.rows->len > MOST_IN_FOREST && context->audience == GF_AUDIENCE_WINDOW)
    {
      g_autofree char *title =
          g_strdup_printf (_ ("A table of %s effects"), gf_format_count (n_effects).text);

      place = gf_node_add_details (block, NULL, title);
    }
  place = gf_node_add_grid (place);
  add_notes (show_table (place, &table), &table);
  if (context->audience != GF_AUDIENCE_TERMINAL && n_effects > 1
      && table.rows->len <= MOST_IN_FOREST)
    gf_node_add_figure (place, draw_forest (&table));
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
  g_auto (Table) table = { NULL };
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
      table = make_table (&page, FALSE, MOST_BRIEF_ROWS);
      if (!fill (&table, error))
        return FALSE;
      shown = show_table (parent, &table);
      if (table.rows->len > table.most)
        gf_node_add_note (shown, "%s",
                          _ ("These are the first rows; the Effects page has them all."));
    }
  if (!add_brief_sentences (parent, &page, error))
    return FALSE;
  gf_node_add_button (parent, _ ("Open Effects"), "win.show-page",
                      gf_page_registry[GF_PAGE_EFFECTS].id);
  return TRUE;
}
