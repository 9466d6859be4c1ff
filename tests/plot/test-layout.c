#include "base/gf-random.h"
#include "gf-samples.h"
#include "gf-test.h"
#include "plot/gf-layout-private.h"
#include "plot/gf-pick.h"

#include <math.h>

static const GfPlotStyle screen = { .font = "Sans", .em = 12, .pixels = 1, .on_screen = TRUE };

static const GfLabel *
find_label (const GfLayout *layout, const char *text)
{
  for (guint i = 0; i < layout->labels->len; i++)
    if (g_str_equal (g_array_index (layout->labels, GfLabel, i).text, text))
      return &g_array_index (layout->labels, GfLabel, i);
  return NULL;
}

static const GfFrame *
get_frame (const GfLayout *layout, guint panel)
{
  g_assert_cmpuint (panel, <, layout->frames->len);
  return &g_array_index (layout->frames, GfFrame, panel);
}

static gboolean
overlap (GfBox a, GfBox b)
{
  return MIN (a.x + a.width, b.x + b.width) - MAX (a.x, b.x) > 1
         && MIN (a.y + a.height, b.y + b.height) - MAX (a.y, b.y) > 1;
}

/* No word leaves the paper or meets another, and only annotations lie over the data. */
static void
check_words (const GfLayout *layout)
{
  const GfLabel *labels = (const GfLabel *) layout->labels->data;

  for (guint i = 0; i < layout->labels->len; i++)
    {
      GfBox box = gf_label_get_box (&labels[i]);

      g_assert_true (box.x >= 0 && box.x + box.width <= layout->width);
      g_assert_true (box.y >= 0 && box.y + box.height <= layout->height);
      for (guint j = 0; j < i; j++)
        if (labels[i].angle == 0 || labels[i].angle != labels[j].angle)
          g_assert_false (overlap (box, gf_label_get_box (&labels[j])));
      for (guint j = 0; labels[i].role < GF_TEXT_ROLE_ANNOTATION && j < layout->frames->len; j++)
        g_assert_false (overlap (box, get_frame (layout, j)->box));
    }
  for (guint i = 0; i < layout->keys->len; i++)
    for (guint j = 0; j < layout->frames->len; j++)
      g_assert_false (
          overlap (g_array_index (layout->keys, GfLegendKey, i).box, get_frame (layout, j)->box));
}

static void
test_any_size (void)
{
  g_autoptr (GPtrArray) plots = gf_samples_new ();

  for (guint i = 0; i < 12 * plots->len; i++)
    {
      GfPlotStyle style = screen;
      g_autoptr (GfLayout) layout = NULL;

      style.em = i % 3 == 0 ? 20 : 12;
      style.on_screen = i % 2 == 0;
      layout = gf_layout_new (plots->pdata[i % plots->len], &style,
                              pow (1500, 0.4 + 0.6 * gf_random_at (1, i)),
                              pow (1000, 0.4 + 0.6 * gf_random_at (2, i)));
      check_words (layout);
    }
}

/* At the height that it asks for, a plot loses none of its words. */
static void
test_suggested_size (void)
{
  g_autoptr (GPtrArray) plots = gf_samples_new ();

  for (guint i = 0; i < 2 * plots->len; i++)
    {
      GfPlot *plot = plots->pdata[i / 2];
      double width = i % 2 == 0 ? 420 : 900;
      g_autoptr (GfLayout) layout = gf_layout_new (
          plot, &screen, width, gf_layout_suggest_height (plot, &screen, width, 350));

      check_words (layout);
      g_assert_nonnull (find_label (layout, plot->title));
      g_assert_true (plot->note == NULL
                     || find_label (layout, "The tail is shaded. Rows 3 and 7 are excluded."));
      for (guint j = 0; j < layout->frames->len; j++)
        for (GfDirection d = GF_X; d <= GF_Y; d++)
          {
            const GfAxis *axis = gf_plot_get_axis (plot, j, d);

            g_assert_true (axis->label == NULL || find_label (layout, axis->label) != NULL);
            g_assert_true (axis->hidden || get_frame (layout, j)->ticks[d]->len >= 2);
            for (guint k = 0; axis->scale == GF_SCALE_CATEGORY && k < axis->n_names; k++)
              g_assert_nonnull (find_label (layout, axis->names[k]));
          }
      for (guint j = 0; j < plot->layers->len; j++)
        {
          const GfMark *mark = &g_array_index (plot->layers, GfLayer, j).mark;

          g_assert_true (mark->label == NULL || find_label (layout, mark->label) != NULL);
          g_assert_true (mark->texts == NULL || find_label (layout, mark->texts[0]) != NULL);
        }
    }
}

static GfPlot *
new_line (double low, double high)
{
  GfPlot *plot = gf_plot_new ("line", NULL, NULL);

  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, .n = 2, .x = (double[]){ low, high },
                                .y = (double[]){ low, high } });
  return plot;
}

static void
test_odd_ranges (void)
{
  const double nan = (double) NAN;
  const double ranges[][2] = { { 5, 5 },          { 0, 0 },           { nan, nan },
                               { -1e308, 1e308 }, { 1e-320, 2e-320 }, { 1e15, 1e15 + 0.125 },
                               { -HUGE_VAL, 3 } };

  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    {
      g_autoptr (GfPlot) plot = new_line (ranges[i][0], ranges[i][1]);
      g_autoptr (GfLayout) layout = gf_layout_new (plot, &screen, 500, 300);
      const GfRuler *ruler = &get_frame (layout, 0)->rulers[GF_Y];

      g_assert_true (isfinite (ruler->high - ruler->low) && ruler->high > ruler->low);
      g_assert_cmpuint (get_frame (layout, 0)->ticks[GF_Y]->len, >=, 2);
      check_words (layout);
    }
}

static void
test_shared_axes (void)
{
  g_autoptr (GfPlot) plot = new_line (0, 1);
  g_autoptr (GfLayout) layout = NULL;

  gf_plot_add_panel (plot, "near");
  gf_plot_add_panel (plot, "far");
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ "own" });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, .n = 1, .x = &(double){ 50 }, .y = &(double){ 90 } });
  gf_plot_add_rule (plot, GF_Y, 1000, GF_COLOUR_INK, GF_LOOK_GUIDE, NULL);
  layout = gf_layout_new (plot, &screen, 800, 300);

  g_assert_cmpfloat (get_frame (layout, 0)->rulers[GF_X].high, <, 2);
  g_assert_cmpfloat (get_frame (layout, 1)->rulers[GF_X].high, >, 50);
  g_assert_cmpfloat (get_frame (layout, 0)->rulers[GF_Y].high, ==,
                     get_frame (layout, 1)->rulers[GF_Y].high);
  g_assert_cmpfloat_with_epsilon (get_frame (layout, 0)->rulers[GF_Y].high, 95, 5);
}

static void
test_guide_band (void)
{
  g_autoptr (GfPlot) plot = new_line (0, 10);
  g_autoptr (GfLayout) layout = NULL;

  gf_plot_add (plot,
               &(GfMark){ GF_MARK_BAND, .n = 2, .x = (double[]){ 0, 10 }, .y = (double[]){ -2, 8 },
                          .y2 = (double[]){ 2, 500 }, .look = GF_LOOK_GUIDE });
  layout = gf_layout_new (plot, &screen, 500, 300);
  g_assert_cmpfloat (get_frame (layout, 0)->rulers[GF_Y].low, <, -2);
  g_assert_cmpfloat (get_frame (layout, 0)->rulers[GF_Y].high, <, 11);
}

static void
test_zero_dose (void)
{
  g_autoptr (GfPlot) plot = gf_sample_doses_new ();
  g_autoptr (GfLayout) layout = gf_layout_new (plot, &screen, 500, 300);
  const GfRuler *ruler = &get_frame (layout, 0)->rulers[GF_X];

  g_assert_cmpfloat (ruler->start, <, gf_ruler_place (ruler, 0));
  g_assert_cmpfloat (gf_ruler_place (ruler, 0), <, gf_ruler_place_gap (ruler));
  g_assert_cmpfloat (gf_ruler_place_gap (ruler), <, gf_ruler_place (ruler, 0.03));
  g_assert_cmpfloat_with_epsilon (gf_ruler_place (ruler, 1) - gf_ruler_place (ruler, 0.1),
                                  gf_ruler_place (ruler, 100) - gf_ruler_place (ruler, 10), 1e-9);
  g_assert_nonnull (find_label (layout, "0"));
}

static const GfMark *
get_mark (const GfPlot *plot, guint index)
{
  return &g_array_index (plot->layers, GfLayer, index).mark;
}

/* Each tile's area is its share of the 2,201 people. */
static void
test_mosaic (void)
{
  static const double counts[][4] = { { 122, 167, 528, 673 }, { 203, 118, 178, 212 } };
  g_autoptr (GfPlot) plot = gf_sample_mosaic_new ();

  for (guint level = 0; level < 2; level++)
    for (guint i = 0; i < 4; i++)
      {
        const GfMark *tiles = get_mark (plot, level);

        g_assert_cmpfloat_with_epsilon ((tiles->x2[i] - tiles->x[i]) * (tiles->y[i] - tiles->y2[i]),
                                        counts[level][i] / 2201, 1e-12);
        g_assert_cmpfloat (tiles->y2[i], ==, level > 0 ? get_mark (plot, 0)->y[i] : 0);
      }
}

static void
test_steps (void)
{
  g_autoptr (GfPlot) plot = gf_sample_steps_new ();
  const double x[] = { 0, 9, 9, 13, 13 }, y[] = { 1, 1, 0.91, 0.91, 0.82 };

  g_assert_cmpmem (get_mark (plot, 1)->x, sizeof x, x, sizeof x);
  g_assert_cmpmem (get_mark (plot, 1)->y, sizeof y, y, sizeof y);
}

/* Row 7 of 40 lies at @far, and the rest between -1 and 1. */
static GfPlot *
new_panels (guint n_panels, double far)
{
  GfPlot *plot = gf_plot_new ("panels", NULL, NULL);
  double values[40];
  g_autoptr (GBytes) x = NULL, y = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = 2 * gf_random_at (1, i) - 1;
  x = g_bytes_new (values, sizeof values);
  values[7] = far;
  y = g_bytes_new (values, sizeof values);
  for (guint i = 0; i < n_panels; i++)
    {
      gf_plot_add_panel (plot, NULL);
      gf_plot_add_points (plot, &(GfPoints){ .x = { x }, .y = { y } });
    }
  return plot;
}

static void
test_wild_point (void)
{
  g_autoptr (GfPlot) wild = new_panels (3, 500), mild = new_panels (3, 3),
                     alone = new_panels (1, 500);
  g_autoptr (GfLayout) layout = gf_layout_new (wild, &screen, 800, 300);
  g_autoptr (GfLayout) mild_layout = gf_layout_new (mild, &screen, 800, 300);
  g_autoptr (GfLayout) lone_layout = gf_layout_new (alone, &screen, 800, 300);

  g_assert_cmpfloat (get_frame (layout, 2)->rulers[GF_Y].high, <, 1.5);
  g_assert_cmpuint (gf_pick_next (layout, &(GfPick){ 0 }, GF_Y, FALSE).row, ==, 7);
  g_assert_nonnull (find_label (layout, "A triangle at the edge marks a point far off the scale."));
  g_assert_cmpfloat (get_frame (mild_layout, 2)->rulers[GF_Y].high, >, 3);
  g_assert_cmpfloat (get_frame (lone_layout, 0)->rulers[GF_Y].high, >, 500);
}

/* Rows 4, 2 and 0 of a column that is missing in row 2, against values of their own. */
static GfPlot *
new_sampled (void)
{
  static const double column[] = { 10, 99, (double) NAN, 99, 30 }, own[] = { 1, 2, 3 };
  static const guint32 used[] = { 4, 2, 0 };
  g_autoptr (GBytes) x = g_bytes_new_static (column, sizeof column);
  g_autoptr (GBytes) y = g_bytes_new_static (own, sizeof own);
  g_autoptr (GBytes) rows = g_bytes_new_static (used, sizeof used);
  GfPlot *plot = gf_plot_new ("sampled", NULL, NULL);

  gf_plot_add_points (plot, &(GfPoints){ .x = { x, .by_row = TRUE }, .y = { y }, .rows = rows });
  return plot;
}

static void
test_pick (void)
{
  g_autoptr (GfPlot) plot = new_sampled ();
  g_autoptr (GfLayout) layout = gf_layout_new (plot, &screen, 500, 300);
  const GfFrame *frame = get_frame (layout, 0);
  double x = gf_ruler_place (&frame->rulers[GF_X], 30),
         y = gf_ruler_place (&frame->rulers[GF_Y], 1);
  GfPick pick = gf_pick_nearest (layout, x + 3, y - 3, 10), none = { .row = GF_NO_ROW };
  g_autofree char *value = gf_pick_dup_value (&pick, GF_X);
  g_autoptr (GfRowSet) all = gf_pick_rows (layout, frame, &(GfBox){ 0, 0, 500, 300 });
  g_autoptr (GfRowSet) left = gf_pick_rows (layout, frame, &(GfBox){ 0, 0, 250, 300 });
  g_autofree char *all_text = gf_row_set_to_text (all), *left_text = gf_row_set_to_text (left);

  g_assert_cmpfloat (frame->rulers[GF_X].high, <, 35);
  g_assert_cmpuint (pick.row, ==, 4);
  g_assert_cmpstr (value, ==, "30");
  g_assert_null (gf_pick_nearest (layout, x - 30, y, 10).frame);
  g_assert_cmpstr (all_text, ==, "1,5");
  g_assert_cmpstr (left_text, ==, "1");

  g_assert_cmpuint (gf_pick_next (layout, &none, GF_X, FALSE).row, ==, 0);
  g_assert_cmpuint (gf_pick_next (layout, &pick, GF_X, TRUE).row, ==, 0);
  g_assert_cmpuint (gf_pick_next (layout, &pick, GF_X, FALSE).row, ==, 4);
}

static void
test_zoom (void)
{
  g_autoptr (GfPlot) plot = new_sampled ();
  g_autoptr (GfLayout) whole = gf_layout_new (plot, &screen, 500, 300);
  GfPick first = gf_pick_next (whole, &(GfPick){ 0 }, GF_X, FALSE);
  GfPick last = gf_pick_next (whole, &first, GF_X, FALSE);
  GfPlotStyle style = screen;
  g_autoptr (GfLayout) right = NULL;

  style.zoom.before[GF_X] = 0.5;
  right = gf_layout_new (plot, &style, 500, 300);
  g_assert_cmpfloat_with_epsilon (get_frame (right, 0)->rulers[GF_X].low, 20, 1e-9);
  g_assert_null (gf_pick_again (right, &first).frame);
  g_assert_cmpuint (gf_pick_again (right, &last).row, ==, 4);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/layout/any-size", test_any_size);
  g_test_add_func ("/layout/suggested-size", test_suggested_size);
  g_test_add_func ("/layout/odd-ranges", test_odd_ranges);
  g_test_add_func ("/layout/shared-axes", test_shared_axes);
  g_test_add_func ("/layout/guide-band", test_guide_band);
  g_test_add_func ("/layout/zero-dose", test_zero_dose);
  g_test_add_func ("/layout/mosaic", test_mosaic);
  g_test_add_func ("/layout/steps", test_steps);
  g_test_add_func ("/layout/wild-point", test_wild_point);
  g_test_add_func ("/layout/pick", test_pick);
  g_test_add_func ("/layout/zoom", test_zoom);
  return g_test_run ();
}
