/* Reads a file of rows to predict or to validate on, so that each cell means what it would have
 * meant in the data. */
#pragma once

#include "project/gf-recipe.h"
#include "table/gf-table.h"

/* @data is the recipe's file as it was read, and @settings are those of its GfImportInfo. */
GfTable *gf_new_rows_read (GfSource *source, const GfRecipe *recipe, GfTable *data,
                           const GfOptions *settings, GfProgress *progress, GError **error);
