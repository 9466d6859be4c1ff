/* Builds the filter by pointing and clicking, or takes it as text. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

#define GF_TYPE_FILTER_DIALOG (gf_filter_dialog_get_type ())
G_DECLARE_FINAL_TYPE (GfFilterDialog, gf_filter_dialog, GF, FILTER_DIALOG, AdwWindow)

/* Opens it over the window that holds @parent. The engine must have a table. */
void gf_filter_dialog_present (GtkWidget *parent, GfEngine *engine);
