#include "plot/gf-pen.h"

#include <math.h>

/* Points that a plot paints one by one; more would swell a vector file past a megabyte. */
#define MOST_SYMBOLS 3000
#define CROWD 1500
#define TICK_LENGTH 4 /* In units. */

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

/* At each tick, a line from @from to @to across its axis. */
static void
trace_ticks (GfPen *pen, GfDirection direction, double from, double to)
{
  const GArray *ticks = pen->frame->ticks[direction];

  for (guint i = 0; i < ticks->len; i++)
    {
      double at =
          gf_ruler_place (&pen->frame->rulers[direction], g_array_index (ticks, GfTick, i).value);

      if (at == pen->frame->rulers[direction].start)
        at += (direction == GF_X ? -0.5 : 0.5) * get_hairline (pen);
      at = gf_pen_snap (pen, at, get_hairline (pen));
      cairo_move_to (pen->cr, direction == GF_X ? at : from, direction == GF_X ? from : at);
      cairo_line_to (pen->cr, direction == GF_X ? at : to, direction == GF_X ? to : at);
    }
}

/* Lines at the ticks of numbers, and stripes that hold each category's lanes together. */
static void
paint_grid (GfPen *pen, gboolean laned)
{
  const GfRuler *rows = &pen->frame->rulers[GF_Y];
  const GfBox *box = &pen->frame->box;

  if (rows->axis->scale == GF_SCALE_CATEGORY && laned)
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
  else
    trace_ticks (pen, GF_Y, box->x, box->x + box->width);
  if (pen->frame->rulers[GF_X].axis->scale != GF_SCALE_CATEGORY)
    trace_ticks (pen, GF_X, box->y, box->y + box->height);
  stroke_ink (pen, 0.08);
}

static void
paint_axes (GfPen *pen)
{
  const GfBox *box = &pen->frame->box;
  double half = get_hairline (pen) / 2, bottom = box->y + box->height;

  cairo_move_to (pen->cr, box->x - half,
                 pen->frame->rulers[GF_Y].axis->hidden
                         && pen->frame->rulers[GF_Y].axis->label == NULL
                     ? bottom + half
                     : box->y);
  cairo_line_to (pen->cr, box->x - half, bottom + half);
  cairo_line_to (pen->cr, box->x + box->width, bottom + half);
  trace_ticks (pen, GF_X, bottom, bottom + TICK_LENGTH * pen->unit);
  trace_ticks (pen, GF_Y, box->x - TICK_LENGTH * pen->unit, box->x);
  stroke_ink (pen, pen->layout->style.on_screen ? 0.45 : 0.75);
}

static void
paint_frame (GfPen *pen, const GfRowSet *selected)
{
  const GfPlot *plot = pen->layout->plot;
  const GfFrame *frame = pen->frame;
  const GfLayer *layer = NULL;
  gsize n_points = 0, n_clouds = 0, most;
  gboolean laned = FALSE;

  while ((layer = gf_plot_next_layer (plot, frame->panel, layer)) != NULL)
    {
      n_clouds += layer->points != NULL;
      laned |= layer->mark.n_lanes > 1;
    }
  most = MOST_SYMBOLS / MAX (n_clouds * pen->layout->frames->len, 1);
  if (pen->layout->style.on_screen)
    most = MAX (most, MOST_SYMBOLS / 3);
  paint_grid (pen, laned);

  cairo_save (pen->cr);
  cairo_rectangle (pen->cr, frame->box.x, frame->box.y, frame->box.width, frame->box.height);
  cairo_clip (pen->cr);
  while ((layer = gf_plot_next_layer (plot, frame->panel, layer)) != NULL)
    if (layer->points != NULL)
      {
        gf_pen_paint_points (pen, layer, most, NULL);
        n_points += layer->mark.n;
        pen->crowded = n_points > CROWD;
      }
    else
      gf_pen_paint_mark (pen, layer);
  while (selected != NULL && (layer = gf_plot_next_layer (plot, frame->panel, layer)) != NULL)
    if (layer->points != NULL)
      gf_pen_paint_points (pen, layer, most, selected);
  pen->crowded = FALSE;
  cairo_restore (pen->cr);
  paint_axes (pen);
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

  if (self->style.on_screen)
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
