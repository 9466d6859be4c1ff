/* Least trimmed squares on the fit's own linearisation, by the concentration steps of Rousseeuw and
 * Van Driessen (2006). It starts from all the rows and from those with ordinary predictors, so no
 * random number is needed. */
#include "assess/diagnostics/gf-robust-private.h"

#include "model/algebra/gf-cholesky.h"

#include <gsl/gsl_statistics_double.h>

#define KEPT_SHARE 0.7
#define MOST_STEPS 4
#define MOST_WORK 2e6 /* Rows times coefficients squared, up to which the rows are trimmed. */

/* A trimmed row keeps this much weight, so that a rare level keeps its coefficient. */
#define TRIMMED 1e-7

typedef struct
{
  const GfDesign *design;
  gsize n, n_kept;
  const double *weight;
  double *target;  /* The residuals on the scale of the link. */
  double *counted; /* The weights, less those of the trimmed rows. */
  double *sizes;   /* Of the residuals from the latest fit, in standard units. */
  GfCholesky *factor;
  GfProgress *progress;
  GError **error;
} Trimming;

/* The value that @count of the @n do not exceed. */
static double
find_rank (const double *values, gsize n, gsize count)
{
  g_autofree double *copy = g_new (double, n + 1);

  return gsl_stats_select (memcpy (copy, values, n * sizeof (double)), 1, n, count - 1);
}

/* Fits the rows with the least @keys. Returns whether they are other rows than before. */
static gboolean
choose_rows (Trimming *self, const double *keys)
{
  double limit = find_rank (keys, self->n, self->n_kept);
  gboolean changed = FALSE;

  for (gsize i = 0; i < self->n; i++)
    {
      double weight = self->weight[i] * (keys[i] <= limit ? 1 : TRIMMED);

      changed |= weight != self->counted[i];
      self->counted[i] = weight;
    }
  return changed;
}

static gboolean
fit_rows (Trimming *self)
{
  g_autofree double *gram =
      gf_design_gram (self->design, self->counted, self->progress, self->error);
  g_autofree double *shift = NULL, *moved = NULL;

  if (gram == NULL
      || !(shift = gf_design_cross (self->design, self->counted, (const double *[]){ self->target },
                                    1, self->progress, self->error)))
    return FALSE;
  g_clear_pointer (&self->factor, gf_cholesky_free);
  self->factor = gf_cholesky_new (gram, gf_design_get_rank (self->design), 1e-13);
  gf_cholesky_solve (self->factor, shift);
  if (!(moved = gf_design_apply (self->design, shift, self->progress, self->error)))
    return FALSE;
  for (gsize i = 0; i < self->n; i++)
    self->sizes[i] = fabs (self->target[i] - moved[i]) * sqrt (self->weight[i]);
  return TRUE;
}

/* Returns the trimmed sum of squares, or NAN on failure. */
static double
concentrate (Trimming *self, const double *keys)
{
  double limit, squares = 0;

  memset (self->counted, 0, self->n * sizeof (double));
  for (guint step = 0; step < MOST_STEPS && choose_rows (self, step == 0 ? keys : self->sizes);
       step++)
    if (!fit_rows (self))
      return NAN;
  limit = find_rank (self->sizes, self->n, self->n_kept);
  for (gsize i = 0; i < self->n; i++)
    squares += pow (fmin (self->sizes[i], limit), 2);
  return squares;
}

/* The fit is less sure of a row that lies far from those that it used. */
static gboolean
write_distances (const Trimming *self, const GfRowDiagnostics *rows, double *out)
{
  g_autofree double *inverse = gf_cholesky_invert (self->factor);
  g_autofree double *reach =
      gf_design_quadratic (self->design, inverse, self->progress, self->error);

  for (gsize i = 0; reach != NULL && i < self->n; i++)
    if (reach[i] * self->weight[i] * TRIMMED < 0.01)
      out[i] = self->sizes[i] / sqrt (1 + reach[i] * self->weight[i]);
  return reach != NULL;
}

static gboolean
trim (const GfRowDiagnostics *rows, const double *residuals, double *out, GfProgress *progress,
      GError **error)
{
  g_autofree double *room = g_new (double, 4 * rows->n);
  double *plain = memcpy (room + 3 * rows->n, out, rows->n * sizeof (double)), least = HUGE_VAL;
  const double *starts[] = { plain, rows->leverage };
  Trimming self = {
    .design = gf_fit_get_design (rows->fit, GF_PART_MEAN),
    .n = rows->n,
    .n_kept = (gsize) (KEPT_SHARE * rows->summary->df_residual) + rows->summary->n_coefficients,
    .weight = gf_fit_get_rows (rows->fit, GF_ROWS_WEIGHT, progress, error),
    .target = room,
    .counted = room + rows->n,
    .sizes = room + 2 * rows->n,
    .progress = progress,
    .error = error,
  };
  gboolean ok = self.weight != NULL;

  for (gsize i = 0; ok && i < rows->n; i++)
    self.target[i] =
        self.weight[i] > 0 && isfinite (residuals[i]) ? residuals[i] / sqrt (self.weight[i]) : 0;
  for (guint k = 0; ok && k < G_N_ELEMENTS (starts); k++)
    {
      double squares = concentrate (&self, starts[k]);

      ok = !isnan (squares) && (squares >= least || write_distances (&self, rows, out));
      least = fmin (least, squares);
    }
  g_clear_pointer (&self.factor, gf_cholesky_free);
  return ok;
}

/* Among events and small counts, most rows can be fitted exactly by giving up on the rest. */
static gboolean
can_trim (const GfRowDiagnostics *rows)
{
  return gf_fit_has (rows->fit, GF_TRAIT_INDEPENDENT | GF_TRAIT_TERMS | GF_TRAIT_NUMBERS)
         && gf_fit_get_response (rows->fit)->freq == NULL
         && !gf_fit_has (rows->fit, GF_TRAIT_DISCRETE) && !gf_fit_has (rows->fit, GF_TRAIT_ATOMS)
         && !gf_fit_is (rows->fit, GF_FIT_SEPARATED)
         && (double) rows->n * pow (rows->summary->n_coefficients, 2) <= MOST_WORK;
}

double *
gf_robust_distances_new (const GfRowDiagnostics *rows, GfProgress *progress, GError **error)
{
  const double *residuals = gf_fit_get_rows (rows->fit, GF_ROWS_DEVIANCE, progress, error);
  g_autofree double *distances = g_new (double, rows->n);
  double scale;

  if (residuals == NULL)
    return NULL;
  for (gsize i = 0; i < rows->n; i++)
    {
      distances[i] = fabs (residuals[i]) / sqrt (gf_row_diagnostics_get_slack (rows, i));
      if (!isfinite (distances[i]))
        distances[i] = 0;
    }
  if (can_trim (rows) && !trim (rows, residuals, distances, progress, error))
    return NULL;

  /* Where the family sets the scale, the data may raise it but not lower it. */
  scale = find_rank (distances, rows->n, (gsize) ceil (KEPT_SHARE * (double) rows->n))
          / gf_normal_quantile ((1 - KEPT_SHARE) / 2, GF_TAIL_UPPER);
  if (gf_fit_is (rows->fit, GF_FIT_SCALED) || gf_fit_has (rows->fit, GF_TRAIT_NORMAL))
    scale = fmax (scale, 1e-6 * sqrt (rows->scale));
  else
    scale = fmax (scale, 1);
  for (gsize i = 0; i < rows->n; i++)
    distances[i] /= scale;
  return g_steal_pointer (&distances);
}
