#include "assess/diagnostics/gf-influence.h"
#include "assess/diagnostics/gf-outliers-private.h"
#include "assess/gf-thresholds.h"
#include "base/gf-sort.h"

/* With as many outliers as this, the fault lies with the distribution and not with the rows. */
#define MOST_ROWS 30

#define MOST_MASKED 6

static double
get_distance (const GfRowDiagnostics *rows, gsize i)
{
  return rows->pearson[i] * rows->pearson[i] / gf_row_diagnostics_get_slack (rows, i);
}

/* The two-sided tail of the row in the distribution that the other rows predict for it. The normal
 * tail of a residual can be far too small for a skewed family or a small count. */
static double
find_exact_tail (const GfRowDiagnostics *rows, gsize i)
{
  const GfSpec *spec = gf_fit_get_spec (rows->fit);
  GfObservation observed = gf_response_get_observation (gf_fit_get_response (rows->fit), i);
  double eta = gf_fit_get_eta (rows->fit, GF_PART_MEAN)[i];
  GfOutcome outcome = gf_fit_get_outcome (rows->fit, i);
  double residual = observed.y - gf_family_get_mean (spec->family, &outcome);
  double slope, beyond, mass;

  if (!gf_family_has (spec->family, GF_TRAIT_LIKELIHOOD) || gf_fit_has (rows->fit, GF_TRAIT_NORMAL))
    return 0;

  gf_link_get_mean (spec->link, eta, &slope);
  if (gf_fit_has (rows->fit, GF_TRAIT_LOCATION_SCALE) || gf_fit_has (rows->fit, GF_TRAIT_CENSORED))
    residual = slope * rows->pearson[i]
               / sqrt (gf_fit_get_rows (rows->fit, GF_ROWS_WEIGHT, NULL, NULL)[i]);
  eta -= rows->leverage[i] / gf_row_diagnostics_get_slack (rows, i) * residual / slope;
  outcome.mu = gf_link_get_mean (spec->link, eta, NULL);
  if (!(outcome.mu > 0 || spec->family->links[0]->is_identity)
      || !(spec->family->variance (&outcome) > 0))
    return 0;

  beyond = gf_family_get_chance_beyond (spec->family, &observed, &outcome,
                                        residual < 0 ? GF_TAIL_LOWER : GF_TAIL_UPPER, &mass);
  return 2 * (beyond + mass);
}

static double
get_deviance (const GfRowDiagnostics *rows, gsize i)
{
  const GfFamily *family = gf_fit_get_spec (rows->fit)->family;
  GfObservation observed = gf_response_get_observation (gf_fit_get_response (rows->fit), i);
  GfOutcome outcome = gf_fit_get_outcome (rows->fit, i);

  if (observed.lower < observed.upper)
    return -2 * gf_family_get_log_likelihood (family, &observed, &outcome);
  return gf_family_has (family, GF_TRAIT_NORMAL) ? rows->pearson[i] * rows->pearson[i]
                                                 : MAX (family->deviance (observed.y, &outcome), 0);
}

static GfOutlier
measure_row (const GfRowDiagnostics *rows, guint32 i)
{
  const GfResponse *response = gf_fit_get_response (rows->fit);
  gboolean scaled = gf_fit_is (rows->fit, GF_FIT_SCALED);
  double deviance = get_deviance (rows, i);
  double distance = fabs (gf_row_diagnostics_studentize (rows, i, sqrt (deviance)));
  GfOutlier row = { i };

  /* A Gaussian spread that is modelled or shared with groups was estimated all the same. */
  gboolean estimated = scaled || gf_fit_has (rows->fit, GF_TRAIT_NORMAL);

  row.cook = gf_row_diagnostics_get_cook (rows, i);
  row.shift = sqrt (row.cook * rows->summary->n_coefficients);
  row.removed =
      gf_response_get_freq (response, i) * deviance / gf_row_diagnostics_get_slack (rows, i);
  row.p = 2
          * (estimated ? gf_t_tail (distance, rows->summary->df_residual - 1, GF_TAIL_UPPER)
                       : gf_normal_tail (distance, GF_TAIL_UPPER));
  if (!isnan (row.p))
    row.p = rows->summary->n * fmax (row.p, find_exact_tail (rows, i));
  return row;
}

GArray *
gf_outliers_list (const GfRowDiagnostics *rows, double alpha)
{
  g_autoptr (GArray) farthest = gf_row_diagnostics_list_greatest (rows, get_distance, MOST_ROWS);
  GArray *outliers = g_array_new (FALSE, FALSE, sizeof (GfOutlier));

  for (guint k = 0; k < farthest->len; k++)
    {
      GfOutlier row = measure_row (rows, g_array_index (farthest, guint32, k));

      if (row.p <= alpha)
        g_array_append_val (outliers, row);
    }
  if (outliers->len >= MIN (MOST_ROWS, MAX (rows->n / 5, 2)))
    g_array_set_size (outliers, 0);
  gf_sort_by_member (outliers, offsetof (GfOutlier, cook), TRUE);
  return outliers;
}

static double
get_pull (const GfRowDiagnostics *rows, gsize i)
{
  double cook = gf_row_diagnostics_get_cook (rows, i);
  double usual = rows->summary->n_coefficients / rows->summary->n;

  return cook > GF_MASKING_COOK && rows->leverage[i] > 2 * usual ? cook : (double) NAN;
}

GArray *
gf_outliers_list_masked (const GfRowDiagnostics *rows, double alpha, GfProgress *progress)
{
  g_autoptr (GArray) pulling = gf_row_diagnostics_list_greatest (rows, get_pull, MOST_MASKED);
  GArray *outliers = g_array_new (FALSE, FALSE, sizeof (GfOutlier));
  guint32 *positions = (guint32 *) pulling->data;

  if (pulling->len < 2 || rows->summary->df_residual < 6.0 * pulling->len)
    return outliers;

  /* Each in turn moves to the front, and is tested in a fit without the rest. */
  for (guint k = 0; k < pulling->len; k++)
    {
      guint32 position = positions[k];
      g_autoptr (GfFit) refit = NULL;
      GfOutlier row;
      GfRowDiagnostics alone;

      positions[k] = positions[0];
      positions[0] = position;
      refit = gf_fit_leave_out (rows->fit, positions + 1, pulling->len - 1, progress, NULL);
      if (refit == NULL || !gf_fit_is (refit, GF_FIT_CONVERGED)
          || gf_fit_is (refit, GF_FIT_SEPARATED)
          || !gf_row_diagnostics_init (&alone, refit, progress, NULL))
        continue;
      row = measure_row (&alone, position);
      row.cook = gf_row_diagnostics_get_cook (rows, position);
      if (row.p <= alpha)
        g_array_append_val (outliers, row);
    }
  return g_array_set_size (outliers, outliers->len > 1 ? outliers->len : 0);
}
