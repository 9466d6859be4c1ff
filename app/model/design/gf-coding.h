#pragma once

#include "model/design/gf-encoding.h"

/* Learns one variable's levels, knots, centre and scale from the rows of @frame. */
gboolean gf_coding_learn (GfCoding *self, GfFrameColumn *values, const GfModelFrame *frame,
                          const GfSample *sample, const double *freq, GfProgress *progress,
                          GError **error);

/* Maps the levels of @values, from another table, to those learnt. */
gboolean gf_coding_adopt (const GfCoding *self, GfFrameColumn *values, GError **error);

void gf_coding_clear (GfCoding *self);
