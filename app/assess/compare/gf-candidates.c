#include "assess/compare/gf-candidates.h"

#include "model/spec/gf-spec-edit.h"

#include <math.h>

static GPtrArray *
list_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) gf_spec_unref);
}

/* Takes @spec, and keeps it if it is a whole model. */
static void
offer (GPtrArray *list, GfSpec *spec)
{
  if (gf_spec_check (spec, NULL))
    g_ptr_array_add (list, spec);
  else
    gf_spec_unref (spec);
}

GPtrArray *
gf_candidates_list_null (const GfSpec *spec)
{
  GPtrArray *list = list_new ();
  GfSpec *copy = gf_spec_copy (spec);

  gf_spec_clear_terms (copy);
  offer (list, copy);
  return list;
}

GPtrArray *
gf_candidates_list_polynomials (const GfSpec *spec, const char *column, guint degree)
{
  GPtrArray *list = list_new ();

  for (guint k = 1; k <= degree; k++)
    {
      GfSpec *copy = gf_spec_copy (spec);

      gf_spec_add_predictor (copy, GF_PART_MEAN, column);
      gf_spec_set_form (copy, column, k == 1 ? GF_FORM_AS_IS : GF_FORM_POLY, k);
      offer (list, copy);
    }
  return list;
}

static gboolean
reaches_end (const GfResponse *response, const GfFamily *family)
{
  for (gsize i = 0; i < response->n_rows; i++)
    if (response->y[i] == 0 || (response->y[i] == 1 && family->group == GF_GROUP_SHARES))
      return TRUE;
  return FALSE;
}

static gboolean
is_rival (const GfFit *fit, const GfFamily *family)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfFamily *own = spec->family;

  if ((spec->trials != NULL || spec->failures != NULL)
      && !gf_family_has (family, GF_TRAIT_BINOMIAL))
    return FALSE;

  /* An offset is on the scale of the link, so it would mean something else under another. */
  if (spec->parts[GF_PART_MEAN]->offsets->len > 0 && family != own
      && family->links[0] != spec->link)
    return FALSE;
  if (gf_family_has (family, GF_TRAIT_ATOMS) && !reaches_end (gf_fit_get_response (fit), family))
    return FALSE;
  return gf_family_has (family, GF_TRAIT_LIKELIHOOD) && !gf_family_has (family, GF_TRAIT_PENALISED)
         && gf_family_has (family, GF_TRAIT_DISCRETE)
                == (gf_family_has (own, GF_TRAIT_DISCRETE) || gf_family_has (own, GF_TRAIT_COUNTS)
                    || gf_family_has (own, GF_TRAIT_BINOMIAL))
         && (family->group == GF_GROUP_CATEGORIES) == (own->group == GF_GROUP_CATEGORIES);
}

GPtrArray *
gf_candidates_list_families (const GfFit *fit, GfProgress *progress, GError **error)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  g_autoptr (GPtrArray) list = list_new ();

  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    {
      g_autoptr (GfSpec) copy = gf_spec_copy (spec);
      g_autoptr (GfResponse) response = NULL;

      if (!is_rival (fit, *family))
        continue;
      gf_spec_set_family (copy, *family);
      if (spec->curve == NULL)
        gf_spec_set_number (copy, GF_CLAUSE_HOLD, NULL, NAN);
      gf_spec_set_link (copy, *family == spec->family ? spec->link : (*family)->links[0]);
      if (gf_spec_check (copy, NULL))
        response = gf_response_new (copy, gf_fit_get_sample (fit), progress, NULL);
      if (!gf_progress_check (progress, error))
        return NULL;
      if (response != NULL)
        g_ptr_array_add (list, g_steal_pointer (&copy));
    }
  return g_steal_pointer (&list);
}
