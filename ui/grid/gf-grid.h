/* A table of any size, with a fixed header and row numbers. It scrolls by itself: put it straight
 * into a box. Rows are always table rows counted from 0, however the grid is sorted.
 *
 * Signal: "cell-edited" (const char *column, guint row, const char *text). The grid changes
 * nothing itself; it shows the correction once it is given the new table. */
#pragma once

#include "table/gf-table.h"
#include "ui/plot/gf-selection.h"

#include <gtk/gtk.h>

#define GF_TYPE_GRID (gf_grid_get_type ())
G_DECLARE_FINAL_TYPE (GfGrid, gf_grid, GF, GRID, GtkWidget)

/* Without a @selection to share, the grid keeps its own. */
GtkWidget *gf_grid_new (GfSelection *selection);

/* @table may be NULL. Widths, sorting and the place are kept for columns that keep their names. */
void gf_grid_set_table (GfGrid *self, GfTable *table);

/* Computed columns, tinted, after the table's own: as many rows as the table, or NULL. */
void gf_grid_set_extra_columns (GfGrid *self, GfTable *extra);

/* Excluded rows are struck through and those that fail the filter are dimmed. Both may be NULL. */
void gf_grid_set_unused_rows (GfGrid *self, GfRowSet *excluded, GfRowSet *filtered);

/* Whether the table's own cells can be typed over, and rows offer win.exclude-rows. Off at first.
 */
void gf_grid_set_editable (GfGrid *self, gboolean editable);

/* Returns a new model for the menu of one of the table's own columns, shown after the grid's
 * sorting items. Its actions are looked up from the grid's ancestors. */
typedef GMenuModel *(*GfGridMenuFunc) (GfColumn *column, gpointer data);
void gf_grid_set_menu_func (GfGrid *self, GfGridMenuFunc func, gpointer data);

/* Scrolls to the column of this name, if there is one, and makes it current. */
void gf_grid_show_column (GfGrid *self, const char *name);
