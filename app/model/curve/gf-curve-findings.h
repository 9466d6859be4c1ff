#pragma once

#include "model/fit/gf-fit-private.h"

/* Adds the finding "undetermined" if the data set no limit to some parameter of the fit's curve. */
gboolean gf_curve_explain_open_ends (GfFit *fit, GfProgress *progress, GError **error);
