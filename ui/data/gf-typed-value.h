#pragma once

#include "table/gf-column.h"

/* What the user typed for a cell of @column, as steps and filters write it: trimmed, and a number
 * with a decimal point whatever the locale. Text that is no number is left for them to refuse. */
char *gf_typed_value_dup (const GfColumn *column, const char *typed);
