/* Predictions for new rows, to read and to save. */
#pragma once

#include "view/gf-view.h"

/* For the context's new rows; and without any, for one row that is set with controls. */
extern const GfView gf_view_predictions, gf_view_profiler;

/* The new rows with the results beside them: fitted, lower, upper, new_lower, new_upper; the same
 * on the original scale if the response was transformed; and a note where a row is flagged. */
GfTable *gf_predictions_table_new (const GfFit *fit, const GfTable *new_rows,
                                   const GfOptions *options, GfProgress *progress, GError **error);
