/* The expected terms, and their order, are those of R's terms (). */
#include "gf-test.h"
#include "model/spec/gf-random-term.h"
#include "model/spec/gf-spec-edit.h"

static GfTable *
read_table (void)
{
  return gf_test_read_text ("y,a,b,c,x,race,n,the id\n"
                            "1,2,3,4,5,black,6,p\n"
                            "2,3,5,7,1,white,9,q\n");
}

static void
assert_text (const GfSpec *spec, const char *wanted)
{
  g_autofree char *text = gf_spec_to_text (spec);
  g_autoptr (GfSpec) again = gf_spec_parse_draft (text, NULL, NULL);
  g_autofree char *text_again = gf_spec_to_text (again);

  g_assert_cmpstr (text, ==, wanted);
  g_assert_cmpstr (text_again, ==, wanted);
}

static void
test_canonical (void)
{
  static const char *const cases[][2] = {
    { "Y~A+a", "y ~ a" },
    { "gaussian(identity): y ~ 1", "y ~ 1" },
    { "y ~ (a + b + c)^2", "y ~ a + b + c + a:b + a:c + b:c" },
    { "y ~ a*b*c - a:b:c", "y ~ a + b + c + a:b + a:c + b:c" },

    { "y ~ b + a + a:b", "y ~ b + a + b:a" },
    { "y ~ a:b + c", "y ~ c + a:b" },
    { "y ~ a * (b + c)", "y ~ a + b + c + a:b + a:c" },
    { "y ~ a - 1", "y ~ 0 + a" },
    { "y ~ -1 + a", "y ~ 0 + a" },
    { "y ~ 0 + a + 1", "y ~ a" },
    { "log(y) ~ . - race", "log(y) ~ a + b + c + x + n + `the id`" },
    { "binomial: y|trials(n)+freq(c) ~ . + offset(log(x)) + (1|`the id`)",
      "binomial: y | trials(n) + freq(c) ~ a + b + race + offset(log(x)) + (1 | `the id`)" },
    { "Binomial(link = \"probit\"): cbind(y, n-y) ~ n", "binomial(probit): cbind(y, n - y) ~ n" },
    { "invgauss(inverse-square): y ~ x", "invgauss(inverse-square): y ~ x" },
    { "1/y ~ I(a*b) + I(x) + I(x^2)", "I(1/y) ~ I(a * b) + x + I(x^2)" },
    { "y ~ poly(x, degree=2, raw=TRUE) + ns(a, df=3)", "y ~ poly(x, 2) + ns(a, 3)" },
    { "y ~ factor(race, ref='WHITE'):factor(a, ref=3)",
      "y ~ factor(race, ref=\"white\"):factor(a, ref=\"3\")" },
    { "zinb: y ~ x ; zero ~ a * b", "zinb: y ~ x; zero ~ a + b + a:b" },
    { "y ~ (1 + x | race/n) + x", "y ~ x + (x | race) + (x | race:n)" },
    { "y ~ (x * a || race) + (x - 1 | n)", "y ~ 1 + (x + a + x:a || race) + (0 + x | n)" },
    { "y ~ (1 | race:n) + (1 || n:race)", "y ~ 1 + (1 | race:n)" },
    { "y | weights(1/n) ~ x; dispersion ~ race", "y | weights(1/n) ~ x; dispersion ~ race" },
  };
  g_autoptr (GfTable) table = read_table ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GfSpec) spec = gf_spec_parse (cases[i][0], table, &error);

      g_assert_no_error (error);
      assert_text (spec, cases[i][1]);
    }
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "y", "one ~" },
    { "y ~", "after “~”" },
    { "~ x", "Choose a response" },
    { "y ~ rcae", "“race”" },
    { "logistic: y ~ x", "binomial" },
    { "poisson(logit): y ~ x", "log, identity, sqrt" },
    { "y ~ x^2", "I(x^2)" },
    { "y ~ a/b", "I(a/b)" },
    { "y ~ x > 1", "I(x > 1)" },
    { "y ~ 2020", "`2020`" },
    { "y ~ 0", "nothing to estimate" },
    { "y ~ x + log(y)", "is the response" },
    { "y ~ log(race)", "categories" },
    { "y ~ poly(race, 2)", "categories" },
    { "y ~ poly(x)", "whole number" },
    { "y ~ poly(x, 2.5)", "whole number" },
    { "y ~ factor(race, ref='blue')", "“black” and “white”" },
    { "y ~ x:offset(a)", "on its own" },
    { "y ~ x + weights(n)", "after the response" },
    { "y | n ~ x", "trials(column)" },
    { "y | freq(n) + freq(a) ~ x", "twice" },
    { "y | trials(n) ~ x", "binomial" },
    { "poisson: y | weights(n) ~ x", "freq()" },
    { "binomial: cbind(y, a) | trials(n) ~ x", "not both" },
    { "y ~ x; zero ~ a", "zip" },
    { "poisson: y ~ x; dispersion ~ a", "negbin" },
    { "y ~ x; spread ~ a", "semicolon" },
    { "quasipoisson: y ~ x + (1 | race)", "random effects" },
    { "y ~ x + (0 | race)", "what varies" },
    { "y ~ (1 | race + n)", "names the groups" },
    { "y ~ ((1 | n) | race)", "belongs with" },
    { "y ~ poly(a, 1e9)", "coefficients" },
    { "y ~ poly(a, 50):poly(b, 50)", "coefficients" },
  };
  g_autoptr (GfTable) table = read_table ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gf_spec_parse (cases[i][0], table, &error));
      g_test_message ("%s: %s", cases[i][0], error->message);
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

static void
test_explosion (void)
{
  g_autoptr (GString) text = g_string_new ("y ~ x");
  g_autoptr (GError) error = NULL;

  for (int i = 0; i < 60; i++)
    g_string_append_printf (text, " * x%d", i);
  g_assert_null (gf_spec_parse (text->str, NULL, &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_LIMIT);
}

static void
test_labels (void)
{
  g_autoptr (GfSpec) spec =
      gf_spec_parse ("y ~ log(`a b`) * factor(c, ref='2') + I(a+b)", NULL, NULL);
  g_autofree char *label = gf_spec_dup_label (spec);

  g_assert_cmpstr (label, ==, "log(a b) + factor(c) + I(a + b) + log(a b):factor(c)");
  g_assert_cmpstr (gf_spec_find_predictor (spec, GF_PART_MEAN, "c")->label, ==, "c");
  g_assert_cmpint (gf_variable_get_form (gf_spec_find_predictor (spec, GF_PART_MEAN, "a b")), ==,
                   GF_FORM_LOG);
}

static void
test_interaction_names (void)
{
  g_autoptr (GfSpec) spec = gf_spec_parse ("y ~ (a + b):(c + x) + x", NULL, NULL);
  g_autofree char *label = gf_spec_dup_label (spec);

  g_assert_cmpstr (label, ==, "x + a:c + a:x + b:c + b:x");
}

static void
test_building (void)
{
  g_autoptr (GfSpec) spec = gf_spec_new_draft ();
  GfVariable *pair[2];

  gf_spec_add_predictor (spec, GF_PART_MEAN, "y");
  gf_spec_add_predictor (spec, GF_PART_MEAN, "a b");
  gf_spec_set_family (spec, gf_family_lookup ("binomial"));
  gf_spec_set_trials (spec, "n");
  assert_text (spec, "binomial: ? | trials(n) ~ y + `a b`");
  g_assert_false (gf_spec_check (spec, NULL));

  gf_spec_set_response (spec, "y", GF_FORM_AS_IS);
  gf_spec_add_predictor (spec, GF_PART_MEAN, "race");
  pair[0] = gf_spec_find_predictor (spec, GF_PART_MEAN, "race");
  pair[1] = gf_spec_find_predictor (spec, GF_PART_MEAN, "a b");
  gf_spec_add_term (spec, GF_PART_MEAN, pair, 2);
  gf_spec_set_link (spec, &gf_link_probit);
  gf_spec_set_family (spec, gf_family_lookup ("quasibinomial"));
  assert_text (spec, "quasibinomial(probit): y | trials(n) ~ `a b` + race + `a b`:race");

  gf_spec_set_family (spec, gf_family_lookup ("zip"));
  gf_spec_set_form (spec, "a b", GF_FORM_LOG, 0);
  gf_spec_add_predictor (spec, GF_PART_ZERO, "a b");
  gf_spec_set_offset (spec, "n", GF_FORM_LOG);
  gf_spec_rename_column (spec, "a b", "x");
  assert_text (spec, "zip: y ~ log(x) + race + log(x):race + offset(log(n)); zero ~ log(x)");
  g_assert_true (gf_spec_check (spec, NULL));
}

static void
test_reshaping (void)
{
  g_autoptr (GfSpec) original = gf_spec_parse ("binomial: y ~ race * x + I(x^2) + g", NULL, NULL);
  g_autoptr (GfSpec) spec = gf_spec_copy (original);

  gf_spec_set_form (spec, "x", GF_FORM_SPLINE, 3);
  gf_spec_add_grouping (spec, "g");
  gf_spec_set_non_event (spec, "yes");
  gf_spec_set_reference (spec, "race", "w");
  gf_spec_rename_level (spec, "race", "w", "white");
  gf_spec_drop_term (spec, GF_PART_MEAN, 0);
  assert_text (spec, "binomial: factor(y, ref=\"yes\") ~ ns(x, 3) + "
                     "ns(x, 3):factor(race, ref=\"white\") + (1 | g)");
  gf_spec_remove_predictor (spec, GF_PART_MEAN, "race");
  gf_spec_set_non_event (spec, NULL);
  gf_spec_set_intercept (spec, GF_PART_MEAN, FALSE);
  assert_text (spec, "binomial: y ~ 0 + ns(x, 3) + (1 | g)");
  gf_spec_clear_terms (spec);
  assert_text (spec, "binomial: y ~ 1 + (1 | g)");
  assert_text (original, "binomial: y ~ race + x + I(x^2) + g + race:x");
}

static void
test_clauses (void)
{
  static const char *const cases[][2] = {
    { "y ~ x;hold a=-1.5,`b c` = 2; start d = 1e-3",
      "y ~ x; hold a = -1.5, `b c` = 2; start d = 0.001" },
    { "y ~ 1; expect 1 = 3/4, \"a;b\" = 0.25", "y ~ 1; expect \"1\" = 0.75, \"a;b\" = 0.25" },
    { "y ~ 1; expect equal", "y ~ 1; expect equal" },
    { "y ~ 1; hold a", NULL },
    { "y ~ 1; hold a = b", NULL },
    { "y ~ 1; hold a = 1, a = 2", NULL },
    { "y ~ 1; wish a = 1", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfSpec) spec = gf_spec_parse_draft (cases[i][0], NULL, NULL);
      g_autofree char *text = spec != NULL ? gf_spec_to_text (spec) : NULL;

      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/spec/canonical", test_canonical);
  g_test_add_func ("/spec/refusals", test_refusals);
  g_test_add_func ("/spec/explosion", test_explosion);
  g_test_add_func ("/spec/labels", test_labels);
  g_test_add_func ("/spec/interaction-names", test_interaction_names);
  g_test_add_func ("/spec/building", test_building);
  g_test_add_func ("/spec/reshaping", test_reshaping);
  g_test_add_func ("/spec/clauses", test_clauses);
  return g_test_run ();
}
