/* Ordinary models to set beside a given one. Each list holds GfSpec, and owns them. */
#pragma once

#include "model/fit/gf-fit.h"

GPtrArray *gf_candidates_list_null (const GfSpec *spec);

/* The model with @column as a polynomial of each degree from 1 to @degree. */
GPtrArray *gf_candidates_list_polynomials (const GfSpec *spec, const char *column, guint degree);

/* The same terms in every family, its own too, that can take the response on these rows and whose
 * likelihood compares with its own: all are densities, or all are probabilities. */
GPtrArray *gf_candidates_list_families (const GfFit *fit, GfProgress *progress, GError **error);
