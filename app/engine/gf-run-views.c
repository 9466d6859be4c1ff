/* A run's views, and the report that is made of them. */
#include "engine/gf-edit-list.h"
#include "engine/gf-run-private.h"
#include "plot/gf-plot.h"
#include "view/gf-model-title.h"
#include "view/report/gf-report.h"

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

  /* The data can be looked at, and the filter mended, even when the filter is at fault. */
  if (gf_run_get_table (self, error) == NULL
      || (!gf_run_prepare_rows (self, page == GF_PAGE_DATA ? NULL : error) && page != GF_PAGE_DATA))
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

  if (page == GF_PAGE_FIT || page == GF_PAGE_DIAGNOSTICS)
    {
      if (gf_run_get_spec (self, slot, error) == NULL)
        return FALSE;
      context->model = &self->alone[slot];
      return fill_model (self, slot, rows, &self->alone[slot], error);
    }

  if (page == GF_PAGE_COMPARE)
    {
      context->models = self->side_by_side;
      context->n_models = recipe->n_models;
      for (guint i = 0; i < recipe->n_models; i++)
        fill_model (self, recipe->models[i].slot, GF_RUN_SHARED_ROWS, &self->side_by_side[i], NULL);
    }
  return gf_progress_check (self->progress, error);
}

static GfKey
add_model_key (const GfRun *self, const GfKey *key, const GfViewModel *model)
{
  return gf_key_derive (
      key, gf_model_get_letter (model->slot), model->text,
      model->fit != NULL ? self->models[model->slot].fit_key.text : model->refusal, NULL);
}

static GfKey
get_block_key (const GfRun *self, const GfView *view, const GfViewContext *context)
{
  g_autofree char *inputs = g_strdup_printf ("%p %d %p", (gconstpointer) view, context->audience,
                                             (gconstpointer) context->new_rows);
  g_autofree char *excluded =
      self->rows_key.text[0] == '\0' ? gf_row_set_to_text (context->excluded) : NULL;
  GfKey key = gf_key_derive (&self->table_key, self->rows_key.text, inputs, excluded, NULL);

  for (const GfParam *const *param = view->params; param != NULL && *param != NULL; param++)
    key = gf_key_derive (&key, (*param)->id, gf_options_lookup (context->options, (*param)->id),
                         NULL);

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
  GfPage last = self->recipe->n_models > 0 ? GF_PAGE_COMPARE : GF_PAGE_DATA;
  GError *cause = NULL;
  GfPlot *plot = NULL;

  for (GfPage page = 0; page <= last; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      if (plot == NULL && cause == NULL && (*view)->plots != NULL
          && g_strv_contains ((*view)->plots, id))
        plot = find_in_view (self, page, *view, id, &cause);

  if (cause != NULL)
    g_propagate_error (error, cause);
  else if (plot == NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("The plot “%s” does not apply to these data and models."), id);
  return plot;
}

static gboolean
report_page (GfRun *self, GfReport *report, GfPage page, guint index, GError **error)
{
  GfViewContext context;

  if (!gf_run_get_context (self, page, self->recipe->models[index].slot, GF_RUN_SHARED_ROWS,
                           GF_AUDIENCE_REPORT, &context, error))
    return FALSE;

  for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
    {
      g_autoptr (GError) cause = NULL;
      g_autoptr (GfNode) apology = NULL;
      GfNode *block;

      if (!gf_report_includes (self->recipe->options, *view))
        continue;

      block = gf_run_get_block (self, *view, &context, &cause);
      if (!gf_progress_check (self->progress, error))
        return FALSE;
      if (cause != NULL)
        {
          block = apology = gf_node_new (NULL, _ ((*view)->title));
          gf_node_add_verdict (apology, GF_TONE_CAUTION, "%s", cause->message);
        }
      gf_report_add_block (report, page, index, block);
    }
  return TRUE;
}

static GStrv
describe_edits (const GfRecipe *recipe)
{
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  g_autoptr (GArray) edits = gf_edit_list_new (recipe);

  for (guint i = 0; i < edits->len; i++)
    g_strv_builder_add (sentences, g_array_index (edits, GfEdit, i).sentence);
  return g_strv_builder_end (sentences);
}

GfNode *
gf_run_build_report (GfRun *self, GError **error)
{
  const GfRecipe *recipe = self->recipe;
  g_auto (GStrv) edits = describe_edits (recipe);
  g_autoptr (GfReport) report = NULL;
  GfViewContext context;

  if (!gf_run_get_context (self, GF_PAGE_COMPARE, GF_NO_SLOT, GF_RUN_SHARED_ROWS,
                           GF_AUDIENCE_REPORT, &context, error))
    return NULL;

  report =
      gf_report_new (&context, gf_source_get_name (recipe->source), (const char *const *) edits);
  if (!report_page (self, report, GF_PAGE_DATA, 0, error))
    return NULL;

  for (guint i = 0; i < context.n_models; i++)
    if (context.models[i].fit != NULL
        && (!report_page (self, report, GF_PAGE_FIT, i, error)
            || !report_page (self, report, GF_PAGE_DIAGNOSTICS, i, error)))
      return NULL;

  if (context.n_models > 0 && !report_page (self, report, GF_PAGE_COMPARE, 0, error))
    return NULL;
  return gf_report_finish (report);
}
