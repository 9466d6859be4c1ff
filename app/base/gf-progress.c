#include "base/gf-progress.h"

#include <glib/gi18n.h>

#define STEPS 10000

struct _GfProgress
{
  int cancelled;
  int step;
  GfProgress *parent;
  guint budget, spent;
};

GfProgress *
gf_progress_new (void)
{
  GfProgress *self = g_atomic_rc_box_new0 (GfProgress);

  self->step = -STEPS;
  self->budget = G_MAXUINT;
  return self;
}

GfProgress *
gf_progress_new_budget (GfProgress *parent, guint budget)
{
  GfProgress *self = gf_progress_new ();

  self->parent = parent;
  self->budget = budget;
  return self;
}

GfProgress *
gf_progress_ref (GfProgress *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
gf_progress_unref (GfProgress *self)
{
  g_atomic_rc_box_release (self);
}

void
gf_progress_cancel (GfProgress *self)
{
  if (self != NULL)
    g_atomic_int_set (&self->cancelled, TRUE);
}

gboolean
gf_progress_is_cancelled (GfProgress *self)
{
  return self != NULL
         && (g_atomic_int_get (&self->cancelled) || gf_progress_get_spent (self) > self->budget
             || gf_progress_is_cancelled (self->parent));
}

void
gf_progress_spend (GfProgress *self, guint passes)
{
  for (; self != NULL; self = self->parent)
    g_atomic_int_add (&self->spent, passes);
}

guint
gf_progress_get_spent (GfProgress *self)
{
  return self != NULL ? g_atomic_int_get (&self->spent) : 0;
}

gboolean
gf_progress_check (GfProgress *self, GError **error)
{
  if (!gf_progress_is_cancelled (self))
    return TRUE;

  if (!gf_progress_check (self->parent, error))
    return FALSE;
  if (g_atomic_int_get (&self->cancelled))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("Cancelled."));
  else
    g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                         _ ("The fit did not settle within the work allowed for it."));
  return FALSE;
}

void
gf_progress_set_fraction (GfProgress *self, double fraction)
{
  if (self != NULL)
    g_atomic_int_set (&self->step, (int) (fraction * STEPS));
}

double
gf_progress_get_fraction (GfProgress *self)
{
  return self != NULL ? g_atomic_int_get (&self->step) / (double) STEPS : -1.0;
}
