/* The score test of one more variance component, in a fit whose rows are dependent already. */
#pragma once

#include "assess/diagnostics/gf-score-test-private.h"

typedef struct
{
  const guint32 *of_row;
  guint n_groups;       /* Some may be empty. */
  const double *column; /* Whose effect would vary between the groups; NULL for an intercept. */
} GfComponent;

/* For the subject's fit, or its whole. The statistic is the ratio of the groups' variance to what
 * the model expects of them. */
GfScoreResult gf_checked_fit_test_component (GfCheckedFit *self, const GfFit *fit,
                                             const GfComponent *component);
