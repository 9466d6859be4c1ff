/* Lists what has been done to the data, with a button that takes each edit back. */
#pragma once

#include "engine/gf-engine.h"

#include <gtk/gtk.h>

#define GF_TYPE_EDITS_POPOVER (gf_edits_popover_get_type ())
G_DECLARE_FINAL_TYPE (GfEditsPopover, gf_edits_popover, GF, EDITS_POPOVER, GtkPopover)

GtkWidget *gf_edits_popover_new (GfEngine *engine);
