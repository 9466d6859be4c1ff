#pragma once

#include "assess/fit/gf-time-order.h"

/* The correlation, about 0, of the @values that are @lag rows apart in a series. They go by
 * position in the sample. */
double gf_series_correlate (const GfSeries *series, const double *values, guint lag,
                            double *n_pairs);
