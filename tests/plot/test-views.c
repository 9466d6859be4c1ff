/* What the views draw. */
#include "gf-test.h"
#include "plot/gf-plot-private.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/gf-curves.h"
#include "view/gf-test-view.h"

#include <math.h>

static const GfMark *
find_mark (const GfPlot *plot, GfMarkKind kind)
{
  for (guint i = 0; i < plot->layers->len; i++)
    if (g_array_index (plot->layers, GfLayer, i).mark.kind == kind)
      return &g_array_index (plot->layers, GfLayer, i).mark;
  return NULL;
}

static GfPlot *
draw_fit (GfTable *table, const char *text)
{
  g_autoptr (GfFit) fit = gf_test_fit (table, text);
  GfViewModel model = { 0, text, fit };
  GfViewContext context = { GF_AUDIENCE_REPORT, table, .model = &model };
  g_autoptr (GfNode) node = gf_curves_new (&context, &model, 1, "fit", NULL);
  g_autoptr (GPtrArray) plots = gf_node_list_plots (node);

  return gf_plot_ref (plots->pdata[0]);
}

/* Anscombe (1973) gives the line as 3 + 0.5 x. */
static void
test_two_values (void)
{
  g_autoptr (GfTable) table = gf_test_read ("anscombe.csv");
  g_autoptr (GfPlot) plot = draw_fit (table, "y4 ~ x4"),
                     means = draw_fit (table, "y4 ~ factor(x4)");
  const GfMark *line = find_mark (plot, GF_MARK_LINE);

  g_assert_cmpfloat (line->x[0], ==, 8);
  g_assert_cmpfloat (line->x[line->n - 1], ==, 19);
  for (gsize i = 0; i < line->n; i++)
    g_assert_cmpfloat_with_epsilon (line->y[i], 3 + 0.5 * line->x[i], 0.005);
  g_assert_null (find_mark (means, GF_MARK_LINE));
}

static void
test_held_values (void)
{
  g_autoptr (GfTable) table = gf_test_read_text (
      "y,x,single,ratio\n1,1,2.5,0.9\n2.1,2,3.20000004768372,0.1\n2.9,3,7,0.428571428571429\n"
      "4.1,4,1,0.2\n5,5,4,0.7\n");
  g_autoptr (GfPlot) plot = draw_fit (table, "y ~ x + single + ratio");

  g_assert_cmpstr (plot->note, ==,
                   "Held at typical values: single\u00a0=\u00a03.2 and ratio\u00a0=\u00a00.4286.");
}

static void
test_wild_trend (void)
{
  g_autoptr (GfPlot) plot = gf_plot_new ("trend", NULL, NULL);
  const GfMark *line;
  double x[50], y[50];

  for (int i = 0; i < 50; i++)
    {
      x[i] = i;
      y[i] = i == 20 ? 900 : i % 2 - 0.5;
    }
  gf_diagnostics_add_trend (plot, x, y, 50, GF_COLOUR_ACCENT, NULL);
  line = find_mark (plot, GF_MARK_LINE);
  for (gsize i = 0; i < line->n; i++)
    g_assert_cmpfloat (fabs (line->y[i]), <, 0.5);
}

/* Whatever is shaded lies beyond the statistic. */
static void
test_shaded_tail (void)
{
  /* The p-values are R's pchisq (x, 5, lower.tail = FALSE). */
  static const double cases[][2] = { { 8.2, 0.14555 }, { 25, 1.393e-4 }, { 300, 1.0e-62 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GfTestResult result = { .method = GF_METHOD_CHI_SQUARE,
                              .statistic = cases[i][0],
                              .df = 5,
                              .df2 = (double) NAN,
                              .p = cases[i][1] };
      g_autoptr (GfPlot) plot = gf_test_view_plot_new (&result, 0.95, "test", "Test");
      const GfMark *shade = find_mark (plot, GF_MARK_BAND);

      g_assert_true (shade == NULL ? cases[i][0] == 300 : shade->x[0] == cases[i][0]);
      g_assert_cmpint (strstr (gf_plot_get_caption (plot), "shaded") != NULL, ==, i == 0);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/views/two-values", test_two_values);
  g_test_add_func ("/views/held-values", test_held_values);
  g_test_add_func ("/views/wild-trend", test_wild_trend);
  g_test_add_func ("/views/shaded-tail", test_shaded_tail);
  return g_test_run ();
}
