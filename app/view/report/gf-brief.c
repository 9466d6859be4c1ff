/* The report that a supervisor would read: the conclusion, the data, the comparison, and then the
 * effects and the fit of the chosen model. It takes cards from the same blocks as the full one. */
#include "assess/categories/gf-category-tests.h"
#include "assess/effects/gf-reference-grid.h"
#include "assess/fit/gf-risks.h"
#include "doc/gf-node-private.h"
#include "model/fit/gf-distribution.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"
#include "view/gf-survival-view.h"
#include "view/report/gf-report-private.h"

#include <glib/gi18n.h>

typedef enum
{
  CONCLUSION,
  DATA,
  COMPARISON,
  GROUPS, /* Compares parts of one model, so a report on a single model has it too. */
  EFFECTS,
  FIT,
  NOWHERE,
} Chapter;

typedef enum
{
  WORDS = 1 << 0, /* Verdicts, findings and paragraphs. */
  TABLES = 1 << 1,
  PLOTS = 1 << 2,
  NOTES = 1 << 3,
  ALL = WORDS | TABLES | PLOTS | NOTES,
} Take;

typedef struct
{
  Chapter chapter;
  const char *view; /* NULL stands for the views that the outline does not name. */
  Take take;
  const char *const *plots; /* The only ones to take, ended by NULL; or NULL. */
  gboolean (*applies) (const GfViewContext *context); /* Or NULL. */
  const char *except;   /* The key of a table to leave out; or NULL. */
  gboolean if_compared; /* That is only because a comparison has shown it already. */
} Item;

static gboolean
is_experiment (const GfViewContext *context)
{
  return gf_fit_view_is_experiment (context->model->fit);
}

static gboolean
is_survey (const GfViewContext *context)
{
  return !is_experiment (context);
}

/* Its analysis of variance has the tests of its terms, and its effects' plots have the data. */
static gboolean
is_least_squares (const GfViewContext *context)
{
  return gf_fit_is (context->model->fit, GF_FIT_LINEAR);
}

static gboolean
leads_with_tests (const GfViewContext *context)
{
  return is_experiment (context) && !is_least_squares (context);
}

static gboolean
ends_with_tests (const GfViewContext *context)
{
  return is_survey (context) && !is_least_squares (context);
}

/* A curve is told by its parameters and its fitted plot. */
static gboolean
has_terms (const GfViewContext *context)
{
  return gf_fit_has (context->model->fit, GF_TRAIT_TERMS);
}

/* The number of columns that the terms read, and how many of them are numbers. */
static guint
count_predictors (const GfViewContext *context, guint *n_numbers)
{
  g_autoptr (GArray) predictors = g_array_new (FALSE, FALSE, sizeof (GfPredictor));
  guint n = 0;

  gf_predictors_add_fit (predictors, context->model->fit);
  *n_numbers = 0;
  for (guint i = 0; i < predictors->len; i++)
    {
      const GfPredictor *predictor = &g_array_index (predictors, GfPredictor, i);

      n += !predictor->only_offset;
      *n_numbers += !predictor->only_offset && !predictor->as_levels;
    }
  return n;
}

/* It is told by its analysis of variance, its means and their comparisons. */
static gboolean
is_factorial (const GfViewContext *context)
{
  guint n_numbers;

  return is_experiment (context) && count_predictors (context, &n_numbers) > 0 && n_numbers == 0;
}

static gboolean
is_read_by_effects (const GfViewContext *context)
{
  return has_terms (context) && !is_factorial (context);
}

/* Otherwise ratios, or the means of groups, say all that the first equation can. */
static gboolean
is_read_by_parameters (const GfViewContext *context)
{
  const GfFit *fit = context->model->fit;

  return !has_terms (context) || gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len == 0
         || (gf_fit_get_equation (fit, 0)->ratio == NULL && !is_factorial (context));
}

static gboolean
has_further_equations (const GfViewContext *context)
{
  return !is_read_by_parameters (context) && gf_fit_get_equation (context->model->fit, 1) != NULL;
}

static gboolean
has_events (const GfViewContext *context)
{
  return gf_fit_has_risks (context->model->fit)
         && gf_fit_get_response (context->model->fit)->sizes == NULL;
}

/* One distribution has plots of its own. */
static gboolean
has_plain_residuals (const GfViewContext *context)
{
  return !has_events (context) && !gf_fit_is_distribution (context->model->fit);
}

/* Otherwise the plot shows one slice of the model, and the plots of its effects say more. */
static gboolean
is_drawn_whole (const GfViewContext *context)
{
  guint n_numbers, n = count_predictors (context, &n_numbers);

  return !has_terms (context)
         || (n <= 2 && (n_numbers > 0 || n == 0) && !gf_survival_view_leads (context->model->fit));
}

static gboolean
is_drawn_by_terms (const GfViewContext *context)
{
  return !is_drawn_whole (context);
}

static gboolean
has_whole_terms (const GfViewContext *context)
{
  return has_terms (context) && is_drawn_whole (context);
}

/* Otherwise the best model's own verdict follows at once. */
static gboolean
presents_users_choice (const GfViewContext *context)
{
  const char *letter = gf_options_get_text (context->options, &gf_param_report_model);

  return letter != NULL && *letter != '\0';
}

#define IDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A view that is not named here is taken whole, into its page's chapter, unless it is a detail. */
static const Item outline[] = {
  { CONCLUSION, "compare-summary", WORDS },
  { CONCLUSION, "compare-agreement", WORDS },
  { CONCLUSION, "compare-leader", WORDS, .applies = presents_users_choice },
  { CONCLUSION, "curve-differences", WORDS },
  { CONCLUSION, "cross-table", WORDS },
  { CONCLUSION, "shares", WORDS },
  { CONCLUSION, "verdict", WORDS },
  { CONCLUSION, "fitted", WORDS | NOTES },
  { CONCLUSION, "distribution", WORDS },
  { DATA, NULL, ALL },
  { COMPARISON, "compare-summary", TABLES },
  { COMPARISON, "comparisons", TABLES },
  { COMPARISON, "compare-effects", TABLES },
  { COMPARISON, "compare-coefficients", TABLES },
  { COMPARISON, "compare-risks", TABLES | PLOTS, IDS ("deciles") },
  { COMPARISON, NULL, ALL },
  { GROUPS, "curve-differences", TABLES },
  { EFFECTS, "cross-table", TABLES | PLOTS, IDS ("mosaic") },
  { EFFECTS, "shares", TABLES | PLOTS | NOTES },
  { EFFECTS, "anova", TABLES, .applies = is_experiment },
  { EFFECTS, "terms", TABLES, .applies = leads_with_tests },
  { EFFECTS, "distribution", TABLES | PLOTS },
  { EFFECTS, "coefficients", TABLES, .applies = is_read_by_parameters },
  { EFFECTS, "effect-table", ALL, .applies = is_read_by_effects },
  { EFFECTS, "coefficients", TABLES, .applies = has_further_equations, .except = "coefficients" },
  { EFFECTS, "fitted", PLOTS, .applies = is_drawn_whole },
  { EFFECTS, NULL, ALL },
  { EFFECTS, "term-effects", ALL, .applies = is_drawn_by_terms },
  { EFFECTS, "term-effects", ALL & ~PLOTS, .applies = has_whole_terms },
  { EFFECTS, "group-effects", TABLES | NOTES },
  { EFFECTS, "anova", TABLES, .applies = is_survey },
  { EFFECTS, "terms", TABLES, .applies = ends_with_tests },
  { EFFECTS, "profiler", ALL },
  { EFFECTS, "predictions", ALL },
  { FIT, "headline", TABLES },
  { FIT, "tests", TABLES | NOTES, .except = "hosmer_lemeshow/groups", .if_compared = TRUE },
  { FIT, "distribution-plots", PLOTS },
  { FIT, "findings", ALL },
  { FIT, "residuals", PLOTS, IDS ("residuals", "qq"), .applies = has_plain_residuals },
  { FIT, "residuals", PLOTS, IDS ("residuals", "binned"), .applies = has_events },
  { FIT, NULL, ALL },
  { NOWHERE, "compare-measures" },
  { NOWHERE, "diagnosed-model" },
};

static const Item *
find_item (const GfView *view)
{
  for (const Item *item = outline; item < outline + G_N_ELEMENTS (outline); item++)
    if (g_strcmp0 (item->view, view->id) == 0)
      return item;
  return NULL;
}

gboolean
gf_report_is_brief_section (const GfView *view)
{
  return find_item (view) != NULL ? find_item (view)->chapter != NOWHERE : !view->detail;
}

static Chapter
get_chapter (GfPage page)
{
  if (gf_page_registry[page].scope == GF_SCOPE_ONE_MODEL)
    return page == GF_PAGE_DIAGNOSTICS ? FIT : EFFECTS;
  return gf_page_registry[page].scope == GF_SCOPE_DATA ? DATA : COMPARISON;
}

static gboolean
takes (const Item *item, const GfNode *node)
{
  switch (node->kind)
    {
    case GF_NODE_TABLE:
    case GF_NODE_TILES:
      return (item->take & TABLES) != 0
             && (item->except == NULL || g_strcmp0 (node->key, item->except) != 0);
    case GF_NODE_FIELDS:
      return item->take == ALL;
    case GF_NODE_FIGURE:
      return (item->take & PLOTS) != 0
             && (item->plots == NULL || g_strv_contains (item->plots, gf_plot_get_id (node->plot)));
    case GF_NODE_NOTE:
      return (item->take & NOTES) != 0;
    default:
      return node->kind != GF_NODE_DETAILS && (item->take & WORDS) != 0;
    }
}

/* Chapters are too short for headings within them, so a section's title only names its tables. */
static void
add_excerpt (GfNode *parent, GfNode *node, const Item *item)
{
  GfNode *copy;

  if (node == NULL || !gf_node_is_shown (node, FALSE))
    return;
  if (node->kind != GF_NODE_SECTION && node->kind != GF_NODE_GRID)
    {
      gf_node_append (parent, takes (item, node) ? node : NULL);
      return;
    }
  copy = node->kind == GF_NODE_GRID ? gf_node_add_grid (parent)
                                    : gf_node_add_section (parent, NULL, node->text);
  copy->is_headless = TRUE;
  for (guint i = 0; i < node->children->len; i++)
    add_excerpt (copy, gf_node_get_child (node, i), item);
}

static void
add_item (GfNode *parent, const Item *item, GfScope scope, const GfBlocks *blocks)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page);
         *view != NULL && gf_page_registry[page].scope == scope; view++)
      if (item->view != NULL ? g_str_equal (item->view, (*view)->id)
                                   && (item->applies == NULL || item->applies (&blocks->context))
                             : get_chapter (page) == item->chapter && find_item (*view) == NULL
                                   && !(*view)->detail)
        add_excerpt (parent, gf_blocks_get (blocks, *view, parent), item);
}

static void
fill_chapter (GfNode *parent, Chapter chapter, const GfBlocks *all, GfScope scope,
              const GfViewModel *model)
{
  GfBlocks blocks = gf_blocks_for (all, scope, model);

  for (gsize i = 0; i < G_N_ELEMENTS (outline); i++)
    {
      Item item = outline[i];

      if (item.if_compared && all->context.n_models == 1)
        item.except = NULL;
      if (item.chapter == chapter)
        add_item (parent, &item, scope, &blocks);
    }
}

/* The user's; or the best of each set of rivals, and every model that has none. */
static gboolean
choose_models (const GfCompared *compared, GPtrArray *chosen, GError **error)
{
  const char *letter = gf_options_get_text (compared->context->options, &gf_param_report_model);
  GfStandings standings;

  for (guint i = 0; i < compared->n && letter != NULL; i++)
    if (g_ascii_strcasecmp (letter, gf_compared_get_letter (compared, i)) == 0)
      g_ptr_array_add (chosen, (gpointer) compared->models[i]);
  if (chosen->len > 0)
    return TRUE;
  if (!gf_compared_rank (compared, NULL, &standings, error))
    return FALSE;
  for (guint i = 0; i < compared->n; i++)
    {
      guint league = standings.of[i].league;

      if (gf_standings_get_members (&standings, league) == 0
          || gf_standings_find_leader (&standings, league, NULL) == i)
        g_ptr_array_add (chosen, (gpointer) compared->models[i]);
    }
  return TRUE;
}

static void
conclude (GfNode *conclusion, const GfBlocks *blocks, const GfViewModel *model)
{
  g_autoptr (GfNode) heading = gf_model_heading_new (model);

  fill_chapter (heading, CONCLUSION, blocks, GF_SCOPE_ONE_MODEL, model);
  gf_node_append (conclusion, heading);
}

static void
add_model (GfNode *document, const GfBlocks *blocks, const GfViewModel *model)
{
  const char *titles[] = { [EFFECTS] = _ ("Results"), [FIT] = _ ("How well the model fits") };

  for (Chapter chapter = EFFECTS; chapter <= (gf_fit_is_of_shares (model->fit) ? EFFECTS : FIT);
       chapter++)
    {
      GfNode *section = gf_node_add_section (document, NULL, titles[chapter]);

      if (blocks->context.n_models > 1)
        gf_node_set_model (section, model->slot);
      fill_chapter (section, chapter, blocks, GF_SCOPE_ONE_MODEL, model);
      if (chapter == EFFECTS && gf_compared_of (&blocks->context).n == 1)
        fill_chapter (section, GROUPS, blocks, GF_SCOPE_ALL_MODELS, NULL);
    }
}

gboolean
gf_brief_add (GfNode *document, GfNode *data, const GfBlocks *blocks, GError **error)
{
  GfCompared compared = gf_compared_of (&blocks->context);
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();
  GfNode *conclusion = gf_node_add_section (document, NULL, _ ("Conclusion")), *comparison;

  if (!choose_models (&compared, chosen, error))
    return FALSE;
  if (compared.n > 1)
    fill_chapter (conclusion, CONCLUSION, blocks, GF_SCOPE_ALL_MODELS, NULL);
  for (guint i = 0; i < chosen->len; i++)
    conclude (conclusion, blocks, chosen->pdata[i]);
  if (compared.n == 1)
    fill_chapter (conclusion, CONCLUSION, blocks, GF_SCOPE_ALL_MODELS, NULL);

  fill_chapter (data, DATA, blocks, GF_SCOPE_DATA, NULL);
  gf_node_append (document, data);
  comparison = gf_node_add_section (document, NULL, _ ("Comparison"));
  for (Chapter chapter = COMPARISON; compared.n > 1 && chapter <= GROUPS; chapter++)
    fill_chapter (comparison, chapter, blocks, GF_SCOPE_ALL_MODELS, NULL);
  for (guint i = 0; i < chosen->len; i++)
    add_model (document, blocks, chosen->pdata[i]);
  if (compared.n == 1)
    fill_chapter (gf_node_add_section (document, NULL, _ ("Validation")), COMPARISON, blocks,
                  GF_SCOPE_ALL_MODELS, NULL);
  return TRUE;
}
