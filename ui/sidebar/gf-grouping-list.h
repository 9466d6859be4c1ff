/* The groupings of the rows: a picker for each, ticks for what differs between its groups, and a
 * last picker that adds one. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_GROUPING_LIST (gf_grouping_list_get_type ())
G_DECLARE_FINAL_TYPE (GfGroupingList, gf_grouping_list, GF, GROUPING_LIST, GtkBox)

GtkWidget *gf_grouping_list_new (GfDraft *draft, GtkSizeGroup *labels);
