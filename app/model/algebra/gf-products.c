#include "model/algebra/gf-products.h"

#include "base/gf-simd.h"

#include <string.h>

/* Tiles are sized to keep twelve sums in the sixteen registers of AVX2. */
#define TALL 3
#define WIDE 4
#define CACHED_COLUMNS 64

#define INLINE static inline __attribute__ ((always_inline))

typedef double Four __attribute__ ((vector_size (32), aligned (8), may_alias));

INLINE double
add_up (const Four *sum)
{
  return ((*sum)[0] + (*sum)[2]) + ((*sum)[1] + (*sum)[3]);
}

GF_VECTORISED double
gf_products_dot (const double *a, const double *b, gsize n)
{
  Four sums[4] = { 0 };
  double rest = 0;
  gsize i = 0;

  for (; i + 16 <= n; i += 16)
    for (gsize k = 0; k < 4; k++)
      sums[k] += *(const Four *) (a + i + 4 * k) * *(const Four *) (b + i + 4 * k);
  for (; i < n; i++)
    rest += a[i] * b[i];
  sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  return add_up (sums) + rest;
}

GF_VECTORISED void
gf_products_rescale (const double *values, gsize n, double centre, double scale, double *out)
{
  gsize i = 0;

  /* Too many columns are read at once for the processor to see the next block coming. */
  for (; i + 8 <= n; i += 8)
    {
      __builtin_prefetch ((const void *) ((guintptr) (values + i) + GF_BLOCK * sizeof (double)), 0,
                          2);
      for (gsize k = 0; k < 8; k += 4)
        *(Four *) (out + i + k) = (*(const Four *) (values + i + k) - centre) * scale;
    }
  for (; i < n; i++)
    out[i] = (values[i] - centre) * scale;
}

GF_VECTORISED void
gf_products_weigh (const double *panel, guint width, const double *weights, gsize n, double *out)
{
  for (gsize j = 0; j < width; j++)
    for (gsize i = 0; i < n; i += 4)
      *(Four *) (out + j * GF_STRIDE + i) =
          *(const Four *) (panel + j * GF_STRIDE + i) * *(const Four *) (weights + i);
}

/* A tile at the edge repeats its last column of @b, and drops those sums. */
INLINE void
cross_tile (const double *a, gsize tall, const double *b, gsize wide, gsize n, double *out,
            gsize stride)
{
  const double *columns[WIDE];
  Four sums[TALL][WIDE] = { 0 };

  for (gsize j = 0; j < WIDE; j++)
    columns[j] = b + MIN (j, wide - 1) * GF_STRIDE;
  for (gsize row = 0; row < n; row += 4)
    for (gsize j = 0; j < WIDE; j++)
      {
        Four right = *(const Four *) (columns[j] + row);

        for (gsize i = 0; i < tall; i++)
          sums[i][j] += *(const Four *) (a + i * GF_STRIDE + row) * right;
      }
  for (gsize i = 0; i < tall; i++)
    for (gsize j = 0; j < WIDE; j++)
      if (j < wide)
        out[i * stride + j] += add_up (&sums[i][j]);
}

GF_VECTORISED void
gf_products_cross (const double *a, guint a_width, const double *b, guint b_width, gsize n,
                   gboolean lower, double *out, gsize stride)
{
  for (gsize start = 0; start < b_width; start += CACHED_COLUMNS)
    for (gsize i = 0, tall; i < a_width; i += tall)
      {
        gsize end = MIN (start + CACHED_COLUMNS, b_width);

        tall = a_width - i >= TALL ? TALL : 1;
        for (gsize j = start; j < end && (!lower || j < i + tall); j += WIDE)
          if (tall == TALL)
            cross_tile (a + i * GF_STRIDE, TALL, b + j * GF_STRIDE, end - j, n,
                        out + i * stride + j, stride);
          else
            cross_tile (a + i * GF_STRIDE, 1, b + j * GF_STRIDE, end - j, n, out + i * stride + j,
                        stride);
      }
}

INLINE void
combine_tile (const double *panel, gsize width, const double *coefficients, gsize tall,
              gsize stride, double *out)
{
  Four sums[TALL][WIDE];

  for (gsize k = 0; k < tall; k++)
    for (gsize part = 0; part < WIDE; part++)
      sums[k][part] = *(const Four *) (out + k * GF_STRIDE + 4 * part);
  for (gsize j = 0; j < width; j++)
    for (gsize part = 0; part < WIDE; part++)
      {
        Four values = *(const Four *) (panel + j * GF_STRIDE + 4 * part);

        for (gsize k = 0; k < tall; k++)
          sums[k][part] += coefficients[k * stride + j] * values;
      }
  for (gsize k = 0; k < tall; k++)
    for (gsize part = 0; part < WIDE; part++)
      *(Four *) (out + k * GF_STRIDE + 4 * part) = sums[k][part];
}

GF_VECTORISED void
gf_products_combine (const double *panel, guint width, const double *coefficients, guint n_vectors,
                     gsize stride, gsize n, double *out)
{
  for (gsize k = 0; k < n_vectors; k++)
    memset (out + k * GF_STRIDE, 0, n * sizeof (double));

  for (gsize start = 0; start < width; start += CACHED_COLUMNS)
    for (gsize row = 0; row < n; row += GF_LANES)
      for (gsize k = 0, tall; k < n_vectors; k += tall)
        {
          const double *columns = panel + start * GF_STRIDE + row;
          gsize count = MIN (CACHED_COLUMNS, width - start);

          tall = n_vectors - k >= TALL ? TALL : 1;
          if (tall == TALL)
            combine_tile (columns, count, coefficients + k * stride + start, TALL, stride,
                          out + k * GF_STRIDE + row);
          else
            combine_tile (columns, count, coefficients + k * stride + start, 1, stride,
                          out + k * GF_STRIDE + row);
        }
}

GF_VECTORISED void
gf_products_scatter (const double *panel, guint width, const double *values, const guint *places,
                     guint n_slots, gsize n, double *out, gsize stride)
{
  gsize j = 0;

  for (; n_slots > 0 && j + 4 <= width; j += 4)
    for (gsize i = 0; i < n; i++)
      {
        const double *at = panel + j * GF_STRIDE + i;
        Four row = { at[0], at[GF_STRIDE], at[2 * GF_STRIDE], at[3 * GF_STRIDE] };

        for (gsize slot = 0; slot < n_slots; slot++)
          *(Four *) (out + places[slot * GF_BLOCK + i] * stride + j) +=
              values[slot * GF_STRIDE + i] * row;
      }
  for (; j < width; j++)
    for (gsize slot = 0; slot < n_slots; slot++)
      for (gsize i = 0; i < n; i++)
        out[places[slot * GF_BLOCK + i] * stride + j] +=
            values[slot * GF_STRIDE + i] * panel[j * GF_STRIDE + i];
}
