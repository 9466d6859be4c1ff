/* A run's report. It is made to be passed on, so it quotes only from the columns that are used. */
#include "engine/gf-edit-list.h"
#include "engine/gf-figure-plan.h"
#include "engine/gf-run.h"
#include "table/steps/gf-step.h"
#include "view/report/gf-report.h"

#include <glib/gi18n.h>

static void
add_names (GHashTable *used, const char *const *names)
{
  for (; *names != NULL; names++)
    g_hash_table_add (used, g_utf8_casefold (*names, -1));
}

static gboolean
is_used (GHashTable *used, const char *name)
{
  g_autofree char *key = g_utf8_casefold (name, -1);

  return g_hash_table_contains (used, key);
}

/* Whether @step bears on the @used columns, which then gain those that it reads. */
static gboolean
trace_step (GHashTable *used, const char *step)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);
  GfStepEffect effect = gf_step_get_effect (words);

  if (effect.column == NULL)
    return TRUE;
  if (effect.stacked != NULL)
    {
      /* It makes the rows, and only names columns. */
      if (is_used (used, effect.stacked_as))
        add_names (used, effect.stacked);
      return TRUE;
    }
  if (!is_used (used, effect.new_name != NULL ? effect.new_name : effect.column))
    return FALSE;

  add_names (used, (const char *[]){ effect.column, NULL });
  if (effect.creates)
    {
      g_autoptr (GfExpr) expr = words[2] != NULL ? gf_expr_parse (words[2], NULL, NULL) : NULL;

      add_names (used, (const char *const *) words + 2);
      if (expr != NULL)
        add_names (used, gf_expr_get_columns (expr));
    }
  return TRUE;
}

/* From the last edit back, so that a column is known under its earlier names. */
static GPtrArray *
describe_edits (const GfRecipe *recipe, GHashTable *used)
{
  GPtrArray *sentences = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GArray) edits = gf_edit_list_new (recipe);

  for (guint i = edits->len; i-- > 0;)
    {
      GfEdit *edit = &g_array_index (edits, GfEdit, i);
      const char *colon = edit->option != NULL ? strchr (edit->option, ':') : NULL;

      if (edit->option != NULL ? colon == NULL || is_used (used, colon + 1)
                               : trace_step (used, recipe->steps[edit->step]))
        g_ptr_array_insert (sentences, 0, g_steal_pointer (&edit->sentence));
    }
  return sentences;
}

static gboolean
add_figure (GfRun *self, GfNode *report, GError **error)
{
  g_autoptr (GPtrArray) plots =
      gf_run_list_figure_plots (self, GF_RUN_SHARED_ROWS, GF_AUDIENCE_REPORT, error);
  GfPlot *figure = plots != NULL ? gf_figure_new_of_list (plots) : NULL;

  if (figure != NULL)
    {
      GfNode *node = gf_node_add_figure (gf_node_add_section (report, NULL, _ ("Figure")), figure);

      if (g_ptr_array_find (plots, NULL, NULL))
        gf_node_add_note (node, "%s",
                          _ ("A plot of the figure no longer applies to these data and models."));
    }
  return plots != NULL;
}

GfNode *
gf_run_build_report (GfRun *self, GError **error)
{
  const GfRecipe *recipe = gf_run_get_recipe (self);
  g_autoptr (GHashTable) used = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree gpointer *names = NULL;
  g_autoptr (GPtrArray) edits = NULL;
  g_autoptr (GfNode) report = NULL;
  GfViewContext context;

  if (!gf_run_get_context (self, GF_PAGE_COMPARE, GF_NO_SLOT, GF_RUN_SHARED_ROWS,
                           GF_AUDIENCE_REPORT, &context, error))
    return NULL;

  for (guint i = 0; i < context.n_models; i++)
    {
      GfSpec *spec = gf_run_get_spec (self, context.models[i].slot, NULL);
      g_auto (GStrv) columns = spec != NULL ? gf_spec_list_columns (spec) : g_new0 (char *, 1);

      add_names (used, (const char *const *) columns);
    }
  if (context.where != NULL)
    add_names (used, gf_expr_get_columns (context.where));
  edits = describe_edits (recipe, used);
  names = g_hash_table_get_keys_as_array (used, NULL);
  context.used_columns = (const char *const *) names;
  report = gf_report_new (&context, gf_source_get_name (recipe->source),
                          (const char *const *) edits->pdata, (GfBlockFunc) gf_run_get_block, self,
                          error);
  if (report == NULL || !add_figure (self, report, error))
    return NULL;
  gf_node_set_plot_settings (report, recipe->options);
  return g_steal_pointer (&report);
}
