/* Numbers as programs write them: a sign, digits, a decimal mark and an exponent. They are rounded
 * correctly, in any locale. Whole numbers with a leading zero or above 2^53 are not plain, since
 * they may be identifiers. A @mark of 0 admits no decimals. */
#pragma once

#include <glib.h>

#define GF_PLAIN_MOST_BYTES 400
#define GF_PLAIN_BATCH 128

/* Bytes before and after a batch's text that must be readable. */
#define GF_PLAIN_MARGIN 32

/* NAN if the text is not a plain, finite number. */
double gf_plain_number_parse (const char *text, gsize length, char mark);

/* Field i lies strictly between bounds[i * stride] and the bound after that. */
typedef struct
{
  const char *text;
  const guint32 *bounds;
  gsize stride;
  guint n_fields; /* At most GF_PLAIN_BATCH. */
} GfFieldBatch;

static inline guint32
gf_field_batch_get_start (const GfFieldBatch *self, guint i)
{
  return self->bounds[i * self->stride] + 1;
}

static inline guint32
gf_field_batch_get_end (const GfFieldBatch *self, guint i)
{
  return self->bounds[i * self->stride + 1];
}

/* The same for many fields at once. Returns how many of the values are NAN. */
guint gf_plain_number_parse_batch (const GfFieldBatch *batch, char mark, double *values);

/* Widens range[0] to range[1] to hold the values that are not NAN. */
void gf_plain_number_widen_range (const double *values, gsize n, double range[2]);
