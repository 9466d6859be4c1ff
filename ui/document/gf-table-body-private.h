#pragma once

#include "ui/document/gf-table-body.h"
#include "ui/document/gf-table-cells.h"

#define INSET 8 /* At the left and right edges. */
#define STEP 48 /* Of scrolling. */
#define NO_ROW G_MAXUINT

/* Here a row is a place on the screen, and a line is what the table has there. */
struct _GfTableBody
{
  GtkWidget parent_instance;
  const GfTabular *table;
  guint first, n_rows, n_columns;
  GfTableCell *cells;
  GtkAdjustment *adjustment;
  int digit_width;
  int *lefts; /* The edges of the columns before scrolling, and of the rows. */
  int *tops;
  guint current;
  double dragged;
};

static inline const GfLine *
get_line (const GfTableBody *self, guint row)
{
  guint n_header = gf_tabular_has_header (self->table);

  return &self->table->lines[row < n_header ? 0 : self->first + row - n_header];
}

static inline int
get_scroll (const GfTableBody *self)
{
  return (int) gtk_adjustment_get_value (self->adjustment);
}

/* Connects the pointer, the keyboard and the tooltips. */
void gf_table_body_listen (GfTableBody *self);
