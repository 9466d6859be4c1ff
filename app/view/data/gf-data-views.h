#pragma once

#include "view/gf-view.h"

extern const GfView gf_view_columns, gf_view_scatter;
