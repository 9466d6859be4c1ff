/* A model with no predictors is one distribution. Its parameters, quantiles and chances are those
 * of maximum likelihood, and their intervals allow for every parameter that was estimated. */
#pragma once

#include "model/family/gf-parameters.h"
#include "model/fit/gf-coefficients.h"

/* Whether every part is a constant, in a family that names its parameters. */
gboolean gf_spec_is_constant (const GfSpec *spec);

/* That, and its rows are independent: such a model can hold its parameters. */
gboolean gf_spec_is_distribution (const GfSpec *spec);

/* That, and every row is a number from the same distribution. An event or not is a category. */
gboolean gf_fit_is_distribution (const GfFit *fit);

/* What turns the response into the count that people know: the trials if binomial, else 1. */
double gf_fit_get_count_unit (const GfFit *fit);

typedef struct _GfDistribution GfDistribution;

/* For a converged fit that is one distribution and is not perfect. The fit must outlive it, and so
 * must @progress. Use it on one thread. */
GfDistribution *gf_distribution_new (const GfFit *fit, double level, GfProgress *progress,
                                     GError **error);
void gf_distribution_free (GfDistribution *self);

const GfOutcome *gf_distribution_get_outcome (const GfDistribution *self);

/* These give the estimate, se, lower and upper; the last three are NAN if nothing moves it. */
GfCoefficient gf_distribution_get_parameter (GfDistribution *self, const GfFamilyParameter *which);
GfCoefficient gf_distribution_get_mean (GfDistribution *self);

/* This one has no se. */
GfCoefficient gf_distribution_get_quantile (GfDistribution *self, double p);

/* Of a value above @y, or of one that is at most @y. */
GfCoefficient gf_distribution_get_chance (GfDistribution *self, double y, GfTail tail);

/* From now on the intervals take no pass over the rows, as suits the many of a band. */
void gf_distribution_use_wald (GfDistribution *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfDistribution, gf_distribution_free)
