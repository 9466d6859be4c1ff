/* The range of a panel's axes, and where its marks fall. */
#include "base/gf-random.h"
#include "plot/gf-layout-private.h"

#include <math.h>

#define LARGEST 1e300
#define JITTER 0.44 /* Of a category. */
#define MOST_LANES 8
#define MOST_MEASURED 100

typedef struct
{
  GfExtent extent;
  gboolean grounded; /* Bars or an area stand on 0. */
  double text_room;  /* For what is written at the ends of bars. */
} Reach;

static double
measure_bar_texts (GfLayout *layout, const GfMark *mark, double room)
{
  double most = 0;

  for (gsize i = 0; mark->texts != NULL && i < MIN (mark->n, MOST_MEASURED); i++)
    if (mark->texts[i] != NULL)
      {
        GfLabel label =
            gf_layout_measure (layout, mark->texts[i], GF_TEXT_ROLE_ANNOTATION, room, 2);

        most = MAX (most, mark->kind == GF_MARK_BARS ? label.height : label.width);
      }
  return most;
}

/* A band that is only a guide is still shown whole, if that takes little room. */
static void
admit_bands (GfExtent *extent, const GfExtent *bands)
{
  double spare = 0.25 * (extent->high - extent->low);

  if (bands->low > extent->low - spare)
    extent->low = MIN (extent->low, bands->low);
  if (bands->high < extent->high + spare)
    extent->high = MAX (extent->high, bands->high);
}

static Reach
find_reach (const GfFrame *self, GfLayout *layout, GfDirection direction)
{
  const GfPlot *plot = layout->plot;
  const GfAxis *axis = gf_plot_get_axis (plot, self->panel, direction);
  Reach reach = { 0 };
  GfExtent bands;

  gf_extent_init (&bands);
  gf_extent_init (&reach.extent);
  for (guint i = 0; i < plot->layers->len; i++)
    {
      const GfLayer *layer = &g_array_index (plot->layers, GfLayer, i);
      GfMarkKind kind = layer->mark.kind;

      if (layer->panel != GF_EVERY_PANEL
          && gf_plot_get_axis (plot, layer->panel, direction) != axis)
        continue;
      if (layer->mark.look & GF_LOOK_GUIDE)
        {
          if (kind == GF_MARK_BAND && direction == GF_Y)
            gf_extent_merge (&bands, &layer->extents[direction]);
          continue;
        }
      gf_extent_merge (&reach.extent, &layer->extents[direction]);
      if (kind == (direction == GF_Y ? GF_MARK_BARS : GF_MARK_ROW_BARS))
        {
          reach.grounded = TRUE;
          reach.text_room =
              fmax (reach.text_room, measure_bar_texts (layout, &layer->mark, self->box.width));
        }
      reach.grounded |= kind == GF_MARK_BAND && direction == GF_Y && layer->mark.y2[0] == 0
                        && layer->mark.y2[layer->mark.n - 1] == 0;
    }
  admit_bands (&reach.extent, &bands);
  return reach;
}

/* The range of the values, never empty. */
static void
set_range (GfRuler *ruler, GfExtent extent)
{
  const GfAxis *axis = ruler->axis;
  double spread;

  if (axis->from < axis->to)
    {
      if (axis->fixed)
        gf_extent_init (&extent);
      gf_extent_merge (&extent, &(GfExtent){ axis->from, axis->to });
    }
  if (!(extent.low <= extent.high))
    extent.low = extent.high = 0;

  ruler->low = CLAMP (extent.low, -LARGEST, LARGEST);
  ruler->high = CLAMP (extent.high, -LARGEST, LARGEST);
  if (ruler->high - ruler->low > MAX (2e-15 * fabs (ruler->high), 1 / LARGEST))
    return;
  spread = fabs (ruler->high) > 1 / LARGEST ? 0.1 * fabs (ruler->high) : 1;
  if (axis->scale == GF_SCALE_WHOLE || axis->scale == GF_SCALE_DATE)
    spread = MAX (1, 1e-12 * spread);
  ruler->low -= spread;
  ruler->high += spread;
}

/* Keeps the marks off the edges, except where they stand on one. */
static void
pad_range (GfRuler *ruler, const Reach *reach, double em)
{
  double length = fabs (ruler->end - ruler->start);
  double pad = ruler->axis->fixed ? 0.5 * em : CLAMP (0.04 * length, 0.6 * em, 1.6 * em);
  double text = reach->text_room > 0 ? reach->text_room + 0.7 * em : 0;
  double before = reach->grounded && ruler->low == 0 ? 0 : MAX (pad, ruler->low < 0 ? text : 0);
  double after = MAX (pad, text);
  double unit = (ruler->high - ruler->low) / MAX (length - before - after, 0.5 * length);

  ruler->low -= before * unit;
  ruler->high += after * unit;
}

void
gf_frame_set_rulers (GfFrame *self, GfLayout *layout)
{
  const GfZoom *zoom = &layout->style.zoom;
  const GfBox *box = &self->box;

  for (GfDirection d = GF_X; d <= GF_Y; d++)
    {
      const GfAxis *axis = gf_plot_get_axis (layout->plot, self->panel, d);
      GfRuler ruler = { axis, -0.5, MAX (axis->n_names, 1) - 0.5, box->x, box->x + box->width };
      gboolean named = axis->scale == GF_SCALE_CATEGORY;
      double low, high;

      if (d == GF_Y)
        {
          ruler.start = box->y + (named ? 0 : box->height);
          ruler.end = box->y + (named ? box->height : 0);
        }
      if (!named)
        {
          Reach reach = find_reach (self, layout, d);

          set_range (&ruler, reach.extent);
          pad_range (&ruler, &reach, layout->style.em);
        }
      else if (axis->n_names > 40)
        pad_range (&ruler, &(Reach){ 0 }, layout->style.em);

      low = ruler.low + zoom->before[d] * (ruler.high - ruler.low);
      high = ruler.high - zoom->after[d] * (ruler.high - ruler.low);
      ruler.low = low;
      ruler.high = MAX (high, low + 1e-15 * fabs (low));
      self->rulers[d] = ruler;
    }
}

/* Of all the lanes together, as a share of a category. */
static double
get_lanes_width (guint n_lanes)
{
  return MIN (0.76, 0.28 * n_lanes);
}

void
gf_frame_place_mark (const GfFrame *self, const GfMark *mark, gsize i, gboolean second, double *x,
                     double *y)
{
  double at[2] = { (second && mark->x2 != NULL ? mark->x2 : mark->x)[i],
                   (second && mark->y2 != NULL ? mark->y2 : mark->y)[i] };

  if (mark->n_lanes > 1 && mark->kind != GF_MARK_BARS && mark->kind != GF_MARK_ROW_BARS)
    {
      GfDirection across = self->rulers[GF_Y].axis->scale == GF_SCALE_CATEGORY ? GF_Y : GF_X;
      double all = mark->width > 0 ? mark->width : get_lanes_width (mark->n_lanes);

      at[across] += all * ((mark->lane + 0.5) / mark->n_lanes - 0.5);
    }
  *x = gf_ruler_place (&self->rulers[GF_X], at[GF_X]);
  *y = gf_ruler_place (&self->rulers[GF_Y], at[GF_Y]);
}

/* Within their category and, if a few codes colour them, within the lane of their code. */
static void
spread_points (const GfPoints *points, GfDirection direction, gsize first, gsize n, double *places)
{
  gboolean laned = direction == GF_X && points->shade.codes
                   && points->shade.bytes != points->x.bytes && points->n_names > 1
                   && points->n_names <= MOST_LANES;
  double width = laned ? 0.7 * get_lanes_width (points->n_names) / points->n_names : JITTER;
  double codes[GF_POINT_BLOCK];

  if (laned)
    gf_points_read (points, &points->shade, first, n, codes);
  for (gsize i = 0; i < n; i++)
    {
      guint64 bits =
          gf_random_mix (2 * (guint64) gf_points_get_row (points, first + i) + direction + 1);

      places[i] += width * ((int) (bits >> 40) / (double) (1 << 24) - 0.5);
      if (laned && !isnan (codes[i]))
        places[i] += get_lanes_width (points->n_names) * ((codes[i] + 0.5) / points->n_names - 0.5);
    }
}

gsize
gf_frame_place_points (const GfFrame *self, const GfLayer *layer, gsize first, double *x, double *y)
{
  const GfPoints *points = layer->points;
  gsize n = MIN (layer->mark.n - first, GF_POINT_BLOCK);

  for (GfDirection d = GF_X; d <= GF_Y; d++)
    {
      double *places = d == GF_X ? x : y;

      gf_points_read (points, d == GF_X ? &points->x : &points->y, first, n, places);
      if (self->rulers[d].axis->scale == GF_SCALE_CATEGORY && !points->spikes)
        spread_points (points, d, first, n, places);
      gf_ruler_place_all (&self->rulers[d], places, n);
    }
  return n;
}
