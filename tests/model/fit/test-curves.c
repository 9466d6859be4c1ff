/* Curves with no starting values, against R's nls () and NIST's certified values. */
#include "assess/compare/gf-comparison.h"
#include "assess/fit/gf-fit-test.h"
#include "gf-test.h"
#include "model/curve/gf-curve-edit.h"
#include "model/curve/gf-curve-estimates.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define TWO_CURVES "pressure_rise ~ hill(dose); ec50 ~ treatment"

typedef GArray *(*Lister) (const GfInference *inference, GfProgress *progress, GError **error);

static GfCurveEstimate
look_up (const GfFit *fit, Lister lister, const char *name)
{
  g_autoptr (GArray) list = NULL;
  GfInference inference;

  g_assert_true (gf_inference_init (&inference, fit, NULL, NULL, NULL));
  list = lister (&inference, NULL, NULL);
  for (guint i = 0; i < list->len; i++)
    if (g_str_equal (g_array_index (list, GfCurveEstimate, i).name, name))
      return g_array_index (list, GfCurveEstimate, i);
  g_error ("There is no %s", name);
}

static GfCoefficient
get_parameter (const GfFit *fit, const char *name)
{
  return look_up (fit, gf_curve_list_parameters, name).value;
}

/* From nls (), converged tightly. */
static void
test_nls (void)
{
  static const struct
  {
    const char *file, *model, *name;
    double estimate, se, log_likelihood;
  } cases[] = {
    { "rabbits.csv", TWO_CURVES, "ec50[saline]", 43.638843454, 4.1166990535, -170.1452402 },
    { "puromycin.csv", "rate ~ michaelis_menten(conc); vmax ~ state", "vmax[untreated]",
      166.60409674786, 5.807429603082, -85.29563662 },
    { "puromycin.csv", "rate ~ hill(conc); top ~ state; hold bottom = 0, slope = 1", "ec50",
      0.05797183265, 0.005910175836, -85.29563662 },
    { "mtcars.csv", "mpg ~ decay(hp)", "rate", 0.01371153452, 0.004154350934, -79.87400416 },
    { "trees.csv", "Volume ~ power(Girth)", "b", 2.23638534186, 0.08813891696, -79.8637113 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfTable) table = gf_test_read (cases[i].file);
      g_autoptr (GfFit) fit = gf_test_fit (table, cases[i].model);

      gf_assert_near (get_parameter (fit, cases[i].name).estimate, cases[i].estimate, 1e-6);
      gf_assert_near (get_parameter (fit, cases[i].name).se, cases[i].se, 1e-6);
      gf_assert_near (gf_fit_get_summary (fit)->log_likelihood, cases[i].log_likelihood, 1e-9);
    }
}

/* From nls () too. */
static void
test_weights_and_logarithms (void)
{
  g_autoptr (GfTable) table = gf_test_read ("puromycin.csv");
  g_autoptr (GfFit) weighted =
      gf_test_fit (table, "rate | weights(1 / conc) ~ michaelis_menten(conc)");
  g_autoptr (GfFit) logged = gf_test_fit (table, "log(rate) ~ curve(log(v * conc / (k + conc)))");

  gf_assert_near (get_parameter (weighted, "km").estimate, 0.03766273158, 1e-6);
  gf_assert_near (get_parameter (weighted, "km").se, 0.00640428946, 1e-6);
  gf_assert_near (get_parameter (logged, "v").estimate, 177.92944191666, 1e-6);
  gf_assert_near (get_parameter (logged, "v").se, 9.686682329395, 1e-6);
}

/* The limits are where R's optim () leaves a sum of squares whose F is at its 95% point. The test
 * is anova ()'s. */
static void
test_two_curves (void)
{
  g_autoptr (GfTable) table = gf_test_read ("rabbits.csv");
  g_autoptr (GPtrArray) fits = gf_test_fit_together (
      table, (const char *[]){ "pressure_rise ~ hill(dose)", TWO_CURVES, NULL });
  GfCoefficient ratio =
      look_up (fits->pdata[1], gf_curve_list_contrasts, "ec50[saline] / ec50[MDL 72222]").value;
  GfComparison comparison;

  gf_assert_near (get_parameter (fits->pdata[1], "ec50[saline]").lower, 35.55894106, 1e-5);
  gf_assert_near (get_parameter (fits->pdata[1], "ec50[saline]").upper, 52.8141072, 1e-5);
  gf_assert_near (ratio.estimate, 0.4793630135, 1e-7);
  gf_assert_near (ratio.lower, 0.3804584538, 1e-5);
  gf_assert_near (ratio.upper, 0.599356304, 1e-5);
  gf_assert_near (ratio.p, 5.4278e-8, 1e-4);
  g_assert_true (gf_comparison_init (&comparison, fits->pdata[0], fits->pdata[1], NULL, NULL));
  gf_assert_near (gf_comparison_get_test (&comparison)->statistic, 39.57833, 1e-6);
}

/* Between 0 and 1, it is glm ()'s logistic regression on log(dose). The data are Collett's (1991).
 */
static void
test_trials (void)
{
  g_autoptr (GfTable) table = gf_test_read_text (
      "sex,dose,n,y\nm,1,20,1\nm,2,20,4\nm,4,20,9\nm,8,20,13\nm,16,20,18\nm,32,20,20\n"
      "f,1,20,0\nf,2,20,2\nf,4,20,6\nf,8,20,10\nf,16,20,12\nf,32,20,16\n");
  g_autoptr (GfFit) fit = gf_test_fit (
      table, "binomial: y | trials(n) ~ hill(dose); ec50 ~ sex; hold bottom = 0, top = 1");

  gf_assert_near (get_parameter (fit, "ec50[f]").estimate, 9.603680471, 1e-7);
  gf_assert_near (get_parameter (fit, "slope").estimate, 1.535336217, 1e-7);
  gf_assert_near (gf_fit_get_summary (fit)->log_likelihood, -18.433732617, 1e-9);
}

/* Five of NIST's Statistical Reference Datasets of higher difficulty, with their certified b1. */
static void
test_nist (void)
{
  static const struct
  {
    const char *formula, *x, *y;
    double b1, se;
  } sets[] = {
    /* BoxBOD */
    { "b1 * (1 - exp(-b2 * x))", "1 2 3 5 7 10", "109 149 149 191 213 224", 2.1380940889e2,
      1.2354515176e1 },
    /* MGH09 */
    { "b1 * (x^2 + x * b2) / (x^2 + x * b3 + b4)",
      "4 2 1 0.5 0.25 0.167 0.125 0.1 0.0833 0.0714 0.0625",
      "0.1957 0.1947 0.1735 0.16 0.0844 0.0627 0.0456 0.0342 0.0323 0.0235 0.0246", 1.9280693458e-1,
      1.1435312227e-2 },
    /* MGH10 */
    { "b1 * exp(b2 / (x + b3))", "50 55 60 65 70 75 80 85 90 95 100 105 110 115 120 125",
      "34780 28610 23650 19630 16370 13720 11540 9744 8261 7030 6005 5147 4427 3820 3307 2872",
      5.6096364710e-3, 1.5687892471e-4 },
    /* Rat42 */
    { "b1 / (1 + exp(b2 - b3 * x))", "9 14 21 28 42 57 63 70 79",
      "8.93 10.8 18.59 22.33 39.35 56.11 61.73 64.62 67.08", 7.2462237576e1, 1.7340283401 },
    /* Rat43 */
    { "b1 / (1 + exp(b2 - b3 * x))^(1 / b4)", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15",
      "16.08 33.83 65.8 97.2 191.55 326.2 386.87 520.53 590.03 651.92 724.93 699.56 689.96 637.56 "
      "717.41",
      6.9964151270e2, 1.6302297817e1 },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (sets); k++)
    {
      g_auto (GStrv) x = g_strsplit (sets[k].x, " ", -1), y = g_strsplit (sets[k].y, " ", -1);
      g_autofree char *model = g_strdup_printf ("y ~ curve(%s)", sets[k].formula);
      g_autoptr (GString) csv = g_string_new ("x,y\n");
      g_autoptr (GfTable) table = NULL;
      g_autoptr (GfFit) fit = NULL;

      for (guint i = 0; x[i] != NULL; i++)
        g_string_append_printf (csv, "%s,%s\n", x[i], y[i]);
      fit = gf_test_fit (table = gf_test_read_text (csv->str), model);
      gf_assert_near (get_parameter (fit, "b1").estimate, sets[k].b1, 1e-8);
      gf_assert_near (get_parameter (fit, "b1").se, sets[k].se, 1e-7);
    }
}

static GfTable *
make_table (const double *y, guint n, double step)
{
  g_autoptr (GString) csv = g_string_new ("x,y\n");
  char a[G_ASCII_DTOSTR_BUF_SIZE], b[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; i < n; i++)
    g_string_append_printf (csv, "%s,%s\n", g_ascii_formatd (a, sizeof a, "%.9e", step * i),
                            g_ascii_formatd (b, sizeof b, "%.9e", y[i]));
  return gf_test_read_text (csv->str);
}

/* Each finds its own picture again, whatever the units: the true curve leaves only the noise. */
static void
test_every_named_curve (void)
{
  g_autoptr (gsl_rng) rng = gf_random_new (1, 0);

  for (const GfNamedCurve *const *named = gf_named_curve_list (); *named != NULL; named++)
    for (int power = -6; power <= 6; power += 6)
      {
        g_autofree char *model = g_strdup_printf ("y ~ %s(x)", (*named)->id);
        g_autoptr (GfTable) table = NULL;
        g_autoptr (GfFit) fit = NULL;
        double y[41], noise = 0;

        gf_named_curve_sketch (*named, y, G_N_ELEMENTS (y));
        for (gsize i = 0; i < G_N_ELEMENTS (y); i++)
          {
            double error = gsl_ran_gaussian (rng, 0.2);

            y[i] = 50 * y[i] + error;
            noise += error * error;
          }
        g_test_message ("%s, 1e%d", model, power);
        fit = gf_test_fit (table = make_table (y, G_N_ELEMENTS (y), pow (10, power)), model);
        g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
        g_assert_cmpfloat (gf_fit_get_summary (fit)->deviance, <=, noise);
      }
}

/* On a straight line, any large enough vmax fits as well as any other. */
static void
test_plateau_never_reached (void)
{
  static const double y[] = { 0.1, 0.9, 2.2, 2.9, 4.1, 4.8, 6.1, 6.9 };
  g_autoptr (GfTable) table = make_table (y, G_N_ELEMENTS (y), 1);
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ michaelis_menten(x)");
  GfCurveEstimate vmax = look_up (fit, gf_curve_list_parameters, "vmax");
  const GfFinding *finding = gf_fit_get_findings (fit)->pdata[0];

  g_assert_true (vmax.open_above && !vmax.open_below);
  g_assert_cmpstr (finding->code, ==, "undetermined");
  g_assert_nonnull (strstr (finding->fix, "hold vmax"));
}

/* The six subjects' mean at each time in R's Indometh, plus and minus 0.08. By R's lm.fit () and
 * optimize (), the fast rate can be any size, but not much less while it stays the faster. */
static void
test_two_phases (void)
{
  g_autoptr (GfTable) table =
      gf_test_read_text ("x,y\n"
                         "0.25,2.16\n0.5,1.4\n0.75,1\n1,0.76\n1.25,0.64\n2,0.41\n3,0.28\n4,0.22\n"
                         "5,0.2\n6,0.17\n8,0.15\n0.25,2\n0.5,1.24\n0.75,0.84\n1,0.6\n1.25,0.48\n"
                         "2,0.25\n3,0.12\n4,0.06\n5,0.04\n6,0.01\n8,-0.01\n");
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ decay2(x)");
  GfCurveEstimate rate = look_up (fit, gf_curve_list_parameters, "fast_rate");

  g_assert_true (rate.open_above);
  gf_assert_near (rate.value.lower, 1.675142, 1e-3);
}

/* A line through a trough leaves 4 signs above, 6 below and 4 above. Of the choose (14, 6) = 3003
 * orders, 2 have two runs and 12 have three. */
static void
test_runs (void)
{
  double y[14];
  g_autoptr (GfTable) table = NULL;
  g_autoptr (GfFit) fit = NULL;
  const GfTestResult *result;

  for (int i = 0; i < 14; i++)
    y[i] = fabs (i - 6.5) > 3 ? 10 : 0;
  fit = gf_test_fit (table = make_table (y, 14, 1), "y ~ curve(a + b * x)");
  g_assert_true (gf_fit_test_applies (&gf_fit_test_runs, fit));
  result = gf_fit_test_run (&gf_fit_test_runs, fit, NULL, NULL, NULL);
  g_assert_cmpfloat (result->statistic, ==, 3);
  gf_assert_near (result->p, 14.0 / 3003, 1e-12);
}

/* A fit that nobody asked for must not pay for profiles, which here run far along ridges. */
static void
test_trial_is_cheap (void)
{
  g_autoptr (GfTable) table = gf_test_read ("rabbits.csv");
  g_autoptr (GfFit) fit =
      gf_test_fit (table, "pressure_rise ~ hill(dose); ec50 + slope + top ~ treatment");
  g_autoptr (GfProgress) counter = gf_progress_new_budget (NULL, G_MAXUINT);
  g_autoptr (GfFit) trial =
      gf_fit_new_trial (gf_fit_get_spec (fit), gf_fit_get_sample (fit), counter, NULL);

  g_assert_true (look_up (fit, gf_curve_list_parameters, "slope[saline]").open_above);
  g_assert_false (look_up (trial, gf_curve_list_parameters, "slope[saline]").is_profiled);
  g_assert_cmpuint (gf_progress_get_spent (counter), <, 500);
}

static void
assert_text (const GfSpec *spec, const char *wanted)
{
  g_autofree char *text = gf_spec_to_text (spec);

  g_assert_true (gf_spec_check (spec, NULL));
  g_assert_cmpstr (strstr (text, "~"), ==, wanted);
}

static void
test_edits (void)
{
  g_autoptr (GfTable) table = gf_test_read ("rabbits.csv");
  g_autoptr (GfSpec) spec = gf_spec_parse ("pressure_rise ~ log(dose) * treatment", table, NULL);

  gf_spec_choose_curve_along (spec, gf_named_curve_lookup ("michaelis_menten"), "dose", table);
  assert_text (spec, "~ michaelis_menten(dose); vmax + km ~ treatment");
  gf_spec_hold_parameter (spec, 0, 30);
  gf_spec_set_curve_groups (spec, gf_table_lookup (table, "rabbit"));
  assert_text (spec, "~ michaelis_menten(dose); km ~ rabbit; hold vmax = 30");
  gf_spec_choose_curve_along (spec, NULL, "dose", table);
  gf_spec_set_curve_groups (spec, NULL);
  assert_text (spec, "~ curve(vmax * dose/(km + dose)); hold vmax = 30");
  gf_spec_drop_curve_along (spec, "dose");
  assert_text (spec, "~ dose");
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/curves/nls", test_nls);
  g_test_add_func ("/curves/weights-and-logarithms", test_weights_and_logarithms);
  g_test_add_func ("/curves/two-curves", test_two_curves);
  g_test_add_func ("/curves/trials", test_trials);
  g_test_add_func ("/curves/nist", test_nist);
  g_test_add_func ("/curves/every-named-curve", test_every_named_curve);
  g_test_add_func ("/curves/plateau-never-reached", test_plateau_never_reached);
  g_test_add_func ("/curves/runs", test_runs);
  g_test_add_func ("/curves/two-phases", test_two_phases);
  g_test_add_func ("/curves/trial-is-cheap", test_trial_is_cheap);
  g_test_add_func ("/curves/edits", test_edits);
  return g_test_run ();
}
