/* A saved analysis opens on the table that it was made on, even if its file would now be read
 * differently: its row numbers, names and levels mean nothing on another. */
#pragma once

#include "import/gf-import.h"
#include "project/gf-recipe.h"

/* The step that gives up that table, for the file as it is read today. */
#define GF_STEP_READ_AFRESH "read afresh"

/* The table of any recipe, before its steps. */
GfTable *gf_saved_reading_read (const GfRecipe *recipe, GfImportInfo *info, GfProgress *progress,
                                GError **error);

/* Whether such a table differs from today's reading. It then has a finding that says so. */
gboolean gf_saved_reading_is_dated (const GfTable *table);

/* Version 1 read a transport file's second data set as further rows of its first. Those rows are
 * gone, and so their exclusions go. */
void gf_saved_reading_trim_exclusions (GfRecipe *recipe, GfProgress *progress);

void gf_saved_reading_forget (GfRecipe *recipe);
