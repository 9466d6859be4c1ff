/* Words within a panel go where they cover least, and never on each other. */
#include "plot/gf-layout-private.h"

#include <math.h>

#define N_CELLS 96
#define MOST_TEXTS 300
#define MOST_BLOCKS 8
#define GAP 0.35 /* In ems. */

/* A coarse map of the ink in a frame, and the best place so far for one label. */
typedef struct
{
  GfLayout *layout;
  const GfFrame *frame;
  guint8 ink[N_CELLS][N_CELLS];
  GfLabel best;
  double least_cost;
  int n_tried;
} Search;

static int
to_cell (double place, double start, double length)
{
  return (int) CLAMP ((place - start) / length * N_CELLS, 0, N_CELLS - 1);
}

/* Raises the ink in a box to at least @weight, and returns its mean. */
static double
cover (Search *search, double x, double y, double x2, double y2, guint8 weight)
{
  const GfBox *box = &search->frame->box;
  int right = to_cell (fmax (x, x2), box->x, box->width);
  int bottom = to_cell (fmax (y, y2), box->y, box->height);
  double sum = 0, n = 0;

  for (int j = to_cell (fmin (y, y2), box->y, box->height); j <= bottom; j++)
    for (int i = to_cell (fmin (x, x2), box->x, box->width); i <= right; i++, n++)
      {
        search->ink[j][i] = MAX (search->ink[j][i], weight);
        sum += search->ink[j][i];
      }
  return sum / n;
}

static void
cover_spot (Search *search, double x, double y, double radius)
{
  if (gf_box_contains (&search->frame->box, x, y))
    cover (search, x - radius, y - radius, x + radius, y + radius, 8);
}

static void
cover_line (Search *search, double x, double y, double x2, double y2)
{
  double length = hypot (x2 - x, y2 - y) / search->layout->style.em;
  int n_steps = isnan (length) ? -1 : (int) CLAMP (5 * length, 1, 4 * N_CELLS);

  for (int i = 0; i <= n_steps; i++)
    cover_spot (search, x + (x2 - x) * i / n_steps, y + (y2 - y) * i / n_steps, 0);
}

static void
cover_points (Search *search, const GfLayer *layer)
{
  gsize stride = GF_POINT_BLOCK * (1 + layer->mark.n / ((gsize) MOST_BLOCKS * GF_POINT_BLOCK));
  double x[GF_POINT_BLOCK], y[GF_POINT_BLOCK];

  for (gsize first = 0; first < layer->mark.n; first += stride)
    for (gsize i = gf_frame_place_points (search->frame, layer, first, x, y); i-- > 0;)
      cover_spot (search, x[i], y[i], 0.15 * search->layout->style.em);
}

static void
cover_rules (Search *search, const GfMark *mark)
{
  const GfBox *box = &search->frame->box;

  for (gsize i = 0; i < mark->n; i++)
    if (mark->x != NULL)
      {
        double x = gf_ruler_place (&search->frame->rulers[GF_X], mark->x[i]);

        cover_line (search, x, box->y, x, box->y + box->height);
      }
    else
      {
        double y = gf_ruler_place (&search->frame->rulers[GF_Y], mark->y[i]);

        cover_line (search, box->x, y, box->x + box->width, y);
      }
}

static void
cover_mark (Search *search, const GfMark *mark)
{
  for (gsize i = 0; i < mark->n; i++)
    {
      gboolean runs = mark->kind == GF_MARK_LINE && i > 0;
      double x, y, x2, y2;

      gf_frame_place_mark (search->frame, mark, i, FALSE, &x, &y);
      gf_frame_place_mark (search->frame, mark, i - runs, TRUE, &x2, &y2);
      if (isnan (x + y + x2 + y2))
        continue;
      if (mark->kind == GF_MARK_BAND || gf_mark_is_bars (mark))
        cover (search, x, y, x2, y2, mark->kind == GF_MARK_BAND ? 1 : 3);
      else if (mark->kind == GF_MARK_DOTS)
        cover_spot (search, x, y, 0.3 * search->layout->style.em);
      else
        cover_line (search, x, y, x2, y2);
    }
}

/* Tries the label beside (x, y): each of @side_x and @side_y is -1, 0 or 1. Earlier tries win
 * unless they cover clearly more. */
static void
try_place (Search *search, GfLabel label, double x, double y, int side_x, int side_y)
{
  const GfBox *frame = &search->frame->box;
  double gap = GAP * search->layout->style.em, cost = 0.03 * search->n_tried++;
  GfBox box;

  label.x = x + side_x * (1.3 * gap + label.width / 2);
  label.y = y + side_y * (0.7 * gap + label.height / 2);
  if (side_x == 0)
    label.x = CLAMP (label.x, frame->x + label.width / 2 + 1,
                     frame->x + frame->width - label.width / 2 - 1);
  if (side_y == 0)
    label.y = CLAMP (label.y, frame->y + label.height / 2 + 0.01,
                     frame->y + frame->height - label.height / 2 - 0.01);
  box = gf_label_get_box (&label);
  if (!gf_box_contains (frame, box.x, box.y)
      || !gf_box_contains (frame, box.x + box.width, box.y + box.height))
    return;

  cost += cover (search, box.x, box.y + 0.15 * box.height, box.x + box.width,
                 box.y + 0.85 * box.height, 0);
  label.width += gap;
  if (cost < search->least_cost && gf_layout_has_room (search->layout, &label))
    {
      search->least_cost = cost;
      search->best = label;
      search->best.width = box.width;
    }
}

static GfLabel
measure (Search *search, const GfMark *mark, gsize i, double room)
{
  GfLabel label = gf_layout_measure (search->layout, mark->texts[i], GF_TEXT_ROLE_ANNOTATION,
                                     room - 3 * GAP * search->layout->style.em, 3);

  label.colour = mark->colour;
  label.look = mark->look;
  return label;
}

static void
try_beside_rule (Search *search, const GfMark *mark, gsize i)
{
  const GfBox *box = &search->frame->box;
  gboolean upright = mark->x != NULL;
  double at = gf_ruler_place (&search->frame->rulers[upright ? GF_X : GF_Y],
                              (upright ? mark->x : mark->y)[i]);
  GfLabel first, second;

  if (!gf_box_contains (box, upright ? at : box->x, upright ? box->y : at))
    return;
  first = measure (search, mark, i, upright ? box->x + box->width - at : box->width);
  second = upright ? measure (search, mark, i, at - box->x) : first;
  for (int step = 0; step < 9; step++)
    for (int side = 1; side >= -1; side -= 2)
      {
        GfLabel label = side > 0 ? first : second;

        if (label.cut && label.room < 0.4 * box->width)
          continue;
        if (upright)
          try_place (search, label, at, box->y + step * box->height / 9, side, 0);
        else
          try_place (search, label, box->x + (1 - step / 8.0) * box->width, at, 0, -side);
      }
}

static void
try_beside_mark (Search *search, const GfMark *mark, gsize i)
{
  static const int sides[][2] = { { 1, 0 },  { -1, 0 },  { 0, -1 }, { 0, 1 },
                                  { 1, -1 }, { -1, -1 }, { 1, 1 },  { -1, 1 } };
  const GfBox *box = &search->frame->box;
  GfLabel label = measure (search, mark, i, box->width);
  double x, y, x2, y2;

  gf_frame_place_mark (search->frame, mark, i, FALSE, &x, &y);
  gf_frame_place_mark (search->frame, mark, i, TRUE, &x2, &y2);
  if (mark->kind == GF_MARK_BARS)
    x = (x + x2) / 2;
  else if (mark->kind == GF_MARK_ROW_BARS)
    y = (y + y2) / 2;
  if (!gf_box_contains (&(GfBox){ box->x - 1, box->y - 1, box->width + 2, box->height + 2 }, x, y))
    return;

  if (mark->look & (GF_LOOK_ABOVE | GF_LOOK_CENTRED))
    try_place (search, label, x, y, 0, mark->look & GF_LOOK_ABOVE ? -1 : 0);
  else if (mark->kind == GF_MARK_BARS)
    try_place (search, label, x, y, 0, y > y2 ? 1 : -1);
  else if (mark->kind == GF_MARK_ROW_BARS)
    try_place (search, label, x, y, x < x2 ? -1 : 1, 0);
  else
    for (gsize side = 0; side < G_N_ELEMENTS (sides); side++)
      try_place (search, label, x, y, sides[side][0], sides[side][1]);
}

static void
put_within_bar (Search *search, const GfMark *mark, gsize i)
{
  GfLabel label = measure (search, mark, i, HUGE_VAL);
  double x, y, x2, y2;

  gf_frame_place_mark (search->frame, mark, i, FALSE, &x, &y);
  gf_frame_place_mark (search->frame, mark, i, TRUE, &x2, &y2);
  label.role = GF_TEXT_ROLE_INLAY;
  if (label.width + GAP * search->layout->style.em < fabs (x2 - x) && label.height < fabs (y2 - y)
      && gf_box_contains (&search->frame->box, (x + x2) / 2, (y + y2) / 2))
    gf_layout_put (search->layout, label, (x + x2) / 2, (y + y2) / 2);
}

static gboolean
is_annotated (const GfLayer *layer)
{
  GfMarkKind kind = layer->mark.kind;

  return layer->mark.texts != NULL && kind != GF_MARK_DOTS && kind != GF_MARK_INTERVALS;
}

static void
map_ink (Search *search)
{
  const GfLayer *layer = NULL;

  while ((layer = gf_plot_next_layer (search->layout->plot, search->frame->panel, layer)) != NULL)
    if (layer->points != NULL)
      cover_points (search, layer);
    else if (layer->mark.kind == GF_MARK_RULES)
      cover_rules (search, &layer->mark);
    else if (layer->mark.kind != GF_MARK_TEXT)
      cover_mark (search, &layer->mark);
}

void
gf_layout_add_annotations (GfLayout *self, const GfFrame *frame)
{
  Search search = { self, frame };
  const GfLayer *layer = NULL;
  int n_texts = 0;

  while ((layer = gf_plot_next_layer (self->plot, frame->panel, layer)) != NULL)
    for (gsize i = 0; is_annotated (layer) && i < layer->mark.n && n_texts < MOST_TEXTS; i++)
      {
        if (layer->mark.texts[i] == NULL)
          continue;
        if (n_texts++ == 0)
          map_ink (&search);
        search.least_cost = HUGE_VAL;
        search.n_tried = 0;
        if (layer->mark.kind == GF_MARK_RULES)
          try_beside_rule (&search, &layer->mark, i);
        else if (gf_mark_is_bars (&layer->mark) && (layer->mark.look & GF_LOOK_CENTRED))
          put_within_bar (&search, &layer->mark, i);
        else
          try_beside_mark (&search, &layer->mark, i);
        if (isfinite (search.least_cost))
          gf_layout_put (self, search.best, search.best.x, search.best.y);
      }
}
