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
  GfBox backing;  /* Of a legend within the panels; or empty. */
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

/* Each takes its part of @rest, or fills it. A legend in a corner goes over the frames. */
void gf_layout_add_legend (GfLayout *self, GfBox *rest);
void gf_layout_add_corner_legend (GfLayout *self);
void gf_layout_add_frames (GfLayout *self, GfBox rest);
void gf_layout_add_annotations (GfLayout *self, const GfFrame *frame);

/* The box round all the frames; empty if there are none. */
GfBox gf_layout_get_frames_box (const GfLayout *self);

/* The texts of the legend's entries, which the plot lends. Returns whether it has a legend. */
gboolean gf_legend_list_labels (const GfPlot *plot, GPtrArray *labels);

double gf_legend_guess_height (const GfPlot *plot, double em, double width);

/* The note under the panels, with a word on any wild points; or NULL. */
char *gf_plot_dup_note (const GfPlot *plot);

/* The height that named rows need in the fullest panel; 0 if there are none. All is in ems. */
double gf_plot_measure_named_rows (const GfPlot *plot, double width);

/* Sets the frame's rulers from its box, the marks and the zoom. */
void gf_frame_set_rulers (GfFrame *self, GfLayout *layout);

/* Chooses the ticks of one axis and returns their labels, placed, with how far those reach from
 * the frame in @depth. They may reach @deepest, and run along the axis from @from to @to. */
GArray *gf_frame_set_ticks (GfFrame *self, GfLayout *layout, GfDirection direction, double deepest,
                            double from, double to, double *depth);

/* The labels of the column of figures at the right of the frame, placed to end at @right; with the
 * column's @width. */
GArray *gf_frame_list_figures (const GfFrame *self, GfLayout *layout, double right, double *width);

/* Whether a point at this height is a wild one: -1 at the top, 1 at the foot, or else 0. */
int gf_frame_get_wild_side (const GfFrame *self, double y);

/* Where item @i of a mark falls, in its lane: the end at (x, y), or with @second, at (x2, y2). */
void gf_frame_place_mark (const GfFrame *self, const GfMark *mark, gsize i, gboolean second,
                          double *x, double *y);

/* Where up to GF_POINT_BLOCK points fall, from point @first on. Returns how many. */
gsize gf_frame_place_points (const GfFrame *self, const GfLayer *layer, gsize first, double *x,
                             double *y);
