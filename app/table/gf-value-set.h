/* Distinct numbers, each with its position in order of arrival. */
#pragma once

#include "base/gf-error.h"

typedef struct
{
  double *values;
  guint size;

  guint32 *slots; /* Positions plus one, by hash; twice as many as there is room for values. */
  guint n_slots;
} GfValueSet;

GfValueSet *gf_value_set_new (void);
void gf_value_set_free (GfValueSet *self);

/* The position of @value, which is not NAN; or -1 when memory is short. */
gint32 gf_value_set_add (GfValueSet *self, double value, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfValueSet, gf_value_set_free)
