#include "assess/effects/gf-reference-grid.h"

#include "base/gf-subsample.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define ROWS_FOR_MEDIAN 2000

const GfPredictor *
gf_predictors_find (const GArray *predictors, const char *name)
{
  for (guint i = 0; name != NULL && i < predictors->len; i++)
    if (g_str_equal (gf_column_get_name (g_array_index (predictors, GfPredictor, i).column), name))
      return &g_array_index (predictors, GfPredictor, i);
  return NULL;
}

static gboolean
has_two_values (const GfColumn *column)
{
  const double *numbers = gf_column_get_numbers (column);
  double seen[2] = { NAN, NAN };

  for (gsize row = 0; row < gf_column_get_n_rows (column); row++)
    if (!isnan (numbers[row]) && numbers[row] != seen[0] && numbers[row] != seen[1])
      {
        if (!isnan (seen[1]))
          return FALSE;
        seen[!isnan (seen[0])] = numbers[row];
      }
  return TRUE;
}

static void
add_columns (GArray *predictors, const GfTable *table, const GfExpr *expr, gboolean is_factor,
             gboolean is_offset)
{
  for (const char *const *name = gf_expr_get_columns (expr); *name != NULL; name++)
    {
      GfPredictor *predictor = (GfPredictor *) gf_predictors_find (predictors, *name);
      gboolean levels;

      if (predictor == NULL)
        {
          GfPredictor fresh = { gf_table_lookup (table, *name), TRUE };

          g_array_append_val (predictors, fresh);
          predictor = &g_array_index (predictors, GfPredictor, predictors->len - 1);
        }
      levels = gf_column_get_type (predictor->column) == GF_COLUMN_CATEGORY
               || (is_factor && gf_expr_get_column (expr) != NULL);
      predictor->only_offset &= is_offset;
      predictor->as_factor |= levels;
      predictor->as_levels |= levels || has_two_values (predictor->column);
      predictor->as_number |= !levels;
    }
}

void
gf_predictors_add_fit (GArray *predictors, const GfFit *fit)
{
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));

  for (int part = 0; part < GF_N_PARTS; part++)
    {
      const GfFormula *formula = gf_fit_get_spec (fit)->parts[part];

      for (guint t = 0; formula != NULL && t < formula->terms->len; t++)
        {
          const GPtrArray *variables = ((const GfTerm *) formula->terms->pdata[t])->variables;

          for (guint i = 0; i < variables->len; i++)
            {
              const GfVariable *variable = variables->pdata[i];

              add_columns (predictors, table, variable->expr, variable->kind == GF_VARIABLE_FACTOR,
                           FALSE);
            }
        }
      for (guint i = 0; formula != NULL && i < formula->offsets->len; i++)
        add_columns (predictors, table, formula->offsets->pdata[i], FALSE, TRUE);
    }
}

double
gf_predictor_get_value (const GfPredictor *self, guint32 row)
{
  const double *numbers = gf_column_get_numbers (self->column);

  return numbers != NULL ? numbers[row] : gf_column_get_codes (self->column)[row];
}

static guint32
find_commonest (const GfColumn *column, const GfSample *sample, const double *freq)
{
  const gint32 *codes = gf_column_get_codes (column);
  const guint32 *rows = gf_sample_get_rows (sample);
  g_autofree double *counts = g_new0 (double, gf_column_get_n_levels (column));
  gsize n = gf_sample_get_n_rows (sample), first = 0;
  gint32 best;

  for (gsize i = 0; i < n; i++)
    counts[codes[rows != NULL ? rows[i] : i]] += freq != NULL ? freq[i] : 1;
  best = (gint32) gsl_stats_max_index (counts, 1, gf_column_get_n_levels (column));
  while (codes[gf_sample_get_row (sample, first)] != best)
    first++;
  return gf_sample_get_row (sample, first);
}

guint32
gf_predictor_find_typical (const GfPredictor *self, const GfFit *fit, const GArray *positions)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfSample *sample = gf_fit_get_sample (fit);
  GfSubsample part =
      gf_subsample_of (positions != NULL ? positions->len : response->n_rows, ROWS_FOR_MEDIAN, 0);
  gsize n = part.n;
  g_autofree double *values = g_new (double, 2 * n);
  double *places = values + n, total = 0, passed = 0, run = 0, longest = 0;
  gsize best = 0;

  if (positions == NULL && gf_column_get_codes (self->column) != NULL)
    return find_commonest (self->column, sample, response->freq);
  for (gsize i = 0; i < n; i++)
    {
      gsize place = gf_subsample_get (&part, i);

      if (positions != NULL)
        place = g_array_index (positions, guint32, place);
      places[i] = place;
      values[i] = gf_predictor_get_value (self, gf_sample_get_row (sample, place));
      total += gf_response_get_freq (response, place);
    }
  gsl_sort2 (values, 1, places, 1, n);

  for (gsize i = 0; i < n; i++)
    {
      double count = response->freq != NULL ? response->freq[(gsize) places[i]] : 1;

      run = (i > 0 && values[i] == values[i - 1] ? run : 0) + count;
      if (self->as_levels ? run > longest : passed < total / 2)
        best = i;
      longest = fmax (longest, run);
      passed += count;
    }
  return gf_sample_get_row (sample, (gsize) places[best]);
}

GfLevelRows *
gf_level_rows_new (const GfPredictor *predictor, const GfSample *sample, GError **error)
{
  GfColumn *column = gf_column_get_type (predictor->column) == GF_COLUMN_CATEGORY
                         ? gf_column_ref (predictor->column)
                         : gf_column_new_as_categories (predictor->column, error);
  GfLevelRows *self;
  guint n_left;

  if (column == NULL)
    return NULL;
  n_left = gf_column_get_n_levels (column);
  self = g_new (GfLevelRows, 1);
  *self = (GfLevelRows){ column, g_ptr_array_new (), g_new (guint32, n_left) };
  for (guint level = 0; level < n_left; level++)
    {
      g_ptr_array_add (self->names, (gpointer) gf_column_get_level (column, level));
      self->rows[level] = GF_NO_ROW;
    }
  for (gsize i = 0; n_left > 0 && i < gf_sample_get_n_rows (sample); i++)
    {
      guint32 row = gf_sample_get_row (sample, i);
      gint32 level = gf_column_get_codes (column)[row];

      if (level != GF_NO_LEVEL && self->rows[level] == GF_NO_ROW)
        {
          self->rows[level] = row;
          n_left--;
        }
    }
  return self;
}

void
gf_level_rows_free (GfLevelRows *self)
{
  gf_column_unref (self->column);
  g_ptr_array_unref (self->names);
  g_free (self->rows);
  g_free (self);
}

GfColumn *
gf_grid_axis_make_column (const GfGridAxis *axis, gsize run, gsize n)
{
  const GfColumn *like = axis->predictor->column;
  gboolean is_category = gf_column_get_type (like) == GF_COLUMN_CATEGORY;
  gsize size = n * (is_category ? sizeof (gint32) : sizeof (double));
  gpointer cells = g_malloc (size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (cells, size);

  for (gsize i = 0; i < n; i++)
    if (is_category)
      ((gint32 *) cells)[i] = (gint32) axis->values[i / run % axis->n];
    else
      ((double *) cells)[i] = axis->values[i / run % axis->n];
  return is_category
             ? gf_column_new_categories (gf_column_get_name (like), bytes,
                                         gf_column_get_levels (like), gf_column_get_n_levels (like))
             : gf_column_new_numbers (gf_column_get_name (like), gf_column_get_type (like), bytes);
}

GfTable *
gf_reference_grid_new (const GArray *predictors, const double *held, const GfGridAxis *axes,
                       guint n_axes)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  gsize n = 1;

  for (guint a = 0; a < n_axes; a++)
    n *= axes[a].n;
  for (guint i = 0; i < predictors->len; i++)
    {
      GfGridAxis fixed = { &g_array_index (predictors, GfPredictor, i), &held[i], 1 };
      gsize run = 1;
      guint a = 0;

      for (; a < n_axes && axes[a].predictor != fixed.predictor; a++)
        run *= axes[a].n;
      g_ptr_array_add (columns, gf_grid_axis_make_column (a < n_axes ? &axes[a] : &fixed, run, n));
    }
  return gf_table_new ((GfColumn *const *) columns->pdata, columns->len, n, NULL);
}
