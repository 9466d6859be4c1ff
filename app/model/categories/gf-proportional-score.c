#include "model/categories/gf-proportional-score.h"

#include "model/algebra/gf-cholesky.h"
#include "model/design/gf-design-private.h"
#include "model/fit/gf-fit-private.h"
#include "model/spec/gf-spec-private.h"

/* Writes the thresholds of @fit as coefficients of the larger design of @freed, by regression. */
static gboolean
carry_thresholds (const GfFit *fit, const GfFit *freed, double *parameters, GfProgress *progress,
                  GError **error)
{
  const GfDesign *small = fit->designs[GF_PART_THRESHOLD],
                 *large = freed->designs[GF_PART_THRESHOLD];
  const double *given = fit->parameters + fit->blocks[GF_PART_THRESHOLD].start;
  g_autofree double *gram = small->rank > 1 ? gf_design_gram (large, NULL, progress, error) : NULL;
  g_autoptr (GfCholesky) factor = gram != NULL ? gf_cholesky_new (gram, large->rank, 0) : NULL;

  for (gsize k = 0; k + 2 < fit->response->n_levels; k++)
    {
      g_autofree double *values = NULL, *cross = NULL;

      parameters[k * large->rank] = given[k * small->rank];
      if (small->rank == 1)
        continue;
      if (factor == NULL
          || !(values = gf_design_apply (small, given + k * small->rank, progress, error))
          || !(cross =
                   gf_design_cross (large, NULL, (const double *[]){ values }, 1, progress, error)))
        return FALSE;
      gf_cholesky_solve (factor, cross);
      memcpy (parameters + k * large->rank, cross, large->rank * sizeof (double));
    }
  return TRUE;
}

/* With every term but @wanted held as it is; or with none held, for the number of terms. */
static GfFreeingScore
measure (const GfFit *fit, const GfFit *freed, const GfPoint *point, guint n, guint wanted)
{
  const GfDesign *design = freed->designs[GF_PART_THRESHOLD];
  const GPtrArray *terms = design->formula->terms;
  guint start = fit->blocks[GF_PART_MEAN].size;
  guint end = start + (fit->response->n_levels - 2) * design->rank;
  g_autofree gboolean *barred = g_new0 (gboolean, n);
  g_autofree double *score = g_memdup2 (point->gradient, n * sizeof (double));
  g_autoptr (GfCholesky) factor = NULL;

  for (guint j = start; j < end && wanted < terms->len; j++)
    {
      int term = gf_design_get_term (design, design->sources[(j - start) % design->rank]);

      barred[j] =
          term != GF_INTERCEPT_TERM && term != (int) wanted
          && gf_formula_find_term (fit->designs[GF_PART_THRESHOLD]->formula, terms->pdata[term])
                 < 0;
    }
  factor = gf_cholesky_new_without (point->information, n, 1e-9, barred);
  return (GfFreeingScore){ gf_cholesky_solve (factor, score),
                           MAX (gf_cholesky_get_rank (factor), fit->n) - fit->n };
}

static gpointer
compute (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *fit = data;
  const GPtrArray *terms = fit->spec->parts[GF_PART_MEAN]->terms;
  g_autoptr (GfSpec) spec = gf_spec_copy (fit->spec);
  g_autoptr (GfObjective) objective = NULL;
  g_autoptr (GfFit) freed = NULL;
  g_auto (GfPoint) point = { NULL };
  guint rank = fit->blocks[GF_PART_MEAN].size;
  guint n_variances = fit->n - rank - fit->blocks[GF_PART_THRESHOLD].size;
  GfFreeingScore *scores;

  g_clear_pointer (&spec->parts[GF_PART_THRESHOLD], gf_formula_free);
  spec->parts[GF_PART_THRESHOLD] = gf_formula_copy (spec->parts[GF_PART_MEAN]);
  g_ptr_array_set_size (spec->parts[GF_PART_THRESHOLD]->offsets, 0);
  if (!(freed = gf_fit_new_with_terms (fit, spec, progress, error)))
    return NULL;

  /* The fit's own columns, for which its coefficients hold. */
  gf_design_unref (freed->designs[GF_PART_MEAN]);
  freed->designs[GF_PART_MEAN] = gf_design_ref (fit->designs[GF_PART_MEAN]);
  if (!(objective = gf_fit_pose (freed, progress, error)))
    return NULL;
  gf_point_init (&point, objective->n, NULL);
  memcpy (point.parameters, fit->parameters, rank * sizeof (double));
  memcpy (point.parameters + objective->n - n_variances, fit->parameters + fit->n - n_variances,
          n_variances * sizeof (double));
  if (!carry_thresholds (fit, freed, point.parameters + rank, progress, error)
      || !gf_objective_evaluate (objective, GF_WANT_EXPECTED, &point))
    return NULL;

  scores = g_new (GfFreeingScore, terms->len + 1);
  for (guint term = 0; term <= terms->len; term++)
    scores[term] = measure (fit, freed, &point, objective->n, term);
  return scores;
}

const GfFreeingScore *
gf_fit_get_freeing_scores (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (fit->memo, "freeing-scores", compute, (gpointer) fit, g_free, progress,
                      error);
}
