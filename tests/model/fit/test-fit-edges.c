/* Data on which a fitter can go wrong. The answers follow from how each table is built. */
#include "base/gf-format.h"
#include "gf-test.h"
#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-refit.h"
#include "model/fit/gf-suggest.h"

#include <math.h>

static GfFit *
fit_text (const char *csv, const char *model)
{
  g_autoptr (GfTable) table = gf_test_read_text (csv);

  return gf_test_fit (table, model);
}

static GfCoefficient
get_coefficient (GfFit *fit, guint k)
{
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);

  return g_array_index (list, GfCoefficient, k);
}

static const GfFinding *
assert_finding (GfFit *fit, const char *code, const char *words)
{
  const GfFinding *finding = gf_findings_find (gf_fit_get_findings (fit), code);

  g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
  g_assert_nonnull (finding);
  if (strstr (finding->text, words) == NULL)
    g_error ("“%s” lacks “%s”", finding->text, words);
  return finding;
}

static void
test_separation (void)
{
  static const char *const links[] = { "logit", "probit", "cloglog", "cauchit" };

  for (guint i = 0; i < G_N_ELEMENTS (links); i++)
    {
      g_autofree char *pair = g_strdup_printf ("binomial(%s): y ~ a + b", links[i]);
      g_autofree char *single = g_strdup_printf ("binomial(%s): y ~ g", links[i]);
      g_autoptr (GfFit) joint =
          fit_text ("y,a,b\n0,1,4\n0,4,1\n0,2,2\n1,2,5\n1,5,2\n1,3,4\n0,5,0\n1,0,7\n", pair);
      g_autoptr (GfFit) level = fit_text ("y,g\n0,a\n1,a\n1,b\n1,b\n0,c\n1,c\n1,c\n", single);

      assert_finding (joint, "separation", "together");
      g_assert_cmpfloat (get_coefficient (joint, 1).estimate, ==, HUGE_VAL);
      g_assert_true (
          g_str_has_prefix (assert_finding (level, "separation", "g[b]")->fix, "firth:"));
      g_assert_true (isnan (get_coefficient (level, 1).p));
      g_assert_cmpint (get_coefficient (level, 2).state, ==, GF_ESTIMATE_FINITE);
      gf_assert_near (gf_fit_get_summary (level)->log_likelihood, log (0.25 * 4 / 27), 1e-8);
    }
}

static void
test_no_false_separation (void)
{
  g_autoptr (GfFit) extreme =
      fit_text ("y,x\n0,-900\n0,-1\n1,-0.01\n0,0.01\n1,1\n1,2\n1,1000000\n", "binomial: y ~ x");

  g_assert_true (gf_fit_is (extreme, GF_FIT_CONVERGED));
  g_assert_cmpuint (gf_fit_get_findings (extreme)->len, ==, 0);
}

static void
test_level_of_zeros (void)
{
  const char *csv = "y,g\n0,a\n0,a\n2,b\n4,b\n5,c\n7,c\n";
  g_autoptr (GfFit) first = fit_text (csv, "poisson: y ~ g");
  g_autoptr (GfFit) other = fit_text (csv, "poisson: y ~ factor(g, ref=\"b\")");

  assert_finding (first, "separation", "g[b]");
  g_assert_cmpfloat (get_coefficient (first, 0).estimate, ==, -HUGE_VAL);
  g_assert_cmpfloat (get_coefficient (other, 1).estimate, ==, -HUGE_VAL);
  gf_assert_near (get_coefficient (other, 2).estimate, log (2), 1e-9);
  gf_assert_near (get_coefficient (other, 2).se, sqrt (1. / 6 + 1. / 12), 1e-9);
}

static void
test_boundaries (void)
{
  const char *even = "y,g\n2,a\n3,a\n4,a\n0,a\n3,b\n2,b\n2,b\n2,b\n";
  g_autoptr (GfFit) poisson = fit_text (even, "poisson: y ~ 1");
  g_autoptr (GfFit) negbin = fit_text (even, "negbin: y ~ 1");
  g_autoptr (GfFit) zip = fit_text ("y\n2\n3\n1\n4\n2\n3\n1\n2\n1\n5\n", "zip: y ~ 1");
  g_autoptr (GfFit) grouped = fit_text (even, "poisson: y ~ 1 + (1 | g)");
  g_autoptr (GfFit) certain = fit_text ("y,g\n0,a\n1,a\n1,b\n1,b\n", "binomial(log): y ~ g");
  g_autoptr (GfFit) nothing = fit_text ("y,g\n0,a\n0,a\n3,b\n5,b\n", "poisson(identity): y ~ g");

  assert_finding (negbin, "boundary", "Theta is infinite");
  g_assert_cmpfloat (gf_fit_get_summary (negbin)->own, ==, HUGE_VAL);
  gf_assert_near (gf_fit_get_summary (negbin)->log_likelihood,
                  gf_fit_get_summary (poisson)->log_likelihood, 1e-9);
  assert_finding (zip, "boundary", "extra zeros");
  gf_assert_near (get_coefficient (zip, 0).estimate, log (2.4), 1e-8);
  assert_finding (grouped, "boundary", "variance is estimated as 0");
  gf_assert_near (gf_fit_get_summary (grouped)->log_likelihood,
                  gf_fit_get_summary (poisson)->log_likelihood, 1e-9);
  assert_finding (certain, "boundary", "rows 3 and 4");
  gf_assert_near (get_coefficient (certain, 1).estimate, log (2), 1e-7);
  g_assert_true (isnan (get_coefficient (certain, 1).se));
  assert_finding (nothing, "boundary", "rows 1 and 2");
  gf_assert_near (get_coefficient (nothing, 1).estimate, 4, 1e-7);
}

static void
assert_no_worse (const char *csv, const char *larger, const char *contained)
{
  g_autoptr (GfFit) large = fit_text (csv, larger);
  g_autoptr (GfFit) small = fit_text (csv, contained);

  g_assert_cmpfloat (gf_fit_get_summary (large)->log_likelihood, >,
                     gf_fit_get_summary (small)->log_likelihood - 1e-7);
}

/* These simulated counts have a lower peak with extra zeros. The family includes having none. */
static void
test_two_peaks (void)
{
  const char *csv =
      "y,x\n25,0.74\n17,-0.97\n1,-0.21\n0,-0.29\n0,2.36\n0,-0.94\n0,1.38\n2,0.12\n2,1.02\n2,-0."
      "0\n2,0.39\n26,0.49\n12,0.11\n3,0.65\n1,0.35\n0,1.23\n0,1.81\n0,-0.09\n1,-0.19\n0,0.41\n0,-1."
      "66\n0,0.31\n13,-0.52\n25,-0.82\n8,-1.58\n4,-0.22\n1,0.51\n1,-0.53\n8,-0.91\n1,-0.56\n";

  assert_no_worse (csv, "zinb: y ~ x", "negbin: y ~ x");
}

/* These have a lower peak with a small theta. The family includes zero-inflated Poisson counts. */
static void
test_peak_of_theta (void)
{
  const char *csv =
      "y,x\n1,0.84\n2,0.86\n1,0.32\n1,0.82\n1,0.62\n0,-0.7\n0,0.51\n1,0.76\n1,0.57\n"
      "1,-0.36\n0,-0.0\n1,0.92\n0,0.19\n0,0.44\n1,-0.07\n0,0.81\n0,-1.14\n3,1.65\n1,0.21\n"
      "6,1.75\n0,-0.66\n0,-2.1\n0,-0.64\n2,-0.14\n1,-0.93\n1,0.75\n1,0.27\n1,1.0\n1,0.94\n"
      "0,-0.6\n0,0.38\n0,0.79\n0,0.03\n0,-0.35\n0,-0.31\n0,-1.21\n0,-0.73\n0,0.31\n0,1.35\n"
      "1,0.64\n2,0.07\n0,-1.17\n1,0.68\n0,-0.44\n0,0.7\n1,0.83\n0,0.98\n0,-1.02\n0,-0.07\n"
      "0,-0.19\n0,-0.72\n0,0.13\n0,-1.73\n0,1.11\n2,1.85\n1,-0.17\n0,-1.41\n0,-0.13\n0,0.12\n"
      "0,-1.36\n1,0.05\n0,-2.15\n0,1.66\n0,0.76\n0,-1.23\n5,2.64\n0,-0.14\n1,-0.92\n0,0.17\n"
      "0,-0.62\n1,-0.06\n0,-0.76\n2,2.67\n0,0.45\n3,1.77\n0,-0.08\n0,0.0\n0,0.68\n0,-0.97\n"
      "0,0.04\n";

  assert_no_worse (csv, "zinb: y ~ x; zero ~ x", "zip: y ~ x; zero ~ x");
}

/* Level c has one row, so its mean is exact and its own spread can shrink for ever. */
static void
test_unbounded_density (void)
{
  static const char *const families[] = { "gaussian", "gamma", "beta" };

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    {
      g_autofree char *model = g_strconcat (families[i], ": y ~ g; dispersion ~ g", NULL);
      g_autoptr (GfFit) fit =
          fit_text ("y,g\n0.1,a\n0.3,a\n0.25,a\n0.5,b\n0.8,b\n0.55,b\n0.4,c\n", model);

      g_assert_false (gf_fit_is (fit, GF_FIT_CONVERGED));
      g_assert_nonnull (strstr (gf_findings_find (gf_fit_get_findings (fit), "not-converged")->text,
                                "through row 7 "));
    }
}

/* A response that belongs to the subject, repeated on each of the subject's rows. */
static void
test_groups_explain_all (void)
{
  static const char *const models[] = { "height ~ x + (1 | id)", "I(height + 2 * x) ~ x + (1 | id)",
                                        "binomial: sick ~ x + (1 | id)" };
  const char *csv = "id,height,sick,x\n1,170,0,1\n1,170,0,2\n2,182,1,1\n2,182,1,3\n3,165,1,2\n3,"
                    "165,1,5\n4,177,0,4\n4,177,0,2\n";

  for (gsize i = 0; i < G_N_ELEMENTS (models); i++)
    {
      g_autoptr (GfFit) fit = fit_text (csv, models[i]);

      g_assert_false (gf_fit_is (fit, GF_FIT_CONVERGED));
      g_assert_nonnull (strstr (gf_findings_find (gf_fit_get_findings (fit), "not-converged")->text,
                                "group in “id”"));
    }
}

/* Some levels have no zeros at all, and the climb can leap far past where their slope shows. */
static void
test_zero_part_never_runs_off_unseen (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (guint run = 0; run < 60; run++)
    {
      g_autoptr (GString) csv = g_string_new ("y,x,g\n");
      g_autoptr (GfFit) fit = NULL;
      g_autoptr (GArray) zeros = NULL;

      for (guint i = 0; i < 50; i++)
        {
          double x = g_rand_double_range (rand, -2, 2);

          g_string_append_printf (csv, "%d,%s,%c\n", (int) (g_rand_double (rand) * (1 + exp (x))),
                                  gf_format_exact (x).text, 'a' + i % 5);
        }
      fit = fit_text (csv->str, "zip: y ~ x; zero ~ g");
      zeros = gf_fit_list_coefficients (fit, GF_PART_ZERO, NULL, NULL, NULL);
      for (guint j = 0; j < zeros->len; j++)
        {
          const GfCoefficient *c = &g_array_index (zeros, GfCoefficient, j);

          g_assert_cmpint (c->state, !=, GF_ESTIMATE_ALIASED);
          g_assert_true (c->state == GF_ESTIMATE_INFINITE || fabs (c->estimate) < 30);
        }
    }
}

static void
test_aliasing (void)
{
  const char *csv =
      "y,in,out,total,f,one,g,h\n1,0.1,0.2,0.3,32.18,7,a,p\n3,1.1,0.7,1.8,33.98,7,a,q\n2,2.3,0.1,2."
      "4,36.14,7,b,p\n5,0.7,3.3,4,33.26,7,b,p\n4,1.9,2.2,4.1,35.42,7,a,q\n";
  g_autoptr (GfFit) sum = fit_text (csv, "y ~ `in` + out + total");
  g_autoptr (GfFit) units = fit_text (csv, "y ~ `in` + f");
  g_autoptr (GfFit) constant = fit_text (csv, "y ~ one + out");
  g_autoptr (GfFit) empty = fit_text (csv, "y ~ g * h");

  assert_finding (sum, "aliased", "total = in + out.");
  g_assert_cmpint (get_coefficient (sum, 3).state, ==, GF_ESTIMATE_ALIASED);
  g_assert_cmpfloat (gf_fit_get_summary (sum)->df_residual, ==, 2);
  assert_finding (units, "aliased", "f = 1.8 × in + 32.");
  assert_finding (constant, "aliased", "same in every row");
  assert_finding (empty, "aliased", "no row has");
}

/* Like NIST's Wampler sets: y = 1 + x + ... + x^5 at x = 0 to 20, plus noise orthogonal to those
 * powers. A sixth difference is such noise, so each coefficient is exactly 1 however large it is
 * made. */
static void
test_polynomial_digits (void)
{
  static const double sixth_difference[] = { 1, -6, 15, -20, 15, -6, 1 };
  g_autoptr (GString) csv = g_string_new ("x,year,huge,y\n");
  g_autoptr (GfFit) fit = NULL, years = NULL, powers = NULL, huge = NULL, line = NULL;

  for (int x = 0; x <= 20; x++)
    g_string_append_printf (csv, "%d,%d,%.0f,%.0f\n", x, 2000 + x, 1e15 + x,
                            1 + x * (1 + x * (1 + x * (1 + x * (1.0 + x))))
                                + 1e6 * sixth_difference[x % 7]);
  fit = fit_text (csv->str, "y ~ poly(x, 5)");
  for (guint k = 0; k <= 5; k++)
    gf_assert_near (get_coefficient (fit, k).estimate, 1, 1e-13);
  gf_assert_near (gf_fit_get_summary (fit)->deviance, 3 * 924e12, 1e-14);

  years = fit_text (csv->str, "y ~ poly(year, 3)");
  powers = fit_text (csv->str, "y ~ year + I(year^2) + I(year^3)");
  gf_assert_near (get_coefficient (powers, 3).estimate, get_coefficient (years, 3).estimate, 1e-12);
  huge = fit_text (csv->str, "y ~ huge");
  line = fit_text (csv->str, "y ~ x");
  gf_assert_near (get_coefficient (huge, 1).se, get_coefficient (line, 1).se, 1e-12);
}

static void
test_perfect_fits (void)
{
  const char *csv = "x,line,curve\n0.1,32.18,2\n1.1,33.98,4\n2.1,35.78,8\n3.1,37.58,16\n";
  g_autoptr (GfFit) line = fit_text (csv, "line ~ x");
  g_autoptr (GfFit) curve = fit_text (csv, "gamma: curve ~ x");
  g_autoptr (GfFit) saturated = fit_text (csv, "curve ~ poly(x, 3)");

  assert_finding (line, "perfect-fit", "exact");
  g_assert_true (isnan (gf_fit_get_summary (line)->log_likelihood)
                 && isnan (get_coefficient (line, 1).p));
  assert_finding (curve, "perfect-fit", "exact");
  assert_finding (saturated, "perfect-fit", "degrees of freedom");
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "same ~ x", "*“same” is 4 in every row*" },
    { "beta: share ~ x", "*“share”*rows 1 and 4*" },
    { "poisson: share ~ x", "*rows 2 and 3*quasipoisson*" },
    { "gamma: x ~ share", "*“x”*row 1.*" },
    { "binomial: x ~ share", "*two values*“x”*" },
    { "binomial: same | trials(x) ~ 1", "*more successes*rows 2, 3 and 4*" },
    { "arm ~ x", "*“arm” holds categories*" },
    { "x ~ arm + gap", "*“arm”*“b”*gap*" },
    { "share ~ log(x)", "*log(x)*row 1,*" },
    { "x | freq(share) ~ 1", "*“share”*whole numbers*" },
    { "x ~ share + (1 | same)", "*one group*" },
    { "I(x * 1e200) ~ share", "*too large*" },
    { "I(x * 1e-200) ~ share", "*too little*" },
    { "share ~ I(x * 1e200)", "*too large*" },
    { "share ~ I(x * 1e-200)", "*too little*" },
  };
  g_autoptr (GfTable) table =
      gf_test_read_text ("x,share,same,arm,gap\n0,0,4,a,\n1,0.5,4,b,1\n2,0.2,4,b,3\n3,1,4,b,2\n");
  g_autoptr (GfTable) cars = gf_test_read ("mtcars.csv");
  g_autoptr (GError) identifier = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gf_test_try_fit (table, cases[i][0], &error));
      if (!g_pattern_match_simple (cases[i][1], error->message))
        g_error ("%s: %s", cases[i][0], error->message);
    }
  g_assert_null (gf_test_try_fit (cars, "mpg ~ car", &identifier));
  g_assert_nonnull (strstr (identifier->message, "identifier"));
}

static void
test_events (void)
{
  const char *csv = "a,b,c\ncase,dry,1\ncontrol,wet,2\ncontrol,wet,2\n";
  static const char *const cases[][2] = { { "binomial: a ~ 1", "case" },
                                          { "binomial: b ~ 1", "wet" },
                                          { "binomial: c ~ 1", "2" },
                                          { "binomial: factor(b, ref=\"wet\") ~ 1", "dry" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfFit) fit = fit_text (csv, cases[i][0]);

      g_assert_cmpstr (gf_fit_get_response (fit)->event, ==, cases[i][1]);
    }
}

static void
test_held_out_level (void)
{
  g_autoptr (GfFit) fit = fit_text ("y,g\n1,a\n2,a\n4,b\n6,b\n9,c\n8,c\n", "y ~ g");
  g_autoptr (GfFit) refit = gf_fit_refit (fit, NULL, (double[]){ 0, 0, 1, 0, 1, 1 }, NULL, NULL);

  g_assert_true (gf_fit_is_row_unidentified (refit, 0));
  g_assert_false (gf_fit_is_row_unidentified (refit, 3));
  gf_assert_near (gf_fit_get_fitted (refit)[3], 4, 1e-12);
  g_assert_cmpfloat (gf_fit_get_summary (refit)->df_residual, ==, 1);
}

/* Wide enough for the route that uses gradients alone; at the maximum, X' (y - mu) is 0. */
static void
test_wide (void)
{
  g_autoptr (GString) csv = g_string_new ("y");
  g_autoptr (GfFit) fit = NULL;
  g_autofree double *score = NULL;

  for (guint j = 0; j < 70; j++)
    g_string_append_printf (csv, ",x%u", j);
  for (guint i = 0; i < 2500; i++)
    {
      g_string_append_printf (csv, "\n%d", gf_random_at (1, i) < gf_random_at (2, i * 70));
      for (guint j = 0; j < 70; j++)
        g_string_append_printf (csv, ",%d", (int) (100 * gf_random_at (2, i * 70 + j)));
    }
  fit = fit_text (csv->str, "binomial: y ~ .");
  score = gf_design_cross (gf_fit_get_design (fit, GF_PART_MEAN), NULL,
                           (const double *[]){ gf_fit_get_rows (fit, GF_ROWS_SCORE, NULL, NULL) },
                           1, NULL, NULL);
  for (guint j = 0; j <= 70; j++)
    g_assert_cmpfloat_with_epsilon (score[j], 0, 1e-6);
}

static void
test_suggestions (void)
{
  static const char *const cases[][3] = {
    { "birthwt.csv", "low ~ age", "binomial" },
    { "birthwt.csv", "smoke ~ age", "binomial" },
    { "birthwt.csv", "bwt ~ age", "gaussian" },
    { "birthwt.csv", "age ~ lwt", "gaussian" },
    { "mtcars.csv", "carb ~ hp", "poisson" },
    { "quine.csv", "Days ~ Age", "negbin" },
    { "wine.csv", "rating ~ temp", "ordinal" },
    { "housing.csv", "Sat ~ Type", "ordinal" },
    { "womenlf.csv", "partic ~ hincome", "multinomial" },
    { "wine.csv", "judge ~ temp", "gaussian" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfTable) table = gf_test_read (cases[i][0]);
      g_autoptr (GfSpec) spec = gf_spec_parse (cases[i][1], table, NULL);
      g_autoptr (GfSample) sample = gf_sample_new (table, &spec, 1, NULL, NULL, NULL, NULL);

      g_assert_cmpstr (gf_suggest_family (spec, sample, NULL)->id, ==, cases[i][2]);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/fit/separation", test_separation);
  g_test_add_func ("/fit/no-false-separation", test_no_false_separation);
  g_test_add_func ("/fit/level-of-zeros", test_level_of_zeros);
  g_test_add_func ("/fit/boundaries", test_boundaries);
  g_test_add_func ("/fit/two-peaks", test_two_peaks);
  g_test_add_func ("/fit/peak-of-theta", test_peak_of_theta);
  g_test_add_func ("/fit/unbounded-density", test_unbounded_density);
  g_test_add_func ("/fit/groups-explain-all", test_groups_explain_all);
  g_test_add_func ("/fit/zero-part-never-runs-off-unseen", test_zero_part_never_runs_off_unseen);
  g_test_add_func ("/fit/aliasing", test_aliasing);
  g_test_add_func ("/fit/polynomial-digits", test_polynomial_digits);
  g_test_add_func ("/fit/perfect-fits", test_perfect_fits);
  g_test_add_func ("/fit/refusals", test_refusals);
  g_test_add_func ("/fit/events", test_events);
  g_test_add_func ("/fit/held-out-level", test_held_out_level);
  g_test_add_func ("/fit/wide", test_wide);
  g_test_add_func ("/fit/suggestions", test_suggestions);
  return g_test_run ();
}
