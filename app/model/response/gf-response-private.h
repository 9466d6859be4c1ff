#pragma once

#include "model/response/gf-response.h"

/* A copy with another @y or other frequencies; NULL keeps them. A new @y is exact. Nothing is
 * checked. */
GfResponse *gf_response_new_changed (const GfResponse *original, const GfSpec *spec,
                                     const GfSample *sample, const double *y, const double *freq,
                                     GError **error);

/* The response of other rows, coded as in @original. It need not vary. */
GfResponse *gf_response_new_like (const GfResponse *original, const GfSpec *spec,
                                  const GfSample *sample, GfProgress *progress, GError **error);

/* Sets y_bytes to each row's position among the @levels, which end with NULL. */
gboolean gf_response_match_levels (GfResponse *self, const char *const *levels, const GfSpec *spec,
                                   const GfSample *sample, GfProgress *progress, GError **error);

/* Sets y_bytes, the event and the non-event of a binomial response that has no trials. */
gboolean gf_response_read_events (GfResponse *self, const GfSpec *spec, const GfSample *sample,
                                  GfProgress *progress, GError **error);

/* Whether the model text or the response's column marks any values as bounds. */
gboolean gf_response_may_have_bounds (const GfSpec *spec, const GfSample *sample);

/* Sets y_bytes; and unless every row is exact, @bounds to the lower ends followed by the upper. */
gboolean gf_response_read_bounds (GfResponse *self, GBytes **bounds, const GfSpec *spec,
                                  const GfSample *sample, GfProgress *progress, GError **error);

/* Sets y_bytes, the levels and any shares. */
gboolean gf_response_read_levels (GfResponse *self, const GfSpec *spec, const GfSample *sample,
                                  GfProgress *progress, GError **error);

void gf_response_refuse_constant (const GfSpec *spec, const char *value, GError **error);

/* Refuses cells that are only bounds, unless the family takes them. */
gboolean gf_response_check_bounded_cells (const GfSpec *spec, const GfSample *sample,
                                          GError **error);

/* One row for each value, with its frequency; @positions gets the guint32 row where each first
 * occurs. NULL unless the rows are small whole numbers, exact and without weights of any kind. */
GfResponse *gf_response_new_tally (const GfResponse *original, GArray *positions);
