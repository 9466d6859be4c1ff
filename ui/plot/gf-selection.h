/* The selected table rows, shared by every plot and the grid. */
#pragma once

#include "base/gf-row-set.h"

#define GF_TYPE_SELECTION (gf_selection_get_type ())
G_DECLARE_FINAL_TYPE (GfSelection, gf_selection, GF, SELECTION, GObject)

/* Signal: "changed" (). */
GfSelection *gf_selection_new (void);

/* NULL while nothing is selected. */
GfRowSet *gf_selection_get_rows (GfSelection *self);

/* Takes a reference; NULL or an empty set clears the selection. */
void gf_selection_set_rows (GfSelection *self, GfRowSet *rows);
