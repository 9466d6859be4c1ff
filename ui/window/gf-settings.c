#include "ui/window/gf-settings.h"

#include "config.h"

#include <glib/gi18n.h>

#define MOST_RECENT 6

/* A schema that lies beside the program is of the program's own version, so it comes first. */
static GSettingsSchema *
find_schema (void)
{
  static const char *const places[] = { "data", "../share/glib-2.0/schemas" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : GF_DATA_DIR);
  GSettingsSchemaSource *installed = g_settings_schema_source_get_default ();

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *place = g_build_filename (folder, places[i], NULL);
      g_autoptr (GSettingsSchemaSource) source =
          g_settings_schema_source_new_from_directory (place, NULL, FALSE, NULL);
      GSettingsSchema *schema =
          source != NULL ? g_settings_schema_source_lookup (source, GF_APP_ID, FALSE) : NULL;

      if (schema != NULL)
        return schema;
    }
  return installed != NULL ? g_settings_schema_source_lookup (installed, GF_APP_ID, TRUE) : NULL;
}

GSettings *
gf_settings_new (void)
{
  g_autoptr (GSettingsSchema) schema = find_schema ();

  if (schema == NULL)
    g_error ("%s", _ ("Goodfit’s settings are not installed. Install Goodfit again."));
  return g_settings_new_full (schema, NULL, NULL);
}

GStrv
gf_settings_dup_recent (GSettings *settings)
{
  g_autoptr (GVariant) paths = g_settings_get_value (settings, "recent-files");

  return g_variant_dup_bytestring_array (paths, NULL);
}

static void
rewrite_recent (GSettings *settings, const char *path, gboolean keep)
{
  g_auto (GStrv) old = gf_settings_dup_recent (settings);
  const char *paths[MOST_RECENT] = { path };
  gssize n_paths = keep ? 1 : 0;

  for (guint i = 0; old[i] != NULL && n_paths < MOST_RECENT; i++)
    if (!g_str_equal (old[i], path))
      paths[n_paths++] = old[i];
  g_settings_set_value (settings, "recent-files", g_variant_new_bytestring_array (paths, n_paths));
}

void
gf_settings_add_recent (GSettings *settings, const char *path)
{
  rewrite_recent (settings, path, TRUE);
}

void
gf_settings_remove_recent (GSettings *settings, const char *path)
{
  rewrite_recent (settings, path, FALSE);
}
