/* Every pair of models: the tests of those that are nested, and why the others are not. */
#include "assess/compare/gf-comparison.h"
#include "model/fit/gf-coefficients.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <math.h>

/* Past these, the rest are folded away. */
#define PLOTS_IN_SIGHT 4
#define ROWS_IN_SIGHT 12

typedef struct
{
  guint first, second; /* Among those compared, */
  guint small, large;  /* and the same two by size. */
  GfComparison result;
} Pair;

typedef struct
{
  const GfViewContext *context;
  GfCompared compared;
  guint n_pairs;
  Pair pairs[GF_MAX_MODELS * (GF_MAX_MODELS - 1) / 2];
  guint tested[GF_MAX_MODELS]; /* A bit for each larger model that this is tested against. */
  double level;
} Pairs;

static gboolean
compare_all (Pairs *self, GError **error)
{
  for (guint a = 0; a < self->compared.n; a++)
    for (guint b = a + 1; b < self->compared.n; b++)
      {
        Pair *pair = &self->pairs[self->n_pairs++];

        *pair = (Pair){ a, b };
        if (!gf_comparison_init (&pair->result, self->compared.fits[a], self->compared.fits[b],
                                 self->context->progress, error))
          return FALSE;
        pair->small = pair->result.second_is_smaller ? b : a;
        pair->large = pair->result.second_is_smaller ? a : b;
        if (pair->result.has_lrt || pair->result.has_f)
          self->tested[pair->small] |= 1U << pair->large;
      }
  return TRUE;
}

static void
add_keys (const Pairs *self, GfNode *parent, guint index)
{
  const Pair *pair = &self->pairs[index];
  const GfComparison *result = &pair->result;
  const guint *positions = self->compared.positions;
  const double models[] = { positions[pair->first], positions[pair->second] };
  g_autofree char *key = g_strdup_printf ("/comparisons/%u", index);
  GfNode *node = gf_node_hide (gf_node_add_section (parent, key, NULL));
  g_autoptr (GfNode) lrt = result->has_lrt ? gf_test_view_fields_new (&result->lrt, "lrt") : NULL;
  g_autoptr (GfNode) f = result->has_f ? gf_test_view_fields_new (&result->f, "f") : NULL;
  const char *reason = result->untested != NULL ? result->untested : result->incomparable;

  if (reason == NULL)
    reason = result->has_lrt ? result->lrt.reason : result->not_nested;
  gf_node_add_field (node, "models", NULL, gf_cell_numbers (models, 2));
  gf_node_add_field (node, "comparable", NULL, gf_cell_boolean (result->incomparable == NULL));
  gf_node_add_field (node, "nested", NULL, gf_cell_boolean (result->not_nested == NULL));
  if (result->not_nested == NULL)
    gf_node_add_field (node, "smaller", NULL, gf_cell_count (positions[pair->small]));
  gf_node_add_field (node, "reason", NULL, gf_cell_text (reason));
  gf_node_append (node, lrt);
  gf_node_append (node, f);
}

static gboolean
is_tested (const Pairs *self, const Pair *pair)
{
  return (self->tested[pair->small] & (1U << pair->large)) != 0;
}

/* Whether no third model lies between the two. */
static gboolean
is_step (const Pairs *self, const Pair *pair)
{
  for (guint k = 0; k < self->compared.n; k++)
    if ((self->tested[pair->small] & (1U << k)) && (self->tested[k] & (1U << pair->large)))
      return FALSE;
  return TRUE;
}

static char *
name_pair (const Pairs *self, const Pair *pair)
{
  /* Translators: the letters of a smaller model and of a larger one that contains it. */
  return g_strdup_printf (_ ("%s within %s"), gf_compared_get_letter (&self->compared, pair->small),
                          gf_compared_get_letter (&self->compared, pair->large));
}

static GfNode *
add_tests_table (const Pairs *self, GfNode *parent, gboolean has_lrt, gboolean has_f)
{
  GfNode *table = gf_node_add_table (parent, NULL, NULL);

  gf_node_set_method (
      table, has_f && has_lrt ? _ ("Nested models were compared by likelihood-ratio and F tests.")
             : has_f          ? _ ("Nested models were compared by F tests.")
                              : _ ("Nested models were compared by likelihood-ratio tests."));
  gf_node_add_column (table, NULL, _ ("Smaller"));
  gf_node_add_column (table, NULL, _ ("Larger"));
  gf_node_explain (gf_node_add_column (table, NULL, _ ("df")),
                   _ ("Degrees of freedom: how many more parameters the larger model has."), NULL);
  if (has_lrt)
    {
      gf_node_explain (gf_node_add_column (table, NULL, _ ("LRT χ²")),
                       _ ("The likelihood-ratio test: how much better the larger model fits. A "
                          "small p means that the gain is more than chance would give."),
                       "χ² = 2 (log L₁ − log L₀)");
      gf_node_add_column (table, NULL, _ ("p"));
    }
  if (has_f)
    {
      gf_node_explain (gf_node_add_column (table, NULL, _ ("F")),
                       _ ("The same question, allowing for the spread being estimated. It is exact "
                          "for least squares, and in small samples the one to trust."),
                       "F = ((D₀ − D₁) / df) / φ₁");
      gf_node_add_column (table, NULL, _ ("Residual df"));
      gf_node_add_column (table, NULL, _ ("p (F test)"));
    }
  gf_node_add_column (table, NULL, _ ("Conclusion"));
  return table;
}

static void
add_reading (const Pairs *self, GfNode *row, const Pair *pair)
{
  const GfTestResult *test = gf_comparison_get_test (&pair->result);
  const char *small = gf_compared_get_letter (&self->compared, pair->small);
  const char *large = gf_compared_get_letter (&self->compared, pair->large);
  g_autofree char *clause = test != NULL ? gf_test_view_dup_clause (test) : NULL;
  g_autofree char *reading = NULL;
  gboolean gains = test != NULL && test->p < 1 - self->level;

  if (test == NULL)
    return;
  reading = g_strdup_printf (gains ? _ ("%s fits better") : _ ("No clear gain from %s"), large);
  gf_node_add_cell (row,
                    gf_cell_tone (gf_cell_text (reading), gains ? GF_TONE_GOOD : GF_TONE_PLAIN));
  gf_node_set_sentence (row,
                        /* Translators: the letters of two models, and a test's result. */
                        gains ? _ ("Model %s fitted significantly better than model %s, %s.")
                              /* Translators: the letters of two models, and a test's result. */
                              : _ ("Model %s did not fit significantly better than model %s, %s."),
                        large, small, clause);
}

static void
add_test_row (const Pairs *self, GfNode *table, const Pair *pair, gboolean has_lrt, gboolean has_f)
{
  const GfComparison *result = &pair->result;
  const GfTestResult *lrt = &result->lrt, *f = &result->f;
  GfCell none = gf_cell_none ();
  GfNode *row =
      gf_node_add_row (table, NULL, gf_cell_badge (none, self->compared.models[pair->small]->slot),
                       gf_cell_badge (none, self->compared.models[pair->large]->slot),
                       gf_cell_count (result->has_lrt ? lrt->df : f->df));

  if (has_lrt)
    {
      GfCell p = isnan (lrt->p) ? gf_cell_undefined (lrt->reason)
                                : gf_cell_note (gf_cell_p_value (lrt->p), lrt->reason);

      gf_node_add_cell (row, result->has_lrt ? gf_cell_fixed (lrt->statistic, 3) : none);
      gf_node_add_cell (row, result->has_lrt ? p : none);
    }
  if (has_f)
    {
      const char *note = result->f_is_exact ? NULL : _ ("Outside least squares, F is approximate.");

      gf_node_add_cell (row, result->has_f ? gf_cell_fixed (f->statistic, 3) : none);
      gf_node_add_cell (row, result->has_f ? gf_cell_count (f->df2) : none);
      gf_node_add_cell (row, result->has_f ? gf_cell_note (gf_cell_p_value (f->p), note) : none);
    }
  add_reading (self, row, pair);
}

static void
add_plot (const Pairs *self, GfNode *grid, const Pair *pair, const GfTestResult *test)
{
  g_autofree char *name = name_pair (self, pair);
  g_autofree char *title = g_strdup_printf (
      test == &pair->result.f ? _ ("F test: %s") : _ ("Likelihood-ratio test: %s"), name);

  gf_node_add_figure (grid, gf_test_view_plot_new (test, self->level, "nested-test", title));
}

/* Single steps come first: a leap over another model says less. */
static GPtrArray *
list_tested (const Pairs *self)
{
  GPtrArray *list = g_ptr_array_new ();

  for (int steps = TRUE; steps >= FALSE; steps--)
    for (const Pair *pair = self->pairs; pair < self->pairs + self->n_pairs; pair++)
      if (is_tested (self, pair) && is_step (self, pair) == steps)
        g_ptr_array_add (list, (gpointer) pair);
  return list;
}

static void
add_tables (const Pairs *self, GfNode *parent, const GPtrArray *tested)
{
  gboolean has_lrt = FALSE, has_f = FALSE;
  GfNode *table = NULL;

  for (guint i = 0; i < tested->len; i++)
    {
      has_lrt |= ((const Pair *) tested->pdata[i])->result.has_lrt;
      has_f |= ((const Pair *) tested->pdata[i])->result.has_f;
    }
  for (guint i = 0; i < tested->len; i++)
    {
      if (i == ROWS_IN_SIGHT && self->context->audience == GF_AUDIENCE_WINDOW)
        table = add_tests_table (self, gf_node_add_details (parent, NULL, _ ("More nested pairs")),
                                 has_lrt, has_f);
      else if (i == 0)
        table = add_tests_table (self, parent, has_lrt, has_f);
      add_test_row (self, table, tested->pdata[i], has_lrt, has_f);
    }
}

static void
add_plots (const Pairs *self, GfNode *block, const GPtrArray *tested)
{
  GfNode *grid = gf_node_add_grid (block);
  guint n_plots = 0;

  for (guint i = 0; i < tested->len; i++)
    {
      const Pair *pair = tested->pdata[i];
      const GfTestResult *test = pair->result.has_lrt ? &pair->result.lrt : &pair->result.f;

      /* On paper nothing folds, and dozens of these would bury the rest. */
      if (isnan (test->p)
          || (n_plots >= PLOTS_IN_SIGHT && self->context->audience == GF_AUDIENCE_REPORT
              && !is_step (self, pair)))
        continue;
      if (n_plots++ == PLOTS_IN_SIGHT && self->context->audience == GF_AUDIENCE_WINDOW)
        grid = gf_node_add_grid (gf_node_add_details (block, NULL, _ ("Plots of the other tests")));
      add_plot (self, grid, pair, test);
      if (tested->len == 1 && pair->result.has_f && test != &pair->result.f)
        add_plot (self, grid, pair, &pair->result.f);
    }
}

static const char *
get_excuse (const Pair *pair)
{
  return pair->result.not_nested != NULL ? pair->result.not_nested : pair->result.untested;
}

static gboolean
have_same_excuse (const Pair *a, const Pair *b)
{
  return get_excuse (a) == get_excuse (b)
         && (a->result.incomparable == NULL) == (b->result.incomparable == NULL);
}

/* One paragraph for all the pairs that go untested for the reason that @pair does. */
static void
add_excuse (const Pairs *self, GfNode *parent, const Pair *pair)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n = 0;

  for (const Pair *other = self->pairs; other < self->pairs + self->n_pairs; other++)
    if (have_same_excuse (pair, other))
      {
        if (other < pair)
          return;
        g_string_append_printf (names, "%s%s\u2060–\u2060%s", n++ > 0 ? ", " : "",
                                gf_compared_get_letter (&self->compared, other->first),
                                gf_compared_get_letter (&self->compared, other->second));
      }

  if (pair->result.not_nested == NULL)
    gf_node_add_text (parent,
                      /* Translators: two models, and sentences with the reason. */
                      ngettext ("The pair %s has no test. %s", "The pairs %s have no test. %s", n),
                      names->str, get_excuse (pair));
  else
    /* Translators: pairs of letters, then a sentence on why, then one on what to do. */
    gf_node_add_text (parent,
                      /* Translators: two models, and sentences with the reason. */
                      ngettext ("The pair %s is not nested, so no test applies. %s %s",
                                "The pairs %s are not nested, so no test applies. %s %s", n),
                      names->str, get_excuse (pair),
                      pair->result.incomparable == NULL ? _ ("Compare them by AIC or BIC instead.")
                                                        : _ ("AIC and BIC do not apply either."));
}

static GfNode *
build_pairs (const GfViewContext *context, GError **error)
{
  g_autofree Pairs *self = g_new0 (Pairs, 1);
  g_autoptr (GfNode) block = NULL;
  g_autoptr (GPtrArray) tested = NULL;

  self->context = context;
  self->compared = gf_compared_of (context);
  self->level = gf_options_get_number (context->options, &gf_param_level);
  if (self->compared.n < 2 || !compare_all (self, error))
    return NULL;

  block = gf_node_new (NULL, _ ("Tests between models"));
  gf_node_explain (block,
                   _ ("One model is nested in another when the larger can imitate it exactly, as a "
                      "curve can imitate a line. Only then can a test ask whether the extra "
                      "parameters are worth having."),
                   NULL);
  for (guint i = 0; i < self->n_pairs; i++)
    add_keys (self, block, i);

  tested = list_tested (self);
  add_tables (self, block, tested);
  for (const Pair *pair = self->pairs; pair < self->pairs + self->n_pairs; pair++)
    if (get_excuse (pair) != NULL)
      add_excuse (self, block, pair);
  if (context->audience <= GF_AUDIENCE_REPORT)
    add_plots (self, block, tested);
  return g_steal_pointer (&block);
}

const GfView gf_view_comparisons = {
  .id = "comparisons",
  .title = N_ ("Tests between models"),
  .section = "comparisons",
  .plots = (const char *const[]){ "nested-test", NULL },
  .params = (const GfParam *const[]){ &gf_param_level, NULL },
  .build = build_pairs,
};
