/* The part of a GfGrid that scrolls. It holds nothing itself. */
#pragma once

#include "ui/grid/gf-grid.h"

#define GF_TYPE_GRID_SHEET (gf_grid_sheet_get_type ())
G_DECLARE_FINAL_TYPE (GfGridSheet, gf_grid_sheet, GF, GRID_SHEET, GtkWidget)

/* For a scrolled window that has the grid's own adjustments. */
GtkWidget *gf_grid_sheet_new (GfGrid *grid);
