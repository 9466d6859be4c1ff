/* Rows that lie too far from a model for chance, allowing for the number of rows. */
#pragma once

#include "assess/diagnostics/gf-row-diagnostics-private.h"

typedef struct
{
  guint32 position;
  double p, cook;
  double shift;   /* How far it moves the estimates, in standard errors. */
  double removed; /* About what leaving it out takes from the deviance. */
} GfOutlier;

/* Both return GfOutlier, by falling Cook's distance. The first tests each row against all the
 * others. The second refits to find a few unusual rows that hide one another by pulling the model
 * their way; it returns two or more, or none. */
GArray *gf_outliers_list (const GfRowDiagnostics *rows, double alpha);
GArray *gf_outliers_list_masked (const GfRowDiagnostics *rows, double alpha, GfProgress *progress);
