/* As many ticks as have room for their labels. */
#include "plot/gf-layout-private.h"

#include <math.h>

#define TICK_GAP 0.55 /* In ems, from the frame to a label. */
#define SLANT (G_PI / 4.5)

typedef struct
{
  GfFrame *frame;
  GfLayout *layout;
  GfDirection direction;
  double deepest, from, to;
  GArray *labels;
} Axis;

static void
list_ticks (Axis *axis, double spacing)
{
  GArray **ticks = &axis->frame->ticks[axis->direction];

  g_clear_pointer (ticks, g_array_unref);
  *ticks = gf_ruler_list_ticks (&axis->frame->rulers[axis->direction], spacing);
  g_array_set_size (axis->labels, (*ticks)->len);
}

/* Measures and places the label of tick @i. */
static GfLabel *
set_label (Axis *axis, guint i, double room, int n_lines, double angle)
{
  const GfRuler *ruler = &axis->frame->rulers[axis->direction];
  const GfTick *tick = &g_array_index (axis->frame->ticks[axis->direction], GfTick, i);
  const char *text =
      ruler->axis->scale == GF_SCALE_CATEGORY ? ruler->axis->names[tick->name] : tick->text.text;
  gboolean heads = ruler->axis->headings != NULL && ruler->axis->headings[tick->name];
  const GfBox *box = &axis->frame->box;
  double gap = TICK_GAP * axis->layout->style.em, place = gf_ruler_place (ruler, tick->value);
  GfLabel *label = &g_array_index (axis->labels, GfLabel, i);

  if (angle != 0)
    room = MIN (room, (place - axis->from - gap) / cos (angle));
  *label = gf_layout_measure (axis->layout, text != NULL ? text : "",
                              heads ? GF_TEXT_ROLE_PANEL : GF_TEXT_ROLE_TICK, room, n_lines);
  label->angle = angle;
  if (axis->direction == GF_Y)
    {
      label->x = box->x - gap - label->width / 2;
      label->y = place;
      return label;
    }
  if (angle != 0)
    label->x = place - label->width / 2 * cos (angle);
  else
    label->x = CLAMP (place, axis->from + label->width / 2, axis->to - label->width / 2);
  label->y = box->y + box->height + 0.8 * gap + gf_label_get_box (label).height / 2;
  return label;
}

/* Returns whether the numbers are comfortably apart. */
static gboolean
try_numbers (Axis *axis, double spacing)
{
  double em = axis->layout->style.em;
  gboolean apart = TRUE;

  list_ticks (axis, spacing);
  for (guint i = 0; i < axis->labels->len; i++)
    {
      const GfLabel *label = set_label (axis, i, HUGE_VAL, 1, 0);

      if (i > 0 && axis->direction == GF_X)
        apart &= label->x - label[-1].x > (label->width + label[-1].width) / 2 + 0.7 * em;
      else if (i > 0)
        apart &= label[-1].y - label->y > 1.1 * label->height;
    }
  return apart;
}

static void
set_numbers (Axis *axis)
{
  const GfRuler *ruler = &axis->frame->rulers[axis->direction];
  double em = axis->layout->style.em, length = fabs (ruler->end - ruler->start);
  double spacing = MAX ((axis->direction == GF_X ? 5.5 : 3.6) * em, length / 7);
  double span = ruler->high - ruler->low;
  gboolean apart;

  /* A short run of whole numbers, such as ten groups, reads best with every one. */
  if (ruler->axis->scale == GF_SCALE_WHOLE && span < 14 && span > 3 && length / span > 2 * em
      && try_numbers (axis, length / span))
    return;
  apart = try_numbers (axis, spacing);

  for (int i = 0; i < 4 && apart && axis->labels->len < 3; i++)
    apart = try_numbers (axis, spacing *= 0.7);
  for (int i = 0; i < 16 && !apart; i++)
    apart = try_numbers (axis, spacing *= 1.25);
}

/* Returns whether every name is whole. */
static gboolean
try_names (Axis *axis, double room, int n_lines, double angle)
{
  gboolean whole = TRUE;

  for (guint i = 0; i < axis->labels->len; i++)
    whole &= !set_label (axis, i, room, n_lines, angle)->cut;
  return whole;
}

/* The least room that a name has along the axis. */
static double
find_slot (const GfRuler *ruler)
{
  const double *places = ruler->axis->places;
  double span = ruler->high - ruler->low, least = places != NULL ? span : MIN (span, 1);

  for (guint i = 1; places != NULL && i < ruler->axis->n_names; i++)
    least = MIN (least, places[i] - places[i - 1]);
  return fabs (ruler->end - ruler->start) * least / span;
}

static void
set_names (Axis *axis)
{
  const GfRuler *ruler = &axis->frame->rulers[axis->direction];
  double em = axis->layout->style.em;
  double line = gf_layout_measure (axis->layout, "0", GF_TEXT_ROLE_TICK, HUGE_VAL, 1).height;
  double slot = find_slot (ruler);

  list_ticks (axis, line);
  if (axis->direction == GF_Y)
    try_names (axis, axis->deepest, slot > 2 * line ? 2 : 1, 0);
  else if (slot < line
           || (!try_names (axis, slot - 0.6 * em, (int) CLAMP (axis->deepest / line, 1, 3), 0)
               && slot < 6.5 * em))
    {
      list_ticks (axis, line / sin (SLANT));
      try_names (axis, MIN (axis->deepest - line, 9 * em) / sin (SLANT), 1, SLANT);
    }
}

GArray *
gf_frame_set_ticks (GfFrame *self, GfLayout *layout, GfDirection direction, double deepest,
                    double from, double to, double *depth)
{
  Axis axis = { self, layout, direction, deepest, from, to };

  axis.labels = g_array_new (FALSE, FALSE, sizeof (GfLabel));
  if (self->rulers[direction].axis->scale == GF_SCALE_CATEGORY)
    set_names (&axis);
  else
    set_numbers (&axis);

  *depth = 0;
  for (guint i = 0; i < axis.labels->len; i++)
    {
      GfBox box = gf_label_get_box (&g_array_index (axis.labels, GfLabel, i));

      *depth =
          MAX (*depth, direction == GF_Y ? self->box.x - box.x
                                         : box.y + box.height - self->box.y - self->box.height);
    }
  return axis.labels;
}

GArray *
gf_frame_list_figures (const GfFrame *self, GfLayout *layout, double right, double *width)
{
  const GfRuler *rows = &self->rulers[GF_Y];
  const GArray *ticks = self->ticks[GF_Y];
  GArray *labels = g_array_new (FALSE, FALSE, sizeof (GfLabel));
  double em = layout->style.em, room = 0.35 * layout->width;

  *width = 0;
  for (guint i = 0; rows->axis->figures != NULL && i <= ticks->len; i++)
    {
      const GfTick *tick = i < ticks->len ? &g_array_index (ticks, GfTick, i) : NULL;
      const char *text = tick ? rows->axis->figures[tick->name] : rows->axis->figures_title;
      GfLabel label;

      if (text == NULL)
        continue;
      label =
          gf_layout_measure (layout, text, tick ? GF_TEXT_ROLE_TICK : GF_TEXT_ROLE_PANEL, room, 1);
      label.x = right - label.width / 2;
      label.y = tick != NULL ? gf_ruler_place (rows, tick->value) : self->box.y - 0.85 * em;
      *width = MAX (*width, label.width + em);
      g_array_append_val (labels, label);
    }
  return labels;
}
