#include "plot/gf-pen.h"

#include <math.h>

#define OVERSHOOT 12 /* In units: more than any line is wide. */

/* In line widths, ended by 0. */
static const double dashes[GF_N_SERIES][7] = {
  { 0 },          { 4, 1.6 },     { 1, 1.2 },           { 5, 1.3, 1, 1.3 },
  { 8, 1.8 },     { 2.2, 1.3 },   { 4, 1, 1, 1, 1, 1 }, { 7, 1.3, 2.5, 1.3 },
  { 1, 1, 1, 3 }, { 3, 1, 3, 3 }, { 12, 1.3, 1, 1.3 },  { 3, 3 },
};

/* Regular polygons and stars, sized to look equally heavy. No corners make a circle. */
static const struct
{
  int n_corners;
  double turn; /* Of a whole circle. */
  double size;
  double waist; /* The inner radius of a star, or 0. */
} shapes[] = {
  { 0, 0, 1 },
  { 3, 0, 1.4 },
  { 4, 0.125, 1.24 },
  { 4, 0, 1.3 },
  { 3, 0.5, 1.4 },
  { 5, 0, 1.5, 0.48 },
  { 4, 0.125, 1.65, 0.36 },
  { 3, 0.25, 1.4 },
  { 4, 0, 1.65, 0.36 },
  { 3, 0.75, 1.4 },
  { 5, 0, 1.17 },
  { 6, 0, 1.45, 0.52 },
  [GF_SHAPE_CROSS] = { 4, 0, 1.15, 1e-6 },
};

void
gf_pen_set_rgb (GfPen *self, GfRgb rgb, double alpha)
{
  if (self->theme & GF_THEME_OPAQUE)
    {
      rgb = gf_rgb_mix (gf_palette_get_paper (self->theme), rgb, alpha);
      alpha = 1;
    }
  cairo_set_source_rgba (self->cr, rgb.red, rgb.green, rgb.blue, alpha);
}

double
gf_pen_snap (const GfPen *self, double place, double width)
{
  double pixels = self->layout->style.pixels;

  if (!self->layout->style.on_screen)
    return place;
  return round ((place - width / 2) * pixels) / pixels + width / 2;
}

void
gf_pen_lift (GfPen *self)
{
  self->x = self->y = (double) NAN;
}

/* Sorts in the share of the way from @from to @to at which @edge is crossed, if it is. */
static int
add_crossing (double *shares, int n, double from, double to, double edge)
{
  double share = (edge - from) / (to - from);
  int i = n;

  if ((from < edge) == (to < edge))
    return n;
  for (; i > 0 && shares[i - 1] > share; i--)
    shares[i] = shares[i - 1];
  shares[i] = share;
  return n + 1;
}

void
gf_pen_draw_to (GfPen *self, double x, double y)
{
  const GfBox *box = &self->frame->box;
  double left = box->x - OVERSHOOT * self->unit, right = 2 * box->x + box->width - left;
  double top = box->y - OVERSHOOT * self->unit, bottom = 2 * box->y + box->height - top;
  double shares[4];
  int n = 0;

  if (isnan (x + y))
    {
      gf_pen_lift (self);
      return;
    }
  if (isnan (self->x))
    cairo_new_sub_path (self->cr);
  else
    {
      n = add_crossing (shares, n, self->x, x, left);
      n = add_crossing (shares, n, self->x, x, right);
      n = add_crossing (shares, n, self->y, y, top);
      n = add_crossing (shares, n, self->y, y, bottom);
    }
  for (int i = 0; i < n; i++)
    cairo_line_to (self->cr, CLAMP (self->x + shares[i] * (x - self->x), left, right),
                   CLAMP (self->y + shares[i] * (y - self->y), top, bottom));
  cairo_line_to (self->cr, CLAMP (x, left, right), CLAMP (y, top, bottom));
  self->x = x;
  self->y = y;
}

static gboolean
has_several (guint bits)
{
  return (bits & (bits - 1)) != 0;
}

double
gf_pen_get_line_width (const GfPen *self, const GfMark *mark)
{
  double width = mark->kind == GF_MARK_LINE ? 2 : mark->kind == GF_MARK_INTERVALS ? 1.5 : 1;

  if (mark->look & GF_LOOK_STRONG)
    width += 1;
  else if ((mark->look & GF_LOOK_THIN) || mark->colour == GF_COLOUR_NEUTRAL)
    width = 1;
  return self->unit * (width + (self->theme & GF_THEME_CONTRAST ? 0.5 : 0));
}

static void
set_dash (GfPen *self, const GfMark *mark, double width)
{
  const double *pattern = dashes[0];
  double lengths[G_N_ELEMENTS (dashes[0])];
  int n = 0;

  if (mark->look & (GF_LOOK_DASHED | GF_LOOK_DOTTED))
    pattern = dashes[mark->look & GF_LOOK_DASHED ? 1 : 2];
  else if (mark->kind == GF_MARK_LINE && mark->colour >= GF_COLOUR_SERIES
           && !(mark->look & GF_LOOK_SOLID) && has_several (self->layout->plot->line_series))
    pattern = dashes[mark->colour - GF_COLOUR_SERIES];
  for (; pattern[n] != 0; n++)
    lengths[n] = pattern[n] * MAX (width, 1.4 * self->unit);
  cairo_set_dash (self->cr, lengths, n, 0);
}

void
gf_pen_stroke (GfPen *self, const GfMark *mark)
{
  double width = gf_pen_get_line_width (self, mark);

  if (self->crowded && !(mark->look & (GF_LOOK_FAINT | GF_LOOK_THIN)))
    {
      gf_pen_set_rgb (self, gf_palette_get_paper (self->theme), 0.75);
      cairo_set_line_width (self->cr, width + 1.8 * self->unit);
      cairo_stroke_preserve (self->cr);
    }
  gf_pen_set_rgb (self, gf_palette_get (mark->colour, self->theme),
                  mark->look & GF_LOOK_FAINT ? 0.45 : 1);
  cairo_set_line_width (self->cr, width);
  set_dash (self, mark, width);
  cairo_stroke (self->cr);
  cairo_set_dash (self->cr, NULL, 0, 0);
  gf_pen_lift (self);
}

static double
deepen_for_theme (double alpha, GfTheme theme)
{
  return theme & (GF_THEME_CONTRAST | GF_THEME_DARK) ? MIN (1.2 * alpha, 1) : alpha;
}

/* Opaque, so that grid lines do not show through. */
GfRgb
gf_bar_get_fill (GfColour colour, GfLook look, GfTheme theme)
{
  double usual = colour == GF_COLOUR_DATA ? 0.5 : 0.85;
  double depth = look & GF_LOOK_FAINT ? 0.33 : look & GF_LOOK_STRONG ? 1 : usual;

  return gf_rgb_mix (gf_palette_get_paper (theme), gf_palette_get (colour, theme),
                     deepen_for_theme (depth, theme));
}

void
gf_pen_fill (GfPen *self, const GfMark *mark)
{
  double alpha = mark->look & GF_LOOK_FAINT ? 0.095 : mark->look & GF_LOOK_STRONG ? 0.5 : 0.19;

  if (mark->look & GF_LOOK_HOLLOW)
    {
      gf_pen_stroke (self, mark);
      return;
    }
  if (mark->kind == GF_MARK_BAND && !(mark->look & GF_LOOK_STACKED))
    gf_pen_set_rgb (self, gf_palette_get (mark->colour, self->theme),
                    deepen_for_theme (alpha, self->theme));
  else
    gf_pen_set_rgb (self, gf_bar_get_fill (mark->colour, mark->look, self->theme), 1);
  cairo_fill_preserve (self->cr);

  /* A hairline of paper parts what is stacked, which in grey might run together. */
  if (mark->look & GF_LOOK_STACKED)
    {
      gf_pen_set_rgb (self, gf_palette_get_paper (self->theme), 1);
      cairo_set_line_width (self->cr, self->unit);
      cairo_stroke (self->cr);
    }
  cairo_new_path (self->cr);
  gf_pen_lift (self);
}

GfSymbol
gf_pen_get_symbol (const GfPen *self, const GfLayer *layer, int code)
{
  const GfMark *mark = &layer->mark;
  GfColour colour = code != GF_NO_CODE ? gf_colour_series (code) : mark->colour;
  GfSymbol symbol = { gf_palette_get (colour, self->theme),
                      .radius = self->unit * (mark->look & GF_LOOK_THIN ? 2.5 : 3.8),
                      .alpha = mark->look & GF_LOOK_FAINT ? 0.45 : 1,
                      .hollow = (mark->look & GF_LOOK_HOLLOW) != 0,
                      .rimmed = layer->points == NULL && mark->n <= 100 };

  if (layer->points != NULL)
    symbol.radius *= self->layout->plot->point_size;
  if (mark->look & GF_LOOK_CROSSES)
    return (GfSymbol){ symbol.rgb, GF_SHAPE_CROSS, 4 * self->unit, symbol.alpha, .hollow = TRUE };

  /* Once the colours run out, they return with other shapes. */
  if (code != GF_NO_CODE)
    symbol.shape = (code + code / GF_N_SERIES) % GF_N_SERIES;
  else if (colour >= GF_COLOUR_SERIES && has_several (self->layout->plot->symbol_series))
    symbol.shape = colour - GF_COLOUR_SERIES;
  return symbol;
}

static void
trace_shape (cairo_t *cr, guint shape, double x, double y, double radius)
{
  int n = shapes[shape].n_corners * (shapes[shape].waist > 0 ? 2 : 1);

  cairo_new_sub_path (cr);
  if (n == 0)
    cairo_arc (cr, x, y, radius, 0, 2 * G_PI);
  for (int i = 0; i < n; i++)
    {
      double angle = 2 * G_PI * (shapes[shape].turn + (double) i / n);
      double reach = radius * shapes[shape].size
                     * (shapes[shape].waist > 0 && i % 2 == 1 ? shapes[shape].waist : 1);

      cairo_line_to (cr, x + reach * sin (angle), y - reach * cos (angle));
    }
  cairo_close_path (cr);
}

void
gf_pen_stamp (GfPen *self, const GfSymbol *symbol, double x, double y)
{
  trace_shape (self->cr, symbol->shape, x, y, symbol->radius * (symbol->hollow ? 0.85 : 1));
  if (symbol->rimmed || symbol->outlined)
    {
      gf_pen_set_rgb (self,
                      symbol->outlined ? gf_palette_get (GF_COLOUR_INK, self->theme)
                                       : gf_palette_get_paper (self->theme),
                      1);
      cairo_set_line_width (self->cr, (symbol->outlined ? 2.2 : 1.6) * self->unit);
      cairo_stroke_preserve (self->cr);
      cairo_fill_preserve (self->cr);
    }
  gf_pen_set_rgb (self, symbol->rgb, symbol->alpha);
  cairo_set_line_width (self->cr, 1.25 * self->unit);
  if (symbol->hollow)
    cairo_stroke (self->cr);
  else
    cairo_fill (self->cr);
}
