#include "model/fit/gf-maximise.h"

#include "model/design/gf-design-private.h"
#include "model/fit/gf-quadrature.h"

#include <glib/gi18n.h>
#include <math.h>

#define REHEARSAL_STRIDE 16
#define LEAST_REHEARSAL_ROWS 8192
#define WIDE_FROM 64
#define BARRIER_LEVELS 10
#define TOUCHING 1e-6
#define MOST_ROWS_WITH_PEAKS 5000
#define HARDLY_ANY (-5.0) /* A logit. */
#define HIGH_THETA 6.0    /* A logarithm. */

double
gf_problem_get_slack (const GfProblem *problem, double eta)
{
  double below = isfinite (problem->least)
                     ? (eta - problem->least) / (problem->centre - problem->least)
                     : HUGE_VAL;
  double above = isfinite (problem->most)
                     ? (problem->most - eta) / (problem->most - problem->centre)
                     : HUGE_VAL;

  return MIN (below, above);
}

static double
find_least_slack (const GfProblem *problem)
{
  const GfResponse *response = problem->response;
  double least = HUGE_VAL;

  for (gsize i = 0; i < response->n_rows && (isfinite (problem->least) || isfinite (problem->most));
       i++)
    if (response->freq == NULL || response->freq[i] > 0)
      least = fmin (least, gf_problem_get_slack (problem, problem->eta[GF_PART_MEAN][i]));
  return least;
}

/* Takes the first, long steps on a share of the rows, as far as that share can tell. */
static gboolean
rehearse (GfProblem *problem, GfPoint *point)
{
  guint stride = MIN (REHEARSAL_STRIDE,
                      problem->response->n_rows / MAX (LEAST_REHEARSAL_ROWS, 100 * problem->n));
  GfClimb outcome;

  if (stride < 3 || problem->n < 2)
    return TRUE;

  problem->stride = stride;
  outcome = gf_newton_climb (problem, point, 0.05, NULL);
  problem->stride = 1;
  if (outcome != GF_CLIMB_CONVERGED)
    gf_problem_guess (problem, point->coefficients);
  return outcome != GF_CLIMB_ERROR;
}

static gboolean
approach (GfProblem *problem, GfPoint *point)
{
  gboolean penalised = gf_family_has (problem->family, GF_TRAIT_PENALISED), done;
  guint stride = penalised ? 1 : MAX (problem->response->n_rows / (16 * (gsize) problem->n + 1), 1);

  if (!penalised && problem->designs[GF_PART_MEAN]->encoding->n_dense < WIDE_FROM)
    return TRUE;

  problem->stride = stride;
  done = gf_problem_evaluate (problem, GF_WANT_OBSERVED, point);
  problem->stride = 1;
  if (!done || !isfinite (point->value))
    return done;

  for (gsize j = 0; j < (gsize) problem->n * problem->n; j++)
    point->information[j] *= stride;
  return gf_newton_approach (problem, point, gf_newton_get_tolerance (problem));
}

/* Follows the path of maxima as a barrier on the bounds fades. Rows whose distance to a bound
 * keeps shrinking with the barrier are on the bound at the true maximum. */
static GfClimb
follow_barrier (GfMaximum *self, GfProblem *problem)
{
  GfPoint *point = &self->point;
  GfClimb outcome = GF_CLIMB_CONVERGED;
  double slack = 0, last_slack = 0, scale;

  gf_divergence_clear (&self->divergence);
  gf_problem_guess (problem, point->coefficients);
  if (!gf_problem_evaluate (problem, GF_WANT_GRADIENT, point))
    return GF_CLIMB_ERROR;
  scale = gf_newton_get_scale (problem, point);

  for (int level = 1; level <= BARRIER_LEVELS && outcome == GF_CLIMB_CONVERGED; level++)
    {
      problem->barrier = scale * pow (10, -level);
      outcome = gf_newton_climb (problem, point, 1e-3 * pow (10, -level),
                                 level == BARRIER_LEVELS ? &self->divergence : NULL);
      last_slack = slack;
      slack = find_least_slack (problem);
    }
  problem->barrier = 0;
  if (outcome != GF_CLIMB_CONVERGED)
    return outcome;

  self->at_bound = slack < 0.5 * last_slack;
  if (self->at_bound)
    return gf_problem_evaluate (problem, GF_WANT_OBSERVED, point) ? GF_CLIMB_CONVERGED
                                                                  : GF_CLIMB_ERROR;
  gf_divergence_clear (&self->divergence);
  return gf_newton_climb (problem, point, gf_newton_get_tolerance (problem), &self->divergence);
}

static GfClimb
climb_independent (GfMaximum *self, GfProblem *problem, gboolean is_warm)
{
  gboolean bounded = isfinite (problem->least) || isfinite (problem->most);
  GfClimb outcome;

  if (!gf_problem_is_quadratic (problem))
    if ((!is_warm && !gf_family_has (problem->family, GF_TRAIT_PENALISED)
         && !rehearse (problem, &self->point))
        || !approach (problem, &self->point))
      return GF_CLIMB_ERROR;

  outcome =
      gf_newton_climb (problem, &self->point, gf_newton_get_tolerance (problem), &self->divergence);
  if (bounded && outcome != GF_CLIMB_ERROR
      && (outcome != GF_CLIMB_CONVERGED || find_least_slack (problem) < TOUCHING))
    return follow_barrier (self, problem);
  return outcome;
}

typedef struct
{
  guint n_free_zeros; /* Of the zero part's coefficients; with none, there are hardly any extra
                         zeros. */
  gboolean poisson;   /* Theta is held so high that the counts are all but Poisson. */
} Start;

static void
hold_part (const GfProblem *problem, GfPart part, guint first, double level, double *coefficients,
           gboolean *held)
{
  const GfDesign *design = problem->designs[part];

  for (guint j = first; j < design->rank; j++)
    {
      held[problem->starts[part] + j] = TRUE;
      if (first == 0)
        coefficients[problem->starts[part] + j] = level * design->unit[j];
    }
}

/* Climbs as a simpler model, with some coefficients held, then lets them go. */
static GfClimb
climb_in_stages (GfMaximum *self, GfProblem *problem, const Start *start)
{
  const gboolean *fixed = problem->fixed;
  g_autofree gboolean *held = g_new (gboolean, problem->n);
  double *coefficients = self->point.coefficients;
  GfClimb outcome;

  gf_problem_guess (problem, coefficients);
  for (guint j = 0; j < problem->n; j++)
    held[j] = fixed != NULL && fixed[j];
  hold_part (problem, GF_PART_ZERO, start->n_free_zeros, HARDLY_ANY, coefficients, held);
  if (start->poisson)
    hold_part (problem, GF_PART_DISPERSION, 0, HIGH_THETA, coefficients, held);
  problem->fixed = held;
  outcome = gf_newton_climb (problem, &self->point, 1e-5, NULL);
  problem->fixed = fixed;
  return outcome == GF_CLIMB_ERROR ? outcome : climb_independent (self, problem, TRUE);
}

/* Zeros can be put down to the counts' mean, to their spread or to the zero part, and a small
 * sample may have a peak for each. So it also starts from the simpler models that this one
 * contains. */
static GfClimb
climb_mixture (GfMaximum *self, GfProblem *problem)
{
  static const Start starts[] = { { 0 }, { 1 }, { G_MAXUINT, TRUE }, { 0, TRUE } };
  GfClimb best = climb_independent (self, problem, FALSE);

  for (const Start *start = starts;
       start < starts + G_N_ELEMENTS (starts) && best != GF_CLIMB_ERROR; start++)
    {
      g_auto (GfMaximum) other = { 0 };
      GfClimb outcome;

      if (start->poisson ? problem->designs[GF_PART_DISPERSION] == NULL
                         : start->n_free_zeros >= problem->designs[GF_PART_ZERO]->rank)
        continue;
      gf_point_init (&other.point, problem->n);
      if ((outcome = climb_in_stages (&other, problem, start)) == GF_CLIMB_ERROR)
        return outcome;
      if (outcome == GF_CLIMB_CONVERGED
          && other.point.value > self->point.value + (best == GF_CLIMB_CONVERGED ? 1e-6 : -1e-6))
        {
          GfMaximum worse = *self;

          *self = other;
          other = worse;
          best = outcome;
        }
    }

  /* This puts the linear predictors back. */
  return best != GF_CLIMB_ERROR && gf_problem_evaluate (problem, GF_WANT_GRADIENT, &self->point)
             ? best
             : GF_CLIMB_ERROR;
}

/* Adds quadrature nodes until more of them no longer change the likelihood. */
static GfClimb
climb_grouped (GfMaximum *self, GfProblem *problem, gboolean is_warm)
{
  GfPoint *point = &self->point;
  gboolean refined = TRUE;
  GfClimb outcome = GF_CLIMB_CONVERGED;

  if (!is_warm)
    {
      GfProblem plain = *problem;
      guint own = problem->starts[GF_PART_DISPERSION];

      plain.quadrature = NULL;
      plain.n--;
      if (gf_newton_climb (&plain, point, 1, NULL) == GF_CLIMB_ERROR)
        return GF_CLIMB_ERROR;

      /* With an identity link, the two spreads start by sharing what was unexplained. */
      point->coefficients[plain.n] = 0.7;
      if (problem->link->is_identity)
        point->coefficients[plain.n] = exp (point->coefficients[own] -= G_LN2 / 2);
    }

  while (refined && outcome != GF_CLIMB_ERROR)
    {
      gf_divergence_clear (&self->divergence);
      outcome = gf_newton_climb (problem, point, fmax (gf_newton_get_tolerance (problem), 1e-13),
                                 &self->divergence);
      if (outcome != GF_CLIMB_ERROR && !gf_quadrature_refine (problem, point, &refined))
        return GF_CLIMB_ERROR;
    }
  return outcome;
}

gboolean
gf_maximum_find (GfMaximum *self, GfProblem *problem, const double *start)
{
  GfClimb outcome;

  gf_point_init (&self->point, problem->n);
  if (start != NULL)
    memcpy (self->point.coefficients, start, problem->n * sizeof (double));
  else
    gf_problem_guess (problem, self->point.coefficients);

  if (problem->quadrature != NULL)
    outcome = climb_grouped (self, problem, start != NULL);
  else if (start == NULL && problem->designs[GF_PART_ZERO] != NULL
           && problem->response->n_rows <= MOST_ROWS_WITH_PEAKS)
    outcome = climb_mixture (self, problem);
  else
    outcome = climb_independent (self, problem, start != NULL);
  if (start != NULL && outcome != GF_CLIMB_CONVERGED && outcome != GF_CLIMB_ERROR)
    {
      gf_maximum_clear (self);
      return gf_maximum_find (self, problem, NULL);
    }

  if (outcome == GF_CLIMB_INVALID)
    g_set_error (
        problem->error, GF_ERROR, GF_ERROR_MODEL,
        /* Translators: a link, and a family. */
        _ ("With the link “%s”, no coefficients were found that give every row a mean that the %s "
           "family allows. Add an intercept, remove the offset, or use the default link."),
        problem->link->id, _ (problem->family->title));
  self->converged = outcome == GF_CLIMB_CONVERGED;
  return outcome != GF_CLIMB_ERROR && outcome != GF_CLIMB_INVALID;
}

void
gf_maximum_clear (GfMaximum *self)
{
  gf_point_clear (&self->point);
  gf_divergence_clear (&self->divergence);
  self->at_bound = FALSE;
}
