/* The formula of a computed column, which unlike other expressions may give labels. */
#pragma once

#include "table/expr/gf-syntax.h"
#include "table/gf-table.h"

/* ifelse () with a quoted label or a column of categories among its outcomes gives categories. They
 * come in the order in which they are written, except that of two, the one where the condition
 * fails is first, as 0 would be. Any other formula gives what gf_expr_evaluate () gives. */
GfColumn *gf_labels_evaluate (const GfSyntax *formula, const GfTable *table, GfProgress *progress,
                              GError **error);
