#include "assess/effects/gf-solver.h"

#include "base/gf-root.h"
#include "model/curve/gf-curve.h"
#include "model/fit/gf-predict.h"
#include "model/spec/gf-spec-edit.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#define STEPS 120
#define FURTHEST 1e4 /* In spans of the data, or as a factor. */

struct _GfSolver
{
  const GfFit *fit;
  const GArray *predictors;
  const GfPredictor *along;
  double *held;
  const GfOptions *options;
  GfProgress *progress;
  GArray *grid;        /* Rising values of the predictor, */
  GArray *predictions; /* and a GfPrediction for each. */
};

typedef struct
{
  const GfSolver *solver;
  double value;
  gboolean is_reading, is_band;
  double from, to, sign;
  GfPrediction last;
  GError *error;
} Target;

static GArray *
predict (const GfSolver *self, const double *values, gsize n, GError **error)
{
  g_autoptr (GfTable) table = gf_reference_grid_new (self->predictors, self->held,
                                                     &(GfGridAxis){ self->along, values, n }, 1);

  return gf_fit_predict (self->fit, table, self->options, self->progress, error);
}

static void
add_value (GArray *grid, double value)
{
  g_array_append_val (grid, value);
}

/* Even steps over the data, ever longer ones beyond, and ever shorter ones towards 0. */
static GArray *
make_grid (const GfFit *fit, const GfColumn *column)
{
  const GfCurve *curve = gf_fit_get_spec (fit)->curve;
  gboolean from_zero = curve != NULL && curve->named != NULL && curve->named->from_zero
                       && gf_expr_get_column (curve->inputs->pdata[0]) != NULL;
  double least = gf_column_get_summary (column)->min, most = gf_column_get_summary (column)->max;
  GArray *grid = g_array_new (FALSE, FALSE, sizeof (double));

  for (int i = 0; i <= STEPS; i++)
    {
      double share = (double) i / STEPS,
             beyond = (most - least) * pow (FURTHEST * STEPS, share) / STEPS;

      add_value (grid, least + (most - least) * share);
      add_value (grid, most + beyond);
      if (least - beyond > 0 || !from_zero)
        add_value (grid, least - beyond);
      if (least >= 0)
        add_value (grid, i < STEPS ? most * pow (FURTHEST, -3 * share) : 0);
    }
  gsl_sort ((double *) (gpointer) grid->data, 1, grid->len);
  return grid;
}

GfSolver *
gf_solver_new (const GfFit *fit, const GArray *predictors, const GfPredictor *along,
               const double *held, const GfOptions *options, GfProgress *progress, GError **error)
{
  g_autoptr (GfSolver) self = g_new (GfSolver, 1);

  *self = (GfSolver){ fit,
                      predictors,
                      along,
                      g_memdup2 (held, predictors->len * sizeof (double)),
                      options,
                      progress,
                      make_grid (fit, along->column) };
  self->predictions =
      predict (self, (double *) (gpointer) self->grid->data, self->grid->len, error);
  return self->predictions != NULL ? g_steal_pointer (&self) : NULL;
}

void
gf_solver_free (GfSolver *self)
{
  g_clear_pointer (&self->predictions, g_array_unref);
  g_array_unref (self->grid);
  g_free (self->held);
  g_free (self);
}

/* How far the mean is above the value; or how far the value is outside the band. */
static double
get_gap (const Target *self, const GfPrediction *at)
{
  if (!self->is_band)
    return at->fitted - self->value;
  if (self->is_reading && !isnan (at->new_lower))
    return fmax (at->new_lower - self->value, self->value - at->new_upper);
  return fmax (at->lower - self->value, self->value - at->upper);
}

static double
measure (double share, gpointer data)
{
  Target *self = data;
  double x = self->from + share * (self->to - self->from);
  g_autoptr (GArray) one = self->error == NULL ? predict (self->solver, &x, 1, &self->error) : NULL;

  if (one == NULL)
    return NAN;
  self->last = g_array_index (one, GfPrediction, 0);
  return self->sign * get_gap (self, &self->last);
}

/* Where the gap changes its sign, which at @to is @sign. */
static double
close_in (Target *self, double from, double to, double sign)
{
  double share;

  self->from = from;
  self->to = to;
  self->sign = sign;
  share = gf_root_find (measure, self, 0, 1, 1, 1e-11);
  return from + CLAMP (share, 0, 1) * (to - from);
}

static const GfPrediction *
get_prediction (const GfSolver *self, gssize i)
{
  return &g_array_index (self->predictions, GfPrediction, i);
}

/* Follows the grid from point @i in the direction of @step, until the band leaves the value. */
static double
find_end (Target *self, double root, gssize i, int step)
{
  const GArray *grid = self->solver->grid;
  double inside = root;

  for (; i >= 0 && i < (gssize) grid->len; i += step)
    {
      double gap = get_gap (self, get_prediction (self->solver, i));

      if (gap > 0)
        return close_in (self, inside, g_array_index (grid, double, i), 1);
      if (isnan (gap) && !isnan (get_prediction (self->solver, i)->fitted) && inside == root)
        return NAN;
      inside = isnan (gap) ? inside : g_array_index (grid, double, i);
    }
  return step < 0 && inside >= 0 && inside < 1e-9 * root ? 0 : step * HUGE_VAL;
}

/* Between grid points @i and @i + 1. Returns FALSE if the mean only jumps there. */
static gboolean
solve_between (Target *self, gssize i, GfSolution *out)
{
  const double *x = &g_array_index (self->solver->grid, double, i);
  double before, after;

  self->is_band = FALSE;
  before = get_gap (self, get_prediction (self->solver, i));
  after = get_gap (self, get_prediction (self->solver, i + 1));
  if (!(before * after <= 0) || after == 0 || (before == 0 && x[0] == x[1]))
    return FALSE;
  out->estimate = close_in (self, x[0], x[1], copysign (1, after));
  if (!(fabs (get_gap (self, &self->last)) <= 1e-3 * fabs (after - before)))
    return FALSE;
  out->is_extrapolated = (self->last.flags & GF_PREDICTION_EXTRAPOLATED) != 0;
  self->is_band = TRUE;
  out->lower = find_end (self, out->estimate, i, -1);
  out->upper = find_end (self, out->estimate, i + 1, 1);
  return TRUE;
}

static double
transform (const GfFit *fit, double value)
{
  const GfVariable *response = gf_fit_get_spec (fit)->response;

  if (gf_variable_get_column (response) == NULL || gf_fit_has (fit, GF_TRAIT_BINOMIAL))
    return value;
  return gf_expr_apply (response->expr, value, NULL);
}

int
gf_solver_solve (GfSolver *self, double value, gboolean is_reading,
                 GfSolution out[GF_MOST_SOLUTIONS], GError **error)
{
  const GfColumnSummary *summary = gf_column_get_summary (self->along->column);
  double middle = (summary->min + summary->max) / 2;
  Target target = { self, transform (self->fit, value), is_reading };
  GfSolution found, nearest = { HUGE_VAL };
  int n = 0;

  for (gssize i = 0; i + 1 < (gssize) self->grid->len && n < GF_MOST_SOLUTIONS; i++)
    {
      /* Of those beyond the data, none after the first on the right can be nearer. */
      if (nearest.estimate > middle && isfinite (nearest.estimate))
        break;
      if (!solve_between (&target, i, &found))
        continue;
      if (!found.is_extrapolated)
        out[n++] = found;
      else if (fabs (found.estimate - middle) < fabs (nearest.estimate - middle))
        nearest = found;
    }
  if (n == 0 && isfinite (nearest.estimate))
    out[n++] = nearest;
  if (target.error == NULL)
    return n;
  g_propagate_error (error, target.error);
  return -1;
}
