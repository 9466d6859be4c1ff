#include "base/gf-random.h"
#include "gf-samples.h"
#include "gf-test.h"
#include "plot/gf-figure.h"
#include "plot/gf-layout-private.h"
#include "plot/gf-pick.h"
#include "plot/gf-plot-export.h"

#include <math.h>

static const GfPlotStyle screen = { .font = "Sans", .em = 12, .pixels = 1, .on_screen = TRUE };
static const GfAxisParams *const across = &gf_axis_params[GF_X], *const up = &gf_axis_params[GF_Y];

static void
set (GfOptions **options, const GfPlot *plot, const GfParam *param, const char *value)
{
  g_autoptr (GfOptions) old = *options;
  g_autofree char *id = gf_plot_dup_option_id (plot, param);

  *options = gf_options_with (old, id, value);
}

static GfLayout *
lay_out (GfPlot *plot, const GfOptions *options)
{
  g_autoptr (GfPlot) adjusted = gf_plot_new_adjusted (plot, options);

  return gf_layout_new (adjusted, &screen, 600, 400);
}

static const GfLabel *
find_label (const GfLayout *layout, const char *text)
{
  for (guint i = 0; i < layout->labels->len; i++)
    if (g_str_equal (g_array_index (layout->labels, GfLabel, i).text, text))
      return &g_array_index (layout->labels, GfLabel, i);
  return NULL;
}

/* The points (1, 1) to (5, 5). */
static GfPlot *
new_diagonal (GfScale scale)
{
  static const double values[] = { 1, 2, 3, 4, 5 };
  g_autoptr (GBytes) bytes = g_bytes_new_static (values, sizeof values);
  GfPlot *plot = gf_plot_new ("diagonal", "Diagonal", NULL);

  gf_plot_set_axis (plot, GF_X, &(GfAxis){ "x", scale });
  gf_plot_add_points (plot, &(GfPoints){ { bytes }, { bytes } });
  return plot;
}

static void
test_limits (void)
{
  static const struct
  {
    GfScale scale;
    const char *two;
  } cases[] = { { GF_SCALE_NUMBER, "2" },
                { GF_SCALE_PERCENT, "200%" },
                { GF_SCALE_DATE, "1970-01-03" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfPlot) plot = new_diagonal (cases[i].scale);
      g_autoptr (GfOptions) options = NULL;
      g_autoptr (GfLayout) layout = NULL;
      g_autoptr (GfRowSet) seen = NULL;
      const GfFrame *frame;

      set (&options, plot, &across->limits[0], cases[i].two);
      set (&options, plot, &up->limits[1], "4");
      layout = lay_out (plot, options);
      frame = gf_layout_find_frame (layout, 0, 0);
      seen = gf_pick_rows (layout, frame, &frame->box);
      g_assert_cmpfloat_with_epsilon (frame->rulers[GF_X].low, 2, 1e-6);
      g_assert_cmpfloat_with_epsilon (frame->rulers[GF_Y].high, 4, 1e-6);
      g_assert_cmpuint (gf_row_set_get_size (seen), ==, 3);
      g_assert_nonnull (find_label (layout, "2 points lie outside the axes."));
    }
}

static void
test_refusals (void)
{
  g_autoptr (GfPlot) plot = new_diagonal (GF_SCALE_NUMBER), mosaic = gf_sample_mosaic_new ();
  g_autoptr (GfOptions) options = NULL;

  set (&options, plot, &across->limits[0], "3");
  set (&options, plot, &across->limits[1], "2");
  set (&options, plot, &up->logarithmic, "true");
  set (&options, plot, &up->limits[0], "0");
  set (&options, plot, &up->limits[1], "1,000");
  set (&options, mosaic, &across->logarithmic, "true");
  set (&options, mosaic, &gf_param_plot_legend_labels, "Maybe Perhaps");
  g_assert_true (gf_plot_check_setting (plot, options, &across->limits[0], NULL));
  g_assert_true (gf_plot_check_setting (plot, options, &up->logarithmic, NULL));
  g_assert_false (gf_plot_check_setting (plot, options, &across->limits[1], NULL));
  g_assert_false (gf_plot_check_setting (plot, options, &up->limits[0], NULL));
  g_assert_false (gf_plot_check_setting (plot, options, &up->limits[1], NULL));
  g_assert_false (gf_plot_check_setting (mosaic, options, &across->logarithmic, NULL));
  g_assert_false (gf_plot_check_setting (mosaic, options, &gf_param_plot_legend_labels, NULL));
}

static void
test_other_subject (void)
{
  g_autoptr (GfPlot) plot = new_diagonal (GF_SCALE_NUMBER);
  g_autoptr (GfOptions) options = NULL;

  set (&options, plot, &gf_param_plot_title, "Mine");
  g_assert_false (gf_plot_has_same_settings (plot, options, NULL));
  gf_plot_set_subject (plot, "y~z");
  g_assert_true (gf_plot_has_same_settings (plot, options, NULL));
}

static void
test_legend (void)
{
  g_autoptr (GfPlot) plot = gf_sample_cloud_new (30, 2);
  g_autofree char *first = gf_legend_labels_rename (NULL, "smoke", "Smokers’ 'own' $1");
  g_autofree char *both = gf_legend_labels_rename (first, "race[black]", "");
  g_autoptr (GfOptions) options = NULL;

  g_assert_null (gf_legend_labels_rename (first, "smoke", "smoke"));
  set (&options, plot, &gf_param_plot_legend_labels, both);
  for (const GfChoice *place = gf_param_plot_legend.choices; place->id != NULL; place++)
    {
      g_autoptr (GfLayout) layout = NULL;
      const GfLabel *label;
      GfBox box;

      set (&options, plot, &gf_param_plot_legend, place->id);
      layout = lay_out (plot, options);
      label = find_label (layout, "Smokers’ 'own' $1");
      box = gf_layout_get_frames_box (layout);
      g_assert_cmpuint (layout->keys->len, ==, !g_str_equal (place->id, "none"));
      if (layout->keys->len == 0)
        continue;
      g_assert_cmpint (gf_box_contains (&box, label->x, label->y), ==,
                       strchr (place->id, '-') != NULL);
      g_assert_cmpint (label->x > 300, ==, g_str_has_suffix (place->id, "right"));
      g_assert_cmpint (label->y > 280, ==, place->id[0] == 'b');
    }
}

/* Whatever is set, every plot is drawn, and its axes have a length. */
static void
test_any_settings (void)
{
  static const char *const texts[] = { "0", "1e-300", "-5", "1e300", "30", "0.5", "1.7e308", "" };
  g_autoptr (GPtrArray) plots = gf_samples_new ();

  for (guint i = 0; i < 6 * plots->len; i++)
    {
      GfPlot *plot = plots->pdata[i % plots->len];
      g_autoptr (GfOptions) options = NULL;
      g_autoptr (GfLayout) layout = NULL;
      cairo_surface_t *image;

      for (guint k = 0; gf_plot_settings[k] != NULL; k++)
        {
          const GfParam *param = gf_plot_settings[k];
          guint pick = (guint) (12 * gf_random_at (i, k)), n = 0;

          while (param->choices != NULL && param->choices[n].id != NULL)
            n++;
          if (pick < G_N_ELEMENTS (texts))
            set (&options, plot, param,
                 n > 0                          ? param->choices[pick % n].id
                 : param->type == GF_PARAM_FLAG ? "true"
                                                : texts[pick]);
        }
      layout = lay_out (plot, options);
      for (GfDirection d = GF_X; d <= GF_Y; d++)
        {
          const GfRuler *ruler = &gf_layout_find_frame (layout, 0, 0)->rulers[d];

          g_assert_true (isfinite (ruler->high - ruler->low) && ruler->high > ruler->low);
        }
      image = gf_plot_render (plot, options, 0.2);
      g_assert_cmpint (cairo_surface_status (image), ==, CAIRO_STATUS_SUCCESS);
      cairo_surface_destroy (image);
    }
}

static void
test_figure (void)
{
  g_autoptr (GfPlot) plot = new_diagonal (GF_SCALE_NUMBER);
  g_autoptr (GfPlot) figure = gf_figure_new ((GfPlot *[]){ plot, plot, plot }, 3);
  g_autoptr (GfOptions) options = NULL;
  double width, two_rows, one_row;

  gf_plot_get_size (figure, options, &width, &two_rows);
  g_assert_cmpstr (gf_figure_get_letter (figure, options, 2).text, ==, "(c)");
  set (&options, figure, &gf_param_plot_columns, "3");
  set (&options, figure, &gf_param_plot_letters, "upper");
  gf_plot_get_size (figure, options, &width, &one_row);
  g_assert_cmpstr (gf_figure_get_letter (figure, options, 2).text, ==, "C");
  g_assert_cmpfloat (one_row, <, two_rows / 2);
}

static void
test_single_precision (void)
{
  /* Python's struct module gave the long forms. */
  static const char *const cases[][2] = {
    { "x = 3.20000004768372.", "x = 3.2." },
    { "dose[0.10000000149011612], −1234,56005859375", "dose[0.1], −1234,56" },
    { "0.000123399993753992", "0.0001234" },
    { "0.428571428571429 and 3.2000001", "0.428571428571429 and 3.2000001" },
    { "123456789012345, 1.0000000000000, 2.", "123456789012345, 1.0, 2." },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfPlot) plot = gf_plot_new ("single", NULL, NULL);

      gf_plot_set_caption (plot, cases[i][0]);
      g_assert_cmpstr (gf_plot_get_caption (plot), ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/settings/limits", test_limits);
  g_test_add_func ("/settings/refusals", test_refusals);
  g_test_add_func ("/settings/other-subject", test_other_subject);
  g_test_add_func ("/settings/legend", test_legend);
  g_test_add_func ("/settings/any-settings", test_any_settings);
  g_test_add_func ("/settings/figure", test_figure);
  g_test_add_func ("/settings/single-precision", test_single_precision);
  return g_test_run ();
}
