/* What the parts of the figure of fitted curves share. */
#pragma once

#include "assess/effects/gf-effect-terms.h"
#include "base/gf-subsample.h"
#include "model/fit/gf-dependence.h"
#include "plot/gf-plot.h"
#include "view/gf-curves.h"

typedef struct
{
  const GfViewContext *context;
  const GfViewModel *all;
  guint n_all;
  GPtrArray *models; /* The GfViewModel that are drawn. */
  const GfFit *first;

  /* The models transform the response in different ways, so all is drawn on its original scale. */
  gboolean untransform;
  GfValues response;
  char *response_title;

  GArray *predictors;        /* GfPredictor */
  double *held;              /* A typical value for each. */
  const GfGridColumns *grid; /* Of the first model, */
  GfEffectTerm lead;         /* and its term that matters most. */
  const GfPredictor *along, *by;
  GfLevelRows *along_levels, *by_levels; /* NULL unless the predictor is taken as levels. */

  gboolean confidence, prediction, null_line, segments, group_lines, log_axis;
  const char *replicates; /* How they are shown: "points", "sd" or "se"; NULL without any. */
  const GfGroups *groups; /* With group lines: the groups, and which are drawn. */
  GfSubsample drawn_groups;
} GfCurveFigure;

/* The observed response at a position of the sample, as it is drawn. */
static inline double
gf_curve_figure_get_response (const GfCurveFigure *self, gsize position)
{
  const double *values = g_bytes_get_data (self->response.bytes, NULL);

  return values[self->response.by_row
                    ? gf_sample_get_row (gf_fit_get_sample (self->first), position)
                    : position];
}

/* Whether the predictor at this @index stays at one of its levels all over the figure. */
static inline gboolean
gf_curve_figure_holds_level (const GfCurveFigure *self, guint index)
{
  const GfPredictor *predictor = &g_array_index (self->predictors, GfPredictor, index);

  return predictor->as_levels && predictor != self->along && predictor != self->by;
}

/* NULL if it is the only model. */
char *gf_curve_figure_dup_label (const GfCurveFigure *self, const GfViewModel *model);

GfPlot *gf_curve_figure_draw_curves (const GfCurveFigure *self, const char *id, GError **error);
GfPlot *gf_curve_figure_draw_histogram (const GfCurveFigure *self, const char *id);
