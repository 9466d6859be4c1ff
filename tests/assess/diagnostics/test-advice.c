/* Where the advice ends. The endings of real data are model-labelled, from the analyses of the
 * sources in tests/data/README.md; the others follow from how the data were made. */
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/diagnostics/gf-remedy-path.h"
#include "gf-scenario.h"
#include "gf-test.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define NOISE gsl_ran_ugaussian (d->rng)

/* Follows the remedies, each of which must be sound, and returns the last model's text. */
static char *
follow (const GfFit *fit, guint most_steps, GfRemedyPath **out)
{
  GfRemedyPath *path = *out = gf_remedy_path_new (fit, NULL, NULL, NULL);

  g_assert_cmpuint (path->steps->len, <=, most_steps);
  g_assert_null (gf_findings_find_remedy (path->findings));
  for (guint k = 0; k < path->steps->len; k++)
    {
      const GfRemedyStep *step = &g_array_index (path->steps, GfRemedyStep, k);

      fit = step->fit;
      g_assert_false (step->aic_drop <= 0);
      g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
      g_assert_false (gf_fit_is (fit, GF_FIT_SEPARATED | GF_FIT_PERFECT));
      g_assert_null (gf_findings_find (gf_fit_get_findings (fit), "aliased"));
    }
  return gf_spec_to_text (gf_fit_get_spec (fit));
}

/* The rows of the first finding with this code, as text. */
static char *
dup_rows (const GPtrArray *findings, const char *code)
{
  const GfFinding *finding = gf_findings_find (findings, code);
  g_autoptr (GfRowSet) rows = gf_row_set_new ();

  for (guint k = 0; finding != NULL && k < finding->rows->len; k++)
    gf_row_set_add (rows, g_array_index (finding->rows, guint32, k));
  return gf_row_set_to_text (rows);
}

static void
test_stories (void)
{
  static const struct
  {
    const char *file, *model, *ending;
    guint steps;
    const char *rows;
  } stories[] = {
    { "animals.csv", "brain ~ body", "log(brain) ~ log(body)", 1, "6,16,26" },
    { "trees.csv", "Volume ~ Girth + Height", "log(Volume) ~ log(Girth) + log(Height)", 1 },
    { "hills.csv", "time ~ dist + climb", "time ~ dist + climb", 0, "7,18,33" },
    { "stackloss.csv", "stack.loss ~ Air.Flow + Water.Temp + Acid.Conc.",
      "stack.loss ~ Air.Flow + Water.Temp + Acid.Conc.", 0, "1,3-4,21" },
    { "duncan.csv", "prestige ~ income + education", "prestige ~ income + education", 0, "6,16" },
    { "quine.csv", "Days ~ Eth + Sex + Age + Lrn", "negbin: Days ~ Eth + Sex + Age + Lrn", 1 },
    { "sleepstudy.csv", "Reaction ~ Days", "Reaction ~ Days + (Days | Subject)", 2 },
    { "huron.csv", "level ~ year", "level ~ year; errors ar1(year)", 1 },
    { "puromycin.csv", "rate ~ conc", "rate ~ michaelis_menten(conc)", 1 },
    { "birthwt.csv", "low ~ age + lwt", "binomial: low ~ age + lwt", 1 },
  };

  for (guint k = 0; k < G_N_ELEMENTS (stories); k++)
    {
      g_autoptr (GfTable) table = gf_test_read (stories[k].file);
      g_autoptr (GfFit) fit = gf_test_fit (table, stories[k].model);
      g_autoptr (GfRemedyPath) path = NULL;
      g_autofree char *ending = follow (fit, stories[k].steps, &path);
      g_autofree char *rows = dup_rows (path->findings, "influential");

      g_assert_cmpstr (ending, ==, stories[k].ending);
      if (stories[k].rows != NULL)
        g_assert_cmpstr (rows, ==, stories[k].rows);
    }
}

static double
respond_with_typos (const GfDraw *d)
{
  return 20 + d->x + d->z + NOISE + 60 * (d->row % 40 == 7);
}

/* Student's t, a logarithm or a model of the spread would each raise the likelihood by far. */
static void
test_no_remedy_for_typos (void)
{
  for (guint64 seed = 1; seed <= 5; seed++)
    {
      g_autoptr (GfTable) table = gf_scenario_simulate (respond_with_typos, 120, seed);
      g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x + z + g");
      const GPtrArray *findings = gf_fit_diagnose (fit, NULL, NULL, NULL);
      g_autofree char *rows = dup_rows (findings, "influential");

      g_assert_cmpstr (rows, ==, "8,48,88");
      g_assert_null (gf_findings_find_remedy (findings));
    }
}

static double
respond_with_bend_and_typo (const GfDraw *d)
{
  return 20 + d->x + 0.5 * d->x * d->x + NOISE + 2000 * (d->row == 7);
}

/* With the typo in, the parabola gains next to nothing and a logarithm a great deal. */
static void
test_flaw_behind_a_typo (void)
{
  g_autoptr (GfTable) table = gf_scenario_simulate (respond_with_bend_and_typo, 120, 1);
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x");
  const GPtrArray *findings = gf_fit_diagnose (fit, NULL, NULL, NULL);

  g_assert_cmpstr (((GfFinding *) findings->pdata[0])->code, ==, "influential");
  g_assert_cmpstr (gf_findings_find_remedy (findings)->fix, ==, "y ~ poly(x, 2)");
}

static double
respond_with_three_flaws (const GfDraw *d)
{
  return 0.7 * d->x * d->x + 0.6 * d->z * d->z + 1.5 * d->x * d->g + NOISE;
}

static void
test_one_remedy_for_several (void)
{
  g_autoptr (GfTable) table = gf_scenario_simulate (respond_with_three_flaws, 300, 1);
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x + z + g");
  g_autoptr (GfRemedyPath) path = NULL;
  g_autofree char *ending = follow (fit, 1, &path);

  g_assert_cmpstr (ending, ==, "y ~ poly(x, 2) + poly(z, 2) + g + poly(x, 2):g");
}

/* No plain model is right, and every added term would help. */
static double
respond_wildly (const GfDraw *d)
{
  return sin (5 * d->x) * d->z + exp (d->z) * d->h + d->dose * d->g * d->x + 0.5 * d->effect
         + 0.1 * exp (d->x) * NOISE;
}

static void
test_it_stops (void)
{
  g_autoptr (GfTable) table = gf_scenario_simulate (respond_wildly, 200, 1);
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x + z + g + h + dose");
  g_autoptr (GfRemedyPath) path = NULL;
  g_autofree char *ending = follow (fit, 5, &path);

  g_assert_false (g_regex_match_simple ("ns\\(\\w+, ([7-9]|\\d\\d)\\)", ending, 0, 0));
  g_assert_cmpuint (path->steps->len, >, 1);
}

static double
respond_in_cells (const GfDraw *d)
{
  return 4 * d->g * (d->h == 2) + NOISE;
}

/* With a combination of levels missing, the interaction is named but cannot be fitted whole. */
static void
test_empty_cell (void)
{
  g_autoptr (GString) csv = g_string_new ("g,h,y\n");
  g_autoptr (gsl_rng) rng = gf_random_new (1, 0);
  g_autoptr (GfTable) table = NULL;
  g_autoptr (GfFit) fit = NULL;
  const GfFinding *finding;

  for (guint i = 0; i < 105; i++)
    g_string_append_printf (
        csv, "%c,%c,%d\n", "ab"[i % 7 % 2], "pqrs"[i % 7 / 2],
        (int) (100
               * respond_in_cells (&(GfDraw){ rng, .g = i % 7 % 2, .h = (guint) (i % 7 / 2) })));
  table = gf_test_read_text (csv->str);
  fit = gf_test_fit (table, "y ~ g + h");
  finding = gf_findings_find (gf_fit_diagnose (fit, NULL, NULL, NULL), "interaction");
  g_assert_cmpint (finding->severity, ==, GF_SEVERITY_PROBLEM);
  g_assert_null (finding->fix);
}

/* The last row is on the line, but a hundred times as far out as any other. */
static void
test_leverage (void)
{
  g_autoptr (GString) csv = g_string_new ("x,y\n");
  g_autoptr (GfTable) table = NULL;
  g_autoptr (GfFit) fit = NULL;
  g_autofree char *rows = NULL;

  for (int i = 0; i < 24; i++)
    g_string_append_printf (csv, "%d,%d\n", i / 2 - 6,
                            10 * (i / 2 - 6) + (i % 2 ? 1 : -1) * (1 + i / 2 % 3));
  g_string_append (csv, "600,6000\n");
  table = gf_test_read_text (csv->str);
  fit = gf_test_fit (table, "y ~ x");
  rows = dup_rows (gf_fit_diagnose (fit, NULL, NULL, NULL), "leverage");
  g_assert_cmpstr (rows, ==, "25");
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/advice/stories", test_stories);
  g_test_add_func ("/advice/typos", test_no_remedy_for_typos);
  g_test_add_func ("/advice/behind-a-typo", test_flaw_behind_a_typo);
  g_test_add_func ("/advice/several-flaws", test_one_remedy_for_several);
  g_test_add_func ("/advice/stops", test_it_stops);
  g_test_add_func ("/advice/empty-cell", test_empty_cell);
  g_test_add_func ("/advice/leverage", test_leverage);
  return g_test_run ();
}
