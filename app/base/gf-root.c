#include "base/gf-root.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>

#define MOST_STEPS 200

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_root_fsolver, gsl_root_fsolver_free)

double
gf_root_find (GfRootFunc func, gpointer data, double guess, double step, double reach,
              double tolerance)
{
  g_autoptr (gsl_root_fsolver) solver = gsl_root_fsolver_alloc (gsl_root_fsolver_brent);
  gsl_function function = { func, data };
  double value = func (guess, data), side = value < 0 ? 1 : -1, near = guess, far = guess;

  for (int k = 0; side * value < 0; k++)
    {
      if (k > 0 && !(ldexp (step, k - 1) < reach))
        return side * HUGE_VAL;
      near = far;
      far = guess + side * fmin (ldexp (step, k), reach);
      value = func (far, data);
    }
  if (value == 0)
    return far;
  if (gsl_root_fsolver_set (solver, &function, MIN (near, far), MAX (near, far)) != GSL_SUCCESS)
    return NAN;
  for (int k = 0; k < MOST_STEPS; k++)
    if (gsl_root_fsolver_iterate (solver) != GSL_SUCCESS)
      return NAN;
    else if (gsl_root_fsolver_x_upper (solver) - gsl_root_fsolver_x_lower (solver) <= tolerance)
      break;
  return gsl_root_fsolver_root (solver);
}

double
gf_root_find_count (GfRootFunc func, gpointer data, double guess, double step)
{
  double high = fmax (round (guess), 0), low = high - 1; /* Negative at low, and not at high. */

  step = fmax (ceil (step), 1);
  while (func (high, data) < 0 && isfinite (high))
    {
      low = high;
      high += step;
      step *= 2;
    }
  while (low >= 0 && func (low, data) >= 0)
    {
      high = low;
      low = fmax (low - step, -1);
      step *= 2;
    }
  for (;;)
    {
      double middle = floor (low + (high - low) / 2);

      if (!(middle > low && middle < high))
        return high;
      *(func (middle, data) < 0 ? &low : &high) = middle;
    }
}
