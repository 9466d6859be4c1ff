#include "model/fit/gf-newton.h"

#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-products.h"

#include <float.h>
#include <math.h>

#define MOST_STEPS 300
#define MOST_HALVINGS 60
#define MOST_BLOCKED_STEPS 6
#define MOST_APPROACH_STEPS 40
#define FAR_OUT 8
#define SINGULAR 1e-14
#define INDEFINITE 1e-8

/* Dispersion and zero parts flatten out far from their maximum, and a step must not land there. */
#define LONGEST_SIDE_STEP 2.5

double
gf_newton_get_tolerance (const GfProblem *problem)
{
  double n = problem->response->n;

  /* The linear predictors are then right to about 1e-7, or 1e-9 in a small sample; the estimates
   * get the last step too, which squares that. */
  return 1e-14 * n * CLAMP (n * n / 1e11, 1e-5, 1);
}

double
gf_newton_get_scale (const GfProblem *problem, const GfPoint *point)
{
  gboolean has_units = gf_family_has (problem->family, GF_TRAIT_SCALED)
                       && !gf_family_has (problem->family, GF_TRAIT_BINOMIAL)
                       && problem->designs[GF_PART_DISPERSION] == NULL;

  return has_units ? fmax (-2 * point->value * MAX (problem->stride, 1) / problem->response->n, 0)
                   : 1;
}

/* The gain that rounding the coefficients would leave. */
static double
get_noise (const GfProblem *problem, const GfPoint *point)
{
  double sum = 0;

  for (gsize j = 0; j < problem->n; j++)
    sum += fabs (point->information[j * problem->n + j]) * point->coefficients[j]
           * point->coefficients[j];
  return 16 * DBL_EPSILON * DBL_EPSILON * sum;
}

static gboolean
is_fixed (const GfProblem *problem, guint j)
{
  return problem->fixed != NULL && problem->fixed[j];
}

static GfCholesky *
factorise (const GfProblem *problem, const double *information)
{
  g_autofree double *floors = g_new (double, problem->n + 1);

  for (guint j = 0; j < problem->n; j++)
    floors[j] = is_fixed (problem, j) ? HUGE_VAL : 0;
  return gf_cholesky_new_with_floors (information, problem->n, SINGULAR, floors);
}

/* Whether any free coefficient has a pivot of at most @share of its diagonal element. */
static gboolean
has_weak_pivot (const GfProblem *problem, const GfCholesky *factor, const double *information,
                double share)
{
  for (gsize j = 0; j < problem->n; j++)
    {
      double limit = share * fabs (information[j * problem->n + j]),
             pivot = gf_cholesky_get_pivot (factor, j);

      if (!is_fixed (problem, j) && (share < 0 ? pivot < limit : pivot <= limit))
        return TRUE;
    }
  return FALSE;
}

/* The factor of the observed information if that points uphill; else of the expected; else of
 * that with a ridge. */
static GfCholesky *
factorise_uphill (const GfProblem *problem, const GfPoint *point)
{
  g_autoptr (GfCholesky) factor = factorise (problem, point->information);
  g_auto (GfPoint) other = { NULL };
  gsize n = problem->n;

  if (!has_weak_pivot (problem, factor, point->information, SINGULAR))
    return g_steal_pointer (&factor);

  gf_point_init (&other, n);
  memcpy (other.coefficients, point->coefficients, n * sizeof (double));
  if (gf_problem_has_one_information (problem))
    other.information = g_memdup2 (point->information, n * n * sizeof (double));
  else if (!gf_problem_evaluate (problem, GF_WANT_EXPECTED, &other))
    return NULL;

  for (int attempt = 0; attempt < MOST_HALVINGS; attempt++)
    {
      for (gsize j = 0; j < n; j++)
        other.information[j * n + j] = fabs (other.information[j * n + j])
                                       * (1 + (attempt > 0 ? ldexp (1e-4, 2 * attempt) : 0));
      gf_cholesky_free (factor);
      factor = factorise (problem, other.information);
      if (!has_weak_pivot (problem, factor, other.information, -INDEFINITE))
        break;
    }
  return g_steal_pointer (&factor);
}

/* How much of @step may be taken; negative on an error. */
static double
limit_step (const GfProblem *problem, const double *step)
{
  double longest = 0;

  for (guint part = GF_PART_DISPERSION; part < GF_N_PARTS; part++)
    {
      guint start = problem->starts[part], rank = problem->starts[part + 1] - start;
      g_autofree double *moves = NULL;

      if (rank == 1)
        longest = fmax (longest, fabs (step[start]));
      else if (rank > 1 && gf_products_dot (step + start, step + start, rank) > 1)
        {
          if ((moves = gf_design_apply (problem->designs[part], step + start, problem->progress,
                                        problem->error))
              == NULL)
            return -1;

          /* Rows that are already far out may go further, as they must when the part separates. */
          for (gsize i = 0; i < problem->response->n_rows; i++)
            if (problem->stride > 1 || problem->eta[part][i] * moves[i] < 0
                || fabs (problem->eta[part][i]) < FAR_OUT)
              longest = fmax (longest, fabs (moves[i]));
        }
    }
  return longest > LONGEST_SIDE_STEP ? LONGEST_SIDE_STEP / longest : 1;
}

/* Close to the top, rounding hides a real gain, and the slope is the better judge. */
static gboolean
is_better (const GfProblem *problem, const GfPoint *from, const GfPoint *to, const double *step,
           double gain)
{
  double blur = 1e-7 * (fabs (from->value) + gf_newton_get_scale (problem, from));

  return to->value > from->value
         || (to->value >= from->value - blur
             && gf_products_dot (to->gradient, step, problem->n) > -0.9 * gain);
}

/* Moves @point along @step, halving it until that helps; @blocked says if it left the range. */
static GfClimb
search_line (const GfProblem *problem, GfWant want, GfPoint *point, const double *step, double gain,
             gboolean *blocked)
{
  g_auto (GfPoint) trial = { NULL };
  double share = limit_step (problem, step);

  if (share < 0)
    return GF_CLIMB_ERROR;
  gf_point_init (&trial, problem->n);
  *blocked = FALSE;

  for (int halving = 0; halving < MOST_HALVINGS; halving++)
    {
      for (guint j = 0; j < problem->n; j++)
        trial.coefficients[j] = point->coefficients[j] + ldexp (share, -halving) * step[j];
      if (!gf_problem_evaluate (problem, want, &trial))
        return GF_CLIMB_ERROR;
      *blocked |=
          !isfinite (trial.value) && (isfinite (problem->least) || isfinite (problem->most));
      if (is_better (problem, point, &trial, step, gain))
        {
          GfPoint old = *point;

          if (want == GF_WANT_GRADIENT)
            {
              old.information = trial.information;
              trial.information = point->information;
            }
          *point = trial;
          trial = old;
          return GF_CLIMB_CONVERGED;
        }
    }

  /* This puts the linear predictors back. */
  return gf_problem_evaluate (problem, GF_WANT_GRADIENT, point) ? GF_CLIMB_STUCK : GF_CLIMB_ERROR;
}

/* The step is too small to be worth another pass, but the estimates may as well have it. */
static GfClimb
finish (const GfProblem *problem, GfPoint *point, const double *step, double gain)
{
  if (gain < 1e-6 * gf_newton_get_scale (problem, point))
    for (guint j = 0; j < problem->n; j++)
      point->coefficients[j] += step[j];
  return GF_CLIMB_CONVERGED;
}

/* In a large sample a step squares the error, so the last pass can be foreseen, and can form the
 * information that the standard errors will need. */
static GfWant
choose_want (const GfProblem *problem, const GfPoint *point, double gain, double tolerance)
{
  double n = problem->response->n;

  if (gf_problem_is_quadratic (problem))
    return GF_WANT_GRADIENT;
  if (n > 1e4 && gain * gain < 0.1 * tolerance * n && gain < 1e-3 && !point->expected
      && problem->stride <= 1 && problem->barrier == 0 && gf_problem_reports_expected (problem))
    return GF_WANT_EXPECTED;
  return GF_WANT_OBSERVED;
}

GfClimb
gf_newton_climb (const GfProblem *problem, GfPoint *point, double tolerance,
                 GfDivergence *divergence)
{
  gboolean quadratic = gf_problem_is_quadratic (problem), blocked = FALSE;
  g_autofree double *step = g_new (double, problem->n + 1);
  g_autoptr (GfCholesky) factor = NULL;
  double faint = 1e-9 * fmax (1, problem->response->n / 1e3), last_gain = HUGE_VAL;
  guint n_blocked = 0;

  if (!gf_problem_evaluate (problem, GF_WANT_OBSERVED, point))
    return GF_CLIMB_ERROR;
  if (!isfinite (point->value))
    return GF_CLIMB_INVALID;

  for (guint count = 0; count < MOST_STEPS; count++)
    {
      double scale = gf_newton_get_scale (problem, point), noise = get_noise (problem, point), gain;
      gboolean near_top;
      GfClimb outcome;

      if (!quadratic)
        g_clear_pointer (&factor, gf_cholesky_free);
      if (factor == NULL && (factor = factorise_uphill (problem, point)) == NULL)
        return GF_CLIMB_ERROR;
      memcpy (step, point->gradient, problem->n * sizeof (double));
      gain = gf_cholesky_solve (factor, step);
      near_top = gain <= faint * scale + 1e4 * noise;
      if (!isfinite (gain))
        return GF_CLIMB_STUCK;

      if (near_top && divergence != NULL && !gf_divergence_find (divergence, problem, step))
        return GF_CLIMB_ERROR;
      if (divergence != NULL && divergence->directions != NULL)
        return GF_CLIMB_CONVERGED;
      if (gain <= tolerance * scale + noise || (near_top && gain > 0.95 * last_gain))
        return finish (problem, point, step, gain);

      outcome = search_line (problem, choose_want (problem, point, gain / scale, tolerance), point,
                             step, gain, &blocked);
      if (outcome != GF_CLIMB_CONVERGED)
        return outcome == GF_CLIMB_STUCK && near_top ? GF_CLIMB_CONVERGED : outcome;
      if (blocked && problem->barrier == 0 && ++n_blocked > MOST_BLOCKED_STEPS)
        return GF_CLIMB_BLOCKED;
      last_gain = gain;
    }
  return GF_CLIMB_STUCK;
}

/* The two-loop recursion (Nocedal 1980) over @count earlier @moves and the @falls of the gradient.
 */
static void
find_secant_step (const GfCholesky *factor, const double *moves, const double *falls, guint count,
                  gsize n, double *step)
{
  double shares[MOST_APPROACH_STEPS], curvatures[MOST_APPROACH_STEPS], stretch = 1;

  for (gsize k = count; k-- > 0;)
    {
      curvatures[k] = gf_products_dot (moves + k * n, falls + k * n, n);
      shares[k] = gf_products_dot (moves + k * n, step, n) / curvatures[k];
      for (gsize j = 0; j < n; j++)
        step[j] -= shares[k] * falls[k * n + j];
    }
  if (count > 0)
    {
      g_autofree double *last = g_memdup2 (falls + (count - 1) * n, n * sizeof (double));

      stretch = curvatures[count - 1] / gf_cholesky_solve (factor, last);
    }

  gf_cholesky_solve (factor, step);
  for (gsize j = 0; j < n; j++)
    step[j] *= stretch;
  for (gsize k = 0; k < count; k++)
    {
      double share = shares[k] - gf_products_dot (falls + k * n, step, n) / curvatures[k];

      for (gsize j = 0; j < n; j++)
        step[j] += share * moves[k * n + j];
    }
}

gboolean
gf_newton_approach (const GfProblem *problem, GfPoint *point, double tolerance)
{
  gsize n = problem->n;
  g_autoptr (GfCholesky) factor = factorise (problem, point->information);
  g_autofree double *moves = g_new (double, 2 * MOST_APPROACH_STEPS * n + 1);
  g_autofree double *step = g_new (double, n + 1);
  double *falls = moves + MOST_APPROACH_STEPS * n;
  gboolean blocked = has_weak_pivot (problem, factor, point->information, 1e-8);

  if (!blocked && !gf_problem_evaluate (problem, GF_WANT_GRADIENT, point))
    return FALSE;

  for (guint count = 0; count < MOST_APPROACH_STEPS && !blocked && isfinite (point->value); count++)
    {
      double *move = moves + count * n, *fall = falls + count * n, gain;
      GfClimb outcome;

      memcpy (step, point->gradient, n * sizeof (double));
      find_secant_step (factor, moves, falls, count, n, step);
      gain = gf_products_dot (step, point->gradient, n);
      if (!(gain > tolerance * gf_newton_get_scale (problem, point) + get_noise (problem, point)))
        return gain < 0 || finish (problem, point, step, gain) == GF_CLIMB_CONVERGED;

      memcpy (move, point->coefficients, n * sizeof (double));
      memcpy (fall, point->gradient, n * sizeof (double));
      if ((outcome = search_line (problem, GF_WANT_GRADIENT, point, step, gain, &blocked))
          != GF_CLIMB_CONVERGED)
        return outcome != GF_CLIMB_ERROR;
      for (gsize j = 0; j < n; j++)
        {
          move[j] = point->coefficients[j] - move[j];
          fall[j] -= point->gradient[j];
        }
      if (!(gf_products_dot (move, fall, n) > 0))
        break;
    }
  return TRUE;
}
