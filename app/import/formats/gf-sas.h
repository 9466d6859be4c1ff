/* What the readers of SAS's files share. */
#pragma once

#include "import/formats/gf-stats-file.h"

extern const GfDateFormat gf_sas_dates[], gf_sas_first_dates[];

/* The rising guint32 rows of a .sas7bdat file that were deleted, but are still stored. Refuses a
 * file in which they cannot be told from the others. */
GArray *gf_sas_list_deleted_rows (const GfReading *reading, GError **error);
