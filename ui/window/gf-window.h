/* One analysis: the sidebar, the four pages, and the win.* actions that they share. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

#define GF_TYPE_WINDOW (gf_window_get_type ())
G_DECLARE_FINAL_TYPE (GfWindow, gf_window, GF, WINDOW, AdwApplicationWindow)

GfWindow *gf_window_new (GtkApplication *application);

GfEngine *gf_window_get_engine (GfWindow *self);

/* A table or a saved analysis. It asks first if that would replace unsaved work. */
void gf_window_open (GfWindow *self, GFile *file);
