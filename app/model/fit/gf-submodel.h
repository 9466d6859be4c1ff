/* What a search needs to fit many models that have only some of a fit's terms. */
#pragma once

#include "model/fit/gf-fit.h"

/* Fits @spec, which differs only in its terms, to the same response and frequencies. Like
 * gf_fit_new_trial (), it gives up after more work than any maximum needs. */
GfFit *gf_fit_refit_terms (const GfFit *self, GfSpec *spec, GfProgress *progress, GError **error);

/* For least squares: the weighted products of every named column of the mean, aliased or not, and
 * last of the response less its offset. They are centred and scaled as far as the terms allow. */
double *gf_fit_dup_cross_products (const GfFit *self, GfProgress *progress, GError **error);

/* Roughly the rows that the passes of the fitting visited, with wide rows counting for more. */
double gf_fit_get_work (const GfFit *self);
