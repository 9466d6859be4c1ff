/* The candidates of a search, ranked, each with a look at its fit and a button that adds it. */
#include "assess/compare/gf-search.h"
#include "assess/diagnostics/gf-residual-points.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"
#include "view/compare/gf-subsets-view.h"
#include "view/gf-curves.h"
#include "view/gf-model-title.h"
#include "view/gf-survival-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define PLOT_ID "ranking"
#define MOST_PLOTTED 12
#define QQ_POINTS 80

typedef struct
{
  const GfViewContext *context;
  const GfSearch *search;
  const GfViewModel *base;
  const GfMeasure *criterion;
  const GfCandidate *candidates;
  guint n, n_ranked;
  GfSubsetsView survey; /* Its subsets are NULL unless the search made one. */
} Ranking;

static double
get_alpha (const Ranking *self)
{
  return 1 - gf_options_get_number (self->context->options, &gf_param_level);
}

/* A second criterion stands beside the one that ranks: BIC, unless that is it. */
static gboolean
is_by_bic (const Ranking *self)
{
  return self->criterion == gf_measure_lookup ("bic");
}

/* Subsets of one model's terms differ little in their tests of fit and their plots. */
static gboolean
is_tested (const Ranking *self)
{
  return self->search->tests[0] != NULL;
}

static gboolean
has_likelihood (const Ranking *self)
{
  return self->survey.subsets == NULL || self->survey.subsets->misfit == GF_BY_LIKELIHOOD;
}

static gboolean
is_rejected (const Ranking *self, const GfCandidate *candidate)
{
  return candidate->result != NULL && !gf_test_result_is_slight (candidate->result)
         && candidate->result->p < get_alpha (self);
}

static char *
describe_lead (const Ranking *self)
{
  g_autoptr (GPtrArray) close = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *best = self->search->name (self->candidates[0].spec), *others = NULL;
  const char *criterion = _ (self->criterion->title);

  if (self->n_ranked < 2 || isnan (self->candidates[1].delta))
    /* Translators: %s is a family or a model. */
    return g_strdup_printf (_ ("%s is the only one that can be ranked."), best);
  for (guint i = 1; i < self->n_ranked && self->candidates[i].delta < GF_CLOSE_CRITERION; i++)
    g_ptr_array_add (close, self->search->name (self->candidates[i].spec));
  if (close->len > 0)
    {
      others = gf_format_list ((const char *const *) close->pdata, close->len, 3);
      /* Translators: a family or a model, a criterion such as AICc, and a list of others. */
      return g_strdup_printf (_ ("%s ranks first by %s, but the data cannot tell it from %s."),
                              best, criterion, others);
    }
  others = self->search->name (self->candidates[1].spec);
  /* Translators: a family or a model, a criterion such as AICc, a number, and the runner-up. */
  return g_strdup_printf (_ ("%s ranks first by %s, %s points ahead of %s."), best, criterion,
                          gf_format_fixed (self->candidates[1].delta, 1).text, others);
}

/* A ranking says which is least bad, and only the tests can say whether that is good enough. */
static void
add_verdict (const Ranking *self, GfNode *block)
{
  const GfCandidate *best = self->candidates, *passing = NULL;
  g_autofree char *lead = describe_lead (self), *name = NULL;
  guint n_rejected = 0;
  GfNode *node;

  for (const GfCandidate *each = best + self->n_ranked; each-- > best;)
    if (is_rejected (self, each))
      n_rejected++;
    else if (each->result != NULL)
      passing = each;
  gf_node_add_field (block, "none_fits", NULL, gf_cell_boolean (n_rejected == self->n_ranked));
  if (n_rejected == self->n_ranked)
    {
      node = gf_node_add_verdict (block, GF_TONE_CAUTION,
                                  _ ("None of these fits: the test of fit rejects every one."));
      /* Translators: %s is a sentence on which ranks first. */
      gf_node_set_caption (node,
                           _ ("%s That only makes it the least bad. The rows may be a mix of "
                              "groups, or the values may heap on round numbers."),
                           lead);
      return;
    }

  node = gf_node_add_verdict (block,
                              is_rejected (self, best) ? GF_TONE_CAUTION
                              : passing == best        ? GF_TONE_GOOD
                                                       : GF_TONE_PLAIN,
                              "%s", lead);
  gf_node_set_sentence (node, "%s", lead);
  if (best->result == NULL)
    gf_node_set_caption (node, _ ("Its fit could not be tested, so look at its plots."));
  else if (passing == best)
    gf_node_set_caption (node,
                         gf_test_result_is_slight (best->result)
                                 && best->result->p < get_alpha (self)
                             ? _ ("Its test of fit finds only a slight misfit (%s).")
                             : _ ("Its test of fit finds nothing against it (%s)."),
                         gf_format_p_clause (best->result->p).text);
  else if (passing == NULL)
    gf_node_set_caption (node, _ ("But its test of fit rejects it (%s)."),
                         gf_format_p_clause (best->result->p).text);
  else
    /* Translators: a p-value, and a family or a model. */
    gf_node_set_caption (
        node, _ ("But its test of fit rejects it (%s). The best that passes is %s."),
        gf_format_p_clause (best->result->p).text, name = self->search->name (passing->spec));
}

static gboolean
has_quantile_residuals (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_LIKELIHOOD) && gf_fit_get_spec (fit)->family->tail != NULL;
}

/* A normal Q-Q plot of the quantile residuals, thinned evenly along the line. */
static gboolean
draw_residuals (GfPlot *plot, const GfViewContext *context, const GfFit *fit, GError **error)
{
  g_autoptr (GfResidualPoints) points = gf_residual_points_new (
      fit, &gf_residual_quantile, context->options, context->progress, error);
  g_autoptr (GfSorted) sorted = NULL;
  double x[QQ_POINTS], y[QQ_POINTS], reach;
  gsize n, n_shown;

  if (points == NULL
      || !(sorted = gf_sorted_new (gf_residual_points_get_values (points), NULL, points->n,
                                   context->progress, error)))
    return FALSE;
  n = sorted->n;
  n_shown = MIN (n, QQ_POINTS);
  reach = gf_normal_quantile (0.5 / (double) n, GF_TAIL_UPPER);
  for (gsize k = 0; k < n_shown; k++)
    {
      double share =
          gf_normal_tail (reach * (2.0 * (double) k / (QQ_POINTS - 1) - 1), GF_TAIL_LOWER);
      gsize i = n == n_shown ? k : MIN ((gsize) (share * (double) n), n - 1);

      x[k] = gf_normal_quantile (((double) i + 0.5) / (double) n, GF_TAIL_LOWER);
      y[k] = CLAMP (sorted->values[i], -2 * reach, 2 * reach);
    }
  gf_plot_add (plot,
               &(GfMark){ GF_MARK_LINE, GF_COLOUR_NEUTRAL, NULL, 2, (double[]){ -reach, reach },
                          (double[]){ -reach, reach }, .look = GF_LOOK_SOLID });
  gf_plot_add (
      plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_DATA, NULL, n_shown, x, y, .look = GF_LOOK_THIN });
  return TRUE;
}

static GfPlot *
residual_plot_new (void)
{
  GfPlot *plot =
      gf_plot_new (PLOT_ID, _ ("Q-Q plots of the candidates"),
                   _ ("Quantile residuals against the values that a good fit would give."));

  gf_plot_set_caption (plot, _ ("In a good fit, the points follow the line."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Expected") });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ (gf_residual_quantile.title) });
  return plot;
}

static gboolean
add_panels (const Ranking *self, GfNode *parent, GError **error)
{
  g_autoptr (GfPlot) plot = residual_plot_new ();
  guint n_panels = 0;

  for (guint i = 0; i < MIN (self->n_ranked, MOST_PLOTTED); i++)
    if (has_quantile_residuals (self->candidates[i].fit))
      {
        g_autofree char *name = self->search->name (self->candidates[i].spec);

        gf_plot_add_panel (plot, name);
        if (!draw_residuals (plot, self->context, self->candidates[i].fit, error))
          return FALSE;
        n_panels++;
      }
  if (n_panels > 0)
    gf_node_add_figure (parent, g_steal_pointer (&plot));
  return TRUE;
}

/* The fit over the data, and its residuals. */
static gboolean
add_thumbnails (const Ranking *self, GfNode *row, const GfViewModel *model, GError **error)
{
  GfViewContext plain = { GF_AUDIENCE_WINDOW, self->context->table,
                          .progress = self->context->progress };
  gboolean is_survival = gf_survival_view_leads (model->fit);
  g_autoptr (GfPlot) survival =
      is_survival ? gf_survival_plot_new (model, NULL, plain.progress, NULL) : NULL;
  g_autoptr (GfNode) curves = is_survival ? NULL : gf_curves_new (&plain, model, 1, PLOT_ID, NULL);
  g_autoptr (GPtrArray) plots = curves != NULL ? gf_node_list_plots (curves) : g_ptr_array_new ();
  g_autoptr (GfPlot) residuals = has_quantile_residuals (model->fit) ? residual_plot_new () : NULL;

  if (residuals != NULL && !draw_residuals (residuals, self->context, model->fit, error))
    return FALSE;
  gf_node_add_cell (row, gf_cell_plot (plots->len > 0 ? plots->pdata[0] : survival));
  gf_node_add_cell (row, gf_cell_plot (residuals));
  return gf_progress_check (self->context->progress, error);
}

/* The badge of the model if the comparison has it already; else a button, while there is room. */
static GfCell
offer (const GfViewContext *context, const char *text)
{
  for (guint i = 0; i < context->n_models; i++)
    {
      const GfViewModel *model = &context->models[i];
      g_autofree char *own =
          model->fit != NULL ? gf_spec_to_text (gf_fit_get_spec (model->fit)) : NULL;

      if (g_strcmp0 (own, text) == 0)
        return gf_cell_badge (gf_cell_none (), model->slot);
    }
  return context->n_models < GF_MAX_MODELS ? gf_cell_button (_ ("Add"), GF_ACTION_ADD_FOUND, text)
                                           : gf_cell_none ();
}

static gboolean
add_row (const Ranking *self, GfNode *table, guint position, GError **error)
{
  const GfCandidate *each = &self->candidates[position];
  g_autofree char *name = self->search->name (each->spec), *text = gf_spec_to_text (each->spec);
  GfCell p = each->result != NULL ? gf_cell_p_value (each->result->p) : gf_cell_undefined (NULL);
  GfNode *row = gf_node_add_row (
      table, NULL, gf_cell_text (name), gf_cell_text (text), gf_cell_text (each->spec->family->id),
      gf_cell_count (gf_fit_get_summary (each->fit)->n_parameters), gf_cell_number (each->aic),
      gf_cell_number (each->aicc), gf_cell_number (each->bic),
      gf_cell_best (gf_cell_note (gf_cell_fixed (each->value, 1), each->reason),
                    position == 0 && self->n_ranked > 1),
      gf_cell_fixed (each->delta, 1),
      gf_cell_fixed (each->weight, self->candidates->weight < 0.1 ? 3 : 2),
      gf_cell_fixed (is_by_bic (self) ? each->aicc : each->bic, 1));

  if (is_tested (self))
    {
      gf_node_add_cell (row, gf_cell_text (each->test != NULL ? each->test->id : NULL));
      gf_node_add_cell (
          row, gf_cell_tone (p, is_rejected (self, each) ? GF_TONE_CAUTION : GF_TONE_PLAIN));
    }
  if (self->context->audience != GF_AUDIENCE_WINDOW)
    return TRUE;
  if (is_tested (self)
      && !add_thumbnails (self, row, &(GfViewModel){ self->base->slot, text, each->fit }, error))
    return FALSE;
  gf_node_add_cell (row, offer (self->context, text));
  return TRUE;
}

static void
add_test_columns (const Ranking *self, GfNode *table)
{
  gf_node_add_column (table, "test", NULL);
  gf_node_explain (gf_node_add_column (table, "p", _ ("Test of fit, p")),
                   _ ("A small p is evidence that it does not fit."), NULL);
  if (self->context->audience == GF_AUDIENCE_WINDOW)
    {
      gf_node_add_column (table, NULL, _ ("Fit"));
      gf_node_explain (gf_node_add_column (table, NULL, _ ("Q-Q plot")),
                       _ ("In a good fit, the points follow the line."), NULL);
    }
}

static GfNode *
add_table (const Ranking *self, GfNode *block)
{
  GfNode *table = gf_node_add_table (block, "best", NULL);
  static const char *const keys[] = { "model", "family" }, *const criteria[] = { "aic", "aicc",
                                                                                 "bic" };

  gf_node_add_column (table, NULL, _ (self->search->column));
  for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
    gf_node_add_column (table, keys[k], NULL);
  gf_node_add_column (table, "parameters", _ ("Parameters"));
  for (gsize k = 0; k < G_N_ELEMENTS (criteria); k++)
    gf_node_add_column (table, criteria[k], NULL);
  gf_node_explain (gf_node_add_column (table, "value", self->survey.criterion),
                   _ (self->criterion->meaning), NULL);
  gf_node_explain (gf_node_add_column (table, "delta", _ ("Behind")),
                   _ ("Points behind the best. Under 2 is a tie, and over 10 is decisive."), NULL);
  gf_node_explain (gf_node_add_column (table, "weight", _ ("Support")),
                   _ ("Its share of the evidence among those tried, whether or not any fits."),
                   NULL);
  gf_node_add_column (table, NULL,
                      !has_likelihood (self) ? NULL
                      : is_by_bic (self)     ? _ ("AICc")
                                             : _ ("BIC"));
  if (is_tested (self))
    add_test_columns (self, table);
  if (self->context->audience == GF_AUDIENCE_WINDOW)
    gf_node_add_column (table, NULL, "");
  return table;
}

static void
add_notes (const Ranking *self, GfNode *block)
{
  g_autoptr (GPtrArray) tests = g_ptr_array_new ();
  GfNode *left_out = gf_node_hide (gf_node_add_table (block, "unranked", NULL));

  for (guint i = 0; i < self->n_ranked; i++)
    if (self->candidates[i].test != NULL
        && !g_ptr_array_find (tests, _ (self->candidates[i].test->title), NULL))
      g_ptr_array_add (tests, _ (self->candidates[i].test->title));
  if (tests->len > 0)
    {
      g_autofree char *list = gf_format_list ((const char *const *) tests->pdata, tests->len, 4);

      /* Translators: %s is a list of tests. */
      gf_node_add_note (block, _ ("The p-values are from: %s."), list);
    }

  for (guint i = 1; i < self->n_ranked; i++)
    if (gf_fit_has (self->candidates[i].fit, GF_TRAIT_ATOMS)
        != gf_fit_has (self->candidates[0].fit, GF_TRAIT_ATOMS))
      {
        gf_node_add_note (
            block,
            _ ("Tweedie and ordered beta give the exact ends of their range a chance of their own, "
               "and the others do not. The gap between the two sorts depends on the units of the "
               "response, so judge it by the tests of fit."));
        break;
      }

  gf_node_add_column (left_out, "model", NULL);
  gf_node_add_column (left_out, "reason", NULL);
  for (const GfCandidate *each = self->candidates + self->n_ranked;
       each < self->candidates + self->n; each++)
    {
      g_autofree char *name = self->search->name (each->spec), *text = gf_spec_to_text (each->spec);

      gf_node_add_row (left_out, NULL, gf_cell_text (text), gf_cell_text (each->reason));
      /* Translators: a family or a model, and a sentence with the reason. */
      gf_node_add_note (block, _ ("%s is not ranked. %s"), name, each->reason);
    }
}

static gboolean
add_ranking (const Ranking *self, GfNode *block, GError **error)
{
  GfAudience audience = self->context->audience;
  GfNode *table;

  gf_node_add_field (
      block, "tried", NULL,
      gf_cell_count (self->survey.subsets != NULL ? self->survey.subsets->n_tried : self->n));
  gf_node_add_field (block, "criterion", NULL, gf_cell_text (self->criterion->id));
  if (self->n_ranked > 0 && self->survey.subsets != NULL)
    gf_subsets_view_add_lead (&self->survey, block, self->candidates[0].spec);
  else if (self->n_ranked > 0)
    add_verdict (self, block);
  else
    gf_node_add_verdict (block, GF_TONE_PLAIN, _ ("There is nothing to rank for this model."));
  table = add_table (self, block);
  for (guint i = 0; i < self->n_ranked; i++)
    if (!add_row (self, table, i, error))
      return FALSE;
  add_notes (self, block);
  if (self->n_ranked > 0 && self->survey.subsets != NULL)
    gf_subsets_view_add_terms (&self->survey, block);
  if (!is_tested (self))
    return TRUE;
  if (audience == GF_AUDIENCE_WINDOW)
    block = gf_node_add_details (block, NULL, _ ("Larger plots"));
  return audience > GF_AUDIENCE_REPORT || add_panels (self, block, error);
}

const GfViewModel *
gf_search_view_get_base (const GfViewContext *context)
{
  const char *wanted = gf_options_get_text (context->options, &gf_param_search_model);
  GfCompared compared = gf_compared_of (context);

  for (guint i = 0; i < compared.n; i++)
    if (g_strcmp0 (wanted, gf_compared_get_letter (&compared, i)) == 0)
      return compared.models[i];
  return compared.n > 0 ? compared.models[0] : NULL;
}

/* A pin may outlive its term in the window, but on the command line it is a slip. */
static gboolean
add_survey (Ranking *self, GfNode *block, GError **error)
{
  const GfViewContext *context = self->context;
  g_autoptr (GError) stray = NULL;

  if (!gf_subsets_check_kept (self->base->fit, context->options,
                              context->audience > GF_AUDIENCE_REPORT ? error : &stray)
      && stray == NULL)
    return FALSE;
  if (stray != NULL)
    gf_node_add_note (block, "%s", stray->message);
  self->survey.subsets =
      self->search->survey (self->base->fit, context->options, context->progress, error);
  return self->survey.subsets != NULL;
}

static GfNode *
build_search (const GfViewContext *context, GError **error)
{
  const char *criterion = gf_options_get_text (context->options, &gf_param_criterion);
  Ranking self = { context,
                   gf_search_lookup (gf_options_get_text (context->options, &gf_param_search)),
                   gf_search_view_get_base (context), gf_measure_lookup (criterion) };
  g_autoptr (GArray) candidates = NULL;
  g_autoptr (GfNode) block = NULL;
  g_autofree char *title = NULL;
  gboolean applies;

  if (self.search == NULL || self.base == NULL)
    return NULL;
  block = gf_node_set_model (gf_node_new ("search", _ (self.search->question)), self.base->slot);
  gf_node_set_caption (block, "%s", self.base->text);
  applies = gf_search_applies (self.search, self.base->fit);
  self.survey = (GfSubsetsView){ context, self.base->fit };
  if (applies && self.search->survey != NULL && !add_survey (&self, block, error))
    return NULL;
  self.survey.criterion = title = g_strconcat (
      self.survey.subsets != NULL && self.survey.subsets->misfit == GF_BY_QUASI ? "Q" : "",
      _ (self.criterion->title), NULL);
  candidates = applies ? gf_search_run (self.search, self.base->fit, context->options,
                                        context->progress, error)
                       : g_array_new (FALSE, FALSE, sizeof (GfCandidate));
  if (candidates == NULL)
    return NULL;
  self.candidates = (const GfCandidate *) candidates->data;
  self.n = candidates->len;
  while (self.n_ranked < self.n && self.candidates[self.n_ranked].fit != NULL)
    self.n_ranked++;

  if (!add_ranking (&self, block, error))
    return NULL;
  if (context->n_models == 1)
    gf_node_add_control (block, &gf_param_criterion, criterion);
  gf_node_add_button (block, _ ("Close the Ranking"), GF_ACTION_SEARCH, "");
  return g_steal_pointer (&block);
}

const GfView gf_view_search = {
  .id = "search",
  .title = N_ ("Ranking of candidates"),
  .section = "search",
  .plots = (const char *const[]){ PLOT_ID, GF_SIZES_PLOT_ID, NULL },
  .params = (const GfParam *const[]){ &gf_param_search, &gf_param_search_model, &gf_param_criterion,
                                      &gf_param_keep, &gf_param_seed, &gf_param_level, NULL },
  .build = build_search,
};
