/* What a fit knows about rows that are not independent. All is lent by the fit. */
#pragma once

#include "model/fit/gf-fit.h"
#include "model/random/gf-groups.h"

/* The rows that stay together in folds and subsamples; NULL if the rows are independent. Where
 * groupings are crossed no rows are independent of the rest, and these are the groups of one. */
const GfGroups *gf_fit_get_clusters (const GfFit *self);

/* Takes from a @column over the rows what the dependence would absorb, so that W times it is V⁻¹
 * times the column that was given. W is the working weights times the frequencies, and V the
 * marginal covariance that goes with them. It does nothing if the rows are independent. */
gboolean gf_fit_absorb (const GfFit *self, double *column, GfProgress *progress, GError **error);

/* Each row's leverage on the groups' effects, for all its copies. The fit must be GF_FIT_GROUPED.
 */
const double *gf_fit_get_absorbed_shares (const GfFit *self, GfProgress *progress, GError **error);

/* What varies between the groups of one grouping, on the scale of the linear predictor. */
typedef struct
{
  GfGroups groups;
  const char *name;
  const char *within; /* The finest grouping that it is nested in, or NULL. */
  const char *across; /* The first that it is crossed with, or NULL. */

  guint n_effects;
  const char *const *names; /* NULL for the intercept. */
  guint *blocks;            /* Effects of different blocks are uncorrelated by design. */
  double *covariance;       /* n_effects x n_effects */
  double variance;          /* What it adds to a row's linear predictor, averaged over the rows. */

  double *effects;    /* n_groups x n_effects: the conditional modes, */
  double *errors;     /* and their conditional standard deviations. */
  GPtrArray *designs; /* GfDesign, whose named columns the effects multiply. */
} GfRandomEffects;

/* In the order of the model text; NULL past the last. */
const GfRandomEffects *gf_fit_get_random_effects (const GfFit *self, guint index);
void gf_random_effects_free (GfRandomEffects *self);

/* What the effects multiply in each row of @table, n_rows x n_effects. Handed over. */
double *gf_random_effects_find_columns (const GfRandomEffects *self, const GfTable *table,
                                        GfProgress *progress, GError **error);

/* The groups' share of each row's linear predictor; NULL without random effects. */
const double *gf_fit_get_random_eta (const GfFit *self);

/* The variance that new groups add to the linear predictor of each row of @table. Where the table
 * does not say, it is the average over the rows that were fitted. Handed over. */
double *gf_fit_predict_group_variances (const GfFit *self, const GfTable *table,
                                        GfProgress *progress, GError **error);

/* What the groups that all of these @rows share would add to the linear predictor of each row of
 * @table. Handed over. */
double *gf_fit_predict_group_effects (const GfFit *self, const guint32 *rows, gsize n_rows,
                                      const GfTable *table, GfProgress *progress, GError **error);

/* Given the @predictions for the rows of @table, appends to @means the mean of each with the
 * effects of those of its groups that were fitted, or NAN if none was. If no row has any, it
 * appends none. */
gboolean gf_fit_predict_in_groups (const GfFit *self, const GfTable *table,
                                   const GArray *predictions, GArray *means, GfProgress *progress,
                                   GError **error);

/* How many more things vary between groups in @self than in @smaller, a fit of the same rows; or -1
 * if the random effects of @smaller are no special case of its own. */
int gf_fit_count_added_effects (const GfFit *self, const GfFit *smaller);
