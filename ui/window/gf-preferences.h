/* The options that every new analysis starts with. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

/* Has @engine start each new analysis with them, as they are at that time. */
void gf_preferences_apply (GSettings *settings, GfEngine *engine);

/* A change also reaches the analysis that is open in @engine. */
void gf_preferences_present (GtkWindow *parent, GSettings *settings, GfEngine *engine);
