#include "base/gf-sort.h"
#include "table/gf-column-private.h"
#include "table/gf-value-set.h"

#include <math.h>

/* Sums are taken in blocks, which keeps their rounding errors small. */
#define BLOCK 1024

static GfColumnSummary *
summarise_levels (const GfColumn *column)
{
  const gint32 *codes = gf_column_get_codes (column);
  guint n_levels = column->levels->len;
  GfColumnSummary *summary = g_malloc0 (sizeof *summary + (n_levels + 1) * sizeof (guint32));
  guint32 *counts = (guint32 *) (summary + 1) + 1; /* GF_NO_LEVEL counts just before. */

  for (gsize row = 0; row < column->n_rows; row++)
    counts[codes[row]]++;
  for (guint level = 0; level < n_levels; level++)
    summary->n_distinct += counts[level] > 0;
  summary->level_counts = counts;
  summary->min = summary->max = summary->mean = summary->sd = (double) NAN;
  return summary;
}

/* Sets min, max and whole. */
static void
find_range (GfColumnSummary *summary, const double *values, gsize n_rows)
{
  double min = HUGE_VAL, max = -HUGE_VAL;

  for (gsize row = 0; row < n_rows; row++)
    {
      min = values[row] < min ? values[row] : min;
      max = values[row] > max ? values[row] : max;
    }
  summary->min = min;
  summary->max = max;

  summary->whole = TRUE;
  for (gsize row = 0; row < n_rows && summary->whole; row++)
    summary->whole = !(fabs (values[row]) < 0x1p52) || values[row] == (double) (gint64) values[row];
}

/* The sums of the distances from @centre, in @unit, and of their squares. */
static void
sum_distances (const double *values, gsize n_rows, double centre, double unit, double sums[2])
{
  double scale = 1 / unit;

  sums[0] = sums[1] = 0;
  for (gsize start = 0; start < n_rows; start += BLOCK)
    {
      double sum = 0, squares = 0;

      for (gsize row = start; row < MIN (start + BLOCK, n_rows); row++)
        if (!isnan (values[row]))
          {
            double distance = values[row] * scale - centre * scale;

            sum += distance;
            squares += distance * distance;
          }
      sums[0] += sum;
      sums[1] += squares;
    }
}

static void
find_moments (GfColumnSummary *summary, const double *values, gsize n_rows, double n)
{
  /* A power of two, so that scaling is exact and no square overflows. */
  double unit = ldexp (1, ilogb (MAX (MAX (-summary->min, summary->max), 0x1p-1000)));
  double sums[2];

  /* The corrected two-pass algorithm (Chan, Golub and LeVeque 1983). */
  sum_distances (values, n_rows, 0, unit, sums);
  summary->mean = sums[0] / n * unit;
  sum_distances (values, n_rows, summary->mean, unit, sums);
  summary->mean += sums[0] / n * unit;
  if (n > 1)
    summary->sd = sqrt (MAX (sums[1] - sums[0] * sums[0] / n, 0) / (n - 1)) * unit;
}

static void
fill_bins (GfColumnSummary *summary, const double *values, gsize n_rows)
{
  double half_range = summary->max / 2 - summary->min / 2;
  double scale = 0;

  summary->n_bins = GF_SUMMARY_BINS;
  if (half_range < 1e-300 || (summary->whole && 2 * half_range < GF_SUMMARY_BINS))
    summary->n_bins = (guint) (2 * half_range) + 1;
  if (summary->n_bins > 1)
    scale = summary->n_bins / half_range;

  for (gsize row = 0; row < n_rows; row++)
    if (!isnan (values[row]))
      {
        guint bin = (guint) ((values[row] / 2 - summary->min / 2) * scale);

        summary->bins[MIN (bin, summary->n_bins - 1)]++;
      }
}

static GfColumnSummary *
summarise_numbers (const GfColumn *column)
{
  const double *values = gf_column_get_numbers (column);
  gsize n_present = column->n_rows - gf_column_get_n_missing (column);
  GfColumnSummary *summary = g_new0 (GfColumnSummary, 1);
  g_autoptr (GfValueSet) set = gf_value_set_new ();

  summary->min = summary->max = summary->mean = summary->sd = (double) NAN;
  if (n_present == 0)
    return summary;

  find_range (summary, values, column->n_rows);
  find_moments (summary, values, column->n_rows, (double) n_present);
  fill_bins (summary, values, column->n_rows);
  for (gsize row = 0; row < column->n_rows && set->size < GF_MANY_DISTINCT; row++)
    if (!isnan (values[row]))
      gf_value_set_add (set, values[row], NULL);
  summary->n_distinct = set->size;
  return summary;
}

const GfColumnSummary *
gf_column_get_summary (const GfColumn *self)
{
  GfColumn *column = (GfColumn *) self;

  if (g_once_init_enter (&column->summary))
    g_once_init_leave (&column->summary, self->type == GF_COLUMN_CATEGORY
                                             ? summarise_levels (self)
                                             : summarise_numbers (self));
  return self->summary;
}

const GfColumnSummary *
gf_column_peek_summary (const GfColumn *self)
{
  return g_atomic_pointer_get (&self->summary);
}

gboolean
gf_column_count_distinct (const GfColumn *self, gsize *count, GfProgress *progress, GError **error)
{
  const double *values = gf_column_get_numbers (self);
  gsize n_present = self->n_rows - gf_column_get_n_missing (self);
  g_autofree guint32 *order = NULL;

  *count = gf_column_get_summary (self)->n_distinct;
  if (values == NULL || *count < GF_MANY_DISTINCT)
    return TRUE;

  if ((order = gf_sort_order (values, self->n_rows, progress, error)) == NULL)
    return FALSE;
  *count = 1;
  for (gsize i = 1; i < n_present; i++)
    *count += values[order[i]] != values[order[i - 1]];
  return TRUE;
}
