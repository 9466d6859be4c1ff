/* Does the spread change with a predictor or the fitted value, beyond what the family allows?
 * Like Levene's test, this regresses absolute residuals; squared ones are so skewed that their
 * far tail, which is what matters among many tests, cannot be trusted. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-covariates.h"
#include "assess/diagnostics/gf-residuals.h"
#include "assess/diagnostics/gf-row-diagnostics-private.h"
#include "assess/diagnostics/gf-score-test-private.h"
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"

#include <glib/gi18n.h>

#define MOST_CAUSES 3
#define TREND G_MAXUINT /* Stands for the fitted values, in the place of a predictor. */

typedef struct
{
  GfCheckedFit *subject;
  double *score, *weight; /* For a regression of the sizes of the residuals. */
  double mean, variance;  /* Of those sizes. */
  double freedom;         /* The share of the rows' degrees of freedom that the residuals keep. */
} Sizes;

typedef struct
{
  guint predictor;
  gboolean bent; /* The spread rises or falls towards both ends. */
  double slope;
  GfScoreResult evidence;
} Cause;

/* The mean of |z| over the stretch of the normal scale that a count or a bound covers, which needs
 * no random number. */
static double
expect_size (const GfFamily *family, GfObservation observed, const GfOutcome *outcome)
{
  double mass, upper, lower;
  double below = gf_family_get_chance_beyond (family, &observed, outcome, GF_TAIL_LOWER, &mass);

  if (mass < 1e-7)
    return fabs (gf_quantile_residual (family, observed, outcome, 0.5));
  upper = gf_normal_quantile (MIN (below + mass, 1), GF_TAIL_LOWER);
  lower = gf_normal_quantile (below, GF_TAIL_LOWER);
  if (lower * upper < 0)
    return (2 - exp (-lower * lower / 2) - exp (-upper * upper / 2)) / (mass * sqrt (2 * G_PI));
  return fabs (exp (-lower * lower / 2) - exp (-upper * upper / 2)) / (mass * sqrt (2 * G_PI));
}

/* A size whose mean is the same for every row if the model holds; NAN if the row has none. */
static double
measure_size (const GfCheckedFit *subject, const GfRowDiagnostics *rows, gsize i)
{
  const GfFamily *family = subject->spec->family;
  GfOutcome outcome = gf_fit_get_outcome (subject->fit, i);
  double slack = gf_row_diagnostics_get_slack (rows, i);
  GfObservation observed = gf_response_get_observation (subject->response, i);

  if (subject->absorption != NULL)
    slack *= 1 - subject->absorption[i] / gf_checked_fit_get_freq (subject, i);
  if (!gf_family_has (family, GF_TRAIT_LIKELIHOOD))
    return pow (gf_row_diagnostics_get_adjusted (rows, i), 2);
  if (gf_family_has (family, GF_TRAIT_DISCRETE) || gf_family_has (family, GF_TRAIT_ATOMS)
      || observed.lower < observed.upper)
    return isnan (slack) ? slack : expect_size (family, observed, &outcome);
  return fabs (gf_quantile_residual (family, observed, &outcome, 0.5)) / sqrt (slack);
}

static void
measure_sizes (Sizes *self, const GfRowDiagnostics *rows)
{
  const GfCheckedFit *subject = self->subject;
  gboolean squares = !gf_family_has (subject->spec->family, GF_TRAIT_LIKELIHOOD);
  double total = 0, spent = subject->summary->n_coefficients + subject->group_df;

  for (gsize i = 0; i < subject->n_rows; i++)
    {
      double size = measure_size (subject, rows, i);

      self->weight[i] = isfinite (size) ? gf_checked_fit_get_freq (subject, i) : 0;
      self->score[i] = isfinite (size) ? size : 0;
      self->mean += self->weight[i] * self->score[i];
      total += self->weight[i];
    }
  self->mean /= total;
  for (gsize i = 0; i < subject->n_rows; i++)
    self->variance += self->weight[i] * pow (self->score[i] - self->mean, 2) / total;

  /* Squares differ in their own spread from row to row, so large ones speak for themselves. */
  for (gsize i = 0; i < subject->n_rows; i++)
    {
      double excess = self->score[i] - self->mean;

      self->score[i] = self->weight[i] * excess;
      self->weight[i] *=
          squares ? (self->variance + MAX (excess * excess, self->variance)) / 2 : self->variance;
    }

  self->freedom = MAX (1 - spent / subject->summary->n, 0);
}

static GfScoreResult
test_columns (const Sizes *sizes, const GfScoreTest *score_test, guint count, double share)
{
  GfScoreResult evidence = gf_score_test_measure (score_test, 0, count);
  double n = sizes->subject->summary->n;
  double df2 = n - 1 - evidence.df;
  double explained = MIN (evidence.statistic / n, 1 - 1e-9);

  /* Residuals that share their fitted values are alike in size, and so tell less. */
  if (evidence.df > 0 && df2 >= 1)
    evidence.p = gf_f_tail (sizes->freedom * explained / (1 - explained) * df2 / evidence.df,
                            evidence.df, df2, GF_TAIL_UPPER)
                 / share;
  evidence.gain = evidence.statistic - GF_PARAMETER_COST * evidence.df;
  return evidence;
}

/* Leaves the cause's p-value at 1 if there is nothing to test. */
static Cause
test_cause (const Sizes *sizes, guint index)
{
  GfCheckedFit *subject = sizes->subject;
  const GfScaledPredictor *predictor =
      index != TREND ? gf_checked_fit_get_predictor (subject, index) : NULL;
  gboolean number = predictor == NULL || gf_scaled_predictor_is_number (predictor);
  g_autoptr (GPtrArray) score_tests = gf_score_tests_new ();
  GfScoreTest *score_test = gf_score_tests_add (score_tests, subject, (GfCandidateTerm){ 0 },
                                                number ? 2 : predictor->width);
  Cause cause = { index, .evidence.p = 1 };
  gsize n = subject->n_rows;

  if (score_test == NULL
      || (predictor == NULL && !gf_checked_fit_fill_trend (subject, score_test->columns)))
    return cause;
  for (guint j = 0; predictor != NULL && j < predictor->width; j++)
    gf_scaled_predictor_fill (predictor, subject, j, score_test->columns + j * n);

  /* A far value counts no further than a near one, or its one residual would decide the test. */
  for (gsize i = 0; number && i < n; i++)
    {
      score_test->columns[i] = CLAMP (score_test->columns[i], -2.5, 2.5);
      score_test->columns[n + i] = fabs (score_test->columns[i]);
    }
  gf_score_test_run_alone (score_test, sizes->score, sizes->weight, n);

  cause.evidence =
      test_columns (sizes, score_test, number ? 1 : score_test->width, number ? 0.75 : 1);
  cause.slope = number ? score_test->score[0] : 0;
  if (number)
    {
      GfScoreResult bent = test_columns (sizes, score_test, 2, 0.3);

      cause.bent = bent.gain > cause.evidence.gain + GF_PARAMETER_COST;
      bent.p = cause.evidence.p = MIN (bent.p, cause.evidence.p);
      if (cause.bent)
        cause.evidence = bent;
    }
  return cause;
}

static void
add_cause (GfSpec *spec, const GfScaledPredictor *predictor, gboolean bent)
{
  const char *column = gf_variable_get_column (predictor->variable);
  g_autoptr (GfVariable) variable =
      gf_scaled_predictor_is_number (predictor)
          ? gf_variable_new (bent ? GF_VARIABLE_POLY : GF_VARIABLE_PLAIN, predictor->variable->expr,
                             bent ? 2 : 0, NULL)
          : gf_variable_ref (predictor->variable);

  /* Nobody would report a spread for each of dozens of levels. */
  if (predictor->width == GF_MOST_CONTRASTS && !gf_scaled_predictor_is_number (predictor))
    return;
  if (!bent && column != NULL && gf_spec_find_predictor (spec, GF_PART_DISPERSION, column) != NULL)
    return;
  if (bent && column != NULL)
    gf_spec_remove_predictor (spec, GF_PART_DISPERSION, column);
  gf_spec_add_term (spec, GF_PART_DISPERSION, &variable, 1);
}

static void
try_spread_model (GfFlaw *flaw, GfCheckRun *run, const GfSpec *spec)
{
  const GfFormula *formula = spec->parts[GF_PART_DISPERSION];

  if (formula != NULL && formula->terms->len <= MOST_CAUSES)
    gf_flaw_try (flaw, run, GF_REMEDY_DIRECT, gf_spec_copy (spec), _ ("Try Modelling the Spread"));
}

/* The spread modelled by the strongest predictor, then by each further one too; and if it follows
 * the fitted values, by all that they are made of, where that is little. */
static void
try_spread_models (GfFlaw *flaw, GfCheckRun *run, const GArray *causes)
{
  const GfCheckedFit *subject = run->subject;
  g_autoptr (GfSpec) spec = gf_spec_copy (subject->spec);
  guint n_added = 0;

  /* A model of the spread is not built upon, unless it is all that has been added so far. */
  if (spec->parts[GF_PART_DISPERSION] != NULL && subject->refinements > 1)
    return;
  for (guint k = 0; k < causes->len; k++)
    {
      const Cause *cause = &g_array_index (causes, Cause, k);

      if (cause->predictor == TREND)
        continue;
      add_cause (spec, gf_checked_fit_get_predictor (subject, cause->predictor),
                 cause->bent && n_added == 0);
      try_spread_model (flaw, run, spec);
      n_added++;
    }
  if (n_added == causes->len || n_added == subject->predictors->len)
    return;
  for (guint f = 0; f < subject->predictors->len; f++)
    add_cause (spec, gf_checked_fit_get_predictor (subject, f), FALSE);
  try_spread_model (flaw, run, spec);
}

static GfFinding *
new_finding (const GfCheckedFit *subject, const Cause *cause, double p)
{
  const GfScaledPredictor *predictor =
      cause->predictor != TREND ? gf_checked_fit_get_predictor (subject, cause->predictor) : NULL;
  const char *name = predictor != NULL ? gf_covariate_get_label (predictor->variable) : NULL;
  const char *code = "unequal-variance";
  GfText clause = gf_format_p_clause (p);
  GfFinding *finding;

  if (predictor == NULL)
    finding = gf_finding_new (code, GF_SEVERITY_PROBLEM,
                              /* Translators: %s is like “p = 0.003”. */
                              _ ("The spread of the residuals changes with the fitted value (%s)."),
                              clause.text);
  else if (cause->bent || cause->slope == 0)
    finding =
        gf_finding_new (code, GF_SEVERITY_PROBLEM,
                        /* Translators: the second %s is like “p = 0.003”. */
                        _ ("The spread of the residuals depends on “%s” (%s)."), name, clause.text);
  else if (cause->slope > 0)
    finding =
        gf_finding_new (code, GF_SEVERITY_PROBLEM,
                        /* Translators: the second %s is like “p = 0.003”. */
                        _ ("The residuals spread out as “%s” rises (%s)."), name, clause.text);
  else
    finding =
        gf_finding_new (code, GF_SEVERITY_PROBLEM,
                        /* Translators: the second %s is like “p = 0.003”. */
                        _ ("The residuals spread out as “%s” falls (%s)."), name, clause.text);

  finding->plot = predictor != NULL ? "predictors" : "scale-location";
  if (predictor != NULL)
    gf_scaled_predictor_name_columns (predictor, finding);
  return finding;
}

static void
accuse (GfCheckRun *run, const GArray *causes, double n_tested)
{
  const Cause *cause = &g_array_index (causes, Cause, 0);
  GfFlaw flaw = {
    .finding = new_finding (run->subject, cause, cause->evidence.p * n_tested),
    .p = cause->evidence.p * n_tested,
    .tries = n_tested,
    .df = MAX (cause->evidence.df, causes->len),
    .gain = cause->evidence.gain,
    .slight = GF_SLIGHT_IN_SPREAD * run->subject->summary->n,
  };

  gf_flaw_add_sentence (&flaw, _ ("Standard errors and intervals are then too narrow for some "
                                  "rows and too wide for others."));
  if (gf_family_has (run->subject->spec->family, GF_TRAIT_DISPERSION_MODEL)
      && !gf_flaw_is_slight (&flaw))
    try_spread_models (&flaw, run, causes);
  gf_flaw_file (&flaw, run);
}

static void
find_causes (GfCheckRun *run, const Sizes *sizes, GArray *candidates)
{
  g_autoptr (GArray) causes = g_array_new (FALSE, FALSE, sizeof (Cause));
  guint n_tested = candidates->len + (candidates->len > 1);

  /* With one predictor, the fitted values have nothing to add. */
  if (candidates->len > 1)
    g_array_prepend_val (candidates, ((GfCandidateTerm){ TREND }));
  for (guint k = 0; k < MIN (candidates->len, 2 * MOST_CAUSES + 1) && run->subject->error == NULL;
       k++)
    {
      Cause cause = test_cause (sizes, g_array_index (candidates, GfCandidateTerm, k).first);

      if (cause.evidence.p * n_tested <= run->alpha)
        g_array_append_val (causes, cause);
    }
  gf_sort_by_member (causes, offsetof (Cause, evidence.gain), TRUE);
  if (causes->len > 0)
    accuse (run, causes, n_tested);
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  g_autofree double *values = gf_memory_new (double, 2 * subject->n_rows, &subject->error);
  g_autoptr (GArray) candidates = NULL;
  Sizes sizes = { subject };
  GfRowDiagnostics rows;

  if (values == NULL
      || !gf_row_diagnostics_init (&rows, subject->fit, subject->progress, &subject->error))
    return;
  sizes.score = values;
  sizes.weight = values + subject->n_rows;
  measure_sizes (&sizes, &rows);
  if (sizes.variance > 1e-12 * sizes.mean * sizes.mean)
    candidates = gf_screen_trends (subject, sizes.score, sizes.weight, 2);
  if (candidates != NULL)
    find_causes (run, &sizes, candidates);
}

static gboolean
applies (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  return (gf_family_has (spec->family, GF_TRAIT_SCALED)
          || gf_family_has (spec->family, GF_TRAIT_DISPERSION_MODEL))
         && spec->parts[GF_PART_MEAN]->terms->len > 0 && !gf_fit_is_binary (fit);
}

static gboolean
is_blocked (const GfFit *fit)
{
  return gf_fit_get_summary (fit)->n < GF_FEWEST_FOR_SPREAD;
}

const GfCheck gf_check_variance = {
  .title = N_ ("unequal variance"),
  .share = 2,
  .concern = GF_CONCERN_SPREAD,
  .by_scale = TRUE,
  .by_family = TRUE,
  .by_columns = TRUE,
  .needs = GF_TRAIT_SCORES,
  .applies = applies,
  .is_blocked = is_blocked,
  .examine = examine,
};
