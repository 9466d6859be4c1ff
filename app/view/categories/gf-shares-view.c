/* The counts of a response with no predictors, against the shares that are expected of them. */
#include "assess/categories/gf-category-tests.h"
#include "assess/fit/gf-risks.h"
#include "base/gf-format.h"
#include "model/categories/gf-frequency-column.h"
#include "model/spec/gf-spec-edit.h"
#include "view/categories/gf-category-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NAMED 6

static GfNode *
build_offer (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GfColumn *column = NULL;
  g_autoptr (GfSpec) spec = NULL;
  g_autofree char *text = NULL, *label = NULL;
  GfNode *block, *offer;

  if (context->audience == GF_AUDIENCE_WINDOW || context->audience == GF_AUDIENCE_TERMINAL)
    if (gf_fit_has (fit, GF_TRAIT_CATEGORIES) || gf_fit_get_response (fit)->event != NULL)
      column = gf_frequency_column_find (gf_fit_get_spec (fit), context->table);
  if (column == NULL)
    return NULL;

  spec = gf_spec_copy (gf_fit_get_spec (fit));
  gf_spec_set_freq (spec, gf_column_get_name (column));
  text = gf_spec_to_text (spec);
  label = g_strdup_printf (_ ("Count the Rows by “%s”"), gf_column_get_name (column));
  block = gf_node_new (NULL, NULL);
  offer = gf_node_add_verdict (block, GF_TONE_CAUTION,
                               _ ("“%s” looks like a count for each row, but each row is counted "
                                  "once here."),
                               gf_column_get_name (column));
  gf_node_emphasise (gf_node_add_button (offer, label, GF_ACTION_SET_MODEL, text));
  return block;
}

const GfView gf_view_frequency_offer = {
  .id = "frequency-offer",
  .title = N_ ("A column of counts"),
  .quick = TRUE,
  .build = build_offer,
};

static void
add_form (GfNode *parent, const GfFit *given, const GfTestResult *result)
{
  const GfSpec *own = gf_fit_get_spec (given);
  g_autoptr (GfSpec) spec = gf_spec_copy (own);
  g_autofree char *bare = NULL, *start = NULL;
  GfNode *form;

  gf_spec_set_number (spec, GF_CLAUSE_EXPECT, NULL, NAN);
  bare = gf_spec_to_text (spec);
  start = g_strconcat (bare, "; expect ", NULL);
  form = gf_node_add_form (parent, _ ("Expected ratio"), GF_ACTION_SET_MODEL, start);
  for (const GfTestCell *cell = result->cells; cell < result->cells + result->n_cells; cell++)
    {
      g_autofree char *name = gf_expr_quote_string (cell->name);
      g_autofree char *lead = g_strconcat (cell > result->cells ? ", " : "", name, " = ", NULL);
      double share = gf_spec_lookup_number (own, GF_CLAUSE_EXPECT, cell->name);

      gf_node_set_caption (gf_node_add_entry (form, cell->name, lead, isnan (share) ? 1 : share),
                           /* Translators: a count, and its percentage of the total. */
                           _ ("%s observed (%s)"), gf_format_count (cell->observed).text,
                           gf_format_percent (cell->observed / gf_fit_get_summary (given)->n).text);
    }
  gf_node_set_caption (form, _ ("Type a share or a ratio for each, such as 25 or 3; any scale will "
                                "do."));
}

/* With two levels, each residual mirrors the other. */
static gboolean
stands_out (const GfViewContext *context, const GfTestResult *result, double residual)
{
  double level = gf_fit_view_get_level (context);

  return result->p < 1 - level
         && fabs (residual)
                > gf_cells_get_limit (result->n_cells > 2 ? (double) result->n_cells : 1, level);
}

static void
add_outstanding (GfNode *parent, const GfViewContext *context, const GfTestResult *result)
{
  double n = gf_fit_get_summary (context->model->fit)->n, level = gf_fit_view_get_level (context);
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL, *clause = gf_test_view_dup_clause (result);
  gboolean differs = result->p < 1 - level;
  GfNode *answer;

  for (const GfTestCell *cell = result->cells; cell < result->cells + result->n_cells; cell++)
    {
      double residual = gf_share_get_residual (cell->observed, cell->expected, n);

      if (stands_out (context, result, residual))
        g_ptr_array_add (items,
                         /* Translators: a level, and its adjusted residual. */
                         g_strdup_printf (residual > 0 ? _ ("too many are %s (z = %s)")
                                                       : _ ("too few are %s (z = %s)"),
                                          cell->name, gf_format_fixed (residual, 1).text));
    }
  list = gf_format_list ((const char *const *) items->pdata, items->len, MOST_NAMED);
  if (gf_fit_get_spec (context->model->fit)->clauses[GF_CLAUSE_EXPECT]->len == 0)
    answer = gf_node_add_verdict (parent, GF_TONE_PLAIN,
                                  differs ? _ ("The levels are not equally common: %s.")
                                          : _ ("The counts are compatible with equal shares: %s."),
                                  clause);
  else
    answer = gf_node_add_verdict (parent, differs ? GF_TONE_CAUTION : GF_TONE_GOOD,
                                  differs ? _ ("The counts depart from the expected shares: %s.")
                                          : _ ("The counts are compatible with the expected "
                                               "shares: %s."),
                                  clause);
  if (items->len > 0)
    /* Translators: %s is a list, as in "too many are red (z = 3.1)". */
    gf_node_set_caption (answer, _ ("Beyond what chance would give, %s."), list);
  else
    gf_node_set_caption (answer, _ ("No single level stands out."));
}

static void
add_test (GfNode *table, const char *title, const GfTestResult *result)
{
  g_autofree char *clause = isnan (result->p) ? NULL : gf_test_view_dup_clause (result);
  GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (title),
                                 gf_cell_fixed (result->statistic, 3), gf_cell_count (result->df),
                                 gf_cell_note (gf_cell_p_value (result->p), result->reason));

  if (clause != NULL)
    gf_node_set_sentence (row, _ ("%s: %s."), title, clause);
}

static void
add_tests (GfNode *parent, const GfTestResult *pearson, const GfTestResult *deviance)
{
  GfNode *table = gf_node_add_table (parent, NULL, _ ("Tests of the shares"));

  gf_node_add_column (table, NULL, _ ("Test"));
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Statistic")),
                   _ ("Both measure how far the counts are from the expected ones, and they mostly "
                      "agree. G is also called the deviance, or the likelihood-ratio statistic."),
                   _ ("χ² = Σ (observed − expected)² / expected\n"
                      "G = 2 Σ observed × log(observed / expected)"));
  gf_node_add_column (table, NULL, _ ("df"));
  gf_node_add_column (table, NULL, _ ("p"));
  add_test (table, _ ("Chi-square test"), pearson);
  add_test (table, _ ("G test"), deviance);
}

static const GfTestResult *
run (const GfFitTest *test, const GfViewContext *context, GError **error)
{
  return gf_fit_test_run (test, context->model->fit, context->options, context->progress, error);
}

/* A model that expects nothing matches its own shares, so it is equal ones that are tested. */
static GfNode *
build_shares (const GfViewContext *context, GError **error)
{
  GfViewModel model = *context->model;
  GfViewContext given = *context;
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("Counts and expected shares"));
  g_autoptr (GfNode) cells = NULL;
  gboolean has_plots = gf_fit_view_has_plots (context);
  const GfTestResult *pearson, *deviance;
  GfNode *grid, *tables;

  given.model = &model;
  if (context->audience == GF_AUDIENCE_PROGRAM || !gf_fit_is_of_shares (model.fit)
      || !(model.fit = (GfFit *) gf_fit_get_given_shares (model.fit, context->progress, error))
      || !(pearson = run (&gf_fit_test_pearson, &given, error))
      || !(deviance = run (&gf_fit_test_deviance, &given, error)))
    return NULL;
  if (!isnan (pearson->p))
    add_outstanding (block, &given, pearson);
  grid = gf_node_add_grid (block);
  add_form (tables = gf_node_add_section (grid, NULL, NULL), model.fit, pearson);
  add_tests (tables, pearson, deviance);
  if (has_plots)
    gf_node_add_figure (grid, gf_test_view_plot_new (pearson, gf_fit_view_get_level (context),
                                                     GF_LEAD_PLOT, _ ("Chi-square test")));
  gf_node_append (block, cells = gf_test_view_cells_new (&given, pearson, has_plots));
  return g_steal_pointer (&block);
}

const GfView gf_view_shares = {
  .id = "shares",
  .title = N_ ("Counts and expected shares"),
  .section = "tests",
  .plots = (const char *const[]){ GF_LEAD_PLOT, GF_CELLS_PLOT, NULL },
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_seed, NULL },
  .quick = TRUE,
  .build = build_shares,
};
