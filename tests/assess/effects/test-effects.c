/* Adjusted means, contrasts and average effects. Expected values are from R 4.3 with emmeans,
 * mvtnorm's pmvt () and numDeriv, unless a test says otherwise. */
#include "assess/effects/gf-average-effects.h"
#include "assess/effects/gf-dunnett.h"
#include "assess/effects/gf-effect.h"
#include "gf-test.h"

#include <math.h>

typedef struct
{
  GfTable *table;
  GfFit *fit;
  GfOptions *options;
  GfEffects effects;
} Model;

static void
free_model (Model *self)
{
  gf_options_unref (self->options);
  gf_fit_unref (self->fit);
  gf_table_unref (self->table);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Model, free_model)

static Model *
fit_with (const char *file, const char *text, const char *option, const char *value)
{
  Model *self = g_new0 (Model, 1);

  self->table = gf_test_read (file);
  self->fit = gf_test_fit (self->table, text);
  self->options = option != NULL ? gf_options_with (NULL, option, value) : NULL;
  g_assert_true (gf_effects_init (&self->effects, self->fit, self->options, NULL, NULL));
  return self;
}

static GfEffect *
compare (const Model *model, const char *name, const char *by, GfContrastMethod method)
{
  const GfGridColumns *grid = model->effects.grid;
  g_autoptr (GArray) estimands = gf_fit_list_compared_estimands (model->fit);
  GfEffectTerm term = { by != NULL ? 2 : 1,
                        { gf_grid_columns_find (grid, name), gf_grid_columns_find (grid, by) } };
  GfEffectPlan plan =
      gf_effect_plan_of (&term, 0, g_array_index (estimands, GfEstimand, 0), method);

  g_assert_true (gf_effect_plan (&plan, &model->effects, NULL));
  return gf_effect_new (&model->effects, &plan, NULL);
}

static const GfCoefficient *
get (const GfEffect *effect, guint index)
{
  return &g_array_index (effect->contrasts, GfContrast, index).value;
}

static void
test_tukey (void)
{
  g_autoptr (Model) model =
      fit_with ("quine.csv", "poisson: Days ~ Eth * Age + Sex * Lrn", NULL, NULL);
  g_autoptr (GfEffect) effect = compare (model, "Age", NULL, GF_CONTRASTS_TUKEY);
  g_auto (GStrv) letters = gf_contrasts_dup_letters (effect->contrasts, effect->means, 4);

  gf_assert_near (gf_marginal_means_get (effect->means, 1).estimate, 10.234354387, 1e-8);
  gf_assert_near (gf_marginal_means_get (effect->means, 3).upper, 26.072493275, 1e-7);
  gf_assert_near (get (effect, 1)->estimate, 0.10870668310, 1e-7);
  gf_assert_near (get (effect, 1)->p, 0.37029711466, 1e-6);
  gf_assert_near (get (effect, 1)->upper, 0.28167552853, 1e-6);
  g_assert_cmpstrv (letters, ((const char *[]){ "b", "c", "b", "a", NULL }));
}

static void
test_dunnett (void)
{
  g_autoptr (Model) model = fit_with ("quine.csv", "Days ~ Age", NULL, NULL);
  g_autoptr (GfEffect) effect = compare (model, "Age", NULL, GF_CONTRASTS_DUNNETT);

  g_assert_cmpuint (effect->contrasts->len, ==, 3);
  gf_assert_near (get (effect, 0)->p, 0.6273825, 1e-5);
  gf_assert_near (get (effect, 1)->p, 0.2604833, 1e-5);
}

/* Independent normal statistics follow Šidák's formula exactly, however far out. */
static void
test_dunnett_when_independent (void)
{
  g_autoptr (GfDunnett) dunnett = gf_dunnett_new ((const double[]){ 1, 0, 0, 0, 4, 0, 0, 0, 9 }, 3);

  for (int k = 1; k < 40; k++)
    gf_assert_near (gf_dunnett_tail (dunnett, k / 3.0, HUGE_VAL),
                    -expm1 (3 * log1p (-erfc (k / 3.0 / G_SQRT2))), 1e-4);
  gf_assert_near (gf_dunnett_tail (dunnett, gf_dunnett_quantile (dunnett, 0.05, 3), 3), 0.05, 1e-6);
}

static void
test_numbers (void)
{
  g_autoptr (Model) model =
      fit_with ("birthwt.csv", "binomial: low ~ ns(age, 3) + lwt * smoke", NULL, NULL);
  g_autoptr (GfEffect) age = compare (model, "age", NULL, GF_CONTRASTS_PLAIN);
  g_autoptr (GfEffect) weight = compare (model, "lwt", "smoke", GF_CONTRASTS_PLAIN);
  g_autoptr (GArray) averages = g_array_new (FALSE, FALSE, sizeof (GfAverageEffect));

  g_assert_cmpint (age->plan.shape, ==, GF_SHAPE_BENT);
  g_assert_true (age->plan.ends[0] == 19 && age->plan.ends[1] == 26);
  gf_assert_near (get (age, 0)->estimate, 0.43943107681, 1e-7);
  gf_assert_near (get (age, 0)->se, 0.44909124796, 1e-6);
  g_assert_true (weight->plan.shape == GF_SHAPE_STEP && weight->plan.step == 10);
  gf_assert_near (gf_effect_express (weight, 1).estimate, exp (-0.052237805557), 1e-8);

  g_assert_true (gf_average_effects_add (averages, &model->effects, &weight->plan.estimand,
                                         weight->plan.column, 10, G_MAXINT, NULL));
  gf_assert_near (g_array_index (averages, GfAverageEffect, 0).value.estimate, -0.026578999413,
                  1e-7);
  gf_assert_near (g_array_index (averages, GfAverageEffect, 0).value.se, 0.012798866586, 1e-6);
}

/* The step follows from the column alone, and the shape from the formula. */
static void
test_shapes (void)
{
  static const struct
  {
    const char *model;
    GfEffectShape shape;
  } cases[] = {
    { "bwt ~ lwt", GF_SHAPE_STEP },
    { "log(bwt) ~ I(lwt / 2.2)", GF_SHAPE_STEP },
    { "sqrt(bwt) ~ lwt", GF_SHAPE_ONE_STEP },
    { "binomial(probit): low ~ lwt", GF_SHAPE_ONE_STEP },
    { "gamma(log): bwt ~ log2(lwt)", GF_SHAPE_DOUBLING },
    { "bwt ~ lwt + I(lwt^2)", GF_SHAPE_BENT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Model) model = fit_with ("birthwt.csv", cases[i].model, NULL, NULL);
      g_autoptr (GfEffect) effect = compare (model, "lwt", NULL, GF_CONTRASTS_PLAIN);

      g_assert_cmpint (effect->plan.shape, ==, cases[i].shape);
      g_assert_cmpfloat (effect->plan.step, ==, 10);
    }
}

/* The limit is the root of the profile deviance, by uniroot (). */
static void
test_profile_and_crude (void)
{
  g_autoptr (Model) model =
      fit_with ("birthwt.csv", "binomial: low ~ lwt + smoke", "intervals", "profile");
  g_autoptr (GfEffect) effect = compare (model, "lwt", NULL, GF_CONTRASTS_PLAIN);
  g_autoptr (GfFit) crude =
      gf_fit_new_crude (model->fit, (const char *[]){ "lwt", NULL }, NULL, NULL);
  g_autoptr (GArray) alone = gf_fit_list_coefficients (crude, GF_PART_MEAN, NULL, NULL, NULL);

  gf_assert_near (get (effect, 0)->lower, -0.26074013466, 1e-6);
  g_assert_cmpuint (alone->len, ==, 2);
  gf_assert_near (g_array_index (alone, GfCoefficient, 1).estimate, -0.014058261161, 1e-7);
}

/* No slow learner is in the oldest form, so that cell has no mean, and the others are unharmed. */
static void
test_empty_cell (void)
{
  g_autoptr (Model) model = fit_with ("quine.csv", "Days ~ Age * Lrn + Sex", NULL, NULL);
  g_autoptr (GfEffect) effect = compare (model, "Lrn", "Age", GF_CONTRASTS_TUKEY);

  g_assert_true (isnan (gf_marginal_means_get (effect->means, 7).estimate));
  g_assert_cmpint (get (effect, 3)->state, ==, GF_ESTIMATE_ALIASED);
  g_assert_true (get (effect, 2)->p > 0);
}

/* Averaging block by block is a shortcut: it must give the mean over the whole grid. */
static void
test_blocks_add_up (void)
{
  static const char *const models[] = { "Days ~ Eth + Sex + Age + Lrn",
                                        "Days ~ Eth * Sex + Age + Lrn",
                                        "negbin: Days ~ Eth * Age + Sex * Age + Lrn * Sex",
                                        "zip: Days ~ Eth + Age + Lrn; zero ~ Sex + Eth" };

  for (gsize m = 0; m < G_N_ELEMENTS (models); m++)
    {
      g_autoptr (Model) model = fit_with ("quine.csv", models[m], NULL, NULL);
      const GfGridColumns *grid = model->effects.grid;
      g_autoptr (GfEffect) effect = compare (model, "Eth", NULL, GF_CONTRASTS_PLAIN);
      GfGridAxis axes[4];
      g_autoptr (GfTable) table = NULL;
      g_autoptr (GArray) all = NULL;
      double sum = 0;

      for (guint i = 0; i < G_N_ELEMENTS (axes); i++)
        axes[i] = gf_grid_column_get_axis (&grid->columns[i]);
      table = gf_reference_grid_new (grid->predictors, (const double[4]){ 0 }, axes, 4);
      all = gf_fit_predict (model->fit, table, NULL, NULL, NULL);
      for (guint i = 1; i < all->len; i += 2)
        sum += g_array_index (all, GfPrediction, i).eta;
      gf_assert_near (effect->means->values[1], 2 * sum / all->len, 1e-12);
    }
}

/* With lmerTest's degrees of freedom, which differ between a mean and a difference. */
static void
test_mixed (void)
{
  g_autoptr (Model) model =
      fit_with ("sleepstudy.csv", "Reaction ~ factor(Days) + (1 | Subject)", NULL, NULL);
  g_autoptr (GfEffect) effect = compare (model, "Days", NULL, GF_CONTRASTS_TUKEY);
  GfCoefficient mean = gf_marginal_means_get (effect->means, 1);

  gf_assert_near (mean.df, 41.98297001, 1e-4);
  gf_assert_near (mean.lower, 241.37273752, 1e-6);
  gf_assert_near (get (effect, 2)->df, 153, 1e-4);
  gf_assert_near (get (effect, 2)->upper, 59.976123708, 1e-5);
  gf_assert_near (get (effect, 2)->p, 0.26924818526, 1e-4);
}

/* From survreg (), and predict (type = "uquantile", p = 0.5). */
static void
test_medians (void)
{
  g_autoptr (Model) model = fit_with (
      "veterans.csv", "weibull: days | event(died == 'yes') ~ performance + cell_type", NULL, NULL);
  g_autoptr (GfEffect) effect = compare (model, "cell_type", NULL, GF_CONTRASTS_PLAIN);
  GfCoefficient median = gf_marginal_means_get (effect->means, 0);

  gf_assert_near (median.estimate, exp (3.7372298455), 1e-6);
  gf_assert_near (median.se, 0.18801179581, 1e-5);
}

/* From emmeans with clm () and multinom (), whose errors are on the scale of the chance. */
static void
test_chances (void)
{
  static const struct
  {
    const char *model, *column;
    guint place, level;
    double chance, se;
  } cases[] = {
    { "ordinal: ftv ~ age + race + smoke", "race", 0, 0, 0.518054737359, 0.095869148027 },
    { "multinomial: race ~ lwt + smoke", "smoke", 1, 1, 0.13234276056, 0.039475758371 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Model) model = fit_with ("birthwt.csv", cases[i].model, NULL, NULL);
      g_autoptr (GfEffect) effect = compare (model, cases[i].column, NULL, GF_CONTRASTS_PLAIN);
      g_autoptr (GfMarginalMeans) means =
          gf_effect_plan_predict (&effect->plan, &model->effects,
                                  &(GfEstimand){ GF_ESTIMAND_CHANCE, cases[i].level }, NULL);
      GfCoefficient got = gf_marginal_means_get (means, cases[i].place);

      gf_assert_near (got.estimate, cases[i].chance, 1e-5);
      gf_assert_near (got.se * got.estimate * (1 - got.estimate), cases[i].se, 1e-4);
    }
}

static void
test_held_values (void)
{
  g_autoptr (Model) model =
      fit_with ("birthwt.csv", "binomial: low ~ lwt + race * smoke", "at:smoke", "yes");
  g_autoptr (GfOptions) both = gf_options_with (model->options, "at:lwt", "150");
  g_autoptr (GfOptions) wrong = gf_options_with (both, "at:race", "blue");
  g_autoptr (GfEffect) effect = NULL;
  g_autoptr (GError) error = NULL;

  model->effects.options = both;
  effect = compare (model, "race", NULL, GF_CONTRASTS_PLAIN);
  gf_assert_near (gf_marginal_means_get (effect->means, 1).estimate, 0.33233174418, 1e-7);
  gf_assert_near (gf_marginal_means_get (effect->means, 1).upper, 0.63337108881, 1e-5);
  g_assert_true (gf_grid_columns_check (model->effects.grid, both, &gf_param_at, NULL));
  g_assert_false (gf_grid_columns_check (model->effects.grid, wrong, &gf_param_at, &error));
  g_assert_nonnull (strstr (error->message, "blue"));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/effects/tukey", test_tukey);
  g_test_add_func ("/effects/dunnett", test_dunnett);
  g_test_add_func ("/effects/dunnett-when-independent", test_dunnett_when_independent);
  g_test_add_func ("/effects/numbers", test_numbers);
  g_test_add_func ("/effects/shapes", test_shapes);
  g_test_add_func ("/effects/profile-and-crude", test_profile_and_crude);
  g_test_add_func ("/effects/empty-cell", test_empty_cell);
  g_test_add_func ("/effects/blocks-add-up", test_blocks_add_up);
  g_test_add_func ("/effects/mixed", test_mixed);
  g_test_add_func ("/effects/medians", test_medians);
  g_test_add_func ("/effects/chances", test_chances);
  g_test_add_func ("/effects/held-values", test_held_values);
  return g_test_run ();
}
