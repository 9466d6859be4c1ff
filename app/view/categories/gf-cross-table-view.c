/* Two categories against each other: the table, its mosaic and its tests. */
#include "assess/categories/gf-category-tests.h"
#include "assess/categories/gf-cross-table.h"
#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/categories/gf-category-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-measure-view.h"
#include "view/gf-model-title.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define TEST_PLOT "test-independence"

typedef enum
{
  COUNTS,
  SHARES,
  EXPECTED,
  RESIDUALS,
  N_LAYERS,
} Layer;

static const struct
{
  const char *key, *title, *caption;
} layers[N_LAYERS] = {
  [COUNTS] = { "observed", N_ ("Counts") },
  [SHARES] = { "share", N_ ("Percentages of each row") },
  [EXPECTED] = { "expected", N_ ("Expected counts"), N_ ("If the two were independent") },
  [RESIDUALS] = { "residual", N_ ("Adjusted residuals"),
                  N_ ("How many standard deviations each count is from the expected one") },
};

typedef struct
{
  const GfCrossTable *table;
  const char *response;
  double limit; /* Past which a residual stands out. */
} Sheet;

static GfCell
get_cell (const Sheet *sheet, Layer layer, gsize row, gsize column)
{
  const GfLevelCounts *counts = &sheet->table->counts;
  gsize k = row * counts->n_levels + column;
  double residual = gf_cross_table_get_residual (sheet->table, row, column);

  if (layer == COUNTS)
    return gf_cell_count (counts->observed[k]);
  if (layer == SHARES)
    return gf_cell_percent (counts->observed[k] / counts->sizes[row]);
  if (layer == EXPECTED)
    return gf_cell_fixed (counts->expected[k], 1);
  return fabs (residual) <= sheet->limit
             ? gf_cell_fixed (residual, 2)
             : gf_cell_note (gf_cell_tone (gf_cell_fixed (residual, 2), GF_TONE_CAUTION),
                             _ ("This cell stands out, even allowing for the number of cells."));
}

static void
add_totals (GfNode *node, const GfCrossTable *table, Layer layer)
{
  GfNode *row = gf_node_emphasise (gf_node_add_row (node, NULL, gf_cell_text (_ ("Total"))));

  for (gsize k = 0; k < table->counts.n_levels; k++)
    gf_node_add_cell (row, layer == COUNTS ? gf_cell_count (table->totals[k])
                                           : gf_cell_percent (table->totals[k] / table->n));
  if (layer == COUNTS)
    gf_node_add_cell (row, gf_cell_count (table->n));
}

static void
add_layer (GfNode *parent, const Sheet *sheet, Layer layer)
{
  const GfCrossTable *table = sheet->table;
  GfNode *node = gf_node_set_method (
      gf_node_add_table (parent, NULL, _ (layers[layer].title)),
      _ ("Independence in a cross-table was tested by Pearson’s chi-square without "
         "continuity correction, with an exact or simulated p-value where expected "
         "counts were small."));

  if (layers[layer].caption != NULL)
    gf_node_set_caption (node, "%s", _ (layers[layer].caption));
  else
    gf_node_set_caption (node, _ ("The columns are the levels of “%s”"), sheet->response);
  gf_node_add_column (node, NULL, table->predictor->label);
  for (gsize k = 0; k < table->counts.n_levels; k++)
    gf_node_add_column (node, NULL, table->columns[k]);
  if (layer == COUNTS)
    gf_node_add_column (node, NULL, _ ("Total"));
  for (gsize row = 0; row < table->counts.n_groups; row++)
    {
      GfNode *line = gf_node_add_row (node, NULL, gf_cell_text (table->rows[row]));

      for (gsize k = 0; k < table->counts.n_levels; k++)
        gf_node_add_cell (line, get_cell (sheet, layer, row, k));
      if (layer == COUNTS)
        gf_node_add_cell (line, gf_cell_count (table->counts.sizes[row]));
    }
  if (layer <= SHARES)
    add_totals (node, table, layer);
}

/* For programs, a row for each cell. */
static void
add_cells (GfNode *parent, const Sheet *sheet)
{
  const GfCrossTable *table = sheet->table;
  GfNode *node = gf_node_add_table (parent, "cross_table", NULL);

  gf_node_add_column (node, "row", NULL);
  gf_node_add_column (node, "column", NULL);
  for (Layer layer = 0; layer < N_LAYERS; layer++)
    gf_node_add_column (node, layers[layer].key, NULL);
  for (gsize row = 0; row < table->counts.n_groups; row++)
    for (gsize k = 0; k < table->counts.n_levels; k++)
      {
        GfNode *line = gf_node_add_row (node, NULL, gf_cell_text (table->rows[row]),
                                        gf_cell_text (table->columns[k]));

        for (Layer layer = 0; layer < N_LAYERS; layer++)
          gf_node_add_cell (line, get_cell (sheet, layer, row, k));
      }
}

static GfPlot *
draw_mosaic (const GfFit *fit, const Sheet *sheet)
{
  const GfCrossTable *table = sheet->table;
  GfColour colours[GF_MOST_LEVELS];
  GfPlot *plot = gf_plot_new ("mosaic", _ ("Mosaic plot"),
                              _ ("A tile for each cell of the table, with its count as its area."));

  for (guint k = 0; k < table->counts.n_levels; k++)
    colours[k] =
        gf_fit_has (fit, GF_TRAIT_CATEGORIES) ? gf_level_get_colour (fit, k) : gf_colour_series (k);
  gf_plot_set_caption (plot, _ ("Each tile’s area is its count. If the two are independent, every "
                                "column is divided alike."));
  gf_plot_set_subject (plot, table->predictor->label);
  gf_plot_add_mosaic (plot,
                      &(GfAxis){ table->predictor->label, .names = (const char **) table->rows,
                                 .n_names = table->counts.n_groups },
                      &(GfAxis){ sheet->response, .names = (const char **) table->columns,
                                 .n_names = table->counts.n_levels },
                      table->counts.observed, colours);
  return plot;
}

static const GfTestResult *
run (const GfFitTest *test, const GfViewContext *context, GError **error)
{
  return gf_fit_test_run (test, context->model->fit, context->options, context->progress, error);
}

static gboolean
add_tiles (GfNode *parent, const GfViewContext *context, const GfTestResult *result, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GfMeasure *measure = &gf_measure_cramers_v;
  const GfFitTest *test = &gf_fit_test_independence;
  GfNode *tiles = gf_node_add_tiles (parent, NULL);
  double value;

  if (!gf_measure_compute (measure, fit, &value, context->progress, error))
    return FALSE;
  gf_node_explain (gf_node_add_field (tiles, NULL, _ (test->p_label), gf_cell_p_value (result->p)),
                   _ (test->explanation), NULL);
  if (gf_fit_test_applies (test = &gf_fit_test_fisher, fit))
    {
      g_autoptr (GfNode) fields = NULL;
      GfNode *keyed = gf_node_hide (gf_node_add_section (parent, "tests", NULL));

      if (!(result = run (test, context, error)))
        return FALSE;
      gf_node_append (keyed, fields = gf_test_view_fields_new (result, test->id));
      gf_node_explain (
          gf_node_add_field (tiles, NULL, _ (test->p_label), gf_cell_p_value (result->p)),
          _ (test->explanation), NULL);
    }
  gf_measure_view_explain (gf_node_add_field (tiles, NULL, _ (measure->title),
                                              gf_measure_view_get_cell (measure, fit, value)),
                           measure, fit, value);
  return TRUE;
}

static void
add_answer (GfNode *parent, const GfViewContext *context, const Sheet *sheet,
            const GfTestResult *result)
{
  g_autofree char *clause = gf_test_view_dup_clause (result);
  /* Translators: two columns, and a test's result. */
  g_autofree char *text = g_strdup_printf (
      result->p < 1 - gf_fit_view_get_level (context)
          ? _ ("“%s” is associated with “%s”: %s.")
          : _ ("There is no clear evidence that “%s” is associated with “%s”: %s."),
      sheet->response, sheet->table->predictor->label, clause);

  gf_node_set_sentence (gf_node_add_verdict (parent, GF_TONE_PLAIN, "%s", text), "%s", text);
}

static void
add_test (GfNode *parent, const GfViewContext *context, const GfTestResult *result)
{
  const GfFitTest *test = &gf_fit_test_independence;
  GfNode *grid = gf_node_add_grid (parent);
  GfNode *words = gf_node_add_section (grid, "tests", _ (test->title));
  g_autoptr (GfNode) fields = gf_test_view_fields_new (result, test->id);

  gf_node_set_caption (words, "%s", _ (test->question));
  gf_node_explain (words, _ (test->explanation), NULL);
  gf_node_append (words, fields);
  if (gf_fit_view_has_plots (context))
    gf_node_add_figure (grid, gf_test_view_plot_new (result, gf_fit_view_get_level (context),
                                                     TEST_PLOT, _ (test->title)));
}

static GfNode *
build (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("Cross-table"));
  Sheet sheet = { NULL, gf_model_get_response_name (fit) };
  const GfTestResult *result;
  GfNode *grid, *counts;

  if (!gf_fit_has_cross_table (fit)
      || !(sheet.table = gf_fit_get_cross_table (fit, context->progress, error))
      || !(result = run (&gf_fit_test_independence, context, error)))
    return NULL;
  sheet.limit = gf_cells_get_limit (gf_cross_table_count_free_cells (sheet.table),
                                    gf_fit_view_get_level (context));
  add_answer (block, context, &sheet, result);
  if (!add_tiles (block, context, result, error))
    return NULL;
  grid = gf_node_add_grid (block);
  counts = gf_fit_view_has_plots (context) ? gf_node_add_section (grid, NULL, NULL) : grid;
  add_layer (counts, &sheet, COUNTS);
  add_layer (counts, &sheet, SHARES);
  if (gf_fit_view_has_plots (context))
    gf_node_add_figure (grid, draw_mosaic (fit, &sheet));
  grid = gf_node_add_grid (block);
  add_layer (grid, &sheet, EXPECTED);
  add_layer (grid, &sheet, RESIDUALS);
  add_test (block, context, result);
  if (context->audience == GF_AUDIENCE_PROGRAM)
    add_cells (block, &sheet);
  return g_steal_pointer (&block);
}

const GfView gf_view_cross_table = {
  .id = "cross-table",
  .title = N_ ("Cross-table"),
  .section = "tests",
  .plots = (const char *const[]){ "mosaic", TEST_PLOT, NULL },
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_seed, NULL },
  .quick = TRUE,
  .build = build,
};
