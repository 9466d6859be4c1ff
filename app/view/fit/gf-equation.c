/* The fitted model as an equation. */
#include "base/gf-format.h"
#include "view/categories/gf-category-views.h"
#include "view/curve/gf-curve-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_TERMS 16
#define MOST_ON_A_LINE 2
#define DIGITS 4

static char *
dup_mean_side (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const char *name;
  g_autofree char *event = gf_model_dup_event (fit, &name);
  g_auto (GStrv) pieces = g_strsplit (spec->link->written, "#", -1);
  g_autofree char *mean = NULL;

  if (event != NULL)
    mean = g_strdup_printf ("P(%s = %s)", name, event);
  else if (gf_family_has (spec->family, GF_TRAIT_BINOMIAL))
    mean = g_strdup_printf ("P(%s)", name);
  else if (gf_family_has (spec->family, GF_TRAIT_MEDIAN)
           || (gf_family_has (spec->family, GF_TRAIT_LIFETIMES)
               && fabs (spec->family->tail (1, &(GfOutcome){ 1, 1 }, GF_TAIL_LOWER) - 0.5)
                      < DBL_EPSILON))
    /* Translators: in an equation; %s is the response. */
    mean = g_strdup_printf (_ ("median %s"), name);
  else if (spec->family->mean != NULL)
    /* Translators: in an equation, for a parameter that is not quite the mean; %s is the response.
     */
    mean = g_strdup_printf (_ ("typical %s"), name);
  else if (gf_family_has (spec->family, GF_TRAIT_ZERO_INFLATED))
    /* Translators: in an equation; %s is the response. */
    mean = g_strdup_printf (_ ("mean %s, extra zeros aside"), name);
  else
    /* Translators: in an equation; %s is the response. */
    mean = g_strdup_printf (_ ("mean %s"), name);
  return g_strjoinv (mean, pieces);
}

static char *
dup_left_side (const GfFit *fit, GfPart part)
{
  if (part == GF_PART_MEAN)
    return dup_mean_side (fit);
  if (part == GF_PART_ZERO)
    return g_strdup_printf ("logit(P(%s))",
                            gf_fit_has (fit, GF_TRAIT_HURDLE) ? "0" : _ ("extra zero"));
  return g_strdup_printf ("log(%s)", gf_fit_get_spec (fit)->family->own_id);
}

static void
add_item (GPtrArray *items, gboolean negative, const char *text, const char *factor)
{
  const char *sign = negative ? "− " : "+ ";

  if (items->len == 0)
    sign = negative ? "−" : "";
  g_ptr_array_add (items, g_strconcat (sign, text, factor != NULL ? " × " : NULL, factor, NULL));
}

static GPtrArray *
list_items (const GfFit *fit, GfPart part, const GArray *coefficients)
{
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[part];
  GPtrArray *items = g_ptr_array_new_with_free_func (g_free);
  guint n_left = 0;

  for (guint i = 0; i < coefficients->len; i++)
    {
      const GfCoefficient *coefficient = &g_array_index (coefficients, GfCoefficient, i);

      if (coefficient->state == GF_ESTIMATE_ALIASED)
        continue;
      if (items->len == MOST_TERMS)
        n_left++;
      else
        add_item (items, coefficient->estimate < 0,
                  gf_format_number (fabs (coefficient->estimate), DIGITS).text,
                  coefficient->term != GF_INTERCEPT_TERM ? gf_coefficient_get_column (coefficient)
                                                         : NULL);
    }
  if (n_left > 0)
    g_ptr_array_add (
        items,
        g_strdup_printf (ngettext ("+ … (%u more term)", "+ … (%u more terms)", n_left), n_left));
  for (guint i = 0; formula != NULL && i < formula->offsets->len; i++)
    add_item (items, FALSE, gf_expr_get_text (formula->offsets->pdata[i]), NULL);
  if (part == GF_PART_MEAN && gf_fit_is (fit, GF_FIT_GROUPED))
    add_item (items, FALSE, _ ("the group’s effect"), NULL);
  return items;
}

gboolean
gf_fit_view_add_equations (GfNode *parent, const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GfEquation *each;

  for (guint k = 0; (each = gf_fit_get_equation (fit, k)) != NULL; k++)
    {
      g_autoptr (GArray) coefficients = NULL;
      g_autoptr (GPtrArray) items = NULL;
      g_autoptr (GString) equation = NULL;
      g_autofree char *left = gf_fit_has (fit, GF_TRAIT_CATEGORIES)
                                  ? gf_level_dup_left_side (fit, each)
                                  : dup_left_side (fit, each->part);

      if (k == 0 && gf_fit_has (fit, GF_TRAIT_CURVE))
        {
          gf_curve_view_add_equations (parent, fit, left);
          continue;
        }
      if (each->part == GF_PART_THRESHOLD)
        continue;
      if ((coefficients = gf_equation_list_coefficients (each, fit, NULL, context->progress, error))
          == NULL)
        return FALSE;
      items = list_items (fit, each->part, coefficients);
      equation =
          g_string_append (g_string_new (left), gf_fit_has (fit, GF_TRAIT_CATEGORIES) ? "" : " =");
      for (guint i = 0; i < items->len; i++)
        g_string_append_printf (equation, "%s%s",
                                i > 0 && items->len > MOST_ON_A_LINE ? "\n    " : " ",
                                (const char *) items->pdata[i]);
      gf_node_add_code (parent, equation->str);
    }
  return TRUE;
}
