/* Which family a response should have, and which it cannot. */
#include "engine/gf-engine-private.h"
#include "model/spec/gf-spec-edit.h"

static gpointer
suggest_families (GfRun *run, gpointer data, GError **error)
{
  g_autoptr (GfRecipe) settled = gf_recipe_copy (run->recipe);

  for (guint i = 0; i < run->recipe->n_models; i++)
    {
      guint slot = run->recipe->models[i].slot;

      if (run->recipe->models[i].choice == GF_FAMILY_TO_CHOOSE
          && gf_run_get_spec (run, slot, NULL) != NULL)
        gf_recipe_set_model (settled, slot, run->models[slot].text, GF_FAMILY_SUGGESTED);
    }
  return gf_progress_check (run->progress, error) ? g_steal_pointer (&settled) : NULL;
}

/* The pages need no new start: their runs have made the same choice. */
static void
on_families_suggested (GObject *source, GAsyncResult *result, gpointer data)
{
  GfEngine *self = GF_ENGINE (source);
  g_autoptr (GfRecipe) settled = gf_engine_run_finish (self, result, NULL);

  if (!gf_engine_end_job (&self->family_job, result) || settled == NULL
      || gf_recipe_equal (settled, gf_engine_get_recipe (self)))
    return;

  gf_history_amend (self->history, settled);
  gf_engine_emit (self, GF_ENGINE_CHANGED);
}

void
gf_engine_settle_families (GfEngine *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self);

  gf_engine_stop_job (&self->family_job);
  for (guint i = 0; recipe != NULL && i < recipe->n_models && self->family_job == NULL; i++)
    if (recipe->models[i].choice == GF_FAMILY_TO_CHOOSE)
      gf_engine_start_job (self, &self->family_job, NULL, suggest_families, NULL, NULL,
                           (GDestroyNotify) gf_recipe_unref, on_families_suggested);
}

static gpointer
check_families (GfRun *run, gpointer data, GError **error)
{
  const GfRecipeModel *model = gf_recipe_get_model (run->recipe, GPOINTER_TO_UINT (data));
  g_autoptr (GHashTable) reasons = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GfSpec) draft = NULL;
  g_autoptr (GfSample) sample = NULL;

  if (model != NULL && gf_run_prepare_rows (run, NULL))
    draft = gf_spec_parse_draft (model->text, run->table, NULL);
  if (draft != NULL && draft->response != NULL)
    sample = gf_sample_new (run->table, &draft, 1, run->where, run->recipe->excluded, run->progress,
                            NULL);

  for (const GfFamily *const *family = gf_family_list (); sample != NULL && *family != NULL;
       family++)
    {
      g_autoptr (GfSpec) spec = gf_spec_copy (draft);
      g_autoptr (GfResponse) response = NULL;
      g_autoptr (GError) refusal = NULL;

      gf_spec_set_family (spec, *family);
      if (gf_spec_check (spec, &refusal))
        response = gf_response_new (spec, sample, run->progress, &refusal);
      if (response == NULL)
        g_hash_table_insert (reasons, (gpointer) *family, g_strdup (refusal->message));
    }
  return gf_progress_check (run->progress, error) ? g_steal_pointer (&reasons) : NULL;
}

void
gf_engine_check_families_async (GfEngine *self, guint slot, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (self->history != NULL);

  gf_engine_run_async (self, NULL, check_families, GUINT_TO_POINTER (slot), NULL,
                       (GDestroyNotify) g_hash_table_unref, cancellable, callback, user_data);
}
