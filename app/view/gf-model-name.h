/* Short names that tell models apart, for legends, axes and headings. */
#pragma once

#include "view/gf-view.h"

/* The user's name for it. Without one, it says only what sets @model, which is one of @models,
 * apart from the others: "age + lwt", "Poisson", or with many terms, "A − smoke". */
char *gf_model_dup_name (const GfViewModel *model, const GfViewModel *models, guint n_models);

/* The stretch of a model @text in which it differs from the texts of @others; or NULL if it has
 * nothing that they lack. For models that would otherwise look alike. */
char *gf_model_text_dup_difference (const char *text, const GPtrArray *others);

/* The name after its letter: "B: Poisson". */
char *gf_model_dup_legend (const GfViewModel *model, const GfViewModel *models, guint n_models);
