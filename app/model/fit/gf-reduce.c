/* Fits without some terms. Each starts where the full fit's curvature says that its maximum is, and
 * steps with that curvature, so that all of them share a few passes over the rows. One that does
 * not settle this way gets the whole fitter. */
#include "base/gf-memory.h"
#include "model/design/gf-design-private.h"
#include "model/fit/gf-fit-private.h"
#include "model/fit/gf-refit.h"
#include "model/maximise/gf-secant.h"

/* A part's block has the coefficients of its design once, or once for each of several levels. */
static void
hold_part (const GfFit *fit, GfPart part, const GfDesign *design, GfReduction *reduction,
           double *held)
{
  for (guint j = 0; j < fit->blocks[part].size; j++)
    {
      int term = gf_design_get_term (design, design->sources[j % design->rank]);

      if (term != GF_INTERCEPT_TERM && part != GF_PART_MEAN)
        term = gf_formula_find_term (fit->spec->parts[GF_PART_MEAN],
                                     design->formula->terms->pdata[term]);
      if (term >= 0 && reduction->dropped[term])
        held[fit->blocks[part].start + j] = 0;
      else
        reduction->n_coefficients++;
    }
}

/* Holds the coefficients of the dropped terms at 0 in the mean, whose columns are those of @design,
 * and in any thresholds; and counts what is left. */
static void
hold_dropped (const GfFit *fit, const GfDesign *design, GfReduction *reduction, double *held)
{
  for (guint j = 0; j < fit->n; j++)
    held[j] = NAN;
  reduction->n_coefficients = 0;
  hold_part (fit, GF_PART_MEAN, design, reduction, held);
  if (fit->designs[GF_PART_THRESHOLD] != NULL)
    hold_part (fit, GF_PART_THRESHOLD, fit->designs[GF_PART_THRESHOLD], reduction, held);
}

static void
record (const GfFit *fit, GfReduction *reduction, double loss)
{
  gboolean scaled = gf_fit_is (fit, GF_FIT_SCALED);

  loss = loss < 0 ? 0 : loss;
  reduction->objective = scaled ? (double) NAN : fit->summary.objective - loss;
  reduction->deviance = scaled ? fit->summary.deviance + 2 * loss : (double) NAN;
}

/* The maximum of an objective, or NAN if it has none; only cancelling and memory are errors. */
static gboolean
find_value (GfObjective *objective, const double *start, double *value)
{
  g_auto (GfMaximum) maximum = { 0 };
  gboolean found = gf_objective_maximise (objective, start, &maximum);

  *value = found && maximum.converged ? maximum.point.value : (double) NAN;
  if (!found && g_error_matches (*objective->error, GF_ERROR, GF_ERROR_MODEL))
    g_clear_error (objective->error);
  return *objective->error == NULL;
}

static gboolean
fit_alone (const GfFit *fit, GfReduction *reduction, gboolean reorder, const double *start,
           GfProgress *progress, GError **error)
{
  g_autoptr (GfFit) twin = gf_fit_new_like (fit, fit->response);
  GfDesign **design = &twin->designs[GF_PART_MEAN];
  g_autofree double *held = g_new (double, fit->n);
  g_autoptr (GfObjective) objective = NULL;
  double full = fit->value, reduced = NAN;

  if (reorder)
    {
      g_autoptr (GfDesign) given = *design;

      *design =
          gf_design_new_reordered (given, reduction->dropped, fit->response->freq, progress, error);
    }
  if (*design == NULL || (objective = gf_fit_pose (twin, progress, error)) == NULL)
    return FALSE;

  /* The penalty changes by a constant with the working columns, and REML's value is not the
   * likelihood's. */
  if (((reorder && gf_fit_has (fit, GF_TRAIT_PENALISED)) || gf_fit_is (fit, GF_FIT_RESTRICTED))
      && !find_value (objective, NULL, &full))
    return FALSE;

  /* In another order, columns at the very edge of aliasing may be judged otherwise. */
  if (objective->n == fit->n)
    {
      hold_dropped (fit, *design, reduction, held);
      objective->held = held;
      if (!find_value (objective, start, &reduced))
        return FALSE;
    }
  record (fit, reduction, full - reduced);
  return TRUE;
}

static gboolean
climb_together (const GfFit *fit, GfReduction *reductions, GfSecantClimb *climbs, guint count,
                double *room, GfProgress *progress, GError **error)
{
  g_autoptr (GfObjective) objective = gf_fit_pose (fit, progress, error);

  /* The gain that is still to come is added, and is itself right to a few per cent, so the
   * statistic of a large fit has six digits or more. A small one can afford them all. */
  double precision = (double) fit->response->n_rows * count > 1e6 ? 1e-5 : 1e-10;

  for (guint i = 0; i < count; i++, room += 3 * (gsize) fit->n)
    {
      hold_dropped (fit, fit->designs[GF_PART_MEAN], &reductions[i], room);
      climbs[i] = (GfSecantClimb){
        room,
        { memcpy (room + fit->n, fit->parameters, fit->n * sizeof (double)), 0,
          room + 2 * (gsize) fit->n },
      };
    }
  return objective != NULL
         && gf_secant_climb (objective, fit->covariance, fit->value, 1e-13, precision, climbs,
                             count);
}

gboolean
gf_fit_reduce (const GfFit *self, GfReduction *reductions, guint n_reductions, GfProgress *progress,
               GError **error)
{
  const GfDesign *design = self->designs[GF_PART_MEAN];
  gboolean plain = design->n_derived == 0 && design->rank == gf_design_get_n_named (design);
  gboolean warm = plain && gf_fit_is_regular (self) && self->flat->len == 0
                  && !gf_fit_is (self, GF_FIT_RESTRICTED);
  g_autofree GfSecantClimb *climbs = g_new0 (GfSecantClimb, n_reductions);
  g_autofree double *room = gf_memory_new (double, 3 * (gsize) self->n * n_reductions, error);
  GError *failure = NULL;

  if (room == NULL
      || (warm && !climb_together (self, reductions, climbs, n_reductions, room, progress, error)))
    return FALSE;
  for (guint i = 0; i < n_reductions; i++)
    if (climbs[i].settled)
      record (self, &reductions[i], climbs[i].fall);
    else if (!fit_alone (self, &reductions[i], !plain, climbs[i].point.parameters, progress,
                         &failure))
      {
        g_propagate_error (error, failure);
        return FALSE;
      }
  return TRUE;
}
