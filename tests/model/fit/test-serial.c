/* Serially correlated errors and survey weights. Expected numbers are from R 4.3: nlme's gls () and
 * lme (), emmeans for Satterthwaite's degrees of freedom, and survey's svyglm (). */
#include "assess/compare/gf-comparison.h"
#include "assess/compare/gf-validation.h"
#include "assess/fit/gf-terms.h"
#include "base/gf-format.h"
#include "gf-test.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-refit.h"
#include "model/kind/gf-serial.h"
#include "model/spec/gf-spec-edit.h"
#include "table/steps/gf-step.h"

#include <math.h>

static GfFit *
fit_file (const char *file, const char *model)
{
  g_autoptr (GfTable) table = gf_test_read (file);

  return gf_test_fit (table, model);
}

static GfCoefficient
get_coefficient (const GfFit *fit, guint k)
{
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);

  return g_array_index (list, GfCoefficient, k);
}

typedef struct
{
  const char *name, *file, *model;
  double slope, se, rho, reml, ml;
} Reference;

static const Reference references[] = {
  { "one-series", "huron.csv", "level ~ year; errors ar1(year)", -0.01943458998, 0.01266413849,
    0.8247674124, -108.9152061779, -105.2250732466 },
  { "row-order", "huron.csv", "level ~ year; errors ar1()", -0.01943458998, 0.01266413849,
    0.8247674124, -108.9152061779, -105.2250732466 },
  { "panel", "sleepstudy.csv", "Reaction ~ Days; errors ar1(1 | Subject)", 10.46673485, 1.699413311,
    0.7999529938, -869.6030092632, -874.0569085885 },
  { "spread", "sleepstudy.csv", "Reaction ~ Days; dispersion ~ Days; errors ar1(Days | Subject)",
    9.708931554, 1.663213213, 0.7913408693, -858.3639384683, -862.5771698529 },
  { "weights", "sleepstudy.csv",
    "Reaction | weights(1 / (Days + 1)) ~ Days; errors ar1(Days | Subject)", 9.639863961,
    1.735118879, 0.8145578403, -866.0111297722, -870.0536766059 },
  { "intercepts", "sleepstudy.csv", "Reaction ~ Days + (1 | Subject); errors ar1(Days)",
    10.46687369, 1.344080156, 0.6531332949, -868.0955317799, -872.4150448430 },
  { "slopes", "sleepstudy.csv", "Reaction ~ Days + (Days || Subject); errors ar1(Days | Subject)",
    10.46703606, 1.667153706, 0.4544552408, -863.0980561910, -867.3437415516 },
};

static void
check_reference (const GfFit *fit, const Reference *wanted)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  GfCoefficient slope = get_coefficient (fit, summary->n_coefficients - 1);

  gf_assert_near (slope.estimate, wanted->slope, 1e-4);
  gf_assert_near (slope.se, wanted->se, 1e-4);
  gf_assert_near (gf_fit_get_serial (fit)->rho, wanted->rho, 1e-4);
  gf_assert_near (summary->restricted, wanted->reml, 1e-8);
  gf_assert_near (summary->log_likelihood, wanted->ml, 1e-8);
}

static void
test_reference (gconstpointer data)
{
  const Reference *wanted = data;
  g_autoptr (GfFit) fit = fit_file (wanted->file, wanted->model);

  check_reference (fit, wanted);
}

/* The lake, backwards, with other clocks: "t" is uneven, and "month" a date for each year. */
static GfFit *
fit_lake (gboolean with_gaps, const char *model)
{
  g_autoptr (GfTable) lake = gf_test_read ("huron.csv");
  const double *levels = gf_column_get_numbers (gf_table_lookup (lake, "level"));
  g_autoptr (GString) csv = g_string_new ("year,t,month,level,bend\n");
  g_autoptr (GfTable) table = NULL;

  for (int i = (int) gf_table_get_n_rows (lake) - 1; i >= 0; i--)
    if (!with_gaps || (1875 + i) % 7 != 0)
      g_string_append_printf (
          csv, "%d,%s,%d-%02d-01,%s,%s\n", 1875 + i, gf_format_exact (pow (i + 1, 1.2)).text,
          2000 + i / 12, 1 + i % 12, gf_format_exact (levels[i]).text,
          i >= 2 ? gf_format_exact (levels[i] - 2 * levels[i - 1] + levels[i - 2]).text : "");
  table = gf_test_read_text (csv->str);
  return gf_test_fit (table, model);
}

static void
test_clocks (void)
{
  g_autoptr (GfFit) gaps = fit_lake (TRUE, "level ~ year; errors ar1(year)");
  g_autoptr (GfFit) uneven = fit_lake (FALSE, "level ~ year; errors ar1(t)");
  g_autoptr (GfFit) months = fit_lake (FALSE, "level ~ year; errors ar1(month)");
  g_autoptr (GfFit) negative = fit_lake (FALSE, "bend ~ 1; errors ar1(year)");

  check_reference (
      gaps,
      &(Reference){
          .slope = -0.01911283981, 0.01254765033, 0.8260768071, -96.0638672226, -92.3501689908 });
  check_reference (
      uneven,
      &(Reference){
          .slope = -0.01754022484, 0.01324665814, 0.9277995904, -108.8548636615, -105.2348261110 });
  check_reference (months, &references[0]);
  check_reference (negative, &(Reference){ .slope = -0.007907075773,
                                           0.074042752685,
                                           -0.2940997530,
                                           -131.1598739020,
                                           -129.4700417906 });
}

/* emmeans works with numerical derivatives of numerical derivatives. */
static void
test_degrees_of_freedom (void)
{
  g_autoptr (GfFit) lake = fit_file ("huron.csv", references[0].model);
  g_autoptr (GfFit) sleep = fit_file ("sleepstudy.csv", references[2].model);

  gf_assert_near (get_coefficient (lake, 1).df, 3.9419, 5e-3);
  gf_assert_near (get_coefficient (sleep, 1).df, 90.247, 5e-3);
}

/* The scores balance the columns, and X' V⁻¹ X is the inverse of the covariance. */
static void
test_absorb (gconstpointer data)
{
  const Reference *reference = data;
  g_autoptr (GfFit) fit = fit_file (reference->file, reference->model);
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  const double *scores = gf_fit_get_rows (fit, GF_ROWS_SCORE, NULL, NULL);
  g_autofree double *column =
      gf_design_apply (design, gf_fit_get_working_covariance (fit), NULL, NULL);
  g_autofree double *balance = gf_design_cross (design, NULL, &scores, 1, NULL, NULL), *unit = NULL;

  g_assert_true (gf_fit_absorb (fit, column, NULL, NULL));
  unit = gf_design_cross (design, gf_fit_get_rows (fit, GF_ROWS_WEIGHT, NULL, NULL),
                          (const double *[]){ column }, 1, NULL, NULL);
  for (guint j = 0; j < 2; j++)
    {
      g_assert_cmpfloat_with_epsilon (balance[j], 0, 1e-6);
      g_assert_cmpfloat_with_epsilon (unit[j], j == 0, 1e-6);
    }
}

/* A row that does not count leaves a gap, just as one that is not there. */
static void
test_left_out (void)
{
  g_autoptr (GfFit) whole = fit_file ("huron.csv", references[0].model);
  g_autoptr (GfFit) refit = NULL;
  double freq[98];

  for (gsize i = 0; i < G_N_ELEMENTS (freq); i++)
    freq[i] = (1875 + i) % 7 != 0;
  refit = gf_fit_refit (whole, NULL, freq, NULL, NULL);
  gf_assert_near (get_coefficient (refit, 1).estimate, -0.01911283981, 1e-4);
  gf_assert_near (gf_fit_get_serial (refit)->rho, 0.8260768071, 1e-4);
}

static void
test_wandering (void)
{
  g_autoptr (GfFit) fit = fit_file ("huron.csv", "year ~ level; errors ar1()");

  g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
  g_assert_nonnull (gf_findings_find (gf_fit_get_findings (fit), "boundary"));
}

/* Every third year makes no group, but the simpler model must keep those as its series. */
static void
test_boundary (void)
{
  g_autoptr (GfTable) lake = gf_test_read ("huron.csv");
  g_autoptr (GfTable) table =
      gf_step_apply ("compute turn 'year - 3 * floor(year / 3)'", lake, NULL, NULL);
  g_autoptr (GfFit) fit = gf_test_fit (table, "level ~ year + (1 | turn); errors ar1(year)");

  g_assert_cmpstr (gf_findings_find (gf_fit_get_findings (fit), "boundary")->fix, ==,
                   "level ~ year; errors ar1(year | turn)");
}

static void
test_nesting (void)
{
  g_autoptr (GfTable) table = gf_test_read ("sleepstudy.csv");
  g_autoptr (GPtrArray) fits = gf_test_fit_together (
      table, (const char *[]){ "Reaction ~ Days + (1 | Subject)", references[5].model,
                               references[2].model, NULL });
  GfComparison result;

  g_assert_true (gf_comparison_init (&result, fits->pdata[0], fits->pdata[1], NULL, NULL));
  g_assert_cmpint (result.lrt.method, ==, GF_METHOD_CHI_SQUARE);
  gf_assert_near (result.lrt.statistic, 2 * (897.0393215 - 872.4150448), 1e-6);
  g_assert_true (gf_comparison_init (&result, fits->pdata[0], fits->pdata[2], NULL, NULL));
  g_assert_nonnull (result.not_nested);
}

static void
test_text (void)
{
  g_autoptr (GfSpec) spec = gf_spec_parse ("y ~ x; errors AR1(t|g)", NULL, NULL);
  g_autofree char *text = NULL;

  gf_spec_rename_column (spec, "t", "day of year");
  text = gf_spec_to_text (spec);
  g_assert_cmpstr (text, ==, "y ~ x; errors ar1(`day of year` | g)");
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "Reaction ~ Days; errors ar1(Days)", "tells the series apart" },
    { "Reaction ~ Days; errors ar2(Days)", "Write" },
    { "Reaction ~ Days; errors ar1(log(Days))", "Write" },
    { "Reaction ~ Days; errors ar1(); errors ar1()", "twice" },
    { "Reaction ~ Days; errors ar1(Reaction)", "cannot also" },
    { "gamma: Reaction ~ Days; errors ar1()", "Gaussian" },
    { "Reaction | freq(Subject) ~ Days; errors ar1()", "frequencies" },
    { "I(Days + Subject) ~ Days + Subject; errors ar1()", "every point" },
    { "Reaction ~ (1 | Days) + (1 | Subject); errors ar1()", "one grouping" },
    { "Reaction | sampling(Subject) + freq(Subject) ~ Days", "frequencies" },
    { "Reaction | sampling(Subject) ~ (1 | Days)", "grouped rows" },
    { "Reaction | sampling(Days - 3) ~ Subject", "negative" },
  };
  g_autoptr (GfTable) table = gf_test_read ("sleepstudy.csv");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gf_test_try_fit (table, cases[i][0], &error));
      if (strstr (error->message, cases[i][1]) == NULL)
        g_test_fail_printf ("%s: %s", cases[i][0], error->message);
    }
}

static void
test_survey (void)
{
  static const struct
  {
    const char *model;
    double slope, se, p;
  } cases[] = {
    { "api00 | sampling(pw) ~ ell + meals + stype", -0.5627956273, 0.3491332427, 0.1085837136 },
    { "binomial: sch.wide | sampling(pw) ~ meals", -0.0002297993925, 0.005936342038, 0.9691601207 },
    { "poisson: enroll | sampling(1000 * pw) ~ meals", -0.000763836098, 0.00154946013,
      0.6225806249 },
    { "gamma: enroll | sampling(pw) ~ meals", -0.0007447906131, 0.001546405377, 0.6306028139 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfFit) fit = fit_file ("schools.csv", cases[i].model);

      gf_assert_near (get_coefficient (fit, 1).estimate, cases[i].slope, 1e-6);
      gf_assert_near (get_coefficient (fit, 1).se, cases[i].se, 1e-6);
      gf_assert_near (get_coefficient (fit, 1).p, cases[i].p, 1e-6);
      g_assert_true (isnan (gf_fit_get_summary (fit)->log_likelihood));
    }
}

/* From svyolr (); and from nnet's multinom (), with the sandwich written out in R. */
static void
test_survey_levels (void)
{
  g_autoptr (GfTable) plain = gf_test_read ("schools.csv");
  g_autoptr (GfTable) table = gf_step_apply ("order stype E H M", plain, NULL, NULL);
  g_autoptr (GfFit) ratings = gf_test_fit (table, "ordinal: stype | sampling(pw) ~ meals + ell");
  g_autoptr (GfFit) choices =
      gf_test_fit (table, "multinomial: stype | sampling(pw) ~ meals + ell");

  gf_assert_near (get_coefficient (ratings, 0).estimate, -0.00746609386, 1e-4);
  gf_assert_near (get_coefficient (ratings, 0).se, 0.00764321197, 1e-3);
  gf_assert_near (get_coefficient (choices, 1).estimate, -0.027832730985, 1e-6);
  gf_assert_near (get_coefficient (choices, 5).se, 0.01193041777, 1e-6);
  gf_assert_near (gf_fit_get_term_tests (choices, NULL, NULL)[1].statistic, 0.572779688, 1e-6);
}

/* From regTermTest (). */
static void
test_survey_terms (void)
{
  g_autoptr (GfTable) table = gf_test_read ("schools.csv");
  g_autoptr (GfFit) large = gf_test_fit (table, "api00 | sampling(pw) ~ ell + meals + stype");
  g_autoptr (GfFit) small = gf_test_fit (table, "api00 | sampling(pw) ~ ell + meals");
  GfComparison result;

  gf_assert_near (gf_fit_get_term_tests (large, NULL, NULL)[2].statistic, 76.89756833, 1e-7);
  g_assert_true (gf_comparison_init (&result, small, large, NULL, NULL));
  g_assert_false (result.has_lrt);
  gf_assert_near (result.f.p, 2.386484283e-25, 1e-6);
}

/* Each row against the weighted mean of the others. */
static void
test_survey_validation (void)
{
  g_autoptr (GfTable) table = gf_test_read_text ("y,w\n1,1\n2,3\n4,0.5\n8,1.5\n");
  g_autoptr (GfFit) fit = gf_test_fit (table, "y | sampling(w) ~ 1");
  g_autoptr (GfOptions) options = gf_options_with (NULL, gf_param_leave_one_out.id, "true");
  double squares = pow (1 - 20 / 5.0, 2) + 3 * pow (2 - 15 / 3.0, 2) + 0.5 * pow (4 - 19 / 5.5, 2)
                   + 1.5 * pow (8 - 9 / 4.5, 2);

  gf_assert_near (gf_fit_validate (fit, NULL, options, NULL, NULL)->held_out.rmse,
                  sqrt (squares / 6), 1e-9);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (references); i++)
    {
      g_autofree char *path = g_strconcat ("/serial/reference/", references[i].name, NULL);
      g_autofree char *other = g_strconcat ("/serial/absorb/", references[i].name, NULL);

      g_test_add_data_func (path, &references[i], test_reference);
      g_test_add_data_func (other, &references[i], test_absorb);
    }
  g_test_add_func ("/serial/clocks", test_clocks);
  g_test_add_func ("/serial/degrees-of-freedom", test_degrees_of_freedom);
  g_test_add_func ("/serial/left-out", test_left_out);
  g_test_add_func ("/serial/wandering", test_wandering);
  g_test_add_func ("/serial/boundary", test_boundary);
  g_test_add_func ("/serial/nesting", test_nesting);
  g_test_add_func ("/serial/text", test_text);
  g_test_add_func ("/serial/refusals", test_refusals);
  g_test_add_func ("/survey/reference", test_survey);
  g_test_add_func ("/survey/levels", test_survey_levels);
  g_test_add_func ("/survey/terms", test_survey_terms);
  g_test_add_func ("/survey/validation", test_survey_validation);
  return g_test_run ();
}
