#pragma once

#include "project/gf-recipe.h"

/* The recipe of a saved analysis, or a new one that reads a table with @import. With @keep it is
 * safe from later changes to the file. @saved tells which of the two it was. */
GfRecipe *gf_load_recipe (const char *path, GfOptions *import, gboolean keep, gboolean *saved,
                          GfProgress *progress, GError **error);

/* A file's bytes, safe from whatever happens to the file. */
GfSource *gf_load_kept_source (const char *path, GfProgress *progress, GError **error);
