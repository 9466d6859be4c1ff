#include "model/algebra/gf-products.h"

#include "base/gf-simd.h"

#include <string.h>

#define WIDE 4
#define CACHED_COLUMNS 64

#define INLINE static inline __attribute__ ((always_inline))

typedef double Four __attribute__ ((vector_size (32), aligned (8), may_alias));
typedef double Eight __attribute__ ((vector_size (64), aligned (8), may_alias));

INLINE double
add_up_four (const Four *sum)
{
  return ((*sum)[0] + (*sum)[2]) + ((*sum)[1] + (*sum)[3]);
}

INLINE double
add_up_eight (const Eight *sum)
{
  Four half = (Four){ (*sum)[0], (*sum)[1], (*sum)[2], (*sum)[3] }
              + (Four){ (*sum)[4], (*sum)[5], (*sum)[6], (*sum)[7] };

  return add_up_four (&half);
}

INLINE const double *
take_ahead (GfAhead *ahead, const double *otherwise)
{
  return ahead != NULL && ahead->n > 0 ? ahead->starts[--ahead->n] : otherwise;
}

/* Twelve sums fit the sixteen registers of AVX2, and twenty-four the thirty-two of AVX-512. */
#define Vector Four
#define LANES 4
#define TALL 3
#define NAME(name) name##_four
#include "model/algebra/gf-products-tiles.h"

#define Vector Eight
#define LANES 8
#define TALL 6
#define NAME(name) name##_eight
#include "model/algebra/gf-products-tiles.h"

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
  return add_up_four (sums) + rest;
}

GF_VECTORISED void
gf_products_rescale (const double *values, gsize n, double centre, double scale, double *out)
{
  for (gsize i = 0; i < n; i++)
    out[i] = (values[i] - centre) * scale;
}

GF_VECTORISED void
gf_products_weigh (const double *panel, guint width, const double *weights, gsize n, double *out)
{
  for (gsize j = 0; j < width; j++)
    for (gsize i = 0; i < n; i += GF_LANES)
      {
        double products[GF_LANES];

        /* @out may be @panel. */
        for (gsize k = 0; k < GF_LANES; k++)
          products[k] = panel[j * GF_STRIDE + i + k] * weights[i + k];
        for (gsize k = 0; k < GF_LANES; k++)
          out[j * GF_STRIDE + i + k] = products[k];
      }
}

GF_VECTORISED void
gf_products_cross (const double *a, guint a_width, const double *b, guint b_width, gsize n,
                   gboolean lower, double *out, gsize stride, GfAhead *ahead)
{
  if (GF_HAS_512_BITS)
    cross_eight (a, a_width, b, b_width, n, lower, out, stride, ahead);
  else
    cross_four (a, a_width, b, b_width, n, lower, out, stride, ahead);
}

GF_VECTORISED void
gf_products_combine (const double *panel, guint width, const double *coefficients, guint n_vectors,
                     gsize stride, gsize n, double *out)
{
  for (gsize k = 0; k < n_vectors; k++)
    memset (out + k * GF_STRIDE, 0, n * sizeof (double));
  if (GF_HAS_512_BITS)
    combine_eight (panel, width, coefficients, n_vectors, stride, n, out);
  else
    combine_four (panel, width, coefficients, n_vectors, stride, n, out);
}

GF_VECTORISED void
gf_products_scatter (const double *panel, guint width, const double *values, const guint *places,
                     guint n_slots, gsize n, double *out, gsize stride)
{
  gsize j = 0;

  /* The last four columns may overlap those before, and then add 0 for them. */
  for (; n_slots > 0 && width >= 4 && j + 1 < width; j += 4)
    {
      gsize first = MIN (j, width - 4);
      Four wanted = { first >= j, first + 1 >= j, first + 2 >= j, 1 };

      for (gsize i = 0; i < n; i++)
        {
          const double *at = panel + first * GF_STRIDE + i;
          Four row = wanted * (Four){ at[0], at[GF_STRIDE], at[2 * GF_STRIDE], at[3 * GF_STRIDE] };

          for (gsize slot = 0; slot < n_slots; slot++)
            *(Four *) (out + places[slot * GF_BLOCK + i] * stride + first) +=
                values[slot * GF_STRIDE + i] * row;
        }
    }
  for (; j < width; j++)
    for (gsize slot = 0; slot < n_slots; slot++)
      for (gsize i = 0; i < n; i++)
        out[places[slot * GF_BLOCK + i] * stride + j] +=
            values[slot * GF_STRIDE + i] * panel[j * GF_STRIDE + i];
}
