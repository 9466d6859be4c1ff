/* A flaw large enough to matter shows plainly in some tens of thousands of rows, so the checks of
 * a larger sample work on a random part of it, copied into a table of its own. */
#include "assess/diagnostics/gf-checked-fit-private.h"
#include "base/gf-subsample.h"
#include "model/fit/gf-dependence.h"

#include <math.h>

#define ROWS_WANTED 40000.0
#define ROWS_FOR_A_COEFFICIENT 40.0
#define INFORMATION_WANTED 8000.0
#define GROUPS_WANTED 200.0

/* Groups stay whole where there are enough of them. */
static GArray *
draw_rows (const GfFit *fit, double share, guint64 seed)
{
  const GfSample *sample = gf_fit_get_sample (fit);
  const GfGroups *groups = gf_fit_get_clusters (fit);
  gboolean by_group = groups != NULL && groups->n_groups * share >= GROUPS_WANTED;
  gsize n = by_group ? groups->n_groups : gf_sample_get_n_rows (sample);
  GfSubsample part = gf_subsample_of (n, (gsize) ceil (share * n), seed);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (gsize k = 0; k < part.n; k++)
    {
      gsize unit = gf_subsample_get (&part, k);
      gsize end = by_group ? groups->starts[unit + 1] : unit + 1;

      for (gsize i = by_group ? groups->starts[unit] : unit; i < end; i++)
        {
          guint32 row = gf_sample_get_row (sample, by_group ? groups->members[i] : i);

          g_array_append_val (rows, row);
        }
    }
  return rows;
}

static GfTable *
copy_table (const GfFit *fit, const GArray *rows)
{
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));
  g_auto (GStrv) names = gf_spec_list_columns (gf_fit_get_spec (fit));
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);

  for (char **name = names; *name != NULL; name++)
    {
      GfColumn *column = gf_column_new_picked (gf_table_lookup (table, *name),
                                               (guint32 *) rows->data, rows->len, NULL);

      if (column == NULL)
        return NULL;
      g_ptr_array_add (columns, column);
    }
  return gf_table_new ((GfColumn **) columns->pdata, columns->len, rows->len, NULL);
}

GfFit *
gf_subsample_fit (const GfFit *fit, double information, guint64 seed, GfProgress *progress)
{
  GfSpec *spec = gf_fit_get_spec (fit);
  double wanted =
      MAX (ROWS_WANTED, ROWS_FOR_A_COEFFICIENT * gf_fit_get_summary (fit)->n_coefficients);
  double share = MAX (wanted / gf_fit_get_response (fit)->n_rows, INFORMATION_WANTED / information);
  g_autoptr (GArray) rows = NULL;
  g_autoptr (GfTable) table = NULL;
  g_autoptr (GfSample) sample = NULL;
  g_autoptr (GfFit) part = NULL;

  if (!(share < 0.6))
    return NULL;
  rows = draw_rows (fit, share, seed);
  table = copy_table (fit, rows);
  sample = table != NULL ? gf_sample_new (table, &spec, 1, NULL, NULL, progress, NULL) : NULL;
  part = sample != NULL ? gf_fit_new (spec, sample, progress, NULL) : NULL;

  /* A part that has lost what the model needs, such as a rare level, cannot stand for the whole. */
  if (part == NULL || !gf_fit_is (part, GF_FIT_CONVERGED) || gf_fit_is (part, GF_FIT_PERFECT))
    return NULL;
  return g_steal_pointer (&part);
}
