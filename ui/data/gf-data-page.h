/* The Data page: the import bar, the grid, the editors of columns, cells and steps, and the views
 * of GF_PAGE_DATA. It follows the engine by itself. */
#pragma once

#include "engine/gf-engine.h"
#include "ui/plot/gf-selection.h"

#include <adwaita.h>

#define GF_TYPE_DATA_PAGE (gf_data_page_get_type ())
G_DECLARE_FINAL_TYPE (GfDataPage, gf_data_page, GF, DATA_PAGE, AdwBin)

GtkWidget *gf_data_page_new (GfEngine *engine, GfSelection *selection);
