#include "assess/fit/gf-kaplan-meier.h"

#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "base/gf-subsample.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* A step that no plot could show is merged with the next. In the tails, less shows. */
#define LEAST_STEP 1e-3
#define MOST_CENSORED_SHOWN 300
#define ROWS_FOR_TURNBULL 5000
#define MOST_ROUNDS 2000
#define SETTLED 1e-7

/* Where the curve rests on a share exactly, rounding must not decide. */
#define ROUNDING 1e-9

gboolean
gf_kaplan_meier_is_plain (const GfResponse *response)
{
  for (gsize i = 0; response->lower != NULL && i < response->n_rows; i++)
    if (!gf_response_is_exact (response, i) && isfinite (response->upper[i]))
      return FALSE;
  return TRUE;
}

static void
add_step (GfKaplanMeier *self, double value, double share, gboolean is_last)
{
  guint n = self->shares->len;

  if (n > 0 && !is_last
      && g_array_index (self->shares, double, n - 1) - share
             <= LEAST_STEP * sqrt (share * (1 - share)))
    return;
  g_array_append_val (self->values, value);
  g_array_append_val (self->shares, share);
}

static gboolean
multiply_limits (GfKaplanMeier *self, const GfResponse *response, const guint32 *positions, gsize n,
                 GfProgress *progress, GError **error)
{
  g_autofree double *values = gf_memory_new (double, n, error);
  g_autofree guint32 *order = NULL;
  double at_risk = self->n, share = 1, events = 0, lost = 0;

  for (gsize k = 0; values != NULL && k < n; k++)
    values[k] = gf_response_get_value (response, positions[k]);
  if (values == NULL || (order = gf_sort_order (values, n, progress, error)) == NULL)
    return FALSE;
  for (gsize rank = 0; rank < n; rank++)
    {
      guint32 i = positions[order[rank]];
      double value = values[order[rank]];

      *(gf_response_is_exact (response, i) ? &events : &lost) += gf_response_get_freq (response, i);
      if (rank + 1 < n && values[order[rank + 1]] == value)
        continue;
      share *= 1 - events / at_risk;
      add_step (self, value, share, rank + 1 == n);
      if (lost > 0 && self->n - self->n_exact <= MOST_CENSORED_SHOWN)
        {
          g_array_append_val (self->censored, value);
          g_array_append_val (self->censored_shares, share);
        }
      at_risk -= events + lost;
      events = lost = 0;
    }
  return TRUE;
}

/* A row covers the upper ends from @first up to, but not including, @end. */
typedef struct
{
  gsize first, end;
  double share;
} Cover;

static gsize
count_up_to (const double *sorted, gsize n, double value)
{
  gsize low = 0;

  while (low < n)
    if (sorted[(low + n) / 2] <= value)
      low = (low + n) / 2 + 1;
    else
      n = (low + n) / 2;
  return low;
}

/* One round, which shares each row among the ends that it covers. @passed, the running sum of their
 * masses, is updated; the result is how far it moved. */
static double
share_out (const Cover *covers, gsize n_rows, double *passed, double *pulls)
{
  double pull = 0, before = 0, moved = 0;

  memset (pulls, 0, (n_rows + 1) * sizeof *pulls);
  for (const Cover *cover = covers; cover < covers + n_rows; cover++)
    {
      double own = cover->share / fmax (passed[cover->end] - passed[cover->first], 1e-12);

      pulls[cover->first] += own;
      pulls[cover->end] -= own;
    }
  for (gsize j = 0; j < n_rows; j++)
    {
      double mass = passed[j + 1] - before;

      before = passed[j + 1];
      pull += pulls[j];
      passed[j + 1] = passed[j] + mass * pull;
      moved = fmax (moved, fabs (passed[j + 1] - before));
    }
  return moved;
}

/* Turnbull's (1976) self-consistent estimate, with all the mass on the rows' upper ends. */
static void
share_intervals (GfKaplanMeier *self, const GfResponse *response, const guint32 *positions, gsize n)
{
  GfSubsample part = gf_subsample_of (n, ROWS_FOR_TURNBULL, 0);
  g_autofree double *ends = g_new (double, part.n), *pulls = g_new (double, part.n + 1);
  g_autofree double *passed = g_new0 (double, part.n + 1);
  g_autofree Cover *covers = g_new (Cover, part.n);
  double total = 0;

  for (gsize k = 0; k < part.n; k++)
    {
      ends[k] = response->upper[positions[gf_subsample_get (&part, k)]];
      total += gf_response_get_freq (response, positions[gf_subsample_get (&part, k)]);
      passed[k + 1] = (k + 1.0) / part.n;
    }
  gsl_sort (ends, 1, part.n);
  for (gsize k = 0; k < part.n; k++)
    {
      guint32 i = positions[gf_subsample_get (&part, k)];
      double lower = gf_response_is_exact (response, i) ? nextafter (response->lower[i], -HUGE_VAL)
                                                        : response->lower[i];

      covers[k] = (Cover){ count_up_to (ends, part.n, lower),
                           count_up_to (ends, part.n, response->upper[i]),
                           gf_response_get_freq (response, i) / total };
    }
  for (int round = 0; round < MOST_ROUNDS; round++)
    if (share_out (covers, part.n, passed, pulls) < SETTLED)
      break;
  for (gsize j = 0; j < part.n && isfinite (ends[j]); j++)
    if (j + 1 == part.n || ends[j + 1] > ends[j])
      add_step (self, ends[j], fmax (1 - passed[j + 1], 0), j + 1 == part.n || isinf (ends[j + 1]));
}

GfKaplanMeier *
gf_kaplan_meier_new (const GfResponse *response, const guint32 *positions, gsize n,
                     GfProgress *progress, GError **error)
{
  g_autoptr (GfKaplanMeier) self = g_new0 (GfKaplanMeier, 1);
  g_autofree guint32 *all = positions == NULL ? gf_memory_new (guint32, n, error) : NULL;

  self->values = g_array_new (FALSE, FALSE, sizeof (double));
  self->shares = g_array_new (FALSE, FALSE, sizeof (double));
  self->censored = g_array_new (FALSE, FALSE, sizeof (double));
  self->censored_shares = g_array_new (FALSE, FALSE, sizeof (double));
  self->is_plain = gf_kaplan_meier_is_plain (response);
  if (positions == NULL && (positions = all) == NULL)
    return NULL;
  for (guint32 i = 0; all != NULL && i < n; i++)
    all[i] = i;
  for (gsize k = 0; k < n; k++)
    {
      double freq = gf_response_get_freq (response, positions[k]);

      self->n += freq;
      self->n_exact += gf_response_is_exact (response, positions[k]) ? freq : 0;
    }
  if (!self->is_plain)
    share_intervals (self, response, positions, n);
  else if (!multiply_limits (self, response, positions, n, progress, error))
    return NULL;
  return g_steal_pointer (&self);
}

static gpointer
estimate_all (gpointer fit, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);

  return gf_kaplan_meier_new (response, NULL, response->n_rows, progress, error);
}

const GfKaplanMeier *
gf_fit_get_kaplan_meier (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "kaplan-meier", estimate_all, (gpointer) fit,
                      (GDestroyNotify) gf_kaplan_meier_free, progress, error);
}

double
gf_kaplan_meier_get_share (const GfKaplanMeier *self, double y)
{
  const double *values = (const double *) (gconstpointer) self->values->data;
  gsize passed = count_up_to (values, self->values->len, y);
  double share = passed > 0 ? g_array_index (self->shares, double, passed - 1) : 1;

  if (passed == 0)
    return self->is_plain ? share : (double) NAN;
  return passed == self->values->len && y > values[passed - 1] && share > ROUNDING ? (double) NAN
                                                                                   : share;
}

double
gf_kaplan_meier_get_quantile (const GfKaplanMeier *self, double p)
{
  for (guint k = 0; k < self->values->len; k++)
    if (g_array_index (self->shares, double, k) <= 1 - p + ROUNDING)
      return k > 0 || self->is_plain ? g_array_index (self->values, double, k) : (double) NAN;
  return NAN;
}

void
gf_kaplan_meier_free (GfKaplanMeier *self)
{
  g_array_unref (self->values);
  g_array_unref (self->shares);
  g_array_unref (self->censored);
  g_array_unref (self->censored_shares);
  g_free (self);
}
