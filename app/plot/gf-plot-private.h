#pragma once

#include "plot/gf-plot.h"

#define GF_EVERY_PANEL (-1)

/* Points are read in blocks of at most this many. */
#define GF_POINT_BLOCK 1024

/* Of finite values; low is above high while there are none. */
typedef struct
{
  double low, high;
  double least_positive; /* 0 while there is none. */
} GfExtent;

typedef struct
{
  int panel;

  /* Bars have all four arrays, as corners, and so have segments and intervals; a band has y2.
   * For points, only the colour, the label, the look and the number mean anything. */
  GfMark mark;
  GfPoints *points;

  GfExtent extents[2];
  GfExtent shades;
  GfExtent bulk;      /* Of the y of points, without a few that lie far from all the rest. */
  guint64 codes_seen; /* A bit for each of the first codes that colour some point. */
} GfLayer;

typedef struct
{
  const char *title;
  const GfAxis *axes[2]; /* NULL where the plot's is shared. */
} GfPanel;

typedef enum
{
  GF_LEGEND_ABOVE,
  GF_LEGEND_BELOW,
  GF_LEGEND_RIGHT,
  GF_LEGEND_TOP_LEFT,
  GF_LEGEND_TOP_RIGHT,
  GF_LEGEND_BOTTOM_LEFT,
  GF_LEGEND_BOTTOM_RIGHT,
  GF_LEGEND_NONE,
} GfLegendPlace;

struct _GfPlot
{
  const char *id, *title, *description, *caption, *note, *legend_title;
  const char *scope, *subject;
  double aspect;
  const GfAxis *axes[2];
  GArray *panels; /* GfPanel; with none, the plot is one panel. */
  GArray *layers; /* GfLayer */

  /* A bit for each series that has lines, and for each that has symbols. */
  guint line_series, symbol_series;

  /* Only the user's settings change these. */
  double limits[2][2]; /* The two ends of each shared axis, or NAN. */
  gboolean gridless[2];
  GfLegendPlace legend_place;
  double point_size;

  GPtrArray *parts; /* The plots of a lettered figure, which has no marks of its own; or NULL. */

  /* What the pointers above lead to. */
  GStringChunk *strings;
  GPtrArray *blocks;
  GPtrArray *bytes;
  GfPlot *original; /* Of a copy. */
};

/* A copy that may be changed. It shares the original's marks, axes and texts. */
GfPlot *gf_plot_copy (GfPlot *self);

/* These last as long as the plot. */
const char *gf_plot_keep_text (GfPlot *self, const char *text);
const char *const *gf_plot_keep_texts (GfPlot *self, const char *const *texts, gsize n);
gpointer gf_plot_keep_block (GfPlot *self, gpointer block);

/* Appends a layer with no extent to the last panel. */
GfLayer *gf_plot_append_layer (GfPlot *self, const GfMark *mark);

/* Whether the layer is drawn against @axis. */
gboolean gf_plot_layer_uses (const GfPlot *self, const GfLayer *layer, GfDirection direction,
                             const GfAxis *axis);

/* Whether @axis, a vertical one, leaves out wild points; if so, @bulk is the range of the rest. */
gboolean gf_plot_find_bulk (const GfPlot *self, const GfAxis *axis, GfExtent *bulk);

guint gf_plot_get_n_panels (const GfPlot *self);
const GfAxis *gf_plot_get_axis (const GfPlot *self, guint panel, GfDirection direction);

/* Steps through the layers of a panel: start with NULL, and stop at NULL. */
const GfLayer *gf_plot_next_layer (const GfPlot *self, guint panel, const GfLayer *layer);

void gf_extent_init (GfExtent *self);
void gf_extent_merge (GfExtent *self, const GfExtent *other);
void gf_extent_add (GfExtent *self, const double *values, gsize n); /* @values may be NULL. */

static inline gboolean
gf_mark_is_bars (const GfMark *self)
{
  return self->kind == GF_MARK_BARS || self->kind == GF_MARK_ROW_BARS;
}

static inline guint
gf_colour_get_series_bit (GfColour colour)
{
  return colour >= GF_COLOUR_SERIES ? 1U << (colour - GF_COLOUR_SERIES) : 0;
}

/* The table row of point @i. */
guint32 gf_points_get_row (const GfPoints *points, gsize i);

/* Copies @n of @values, from point @first on; a missing code becomes NAN. */
void gf_points_read (const GfPoints *points, const GfValues *values, gsize first, gsize n,
                     double *out);
