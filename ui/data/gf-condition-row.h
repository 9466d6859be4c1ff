/* One line of the filter builder: a column, a relation and a value.
 *
 * Signals: "changed" (), after it has changed its condition; and "remove" (). */
#pragma once

#include "table/steps/gf-condition.h"

#include <gtk/gtk.h>

#define GF_TYPE_CONDITION_ROW (gf_condition_row_get_type ())
G_DECLARE_FINAL_TYPE (GfConditionRow, gf_condition_row, GF, CONDITION_ROW, GtkBox)

/* It edits @condition in place. That and @table must outlive its time in a window. */
GtkWidget *gf_condition_row_new (GfCondition *condition, const GfTable *table);
GfCondition *gf_condition_row_get_condition (GfConditionRow *self);
