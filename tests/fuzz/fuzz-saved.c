/* Any bytes are refused as a saved analysis with a reason, or give a recipe. Since checksums stop
 * nearly every change to a file, the bytes are also read as a table alone, and as a recipe's text:
 * one that is accepted must survive being saved again, and its steps and filter must be safe to
 * run. */
#include "engine/gf-edit-list.h"
#include "engine/gf-run.h"
#include "project/gf-saved.h"
#include "project/gf-snapshot.h"

#include <stdint.h>

#define TABLE "g,x,day\na,1,2024-01-05\nb,2.5,2024-01-06\nB,,2024-01-07\nc,-99,\n"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
use_recipe (GfRecipe *recipe)
{
  g_autoptr (GfCache) cache = gf_cache_new ();
  g_autoptr (GfRun) run = gf_run_new (cache, recipe, NULL);
  g_autoptr (GArray) edits = gf_edit_list_new (recipe);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfRowSet) filtered = gf_run_dup_filtered_rows (run, &error);

  g_assert_true ((filtered == NULL) == (error != NULL));
  for (guint i = 0; i < edits->len; i++)
    g_assert_true (g_utf8_validate (g_array_index (edits, GfEdit, i).sentence, -1, NULL));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GBytes) table = g_bytes_new_static (TABLE, strlen (TABLE));
  g_autoptr (GfSource) file = gf_source_new_for_bytes ("fuzz.goodfit", bytes);
  g_autoptr (GfSource) rows = gf_source_new_for_bytes ("rows.csv", table);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfRecipe) recipe = gf_saved_read (file, NULL, &error);
  g_autoptr (GfRecipe) again = NULL;
  g_autoptr (GBytes) text = NULL;
  G_GNUC_UNUSED g_autoptr (GfTable) restored = gf_snapshot_restore (bytes, NULL, NULL, NULL);

  g_assert_true ((recipe == NULL) == (error != NULL));
  if (recipe == NULL && (recipe = gf_saved_decode (bytes, "/home/study")) == NULL)
    return 0;

  text = gf_saved_encode (recipe, "/home/study");
  again = gf_saved_decode (text, "/home/study");
  again->serial = recipe->serial;
  g_assert_true (gf_recipe_equal (again, recipe));
  g_assert_true (gf_saved_fill (recipe, rows, 0, NULL, NULL, NULL));
  use_recipe (recipe);
  return 0;
}
