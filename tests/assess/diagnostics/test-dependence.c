/* Findings and tests about rows that are not independent. */
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/fit/gf-fit-test.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "gf-test.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* What the response of a made-up row may use. All but the counters are standard normal. */
typedef struct
{
  gsl_rng *rng;
  guint row, group, place; /* The place is within the group. */
  double x, noise;
  double drift;        /* Correlated by 0.7 with that of the row before. */
  double level, slope; /* Of the group, */
  double plot;         /* of its third, */
  double rater;        /* and of one of 8 who cross the groups. */
} Row;

#define GROUP_SIZE 12

/* The columns are y, x, g, part, rater, and one that counts the rows under the name @counter. */
static GfTable *
make_table (double (*respond) (const Row *row), guint n_groups, const char *counter, guint64 seed)
{
  g_autoptr (gsl_rng) rng = gf_random_new (seed, 0);
  g_autoptr (GString) csv = g_string_new (NULL);
  Row row = { rng };

  g_string_printf (csv, "y,x,g,part,rater,%s\n", counter);
  for (row.row = 0; row.row < n_groups * GROUP_SIZE; row.row++)
    {
      guint rater = gsl_rng_uniform_int (rng, 8);

      row.group = row.row / GROUP_SIZE;
      row.place = row.row % GROUP_SIZE;
      row.x = gsl_ran_ugaussian (rng);
      row.noise = gsl_ran_ugaussian (rng);
      row.drift = 0.7 * row.drift + gsl_ran_gaussian (rng, sqrt (0.51));
      row.level = row.place == 0 ? gsl_ran_ugaussian (rng) : row.level;
      row.slope = row.place == 0 ? gsl_ran_ugaussian (rng) : row.slope;
      row.plot = row.place % 4 == 0 ? gsl_ran_ugaussian (rng) : row.plot;
      row.rater = (rater - 3.5) / 2.3;
      g_string_append_printf (csv, "%s,%s,g%u,p%u,r%u,%u\n", gf_format_exact (respond (&row)).text,
                              gf_format_exact (row.x).text, row.group, row.place / 4, rater,
                              row.row + 1);
    }
  return gf_test_read_text (csv->str);
}

#define RESPONSE(name, value)                                                                      \
  static double name (const Row *r) { return value; }

RESPONSE (drifts, r->x + r->drift)
RESPONSE (trends, 0.05 * r->row + r->drift)
RESPONSE (bends, pow (r->row / 30.0, 2) + r->noise)
RESPONSE (follows_total, r->x + 0.02 * r->row + r->noise)
RESPONSE (waves, 0.2 * r->row + 2 * sin (r->row / 5.0) + r->noise)
RESPONSE (has_seasons, (r->place % 4 < 2) + r->drift)
RESPONSE (has_levels, r->x + 2 * r->level + r->noise)
RESPONSE (drifts_in_groups, r->x + r->level + r->drift)
RESPONSE (has_slopes, r->level + (1 + 0.7 * r->slope) * r->x + r->noise)
RESPONSE (has_plots, r->x + r->level + r->plot + r->noise)
RESPONSE (has_raters, r->x + r->level + r->rater + r->noise)
RESPONSE (has_odd_groups, r->x + 8 * (r->group % 15 == 0) + r->level / 2 + r->noise)
RESPONSE (has_zeros, r->noise > 0.6 ? 0 : gsl_ran_poisson (r->rng, exp (1.5 + 0.4 * r->level)))
RESPONSE (spreads, gsl_ran_poisson (r->rng, exp (2.5 + 0.4 * r->level + 0.5 * r->noise)))
RESPONSE (huddles, gsl_ran_binomial (r->rng, 0.7 + 0.1 * tanh (r->level), 12))
RESPONSE (counts_drift, gsl_ran_poisson (r->rng, exp (2 + 0.4 * r->drift)))
RESPONSE (skews, r->x + r->level + exp (r->noise))

typedef struct
{
  const char *name;
  double (*respond) (const Row *row);
  guint n_groups;
  const char *counter, *model;
  const char *first;  /* The code of the first finding, or NULL for none. */
  const char *remedy; /* A part of its text. */
  const char *absent; /* A code that must not be found. */
} Story;

#define ANY "*"

static const Story stories[] = {
  { "in-time", drifts, 10, "week", "y ~ x", "serial-correlation", "ar1(week)" },
  { "in-row-order", drifts, 15, "id", "y ~ x", "serial-correlation", "ar1()" },
  { "mended", drifts, 10, "week", "y ~ x; errors ar1(week)" },
  { "trend-is-no-bend", trends, 10, "year", "y ~ year", "serial-correlation", "ar1", "curvature" },
  { "bend-is-a-bend", bends, 10, "year", "y ~ year", "curvature" },
  { "wrong-curve", waves, 4, "year", "y ~ curve(a + b * sqrt(year))", ANY, NULL,
    "serial-correlation" },
  { "sorted-by-a-total", follows_total, 15, "id", "y ~ x", ANY, NULL, "serial-correlation" },
  { "season-is-left", has_seasons, 20, "month", "y ~ 1; errors ar1(month)", "serial-correlation" },
  { "sorted-by-group", has_levels, 20, "id", "y ~ x", "clustered", "| g", "serial-correlation" },
  { "counts-in-time", counts_drift, 15, "week", "negbin: y ~ x", "serial-correlation" },
  { "sound-groups", has_levels, 20, "id", "y ~ x + (1 | g)" },
  { "within-groups", drifts_in_groups, 20, "day", "y ~ x + (1 | g)", "serial-correlation",
    "ar1(day)" },
  { "slopes", has_slopes, 20, "id", "y ~ x + (1 | g)", "random-slope", "(x | g)" },
  { "split-plot", has_plots, 15, "id", "y ~ x + part + (1 | g)", "clustered", "part" },
  { "crossed", has_raters, 15, "id", "y ~ x + (1 | g)", "clustered", "(1 | rater)" },
  { "odd-groups", has_odd_groups, 40, "id", "y ~ x + (1 | g)", "non-normal-groups" },
  { "zeros", has_zeros, 20, "id", "poisson: y ~ x + (1 | g)", "excess-zeros", "zip" },
  { "overdispersion", spreads, 15, "id", "poisson: y ~ x + (1 | g)", "overdispersion", "negbin" },
  { "underdispersion", huddles, 15, "id", "poisson: y ~ x + (1 | g)", "underdispersion" },
  { "skew", skews, 15, "id", "y ~ x + (1 | g)", "non-normal" },
};

static void
test_story (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (GfTable) table = make_table (story->respond, story->n_groups, story->counter, 1);
  g_autoptr (GfFit) fit = gf_test_fit (table, story->model);
  const GPtrArray *findings = gf_fit_diagnose (fit, NULL, NULL, NULL);
  const GfFinding *first = findings->len > 0 ? findings->pdata[0] : NULL;

  if (g_strcmp0 (story->first, ANY) != 0)
    g_assert_cmpstr (first != NULL && first->severity != GF_SEVERITY_NOTE ? first->code : NULL, ==,
                     story->first);
  if (story->remedy != NULL)
    g_assert_true (first != NULL && strstr (first->fix, story->remedy) != NULL);
  if (story->absent != NULL)
    g_assert_null (gf_findings_find (findings, story->absent));
}

static GfTestResult
run_durbin_watson (GfTable *table, const char *model)
{
  g_autoptr (GfFit) fit = gf_test_fit (table, model);

  return *gf_fit_test_run (&gf_fit_test_durbin_watson, fit, NULL, NULL, NULL);
}

/* From lmtest's dwtest (), whose p is exact where ours has the right two moments. */
static void
test_durbin_watson (void)
{
  g_autoptr (GfTable) lake = gf_test_read ("huron.csv");
  g_autoptr (GfTable) cars = gf_test_read ("mtcars.csv");
  GfTestResult in_time = run_durbin_watson (lake, "level ~ year");
  GfTestResult in_rows = run_durbin_watson (cars, "mpg ~ wt");

  gf_assert_near (in_time.statistic, 0.4394932293, 1e-9);
  g_assert_true (gf_test_result_is_telling (&in_time));
  gf_assert_near (in_rows.statistic, 1.251726735, 1e-9);
  gf_assert_near (in_rows.p, 0.01020014536, 0.05);
  g_assert_false (gf_test_result_is_telling (&in_rows));
}

/* Dates put the rows in order again; without them, no order is believed. */
static void
test_sorted_by_response (void)
{
  g_autoptr (GfTable) lake = gf_test_read ("huron.csv");
  const double *levels = gf_column_get_numbers (gf_table_lookup (lake, "level"));
  g_autofree guint32 *order = gf_sort_order (levels, gf_table_get_n_rows (lake), NULL, NULL);

  for (int named = FALSE; named <= TRUE; named++)
    {
      g_autoptr (GString) csv = g_string_new (named ? "year,level\n" : "x,level\n");
      g_autoptr (GfTable) table = NULL;
      GfTestResult result;

      for (gsize k = 0; k < gf_table_get_n_rows (lake); k++)
        g_string_append_printf (csv, "%u,%s\n", 1875 + order[k],
                                gf_format_exact (levels[order[k]]).text);
      table = gf_test_read_text (csv->str);
      result = run_durbin_watson (table, named ? "level ~ year" : "level ~ x");
      if (named)
        gf_assert_near (result.statistic, 0.4394932293, 1e-9);
      else
        g_assert_true (isnan (result.p));
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (stories); i++)
    {
      g_autofree char *path = g_strconcat ("/dependence/", stories[i].name, NULL);

      g_test_add_data_func (path, &stories[i], test_story);
    }
  g_test_add_func ("/dependence/durbin-watson", test_durbin_watson);
  g_test_add_func ("/dependence/sorted-by-response", test_sorted_by_response);
  return g_test_run ();
}
