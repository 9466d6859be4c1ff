#pragma once

#include "project/gf-recipe.h"

/* The recipe of a saved analysis, or a new one that reads a table with @import. With @keep it is
 * safe from later changes to the file. @saved tells which of the two it was. */
GfRecipe *gf_load_recipe (const char *path, GfOptions *import, gboolean keep, gboolean *saved,
                          GfProgress *progress, GError **error);
