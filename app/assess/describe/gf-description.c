#include "assess/describe/gf-description.h"

#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "model/family/gf-vector.h"

#include <math.h>

#define LOOK_AHEAD 32

static double
get_freq (const GfStrata *strata, gsize i)
{
  return strata->freq != NULL ? strata->freq[i] : 1;
}

/* Each row counts twice: among all the rows, and then in its group if there are any. */
static guint
list_homes (const GfStrata *strata, gsize i, guint homes[2])
{
  homes[0] = strata->n_groups;
  homes[1] = strata->of_row != NULL ? strata->of_row[i] : 0;
  return strata->of_row != NULL ? 2 : 1;
}

static void
count_levels (const GfColumn *column, const GfStrata *strata, GfDescription *all)
{
  const gint32 *codes = gf_column_get_codes (column);

  for (guint g = 0; g <= strata->n_groups; g++)
    all[g].counts = g_new0 (double, gf_column_get_n_levels (column) + 1);
  for (gsize i = 0; i < gf_sample_get_n_rows (strata->sample); i++)
    {
      gint32 code = codes[gf_sample_get_row (strata->sample, i)];
      guint homes[2];

      for (guint k = list_homes (strata, i, homes); k-- > 0;)
        if (code == GF_NO_LEVEL)
          all[homes[k]].n_missing += get_freq (strata, i);
        else
          {
            all[homes[k]].n += get_freq (strata, i);
            all[homes[k]].counts[code] += get_freq (strata, i);
          }
    }
}

static void
find_means (const double *values, const GfStrata *strata, GfDescription *all)
{
  gsize n = gf_sample_get_n_rows (strata->sample);

  /* Summed from each group's first value, which waits in its min, so that no digits are lost. */
  for (gsize i = 0; i < n; i++)
    {
      guint homes[2];

      for (guint k = list_homes (strata, i, homes); k-- > 0;)
        {
          GfDescription *each = &all[homes[k]];

          if (isnan (values[i]))
            each->n_missing += get_freq (strata, i);
          else
            {
              each->min = each->n == 0 ? values[i] : each->min;
              each->n += get_freq (strata, i);
              each->mean += (values[i] - each->min) * get_freq (strata, i);
            }
        }
    }
  for (guint g = 0; g <= strata->n_groups; g++)
    all[g].mean = all[g].min + all[g].mean / all[g].n;
}

/* The share that a value, which fills the ranks from @first to before @end, has in a quantile. */
static double
get_share (double n, double probability, double first, double end)
{
  double place = MAX (n - 1, 0) * probability, below;

  if (first > place + 1 || end < place - 1)
    return 0;
  below = floor (place);
  return (below >= first && below < end) * (1 - (place - below))
         + (below + 1 >= first && below + 1 < end) * (place - below);
}

/* Values come in rising order. The sums of squares and cubes are kept in sd and skewness. */
static void
take_value (GfDescription *self, double *n_seen, double value, double freq)
{
  double first = *n_seen, end = *n_seen += freq, gap = value - self->mean;

  self->min = first == 0 ? value : self->min;
  self->max = value;
  self->sd += freq * gap * gap;
  self->skewness += freq * gap * gap * gap;
  self->q1 += value * get_share (self->n, 0.25, first, end);
  self->median += value * get_share (self->n, 0.5, first, end);
  self->q3 += value * get_share (self->n, 0.75, first, end);
}

static void
finish (GfDescription *self)
{
  self->skewness = self->skewness / self->n / pow (self->sd / self->n, 1.5);
  self->sd = self->n > 1 ? sqrt (self->sd / (self->n - 1)) : (double) NAN;
  if (self->n == 0)
    self->mean = self->min = self->q1 = self->median = self->q3 = self->max = NAN;
}

static gboolean
summarise_numbers (const GfColumn *column, const GfStrata *strata, GfDescription *all,
                   GfProgress *progress, GError **error)
{
  const double *numbers = gf_column_get_numbers (column);
  gsize n = gf_sample_get_n_rows (strata->sample);
  g_autofree double *values = gf_memory_alloc (n, sizeof (double), error);
  g_autofree double *n_seen = g_new0 (double, strata->n_groups + 1);
  g_autofree guint32 *order = NULL;

  if (values == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    values[i] = numbers[gf_sample_get_row (strata->sample, i)];
  find_means (values, strata, all);
  if ((order = gf_sort_order (values, n, progress, error)) == NULL)
    return FALSE;

  for (gsize rank = 0; rank < n && !isnan (values[order[rank]]); rank++)
    {
      guint homes[2];

      __builtin_prefetch (&values[order[MIN (rank + LOOK_AHEAD, n - 1)]]);
      if (strata->of_row != NULL)
        __builtin_prefetch (&strata->of_row[order[MIN (rank + LOOK_AHEAD, n - 1)]]);
      for (guint k = list_homes (strata, order[rank], homes); k-- > 0;)
        take_value (&all[homes[k]], &n_seen[homes[k]], values[order[rank]],
                    get_freq (strata, order[rank]));
    }
  for (guint g = 0; g <= strata->n_groups; g++)
    finish (&all[g]);
  return TRUE;
}

static void
clear_description (gpointer data)
{
  g_free (((GfDescription *) data)->counts);
}

GArray *
gf_describe_column (const GfColumn *column, const GfStrata *strata, GfProgress *progress,
                    GError **error)
{
  g_autoptr (GArray) all = g_array_new (FALSE, TRUE, sizeof (GfDescription));

  g_array_set_clear_func (all, clear_description);
  g_array_set_size (all, strata->n_groups + 1);
  if (gf_column_get_type (column) == GF_COLUMN_CATEGORY)
    count_levels (column, strata, (GfDescription *) all->data);
  else if (!summarise_numbers (column, strata, (GfDescription *) all->data, progress, error))
    return NULL;
  return g_steal_pointer (&all);
}

/* A survey weight adds no cases. */
static double
count_copies (const GfFit *fit, gsize i)
{
  return gf_fit_is (fit, GF_FIT_SAMPLED) ? 1 : gf_response_get_freq (gf_fit_get_response (fit), i);
}

double
gf_fit_get_row_cases (const GfFit *fit, gsize i)
{
  const GfResponse *response = gf_fit_get_response (fit);

  return count_copies (fit, i)
         * (gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL)
                ? gf_response_get_size (response, i)
                : 1);
}

double
gf_fit_get_row_events (const GfFit *fit, gsize i)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfSpec *spec = gf_fit_get_spec (fit);

  if (gf_family_has (spec->family, GF_TRAIT_BINOMIAL))
    return gf_fit_get_row_cases (fit, i) * gf_response_get_value (response, i);
  if (spec->event != NULL)
    return count_copies (fit, i)
           * (isfinite (gf_response_get_observation (response, i).upper) != 0);
  return NAN;
}

static double
add_up (const GfFit *fit, double (*get) (const GfFit *, gsize))
{
  double sum = 0;

  for (gsize i = 0; i < gf_fit_get_response (fit)->n_rows && !isnan (sum); i++)
    sum += get (fit, i);
  return round (sum);
}

static gboolean
has_single_cases (const GfResponse *response)
{
  return response->freq == NULL && response->sizes == NULL;
}

double
gf_fit_count_events (const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);

  if (has_single_cases (response)
      && gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL))
    return round (gf_vector_sum (gf_response_get_values (response), response->n_rows));
  return add_up (fit, gf_fit_get_row_events);
}

double
gf_fit_count_cases (const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);

  return has_single_cases (response) ? (double) response->n_rows
                                     : add_up (fit, gf_fit_get_row_cases);
}

GfLevelCount *
gf_fit_count_levels (const GfFit *fit, const GfPredictor *predictor, const double *values,
                     guint n_values)
{
  const GfSample *sample = gf_fit_get_sample (fit);
  g_autoptr (GHashTable) by_value = g_hash_table_new (g_double_hash, g_double_equal);
  GfLevelCount *counts = g_new0 (GfLevelCount, n_values);

  for (guint k = 0; k < n_values; k++)
    g_hash_table_insert (by_value, (gpointer) &values[k], &counts[k]);
  for (gsize i = 0; i < gf_sample_get_n_rows (sample); i++)
    {
      double value = gf_predictor_get_value (predictor, gf_sample_get_row (sample, i));
      GfLevelCount *count = g_hash_table_lookup (by_value, &value);

      if (count != NULL)
        *count = (GfLevelCount){ count->cases + gf_fit_get_row_cases (fit, i),
                                 count->events + gf_fit_get_row_events (fit, i) };
    }
  for (guint k = 0; k < n_values; k++)
    counts[k].events = round (counts[k].events);
  return counts;
}
