/* The response's histogram under each fitted distribution, for models with no predictors. */
#include "view/gf-curves-private.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_BINS 60
#define CURVE_POINTS 200
#define MOST_OUTCOMES 100

typedef struct
{
  gsize n;
  double start, width;
  gboolean whole; /* Each bin is centred on one or more whole numbers. */
  double total;
} Bins;

/* The next of 1, 2, 5, 10 ... */
static double
round_width (double width)
{
  double unit = pow (10, floor (log10 (width)));

  return unit * (width <= unit ? 1 : width <= 2 * unit ? 2 : width <= 5 * unit ? 5 : 10);
}

static Bins
choose_bins (const GfCurveFigure *scene)
{
  const GfResponse *response = gf_fit_get_response (scene->first);
  double least = HUGE_VAL, most = -HUGE_VAL;
  double wanted = fmin (2.5 * cbrt (response->n) + 4, MOST_BINS);
  Bins bins = { .whole = TRUE, .total = response->n };

  for (gsize i = 0; i < response->n_rows; i++)
    {
      double y = gf_curve_figure_get_response (scene, i);

      least = MIN (least, y);
      most = MAX (most, y);
      bins.whole &= y == floor (y);
    }
  bins.width = most > least ? round_width ((most - least) / wanted / 1.4) : 1;
  if (bins.whole)
    bins.width = most - least < 30 ? 1 : fmax (bins.width, 1);
  bins.start = floor (least / bins.width) * bins.width - (bins.whole ? 0.5 : 0);
  bins.n = (gsize) fmax (ceil ((most - bins.start) / bins.width), 1);
  return bins;
}

/* Rows differ in their fitted distribution through trials, weights, offsets and groups. */
static GArray *
list_outcomes (const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);
  GArray *outcomes = g_array_new (FALSE, FALSE, sizeof (GfOutcome));
  gsize n = (gsize) fmin (response->n, MOST_OUTCOMES), row = 0;
  double passed = gf_response_get_freq (response, 0);

  for (gsize i = 0; i < n; i++)
    {
      GfOutcome outcome;

      while (passed < (i + 0.5) * response->n / n && row + 1 < response->n_rows)
        passed += response->freq != NULL ? response->freq[++row] : (row++, 1);
      outcome = gf_fit_get_outcome (fit, row);
      g_array_append_val (outcomes, outcome);
    }
  return outcomes;
}

/* At @x as it is drawn, averaged over the rows: the density, or for a count the lower tail. */
static double
evaluate (const GfCurveFigure *scene, const GfFit *fit, const GArray *outcomes, double x)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  double slope = 1, y = scene->untransform ? gf_expr_apply (spec->response->expr, x, &slope) : x;
  double sum = 0;

  for (guint i = 0; i < outcomes->len; i++)
    {
      const GfOutcome *outcome = &g_array_index (outcomes, GfOutcome, i);
      double size = gf_family_has (spec->family, GF_TRAIT_BINOMIAL) ? outcome->size : 1;

      if (!gf_family_has (spec->family, GF_TRAIT_DISCRETE))
        sum += exp (spec->family->log_density (y, outcome)) * fabs (slope);
      else if (y >= 0)
        sum += spec->family->tail (floor (y * size + 1e-9) / size, outcome, GF_TAIL_LOWER);
    }
  return sum / outcomes->len;
}

/* Draws the number of rows that the model expects in a bin, and returns the greatest. */
static double
draw_distribution (GfPlot *plot, const GfCurveFigure *scene, const GfViewModel *model,
                   const Bins *bins)
{
  const GfFamily *family = gf_fit_get_spec (model->fit)->family;
  gboolean discrete = gf_family_has (family, GF_TRAIT_DISCRETE);
  g_autoptr (GArray) outcomes = list_outcomes (model->fit);
  g_autofree char *label = gf_curve_figure_dup_label (scene, model);
  gsize n = discrete ? bins->n : CURVE_POINTS;
  g_autofree double *x = g_new (double, 2 * n);
  double *y = x + n, step = bins->width * bins->n / n, below = 0, peak = 0;
  GfMark mark = { GF_MARK_LINE,
                  gf_colour_series (model->slot),
                  label != NULL ? label : _ (family->title),
                  n,
                  x,
                  y,
                  .look = GF_LOOK_GUIDE | (discrete ? GF_LOOK_THIN : 0) };

  if (discrete)
    below = evaluate (scene, model->fit, outcomes, bins->start - step * 1e-6);
  for (gsize i = 0; i < n; i++)
    {
      double value;

      x[i] = bins->start + (i + 0.5) * step;
      value = evaluate (scene, model->fit, outcomes, discrete ? x[i] + step / 2 : x[i]);
      y[i] = bins->total * (discrete ? value - below : value * bins->width);
      below = value;
      peak = fmax (peak, y[i]);
    }
  if (n > 2)
    gf_plot_add (plot, &mark);
  mark.kind = GF_MARK_DOTS;
  if (discrete)
    gf_plot_add (plot, &mark);
  return peak;
}

/* A bin holds its upper edge, and the first its lower one too. Returns the greatest count. */
static double
draw_bars (GfPlot *plot, const GfCurveFigure *scene, const Bins *bins)
{
  const GfResponse *response = gf_fit_get_response (scene->first);
  g_autofree double *edges = g_new0 (double, 2 * bins->n + 1);
  double *counts = edges + bins->n + 1, tallest = 0;

  for (gsize i = 0; i <= bins->n; i++)
    edges[i] = bins->start + i * bins->width;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      double place =
          ceil ((gf_curve_figure_get_response (scene, i) - bins->start) / bins->width - 1e-9);
      gsize bin = (gsize) CLAMP (place - 1, 0, bins->n - 1.0);

      counts[bin] += gf_response_get_freq (response, i);
      tallest = MAX (tallest, counts[bin]);
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_BARS, GF_COLOUR_NEUTRAL, _ ("Observed"), bins->n, edges,
                                counts, edges + 1, .look = GF_LOOK_FAINT });
  return tallest;
}

GfPlot *
gf_curve_figure_draw_histogram (const GfCurveFigure *self, const char *id)
{
  const char *event = gf_fit_get_response (self->first)->event;
  /* Translators: an axis title; a column, and the level of it that counts as the event. */
  g_autofree char *label =
      event != NULL
          /* Translators: the response, and the level that counts as the event. */
          ? g_strdup_printf (_ ("1 where %s is %s, else 0"),
                             gf_model_get_response_name (self->first), event)
          : g_strdup (self->response_title);
  g_autofree char *description =
      g_strdup_printf (_ ("A histogram of %s, with the fitted distribution drawn over it."),
                       gf_model_get_response_name (self->first));
  GfPlot *plot = gf_plot_new (
      id, self->models->len == 1 ? _ ("Fitted distribution") : _ ("Fitted distributions"),
      description);
  Bins bins = choose_bins (self);
  double tallest = draw_bars (plot, self, &bins), peak = tallest;

  for (guint i = 0; i < self->models->len; i++)
    {
      const GfViewModel *model = self->models->pdata[i];

      if (gf_family_has (gf_fit_get_spec (model->fit)->family, GF_TRAIT_LIKELIHOOD)
          && !gf_fit_is (model->fit, GF_FIT_PERFECT))
        peak = fmax (peak, draw_distribution (plot, self, model, &bins));
    }
  gf_plot_set_caption (plot, _ ("If the family suits the data, its curve follows the tops of the "
                                "bars."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ label, bins.whole ? GF_SCALE_WHOLE : GF_SCALE_NUMBER });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Observations"), .to = fmin (peak, 1.5 * tallest) });
  return plot;
}
