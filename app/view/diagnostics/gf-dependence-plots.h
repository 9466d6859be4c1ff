/* Plots of how the rows of the context's model hang together. */
#pragma once

#include "view/diagnostics/gf-residual-plots.h"

gboolean gf_dependence_plot_exists (const char *kind);

/* Of the @kind that a finding or a test names. "slopes" and "subgroups" need their @finding. */
GfPlot *gf_dependence_plot_new (const GfViewContext *context, const char *kind, const char *id,
                                const GfFinding *finding, GError **error);
