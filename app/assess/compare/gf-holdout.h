/* Validation: how well models predict rows that none of them was fitted on. */
#pragma once

#include "assess/compare/gf-score.h"
#include "assess/fit/gf-test-result.h"
#include "base/gf-limits.h"
#include "model/fit/gf-scored-rows.h"

typedef struct
{
  char *refusal; /* Why the model cannot be scored on these rows; or NULL, and the rest is set. */
  GfScoredRows *rows;
  GfLoss training, loss;
  gboolean has_own_units; /* As in a GfValidation. */

  /* Of a binomial model: why the rows do not count as independent trials, for intervals and tests;
   * or NULL, and what DeLong's method needs. */
  const char *uncertain;
  double *placements;
  double auc_se;
} GfHoldoutModel;

typedef struct
{
  GfSample *sample;      /* The rows that every model can score; NULL if no model can. */
  gsize n_unpredictable; /* Complete, but left out for a level that some model never saw. */
  guint n_models;
  GfHoldoutModel models[GF_MAX_MODELS];
} GfHoldout;

/* Scores the rows of @table that pass @where and are not @excluded; either may be NULL. */
GfHoldout *gf_holdout_new (const GfFit *const *fits, guint n_fits, GfTable *table,
                           const GfExpr *where, const GfRowSet *excluded, GfProgress *progress,
                           GError **error);
void gf_holdout_free (GfHoldout *self);

/* DeLong's test that two models of one response have the same AUC, which needs the placements of
 * both. Also gives the standard error of the difference. */
GfTestResult gf_holdout_compare_aucs (const GfHoldout *self, guint a, guint b, double *se);

/* Hosmer and Lemeshow's test, for a model with risks. As nothing was fitted to these rows, it has a
 * degree of freedom for each group. */
GfTestResult gf_holdout_test_groups (const GfHoldout *self, guint i, guint n_groups);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfHoldout, gf_holdout_free)
