#include "engine/gf-load.h"

#include "project/gf-saved.h"

GfRecipe *
gf_load_recipe (const char *path, GfOptions *import, gboolean keep, gboolean *saved,
                GfProgress *progress, GError **error)
{
  g_autoptr (GfSource) opened = gf_source_new_for_path (path, error);
  g_autoptr (GfSource) file = NULL;
  gboolean is_saved;

  if (opened == NULL
      || (file = keep ? gf_source_keep (opened, progress, error) : gf_source_ref (opened)) == NULL)
    return NULL;

  is_saved = gf_saved_recognise (file);
  if (saved != NULL)
    *saved = is_saved;
  return is_saved ? gf_saved_read (file, progress, error) : gf_recipe_new (file, import);
}
