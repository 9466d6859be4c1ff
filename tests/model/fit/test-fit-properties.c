/* Seeded properties of the fitter, for every family in the registry. */
#include "base/gf-format.h"
#include "base/gf-parallel.h"
#include "gf-test.h"
#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-refit.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define N_GROUPS 60
#define GROUP_SD 0.6

/* The intercept, x, g[b], g[c] and g[d]. */
static const double truth[] = { 0.6, 0.4, -0.3, 0.2, 0 };

typedef struct
{
  gsize n;
  double group_sd;
  gboolean reversed; /* The same rows in the other order. */
  gboolean expanded; /* Each row f times. */
} Recipe;

/* A quasi family draws from the family that it loosens. */
static const GfFamily *
get_sampler (const GfFamily *family)
{
  for (const GfFamily *const *other = gf_family_list (); *other != NULL; other++)
    if ((*other)->quasi == family)
      return *other;
  return family;
}

/* A chance that varies shows only in rows of several trials. */
static gboolean
needs_trials (const GfFamily *family)
{
  return gf_family_has (family, GF_TRAIT_BINOMIAL) && family->own_id != NULL;
}

static GfTable *
simulate (const GfFamily *family, Recipe recipe)
{
  g_autoptr (GString) csv = g_string_new ("y,x,far,g,f,id,n\n");

  for (gsize step = 0; step < recipe.n; step++)
    {
      gsize i = recipe.reversed ? recipe.n - 1 - step : step;
      g_autoptr (gsl_rng) rng = gf_random_new (3, i);
      guint level = i % 4, id = (i / 4) % N_GROUPS, freq = 1 + i % 3;
      double x = round (gsl_ran_ugaussian (rng) * 64) / 64;
      double effect = recipe.group_sd * gf_normal_quantile ((id + 0.5) / N_GROUPS, GF_TAIL_LOWER);
      double eta = truth[0] + truth[1] * x + (level > 0 ? truth[level + 1] : 0) + effect;
      /* A scale of 3 would drown the groups' effects, whose SD could then not be recovered. */
      gboolean is_quiet = recipe.group_sd > 0 && family->links[0]->is_identity;
      GfOutcome outcome = { gf_link_get_mean (family->links[0], eta, NULL),
                            family->own_id != NULL && !is_quiet ? 3 : 1,
                            gf_family_has (family, GF_TRAIT_ZERO_INFLATED) ? 0.3 : 0,
                            needs_trials (family) ? 8 : 1 };
      double y;

      for (guint k = 0; k < GF_N_SHAPES && family->shapes[k] != NULL; k++)
        outcome.shapes[k] = family->shapes[k]->invert (family->shapes[k]->start);
      y = get_sampler (family)->draw (rng, &outcome) * outcome.size;
      for (guint copy = 0; copy < (recipe.expanded ? freq : 1); copy++)
        g_string_append_printf (csv, "%s,%s,%s,%c,%u,%u,8\n", gf_format_exact (y).text,
                                gf_format_exact (x).text, gf_format_exact (1e12 + 64e3 * x).text,
                                'a' + level, freq, id);
    }
  return gf_test_read_text (csv->str);
}

static GfFit *
fit_family (GfTable *table, const GfFamily *family, const char *formula)
{
  g_autofree char *text = g_strdup_printf (
      "%s: y%s%s", family->id, needs_trials (family) ? " | trials(n)" : "", formula + strlen ("y"));
  GfFit *fit = gf_test_fit (table, text);

  g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
  return fit;
}

/* The slopes' test statistics do not depend on the predictors' units. */
static void
assert_same (GfFit *a, GfFit *b, double tolerance)
{
  g_autoptr (GArray) first = gf_fit_list_coefficients (a, GF_PART_MEAN, NULL, NULL, NULL);
  g_autoptr (GArray) second = gf_fit_list_coefficients (b, GF_PART_MEAN, NULL, NULL, NULL);

  gf_assert_near (gf_fit_get_summary (a)->deviance, gf_fit_get_summary (b)->deviance, tolerance);
  gf_assert_near (gf_fit_get_summary (a)->pearson, gf_fit_get_summary (b)->pearson, tolerance);
  g_assert_cmpfloat (gf_fit_get_summary (a)->df_residual, ==, gf_fit_get_summary (b)->df_residual);
  if (gf_family_has (gf_fit_get_spec (a)->family, GF_TRAIT_LIKELIHOOD))
    gf_assert_near (gf_fit_get_summary (a)->log_likelihood, gf_fit_get_summary (b)->log_likelihood,
                    tolerance);
  for (guint k = 1; k < first->len; k++)
    gf_assert_near (g_array_index (first, GfCoefficient, k).statistic,
                    g_array_index (second, GfCoefficient, k).statistic, tolerance);
}

static void
assert_recovers (GfFit *fit)
{
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);

  g_assert_cmpuint (list->len, ==, G_N_ELEMENTS (truth));
  for (guint k = 0; k < list->len; k++)
    g_assert_cmpfloat_with_epsilon (g_array_index (list, GfCoefficient, k).estimate, truth[k],
                                    4 * g_array_index (list, GfCoefficient, k).se);
}

/* Large enough to be rehearsed on a share of its rows, and cut into several tasks. */
static void
test_recovery_on_any_threads (gconstpointer family)
{
  g_autoptr (GfTable) table = simulate (family, (Recipe){ 25000 });
  g_autoptr (GfFit) alone = NULL, shared = NULL;

  gf_parallel_set_n_threads (1);
  alone = fit_family (table, family, "y ~ x + g");
  gf_parallel_set_n_threads (3);
  shared = fit_family (table, family, "y ~ x + g");

  assert_same (alone, shared, 0);
  assert_recovers (alone);
  if (gf_fit_get_spec (alone)->family->own_id != NULL)
    gf_assert_near (gf_fit_get_summary (alone)->own, 3, 0.2);
}

static void
test_invariance (gconstpointer family)
{
  g_autoptr (GfTable) table = simulate (family, (Recipe){ 700 });
  g_autoptr (GfTable) reversed = simulate (family, (Recipe){ 700, .reversed = TRUE });
  g_autoptr (GfTable) expanded = simulate (family, (Recipe){ 700, .expanded = TRUE });
  g_autoptr (GfFit) plain = fit_family (table, family, "y ~ x * g");
  g_autoptr (GfFit) reordered = fit_family (reversed, family, "y ~ x * g");
  g_autoptr (GfFit) near = fit_family (table, family, "y ~ x + g");
  g_autoptr (GfFit) far = fit_family (table, family, "y ~ far + g");
  g_autoptr (GfFit) far_product = fit_family (table, family, "y ~ far * g");
  g_autoptr (GfFit) counted = fit_family (table, family, "y | freq(f) ~ ns(x, 3) + g");
  g_autoptr (GfFit) repeated = fit_family (expanded, family, "y ~ ns(x, 3) + g");

  assert_same (plain, reordered, 1e-7);
  assert_same (near, far, 1e-7);
  assert_same (counted, repeated, 1e-7);
  gf_assert_near (gf_fit_get_summary (far_product)->deviance, gf_fit_get_summary (plain)->deviance,
                  1e-7);
}

static double
get_criterion (GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_SCALED) ? gf_fit_get_summary (fit)->deviance
                                        : gf_fit_get_summary (fit)->objective;
}

/* The repeated rows are many enough for a rehearsal and secant steps, and their null model may be
 * fitted to a tally. The counted ones take none of these short cuts. */
static void
test_short_cuts (gconstpointer family)
{
  g_autoptr (GfTable) table = simulate (family, (Recipe){ 14000 });
  g_autoptr (GfTable) expanded = simulate (family, (Recipe){ 14000, .expanded = TRUE });
  g_autoptr (GfFit) counted = fit_family (table, family, "y | freq(f) ~ poly(x, 5) * g");
  g_autoptr (GfFit) repeated = fit_family (expanded, family, "y ~ poly(x, 5) * g");

  g_assert_cmpuint (gf_table_get_n_rows (expanded), >, 3 * 8192);
  g_assert_cmpuint (gf_fit_get_summary (repeated)->n_coefficients, >=, 16);
  assert_same (counted, repeated, 1e-7);
  gf_assert_near (gf_fit_get_null_deviance (repeated, NULL, NULL),
                  gf_fit_get_null_deviance (counted, NULL, NULL), 1e-8);
  gf_assert_near (get_criterion (gf_fit_get_null (repeated, NULL, NULL)),
                  get_criterion (gf_fit_get_null (counted, NULL, NULL)), 1e-9);
}

static void
check_shortcuts (GfTable *table, const GfFamily *family, const char *full, const char *reduced)
{
  g_autoptr (GfFit) fit = fit_family (table, family, full);
  g_autoptr (GfFit) smaller = fit_family (table, family, reduced);
  GfReduction reduction = { (const gboolean[]){ TRUE, FALSE, FALSE } };

  g_assert_true (gf_fit_reduce (fit, &reduction, 1, NULL, NULL));
  g_assert_cmpuint (reduction.n_coefficients, ==, gf_fit_get_summary (smaller)->n_coefficients);
  gf_assert_near (gf_fit_is (fit, GF_FIT_SCALED) ? reduction.deviance : reduction.objective,
                  get_criterion (smaller), 1e-8);
}

/* Refits and reductions must equal fits made from scratch. */
static void
test_refits (gconstpointer family)
{
  g_autoptr (GfTable) table = simulate (family, (Recipe){ 700 });
  g_autoptr (GfFit) fit = fit_family (table, family, "y ~ x + g");
  g_autoptr (GfFit) counted = fit_family (table, family, "y | freq(f) ~ x + g");
  g_autoptr (GfFit) refit =
      gf_fit_refit (fit, NULL, gf_fit_get_response (counted)->freq, NULL, NULL);

  assert_same (refit, counted, 1e-7);
  if (!gf_family_has (family, GF_TRAIT_PENALISED))
    {
      check_shortcuts (table, family, "y ~ x + g", "y ~ g");
      check_shortcuts (table, family, "y ~ x + g + far", "y ~ g + far");
    }
}

static void
test_groups (gconstpointer family)
{
  g_autoptr (GfTable) table = simulate (family, (Recipe){ 720, GROUP_SD });
  g_autoptr (GfTable) reversed = simulate (family, (Recipe){ 720, GROUP_SD, .reversed = TRUE });
  g_autoptr (GfFit) fit = fit_family (table, family, "y ~ x + g + (1 | id)");
  g_autoptr (GfFit) reordered = fit_family (reversed, family, "y ~ x + g + (1 | id)");

  assert_recovers (fit);
  gf_assert_near (gf_fit_get_summary (fit)->group_sd, GROUP_SD, 0.35);
  assert_same (fit, reordered, 1e-6);
  check_shortcuts (table, family, "y ~ x + g + (1 | id)", "y ~ g + (1 | id)");
}

static void
add_test (const GfFamily *family, const char *name, GTestDataFunc test)
{
  g_autofree char *path = g_strdup_printf ("/fit/%s/%s", family->id, name);

  g_test_add_data_func (path, family, test);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    {
      /* These tests draw numbers about a mean, which levels do not have. */
      if (gf_family_has (*family, GF_TRAIT_CATEGORIES))
        continue;
      add_test (*family, "recovery-on-any-threads", test_recovery_on_any_threads);
      add_test (*family, "invariance", test_invariance);
      add_test (*family, "short-cuts", test_short_cuts);
      add_test (*family, "refits", test_refits);
      if (gf_family_takes_groups (*family))
        add_test (*family, "groups", test_groups);
    }
  return g_test_run ();
}
