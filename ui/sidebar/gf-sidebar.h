/* The models, and all that can be set in the current one. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

#define GF_TYPE_SIDEBAR (gf_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (GfSidebar, gf_sidebar, GF, SIDEBAR, AdwBin)

/* The engine must have a table. */
GtkWidget *gf_sidebar_new (GfEngine *engine);

/* Where the keyboard can jump to. */
void gf_sidebar_choose_response (GfSidebar *self);
void gf_sidebar_search_predictors (GfSidebar *self);
void gf_sidebar_edit_text (GfSidebar *self);
