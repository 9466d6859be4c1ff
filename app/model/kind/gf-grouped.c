/* A regression with a random intercept for each group of rows. */
#include "base/gf-memory.h"
#include "model/kind/gf-regression.h"
#include "model/likelihood/gf-quadrature.h"
#include "model/spec/gf-random-term.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>

/* The groups' standard deviation counts as 0 when it is this share of its own standard error. */
#define NO_SPREAD 1e-4

static gboolean
takes (const GfSpec *spec)
{
  return spec->random->len > 0;
}

static gboolean
prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  return (fit->structure != NULL
          || (fit->structure =
                  gf_grouping_new (fit->spec, fit->sample, fit->response, progress, error)))
         && gf_regression_make_designs (fit, TRUE, progress, error);
}

static GfObjective *
pose (const GfFit *fit, GfProgress *progress, GError **error)
{
  GfLikelihood *rows = gf_regression_pose_rows (fit, progress, error);

  return rows != NULL ? gf_quadrature_new (rows, fit->structure) : NULL;
}

static gboolean
find_effects (GfFit *fit, const GfObjective *quadrature)
{
  const GfGrouping *grouping = fit->structure;
  gsize last = fit->n - 1;
  double spread = fit->parameters[last], variance = fit->covariance[last * fit->n + last];
  GfGroups *groups = fit->results = g_new (GfGroups, 1);

  *groups = (GfGroups){ grouping->n_groups, grouping->names, grouping->of_row, grouping->order,
                        grouping->starts };
  if (!(groups->effects = gf_memory_new (double, 2 * (gsize) groups->n_groups, quadrature->error)))
    return FALSE;
  groups->errors = groups->effects + groups->n_groups;
  if (spread * spread <= NO_SPREAD * NO_SPREAD * variance
      || (variance == 0 && fabs (spread) < NO_SPREAD))
    spread = 0;
  fit->summary.group_sd = fabs (spread);
  for (guint g = 0; g < groups->n_groups; g++)
    {
      groups->effects[g] = spread * gf_quadrature_get_mode (quadrature, g, &groups->errors[g]);
      groups->errors[g] *= fabs (spread);
    }
  return TRUE;
}

static void
free_effects (gpointer groups)
{
  g_free (((GfGroups *) groups)->effects);
  g_free (groups);
}

static gboolean
conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  const GfExpr *group = ((GfRandomTerm *) fit->spec->random->pdata[0])->factors->pdata[0];
  g_autoptr (GfFinding) runaway = NULL;

  if (gf_quadrature_is_unbounded (objective, &maximum->point))
    runaway = gf_finding_new (
        "not-converged", GF_SEVERITY_PROBLEM,
        _ ("Once the group in “%s” is known, the model leaves nothing to chance, so the likelihood "
           "has no maximum and these numbers should not be used. If the response belongs to the "
           "whole group, keep one row for each group and do not group the rows."),
        gf_expr_get_text (group));
  fit->flags |= GF_FIT_GROUPED;
  if (!gf_regression_conclude (fit, objective, maximum, runaway) || !find_effects (fit, objective))
    return FALSE;
  if (fit->summary.group_sd != 0)
    return TRUE;
  fit->flags |= GF_FIT_BOUNDARY;
  gf_finding_add_column (
      gf_fit_add_finding (
          fit,
          gf_finding_new (
              "boundary", GF_SEVERITY_CAUTION,
              _ ("The groups of “%s” differ no more than chance would make them: their variance "
                 "is estimated as 0, and this fit is the same as one without groups."),
              gf_expr_get_text (group))),
      gf_expr_get_columns (group)[0]);
  return TRUE;
}

/* The row's linear predictor without its group's effect. */
static double
get_typical_eta (const GfFit *fit, gsize i)
{
  const GfGroups *groups = fit->results;

  return fit->eta[GF_PART_MEAN][i] - groups->effects[groups->of_row[i]];
}

static void
draw (const GfFit *fit, gsl_rng *rng, double *y)
{
  const GfGroups *groups = fit->results;

  for (guint g = 0; g < groups->n_groups; g++)
    {
      double effect = gsl_ran_gaussian_ziggurat (rng, fit->summary.group_sd);

      for (guint32 k = groups->starts[g]; k < groups->starts[g + 1]; k++)
        {
          gsize i = groups->members[k];
          GfOutcome outcome = gf_fit_get_outcome (fit, i);

          outcome.mu = gf_link_get_mean (fit->spec->link, get_typical_eta (fit, i) + effect, NULL);
          y[i] = fit->spec->family->draw (rng, &outcome);
        }
    }
}

static gboolean
score_unseen (const GfFit *fit, const GfFit *unseen, double *log_likelihood, double *means,
              GfProgress *progress, GError **error)
{
  g_autoptr (GfObjective) objective = pose (unseen, progress, error);
  g_auto (GfPoint) point = { NULL };

  gf_point_init (&point, fit->n, fit->parameters);
  if (objective == NULL || !gf_quadrature_evaluate_closely (objective, &point))
    return FALSE;
  *log_likelihood = point.value + gf_likelihood_sum_constants (gf_likelihood_find (objective));
  for (gsize i = 0; i < fit->response->n_rows; i++)
    means[i] = get_typical_eta (fit, i);
  gf_quadrature_average_means (fit->spec->link, fit->summary.group_sd, means,
                               fit->response->n_rows);
  return TRUE;
}

const GfKind gf_kind_grouped = {
  .takes = takes,
  .traits = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .prepare = prepare,
  .clear_structure = gf_grouping_clear,
  .pose = pose,
  .conclude = conclude,
  .free_results = free_effects,
  .predict = gf_regression_predict,
  .draw = draw,
  .score_unseen = score_unseen,
};

const GfGroups *
gf_fit_get_groups (const GfFit *self)
{
  return self->kind == &gf_kind_grouped ? self->results : NULL;
}
