/* Observations: as symbols while they can be told apart, and then as an image. */
#include "plot/gf-density.h"
#include "plot/gf-pen.h"

#include <math.h>

#define N_RAMP_STEPS 64

/* Of the images of density, over the whole plot. */
#define MOST_PIXELS 6e6
#define MOST_DRAFT_PIXELS 2e5

typedef struct
{
  double x, y;
  gsize index;
} Spot;

/* One pass over a layer: over all its points, or over the chosen rows alone. */
typedef struct
{
  GfPen *pen;
  const GfLayer *layer;
  const GfRowSet *only;
  double alpha;
  GfRgb tints[N_RAMP_STEPS];
} Pass;

static gsize
place_block (const Pass *pass, gsize first, double *x, double *y)
{
  /* Looked up, since a branch on whether a row is chosen could not be foreseen. */
  static const double shifts[] = { (double) NAN, 0 };
  GBytes *bytes = pass->layer->points->rows;
  const guint32 *rows = bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;
  gsize n = gf_frame_place_points (pass->pen->frame, pass->layer, first, x, y);

  for (gsize i = 0; pass->only != NULL && i < n; i++)
    x[i] += shifts[gf_row_set_contains (pass->only, rows != NULL ? rows[first + i] : first + i)];
  return n;
}

/* Those in sight, or NULL if there are more than @most. */
static GArray *
list_spots (const Pass *pass, gsize most)
{
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (Spot));
  double x[GF_POINT_BLOCK], y[GF_POINT_BLOCK];
  GfBox box = pass->pen->frame->box;

  for (gsize first = 0; first < pass->layer->mark.n; first += GF_POINT_BLOCK)
    {
      gsize n = place_block (pass, first, x, y);

      for (gsize i = 0; i < n; i++)
        if (gf_box_contains (&box, x[i], y[i]))
          g_array_append_vals (spots, &(Spot){ x[i], y[i], first + i }, 1);
      if (spots->len > most)
        return NULL;
    }
  return g_steal_pointer (&spots);
}

static void
init_tints (Pass *pass)
{
  for (guint i = 0; i < N_RAMP_STEPS; i++)
    pass->tints[i] = pass->layer->points->shade.codes
                         ? gf_palette_get (gf_colour_series (i), pass->pen->theme)
                         : gf_palette_get_ramp (i / (N_RAMP_STEPS - 1.0), pass->pen->theme);
}

/* A point whose shade is missing is grey. */
static GfRgb
get_tint (const Pass *pass, double shade)
{
  const GfExtent *range = &pass->layer->shades;
  double share = (shade / 2 - range->low / 2) / (range->high / 2 - range->low / 2);

  if (!isfinite (shade))
    return (GfRgb){ 0.62, 0.62, 0.62 };
  if (pass->layer->points->shade.codes)
    return pass->tints[(guint) shade % GF_N_SERIES];
  return pass->tints[share > 0 ? (int) (share * (N_RAMP_STEPS - 1) + 0.5) : 0];
}

static double
get_image_pixels (const GfLayout *layout)
{
  double most = layout->style.draft ? MOST_DRAFT_PIXELS : MOST_PIXELS;

  return MIN (layout->style.pixels, sqrt (most / (layout->width * layout->height)));
}

static void
paint_image (const Pass *pass)
{
  GfPen *pen = pass->pen;
  const GfPoints *points = pass->layer->points;
  gboolean tinted = points->shade.bytes != NULL && pass->only == NULL;
  g_autoptr (GfDensity) density =
      gf_density_new (&pen->frame->box, get_image_pixels (pen->layout), tinted);
  double x[GF_POINT_BLOCK], y[GF_POINT_BLOCK], shades[GF_POINT_BLOCK];
  GfRgb tints[GF_POINT_BLOCK];

  for (gsize first = 0; first < pass->layer->mark.n; first += GF_POINT_BLOCK)
    {
      gsize n = place_block (pass, first, x, y);

      if (tinted)
        gf_points_read (points, &points->shade, first, n, shades);
      for (gsize i = 0; tinted && i < n; i++)
        tints[i] = get_tint (pass, shades[i]);
      gf_density_add (density, x, y, tinted ? tints : NULL, n);
    }
  gf_density_paint (density, pen->cr,
                    gf_palette_get (pass->only ? GF_COLOUR_SELECTED : points->colour, pen->theme),
                    gf_palette_get (GF_COLOUR_INK, pen->theme), pass->alpha, pen->unit);
}

static GfSymbol
get_symbol (const Pass *pass, gsize index)
{
  const GfPoints *points = pass->layer->points;
  double shade = (double) NAN;
  GfSymbol symbol;

  if (points->shade.bytes != NULL)
    gf_points_read (points, &points->shade, index, 1, &shade);
  symbol = gf_pen_get_symbol (pass->pen, pass->layer,
                              points->shade.codes && shade >= 0 ? (int) shade : GF_NO_CODE);
  if (points->shade.bytes != NULL)
    symbol.rgb = get_tint (pass, shade);
  return symbol;
}

static void
paint_spots (const Pass *pass, const GArray *spots)
{
  GfPen *pen = pass->pen;
  const GfBox *box = &pen->frame->box;
  /* 1 when each point has a square of 55 units to itself. */
  double space = sqrt (box->width * box->height / MAX (spots->len, 1)) / (55 * pen->unit);
  double size = CLAMP (0.88 * pow (space, 0.33), 0.48, 0.92);
  double alpha =
      pen->theme & GF_THEME_CONTRAST ? 0.9 : CLAMP (0.78 * pow (space, 0.25), 0.45, 0.82);

  for (guint i = 0; i < spots->len; i++)
    {
      const Spot *spot = &g_array_index (spots, Spot, i);
      GfSymbol symbol = get_symbol (pass, spot->index);

      symbol.radius *= size;
      symbol.alpha = alpha * pass->alpha;
      if (pass->only != NULL)
        symbol = (GfSymbol){ gf_palette_get (GF_COLOUR_SELECTED, pen->theme), symbol.shape,
                             (spots->len < 500 ? 4.2 : 4) * size * pen->unit, 1,
                             .outlined = spots->len < 500 };
      if (pass->only != NULL || gf_frame_get_wild_side (pen->frame, spot->y) == 0)
        gf_pen_stamp (pen, &symbol, spot->x, spot->y);
    }
}

static void
paint_wild_points (const Pass *pass)
{
  GfPen *pen = pass->pen;
  GfSymbol symbol = { gf_palette_get (GF_COLOUR_WARNING, pen->theme), 0, 3.2 * pen->unit, 1 };
  double x[GF_POINT_BLOCK], y[GF_POINT_BLOCK];

  for (gsize first = 0; first < pass->layer->mark.n; first += GF_POINT_BLOCK)
    for (gsize i = place_block (pass, first, x, y); i-- > 0;)
      {
        int side = gf_frame_get_wild_side (pen->frame, y[i]);

        symbol.shape = side < 0 ? GF_SHAPE_UP : GF_SHAPE_DOWN;
        if (side != 0 && gf_box_contains (&pen->frame->box, x[i], y[i]))
          gf_pen_stamp (pen, &symbol, x[i], y[i]);
      }
}

static void
paint_pass (const Pass *pass, gsize most)
{
  g_autoptr (GArray) spots = list_spots (pass, most);

  if (spots != NULL)
    paint_spots (pass, spots);
  else
    paint_image (pass);
  if (pass->pen->frame->wild_margin > 0 && pass->only == NULL)
    paint_wild_points (pass);
}

/* Many stems merge: each strip of the frame, a unit wide, gets one that spans all of its own. */
static void
paint_stems (GfPen *self, const GfLayer *layer, gboolean merged)
{
  const GfPoints *points = layer->points;
  const GfBox *box = &self->frame->box;
  const GfMark look = { GF_MARK_SEGMENTS, points->colour, .look = GF_LOOK_FAINT | GF_LOOK_THIN };
  gsize n_strips = (gsize) (box->width / self->unit) + 1;
  g_autofree GfExtent *strips = g_new (GfExtent, n_strips);
  double x[GF_POINT_BLOCK], y[GF_POINT_BLOCK], feet[GF_POINT_BLOCK];

  for (gsize i = 0; i < n_strips; i++)
    gf_extent_init (&strips[i]);
  for (gsize first = 0; first < layer->mark.n; first += GF_POINT_BLOCK)
    {
      gsize n = gf_frame_place_points (self->frame, layer, first, x, y);

      memset (feet, 0, sizeof feet);
      if (!points->spikes)
        gf_points_read (points, &points->stems, first, n, feet);
      gf_ruler_place_all (&self->frame->rulers[GF_Y], feet, n);
      for (gsize i = 0; i < n; i++)
        if (!gf_box_contains (box, x[i], box->y) || isunordered (y[i], feet[i]))
          continue;
        else if (merged)
          gf_extent_merge (&strips[(gsize) ((x[i] - box->x) / self->unit)],
                           &(GfExtent){ MIN (y[i], feet[i]), MAX (y[i], feet[i]) });
        else
          {
            gf_pen_draw_to (self, gf_pen_snap (self, x[i], self->unit), y[i]);
            gf_pen_draw_to (self, self->x, feet[i]);
            gf_pen_stroke (self, &look);
          }
    }
  for (gsize i = 0; i < n_strips; i++)
    if (strips[i].low <= strips[i].high)
      {
        gf_pen_draw_to (self, box->x + (i + 0.5) * self->unit, strips[i].low);
        gf_pen_draw_to (self, self->x, strips[i].high);
        gf_pen_lift (self);
      }
  gf_pen_stroke (self, &look);
}

void
gf_pen_paint_points (GfPen *self, const GfLayer *layer, gsize most, const GfRowSet *selected)
{
  const GfPoints *points = layer->points;
  Pass pass = { self, layer, selected, points->look & GF_LOOK_FAINT ? 0.55 : 1 };

  gf_pen_lift (self);
  if (selected == NULL && (points->spikes || points->stems.bytes != NULL))
    paint_stems (self, layer, layer->mark.n > most / 2);
  if (points->shade.bytes != NULL)
    init_tints (&pass);
  if (selected != NULL)
    pass.alpha = 1;
  paint_pass (&pass, most);
}
