/* Builds the filter by pointing and clicking, or takes it as text. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

/* Opens it over the window that holds @parent. The engine must have a table. */
void gf_filter_dialog_present (GtkWidget *parent, GfEngine *engine);

/* The same, for the condition that sets rows aside to validate the models on. */
void gf_filter_dialog_present_for_validation (GtkWidget *parent, GfEngine *engine);
