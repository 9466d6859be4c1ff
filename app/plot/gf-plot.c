#include "plot/gf-plot-private.h"

#include <math.h>

#define BAR_SHARE 0.76

static const char *
keep_text (GfPlot *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->strings, text) : NULL;
}

static gpointer
keep_block (GfPlot *self, gpointer block)
{
  g_ptr_array_add (self->blocks, block);
  return block;
}

static const char *const *
keep_texts (GfPlot *self, const char *const *texts, gsize n)
{
  const char **copy;

  if (texts == NULL)
    return NULL;
  copy = keep_block (self, g_new (const char *, n));
  for (gsize i = 0; i < n; i++)
    copy[i] = keep_text (self, texts[i]);
  return copy;
}

/* A copy of @values, or zeros. */
static double *
keep_numbers (GfPlot *self, const double *values, gsize n)
{
  return keep_block (self, values ? g_memdup2 (values, n * sizeof *values) : g_new0 (double, n));
}

GfPlot *
gf_plot_new (const char *id, const char *title, const char *description)
{
  static const GfAxis plain = { NULL };
  GfPlot *self = g_atomic_rc_box_new0 (GfPlot);

  self->strings = g_string_chunk_new (512);
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  self->bytes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->panels = g_array_new (FALSE, FALSE, sizeof (GfPanel));
  self->layers = g_array_new (FALSE, FALSE, sizeof (GfLayer));
  self->id = keep_text (self, id);
  self->title = keep_text (self, title);
  self->description = keep_text (self, description);
  self->aspect = 1.5;
  self->axes[GF_X] = self->axes[GF_Y] = &plain;
  return self;
}

GfPlot *
gf_plot_ref (GfPlot *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_plot (gpointer data)
{
  GfPlot *self = data;

  g_string_chunk_free (self->strings);
  g_ptr_array_unref (self->blocks);
  g_ptr_array_unref (self->bytes);
  g_array_unref (self->panels);
  g_array_unref (self->layers);
}

void
gf_plot_unref (GfPlot *self)
{
  g_atomic_rc_box_release_full (self, clear_plot);
}

void
gf_plot_set_caption (GfPlot *self, const char *caption)
{
  self->caption = keep_text (self, caption);
}

void
gf_plot_set_note (GfPlot *self, const char *note)
{
  self->note = keep_text (self, note);
}

void
gf_plot_extend_note (GfPlot *self, const char *sentence)
{
  g_autofree char *note =
      self->note != NULL ? g_strconcat (self->note, " ", sentence, NULL) : g_strdup (sentence);

  gf_plot_set_note (self, note);
}

void
gf_plot_set_aspect (GfPlot *self, double aspect)
{
  g_return_if_fail (aspect > 0);
  self->aspect = aspect;
}

void
gf_plot_set_legend_title (GfPlot *self, const char *title)
{
  self->legend_title = keep_text (self, title);
}

const char *
gf_plot_get_id (const GfPlot *self)
{
  return self->id;
}

const char *
gf_plot_get_title (const GfPlot *self)
{
  return self->title;
}

const char *
gf_plot_get_description (const GfPlot *self)
{
  return self->description;
}

const char *
gf_plot_get_caption (const GfPlot *self)
{
  return self->caption;
}

void
gf_plot_set_axis (GfPlot *self, GfDirection direction, const GfAxis *axis)
{
  GfAxis *copy = keep_block (self, g_memdup2 (axis, sizeof *axis));

  copy->label = keep_text (self, axis->label);
  copy->names = keep_texts (self, axis->names, axis->n_names);
  if (self->panels->len == 0)
    self->axes[direction] = copy;
  else
    g_array_index (self->panels, GfPanel, self->panels->len - 1).axes[direction] = copy;
}

const char *
gf_plot_get_label (const GfPlot *self, GfDirection direction)
{
  return self->axes[direction]->label;
}

void
gf_plot_add_panel (GfPlot *self, const char *title)
{
  GfPanel panel = { keep_text (self, title) };

  g_array_append_val (self->panels, panel);
}

guint
gf_plot_get_n_panels (const GfPlot *self)
{
  return MAX (self->panels->len, 1);
}

const GfAxis *
gf_plot_get_axis (const GfPlot *self, guint panel, GfDirection direction)
{
  const GfAxis *own = panel < self->panels->len
                          ? g_array_index (self->panels, GfPanel, panel).axes[direction]
                          : NULL;

  return own != NULL ? own : self->axes[direction];
}

const GfLayer *
gf_plot_next_layer (const GfPlot *self, guint panel, const GfLayer *layer)
{
  const GfLayer *layers = (const GfLayer *) self->layers->data;

  for (gsize i = layer != NULL ? layer - layers + 1 : 0; i < self->layers->len; i++)
    if (layers[i].panel == GF_EVERY_PANEL || layers[i].panel == (int) panel)
      return &layers[i];
  return NULL;
}

void
gf_extent_init (GfExtent *self)
{
  *self = (GfExtent){ HUGE_VAL, -HUGE_VAL };
}

void
gf_extent_merge (GfExtent *self, const GfExtent *other)
{
  self->low = MIN (self->low, other->low);
  self->high = MAX (self->high, other->high);
}

static void
extend (GfExtent *extent, const double *values, gsize n)
{
  GfExtent found = *extent;

  for (gsize i = 0; values != NULL && i < n; i++)
    if (isfinite (values[i]))
      {

        found.low = MIN (found.low, values[i]);
        found.high = MAX (found.high, values[i]);
      }
  *extent = found;
}

static GfLayer *
append_layer (GfPlot *self, const GfMark *mark)
{
  GfLayer layer = { .panel = (int) self->panels->len - 1, .mark = *mark };

  layer.mark.label = keep_text (self, mark->label);
  gf_extent_init (&layer.extents[GF_X]);
  gf_extent_init (&layer.extents[GF_Y]);
  gf_extent_init (&layer.shades);
  g_array_append_val (self->layers, layer);
  return &g_array_index (self->layers, GfLayer, self->layers->len - 1);
}

static guint
get_series_bit (GfColour colour)
{
  return colour >= GF_COLOUR_SERIES ? 1U << (colour - GF_COLOUR_SERIES) : 0;
}

static double
find_least_gap (const double *centres, gsize n)
{
  double least = HUGE_VAL;

  for (gsize i = 1; i < n; i++)
    if (fabs (centres[i] - centres[i - 1]) > 0)
      least = MIN (least, fabs (centres[i] - centres[i - 1]));
  return isfinite (least) ? least : 1;
}

/* Turns the centres of bars, or their edges, into the edges of their lane. */
static void
set_bar_edges (GfPlot *self, const GfMark *mark, const double **starts, const double **ends)
{
  double *from = keep_numbers (self, *starts, mark->n);
  double *to = keep_numbers (self, *ends, mark->n);
  double width = mark->width > 0 ? mark->width : BAR_SHARE * find_least_gap (from, mark->n);

  for (gsize i = 0; i < mark->n; i++)
    {
      double start = *ends != NULL ? from[i] : from[i] - width / 2;
      double lane = (*ends != NULL ? to[i] - from[i] : width) / MAX (mark->n_lanes, 1);

      from[i] = start + mark->lane * lane;
      to[i] = from[i] + lane;
    }
  *starts = from;
  *ends = to;
}

static void
keep_coordinates (GfPlot *self, GfMark *mark)
{
  gboolean joins = mark->kind == GF_MARK_SEGMENTS || mark->kind == GF_MARK_INTERVALS;
  gsize n = mark->n;

  if (mark->kind == GF_MARK_BARS)
    set_bar_edges (self, mark, &mark->x, &mark->x2);
  else if (mark->x != NULL)
    {
      mark->x = keep_numbers (self, mark->x, n);
      if (mark->x2 != NULL || mark->kind == GF_MARK_ROW_BARS)
        mark->x2 = keep_numbers (self, mark->x2, n);
      else if (joins)
        mark->x2 = mark->x;
    }

  if (mark->kind == GF_MARK_ROW_BARS)
    set_bar_edges (self, mark, &mark->y, &mark->y2);
  else if (mark->y != NULL)
    {
      mark->y = keep_numbers (self, mark->y, n);
      if (mark->y2 != NULL || mark->kind == GF_MARK_BARS || mark->kind == GF_MARK_BAND)
        mark->y2 = keep_numbers (self, mark->y2, n);
      else if (joins)
        mark->y2 = mark->y;
    }
}

void
gf_plot_add (GfPlot *self, const GfMark *mark)
{
  GfLayer *layer;

  if (mark->n == 0)
    return;
  g_return_if_fail (mark->kind == GF_MARK_RULES ? mark->x || mark->y : mark->x && mark->y);

  layer = append_layer (self, mark);
  keep_coordinates (self, &layer->mark);
  layer->mark.texts = keep_texts (self, mark->texts, mark->n);
  extend (&layer->extents[GF_X], layer->mark.x, mark->n);
  extend (&layer->extents[GF_X], layer->mark.x2, mark->n);
  extend (&layer->extents[GF_Y], layer->mark.y, mark->n);
  extend (&layer->extents[GF_Y], layer->mark.y2, mark->n);

  if (mark->kind == GF_MARK_LINE)
    self->line_series |= get_series_bit (mark->colour);
  else if (mark->kind == GF_MARK_DOTS)
    self->symbol_series |= get_series_bit (mark->colour);
}

void
gf_plot_add_rule (GfPlot *self, GfDirection direction, double value, GfColour colour, GfLook look,
                  const char *text)
{
  gf_plot_add (self, &(GfMark){ GF_MARK_RULES, colour, .n = 1, .look = look,
                                .x = direction == GF_X ? &value : NULL,
                                .y = direction == GF_Y ? &value : NULL,
                                .texts = text != NULL ? &text : NULL });
}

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
measure_block (GfLayer *layer, gsize first, gsize n)
{
  const GfPoints *points = layer->points;
  double x[GF_POINT_BLOCK], y[GF_POINT_BLOCK], other[GF_POINT_BLOCK];

  gf_points_read (points, &points->x, first, n, x);
  gf_points_read (points, &points->y, first, n, y);
  for (gsize i = 0; i < n; i++)
    if (isunordered (x[i], y[i]))
      x[i] = y[i] = (double) NAN;
  extend (&layer->extents[GF_X], x, n);
  extend (&layer->extents[GF_Y], y, n);

  if (points->stems.bytes != NULL)
    {
      gf_points_read (points, &points->stems, first, n, other);
      extend (&layer->extents[GF_Y], other, n);
    }
  if (points->shade.bytes != NULL)
    {
      gf_points_read (points, &points->shade, first, n, other);
      extend (&layer->shades, other, n);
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

  g_return_if_fail (points->x.bytes != NULL && points->y.bytes != NULL);

  layer = append_layer (self, &(GfMark){ GF_MARK_DOTS, points->colour, points->label,
                                         count_points (points), .look = points->look });
  layer->points = keep_block (self, g_memdup2 (points, sizeof *points));
  layer->points->label = layer->mark.label;
  layer->points->names = keep_texts (self, points->names, points->n_names);
  for (gsize i = 0; i < G_N_ELEMENTS (shared); i++)
    if (shared[i] != NULL)
      g_ptr_array_add (self->bytes, g_bytes_ref (shared[i]));

  for (gsize first = 0; first < layer->mark.n; first += GF_POINT_BLOCK)
    measure_block (layer, first, MIN (layer->mark.n - first, GF_POINT_BLOCK));
  if (points->spikes)
    extend (&layer->extents[GF_Y], &(double){ 0 }, 1);
  self->symbol_series |= points->shade.codes ? G_MAXUINT : get_series_bit (points->colour);
}
