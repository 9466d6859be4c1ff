#pragma once

#include "plot/gf-lettering.h"
#include "plot/gf-plot-private.h"

#define GF_NO_CODE (-1)
#define GF_NARROWEST_PANEL 15 /* In ems, where there is a choice. */

/* What is drawn beside an entry of the legend; each layer may be NULL. */
typedef struct
{
  const char *label;
  GfBox box;
  const GfLayer *fill, *line, *symbol;
  int code; /* Of the symbol, if its points are coloured by codes. */
} GfLegendKey;

struct _GfLayout
{
  GfPlot *plot;
  GfPlotStyle style;
  double width, height;
  GArray *frames; /* GfFrame */
  GArray *labels; /* GfLabel */
  GArray *keys;   /* GfLegendKey */
  GfBox ramp;     /* In the legend; empty unless points are coloured by a number. */
  GStringChunk *strings;
  PangoLayout *lettering; /* Only while the layout is being made. */
};

/* A label, measured but not yet placed. */
GfLabel gf_layout_measure (GfLayout *self, const char *text, GfTextRole role, double room,
                           int n_lines);

/* Whether the label is wholly on the paper and clear of those already placed. */
gboolean gf_layout_has_room (const GfLayout *self, const GfLabel *label);

/* Places the label's centre, if it has room there. Every word goes through here. */
gboolean gf_layout_put (GfLayout *self, GfLabel label, double x, double y);

/* Each takes its part from the top of @rest, or fills it. */
void gf_layout_add_legend (GfLayout *self, GfBox *rest);
void gf_layout_add_frames (GfLayout *self, GfBox rest);
void gf_layout_add_annotations (GfLayout *self, const GfFrame *frame);

double gf_legend_guess_height (const GfPlot *plot, double em, double width);

/* The height that named rows need in the fullest panel; 0 if there are none. All is in ems. */
double gf_plot_measure_named_rows (const GfPlot *plot, double width);

/* Sets the frame's rulers from its box, the marks and the zoom. */
void gf_frame_set_rulers (GfFrame *self, GfLayout *layout);

/* Chooses the ticks of one axis and returns their labels, placed, with how far those reach from
 * the frame in @depth. They may reach @deepest, and run along the axis from @from to @to. */
GArray *gf_frame_set_ticks (GfFrame *self, GfLayout *layout, GfDirection direction, double deepest,
                            double from, double to, double *depth);

/* Where item @i of a mark falls, in its lane: the end at (x, y), or with @second, at (x2, y2). */
void gf_frame_place_mark (const GfFrame *self, const GfMark *mark, gsize i, gboolean second,
                          double *x, double *y);

/* Where up to GF_POINT_BLOCK points fall, from point @first on. Returns how many. */
gsize gf_frame_place_points (const GfFrame *self, const GfLayer *layer, gsize first, double *x,
                             double *y);
