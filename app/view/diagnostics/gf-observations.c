#include "view/diagnostics/gf-observations.h"

#include "assess/categories/gf-level-counts.h"
#include "assess/diagnostics/gf-influence.h"
#include "assess/diagnostics/gf-residuals.h"
#include "base/gf-memory.h"

#include <math.h>

#define MOST_DFBETAS_CELLS 2e7

typedef struct
{
  const GfSample *sample;
  gboolean spread; /* Over all the rows of the table. */
  GPtrArray *columns;
  GError **error;
} Sheet;

/* NULL @values means that the error is set. */
static gboolean
add_column (Sheet *sheet, const char *name, GBytes *values)
{
  gsize n_rows = gf_table_get_n_rows (gf_sample_get_table (sheet->sample));
  const guint32 *rows = gf_sample_get_rows (sheet->sample);
  g_autoptr (GBytes) spread = NULL;

  if (values == NULL)
    return FALSE;
  if (sheet->spread && rows != NULL)
    {
      const double *given = g_bytes_get_data (values, NULL);
      double *all = gf_memory_new (double, n_rows, sheet->error);

      if (all == NULL)
        return FALSE;
      for (gsize row = 0; row < n_rows; row++)
        all[row] = NAN;
      for (gsize i = 0; i < gf_sample_get_n_rows (sheet->sample); i++)
        all[rows[i]] = given[i];
      values = spread = g_bytes_new_take (all, n_rows * sizeof *all);
    }
  g_ptr_array_add (sheet->columns, gf_column_new_numbers (name, GF_COLUMN_NUMBER, values));
  return TRUE;
}

/* A column can hold no infinity. With NULL for @values, it is all missing. */
static GBytes *
dup_finite (GBytes *values, gsize n, GError **error)
{
  const double *given = values != NULL ? g_bytes_get_data (values, NULL) : NULL;
  gboolean clean = given != NULL;
  double *copy;

  for (gsize i = 0; clean && i < n; i++)
    clean = !isinf (given[i]);
  if (clean)
    return g_bytes_ref (values);
  copy = gf_memory_new (double, n, error);
  for (gsize i = 0; copy != NULL && i < n; i++)
    copy[i] = given != NULL && isfinite (given[i]) ? given[i] : (double) NAN;
  return copy != NULL ? g_bytes_new_take (copy, n * sizeof *copy) : NULL;
}

static gboolean
add_result (Sheet *sheet, const char *name, GBytes *values)
{
  g_autoptr (GBytes) finite =
      values != NULL ? dup_finite (values, gf_sample_get_n_rows (sheet->sample), sheet->error)
                     : NULL;

  return add_column (sheet, name, finite);
}

static gboolean
add_row_numbers (Sheet *sheet)
{
  gsize n = gf_sample_get_n_rows (sheet->sample);
  double *numbers = gf_memory_new (double, n, sheet->error);
  g_autoptr (GBytes) bytes =
      numbers != NULL ? g_bytes_new_take (numbers, n * sizeof *numbers) : NULL;

  for (gsize i = 0; numbers != NULL && i < n; i++)
    numbers[i] = gf_sample_get_row (sheet->sample, i) + 1.0;
  return add_column (sheet, "row", bytes);
}

/* With bounds, the ends of each row's interval take the place of its value. An open one is empty.
 */
static gboolean
add_observed (Sheet *sheet, const GfResponse *response)
{
  g_autoptr (GBytes) lower = NULL, upper = NULL;

  if (response->lower == NULL)
    return add_column (sheet, "observed", response->y_bytes);
  lower = g_bytes_new (response->lower, response->n_rows * sizeof (double));
  upper = g_bytes_new (response->upper, response->n_rows * sizeof (double));
  return add_result (sheet, "observed_from", lower) && add_result (sheet, "observed_to", upper);
}

static gboolean
add_levels (Sheet *sheet, const GfFit *fit, const char *name, guint (*get) (const GfFit *, gsize))
{
  const GfResponse *response = gf_fit_get_response (fit);
  gsize n =
      sheet->spread ? gf_table_get_n_rows (gf_sample_get_table (sheet->sample)) : response->n_rows;
  gint32 *codes = gf_memory_new (gint32, n, sheet->error);
  g_autoptr (GBytes) bytes = NULL;

  if (codes == NULL)
    return FALSE;
  for (gsize row = 0; row < n; row++)
    codes[row] = GF_NO_LEVEL;
  for (gsize i = 0; i < response->n_rows; i++)
    codes[sheet->spread ? gf_sample_get_row (sheet->sample, i) : i] = (gint32) get (fit, i);
  bytes = g_bytes_new_take (codes, n * sizeof *codes);
  g_ptr_array_add (sheet->columns,
                   gf_column_new_categories (name, bytes, (const char *const *) response->levels,
                                             response->n_levels));
  return TRUE;
}

static guint
get_observed_level (const GfFit *fit, gsize i)
{
  return (guint) gf_response_get_value (gf_fit_get_response (fit), i);
}

/* Levels have a chance each in place of a fitted value. */
static gboolean
add_chances (Sheet *sheet, const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);

  for (guint level = 0; level < response->n_levels; level++)
    {
      g_autofree char *name = g_strconcat ("fitted_", response->levels[level], NULL);
      double *chances = gf_memory_new (double, response->n_rows, sheet->error);
      g_autoptr (GBytes) bytes =
          chances != NULL ? g_bytes_new_take (chances, response->n_rows * sizeof *chances) : NULL;

      for (gsize i = 0; chances != NULL && i < response->n_rows; i++)
        chances[i] = gf_fit_get_outcome (fit, i).chances[level];
      if (!add_column (sheet, name, bytes))
        return FALSE;
    }
  return TRUE;
}

/* A file always has the same columns, so one that the family lacks is left empty. */
static gboolean
add_residuals (Sheet *sheet, const GfFit *fit, const GfOptions *options, GfProgress *progress)
{
  gboolean added = TRUE;

  for (const GfResidualKind *const *kind = gf_residual_kind_list (); added && *kind != NULL; kind++)
    if (gf_fit_has (fit, (*kind)->needs))
      added = add_result (sheet, (*kind)->id,
                          gf_fit_get_residuals (fit, *kind, options, progress, sheet->error));
    else if (!sheet->spread)
      {
        g_autoptr (GBytes) missing =
            dup_finite (NULL, gf_sample_get_n_rows (sheet->sample), sheet->error);

        added = add_column (sheet, (*kind)->id, missing);
      }
  return added;
}

static gboolean
add_dfbetas (Sheet *sheet, const GfFit *fit, GfProgress *progress)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  guint n_named = gf_design_get_n_named (design);

  if ((double) n_named * gf_design_get_n_rows (design) > MOST_DFBETAS_CELLS)
    return TRUE;
  for (guint named = 0; named < n_named; named++)
    if (!gf_design_is_aliased (design, named))
      {
        g_autofree char *name = g_strconcat ("dfbetas_", gf_design_get_name (design, named), NULL);
        g_autoptr (GBytes) values = gf_fit_compute_dfbetas (fit, named, progress, sheet->error);

        if (!add_result (sheet, name, values))
          return FALSE;
      }
  return TRUE;
}

static gboolean
add_all_of_levels (Sheet *sheet, const GfFit *fit, const GfOptions *options, GfProgress *progress)
{
  return (sheet->spread || add_levels (sheet, fit, "observed", get_observed_level))
         && add_levels (sheet, fit, "likeliest", gf_fit_find_likeliest) && add_chances (sheet, fit)
         && add_result (
             sheet, gf_residual_quantile.id,
             gf_fit_get_residuals (fit, &gf_residual_quantile, options, progress, sheet->error));
}

static gboolean
add_all_of_numbers (Sheet *sheet, const GfFit *fit, const GfOptions *options, GfProgress *progress)
{
  return (sheet->spread || add_observed (sheet, gf_fit_get_response (fit)))
         && add_result (sheet, "fitted", gf_fit_get_fitted_bytes (fit))
         && add_residuals (sheet, fit, options, progress)
         && add_result (sheet, "leverage", gf_fit_get_leverage (fit, progress, sheet->error))
         && add_result (sheet, "cook", gf_fit_get_cook (fit, progress, sheet->error))
         && add_dfbetas (sheet, fit, progress);
}

GfTable *
gf_observations_new (const GfFit *fit, GfObservationsLayout layout, const GfOptions *options,
                     GfProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  Sheet sheet = { gf_fit_get_sample (fit), layout == GF_OBSERVATIONS_GRID, columns, error };

  if ((!sheet.spread && !add_row_numbers (&sheet))
      || !(gf_fit_has (fit, GF_TRAIT_CATEGORIES) ? add_all_of_levels : add_all_of_numbers) (
          &sheet, fit, options, progress))
    return NULL;
  return gf_table_new ((GfColumn **) columns->pdata, columns->len,
                       gf_column_get_n_rows (columns->pdata[0]), NULL);
}
