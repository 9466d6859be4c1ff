/* The .goodfit file: a recipe, its table as it was read, and an exact copy of its data.
 * docs/saved-analyses.md describes it.
 */
#pragma once

#include "project/gf-recipe.h"
#include "table/gf-table.h"

#define GF_SAVED_VERSION 2

/* Whether @file begins as a saved analysis does, or at least has the name of one. */
gboolean gf_saved_recognise (const GfSource *file);

/* Refuses a file that is damaged or comes from a newer version. */
GfRecipe *gf_saved_read (const GfSource *file, GfProgress *progress, GError **error);

/* Replaces the file in one step. @table is the recipe's, before any step. */
gboolean gf_saved_write (const GfRecipe *recipe, const GfTable *table, const char *path,
                         GfProgress *progress, GError **error);

/* The recipe without its data, and back. The data file's path is written relative to @folder,
 * which is absolute, so that the two can move together; or whole, if @folder is NULL. Decoding
 * gives a recipe whose source has no bytes yet, or NULL if @text is not such a recipe. */
GBytes *gf_saved_encode (const GfRecipe *recipe, const char *folder);
GfRecipe *gf_saved_decode (GBytes *text, const char *folder);

/* Gives a decoded recipe a private copy of @file from @offset on, as its data. @checksum, which may
 * be NULL, is their CRC-32. */
gboolean gf_saved_fill (GfRecipe *recipe, const GfSource *file, gsize offset, guint64 *checksum,
                        GfProgress *progress, GError **error);
