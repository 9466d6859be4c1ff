/* The likelihood with the groups' effects integrated out: exactly for Gaussian rows, by quadrature
 * for one random intercept, and else by Laplace's approximation. It knows no family. It is built on
 * any objective that honours a GfRowAccess and whose first block holds the coefficients of a
 * design, and it adds the cells of Λ as its last block. */
#pragma once

#include "model/maximise/gf-objective.h"
#include "model/random/gf-blocked.h"

typedef enum
{
  GF_INTEGRAL_EXACT,
  GF_INTEGRAL_RESTRICTED, /* Exact, and over the coefficients too: REML. */
  GF_INTEGRAL_QUADRATURE,
  GF_INTEGRAL_LAPLACE,
} GfIntegral;

/* Takes @rows over, and leaves its linear predictors with the most likely effects in them. */
GfObjective *gf_marginal_new (GfObjective *rows, const GfDesign *design,
                              const GfGroupings *groupings, GfIntegral integral);

/* Turns an exact likelihood into the restricted one. */
void gf_marginal_restrict (GfObjective *objective);

/* Says that only the height of the maximum will be read, which takes fewer steps than its place. */
void gf_marginal_want_value (GfObjective *objective);

/* Leaves the rows and the effects at the modes for these @parameters, to the last digit. */
gboolean gf_marginal_rest (GfObjective *objective, double *parameters);

/* Of quadrature; 0 without it. */
guint gf_marginal_get_n_nodes (const GfObjective *objective);
void gf_marginal_set_n_nodes (GfObjective *objective, guint n_nodes);

/* With as many nodes as settle the value's eighth digit. */
gboolean gf_marginal_evaluate_closely (GfObjective *objective, GfPoint *point);

/* As at the last point evaluated: the most likely u; the inverse of the information about it; and
 * the average information about the parameters, whose first block is X' V⁻¹ X. */
const double *gf_marginal_get_modes (const GfObjective *objective);
const GfBlocked *gf_marginal_get_blocked (const GfObjective *objective);
const double *gf_marginal_get_average_information (const GfObjective *objective);

/* Differences the gradient by the parameters from @first on, to put the observed information in
 * their rows and columns at @point, which must be the last evaluated. */
gboolean gf_marginal_differentiate (GfObjective *objective, GfPoint *point, guint first);

/* At the last point evaluated with its information: the derivative of the average information about
 * the leading @n_coefficients, which include any thresholds, by each later parameter. It is 0 for a
 * zero part or a shape, which few groups leave in no doubt. Handed over. */
double *gf_marginal_find_slopes (GfObjective *objective, guint *n_coefficients);

/* Whether the cell of Λ that is parameter @j cannot be told from 0, near the last point evaluated.
 */
gboolean gf_marginal_is_zero (const GfObjective *objective, const double *parameters, gsize j);

/* The grouping that leaves nothing to chance at @point, so that there is no maximum; or NULL. */
const GfGrouping *gf_marginal_find_unbounded (GfObjective *objective, const GfPoint *point);

/* The mean that a linear predictor gives on average, when a normal effect is added to it: replaces
 * each of the @n in @eta, given the effect's variance there. */
void gf_quadrature_average_means (const GfLink *link, const double *variances, double *eta,
                                  gsize n);
