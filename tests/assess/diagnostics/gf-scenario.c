#include "gf-scenario.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define GROUP_SIZE 5

static GfColumn *
new_categories (const char *name, const double *values, gsize n, guint n_levels)
{
  static const char *const levels[] = { "a", "b", "c", "d" };
  gint32 *codes = g_new (gint32, n);
  g_autoptr (GBytes) bytes = g_bytes_new_take (codes, n * sizeof *codes);

  for (gsize i = 0; i < n; i++)
    codes[i] = (gint32) values[i];
  return gf_column_new_categories (name, bytes, levels, n_levels);
}

GfTable *
gf_scenario_simulate (GfResponseFunc response, gsize n_rows, guint64 seed)
{
  static const char *const names[] = { "g", "h", "x", "z", "twin", "dose", "size", "id", "y" };
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  g_autofree double *cells = g_new (double, G_N_ELEMENTS (names) * n_rows);
  g_autoptr (gsl_rng) rng = gf_random_new (seed, 0);
  GfDraw d = { rng };

  for (; d.row < n_rows; d.row++)
    {
      gsize id = d.row / GROUP_SIZE;

      d.g = (double) gsl_rng_uniform_int (rng, 2);
      d.h = (double) gsl_rng_uniform_int (rng, 4);
      d.x = gsl_ran_ugaussian (rng);
      d.z = gsl_ran_ugaussian (rng);
      d.twin = d.x + 0.1 * gsl_ran_ugaussian (rng);
      d.dose = exp (0.8 * gsl_ran_ugaussian (rng));
      d.size = 1.0 + (double) gsl_rng_uniform_int (rng, 20);
      if (d.row % GROUP_SIZE == 0)
        d.effect = gsl_ran_ugaussian (rng);
      for (guint c = 0; c + 1 < G_N_ELEMENTS (names); c++)
        cells[c * n_rows + d.row] =
            (double[]){ d.g, d.h, d.x, d.z, d.twin, d.dose, d.size, (double) id }[c];
      cells[(G_N_ELEMENTS (names) - 1) * n_rows + d.row] = response (&d);
    }

  g_ptr_array_add (columns, new_categories (names[0], cells, n_rows, 2));
  g_ptr_array_add (columns, new_categories (names[1], cells + n_rows, n_rows, 4));
  for (guint c = 2; c < G_N_ELEMENTS (names); c++)
    {
      g_autoptr (GBytes) bytes = g_bytes_new (cells + c * n_rows, n_rows * sizeof *cells);

      g_ptr_array_add (columns, gf_column_new_numbers (names[c], GF_COLUMN_NUMBER, bytes));
    }
  return gf_table_new ((GfColumn **) columns->pdata, columns->len, n_rows, NULL);
}
