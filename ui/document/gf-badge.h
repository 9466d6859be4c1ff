#pragma once

#include <gtk/gtk.h>

#define GF_TYPE_BADGE (gf_badge_get_type ())
G_DECLARE_FINAL_TYPE (GfBadge, gf_badge, GF, BADGE, GtkWidget)

/* The letter of the model in @slot, on a disc of its colour. */
GtkWidget *gf_badge_new (guint slot);
void gf_badge_set_slot (GfBadge *self, guint slot);
