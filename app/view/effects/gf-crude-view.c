/* For programs: the coefficients of each term, in a model of its own. People get the same as
 * effects, in the table of them. */
#include "view/effects/gf-effects-views.h"

#include <glib/gi18n.h>
#include <math.h>

const GfParam gf_param_crude = {
  .id = "crude",
  .title = N_ ("Crude estimates"),
  .help = N_ ("Also fit each term alone, on the same rows"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

static gboolean
add_equation (GfNode *table, const GfFit *fit, const GfEquation *equation, const GfTerm *term,
              const GfViewContext *context, GError **error)
{
  const GPtrArray *terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;
  g_autoptr (GArray) list =
      gf_equation_list_as_asked (equation, fit, context->options, context->progress, error);

  for (guint i = 0; list != NULL && i < list->len; i++)
    {
      const GfCoefficient *c = &g_array_index (list, GfCoefficient, i);
      const GfTerm *own = c->term != GF_INTERCEPT_TERM ? terms->pdata[c->term] : NULL;
      double step;
      GfNode *row;

      if (own == NULL || !gf_term_contains (own, term) || !gf_term_contains (term, own))
        continue;
      row = gf_node_add_row (table, NULL, gf_cell_text (c->name), gf_cell_number (c->estimate),
                             gf_cell_number (c->se), gf_cell_interval (c->lower, c->upper),
                             gf_cell_p_value (c->p));
      step = gf_term_get_asked_step (own, equation->design, context->options);
      if (equation->ratio == NULL)
        continue;
      gf_node_add_cell (row, gf_cell_number (exp (step * c->estimate)));
      gf_node_add_cell (row, gf_cell_interval (exp (step * c->lower), exp (step * c->upper)));
    }
  return list != NULL;
}

static GfNode *
build_crude (const GfViewContext *context, GError **error)
{
  static const char *const keys[] = { "term", "estimate", "se", "*", "p", "ratio", "ratio_*" };
  const GPtrArray *terms = gf_fit_get_spec (context->model->fit)->parts[GF_PART_MEAN]->terms;
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  GfNode *table = gf_node_add_table (block, "crude_coefficients", NULL);

  if (context->audience != GF_AUDIENCE_PROGRAM
      || !gf_options_get_flag (context->options, &gf_param_crude))
    return NULL;
  for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
    gf_node_add_column (table, keys[k], NULL);
  for (guint t = 0; t < terms->len; t++)
    {
      g_auto (GStrv) columns = gf_term_list_columns (terms->pdata[t]);
      g_autoptr (GfFit) fit = gf_fit_new_crude (context->model->fit, (const char *const *) columns,
                                                context->progress, error);
      const GfEquation *equation;

      if (fit == NULL)
        return NULL;
      for (guint k = 0; (equation = gf_fit_get_equation (fit, k)) != NULL; k++)
        if (equation->part == GF_PART_MEAN
            && !add_equation (table, fit, equation, terms->pdata[t], context, error))
          return NULL;
    }
  return g_steal_pointer (&block);
}

const GfView gf_view_crude = {
  .id = "crude",
  .section = "coefficients",
  .needs = GF_TRAIT_TERMS,
  .params = (const GfParam *const[]){ GF_EFFECT_PARAMS, &gf_param_crude, NULL },
  .build = build_crude,
};
