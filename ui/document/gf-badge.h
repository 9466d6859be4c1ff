#pragma once

#include <gtk/gtk.h>

/* The letter of the model in @slot, on a disc of its colour. */
GtkWidget *gf_badge_new (guint slot);
