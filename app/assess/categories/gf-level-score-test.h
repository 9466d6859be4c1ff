#pragma once

#include "assess/diagnostics/gf-score-test-private.h"

/* gf_score_tests_run () for a multinomial model, where a column joins the equation of every level.
 */
gboolean gf_score_tests_run_by_level (GPtrArray *score_tests, GfCheckedFit *subject);
