/* Marks as they are given become marks as they are drawn. */
#include "base/gf-format.h"
#include "plot/gf-plot-private.h"

#include <math.h>

#define BAR_SHARE 0.76
#define MOSAIC_GAPS 0.05 /* Between its columns, all together, as a share of their width. */

/* A copy of @values, or zeros. */
static double *
keep_numbers (GfPlot *self, const double *values, gsize n)
{
  return gf_plot_keep_block (self,
                             values ? g_memdup2 (values, n * sizeof *values) : g_new0 (double, n));
}

static double
find_least_gap (const double *centres, gsize n)
{
  double least = HUGE_VAL;

  for (gsize i = 1; i < n; i++)
    if (fabs (centres[i] - centres[i - 1]) > 0)
      least = MIN (least, fabs (centres[i] - centres[i - 1]));
  return isfinite (least) ? least : 1;
}

/* Turns the centres of bars, or their edges, into the edges of their lane. */
static void
set_bar_edges (GfPlot *self, const GfMark *mark, const double **starts, const double **ends)
{
  double *from = keep_numbers (self, *starts, mark->n);
  double *to = keep_numbers (self, *ends, mark->n);
  double width = mark->width > 0 ? mark->width : BAR_SHARE * find_least_gap (from, mark->n);

  for (gsize i = 0; i < mark->n; i++)
    {
      double start = *ends != NULL ? from[i] : from[i] - width / 2;
      double lane = (*ends != NULL ? to[i] - from[i] : width) / MAX (mark->n_lanes, 1);

      from[i] = start + mark->lane * lane;
      to[i] = from[i] + lane;
    }
  *starts = from;
  *ends = to;
}

static void
keep_coordinates (GfPlot *self, GfMark *mark)
{
  gboolean joins = mark->kind == GF_MARK_SEGMENTS || mark->kind == GF_MARK_INTERVALS;
  gsize n = mark->n;

  if (mark->kind == GF_MARK_BARS)
    set_bar_edges (self, mark, &mark->x, &mark->x2);
  else if (mark->x != NULL)
    {
      mark->x = keep_numbers (self, mark->x, n);
      if (mark->x2 != NULL || mark->kind == GF_MARK_ROW_BARS)
        mark->x2 = keep_numbers (self, mark->x2, n);
      else if (joins)
        mark->x2 = mark->x;
    }

  if (mark->kind == GF_MARK_ROW_BARS)
    set_bar_edges (self, mark, &mark->y, &mark->y2);
  else if (mark->y != NULL)
    {
      mark->y = keep_numbers (self, mark->y, n);
      if (mark->y2 != NULL || mark->kind == GF_MARK_BARS || mark->kind == GF_MARK_BAND)
        mark->y2 = keep_numbers (self, mark->y2, n);
      else if (joins)
        mark->y2 = mark->y;
    }
}

static const GfMark *
find_mark_beneath (const GfPlot *self, const GfLayer *layer)
{
  for (const GfLayer *other = layer; other-- != (const GfLayer *) self->layers->data;)
    if (other->panel == layer->panel && (other->mark.look & GF_LOOK_STACKED)
        && other->mark.kind == layer->mark.kind && other->mark.lane == layer->mark.lane
        && other->mark.n == layer->mark.n)
      return &other->mark;
  return NULL;
}

/* A missing height adds nothing, so that what rests on it keeps its place. */
static void
stack (GfPlot *self, GfLayer *layer)
{
  const GfMark *beneath = find_mark_beneath (self, layer);
  GfMark *mark = &layer->mark;
  gboolean lying = mark->kind == GF_MARK_ROW_BARS;
  const double *heights = lying ? mark->x : mark->y;
  const double *feet = beneath == NULL ? NULL : lying ? beneath->x : beneath->y;
  double *tops = keep_numbers (self, feet, mark->n);

  for (gsize i = 0; i < mark->n; i++)
    tops[i] += isnan (heights[i]) ? 0 : heights[i];
  *(lying ? &mark->x : &mark->y) = tops;
  *(lying ? &mark->x2 : &mark->y2) = keep_numbers (self, feet, mark->n);
  mark->look |= GF_LOOK_CENTRED;
}

/* Puts a corner between each two items, with the later one's value if @ahead. */
static const double *
add_corners (GfPlot *self, const double *values, gsize n, gboolean ahead)
{
  double *corners = values != NULL ? keep_numbers (self, NULL, 2 * n - 1) : NULL;

  for (gsize i = 0; values != NULL && i < 2 * n - 1; i++)
    corners[i] = values[(i + ahead) / 2];
  return corners;
}

static void
make_steps (GfPlot *self, GfMark *mark)
{
  mark->x = add_corners (self, mark->x, mark->n, TRUE);
  mark->y = add_corners (self, mark->y, mark->n, FALSE);
  mark->y2 = add_corners (self, mark->y2, mark->n, FALSE);
  mark->x2 = NULL;
  mark->texts = NULL;
  mark->n = 2 * mark->n - 1;
}

void
gf_plot_add (GfPlot *self, const GfMark *mark)
{
  GfLayer *layer;

  if (mark->n == 0)
    return;
  g_return_if_fail (mark->kind == GF_MARK_RULES ? mark->x || mark->y : mark->x && mark->y);

  layer = gf_plot_append_layer (self, mark);
  keep_coordinates (self, &layer->mark);
  layer->mark.texts = gf_plot_keep_texts (self, mark->texts, mark->n);
  if (mark->look & GF_LOOK_STACKED)
    stack (self, layer);
  else if (mark->look & GF_LOOK_STEPS)
    make_steps (self, &layer->mark);

  mark = &layer->mark;
  gf_extent_add (&layer->extents[GF_X], mark->x, mark->n);
  gf_extent_add (&layer->extents[GF_X], mark->x2, mark->n);
  gf_extent_add (&layer->extents[GF_Y], mark->y, mark->n);
  gf_extent_add (&layer->extents[GF_Y], mark->y2, mark->n);

  if (mark->kind == GF_MARK_LINE)
    self->line_series |= gf_colour_get_series_bit (mark->colour);
  else if (mark->kind == GF_MARK_DOTS && !(mark->look & GF_LOOK_CROSSES))
    self->symbol_series |= gf_colour_get_series_bit (mark->colour);
}

void
gf_plot_add_rule (GfPlot *self, GfDirection direction, double value, GfColour colour, GfLook look,
                  const char *text)
{
  gf_plot_add (self, &(GfMark){ GF_MARK_RULES, colour, .n = 1, .look = look,
                                .x = direction == GF_X ? &value : NULL,
                                .y = direction == GF_Y ? &value : NULL,
                                .texts = text != NULL ? &text : NULL });
}

void
gf_plot_add_mosaic (GfPlot *self, const GfAxis *x, const GfAxis *y, const double *counts,
                    const GfColour *colours)
{
  gsize n = x->n_names;
  g_autofree double *totals = g_new0 (double, 5 * n);
  g_autofree GfText *numbers = g_new (GfText, n);
  g_autofree const char **texts = g_new (const char *, n);
  double *left = totals + n, *right = left + n, *middles = right + n, *shares = middles + n;
  double all = 0;

  g_return_if_fail (n > 0);

  for (gsize i = 0; i < n * y->n_names; i++)
    {
      totals[i / y->n_names] += counts[i];
      all += counts[i];
    }
  for (gsize i = 0; i < n; i++)
    {
      left[i] = (i > 0 ? right[i - 1] : 0) + MOSAIC_GAPS / n;
      right[i] = left[i] + (all > 0 ? totals[i] / all : 1.0 / n);
      middles[i] = (left[i] + right[i]) / 2;
    }
  gf_plot_set_axis (self, GF_X,
                    &(GfAxis){ x->label, GF_SCALE_CATEGORY, x->names, x->n_names, 0, right[n - 1],
                               .places = middles });
  gf_plot_set_axis (self, GF_Y, &(GfAxis){ NULL, GF_SCALE_PERCENT, .to = 1, .fixed = TRUE });
  gf_plot_set_legend_title (self, y->label);

  for (guint level = 0; level < y->n_names; level++)
    {
      for (gsize i = 0; i < n; i++)
        {
          shares[i] = counts[i * y->n_names + level] / totals[i];
          numbers[i] = gf_format_count (counts[i * y->n_names + level]);
          texts[i] = numbers[i].text;
        }
      gf_plot_add (self,
                   &(GfMark){ GF_MARK_BARS, colours ? colours[level] : gf_colour_series (level),
                              y->names[level], n, left, shares, right, .look = GF_LOOK_STACKED,
                              .texts = texts });
    }
}
