#pragma once

#include "model/likelihood/gf-likelihood.h"
#include "model/maximise/gf-newton.h"

/* Its members as an objective. */
gboolean gf_likelihood_evaluate (GfObjective *objective, GfWant want, GfPoint *point);
gboolean gf_likelihood_evaluate_many (GfObjective *objective, GfPoint *const *points,
                                      guint n_points);
gboolean gf_likelihood_find_divergence (GfObjective *objective, const double *step, guint n,
                                        GfDivergence *out);
GfClimb gf_likelihood_search (GfObjective *objective, GfMaximum *maximum, gboolean is_warm);

/* Adds a penalty to @point, given each row's derivative by the mean's linear predictor and, unless
 * NULL, its information. */
gboolean gf_likelihood_add_penalty (const GfLikelihood *self, const double *pulls,
                                    const double *weights, GfPoint *point);

/* The distance of the row nearest a bound, as gf_likelihood_get_slack () gives it. */
double gf_likelihood_find_least_slack (const GfLikelihood *self);

/* Climbs afresh, by way of objectives that keep the linear predictors off their bounds. */
GfClimb gf_barrier_search (GfLikelihood *rows, GfMaximum *maximum);
