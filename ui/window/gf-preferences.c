#include "ui/window/gf-preferences.h"

#include "export/gf-writer.h"
#include "model/fit/gf-coefficients.h"
#include "ui/document/gf-param-control.h"
#include "ui/window/gf-application.h"

#include <glib/gi18n.h>

#define SETTINGS_KEY "gf-settings"
#define ENGINE_KEY "gf-engine"

/* Each has a key of the same name in the settings, which is empty for the default. */
static const GfParam *const params[] = { &gf_param_digits, &gf_param_level };

static GfOptions *
read_options (GSettings *settings)
{
  GfOptions *options = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (params); i++)
    {
      g_autoptr (GfOptions) old = options;
      g_autofree char *value = g_settings_get_string (settings, params[i]->id);

      options = gf_options_with (old, params[i]->id,
                                 gf_param_check (params[i], value, NULL) ? value : NULL);
    }
  return options;
}

static void
set_defaults (GSettings *settings, const char *key, GfEngine *engine)
{
  g_autoptr (GfOptions) options = read_options (settings);

  gf_engine_set_defaults (engine, options);
}

void
gf_preferences_apply (GSettings *settings, GfEngine *engine)
{
  g_signal_connect_object (settings, "changed", G_CALLBACK (set_defaults), engine, 0);
  set_defaults (settings, NULL, engine);
}

static void
on_changed (const GfParam *param, const char *value, gpointer dialog)
{
  GfEngine *engine = g_object_get_data (dialog, ENGINE_KEY);

  g_settings_set_string (g_object_get_data (dialog, SETTINGS_KEY), param->id, value);
  if (gf_engine_get_recipe (engine) != NULL)
    gf_engine_set_option (engine, param->id, value);
}

void
gf_preferences_present (GtkWindow *parent, GSettings *settings, GfEngine *engine)
{
  g_autoptr (GfOptions) stored = read_options (settings);
  const GfRecipe *recipe = gf_engine_get_recipe (engine);
  const GfOptions *options = recipe != NULL ? recipe->options : stored;
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (GF_RESOURCES "/window/preferences.ui");
  GObject *dialog = gtk_builder_get_object (builder, "dialog");
  AdwPreferencesGroup *group = ADW_PREFERENCES_GROUP (gtk_builder_get_object (builder, "group"));

  g_object_set_data_full (dialog, SETTINGS_KEY, g_object_ref (settings), g_object_unref);
  g_object_set_data_full (dialog, ENGINE_KEY, g_object_ref (engine), g_object_unref);
  for (guint i = 0; i < G_N_ELEMENTS (params); i++)
    adw_preferences_group_add (group, gf_param_row_new (params[i],
                                                        gf_options_lookup (options, params[i]->id),
                                                        NULL, on_changed, dialog));
  gtk_window_set_transient_for (GTK_WINDOW (dialog), parent);
  gtk_window_present (GTK_WINDOW (dialog));
}
