/* Are there more zeros than the fitted distributions expect? */
#include "assess/diagnostics/gf-check-private.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

#define STEP 1e-4
#define MOST_ZERO_TERMS 6

typedef struct
{
  double observed, expected, variance;

  /* For the logarithms of the mean and of the family's own parameter: how the expected zeros
   * change with each, and its information. */
  double slopes[2], information[2];
} Zeros;

/* A group's effect is known only roughly, and a zero is likelier on average than at the mode. */
static double
blur_chance (const GfCheckedFit *subject, gsize i, GfOutcome outcome)
{
  const GfFamily *family = subject->spec->family;
  double share = subject->absorption[i] / gf_checked_fit_get_freq (subject, i), mu = outcome.mu;
  double reach = mu > 0 ? exp (sqrt (share * family->variance (&outcome)) / mu) : 1, chance;

  outcome.mu = mu * reach;
  chance = exp (family->log_density (0, &outcome));
  outcome.mu = mu / reach;
  return (chance + exp (family->log_density (0, &outcome))) / 2;
}

static void
add_row (Zeros *self, const GfCheckedFit *subject, gsize i)
{
  const GfFamily *family = subject->spec->family;
  GfOutcome outcome = gf_fit_get_outcome (subject->fit, i);
  GfOutcome moved = outcome;
  double freq = gf_checked_fit_get_freq (subject, i);
  double y = gf_response_get_value (subject->response, i);
  double chance = exp (family->log_density (0, &outcome));

  self->observed += freq * (y == 0);
  self->expected +=
      freq * (subject->absorption != NULL ? blur_chance (subject, i, outcome) : chance);
  self->variance += freq * chance * (1 - chance);
  if (!(outcome.mu > 0))
    return;

  moved.mu *= 1 + STEP;
  self->slopes[0] += freq * (exp (family->log_density (0, &moved)) - chance) / STEP;
  self->information[0] += freq * outcome.mu * outcome.mu / family->variance (&outcome);
  if (family->own_id == NULL || !isfinite (outcome.own))
    return;

  moved = outcome;
  moved.own *= 1 + STEP;
  self->slopes[1] += freq * (exp (family->log_density (0, &moved)) - chance) / STEP;
  self->information[1] +=
      freq * pow ((family->log_density (y, &moved) - family->log_density (y, &outcome)) / STEP, 2);
}

/* Estimating the parameters draws the expected number towards the observed. */
static double
compute_z (const Zeros *zeros)
{
  double variance = zeros->variance;

  for (guint k = 0; k < G_N_ELEMENTS (zeros->slopes); k++)
    if (zeros->information[k] > 0)
      variance -= zeros->slopes[k] * zeros->slopes[k] / zeros->information[k];
  return (zeros->observed - zeros->expected)
         / sqrt (MAX (variance, 0.02 * zeros->variance + 1e-12));
}

/* Zeros that come with some predictors more than others. */
static void
try_zero_terms (GfFlaw *flaw, GfCheckRun *run)
{
  const GfCheckedFit *subject = run->subject;
  GfSpec *spec;

  if (subject->predictors->len == 0 || subject->predictors->len > MOST_ZERO_TERMS)
    return;
  spec = gf_spec_copy (subject->spec);
  gf_spec_set_family (spec, subject->spec->family->zero_inflated);
  for (guint f = 0; f < subject->predictors->len; f++)
    gf_spec_add_term (spec, GF_PART_ZERO, &gf_checked_fit_get_predictor (subject, f)->variable, 1);
  gf_flaw_try (flaw, run, GF_REMEDY_RIVAL, spec, _ ("Try Modelling the Extra Zeros"));
}

static GfFinding *
new_finding (const Zeros *zeros)
{
  GfText observed = gf_format_count (zeros->observed);
  GfFinding *finding;

  if (zeros->expected < 0.5)
    finding = gf_finding_new ("excess-zeros", GF_SEVERITY_PROBLEM,
                              _ ("There are too many zeros for this family: %s, where the model "
                                 "expects almost none."),
                              observed.text);
  else
    finding = gf_finding_new ("excess-zeros", GF_SEVERITY_PROBLEM,
                              /* Translators: two counts. */
                              _ ("There are too many zeros for this family: %s, where the model "
                                 "expects about %s."),
                              observed.text, gf_format_count (zeros->expected).text);
  finding->plot = "rootogram";
  return finding;
}

static void
examine (GfCheckRun *run)
{
  const GfCheckedFit *subject = run->subject;
  GfFlaw flaw = { .df = 1, .slight = GF_SLIGHT_IN_COUNTS * subject->summary->n };
  Zeros zeros = { 0 };
  double z;

  for (gsize i = 0; i < subject->n_rows; i++)
    add_row (&zeros, subject, i);
  z = compute_z (&zeros);
  flaw.p = gf_normal_tail (z, GF_TAIL_UPPER);

  /* A single zero is a matter for the check of single rows. */
  if (zeros.observed < 2 || !(flaw.p <= gf_check_run_get_gate (run)))
    return;

  flaw.gain = MIN (z * z, 2 * zeros.observed * log (zeros.observed / zeros.expected) + z);
  flaw.finding = new_finding (&zeros);
  gf_flaw_add_sentence (&flaw, _ ("Some rows may have had no chance of a count at all."));
  gf_flaw_try_family (&flaw, run, GF_REMEDY_DIRECT, subject->spec->family->zero_inflated);
  if (flaw.tried && flaw.least_p <= 2 * run->alpha)
    try_zero_terms (&flaw, run);
  gf_flaw_file (&flaw, run);
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_get_spec (fit)->family->zero_inflated != NULL;
}

const GfCheck gf_check_zeros = {
  .title = N_ ("excess zeros"),
  .share = 1.5,
  .concern = GF_CONCERN_FAMILY,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .applies = applies,
  .examine = examine,
};
