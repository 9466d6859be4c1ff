/* Do counts vary more, or less, than a family with no parameter for spread allows? This is the
 * score test of Dean and Lawless (1989), with its skewness matched so that it holds for sparse
 * counts. Each row of trials is one count, so it sees spread within a covariate pattern too. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-row-diagnostics-private.h"
#include "assess/fit/gf-fit-test.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>

#define SHARE_FOR_OVER 0.75

typedef struct
{
  double sum, variance, third; /* The statistic, and its cumulants if the model holds. */
  double weight;               /* What the sum grows by as the dispersion rises by one. */
  double df;
} Excess;

static void
add_row (Excess *self, const GfCheckedFit *subject, gsize i, double leverage)
{
  gboolean binomial = gf_family_has (subject->spec->family, GF_TRAIT_BINOMIAL);
  GfOutcome outcome = gf_fit_get_outcome (subject->fit, i);
  double size = binomial ? outcome.size : 1;
  double y = gf_response_get_value (subject->response, i);
  double residual = size * (y - outcome.mu);
  double variance = binomial ? size * outcome.mu * (1 - outcome.mu) : outcome.mu;
  double skew = binomial ? 1 - 2 * outcome.mu : 1;
  double room = binomial ? 1 - 1 / size : 1; /* A single trial cannot show any. */
  double weight = variance / (1 + variance); /* Nor, much, can a count that is nearly always 0. */
  double freq = gf_checked_fit_get_freq (subject, i);
  double excess = (residual * residual - skew * residual) / variance - 1 + room * leverage;

  if (!(variance > 1e-12) || room <= 0 || !(leverage < 1 - 1e-9))
    return;

  /* With extra zeros, only the counts above 0 are known to be the family's. */
  if (gf_family_has (subject->spec->family, GF_TRAIT_ZERO_INFLATED))
    {
      if (y == 0)
        return;
      excess += outcome.mu / expm1 (outcome.mu);
    }

  self->sum += freq * weight * excess;
  freq *= 1 - leverage;
  self->variance += freq * weight * weight * 2 * room;
  self->third += freq * weight * weight * weight * room * (8 + 4 * skew * skew / variance);
  self->weight += freq * weight;
  self->df += freq;
}

/* The gain from a free dispersion that comes out at @ratio, in a normal model. */
static double
estimate_gain (const Excess *excess, double ratio)
{
  return 2 * excess->weight * excess->weight / excess->variance * (ratio - 1 - log (ratio));
}

static GfFinding *
new_finding (const GfCheckedFit *subject, double ratio, double p)
{
  gboolean counts = gf_family_has (subject->spec->family, GF_TRAIT_COUNTS);
  double pearson = gf_fit_get_summary (subject->whole)->dispersion;
  GfText times;
  GfFinding *finding;

  /* Pearson's ratio is the one that people know, unless a few sparse counts have upset it. */
  times = gf_format_number (fabs (log (pearson / ratio)) < 0.3 ? pearson : ratio, 2);
  if (ratio > 1)
    finding = gf_finding_new (
        "overdispersion", GF_SEVERITY_PROBLEM,
        /* Translators: the first %s is a number, and the second is like “p = 0.003”. */
        _ ("The counts vary more than this family allows: their variance is about %s times what it "
           "expects (%s). Standard errors and p-values are then too small."),
        times.text, gf_format_p_clause (p).text);
  else
    finding = gf_finding_new (
        "underdispersion", GF_SEVERITY_PROBLEM,
        /* Translators: the first %s is a number, and the second is like “p = 0.003”. */
        _ ("The counts vary less than this family implies: their variance is about %s times what "
           "it expects (%s). Standard errors and p-values are then too large."),
        times.text, gf_format_p_clause (p).text);
  finding->plot = counts ? "rootogram" : "qq";
  return finding;
}

static gboolean
is_below_simulations (GfCheckedFit *subject)
{
  const GfTestResult *test =
      gf_fit_test_applies (&gf_fit_test_pearson, subject->whole)
          ? gf_fit_test_run (&gf_fit_test_pearson, subject->whole, subject->options,
                             subject->progress, &subject->error)
          : NULL;

  return test != NULL && test->p == 1;
}

static void
judge (GfCheckRun *run, const Excess *excess)
{
  const GfCheckedFit *subject = run->subject;
  const GfFamily *family = subject->spec->family;
  gboolean over = excess->sum > 0;

  /* Estimated zeros or group effects take up some of the spread, so the test is only a guide. */
  gboolean rough = gf_family_has (family, GF_TRAIT_ZERO_INFLATED) || subject->absorption != NULL;
  double scale = excess->third / (4 * excess->variance);
  double shape = excess->variance / (2 * scale * scale);
  double share = over ? SHARE_FOR_OVER : 1 - SHARE_FOR_OVER;
  double p = gf_chi_square_tail (MAX (shape + excess->sum / scale, 0.01 * shape), shape,
                                 over ? GF_TAIL_UPPER : GF_TAIL_LOWER);
  double ratio = MAX (1 + excess->sum / excess->weight, 0.01);
  GfFlaw flaw = { .p = p / share, .df = 1, .tries = 1 / share };

  if (flaw.p > (rough && over ? gf_check_run_get_gate (run) : run->alpha)
      || (!over && subject->absorption != NULL && !is_below_simulations (run->subject)))
    return;

  flaw.finding = new_finding (subject, ratio, p);
  flaw.gain = estimate_gain (excess, ratio) - GF_PARAMETER_COST;
  if (fabs (log (ratio)) < log (GF_SLIGHT_DISPERSION) && !rough)
    flaw.slight = HUGE_VAL;
  if (over)
    gf_flaw_try_family (&flaw, run, GF_REMEDY_DIRECT, family->overdispersed);
  if (flaw.finding->fix == NULL && !flaw.tried)
    gf_flaw_try_family (&flaw, run, GF_REMEDY_DIRECT, family->quasi);
  if (rough)
    flaw.slight = GF_SLIGHT_IN_COUNTS * subject->summary->n;
  gf_flaw_file (&flaw, run);
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  Excess excess = { 0 };
  GfRowDiagnostics rows;

  if (!gf_row_diagnostics_init (&rows, subject->fit, subject->progress, &subject->error))
    return;
  for (gsize i = 0; i < subject->n_rows; i++)
    {
      double absorbed = subject->absorption != NULL
                            ? subject->absorption[i] / gf_checked_fit_get_freq (subject, i)
                            : 0;

      add_row (&excess, subject, i, rows.leverage[i] + (1 - rows.leverage[i]) * absorbed);
    }
  if (excess.df > 0.5 && excess.variance > 0)
    judge (run, &excess);
}

static gboolean
applies (const GfFit *fit)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;

  return gf_family_has (family, GF_TRAIT_DISCRETE | GF_TRAIT_LIKELIHOOD) && family->own_id == NULL
         && !gf_fit_is_binary (fit) && !gf_fit_has (fit, GF_TRAIT_CATEGORIES);
}

const GfCheck gf_check_dispersion = {
  .title = N_ ("the spread of the counts"),
  .share = 2.5,
  .concern = GF_CONCERN_FAMILY,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .applies = applies,
  .examine = examine,
};
