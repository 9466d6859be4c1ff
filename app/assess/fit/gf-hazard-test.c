/* On the scale of its own cumulative hazard, every row has events at a rate of 1 until it is
 * censored. So the events in a stretch of that scale should match the time that the rows spent in
 * it, as Poisson counts would (Hjort 1990). What a change in the family's parameters could explain
 * is projected out, which leaves a chi-square however they were estimated (Dzhaparidze and Nikulin
 * 1974). Values below a limit are treated in the same way, with time running backwards. */
#include "assess/fit/gf-hazard-test.h"

#include "base/gf-sort.h"
#include "base/gf-subsample.h"
#include "model/algebra/gf-cholesky.h"
#include "model/family/gf-parameters.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_CELLS 8
#define MOST_PARAMETERS 3
#define EVENTS_IN_A_CELL 18
#define LEAST_EVENTS_IN_A_CELL 4
#define ROWS_WANTED 50000
#define ROWS_FOR_SLOPES 2000
#define STEP 1e-3

typedef struct
{
  const GfFit *fit;
  const GfFamily *family;
  const GfResponse *response;
  GfTail open; /* The side on which values are censored. */
  guint n_cells, n_parameters;
  double ends[MOST_CELLS], observed[MOST_CELLS];
  double expected; /* In each cell. */
  double slopes[MOST_PARAMETERS][MOST_CELLS];
} Cells;

/* A bit for each side on which some value is open, and both for an interval. */
static guint
find_open_sides (const GfResponse *response)
{
  guint sides = 0;

  for (gsize i = 0; response->lower != NULL && i < response->n_rows; i++)
    if (!gf_response_is_exact (response, i))
      sides |= (isinf (response->lower[i]) ? 0 : 1 << GF_TAIL_UPPER)
               | (isinf (response->upper[i]) ? 0 : 1 << GF_TAIL_LOWER);
  return sides;
}

gboolean
gf_hazard_test_applies (const GfFit *fit)
{
  return find_open_sides (gf_fit_get_response (fit)) != (1 << GF_TAIL_UPPER | 1 << GF_TAIL_LOWER);
}

static double
get_hazard (const Cells *self, double y, const GfOutcome *outcome)
{
  return -log (fmax (self->family->tail (y, outcome, self->open), DBL_MIN));
}

/* Cuts the scale so that the rows spend equal time in each cell, and counts the events. */
static void
cut_cells (Cells *self, const GfSubsample *rows, const double *hazards, const guint32 *order,
           double n_at_risk)
{
  double spent = 0, passed = 0;
  guint cell = 0;

  for (gsize rank = 0; rank < rows->n; rank++)
    {
      gsize i = gf_subsample_get (rows, order[rank]);
      double freq = gf_response_get_freq (self->response, i), hazard = hazards[order[rank]];

      for (; cell + 1 < self->n_cells && spent + n_at_risk * (hazard - passed) > self->expected;
           spent = 0)
        self->ends[cell++] = passed += (self->expected - spent) / n_at_risk;
      spent += n_at_risk * (hazard - passed);
      passed = hazard;
      n_at_risk -= freq;
      self->observed[cell] += gf_response_is_exact (self->response, i) ? freq : 0;
    }
  for (; cell < self->n_cells; cell++)
    self->ends[cell] = HUGE_VAL;
}

/* Writes @outcome with each estimated parameter moved a little, and returns how many there are. One
 * that has no limits is a location, and moves in units of the scale. */
static guint
move_parameters (const GfFit *fit, const GfOutcome *outcome, GfOutcome *moved)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  guint n = 0;

  for (const GfFamilyParameter *each = spec->family->parameters; each->id != NULL; each++)
    if (spec->curve != NULL || isnan (gf_spec_lookup_number (spec, GF_CLAUSE_HOLD, each->id)))
      {
        double value = gf_family_parameter_get (each, outcome);

        moved[n] = *outcome;
        gf_family_parameter_set (each,
                                 isinf (each->least)           ? value + STEP * outcome->own
                                 : each->part >= GF_PART_SHAPE ? 1 / (1 / value + STEP)
                                                               : value * (1 + STEP),
                                 &moved[n++]);
      }
  return n;
}

/* Adds how the time that one row spends in each cell would change with each parameter. */
static void
add_slopes (Cells *self, gsize i)
{
  GfOutcome outcome = gf_fit_get_outcome (self->fit, i);
  GfOutcome moved[MOST_PARAMETERS];
  double y = gf_response_get_value (self->response, i), hazard = get_hazard (self, y, &outcome);
  double before[MOST_PARAMETERS] = { 0 };

  move_parameters (self->fit, &outcome, moved);
  for (guint cell = 0; cell < self->n_cells && (cell == 0 || self->ends[cell - 1] < hazard); cell++)
    {
      double end = fmin (self->ends[cell], hazard);
      double at =
          end == hazard
              ? y
              : gf_family_get_quantile (
                  self->family, self->open == GF_TAIL_UPPER ? -expm1 (-end) : exp (-end), &outcome);

      for (guint k = 0; k < self->n_parameters; k++)
        {
          double change = get_hazard (self, at, &moved[k]) - end;

          self->slopes[k][cell] += gf_response_get_freq (self->response, i) * (change - before[k]);
          before[k] = change;
        }
    }
}

static GfTestResult
conclude (const Cells *self)
{
  guint n = self->n_parameters;
  double gram[MOST_PARAMETERS * MOST_PARAMETERS] = { 0 }, explained[MOST_PARAMETERS] = { 0 };
  g_autoptr (GfCholesky) factor = NULL;
  double squares = 0, statistic, df = self->n_cells;
  GfTestResult result;

  for (guint cell = 0; cell < self->n_cells; cell++)
    {
      double excess = self->observed[cell] - self->expected;

      squares += excess * excess;
      for (guint k = 0; k < n; k++)
        explained[k] += self->slopes[k][cell] * excess;
      for (guint k = 0; k < n * n; k++)
        gram[k] += self->slopes[k / n][cell] * self->slopes[k % n][cell];
    }
  if (n > 0)
    {
      factor = gf_cholesky_new (gram, n, 1e-9);
      squares -= gf_cholesky_solve (factor, explained);
      df -= (double) gf_cholesky_get_rank (factor);
    }
  statistic = fmax (squares, 0) / self->expected;

  /* No cumulative share is off by more than half the root of the chi-square distance. */
  result = gf_test_result_chi_square (statistic, df);
  gf_test_result_set_excess (&result, GF_MISFIT_SHAPE, (statistic - df) / 4,
                             self->expected * self->n_cells);
  return result;
}

gboolean
gf_hazard_test_run (const GfFit *fit, GfTestResult *result, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  GfOutcome first = gf_fit_get_outcome (fit, 0), moved[MOST_PARAMETERS];
  Cells self = { fit, family, response,
                 find_open_sides (response) == 1 << GF_TAIL_LOWER ? GF_TAIL_LOWER : GF_TAIL_UPPER,
                 .n_parameters = move_parameters (fit, &first, moved) };
  GfSubsample rows = gf_subsample_of (response->n_rows, ROWS_WANTED, 0);
  GfSubsample few = gf_subsample_of (response->n_rows, ROWS_FOR_SLOPES, 0);
  g_autofree double *hazards = g_new (double, rows.n);
  g_autofree guint32 *order = NULL;
  double n = 0, total = 0;

  for (gsize k = 0; k < rows.n; k++)
    {
      gsize i = gf_subsample_get (&rows, k);
      GfOutcome outcome = gf_fit_get_outcome (fit, i);

      hazards[k] = get_hazard (&self, gf_response_get_value (response, i), &outcome);
      n += gf_response_get_freq (response, i);
      total += gf_response_get_freq (response, i) * hazards[k];
    }
  self.n_cells = (guint) CLAMP (total / EVENTS_IN_A_CELL, self.n_parameters + 2, MOST_CELLS);
  if ((self.expected = total / self.n_cells) < LEAST_EVENTS_IN_A_CELL)
    {
      *result = gf_test_result_withheld (
          _ ("Too few values are known exactly to show the shape of their distribution."));
      return TRUE;
    }
  if ((order = gf_sort_order (hazards, rows.n, progress, error)) == NULL)
    return FALSE;
  cut_cells (&self, &rows, hazards, order, n);
  for (gsize k = 0; k < few.n; k++)
    add_slopes (&self, gf_subsample_get (&few, k));
  *result = conclude (&self);
  if (rows.n < rows.n_all)
    result->reason = _ ("The test reads a seeded random sample of about 50,000 rows.");
  return gf_progress_check (progress, error);
}
