/* A random combination of the inner columns lies in the outer span only if they all do, so one
 * regression decides it (Freivalds' check). */
#include "assess/compare/gf-span.h"

#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"

#include <math.h>

/* Shares of a vector's length that a projection may leave: surely rounding, and surely not. */
#define INSIDE 1e-8
#define OUTSIDE 1e-3

#define PIVOT_TOLERANCE 1e-14
#define MIXTURE_SEED 1

typedef struct
{
  GfCholesky *factor;
  double *mixture; /* Coefficients that give each column a similar, irregular share. */
} Span;

static void
span_free (gpointer data)
{
  Span *self = data;

  gf_cholesky_free (self->factor);
  g_free (self->mixture);
  g_free (self);
}

static gpointer
span_new (gpointer design, GfProgress *progress, GError **error)
{
  guint rank = gf_design_get_rank (design);
  g_autofree double *gram = gf_design_gram (design, NULL, progress, error);
  Span *self;

  if (gram == NULL)
    return NULL;
  self = g_new (Span, 1);
  self->factor = gf_cholesky_new (gram, rank, PIVOT_TOLERANCE);
  self->mixture = g_new (double, rank);
  for (guint k = 0; k < rank; k++)
    self->mixture[k] = (1 + gf_random_at (MIXTURE_SEED, k)) / sqrt (gram[k * rank + k]);
  return self;
}

static const Span *
get_span (const GfFit *fit, GfPart part, GfProgress *progress, GError **error)
{
  g_autofree char *key = g_strdup_printf ("compare/span/%d", part);

  return gf_memo_get (gf_fit_get_memo (fit), key, span_new, gf_fit_get_design (fit, part),
                      span_free, progress, error);
}

static double
sum_squares (const double *values, gsize n)
{
  double sum = 0;

  for (gsize i = 0; values != NULL && i < n; i++)
    sum += values[i] * values[i];
  return sum;
}

/* Takes from @vector the part that the fit's columns explain. */
static gboolean
project_out (const GfFit *fit, GfPart part, double *vector, GfProgress *progress, GError **error)
{
  const GfDesign *design = gf_fit_get_design (fit, part);
  gsize n = gf_fit_get_response (fit)->n_rows;
  g_autofree double *solution = NULL;
  g_autofree double *explained = NULL;
  const Span *span;
  double mean = 0;

  if (design == NULL)
    for (gsize i = 0; i < n; i++)
      mean += (vector[i] - mean) / (double) (i + 1);
  else if (!(span = get_span (fit, part, progress, error))
           || !(solution = gf_design_cross (design, NULL, &(const double *){ vector }, 1, progress,
                                            error)))
    return FALSE;
  else
    {
      gf_cholesky_solve (span->factor, solution);
      explained = gf_design_apply (design, solution, progress, error);
      if (explained == NULL)
        return FALSE;
    }
  for (gsize i = 0; i < n; i++)
    vector[i] -= explained != NULL ? explained[i] : mean;
  return TRUE;
}

/* @squares is the size against which what is left of @vector is judged. */
static gboolean
holds_vector (const GfFit *fit, GfPart part, double *vector, double squares, gboolean *holds,
              GfProgress *progress, GError **error)
{
  gsize n = gf_fit_get_response (fit)->n_rows;
  double left = 0;

  /* The second round mends the digits that the normal equations lose. */
  for (int round = 0; round < 2; round++)
    {
      if (!project_out (fit, part, vector, progress, error))
        return FALSE;
      left = sum_squares (vector, n);
      if (left <= INSIDE * INSIDE * squares || left > OUTSIDE * OUTSIDE * squares)
        break;
    }
  *holds = left <= INSIDE * INSIDE * squares;
  return TRUE;
}

static gboolean
holds_columns (const GfFit *outer, const GfFit *inner, GfPart part, gboolean *holds,
               GfProgress *progress, GError **error)
{
  const GfDesign *large = gf_fit_get_design (outer, part);
  const GfDesign *small = gf_fit_get_design (inner, part);
  g_autofree double *mixed = NULL;
  const Span *span;

  if (small == NULL)
    {
      *holds = large == NULL || gf_design_spans_constant (large);
      return TRUE;
    }
  *holds = gf_design_get_rank (small) <= (large != NULL ? gf_design_get_rank (large) : 1);
  if (!*holds || gf_design_get_rank (small) == 0)
    return TRUE;

  span = get_span (inner, part, progress, error);
  mixed = span != NULL ? gf_design_apply (small, span->mixture, progress, error) : NULL;
  return mixed != NULL
         && holds_vector (outer, part, mixed, sum_squares (mixed, gf_design_get_n_rows (small)),
                          holds, progress, error);
}

static const double *
get_offset (const GfFit *fit, GfPart part)
{
  const GfDesign *design = gf_fit_get_design (fit, part);

  return design != NULL ? gf_design_get_offset (design) : NULL;
}

gboolean
gf_fit_spans (const GfFit *outer, const GfFit *inner, GfPart part, gboolean *contains,
              GfProgress *progress, GError **error)
{
  const double *large = get_offset (outer, part);
  const double *small = get_offset (inner, part);
  gsize n = gf_fit_get_response (outer)->n_rows;
  g_autofree double *gap = NULL;

  if (!holds_columns (outer, inner, part, contains, progress, error))
    return FALSE;
  if (!*contains || (large == NULL && small == NULL))
    return TRUE;

  gap = gf_memory_new (double, n, error);
  if (gap == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    gap[i] = (small != NULL ? small[i] : 0) - (large != NULL ? large[i] : 0);
  return holds_vector (outer, part, gap, sum_squares (small, n) + sum_squares (large, n), contains,
                       progress, error);
}
