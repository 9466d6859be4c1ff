#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"
#include "model/kind/gf-kind.h"

#define ROWS_IN_TASK 64

struct _GfNewRows
{
  const GfFit *fit;
  GfDesign *designs[GF_N_PARTS];
  const double *ranges[GF_N_PARTS];
  guint16 *inestimable[GF_N_PARTS];
  GfColumn *sizes;
  guint level;
  gboolean of_median;
};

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
flag_row (const GfNewRows *self, GfPart part, gsize row, GfPrediction *out)
{
  const GfDesign *design = self->fit->designs[part];
  const GfModelFrame *frame = self->designs[part]->frame;
  const GfFormula *formula = design->formula;
  const double *ranges = self->ranges[part];
  guint needed = self->inestimable[part] != NULL ? self->inestimable[part][row] : 0;

  for (gsize v = 0; v < frame->n_variables; v++)
    {
      const GfFrameColumn *values = &frame->variables[v];
      double slack = 1e-9 * (ranges[2 * v + 1] - ranges[2 * v]);

      if (values->numbers != NULL ? isnan (values->numbers[row])
                                  : gf_column_is_missing (values->column, row))
        raise_flag (out, GF_PREDICTION_MISSING, values->variable->label);
      else if (values->codes != NULL && values->levels[values->codes[row] + 1] == GF_NO_LEVEL)
        raise_flag (out, GF_PREDICTION_UNSEEN_LEVEL, values->variable->label);
      else if (values->numbers != NULL
               && (values->numbers[row] < ranges[2 * v] - slack
                   || values->numbers[row] > ranges[2 * v + 1] + slack))
        raise_flag (out, GF_PREDICTION_EXTRAPOLATED, values->variable->label);
    }
  if (frame->offset != NULL && isnan (frame->offset[row]))
    raise_flag (out, GF_PREDICTION_MISSING,
                formula->offsets->len > 0 ? gf_expr_get_text (formula->offsets->pdata[0])
                                          : frame->variables[0].variable->label);
  if (needed > 0)
    raise_flag (out,
                gf_design_has_levels (design, needed - 1) ? GF_PREDICTION_INESTIMABLE
                                                          : GF_PREDICTION_EXTRAPOLATED,
                ((GfTerm *) formula->terms->pdata[gf_design_get_term (design, needed - 1)])->label);
}

GfNewRows *
gf_new_rows_new (const GfFit *fit, const GfTable *table, GfProgress *progress, GError **error)
{
  const GfExpr *sizes = fit->spec->trials != NULL ? fit->spec->trials : fit->spec->weights;
  g_autoptr (GfNewRows) self = g_new0 (GfNewRows, 1);

  self->fit = fit;
  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      const GfDesign *design = fit->designs[part];
      g_autofree char *key = g_strconcat ("ranges/", gf_parts[part].id, NULL);

      if (design != NULL
          && (!(self->designs[part] = gf_design_new_for_table (design, table, progress, error))
              || !(self->ranges[part] = gf_memo_get (fit->memo, key, find_ranges, design->frame,
                                                     g_free, progress, error))
              || (design->rank < design->encoding->n_named
                  && !(self->inestimable[part] = gf_design_find_inestimable (
                           design, self->designs[part], progress, error)))))
        return NULL;
    }
  self->sizes = sizes != NULL ? gf_expr_evaluate (sizes, table, progress, NULL) : NULL;
  return g_steal_pointer (&self);
}

void
gf_new_rows_free (GfNewRows *self)
{
  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      g_clear_pointer (&self->designs[part], gf_design_unref);
      g_free (self->inestimable[part]);
    }
  g_clear_pointer (&self->sizes, gf_column_unref);
  g_free (self);
}

void
gf_new_rows_set_level (GfNewRows *self, guint level)
{
  self->level = level;
}

void
gf_new_rows_use_medians (GfNewRows *self)
{
  self->of_median = TRUE;
}

/* A row with no trials is one trial. No weight can be assumed, since weights have any scale. */
static double
get_size (const GfNewRows *self, gsize row)
{
  const double *sizes = self->sizes != NULL ? gf_column_get_numbers (self->sizes) : NULL;

  if (sizes != NULL && sizes[row] > 0)
    return sizes[row];
  return self->fit->spec->weights != NULL ? (double) NAN : 1;
}

static void
predict_rows (const GfNewRows *self, gsize first, gsize n, guint level, double shift,
              GfPrediction *out, double *gradients)
{
  const GfFit *fit = self->fit;
  double *columns[GF_N_PARTS] = { NULL };

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (self->designs[part] != NULL)
      gf_design_get_rows (self->designs[part], first, n,
                          columns[part] = g_new (double, n * self->designs[part]->rank + 1));
  memset (gradients, 0, n * fit->n * sizeof (double));
  for (gsize i = 0; i < n; i++)
    {
      const double *x[GF_N_PARTS] = { NULL };
      double offsets[GF_N_PARTS] = { 0 };

      out[i] = (GfPrediction){ 0, NULL, { NAN, NAN, NAN, NAN }, NAN, NAN, NAN, NAN, NAN, NAN, NAN };
      for (guint part = 0; part < GF_N_PARTS; part++)
        if (self->designs[part] != NULL)
          {
            const double *offset = gf_design_get_offset (self->designs[part]);

            x[part] = columns[part] + i * self->designs[part]->rank;
            offsets[part] = offset != NULL ? offset[first + i] : 0;
            flag_row (self, part, first + i, &out[i]);
          }
      if ((out[i].flags & ~GF_PREDICTION_EXTRAPOLATED) != 0)
        continue;
      offsets[GF_PART_MEAN] += shift;
      out[i].level = level;
      out[i].of_median = self->of_median;
      out[i].outcome.size = get_size (self, first + i);
      fit->kind->predict (fit, x, offsets, &out[i], gradients + i * fit->n);
    }
  for (guint part = 0; part < GF_N_PARTS; part++)
    g_free (columns[part]);
}

void
gf_new_rows_predict (const GfNewRows *self, gsize first, gsize n, GfPrediction *out,
                     double *gradients)
{
  predict_rows (self, first, n, self->level, 0, out, gradients);
}

GfPrediction
gf_new_rows_predict_one (const GfNewRows *self, gsize row, guint level, double shift)
{
  g_autofree double *gradient = g_new (double, self->fit->n + 1);
  GfPrediction out;

  predict_rows (self, row, 1, level, shift, &out, gradient);
  return out;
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
bound_new_value (const GfFit *fit, const GfCoefficient *eta, double group_variance,
                 GfPrediction *out)
{
  const GfFamily *family = fit->spec->family;
  gboolean is_normal = gf_family_has (family, GF_TRAIT_NORMAL);
  gboolean is_mu = family->mean == NULL;
  double inflation = gf_fit_is (fit, GF_FIT_SCALED) ? fit->summary.n / fit->summary.df_residual : 1;
  double critical = (eta->upper - eta->estimate) / eta->se,
         centre = is_mu ? out->eta - log1p (-out->outcome.zero)
                        : fit->spec->link->apply (out->outcome.mu);
  double variance = eta->se * eta->se + group_variance;
  double slope = out->slope / (1 - out->outcome.zero), tail;
  double spread = sqrt (family->variance (&out->outcome) * inflation) / fabs (slope);
  double shift = critical * (sqrt (spread * spread + variance) - (is_normal ? 0 : spread));

  if (!isfinite (shift) || !gf_fit_has (fit, GF_TRAIT_LIKELIHOOD)
      || (gf_family_has (family, GF_TRAIT_BINOMIAL) && out->outcome.size == 1))
    return;
  tail = fmax (gf_normal_tail (critical * sqrt (inflation), GF_TAIL_UPPER), 1e-12);
  for (int sign = -1; sign <= 1; sign += 2)
    {
      double *end = sign > 0 ? &out->new_upper : &out->new_lower;
      GfOutcome moved = out->outcome;

      moved.mu = get_bounded_mean (fit->spec, centre + sign * copysign (shift, slope));
      if (is_normal)
        *end = out->fitted + sign * shift * fabs (slope);
      else if ((moved.mu > 0 || family->kernel->support == GF_SUPPORT_REAL) && isfinite (moved.mu))
        *end = gf_family_get_quantile (family, sign > 0 ? 1 - tail : tail, &moved);
      else
        *end = moved.mu;
    }
}

typedef struct
{
  GfNewRows *rows;
  GfInference inference;
  GArray *out;
  const double *group_variances;
} Job;

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Job *job = data;
  const GfFit *fit = job->inference.fit;
  gsize first = task * ROWS_IN_TASK, count = MIN (ROWS_IN_TASK, job->out->len - first);
  GfPrediction *out = &g_array_index (job->out, GfPrediction, first);
  g_autofree double *gradients = g_new (double, count * fit->n + 1);

  gf_new_rows_predict (job->rows, first, count, out, gradients);
  for (gsize i = 0; i < count; i++)
    {
      GfCoefficient eta =
          gf_inference_estimate (&job->inference, out[i].eta, gradients + i * fit->n);

      if (isfinite (eta.upper - eta.lower))
        {
          double a = get_bounded_mean (fit->spec, eta.lower),
                 b = get_bounded_mean (fit->spec, eta.upper);

          out[i].lower = MIN (a, b);
          out[i].upper = MAX (a, b);
          if (!gf_fit_has (fit, GF_TRAIT_CATEGORIES) && !out[i].of_median)
            bound_new_value (fit, &eta,
                             job->group_variances != NULL ? job->group_variances[first + i] : 0,
                             &out[i]);
        }
    }
}

static GArray *
predict (const GfFit *self, const GfTable *table, guint level, gboolean of_median,
         const GfOptions *options, GfProgress *progress, GError **error)
{
  gsize n_rows = gf_table_get_n_rows (table);
  g_autoptr (GfNewRows) rows = gf_new_rows_new (self, table, progress, error);
  g_autoptr (GArray) out = NULL;
  g_autofree double *variances = NULL;
  Job job = { rows };

  if (rows == NULL || !gf_inference_init (&job.inference, self, options, progress, error)
      || !gf_memory_check (2.0 * n_rows * sizeof (GfPrediction) / sizeof (double), error))
    return NULL;
  if (self->random != NULL
      && !(job.group_variances = variances =
               gf_fit_predict_group_variances (self, table, progress, error)))
    return NULL;
  rows->level = level;
  rows->of_median = of_median;
  job.out = out = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (GfPrediction)), n_rows);
  return gf_parallel_for ((n_rows + ROWS_IN_TASK - 1) / ROWS_IN_TASK, run_task, &job, progress,
                          error)
             ? g_steal_pointer (&out)
             : NULL;
}

GArray *
gf_fit_predict (const GfFit *self, const GfTable *table, const GfOptions *options,
                GfProgress *progress, GError **error)
{
  return predict (self, table, 0, FALSE, options, progress, error);
}

GArray *
gf_fit_predict_median (const GfFit *self, const GfTable *table, const GfOptions *options,
                       GfProgress *progress, GError **error)
{
  return predict (self, table, 0, TRUE, options, progress, error);
}

GArray *
gf_fit_predict_level (const GfFit *self, const GfTable *table, guint level,
                      const GfOptions *options, GfProgress *progress, GError **error)
{
  return predict (self, table, level, FALSE, options, progress, error);
}
