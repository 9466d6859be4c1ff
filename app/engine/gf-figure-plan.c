#include "engine/gf-figure-plan.h"

#include "view/gf-model-title.h"

#include <glib/gi18n.h>

/* For each plot: its scope, its id, its key, and the options that chose its columns. */
#define ITEM_TYPE "(sssa{ss})"
#define ITEM_FORMAT "(&s&s&s@a{ss})"

/* A plan that cannot be read is empty. */
static GPtrArray *
read_plan (const GfOptions *options)
{
  const char *text = gf_options_lookup (options, GF_FIGURE_PLAN);
  g_autoptr (GVariant) plan =
      text != NULL ? g_variant_parse (G_VARIANT_TYPE ("a" ITEM_TYPE), text, NULL, NULL, NULL)
                   : NULL;
  GPtrArray *items = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);

  for (gsize i = 0; plan != NULL && i < MIN (g_variant_n_children (plan), GF_MOST_FIGURE_PLOTS);
       i++)
    g_ptr_array_add (items, g_variant_get_child_value (plan, i));
  return items;
}

static char *
write_plan (const GPtrArray *items)
{
  g_autoptr (GVariant) plan = NULL;

  if (items->len == 0)
    return NULL;
  plan = g_variant_ref_sink (g_variant_new_array (NULL, (GVariant **) items->pdata, items->len));
  return g_variant_print (plan, FALSE);
}

guint
gf_figure_plan_get_length (const GfOptions *options)
{
  g_autoptr (GPtrArray) items = read_plan (options);

  return items->len;
}

int
gf_figure_plan_find (const GfOptions *options, const GfPlot *plot)
{
  g_autoptr (GPtrArray) items = read_plan (options);
  g_autofree char *key = gf_plot_dup_key (plot);

  for (guint i = 0; i < items->len; i++)
    {
      const char *item_key;

      g_variant_get (items->pdata[i], ITEM_FORMAT, NULL, NULL, &item_key, NULL);
      if (g_str_equal (item_key, key))
        return (int) i;
    }
  return -1;
}

/* The options that choose columns, or the like, for the views that may hold the plot @id. */
static GPtrArray *
list_choices (const char *id)
{
  GPtrArray *params = g_ptr_array_new ();

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      for (const GfParam *const *param = (*view)->params; param != NULL && *param != NULL; param++)
        if ((*param)->type == GF_PARAM_TEXT && gf_view_may_hold (*view, id)
            && !g_ptr_array_find (params, *param, NULL))
          g_ptr_array_add (params, (gpointer) *param);
  return params;
}

char *
gf_figure_plan_add (const GfOptions *options, const GfPlot *plot)
{
  g_autoptr (GPtrArray) items = read_plan (options);
  g_autoptr (GPtrArray) params = list_choices (gf_plot_get_id (plot));
  g_autofree char *key = gf_plot_dup_key (plot);
  GVariantBuilder choices;

  g_variant_builder_init (&choices, G_VARIANT_TYPE ("a{ss}"));
  for (guint i = 0; i < params->len; i++)
    {
      const char *id = ((const GfParam *) params->pdata[i])->id;

      if (gf_options_lookup (options, id) != NULL)
        g_variant_builder_add (&choices, "{ss}", id, gf_options_lookup (options, id));
    }
  g_ptr_array_add (items,
                   g_variant_ref_sink (g_variant_new (ITEM_TYPE, gf_plot_get_scope (plot),
                                                      gf_plot_get_id (plot), key, &choices)));
  return write_plan (items);
}

char *
gf_figure_plan_remove (const GfOptions *options, guint index)
{
  g_autoptr (GPtrArray) items = read_plan (options);

  if (index < items->len)
    g_ptr_array_remove_index (items, index);
  return write_plan (items);
}

char *
gf_figure_plan_move_up (const GfOptions *options, guint index)
{
  g_autoptr (GPtrArray) items = read_plan (options);

  if (index > 0 && index < items->len)
    g_ptr_array_insert (items, (int) index - 1, g_ptr_array_steal_index (items, index));
  return write_plan (items);
}

static GfOptions *
restore_choices (GfOptions *options, const char *id, GVariant *choices)
{
  g_autoptr (GPtrArray) params = list_choices (id);
  GfOptions *restored = gf_options_ref (options);

  for (guint i = 0; i < params->len; i++)
    {
      g_autoptr (GfOptions) before = restored;
      const char *option = ((const GfParam *) params->pdata[i])->id, *value = NULL;

      g_variant_lookup (choices, option, "&s", &value);
      restored = gf_options_with (before, option, value);
    }
  return restored;
}

/* Adds the page's plots that have this @id to @namesakes, which the run lends. */
static void
search_page (GfRun *self, GfPage page, const GfViewContext *context, const char *id,
             GPtrArray *namesakes)
{
  for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
    {
      GfNode *block =
          gf_view_may_hold (*view, id) ? gf_run_get_block (self, *view, context, NULL) : NULL;
      g_autoptr (GPtrArray) plots = block != NULL ? gf_node_list_plots (block) : NULL;

      for (guint i = 0; plots != NULL && i < plots->len; i++)
        if (g_str_equal (gf_plot_get_id (plots->pdata[i]), id))
          g_ptr_array_add (namesakes, plots->pdata[i]);
    }
}

/* The only plot of its kind will do even if the model has since changed what it shows. */
static GfPlot *
find_item (GfRun *self, GfRunRows rows, GfAudience audience, GVariant *item)
{
  const GfRecipe *recipe = gf_run_get_recipe (self);
  g_autoptr (GPtrArray) namesakes = g_ptr_array_new ();
  g_autoptr (GVariant) choices = NULL;
  g_autoptr (GfOptions) options = NULL;
  const char *scope, *id, *key;
  guint slot = GF_NO_SLOT;

  g_variant_get (item, ITEM_FORMAT, &scope, &id, &key, &choices);
  options = restore_choices (recipe->options, id, choices);
  for (guint i = 0; i < recipe->n_models; i++)
    if (g_str_equal (scope, gf_model_get_letter (recipe->models[i].slot)))
      slot = recipe->models[i].slot;

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    {
      GfViewContext context;

      if ((gf_page_registry[page].scope == GF_SCOPE_ONE_MODEL) != (slot != GF_NO_SLOT)
          || (slot == GF_NO_SLOT && !g_str_equal (scope, gf_page_registry[page].id))
          || !gf_run_get_context (self, page, slot, rows, audience, &context, NULL))
        continue;
      context.options = options;
      search_page (self, page, &context, id, namesakes);
    }
  for (guint i = 0; i < namesakes->len; i++)
    {
      g_autofree char *found = gf_plot_dup_key (namesakes->pdata[i]);

      if (namesakes->len == 1 || g_str_equal (found, key))
        return gf_plot_ref (namesakes->pdata[i]);
    }
  return NULL;
}

static void
release_plot (gpointer plot)
{
  if (plot != NULL)
    gf_plot_unref (plot);
}

GPtrArray *
gf_run_list_figure_plots (GfRun *self, GfRunRows rows, GfAudience audience, GError **error)
{
  g_autoptr (GPtrArray) items = read_plan (gf_run_get_recipe (self)->options);
  g_autoptr (GPtrArray) plots = g_ptr_array_new_with_free_func (release_plot);

  for (guint i = 0; i < items->len; i++)
    g_ptr_array_add (plots, find_item (self, rows, audience, items->pdata[i]));
  return gf_progress_check (gf_run_get_progress (self), error) ? g_steal_pointer (&plots) : NULL;
}

GfPlot *
gf_figure_new_of_list (const GPtrArray *plots)
{
  GfPlot *found[GF_MOST_FIGURE_PLOTS];
  guint n = 0;

  for (guint i = 0; i < plots->len && n < GF_MOST_FIGURE_PLOTS; i++)
    if (plots->pdata[i] != NULL)
      found[n++] = plots->pdata[i];
  return n > 0 ? gf_figure_new (found, n) : NULL;
}

static GfPlot *
dup_planned_figure (GfRun *self, GError **error)
{
  g_autoptr (GPtrArray) plots =
      gf_run_list_figure_plots (self, GF_RUN_SHARED_ROWS, GF_AUDIENCE_WINDOW, error);

  if (plots == NULL)
    return NULL;
  if (plots->len > 0 && !g_ptr_array_find (plots, NULL, NULL))
    return gf_figure_new_of_list (plots);
  g_set_error_literal (
      error, GF_ERROR, GF_ERROR_MODEL,
      plots->len == 0 ? _ (
          "This analysis has no figure. Name the plots for one, as in --plot fit+qq=figure.pdf.")
                      : _ ("A plot of the figure no longer applies to these data and models."));
  return NULL;
}

GfPlot *
gf_run_dup_named_plot (GfRun *self, const char *name, GError **error)
{
  g_auto (GStrv) ids = g_strsplit (name, "+", -1);
  g_autoptr (GPtrArray) plots = g_ptr_array_new ();

  if (g_str_equal (name, GF_FIGURE_ID))
    return dup_planned_figure (self, error);
  if (g_strv_length (ids) > GF_MOST_FIGURE_PLOTS)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_LIMIT, _ ("A figure holds at most %d plots."),
                   GF_MOST_FIGURE_PLOTS);
      return NULL;
    }
  for (char **id = ids; *id != NULL; id++)
    {
      GfPlot *plot = gf_run_find_plot (self, *id, error);

      if (plot == NULL)
        return NULL;
      g_ptr_array_add (plots, plot);
    }
  return plots->len == 1 ? gf_plot_ref (plots->pdata[0]) : gf_figure_new_of_list (plots);
}
