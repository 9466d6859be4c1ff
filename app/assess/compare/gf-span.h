/* Whether one model's columns lie within another's, whatever their terms are called. */
#pragma once

#include "model/fit/gf-fit.h"

/* Sets @contains to whether @outer can make every linear predictor for @part that @inner can,
 * offsets included. Both are fitted on the same rows; a part without a design is a constant. */
gboolean gf_fit_spans (const GfFit *outer, const GfFit *inner, GfPart part, gboolean *contains,
                       GfProgress *progress, GError **error);
