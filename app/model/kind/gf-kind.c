#include "model/kind/gf-kind.h"

/* The first that takes a model fits it. The last takes any. */
static const GfKind *const kinds[] = { &gf_kind_nonlinear, &gf_kind_grouped_ordinal,
                                       &gf_kind_ordinal,   &gf_kind_multinomial,
                                       &gf_kind_serial,    &gf_kind_grouped,
                                       &gf_kind_held,      &gf_kind_regression };

const GfKind *
gf_kind_find (const GfSpec *spec)
{
  gsize i = 0;

  while (i + 1 < G_N_ELEMENTS (kinds) && !kinds[i]->takes (spec))
    i++;
  return kinds[i];
}
