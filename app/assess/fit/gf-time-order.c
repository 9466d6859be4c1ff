#include "assess/fit/gf-time-order.h"

#include "base/gf-memory.h"
#include "model/fit/gf-dependence.h"
#include "model/spec/gf-random-term.h"

#include <math.h>

#define MOST_ROWS 200000
#define GLANCE 2000
#define MOST_TRIES 6
#define MOST_STRETCHES 20

/* Shares of the steps from row to row. */
#define SORTED 0.75 /* That go one way, in a response that was sorted, even within groups of 4. */
#define CLOCK 0.7   /* That rise, in a time that starts again, as quarters do. */
#define REGULAR 0.7 /* That are alike, in a time at which measurements were planned. */

typedef struct
{
  double n, rises, falls, ones; /* Steps, and those of just 1. */
} Steps;

typedef struct
{
  const GfFit *fit;
  GfSample *sample;
  const GfTable *table;
  const guint32 *groups; /* Of a random term, or NULL. */
  GfTimeOrder *order;
  GfProgress *progress;
  GError *error;
} Search;

/* Tables are named in any language, whichever the program speaks. */
static gboolean
is_named_as_time (const GfColumn *column, gboolean in_panel)
{
  static const char *const words[] = {
    "t",         "time",  "timestamp", "date",    "year",     "yr",     "quarter",
    "qtr",       "month", "week",      "day",     "hour",     "minute", "second",
    "period",    "wave",  "visit",     "session", "occasion", "zeit",   "jahr",
    "quartal",   "monat", "woche",     "tag",     "stunde",   "tiempo", "ano",
    "trimestre", "mes",   "semana",    "dia",     "hora",     NULL,
  };
  g_autofree char *name = g_str_to_ascii (gf_column_get_name (column), "C");

  for (const char *start = name, *end; *start != '\0'; start = end + (end == start))
    {
      g_autofree char *word = NULL;
      gsize n;

      for (end = start; g_ascii_isalpha (*end)
                        && !(end > start && g_ascii_isupper (*end) && g_ascii_islower (end[-1]));)
        end++;
      word = g_ascii_strdown (start, (gssize) (n = end - start));
      if (n > 3 && word[n - 1] == 's')
        word[n - 1] = '\0';
      if ((n > 1 || name[1] == '\0')
          && (g_strv_contains (words, word) || (in_panel && g_str_equal (word, "age"))))
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_in_response (const GfFit *fit, const GfColumn *column)
{
  return g_strv_contains (gf_expr_get_columns (gf_fit_get_spec (fit)->response->expr),
                          gf_column_get_name (column));
}

static gboolean
may_be_time (const GfFit *fit, const GfColumn *column)
{
  return gf_column_get_numbers (column) != NULL && !is_in_response (fit, column)
         && gf_column_check_usable (column, NULL)
         && (gf_column_get_type (column) == GF_COLUMN_DATE
             || is_named_as_time (column, gf_fit_is (fit, GF_FIT_GROUPED)));
}

gboolean
gf_fit_may_have_time (const GfFit *fit)
{
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));

  for (guint c = 0; c < gf_table_get_n_columns (table); c++)
    if (may_be_time (fit, gf_table_get_column (table, c)))
      return TRUE;
  return FALSE;
}

static gboolean
is_complete (const Search *search, const GfColumn *column)
{
  for (gsize i = 0;
       gf_column_get_n_missing (column) > 0 && i < gf_sample_get_n_rows (search->sample); i++)
    if (gf_column_is_missing (column, gf_sample_get_row (search->sample, i)))
      return FALSE;
  return gf_column_check_usable (column, NULL);
}

static void
add_step (Steps *steps, double step)
{
  steps->n++;
  steps->rises += step > 0;
  steps->falls += step < 0;
  steps->ones += fabs (step) == 1;
}

static Steps
count_steps (const Search *search, const GfColumn *column)
{
  const double *numbers = gf_column_get_numbers (column);
  const gint32 *codes = gf_column_get_codes (column);
  Steps steps = { 0 };

  for (gsize i = 1; i < MIN (gf_sample_get_n_rows (search->sample), GLANCE); i++)
    {
      guint32 row = gf_sample_get_row (search->sample, i);
      guint32 before = gf_sample_get_row (search->sample, i - 1);

      add_step (&steps,
                numbers != NULL ? numbers[row] - numbers[before] : codes[row] - codes[before]);
    }
  return steps;
}

/* A length of time, such as a survival time, has gaps of every size. */
static gboolean
is_regular (const GfSeries *series)
{
  double n_alike = 0;

  for (gsize k = 1; k < series->n_rows; k++)
    n_alike += fabs (series->times[k] - series->times[k - 1] - 1) < 0.15;
  return n_alike >= REGULAR * (double) (series->n_rows - 1);
}

static gboolean
try_series (Search *search, GfColumn *time, GfColumn *by)
{
  g_autoptr (GfSeries) series = search->error == NULL
                                    ? gf_series_new (search->sample, time, by, search->groups,
                                                     search->progress, &search->error)
                                    : NULL;

  if (series == NULL || series->has_tie
      || (time != NULL && series->n_series == 1 && gf_column_get_type (time) != GF_COLUMN_DATE
          && !is_regular (series)))
    return FALSE;
  search->order->series = g_steal_pointer (&series);
  search->order->time = time;
  search->order->by = by;
  return TRUE;
}

/* Times that recur belong to several series, if some column tells those apart. */
static gboolean
try_panels (Search *search, GfColumn *time)
{
  double n = (double) gf_sample_get_n_rows (search->sample);
  double n_times = (double) gf_column_get_summary (time)->n_distinct;

  for (guint c = 0, n_tries = 0;
       2 * n_times <= n && c < gf_table_get_n_columns (search->table) && n_tries < MOST_TRIES; c++)
    {
      GfColumn *by = gf_table_get_column (search->table, c);
      const GfColumnSummary *summary = gf_column_get_summary (by);
      double n_labels = (double) summary->n_distinct;

      if ((gf_column_get_codes (by) == NULL && !summary->whole) || 3 * n_labels > n
          || n_labels * n_times < fmin (n, GF_MANY_DISTINCT) || by == time
          || is_named_as_time (by, FALSE) || is_in_response (search->fit, by)
          || !is_complete (search, by))
        continue;
      n_tries++;
      if (try_series (search, time, by))
        return TRUE;
    }
  return FALSE;
}

/* Dates first. A time that keeps starting again, as a month or a clock does, cannot sort the rows,
 * but shows that they are in order already. */
static void
find_time (Search *search)
{
  for (int dates = TRUE, n_tries = 0; dates >= FALSE; dates--)
    for (guint c = 0; c < gf_table_get_n_columns (search->table) && n_tries < MOST_TRIES; c++)
      {
        GfColumn *time = gf_table_get_column (search->table, c);
        gboolean wraps;
        Steps steps;

        if ((gf_column_get_type (time) == GF_COLUMN_DATE) != dates
            || !may_be_time (search->fit, time) || !is_complete (search, time))
          continue;
        n_tries++;
        steps = count_steps (search, time);
        wraps = !dates && steps.falls > 0 && steps.rises >= CLOCK * steps.n;
        if (((!wraps || search->groups != NULL) && try_series (search, time, NULL))
            || try_panels (search, time))
          {
            search->order->kind = GF_ORDER_TIME;
            return;
          }
        if (wraps && steps.rises + steps.falls == steps.n && search->groups == NULL)
          search->order->kind = GF_ORDER_TIME;
      }
}

/* However strongly errors are correlated, they rise about as often as they fall. */
static gboolean
is_sorted_by_response (const Search *search)
{
  const GfResponse *response = gf_fit_get_response (search->fit);
  const GfSeries *series = search->order->series;
  Steps steps = { 0 };

  for (guint s = 0; s < series->n_series; s++)
    for (gsize k = series->starts[s] + 1; k < series->starts[s + 1]; k++)
      add_step (&steps, gf_response_get_value (response, series->order[k])
                            - gf_response_get_value (response, series->order[k - 1]));
  return fmax (steps.rises, steps.falls) >= SORTED * (steps.rises + steps.falls)
         || steps.rises + steps.falls < steps.n / 4;
}

/* The chance that two rows differ, from the summary's levels or bins, which can only understate it.
 */
static double
measure_variety (const GfColumn *column)
{
  const GfColumnSummary *summary = gf_column_get_summary (column);
  const guint32 *counts = summary->level_counts != NULL ? summary->level_counts : summary->bins;
  guint n = summary->level_counts != NULL ? gf_column_get_n_levels (column) : summary->n_bins;
  double variety = 1;

  for (guint k = 0; k < n; k++)
    variety -= pow ((double) counts[k] / (double) gf_column_get_n_rows (column), 2);
  return variety;
}

/* A column that counts the rows off sorts nothing. */
static void
explain_order (Search *search)
{
  GfTimeOrder *order = search->order;

  for (guint c = 0; c < gf_table_get_n_columns (search->table); c++)
    {
      GfColumn *column = gf_table_get_column (search->table, c);
      Steps steps = count_steps (search, column);
      double changes = steps.rises + steps.falls;

      if (gf_column_get_numbers (column) != NULL && changes > steps.n / 4
          && fmin (steps.rises, steps.falls) <= changes / 5 && steps.ones < 0.9 * steps.n
          && !may_be_time (search->fit, column))
        order->kind = GF_ORDER_SORTED;
      else if (changes > 0 && changes < 0.55 * steps.n && order->stretches->len < MOST_STRETCHES
               && changes < 0.7 * steps.n * measure_variety (column)
               && !is_in_response (search->fit, column))
        g_ptr_array_add (order->stretches, column);
    }
  if (is_sorted_by_response (search))
    order->kind = GF_ORDER_RESPONSE;
}

static void
free_order (gpointer data)
{
  GfTimeOrder *self = data;

  g_clear_pointer (&self->series, gf_series_free);
  g_ptr_array_unref (self->stretches);
  g_free (self);
}

/* The grouping with the most groups that still have rows enough to follow one another. */
static const guint32 *
find_groups (const GfFit *fit)
{
  const GfRandomEffects *random, *best = NULL;

  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    if (best == NULL
        || (random->groups.n_groups > best->groups.n_groups
            && 2.0 * random->groups.n_groups < gf_fit_get_summary (fit)->n))
      best = random;
  return best != NULL ? best->groups.of_row : NULL;
}

static GfColumn *
lookup (const Search *search, const GfExpr *expr)
{
  return expr != NULL ? gf_table_lookup (search->table, gf_expr_get_column (expr)) : NULL;
}

static gpointer
find_order (gpointer fit, GfProgress *progress, GError **error)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  gsize n = MIN (gf_fit_get_response (fit)->n_rows, MOST_ROWS);
  g_autofree guint32 *positions = g_new (guint32, n);
  g_autoptr (GfSample) sample = NULL;
  GfTimeOrder *order = g_new0 (GfTimeOrder, 1);
  Search search;

  for (gsize i = 0; i < n; i++)
    positions[i] = i;
  sample = gf_sample_new_subset (gf_fit_get_sample (fit), positions, n);
  search =
      (Search){ fit, sample, gf_sample_get_table (sample), find_groups (fit), order, progress };
  order->kind = spec->serial ? GF_ORDER_TIME : GF_ORDER_FILE;
  order->stretches = g_ptr_array_new ();
  if (spec->serial)
    {
      order->time = lookup (&search, spec->time);
      order->by = lookup (&search, spec->series);
      order->series =
          gf_series_new (sample, order->time, order->by, search.groups, progress, &search.error);
    }
  else
    find_time (&search);
  if (order->series == NULL && try_series (&search, NULL, NULL) && order->kind != GF_ORDER_TIME)
    explain_order (&search);
  if (search.error == NULL)
    return order;
  g_propagate_error (error, search.error);
  free_order (order);
  return NULL;
}

const GfTimeOrder *
gf_fit_get_time_order (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "time-order", find_order, (gpointer) fit, free_order,
                      progress, error);
}
