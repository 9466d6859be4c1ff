#include "assess/effects/gf-average-effects.h"

#include "base/gf-parallel.h"
#include "base/gf-subsample.h"

#include <math.h>

#define LEAST_ROWS 500
#define ROWS_AT_ONCE 128
#define ROWS_IN_TASK ((gsize) 32 * ROWS_AT_ONCE)
#define COST_OF_A_ROW 40 /* In cells of gradients. */
#define CANCELLED 1e-10

/* The rows that are averaged over. */
typedef struct
{
  const GfEffects *effects;
  const GfEstimand *estimand;
  const GfGridColumn *column;
  gsize n;
  GPtrArray *columns; /* GfColumn */
  double *weights;
} Rows;

static void
clear_rows (Rows *self)
{
  g_ptr_array_unref (self->columns);
  g_free (self->weights);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rows, clear_rows)

gsize
gf_average_effects_count_rows (const GfEffects *effects, double work)
{
  double cost = 0;

  for (guint i = 0; i < effects->grid->n; i++)
    cost += (effects->grid->columns[i].levels != NULL ? effects->grid->columns[i].n : 2)
            * (COST_OF_A_ROW + (double) gf_fit_get_size (effects->fit));
  return (gsize) fmax (work / fmax (cost, 1), LEAST_ROWS);
}

static gboolean
pick_rows (Rows *self, gsize n_wanted, GError **error)
{
  const GfFit *fit = self->effects->fit;
  const GfResponse *response = gf_fit_get_response (fit);
  GfSubsample part = gf_subsample_of (response->n_rows, n_wanted, 0);
  g_autofree guint32 *rows = g_new (guint32, part.n);

  self->n = part.n;
  self->weights = g_new (double, part.n);
  for (gsize k = 0; k < part.n; k++)
    {
      gsize i = gf_subsample_get (&part, k);

      rows[k] = gf_sample_get_row (gf_fit_get_sample (fit), i);
      self->weights[k] = gf_response_get_freq (response, i);
    }
  for (guint c = 0; c < self->effects->grid->n; c++)
    {
      GfColumn *column =
          gf_column_new_picked (self->effects->grid->columns[c].column, rows, part.n, error);

      if (column == NULL)
        return FALSE;
      g_ptr_array_add (self->columns, column);
    }
  return TRUE;
}

/* The rows with a number moved by @change, or with a category set to it. */
static GfTable *
change_rows (const Rows *self, double change)
{
  const GfGridColumn *column = self->column;
  gsize place = column - self->effects->grid->columns;
  const double *numbers = gf_column_get_numbers (self->columns->pdata[place]);
  g_autofree double *values = g_new (double, self->n);
  g_autofree GfColumn **columns =
      g_memdup2 (self->columns->pdata, self->columns->len * sizeof (gpointer));
  g_autoptr (GfColumn) changed = NULL;

  for (gsize i = 0; i < self->n; i++)
    values[i] = column->levels != NULL ? change : numbers[i] + change;
  columns[place] = changed =
      gf_grid_axis_make_column (&(GfGridAxis){ column->predictor, values, self->n }, 1, self->n);
  return gf_table_new (columns, self->columns->len, self->n, NULL);
}

typedef struct
{
  const Rows *rows;
  GfNewRows *changed;
  const double *others;
  double *values, *sums; /* A sum of gradients for each task. */
} Pass;

static void
predict_task (gsize task, guint worker, gpointer data)
{
  const Pass *pass = data;
  const Rows *rows = pass->rows;
  gsize size = gf_fit_get_size (rows->effects->fit), end = MIN ((task + 1) * ROWS_IN_TASK, rows->n);
  g_autofree double *gradients = g_new (double, (ROWS_AT_ONCE * size + 1));
  g_autofree double *sum = g_new0 (double, size + 1);

  for (gsize first = task * ROWS_IN_TASK; first < end; first += ROWS_AT_ONCE)
    {
      gsize n = MIN (ROWS_AT_ONCE, end - first);

      gf_estimand_predict (rows->estimand, rows->effects->fit, pass->changed, first, n, TRUE,
                           pass->values + first, gradients);
      for (gsize i = first; i < first + n; i++)
        if (!isnan (pass->values[i]) && (pass->others == NULL || !isnan (pass->others[i])))
          for (gsize j = 0; j < size; j++)
            sum[j] += rows->weights[i] * gradients[(i - first) * size + j];
    }
  memcpy (pass->sums + task * size, sum, size * sizeof *sum);
}

/* Writes each row's prediction to @values, and to @sum the weighted sum of the gradients of those
 * that have one, and that also have one in @others unless that is NULL. */
static gboolean
predict (const Rows *self, double change, const double *others, double *values, double *sum,
         GError **error)
{
  const GfFit *fit = self->effects->fit;
  gsize size = gf_fit_get_size (fit), n_tasks = (self->n + ROWS_IN_TASK - 1) / ROWS_IN_TASK;
  g_autoptr (GfTable) table = change_rows (self, change);
  g_autoptr (GfNewRows) rows = gf_new_rows_new (fit, table, self->effects->progress, error);
  g_autofree double *sums = g_new0 (double, (n_tasks * size + 1));

  if (rows == NULL)
    return FALSE;
  gf_estimand_prepare (self->estimand, fit, rows, TRUE);
  if (!gf_parallel_for (n_tasks, predict_task, &(Pass){ self, rows, others, values, sums },
                        self->effects->progress, error))
    return FALSE;
  memset (sum, 0, size * sizeof *sum);
  for (gsize k = 0; k < n_tasks * size; k++)
    sum[k % size] += sums[k];
  return TRUE;
}

/* @before has the predictions for the rows changed by @from, then the sum of their gradients. */
static gboolean
compare (const Rows *self, double from, const double *before, double to, GfAverageEffect *out,
         GError **error)
{
  gsize n = self->n, size = gf_fit_get_size (self->effects->fit);
  g_autofree double *after = g_new (double, n + size);
  g_autofree double *start = g_memdup2 (before, (n + size) * sizeof (double));
  double total = 0, sum = 0, *gradient = after + n;

  if (!predict (self, to, before, after, gradient, error))
    return FALSE;
  for (gsize i = 0; i < n; i++)
    if (isnan (after[i] - before[i]))
      out->is_partial = TRUE;
    else
      {
        total += self->weights[i];
        sum += self->weights[i] * (after[i] - before[i]);
      }
  if (out->is_partial && !predict (self, from, after, start, start + n, error))
    return FALSE;
  for (gsize j = 0; j < size; j++)
    gradient[j] = fabs (gradient[j] - start[n + j]) > CANCELLED * fabs (gradient[j])
                      ? (gradient[j] - start[n + j]) / total
                      : 0;
  out->value = gf_inference_estimate (&self->effects->inference, sum / total, gradient);

  /* A mean stays finite where a coefficient does not, though nothing tells its error. */
  if (out->value.state == GF_ESTIMATE_INFINITE)
    out->value.estimate = sum / total;
  return TRUE;
}

gboolean
gf_average_effects_add (GArray *list, const GfEffects *effects, const GfEstimand *estimand,
                        const GfGridColumn *column, double step, gsize n_rows, GError **error)
{
  g_auto (Rows) rows = { effects, estimand, column, 0,
                         g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref) };
  gboolean has_levels = column->levels != NULL;
  guint control = has_levels ? gf_grid_column_get_level (column, effects->options,
                                                         &gf_param_control, column->reference)
                             : 0;
  double from = has_levels ? column->values[control] : -step / 2;
  g_autofree double *before = NULL;

  if (!pick_rows (&rows, n_rows, error))
    return FALSE;
  before = g_new (double, rows.n + gf_fit_get_size (effects->fit));
  if (!predict (&rows, from, NULL, before, before + rows.n, error))
    return FALSE;
  for (guint level = 0; level < (has_levels ? column->n : 2); level++)
    {
      GfAverageEffect effect = { column, level, control, step };

      if (level == control)
        continue;
      if (!compare (&rows, from, before, has_levels ? column->values[level] : step / 2, &effect,
                    error))
        return FALSE;
      g_array_append_val (list, effect);
    }
  return TRUE;
}
