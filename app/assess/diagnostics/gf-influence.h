/* How much single rows move a fit. With frequencies, the estimates are for one copy of a row. */
#pragma once

#include "model/fit/gf-coefficients.h"

/* A double for each row of the sample. Both are lent by the fit. Cook's distance is NAN for a row
 * that alone decides a coefficient. */
GBytes *gf_fit_get_leverage (const GfFit *fit, GfProgress *progress, GError **error);
GBytes *gf_fit_get_cook (const GfFit *fit, GfProgress *progress, GError **error);

/* DFBETAS for each row: how many standard errors the @named coefficient of the mean would lose
 * without it. Handed over. */
GBytes *gf_fit_compute_dfbetas (const GfFit *fit, guint named, GfProgress *progress,
                                GError **error);

/* The guint32 positions of up to @most rows, the most influential first. */
GArray *gf_fit_list_influential (const GfFit *fit, guint most, GfProgress *progress,
                                 GError **error);

/* The model fitted again without the rows at the @n @positions, and all their copies. */
GfFit *gf_fit_leave_out (const GfFit *fit, const guint32 *positions, guint n, GfProgress *progress,
                         GError **error);
