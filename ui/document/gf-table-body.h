/* Some lines of a table under its header. When it is too wide, all but its first column scroll.
 *
 * Signal: "line-activated" (guint line), on a click, Enter or Space. */
#pragma once

#include "doc/gf-tabular.h"

#include <gtk/gtk.h>

#define GF_TYPE_TABLE_BODY (gf_table_body_get_type ())
G_DECLARE_FINAL_TYPE (GfTableBody, gf_table_body, GF, TABLE_BODY, GtkWidget)

GtkWidget *gf_table_body_new (void);

/* Shows the header, if there is one, and @n_lines from @first. @table is lent until the next call.
 */
void gf_table_body_show (GfTableBody *self, const GfTabular *table, guint first, guint n_lines);

/* For a scrollbar. */
GtkAdjustment *gf_table_body_get_adjustment (GfTableBody *self);

/* The line that the pointer or the keyboard is on, or NULL. */
const GfLine *gf_table_body_get_current (GfTableBody *self);
