/* The estimates are REML's, with Satterthwaite's degrees of freedom. The likelihood is that of a
 * second climb, without the penalty, so that models compare. */
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/algebra/gf-matrix.h"
#include "model/design/gf-model-frame.h"
#include "model/kind/gf-grouped.h"
#include "model/kind/gf-regression.h"
#include "model/kind/gf-serial-private.h"
#include "model/spec/gf-random-term.h"

#include <glib/gi18n.h>

#define LEAST_DF 3
#define STEP 1e-4
#define MOST_CELLS 4e6

/* Fewer series than this are cut into stretches, to be held out one at a time. */
#define FEWEST_SERIES 5
#define STRETCHES 10

static gboolean
takes (const GfSpec *spec)
{
  return spec->serial;
}

static void
clear_structure (gpointer data)
{
  GfSerialStructure *self = data;

  g_clear_pointer (&self->series, gf_series_free);
  g_clear_pointer (&self->groupings, gf_groupings_unref);
  gf_groups_clear (&self->stretches);
}

static gboolean
check_series (const GfSpec *spec, const GfSeries *series, GError **error)
{
  g_autofree char *rows = series->has_tie
                              ? gf_format_rows ((guint32[]){ MIN (series->tie[0], series->tie[1]),
                                                             MAX (series->tie[0], series->tie[1]) },
                                                2)
                              : NULL;

  if (rows != NULL)
    g_set_error (
        error, GF_ERROR, GF_ERROR_MODEL,
        /* Translators: a column, and rows such as "rows 3 and 7". */
        _ ("“%s” is the same in %s, but a series has one row for each time. If they are of "
           "different subjects or places, choose the column that tells the series apart."),
        gf_expr_get_column (spec->time), rows);
  else if (series->longest < 2)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                         _ ("Each row is a series of its own, so none has a neighbour. Tell the "
                            "series apart by a column whose values repeat."));
  return rows == NULL && series->longest >= 2;
}

static gboolean
cut_stretches (GfSerialStructure *self, const GfSpec *spec, GError **error)
{
  const GfSeries *series = self->series;
  guint cuts = series->n_series < FEWEST_SERIES ? (STRETCHES - 1) / series->n_series + 1 : 1;
  GfGroups *groups = &self->stretches;

  if (!(groups->of_row = gf_memory_new (guint32, series->n_rows, error)))
    return FALSE;
  for (guint s = 0; s < series->n_series; s++)
    {
      gsize n = series->starts[s + 1] - series->starts[s];

      for (gsize k = 0; k < n; k++)
        groups->of_row[series->order[series->starts[s] + k]] =
            groups->n_groups + k * MIN (cuts, n) / n;
      groups->n_groups += MIN (cuts, n);
    }
  groups->name = g_strdup (cuts == 1 ? gf_expr_get_column (spec->series) : "");
  self->clusters = groups;
  return gf_groups_sort (groups, series->n_rows, error);
}

static gboolean
learn_series (GfFit *fit, GfProgress *progress, GError **error)
{
  GfSerialStructure *self = fit->structure = g_atomic_rc_box_new0 (GfSerialStructure);
  const GfSpec *spec = fit->spec;
  const GfRandomTerm *term = spec->random->len > 0 ? spec->random->pdata[0] : NULL;
  g_autoptr (GfColumn) time = NULL, series = NULL;

  if ((spec->time != NULL
       && !(time = gf_model_frame_evaluate (spec->time, fit->sample, progress, error)))
      || (spec->series != NULL
          && !(series = gf_model_frame_evaluate (spec->series, fit->sample, progress, error))))
    return FALSE;
  if (term != NULL)
    {
      if (!(self->groupings = gf_groupings_new (spec, fit->sample, fit->response, progress, error)))
        return FALSE;
      self->clusters = &self->groupings->lead->groups;
      self->effects = g_array_index (self->groupings->terms, GfGroupingTerm, 0).design;
    }
  self->series = gf_series_new (fit->sample, time, series,
                                term != NULL ? self->clusters->of_row : NULL, progress, error);
  return self->series != NULL && check_series (spec, self->series, error)
         && (term != NULL || cut_stretches (self, spec, error));
}

static gboolean
prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  if (gf_fit_has (fit, GF_TRAIT_CENSORED))
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("Serial correlation needs exact values, and some are only bounds."));
      return FALSE;
    }
  if ((fit->structure == NULL && !learn_series (fit, progress, error))
      || !gf_regression_make_designs (fit, TRUE, progress, error))
    return FALSE;
  if (fit->response->n_rows >= gf_design_get_rank (fit->designs[GF_PART_MEAN]) + LEAST_DF)
    return TRUE;
  g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("Too few rows are left to estimate a serial correlation from. Remove "
                          "terms, or add rows."));
  return FALSE;
}

static GfObjective *
pose_as (const GfFit *fit, gboolean restricted, GfProgress *progress, GError **error)
{
  const GfSerialStructure *structure = fit->structure;
  GfSerialLayout layout = {
    structure->series,
    structure->effects,
    structure->clusters->of_row,
    structure->clusters->n_groups,
    structure->effects != NULL && ((GfRandomTerm *) fit->spec->random->pdata[0])->correlated,
  };
  GfLikelihood *rows = gf_regression_pose_rows (fit, progress, error);

  return rows != NULL ? gf_autoregression_new (rows, &layout, restricted) : NULL;
}

static GfObjective *
pose (const GfFit *fit, GfProgress *progress, GError **error)
{
  return pose_as (fit, TRUE, progress, error);
}

/* As is usual, the coefficients' covariance takes the other parameters as known. */
static gboolean
set_covariance (GfFit *fit, GfObjective *objective)
{
  gsize n = fit->n, p = fit->blocks[GF_PART_MEAN].size;
  g_autofree double *inverse = gf_autoregression_invert (objective, fit->parameters);

  for (gsize j = 0; inverse != NULL && gf_fit_is (fit, GF_FIT_CONVERGED) && j < p; j++)
    for (gsize k = 0; k < n; k++)
      fit->covariance[j * n + k] = fit->covariance[k * n + j] = k < p ? inverse[j * p + k] : 0;
  return inverse != NULL;
}

/* The sums are over what is new in each row. */
static gboolean
mend_summary (GfFit *fit, GfObjective *objective)
{
  GfFitSummary *summary = &fit->summary;
  g_autoptr (GfObjective) plain = NULL;
  g_auto (GfMaximum) maximum = { 0 };
  double constant = summary->objective - fit->value;

  summary->pearson = summary->deviance = 0;
  for (gsize i = 0; i < fit->response->n_rows; i++)
    {
      GfOutcome outcome = gf_fit_get_outcome (fit, i);
      double square = gf_response_get_freq (fit->response, i) * outcome.size
                      * pow (gf_response_get_value (fit->response, i) - outcome.mu, 2);

      summary->deviance += square;
      summary->pearson += square / (outcome.own * outcome.own);
    }
  summary->dispersion = summary->pearson / summary->df_residual;
  summary->restricted = summary->log_likelihood + summary->n_coefficients * log (2 * G_PI) / 2
                        + gf_design_get_log_units (fit->designs[GF_PART_MEAN]);
  if (gf_spec_has_one_intercept (fit->spec))
    summary->group_sd = sqrt (gf_fit_get_random_effects (fit, 0)->covariance[0]);

  if (!(plain = pose_as (fit, FALSE, objective->progress, objective->error))
      || !gf_objective_maximise (plain, fit->is_warm ? fit->parameters : NULL, &maximum))
    return FALSE;
  summary->objective = maximum.converged ? maximum.point.value + constant : (double) NAN;
  summary->log_likelihood = summary->objective + fit->response->log_jacobian;
  if (!isfinite (summary->log_likelihood))
    summary->log_likelihood = NAN;
  return TRUE;
}

static void
report_limit (GfFit *fit, double rho)
{
  fit->flags |= GF_FIT_BOUNDARY;
  gf_fit_add_finding (
      fit, gf_finding_new (
               "boundary", GF_SEVERITY_CAUTION, "%s",
               rho > 0 ? _ ("The serial correlation is as good as 1: the errors wander, and "
                            "never return to a level. Only the changes from row to row then "
                            "tell anything. The slopes hold, but the intercept, the residual "
                            "standard error and the predictions are not determined.")
                       : _ ("The serial correlation is as good as −1: the errors swap sign "
                            "from row to row. A predictor that alternates may be missing.")));
}

static gboolean
conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  const GfSeries *series = ((GfSerialStructure *) fit->structure)->series;
  const double *parameters = maximum->point.parameters;
  double rho = gf_autoregression_get_correlation (objective, parameters, 1);
  gboolean is_dated = fit->spec->time != NULL
                      && gf_column_get_type (gf_table_lookup (gf_sample_get_table (fit->sample),
                                                              gf_expr_get_column (fit->spec->time)))
                             == GF_COLUMN_DATE;
  GfSerialResults *results = fit->results = g_new0 (GfSerialResults, 1);
  g_auto (GfPoint) point = { NULL };

  results->summary =
      (GfSerialSummary){ copysign (pow (fabs (rho), is_dated ? 1 : 1 / series->step), rho), rho,
                         series };
  fit->clusters = ((GfSerialStructure *) fit->structure)->clusters;
  fit->flags |= GF_FIT_RESTRICTED | (fit->spec->random->len > 0 ? GF_FIT_GROUPED : 0);
  gf_point_init (&point, objective->n, parameters);
  if (!gf_objective_evaluate (objective->base, GF_WANT_GRADIENT, &point)
      || !gf_serial_describe_rows (fit, objective, parameters)
      || !gf_regression_conclude (fit, objective, maximum, NULL) || !set_covariance (fit, objective)
      || !mend_summary (fit, objective))
    return FALSE;
  if (gf_autoregression_is_at_limit (objective, parameters))
    report_limit (fit, rho);
  if (results->q > 0 && maximum->converged)
    gf_grouped_add_boundaries (fit, ((GfSerialStructure *) fit->structure)->groupings,
                               results->factor);
  return TRUE;
}

static gboolean
find_variance_error (const GfFit *fit, GfVarianceError *out, GfProgress *progress, GError **error)
{
  gsize p = fit->blocks[GF_PART_MEAN].size, q = fit->n - p;
  g_autofree double *moved = g_memdup2 (fit->parameters, fit->n * sizeof (double));
  g_autoptr (GfObjective) objective = NULL;

  out->df = fit->summary.df_residual;
  out->inflation = 1;
  out->always = TRUE;
  if ((double) q * (double) (p * p) > MOST_CELLS)
    return TRUE;
  if (!(objective = pose (fit, progress, error))
      || !(out->slopes = gf_memory_new (double, q *p *p, error)))
    return FALSE;
  for (gsize j = 0; j < q; j++)
    {
      g_autofree double *above = NULL, *below = NULL;

      moved[p + j] += STEP;
      above = gf_autoregression_invert (objective, moved);
      moved[p + j] -= 2 * STEP;
      if (above == NULL || !(below = gf_autoregression_invert (objective, moved)))
        return FALSE;
      moved[p + j] = fit->parameters[p + j];
      for (gsize k = 0; k < p * p; k++)
        out->slopes[j * p * p + k] = (above[k] - below[k]) / (2 * STEP);
    }
  out->size = p;
  out->n_variances = q;
  out->covariance = gf_matrix_dup_block (fit->covariance, fit->n, p, q);
  return TRUE;
}

static gboolean
score_unseen (const GfFit *fit, const GfFit *unseen, double *log_likelihood, double *means,
              GfProgress *progress, GError **error)
{
  const GfSerialResults *results = fit->results;
  g_autoptr (GfObjective) objective = pose_as (unseen, FALSE, progress, error);

  if (objective == NULL
      || !gf_autoregression_get_value (objective, fit->parameters, log_likelihood))
    return FALSE;
  *log_likelihood += gf_likelihood_sum_constants (gf_likelihood_find (objective));
  for (gsize i = 0; i < fit->response->n_rows; i++)
    means[i] = fit->eta[GF_PART_MEAN][i] - (results->q > 0 ? fit->random_eta[i] : 0);
  return TRUE;
}

const GfKind gf_kind_serial = {
  .takes = takes,
  .traits = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .prepare = prepare,
  .clear_structure = clear_structure,
  .pose = pose,
  .conclude = conclude,
  .free_results = gf_serial_results_free,
  .predict = gf_regression_predict,
  .draw = gf_serial_draw,
  .find_variance_error = find_variance_error,
  .score_unseen = score_unseen,
  .condition = gf_serial_condition,
  .mend_rows = gf_serial_mend_rows,
  .absorb = gf_serial_absorb,
  .find_absorbed_shares = gf_serial_find_absorbed_shares,
};

const GfSerialSummary *
gf_fit_get_serial (const GfFit *self)
{
  return self->kind == &gf_kind_serial ? &((const GfSerialResults *) self->results)->summary : NULL;
}
