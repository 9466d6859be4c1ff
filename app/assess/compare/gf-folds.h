/* Deals the rows of a fit into folds. A row with a frequency is dealt copy by copy, just as the
 * repeated rows would be. */
#pragma once

#include "model/fit/gf-dependence.h"

typedef enum
{
  GF_FOLDS_RANDOM,
  GF_FOLDS_STRATIFIED, /* Each fold has its share of both values of the response. */
  GF_FOLDS_GROUPS,     /* Whole groups, at random. */
  GF_FOLDS_SINGLE,     /* Leave one out. */
  GF_FOLDS_COLUMN,
} GfFoldsKind;

typedef struct
{
  double n_folds; /* As many as there are rows or groups, or more, leaves one out at a time. */
  guint64 seed;
  const char *column;     /* Names each row's fold; or NULL. */
  const GfGroups *groups; /* Stay whole; or NULL. */
} GfFoldsPlan;

typedef struct _GfFolds GfFolds;

/* Refuses a column that does not give every row a fold, and a plan with fewer than two folds. */
GfFolds *gf_folds_new (const GfFit *fit, const GfFoldsPlan *plan, GError **error);
void gf_folds_free (GfFolds *self);

GfFoldsKind gf_folds_get_kind (const GfFolds *self);

/* With GF_FOLDS_SINGLE this counts copies, and there is nothing to deal. */
double gf_folds_get_count (const GfFolds *self);

/* Writes how many copies of each row the next fold holds. */
void gf_folds_deal (GfFolds *self, double *held);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfFolds, gf_folds_free)
