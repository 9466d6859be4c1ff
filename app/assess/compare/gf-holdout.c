#include "assess/compare/gf-holdout.h"

#include "base/gf-memory.h"

#include <glib/gi18n.h>
#include <math.h>

/* Returns FALSE if the @failure is no fault of the model or the rows, and so ends the whole. */
static gboolean
refuse (GfHoldoutModel *model, GError *failure, GError **error)
{
  if (failure->domain != GF_ERROR || failure->code == GF_ERROR_LIMIT)
    {
      g_propagate_error (error, failure);
      return FALSE;
    }
  model->refusal = g_strdup (failure->message);
  g_error_free (failure);
  return TRUE;
}

/* Scores every model that has not been refused. */
static gboolean
predict_all (GfHoldout *self, const GfFit *const *fits, GfProgress *progress, GError **error)
{
  for (guint i = 0; i < self->n_models; i++)
    {
      GfHoldoutModel *model = &self->models[i];
      GError *failure = NULL;

      g_clear_pointer (&model->rows, gf_scored_rows_free);
      if (model->refusal == NULL
          && !(model->rows = gf_scored_rows_new (fits[i], self->sample, progress, &failure))
          && !refuse (model, failure, error))
        return FALSE;
      gf_progress_set_fraction (progress, (i + 1.0) / self->n_models);
    }
  return TRUE;
}

static gboolean
drop_unpredictable (GfHoldout *self, const GfFit *const *fits, GfProgress *progress, GError **error)
{
  g_autoptr (GfSample) complete = gf_sample_ref (self->sample);
  gsize n = gf_sample_get_n_rows (complete), n_kept = 0;
  g_autofree guint32 *kept = gf_memory_new (guint32, n, error);

  if (kept == NULL)
    return FALSE;
  for (gsize row = 0; row < n; row++)
    {
      gboolean is_known = TRUE;

      for (guint i = 0; i < self->n_models; i++)
        is_known &= self->models[i].rows == NULL || !isnan (self->models[i].rows->means[row]);
      if (is_known)
        kept[n_kept++] = row;
    }
  if ((self->n_unpredictable = n - n_kept) == 0)
    return TRUE;
  if (n_kept == 0)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("None of these rows can be predicted: each has a category, or a "
                              "combination, that the fitted rows lack."));
      return FALSE;
    }
  gf_sample_unref (self->sample);
  self->sample = gf_sample_new_subset (complete, kept, n_kept);
  return predict_all (self, fits, progress, error);
}

static const char *
find_uncertainty (const GfFit *fit)
{
  if (gf_fit_is (fit, GF_FIT_SAMPLED))
    return _ ("These intervals and tests would not allow for survey weights.");
  if (!gf_fit_has (fit, GF_TRAIT_INDEPENDENT)
      || (!gf_fit_has (fit, GF_TRAIT_FIXED_DISPERSION) && gf_fit_get_response (fit)->event == NULL))
    return _ ("Intervals and tests need trials that are independent, which this model denies.");
  return NULL;
}

static gboolean
judge (GfHoldoutModel *model, const GfFit *fit, const GfSample *sample, GfProgress *progress,
       GError **error)
{
  const GfScoredRows *rows = model->rows;
  g_autoptr (GfScorer) scorer = gf_scorer_new (fit, sample, rows->response);
  g_auto (GfScore) score = { 0 };

  for (gsize i = 0; i < rows->response->n_rows; i++)
    gf_scorer_add_row (scorer, i, gf_response_get_freq (rows->response, i), rows->means[i],
                       rows->log_densities[i], &score);
  model->has_own_units = gf_scorer_has_own_units (scorer);
  if (!gf_scorer_find_loss (scorer, &score, &model->loss, progress, error)
      || !gf_fit_find_training_loss (fit, &model->training, progress, error))
    return FALSE;

  model->auc_se = NAN;
  if (model->loss.risks == NULL || (model->uncertain = find_uncertainty (fit)) != NULL)
    return TRUE;
  if (!(model->placements =
            gf_risks_find_placements (rows->response, rows->means, progress, error)))
    return FALSE;
  model->auc_se = gf_risks_get_delong_error (rows->response, model->placements, NULL);
  return TRUE;
}

GfHoldout *
gf_holdout_new (const GfFit *const *fits, guint n_fits, GfTable *table, const GfExpr *where,
                const GfRowSet *excluded, GfProgress *progress, GError **error)
{
  g_autoptr (GfHoldout) self = g_new0 (GfHoldout, 1);
  GfSpec *specs[GF_MAX_MODELS];
  guint n_specs = 0;

  self->n_models = n_fits;
  for (guint i = 0; i < n_fits; i++)
    {
      GError *failure = NULL;
      GfSpec *spec = specs[n_specs] = gf_fit_get_spec (fits[i]);
      g_autoptr (GfSample) own =
          gf_sample_new (table, &spec, 1, where, excluded, progress, &failure);

      if (own == NULL && !refuse (&self->models[i], failure, error))
        return NULL;
      n_specs += own != NULL;
    }
  if (n_specs > 0
      && (!(self->sample = gf_sample_new (table, specs, n_specs, where, excluded, progress, error))
          || !predict_all (self, fits, progress, error)
          || !drop_unpredictable (self, fits, progress, error)))
    return NULL;

  n_specs = 0;
  for (guint i = 0; i < n_fits; i++)
    if (self->models[i].rows != NULL)
      {
        if (!judge (&self->models[i], fits[i], self->sample, progress, error))
          return NULL;
        n_specs++;
      }
  if (n_specs == 0)
    g_clear_pointer (&self->sample, gf_sample_unref);
  return g_steal_pointer (&self);
}

void
gf_holdout_free (GfHoldout *self)
{
  for (GfHoldoutModel *model = self->models; model < self->models + self->n_models; model++)
    {
      g_free (model->refusal);
      g_clear_pointer (&model->rows, gf_scored_rows_free);
      gf_loss_clear (&model->loss);
      g_free (model->placements);
    }
  g_clear_pointer (&self->sample, gf_sample_unref);
  g_free (self);
}

GfTestResult
gf_holdout_compare_aucs (const GfHoldout *self, guint a, guint b, double *se)
{
  const GfHoldoutModel *first = &self->models[a], *second = &self->models[b];

  *se = gf_risks_get_delong_error (first->rows->response, first->placements, second->placements);
  if (isnan (*se))
    return gf_test_result_withheld (_ ("It needs at least two events and two non-events."));
  return *se > 1e-12 ? gf_test_result_normal ((first->loss.auc - second->loss.auc) / *se)
                     : gf_test_result_withheld (_ ("The two rank these rows alike."));
}

GfTestResult
gf_holdout_test_groups (const GfHoldout *self, guint i, guint n_groups)
{
  g_autoptr (GArray) groups = gf_risks_list_groups (self->models[i].loss.risks, n_groups);
  double statistic = 0;

  if (self->models[i].uncertain != NULL)
    return gf_test_result_withheld (self->models[i].uncertain);
  for (guint g = 0; g < groups->len; g++)
    statistic += g_array_index (groups, GfRiskGroup, g).contribution;
  return gf_test_result_chi_square (statistic, groups->len);
}
