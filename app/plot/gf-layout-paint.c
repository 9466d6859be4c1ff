#include "plot/gf-pen.h"

#include <math.h>

/* Points that a plot paints one by one; more would swell a vector file past a megabyte. */
#define MOST_SYMBOLS 3000
#define CROWD 1000

/* In units. */
#define TICK_LENGTH 4
#define GAP_WIDTH 5 /* Of the break in an axis. */
#define SYMBOL_REACH 6

/* The order of painting. */
typedef enum
{
  DEPTH_SHADING,
  DEPTH_LINES,
  DEPTH_POINTS,
  DEPTH_LINES_OVER_CROWD,
  DEPTH_INTERVALS,
  DEPTH_DOTS,
  N_DEPTHS,
} Depth;

static double
get_hairline (const GfPen *pen)
{
  return pen->layout->style.on_screen ? MAX (round (pen->unit), 1) : 0.7 * pen->unit;
}

static void
stroke_ink (GfPen *pen, double strength)
{
  GfRgb ink = gf_palette_get (GF_COLOUR_INK, pen->theme);

  if (pen->theme & GF_THEME_CONTRAST)
    strength = MIN (2.2 * strength, 1);
  gf_pen_set_rgb (pen, gf_rgb_mix (gf_palette_get_paper (pen->theme), ink, strength), 1);
  cairo_set_line_width (pen->cr, get_hairline (pen));
  cairo_stroke (pen->cr);
}

/* At @value, a line from @from to @to across its axis. */
static void
trace_tick (GfPen *pen, GfDirection direction, double value, double from, double to)
{
  double at = gf_ruler_place (&pen->frame->rulers[direction], value);

  if (fabs (at - pen->frame->rulers[direction].start) < 1e-6)
    at += (direction == GF_X ? -0.5 : 0.5) * get_hairline (pen);
  at = gf_pen_snap (pen, at, get_hairline (pen));
  cairo_move_to (pen->cr, direction == GF_X ? at : from, direction == GF_X ? from : at);
  cairo_line_to (pen->cr, direction == GF_X ? at : to, direction == GF_X ? to : at);
}

static void
trace_ticks (GfPen *pen, GfDirection direction, double from, double to)
{
  const GArray *ticks = pen->frame->ticks[direction];

  for (guint i = 0; i < ticks->len; i++)
    trace_tick (pen, direction, g_array_index (ticks, GfTick, i).value, from, to);
}

/* Lines at the ticks of numbers, and stripes that hold each category's lanes together. */
static void
paint_grid (GfPen *pen, gboolean laned)
{
  const gboolean *gridless = pen->layout->plot->gridless;
  const GfRuler *rows = &pen->frame->rulers[GF_Y];
  const GfBox *box = &pen->frame->box;

  if (rows->axis->scale == GF_SCALE_CATEGORY && laned && !gridless[GF_Y])
    {
      for (guint i = 0; i < rows->axis->n_names; i += 2)
        {
          double top = MAX (gf_ruler_place (rows, i - 0.5), box->y);
          double bottom = MIN (gf_ruler_place (rows, i + 0.5), box->y + box->height);

          if (top < bottom)
            cairo_rectangle (pen->cr, box->x, top, box->width, bottom - top);
        }
      gf_pen_set_rgb (pen, gf_palette_get (GF_COLOUR_INK, pen->theme), 0.045);
      cairo_fill (pen->cr);
    }
  else if (!gridless[GF_Y])
    trace_ticks (pen, GF_Y, box->x, box->x + box->width);
  if (pen->frame->rulers[GF_X].axis->scale != GF_SCALE_CATEGORY && !gridless[GF_X])
    trace_ticks (pen, GF_X, box->y, box->y + box->height);
  stroke_ink (pen, 0.08);
}

/* Draws the axis's line on to @end, past two slashes where it is broken. It lies at @across. */
static void
trace_axis (GfPen *pen, GfDirection direction, double across, double end)
{
  /* Along the axis and across it, in half widths of the gap; and whether a line leads there. */
  static const double slashes[][3] = { { -1, 0, 1 },    { -1.6, 1.6, 0 }, { -0.4, -1.6, 1 },
                                       { 0.4, 1.6, 0 }, { 1.6, -1.6, 1 }, { 1, 0, 0 } };
  double gap = gf_ruler_place_gap (&pen->frame->rulers[direction]);
  double half = GAP_WIDTH * pen->unit / 2;

  for (gsize i = 0; !isnan (gap) && i < G_N_ELEMENTS (slashes); i++)
    {
      double along = gap + half * slashes[i][0], aside = across + half * slashes[i][1];

      if (slashes[i][2] == 0)
        cairo_new_sub_path (pen->cr);
      cairo_line_to (pen->cr, direction == GF_X ? along : aside, direction == GF_X ? aside : along);
    }
  cairo_line_to (pen->cr, direction == GF_X ? end : across, direction == GF_X ? across : end);
}

static void
paint_axes (GfPen *pen)
{
  const GfBox *box = &pen->frame->box;
  const GfAxis *upright = pen->frame->rulers[GF_Y].axis;
  double half = get_hairline (pen) / 2, bottom = box->y + box->height;
  gboolean bare = pen->layout->style.thumbnail;

  cairo_move_to (pen->cr, box->x - half,
                 upright->hidden && upright->label == NULL ? bottom + half : box->y);
  trace_axis (pen, GF_Y, box->x - half, bottom + half);
  trace_axis (pen, GF_X, bottom + half, box->x + box->width);
  for (GfDirection d = GF_X; d <= GF_Y && !bare; d++)
    {
      g_autoptr (GArray) minor = gf_ruler_list_minor_ticks (&pen->frame->rulers[d], 2 * pen->unit);
      double from = d == GF_X ? bottom : box->x;
      double length = (d == GF_X ? TICK_LENGTH : -TICK_LENGTH) * pen->unit;

      trace_ticks (pen, d, from, from + length);
      for (guint i = 0; i < minor->len; i++)
        trace_tick (pen, d, g_array_index (minor, double, i), from, from + 0.6 * length);
    }
  stroke_ink (pen, pen->layout->style.on_screen ? 0.45 : 0.75);
}

/* Keeps marks within @reach of the frame, and out of the gap of a broken axis. */
static void
clip_to_frame (GfPen *pen, double reach)
{
  const GfBox *frame = &pen->frame->box;
  GfBox box = { frame->x - reach, frame->y - reach, frame->width + 2 * reach,
                frame->height + 2 * reach };
  double x = gf_ruler_place_gap (&pen->frame->rulers[GF_X]);
  double y = gf_ruler_place_gap (&pen->frame->rulers[GF_Y]);
  double width = GAP_WIDTH * pen->unit;

  cairo_rectangle (pen->cr, box.x, box.y, box.width, box.height);
  if (!isnan (x))
    cairo_rectangle (pen->cr, x - width / 2, box.y, width, box.height);
  if (!isnan (y))
    cairo_rectangle (pen->cr, box.x, y - width / 2, box.width, width);
  cairo_set_fill_rule (pen->cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_clip (pen->cr);
  cairo_set_fill_rule (pen->cr, CAIRO_FILL_RULE_WINDING);
}

/* Curves would hide points that can be told apart, and be hidden by a crowd. */
static Depth
get_depth (const GfPen *pen, const GfLayer *layer, gboolean crowded)
{
  const GfMark *mark = &layer->mark;

  if (mark->kind == GF_MARK_DOTS)
    return layer->points != NULL ? DEPTH_POINTS : DEPTH_DOTS;
  if (mark->kind == GF_MARK_INTERVALS)
    return DEPTH_INTERVALS;
  if ((mark->kind == GF_MARK_BAND || gf_mark_is_bars (mark)) && !(mark->look & GF_LOOK_HOLLOW))
    return crowded && mark->kind == GF_MARK_BAND && !(pen->theme & GF_THEME_OPAQUE)
               ? DEPTH_LINES_OVER_CROWD
               : DEPTH_SHADING;
  return crowded ? DEPTH_LINES_OVER_CROWD : DEPTH_LINES;
}

/* Where nothing is transparent, bands cover each other, so their edges are drawn over them all. */
static void
paint_band_edges (GfPen *pen)
{
  const GfLayer *layer = NULL;

  while ((layer = gf_plot_next_layer (pen->layout->plot, pen->frame->panel, layer)) != NULL)
    if (layer->mark.kind == GF_MARK_BAND && layer->mark.colour >= GF_COLOUR_SERIES
        && !(layer->mark.look & GF_LOOK_STACKED))
      {
        GfLayer edges = *layer;

        edges.mark.look = GF_LOOK_HOLLOW | GF_LOOK_FAINT;
        gf_pen_paint_mark (pen, &edges);
      }
}

static void
paint_depth (GfPen *pen, Depth depth, gboolean crowded, gsize most, const GfRowSet *selected)
{
  const GfLayer *layer = NULL;

  cairo_save (pen->cr);
  /* A symbol on the very edge is whole. */
  clip_to_frame (pen, depth == DEPTH_POINTS || depth == DEPTH_DOTS ? SYMBOL_REACH * pen->unit : 0);
  pen->crowded = crowded && depth > DEPTH_POINTS;
  while ((layer = gf_plot_next_layer (pen->layout->plot, pen->frame->panel, layer)) != NULL)
    if (get_depth (pen, layer, crowded) != depth)
      continue;
    else if (layer->points != NULL)
      gf_pen_paint_points (pen, layer, most, selected);
    else
      gf_pen_paint_mark (pen, layer);
  if (depth == DEPTH_SHADING && (pen->theme & GF_THEME_OPAQUE))
    paint_band_edges (pen);
  pen->crowded = FALSE;
  cairo_restore (pen->cr);
}

/* Of the grid alone: data are never covered. */
static void
clear_behind_legend (GfPen *pen)
{
  const GfBox *box = &pen->layout->backing;

  if (box->width == 0 || !gf_box_contains (&pen->frame->box, box->x + box->width / 2, box->y))
    return;
  cairo_rectangle (pen->cr, box->x, box->y, box->width, box->height);
  gf_pen_set_rgb (pen, gf_palette_get_paper (pen->theme), 1);
  cairo_fill (pen->cr);
}

static void
paint_frame (GfPen *pen, const GfRowSet *selected)
{
  const GfLayer *layer = NULL;
  gsize n_points = 0, n_clouds = 0, most;
  gboolean laned = FALSE, crowded;

  while ((layer = gf_plot_next_layer (pen->layout->plot, pen->frame->panel, layer)) != NULL)
    {
      n_clouds += layer->points != NULL;
      n_points += layer->points != NULL ? layer->mark.n : 0;
      laned |= layer->mark.n_lanes > 1;
    }
  most = MOST_SYMBOLS / MAX (n_clouds * pen->layout->frames->len, 1);
  if (pen->layout->style.on_screen)
    most = MAX (most, MOST_SYMBOLS / 3);
  crowded = n_points > MIN (CROWD, most * n_clouds);

  paint_grid (pen, laned);
  clear_behind_legend (pen);
  for (Depth depth = 0; depth < N_DEPTHS; depth++)
    {
      if (depth == DEPTH_POINTS)
        paint_axes (pen);
      paint_depth (pen, depth, crowded, most, NULL);
    }
  if (selected != NULL)
    paint_depth (pen, DEPTH_POINTS, crowded, most, selected);
}

static void
paint_key (GfPen *pen, const GfLegendKey *key)
{
  const GfBox *box = &key->box;
  double middle = box->y + box->height / 2;

  if (key->line != NULL)
    middle = gf_pen_snap (pen, middle, gf_pen_get_line_width (pen, &key->line->mark));
  if (key->fill != NULL)
    {
      cairo_rectangle (pen->cr, gf_pen_snap (pen, box->x, 0), gf_pen_snap (pen, box->y, 0),
                       gf_pen_snap (pen, box->width, 0), gf_pen_snap (pen, box->height, 0));
      gf_pen_fill (pen, &key->fill->mark);
    }
  if (key->line != NULL)
    {
      cairo_move_to (pen->cr, box->x, middle);
      cairo_rel_line_to (pen->cr, box->width, 0);
      gf_pen_stroke (pen, &key->line->mark);
    }
  if (key->symbol != NULL)
    {
      GfSymbol symbol = gf_pen_get_symbol (pen, key->symbol, key->code);

      symbol.radius *= 0.9;
      gf_pen_stamp (pen, &symbol, box->x + box->width / 2, middle);
    }
}

static void
paint_ramp (GfPen *pen, const GfBox *box)
{
  const int n_steps = 20;
  cairo_pattern_t *ramp = cairo_pattern_create_linear (box->x, 0, box->x + box->width, 0);

  for (int i = 0; i <= n_steps; i++)
    {
      GfRgb rgb = gf_palette_get_ramp ((double) i / n_steps, pen->theme);

      cairo_pattern_add_color_stop_rgb (ramp, (double) i / n_steps, rgb.red, rgb.green, rgb.blue);
    }
  cairo_set_source (pen->cr, ramp);
  cairo_rectangle (pen->cr, box->x, box->y, box->width, box->height);
  cairo_fill (pen->cr);
  cairo_pattern_destroy (ramp);
}

void
gf_layout_paint (const GfLayout *self, cairo_t *cr, const GfRowSet *selected)
{
  g_autoptr (PangoLayout) lettering = gf_lettering_new (&self->style);
  GfPen pen = { cr, self, self->style.theme, self->style.em / 13 };

  if (self->style.on_screen && !self->style.thumbnail)
    pen.unit = MAX (round (2 * pen.unit) / 2, 1);
  cairo_save (cr);
  cairo_new_path (cr);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_BUTT);
  for (guint i = 0; i < self->frames->len; i++)
    {
      pen.frame = &g_array_index (self->frames, GfFrame, i);
      paint_frame (&pen, selected);
    }
  for (guint i = 0; i < self->keys->len; i++)
    paint_key (&pen, &g_array_index (self->keys, GfLegendKey, i));
  if (self->ramp.width > 0)
    paint_ramp (&pen, &self->ramp);
  for (guint i = 0; i < self->labels->len; i++)
    gf_label_paint (&g_array_index (self->labels, GfLabel, i), lettering, &self->style, cr);
  cairo_restore (cr);
}
