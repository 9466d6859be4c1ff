#include "assess/effects/gf-grid-columns.h"

#include "base/gf-parallel.h"
#include "base/gf-sort.h"
#include "base/gf-subsample.h"
#include "table/gf-column.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROWS_FOR_QUARTILES 10000
#define DAYS_IN_YEAR 365

#define NUMBER_BY_COLUMN(least)                                                                    \
  .type = GF_PARAM_NUMBER, .minimum = (least), .maximum = 1e300, .by_column = TRUE

const GfParam gf_param_per = {
  .id = "per",
  .title = N_ ("Step"),
  .help = N_ ("How much more of a predictor its effect is stated for"),
  NUMBER_BY_COLUMN (1e-300),
};

const GfParam gf_param_from = {
  .id = "from",
  .title = N_ ("From"),
  .help = N_ ("The first of the two values that are compared along a curve"),
  NUMBER_BY_COLUMN (-1e300),
};

const GfParam gf_param_to = {
  .id = "to",
  .title = N_ ("To"),
  .help = N_ ("The second of the two values that are compared along a curve"),
  NUMBER_BY_COLUMN (-1e300),
};

const GfParam gf_param_at = {
  .id = "at",
  .title = N_ ("Held at"),
  .help = N_ ("The value or level at which a predictor is held while the others are shown"),
  .type = GF_PARAM_TEXT,
  .by_column = TRUE,
};

const GfParam gf_param_control = {
  .id = "control",
  .title = N_ ("Control"),
  .help = N_ ("The level that the others are compared with; at first, the reference level"),
  .type = GF_PARAM_TEXT,
  .by_column = TRUE,
};

/* The level that the model's coefficients are measured from, or NULL. */
static const char *
find_reference (const GfFit *fit, const char *name)
{
  const GPtrArray *terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;

  for (guint t = 0; t < terms->len; t++)
    {
      const GfVariable *variable = ((const GfTerm *) terms->pdata[t])->variables->pdata[0];

      if (variable->reference != NULL && g_strcmp0 (gf_expr_get_column (variable->expr), name) == 0)
        return variable->reference;
    }
  return NULL;
}

static gboolean
list_levels (GfGridColumn *self, const GfFit *fit, GError **error)
{
  g_autoptr (GfLevelRows) all = gf_level_rows_new (self->predictor, gf_fit_get_sample (fit), error);
  const char *reference = find_reference (fit, self->name);

  if (all == NULL)
    return FALSE;
  self->values = g_new (double, all->names->len);
  self->levels = g_new0 (char *, all->names->len + 1);
  for (guint k = 0; k < all->names->len; k++)
    if (all->rows[k] != GF_NO_ROW)
      {
        if (g_strcmp0 (all->names->pdata[k], reference) == 0)
          self->reference = self->n;
        self->levels[self->n] = g_strdup (all->names->pdata[k]);
        self->values[self->n++] = gf_predictor_get_value (self->predictor, all->rows[k]);
      }
  return TRUE;
}

/* Returns the standard deviation. */
static double
measure (GfGridColumn *self, const GfFit *fit, gboolean *whole)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const guint32 *rows = gf_sample_get_rows (gf_fit_get_sample (fit));
  const double *numbers = gf_column_get_numbers (self->column);
  double origin = numbers[rows != NULL ? rows[0] : 0], total = 0, sum = 0, squares = 0;
  double least = HUGE_VAL, least_positive = HUGE_VAL, most = -HUGE_VAL;
  gboolean all_whole = TRUE;
  const GfColumnSummary *summary =
      rows == NULL && response->freq == NULL ? gf_column_get_summary (self->column) : NULL;

  /* The column knows itself, and remembers from one model to the next. */
  if (summary != NULL && summary->min != 0)
    {
      self->least = self->least_positive = summary->min;
      self->most = summary->max;
      self->mean = summary->mean;
      *whole = summary->whole;
      return summary->sd * sqrt (1 - 1 / response->n);
    }

  origin = isnan (origin) ? 0 : origin;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      double x = numbers[rows != NULL ? rows[i] : i], count = gf_response_get_freq (response, i);

      if (isnan (x))
        continue;
      total += count;
      sum += count * (x - origin);
      squares += count * (x - origin) * (x - origin);
      least = MIN (least, x);
      /* One branch, which is seldom taken, and not one on the sign. */
      if (G_UNLIKELY ((x > 0) & (x < least_positive)))
        least_positive = x;
      most = MAX (most, x);
      all_whole = all_whole && x == floor (x);
    }
  *whole = all_whole;
  self->least = least;
  self->least_positive = least_positive;
  self->most = most;
  self->mean = origin + sum / total;
  return sqrt (fmax (squares / total - pow (sum / total, 2), 0));
}

static gboolean
find_quartiles (const GfGridColumn *self, const GfFit *fit, double *quartiles, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  GfSubsample part = gf_subsample_of (response->n_rows, ROWS_FOR_QUARTILES, 0);
  g_autofree double *values = g_new (double, 2 * part.n);
  g_autoptr (GfSorted) sorted = NULL;
  double *counts = values + part.n, total = 0, passed = 0;

  for (gsize k = 0; k < part.n; k++)
    {
      gsize i = gf_subsample_get (&part, k);
      double x =
          gf_column_get_numbers (self->column)[gf_sample_get_row (gf_fit_get_sample (fit), i)];

      values[k] = isnan (x) ? self->mean : x;
      total += counts[k] = gf_response_get_freq (response, i);
    }
  if ((sorted = gf_sorted_new (values, counts, part.n, NULL, error)) == NULL)
    return FALSE;
  for (gsize k = 0; k < sorted->n; passed += gf_sorted_get_count (sorted, k++))
    for (int q = 0; q < 3; q++)
      if (passed < total * (q + 1) / 4)
        quartiles[q] = sorted->values[k];
  return TRUE;
}

static double
get_power_below (double value)
{
  return value > 0 ? pow (10, floor (log10 (value))) : 1;
}

static double
choose_step (const GfColumn *column, double sd, gboolean whole)
{
  static const double periods[] = { DAYS_IN_YEAR, 30, 7 };

  if (gf_column_get_type (column) != GF_COLUMN_DATE)
    return fmax (get_power_below (1.25 * sd), whole);
  for (gsize k = 0; k < G_N_ELEMENTS (periods); k++)
    if (sd >= periods[k])
      return periods[k];
  return 1;
}

/* An exposure is held where the offset has its mean: under a logarithm, at its geometric mean. */
static double
find_mean_exposure (const GfGridColumn *self, const GfFit *fit)
{
  const GPtrArray *offsets = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->offsets;
  const double *values = gf_design_get_offset (gf_fit_get_design (fit, GF_PART_MEAN));
  const GfResponse *response = gf_fit_get_response (fit);
  double sum = 0, exposure;

  if (offsets->len != 1 || values == NULL
      || !g_strv_equal (gf_expr_get_columns (offsets->pdata[0]),
                        (const char *const[]){ self->name, NULL }))
    return self->mean;
  for (gsize i = 0; i < response->n_rows; i++)
    sum += gf_response_get_freq (response, i) * values[i];
  exposure = gf_expr_invert (offsets->pdata[0], sum / response->n);
  return isnan (exposure) ? self->mean : exposure;
}

static gboolean
describe_number (GfGridColumn *self, const GfFit *fit, GError **error)
{
  gboolean whole = TRUE;
  double sd = measure (self, fit, &whole), quartiles[3] = { 0 };

  if (!find_quartiles (self, fit, quartiles, error))
    return FALSE;
  if (quartiles[0] == quartiles[2])
    {
      quartiles[0] = self->least;
      quartiles[2] = self->most;
    }
  if (self->predictor->only_offset)
    self->mean = find_mean_exposure (self, fit);
  self->is_whole = whole;
  self->step = choose_step (self->column, sd, whole);
  self->grain = fmax (get_power_below ((quartiles[2] - quartiles[0]) / 4), whole);
  self->values = g_new (double, 3);
  for (int q = 0; q < 3; q++)
    {
      quartiles[q] = gf_grid_column_round (self, quartiles[q]);
      if (q == 0 || quartiles[q] > quartiles[q - 1])
        self->values[self->n++] = quartiles[q];
    }
  self->low = quartiles[0];
  self->middle = quartiles[1];
  self->high = quartiles[2];
  return TRUE;
}

static void
free_columns (GfGridColumns *self)
{
  for (guint i = 0; i < self->n; i++)
    {
      g_free (self->columns[i].values);
      g_strfreev (self->columns[i].levels);
    }
  g_free (self->columns);
  g_array_unref (self->predictors);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfGridColumns, free_columns)

typedef struct
{
  const GfFit *fit;
  GfGridColumns *grid;
  GError **errors;
} Survey;

static void
describe_column (gsize i, guint worker, gpointer data)
{
  const Survey *survey = data;
  const GfPredictor *predictor = &g_array_index (survey->grid->predictors, GfPredictor, i);
  GfGridColumn *column = &survey->grid->columns[i];

  *column = (GfGridColumn){ predictor, predictor->column, gf_column_get_name (predictor->column) };
  (predictor->as_levels ? list_levels : describe_number) (column, survey->fit, &survey->errors[i]);
}

static gpointer
compute_columns (gpointer fit, GfProgress *progress, GError **error)
{
  g_autoptr (GfGridColumns) self = g_new0 (GfGridColumns, 1);
  g_autofree GError **errors = NULL;
  gboolean done;

  self->predictors = g_array_new (FALSE, FALSE, sizeof (GfPredictor));
  gf_predictors_add_fit (self->predictors, fit);
  self->n = self->predictors->len;
  self->columns = g_new0 (GfGridColumn, self->n);
  errors = g_new0 (GError *, self->n);
  done =
      gf_parallel_for (self->n, describe_column, &(Survey){ fit, self, errors }, progress, error);
  for (guint i = 0; i < self->n; i++)
    if (errors[i] != NULL)
      {
        g_propagate_error (done ? error : NULL, errors[i]);
        done = FALSE;
      }
  return done ? g_steal_pointer (&self) : NULL;
}

const GfGridColumns *
gf_fit_get_grid_columns (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "grid-columns", compute_columns, (gpointer) fit,
                      (GDestroyNotify) free_columns, progress, error);
}

const GfGridColumn *
gf_grid_columns_find (const GfGridColumns *self, const char *name)
{
  const GfPredictor *found = gf_predictors_find (self->predictors, name);

  return found != NULL ? &self->columns[found - (GfPredictor *) self->predictors->data] : NULL;
}

double
gf_grid_column_get_number (const GfGridColumn *self, const GfOptions *options, const GfParam *param,
                           double fallback)
{
  const char *text = gf_options_get_column_text (options, param, self->name);
  char *end = NULL;
  double value = text != NULL ? g_ascii_strtod (text, &end) : 0;

  return text != NULL && end != text && *end == '\0' && isfinite (value) ? value : fallback;
}

guint
gf_grid_column_get_level (const GfGridColumn *self, const GfOptions *options, const GfParam *param,
                          guint fallback)
{
  const char *text = gf_options_get_column_text (options, param, self->name);

  for (guint k = 0; text != NULL && k < self->n; k++)
    if (g_str_equal (self->levels[k], text))
      return k;
  return fallback;
}

guint
gf_grid_column_find_place (const GfGridColumn *self, guint32 row)
{
  double value = self != NULL ? gf_predictor_get_value (self->predictor, row) : 0;
  guint low = 0, high = self != NULL ? self->n - 1 : 0;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (value > (self->values[middle] + self->values[middle + 1]) / 2)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

GfLevelCount *
gf_grid_column_count_levels (const GfGridColumn *self, const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);
  gboolean has_trials = gf_fit_has (fit, GF_TRAIT_BINOMIAL);
  gboolean is_sampled = gf_fit_is (fit, GF_FIT_SAMPLED);
  GfLevelCount *counts = g_new0 (GfLevelCount, self->n);

  for (gsize i = 0; i < response->n_rows; i++)
    {
      GfLevelCount *own =
          &counts[gf_grid_column_find_place (self, gf_sample_get_row (gf_fit_get_sample (fit), i))];
      GfObservation observed = gf_response_get_observation (response, i);
      double n = (is_sampled ? 1 : gf_response_get_freq (response, i))
                 * (has_trials ? gf_response_get_size (response, i) : 1);

      own->n += n;
      own->events += n * (has_trials ? observed.y : observed.upper < HUGE_VAL);
    }
  return counts;
}

gboolean
gf_grid_columns_check (const GfGridColumns *self, const GfOptions *options, const GfParam *param,
                       GError **error)
{
  for (const GfGridColumn *column = self->columns; column < self->columns + self->n; column++)
    {
      const char *text = gf_options_get_column_text (options, param, column->name);

      if (text == NULL || g_str_equal (text, GF_ALL_LEVELS)
          || (column->levels != NULL
                  ? gf_grid_column_get_level (column, options, param, column->n) < column->n
                  : !isnan (gf_grid_column_get_number (column, options, param, NAN))))
        continue;
      g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                   /* Translators: an option, its value, and a column. */
                   column->levels != NULL ? _ ("--%s: “%s” is not a level of “%s” in these rows.")
                                          : _ ("--%s: “%s” is not a number, which “%s” needs."),
                   param->id, text, column->name);
      return FALSE;
    }
  return TRUE;
}

/* It stays within the data, where a logarithm is defined and a curve is known. A small amount, such
 * as a low dose, keeps one digit. */
double
gf_grid_column_round (const GfGridColumn *self, double value)
{
  double grain =
      self->least >= 0 && value > 0 ? fmin (self->grain, get_power_below (value)) : self->grain;
  double inverse = round (1 / grain);
  double rounded = grain < 1 ? round (value * inverse) / inverse : round (value / grain) * grain;

  return CLAMP (rounded, self->least, self->most);
}
