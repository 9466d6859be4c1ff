/* A stable distribution sort. Values are dealt into buckets of equal width, each small enough for a
 * core's cache; a bucket is spread over as many slots as it has values, which leaves it nearly in
 * order, and insertion does the rest. */
#include "base/gf-sort.h"

#include "base/gf-bits.h"
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "base/gf-subsample.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#define N_SHARES 8
#define N_BUCKETS 512 /* And one more for NAN. */
#define SHORT_RUN 32
#define GLANCE 1024

typedef struct
{
  double *values;
  guint32 *positions; /* NULL if they are not wanted. */
} Run;

typedef struct
{
  const double *values;
  gsize n, n_shares;
  double least, per_unit;
  guint32 next[N_SHARES][N_BUCKETS + 1]; /* First the counts, then where each share writes. */
  Run sorted;
  GError *error;
} Deal;

static inline Run
skip (Run run, gsize n)
{
  return (Run){ run.values + n, run.positions != NULL ? run.positions + n : NULL };
}

static inline double
get_distance (double value, double least, gboolean by_bits)
{
  return by_bits ? (double) (gf_bits_in_order (value) - gf_bits_in_order (least)) : value - least;
}

/* Sorts @from into @to. Without positions, the first step back needs no branch. */
static void
insert_all (Run from, Run to, gsize n)
{
  double last = -HUGE_VAL, before = -HUGE_VAL;

  for (gsize i = 0; i < n; i++)
    {
      double value = from.values[i];
      gsize j = i;

      if (to.positions == NULL && G_LIKELY (value >= before))
        {
          to.values[i - (i > 0)] = before = value < last ? value : last;
          to.values[i] = last = value > last ? value : last;
          continue;
        }
      for (; j > 0 && to.values[j - 1] > value; j--)
        {
          to.values[j] = to.values[j - 1];
          if (to.positions != NULL)
            to.positions[j] = to.positions[j - 1];
        }
      to.values[j] = value;
      if (to.positions != NULL)
        to.positions[j] = from.positions[i];
      before = to.values[i - (i > 0)];
    }
}

/* Values that stay bunched are spread by their bits, which bounds the depth. */
static gboolean
sort_run (Run run, gsize n, int depth, GError **error)
{
  double least = HUGE_VAL, most = -HUGE_VAL, per_unit;
  g_autofree double *room = NULL;
  gboolean by_bits;
  guint32 *ends;
  Run spare;

  for (gsize i = 0; i < n; i++)
    {
      least = run.values[i] < least ? run.values[i] : least;
      most = run.values[i] > most ? run.values[i] : most;
    }
  if (!(least < most))
    return TRUE;
  if ((room = gf_memory_new (double, 2 * n + 1, error)) == NULL)
    return FALSE;
  ends = memset (room + n, 0, (n + 1) * sizeof *ends);
  spare = (Run){ room, run.positions != NULL ? ends + n + 1 : NULL };
  by_bits = depth > 0 || !isnormal ((n - 1.0) / (most - least));
  per_unit = (n - 1.0) / get_distance (most, least, by_bits);

  for (gsize i = 0; i < n; i++)
    ends[(gint64) (get_distance (run.values[i], least, by_bits) * per_unit) + 1]++;
  for (gsize slot = 1; slot < n; slot++)
    ends[slot] += ends[slot - 1];
  for (gsize i = 0; i < n; i++)
    {
      guint32 place = ends[(gint64) (get_distance (run.values[i], least, by_bits) * per_unit)]++;

      spare.values[place] = run.values[i];
      if (run.positions != NULL)
        spare.positions[place] = run.positions[i];
    }
  for (gsize slot = 0, start = 0; slot < n; start = ends[slot++])
    if (ends[slot] - start > SHORT_RUN
        && !sort_run (skip (spare, start), ends[slot] - start, depth + 1, error))
      return FALSE;
  insert_all (spare, run, n);
  return TRUE;
}

static inline int
find_bucket (double value, double least, double per_unit)
{
  double place = (value - least) * per_unit;

  place = place > 0 ? place : 0;
  return isnan (value) ? N_BUCKETS : (int) (place < N_BUCKETS - 1 ? place : N_BUCKETS - 1);
}

static void
count_share (gsize share, guint worker, gpointer data)
{
  Deal *deal = data;
  gsize end = deal->n * (share + 1) / deal->n_shares;

  for (gsize i = deal->n * share / deal->n_shares; i < end; i++)
    deal->next[share][find_bucket (deal->values[i], deal->least, deal->per_unit)]++;
}

static void
deal_share (gsize share, guint worker, gpointer data)
{
  Deal *deal = data;
  gsize end = deal->n * (share + 1) / deal->n_shares;
  double least = deal->least, per_unit = deal->per_unit;

  for (gsize i = deal->n * share / deal->n_shares; i < end; i++)
    {
      guint32 place = deal->next[share][find_bucket (deal->values[i], least, per_unit)]++;

      deal->sorted.values[place] = deal->values[i];
      if (deal->sorted.positions != NULL)
        deal->sorted.positions[place] = i;
    }
}

static void
sort_bucket (gsize bucket, guint worker, gpointer data)
{
  Deal *deal = data;
  const guint32 *ends = deal->next[deal->n_shares - 1];
  gsize start = bucket > 0 ? ends[bucket - 1] : 0;
  GError *error = NULL;

  if (!sort_run (skip (deal->sorted, start), ends[bucket] - start, 0, &error)
      && !g_atomic_pointer_compare_and_exchange (&deal->error, NULL, error))
    g_error_free (error);
}

/* The buckets span all but the far tails; if there is no such span, the first takes everything. */
static void
place_buckets (Deal *deal)
{
  GfSubsample part = gf_subsample_of (deal->n, GLANCE, 0);
  double seen[2 * GLANCE];
  gsize n = 0;

  for (gsize k = 0; k < part.n; k++)
    {
      seen[n] = deal->values[gf_subsample_get (&part, k)];
      n += isfinite (seen[n]) != 0;
    }
  gsl_sort (seen, 1, n);
  if (n > 0 && seen[n / N_BUCKETS] < seen[n - 1 - n / N_BUCKETS])
    {
      deal->least = seen[n / N_BUCKETS];
      deal->per_unit = N_BUCKETS / (seen[n - 1 - n / N_BUCKETS] - deal->least);
    }
}

/* Returns the sorted values, and fills @positions unless it is NULL. */
static double *
sort (const double *values, gsize n, guint32 *positions, GfProgress *progress, GError **error)
{
  gboolean many = n > (gsize) N_BUCKETS * SHORT_RUN;
  g_autofree double *sorted = gf_memory_new (double, n, error);
  Deal deal = { values, n, many ? N_SHARES : 1, .sorted = { sorted, positions } };
  guint32 start = 0;
  gboolean done;

  if (many)
    place_buckets (&deal);
  if (sorted == NULL || !gf_parallel_for (deal.n_shares, count_share, &deal, progress, error))
    return NULL;
  for (gsize bucket = 0; bucket <= N_BUCKETS; bucket++)
    for (gsize share = 0; share < deal.n_shares; share++)
      {
        guint32 count = deal.next[share][bucket];

        deal.next[share][bucket] = start;
        start += count;
      }
  done = gf_parallel_for (deal.n_shares, deal_share, &deal, progress, error)
         && gf_parallel_for (many ? N_BUCKETS : 1, sort_bucket, &deal, progress, error);
  if (deal.error == NULL)
    return done ? g_steal_pointer (&sorted) : NULL;
  g_propagate_error (done ? error : NULL, deal.error);
  return NULL;
}

guint32 *
gf_sort_order (const double *values, gsize n, GfProgress *progress, GError **error)
{
  g_autofree guint32 *order = gf_memory_new (guint32, n, error);
  g_autofree double *sorted = order != NULL ? sort (values, n, order, progress, error) : NULL;

  return sorted != NULL ? g_steal_pointer (&order) : NULL;
}

GfSorted *
gf_sorted_new (const double *values, const double *counts, gsize n, GfProgress *progress,
               GError **error)
{
  g_autoptr (GfSorted) self = g_new0 (GfSorted, 1);
  g_autofree guint32 *order = NULL;

  self->n = n;
  if ((counts != NULL
       && (!(order = gf_memory_new (guint32, n, error))
           || !(self->counts = gf_memory_new (double, n, error))))
      || !(self->values = sort (values, n, order, progress, error)))
    return NULL;
  for (gsize i = 0; counts != NULL && i < n; i++)
    self->counts[i] = counts[order[i]];
  return g_steal_pointer (&self);
}

void
gf_sorted_free (GfSorted *self)
{
  g_free (self->values);
  g_free (self->counts);
  g_free (self);
}

static int
compare_members (gconstpointer left, gconstpointer right, gpointer data)
{
  const gssize *how = data;
  double a = G_STRUCT_MEMBER (double, left, how[0]), b = G_STRUCT_MEMBER (double, right, how[0]);

  return (int) how[1] * ((a > b) - (a < b));
}

void
gf_sort_by_member (GArray *array, gsize offset, gboolean falling)
{
  g_array_sort_with_data (array, compare_members, (gssize[]){ (gssize) offset, falling ? -1 : 1 });
}

double
gf_sorted_quantile (const double *sorted, gsize n, double probability)
{
  double position = probability * (n - 1.0);
  gsize below = (gsize) position;

  if (below + 1 >= n)
    return sorted[n - 1];
  return sorted[below] + (position - below) * (sorted[below + 1] - sorted[below]);
}
