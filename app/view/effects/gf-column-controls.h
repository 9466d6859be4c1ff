/* A control for a value of one column. */
#pragma once

#include "assess/effects/gf-grid-columns.h"
#include "doc/gf-node.h"

/* For a number or a date, over the range of the rows that were fitted. */
void gf_grid_column_add_control (GfNode *parent, const GfGridColumn *column, const GfParam *param,
                                 const char *title, double value, gboolean slides);
