#include "engine/gf-load.h"

#include "engine/gf-saved-reading.h"
#include "project/gf-saved.h"

GfRecipe *
gf_load_recipe (const char *path, GfOptions *import, gboolean keep, gboolean *saved,
                GfProgress *progress, GError **error)
{
  g_autoptr (GfSource) file = gf_source_new_for_path (path, error);
  g_autoptr (GfSource) source = NULL;

  if (file == NULL)
    return NULL;
  if ((*saved = gf_saved_recognise (file)))
    {
      GfRecipe *recipe = gf_saved_read (file, progress, error);

      if (recipe != NULL)
        gf_saved_reading_trim_exclusions (recipe, progress);
      return recipe;
    }

  source = keep ? gf_source_keep (file, progress, error) : gf_source_ref (file);
  return source != NULL ? gf_recipe_new (source, import) : NULL;
}

GfSource *
gf_load_kept_source (const char *path, GfProgress *progress, GError **error)
{
  g_autoptr (GfSource) source = gf_source_new_for_path (path, error);

  return source != NULL ? gf_source_keep (source, progress, error) : NULL;
}
