/* Plots of made-up numbers that between them use every mark and every scale. */
#pragma once

#include "plot/gf-plot.h"

/* All but the densest, as GfPlot. */
GPtrArray *gf_samples_new (void);

/* A noisy line of @n points with one far above it, in the last row; coloured by @n_levels. */
GfPlot *gf_sample_cloud_new (gsize n, guint n_levels);

GfPlot *gf_sample_doses_new (void);
GfPlot *gf_sample_mosaic_new (void);
GfPlot *gf_sample_steps_new (void);
