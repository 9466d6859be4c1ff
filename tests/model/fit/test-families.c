/* Contracts that every family and link in the registry keeps. */
#include "gf-test.h"
#include "model/family/gf-kernel.h"
#include "model/family/gf-stirling.h"
#include "model/family/gf-vector.h"
#include "model/fit/gf-coefficients.h"

#include <math.h>

#define N_DRAWS 4000

typedef struct
{
  const GfFamily *family;
  const GfLink *link;
  double eta[GF_N_PARTS];
  gboolean fitted[GF_N_PARTS];
  GfOutcome outcome;
  const double *bounds; /* The lower and the upper, or NULL. */
} Setting;

static Setting
choose (const GfFamily *family, const GfLink *link, GRand *random)
{
  gboolean has_own =
      family->own_id != NULL
      && (family->kernel->profile == NULL || gf_family_has (family, GF_TRAIT_DISPERSION_MODEL));
  gboolean has_zero = gf_family_has (family, GF_TRAIT_ZERO_INFLATED);
  Setting setting = { family, link, { 0 }, { TRUE, has_own, has_zero } };

  setting.outcome.mu = gf_family_has (family, GF_TRAIT_COUNTS)
                           ? g_rand_double_range (random, 0.5, 9)
                           : g_rand_double_range (random, 0.2, 0.8);
  setting.outcome.own = has_own ? g_rand_double_range (random, 3, 30) : 1;
  if (has_own && family->variance (&(GfOutcome){ 0.5, 30, 0, 1, { 1.5, 2 } }) > 5)
    setting.outcome.own /= 60; /* It is a spread, not a precision. */
  setting.outcome.zero = has_zero ? g_rand_double_range (random, 0.1, 0.6) : 0;
  setting.outcome.size =
      gf_family_has (family, GF_TRAIT_BINOMIAL) || gf_family_has (family, GF_TRAIT_SCALED) ? 5 : 1;
  setting.eta[GF_PART_MEAN] = link->apply (setting.outcome.mu);
  setting.eta[GF_PART_DISPERSION] = log (setting.outcome.own);
  setting.eta[GF_PART_ZERO] = gf_link_logit.apply (setting.outcome.zero);
  for (guint k = 0; k < GF_N_SHAPES && family->shapes[k] != NULL; k++)
    {
      GfPart part = GF_PART_SHAPE + k;

      setting.fitted[part] = TRUE;
      setting.eta[part] = family->shapes[k]->start + g_rand_double_range (random, 0, 1);
      gf_family_set_part (family, link, part, setting.eta[part], &setting.outcome);
    }
  return setting;
}

static void
derive (const Setting *setting, double y, GfPart moved, double by, gboolean expected, GfSlopes *out)
{
  double ys[GF_LANES], sizes[GF_LANES], ends[2][GF_LANES], eta[GF_N_PARTS][GF_LANES];
  const double *predictors[GF_N_PARTS];

  for (guint i = 0; i < GF_LANES; i++)
    {
      ys[i] = y;
      for (guint end = 0; setting->bounds != NULL && end < 2; end++)
        ends[end][i] = setting->bounds[end];
      sizes[i] = setting->outcome.size;
      for (guint part = 0; part < GF_N_PARTS; part++)
        eta[part][i] = setting->eta[part] + (part == moved ? by : 0);
    }
  for (guint part = 0; part < GF_N_PARTS; part++)
    predictors[part] = setting->fitted[part] ? eta[part] : NULL;
  gf_family_derive_bounded (setting->family, setting->link, ys, sizes,
                            setting->bounds != NULL ? ends[0] : NULL, ends[1], predictors, GF_LANES,
                            expected, out);
}

static void
check_derivatives (const Setting *setting, double y)
{
  /* The slopes of some bounds are differences themselves. */
  gboolean is_rough = setting->bounds != NULL && !setting->family->kernel->derives_bounds;
  const double h = is_rough ? 1e-4 : 1e-6, tolerance = is_rough ? 1e-4 : 1e-6;
  GfSlopes at, above, below;

  derive (setting, y, GF_PART_MEAN, 0, FALSE, &at);
  for (guint a = 0; a < GF_N_PARTS; a++)
    if (setting->fitted[a])
      {
        derive (setting, y, a, h, FALSE, &above);
        derive (setting, y, a, -h, FALSE, &below);
        g_assert_cmpfloat_with_epsilon ((above.value[0] - below.value[0]) / (2 * h), at.score[a][0],
                                        tolerance * (1 + fabs (at.score[a][0])));
        for (guint b = 0; b <= a; b++)
          if (setting->fitted[b])
            g_assert_cmpfloat_with_epsilon ((below.score[b][0] - above.score[b][0]) / (2 * h),
                                            at.info[GF_PAIR (a, b)][0],
                                            tolerance * (1 + fabs (at.info[GF_PAIR (a, b)][0])));
      }
}

/* The kernel's value must be Rmath's density, or where there is only a mean, the deviance. */
static void
check_value (const Setting *setting, double y)
{
  const GfFamily *family = setting->family;
  GfSlopes at;

  derive (setting, y, GF_PART_MEAN, 0, FALSE, &at);
  if (!setting->fitted[GF_PART_DISPERSION] && !setting->fitted[GF_PART_ZERO])
    g_assert_cmpfloat_with_epsilon (-2 * at.value[0], family->deviance (y, &setting->outcome),
                                    1e-11);
  if (setting->fitted[GF_PART_DISPERSION] || !gf_family_has (family, GF_TRAIT_SCALED))
    g_assert_cmpfloat_with_epsilon (at.value[0]
                                        + family->kernel->constant (y, setting->outcome.size),
                                    family->log_density (y, &setting->outcome), 1e-11);
}

static void
test_kernel (gconstpointer data)
{
  const GfFamily *family = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (11);
  g_autoptr (gsl_rng) rng = gf_random_new (11, 0);

  for (const GfLink *const *link = family->links; *link != NULL; link++)
    for (int round = 0; round < 25; round++)
      {
        Setting setting = choose (family, *link, random);
        double y = family->draw != NULL ? family->draw (rng, &setting.outcome)
                                        : g_rand_int_range (random, 0, 6) / 5.0;
        GfOutcome at_data = setting.outcome;

        at_data.mu = y;
        at_data.zero = gf_family_has (family, GF_TRAIT_HURDLE) && y == 0;
        gf_assert_near (gf_link_get_mean (*link, setting.eta[GF_PART_MEAN], NULL),
                        setting.outcome.mu, 1e-13);
        check_derivatives (&setting, y);
        check_value (&setting, y);
        if (y != 1 || !gf_family_has (family, GF_TRAIT_HURDLE))
          g_assert_cmpfloat_with_epsilon (family->deviance (y, &at_data), 0, 1e-12);
      }
}

/* Above a value, below one, and between two: the value must be the log of that chance. */
static void
test_bounds (gconstpointer data)
{
  const GfFamily *family = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int round = 0; round < 30; round++)
    {
      Setting setting = choose (family, family->links[0], random);
      double from = g_rand_double_range (random, 0.01, 0.9), to = from + (1 - from) / 2;
      double a = gf_family_get_quantile (family, from, &setting.outcome);
      double b = gf_family_get_quantile (family, to, &setting.outcome);
      double cases[3][4] = { { a, HUGE_VAL, a, 1 - from },
                             { -HUGE_VAL, b, b, to },
                             { a, b, (a + b) / 2, to - from } };
      const double *known = setting.bounds = cases[round % 3];
      GfSlopes at;

      setting.fitted[GF_PART_DISPERSION] = family->own_id != NULL;
      check_derivatives (&setting, known[2]);
      derive (&setting, known[2], GF_PART_MEAN, 0, FALSE, &at);
      gf_assert_near (exp (at.value[0] + family->kernel->constant (known[2], setting.outcome.size)),
                      known[3], 1e-9);
    }
}

/* Draws must have the stated mean, variance, quantiles and expected information. */
static void
test_distribution (gconstpointer data)
{
  const GfFamily *family = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  g_autoptr (gsl_rng) rng = gf_random_new (5, 0);
  Setting setting = choose (family, family->links[0], random);
  const GfOutcome *outcome = &setting.outcome;
  double cut = gf_family_get_quantile (family, 0.7, outcome), mean = 0, variance = 0, below = 0,
         information = 0;
  GfSlopes slopes;

  for (int i = 0; i < N_DRAWS; i++)
    {
      double y = family->draw (rng, outcome), gap = y - gf_family_get_mean (family, outcome);

      derive (&setting, y, GF_PART_MEAN, 0, TRUE, &slopes);
      mean += gap / N_DRAWS;
      variance += gap * gap / N_DRAWS;
      below += (y <= cut) / (double) N_DRAWS;
      information += slopes.score[0][0] * slopes.score[0][0] / N_DRAWS;
    }

  /* Four standard errors, roughly. */
  if (gf_family_has (family, GF_TRAIT_MEDIAN))
    gf_assert_near (gf_family_get_quantile (family, 0.5, outcome),
                    gf_family_get_mean (family, outcome), 1e-12);
  else
    {
      g_assert_cmpfloat_with_epsilon (mean, 0, 4 * sqrt (variance / N_DRAWS));
      gf_assert_near (variance, family->variance (outcome), 0.13);
    }
  gf_assert_near (information, slopes.info[0][0], 0.13);
  g_assert_cmpfloat_with_epsilon (below, family->tail (cut, outcome, GF_TAIL_LOWER), 0.03);
  g_assert_cmpfloat (family->tail (cut, outcome, GF_TAIL_LOWER), >=, 0.7 - 1e-9);
  gf_assert_near (family->tail (cut, outcome, GF_TAIL_LOWER)
                      + family->tail (cut, outcome, GF_TAIL_UPPER),
                  1, 1e-12);
}

/* The C library's scalar functions are the reference. */
static void
test_vector_functions (void)
{
  void (*const vectors[]) (const double *, gsize, double *) = { gf_vector_exp, gf_vector_log,
                                                                gf_vector_log1p, gf_vector_erfc };
  double (*const scalars[]) (double) = { exp, log, log1p, erfc };
  double x[GF_BLOCK], out[GF_BLOCK];

  for (guint i = 0; i < GF_BLOCK; i++)
    x[i] = 20 * pow (0.85, i);
  for (guint f = 0; f < G_N_ELEMENTS (vectors); f++)
    {
      vectors[f](x, GF_BLOCK, out);
      for (guint i = 0; i < GF_BLOCK; i++)
        gf_assert_near (out[i], scalars[f](x[i]), 1e-15);
    }
}

static void
test_stirling (void)
{
  for (int power = -20; power < 12; power++)
    {
      double x = pow (1.5, power);

      g_assert_cmpfloat_with_epsilon (
          gf_stirling (x).value, lgamma (x) - (x - 0.5) * log (x) + x - GF_HALF_LOG_2PI, 2e-13);
    }
}

/* From mpmath's sum over every number of amounts: by the expansion, and by a long series. */
static void
test_tweedie_density (void)
{
  static const double cases[][5] = { { 25, 24, 0.01, 1.5, -1.44732112868608 },
                                     { 3, 2, 0.12, 1.9, -1.7673535175997 },
                                     { 40, 41, 0.2, 1.05, -2.10247483972656 },
                                     { 3, 2, 0.5, 1.99, -1.89731811581569 } };

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      const double *c = cases[k];
      Setting setting = { &gf_family_tweedie,
                          &gf_link_log,
                          { log (c[1]), log (c[2]) },
                          { TRUE, TRUE },
                          { c[1], c[2], 0, 1, { c[3] } } };

      setting.fitted[GF_PART_SHAPE] = TRUE;
      setting.eta[GF_PART_SHAPE] = gf_link_logit.apply ((c[3] - 1.01) / 0.989);
      gf_assert_near (gf_family_tweedie.log_density (c[0], &setting.outcome), c[4], 1e-11);
      check_derivatives (&setting, c[0]);
    }
}

/* Brownlee's stack loss, from R, whose tails are very long. By lm (), the slope's interval is 0.405
 * to 0.937; a fit that discounts the stray rows should do about as well. */
static void
test_student_in_few_rows (void)
{
  g_autoptr (GfTable) table =
      gf_test_read_text ("air,water,loss\n"
                         "80,27,42\n80,27,37\n75,25,37\n62,24,28\n62,22,18\n62,23,18\n62,24,19\n"
                         "62,24,20\n58,23,15\n58,18,14\n58,18,14\n58,17,13\n58,18,11\n58,19,12\n"
                         "50,18,8\n50,18,7\n50,19,8\n50,19,8\n50,20,9\n56,20,15\n70,20,15\n");
  g_autoptr (GfFit) fit = gf_test_fit (table, "student: loss ~ air + water");
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);
  const GfCoefficient *slope = &g_array_index (list, GfCoefficient, 1);

  g_assert_cmpfloat (slope->upper - slope->lower, <, 2 * (0.937 - 0.405));
  g_assert_cmpfloat (slope->upper - slope->lower, >, (0.937 - 0.405) / 2);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    {
      g_autofree char *kernel = g_strdup_printf ("/family/%s/kernel", (*family)->id);
      g_autofree char *distribution = g_strdup_printf ("/family/%s/distribution", (*family)->id);
      g_autofree char *bounds = g_strdup_printf ("/family/%s/bounds", (*family)->id);

      /* Their likelihood is over levels, and has no kernel of this sort. */
      if (gf_family_has (*family, GF_TRAIT_CATEGORIES))
        continue;
      if (gf_family_has (*family, GF_TRAIT_BOUNDS))
        g_test_add_data_func (bounds, *family, test_bounds);
      g_test_add_data_func (kernel, *family, test_kernel);
      if (gf_family_has (*family, GF_TRAIT_LIKELIHOOD))
        g_test_add_data_func (distribution, *family, test_distribution);
    }
  g_test_add_func ("/family/vector-functions", test_vector_functions);
  g_test_add_func ("/family/stirling", test_stirling);
  g_test_add_func ("/family/tweedie-density", test_tweedie_density);
  g_test_add_func ("/family/student-in-few-rows", test_student_in_few_rows);
  return g_test_run ();
}
