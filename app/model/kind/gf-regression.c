#include "model/kind/gf-regression.h"

#include "model/algebra/gf-products.h"
#include "model/family/gf-kernel.h"

#include <glib/gi18n.h>

/* A chance of extra zeros that is on its way to 0, and no longer blurs the mean. */
#define VANISHED 1e-7

/* Of a linear predictor, for the central differences of a mean. */
#define STEP 1e-5

gboolean
gf_regression_make_designs (GfFit *fit, gboolean fits_own, GfProgress *progress, GError **error)
{
  static GPtrArray none;
  static const GfFormula constant = { TRUE, &none, &none };
  const GfFamily *family = fit->spec->family;
  GfFormula *const *given = fit->spec->parts;
  gboolean needed[GF_N_PARTS] = {
    TRUE,
    family->own_id != NULL
        && (family->kernel->profile == NULL || fits_own || gf_fit_has (fit, GF_TRAIT_CENSORED)),
    gf_family_has (family, GF_TRAIT_ZERO_INFLATED),
    FALSE,
    family->shapes[0] != NULL,
    family->shapes[1] != NULL,
  };

  for (guint part = 0; part < GF_N_PARTS; part++)
    if ((needed[part] || given[part] != NULL) && fit->designs[part] == NULL
        && !(fit->designs[part] =
                 gf_design_new (given[part] != NULL ? given[part] : &constant, fit->sample,
                                fit->response->freq, progress, error)))
      return FALSE;

  /* A density with a free spread grows without limit once the mean can pass through every row. */
  if (fit->designs[GF_PART_DISPERSION] == NULL || gf_family_has (family, GF_TRAIT_DISCRETE)
      || gf_design_get_rank (fit->designs[GF_PART_MEAN]) < fit->response->n_rows)
    return TRUE;
  g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("The model has as many coefficients as there are rows, so nothing is "
                          "left to estimate the spread from. Remove terms, or add rows."));
  return FALSE;
}

static gboolean
prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_regression_make_designs (fit, FALSE, progress, error);
}

GfLikelihood *
gf_regression_pose_rows (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_likelihood_new (fit->spec->family, fit->spec->link, fit->response, fit->designs,
                            progress, error);
}

static GfObjective *
pose (const GfFit *fit, GfProgress *progress, GError **error)
{
  GfLikelihood *rows = gf_regression_pose_rows (fit, progress, error);

  return rows != NULL && gf_family_has (rows->family, GF_TRAIT_PENALISED) ? gf_firth_new (rows)
                                                                          : (GfObjective *) rows;
}

static GfFitFlag
find_flags (const GfFit *fit, const GfDivergence *divergence)
{
  gboolean zeros_diverge = divergence->blocks[GF_PART_ZERO].rows != NULL;
  gboolean no_zeros = zeros_diverge && divergence->blocks[GF_PART_ZERO].all_rows
                      && !divergence->blocks[GF_PART_ZERO].rising;
  gboolean separated =
      divergence->blocks[GF_PART_MEAN].rows != NULL || (zeros_diverge && !no_zeros);
  gboolean scaled = gf_fit_has (fit, GF_TRAIT_SCALED) && fit->designs[GF_PART_DISPERSION] == NULL;
  gboolean at_limit = divergence->blocks[GF_PART_DISPERSION].rows != NULL
                      || (divergence->blocks[GF_PART_SHAPE].rows != NULL
                          && fit->spec->family->shapes[0]->at_limit != NULL);

  return (separated ? GF_FIT_SEPARATED : 0) | (scaled ? GF_FIT_SCALED : 0)
         | (no_zeros || at_limit ? GF_FIT_BOUNDARY : 0);
}

gboolean
gf_regression_conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum, GfFinding *runaway)
{
  GfLikelihood *rows = gf_likelihood_find (objective);
  g_autoptr (GfFinding) collapse = gf_regression_explain_collapse (fit, rows, maximum);

  runaway = collapse != NULL ? collapse : runaway;
  maximum->converged &= runaway == NULL;
  if (!gf_fit_adopt_maximum (fit, objective, maximum))
    return FALSE;

  fit->flags |= find_flags (fit, &maximum->divergence);
  for (guint part = 0; part < GF_N_PARTS; part++)
    if ((fit->eta[part] = g_steal_pointer (&rows->eta[part])) != NULL && part < GF_N_WRITTEN_PARTS
        && (part != GF_PART_DISPERSION || fit->spec->parts[part] != NULL))
      gf_fit_add_equation (fit, part, fit->blocks[part].start);
  if (!gf_regression_summarise (fit, objective->progress, objective->error))
    return FALSE;
  gf_regression_add_findings (fit, rows, maximum, runaway);
  return TRUE;
}

static gboolean
conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  return gf_regression_conclude (fit, objective, maximum, NULL);
}

static double
get_centre (const GfFamily *family, const GfOutcome *outcome, gboolean of_median)
{
  return of_median ? gf_family_get_quantile (family, 0.5, outcome)
                   : gf_family_get_mean (family, outcome);
}

/* The slope of the mean, on the scale of the link, by one part's linear predictor. */
static double
differentiate_mean (const GfSpec *spec, const GfPrediction *at, GfPart part, double eta)
{
  GfOutcome moved[2] = { at->outcome, at->outcome };

  /* A location, with its own units, just shifts the mean. */
  if (part == GF_PART_MEAN && spec->link->is_identity)
    return 1;
  gf_family_set_part (spec->family, spec->link, part, eta - STEP, &moved[0]);
  gf_family_set_part (spec->family, spec->link, part, eta + STEP, &moved[1]);
  return (spec->link->apply (get_centre (spec->family, &moved[1], at->of_median))
          - spec->link->apply (get_centre (spec->family, &moved[0], at->of_median)))
         / (2 * STEP);
}

/* For a family whose mean is not mu, and may rest on every part. */
static void
predict_mean (const GfFit *fit, const double *const *x, const double *eta, GfPrediction *out,
              double *gradient)
{
  out->eta = fit->spec->link->apply (out->fitted);
  gf_link_get_mean (fit->spec->link, out->eta, &out->slope);
  for (guint part = 0; part < GF_N_PARTS; part++)
    if (x[part] != NULL)
      {
        double slope = differentiate_mean (fit->spec, out, part, eta[part]);

        for (guint j = 0; fabs (slope) > VANISHED && j < fit->blocks[part].size; j++)
          gradient[fit->blocks[part].start + j] = slope * x[part][j];
      }
}

void
gf_regression_predict (const GfFit *fit, const double *const *x, const double *offsets,
                       GfPrediction *out, double *gradient)
{
  const GfParameterBlock *blocks = fit->blocks;
  GfOutcome *outcome = &out->outcome;
  double eta[GF_N_PARTS] = { 0 };

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (x[part] != NULL)
      eta[part] =
          offsets[part]
          + gf_products_dot (x[part], fit->parameters + blocks[part].start, blocks[part].size);
  outcome->mu = gf_link_get_mean (fit->spec->link, eta[GF_PART_MEAN], &out->slope);
  outcome->own = x[GF_PART_DISPERSION] != NULL ? exp (eta[GF_PART_DISPERSION]) : fit->own;
  outcome->zero =
      x[GF_PART_ZERO] != NULL ? gf_link_get_mean (&gf_link_logit, eta[GF_PART_ZERO], NULL) : 0;
  for (guint part = GF_PART_SHAPE; part < GF_N_PARTS; part++)
    if (x[part] != NULL)
      gf_family_set_part (fit->spec->family, fit->spec->link, part, eta[part], outcome);
  out->fitted = get_centre (fit->spec->family, outcome, out->of_median);
  if (fit->spec->family->mean != NULL || out->of_median)
    {
      predict_mean (fit, x, eta, out, gradient);
      return;
    }

  /* Extra zeros go with the log link, on whose scale they add the log of the other rows' share. */
  out->eta = eta[GF_PART_MEAN] + log1p (-outcome->zero);
  out->slope *= 1 - outcome->zero;
  memcpy (gradient, x[GF_PART_MEAN], blocks[GF_PART_MEAN].size * sizeof (double));
  for (guint j = 0; outcome->zero > VANISHED && j < blocks[GF_PART_ZERO].size; j++)
    gradient[blocks[GF_PART_ZERO].start + j] = -outcome->zero * x[GF_PART_ZERO][j];
}

void
gf_regression_draw (const GfFit *fit, gsl_rng *rng, double *y)
{
  for (gsize i = 0; i < fit->response->n_rows; i++)
    {
      GfOutcome outcome = gf_fit_get_outcome (fit, i);

      y[i] = fit->spec->family->draw (rng, &outcome);
    }
}

const GfKind gf_kind_regression = {
  .traits = GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS | GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .prepare = prepare,
  .pose = pose,
  .conclude = conclude,
  .predict = gf_regression_predict,
  .draw = gf_regression_draw,
  .find_variance_error = gf_regression_find_variance_error,
};
