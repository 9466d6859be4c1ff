/* A measure in a document. */
#pragma once

#include "assess/fit/gf-measure.h"
#include "view/gf-view.h"

/* @value in the measure's notation; if it is NAN, undefined with the reason. */
GfCell gf_measure_view_get_cell (const GfMeasure *measure, const GfFit *fit, double value);

/* Gives @node the measure's explanation and formula, and returns it. @fit may be NULL. */
GfNode *gf_measure_view_explain (GfNode *node, const GfMeasure *measure, const GfFit *fit,
                                 double value);
