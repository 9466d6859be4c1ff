#include "model/curve/gf-curve-objective.h"

#include "base/gf-subsample.h"
#include "model/curve/gf-curve-start.h"
#include "model/maximise/gf-marquardt.h"
#include "model/maximise/gf-newton.h"

#include <gsl/gsl_statistics_double.h>

#define ROWS_FOR_START 500
#define MOST_STEPS 1000
#define REHEARSAL_STRIDE 16
#define LEAST_REHEARSAL_ROWS 8192

typedef struct
{
  GfObjective objective;
  const GfSpec *spec;
  GfLikelihood *rows;
  GfDesign *design;
  const GfCurveLayout *layout;
  double *last; /* The parameters that were evaluated last. */
} CurveObjective;

static gboolean
evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  CurveObjective *self = (CurveObjective *) objective;

  gf_curve_design_move (self->design, point->parameters);
  memcpy (self->last, point->parameters, objective->n * sizeof (double));
  if (!gf_objective_evaluate (objective->base, want == GF_WANT_GRADIENT ? want : GF_WANT_EXPECTED,
                              point))
    return FALSE;
  for (gsize j = 0; want != GF_WANT_GRADIENT && j < objective->n; j++)
    if (!isfinite (point->information[j * objective->n + j]))
      point->value = -HUGE_VAL;
  return TRUE;
}

/* The positions of the rows that count, for each value of @slot. */
static GPtrArray *
split_rows (const CurveObjective *self, const GfCurveSlot *slot)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint level = 0; level < slot->size; level++)
    g_ptr_array_add (lists, g_array_new (FALSE, FALSE, sizeof (guint32)));
  for (guint32 i = 0; i < self->rows->response->n_rows; i++)
    if (gf_response_get_freq (self->rows->response, i) > 0)
      g_array_append_val (lists->pdata[gf_curve_design_get_level (self->design, slot, i)], i);
  return lists;
}

/* Finds a value for each parameter from the rows at @positions, or with NULL from all. Whatever the
 * family, least squares comes close enough. */
static gboolean
solve (const CurveObjective *self, const GArray *positions, const double *held, const double *hints,
       gboolean thorough, double *values, GError **error)
{
  const GfCurveLayout *layout = self->layout;
  const GfResponse *response = self->rows->response;
  const GfModelFrame *frame = self->design->frame;
  GfSubsample part =
      gf_subsample_of (positions != NULL ? positions->len : response->n_rows, ROWS_FOR_START, 0);
  gsize n = part.n, n_inputs = layout->tape->n_inputs;
  g_autofree double *room = g_new (double, (n_inputs + 2) * n);
  g_autofree const double **inputs = g_new (const double *, n_inputs);
  g_autofree const GfLink **scales = g_new (const GfLink *, layout->tape->n_parameters);
  GfStartProblem problem = {
    layout->tape, layout->curve->named, scales, layout->least, layout->most, n, room, room + n,
    inputs
  };

  for (guint k = 0; k < layout->tape->n_parameters; k++)
    scales[k] = layout->slots[k].scale;
  for (gsize k = 0; k < n_inputs; k++)
    inputs[k] = room + (k + 2) * n;
  for (gsize i = 0; i < n; i++)
    {
      gsize at = gf_subsample_get (&part, i);

      at = positions != NULL ? g_array_index (positions, guint32, at) : at;
      room[i] = response->y[at];
      room[n + i] = gf_response_get_size (response, at) * gf_response_get_freq (response, at);
      for (gsize k = 0; k < n_inputs; k++)
        room[(k + 2) * n + i] =
            frame->variables[layout->inputs[k]].numbers[gf_model_frame_get_row (frame, at)];
    }
  return gf_start_problem_solve (&problem, held, hints, thorough, values, self->objective.progress,
                                 error);
}

/* A start that least squares has run to the edge of its range is brought back within reach. */
static double
to_working (const CurveObjective *self, const GfCurveSlot *slot, double value)
{
  double working = slot->scale->apply (value);

  return slot->scale == &gf_link_logit ? CLAMP (working, -5, 5) : working;
}

/* Gives each level the values that its own rows call for, with the shared parameters held at their
 * @pooled values, or else free and then taken at their median. */
static void
start_by_level (const CurveObjective *self, const GfCurveSlot *lead, const double *pooled,
                gboolean holds_shared, double *working)
{
  const GfCurveSlot *slots = self->layout->slots;
  gsize p = self->layout->tape->n_parameters;
  g_autoptr (GPtrArray) lists = split_rows (self, lead);
  g_autofree double *held = g_new (double, p), *values = g_new0 (double, p * lead->size);

  for (guint k = 0; k < p; k++)
    held[k] = slots[k].size == 0 || (holds_shared && slots[k].group != lead->group) ? pooled[k]
                                                                                    : (double) NAN;
  for (gsize level = 0; level < lead->size; level++)
    if (((GArray *) lists->pdata[level])->len == 0
        || !solve (self, lists->pdata[level], held, pooled, FALSE, values + level * p, NULL))
      memcpy (values + level * p, pooled, p * sizeof (double));

  for (guint k = 0; k < p; k++)
    for (gsize level = 0; level < slots[k].size; level++)
      working[slots[k].first + level] =
          to_working (self, &slots[k],
                      slots[k].group == lead->group ? values[level * p + k]
                                                    : gsl_stats_median (values + k, p, lead->size));
}

/* Takes the first steps on a share of the rows. */
static GfClimb
climb (CurveObjective *self, GfPoint *point, gboolean is_warm)
{
  GfObjective *objective = &self->objective;
  double n = objective->n_observations, tolerance = gf_newton_get_tolerance (objective);
  guint stride = MIN (REHEARSAL_STRIDE, self->rows->response->n_rows / LEAST_REHEARSAL_ROWS);

  if (!is_warm && stride > 2)
    {
      GfClimb outcome;

      self->rows->stride = stride;
      objective->n_observations = n / stride;
      outcome = gf_marquardt_climb (objective, point, 0.05, MOST_STEPS / 10);
      self->rows->stride = 1;
      objective->n_observations = n;
      if (outcome == GF_CLIMB_ERROR)
        return outcome;
    }
  if (is_warm || n > LEAST_REHEARSAL_ROWS)
    return gf_marquardt_climb (objective, point, fmax (100 * tolerance, 1e-12), MOST_STEPS / 3);
  return gf_marquardt_climb (objective, point, 1e-22, MOST_STEPS);
}

static gboolean
start_pooled (const CurveObjective *self, double *pooled, double *working)
{
  const GfCurveLayout *layout = self->layout;
  gsize p = layout->tape->n_parameters;
  g_autofree double *held = g_new (double, 2 * p);
  g_autoptr (GPtrArray) counted = self->rows->response->freq != NULL
                                      ? split_rows (self, &(GfCurveSlot){ .size = 1, .group = -1 })
                                      : NULL;

  for (guint k = 0; k < p; k++)
    {
      held[k] = layout->slots[k].held;
      held[p + k] =
          gf_spec_lookup_number (self->spec, GF_CLAUSE_START, layout->curve->parameters[k]);
    }
  if (!solve (self, counted != NULL ? counted->pdata[0] : NULL, held, held + p, TRUE, pooled,
              self->objective.error))
    return FALSE;
  for (guint k = 0; k < p; k++)
    for (guint level = 0; level < layout->slots[k].size; level++)
      working[layout->slots[k].first + level] = to_working (self, &layout->slots[k], pooled[k]);
  return TRUE;
}

/* Climbs from one curve for all the rows, and with groups from each group's own curve too. */
static GfClimb
search (GfObjective *objective, GfMaximum *maximum, gboolean is_warm)
{
  CurveObjective *self = (CurveObjective *) objective;
  const GfCurveSlot *slots = self->layout->slots, *lead = NULL;
  gsize p = self->layout->tape->n_parameters;
  g_autofree double *pooled = g_new (double, p), *start = NULL;
  gboolean has_shared = FALSE;
  GfClimb outcome;

  if (!is_warm && !start_pooled (self, pooled, maximum->point.parameters))
    return GF_CLIMB_ERROR;
  start = g_memdup2 (maximum->point.parameters, objective->n * sizeof (double));
  outcome = climb (self, &maximum->point, is_warm);

  for (guint k = 0; k < p; k++)
    {
      lead = lead == NULL && slots[k].group >= 0 ? &slots[k] : lead;
      has_shared |= slots[k].size == 1;
    }
  for (int round = 0; !is_warm && lead != NULL && round <= has_shared; round++)
    {
      g_auto (GfPoint) other = { NULL };
      GfClimb reached;

      gf_point_init (&other, objective->n, start);
      start_by_level (self, lead, pooled, round == 0, other.parameters);
      if (outcome == GF_CLIMB_ERROR || (reached = climb (self, &other, FALSE)) == GF_CLIMB_ERROR)
        return GF_CLIMB_ERROR;
      if (other.value > maximum->point.value + 1e-4 * gf_objective_get_scale (objective, &other))
        {
          GfPoint worse = maximum->point;

          maximum->point = other;
          other = worse;
          outcome = reached;
        }
    }
  return outcome;
}

static void
clear (GfObjective *objective)
{
  gf_design_unref (((CurveObjective *) objective)->design);
  g_free (((CurveObjective *) objective)->last);
}

GfObjective *
gf_curve_objective_new (const GfSpec *spec, const GfResponse *response, GfDesign *const *designs,
                        GfProgress *progress, GError **error)
{
  g_autoptr (GfDesign) design = gf_curve_design_copy (designs[GF_PART_MEAN]);
  GfDesign *own[GF_N_PARTS];
  GfLikelihood *rows;
  CurveObjective *self;

  memcpy (own, designs, sizeof own);
  own[GF_PART_MEAN] = design;
  design->tangent->is_moving = TRUE;
  if (!(rows = gf_likelihood_new (spec->family, spec->link, response, own, progress, error)))
    return NULL;
  self = g_new (CurveObjective, 1);
  *self = (CurveObjective){ .spec = spec,
                            .rows = rows,
                            .design = gf_design_ref (design),
                            .layout = gf_curve_design_get_layout (design),
                            .last = g_new0 (double, rows->objective.n) };
  gf_objective_init_on (&self->objective, &rows->objective);
  self->objective.flags = rows->objective.flags & GF_OBJECTIVE_UNSCALED;
  self->objective.evaluate = evaluate;
  self->objective.search = search;
  self->objective.clear = clear;
  return &self->objective;
}

GfDesign *
gf_curve_objective_settle (GfObjective *objective, GfPoint *point)
{
  CurveObjective *self = (CurveObjective *) objective;
  gboolean is_there = TRUE;

  for (guint j = 0; j < objective->n; j++)
    is_there &= self->last[j] == point->parameters[j];
  return is_there || evaluate (objective, GF_WANT_EXPECTED, point) ? self->design : NULL;
}
