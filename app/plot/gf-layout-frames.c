/* The grid of panels, with the gutters that their ticks, labels and titles need. */
#include "plot/gf-layout-private.h"

#include <math.h>

typedef struct
{
  GfLayout *layout;
  GfBox area;
  guint n_panels, n_across, n_down;
  gboolean own[2];        /* Some panel has its own axis, so each is numbered. */
  gboolean each_label[2]; /* The labels differ, so each panel carries its own. */
  double label_depth[2];
  double tick_depth[2];
  double title_height;
  double figures_width; /* At the right of each panel. */
} Grid;

static const char *
get_label (const Grid *grid, guint panel, GfDirection direction)
{
  const GfLayout *layout = grid->layout;
  const char *label = gf_plot_get_axis (layout->plot, panel, direction)->label;

  if (label == NULL)
    label = layout->plot->axes[direction]->label;
  return label != NULL && *label != '\0' ? label : NULL;
}

static const char *
get_panel_title (const GfPlot *plot, guint panel)
{
  return panel < plot->panels->len ? g_array_index (plot->panels, GfPanel, panel).title : NULL;
}

/* The number of columns that gives the largest panels of the wanted shape. */
static void
choose_shape (Grid *grid)
{
  double em = grid->layout->style.em, best = -HUGE_VAL;
  double named = gf_plot_measure_named_rows (grid->layout->plot, grid->area.width / em);
  double aspect = named > 0 ? (GF_NARROWEST_PANEL - 4) / named : grid->layout->plot->aspect;

  for (guint n_down = 1; n_down <= grid->n_panels; n_down++)
    {
      guint n_across = (grid->n_panels + n_down - 1) / n_down;
      double width = (grid->area.width - 4 * em) / n_across;
      double height = (grid->area.height - 3 * em) / n_down - (grid->own[GF_X] ? 4 : 2) * em;
      double size = MIN (width / aspect, height);

      if (size > best)
        {
          best = size;
          grid->n_across = n_across;
          grid->n_down = (grid->n_panels + n_across - 1) / n_across;
        }
    }
}

static double
get_gutter (const Grid *grid, GfDirection direction)
{
  return grid->tick_depth[direction] + grid->label_depth[direction];
}

static double
get_gap (const Grid *grid, GfDirection direction)
{
  return grid->own[direction] * grid->tick_depth[direction]
         + grid->each_label[direction] * grid->label_depth[direction]
         + (direction == GF_Y ? 1.3 : 0.8) * grid->layout->style.em;
}

static GfBox
get_box (const Grid *grid, guint panel)
{
  double em = grid->layout->style.em;
  double gap_x = get_gap (grid, GF_Y), gap_y = get_gap (grid, GF_X) + grid->title_height;
  double left = get_gutter (grid, GF_Y), top = MAX (grid->title_height, 0.4 * em);
  double stride_x = (grid->area.width - left - 0.6 * em + gap_x) / grid->n_across;
  double stride_y = (grid->area.height - top - get_gutter (grid, GF_X) + gap_y) / grid->n_down;
  guint across = panel % grid->n_across, down = panel / grid->n_across;
  GfBox box = { grid->area.x + left + across * stride_x, grid->area.y + top + down * stride_y,
                MAX (stride_x - gap_x - grid->figures_width, 1), MAX (stride_y - gap_y, 1) };

  if (grid->layout->style.on_screen)
    box = (GfBox){ round (box.x), round (box.y), round (box.width), round (box.height) };
  return box;
}

static GfLabel
measure_axis_label (const Grid *grid, const char *text, GfDirection direction, double room)
{
  double depth = direction == GF_X ? grid->area.height : grid->area.width;
  GfLabel label = gf_layout_measure (grid->layout, text, GF_TEXT_ROLE_AXIS, room,
                                     depth > 14 * grid->layout->style.em ? 2 : 1);

  label.angle = direction == GF_Y ? G_PI_2 : 0;
  return label;
}

static double
get_label_room (const Grid *grid, GfDirection direction)
{
  GfBox box = get_box (grid, 0);

  if (grid->each_label[direction])
    return direction == GF_X ? box.width : box.height;
  return direction == GF_X ? grid->area.width : grid->area.height;
}

static void
measure_labels (Grid *grid)
{
  GfLayout *layout = grid->layout;
  double width = get_box (grid, 0).width, em = layout->style.em;

  for (guint i = 0; i < grid->n_panels; i++)
    {
      const char *title = get_panel_title (layout->plot, i);

      if (title != NULL)
        grid->title_height = fmax (
            grid->title_height,
            gf_layout_measure (layout, title, GF_TEXT_ROLE_PANEL, width, 1).height + 0.3 * em);
      if (gf_plot_get_axis (layout->plot, i, GF_Y)->figures_title != NULL)
        grid->title_height = fmax (grid->title_height, 1.5 * em);
      for (GfDirection d = GF_X; d <= GF_Y; d++)
        if (get_label (grid, i, d) != NULL && (i == 0 || grid->each_label[d]))
          grid->label_depth[d] = fmax (
              grid->label_depth[d],
              measure_axis_label (grid, get_label (grid, i, d), d, get_label_room (grid, d)).height
                  + (d == GF_Y ? 0.55 : 0.4) * em);
    }
}

static GArray *
set_ticks (const Grid *grid, GfFrame *frame, GfDirection direction, double *depth)
{
  const GfBox *box = &frame->box;
  double spare = get_gap (grid, GF_Y) / 2 - 0.2 * grid->layout->style.em;
  guint across = frame->panel % grid->n_across;

  if (direction == GF_Y)
    return gf_frame_set_ticks (frame, grid->layout, GF_Y,
                               0.4 * grid->area.width / (grid->own[GF_Y] ? grid->n_across : 1), 0,
                               grid->layout->height, depth);
  return gf_frame_set_ticks (
      frame, grid->layout, GF_X, 0.33 * grid->area.height / (grid->own[GF_X] ? grid->n_down : 1),
      across == 0 ? grid->area.x : box->x - spare,
      across + 1 == grid->n_across ? grid->layout->width - 0.5 : box->x + box->width + spare,
      depth);
}

/* Adds their labels to @labels, and returns the width that they need. */
static double
add_figures (const Grid *grid, const GfFrame *frame, GArray *labels)
{
  double width;
  g_autoptr (GArray) more = gf_frame_list_figures (
      frame, grid->layout, frame->box.x + frame->box.width + grid->figures_width, &width);

  g_array_append_vals (labels, more->data, more->len);
  return width;
}

/* Lays out the frames within the present gutters. Returns FALSE, having widened the gutters, if
 * the ticks need more; otherwise, or if this is the @last try, it places their labels. */
static gboolean
try_frames (Grid *grid, gboolean last)
{
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (GfLabel));
  double needed[2] = { grid->tick_depth[GF_X], grid->tick_depth[GF_Y] };
  double figures_width = grid->figures_width;

  for (guint i = 0; i < grid->n_panels; i++)
    {
      GfFrame *frame = &g_array_index (grid->layout->frames, GfFrame, i);

      frame->panel = i;
      frame->box = get_box (grid, i);
      frame->numbered[GF_X] = grid->own[GF_X] || i + grid->n_across >= grid->n_panels;
      frame->numbered[GF_Y] = grid->own[GF_Y] || i % grid->n_across == 0;
      gf_frame_set_rulers (frame, grid->layout);
      for (GfDirection d = GF_X; d <= GF_Y; d++)
        {
          double depth;
          g_autoptr (GArray) more = set_ticks (grid, frame, d, &depth);

          needed[d] = MAX (needed[d], depth);
          if (frame->numbered[d])
            g_array_append_vals (labels, more->data, more->len);
        }
      figures_width = fmax (figures_width, add_figures (grid, frame, labels));
    }

  if (!last
      && (needed[GF_X] > grid->tick_depth[GF_X] + 0.5 || needed[GF_Y] > grid->tick_depth[GF_Y] + 0.5
          || figures_width > grid->figures_width + 0.5))
    {
      memcpy (grid->tick_depth, needed, sizeof needed);
      grid->figures_width = figures_width;
      return FALSE;
    }
  for (guint i = 0; i < labels->len; i++)
    {
      GfLabel label = g_array_index (labels, GfLabel, i);

      gf_layout_put (grid->layout, label, label.x, label.y);
    }
  return TRUE;
}

/* Centres the label on @span, as nearly as the area allows. */
static void
put_axis_label (const Grid *grid, guint panel, GfDirection direction, GfBox span)
{
  const char *text = get_label (grid, panel, direction);
  const GfBox *area = &grid->area;
  double gutter = get_gutter (grid, direction);
  GfLabel label;

  if (text == NULL)
    return;
  label = measure_axis_label (grid, text, direction, get_label_room (grid, direction));
  if (direction == GF_X)
    gf_layout_put (grid->layout, label,
                   MIN (span.x + span.width / 2, area->x + area->width - label.width / 2),
                   span.y + span.height + gutter - grid->label_depth[GF_X]
                       + 0.3 * grid->layout->style.em + label.height / 2);
  else
    gf_layout_put (grid->layout, label, span.x - gutter + label.height / 2,
                   MAX (span.y + span.height / 2, area->y + label.width / 2));
}

static void
put_labels (const Grid *grid)
{
  GfBox whole = get_box (grid, 0), last = get_box (grid, grid->n_across * grid->n_down - 1);

  whole.width = last.x + last.width - whole.x;
  whole.height = last.y + last.height - whole.y;
  for (guint i = 0; i < grid->n_panels; i++)
    {
      const char *title = get_panel_title (grid->layout->plot, i);
      GfBox box = get_box (grid, i);

      if (title != NULL)
        {
          GfLabel label = gf_layout_measure (grid->layout, title, GF_TEXT_ROLE_PANEL, box.width, 1);

          gf_layout_put (grid->layout, label, box.x + label.width / 2,
                         box.y - grid->title_height + label.height / 2);
        }
      for (GfDirection d = GF_X; d <= GF_Y; d++)
        if (i == 0 || grid->each_label[d])
          put_axis_label (grid, i, d, grid->each_label[d] ? box : whole);
    }
}

/* The first panel alone fills a thumbnail. */
static void
add_bare_frame (GfLayout *self, GfBox box)
{
  GfFrame frame = { 0, { ceil (box.x), ceil (box.y), floor (box.width), floor (box.height) - 1 } };

  if (frame.box.width < 1 || frame.box.height < 1)
    return;
  gf_frame_set_rulers (&frame, self);
  for (GfDirection d = GF_X; d <= GF_Y; d++)
    frame.ticks[d] = g_array_new (FALSE, FALSE, sizeof (GfTick));
  g_array_append_val (self->frames, frame);
}

void
gf_layout_add_frames (GfLayout *self, GfBox rest)
{
  const int most_tries = 4;
  Grid grid = { self, rest, gf_plot_get_n_panels (self->plot), 1, 1 };

  if (self->style.thumbnail)
    {
      add_bare_frame (self, rest);
      return;
    }
  if (rest.width < 4 * self->style.em || rest.height < 3 * self->style.em)
    return;

  for (guint i = 1; i < grid.n_panels; i++)
    for (GfDirection d = GF_X; d <= GF_Y; d++)
      {
        grid.own[d] |= gf_plot_get_axis (self->plot, i, d) != gf_plot_get_axis (self->plot, 0, d);
        grid.each_label[d] |= g_strcmp0 (get_label (&grid, i, d), get_label (&grid, 0, d)) != 0;
      }
  choose_shape (&grid);
  g_array_set_size (self->frames, grid.n_panels);

  for (int i = 1; i <= most_tries; i++)
    {
      measure_labels (&grid);
      if (try_frames (&grid, i == most_tries))
        break;
    }
  put_labels (&grid);
}
