#pragma once

#include "table/gf-column.h"

/* What the user typed for a cell of @column, as steps and filters write it: a trimmed level, an ISO
 * date, or a number with a decimal point. Text that is none of these is left for them to refuse. */
char *gf_typed_value_dup (const GfColumn *column, const char *typed);
