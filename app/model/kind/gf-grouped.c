/* A regression with random effects for groups of rows. */
#include "model/kind/gf-grouped.h"

#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/kind/gf-regression.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>

/* Rows times parameters squared, up to which the coefficients' own information is found by
 * differences too. Beyond it there are so many rows that the average information is as good. */
#define MOST_DIFFERENCES 3e8

static gboolean
takes (const GfSpec *spec)
{
  return spec->random->len > 0;
}

gboolean
gf_grouped_prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  if (fit->structure == NULL
      && !(fit->structure =
               gf_groupings_new (fit->spec, fit->sample, fit->response, progress, error)))
    return FALSE;
  return gf_groupings_check_predictors (fit->structure, fit->designs[GF_PART_MEAN], progress,
                                        error);
}

static gboolean
prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_regression_make_designs (fit, TRUE, progress, error)
         && gf_grouped_prepare (fit, progress, error);
}

static gboolean
is_linear (const GfFit *fit)
{
  return gf_family_has (fit->spec->family, GF_TRAIT_NORMAL) && fit->spec->link->is_identity
         && !gf_fit_has (fit, GF_TRAIT_CENSORED);
}

GfObjective *
gf_grouped_pose (const GfFit *fit, GfObjective *rows)
{
  GfObjective *objective =
      gf_marginal_new (rows, fit->designs[GF_PART_MEAN], fit->structure,
                       gf_fit_is (fit, GF_FIT_RESTRICTED)      ? GF_INTEGRAL_RESTRICTED
                       : is_linear (fit)                       ? GF_INTEGRAL_EXACT
                       : gf_spec_has_one_intercept (fit->spec) ? GF_INTEGRAL_QUADRATURE
                                                               : GF_INTEGRAL_LAPLACE);

  if (objective != NULL && fit->is_null)
    gf_marginal_want_value (objective);
  if (objective != NULL && fit->results != NULL)
    gf_marginal_set_n_nodes (objective, ((const GfGroupedResults *) fit->results)->n_nodes);
  return objective;
}

static GfObjective *
pose (const GfFit *fit, GfProgress *progress, GError **error)
{
  GfLikelihood *rows = gf_regression_pose_rows (fit, progress, error);

  return rows != NULL ? gf_grouped_pose (fit, &rows->objective) : NULL;
}

static void
take_average_information (const GfObjective *objective, GfMaximum *maximum)
{
  memcpy (maximum->point.information, gf_marginal_get_average_information (objective),
          (gsize) objective->n * objective->n * sizeof (double));
}

/* Falls back on the average information where the variances leave the observed singular. */
static gboolean
take_observed_information (const GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  gsize n = objective->n, n_free = n;
  gboolean is_large = (double) fit->response->n_rows * (double) (n * n) > MOST_DIFFERENCES;
  g_autofree gboolean *none = gf_objective_list_held (objective);
  const gboolean *aside = maximum->divergence.aside != NULL ? maximum->divergence.aside : none;
  g_autoptr (GfCholesky) factor = NULL;

  if (!gf_marginal_differentiate (objective, &maximum->point,
                                  is_large ? objective->blocks[0].size : 0))
    return FALSE;
  factor = gf_cholesky_new_without (maximum->point.information, n, 1e-9, aside);
  for (gsize j = 0; j < n; j++)
    n_free -= aside[j];
  if (gf_cholesky_get_rank (factor) < n_free)
    take_average_information (objective, maximum);
  return gf_marginal_rest (objective, maximum->point.parameters);
}

gboolean
gf_grouped_settle (GfFit *fit, GfObjective *objective, GfMaximum *maximum, GfFinding **runaway)
{
  const GfGrouping *deciding = gf_marginal_find_unbounded (objective, &maximum->point);

  fit->flags |= GF_FIT_GROUPED;
  if (deciding != NULL)
    *runaway = gf_finding_new (
        "not-converged", GF_SEVERITY_PROBLEM,
        _ ("Once the group in “%s” is known, the model leaves nothing to chance, so the likelihood "
           "has no maximum and these numbers should not be used. If the response belongs to the "
           "whole group, keep one row for each group and do not group the rows."),
        deciding->name);
  take_average_information (objective, maximum);
  return deciding != NULL || !maximum->converged || fit->is_warm || fit->is_null || is_linear (fit)
         || take_observed_information (fit, objective, maximum);
}

/* A linear model climbs on from the maximum of its likelihood to that of the restricted one. */
static gboolean
restrict_fit (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  GfClimb outcome;

  fit->flags |= GF_FIT_RESTRICTED;
  gf_marginal_restrict (objective);
  outcome = objective->search (objective, maximum, TRUE);
  maximum->converged = outcome == GF_CLIMB_CONVERGED;
  return outcome != GF_CLIMB_ERROR;
}

static gboolean
conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  GfFitSummary *summary = &fit->summary;
  double likelihood = maximum->point.value;
  g_autoptr (GfFinding) runaway = NULL;

  if ((is_linear (fit) && maximum->converged && !fit->is_null
       && !restrict_fit (fit, objective, maximum))
      || !gf_grouped_settle (fit, objective, maximum, &runaway)
      || !gf_regression_conclude (fit, objective, maximum, runaway))
    return FALSE;
  if (gf_fit_is (fit, GF_FIT_RESTRICTED))
    {
      summary->restricted =
          summary->log_likelihood + gf_design_get_log_units (fit->designs[GF_PART_MEAN]);
      summary->objective += likelihood - fit->value;
      summary->log_likelihood += likelihood - fit->value;
    }
  return gf_grouped_conclude (fit, objective, maximum);
}

/* Writes z' Λ for row @i. */
static void
scale_row (const GfFit *fit, gsize i, double *out)
{
  const GfGroupings *groupings = fit->structure;
  const double *factor = ((const GfGroupedResults *) fit->results)->factor;
  gsize width = groupings->width;

  for (gsize b = 0; b < width; b++)
    {
      out[b] = 0;
      for (gsize a = b; a < width; a++)
        out[b] += groupings->z[i * width + a] * factor[a * width + b];
    }
}

double *
gf_grouped_draw_eta (const GfFit *fit, gsl_rng *rng)
{
  const GfGroupings *groupings = fit->structure;
  g_autofree double *effects = g_new (double, groupings->n_effects);
  g_autofree double *row = g_new (double, groupings->width);
  double *eta = g_new0 (double, fit->response->n_rows);

  for (gsize j = 0; j < groupings->n_effects; j++)
    effects[j] = gsl_ran_gaussian_ziggurat (rng, 1);
  for (gsize i = 0; i < fit->response->n_rows; i++)
    {
      scale_row (fit, i, row);
      eta[i] = fit->eta[GF_PART_MEAN][i] - fit->random_eta[i];
      for (gsize b = 0; b < groupings->width; b++)
        eta[i] += row[b] * effects[groupings->places[i * groupings->width + b]];
    }
  return eta;
}

static void
draw (const GfFit *fit, gsl_rng *rng, double *y)
{
  g_autofree double *eta = gf_grouped_draw_eta (fit, rng);

  for (gsize i = 0; i < fit->response->n_rows; i++)
    {
      GfOutcome outcome = gf_fit_get_outcome (fit, i);

      outcome.mu = gf_link_get_mean (fit->spec->link, eta[i], NULL);
      y[i] = fit->spec->family->draw (rng, &outcome);
    }
}

static gboolean
score_unseen (const GfFit *fit, const GfFit *unseen, double *log_likelihood, double *means,
              GfProgress *progress, GError **error)
{
  gsize n_rows = fit->response->n_rows, width = ((const GfGroupings *) fit->structure)->width;
  g_autoptr (GfObjective) objective = pose (unseen, progress, error);
  g_autofree double *variances =
      objective != NULL ? gf_memory_new (double, n_rows + width, error) : NULL;
  g_auto (GfPoint) point = { NULL };

  gf_point_init (&point, fit->n, fit->parameters);
  if (variances == NULL || !gf_marginal_evaluate_closely (objective, &point))
    return FALSE;
  *log_likelihood = point.value + gf_likelihood_sum_constants (gf_likelihood_find (objective));
  for (gsize i = 0; i < n_rows; i++)
    {
      scale_row (fit, i, variances + n_rows);
      variances[i] = 0;
      for (gsize b = 0; b < width; b++)
        variances[i] += variances[n_rows + b] * variances[n_rows + b];
      means[i] = fit->eta[GF_PART_MEAN][i] - fit->random_eta[i];
    }
  gf_quadrature_average_means (fit->spec->link, variances, means, n_rows);
  for (gsize i = 0; i < n_rows; i++)
    {
      GfOutcome outcome = gf_fit_get_outcome (fit, i);

      outcome.mu = means[i];
      means[i] = gf_family_get_mean (fit->spec->family, &outcome);
    }
  return TRUE;
}

const GfKind gf_kind_grouped = {
  .takes = takes,
  .traits = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .prepare = prepare,
  .clear_structure = gf_groupings_clear,
  .pose = pose,
  .conclude = conclude,
  .free_results = g_free,
  .predict = gf_regression_predict,
  .draw = draw,
  .find_variance_error = gf_grouped_find_variance_error,
  .score_unseen = score_unseen,
  .absorb = gf_grouped_absorb,
  .find_absorbed_shares = gf_grouped_find_absorbed_shares,
};
