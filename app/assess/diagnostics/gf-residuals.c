#include "assess/diagnostics/gf-residuals.h"

#include "assess/diagnostics/gf-row-diagnostics-private.h"
#include "base/gf-memory.h"
#include "base/gf-parallel.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

#define TASK_ROWS 4096

double
gf_quantile_residual (const GfFamily *family, GfObservation observed, const GfOutcome *outcome,
                      double uniform)
{
  /* Each side works from its own tail, which keeps its digits however far out it is. */
  gboolean is_low = observed.y <= gf_family_get_mean (family, outcome);
  GfTail tail = is_low ? GF_TAIL_LOWER : GF_TAIL_UPPER;
  double mass, beyond;

  if (gf_family_has (family, GF_TRAIT_NORMAL) && observed.lower == observed.upper)
    return (observed.y - outcome->mu) / sqrt (family->variance (outcome));
  beyond = gf_family_get_chance_beyond (family, &observed, outcome, tail, &mass);
  beyond += (is_low ? 1 - uniform : uniform) * mass;
  return gf_normal_quantile (CLAMP (beyond, DBL_MIN, 1 - DBL_EPSILON), tail);
}

static gboolean
compute_response (const GfFit *fit, guint64 seed, double *out, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const double *fitted = gf_fit_get_fitted (fit);

  for (gsize i = 0; i < response->n_rows; i++)
    out[i] = gf_response_get_value (response, i) - fitted[i];
  return TRUE;
}

static gboolean
copy_rows (const GfFit *fit, GfRowValues which, double *out, GfProgress *progress, GError **error)
{
  const double *values = gf_fit_get_rows (fit, which, progress, error);

  if (values != NULL)
    memcpy (out, values, gf_fit_get_response (fit)->n_rows * sizeof *out);
  return values != NULL;
}

static gboolean
compute_pearson (const GfFit *fit, guint64 seed, double *out, GfProgress *progress, GError **error)
{
  return copy_rows (fit, GF_ROWS_PEARSON, out, progress, error);
}

static gboolean
compute_deviance (const GfFit *fit, guint64 seed, double *out, GfProgress *progress, GError **error)
{
  return copy_rows (fit, GF_ROWS_DEVIANCE, out, progress, error);
}

static gboolean
compute_adjusted (const GfFit *fit, guint64 seed, double *out, GfProgress *progress, GError **error)
{
  GfRowDiagnostics rows;

  if (!gf_row_diagnostics_init (&rows, fit, progress, error))
    return FALSE;
  for (gsize i = 0; i < rows.n; i++)
    out[i] = gf_row_diagnostics_get_adjusted (&rows, i);
  return TRUE;
}

static gboolean
compute_studentized (const GfFit *fit, guint64 seed, double *out, GfProgress *progress,
                     GError **error)
{
  GfRowDiagnostics rows;

  if (!gf_row_diagnostics_init (&rows, fit, progress, error)
      || !copy_rows (fit, GF_ROWS_DEVIANCE, out, progress, error))
    return FALSE;
  for (gsize i = 0; i < rows.n; i++)
    out[i] = gf_row_diagnostics_studentize (&rows, i, out[i]);
  return TRUE;
}

typedef struct
{
  const GfFit *fit;
  guint64 seed;
  double *out;
} Quantiles;

static double
compute_one_quantile (const GfFit *fit, guint64 seed, gsize i)
{
  GfOutcome outcome = gf_fit_get_outcome (fit, i);

  if (gf_fit_is (fit, GF_FIT_PERFECT))
    return NAN;
  /* A row keeps its random number when others are left out. */
  return gf_quantile_residual (gf_fit_get_spec (fit)->family,
                               gf_response_get_observation (gf_fit_get_response (fit), i), &outcome,
                               gf_random_at (seed, gf_sample_get_row (gf_fit_get_sample (fit), i)));
}

static void
fill_quantiles (gsize task, guint worker, gpointer data)
{
  const Quantiles *job = data;
  gsize end = MIN ((task + 1) * TASK_ROWS, gf_fit_get_response (job->fit)->n_rows);

  for (gsize i = task * TASK_ROWS; i < end; i++)
    job->out[i] = compute_one_quantile (job->fit, job->seed, i);
}

static gboolean
compute_quantile (const GfFit *fit, guint64 seed, double *out, GfProgress *progress, GError **error)
{
  gsize n = gf_fit_get_response (fit)->n_rows;

  return gf_parallel_for ((n + TASK_ROWS - 1) / TASK_ROWS, fill_quantiles,
                          &(Quantiles){ fit, seed, out }, progress, error);
}

const GfResidualKind gf_residual_response = {
  .id = "residual",
  .title = N_ ("Response residual"),
  .meaning = N_ ("The observed value minus the fitted value."),
  .needs = GF_TRAIT_NUMBERS,
  .compute = compute_response,
};

const GfResidualKind gf_residual_pearson = {
  .id = "pearson",
  .title = N_ ("Pearson residual"),
  .meaning = N_ ("The residual, allowing for how the family’s spread changes with the mean."),
  .needs = GF_TRAIT_NUMBERS,
  .compute = compute_pearson,
};

const GfResidualKind gf_residual_deviance = {
  .id = "deviance",
  .title = N_ ("Deviance residual"),
  .meaning = N_ ("The square root of the row’s share of the deviance, with the residual’s sign."),
  .needs = GF_TRAIT_SCORES,
  .compute = compute_deviance,
};

const GfResidualKind gf_residual_adjusted = {
  .id = "adjusted",
  .title = N_ ("Adjusted residual"),
  .meaning = N_ ("The residual divided by its own standard deviation."),
  .standard = TRUE,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .compute = compute_adjusted,
};

const GfResidualKind gf_residual_studentized = {
  .id = "studentized",
  .title = N_ ("Studentized residual"),
  .meaning = N_ ("How many standard deviations the row lies from a model fitted without it."),
  .standard = TRUE,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .compute = compute_studentized,
};

const GfResidualKind gf_residual_quantile = {
  .id = "quantile",
  .title = N_ ("Quantile residual"),
  .meaning =
      N_ ("Where the row falls in its fitted distribution, on a normal scale. These are "
          "normal for any family that fits; for whole numbers and bounds they are partly random."),
  .needs = GF_TRAIT_LIKELIHOOD,
  .standard = TRUE,
  .compute = compute_quantile,
  .compute_one = compute_one_quantile,
};

const GfResidualKind *const *
gf_residual_kind_list (void)
{
  static const GfResidualKind *const kinds[] = {
    &gf_residual_response,
    &gf_residual_pearson,
    &gf_residual_deviance,
    &gf_residual_adjusted,
    &gf_residual_studentized,
    &gf_residual_quantile,
    NULL,
  };

  return kinds;
}

const GfResidualKind *
gf_residual_kind_choose (const GfFit *fit, const char *id)
{
  for (const GfResidualKind *const *kind = gf_residual_kind_list (); *kind != NULL; kind++)
    if (g_strcmp0 ((*kind)->id, id) == 0 && gf_fit_has (fit, (*kind)->needs))
      return *kind;

  if (gf_fit_has (fit, GF_TRAIT_NORMAL))
    return &gf_residual_studentized;
  return gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_LIKELIHOOD) ? &gf_residual_quantile
                                                                            : &gf_residual_adjusted;
}

typedef struct
{
  const GfFit *fit;
  const GfResidualKind *kind;
  guint64 seed;
} Request;

static gpointer
compute_residuals (gpointer data, GfProgress *progress, GError **error)
{
  const Request *request = data;
  gsize n = gf_fit_get_response (request->fit)->n_rows;
  g_autofree double *values = gf_memory_new (double, n, error);

  if (values == NULL
      || !request->kind->compute (request->fit, request->seed, values, progress, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&values), n * sizeof (double));
}

GBytes *
gf_fit_get_residuals (const GfFit *fit, const GfResidualKind *kind, const GfOptions *options,
                      GfProgress *progress, GError **error)
{
  Request request = { fit, kind, (guint64) gf_options_get_number (options, &gf_param_seed) };
  g_autofree char *key =
      g_strdup_printf ("residuals/%s/%" G_GUINT64_FORMAT, kind->id, request.seed);

  return gf_memo_get (gf_fit_get_memo (fit), key, compute_residuals, &request,
                      (GDestroyNotify) g_bytes_unref, progress, error);
}
