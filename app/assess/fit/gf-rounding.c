#include "assess/fit/gf-rounding.h"

#include <math.h>

#define MOST_READ 2000 /* Distinct values. */
#define MOST_DIGITS 4
#define FINEST 1e-7 /* Of the range. */

/* A few values may have been recorded more finely than the rest. */
#define LEAST_ON_GRID 0.9

/* Of a step. Values that were converted, as minutes from seconds, have been rounded a second time.
 */
#define EXACT 1e-4
#define CONVERTED 0.08

static gpointer
sort_response (gpointer fit, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);

  return gf_sorted_new (response->y, response->freq, response->n_rows, progress, error);
}

const GfSorted *
gf_fit_get_sorted_response (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "sorted-response", sort_response, (gpointer) fit,
                      (GDestroyNotify) gf_sorted_free, progress, error);
}

static double
undo (const GfRounding *self, double y)
{
  return self->transform != NULL ? gf_expr_invert (self->transform, y) : y;
}

static double
redo (const GfRounding *self, double x)
{
  double slope;

  return self->transform != NULL ? gf_expr_apply (self->transform, x, &slope) : x;
}

typedef struct
{
  guint n;
  double values[MOST_READ], counts[MOST_READ], total;
} Tally;

/* Returns whether any value is tied, but for the ends that have a chance of their own. */
static gboolean
tally_values (Tally *self, const GfRounding *rounding, const GfSorted *sorted, gboolean has_atoms)
{
  gboolean has_ties = FALSE;

  for (gsize i = 0; i < sorted->n; i++)
    {
      double y = sorted->values[i], count = gf_sorted_get_count (sorted, i);
      gboolean is_new = i == 0 || y != sorted->values[i - 1];

      if (has_atoms && (y == 0 || (y == 1 && sorted->values[sorted->n - 1] == 1)))
        continue;
      if (is_new && self->n == MOST_READ)
        break;
      if (is_new)
        self->values[self->n++] = undo (rounding, y);
      self->total += count;
      self->counts[self->n - 1] += count;
      has_ties |= self->counts[self->n - 1] > 1;
    }
  return has_ties;
}

/* A heap on one value, such as 0, must not decide, so the distinct values have a say as well. */
static gboolean
is_on_grid (const Tally *self, double origin, double step, double tolerance)
{
  double rows = 0, values = 0;

  for (guint i = 0; i < self->n; i++)
    if (fabs (remainder (self->values[i] - origin, step)) <= tolerance * step)
      {
        rows += self->counts[i];
        values++;
      }
  return rows >= LEAST_ON_GRID * self->total && values > 0.5 * self->n;
}

static double
find_round_step (const Tally *self, double range)
{
  static const double leads[] = { 5, 2.5, 2, 1 };

  for (int power = (int) floor (log10 (range)); pow (10, power) > FINEST * range; power--)
    for (gsize k = 0; k < G_N_ELEMENTS (leads); k++)
      if (is_on_grid (self, 0, leads[k] * pow (10, power), EXACT))
        return leads[k] * pow (10, power);
  return 0;
}

/* Class midpoints, and inches given in centimetres, are evenly spaced but not round. */
static double
find_even_step (const Tally *self, double range)
{
  double least = range, n_steps = 0;

  for (guint i = 1; i < self->n; i++)
    least = fmin (least, fabs (self->values[i] - self->values[i - 1]));
  for (guint i = 1; i < self->n; i++)
    n_steps += round (fabs (self->values[i] - self->values[i - 1]) / least);
  return is_on_grid (self, self->values[0], range / n_steps, CONVERTED) ? range / n_steps : 0;
}

static double
get_digit_step (double x, int digits)
{
  return x != 0 && digits > 0 ? pow (10, floor (log10 (fabs (x))) + 1 - digits) : 0;
}

/* 0 if the grid explains as much. */
static int
find_digits (const Tally *self, double step)
{
  double largest = fmax (fabs (self->values[0]), fabs (self->values[self->n - 1]));
  int digits = 1;

  for (guint i = 0; i < self->n && digits <= MOST_DIGITS; i++)
    while (self->values[i] != 0 && digits <= MOST_DIGITS
           && fabs (remainder (self->values[i] / get_digit_step (self->values[i], digits), 1))
                  > EXACT)
      digits++;
  return digits <= MOST_DIGITS && get_digit_step (largest, digits) > 1.5 * step ? digits : 0;
}

GfRounding
gf_rounding_find (const GfFit *fit, const GfSorted *values)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfExpr *expr = spec->response->expr;
  GfOutcome outcome = gf_fit_get_outcome (fit, 0);
  GfRounding self = { .coarsening = 1, .least = -HUGE_VAL, .most = HUGE_VAL };
  g_autofree Tally *tally = g_new0 (Tally, 1);
  double range, even;

  if (gf_expr_get_column (expr) == NULL && gf_expr_get_columns (expr)[1] == NULL
      && !isnan (gf_expr_invert (expr, values->values[0])))
    self.transform = expr;
  if (!tally_values (tally, &self, values, gf_fit_has (fit, GF_TRAIT_ATOMS)) || tally->n < 2)
    return self;
  if (gf_fit_has (fit, GF_TRAIT_ATOMS))
    self.has_atoms = TRUE;
  if (values->values[0] > 0 && spec->family->tail (0, &outcome, GF_TAIL_LOWER) == 0)
    self.least = 0;
  if (values->values[values->n - 1] <= 1 && spec->family->tail (1, &outcome, GF_TAIL_UPPER) == 0)
    self.most = 1;

  range = fabs (tally->values[tally->n - 1] - tally->values[0]);
  if (!(range > 0 && isfinite (range)))
    return self;
  self.step = find_round_step (tally, range);
  if ((even = find_even_step (tally, range)) > 1.5 * self.step)
    {
      self.step = even;
      self.origin = tally->values[0];
    }
  self.digits = find_digits (tally, self.step);
  return self;
}

static double
get_step (const GfRounding *self, double x)
{
  return self->coarsening * fmax (self->step, get_digit_step (x, self->digits));
}

/* A value that would be rounded out of the range was not seen, so it goes to the next one in. */
double
gf_rounding_apply (const GfRounding *self, double y)
{
  double x = undo (self, y), step = get_step (self, x);
  double nearest = self->origin + step * round ((x - self->origin) / step);

  if (step == 0 || (self->has_atoms && (y == 0 || y == 1)))
    return y;
  if (self->has_atoms)
    return CLAMP (redo (self, nearest), 0, self->most);
  for (int attempt = 0; attempt < 2; attempt++)
    {
      double rounded = redo (self, nearest + attempt * copysign (step, x - nearest));

      if (rounded > self->least + EXACT * fabs (y) && rounded < self->most - 1e-12)
        return rounded;
    }
  return y;
}

double
gf_rounding_get_chance (const GfRounding *self, const GfFamily *family, const GfOutcome *outcome,
                        double y)
{
  double x = undo (self, y), half = get_step (self, x) / 2;

  return fabs (family->tail (redo (self, x + half), outcome, GF_TAIL_LOWER)
               - family->tail (redo (self, x - half), outcome, GF_TAIL_LOWER));
}
