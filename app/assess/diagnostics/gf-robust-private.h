/* Distances from a fit that a minority of the rows cannot pull their way. */
#pragma once

#include "assess/diagnostics/gf-row-diagnostics-private.h"

/* For each row, about a standard normal's size if the row is sound. Handed over. */
double *gf_robust_distances_new (const GfRowDiagnostics *rows, GfProgress *progress,
                                 GError **error);
