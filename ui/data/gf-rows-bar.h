/* A bar for every page. It tells of the selected rows, offering to exclude them, and of the
 * exclusions and the filter, offering to take them back. With nothing to tell it takes no room. */
#pragma once

#include "engine/gf-engine.h"
#include "ui/plot/gf-selection.h"

#include <adwaita.h>

#define GF_TYPE_ROWS_BAR (gf_rows_bar_get_type ())
G_DECLARE_FINAL_TYPE (GfRowsBar, gf_rows_bar, GF, ROWS_BAR, AdwBin)

GtkWidget *gf_rows_bar_new (GfEngine *engine, GfSelection *selection);
