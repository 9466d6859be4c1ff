/* The models that a curve is compared with, and whether one curve lies inside another. */
#pragma once

#include "model/fit/gf-fit.h"

/* Whether @small is @large with some parameters held or shared. Either may have no curve. */
gboolean gf_spec_contains_curve (const GfSpec *large, const GfSpec *small);

/* The same curve with one separate @parameter shared between the groups; with -1, all of them. */
GfSpec *gf_spec_new_shared (const GfSpec *spec, int parameter);

/* The number column along which the fit could take other curves: the only one that its mean reads,
 * beside at most one category. Or NULL. */
const GfColumn *gf_fit_get_curve_column (const GfFit *fit);

/* The GfSpec of each named curve that the column's values allow. */
GPtrArray *gf_candidates_list_named_curves (const GfFit *fit);

/* Those, and its own formula, a line, polynomials and splines. */
GPtrArray *gf_candidates_list_curves (const GfFit *fit);
