/* The labels of a table, and where they go. */
#pragma once

#include "doc/gf-tabular.h"

#include <gtk/gtk.h>

/* The widgets of one entry. Each is NULL until it is needed. */
typedef struct
{
  GtkWidget *badge, *label, *mark, *caption;
  GtkWidget *widget; /* A plot or a button. */
} GfTableCell;

/* Makes @cell show @entry. New widgets go into @parent after @previous; returns the last. */
GtkWidget *gf_table_cell_update (GfTableCell *cell, GtkWidget *parent, GtkWidget *previous,
                                 const GfLine *line, const GfEntry *entry, gboolean numeric);
void gf_table_cell_clear (GfTableCell *cell);

/* @indent is the room to leave on the right of the label, in pixels. */
void gf_table_cell_measure_width (const GfTableCell *cell, int indent, int *minimum, int *natural);
int gf_table_cell_measure_height (const GfTableCell *cell, int indent, int width);
void gf_table_cell_allocate (const GfTableCell *cell, int indent, gboolean numeric,
                             GtkAllocation box);
void gf_table_cell_snapshot (const GfTableCell *cell, GtkWidget *parent, GtkSnapshot *snapshot);
