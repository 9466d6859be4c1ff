#include "plot/gf-density.h"

#include "base/gf-simd.h"

#include <math.h>

#define BATCH 256
#define MOST_REACH 24
#define LONE_RADIUS 2.3 /* In units. */
#define LONE_DISTANCE 7 /* A point is lone with at most */
#define LONE_COUNT 4    /* this many about as near, itself included. */

/* Counts are toned in steps of a quarter of an octave, from 1/16 up, which compresses well. */
#define N_TONES 128
#define TONE_OF_ONE 16

struct _GfDensity
{
  GfBox box;
  double pixels;
  int width, height;
  int n_channels; /* The count, then any sums of red, green and blue. */
  float *cells;
  gsize n_points;
};

typedef struct
{
  int reach;
  float weights[2 * MOST_REACH + 1][2 * MOST_REACH + 1];
} Disc;

GfDensity *
gf_density_new (const GfBox *box, double pixels, gboolean tinted)
{
  GfDensity *self = g_new0 (GfDensity, 1);

  self->box = *box;
  self->pixels = pixels;
  self->width = (int) ceil (box->width * self->pixels);
  self->height = (int) ceil (box->height * self->pixels);
  self->n_channels = tinted ? 4 : 1;
  self->cells = g_new0 (float, (gsize) self->width * self->height * self->n_channels);
  return self;
}

void
gf_density_free (GfDensity *self)
{
  g_free (self->cells);
  g_free (self);
}

/* The cell of each point, or -1. */
GF_VECTORISED static void
find_cells (const GfDensity *self, const double *x, const double *y, gsize n, int *cells)
{
  GfDensity local = *self;

  for (gsize i = 0; i < n; i++)
    {
      double across = (x[i] - local.box.x) * local.pixels;
      double down = (y[i] - local.box.y) * local.pixels;
      int inside = (across >= 0) & (across < local.width) & (down >= 0) & (down < local.height);

      cells[i] = (int) (inside ? down : 0) * local.width + (int) (inside ? across : -1);
    }
}

/* Points out of sight are sifted out without a branch, which their order would make a lottery. */
static void
add_batch (GfDensity *self, const double *x, const double *y, const GfRgb *tints, gsize n)
{
  int cells[BATCH], seen[BATCH];
  gsize n_seen = 0;

  find_cells (self, x, y, n, cells);
  for (gsize i = 0; i < n; i++)
    {
      seen[n_seen] = (int) i;
      n_seen += cells[i] >= 0;
    }
  for (gsize k = 0; k < n_seen; k++)
    {
      float *cell = self->cells + (gsize) cells[seen[k]] * self->n_channels;

      cell[0] += 1;
      if (tints != NULL)
        {
          cell[1] += (float) tints[seen[k]].red;
          cell[2] += (float) tints[seen[k]].green;
          cell[3] += (float) tints[seen[k]].blue;
        }
    }
  self->n_points += n_seen;
}

void
gf_density_add (GfDensity *self, const double *x, const double *y, const GfRgb *tints, gsize n)
{
  for (gsize i = 0; i < n; i += BATCH)
    add_batch (self, x + i, y + i, tints != NULL ? tints + i : NULL, MIN (n - i, BATCH));
}

static void
init_disc (Disc *disc, double radius, double weight)
{
  radius = CLAMP (radius, 0.8, MOST_REACH);
  disc->reach = (int) ceil (radius - 0.5);
  for (int j = -disc->reach; j <= disc->reach; j++)
    for (int i = -disc->reach; i <= disc->reach; i++)
      disc->weights[j + disc->reach][i + disc->reach] =
          (float) (weight * CLAMP (radius + 0.5 - hypot (i, j), 0, 1));
}

static inline void
stamp (const GfDensity *self, float *cover, const Disc *disc, int x, int y, int n_channels)
{
  const float *cell = self->cells + (gsize) (y * self->width + x) * n_channels;
  int left = MAX (x - disc->reach, 0), right = MIN (x + disc->reach, self->width - 1);
  float amounts[4];

  memcpy (amounts, cell, n_channels * sizeof *cell);
  for (int j = MAX (y - disc->reach, 0); j <= MIN (y + disc->reach, self->height - 1); j++)
    {
      const float *weights = disc->weights[j - y + disc->reach] + (left - x + disc->reach);
      float *out = cover + (gsize) (j * self->width + left) * n_channels;

      for (int i = 0; i <= right - left; i++)
        for (int c = 0; c < n_channels; c++)
          out[i * n_channels + c] += weights[i] * amounts[c];
    }
}

/* The number of points in and around each square of @side pixels, in rows of @stride. */
static float *
count_neighbours (const GfDensity *self, int side, int stride)
{
  gsize n = (gsize) stride * (self->height / side + 3);
  g_autofree float *own = g_new0 (float, n);
  float *around = g_new0 (float, n);

  for (int y = 0; y < self->height; y++)
    {
      const float *row = self->cells + (gsize) y * self->width * self->n_channels;
      float *square = own + (gsize) (y / side + 1) * stride + 1;

      for (int start = 0; start < self->width; start += side, square++)
        for (int x = start; x < MIN (start + side, self->width); x++)
          *square += row[(gsize) x * self->n_channels];
    }
  for (gsize i = stride + 1; i + stride + 1 < n; i++)
    for (int j = -stride; j <= stride; j += stride)
      around[i] += own[i + j - 1] + own[i + j] + own[i + j + 1];
  return around;
}

/* How many points cover each pixel, once each has the size of a small disc. */
static float *
spread (const GfDensity *self, double unit)
{
  int side = (int) MAX (LONE_DISTANCE * unit * self->pixels, 2), stride = self->width / side + 3;
  g_autofree float *around = count_neighbours (self, side, stride);
  g_autofree Disc *discs = g_new (Disc, 2);
  float *cover = g_new0 (float, (gsize) self->width * self->height * self->n_channels);
  double radius = CLAMP (1.8 * pow (5000.0 / self->n_points, 0.13), 1.1, LONE_RADIUS);

  init_disc (&discs[0], radius * unit * self->pixels, 1);
  init_disc (&discs[1], LONE_RADIUS * unit * self->pixels, 4);
  for (int y = 0; y < self->height; y++)
    for (int x = 0; x < self->width; x++)
      if (self->cells[(gsize) (y * self->width + x) * self->n_channels] > 0)
        {
          const Disc *disc = &discs[around[(y / side + 1) * stride + x / side + 1] <= LONE_COUNT];

          if (self->n_channels == 1)
            stamp (self, cover, disc, x, y, 1);
          else
            stamp (self, cover, disc, x, y, 4);
        }
  return cover;
}

/* The leading bits of a float are its logarithm, near enough. */
static int
get_tone (float count)
{
  gint32 bits;

  memcpy (&bits, &count, sizeof bits);
  return CLAMP ((bits >> 21) - 127 * 4 + TONE_OF_ONE, 0, N_TONES - 1);
}

static guint32
pack (GfRgb rgb, double alpha)
{
  double scale = 255 * alpha;

  return (guint32) scale << 24 | (guint32) (rgb.red * scale) << 16
         | (guint32) (rgb.green * scale) << 8 | (guint32) (rgb.blue * scale);
}

/* The mean colour of a cell, in a few steps so that it compresses well. */
static guint32
pack_mean (const float *cell, float alpha)
{
  const float n_steps = 24;
  float to_steps = n_steps / cell[0], scale = 255 * alpha / n_steps;
  guint32 pixel = (guint32) (255 * alpha);

  for (int c = 1; c <= 3; c++)
    pixel = pixel << 8 | (guint32) (0.999F * scale * (float) (int) (cell[c] * to_steps + 0.499F));
  return pixel;
}

static void
tone (const GfDensity *self, const float *cover, guint32 *pixels, GfRgb colour, GfRgb deep,
      double alpha)
{
  gsize n = (gsize) self->width * self->height;
  double alphas[N_TONES] = { 0 };
  guint32 plain[N_TONES] = { 0 };
  int deepest = TONE_OF_ONE + 16;

  for (gsize i = 0; i < n; i++)
    deepest = MAX (deepest, get_tone (cover[i * self->n_channels]));
  for (int t = 1; t <= deepest; t++)
    {
      double depth = (double) MAX (t - TONE_OF_ONE, 0) / (deepest - TONE_OF_ONE);
      double edge = MIN (exp2 ((t - TONE_OF_ONE) / 4.0), 1);

      alphas[t] = alpha * edge * (0.42 + 0.58 * MIN (1.25 * depth, 1));
      plain[t] = pack (gf_rgb_mix (colour, deep, 0.55 * depth * depth), alphas[t]);
    }

  for (gsize i = 0; i < n; i++)
    {
      const float *cell = cover + i * self->n_channels;
      int t = get_tone (cell[0]);

      if (self->n_channels == 1 || t == 0)
        pixels[i] = plain[t];
      else
        pixels[i] = pack_mean (cell, (float) alphas[t]);
    }
}

void
gf_density_paint (GfDensity *self, cairo_t *cr, GfRgb colour, GfRgb deep, double alpha, double unit)
{
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, self->width, self->height);
  g_autofree float *cover = spread (self, unit);

  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    {
      tone (self, cover, (guint32 *) cairo_image_surface_get_data (image), colour, deep, alpha);
      cairo_surface_mark_dirty (image);
      cairo_save (cr);
      cairo_translate (cr, self->box.x, self->box.y);
      cairo_scale (cr, 1 / self->pixels, 1 / self->pixels);
      cairo_set_source_surface (cr, image, 0, 0);
      cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_BILINEAR);
      cairo_paint (cr);
      cairo_restore (cr);
    }
  cairo_surface_destroy (image);
}
