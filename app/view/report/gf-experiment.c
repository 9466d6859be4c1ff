#include "view/fit/gf-fit-views.h"

gboolean
gf_fit_view_is_experiment (const GfFit *fit)
{
  const GPtrArray *terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;
  guint n_categories = 0, n_numbers = 0;

  if (!gf_fit_has (fit, GF_TRAIT_TERMS | GF_TRAIT_NORMAL))
    return FALSE;
  for (guint t = 0; t < terms->len; t++)
    {
      const GPtrArray *variables = ((const GfTerm *) terms->pdata[t])->variables;
      gboolean is_number =
          gf_design_get_levels (gf_fit_get_design (fit, GF_PART_MEAN), variables->pdata[0]) == NULL;

      n_numbers += variables->len == 1 && is_number;
      n_categories += variables->len == 1 && !is_number;
    }
  /* One covariate still leaves an analysis of covariance. */
  return n_categories > 0 && n_numbers <= 1;
}
