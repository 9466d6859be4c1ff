/* Pinning a card to the report. The card is the one that gf_presenter_get_node () finds. */
#pragma once

#include "engine/gf-engine.h"

#include <gtk/gtk.h>

/* A button that is down while its card is pinned. Unless @is_offered, it shows only then. */
GtkWidget *gf_pin_new (GfEngine *engine, gboolean is_offered);

/* For when the button has come to stand for another card. */
void gf_pin_update (GtkWidget *pin);

/* For a menu: the item's label, or NULL if @widget is in no card; and what the item does. */
const char *gf_pin_get_label (GtkWidget *widget, GfEngine *engine);
void gf_pin_toggle (GtkWidget *widget, GfEngine *engine);
