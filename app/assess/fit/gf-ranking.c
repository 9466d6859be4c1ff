/* Values that all count once need no positions, so they are dealt straight into buckets of equal
 * width, each small enough to be sorted within a core's cache. */
#include "assess/fit/gf-ranking.h"

#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "base/gf-sort.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#define N_SHARES 8
#define N_BUCKETS 512
#define SHORT_RUN 32
#define MOST_DEPTH 6
#define PROBES 1024

typedef struct
{
  const double *values, *marks;
  gsize n;
  double least, per_unit;
  guint32 next[N_SHARES][N_BUCKETS]; /* First the counts, then where each share writes. */
  double *sorted;
  gint short_of_memory;
} Deal;

static inline double
get_marked (const double *values, const double *marks, gsize i)
{
  double value = values[i];
  guint64 bits;

  if (marks == NULL)
    return value;
  memcpy (&bits, &value, sizeof bits);
  bits = (bits & ~(guint64) 1) | (marks[i] != 0);
  memcpy (&value, &bits, sizeof bits);
  return value;
}

static inline int
find_bucket (double value, double least, double per_unit)
{
  double place = (value - least) * per_unit;

  place = place > 0 ? place : 0;
  return (int) (place < N_BUCKETS - 1 ? place : N_BUCKETS - 1);
}

static void
count_share (gsize share, guint worker, gpointer data)
{
  Deal *deal = data;
  gsize end = deal->n * (share + 1) / N_SHARES;

  for (gsize i = deal->n * share / N_SHARES; i < end; i++)
    deal->next[share][find_bucket (deal->values[i], deal->least, deal->per_unit)]++;
}

static void
deal_share (gsize share, guint worker, gpointer data)
{
  Deal *deal = data;
  gsize end = deal->n * (share + 1) / N_SHARES;
  double least = deal->least, per_unit = deal->per_unit;

  for (gsize i = deal->n * share / N_SHARES; i < end; i++)
    deal->sorted[deal->next[share][find_bucket (deal->values[i], least, per_unit)]++] =
        get_marked (deal->values, deal->marks, i);
}

/* Sorts @from into @to by insertion. The first steps back have no branch to mispredict. */
static void
insert_all (const double *from, double *to, gsize n)
{
  double last = -HUGE_VAL, before = -HUGE_VAL;

  for (gsize i = 0; i < n; i++)
    {
      double value = from[i];
      gsize j = i;

      if (G_UNLIKELY (value < before))
        {
          for (; j > 0 && to[j - 1] > value; j--)
            to[j] = to[j - 1];
          to[j] = value;
          before = to[i - 1];
          continue;
        }
      before = value < last ? value : last;
      last = value > last ? value : last;
      to[i - (i > 0)] = before;
      to[i] = last;
    }
}

/* Spreads a run over as many slots as it has values, which leaves it nearly in order. */
static gboolean
sort_run (double *run, gsize n, int depth)
{
  double least = HUGE_VAL, most = -HUGE_VAL, per_unit;
  g_autofree guint32 *ends = NULL;
  g_autofree double *spare = NULL;

  for (gsize i = 0; i < n; i++)
    {
      least = run[i] < least ? run[i] : least;
      most = run[i] > most ? run[i] : most;
    }
  if (!(least < most))
    return TRUE;
  per_unit = (n - 1) / (most - least);
  if (depth == MOST_DEPTH || !isfinite (per_unit))
    {
      gsl_sort (run, 1, n);
      return TRUE;
    }

  if ((ends = g_try_new0 (guint32, n + 1)) == NULL || (spare = g_try_new0 (double, n)) == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    ends[(int) ((run[i] - least) * per_unit) + 1]++;
  for (gsize slot = 1; slot < n; slot++)
    ends[slot] += ends[slot - 1];
  for (gsize i = 0; i < n; i++)
    spare[ends[(int) ((run[i] - least) * per_unit)]++] = run[i];
  for (gsize slot = 0, start = 0; slot < n; start = ends[slot++])
    if (ends[slot] - start > SHORT_RUN && !sort_run (spare + start, ends[slot] - start, depth + 1))
      return FALSE;
  insert_all (spare, run, n);
  return TRUE;
}

static void
sort_bucket (gsize bucket, guint worker, gpointer data)
{
  Deal *deal = data;
  const guint32 *ends = deal->next[N_SHARES - 1];
  gsize start = bucket > 0 ? ends[bucket - 1] : 0;

  if (!sort_run (deal->sorted + start, ends[bucket] - start, 0))
    g_atomic_int_set (&deal->short_of_memory, TRUE);
}

static gboolean
rank_singly (GfRanking *self, const double *values, const double *marks, GfProgress *progress,
             GError **error)
{
  g_autofree Deal *deal = g_new (Deal, 1);
  double most = -HUGE_VAL;
  guint32 start = 0;

  *deal = (Deal){ values, marks, self->n, INFINITY, .sorted = self->values };
  for (gsize i = 0; i < self->n; i += self->n / PROBES + 1)
    {
      deal->least = fmin (deal->least, values[i]);
      most = fmax (most, values[i]);
    }
  deal->per_unit = most > deal->least ? N_BUCKETS / (most - deal->least) : 0;

  if (!gf_parallel_for (N_SHARES, count_share, deal, progress, error))
    return FALSE;
  for (gsize bucket = 0; bucket < N_BUCKETS; bucket++)
    for (gsize share = 0; share < N_SHARES; share++)
      {
        guint32 count = deal->next[share][bucket];

        deal->next[share][bucket] = start;
        start += count;
      }
  if (!gf_parallel_for (N_SHARES, deal_share, deal, progress, error)
      || !gf_parallel_for (N_BUCKETS, sort_bucket, deal, progress, error))
    return FALSE;
  if (deal->short_of_memory)
    gsl_sort (self->values, 1, self->n);
  return TRUE;
}

static gboolean
rank_by_position (GfRanking *self, const double *values, const double *counts, const double *marks,
                  GfProgress *progress, GError **error)
{
  g_autofree guint32 *order = gf_sort_order (values, self->n, progress, error);

  if (order == NULL
      || (counts != NULL && (self->counts = gf_memory_new (double, self->n, error)) == NULL))
    return FALSE;
  for (gsize i = 0; i < self->n; i++)
    {
      self->values[i] = get_marked (values, marks, order[i]);
      if (counts != NULL)
        self->counts[i] = counts[order[i]];
    }
  return TRUE;
}

GfRanking *
gf_ranking_new (const double *values, const double *counts, const double *marks, gsize n,
                GfProgress *progress, GError **error)
{
  g_autoptr (GfRanking) self = g_new0 (GfRanking, 1);
  gboolean done;

  self->n = n;
  if ((self->values = gf_memory_new (double, n, error)) == NULL)
    return NULL;
  if (counts == NULL && n > (gsize) N_BUCKETS * SHORT_RUN)
    done = rank_singly (self, values, marks, progress, error);
  else
    done = rank_by_position (self, values, counts, marks, progress, error);
  return done ? g_steal_pointer (&self) : NULL;
}

void
gf_ranking_free (GfRanking *self)
{
  g_free (self->values);
  g_free (self->counts);
  g_free (self);
}
