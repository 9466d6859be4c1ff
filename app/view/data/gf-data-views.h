#pragma once

#include "view/gf-view.h"

extern const GfView gf_view_columns, gf_view_scatter, gf_view_table_one;

extern const GfParam gf_param_table_by;
