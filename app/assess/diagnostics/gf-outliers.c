#include "assess/diagnostics/gf-influence.h"
#include "assess/diagnostics/gf-outliers-private.h"
#include "assess/diagnostics/gf-remedy-limits-private.h"
#include "assess/diagnostics/gf-robust-private.h"
#include "assess/gf-thresholds.h"
#include "base/gf-sort.h"

#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sort_double.h>

/* With as many outliers as this, the fault lies with the distribution and not with the rows. */
#define MOST_ROWS 30

/* Past the first, rows are tested only against all the others; past the second, which is rows times
 * coefficients squared, the model is not fitted again. */
#define MOST_ROWS_TO_SEARCH 50000
#define CHEAP_FIT 1e9

typedef struct
{
  guint32 position;
  double p, shift, removed; /* As in GfOutliers. */
} Outlier;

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

static Outlier
measure_row (const GfRowDiagnostics *rows, guint32 i)
{
  const GfResponse *response = gf_fit_get_response (rows->fit);
  gboolean scaled = gf_fit_is (rows->fit, GF_FIT_SCALED);
  double deviance = get_deviance (rows, i);
  double distance = fabs (gf_row_diagnostics_studentize (rows, i, sqrt (deviance)));
  Outlier row = { i };

  /* A Gaussian spread that is modelled or shared with groups was estimated all the same. */
  gboolean estimated = scaled || gf_fit_has (rows->fit, GF_TRAIT_NORMAL);

  row.shift = sqrt (gf_row_diagnostics_get_cook (rows, i) * rows->summary->n_coefficients);
  row.removed =
      gf_response_get_freq (response, i) * deviance / gf_row_diagnostics_get_slack (rows, i);
  row.p = 2
          * (estimated ? gf_t_tail (distance, rows->summary->df_residual - 1, GF_TAIL_UPPER)
                       : gf_normal_tail (distance, GF_TAIL_UPPER));
  if (!isnan (row.p))
    row.p = rows->summary->n * fmax (row.p, find_exact_tail (rows, i));
  return row;
}

static void
record (GfOutliers *self, const Outlier *row)
{
  self->p = fmin (self->p, row->p);
  self->shift = fmax (self->shift, row->shift);
  self->removed += row->removed;
}

/* Tests each row against all the others. */
static void
find_plainly (GfOutliers *self, const GfRowDiagnostics *rows, double alpha)
{
  g_autoptr (GArray) farthest = gf_row_diagnostics_list_greatest (rows, get_distance, MOST_ROWS);

  for (guint k = 0; k < farthest->len; k++)
    {
      Outlier row = measure_row (rows, g_array_index (farthest, guint32, k));

      if (row.p <= alpha)
        {
          g_array_append_val (self->positions, row.position);
          record (self, &row);
        }
    }
  if (self->positions->len >= MIN (MOST_ROWS, MAX (rows->n / 5, 2)))
    g_array_set_size (self->positions, 0);
}

/* Several zeros among counts or amounts are a matter for the family. */
static void
excuse_zeros (const GfRowDiagnostics *rows, double *distances, double limit)
{
  const double *y = gf_response_get_values (gf_fit_get_response (rows->fit));
  guint n_zeros = 0;

  if (!gf_fit_has (rows->fit, GF_TRAIT_COUNTS) && !gf_fit_has (rows->fit, GF_TRAIT_ATOMS))
    return;
  for (gsize i = 0; i < rows->n; i++)
    n_zeros += y[i] == 0 && distances[i] > limit;
  for (gsize i = 0; n_zeros > 1 && i < rows->n; i++)
    distances[i] *= y[i] != 0;
}

/* The positions of the rows that a robust fit leaves far out, the farthest first. More than a few
 * must stand clear of the rest, or they are just its tail. */
static GArray *
list_suspects (const GfRowDiagnostics *rows, GfProgress *progress, GError **error)
{
  g_autofree double *distances = gf_robust_distances_new (rows, progress, error);
  double limit = gf_normal_quantile (GF_DOUBTFUL_ROWS / (2 * rows->summary->n), GF_TAIL_UPPER);
  gsize most = MIN (MOST_ROWS, MIN (rows->n / 3, (gsize) (rows->summary->df_residual / 2.5)));
  gsize order[MOST_ROWS + 1], n = 0;
  GArray *suspects;

  if (distances == NULL)
    return NULL;
  excuse_zeros (rows, distances, limit);
  gsl_sort_largest_index (order, most + 1, distances, 1, rows->n);
  while (n <= most && distances[order[n]] > limit)
    n++;
  if (n > MIN (most, GF_FEW_OUTLIERS))
    for (n = MIN (n, most); n > 0 && distances[order[n - 1]] < GF_CLEAR_GAP * distances[order[n]];)
      n--;

  suspects = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (gsize k = 0; k < n; k++)
    g_array_append_vals (suspects, &(guint32){ order[k] }, 1);
  return suspects;
}

/* Leaving out the worst rows makes the next look worse. So where the rows give the scale, a set is
 * tested as a whole, allowing for every other set of its size. */
static double
test_set (const GfRowDiagnostics *rows, const guint32 *suspects, guint count, double deviance)
{
  double df = rows->summary->df_residual - count, least = 1;
  double ratio = (rows->summary->deviance / fmax (deviance, 1e-300) - 1) * df / count;
  double log_sets = gsl_sf_lnchoose ((unsigned) rows->n, count);
  guint n_remote = 0;

  /* Rows with unusual predictors are picked out by those, and have few rivals. */
  for (guint k = 0; k < count; k++)
    least = fmin (least, rows->leverage[suspects[k]]);
  for (gsize i = 0; i < rows->n; i++)
    n_remote += rows->leverage[i] >= least;
  if (least * rows->summary->n > GF_UNUSUAL_LEVERAGE * rows->summary->n_coefficients)
    log_sets = fmin (log_sets, gsl_sf_lnchoose (n_remote, count) + log (rows->summary->n));
  return exp (log (gf_f_tail (ratio, count, df, GF_TAIL_UPPER)) + log_sets);
}

/* The p-value of the first @count suspects, or NAN unless the last of them is still far out in a
 * fit without the others. */
static double
test_suspects (const GfRowDiagnostics *rows, const guint32 *suspects, guint count, double alpha,
               GfProgress *progress)
{
  g_autoptr (GfFit) refit = NULL;
  GfRowDiagnostics alone = *rows;
  Outlier row;
  double p;

  if (count > 1
      && (!(refit = gf_fit_leave_out (rows->fit, suspects, count - 1, progress, NULL))
          || !gf_fit_is (refit, GF_FIT_CONVERGED) || gf_fit_is (refit, GF_FIT_SEPARATED)
          || !gf_row_diagnostics_init (&alone, refit, progress, NULL)))
    return NAN;
  row = measure_row (&alone, suspects[count - 1]);
  if (count == 1 || !gf_fit_is (rows->fit, GF_FIT_SCALED))
    return row.p <= (count == 1 ? GF_DOUBTFUL_ROWS : alpha) ? row.p : (double) NAN;
  p = test_set (rows, suspects, count, alone.summary->deviance - row.removed);
  return row.p <= GF_DOUBTFUL_ROWS && p <= GF_DOUBTFUL_ROWS ? p : (double) NAN;
}

/* As in Rosner's (1983) test, the largest set that passes is taken. */
static gboolean
find_robustly (GfOutliers *self, const GfRowDiagnostics *rows, double alpha, GfProgress *progress,
               GError **error)
{
  g_autoptr (GArray) suspects = list_suspects (rows, progress, error);

  if (suspects == NULL)
    return FALSE;
  for (guint count = suspects->len; count > 0 && count + GF_FEW_OUTLIERS > suspects->len; count--)
    {
      double p = test_suspects (rows, (guint32 *) suspects->data, count, alpha, progress);

      if (isnan (p))
        continue;
      g_array_append_vals (self->positions, suspects->data, count);
      for (guint k = 0; k < count; k++)
        {
          Outlier row = measure_row (rows, g_array_index (suspects, guint32, k));

          record (self, &row);
        }
      self->p = fmin (self->p, p);
      break;
    }
  return gf_progress_check (progress, error);
}

/* Sets the rest, and what the rows that are @left_out do to the fit. */
static void
fit_rest (GfOutliers *self, const GfRowDiagnostics *rows, const GArray *left_out,
          GfProgress *progress)
{
  const GfFit *fit = rows->fit;
  const double *weight = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, progress, NULL);
  g_autoptr (GfRowSet) out = gf_row_set_new ();
  g_autofree guint32 *kept = g_new (guint32, rows->n);
  g_autoptr (GfSample) sample = NULL;
  g_autoptr (GfFit) rest = NULL;
  double squares = 0;
  gsize n = 0;

  for (guint k = 0; k < left_out->len; k++)
    gf_row_set_add (out, g_array_index (left_out, guint32, k));
  for (guint32 i = 0; i < rows->n; i++)
    if (!gf_row_set_contains (out, i))
      kept[n++] = i;
  sample = gf_sample_new_subset (gf_fit_get_sample (fit), kept, n);
  rest = gf_fit_new_trial (gf_fit_get_spec (fit), sample, progress, NULL);
  if (weight == NULL || rest == NULL || gf_remedy_is_broken (rest, fit))
    return;

  for (gsize k = 0; gf_fit_has (fit, GF_TRAIT_INDEPENDENT) && k < n; k++)
    squares +=
        weight[kept[k]] * gf_response_get_freq (gf_fit_get_response (fit), kept[k])
        * pow (gf_fit_get_eta (fit, GF_PART_MEAN)[kept[k]] - gf_fit_get_eta (rest, GF_PART_MEAN)[k],
               2);
  self->shift = fmax (self->shift, sqrt (squares / rows->scale));

  /* The true drop is known if the deviance does not depend on a parameter that was fitted anew. */
  if (gf_fit_is (fit, GF_FIT_SCALED) && gf_fit_has (fit, GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS))
    self->removed = rows->summary->deviance - gf_fit_get_summary (rest)->deviance;
  self->rest = g_steal_pointer (&rest);
}

static double
get_sway (const GfRowDiagnostics *rows, gsize i)
{
  double cook = gf_row_diagnostics_get_cook (rows, i);

  return cook > GF_LARGE_COOK && gf_row_diagnostics_is_remote (rows, i) ? cook : (double) NAN;
}

GfOutliers *
gf_outliers_new (const GfFit *fit, double alpha, GfProgress *progress, GError **error)
{
  g_autoptr (GfOutliers) self = g_new0 (GfOutliers, 1);
  g_autoptr (GArray) left_out = NULL;
  GfRowDiagnostics rows;
  gboolean can_refit, stand_clear;

  self->positions = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->p = 1;
  if (!gf_row_diagnostics_init (&rows, fit, progress, error))
    return NULL;
  can_refit = (double) rows.n * pow (rows.summary->n_coefficients, 2) <= CHEAP_FIT;
  if (can_refit && rows.n <= MOST_ROWS_TO_SEARCH
      && !find_robustly (self, &rows, alpha, progress, error))
    return NULL;
  stand_clear = self->positions->len > 0;
  if (!stand_clear)
    find_plainly (self, &rows, alpha);
  if (rows.n > MOST_ROWS_TO_SEARCH)
    stand_clear = self->positions->len > 0 && self->shift > GF_LARGE_SHIFT;

  left_out = stand_clear ? g_array_ref (self->positions)
                         : gf_row_diagnostics_list_greatest (&rows, get_sway, 1);
  if (can_refit && left_out->len > 0 && (stand_clear || self->positions->len == 0))
    fit_rest (self, &rows, left_out, progress);
  return gf_progress_check (progress, error) ? g_steal_pointer (&self) : NULL;
}

void
gf_outliers_free (GfOutliers *self)
{
  g_array_unref (self->positions);
  g_clear_pointer (&self->rest, gf_fit_unref);
  g_free (self);
}
