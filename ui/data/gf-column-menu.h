#pragma once

#include "engine/gf-engine.h"

/* The edits of one column, for its heading in the grid. The items activate win.add-step, and
 * data.rename, data.label, data.levels, data.missing and data.cut with the column's name. */
GMenuModel *gf_column_menu_new (GfColumn *column, gpointer engine);
