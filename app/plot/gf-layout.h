/* A plot at a size: where every panel, tick and word goes. Painting, pointing and every export
 * read the same layout. It is immutable, so one thread may make it and another use it. */
#pragma once

#include "base/gf-row-set.h"
#include "plot/gf-ruler.h"

#include <cairo.h>

typedef struct
{
  double x, y, width, height;
} GfBox;

static inline gboolean
gf_box_contains (const GfBox *self, double x, double y)
{
  return x >= self->x && x <= self->x + self->width && y >= self->y && y <= self->y + self->height;
}

/* The shares of each axis that are out of sight at its start and at its end. */
typedef struct
{
  double before[2], after[2];
} GfZoom;

typedef struct
{
  GfTheme theme;
  const char *font;
  double em;          /* The font's size, in the unit of the layout. */
  double pixels;      /* In one unit: of the output, or of any image within vector output. */
  gboolean on_screen; /* Text and straight lines keep to whole pixels. */
  gboolean draft;     /* Dense points may be coarse, to keep up with a zoom. */
  gboolean untitled;  /* The title is shown elsewhere. */
  gboolean thumbnail; /* Marks alone, with no words, ticks or grid. */
  double insets[3]; /* More room left of, above and below the panels, to align them in a figure. */
  GfZoom zoom;
} GfPlotStyle;

/* The area of one panel within its axes. */
typedef struct
{
  guint panel;
  GfBox box;
  GfRuler rulers[2];
  GArray *ticks[2];     /* GfTick */
  gboolean numbered[2]; /* Whether its ticks are labelled here, and not only at a neighbour. */
  double lane_gap;      /* Between lanes on an axis of numbers. */
  double wild_margin;   /* How far within its edges wild points are marked; 0 if there are none. */
} GfFrame;

typedef struct _GfLayout GfLayout;

/* The height that suits @width, with no panel taller than @tallest unless its categories need it.
 * It measures no text, so it is quick. */
double gf_layout_suggest_height (const GfPlot *plot, const GfPlotStyle *style, double width,
                                 double tallest);

GfLayout *gf_layout_new (GfPlot *plot, const GfPlotStyle *style, double width, double height);
void gf_layout_free (GfLayout *self);

/* Leaves the paper as it is. The @selected rows, which may be NULL, stand out. */
void gf_layout_paint (const GfLayout *self, cairo_t *cr, const GfRowSet *selected);

/* The frame at this place, or else the nearest; NULL if the size left room for none. */
const GfFrame *gf_layout_find_frame (const GfLayout *self, double x, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfLayout, gf_layout_free)
