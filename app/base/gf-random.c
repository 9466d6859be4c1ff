#include "base/gf-random.h"

static guint64
draw_bits (guint64 seed, guint64 index)
{
  return gf_random_mix (gf_random_mix (seed)
                        + (index + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15));
}

gsl_rng *
gf_random_new (guint64 seed, guint64 stream)
{
  gsl_rng *rng = gsl_rng_alloc (gsl_rng_taus2);

  gsl_rng_set (rng, draw_bits (~seed, stream) >> 32);
  return rng;
}

double
gf_random_at (guint64 seed, guint64 index)
{
  return ((double) (draw_bits (seed, index) >> 12) + 0.5) * 0x1p-52;
}
