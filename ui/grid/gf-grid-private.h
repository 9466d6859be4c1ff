/* A "position" is a place in the grid's present order; a "row" is a row of the table. */
#pragma once

#include "base/gf-progress.h"
#include "ui/grid/gf-grid.h"

#define GF_GRID_NONE (-1)
#define GF_GRID_PADDING 9 /* Pixels at each side of a cell's text. */

typedef struct
{
  GfColumn *column;
  gboolean extra;
  double x; /* From the left of the first column. */
  int width;
  gboolean resized; /* By the user. */
  int decimals;     /* The most that its numbers seem to have, so that their points line up. */
} GfGridColumn;

/* Either may be GF_GRID_NONE: for the header, and for the row numbers. */
typedef struct
{
  gssize position;
  int column;
} GfGridCell;

typedef enum
{
  GF_GRID_DRAG_NONE,
  GF_GRID_DRAG_CELLS,
  GF_GRID_DRAG_ROWS,
  GF_GRID_DRAG_EDGE,
} GfGridDrag;

struct _GfGrid
{
  GtkWidget parent_instance;
  GtkWidget *scroller, *sheet, *footer, *status, *order_label, *spinner, *popover, *editor;
  GtkAdjustment *across, *down;

  GfTable *table, *extra;
  GArray *columns; /* GfGridColumn */
  gssize n_rows;
  GfRowSet *excluded, *filtered;
  gboolean editable;
  GfGridMenuFunc menu_func;
  gpointer menu_data;

  /* In pixels, from the font. */
  int digit_width, point_width, line_height, row_height, header_height, gutter;

  GfColumn *sorted_by; /* What was asked for; the order follows once it is ready. */
  gboolean descending;
  guint32 *order; /* The row at each position, or NULL. */
  GfProgress *sorting;
  gboolean summarising;

  GfSelection *selection;
  GfGridCell cursor, anchor;
  gboolean ranged;    /* The selection is the block of cells from the anchor to the cursor. */
  gboolean selecting; /* The grid itself is changing the selection. */
  gboolean revealing; /* The cursor's column is to be shown, once the grid has a size. */
  gboolean seeking;   /* Likewise a selected row. */

  GfGridDrag drag;
  int dragged_column, dragged_width;
  double pointer_x, pointer_y;
  guint drag_tick;
  GfGridCell edited;
};

static inline GfGridColumn *
gf_grid_get_column (GfGrid *self, int index)
{
  return &g_array_index (self->columns, GfGridColumn, index);
}

static inline guint32
gf_grid_get_row (const GfGrid *self, gssize position)
{
  return self->order != NULL ? self->order[position] : (guint32) position;
}

static inline gboolean
gf_grid_is_empty (const GfGrid *self)
{
  return self->n_rows == 0 || self->columns->len == 0;
}

/* Columns and their geometry. */
void gf_grid_list_columns (GfGrid *self);
void gf_grid_measure_font (GfGrid *self);
int gf_grid_find_column (GfGrid *self, const char *name);

/* A @width of 0 fits the column to the cells in sight. */
void gf_grid_resize_column (GfGrid *self, int index, int width);

/* The cell nearest to a place on the sheet, which must have columns. */
GfGridCell gf_grid_find_cell (GfGrid *self, double x, double y);
GdkRectangle gf_grid_get_bounds (GfGrid *self, GfGridCell cell);
void gf_grid_scroll_to (GfGrid *self, GfGridCell cell);

/* Of the whole table, with its header or its row numbers. */
double gf_grid_get_length (GfGrid *self, GtkOrientation orientation);
void gf_grid_allocate_sheet (GfGrid *self, int width, int height);

/* Words. */
char *gf_grid_dup_text (const GfGridColumn *column, guint32 row);
char *gf_grid_dup_subtitle (const GfGridColumn *column); /* Its label or its type, and its unit. */
char *gf_grid_dup_missing (const GfGridColumn *column);
char *gf_grid_dup_tooltip (GfGrid *self, GfGridCell cell);
void gf_grid_update_status (GfGrid *self);

/* The cursor and the selection. */
typedef enum
{
  GF_GRID_SELECT_CELL,
  GF_GRID_SELECT_BLOCK, /* From the anchor. */
  GF_GRID_SELECT_ROW,
  GF_GRID_SELECT_ROWS, /* From the anchor. */
  GF_GRID_SELECT_TOGGLE,
  GF_GRID_SELECT_NOTHING, /* Only the cursor moves. */
} GfGridSelect;

void gf_grid_move_to (GfGrid *self, GfGridCell cell, GfGridSelect how);
void gf_grid_select_all (GfGrid *self);
void gf_grid_follow_selection (GfGrid *self);
void gf_grid_seek_selection (GfGrid *self);

/* Background work. A NULL @column restores the table's own order. */
void gf_grid_sort (GfGrid *self, GfColumn *column, gboolean descending);
void gf_grid_summarise (GfGrid *self, int first, int last);
void gf_grid_copy (GfGrid *self);

void gf_grid_paint (GfGrid *self, GtkSnapshot *snapshot);
void gf_grid_add_controllers (GfGrid *self);

/* Commands. @typed, unless NULL, replaces the cell's text. */
void gf_grid_install_actions (GtkWidgetClass *widget_class);
void gf_grid_show_menu (GfGrid *self, gboolean for_rows, gboolean for_column, double x, double y);
void gf_grid_start_editing (GfGrid *self, const char *typed);
void gf_grid_stop_editing (GfGrid *self, gboolean keep);
