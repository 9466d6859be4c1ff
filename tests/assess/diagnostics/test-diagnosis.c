#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/diagnostics/gf-score-test-private.h"
#include "base/gf-parallel.h"
#include "gf-scenario.h"
#include "gf-test.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* The findings as "problem curvature, note influential". */
static char *
summarise (const GfFit *fit)
{
  const GPtrArray *findings = gf_fit_diagnose (fit, NULL, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint k = 0; k < findings->len; k++)
    {
      const GfFinding *finding = findings->pdata[k];

      g_string_append_printf (text, "%s%s %s", k > 0 ? ", " : "",
                              gf_severity_get_id (finding->severity), finding->code);
    }
  return g_string_free (text, FALSE);
}

static const GfFinding *
get_first (const GfFit *fit)
{
  const GPtrArray *findings = gf_fit_diagnose (fit, NULL, NULL, NULL);

  g_assert_cmpuint (findings->len, >, 0);
  return findings->pdata[0];
}

/* Data sets whose flaws the textbooks agree on. */
static void
test_classics (void)
{
  static const struct
  {
    const char *file, *model, *code, *fix;
    guint32 row;
  } cases[] = {
    { "anscombe.csv", "y1 ~ x1" },
    { "anscombe.csv", "y2 ~ x2", "curvature", "y2 ~ poly(x2, 2)" },
    { "anscombe.csv", "y3 ~ x3", "influential", NULL, 3 },
    { "anscombe.csv", "y4 ~ x4", "influential", NULL, 8 },
    { "duncan.csv", "prestige ~ income + education", "influential", NULL, 6 },
    { "quine.csv", "poisson: Days ~ Eth + Age", "overdispersion", "negbin: Days ~ Eth + Age" },
    { "toothgrowth.csv", "len ~ supp + dose", "curvature", "len ~ supp + log(dose)" },
    { "mtcars.csv", "qsec ~ 0 + wt", "curvature", "qsec ~ wt" },
    { "sleepstudy.csv", "Reaction ~ Days", "clustered", "Reaction ~ Days + (1 | Subject)" },
    { "admissions.csv", "binomial: Admit | freq(Freq) ~ Gender + Dept", "interaction",
      "binomial: Admit | freq(Freq) ~ Gender + Dept + Gender:Dept" },
    { "birthwt.csv", "binomial: low ~ age + lwt + race + smoke" },
  };

  for (guint k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autoptr (GfTable) table = gf_test_read (cases[k].file);
      g_autoptr (GfFit) fit = gf_test_fit (table, cases[k].model);

      if (cases[k].code == NULL)
        {
          g_assert_cmpuint (gf_fit_diagnose (fit, NULL, NULL, NULL)->len, ==, 0);
          continue;
        }
      g_assert_cmpstr (get_first (fit)->code, ==, cases[k].code);
      g_assert_cmpstr (get_first (fit)->fix, ==, cases[k].fix);
      if (cases[k].row > 0)
        g_assert_cmpuint (g_array_index (get_first (fit)->rows, guint32, 0) + 1, ==, cases[k].row);
    }
}

/* The score test for the square of the last predictor. */
static GfScoreResult
test_square (const char *file, const char *model)
{
  g_autoptr (GfTable) table = gf_test_read (file);
  g_autoptr (GfFit) fit = gf_test_fit (table, model);
  g_autoptr (GfCheckedFit) subject = gf_checked_fit_new (fit, NULL, NULL, NULL);
  g_autoptr (GPtrArray) probes = gf_score_tests_new ();
  GfScoreTest *probe = gf_score_tests_add (probes, subject, (GfCandidateTerm){ 0 }, 1);

  gf_scaled_predictor_fill (gf_checked_fit_get_predictor (subject, subject->predictors->len - 1),
                            subject, 0, probe->columns);
  for (gsize i = 0; i < subject->n_rows; i++)
    probe->columns[i] *= probe->columns[i];
  g_assert_true (gf_score_tests_run (probes, subject));
  return gf_score_test_for_mean (probe, subject, 0, 1);
}

/* From R's anova (), with the F test and with test = "Rao". */
static void
test_score_tests (void)
{
  gf_assert_near (test_square ("cars.csv", "dist ~ speed").p, 0.136402432804, 1e-8);
  gf_assert_near (test_square ("birthwt.csv", "binomial: low ~ age + lwt").statistic,
                  0.449707509265, 1e-6);
  g_assert_cmpuint (test_square ("cars.csv", "dist ~ poly(speed, 2)").df, ==, 0);
}

static double
respond_plainly (const GfDraw *d)
{
  return d->x + d->z + gsl_ran_ugaussian (d->rng);
}

static void
test_collinear (void)
{
  g_autoptr (GfTable) table = gf_scenario_simulate (respond_plainly, 100, 1);
  g_autoptr (GfFit) twins = gf_test_fit (table, "y ~ x + twin + z");
  g_autoptr (GfFit) powers = gf_test_fit (table, "y ~ x + z + size + I(size^2)");
  const GfFinding *finding =
      gf_findings_find (gf_fit_diagnose (twins, NULL, NULL, NULL), "collinear");

  g_assert_cmpuint (finding->columns->len, ==, 2);
  g_assert_cmpint (finding->severity, ==, GF_SEVERITY_CAUTION);
  g_assert_null (gf_findings_find (gf_fit_diagnose (powers, NULL, NULL, NULL), "collinear"));
}

static double
respond_as_a_power (const GfDraw *d)
{
  return pow (d->dose, 1.5) * exp (0.3 * gsl_ran_ugaussian (d->rng));
}

static void
test_power_law (void)
{
  for (guint64 seed = 1; seed <= 5; seed++)
    {
      g_autoptr (GfTable) table = gf_scenario_simulate (respond_as_a_power, 200, seed);
      g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ dose");

      g_assert_cmpstr (get_first (fit)->fix, ==, "log(y) ~ log(dose)");
    }
}

static double
respond_with_flaws_in_the_logarithm (const GfDraw *d)
{
  return exp (d->x + 0.6 * d->z * d->g + 0.2 * d->z * d->z + 0.2 * gsl_ran_ugaussian (d->rng));
}

/* log(y) does most for every flaw here, but the bend and the interaction outlast it. */
static void
test_each_problem_has_its_own_remedy (void)
{
  g_autoptr (GfTable) table = gf_scenario_simulate (respond_with_flaws_in_the_logarithm, 600, 1);
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x + z + g");
  const GPtrArray *findings = gf_fit_diagnose (fit, NULL, NULL, NULL);
  guint n_own = 0;

  g_assert_true (g_str_has_prefix (get_first (fit)->fix, "log(y)"));
  for (guint k = 1; k < findings->len; k++)
    {
      const GfFinding *finding = findings->pdata[k];

      if (finding->severity == GF_SEVERITY_PROBLEM && finding->columns->len > 0)
        {
          g_assert_false (gf_findings_offer (findings, k, finding->fix));
          n_own++;
        }
    }
  g_assert_cmpuint (n_own, >, 0);
}

static double
respond_with_two_flaws (const GfDraw *d)
{
  return d->x * d->x + 1.2 * d->z * d->g + gsl_ran_ugaussian (d->rng);
}

/* The bend also makes the residuals skewed and uneven, but those are its side effects. */
static void
test_two_flaws (void)
{
  g_autoptr (GfTable) table = gf_scenario_simulate (respond_with_two_flaws, 600, 1);
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x + z + g");
  g_autofree char *text = summarise (fit);

  g_assert_true (g_regex_match_simple ("^problem curvature, problem interaction(, note [a-z-]+)+$",
                                       text, 0, 0));
}

/* Rows with their two values swapped, which a parabola could reach as well. Several such rows
 * hide one another. */
static void
test_swapped_rows (gconstpointer data)
{
  g_autoptr (GString) csv = g_string_new ("height,weight\n");
  g_autoptr (gsl_rng) rng = gf_random_new (1, 0);
  g_autoptr (GfTable) table = NULL;
  g_autoptr (GfFit) fit = NULL;
  g_autofree char *text = NULL;

  for (guint i = 0; i < GPOINTER_TO_UINT (data); i++)
    g_string_append_printf (csv, "%u,%u\n", 57 + i, 166 - i);
  for (guint i = 0; i < 150; i++)
    {
      double height = 170 + gsl_ran_gaussian (rng, 9);

      g_string_append_printf (csv, "%.0f,%.0f\n", height, height - 105 + gsl_ran_gaussian (rng, 8));
    }
  table = gf_test_read_text (csv->str);
  fit = gf_test_fit (table, "weight ~ height");
  text = summarise (fit);
  g_assert_cmpstr (text, ==, "problem influential");
  g_assert_cmpuint (get_first (fit)->rows->len, ==, GPOINTER_TO_UINT (data));
}

static double
respond_with_slight_bend (const GfDraw *d)
{
  return d->x + 0.03 * d->x * d->x + 0.3 * d->z * d->g + gsl_ran_ugaussian (d->rng);
}

static void
test_huge_sample (void)
{
  g_autoptr (GfTable) table = gf_scenario_simulate (respond_with_slight_bend, 100000, 1);
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x + z + g");
  g_autoptr (GfFit) again = gf_test_fit (table, "y ~ x + z + g");
  g_autofree char *text = summarise (fit);

  g_assert_true (g_str_has_prefix (text, "problem interaction, note curvature"));

  gf_parallel_set_n_threads (1);
  g_assert_cmpfloat (get_first (again)->strength, ==, get_first (fit)->strength);
  gf_parallel_set_n_threads (0);
}

static void
test_frequencies (void)
{
  g_autoptr (GString) counted = g_string_new ("x,g,y,n\n");
  g_autoptr (GString) expanded = g_string_new ("x,g,y\n");
  g_autoptr (gsl_rng) rng = gf_random_new (1, 0);
  g_autoptr (GfTable) short_table = NULL;
  g_autoptr (GfTable) long_table = NULL;
  g_autoptr (GfFit) short_fit = NULL;
  g_autoptr (GfFit) long_fit = NULL;

  for (guint i = 0; i < 80; i++)
    {
      guint x = (guint) gsl_rng_uniform_int (rng, 40);
      guint y = gsl_ran_poisson (rng, exp (2 - pow (x / 20.0 - 1, 2)));
      guint copies = 1 + (guint) gsl_rng_uniform_int (rng, 3);

      g_string_append_printf (counted, "%u,%c,%u,%u\n", x, "ab"[i % 2], y, copies);
      while (copies-- > 0)
        g_string_append_printf (expanded, "%u,%c,%u\n", x, "ab"[i % 2], y);
    }
  short_table = gf_test_read_text (counted->str);
  long_table = gf_test_read_text (expanded->str);
  short_fit = gf_test_fit (short_table, "poisson: y | freq(n) ~ x + g");
  long_fit = gf_test_fit (long_table, "poisson: y ~ x + g");
  g_assert_cmpstr (get_first (short_fit)->code, ==, "curvature");
  g_assert_cmpstr (get_first (short_fit)->text, ==, get_first (long_fit)->text);
  gf_assert_near (get_first (short_fit)->strength, get_first (long_fit)->strength, 1e-7);
}

static void
test_cancelling (void)
{
  g_autoptr (GfTable) table = gf_test_read ("anscombe.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "y2 ~ x2");
  g_autoptr (GfProgress) progress = gf_progress_new ();
  g_autoptr (GError) error = NULL;

  gf_progress_cancel (progress);
  g_assert_null (gf_fit_diagnose (fit, NULL, progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_nonnull (get_first (fit)->fix);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/diagnosis/classics", test_classics);
  g_test_add_func ("/diagnosis/score-tests", test_score_tests);
  g_test_add_func ("/diagnosis/collinear", test_collinear);
  g_test_add_func ("/diagnosis/two-flaws", test_two_flaws);
  g_test_add_func ("/diagnosis/power-law", test_power_law);
  g_test_add_func ("/diagnosis/own-remedies", test_each_problem_has_its_own_remedy);
  g_test_add_data_func ("/diagnosis/swapped-row", GUINT_TO_POINTER (1), test_swapped_rows);
  g_test_add_data_func ("/diagnosis/swapped-rows", GUINT_TO_POINTER (4), test_swapped_rows);
  g_test_add_func ("/diagnosis/huge-sample", test_huge_sample);
  g_test_add_func ("/diagnosis/frequencies", test_frequencies);
  g_test_add_func ("/diagnosis/cancelling", test_cancelling);
  return g_test_run ();
}
