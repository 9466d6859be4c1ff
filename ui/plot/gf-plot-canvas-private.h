#pragma once

#include "plot/gf-pick.h"
#include "ui/plot/gf-plot-canvas.h"

typedef enum
{
  GF_DRAG_NONE,
  GF_DRAG_SELECT,
  GF_DRAG_PAN,
} GfDrag;

struct _GfPlotCanvas
{
  GtkWidget parent_instance;
  GfEngine *engine;
  GfSelection *selection;
  gboolean alone;
  GfPlot *plot;
  GfZoom zoom;
  int room;          /* In pixels; or 0. */
  int tallest_panel; /* In ems, when it was last measured. */

  /* What is on show, which may lag behind what was last asked for. */
  GfLayout *layout;
  GdkTexture *texture;
  GCancellable *painting; /* Set while a picture is being painted. */
  GfPlotStyle asked_style;
  int asked_width, asked_height;
  gboolean outdated;
  guint settling; /* A timeout that runs while the zoom is changing, when drafts will do. */

  GfPick pick; /* The point under the pointer, or the one reached by keyboard. */
  PangoLayout *tip;
  double pointer_x, pointer_y;

  GfDrag drag;
  GfBox band; /* That is being dragged out. */
  double last_dx, last_dy, last_scale;
};

void gf_plot_canvas_add_controllers (GfPlotCanvas *self);

/* NULL, or a pick without a frame, clears it. */
void gf_plot_canvas_set_pick (GfPlotCanvas *self, const GfPick *pick);

/* Magnifies by @factor about (x, y), then moves the picture by (dx, dy). */
void gf_plot_canvas_move (GfPlotCanvas *self, double x, double y, double factor, double dx,
                          double dy);
