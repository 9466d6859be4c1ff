#include "engine-support.h"

#include "export/gf-writer.h"

#include <json-glib/json-glib.h>
#include <math.h>

void
settle (GfEngine *engine)
{
  while (gf_engine_is_busy (engine) || g_main_context_pending (NULL))
    g_main_context_iteration (NULL, gf_engine_is_busy (engine));
}

void
store_result (GObject *source, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

GAsyncResult *
wait_for (GAsyncResult **place)
{
  while (*place == NULL)
    g_main_context_iteration (NULL, TRUE);
  return *place;
}

gboolean
open_file (GfEngine *engine, const char *path, GfOpenMode mode, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  gf_engine_open_file_async (engine, path, NULL, mode, store_result, &result);
  return gf_engine_open_finish (engine, wait_for (&result), error);
}

static void
store_message (GObject *engine, const char *text)
{
  g_object_set_data_full (engine, "message", g_strdup (text), g_free);
}

GfEngine *
new_engine (const char *path, const char *model)
{
  GfEngine *engine = gf_engine_new ();

  g_signal_connect (engine, "message", G_CALLBACK (store_message), NULL);
  gf_engine_set_page (engine, GF_PAGE_FIT);
  if (path != NULL)
    g_assert_true (open_file (engine, path, GF_OPEN_AFRESH, NULL));
  if (model != NULL)
    gf_engine_add_model (engine, model, GF_FAMILY_CHOSEN);
  return engine;
}

void
close_engine (Engine *engine)
{
  gf_engine_close (engine);
  settle (engine);
  g_object_unref (engine);
}

const char *
get_message (GfEngine *engine)
{
  const char *message = g_object_get_data (G_OBJECT (engine), "message");

  return message != NULL ? message : "";
}

const char *
get_model_text (GfEngine *engine)
{
  return gf_recipe_get_model (gf_engine_get_recipe (engine), gf_engine_get_current (engine))->text;
}

double
peek_slope (GfEngine *engine)
{
  const GfResult *result;

  for (guint i = 0; (result = gf_engine_get_result (engine, GF_PAGE_FIT, i)) != NULL; i++)
    if (g_strcmp0 (result->view->section, "coefficients") == 0 && result->node != NULL)
      {
        g_autofree char *text = gf_writer_to_text (&gf_writer_json, result->node, NULL);
        g_autoptr (JsonNode) root = json_from_string (text, NULL);
        g_autoptr (JsonNode) found = json_path_query ("$.coefficients[1].estimate", root, NULL);

        if (json_array_get_length (json_node_get_array (found)) == 1)
          return json_array_get_double_element (json_node_get_array (found), 0);
      }
  return NAN;
}
