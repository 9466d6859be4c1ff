/* All that the user has done to the data: the choices of how columns are read, then the steps. */
#pragma once

#include "project/gf-recipe.h"

typedef struct
{
  char *sentence;
  char *option; /* The import option that holds a choice; NULL for a step, */
  guint step;   /* which has this place among the recipe's. */
} GfEdit;

GArray *gf_edit_list_new (const GfRecipe *recipe);
