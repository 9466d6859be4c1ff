/* How marks look: colours, dashes and symbols, and paths that stay within Cairo's range. */
#pragma once

#include "plot/gf-layout-private.h"

typedef struct
{
  cairo_t *cr;
  const GfLayout *layout;
  GfTheme theme;
  double unit;          /* A pixel at the usual size of text; widths grow with the font. */
  const GfFrame *frame; /* That is being painted. */
  gboolean crowded;     /* Its points are so many that lines need a rim to be seen. */
  double x, y;          /* The end of the path, before clipping; NAN before its start. */
} GfPen;

void gf_pen_set_rgb (GfPen *self, GfRgb rgb, double alpha);

/* Where a line of @width must lie to be sharp. */
double gf_pen_snap (const GfPen *self, double place, double width);

/* Continues the path, or starts one after gf_pen_lift () or a NAN. Cairo draws far-off lines the
 * wrong way, so whatever lies outside the frame is laid along a line just beyond its edge. */
void gf_pen_draw_to (GfPen *self, double x, double y);
void gf_pen_lift (GfPen *self);

/* Each paints the path as the mark asks, and clears it. */
void gf_pen_stroke (GfPen *self, const GfMark *mark);
void gf_pen_fill (GfPen *self, const GfMark *mark);

/* What bars and stacked areas are filled with. */
GfRgb gf_bar_get_fill (GfColour colour, GfLook look, GfTheme theme);

double gf_pen_get_line_width (const GfPen *self, const GfMark *mark);

/* Shapes that mean something. The rest are those of the series. */
#define GF_SHAPE_UP 1
#define GF_SHAPE_DOWN 4
#define GF_SHAPE_CROSS GF_N_SERIES

typedef struct
{
  GfRgb rgb;
  guint shape;
  double radius;
  double alpha;
  gboolean hollow;
  gboolean rimmed;   /* With paper, which parts it from what lies beneath. */
  gboolean outlined; /* With ink. */
} GfSymbol;

/* For a layer of dots or points; @code, unless GF_NO_CODE, stands in for its colour. */
GfSymbol gf_pen_get_symbol (const GfPen *self, const GfLayer *layer, int code);
void gf_pen_stamp (GfPen *self, const GfSymbol *symbol, double x, double y);

void gf_pen_paint_mark (GfPen *self, const GfLayer *layer);

/* Paints all the points or, to stand out, just the @selected ones. With more than @most in sight,
 * they become an image of their density. */
void gf_pen_paint_points (GfPen *self, const GfLayer *layer, gsize most, const GfRowSet *selected);
