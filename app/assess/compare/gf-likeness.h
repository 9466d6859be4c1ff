/* Which models describe the same thing, so that their measures can be set against each other.
 * Reasons are static, translated sentences. */
#pragma once

#include "assess/fit/gf-measure.h"

/* Why the likelihoods of two fits cannot be compared, or NULL if they can. */
const char *gf_fits_check_comparable (const GfFit *a, const GfFit *b);

/* Why two fits do not model the very same numbers (rows, transform, event, trials, weights and
 * frequencies), or NULL if they do. */
const char *gf_fits_check_same_response (const GfFit *a, const GfFit *b);

/* Whether both predict the same column on the same rows, once any transform is undone. */
gboolean gf_fits_share_subject (const GfFit *a, const GfFit *b);

/* Whether a measure with this basis can be ranked between them. */
gboolean gf_fits_share_basis (const GfFit *a, const GfFit *b, GfBasis basis);

/* Whether the response is a column, or a transform of one that loses nothing on these rows. */
gboolean gf_fit_keeps_response (const GfFit *fit);
