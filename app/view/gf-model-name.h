/* Short names that tell models apart, for legends, axes and headings. */
#pragma once

#include "view/gf-view.h"

/* Says only what sets @model, which is one of @models, apart from the others: "age + lwt",
 * "Poisson", or with many terms, "A − smoke". */
char *gf_model_dup_name (const GfViewModel *model, const GfViewModel *models, guint n_models);

/* The same after its letter: "B: Poisson". */
char *gf_model_dup_legend (const GfViewModel *model, const GfViewModel *models, guint n_models);
