#include "plot/gf-pick.h"

#include "plot/gf-layout-private.h"

#include <math.h>

static gboolean
has_rows (const GfLayer *layer)
{
  return layer->points != NULL;
}

gboolean
gf_plot_has_rows (const GfPlot *plot)
{
  for (guint i = 0; i < plot->layers->len; i++)
    if (has_rows (&g_array_index (plot->layers, GfLayer, i)))
      return TRUE;
  return FALSE;
}

static GfPick
make_pick (const GfFrame *frame, const GfLayer *layer, gsize index, double x, double y)
{
  return (GfPick){ frame,
                   layer,
                   index,
                   x,
                   y,
                   has_rows (layer) ? gf_points_get_row (layer->points, index) : GF_NO_ROW,
                   layer->mark.texts != NULL ? layer->mark.texts[index] : layer->mark.label };
}

/* Places a block of what can be pointed at; an interval counts by its middle. */
static gsize
place_block (const GfFrame *frame, const GfLayer *layer, gsize first, double *x, double *y)
{
  const GfMark *mark = &layer->mark;
  gsize n = MIN (mark->n - first, GF_POINT_BLOCK);

  if (layer->points != NULL)
    return gf_frame_place_points (frame, layer, first, x, y);
  if (mark->kind != GF_MARK_DOTS && (mark->kind != GF_MARK_INTERVALS || mark->texts == NULL))
    return 0;
  for (gsize i = 0; i < n; i++)
    {
      double x2, y2;

      gf_frame_place_mark (frame, mark, first + i, FALSE, &x[i], &y[i]);
      gf_frame_place_mark (frame, mark, first + i, TRUE, &x2, &y2);
      x[i] = (x[i] + x2) / 2;
      y[i] = (y[i] + y2) / 2;
    }
  return n;
}

GfPick
gf_pick_nearest (const GfLayout *layout, double x, double y, double reach)
{
  const GfFrame *frame = gf_layout_find_frame (layout, x, y);
  double xs[GF_POINT_BLOCK], ys[GF_POINT_BLOCK], least = reach * reach;
  const GfLayer *layer = NULL;
  GfPick pick = { .row = GF_NO_ROW };

  while (frame != NULL && (layer = gf_plot_next_layer (layout->plot, frame->panel, layer)) != NULL)
    for (gsize first = 0; first < layer->mark.n; first += GF_POINT_BLOCK)
      for (gsize i = 0, n = place_block (frame, layer, first, xs, ys); i < n; i++)
        {
          double distance = (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y);

          /* A row wins over a dot that merely marks it. */
          if ((distance < least || (distance == least && pick.row == GF_NO_ROW))
              && gf_box_contains (&frame->box, xs[i], ys[i]))
            {
              least = distance;
              pick = make_pick (frame, layer, first + i, xs[i], ys[i]);
            }
        }
  return pick;
}

/* Orders places along one direction, and equal places by row. */
static gboolean
precedes (double place, guint32 row, double other_place, guint32 other_row, gboolean backwards)
{
  if (place != other_place)
    return (place < other_place) != backwards;
  return row != other_row && (row < other_row) != backwards;
}

GfPick
gf_pick_next (const GfLayout *layout, const GfPick *from, GfDirection direction, gboolean backwards)
{
  const GfFrame *frame = from->frame != NULL ? from->frame : gf_layout_find_frame (layout, 0, 0);
  double xs[GF_POINT_BLOCK], ys[GF_POINT_BLOCK];
  const double *places = direction == GF_X ? xs : ys;
  double start = direction == GF_X ? from->x : from->y;
  double best = backwards ? -HUGE_VAL : HUGE_VAL;
  const GfLayer *layer = NULL;
  GfPick pick = *from;

  while (frame != NULL && (layer = gf_plot_next_layer (layout->plot, frame->panel, layer)) != NULL)
    for (gsize first = 0; has_rows (layer) && first < layer->mark.n; first += GF_POINT_BLOCK)
      for (gsize i = 0, n = place_block (frame, layer, first, xs, ys); i < n; i++)
        {
          guint32 row = gf_points_get_row (layer->points, first + i);

          if (precedes (places[i], row, best, pick.row, backwards)
              && gf_box_contains (&frame->box, xs[i], ys[i])
              && (from->frame == NULL || precedes (start, from->row, places[i], row, backwards)))
            {
              best = places[i];
              pick = make_pick (frame, layer, first + i, xs[i], ys[i]);
            }
        }
  return pick;
}

const char *
gf_pick_get_label (const GfPick *self, GfDirection direction)
{
  return self->frame->rulers[direction].axis->label;
}

char *
gf_pick_dup_value (const GfPick *self, GfDirection direction)
{
  const GfAxis *axis = self->frame->rulers[direction].axis;
  const GfLayer *layer = self->layer;
  const GfPoints *points = layer->points;
  double value;

  if (points != NULL)
    gf_points_read (points, direction == GF_X ? &points->x : &points->y, self->index, 1, &value);
  else if (layer->mark.kind == GF_MARK_DOTS)
    value = (direction == GF_X ? layer->mark.x : layer->mark.y)[self->index];
  else
    return NULL;

  if (axis->scale != GF_SCALE_CATEGORY || axis->places != NULL)
    return g_strdup (gf_scale_format (axis->scale, value, 4).text);
  value = round (value);
  return value >= 0 && value < axis->n_names ? g_strdup (axis->names[(guint) value]) : NULL;
}

GfRowSet *
gf_pick_rows (const GfLayout *layout, const GfFrame *frame, const GfBox *box)
{
  GfRowSet *rows = gf_row_set_new ();
  double xs[GF_POINT_BLOCK], ys[GF_POINT_BLOCK];
  const GfLayer *layer = NULL;

  while ((layer = gf_plot_next_layer (layout->plot, frame->panel, layer)) != NULL)
    for (gsize first = 0; has_rows (layer) && first < layer->mark.n; first += GF_POINT_BLOCK)
      for (gsize i = 0, n = place_block (frame, layer, first, xs, ys); i < n; i++)
        if (gf_box_contains (box, xs[i], ys[i]) && gf_box_contains (&frame->box, xs[i], ys[i]))
          gf_row_set_add (rows, gf_points_get_row (layer->points, first + i));
  return rows;
}

GfPick
gf_pick_again (const GfLayout *layout, const GfPick *old)
{
  double xs[GF_POINT_BLOCK], ys[GF_POINT_BLOCK];
  const GfFrame *frame;

  if (old->frame->panel >= layout->frames->len)
    return (GfPick){ .row = GF_NO_ROW };
  frame = &g_array_index (layout->frames, GfFrame, old->frame->panel);
  if (place_block (frame, old->layer, old->index, xs, ys) == 0
      || !gf_box_contains (&frame->box, xs[0], ys[0]))
    return (GfPick){ .row = GF_NO_ROW };
  return make_pick (frame, old->layer, old->index, xs[0], ys[0]);
}
