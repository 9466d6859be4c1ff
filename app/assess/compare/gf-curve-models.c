#include "assess/compare/gf-curve-models.h"

#include "assess/effects/gf-reference-grid.h"
#include "model/curve/gf-curve-edit.h"

#include <math.h>

/* What becomes in @small of a parameter of @named, a curve that its own is a special case of: a
 * name or a number. NULL if it is no such case. */
static const char *
restate (const GfNamedCurve *small, const GfNamedCurve *named, const char *name)
{
  const GfNamedCurve *general = small->general;

  if (small == named || general == NULL)
    return small == named ? name : NULL;
  name = restate (general, named, name);
  for (guint k = 0; name != NULL && general->parameters[k].id != NULL; k++)
    if (g_str_equal (general->parameters[k].id, name))
      return small->as_general[k];
  return name;
}

static const char *
get_subject (const GfCurve *curve)
{
  return gf_expr_get_text (curve->named != NULL ? curve->inputs->pdata[0] : curve->formula);
}

gboolean
gf_spec_contains_curve (const GfSpec *large, const GfSpec *small)
{
  const GfCurve *outer = large->curve, *inner = small->curve;

  if (outer == NULL || inner == NULL || (outer->named == NULL) != (inner->named == NULL)
      || !g_str_equal (get_subject (outer), get_subject (inner)))
    return FALSE;
  for (guint k = 0; k < outer->n_parameters; k++)
    {
      const char *name = outer->parameters[k];
      double held = gf_spec_lookup_number (large, GF_CLAUSE_HOLD, name), value;
      int own;

      if (outer->named != NULL && !(name = restate (inner->named, outer->named, name)))
        return FALSE;
      own = gf_curve_find_parameter (inner, name);
      value = own >= 0 ? gf_spec_lookup_number (small, GF_CLAUSE_HOLD, name)
                       : g_ascii_strtod (name, NULL);
      if ((!isnan (held) && value != held)
          || (own >= 0 && inner->groups[own] != NULL
              && g_strcmp0 (inner->groups[own], outer->groups[k]) != 0))
        return FALSE;
    }
  return TRUE;
}

GfSpec *
gf_spec_new_shared (const GfSpec *spec, int parameter)
{
  GfSpec *copy = gf_spec_copy (spec);

  for (guint k = 0; k < copy->curve->n_parameters; k++)
    if (parameter < 0 || parameter == (int) k)
      gf_spec_separate_parameter (copy, k, NULL);
  return copy;
}

/* Returns the column, and sets @group to the category's variable or NULL. */
static const GfColumn *
find_columns (const GfFit *fit, GfVariable **group)
{
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[GF_PART_MEAN];
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));
  const GfColumn *along = NULL;

  *group = NULL;
  for (guint t = 0; t < formula->terms->len; t++)
    {
      const GPtrArray *variables = ((const GfTerm *) formula->terms->pdata[t])->variables;

      for (guint i = 0; i < variables->len; i++)
        {
          GfVariable *variable = variables->pdata[i];
          const char *name = gf_variable_get_column (variable);
          const GfColumn *column = name != NULL ? gf_table_lookup (table, name) : NULL;
          gboolean is_group =
              gf_design_get_levels (gf_fit_get_design (fit, GF_PART_MEAN), variable) != NULL;

          if (column == NULL || (!is_group && along != NULL && along != column)
              || (is_group && *group != NULL && !g_str_equal ((*group)->text, variable->text)))
            return NULL;
          *group = is_group ? variable : *group;
          along = is_group ? along : column;
        }
    }
  return formula->offsets->len == 0 ? along : NULL;
}

const GfColumn *
gf_fit_get_curve_column (const GfFit *fit)
{
  GfVariable *group;
  const GfColumn *column =
      gf_fit_has (fit, GF_TRAIT_INDEPENDENT | GF_TRAIT_SCORES) ? find_columns (fit, &group) : NULL;

  return column != NULL && gf_family_takes_curves (gf_fit_get_spec (fit)->family)
                 && gf_column_get_type (column) == GF_COLUMN_NUMBER
                 && gf_column_get_summary (column)->n_distinct > 2
             ? column
             : NULL;
}

static void
offer (GPtrArray *list, GfSpec *spec)
{
  if (gf_spec_check (spec, NULL))
    g_ptr_array_add (list, spec);
  else
    gf_spec_unref (spec);
}

/* A wave or a peak can be threaded through any handful of values. */
static gboolean
suits (const GfCurve *curve, const GfColumnSummary *along)
{
  if (curve->named->from_zero && along->min < 0 && gf_expr_get_column (curve->inputs->pdata[0]))
    return FALSE;
  return along->n_distinct > (curve->named->is_special ? 2 : 1) * curve->n_parameters;
}

GPtrArray *
gf_candidates_list_named_curves (const GfFit *fit)
{
  GPtrArray *list = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_spec_unref);
  const GfColumn *column = gf_fit_get_curve_column (fit);

  for (const GfNamedCurve *const *named = gf_named_curve_list (); column != NULL && *named != NULL;
       named++)
    {
      g_autoptr (GfSpec) spec = gf_spec_copy (gf_fit_get_spec (fit));

      gf_spec_choose_curve_along (spec, *named, gf_column_get_name (column),
                                  gf_sample_get_table (gf_fit_get_sample (fit)));
      if (suits (spec->curve, gf_column_get_summary (column)))
        offer (list, g_steal_pointer (&spec));
    }
  return list;
}

GPtrArray *
gf_candidates_list_curves (const GfFit *fit)
{
  static const struct
  {
    GfForm form;
    guint degree;
  } shapes[] = { { GF_FORM_AS_IS, 1 }, { GF_FORM_LOG, 1 },    { GF_FORM_POLY, 2 },
                 { GF_FORM_POLY, 3 },  { GF_FORM_SPLINE, 3 }, { GF_FORM_SPLINE, 5 } };
  GPtrArray *list = gf_candidates_list_named_curves (fit);
  const GfColumn *column = gf_fit_get_curve_column (fit);
  GfVariable *variables[2] = { NULL };

  if (gf_fit_has (fit, GF_TRAIT_CURVE) && gf_fit_get_spec (fit)->curve->named == NULL)
    offer (list, gf_spec_copy (gf_fit_get_spec (fit)));
  if (column != NULL)
    find_columns (fit, &variables[1]);
  for (gsize k = 0; column != NULL && k < G_N_ELEMENTS (shapes); k++)
    {
      const char *name = gf_column_get_name (column);
      g_autoptr (GfVariable) shape =
          gf_variable_new_column (name, shapes[k].form, shapes[k].degree);
      GfSpec *spec;

      if (shapes[k].degree + 1 >= gf_column_get_summary (column)->n_distinct
          || (shapes[k].form == GF_FORM_LOG && gf_column_get_summary (column)->min <= 0))
        continue;
      spec = gf_spec_copy (gf_fit_get_spec (fit));
      gf_spec_remove_predictor (spec, GF_PART_MEAN, name);
      variables[0] = shape;
      gf_spec_add_term (spec, GF_PART_MEAN, variables, 1);
      if (variables[1] != NULL)
        gf_spec_add_term (spec, GF_PART_MEAN, variables, 2);
      offer (list, spec);
    }
  return list;
}
