/* The clause "errors ar1 (time | series)". As in gf-spec-edit.h, an edit changes the spec in place
 * and cannot fail. */
#pragma once

#include "model/spec/gf-spec.h"

/* Makes the errors serially correlated. Each column may be NULL, and may stay a predictor. */
void gf_spec_set_serial (GfSpec *self, const char *time, const char *series);
void gf_spec_clear_serial (GfSpec *self);

/* Whether both have the same time and series, or neither has serial errors. */
gboolean gf_spec_shares_serial (const GfSpec *self, const GfSpec *other);

/* Appends the clause, if there is one. */
void gf_spec_write_serial (const GfSpec *self, GString *out);

/* Refuses serial errors or survey weights in a model that cannot have them. */
gboolean gf_spec_check_serial (const GfSpec *self, GError **error);
gboolean gf_spec_check_sampling (const GfSpec *self, GError **error);

/* Reads @clause, a call of "errors". */
gboolean gf_spec_read_serial (GfSpec *self, const GfSyntax *clause, const GfTable *table,
                              GError **error);
