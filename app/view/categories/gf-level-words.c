/* The coefficients of a response with levels, in words. */
#include "view/categories/gf-category-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

GfColour
gf_level_get_colour (const GfFit *fit, guint level)
{
  guint n_levels = gf_fit_get_response (fit)->n_levels;

  return gf_fit_has (fit, GF_TRAIT_ORDERED) || n_levels > GF_N_SERIES
             ? gf_colour_ramp (level / (n_levels - 1.0))
             : gf_colour_series (level);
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
