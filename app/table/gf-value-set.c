#include "table/gf-value-set.h"

#include "base/gf-bits.h"
#include "base/gf-memory.h"
#include "base/gf-random.h"

#define FIRST_SLOTS 256

GfValueSet *
gf_value_set_new (void)
{
  GfValueSet *self = g_new0 (GfValueSet, 1);

  self->n_slots = FIRST_SLOTS;
  self->slots = g_new0 (guint32, FIRST_SLOTS);
  self->values = g_new (double, FIRST_SLOTS / 2);
  return self;
}

void
gf_value_set_free (GfValueSet *self)
{
  g_free (self->values);
  g_free (self->slots);
  g_free (self);
}

static inline guint32 *
find_slot (const GfValueSet *self, double value)
{
  guint mask = self->n_slots - 1;
  guint at = gf_random_mix (gf_bits_of (value)) & mask;

  while (self->slots[at] != 0 && self->values[self->slots[at] - 1] != value)
    at = (at + 1) & mask;
  return &self->slots[at];
}

static gboolean
grow (GfValueSet *self, GError **error)
{
  g_autofree double *values = gf_memory_new (double, self->n_slots, error);
  guint32 *slots = values != NULL ? gf_memory_new (guint32, 2 * self->n_slots, error) : NULL;

  if (slots == NULL)
    return FALSE;

  memcpy (values, self->values, self->size * sizeof *values);
  g_free (self->values);
  g_free (self->slots);
  self->values = g_steal_pointer (&values);
  self->n_slots *= 2;
  self->slots = memset (slots, 0, self->n_slots * sizeof *slots);
  for (guint i = 0; i < self->size; i++)
    *find_slot (self, self->values[i]) = i + 1;
  return TRUE;
}

gint32
gf_value_set_add (GfValueSet *self, double value, GError **error)
{
  guint32 *slot;

  value += 0.0; /* Makes -0 equal to 0. */
  if (2 * self->size == self->n_slots && !grow (self, error))
    return -1;

  slot = find_slot (self, value);
  if (*slot == 0)
    {
      self->values[self->size] = value;
      *slot = ++self->size;
    }
  return (gint32) *slot - 1;
}
