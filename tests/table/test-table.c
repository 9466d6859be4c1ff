#include "gf-test.h"

#include <math.h>

static GfColumn *
make_numbers (const double *values, gsize n)
{
  g_autoptr (GBytes) bytes = g_bytes_new (values, n * sizeof *values);

  return gf_column_new_numbers ("x", GF_COLUMN_NUMBER, bytes);
}

/* R: with(airquality, c(mean(Ozone, na.rm = TRUE), sd(Ozone, na.rm = TRUE))), and so on. */
static void
test_summary (void)
{
  g_autoptr (GfTable) table = gf_test_read ("airquality.csv");
  const GfColumn *ozone = gf_table_find (table, "ozone", NULL);
  const GfColumnSummary *month = gf_column_get_summary (gf_table_find (table, "month", NULL));
  const GfColumnSummary *summary;

  g_assert_null (gf_column_peek_summary (ozone));
  summary = gf_column_get_summary (ozone);
  g_assert_true (gf_column_peek_summary (ozone) == summary);
  g_assert_cmpuint (gf_column_get_n_missing (ozone), ==, 37);
  g_assert_cmpuint (summary->n_distinct, ==, 67);
  g_assert_true (summary->whole && summary->min == 1 && summary->max == 168);
  gf_assert_near (summary->mean, 42.1293103448276, 1e-13);
  gf_assert_near (summary->sd, 32.987884514434, 1e-13);
  g_assert_cmpmem (month->bins, month->n_bins * sizeof (guint32),
                   ((guint32[]){ 31, 30, 31, 31, 30 }), 5 * sizeof (guint32));
}

static void
test_extreme_values (void)
{
  g_autoptr (GfColumn) close = make_numbers ((double[]){ 1e15 + 1, 1e15 + 2, 1e15 + 3 }, 3);
  g_autoptr (GfColumn) huge = make_numbers ((double[]){ -1.5e308, 0, 1.5e308 }, 3);
  g_autoptr (GfColumn) blank = make_numbers ((double[]){ NAN }, 1);

  gf_assert_near (gf_column_get_summary (close)->sd, 1, 1e-15);
  gf_assert_near (gf_column_get_summary (huge)->sd, 1.5e308, 1e-15);
  g_assert_cmpuint (gf_column_get_summary (huge)->bins[GF_SUMMARY_BINS - 1], ==, 1);
  g_assert_true (isnan (gf_column_get_summary (blank)->mean));
}

static void
test_distinct_values (void)
{
  g_autofree double *values = g_new (double, 5000);
  g_autoptr (GfColumn) column = NULL;
  g_autoptr (GfColumn) levels = NULL;
  gsize count;

  for (int i = 0; i < 5000; i++)
    values[i] = i > 0 ? (5000 - i) % 2000 * 0.5 : (double) NAN;
  column = make_numbers (values, 5000);
  g_assert_true (gf_column_count_distinct (column, &count, NULL, NULL));
  g_assert_cmpuint (count, ==, 2000);

  levels = gf_column_new_as_categories (column, NULL);
  g_assert_cmpuint (gf_column_get_n_levels (levels), ==, 2000);
  g_assert_cmpstr (gf_column_get_level (levels, 3), ==, "1.5");
  g_assert_cmpint (gf_column_get_codes (levels)[0], ==, GF_NO_LEVEL);
  g_assert_cmpint (gf_column_get_codes (levels)[4997], ==, 3);
  g_assert_cmpuint (gf_column_get_summary (levels)->level_counts[3], ==, 3);
}

static void
test_names (void)
{
  g_autoptr (GfTable) table =
      gf_test_read_text ("Höhe,weight,pH,PH,car\n1,2,3,4,a\n5,6,7,8,b\n1,1,1,1,c\n");
  g_autoptr (GError) error = NULL;

  g_assert_true (gf_table_find (table, "HÖHE", NULL) == gf_table_get_column (table, 0));
  g_assert_true (gf_table_find (table, "PH", NULL) == gf_table_get_column (table, 3));
  g_assert_null (gf_table_find (table, "ph", NULL));
  g_assert_null (gf_table_find (table, "wieght", &error));
  g_assert_nonnull (strstr (error->message, "“weight”"));
  g_assert_true (gf_table_get_label_column (table) == gf_table_lookup (table, "car"));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/table/summary", test_summary);
  g_test_add_func ("/table/extreme-values", test_extreme_values);
  g_test_add_func ("/table/distinct-values", test_distinct_values);
  g_test_add_func ("/table/names", test_names);
  return g_test_run ();
}
