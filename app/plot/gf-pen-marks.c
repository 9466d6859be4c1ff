/* Lines, bands, bars, dots, intervals and rules. */
#include "plot/gf-pen.h"

#include <math.h>

/* Steps shorter than this many units cannot be seen, and would only swell a file. */
#define LEAST_STEP 0.4
#define N_BENDS 100

/* Adds items @from to @to of the mark, in either order, to the path. */
static void
trace (GfPen *self, const GfMark *mark, gssize from, gssize to, gboolean second)
{
  gssize step = from <= to ? 1 : -1;

  for (gssize i = from; i != to + step; i += step)
    {
      double x, y;

      gf_frame_place_mark (self->frame, mark, i, second, &x, &y);
      if (i == from || i == to
          || !(fabs (x - self->x) + fabs (y - self->y) < LEAST_STEP * self->unit))
        gf_pen_draw_to (self, x, y);
    }
}

/* A straight guide, such as a line of equality, bends on a logarithmic axis. */
static void
trace_line (GfPen *self, const GfMark *mark)
{
  const GfRuler *rulers = self->frame->rulers;
  double x[N_BENDS], y[N_BENDS];
  GfMark bent = *mark;

  if (mark->n == 2 && (mark->look & GF_LOOK_GUIDE)
      && (rulers[GF_X].axis->logarithmic || rulers[GF_Y].axis->logarithmic))
    {
      for (int i = 0; i < N_BENDS; i++)
        {
          double share = pow (i / (N_BENDS - 1.0), 4);

          x[i] = mark->x[0] + share * (mark->x[1] - mark->x[0]);
          y[i] = mark->y[0] + share * (mark->y[1] - mark->y[0]);
        }
      bent = (GfMark){ GF_MARK_LINE, .n = N_BENDS, .x = x, .y = y };
    }
  trace (self, &bent, 0, (gssize) bent.n - 1, FALSE);
}

static void
paint_band (GfPen *self, const GfMark *mark)
{
  gssize start = 0;

  for (gssize i = 0; i <= (gssize) mark->n; i++)
    if (i == (gssize) mark->n || isnan (mark->x[i]) || isunordered (mark->y[i], mark->y2[i]))
      {
        if (i > start)
          {
            double x, y;

            trace (self, mark, start, i - 1, FALSE);
            if (mark->look & GF_LOOK_HOLLOW)
              gf_pen_lift (self);
            trace (self, mark, i - 1, start, TRUE);
            gf_frame_place_mark (self->frame, mark, start, FALSE, &x, &y);
            if (!(mark->look & GF_LOOK_HOLLOW))
              gf_pen_draw_to (self, x, y);
            gf_pen_lift (self);
          }
        start = i + 1;
      }
  gf_pen_fill (self, mark);
}

/* Leaves a hairline between neighbours, and keeps a bar from vanishing. */
static void
set_edges (const GfPen *self, double *low, double *high, gboolean parted, double line)
{
  double from = MIN (*low, *high), to = MAX (*low, *high);
  double gap = parted && to - from > 4 * self->unit ? self->unit : 0;

  *low = gf_pen_snap (self, from + gap / 2, line);
  *high = gf_pen_snap (self, to - gap / 2, line);
  if (to > from)
    *high = MAX (*high, *low + self->unit);
}

static void
paint_bars (GfPen *self, const GfMark *mark)
{
  const GfBox *box = &self->frame->box;
  double line = mark->look & GF_LOOK_HOLLOW ? gf_pen_get_line_width (self, mark) : 0;
  double beyond = 4 * self->unit;

  for (gsize i = 0; i < mark->n; i++)
    {
      double x, y, x2, y2;

      gf_frame_place_mark (self->frame, mark, i, FALSE, &x, &y);
      gf_frame_place_mark (self->frame, mark, i, TRUE, &x2, &y2);
      if (isnan (x + y + x2 + y2))
        continue;
      set_edges (self, &x, &x2, mark->kind == GF_MARK_BARS, line);
      set_edges (self, &y, &y2, mark->kind == GF_MARK_ROW_BARS, line);
      x = MAX (x, box->x - beyond);
      y = MAX (y, box->y - beyond);
      x2 = MIN (x2, box->x + box->width + beyond);
      y2 = MIN (y2, box->y + box->height + beyond);
      if (x <= x2 && y <= y2)
        cairo_rectangle (self->cr, x, y, x2 - x, y2 - y);
    }
  gf_pen_fill (self, mark);
}

static void
paint_dots (GfPen *self, const GfLayer *layer)
{
  GfSymbol symbol = gf_pen_get_symbol (self, layer, GF_NO_CODE);

  if (!(layer->mark.look & GF_LOOK_CROSSES))
    symbol.radius *= CLAMP (pow (30.0 / layer->mark.n, 0.3), 0.35, 1);
  if (layer->mark.n_lanes > 4)
    symbol.radius *= 0.85;
  for (gsize i = 0; i < layer->mark.n; i++)
    {
      double x, y;

      gf_frame_place_mark (self->frame, &layer->mark, i, FALSE, &x, &y);
      if (gf_box_contains (&self->frame->box, x, y))
        gf_pen_stamp (self, &symbol, x, y);
    }
}

/* Ends an interval at (x, y), reached along (dx, dy): with a cap, or an arrow at the edge. */
static void
trace_end (GfPen *self, double x, double y, double dx, double dy, double cap)
{
  const GfBox *box = &self->frame->box;
  double tip_x = CLAMP (x, box->x, box->x + box->width);
  double tip_y = CLAMP (y, box->y, box->y + box->height);
  gboolean beyond = (x - tip_x) * dx + (y - tip_y) * dy > 0;
  double back = beyond ? 6 * self->unit : 0, side = beyond ? 3.5 * self->unit : cap;

  if (side == 0 || (!beyond && !gf_box_contains (box, x, y))
      || fabs ((x - tip_x) * dy - (y - tip_y) * dx) > 0.5)
    return;
  cairo_move_to (self->cr, tip_x - back * dx - side * dy, tip_y - back * dy + side * dx);
  cairo_line_to (self->cr, tip_x, tip_y);
  cairo_line_to (self->cr, tip_x - back * dx + side * dy, tip_y - back * dy - side * dx);
}

static void
paint_segments (GfPen *self, const GfMark *mark)
{
  double width = gf_pen_get_line_width (self, mark);
  double cap = mark->n <= 40 && mark->n_lanes <= 3 ? 3 * self->unit : 0;

  for (gsize i = 0; i < mark->n; i++)
    {
      double x, y, x2, y2, length;

      gf_frame_place_mark (self->frame, mark, i, FALSE, &x, &y);
      gf_frame_place_mark (self->frame, mark, i, TRUE, &x2, &y2);
      if (x == x2)
        x = x2 = gf_pen_snap (self, x, width);
      if (y == y2)
        y = y2 = gf_pen_snap (self, y, width);
      gf_pen_draw_to (self, x, y);
      gf_pen_draw_to (self, x2, y2);
      gf_pen_lift (self);

      length = hypot (x2 - x, y2 - y);
      if (mark->kind == GF_MARK_INTERVALS && length > 0)
        {
          trace_end (self, x, y, (x - x2) / length, (y - y2) / length, cap);
          trace_end (self, x2, y2, (x2 - x) / length, (y2 - y) / length, cap);
        }
      /* Cairo slows down on a path that crosses itself often. */
      if (i % 32 == 31)
        gf_pen_stroke (self, mark);
    }
  gf_pen_stroke (self, mark);
}

static void
paint_rules (GfPen *self, const GfMark *mark)
{
  const GfBox *box = &self->frame->box;
  gboolean upright = mark->x != NULL;

  for (gsize i = 0; i < mark->n; i++)
    {
      double at = gf_ruler_place (&self->frame->rulers[upright ? GF_X : GF_Y],
                                  (upright ? mark->x : mark->y)[i]);

      at = gf_pen_snap (self, at, gf_pen_get_line_width (self, mark));
      gf_pen_draw_to (self, upright ? at : box->x, upright ? box->y + box->height : at);
      gf_pen_draw_to (self, upright ? at : box->x + box->width, upright ? box->y : at);
      gf_pen_lift (self);
    }
  gf_pen_stroke (self, mark);
}

void
gf_pen_paint_mark (GfPen *self, const GfLayer *layer)
{
  const GfMark *mark = &layer->mark;

  gf_pen_lift (self);
  switch (mark->kind)
    {
    case GF_MARK_LINE:
      trace_line (self, mark);
      gf_pen_stroke (self, mark);
      break;
    case GF_MARK_BAND:
      paint_band (self, mark);
      break;
    case GF_MARK_BARS:
    case GF_MARK_ROW_BARS:
      paint_bars (self, mark);
      break;
    case GF_MARK_DOTS:
      paint_dots (self, layer);
      break;
    case GF_MARK_SEGMENTS:
    case GF_MARK_INTERVALS:
      paint_segments (self, mark);
      break;
    case GF_MARK_RULES:
      paint_rules (self, mark);
      break;
    case GF_MARK_TEXT: /* The layout holds it as labels. */
      break;
    }
}
