#pragma once

#include "plot/gf-plot.h"

#define GF_EVERY_PANEL (-1)

/* Points are read in blocks of at most this many. */
#define GF_POINT_BLOCK 1024

/* Of finite values; low is above high while there are none. */
typedef struct
{
  double low, high;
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
  guint64 codes_seen; /* A bit for each of the first codes that colour some point. */
} GfLayer;

typedef struct
{
  const char *title;
  const GfAxis *axes[2]; /* NULL where the plot's is shared. */
} GfPanel;

struct _GfPlot
{
  const char *id, *title, *description, *caption, *note, *legend_title;
  double aspect;
  const GfAxis *axes[2];
  GArray *panels; /* GfPanel; with none, the plot is one panel. */
  GArray *layers; /* GfLayer */

  /* A bit for each series that has lines, and for each that has symbols. */
  guint line_series, symbol_series;

  /* What the pointers above lead to. */
  GStringChunk *strings;
  GPtrArray *blocks;
  GPtrArray *bytes;
};

guint gf_plot_get_n_panels (const GfPlot *self);
const GfAxis *gf_plot_get_axis (const GfPlot *self, guint panel, GfDirection direction);

/* Steps through the layers of a panel: start with NULL, and stop at NULL. */
const GfLayer *gf_plot_next_layer (const GfPlot *self, guint panel, const GfLayer *layer);

void gf_extent_init (GfExtent *self);
void gf_extent_merge (GfExtent *self, const GfExtent *other);

/* The table row of point @i. */
guint32 gf_points_get_row (const GfPoints *points, gsize i);

/* Copies @n of @values, from point @first on; a missing code becomes NAN. */
void gf_points_read (const GfPoints *points, const GfValues *values, gsize first, gsize n,
                     double *out);
