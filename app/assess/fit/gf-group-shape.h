/* Whether the groups' effects look as if they came from a normal distribution. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "model/fit/gf-dependence.h"

/* Of all the fit's random effects, the one that looks least normal. */
typedef struct
{
  const GfRandomEffects *random; /* NULL if none has groups enough, and a spread. */
  guint effect;
  GfTestResult result;
  double scores[]; /* Each group's effect, over the spread that such a prediction should have. */
} GfGroupShape;

/* Lent by the fit. */
const GfGroupShape *gf_fit_get_group_shape (const GfFit *fit, GfProgress *progress, GError **error);
