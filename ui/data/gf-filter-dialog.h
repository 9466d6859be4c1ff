/* Builds the filter by pointing and clicking, or takes it as text. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

/* Opens it over the window that holds @parent. The engine must have a table. */
void gf_filter_dialog_present (GtkWidget *parent, GfEngine *engine);
