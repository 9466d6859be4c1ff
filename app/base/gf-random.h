/* Seeded random numbers that do not depend on threads or on the order of use. */
#pragma once

#include <glib.h>
#include <gsl/gsl_rng.h>

/* A generator for GSL's samplers, cheap to make. Give each task its own @stream. */
gsl_rng *gf_random_new (guint64 seed, guint64 stream);

/* The @index-th number of the sequence that @seed names, uniform and strictly inside 0 to 1. */
double gf_random_at (guint64 seed, guint64 index);

/* Scrambles the bits of @value, one to one. */
static inline guint64
gf_random_mix (guint64 value)
{
  /* The SplitMix64 finaliser (Steele, Lea and Flood 2014). */
  value = (value ^ (value >> 30)) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  value = (value ^ (value >> 27)) * G_GUINT64_CONSTANT (0x94d049bb133111eb);
  return value ^ (value >> 31);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_rng, gsl_rng_free)
