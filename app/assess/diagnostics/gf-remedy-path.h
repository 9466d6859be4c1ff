/* Where a model ends if its first remedy is taken, again and again. */
#pragma once

#include "base/gf-options.h"
#include "model/fit/gf-fit.h"

typedef struct
{
  GfFinding *finding; /* What the remedy answers. */
  GfFit *fit;         /* The remedy. */
  double aic_drop;    /* NAN if it does not compare with the model before. */
} GfRemedyStep;

typedef struct
{
  GArray *steps;       /* GfRemedyStep; empty if the model has no remedy. */
  GPtrArray *findings; /* Those of the last model. */
} GfRemedyPath;

/* Whether to follow the remedies of each model that is shown. */
extern const GfParam gf_param_follow_remedies;

/* The first of @findings that has a remedy, or NULL. */
GfFinding *gf_findings_find_remedy (const GPtrArray *findings);

/* Every model is fitted to the rows of @fit. Reads gf_param_seed. */
GfRemedyPath *gf_remedy_path_new (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                                  GError **error);
void gf_remedy_path_free (GfRemedyPath *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRemedyPath, gf_remedy_path_free)
