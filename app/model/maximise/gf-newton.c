#include "model/maximise/gf-newton.h"

#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-products.h"

#include <float.h>
#include <math.h>

#define MOST_STEPS 300
#define MOST_HALVINGS 60
#define MOST_BLOCKED_STEPS 6
#define SINGULAR 1e-14
#define INDEFINITE 1e-8

double
gf_newton_get_tolerance (const GfObjective *objective)
{
  double n = objective->n_observations;

  /* The linear predictors are then right to about 1e-7, or 1e-9 in a small sample; the estimates
   * get the last step too, which squares that. */
  return 1e-14 * n * CLAMP (n * n / 1e11, 1e-5, 1);
}

/* The gain that rounding the parameters would leave. */
static double
get_noise (const GfObjective *objective, const GfPoint *point)
{
  double sum = 0;

  for (gsize j = 0; j < objective->n; j++)
    sum += fabs (point->information[j * objective->n + j]) * point->parameters[j]
           * point->parameters[j];
  return 16 * DBL_EPSILON * DBL_EPSILON * sum;
}

/* Whether any free parameter has a pivot of at most @share of its diagonal element. */
static gboolean
has_weak_pivot (const GfCholesky *factor, const double *information, gsize n, const gboolean *held,
                double share)
{
  for (gsize j = 0; j < n; j++)
    {
      double limit = share * fabs (information[j * n + j]),
             pivot = gf_cholesky_get_pivot (factor, j);

      if (!held[j] && (share < 0 ? pivot < limit : pivot <= limit))
        return TRUE;
    }
  return FALSE;
}

/* The factor of the observed information if that points uphill; else of the expected; else of
 * that with a ridge. */
static GfCholesky *
factorise_uphill (GfObjective *objective, const GfPoint *point)
{
  gsize n = objective->n;
  g_autofree gboolean *held = gf_objective_list_held (objective);
  g_autoptr (GfCholesky) factor = gf_cholesky_new_without (point->information, n, SINGULAR, held);
  g_auto (GfPoint) other = { NULL };

  if (!has_weak_pivot (factor, point->information, n, held, SINGULAR))
    return g_steal_pointer (&factor);

  gf_point_init (&other, n, point->parameters);
  if (!(objective->flags & GF_OBJECTIVE_HAS_EXPECTED))
    other.information = g_memdup2 (point->information, n * n * sizeof (double));
  else if (!gf_objective_evaluate (objective, GF_WANT_EXPECTED, &other))
    return NULL;

  for (int attempt = 0; attempt < MOST_HALVINGS; attempt++)
    {
      for (gsize j = 0; j < n; j++)
        other.information[j * n + j] = fabs (other.information[j * n + j])
                                       * (1 + (attempt > 0 ? ldexp (1e-4, 2 * attempt) : 0));
      gf_cholesky_free (factor);
      factor = gf_cholesky_new_without (other.information, n, SINGULAR, held);
      if (!has_weak_pivot (factor, other.information, n, held, -INDEFINITE))
        break;
    }
  return g_steal_pointer (&factor);
}

/* Close to the top, rounding hides a real gain, and the slope is the better judge. */
gboolean
gf_newton_accepts (const GfObjective *objective, const GfPoint *from, const GfPoint *to,
                   const double *step, double gain)
{
  double blur = 1e-7 * (fabs (from->value) + gf_objective_get_scale (objective, from));

  return to->value > from->value
         || (to->value >= from->value - blur
             && gf_products_dot (to->gradient, step, objective->n) > -0.9 * gain);
}

/* Moves @point along @step, halving it until that helps; @blocked says if it left the range. */
static GfClimb
search_line (GfObjective *objective, GfWant want, GfPoint *point, const double *step, double gain,
             gboolean *blocked)
{
  g_auto (GfPoint) trial = { NULL };
  double share = gf_objective_limit_step (objective, step);

  if (share < 0)
    return GF_CLIMB_ERROR;
  gf_point_init (&trial, objective->n, NULL);
  *blocked = FALSE;

  for (int halving = 0; halving < MOST_HALVINGS; halving++)
    {
      for (guint j = 0; j < objective->n; j++)
        trial.parameters[j] = point->parameters[j] + ldexp (share, -halving) * step[j];
      if (!gf_objective_evaluate (objective, want, &trial))
        return GF_CLIMB_ERROR;
      *blocked |= !isfinite (trial.value) && objective->flags & GF_OBJECTIVE_BOUNDED;
      if (gf_newton_accepts (objective, point, &trial, step, gain))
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

  /* The objective may keep what it last worked out. */
  return gf_objective_evaluate (objective, GF_WANT_GRADIENT, point) ? GF_CLIMB_STUCK
                                                                    : GF_CLIMB_ERROR;
}

/* The step is too small to be worth another pass, but the estimates may as well have it. */
static GfClimb
finish (GfObjective *objective, GfPoint *point, const double *step, double gain)
{
  if (gain < 1e-6 * gf_objective_get_scale (objective, point))
    for (guint j = 0; j < objective->n; j++)
      point->parameters[j] += step[j];
  return GF_CLIMB_CONVERGED;
}

/* In a large sample a step squares the error, so the last pass can be foreseen, and can form the
 * information that the standard errors will need. */
static GfWant
choose_want (GfObjective *objective, const GfPoint *point, double gain, double tolerance)
{
  double n = objective->n_observations;

  if (objective->flags & GF_OBJECTIVE_QUADRATIC)
    return GF_WANT_GRADIENT;
  if (n > 1e4 && gain * gain < 0.1 * tolerance * n && gain < 1e-3 && !point->expected
      && objective->flags & GF_OBJECTIVE_REPORTS_EXPECTED)
    return GF_WANT_EXPECTED;
  return GF_WANT_OBSERVED;
}

/* Writes Newton's step, less whatever would break the constraint, and returns twice its gain. */
static double
find_step (const GfObjective *objective, const GfCholesky *factor, const GfPoint *point,
           double *step)
{
  gsize n = objective->n, size = n * sizeof (double);
  g_autofree double *across = g_memdup2 (objective->constraint, size);
  double variance = across != NULL ? gf_cholesky_solve (factor, across) : 0;
  double pull = variance > 0 ? gf_products_dot (across, point->gradient, n) / variance : 0;

  for (gsize j = 0; j < n; j++)
    step[j] = point->gradient[j] - (pull != 0 ? pull * objective->constraint[j] : 0);
  return gf_cholesky_solve (factor, step);
}

GfClimb
gf_newton_climb (GfObjective *objective, GfPoint *point, double tolerance, GfDivergence *divergence)
{
  gboolean quadratic = objective->flags & GF_OBJECTIVE_QUADRATIC, blocked = FALSE;
  g_autofree double *step = g_new (double, objective->n + 1);
  g_autoptr (GfCholesky) factor = NULL;
  double faint = 1e-9 * fmax (1, objective->n_observations / 1e3), last_gain = HUGE_VAL;
  guint n_blocked = 0;

  if (!gf_objective_evaluate (objective, GF_WANT_OBSERVED, point))
    return GF_CLIMB_ERROR;
  if (!isfinite (point->value))
    return GF_CLIMB_INVALID;

  for (guint count = 0; count < MOST_STEPS; count++)
    {
      double scale = gf_objective_get_scale (objective, point),
             noise = get_noise (objective, point), gain;
      gboolean near_top;
      GfClimb outcome;

      if (!quadratic)
        g_clear_pointer (&factor, gf_cholesky_free);
      if (factor == NULL && (factor = factorise_uphill (objective, point)) == NULL)
        return GF_CLIMB_ERROR;
      gain = find_step (objective, factor, point, step);
      near_top = gain <= faint * scale + 1e4 * noise;
      if (!isfinite (gain))
        return GF_CLIMB_STUCK;

      if (near_top && divergence != NULL
          && !gf_objective_find_divergence (objective, step, divergence))
        return GF_CLIMB_ERROR;
      if (divergence != NULL && divergence->directions != NULL)
        return GF_CLIMB_CONVERGED;
      if (gain <= tolerance * scale + noise || (near_top && gain > 0.95 * last_gain))
        return finish (objective, point, step, gain);

      outcome = search_line (objective, choose_want (objective, point, gain / scale, tolerance),
                             point, step, gain, &blocked);
      if (outcome != GF_CLIMB_CONVERGED)
        return outcome == GF_CLIMB_STUCK && near_top ? GF_CLIMB_CONVERGED : outcome;
      if (blocked && ++n_blocked > MOST_BLOCKED_STEPS)
        return GF_CLIMB_BLOCKED;
      last_gain = gain;
    }
  return GF_CLIMB_STUCK;
}
