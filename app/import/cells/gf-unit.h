/* The common units of measurement, and how they convert. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *names; /* Each between spaces. */
  char quantity;     /* Tells masses from lengths and so on; 0 where nothing is converted. */
  double factor, offset;
} GfUnit;

#define GF_QUANTITY_TIME 't'

/* The unit that the first @length bytes name, or NULL. Times count seconds. */
const GfUnit *gf_unit_find (const char *text, gsize length);

/* NAN if the units, either of which may be NULL, do not measure the same. */
double gf_unit_convert (double value, const GfUnit *from, const GfUnit *to);

/* @value without the error that scaling a decimal leaves in its last digits. */
double gf_unit_round (double value);
