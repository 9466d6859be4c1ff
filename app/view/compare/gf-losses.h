/* The models' errors on rows held out, by cross-validation or for validation, as rows of a table.
 */
#pragma once

#include "assess/compare/gf-score.h"
#include "view/compare/gf-compare-private.h"

typedef enum
{
  GF_LOSS_RMSE,
  GF_LOSS_CROSS_ENTROPY,
  GF_LOSS_AUC,
  GF_LOSS_BRIER,
  GF_LOSS_SLOPE,
  GF_LOSS_INTERCEPT,
  GF_N_LOSSES,
} GfLossKind;

/* All is lent. */
typedef struct
{
  GfLoss training, held_out;
  gboolean has_own_units;
  const char *failure; /* Why there is no held-out loss, or NULL. */
  const char *groups;  /* The grouping that was held out whole, or NULL. */

  double reach; /* Of an interval, in standard errors; 0 for no intervals. */
  double auc_se;
  const char *uncertain; /* Why there are none, or NULL. */
} GfModelLosses;

typedef struct
{
  GfCompared compared;
  GfModelLosses of[GF_MAX_MODELS];
} GfLosses;

/* Translated: "RMSE", and "RMSE, held out". */
const char *gf_loss_get_title (GfLossKind kind);
const char *gf_loss_get_held_out_title (GfLossKind kind);

double gf_loss_get (const GfLoss *loss, GfLossKind kind);

/* The first that some model has: levels and bounds have no RMSE. */
GfLossKind gf_losses_find_first (const GfLosses *self);

GfStandings gf_losses_rank (const GfLosses *self, GfLossKind kind);

/* Why model @i's @value is not a finite number; NULL if it is. */
const char *gf_losses_explain (const GfLosses *self, guint i, GfLossKind kind, double value);

/* To a table with a column for each model: the held-out losses that rank, with no keys; or every
 * loss beside its training twin, with notes. */
void gf_losses_add_headlines (const GfLosses *self, GfNode *table);
void gf_losses_add_rows (const GfLosses *self, GfNode *table);

/* Lists the models that have held-out risks, and the risks. Returns how many there are. */
guint gf_losses_list_risks (const GfLosses *self, GfViewModel *models, const GfRisks **risks);
