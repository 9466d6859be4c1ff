/* A distribution with some of its parameters held at given values. Each part is a constant. Most
 * held parameters just fix one; a few, such as the gamma's rate, tie one part to another. */
#include "base/gf-format.h"
#include "model/algebra/gf-matrix.h"
#include "model/family/gf-parameters.h"
#include "model/fit/gf-distribution.h"
#include "model/kind/gf-regression.h"

#include <glib/gi18n.h>
#include <gsl/gsl_cblas.h>

#define STEP 1e-5
#define SQUARE (GF_N_PARTS * GF_N_PARTS)

typedef struct
{
  GfObjective objective;
  const GfSpec *spec;
  double held[GF_N_PARTS];
  gboolean is_tied;
} Held;

static gboolean
takes (const GfSpec *spec)
{
  return spec->clauses[GF_CLAUSE_HOLD] != NULL && gf_spec_is_constant (spec);
}

static gboolean
check_number (const GfFamily *family, const GfNamedNumber *number, GError **error)
{
  const GfFamilyParameter *each = family->parameters;
  const char *names[GF_N_PARTS];
  g_autofree char *list = NULL;
  guint n = 0;

  for (; each->id != NULL && !g_str_equal (each->id, number->name); each++)
    names[n++] = each->id;
  if (each->id == NULL)
    /* Translators: a name, a family, and a list of names. */
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("“%s” is not a parameter of the %s family, which has %s."), number->name,
                 _ (family->title), list = gf_format_list (names, n, n));
  else if (number->value > each->least && number->value < each->most)
    return TRUE;
  else if (isfinite (each->most))
    /* Translators: a parameter, and two numbers. */
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL, _ ("“%s” must be held between %s and %s."),
                 each->id, gf_format_count (each->least).text, gf_format_count (each->most).text);
  else
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL, _ ("“%s” must be held above 0."), each->id);
  return FALSE;
}

static gboolean
prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  const GArray *numbers = fit->spec->clauses[GF_CLAUSE_HOLD];

  for (guint i = 0; i < numbers->len; i++)
    if (!check_number (fit->spec->family, &g_array_index (numbers, GfNamedNumber, i), error))
      return FALSE;
  fit->traits &= ~(GF_TRAIT_NORMAL | GF_TRAIT_SCALED);
  return gf_regression_make_designs (fit, TRUE, progress, error);
}

/* Gives the held parameters their values, and leaves the others as they are. */
static void
impose (const Held *self, const double *from, double *to)
{
  const GfParameterBlock *blocks = self->objective.blocks;
  const GfSpec *spec = self->spec;
  GfOutcome outcome = { .own = 1, .size = 1 };

  for (GfPart part = 0; part < GF_N_PARTS; part++)
    if (blocks[part].size > 0)
      gf_family_set_part (spec->family, spec->link, part, from[blocks[part].start], &outcome);
  for (const GfFamilyParameter *each = spec->family->parameters; each->id != NULL; each++)
    if (!isnan (gf_spec_lookup_number (spec, GF_CLAUSE_HOLD, each->id)))
      gf_family_parameter_set (each, gf_spec_lookup_number (spec, GF_CLAUSE_HOLD, each->id),
                               &outcome);
  for (GfPart part = 0; part < GF_N_PARTS; part++)
    if (blocks[part].size > 0)
      to[blocks[part].start] = gf_family_get_part (spec->family, spec->link, part, &outcome);
}

/* Row j has the slopes of what impose () gives by the free parameter j, and is 0 for a held one. */
static void
differentiate (const Held *self, const double *parameters, double *slopes)
{
  gsize n = self->objective.n;

  for (gsize j = 0; j < n; j++)
    {
      double up[GF_N_PARTS], down[GF_N_PARTS];

      for (gsize k = 0; k < n; k++)
        {
          up[k] = parameters[k] + (k == j ? STEP : 0);
          down[k] = parameters[k] - (k == j ? STEP : 0);
        }
      impose (self, up, up);
      impose (self, down, down);
      for (gsize k = 0; k < n; k++)
        slopes[j * n + k] = isnan (self->held[j]) ? (up[k] - down[k]) / (2 * STEP) : 0;
    }
}

/* Replaces @matrix by S M S', or with CblasTrans by S' M S. */
static void
transform (const double *slopes, enum CBLAS_TRANSPOSE side, double *matrix, int n)
{
  double half[SQUARE];

  cblas_dgemm (CblasRowMajor, side, CblasNoTrans, n, n, n, 1, slopes, n, matrix, n, 0, half, n);
  cblas_dgemm (CblasRowMajor, CblasNoTrans, side == CblasTrans ? CblasNoTrans : CblasTrans, n, n, n,
               1, half, n, slopes, n, 0, matrix, n);
}

static gboolean
evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  const Held *self = (Held *) objective;
  double imposed[GF_N_PARTS + 1], slopes[SQUARE], gradient[GF_N_PARTS + 1];
  GfPoint inner = { imposed, 0, gradient, point->information };
  gboolean done;

  if (!self->is_tied)
    return gf_objective_evaluate (objective->base, want, point);
  impose (self, point->parameters, imposed);
  done = gf_objective_evaluate (objective->base, want, &inner);
  point->information = inner.information;
  if (!done)
    return FALSE;
  point->value = inner.value;
  differentiate (self, point->parameters, slopes);
  gf_matrix_apply (slopes, objective->n, objective->n, gradient, point->gradient);
  if (want != GF_WANT_GRADIENT)
    transform (slopes, CblasNoTrans, point->information, (int) objective->n);
  return TRUE;
}

static GfObjective *
pose (const GfFit *fit, GfProgress *progress, GError **error)
{
  GfObjective *rows = (GfObjective *) gf_regression_pose_rows (fit, progress, error);
  gboolean is_moving = FALSE;
  double start[GF_N_PARTS];
  Held *self;

  if (rows == NULL)
    return NULL;
  self = g_new0 (Held, 1);
  gf_objective_init_on (&self->objective, rows);
  self->objective.evaluate = evaluate;
  self->objective.flags = rows->flags;
  self->spec = fit->spec;
  gf_objective_guess (rows, start);
  impose (self, start, start);
  for (guint j = 0; j < rows->n; j++)
    self->held[j] = NAN;
  for (const GfFamilyParameter *each = fit->spec->family->parameters; each->id != NULL; each++)
    if (!isnan (gf_spec_lookup_number (fit->spec, GF_CLAUSE_HOLD, each->id)))
      {
        guint j = rows->blocks[each->part].start;

        /* The two shapes of a beta name the same part, and between them hold the next too. */
        j += !isnan (self->held[j]);
        self->held[j] = start[j];
        is_moving |= each->get != NULL;
      }
  self->is_tied = is_moving && fit->spec->clauses[GF_CLAUSE_HOLD]->len < rows->n;
  self->objective.held = self->held;
  return &self->objective;
}

static gboolean
conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  const Held *self = (Held *) objective;
  GfFitSummary *summary = &fit->summary;
  double slopes[SQUARE];

  if (!isfinite (maximum->point.value))
    {
      g_set_error_literal (objective->error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("The data are as good as impossible with the values that are held. "
                              "Check their units."));
      return FALSE;
    }
  if (!gf_regression_conclude (fit, objective, maximum, NULL))
    return FALSE;
  if (self->is_tied)
    {
      differentiate (self, fit->parameters, slopes);
      transform (slopes, CblasTrans, fit->covariance, (int) fit->n);
      impose (self, fit->parameters, fit->parameters);
    }
  summary->n_parameters -= fit->spec->clauses[GF_CLAUSE_HOLD]->len;
  summary->n_coefficients = !isnan (self->held[0]) && !self->is_tied ? 0 : 1;
  summary->df_residual = summary->n - summary->n_coefficients;
  summary->dispersion = summary->pearson / summary->df_residual;
  return TRUE;
}

const GfKind gf_kind_held = {
  .takes = takes,
  .traits = GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS,
  .clauses = 1 << GF_CLAUSE_HOLD,
  .prepare = prepare,
  .pose = pose,
  .conclude = conclude,
  .predict = gf_regression_predict,
  .draw = gf_regression_draw,
};
