/* A double as its 64 bits, and back. */
#pragma once

#include <glib.h>

static inline guint64
gf_bits_of (double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

static inline double
gf_bits_to_double (guint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* The same for equal values: -0 has the bits of 0. */
static inline guint64
gf_bits_of_value (double value)
{
  return gf_bits_of (value + 0.0);
}

/* Rises with the value, by one for each double on the way. */
static inline guint64
gf_bits_in_order (double value)
{
  guint64 bits = gf_bits_of_value (value);

  return bits >> 63 != 0 ? ~bits : bits | G_GUINT64_CONSTANT (1) << 63;
}
