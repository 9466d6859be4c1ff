/* A run's views. */
#include "engine/gf-run-private.h"
#include "plot/gf-plot.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

#define BLOCK_WEIGHT ((gsize) 64 << 10)

/* Plots hold about this many bytes for each row that they show. */
#define PLOT_WEIGHT_PER_ROW 24

/* Fails only if the model is refused or the run cancelled; the view's model is complete anyway. */
static gboolean
fill_model (GfRun *self, guint slot, GfRunRows rows, GfViewModel *out, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  GfFit *fit = gf_run_get_fit (self, slot, rows, &refusal);
  GfRunModel *model = &self->models[slot];

  if (fit == NULL && model->refusal == NULL)
    model->refusal = g_strdup (refusal->message);

  *out = (GfViewModel){
    .slot = slot,
    .text = model->text != NULL ? model->text : gf_recipe_get_model (self->recipe, slot)->text,
    .fit = fit,
    .refusal = fit == NULL ? model->refusal : NULL,
    .n_own_rows = model->sample != NULL ? gf_sample_get_n_rows (model->sample) : 0,
    .name = gf_recipe_get_model (self->recipe, slot)->name,
    .origin = gf_recipe_get_model (self->recipe, slot)->origin,
  };
  if (fit == NULL)
    g_propagate_error (error, g_steal_pointer (&refusal));
  return fit != NULL;
}

gboolean
gf_run_get_context (GfRun *self, GfPage page, guint slot, GfRunRows rows, GfAudience audience,
                    GfViewContext *context, GError **error)
{
  const GfRecipe *recipe = self->recipe;
  GfScope scope = gf_page_registry[page].scope;

  /* The data can be looked at, and the filter mended, even when the filter is at fault. */
  if (gf_run_get_table (self, error) == NULL
      || (!gf_run_prepare_rows (self, scope == GF_SCOPE_DATA ? NULL : error)
          && scope != GF_SCOPE_DATA))
    return FALSE;

  *context = (GfViewContext){
    .audience = audience,
    .table = self->table,
    .where = self->where,
    .excluded = recipe->excluded,
    .new_rows = self->new_rows,
    .options = recipe->options,
    .progress = self->progress,
  };

  if (scope == GF_SCOPE_ONE_MODEL)
    {
      if (gf_run_get_spec (self, slot, error) == NULL)
        return FALSE;
      context->model = &self->alone[slot];
      return fill_model (self, slot, rows, &self->alone[slot], error);
    }

  if (scope == GF_SCOPE_ALL_MODELS)
    {
      context->models = self->side_by_side;
      context->n_models = recipe->n_models;
      context->test_rows = gf_run_get_test_rows (self);
      for (guint i = 0; i < recipe->n_models; i++)
        fill_model (self, recipe->models[i].slot, GF_RUN_SHARED_ROWS, &self->side_by_side[i], NULL);
    }
  return gf_progress_check (self->progress, error);
}

static GfKey
add_model_key (const GfRun *self, const GfKey *key, const GfViewModel *model)
{
  const char origin[] = { (char) ('0' + model->origin), '\0' };

  return gf_key_derive (key, gf_model_get_letter (model->slot), model->text, origin,
                        model->fit != NULL ? self->models[model->slot].fit_key.text
                                           : model->refusal,
                        model->name, NULL);
}

static GfKey
get_block_key (const GfRun *self, const GfView *view, const GfViewContext *context)
{
  g_autofree char *inputs =
      g_strdup_printf ("%p %d %d %p %u", (gconstpointer) view, context->audience,
                       context->for_report, (gconstpointer) context->new_rows,
                       context->test_rows.file != NULL ? self->recipe->validation_serial + 1 : 0);
  g_autofree char *excluded =
      self->rows_key.text[0] == '\0' ? gf_row_set_to_text (context->excluded) : NULL;
  GfKey key = gf_key_derive (&self->table_key, self->rows_key.text, inputs, excluded, NULL);
  g_autofree const char **ids = gf_options_list (context->options);

  for (const GfParam *const *param = view->params; param != NULL && *param != NULL; param++)
    for (const char **id = ids; *id != NULL; id++)
      if (g_str_equal (*id, (*param)->id) || gf_param_get_column (*param, *id) != NULL)
        key = gf_key_derive (&key, *id, gf_options_lookup (context->options, *id), NULL);

  if (context->model != NULL)
    key = add_model_key (self, &key, context->model);
  for (guint i = 0; i < context->n_models; i++)
    key = add_model_key (self, &key, &context->models[i]);
  return key;
}

typedef struct
{
  GfNode *node; /* NULL if the view does not apply. */
  gsize weight;
} Block;

typedef struct
{
  const GfView *view;
  const GfViewContext *context;
} BlockInput;

static gpointer
make_block (gpointer data, GfProgress *progress, GError **error)
{
  const BlockInput *input = data;
  GError *cause = NULL;
  g_autoptr (GfNode) node = gf_view_build (input->view, input->context, &cause);
  g_autoptr (GPtrArray) plots = node != NULL ? gf_node_list_plots (node) : g_ptr_array_new ();
  Block *block;

  /* A view that was cut short may have left things out, so it is never kept. */
  if (cause != NULL || !gf_progress_check (progress, &cause))
    {
      g_propagate_error (error, cause);
      return NULL;
    }

  block = g_new (Block, 1);
  block->weight = node != NULL ? BLOCK_WEIGHT : 0;
  block->weight += plots->len * PLOT_WEIGHT_PER_ROW * gf_table_get_n_rows (input->context->table);
  block->node = g_steal_pointer (&node);
  return block;
}

static void
free_block (gpointer data)
{
  Block *block = data;

  g_clear_pointer (&block->node, gf_node_unref);
  g_free (block);
}

static gsize
weigh_block (gconstpointer block)
{
  return ((const Block *) block)->weight;
}

static const GfCacheKind block_kind = { make_block, free_block, weigh_block };

GfNode *
gf_run_get_block (GfRun *self, const GfView *view, const GfViewContext *context, GError **error)
{
  GfKey key = get_block_key (self, view, context);
  Block *block = NULL;

  if (gf_progress_check (self->progress, error))
    block = gf_cache_get (self->cache, self->lease, key.text, &block_kind,
                          &(BlockInput){ view, context }, self->progress, error);
  return block != NULL ? block->node : NULL;
}

/* Returns NULL, with no error, if the view's block has no such plot. */
static GfPlot *
find_in_view (GfRun *self, GfPage page, const GfView *view, const char *id, GError **error)
{
  g_autoptr (GPtrArray) plots = NULL;
  GfViewContext context;
  GfNode *block;

  if (!gf_run_get_context (self, page, self->recipe->models[0].slot, GF_RUN_SHARED_ROWS,
                           GF_AUDIENCE_WINDOW, &context, error)
      || (block = gf_run_get_block (self, view, &context, error)) == NULL)
    return NULL;

  plots = gf_node_list_plots (block);
  for (guint i = 0; i < plots->len; i++)
    if (g_str_equal (gf_plot_get_id (plots->pdata[i]), id))
      return plots->pdata[i];
  return NULL;
}

GfPlot *
gf_run_find_plot (GfRun *self, const char *id, GError **error)
{
  GError *cause = NULL;
  GfPlot *plot = NULL;

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      if (plot == NULL && cause == NULL && gf_view_may_hold (*view, id)
          && (self->recipe->n_models > 0 || gf_page_registry[page].scope == GF_SCOPE_DATA))
        plot = find_in_view (self, page, *view, id, &cause);

  if (cause != NULL)
    g_propagate_error (error, cause);
  else if (plot == NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("The plot “%s” does not apply to these data and models."), id);
  return plot;
}
