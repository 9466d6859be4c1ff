/* How often the diagnosis cries wolf, and how often it names a real flaw first. The runs of
 * each scenario are few, so their mistakes are also pooled; `-m slow --verbose` makes many more,
 * and prints the rates. */
#include "assess/diagnostics/gf-diagnosis.h"
#include "gf-scenario.h"
#include "gf-test.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define RESPONSE(name, value)                                                                      \
  static double name (const GfDraw *d) { return (value); }

#define NOISE gsl_ran_ugaussian (d->rng)
#define CHANCE(p) (gsl_rng_uniform (d->rng) < (p))
#define RISK(logit) (1 / (1 + exp (-(logit))))
#define COUNT(mean) gsl_ran_poisson (d->rng, (mean))
#define GAMMA(shape, mean) gsl_ran_gamma (d->rng, (shape), (mean) / (shape))
#define EVENTS(risk) gsl_ran_binomial (d->rng, (risk), (unsigned) d->size)
#define SHARE(mean, precision)                                                                     \
  gsl_ran_beta (d->rng, (mean) * (precision), (1 - (mean)) * (precision))

RESPONSE (line, d->x - d->z + d->g + NOISE)
RESPONSE (weighted_line, d->x + d->g + NOISE / sqrt (d->size))
RESPONSE (grouped_line, d->x + d->effect + NOISE)
RESPONSE (coin, CHANCE (RISK (d->x + 0.5 * d->g - 0.5)))
RESPONSE (rare_coin, CHANCE (RISK (d->x + 0.3 * d->dose - 3.5)))
RESPONSE (events, EVENTS (RISK (0.7 * d->x - 0.5)))
RESPONSE (sparse_count, COUNT (exp (0.5 * d->x - 1.5)))
RESPONSE (count, COUNT (exp (1.5 + 0.3 * d->x)))
RESPONSE (rate, COUNT (d->size *exp (0.3 * d->x)))
RESPONSE (grouped_count, COUNT (exp (1 + 0.3 * d->x + 0.5 * d->effect)))
RESPONSE (clumped_count, COUNT (GAMMA (2, exp (1.5 + 0.3 * d->x))))
RESPONSE (grouped_clumps, COUNT (GAMMA (6, exp (1.5 + 0.3 * d->x + 0.5 * d->effect))))
RESPONSE (zeroed_count, CHANCE (0.25) ? 0 : COUNT (exp (1.5 + 0.3 * d->x)))
RESPONSE (zeroed_clumps, CHANCE (0.3) ? 0 : COUNT (GAMMA (4, exp (2.2 + 0.3 * d->x))))
RESPONSE (amount, GAMMA (3, exp (0.5 * d->x)))
RESPONSE (skewed_amount, GAMMA (0.8, exp (0.5 * d->x)))
RESPONSE (share, SHARE (RISK (0.5 * d->x), 10))
RESPONSE (parabola, d->x + 0.5 * d->z * d->z + NOISE)
RESPONSE (wave, sin (2.5 * d->x) + d->z + 0.7 * NOISE)
RESPONSE (logarithm, 2 * log (d->dose) + d->x + NOISE)
RESPONSE (bent_coin, CHANCE (RISK (d->x + 0.8 * d->z * d->z - 1)))
RESPONSE (bent_count, COUNT (exp (1 + 0.3 * d->x - 0.25 * d->z * d->z)))
RESPONSE (bent_amount, GAMMA (3, exp (0.5 * d->x + 0.3 * d->z * d->z)))
RESPONSE (bent_events, EVENTS (RISK (0.5 * d->x + 0.3 * d->x * d->x - 0.5)))
RESPONSE (bent_groups, d->x + 0.5 * d->x * d->x + d->effect + NOISE)
RESPONSE (two_slopes, d->x + 1.2 * d->x * d->g + d->z + NOISE)
RESPONSE (product, d->x + d->z + 0.6 * d->x * d->z + NOISE)
RESPONSE (crossed_levels, d->g + 0.3 * d->h + 2 * d->g * (d->h == 2) + NOISE)
RESPONSE (crossed_coin, CHANCE (RISK (d->x - 1.3 * d->x * d->g + 0.5 * d->z)))
RESPONSE (crossed_count, COUNT (exp (1 + 0.2 * d->x + 0.2 * d->z + 0.25 * d->x * d->z)))
RESPONSE (fan, d->x + d->z + exp (0.5 * d->x) * NOISE)
RESPONSE (two_spreads, d->x + (1 + 1.5 * d->g) * NOISE)
RESPONSE (fanned_amount, GAMMA (exp (1.5 + 0.9 * d->z), exp (0.5 * d->x)))
RESPONSE (long_tail, d->x + d->z + gsl_ran_exponential (d->rng, 1))
RESPONSE (heavy_tails, d->x + d->z + gsl_ran_tdist (d->rng, 3))
RESPONSE (clumped_events, EVENTS (SHARE (RISK (0.5 * d->x), 5)))
RESPONSE (even_count, gsl_ran_binomial (d->rng, RISK (0.5 + 0.3 * d->x), 10))
RESPONSE (one_slip, d->x + d->z + NOISE + 9 * (d->row == 7))
RESPONSE (steep_tail, d->dose * d->dose + d->x + NOISE)
RESPONSE (one_wild_count, COUNT (exp (1.5 + 0.3 * d->x)) + 40 * (d->row == 7))

typedef struct
{
  const char *name;
  gsize n_rows;
  const char *model;
  GfResponseFunc response;
  const char *flaw; /* NULL if the model is sound. */
} Scenario;

#define ALL "y ~ x + z + g"

static const Scenario scenarios[] = {
  { "tiny", 15, "y ~ x + z + g", line },
  { "line", 60, ALL, line },
  { "wide", 100, "y ~ x + z + g + h + dose + size", line },
  { "skewed-predictor", 30, "y ~ x + z + g + dose", line },
  { "layout", 24, "y ~ g + h", line },
  { "weights", 100, "y | weights(size) ~ x + z + g", weighted_line },
  { "groups", 150, ALL " + (1 | id)", grouped_line },
  { "coin", 300, "binomial: " ALL, coin },
  { "few-coins", 50, "binomial: " ALL, coin },
  { "rare-coin", 600, "binomial: y ~ x + z + dose + h", rare_coin },
  { "firth", 80, "firth: " ALL, coin },
  { "trials", 60, "binomial: y | trials(size) ~ x + z + g", events },
  { "quasi-trials", 100, "quasibinomial: y | trials(size) ~ x + z + g", events },
  { "sparse", 300, "poisson: " ALL, sparse_count },
  { "count", 40, "poisson: " ALL, count },
  { "rate", 100, "poisson: " ALL " + offset(log(size))", rate },
  { "quasi-count", 150, "quasipoisson: " ALL, count },
  { "grouped-count", 150, "poisson: " ALL " + (1 | id)", grouped_count },
  { "negbin", 200, "negbin: " ALL, clumped_count },
  { "zip", 200, "zip: " ALL, zeroed_count },
  { "zinb", 200, "zinb: " ALL, zeroed_clumps },
  { "gamma", 100, "gamma: " ALL, amount },
  { "skewed-gamma", 100, "gamma: " ALL, skewed_amount },
  { "beta", 100, "beta: " ALL, share },
  { "spread-modelled", 150, ALL "; dispersion ~ x", fan },

  { "parabola", 150, ALL, parabola, "curvature" },
  { "wave", 200, ALL, wave, "curvature" },
  { "logarithm", 150, "y ~ x + dose + g", logarithm, "curvature" },
  { "steep-tail", 100, "y ~ x + dose", steep_tail, "curvature" },
  { "bent-coin", 600, "binomial: " ALL, bent_coin, "curvature" },
  { "bent-count", 300, "poisson: " ALL, bent_count, "curvature" },
  { "bent-amount", 200, "gamma: " ALL, bent_amount, "curvature" },
  { "bent-events", 150, "binomial: y | trials(size) ~ x + z + g", bent_events, "curvature" },
  { "bent-groups", 200, ALL " + (1 | id)", bent_groups, "curvature" },
  { "two-slopes", 150, ALL, two_slopes, "interaction" },
  { "product", 150, ALL, product, "interaction" },
  { "crossed-levels", 250, "y ~ x + g + h", crossed_levels, "interaction" },
  { "crossed-coin", 700, "binomial: " ALL, crossed_coin, "interaction" },
  { "crossed-count", 300, "poisson: " ALL, crossed_count, "interaction" },
  { "fan", 250, ALL, fan, "unequal-variance" },
  { "two-spreads", 200, ALL, two_spreads, "unequal-variance" },
  { "fanned-amount", 250, "gamma: " ALL, fanned_amount, "unequal-variance" },
  { "long-tail", 200, ALL, long_tail, "non-normal" },
  { "heavy-tails", 500, ALL, heavy_tails, "non-normal" },
  { "clumped-count", 300, "poisson: " ALL, clumped_count, "overdispersion" },
  { "few-clumps", 50, "poisson: " ALL, clumped_count, "overdispersion" },
  { "clumped-events", 100, "binomial: y | trials(size) ~ x + z + g", clumped_events,
    "overdispersion" },
  { "clumped-zip", 300, "zip: " ALL, zeroed_clumps, "overdispersion" },
  { "even-count", 200, "poisson: " ALL, even_count, "underdispersion" },
  { "zeroed-count", 300, "poisson: " ALL, zeroed_count, "excess-zeros" },
  { "zeroed-clumps", 400, "negbin: " ALL, zeroed_clumps, "excess-zeros" },
  { "one-slip", 60, ALL, one_slip, "influential" },
  { "one-wild-count", 80, "poisson: " ALL, one_wild_count, "influential" },
  { "unseen-groups", 150, ALL, grouped_line, "clustered" },
  { "unseen-grouped-count", 300, "poisson: " ALL, grouped_count, "clustered" },
  { "unseen-grouped-clumps", 200, "negbin: " ALL, grouped_clumps, "clustered" },
};

static double
get_aic (const GfFit *fit)
{
  return 2 * (gf_fit_get_summary (fit)->n_parameters - gf_fit_get_summary (fit)->log_likelihood);
}

/* The code of the first problem, or NULL. Every remedy that is offered must lower AIC. */
static const char *
run_once (const Scenario *scenario, guint64 seed)
{
  g_autoptr (GfTable) table = gf_scenario_simulate (scenario->response, scenario->n_rows, seed);
  g_autoptr (GfFit) fit = gf_test_try_fit (table, scenario->model, NULL);
  const GPtrArray *findings = fit != NULL ? gf_fit_diagnose (fit, NULL, NULL, NULL) : NULL;
  const GfFinding *first = findings != NULL && findings->len > 0 ? findings->pdata[0] : NULL;

  if (first == NULL || first->severity != GF_SEVERITY_PROBLEM)
    return NULL;
  if (first->fix != NULL)
    {
      g_autoptr (GfFit) mended = gf_test_fit (table, first->fix);

      if (get_aic (mended) >= get_aic (fit))
        g_test_fail_printf ("%s, for %s, raises AIC from %g to %g", first->fix, first->code,
                            get_aic (fit), get_aic (mended));
    }
  return first->code;
}

/* Fails on more mistakes than chance gives, once in 500 times, at the @allowed rate. */
static void
check_rate (const char *name, guint n_mistakes, guint runs, double allowed)
{
  g_test_message ("%s: wrong in %u of %u runs", name, n_mistakes, runs);
  if (n_mistakes > gf_binomial_quantile (0.002, runs, allowed, GF_TAIL_UPPER))
    g_test_fail_printf ("%s: wrong in %u of %u runs", name, n_mistakes, runs);
}

static void
test_rates (gconstpointer data)
{
  gboolean flawed = GPOINTER_TO_INT (data);
  guint runs = g_test_slow () ? (flawed ? 100 : 400) : (flawed ? 4 : 20);
  guint all_runs = 0, all_mistakes = 0;

  for (guint k = 0; k < G_N_ELEMENTS (scenarios); k++)
    {
      guint n_mistakes = 0;

      if ((scenarios[k].flaw != NULL) != flawed)
        continue;
      for (guint run = 0; run < runs; run++)
        n_mistakes += g_strcmp0 (run_once (&scenarios[k], 1000 * k + run), scenarios[k].flaw) != 0;
      check_rate (scenarios[k].name, n_mistakes, runs, flawed && g_test_slow () ? 0.1 : 0.05);
      all_runs += runs;
      all_mistakes += n_mistakes;
    }
  check_rate ("all", all_mistakes, all_runs, flawed ? 0.03 : 0.04);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_data_func ("/diagnosis/rates/sound", GINT_TO_POINTER (FALSE), test_rates);
  g_test_add_data_func ("/diagnosis/rates/flawed", GINT_TO_POINTER (TRUE), test_rates);
  return g_test_run ();
}
