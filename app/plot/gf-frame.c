/* The range of a panel's axes, and where its marks fall. */
#include "base/gf-random.h"
#include "plot/gf-layout-private.h"

#include <math.h>

#define LARGEST 1e300
#define JITTER 0.44 /* Of a category. */
#define MOST_LANES 8
#define MOST_MEASURED 100

/* In ems. */
#define ARROW_ROOM 2.0
#define LANE_GAP 0.55
#define WILD_MARGIN 0.45
#define ZERO_ROOM 3.0 /* From the start of a broken axis to its gap. */

typedef struct
{
  GfExtent extent;
  gboolean grounded; /* Bars or an area stand on 0. */
  double text_room;  /* For what is written at the ends of bars. */
  double headroom;   /* For what is written above marks. */
  gboolean open[2];  /* Some interval has no lower end, or no upper one. */
  gboolean at_zero;  /* The lowest points or dots lie at 0. */
  gboolean wild;     /* It leaves out a few wild points. */
} Reach;

static double
measure_texts (GfLayout *layout, const GfMark *mark, double room)
{
  double most = 0;

  if (mark->look & GF_LOOK_CENTRED)
    return 0;
  for (gsize i = 0; mark->texts != NULL && i < MIN (mark->n, MOST_MEASURED); i++)
    if (mark->texts[i] != NULL)
      {
        GfLabel label =
            gf_layout_measure (layout, mark->texts[i], GF_TEXT_ROLE_ANNOTATION, room, 2);

        most = MAX (most, mark->kind == GF_MARK_ROW_BARS ? label.width : label.height);
      }
  return most;
}

/* A band that is only a guide is still shown whole, if that takes little room. */
static void
admit_bands (GfExtent *extent, const GfExtent *bands)
{
  double spare = 0.45 * (extent->high - extent->low);

  if (bands->low > extent->low - spare)
    extent->low = MIN (extent->low, bands->low);
  if (bands->high < extent->high + spare)
    extent->high = MAX (extent->high, bands->high);
}

static GfExtent
to_scale (const GfAxis *axis, GfExtent extent)
{
  if (!axis->logarithmic)
    return extent;
  if (extent.least_positive > 0)
    return (GfExtent){ log10 (extent.least_positive), log10 (extent.high) };
  gf_extent_init (&extent);
  return extent;
}

static void
find_open_ends (Reach *reach, const GfAxis *axis, const double *values, gsize n)
{
  for (gsize i = 0; i < n; i++)
    if (isinf (values[i]) || (axis->logarithmic && values[i] <= 0))
      reach->open[values[i] > 0] = TRUE;
}

static void
add_to_reach (Reach *reach, const GfFrame *frame, GfLayout *layout, const GfLayer *layer,
              GfDirection direction)
{
  const GfAxis *axis = gf_plot_get_axis (layout->plot, frame->panel, direction);
  const GfMark *mark = &layer->mark;

  if (mark->kind == (direction == GF_Y ? GF_MARK_BARS : GF_MARK_ROW_BARS))
    {
      reach->grounded = TRUE;
      reach->text_room = fmax (reach->text_room, measure_texts (layout, mark, frame->box.width));
    }
  if (mark->kind == GF_MARK_INTERVALS)
    {
      find_open_ends (reach, axis, direction == GF_X ? mark->x : mark->y, mark->n);
      find_open_ends (reach, axis, direction == GF_X ? mark->x2 : mark->y2, mark->n);
    }
  if (direction == GF_Y && (mark->look & GF_LOOK_ABOVE) && !axis->hidden)
    reach->headroom = fmax (reach->headroom, measure_texts (layout, mark, frame->box.width));
  reach->grounded |= mark->kind == GF_MARK_BAND && direction == GF_Y && mark->y2[0] == 0
                     && mark->y2[mark->n - 1] == 0;
  reach->at_zero |= mark->kind == GF_MARK_DOTS && layer->extents[direction].low == 0;
}

static Reach
find_reach (const GfFrame *self, GfLayout *layout, GfDirection direction)
{
  const GfPlot *plot = layout->plot;
  const GfAxis *axis = gf_plot_get_axis (plot, self->panel, direction);
  Reach reach = { 0 };
  GfExtent bands, data, bulk;

  gf_extent_init (&bands);
  gf_extent_init (&data);
  gf_extent_init (&reach.extent);
  for (guint i = 0; i < plot->layers->len; i++)
    {
      const GfLayer *layer = &g_array_index (plot->layers, GfLayer, i);
      GfExtent extent = to_scale (axis, layer->extents[direction]);

      if (!gf_plot_layer_uses (plot, layer, direction, axis))
        continue;
      if (!(layer->mark.look & GF_LOOK_GUIDE))
        {
          gf_extent_merge (&reach.extent, &extent);
          add_to_reach (&reach, self, layout, layer, direction);
        }
      else if (layer->mark.kind == GF_MARK_BAND && direction == GF_Y)
        gf_extent_merge (&bands, &extent);
      if (layer->mark.kind != GF_MARK_LINE && layer->mark.kind != GF_MARK_BAND
          && layer->mark.kind != GF_MARK_RULES)
        gf_extent_merge (&data, &extent);
    }

  /* A curve that runs down to 0 would take up any number of powers of ten. */
  if (axis->logarithmic && data.low <= data.high)
    reach.extent.low = fmax (reach.extent.low, data.low - fmax ((data.high - data.low) / 2, 1));
  reach.wild = direction == GF_Y && gf_plot_find_bulk (plot, axis, &bulk);
  if (reach.wild)
    reach.extent = bulk;
  admit_bands (&reach.extent, &bands);
  return reach;
}

/* The range of the values, never empty. Either of the @limits may be NAN. */
static void
set_range (GfRuler *ruler, GfExtent extent, const double *limits)
{
  const GfAxis *axis = ruler->axis;
  double spread;

  if (axis->from < axis->to)
    {
      GfExtent asked =
          to_scale (axis, (GfExtent){ axis->from, axis->to,
                                      axis->from > 0 ? axis->from : fmax (axis->to, 0) });

      if (axis->fixed && (!axis->logarithmic || axis->from > 0))
        gf_extent_init (&extent);
      gf_extent_merge (&extent, &asked);
    }
  if (!(extent.low <= extent.high))
    extent.low = extent.high = 0;
  if (!isnan (limits[0]))
    extent = (GfExtent){ limits[0], fmax (extent.high, limits[0]) };
  if (!isnan (limits[1]))
    extent = (GfExtent){ fmin (extent.low, limits[1]), limits[1] };

  ruler->low = CLAMP (extent.low, -LARGEST, LARGEST);
  ruler->high = CLAMP (extent.high, -LARGEST, LARGEST);
  if (ruler->high - ruler->low > MAX (2e-15 * fabs (ruler->high), 1 / LARGEST))
    return;
  spread = fabs (ruler->high) > 1 / LARGEST ? 0.1 * fabs (ruler->high) : 1;
  if (axis->logarithmic)
    spread = 0.5;
  else if (axis->scale == GF_SCALE_WHOLE || axis->scale == GF_SCALE_DATE)
    spread = MAX (1, 1e-12 * spread);
  ruler->low -= isnan (limits[0]) ? spread : 0;
  ruler->high += isnan (limits[1]) || !isnan (limits[0]) ? spread : 0;
}

/* Keeps the marks off the edges, except where they stand on one or the user has set it. */
static void
pad_range (GfRuler *ruler, const Reach *reach, const double *limits, double em)
{
  const double hair = 1e-8; /* So that rounding cannot lose a point that lies on a limit. */
  double length = fabs (ruler->end - ruler->start);
  double pad = ruler->axis->fixed ? 0.5 * em : CLAMP (0.04 * length, 0.6 * em, 1.6 * em);
  double text = reach->text_room > 0 ? reach->text_room + 0.7 * em : 0;
  double before, after, unit;

  if (reach->wild)
    pad += 0.8 * em;
  before = MAX (pad, ruler->low < 0 ? text : 0);
  after = MAX (MAX (pad, text), reach->headroom > 0 ? reach->headroom + 0.7 * em : 0);
  if (!ruler->axis->fixed)
    {
      before = MAX (before, reach->open[0] * ARROW_ROOM * em);
      after = MAX (after, reach->open[1] * ARROW_ROOM * em);
    }
  if (ruler->broken)
    before = (ZERO_ROOM + 1.2) * em;
  else if (!isnan (limits[0]))
    before = hair;
  else if (reach->grounded && ruler->low == 0 && !ruler->axis->logarithmic)
    before = 0;
  if (!isnan (limits[1]))
    after = hair;

  unit = (ruler->high - ruler->low) / MAX (length - before - after, 0.5 * length);
  ruler->low -= before * unit;
  ruler->high += after * unit;
  ruler->zero = ruler->low + ZERO_ROOM / 2 * em * unit;
  ruler->gap = ruler->low + ZERO_ROOM * em * unit;
}

static void
measure_numbers (GfFrame *self, GfLayout *layout, GfDirection direction, GfRuler *ruler)
{
  const GfAxis *axis = ruler->axis;
  Reach reach = find_reach (self, layout, direction);
  double limits[2] = { (double) NAN, (double) NAN };

  for (int end = 0; end < 2 && axis == layout->plot->axes[direction]; end++)
    {
      double limit = layout->plot->limits[direction][end];

      limits[end] = axis->logarithmic ? log10 (limit) : limit;
    }
  ruler->broken = axis->logarithmic && reach.at_zero && isnan (limits[0]);
  if (reach.wild)
    self->wild_margin = WILD_MARGIN * layout->style.em;
  set_range (ruler, reach.extent, limits);
  pad_range (ruler, &reach, limits, layout->style.em);
}

void
gf_frame_set_rulers (GfFrame *self, GfLayout *layout)
{
  const GfZoom *zoom = &layout->style.zoom;
  const GfBox *box = &self->box;

  self->lane_gap = LANE_GAP * layout->style.em;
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
        measure_numbers (self, layout, d, &ruler);
      else if (axis->places != NULL)
        {
          ruler.low = axis->from;
          ruler.high = axis->to;
        }
      else if (axis->n_names > 40)
        pad_range (&ruler, &(Reach){ 0 }, (double[]){ (double) NAN, (double) NAN },
                   layout->style.em);

      low = ruler.low + zoom->before[d] * (ruler.high - ruler.low);
      high = ruler.high - zoom->after[d] * (ruler.high - ruler.low);
      ruler.low = low;
      ruler.high = MAX (high, low + 1e-15 * fabs (low));
      self->rulers[d] = ruler;
    }
  if (zoom->before[GF_Y] + zoom->after[GF_Y] > 0)
    self->wild_margin = 0;
}

static double
tame (const GfFrame *self, double y)
{
  return CLAMP (y, self->box.y + self->wild_margin,
                self->box.y + self->box.height - self->wild_margin);
}

int
gf_frame_get_wild_side (const GfFrame *self, double y)
{
  if (self->wild_margin == 0)
    return 0;
  return (y == tame (self, HUGE_VAL)) - (y == tame (self, -HUGE_VAL));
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
  GfDirection across = self->rulers[GF_Y].axis->scale == GF_SCALE_CATEGORY ? GF_Y : GF_X;
  double lane =
      mark->n_lanes > 1 && !gf_mark_is_bars (mark) ? mark->lane + 0.5 - mark->n_lanes / 2.0 : 0;
  double nudge = 0;

  if (lane != 0 && mark->width > 0)
    at[across] += lane * mark->width / mark->n_lanes;
  else if (lane != 0 && self->rulers[across].axis->scale == GF_SCALE_CATEGORY)
    at[across] += lane * get_lanes_width (mark->n_lanes) / mark->n_lanes;
  else
    nudge = lane * self->lane_gap;
  *x = gf_ruler_place (&self->rulers[GF_X], at[GF_X]) + nudge;
  *y = gf_ruler_place (&self->rulers[GF_Y], at[GF_Y]);
  if (self->wild_margin > 0 && mark->kind == GF_MARK_TEXT)
    *y = tame (self, *y);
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
  for (gsize i = 0; self->wild_margin > 0 && i < n; i++)
    y[i] = tame (self, y[i]);
  return n;
}
