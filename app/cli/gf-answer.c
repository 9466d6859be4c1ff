#include "cli/gf-answer.h"

#include "cli/gf-catalogue.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

static gboolean
is_wanted (const GfRequest *request, GfPage page, const GfView *view)
{
  /* What was done to the data is never left unsaid, and the rest of its page is for `describe`. */
  if (g_strcmp0 (view->section, "data_findings") == 0)
    return TRUE;
  if (gf_page_registry[page].scope == GF_SCOPE_DATA && !request->describe)
    return FALSE;

  if (view->section == NULL)
    return !request->json && request->only == NULL;
  return request->only == NULL || g_str_equal (view->section, "model")
         || g_strv_contains ((const char *const *) request->only, view->section);
}

static gboolean
add_page (GfRun *run, const GfRequest *request, GfPage page, guint slot, GfNode *parent,
          GError **error)
{
  GfAudience audience = request->json ? GF_AUDIENCE_PROGRAM : GF_AUDIENCE_TERMINAL;
  GfViewContext context;
  GError *cause = NULL;

  if (!gf_run_get_context (run, page, slot, GF_RUN_SHARED_ROWS, audience, &context, error))
    return FALSE;

  for (const GfView *const *view = gf_view_list (page); *view != NULL && cause == NULL; view++)
    if (is_wanted (request, page, *view))
      gf_node_append (parent, gf_run_get_block (run, *view, &context, &cause));

  if (cause != NULL)
    g_propagate_error (error, cause);
  return cause == NULL;
}

static gboolean
add_pages (GfRun *run, const GfRequest *request, GfScope scope, guint slot, GfNode *parent,
           GError **error)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    if (gf_page_registry[page].scope == scope
        && !add_page (run, request, page, slot, parent, error))
      return FALSE;
  return TRUE;
}

/* Fits every model before any view is built, so that a refusal comes at once. */
static gboolean
count_used_rows (GfRun *run, gsize *n_used, GError **error)
{
  const GfRecipe *recipe = gf_run_get_recipe (run);

  for (guint i = 0; i < recipe->n_models; i++)
    {
      const GfRecipeModel *model = &recipe->models[i];
      GfFit *fit = gf_run_get_fit (run, model->slot, GF_RUN_SHARED_ROWS, error);

      if (fit == NULL && recipe->n_models > 1)
        /* Translators: this goes before the reason why the model, such as A, was refused. */
        g_prefix_error (error, _ ("Model %s: "), gf_model_get_letter (model->slot));
      if (fit == NULL)
        return FALSE;
      *n_used = gf_sample_get_n_rows (gf_fit_get_sample (fit));
    }
  return TRUE;
}

/* A value for a misspelt column would go unused without a word. */
static gboolean
check_option_columns (const GfRequest *request, const GfTable *table, GError **error)
{
  g_autofree const GfParam **params = gf_catalogue_list_params ();
  g_autofree const char **ids = gf_options_list (request->options);

  for (const char **id = ids; *id != NULL; id++)
    for (const GfParam **param = params; *param != NULL; param++)
      {
        const char *column = gf_param_get_column (*param, *id);

        if (column != NULL && gf_table_find (table, column, error) == NULL)
          return FALSE;
      }
  return TRUE;
}

GfNode *
gf_answer_new (GfRun *run, const GfRequest *request, GError **error)
{
  const GfRecipe *recipe = gf_run_get_recipe (run);
  g_autoptr (GfNode) root = gf_node_new (NULL, NULL);
  GfTable *table = gf_run_get_table (run, error);
  gsize n_used = table != NULL ? gf_table_get_n_rows (table) : 0;

  if (table == NULL || !check_option_columns (request, table, error)
      || (!request->describe && !count_used_rows (run, &n_used, error)))
    return NULL;

  gf_node_add_field (root, "rows/read", NULL, gf_cell_count ((double) gf_table_get_n_rows (table)));
  gf_node_add_field (root, "rows/used", NULL, gf_cell_count ((double) n_used));
  if (!add_pages (run, request, GF_SCOPE_DATA, GF_NO_SLOT, root, error))
    return NULL;
  if (request->describe)
    return g_steal_pointer (&root);

  for (guint i = 0; i < recipe->n_models; i++)
    {
      g_autofree char *key = g_strdup_printf ("models/%u", i);
      GfNode *model = gf_node_add_section (root, key, NULL);

      if (!add_pages (run, request, GF_SCOPE_ONE_MODEL, recipe->models[i].slot, model, error))
        return NULL;
    }

  if (!add_pages (run, request, GF_SCOPE_ALL_MODELS, GF_NO_SLOT, root, error))
    return NULL;
  return g_steal_pointer (&root);
}
