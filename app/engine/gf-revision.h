/* Edits that change the table, and what the rest of the recipe must do to follow them. */
#pragma once

#include "engine/gf-run.h"

typedef enum
{
  GF_REVISION_ADD_STEPS, /* Those of table/steps/gf-step.h, or reading choices. */
  GF_REVISION_REMOVE_STEP,
  GF_REVISION_SET_IMPORT,
  GF_REVISION_SET_SOURCE,
} GfRevisionKind;

typedef struct
{
  GfRevisionKind kind;
  GStrv steps; /* Those to add, or the one to remove. */
  guint index; /* Of the step to remove. */
  GfOptions *import;
  GfSource *source;
} GfRevision;

/* The revised recipe, whose table is in the cache; or a refusal if that table cannot be made.
 *
 * Models and the filter follow a renamed column or level. Exclusions and corrections name rows by
 * number: they follow their rows through stacking, and are dropped if the file now has other rows
 * there. @notice, which may be NULL, then says so. */
GfRecipe *gf_revise (GfCache *cache, GfRecipe *recipe, const GfRevision *revision, char **notice,
                     GfProgress *progress, GError **error);

/* A copy of @recipe with the models of @from, and the steps that they need; or NULL if its table
 * lacks some column of theirs. */
GfRecipe *gf_revision_adopt_models (GfCache *cache, GfRecipe *recipe, const GfRecipe *from,
                                    GfProgress *progress);
