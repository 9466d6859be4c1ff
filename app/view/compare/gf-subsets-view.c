#include "view/compare/gf-subsets-view.h"

#include "assess/gf-thresholds.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "model/spec/gf-spec-edit.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NAMED 6
#define MOST_LISTED 40

/* Points behind the best that the plot of sizes shows, unless few sizes come that close. */
#define PLOTTED_RANGE 30

static const GfTerm *
get_term (const GfSubsetsView *self, guint t)
{
  return gf_fit_get_spec (self->fit)->parts[GF_PART_MEAN]->terms->pdata[t];
}

static const GfSubset *
get_best (const GfSubsetsView *self, guint position)
{
  return &g_array_index (self->subsets->best, GfSubset, position);
}

static void
add_verdict (const GfSubsetsView *self, GfNode *block, const GfSpec *best)
{
  const GPtrArray *terms = best->parts[GF_PART_MEAN]->terms;
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  g_autofree char *list = NULL, *lead = NULL;
  guint n_close = 0, n_listed = self->subsets->best->len;
  gboolean names_kept = 2 * terms->len <= self->subsets->n_terms;
  GfNode *node;

  for (guint t = 0; t < self->subsets->n_terms; t++)
    if ((gf_formula_find_term (best->parts[GF_PART_MEAN], get_term (self, t)) >= 0) == names_kept)
      g_ptr_array_add (labels, get_term (self, t)->label);
  if (terms->len == 0)
    lead = g_strdup_printf (_ ("By %s, the best model has none of the terms."), self->criterion);
  else if (terms->len == self->subsets->n_terms)
    lead = g_strdup_printf (_ ("By %s, the best model keeps every term."), self->criterion);
  else
    /* Translators: a criterion such as AICc, two counts, and a list of terms. */
    lead = g_strdup_printf (
        names_kept ? _ ("By %s, the best model keeps %u of the %u terms: %s.")
                   /* Translators: a criterion such as AICc, two counts, and a list of terms. */
                   : _ ("By %s, the best model drops %u of the %u terms: %s."),
        self->criterion, labels->len, self->subsets->n_terms,
        list = gf_format_list ((const char *const *) labels->pdata, labels->len, MOST_NAMED));
  node = gf_node_set_sentence (gf_node_add_verdict (block, GF_TONE_PLAIN, "%s", lead), "%s", lead);

  for (guint i = 1; i < n_listed; i++)
    n_close += get_best (self, i)->value - get_best (self, 0)->value < GF_CLOSE_CRITERION;
  if (n_close > 0 && n_close + 1 == n_listed
      && n_listed < self->subsets->n_tried - self->subsets->n_failed)
    gf_node_set_caption (node, _ ("Dozens of others are within 2 points of it, so the data do not "
                                  "settle which terms belong."));
  else if (n_close > 0)
    gf_node_set_caption (node,
                         ngettext ("%u other model is within 2 points of it, and about as good.",
                                   "%u other models are within 2 points of it, and about as good.",
                                   n_close),
                         n_close);
  else if (n_listed > 1)
    gf_node_set_caption (
        node, _ ("It is %s points ahead of the next."),
        gf_format_fixed (get_best (self, 1)->value - get_best (self, 0)->value, 1).text);
}

static char *
describe_method (const GfSubsets *subsets)
{
  GfText n_tried = gf_format_count (subsets->n_tried);

  if (subsets->is_complete)
    return g_strdup_printf (ngettext ("The terms allow %s model.",
                                      "All %s subsets of the terms were tried.",
                                      (gulong) subsets->n_tried),
                            n_tried.text);
  if (subsets->is_cut_short)
    return g_strdup_printf (
        _ ("There are too many subsets to try, so the search went stepwise, and "
           "it stopped at %s models before it came to rest. Better ones may "
           "exist: start from fewer terms."),
        n_tried.text);
  return g_strdup_printf (_ ("There are too many subsets to try, so the search went stepwise, up "
                             "from the smallest model and down from the largest. It tried %s, and "
                             "may have missed a better one. The weights are among those tried."),
                          n_tried.text);
}

static const char *
describe_misfit (GfSubsetMisfit misfit)
{
  switch (misfit)
    {
    case GF_BY_QUASI:
      return _ ("A quasi family has no likelihood, so the criterion uses the deviance, divided by "
                "the dispersion of the model with all the terms.");
    case GF_BY_PENALISED:
      return _ ("The criterion uses Firth’s penalised likelihood, with the penalty of the model "
                "with all the terms.");
    case GF_BY_WALD:
      return _ ("Survey weights leave no likelihood, so the criterion uses the Wald statistic of "
                "the terms that are left out.");
    default:
      return NULL;
    }
}

void
gf_subsets_view_add_lead (const GfSubsetsView *self, GfNode *block, const GfSpec *best)
{
  const GfSubsets *subsets = self->subsets;
  g_autofree char *method = describe_method (subsets);
  g_autoptr (GString) text = g_string_new (method);
  gboolean has_interactions = get_term (self, subsets->n_terms - 1)->variables->len > 1;

  add_verdict (self, block, best);
  gf_node_add_field (block, "method", NULL,
                     gf_cell_text (subsets->is_complete ? "all" : "stepwise"));
  if (has_interactions)
    g_string_append_printf (text, " %s", _ ("An interaction keeps its parts with it."));
  if (describe_misfit (subsets->misfit) != NULL)
    g_string_append_printf (text, " %s", describe_misfit (subsets->misfit));
  if (subsets->n_failed > 0)
    g_string_append_printf (
        g_string_append_c (text, ' '),
        ngettext ("%s of them could not be fitted, or has too few rows to rank.",
                  "%s of them could not be fitted, or have too few rows to rank.",
                  (gulong) subsets->n_failed),
        gf_format_count (subsets->n_failed).text);
  gf_node_add_text (block, "%s", text->str);
}

/* The pinned terms as model text, once @changed has been pinned or let go. */
static char *
dup_pinned (const GfSubsetsView *self, guint changed)
{
  GString *text = g_string_new (NULL);

  for (guint t = 0; t < self->subsets->n_terms; t++)
    if ((self->subsets->roles[t] == GF_TERM_PINNED) != (t == changed))
      for (guint v = 0; v < get_term (self, t)->variables->len; v++)
        g_string_append_printf (text, "%s%s",
                                v > 0           ? ":"
                                : text->len > 0 ? " + "
                                                : "",
                                ((GfVariable *) get_term (self, t)->variables->pdata[v])->text);
  return g_string_free (text, FALSE);
}

static void
add_term (const GfSubsetsView *self, GfNode *table, guint t, gboolean is_shown)
{
  GfTermRole role = self->subsets->roles[t];
  gboolean is_in_best = get_best (self, 0)->terms[t] == '1';
  GfNode *row =
      gf_node_add_row (table, NULL, gf_cell_text (get_term (self, t)->label),
                       gf_cell_fixed (self->subsets->shares[t], 2), gf_cell_boolean (is_in_best),
                       gf_cell_boolean (role != GF_TERM_FREE),
                       gf_cell_text (role == GF_TERM_PINNED   ? _ ("Pinned")
                                     : role == GF_TERM_NEEDED ? _ ("Needed")
                                     : is_in_best             ? _ ("Kept")
                                                              : _ ("Dropped")));

  if (!is_shown)
    gf_node_hide (row);
  else if (self->context->audience == GF_AUDIENCE_WINDOW && role != GF_TERM_NEEDED)
    {
      g_autofree char *pinned = dup_pinned (self, t);

      gf_node_add_cell (row, gf_cell_button (role == GF_TERM_PINNED ? _ ("Unpin") : _ ("Pin"),
                                             GF_ACTION_KEEP_TERMS, pinned));
    }
}

static void
add_shares (const GfSubsetsView *self, GfNode *parent)
{
  guint n_terms = self->subsets->n_terms;
  GfNode *table = gf_node_add_table (parent, "terms", _ ("Support for each term"));
  g_autofree double *keys = g_new (double, n_terms);
  g_autofree guint32 *order = NULL;

  gf_node_add_column (table, "term", _ ("Term"));
  gf_node_explain (
      gf_node_add_column (table, "weight", _ ("Support")),
      _ ("The share of the support that lies with the models that have this term. Near "
         "1, every good model has it. It says nothing of the size of the effect."),
      NULL);
  gf_node_add_column (table, "in_best", NULL);
  gf_node_add_column (table, "always_kept", NULL);
  gf_node_explain (
      gf_node_add_column (table, NULL, _ ("In the best")),
      _ ("A pinned term stays in every model, as a confounder or the treatment should. "
         "A needed one is part of a pinned interaction, or has a random slope."),
      NULL);
  if (self->context->audience == GF_AUDIENCE_WINDOW)
    gf_node_add_column (table, NULL, "");

  /* Shares that look the same stay in the order of the model. */
  for (guint t = 0; t < n_terms; t++)
    keys[t] = -round (200 * self->subsets->shares[t]);
  order = gf_sort_order (keys, n_terms, NULL, NULL);
  for (guint i = 0; i < n_terms; i++)
    add_term (self, table, order[i], i < MOST_LISTED || get_best (self, 0)->terms[order[i]] == '1');
  gf_node_add_note (table, _ ("Even pure noise gets some support: 0.27 or more by AIC."));
  if (n_terms > MOST_LISTED)
    gf_node_add_note (table, _ ("Dropped terms with the least support are not listed."));
}

static GfPlot *
plot_sizes (const GfSubsetsView *self)
{
  const GfSubsets *subsets = self->subsets;
  g_autofree double *x = g_new (double, 2 * (gsize) MAX (subsets->n_terms + 1, subsets->best->len));
  double *y = x + MAX (subsets->n_terms + 1, subsets->best->len), least = get_best (self, 0)->value;
  double size = gf_subset_count_terms (get_best (self, 0)->terms);
  /* Translators: %s is a criterion, such as AICc. */
  g_autofree char *title = g_strdup_printf (_ ("%s against size"), self->criterion);
  /* Translators: %s is a criterion, such as AICc. */
  g_autofree char *label = g_strdup_printf (_ ("%s behind the best"), self->criterion);
  GfPlot *plot = gf_plot_new (GF_SIZES_PLOT_ID, title,
                              _ ("How far the best model of each size is behind the best of all."));
  gsize n = 0, n_far = 0;

  gf_plot_set_caption (plot, _ ("Lower is better. A model under the dotted line, at 2, is about as "
                                "good as the best."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Terms"), GF_SCALE_WHOLE });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ label, .to = 4 });
  gf_plot_add_rule (plot, GF_Y, GF_CLOSE_CRITERION, GF_COLOUR_NEUTRAL, GF_LOOK_DOTTED, NULL);
  for (guint i = 1; i < subsets->best->len; i++)
    {
      x[n] = gf_subset_count_terms (get_best (self, i)->terms);
      y[n] = get_best (self, i)->value - least;
      n += y[n] < PLOTTED_RANGE && get_best (self, i)->value > subsets->by_size[(guint) x[n]];
    }
  if (n > 0)
    gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_NEUTRAL, _ ("Runners-up"), n, x, y,
                                  .look = GF_LOOK_THIN | GF_LOOK_HOLLOW });
  n = 0;
  for (guint k = 0; k <= subsets->n_terms; k++)
    if (isfinite (subsets->by_size[k]))
      {
        x[n] = k;
        y[n] = subsets->by_size[k] - least;
        *(y[n] < PLOTTED_RANGE || fabs (k - size) <= 1 ? &n : &n_far) += 1;
      }
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_DATA, _ ("Best of its size"), n, x, y,
                                .look = GF_LOOK_SOLID });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_DATA, _ ("Best of its size"), n, x, y });
  if (n_far > 0)
    gf_plot_set_note (plot, _ ("Sizes that are far behind are not shown."));
  return plot;
}

void
gf_subsets_view_add_terms (const GfSubsetsView *self, GfNode *block)
{
  GfNode *grid = gf_node_add_grid (block);
  GfNode *sizes = gf_node_hide (gf_node_add_table (block, "sizes", NULL));

  add_shares (self, grid);
  if (self->context->audience <= GF_AUDIENCE_REPORT)
    gf_node_add_figure (grid, plot_sizes (self));
  gf_node_add_column (sizes, "terms", NULL);
  gf_node_add_column (sizes, "value", NULL);
  for (guint k = 0; k <= self->subsets->n_terms; k++)
    if (isfinite (self->subsets->by_size[k]))
      gf_node_add_row (sizes, NULL, gf_cell_count (k), gf_cell_number (self->subsets->by_size[k]));
}
