/* What a fit makes of rows that it never saw and whose response is known. */
#pragma once

#include "model/fit/gf-fit.h"

/* With random effects, each row is taken to be from new groups, whose effects are averaged over. */
typedef struct
{
  GfResponse *response;  /* With the event and the levels of the fit's own. */
  double *means;         /* NAN where there is no prediction. For a level, its chance. */
  double *log_densities; /* Of each row alone, without the Jacobian; NAN for a quasi family. */
} GfScoredRows;

/* Refuses a response that the model does not allow. */
GfScoredRows *gf_scored_rows_new (const GfFit *fit, const GfSample *sample, GfProgress *progress,
                                  GError **error);
void gf_scored_rows_free (GfScoredRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfScoredRows, gf_scored_rows_free)
