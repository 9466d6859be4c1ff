/* An ordinal model with random effects, which join the linear predictor that all thresholds share.
 */
#include "model/categories/gf-categorical.h"
#include "model/categories/gf-category-likelihood.h"
#include "model/kind/gf-grouped.h"

#include <glib/gi18n.h>

static gboolean
takes (const GfSpec *spec)
{
  return gf_family_has (spec->family, GF_TRAIT_ORDERED) && spec->random->len > 0;
}

static gboolean
prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  const GfGroupings *groupings;

  if (!gf_kind_ordinal.prepare (fit, progress, error) || !gf_grouped_prepare (fit, progress, error))
    return FALSE;
  groupings = fit->structure;
  for (guint t = 0; t < groupings->groupings->len; t++)
    {
      const GfGrouping *grouping = groupings->groupings->pdata[t];

      if (gf_groups_decide (&grouping->groups, fit->response->y, groupings->n_rows))
        {
          g_set_error (
              error, GF_ERROR, GF_ERROR_MODEL,
              /* Translators: the response, and a column. */
              _ ("“%s” never varies within a group of “%s”, so the groups leave nothing to "
                 "chance. Keep one row for each group, and do not group the rows."),
              fit->spec->response->label, grouping->name);
          return FALSE;
        }
    }
  return TRUE;
}

static GfObjective *
pose (const GfFit *fit, GfProgress *progress, GError **error)
{
  GfObjective *rows = gf_kind_ordinal.pose (fit, progress, error);

  return rows != NULL ? gf_grouped_pose (fit, rows) : NULL;
}

static gboolean
conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  g_autoptr (GfFinding) runaway = NULL;

  if (!gf_grouped_settle (fit, objective, maximum, &runaway))
    return FALSE;
  maximum->converged &= runaway == NULL;
  return gf_categorical_adopt (fit, objective, maximum)
         && gf_grouped_conclude (fit, objective, maximum)
         && gf_categorical_describe (fit, objective->base, maximum, runaway);
}

/* A new group effect moves every boundary alike, which is the same as moving the uniform draw. */
static void
draw (const GfFit *fit, gsl_rng *rng, double *y)
{
  const GfLink *link = fit->spec->link;
  g_autofree double *eta = gf_grouped_draw_eta (fit, rng);

  for (gsize i = 0; i < fit->response->n_rows; i++)
    {
      GfOutcome outcome = gf_fit_get_outcome (fit, i);
      double latent = link->apply (gsl_rng_uniform_pos (rng)) + eta[i] - fit->eta[GF_PART_MEAN][i];

      y[i] = fit->spec->family->quantile (gf_link_get_mean (link, latent, NULL), &outcome);
    }
}

/* The groups that are held out need not show every level, and levels have no mean. */
static gboolean
score_unseen (const GfFit *fit, const GfFit *unseen, double *log_likelihood, double *means,
              GfProgress *progress, GError **error)
{
  GfObjective *rows =
      gf_category_likelihood_new (fit->spec, unseen->response, fit->designs, progress, error);
  g_autoptr (GfObjective) objective = rows != NULL ? gf_grouped_pose (unseen, rows) : NULL;
  g_auto (GfPoint) point = { NULL };

  gf_point_init (&point, fit->n, fit->parameters);
  if (objective == NULL || !gf_marginal_evaluate_closely (objective, &point))
    return FALSE;
  *log_likelihood = point.value;
  for (gsize i = 0; i < fit->response->n_rows; i++)
    means[i] = NAN;
  return TRUE;
}

const GfKind gf_kind_grouped_ordinal = {
  .takes = takes,
  .traits = GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .clauses = 1 << GF_CLAUSE_EXPECT,
  .prepare = prepare,
  .clear_structure = gf_groupings_clear,
  .pose = pose,
  .conclude = conclude,
  .free_results = g_free,
  .predict = gf_categorical_predict,
  .draw = draw,
  .find_variance_error = gf_grouped_find_variance_error,
  .score_unseen = score_unseen,
  .absorb = gf_grouped_absorb,
  .find_absorbed_shares = gf_grouped_find_absorbed_shares,
  .fill_rows = gf_categorical_fill_rows,
};
