#include "assess/effects/gf-intervals.h"

#include <glib/gi18n.h>
#include <math.h>

const GfParam gf_param_intervals = {
  .id = "intervals",
  .title = N_ ("Intervals"),
  .help = N_ ("Profile intervals follow the likelihood itself, and are truer in small samples"),
  .type = GF_PARAM_CHOICE,
  .fallback = "wald",
  .choices = (const GfChoice[]){ { "wald", N_ ("Wald") },
                                 { "profile", N_ ("Profile likelihood") },
                                 { NULL } },
};

/* With normal errors and the identity link, t is exact or allows for more than a profile would. A
 * sandwich is there because the likelihood is not trusted. */
gboolean
gf_fit_uses_profile_intervals (const GfFit *fit, const GfOptions *options)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  return g_str_equal (gf_options_get_text (options, &gf_param_intervals), "profile")
         && gf_fit_has (fit, GF_TRAIT_TERMS) && gf_fit_is (fit, GF_FIT_CONVERGED)
         && !(gf_fit_has (fit, GF_TRAIT_NORMAL) && spec->link->is_identity)
         && spec->sampling == NULL && !gf_fit_uses_robust_errors (fit, options);
}

GArray *
gf_equation_list_as_asked (const GfEquation *self, const GfFit *fit, const GfOptions *options,
                           GfProgress *progress, GError **error)
{
  g_autoptr (GArray) list = gf_equation_list_coefficients (self, fit, options, progress, error);
  g_autofree double *gradient = NULL;
  GfInference inference;

  if (list == NULL || self->list != NULL || !gf_fit_uses_profile_intervals (fit, options))
    return g_steal_pointer (&list);
  if (!gf_inference_init (&inference, fit, options, progress, error))
    return NULL;
  gradient = g_new0 (double, gf_fit_get_size (fit) + 1);
  for (gsize k = 0; k < list->len; k++)
    {
      GfCoefficient *coefficient = &g_array_index (list, GfCoefficient, k);

      memcpy (gradient + self->start, self->basis + k * self->size, self->size * sizeof (double));
      if (!isnan (coefficient->se)
          && !gf_inference_profile (&inference, gradient, coefficient, progress, error))
        return NULL;
    }
  return g_steal_pointer (&list);
}
