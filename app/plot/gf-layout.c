#include "plot/gf-layout-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NAMED_ROWS 60
#define MOST_NOTE_LINES 5

GfLabel
gf_layout_measure (GfLayout *self, const char *text, GfTextRole role, double room, int n_lines)
{
  GfLabel label = { g_string_chunk_insert_const (self->strings, text), role, room, n_lines };

  gf_label_measure (&label, self->lettering, &self->style);
  return label;
}

gboolean
gf_layout_has_room (const GfLayout *self, const GfLabel *label)
{
  GfBox paper = { 0, 0, self->width, self->height }, box = gf_label_get_box (label);

  if (!gf_box_contains (&paper, box.x, box.y)
      || !gf_box_contains (&paper, box.x + box.width, box.y + box.height))
    return FALSE;
  for (guint i = 0; i < self->labels->len; i++)
    if (gf_label_touches (label, &g_array_index (self->labels, GfLabel, i)))
      return FALSE;
  return TRUE;
}

gboolean
gf_layout_put (GfLayout *self, GfLabel label, double x, double y)
{
  label.x = x;
  label.y = y;
  if (!gf_layout_has_room (self, &label))
    return FALSE;
  g_array_append_val (self->labels, label);
  return TRUE;
}

static const char *
get_title (const GfPlot *plot, const GfPlotStyle *style)
{
  const char *title = style->untitled ? NULL : plot->title;

  return title != NULL && *title != '\0' ? title : NULL;
}

static void
add_title (GfLayout *self, GfBox *rest)
{
  const char *title = get_title (self->plot, &self->style);
  GfLabel label;

  if (title == NULL)
    return;
  label = gf_layout_measure (self, title, GF_TEXT_ROLE_TITLE, rest->width, 2);
  if (label.height < rest->height / 3
      && gf_layout_put (self, label, rest->x + label.width / 2, rest->y + label.height / 2))
    {
      rest->y += label.height + 0.5 * self->style.em;
      rest->height -= label.height + 0.5 * self->style.em;
    }
}

char *
gf_plot_dup_note (const GfPlot *plot)
{
  const char *wild = _ ("A triangle at the edge marks a point far off the scale.");
  GfExtent bulk;

  if (plot->note != NULL && *plot->note == '\0')
    return NULL;
  if (!gf_plot_find_bulk (plot, plot->axes[GF_Y], &bulk))
    return g_strdup (plot->note);
  return g_strjoin (" ", wild, plot->note, NULL);
}

static void
add_note (GfLayout *self, GfBox *rest)
{
  g_autofree char *note = gf_plot_dup_note (self->plot);
  GfLabel label;

  if (note == NULL)
    return;
  label = gf_layout_measure (self, note, GF_TEXT_ROLE_NOTE, rest->width, MOST_NOTE_LINES);
  if (gf_layout_put (self, label, rest->x + label.width / 2,
                     rest->y + rest->height - label.height / 2))
    rest->height -= label.height + 0.4 * self->style.em;
}

static void
add_everything (GfLayout *self, GfBox rest)
{
  const double *insets = self->style.insets;

  add_title (self, &rest);
  add_note (self, &rest);
  gf_layout_add_legend (self, &rest);
  gf_layout_add_frames (self, (GfBox){ rest.x + insets[GF_X], rest.y + insets[GF_Y],
                                       rest.width - insets[GF_X],
                                       rest.height - insets[GF_Y] - insets[2] });
  gf_layout_add_corner_legend (self);
  for (guint i = 0; i < self->frames->len; i++)
    gf_layout_add_annotations (self, &g_array_index (self->frames, GfFrame, i));
}

GfLayout *
gf_layout_new (GfPlot *plot, const GfPlotStyle *style, double width, double height)
{
  GfLayout *self = g_new0 (GfLayout, 1);
  double margin = 0.3 * style->em;
  GfBox rest = { margin, margin, width - 2 * margin, height - 2 * margin };

  self->plot = gf_plot_ref (plot);
  self->width = width;
  self->height = height;
  self->frames = g_array_new (FALSE, TRUE, sizeof (GfFrame));
  self->labels = g_array_new (FALSE, FALSE, sizeof (GfLabel));
  self->keys = g_array_new (FALSE, FALSE, sizeof (GfLegendKey));
  self->strings = g_string_chunk_new (512);
  self->style = *style;
  self->style.font = g_string_chunk_insert (self->strings, style->font);
  self->lettering = gf_lettering_new (style);

  if (style->thumbnail)
    gf_layout_add_frames (self, rest);
  else
    add_everything (self, rest);
  g_clear_object (&self->lettering);
  return self;
}

void
gf_layout_free (GfLayout *self)
{
  for (guint i = 0; i < self->frames->len; i++)
    {
      g_array_unref (g_array_index (self->frames, GfFrame, i).ticks[GF_X]);
      g_array_unref (g_array_index (self->frames, GfFrame, i).ticks[GF_Y]);
    }
  g_array_unref (self->frames);
  g_array_unref (self->labels);
  g_array_unref (self->keys);
  g_string_chunk_free (self->strings);
  gf_plot_unref (self->plot);
  g_free (self);
}

GfBox
gf_layout_get_frames_box (const GfLayout *self)
{
  GfBox all = { 0 };

  for (guint i = 0; i < self->frames->len; i++)
    {
      const GfBox *box = &g_array_index (self->frames, GfFrame, i).box;

      if (i == 0)
        all = *box;
      all.width = MAX (all.width, box->x + box->width - all.x);
      all.height = MAX (all.height, box->y + box->height - all.y);
    }
  return all;
}

const GfFrame *
gf_layout_find_frame (const GfLayout *self, double x, double y)
{
  const GfFrame *nearest = NULL;
  double least = HUGE_VAL;

  for (guint i = 0; i < self->frames->len; i++)
    {
      const GfFrame *frame = &g_array_index (self->frames, GfFrame, i);
      const GfBox *box = &frame->box;
      double distance = hypot (x - CLAMP (x, box->x, box->x + box->width),
                               y - CLAMP (y, box->y, box->y + box->height));

      if (distance < least)
        {
          least = distance;
          nearest = frame;
        }
    }
  return nearest;
}

double
gf_plot_measure_named_rows (const GfPlot *plot, double width)
{
  guint n_rows = 0;
  double least = 0; /* For one row, by its lanes and by a name that takes two lines. */

  for (guint i = 0; i < gf_plot_get_n_panels (plot); i++)
    {
      const GfAxis *axis = gf_plot_get_axis (plot, i, GF_Y);

      if (axis->scale == GF_SCALE_CATEGORY && !axis->hidden)
        {
          n_rows = MAX (n_rows, axis->n_names);
          for (guint j = 0; j < MIN (axis->n_names, MOST_NAMED_ROWS); j++)
            if (axis->names[j] != NULL && 0.45 * g_utf8_strlen (axis->names[j], -1) > 0.4 * width)
              least = 2.6;
        }
    }
  for (guint i = 0; i < plot->layers->len; i++)
    {
      const GfLayer *layer = &g_array_index (plot->layers, GfLayer, i);

      if (layer->points != NULL && n_rows < 12)
        return 0;
      least = MAX (least, layer->mark.kind == GF_MARK_ROW_BARS && layer->mark.texts != NULL
                              ? 1.75 * MAX (layer->mark.n_lanes, 1)
                              : 0.8 + 0.7 * layer->mark.n_lanes);
    }
  if (n_rows == 0 || n_rows > MOST_NAMED_ROWS)
    return 0;
  return CLAMP (n_rows * MAX (n_rows > 14 || plot->panels->len > 2 ? 1.5 : 2.2, least),
                plot->panels->len > 1 ? 4 : 7, 90);
}

double
gf_layout_suggest_height (const GfPlot *plot, const GfPlotStyle *style, double width,
                          double tallest)
{
  double em = style->em, named = gf_plot_measure_named_rows (plot, width / em) * em;
  guint n_panels = gf_plot_get_n_panels (plot);
  guint most_across = (guint) CLAMP (width / (GF_NARROWEST_PANEL * em), 1, n_panels == 4 ? 4 : 5);
  guint n_down = (n_panels + most_across - 1) / most_across;
  guint n_across = (n_panels + n_down - 1) / n_down;
  double panel = CLAMP ((width - 4 * em) / n_across / plot->aspect, 9 * em, tallest);
  double height = 4.5 * em + n_down * (named > 0 ? named : panel);
  g_autofree char *note = gf_plot_dup_note (plot);

  if (plot->panels->len > 0)
    height += n_down * 2.2 * em
              + (gf_plot_get_axis (plot, 0, GF_X) != plot->axes[GF_X]) * (n_down - 1) * 3 * em;
  if (get_title (plot, style) != NULL)
    height += 2 * em;
  if (note != NULL)
    height +=
        (0.45 + 1.15 * fmin (ceil (0.42 * em * g_utf8_strlen (note, -1) / width), MOST_NOTE_LINES))
        * em;
  if (plot->axes[GF_Y]->figures_title != NULL)
    height += 1.2 * em;
  return ceil (height + gf_legend_guess_height (plot, em, width));
}
