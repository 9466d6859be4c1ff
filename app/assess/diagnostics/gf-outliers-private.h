/* Rows that lie too far from a model for chance, allowing for the number of rows. They are found
 * from a robust fit, so that several cannot hide one another. */
#pragma once

#include "assess/diagnostics/gf-row-diagnostics-private.h"

typedef struct
{
  GArray *positions; /* guint32, the farthest first; may be empty. */
  double p;          /* That chance would put any so far out. */
  double shift;      /* How far they move the estimates, in standard errors. */
  double removed;    /* What they add to the deviance. */

  /* The model without them; or if there are none, without a row that alone decides the estimates.
   * NULL if nothing is left out, as when they are only the end of a long tail. */
  GfFit *rest;
} GfOutliers;

GfOutliers *gf_outliers_new (const GfFit *fit, double alpha, GfProgress *progress, GError **error);
void gf_outliers_free (GfOutliers *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfOutliers, gf_outliers_free)
