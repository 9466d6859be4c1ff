#include "engine/gf-family-choice.h"

#include "model/spec/gf-spec-edit.h"

gpointer
gf_family_choice_suggest (GfRun *run, gpointer unused, GError **error)
{
  const GfRecipe *recipe = gf_run_get_recipe (run);
  g_autoptr (GfRecipe) settled = gf_recipe_copy (recipe);

  for (const GfRecipeModel *model = recipe->models; model < recipe->models + recipe->n_models;
       model++)
    {
      GfSpec *spec =
          model->choice == GF_FAMILY_TO_CHOOSE ? gf_run_get_spec (run, model->slot, NULL) : NULL;
      g_autofree char *text = spec != NULL ? gf_spec_to_text (spec) : NULL;

      if (text != NULL)
        gf_recipe_set_model (settled, model->slot, text, GF_FAMILY_SUGGESTED);
    }
  return gf_progress_check (gf_run_get_progress (run), error) ? g_steal_pointer (&settled) : NULL;
}

gpointer
gf_family_choice_check (GfRun *run, gpointer slot, GError **error)
{
  const GfRecipe *recipe = gf_run_get_recipe (run);
  const GfRecipeModel *model = gf_recipe_get_model (recipe, GPOINTER_TO_UINT (slot));
  g_autoptr (GHashTable) reasons = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GfSpec) draft = NULL;
  g_autoptr (GfSample) sample = NULL;
  GfViewContext data;

  if (model != NULL
      && gf_run_get_context (run, GF_PAGE_DATA, GF_NO_SLOT, GF_RUN_OWN_ROWS, GF_AUDIENCE_WINDOW,
                             &data, NULL)
      && (data.where != NULL) == (recipe->where != NULL || recipe->set_aside != NULL))
    draft = gf_spec_parse_draft (model->text, data.table, NULL);
  if (draft != NULL && draft->response != NULL)
    sample = gf_sample_new (data.table, &draft, 1, data.where, data.excluded, data.progress, NULL);

  for (const GfFamily *const *family = gf_family_list (); sample != NULL && *family != NULL;
       family++)
    {
      g_autoptr (GfSpec) spec = gf_spec_copy (draft);
      g_autoptr (GfResponse) response = NULL;
      g_autoptr (GError) refusal = NULL;

      gf_spec_set_family (spec, *family);
      if (gf_spec_check (spec, &refusal))
        response = gf_response_new (spec, sample, gf_run_get_progress (run), &refusal);
      if (response == NULL)
        g_hash_table_insert (reasons, (gpointer) *family, g_strdup (refusal->message));
    }
  return gf_progress_check (gf_run_get_progress (run), error) ? g_steal_pointer (&reasons) : NULL;
}
