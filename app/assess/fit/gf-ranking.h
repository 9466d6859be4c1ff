/* Values in rising order, each with how often it counts. */
#pragma once

#include "base/gf-progress.h"

typedef struct
{
  gsize n;
  double *values;
  double *counts; /* NULL means all 1. */
} GfRanking;

/* Ranks @n finite @values, with their @counts or NULL. With @marks, the last bit of each value is
 * replaced by whether its mark is other than 0, which saves carrying the marks through the sort. */
GfRanking *gf_ranking_new (const double *values, const double *counts, const double *marks, gsize n,
                           GfProgress *progress, GError **error);
void gf_ranking_free (GfRanking *self);

static inline double
gf_ranking_get_count (const GfRanking *self, gsize i)
{
  return self->counts != NULL ? self->counts[i] : 1;
}

static inline gboolean
gf_ranking_is_marked (const GfRanking *self, gsize i)
{
  guint64 bits;

  memcpy (&bits, &self->values[i], sizeof bits);
  return bits & 1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRanking, gf_ranking_free)
