#include "model/likelihood/gf-series.h"

#include "base/gf-memory.h"
#include "base/gf-sort.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define DAYS_BEFORE_1970 719163
#define ROUNDING 1e-6

/* Dates that all fall on one day of the month, or on its last, are so many months apart. */
static gboolean
count_months (double *days, gsize n)
{
  gboolean same_day = TRUE, last_day = TRUE;
  GDate date;
  GDateDay first = 0;

  g_date_clear (&date, 1);
  for (gsize i = 0; i < n; i++)
    {
      if (days[i] != floor (days[i]) || fabs (days[i]) >= DAYS_BEFORE_1970)
        return FALSE;
      g_date_set_julian (&date, (guint32) (days[i] + DAYS_BEFORE_1970));
      first = i == 0 ? g_date_get_day (&date) : first;
      same_day &= g_date_get_day (&date) == first;
      last_day &= g_date_is_last_of_month (&date);
      if (!same_day && !last_day)
        return FALSE;
    }
  for (gsize i = 0; i < n; i++)
    {
      g_date_set_julian (&date, (guint32) (days[i] + DAYS_BEFORE_1970));
      days[i] = 12.0 * g_date_get_year (&date) + g_date_get_month (&date);
    }
  return TRUE;
}

/* Sorts the order by @keys, which go by position, and keeps ties as they are. */
static gboolean
sort_by (GfSeries *self, const double *keys, GfProgress *progress, GError **error)
{
  gboolean is_sorted = TRUE;
  guint32 *ranks;

  for (gsize k = 0; k < self->n_rows; k++)
    {
      self->times[k] = keys[self->order[k]];
      is_sorted &= k == 0 || self->times[k] >= self->times[k - 1];
    }
  if (is_sorted)
    return TRUE;
  if ((ranks = gf_sort_order (self->times, self->n_rows, progress, error)) == NULL)
    return FALSE;
  for (gsize k = 0; k < self->n_rows; k++)
    ranks[k] = self->order[ranks[k]];
  g_free (self->order);
  self->order = ranks;
  return TRUE;
}

/* Turns the times, which are still in their own units, into steps. @gaps is room for one a row. */
static void
count_steps (GfSeries *self, const GfSample *sample, double *gaps)
{
  gsize n_gaps = 0;

  for (guint s = 0; s < self->n_series; s++)
    for (gsize k = self->starts[s] + 1; k < self->starts[s + 1]; k++)
      if (self->times[k] > self->times[k - 1])
        gaps[n_gaps++] = self->times[k] - self->times[k - 1];
      else if (!self->has_tie)
        {
          self->has_tie = TRUE;
          self->tie[0] = gf_sample_get_row (sample, self->order[k - 1]);
          self->tie[1] = gf_sample_get_row (sample, self->order[k]);
        }
  self->step = n_gaps > 0 ? gsl_stats_select (gaps, 1, n_gaps, (n_gaps - 1) / 2) : 1;
  self->least = 1;
  self->is_whole = self->is_even = TRUE;

  for (guint s = 0; s < self->n_series; s++)
    {
      double previous = self->times[self->starts[s]], time = self->times[self->starts[s]] = 0;

      for (gsize k = self->starts[s] + 1; k < self->starts[s + 1]; k++)
        {
          double gap = (self->times[k] - previous) / self->step;

          gap = fabs (gap - round (gap)) < ROUNDING * gap ? round (gap) : gap;
          previous = self->times[k];
          self->times[k] = time += gap;
          self->least = MIN (self->least, gap);
          self->is_whole &= gap == round (gap);
          self->is_even &= gap == 1;
        }
      self->span = MAX (self->span, time);
      self->longest = MAX (self->longest, self->starts[s + 1] - self->starts[s]);
    }
}

GfSeries *
gf_series_new (const GfSample *sample, GfColumn *time, GfColumn *series, const guint32 *outer,
               GfProgress *progress, GError **error)
{
  gsize n = gf_sample_get_n_rows (sample);
  gboolean is_date = time != NULL && gf_column_get_type (time) == GF_COLUMN_DATE;
  g_autoptr (GfSeries) self = g_new0 (GfSeries, 1);
  g_autofree double *times = gf_memory_new (double, 3 * n, error);
  double *labels, *groups;

  self->n_rows = n;
  if (times == NULL || !(self->order = gf_memory_new (guint32, n, error))
      || !(self->starts = gf_memory_new (guint32, n + 1, error))
      || !(self->times = gf_memory_new (double, n, error)))
    return NULL;
  labels = times + n;
  groups = labels + n;
  for (gsize i = 0; i < n; i++)
    {
      self->order[i] = i;
      times[i] = time != NULL ? gf_series_get_cell (time, gf_sample_get_row (sample, i)) : 0;
      labels[i] = series != NULL ? gf_series_get_cell (series, gf_sample_get_row (sample, i)) : 0;
      groups[i] = outer != NULL ? outer[i] : 0;
    }
  self->in_months = is_date && count_months (times, n);
  if (!sort_by (self, times, progress, error) || !sort_by (self, labels, progress, error)
      || !sort_by (self, groups, progress, error))
    return NULL;

  for (gsize k = 0; k < n; k++)
    {
      gsize i = self->order[k], before = self->order[k - (k > 0)];

      if (k == 0 || labels[i] != labels[before] || groups[i] != groups[before])
        self->starts[self->n_series++] = k;
      self->times[k] = time != NULL ? times[i] : (double) k;
    }
  self->starts[self->n_series] = n;
  self->starts = g_renew (guint32, self->starts, self->n_series + 1);
  count_steps (self, sample, times);
  return g_steal_pointer (&self);
}

void
gf_series_free (GfSeries *self)
{
  g_free (self->order);
  g_free (self->times);
  g_free (self->starts);
  g_free (self);
}
