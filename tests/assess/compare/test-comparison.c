/* Expected values come from R 4.2: logLik () and anova () on lm, glm, MASS::glm.nb,
 * pscl::zeroinfl and lme4::lmer, with p halved on a boundary. */
#include "assess/compare/gf-candidates.h"
#include "assess/compare/gf-comparison.h"
#include "assess/compare/gf-standings.h"
#include "gf-test.h"

#include <math.h>

static GfComparison
compare (const char *file, const char *first, const char *second)
{
  g_autoptr (GfTable) table = gf_test_read (file);
  g_autoptr (GfFit) a = gf_test_fit (table, first);
  g_autoptr (GfFit) b = gf_test_fit (table, second);
  GfComparison result;

  g_test_message ("%s against %s", first, second);
  g_assert_true (gf_comparison_init (&result, a, b, NULL, NULL));
  return result;
}

static void
test_likelihood_ratios (void)
{
  static const struct
  {
    const char *file, *small, *large;
    double statistic, df, p;
  } cases[] = {
    { "birthwt.csv", "binomial: low ~ age + lwt",
      "binomial: low ~ age + lwt + race + smoke + ht + ui", 23.17532449037, 5, 0.0003124828612688 },
    { "mtcars.csv", "mpg ~ cyl", "mpg ~ 0 + factor(cyl)", 0.7424663232407, 1, 0.3888719704837 },
    { "mtcars.csv", "mpg ~ I(1e6 + 3 * hp)", "mpg ~ poly(hp, 3)", 16.2273897642, 2,
      0.0002994105402262 },
    { "quine.csv", "poisson: Days ~ Eth", "negbin: Days ~ Eth", 1373.818278097, 1,
      1.027569510769e-300 / 2 },
    { "biochemists.csv", "poisson: art ~ ment", "zip: art ~ ment", 67.85080784804, 1,
      1.763463153587e-16 / 2 },
    { "biochemists.csv", "zip: art ~ ment; zero ~ ment", "zinb: art ~ ment; zero ~ ment",
      113.6951135494, 1, 1.519671394057e-26 / 2 },
    { "sleepstudy.csv", "Reaction ~ Days", "Reaction ~ Days + (1 | Subject)", 106.2144133511, 1,
      6.617359458282e-25 / 2 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (int swap = 0; swap < 2; swap++)
      {
        GfComparison result = compare (cases[i].file, swap ? cases[i].large : cases[i].small,
                                       swap ? cases[i].small : cases[i].large);

        g_assert_null (result.not_nested);
        g_assert_null (result.incomparable);
        g_assert_cmpint (result.second_is_smaller, ==, swap);
        gf_assert_near (result.lrt.statistic, cases[i].statistic, 1e-8);
        g_assert_cmpfloat (result.lrt.df, ==, cases[i].df);
        gf_assert_near (result.lrt.p, cases[i].p, 1e-6);
      }
}

static void
test_f (void)
{
  GfComparison exact = compare ("mtcars.csv", "mpg ~ cyl", "mpg ~ factor(cyl)");
  GfComparison quasi =
      compare ("quine.csv", "quasipoisson: Days ~ Eth", "quasipoisson: Days ~ Eth + Age");

  g_assert_true (exact.f_is_exact);
  gf_assert_near (exact.f.statistic, 0.680726702581, 1e-9);
  gf_assert_near (exact.f.p, 0.4160720531279, 1e-9);
  g_assert_false (quasi.has_lrt || quasi.f_is_exact);
  gf_assert_near (quasi.f.statistic, 3.452189227874, 1e-6);
  gf_assert_near (quasi.f.p, 0.01832123078207, 1e-6);
}

/* These counts vary less than Poisson ones, so theta is infinite and the two fits coincide. */
static void
test_on_the_boundary (void)
{
  GfComparison result = compare ("mtcars.csv", "poisson: gear ~ wt", "negbin: gear ~ wt");

  g_assert_cmpfloat (result.lrt.statistic, <, 1e-8);
  gf_assert_near (result.lrt.p, 0.5, 1e-4);
}

static void
test_relations (void)
{
  static const struct
  {
    const char *file, *first, *second;
    gboolean comparable, nested, tested;
  } cases[] = {
    { "mtcars.csv", "mpg ~ wt", "mpg ~ hp + qsec", TRUE, FALSE, FALSE },
    { "mtcars.csv", "mpg ~ log(hp)", "mpg ~ poly(hp, 6)", TRUE, FALSE, FALSE },
    { "mtcars.csv", "mpg ~ hp", "mpg ~ ns(hp, 3)", TRUE, TRUE, TRUE },
    { "mtcars.csv", "mpg ~ wt", "mpg ~ 0 + wt + hp + qsec", TRUE, FALSE, FALSE },
    { "mtcars.csv", "mpg ~ wt + hp", "mpg ~ I(wt + hp) + I(wt - hp)", TRUE, TRUE, FALSE },
    { "mtcars.csv", "mpg ~ wt + offset(qsec)", "mpg ~ wt + qsec", TRUE, TRUE, TRUE },
    { "mtcars.csv", "mpg ~ wt + offset(qsec)", "mpg ~ wt + hp", TRUE, FALSE, FALSE },
    { "mtcars.csv", "mpg ~ wt", "mpg ~ wt + hp + offset(qsec)", TRUE, FALSE, FALSE },
    { "mtcars.csv", "mpg ~ wt", "mpg ~ wt; dispersion ~ wt", TRUE, TRUE, TRUE },
    { "mtcars.csv", "mpg ~ wt; dispersion ~ hp", "mpg ~ wt + hp + am", TRUE, FALSE, FALSE },
    { "mtcars.csv", "mpg ~ wt", "mpg | weights(carb) ~ wt + hp", TRUE, FALSE, FALSE },
    { "mtcars.csv", "mpg ~ wt", "mpg | freq(carb) ~ wt + hp", FALSE, FALSE, FALSE },
    { "mtcars.csv", "log(mpg) ~ wt", "mpg ~ wt + hp", TRUE, FALSE, FALSE },
    { "mtcars.csv", "I(mpg/wt) ~ hp", "mpg ~ hp", FALSE, FALSE, FALSE },
    { "mtcars.csv", "gamma(identity): mpg ~ wt", "mpg ~ wt + hp", TRUE, FALSE, FALSE },
    { "mtcars.csv", "qsec ~ wt", "mpg ~ wt + hp", FALSE, FALSE, FALSE },
    { "mtcars.csv", "binomial: mpg > 20 ~ qsec", "binomial: mpg > 25 ~ qsec", FALSE, FALSE, FALSE },
    { "birthwt.csv", "binomial: factor(low, ref=1) ~ age", "binomial: low ~ age + lwt", TRUE, FALSE,
      FALSE },
    { "birthwt.csv", "binomial(probit): low ~ age", "binomial: low ~ age + lwt", TRUE, FALSE,
      FALSE },
    { "birthwt.csv", "firth: low ~ age", "binomial: low ~ age + lwt", FALSE, FALSE, FALSE },
    { "birthwt.csv", "firth: low ~ age", "firth: low ~ age + lwt", FALSE, TRUE, TRUE },
    { "menarche.csv", "binomial: Menarche | trials(Total) ~ Age",
      "binomial: cbind(Menarche, Total - Menarche) ~ poly(Age, 2)", TRUE, TRUE, TRUE },
    { "quine.csv", "Days ~ Eth", "poisson: Days ~ Eth", FALSE, FALSE, FALSE },
    { "quine.csv", "sqrt(Days) ~ Eth", "Days ~ Eth", FALSE, FALSE, FALSE },
    { "quine.csv", "sqrt(Days) ~ Eth", "sqrt(Days) ~ Eth + Age", FALSE, TRUE, TRUE },
    { "quine.csv", "negbin: Days ~ Eth", "poisson: Days ~ Eth + Age", TRUE, FALSE, FALSE },
    { "biochemists.csv", "poisson: art ~ ment", "zip: art ~ ment; zero ~ ment", TRUE, TRUE, FALSE },
    { "airquality.csv", "Temp ~ Wind", "Temp ~ Wind + Ozone", FALSE, FALSE, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GfComparison result = compare (cases[i].file, cases[i].first, cases[i].second);

      g_assert_cmpint (result.incomparable == NULL, ==, cases[i].comparable);
      g_assert_cmpint (result.not_nested == NULL, ==, cases[i].nested);
      g_assert_cmpint (gf_comparison_get_test (&result) != NULL, ==, cases[i].tested);
    }
}

static void
test_firth_ignores_units (void)
{
  GfComparison pounds = compare ("birthwt.csv", "firth: low ~ age", "firth: low ~ age + lwt");
  GfComparison grams =
      compare ("birthwt.csv", "firth: low ~ age", "firth: low ~ age + I(454 * lwt)");

  gf_assert_near (grams.lrt.statistic, pounds.lrt.statistic, 1e-8);
}

static void
test_standings (void)
{
  g_autoptr (GfTable) table = gf_test_read ("trees.csv");
  g_autoptr (GfFit) other = gf_test_fit (table, "Height ~ Girth");
  g_autoptr (GfFit) plain = gf_test_fit (table, "Volume ~ Girth");
  g_autoptr (GfFit) logged = gf_test_fit (table, "log(Volume) ~ log(Girth)");
  const GfFit *fits[] = { other, plain, logged };
  GfStandings aic, r2, tie;

  g_assert_true (gf_standings_measure (&aic, gf_measure_lookup ("aic"), fits, 3, NULL, NULL));
  g_assert_true (isnan (aic.of[0].delta) && !aic.of[0].best && !aic.of[1].best && aic.of[2].best);
  gf_assert_near (aic.of[1].delta, 181.6447210484 - 160.6983430763, 1e-9);
  gf_assert_near (aic.of[1].weight, 2.828391554013e-05, 1e-8);

  g_assert_true (gf_standings_measure (&r2, gf_measure_lookup ("r2"), fits, 3, NULL, NULL));
  g_assert_false (r2.of[0].best || r2.of[1].best || r2.of[2].best);
  fits[2] = plain;
  g_assert_true (gf_standings_measure (&tie, gf_measure_lookup ("aic"), fits, 3, NULL, NULL));
  g_assert_false (tie.of[1].best || tie.of[2].best);
}

static void
assert_models (GPtrArray *taken, const char *wanted)
{
  g_autoptr (GPtrArray) specs = taken;
  g_autoptr (GString) texts = g_string_new (NULL);

  for (guint i = 0; i < specs->len; i++)
    {
      g_autofree char *text = gf_spec_to_text (specs->pdata[i]);

      g_string_append_printf (texts, "[%s]", text);
    }
  g_assert_cmpstr (texts->str, ==, wanted);
}

static void
test_candidates (void)
{
  g_autoptr (GfSpec) spec = gf_spec_parse ("y ~ a * b + log(x)", NULL, NULL);

  assert_models (gf_candidates_list_null (spec), "[y ~ 1]");
  assert_models (gf_candidates_list_polynomials (spec, "x", 2),
                 "[y ~ a + b + x + a:b][y ~ a + b + poly(x, 2) + a:b]");
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/comparison/likelihood-ratios", test_likelihood_ratios);
  g_test_add_func ("/comparison/f", test_f);
  g_test_add_func ("/comparison/on-the-boundary", test_on_the_boundary);
  g_test_add_func ("/comparison/relations", test_relations);
  g_test_add_func ("/comparison/firth-ignores-units", test_firth_ignores_units);
  g_test_add_func ("/comparison/standings", test_standings);
  g_test_add_func ("/comparison/candidates", test_candidates);
  return g_test_run ();
}
