/* The legend runs above the panels, where it can cover no data, unless the user has moved it. */
#include "plot/gf-layout-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_ENTRIES 24

/* In ems. */
#define ROW_HEIGHT 1.5
#define KEY_GAP 0.4
#define ENTRY_GAP 1.2
#define RAMP_WIDTH 7

typedef struct
{
  GfLegendKey keys[MOST_ENTRIES];
  guint n_keys;
  guint n_left_out;
  const GfLayer *ramp;
} Legend;

static GfLegendKey *
find_key (Legend *legend, const char *label)
{
  if (label == NULL || *label == '\0')
    return NULL;
  for (guint i = 0; i < legend->n_keys; i++)
    if (g_strcmp0 (legend->keys[i].label, label) == 0)
      return &legend->keys[i];
  if (legend->n_keys == MOST_ENTRIES)
    {
      legend->n_left_out++;
      return NULL;
    }
  legend->keys[legend->n_keys] = (GfLegendKey){ label, .code = GF_NO_CODE };
  return &legend->keys[legend->n_keys++];
}

static void
add_levels (Legend *legend, const GfLayer *layer)
{
  const GfPoints *points = layer->points;
  guint n_tracked = MIN (points->n_names, 64);

  for (guint code = 0; code < n_tracked; code++)
    {
      GfLegendKey *key =
          (layer->codes_seen >> code) & 1 ? find_key (legend, points->names[code]) : NULL;

      if (key != NULL)
        {
          key->symbol = layer;
          key->code = (int) code;
        }
    }
  legend->n_left_out += points->n_names - n_tracked;
}

static void
add_layer (Legend *legend, const GfLayer *layer)
{
  GfMarkKind kind = layer->mark.kind;
  GfLegendKey *key = find_key (legend, layer->mark.label);

  if (key == NULL || kind == GF_MARK_TEXT)
    return;
  if (kind == GF_MARK_BAND || gf_mark_is_bars (&layer->mark))
    key->fill = layer;
  else if (kind != GF_MARK_DOTS)
    key->line = key->line != NULL && key->line->mark.kind == GF_MARK_LINE ? key->line : layer;
  else
    key->symbol = layer;
}

/* Whether the stretch from @a to @b comes within the padding of @extent. */
static gboolean
reaches (const GfExtent *extent, double a, double b)
{
  double pad = 0.07 * (extent->high - extent->low);

  return !isunordered (a, b) && MAX (a, b) >= extent->low - pad && MIN (a, b) <= extent->high + pad;
}

/* A guide may lie wholly beyond the data, and then needs no explaining. */
static gboolean
is_in_sight (const GfPlot *plot, const GfMark *guide)
{
  GfExtent data[2];

  for (GfDirection d = GF_X; d <= GF_Y; d++)
    {
      gf_extent_init (&data[d]);
      if (plot->axes[d]->from < plot->axes[d]->to)
        data[d] = (GfExtent){ plot->axes[d]->from, plot->axes[d]->to };
      for (guint i = 0; i < plot->layers->len; i++)
        if (!(g_array_index (plot->layers, GfLayer, i).mark.look & GF_LOOK_GUIDE))
          gf_extent_merge (&data[d], &g_array_index (plot->layers, GfLayer, i).extents[d]);
    }
  for (gsize i = 1; i < guide->n; i++)
    if (reaches (&data[GF_X], guide->x[i - 1], guide->x[i])
        && reaches (&data[GF_Y], guide->y[i - 1], guide->y[i]))
      return TRUE;
  return FALSE;
}

static Legend
collect (const GfPlot *plot)
{
  Legend legend = { 0 };

  for (guint i = 0; i < plot->layers->len; i++)
    {
      const GfLayer *layer = &g_array_index (plot->layers, GfLayer, i);

      if (layer->mark.kind == GF_MARK_LINE && (layer->mark.look & GF_LOOK_GUIDE)
          && layer->mark.label != NULL && !is_in_sight (plot, &layer->mark))
        continue;
      if (layer->points == NULL || layer->points->shade.bytes == NULL)
        add_layer (&legend, layer);
      else if (layer->points->shade.codes)
        add_levels (&legend, layer);
      else if (layer->shades.low <= layer->shades.high)
        legend.ramp = layer;
    }
  return legend;
}

static gboolean
is_empty (const Legend *legend)
{
  return legend->n_keys == 0 && legend->ramp == NULL;
}

gboolean
gf_legend_list_labels (const GfPlot *plot, GPtrArray *labels)
{
  Legend legend = collect (plot);

  for (guint i = 0; i < legend.n_keys; i++)
    g_ptr_array_add (labels, (gpointer) legend.keys[i].label);
  return !is_empty (&legend);
}

static double
get_key_width (const GfLegendKey *key, double em)
{
  return em * (key->line != NULL ? 2.3 : key->fill != NULL ? 1.1 : 0.8);
}

double
gf_legend_guess_height (const GfPlot *plot, double em, double width)
{
  Legend legend = collect (plot);
  double x = legend.ramp != NULL ? 2 * RAMP_WIDTH * em : 0;
  int n_rows = 1;

  if (is_empty (&legend) || plot->legend_place > GF_LEGEND_BELOW)
    return 0;
  if (plot->legend_title != NULL)
    x += (0.5 * g_utf8_strlen (plot->legend_title, -1) + ENTRY_GAP) * em;
  for (guint i = 0; i < legend.n_keys; i++)
    {
      const GfLegendKey *key = &legend.keys[i];
      double entry =
          get_key_width (key, em) + (0.47 * g_utf8_strlen (key->label, -1) + KEY_GAP) * em;

      if (x > 0 && x + entry > width)
        {
          n_rows++;
          x = 0;
        }
      x += entry + ENTRY_GAP * em;
    }
  return (MIN (n_rows, GF_N_SERIES) * ROW_HEIGHT + 0.4) * em;
}

/* Sets entries in rows, like words, or in a column. */
typedef struct
{
  GfLayout *layout;
  GfBox area;
  double x;
  int row, n_rows;
  gboolean column;
} Flow;

/* Moves on to where @width fits, with @spare beside it on the last row. */
static gboolean
make_way (Flow *flow, double width, double spare)
{
  double right = flow->area.x + flow->area.width;

  if (flow->x > flow->area.x && (flow->column || flow->x + width > right)
      && flow->row + 1 < flow->n_rows)
    {
      flow->row++;
      flow->x = flow->area.x;
    }
  if (flow->column)
    return flow->x == flow->area.x && (flow->row + 1 < flow->n_rows || spare == 0);
  return flow->x + width + (flow->row + 1 == flow->n_rows ? spare : 0) <= right + 1;
}

static double
get_middle (const Flow *flow)
{
  return flow->area.y + (flow->row + 0.5) * ROW_HEIGHT * flow->layout->style.em;
}

static void
put_words (Flow *flow, GfLabel label, double gap)
{
  gf_layout_put (flow->layout, label, flow->x + label.width / 2, get_middle (flow));
  flow->x += label.width + gap * flow->layout->style.em;
}

static GfBox
take_box (Flow *flow, double width)
{
  double em = flow->layout->style.em;
  GfBox box = { flow->x, get_middle (flow) - 0.42 * em, width, 0.84 * em };

  flow->x += width + KEY_GAP * em;
  return box;
}

static void
put_ramp (Flow *flow, const GfLayer *layer)
{
  GfScale scale = layer->points->shade_scale;
  double em = flow->layout->style.em;
  GfLabel low = gf_layout_measure (flow->layout, gf_scale_format (scale, layer->shades.low, 3).text,
                                   GF_TEXT_ROLE_LEGEND, HUGE_VAL, 1);
  GfLabel high =
      gf_layout_measure (flow->layout, gf_scale_format (scale, layer->shades.high, 3).text,
                         GF_TEXT_ROLE_LEGEND, HUGE_VAL, 1);

  if (!make_way (flow, low.width + high.width + (RAMP_WIDTH + 2 * KEY_GAP) * em, 0))
    return;
  put_words (flow, low, KEY_GAP);
  flow->layout->ramp = take_box (flow, RAMP_WIDTH * em);
  put_words (flow, high, ENTRY_GAP);
}

/* Returns how many entries had no room. No entry is wider than @widest. */
static guint
put_entries (Flow *flow, const Legend *legend, double widest)
{
  double em = flow->layout->style.em;

  for (guint i = 0; i < legend->n_keys; i++)
    {
      GfLegendKey key = legend->keys[i];
      double lead = get_key_width (&key, em) + KEY_GAP * em;
      GfLabel label =
          gf_layout_measure (flow->layout, key.label, GF_TEXT_ROLE_LEGEND, widest - lead, 1);
      gboolean last = i + 1 == legend->n_keys && legend->n_left_out == 0;

      if (!make_way (flow, lead + label.width, last ? 0 : 6 * em))
        return legend->n_keys - i;
      key.box = take_box (flow, get_key_width (&key, em));
      g_array_append_val (flow->layout->keys, key);
      put_words (flow, label, ENTRY_GAP);
    }
  return 0;
}

/* Entries are cut shorter before any is left out. */
static guint
fit_entries (Flow *flow, const Legend *legend)
{
  GfLayout *layout = flow->layout;
  guint n_labels = layout->labels->len;
  Flow start = *flow;

  for (int n_across = 1;; n_across++)
    {
      double widest = (flow->area.width + ENTRY_GAP * layout->style.em) / n_across
                      - ENTRY_GAP * layout->style.em;
      guint n_left_out = put_entries (flow, legend, widest - 1);

      if (n_left_out == 0 || flow->column || widest < 9 * layout->style.em)
        return n_left_out;
      *flow = start;
      g_array_set_size (layout->labels, n_labels);
      g_array_set_size (layout->keys, 0);
    }
}

/* Returns the height that it took. */
static double
put_legend (Flow *flow, const Legend *legend)
{
  GfLayout *self = flow->layout;
  const char *title = self->plot->legend_title;
  double width = flow->area.width;
  guint n_left_out;

  if (title != NULL)
    put_words (
        flow,
        gf_layout_measure (self, title, GF_TEXT_ROLE_PANEL, flow->column ? width : width / 2, 1),
        0.8);
  if (legend->ramp != NULL)
    put_ramp (flow, legend->ramp);
  n_left_out = legend->n_left_out + fit_entries (flow, legend);
  if (n_left_out > 0)
    {
      /* Translators: ends a legend that has no room for all its entries. */
      g_autofree char *text = g_strdup_printf (ngettext ("%s more", "%s more", n_left_out),
                                               gf_format_count (n_left_out).text);
      GfLabel label = gf_layout_measure (self, text, GF_TEXT_ROLE_NOTE, width, 1);

      make_way (flow, label.width, 0);
      put_words (flow, label, 0);
    }
  return (flow->row + 1) * ROW_HEIGHT * self->style.em;
}

/* Moves the legend, whose labels start at @first_label. */
static void
shift (GfLayout *self, guint first_label, double dx, double dy)
{
  for (guint i = first_label; i < self->labels->len; i++)
    {
      g_array_index (self->labels, GfLabel, i).x += dx;
      g_array_index (self->labels, GfLabel, i).y += dy;
    }
  for (guint i = 0; i <= self->keys->len; i++)
    {
      GfBox *box =
          i < self->keys->len ? &g_array_index (self->keys, GfLegendKey, i).box : &self->ramp;

      box->x += dx;
      box->y += dy;
    }
}

/* Puts a column of at most @widest at the top left of @area, and returns its box. */
static GfBox
put_column (GfLayout *self, const Legend *legend, GfBox area, double widest)
{
  double em = self->style.em;
  Flow flow = { self, area, area.x, 0, (int) (area.height / (ROW_HEIGHT * em)), TRUE };
  guint first_label = self->labels->len;
  GfBox box = { area.x, area.y };

  flow.area.width = legend->ramp != NULL ? MAX (widest, 2 * RAMP_WIDTH * em) : widest;
  if (flow.n_rows < 1 || flow.area.width < 4 * em || flow.area.width > area.width)
    return box;
  box.height = put_legend (&flow, legend);
  for (guint i = first_label; i < self->labels->len; i++)
    {
      const GfLabel *label = &g_array_index (self->labels, GfLabel, i);

      box.width = MAX (box.width, label->x + label->width / 2 - area.x);
    }
  return box;
}

void
gf_layout_add_legend (GfLayout *self, GfBox *rest)
{
  GfLegendPlace place = self->plot->legend_place;
  Legend legend = collect (self->plot);
  double em = self->style.em, height;
  Flow flow = { self, *rest, rest->x, 0, (int) (0.4 * rest->height / (ROW_HEIGHT * em)) };
  guint first_label = self->labels->len;

  if (is_empty (&legend) || flow.n_rows < 1 || place > GF_LEGEND_RIGHT)
    return;
  if (place == GF_LEGEND_RIGHT)
    {
      GfBox box = put_column (self, &legend, *rest, 0.38 * rest->width);

      shift (self, first_label, rest->width - box.width,
             MAX (rest->height - box.height - 3 * em, 0) / 2);
      rest->width -= box.width + 0.6 * em;
      return;
    }

  height = put_legend (&flow, &legend);
  if (place == GF_LEGEND_BELOW)
    shift (self, first_label, 0, rest->height - height);
  else
    rest->y += height + 0.4 * em;
  rest->height -= height + 0.4 * em;
}

void
gf_layout_add_corner_legend (GfLayout *self)
{
  GfLegendPlace place = self->plot->legend_place;
  gboolean right = place == GF_LEGEND_TOP_RIGHT || place == GF_LEGEND_BOTTOM_RIGHT;
  double margin = 0.35 * self->style.em;
  guint first_label = self->labels->len;
  const GfFrame *frame;
  GfBox area, box;
  Legend legend;

  if (place <= GF_LEGEND_RIGHT || place == GF_LEGEND_NONE || self->frames->len == 0)
    return;
  frame = gf_layout_find_frame (self, right ? self->width : 0,
                                place >= GF_LEGEND_BOTTOM_LEFT ? self->height : 0);
  area = (GfBox){ frame->box.x + 2 * margin, frame->box.y + margin, frame->box.width - 4 * margin,
                  frame->box.height - 2 * margin };
  legend = collect (self->plot);
  box = put_column (self, &legend, area, 0.75 * area.width);
  box.x += right ? area.width - box.width : 0;
  box.y += place >= GF_LEGEND_BOTTOM_LEFT ? area.height - box.height : 0;
  shift (self, first_label, box.x - area.x, box.y - area.y);
  if (box.width > 0)
    self->backing = (GfBox){ box.x - margin, box.y, box.width + 2 * margin, box.height };
}
