/* Observations: reading them, and measuring how far they reach. */
#include "plot/gf-plot-private.h"

#include <math.h>

/* Points are wild if they are few, at most one in so many, and are parted from the rest by a gap of
 * so many times the range of the rest. */
#define MOST_WILD 5
#define ROWS_PER_WILD 10
#define WILD_GAP 1.5

/* The lowest values, and the negatives of the highest, each in rising order. */
typedef struct
{
  double ends[2][MOST_WILD + 1];
} Extremes;

guint32
gf_points_get_row (const GfPoints *points, gsize i)
{
  return points->rows != NULL ? ((const guint32 *) g_bytes_get_data (points->rows, NULL))[i] : i;
}

void
gf_points_read (const GfPoints *points, const GfValues *values, gsize first, gsize n, double *out)
{
  const guint32 *rows =
      values->by_row && points->rows != NULL ? g_bytes_get_data (points->rows, NULL) : NULL;
  const double *numbers = g_bytes_get_data (values->bytes, NULL);
  const gint32 *codes = g_bytes_get_data (values->bytes, NULL);

  if (values->codes)
    for (gsize i = 0; i < n; i++)
      {
        gint32 code = codes[rows != NULL ? rows[first + i] : first + i];

        out[i] = code >= 0 ? code : (double) NAN;
      }
  else if (rows != NULL)
    for (gsize i = 0; i < n; i++)
      out[i] = numbers[rows[first + i]];
  else
    memcpy (out, numbers + first, n * sizeof *out);
}

static void
insert_if_low (double *lowest, double value)
{
  int i = MOST_WILD;

  if (!(value < lowest[i]) || isinf (value))
    return;
  for (; i > 0 && value < lowest[i - 1]; i--)
    lowest[i] = lowest[i - 1];
  lowest[i] = value;
}

static void
init_extremes (Extremes *extremes)
{
  for (int i = 0; i <= MOST_WILD; i++)
    extremes->ends[0][i] = extremes->ends[1][i] = HUGE_VAL;
}

static void
add_to_extremes (Extremes *extremes, const double *values, gsize n)
{
  for (gsize i = 0; i < n; i++)
    {
      insert_if_low (extremes->ends[0], values[i]);
      insert_if_low (extremes->ends[1], -values[i]);
    }
}

static GfExtent
find_bulk (const Extremes *extremes, gsize n)
{
  const double *low = extremes->ends[0], *high = extremes->ends[1];
  gsize most = MIN (n / ROWS_PER_WILD, MOST_WILD);

  for (gsize n_wild = most; n_wild > 0; n_wild--)
    for (gsize below = 0; below <= n_wild; below++)
      {
        gsize above = n_wild - below;
        double gap = WILD_GAP * (-high[above] - low[below]);

        if (gap > 0 && (below == 0 || low[below] - low[below - 1] > gap)
            && (above == 0 || high[above] - high[above - 1] > gap))
          return (GfExtent){ low[below], -high[above] };
      }
  return (GfExtent){ low[0], -high[0] };
}

void
gf_values_find_bulk (const double *values, gsize n, double *low, double *high)
{
  Extremes extremes;
  GfExtent bulk;

  init_extremes (&extremes);
  add_to_extremes (&extremes, values, n);
  bulk = find_bulk (&extremes, n);
  *low = bulk.low;
  *high = bulk.high;
}

static void
measure_block (GfLayer *layer, gsize first, gsize n, Extremes *extremes)
{
  const GfPoints *points = layer->points;
  double x[GF_POINT_BLOCK], y[GF_POINT_BLOCK], other[GF_POINT_BLOCK];

  gf_points_read (points, &points->x, first, n, x);
  gf_points_read (points, &points->y, first, n, y);
  for (gsize i = 0; i < n; i++)
    if (isunordered (x[i], y[i]))
      x[i] = y[i] = (double) NAN;
  gf_extent_add (&layer->extents[GF_X], x, n);
  gf_extent_add (&layer->extents[GF_Y], y, n);
  add_to_extremes (extremes, y, n);

  if (points->stems.bytes != NULL)
    {
      gf_points_read (points, &points->stems, first, n, other);
      gf_extent_add (&layer->extents[GF_Y], other, n);
    }
  if (points->shade.bytes != NULL)
    {
      gf_points_read (points, &points->shade, first, n, other);
      gf_extent_add (&layer->shades, other, n);
      for (gsize i = 0; points->shade.codes && i < n; i++)
        if (other[i] < 64 && !isnan (x[i]))
          layer->codes_seen |= (guint64) 1 << (guint) other[i];
    }
}

static gsize
count_points (const GfPoints *points)
{
  if (points->rows != NULL)
    return g_bytes_get_size (points->rows) / sizeof (guint32);
  return g_bytes_get_size (points->y.bytes) / (points->y.codes ? sizeof (gint32) : sizeof (double));
}

void
gf_plot_add_points (GfPlot *self, const GfPoints *points)
{
  GBytes *shared[] = { points->x.bytes, points->y.bytes, points->rows, points->shade.bytes,
                       points->stems.bytes };
  GfLayer *layer;
  Extremes extremes;

  g_return_if_fail (points->x.bytes != NULL && points->y.bytes != NULL);

  layer = gf_plot_append_layer (self, &(GfMark){ GF_MARK_DOTS, points->colour, points->label,
                                                 count_points (points), .look = points->look });
  layer->points = gf_plot_keep_block (self, g_memdup2 (points, sizeof *points));
  layer->points->label = layer->mark.label;
  layer->points->names = gf_plot_keep_texts (self, points->names, points->n_names);
  for (gsize i = 0; i < G_N_ELEMENTS (shared); i++)
    if (shared[i] != NULL)
      g_ptr_array_add (self->bytes, g_bytes_ref (shared[i]));

  init_extremes (&extremes);
  for (gsize first = 0; first < layer->mark.n; first += GF_POINT_BLOCK)
    measure_block (layer, first, MIN (layer->mark.n - first, GF_POINT_BLOCK), &extremes);
  layer->bulk = find_bulk (&extremes, layer->mark.n);
  if (points->spikes)
    gf_extent_add (&layer->extents[GF_Y], &(double){ 0 }, 1);
  self->symbol_series |=
      points->shade.codes ? G_MAXUINT : gf_colour_get_series_bit (points->colour);
}

gboolean
gf_plot_find_bulk (const GfPlot *self, const GfAxis *axis, GfExtent *bulk)
{
  GfExtent all;
  guint n_sharing = 0;

  for (guint i = 0; i < self->panels->len; i++)
    n_sharing += gf_plot_get_axis (self, i, GF_Y) == axis;
  if (n_sharing < 2 || axis->scale == GF_SCALE_CATEGORY || axis->fixed || axis->logarithmic
      || !isnan (self->limits[GF_Y][0]) || !isnan (self->limits[GF_Y][1]))
    return FALSE;

  gf_extent_init (&all);
  gf_extent_init (bulk);
  for (guint i = 0; i < self->layers->len; i++)
    {
      const GfLayer *layer = &g_array_index (self->layers, GfLayer, i);

      if (layer->points != NULL && gf_plot_layer_uses (self, layer, GF_Y, axis))
        {
          gf_extent_merge (&all, &layer->extents[GF_Y]);
          gf_extent_merge (bulk, &layer->bulk);
        }
      else if (layer->mark.kind == GF_MARK_RULES && layer->extents[GF_Y].low == 0)
        gf_extent_merge (bulk, &(GfExtent){ 0, 0 });
    }
  return bulk->low < bulk->high && all.high - all.low > (1 + WILD_GAP) * (bulk->high - bulk->low);
}
