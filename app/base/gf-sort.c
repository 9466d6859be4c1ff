/* A radix sort on the bits of the values. Each level spreads a run over the range that its keys
 * really span, so two levels settle most data, and the runs of the first go to different cores. */
#include "base/gf-sort.h"

#include "base/gf-memory.h"
#include "base/gf-parallel.h"

#include <math.h>

#define MOST_BITS 12
#define SHORT_RUN 24
#define LONG_RUN 32768

typedef struct
{
  guint64 key;
  guint32 position;
} __attribute__ ((packed)) Item;

typedef struct
{
  Item *items, *spare;
  guint32 *ends;
  GfProgress *progress;
} Runs;

static void sort_items (Item *items, Item *spare, gsize n, GfProgress *progress);

static guint64
make_key (double value)
{
  guint64 bits;

  if (isnan (value))
    return G_MAXUINT64;
  value += 0.0; /* Makes -0 equal to 0. */
  memcpy (&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | (guint64) 1 << 63;
}

static void
sort_by_insertion (Item *items, gsize n)
{
  for (gsize i = 1; i < n; i++)
    {
      Item item = items[i];
      gsize j = i;

      for (; j > 0 && items[j - 1].key > item.key; j--)
        items[j] = items[j - 1];
      items[j] = item;
    }
}

static void
sort_run (gsize run, guint worker, gpointer data)
{
  const Runs *runs = data;
  gsize start = run > 0 ? runs->ends[run - 1] : 0;
  gsize n = runs->ends[run] - start;

  memcpy (runs->items + start, runs->spare + start, n * sizeof (Item));
  sort_items (runs->items + start, runs->spare + start, n, runs->progress);
}

static void
sort_items (Item *items, Item *spare, gsize n, GfProgress *progress)
{
  guint64 least = G_MAXUINT64, most = 0;
  g_autofree guint32 *ends = NULL;
  gsize n_runs;
  int shift;

  if (n <= SHORT_RUN)
    {
      sort_by_insertion (items, n);
      return;
    }

  for (gsize i = 0; i < n; i++)
    {
      least = MIN (least, items[i].key);
      most = MAX (most, items[i].key);
    }
  if (least == most)
    return;

  shift =
      MAX (64 - __builtin_clzll (most - least) - MIN ((int) g_bit_storage (n) - 1, MOST_BITS), 0);
  n_runs = ((most - least) >> shift) + 1;
  ends = g_new0 (guint32, n_runs + 1);
  for (gsize i = 0; i < n; i++)
    ends[((items[i].key - least) >> shift) + 1]++;
  for (gsize run = 1; run < n_runs; run++)
    ends[run] += ends[run - 1];
  for (gsize i = 0; i < n; i++)
    spare[ends[(items[i].key - least) >> shift]++] = items[i];

  Runs runs = { items, spare, ends, progress };
  if (n >= LONG_RUN)
    gf_parallel_for (n_runs, sort_run, &runs, progress, NULL);
  else
    for (gsize run = 0; run < n_runs; run++)
      sort_run (run, 0, &runs);
}

guint32 *
gf_sort_order (const double *values, gsize n, GfProgress *progress, GError **error)
{
  g_autofree Item *items = gf_memory_new (Item, 2 * n, error);
  guint32 *order;

  if (items == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    items[i] = (Item){ make_key (values[i]), i };
  sort_items (items, items + n, n, progress);

  if (!gf_progress_check (progress, error) || (order = gf_memory_new (guint32, n, error)) == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    order[i] = items[i].position;
  return order;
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
