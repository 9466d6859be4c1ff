/* The analysis of variance of a least-squares model, term by term. */
#include "assess/effects/gf-effect-size.h"
#include "assess/fit/gf-measure.h"
#include "assess/fit/gf-terms.h"
#include "base/gf-format.h"
#include "view/effects/gf-effects-views.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <math.h>

static void
add_columns (GfNode *table)
{
  gf_node_add_column (table, NULL, _ ("Term"));
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Sum of squares")),
                   _ ("Type II: how much the residual sum of squares falls when the term is added "
                      "last, after all the others that do not contain it. Unless the design is "
                      "balanced, these do not add up to the total."),
                   NULL);
  gf_node_add_column (table, NULL, _ ("df"));
  gf_node_add_column (table, NULL, _ ("Mean square"));
  gf_node_add_column (table, NULL, "F");
  gf_node_add_column (table, NULL, _ ("p"));
  gf_node_explain (
      gf_node_add_column (table, NULL, _ ("Partial η²")),
      _ ("Of the variation that the other terms leave, the share that this one explains."),
      _ ("sum of squares / (sum of squares + residual sum of squares)"));
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Partial ω²")),
                   _ ("The same, less what a term with no effect would explain by chance."),
                   "df (F − 1) / (df (F − 1) + n)");
}

static void
add_term (GfNode *table, GfNode *keyed, const GfFit *fit, const GfTerm *term,
          const GfTestResult *test)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  GfEffectSize size = gf_fit_measure_term (fit, test);
  g_autofree char *name = gf_name_dup_term (fit, term), *clause = NULL;
  GfNode *row;

  gf_node_add_row (keyed, NULL, gf_cell_text (term->label), gf_cell_number (size.squares),
                   gf_cell_count (summary->df_residual), gf_cell_number (size.partial_eta2),
                   gf_cell_number (size.partial_omega2));
  if (isnan (test->p))
    {
      gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_undefined (test->reason));
      return;
    }
  row = gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_number (size.squares),
                         gf_cell_count (test->df), gf_cell_number (size.squares / test->df),
                         gf_cell_fixed (test->statistic, 2), gf_cell_p_value (test->p),
                         gf_cell_fixed (size.partial_eta2, 3),
                         gf_cell_fixed (size.partial_omega2, 3));
  /* Translators: a term of the model, a test's result, and a number. */
  gf_node_set_sentence (row, _ ("%s: %s, partial η² = %s."), name,
                        clause = gf_test_view_dup_clause (test),
                        gf_format_fixed (size.partial_eta2, 2).text);
}

static GfNode *
build_anova (const GfViewContext *context, GError **error)
{
  static const char *const keys[] = { "term", "ss", "df2", "partial_eta2", "partial_omega2" };
  const GfFit *fit = context->model->fit;
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  const GPtrArray *terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;
  const GfTestResult *tests;
  gboolean centred = gf_design_spans_constant (gf_fit_get_design (fit, GF_PART_MEAN));
  double total;
  GfNode *block, *table, *keyed;

  if (!gf_fit_is (fit, GF_FIT_LINEAR) || terms->len == 0
      || !gf_measure_compute (gf_measure_lookup ("ss_total"), fit, &total, context->progress, error)
      || (tests = gf_fit_get_term_tests (fit, context->progress, error)) == NULL)
    return NULL;
  block = gf_node_new (NULL, _ ("Analysis of variance"));
  add_columns (table = gf_node_add_table (block, NULL, NULL));
  gf_node_set_method (table, _ ("Terms have Type II F tests."));
  keyed = gf_node_hide (gf_node_add_table (block, "terms", NULL));
  for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
    gf_node_add_column (keyed, keys[k], NULL);
  for (guint t = 0; t < terms->len; t++)
    add_term (table, keyed, fit, terms->pdata[t], &tests[t]);
  gf_node_add_row (table, NULL, gf_cell_text (_ ("Residual")), gf_cell_number (summary->deviance),
                   gf_cell_count (summary->df_residual), gf_cell_number (summary->dispersion));
  gf_node_emphasise (
      gf_node_add_row (table, NULL, gf_cell_text (centred ? _ ("Total") : _ ("Total, about zero")),
                       gf_cell_number (total),
                       gf_cell_count (summary->df_residual + summary->n_coefficients - centred)));
  gf_node_add_note (table, "%s",
                    _ ("The sums of squares are of Type II. They add up to the total only in a "
                       "balanced design."));
  return block;
}

const GfView gf_view_anova = {
  .id = "anova",
  .title = N_ ("Analysis of variance"),
  .section = "terms",
  .needs = GF_TRAIT_TERMS | GF_TRAIT_INDEPENDENT | GF_TRAIT_LIKELIHOOD,
  .build = build_anova,
};
