/* Stand-ins for R² beyond least squares. The binomial ones count trials rather than rows. */
#include "assess/fit/gf-measure-private.h"
#include "assess/fit/gf-risks.h"
#include "base/gf-format.h"
#include "base/gf-parallel.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_SHARES 16

typedef struct
{
  double trials, events;
  double event_risk, risk; /* Summed over the events, and over all trials. */
  double squared_error;
  double log_orders; /* The binomial coefficients, which 0/1 rows do not have. */
} Trials;

typedef struct
{
  const GfFit *fit;
  Trials shares[N_SHARES];
} Tally;

static double
log_factorial (double n)
{
  int sign;

  return lgamma_r (n + 1, &sign);
}

static void
tally_share (gsize share, guint worker, gpointer data)
{
  Tally *tally = data;
  const GfResponse *response = gf_fit_get_response (tally->fit);
  const double *fitted = gf_fit_get_fitted (tally->fit);
  gsize end = response->n_rows * (share + 1) / N_SHARES;
  Trials sum = { 0 };

  for (gsize i = response->n_rows * share / N_SHARES; i < end; i++)
    {
      double size = gf_response_get_size (response, i);
      double copies = gf_response_get_freq (response, i);
      double y = gf_response_get_value (response, i), risk = fitted[i], n = copies * size;

      sum.trials += n;
      sum.events += n * y;
      sum.risk += n * risk;
      sum.event_risk += n * y * risk;
      sum.squared_error += n * (y * (1 - risk) * (1 - risk) + (1 - y) * risk * risk);
      if (size > 1)
        sum.log_orders +=
            copies
            * (log_factorial (size) - log_factorial (size * y) - log_factorial (size * (1 - y)));
    }
  tally->shares[share] = sum;
}

static gpointer
compute_trials (gpointer data, GfProgress *progress, GError **error)
{
  Tally tally = { data };
  Trials sum = { 0 };

  if (!gf_parallel_for (N_SHARES, tally_share, &tally, progress, error))
    return NULL;
  for (const Trials *share = tally.shares; share < tally.shares + N_SHARES; share++)
    {
      sum.trials += share->trials;
      sum.events += share->events;
      sum.risk += share->risk;
      sum.event_risk += share->event_risk;
      sum.squared_error += share->squared_error;
      sum.log_orders += share->log_orders;
    }
  return g_memdup2 (&sum, sizeof sum);
}

/* For other families, each row is one trial. */
static Trials
get_trials (GfMeasuring *measuring)
{
  GError *error = NULL;
  const Trials *trials;

  if (!gf_fit_has_risks (measuring->fit))
    return (Trials){ .trials = measuring->summary->n };
  trials = gf_memo_get (gf_fit_get_memo (measuring->fit), "trials", compute_trials,
                        (gpointer) measuring->fit, g_free, measuring->progress, &error);
  gf_measuring_fail (measuring, error);
  return trials != NULL ? *trials : (Trials){ .trials = NAN };
}

static gboolean
is_beyond_squares (const GfFit *fit)
{
  return !gf_measure_applies_to_squares (fit) && gf_fit_has (fit, GF_TRAIT_INDEPENDENT);
}

static gboolean
has_one_deviance_scale (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  /* Under the cuts of one ordered beta model, the mean of another means nothing. */
  return is_beyond_squares (fit) && spec->parts[GF_PART_DISPERSION] == NULL
         && spec->family->shapes[1] == NULL
         && !gf_family_has (spec->family, GF_TRAIT_ZERO_INFLATED);
}

static double
compute_r2_deviance (GfMeasuring *measuring)
{
  return 1 - measuring->summary->deviance / gf_measuring_get_null_deviance (measuring);
}

static char *
read_r2_deviance (double value)
{
  /* Translators: %s is a percentage. */
  return g_strdup_printf (_ ("Here the predictors close %s of the gap."),
                          gf_format_percent (value).text);
}

const GfMeasure gf_measure_r2_deviance = {
  .id = "r2_deviance",
  .title = N_ ("Deviance explained"),
  .meaning = N_ ("How much of the gap between no predictors and an exact fit the model closes, "
                 "from 0 to 1. It depends on how the rows are grouped."),
  .formula = N_ ("1 − deviance / null deviance"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_FAMILY,
  .from_squares = TRUE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = has_one_deviance_scale,
  .compute = compute_r2_deviance,
  .read = read_r2_deviance,
};

static double
get_gain (GfMeasuring *measuring)
{
  return measuring->summary->log_likelihood - gf_measuring_get_null_log_likelihood (measuring);
}

static double
get_null_of_trials (GfMeasuring *measuring)
{
  return gf_measuring_get_null_log_likelihood (measuring) - get_trials (measuring).log_orders;
}

static double
compute_loglik_trials (GfMeasuring *measuring)
{
  return measuring->summary->log_likelihood - get_trials (measuring).log_orders;
}

static gboolean
has_trials (const GfFit *fit)
{
  return gf_fit_has_risks (fit) && gf_fit_get_response (fit)->sizes != NULL;
}

const GfMeasure gf_measure_loglik_trials = {
  .id = "loglik_trials",
  .title = N_ ("Log-likelihood of the trials"),
  .meaning = N_ ("The log-likelihood if each trial had a row of its own. It leaves out the number "
                 "of orders in which a row’s successes could have come."),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_CRITERION,
  .detail = TRUE,
  .needs = GF_TRAIT_LIKELIHOOD,
  .applies = has_trials,
  .compute = compute_loglik_trials,
};

const GfMeasure gf_measure_null_loglik_trials = {
  .id = "null_loglik_trials",
  .title = N_ ("Null log-likelihood of the trials"),
  .meaning = N_ ("The log-likelihood of the trials for the model with no predictors."),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_CRITERION,
  .detail = TRUE,
  .needs = GF_TRAIT_LIKELIHOOD,
  .applies = has_trials,
  .compute = get_null_of_trials,
};

static double
compute_r2_mcfadden (GfMeasuring *measuring)
{
  return get_gain (measuring) / -get_null_of_trials (measuring);
}

const GfMeasure gf_measure_r2_mcfadden = {
  .id = "r2_mcfadden",
  .title = N_ ("McFadden’s R²"),
  .meaning = N_ ("The share by which the predictors improve the log-likelihood. It runs much lower "
                 "than an ordinary R²: 0.2 to 0.4 is a strong model."),
  .formula = N_ ("1 − log-likelihood / null log-likelihood"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_FAMILY,
  .needs = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE,
  .applies = is_beyond_squares,
  .compute = compute_r2_mcfadden,
};

static double
compute_r2_cox_snell (GfMeasuring *measuring)
{
  return -expm1 (-2 * get_gain (measuring) / get_trials (measuring).trials);
}

const GfMeasure gf_measure_r2_cox_snell = {
  .id = "r2_cox_snell",
  .title = N_ ("Cox–Snell R²"),
  .meaning =
      N_ ("The likelihood’s counterpart of R². For yes-or-no outcomes it cannot exceed 0.75."),
  .formula = N_ ("1 − exp(2 (null log-likelihood − log-likelihood) / n)"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_FAMILY,
  .needs = GF_TRAIT_LIKELIHOOD,
  .applies = is_beyond_squares,
  .compute = compute_r2_cox_snell,
};

static double
compute_r2_nagelkerke (GfMeasuring *measuring)
{
  return compute_r2_cox_snell (measuring)
         / -expm1 (2 * get_null_of_trials (measuring) / get_trials (measuring).trials);
}

const GfMeasure gf_measure_r2_nagelkerke = {
  .id = "r2_nagelkerke",
  .title = N_ ("Nagelkerke’s R²"),
  .meaning = N_ ("Cox–Snell R², stretched so that a perfect model scores 1."),
  .formula = N_ ("Cox–Snell R² / (1 − exp(2 null log-likelihood / n))"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_FAMILY,
  .needs = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE,
  .applies = is_beyond_squares,
  .compute = compute_r2_nagelkerke,
};

static double
compute_r2_tjur (GfMeasuring *measuring)
{
  Trials sum = get_trials (measuring);

  return sum.event_risk / sum.events - (sum.risk - sum.event_risk) / (sum.trials - sum.events);
}

static char *
read_r2_tjur (double value)
{
  /* Translators: %s is a number. */
  return g_strdup_printf (
      _ ("Here the fitted probability is on average %s percentage points higher for events."),
      gf_format_fixed (100 * value, 0).text);
}

const GfMeasure gf_measure_r2_tjur = {
  .id = "r2_tjur",
  .title = N_ ("Tjur’s R²"),
  .meaning = N_ ("How far apart the model puts events and non-events, from 0 to 1."),
  .formula = N_ ("mean fitted probability of events − that of non-events"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_RESPONSE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_fit_has_risks,
  .compute = compute_r2_tjur,
  .read = read_r2_tjur,
};

static double
compute_auc (GfMeasuring *measuring)
{
  GError *error = NULL;
  const GfRisks *risks = gf_fit_get_risks (measuring->fit, measuring->progress, &error);

  gf_measuring_fail (measuring, error);
  return risks != NULL ? gf_risks_get_auc (risks) : (double) NAN;
}

static char *
read_auc (double value)
{
  /* Translators: %s is a percentage. */
  return g_strdup_printf (_ ("Here the event gets the higher probability in %s of such pairs."),
                          gf_format_percent (value).text);
}

const GfMeasure gf_measure_auc = {
  .id = "auc",
  .title = N_ ("AUC"),
  .meaning = N_ ("The area under the ROC curve: how well the model tells an event from a non-event "
                 "when given one of each. 0.5 is guessing, and 1 is perfect."),
  .formula = N_ ("share of pairs ranked correctly, with ties counting half"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_RESPONSE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_fit_has_risks,
  .compute = compute_auc,
  .read = read_auc,
};

static double
compute_brier (GfMeasuring *measuring)
{
  Trials sum = get_trials (measuring);

  return sum.squared_error / sum.trials;
}

const GfMeasure gf_measure_brier = {
  .id = "brier",
  .title = N_ ("Brier score"),
  .meaning = N_ ("The mean squared error of the fitted probabilities. 0 is perfect, and always "
                 "saying 50:50 scores 0.25."),
  .formula = N_ ("Σ (outcome − probability)² / trials"),
  .topic = GF_TOPIC_ERROR,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_LOWER,
  .basis = GF_BASIS_RESPONSE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_fit_has_risks,
  .compute = compute_brier,
};
