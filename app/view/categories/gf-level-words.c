/* The coefficients of a response with levels, in words. */
#include "base/gf-format.h"
#include "view/categories/gf-category-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

GfColour
gf_level_get_colour (const GfFit *fit, guint level)
{
  guint n_levels = gf_fit_get_response (fit)->n_levels;

  return gf_fit_has (fit, GF_TRAIT_ORDERED) || n_levels > GF_N_SERIES
             ? gf_colour_ramp (level / (n_levels - 1.0))
             : gf_colour_series (level);
}

/* The level below a threshold such as “low|medium”, given as the equation names it. */
static const char *
get_level_below (const GfFit *fit, const char *threshold)
{
  const GfEquation *equation;
  guint below = 0;

  for (guint k = 1; (equation = gf_fit_get_equation (fit, k))->level != threshold; k++)
    below += equation->level != NULL;
  return gf_fit_get_response (fit)->levels[below];
}

static char *
dup_odds (const GfFit *fit, const char *level)
{
  const char *name = gf_model_get_response_name (fit);

  if (!gf_fit_has (fit, GF_TRAIT_ORDERED))
    /* Translators: the response, and two of its levels. It is the subject of "are 20% higher". */
    return g_strdup_printf (_ ("the odds of “%s” being %s rather than %s"), name, level,
                            gf_fit_get_response (fit)->levels[0]);
  if (level != NULL)
    /* Translators: the response, and one of its levels. It is the subject of "are 20% higher". */
    return g_strdup_printf (_ ("the odds of “%s” being above %s"), name,
                            get_level_below (fit, level));
  /* Translators: the response. It is the subject of "are 20% higher". */
  return g_strdup_printf (_ ("the odds of a higher level of “%s”"), name);
}

char *
gf_level_dup_effect (const GfFit *fit, const GfCoefficient *coefficient, double shift)
{
  g_autofree char *odds = dup_odds (fit, coefficient->level);
  double change = expm1 (shift);

  if (change >= 1 || change <= -0.99 || fabs (change) < 0.001)
    /* Translators: a subject such as "the odds of a higher level", and a factor such as 2.5. */
    return g_strdup_printf (
        _ ("%s are %s times as high"), odds,
        gf_format_number (1 + change, gf_format_widen_digits (3, 1 + change, fabs (change))).text);
  /* Translators: a subject such as "the odds of a higher level", and a percentage. */
  return g_strdup_printf (change < 0 ? _ ("%s are %s lower") : _ ("%s are %s higher"), odds,
                          gf_format_percent (fabs (change)).text);
}

char *
gf_level_dup_left_side (const GfFit *fit, const GfEquation *equation)
{
  const char *name = gf_model_get_response_name (fit);
  g_autofree char *chance = g_strdup_printf ("P(%s ≤ k)", name);
  g_auto (GStrv) pieces = g_strsplit (gf_fit_get_spec (fit)->link->written, "#", -1);
  g_autofree char *linked = g_strjoinv (chance, pieces);

  if (!gf_fit_has (fit, GF_TRAIT_ORDERED))
    return g_strdup_printf ("log(P(%s = %s) / P(%s = %s)) =", name, equation->level, name,
                            gf_fit_get_response (fit)->levels[0]);
  if (equation->level != NULL)
    /* Translators: in an equation; %s is a threshold, such as "low|medium". */
    return g_strdup_printf (_ ("at %s, η also has"), equation->level);
  /* Translators: in an equation, for the threshold that follows level k. */
  return g_strdup_printf ("%s = %s − η\nη =", linked, _ ("threshold k"));
}

void
gf_level_note_reading (GfNode *table, const GfFit *fit, const GfEquation *equation)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const char *name = gf_model_get_response_name (fit);

  if (equation->part == GF_PART_THRESHOLD)
    gf_node_add_note (table, _ ("Each is where one level gives way to the next, on the scale of "
                                "the link, when every term is 0."));
  else if (gf_fit_has (fit, GF_TRAIT_ORDERED))
    /* Translators: the response, and its first and last levels. */
    gf_node_add_note (table, _ ("A positive estimate moves “%s” away from %s and towards %s."),
                      name, response->levels[0], response->levels[response->n_levels - 1]);
  else
    /* Translators: the response, and one of its levels. */
    gf_node_add_note (table, _ ("Each level of “%s” is set against %s."), name,
                      response->levels[0]);
}
