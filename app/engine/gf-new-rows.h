/* Reads a file of rows to predict or to validate on, so that each cell means what it would have
 * meant in the data. */
#pragma once

#include "import/gf-import.h"
#include "project/gf-recipe.h"

/* @data is the recipe's file as it was read, and @info is what was found out on the way. */
GfTable *gf_new_rows_read (GfSource *source, const GfRecipe *recipe, GfTable *data,
                           const GfImportInfo *info, GfProgress *progress, GError **error);
