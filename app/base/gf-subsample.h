/* A random part of many things, spread evenly over them. They are cut into stretches of one length,
 * and each stretch gives one at random. So all have the same chance, whatever period their order
 * has, and the part needs no memory. */
#pragma once

#include "base/gf-random.h"

typedef struct
{
  gsize n; /* How many are taken. */
  gsize n_all, stretch;
  guint64 seed;
} GfSubsample;

/* Takes all of fewer than 1.5 times @wanted, and otherwise at least 0.75 times @wanted. */
static inline GfSubsample
gf_subsample_of (gsize n_all, gsize wanted, guint64 seed)
{
  gsize stretch = MAX ((n_all + wanted / 2) / wanted, 1);

  return (GfSubsample){ n_all / stretch, n_all, stretch, seed };
}

/* The position of the @k-th that is taken; positions rise. The last stretch has the remainder. */
static inline gsize
gf_subsample_get (const GfSubsample *self, gsize k)
{
  gsize first = k * self->stretch, length = k + 1 < self->n ? self->stretch : self->n_all - first;

  return length > 1 ? first + (gsize) (gf_random_at (self->seed, k) * (double) length) : first;
}
