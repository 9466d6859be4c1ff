#include "model/fit/gf-predict.h"

#include "base/gf-parallel.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"
#include "model/fit/gf-fit-private.h"

#include <math.h>

#define ROWS_IN_TASK 64

typedef struct
{
  const GfFit *fit;
  GfDesign *designs[GF_N_PARTS];
  const double *ranges[GF_N_PARTS];
  GfColumn *sizes;
  const double *covariance;
  double scale, critical;
  GArray *out;
} Job;

static void
clear_job (Job *job)
{
  for (guint part = 0; part < GF_N_PARTS; part++)
    g_clear_pointer (&job->designs[part], gf_design_unref);
  g_clear_pointer (&job->sizes, gf_column_unref);
  g_clear_pointer (&job->out, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, clear_job)

static void
find_range (gsize variable, guint worker, gpointer data)
{
  const GfModelFrame *frame = ((gpointer *) data)[0];
  double *range = (double *) ((gpointer *) data)[1] + 2 * variable;
  const double *numbers = frame->variables[variable].numbers;
  double least = HUGE_VAL, most = -HUGE_VAL;

  /* A new extreme is rare, so this branch is cheaper than a chain of minima. */
  for (gsize i = 0; numbers != NULL && i < frame->n_rows; i++)
    {
      double x = numbers[gf_model_frame_get_row (frame, i)];

      if (G_UNLIKELY (x < least || x > most))
        {
          least = fmin (least, x);
          most = fmax (most, x);
        }
    }
  range[0] = least;
  range[1] = most;
}

/* The least and the most of each variable of a frame. */
static gpointer
find_ranges (gpointer data, GfProgress *progress, GError **error)
{
  const GfModelFrame *frame = data;
  g_autofree double *ranges = g_new (double, 2 * frame->n_variables + 1);

  return gf_parallel_for (frame->n_variables, find_range, (gpointer[]){ data, ranges }, progress,
                          error)
             ? g_steal_pointer (&ranges)
             : NULL;
}

static void
raise_flag (GfPrediction *out, GfPredictionFlag flag, const char *cause)
{
  if (out->flags == 0
      || (out->flags == GF_PREDICTION_EXTRAPOLATED && flag != GF_PREDICTION_EXTRAPOLATED))
    {
      out->flags = flag;
      out->cause = cause;
    }
}

static void
flag_row (const GfModelFrame *frame, const GfFormula *formula, const double *ranges, gsize row,
          GfPrediction *out)
{
  for (gsize v = 0; v < frame->n_variables; v++)
    {
      const GfFrameColumn *values = &frame->variables[v];
      double slack = 1e-9 * (ranges[2 * v + 1] - ranges[2 * v]);

      if (gf_column_is_missing (values->column, row))
        raise_flag (out, GF_PREDICTION_MISSING, values->variable->label);
      else if (values->codes != NULL && values->levels[values->codes[row] + 1] == GF_NO_LEVEL)
        raise_flag (out, GF_PREDICTION_UNSEEN_LEVEL, values->variable->label);
      else if (values->numbers != NULL
               && (values->numbers[row] < ranges[2 * v] - slack
                   || values->numbers[row] > ranges[2 * v + 1] + slack))
        raise_flag (out, GF_PREDICTION_EXTRAPOLATED, values->variable->label);
    }
  if (frame->offset != NULL && isnan (frame->offset[row]))
    raise_flag (out, GF_PREDICTION_MISSING, gf_expr_get_text (formula->offsets->pdata[0]));
}

/* The mean at a linear predictor that may lie beyond what the link and the family allow. */
static double
get_bounded_mean (const GfSpec *spec, double eta)
{
  double least, most;

  gf_family_get_eta_range (spec->family, spec->link, &least, &most);
  return gf_link_get_mean (spec->link, CLAMP (eta, least, most), NULL);
}

/* Quantiles of the fitted distribution, moved out by as much as would make the interval exact if
 * the response and the error of its mean were both normal. */
static void
bound_new_value (const Job *job, double variance, GfPrediction *out)
{
  const GfFit *fit = job->fit;
  const GfFamily *family = fit->spec->family;
  double inflation = gf_fit_is (fit, GF_FIT_SCALED) ? fit->summary.n / fit->summary.df_residual : 1;
  double slope, spread, shift, tail, ends[2];

  gf_link_get_mean (fit->spec->link, out->eta, &slope);
  variance += fit->grouping != NULL ? fit->summary.group_sd * fit->summary.group_sd : 0;
  spread = sqrt (family->variance (&out->outcome) * inflation) / fabs (slope);
  shift = job->critical
          * (sqrt (spread * spread + variance)
             - (gf_family_has (family, GF_TRAIT_NORMAL) ? 0 : spread));
  if (!isfinite (shift) || family->quantile == NULL
      || (gf_family_has (family, GF_TRAIT_BINOMIAL) && out->outcome.size == 1))
    return;

  tail = fmax (gf_normal_tail (job->critical * sqrt (inflation), GF_TAIL_UPPER), 1e-12);
  for (int upper = 0; upper < 2; upper++)
    {
      double sign = upper ? 1 : -1;
      GfOutcome moved = out->outcome;

      moved.mu = get_bounded_mean (fit->spec, out->eta + sign * copysign (shift, slope));
      if (gf_family_has (family, GF_TRAIT_NORMAL))
        ends[upper] = out->fitted + sign * shift * fabs (slope);
      else
        ends[upper] = moved.mu > 0 && isfinite (moved.mu)
                          ? family->quantile (upper ? 1 - tail : tail, &moved)
                          : moved.mu;
    }
  out->new_lower = ends[0];
  out->new_upper = ends[1];
}

/* @x holds the working columns of every part, and is used up. */
static void
predict_row (const Job *job, double *x, gsize row, GfPrediction *out)
{
  const GfFit *fit = job->fit;
  double eta[GF_N_PARTS] = { 0 }, variance = 0, reach;

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (job->designs[part] != NULL)
      {
        const double *offset = gf_design_get_offset (job->designs[part]);

        eta[part] = gf_products_dot (x + fit->starts[part], fit->coefficients + fit->starts[part],
                                     job->designs[part]->rank)
                    + (offset != NULL ? offset[row] : 0);
      }
  out->eta = eta[GF_PART_MEAN];
  out->outcome.mu = gf_link_get_mean (fit->spec->link, out->eta, NULL);
  out->outcome.own =
      job->designs[GF_PART_DISPERSION] != NULL ? exp (eta[GF_PART_DISPERSION]) : fit->own;
  out->outcome.zero = job->designs[GF_PART_ZERO] != NULL
                          ? gf_link_get_mean (&gf_link_logit, eta[GF_PART_ZERO], NULL)
                          : 0;
  out->outcome.size = job->sizes != NULL && gf_column_get_numbers (job->sizes)[row] > 0
                          ? gf_column_get_numbers (job->sizes)[row]
                          : 1;
  out->fitted = gf_outcome_get_mean (&out->outcome);
  if (gf_fit_find_flat (fit, GF_PART_MEAN, x) >= 0)
    return;

  /* The gradient of the mean's linear predictor, plus the log of the share that is not extra zeros.
   */
  for (guint j = fit->starts[GF_PART_DISPERSION]; j < fit->n; j++)
    x[j] = j >= fit->starts[GF_PART_ZERO] && j < fit->starts[GF_N_PARTS] ? -out->outcome.zero * x[j]
                                                                         : 0;
  for (gsize j = 0; j < fit->n; j++)
    if (x[j] != 0)
      variance += job->scale * x[j] * gf_products_dot (x, job->covariance + j * fit->n, fit->n);

  reach = job->critical * sqrt (variance);
  if (isfinite (reach))
    {
      double a = get_bounded_mean (fit->spec, out->eta - reach),
             b = get_bounded_mean (fit->spec, out->eta + reach);

      out->lower = (1 - out->outcome.zero) * MIN (a, b);
      out->upper = (1 - out->outcome.zero) * MAX (a, b);
      bound_new_value (job, variance, out);
    }
}

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Job *job = data;
  const GfFit *fit = job->fit;
  gsize first = task * ROWS_IN_TASK, count = MIN (ROWS_IN_TASK, job->out->len - first);
  g_autofree double *rows = g_new (double, count * fit->n + 1);
  g_autofree double *x = g_new0 (double, fit->n + 1);

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (job->designs[part] != NULL)
      gf_design_get_rows (job->designs[part], first, count, rows + count * fit->starts[part]);

  for (gsize i = 0; i < count; i++)
    {
      GfPrediction *out = &g_array_index (job->out, GfPrediction, first + i);

      *out = (GfPrediction){ 0, NULL, { NAN, NAN, NAN, NAN }, NAN, NAN, NAN, NAN, NAN, NAN };
      for (guint part = 0; part < GF_N_PARTS; part++)
        if (job->designs[part] != NULL)
          {
            gsize rank = job->designs[part]->rank;

            memcpy (x + fit->starts[part], rows + count * fit->starts[part] + i * rank,
                    rank * sizeof (double));
            flag_row (job->designs[part]->frame, job->designs[part]->formula, job->ranges[part],
                      first + i, out);
          }
      if ((out->flags & ~GF_PREDICTION_EXTRAPOLATED) == 0)
        predict_row (job, x, first + i, out);
    }
}

GArray *
gf_fit_predict (const GfFit *self, const GfTable *table, const GfOptions *options,
                GfProgress *progress, GError **error)
{
  static const char *const keys[] = { "ranges/mean", "ranges/dispersion", "ranges/zero" };
  const GfExpr *sizes = self->spec->trials != NULL ? self->spec->trials : self->spec->weights;
  gsize n_rows = gf_table_get_n_rows (table);
  g_auto (Job) job = { self };

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (self->designs[part] != NULL
        && ((job.designs[part] =
                 gf_design_new_for_table (self->designs[part], table, progress, error))
                == NULL
            || (job.ranges[part] =
                    gf_memo_get (self->memo, keys[part], find_ranges, self->designs[part]->frame,
                                 g_free, progress, error))
                   == NULL))
      return NULL;
  if ((job.covariance = gf_fit_get_covariance (self, options, &job.scale, progress, error)) == NULL)
    return NULL;

  job.sizes = sizes != NULL ? gf_expr_evaluate (sizes, table, progress, NULL) : NULL;
  if (job.sizes != NULL && gf_column_get_numbers (job.sizes) == NULL)
    g_clear_pointer (&job.sizes, gf_column_unref);
  job.critical = gf_fit_get_critical_value (self, gf_options_get_number (options, &gf_param_level));
  job.out = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (GfPrediction)), n_rows);
  return gf_parallel_for ((n_rows + ROWS_IN_TASK - 1) / ROWS_IN_TASK, run_task, &job, progress,
                          error)
             ? g_steal_pointer (&job.out)
             : NULL;
}
