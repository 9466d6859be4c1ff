/* The share of some rows that lies above each value, estimated with no model: by Kaplan and Meier's
 * method, or by Turnbull's if any value has an upper bound. */
#pragma once

#include "model/fit/gf-fit.h"

typedef struct
{
  GArray *values, *shares;            /* Doubles: from each value, which rise, up to the next. */
  GArray *censored, *censored_shares; /* Where rows were still running, on that curve. */
  double n, n_exact;
  gboolean is_plain; /* As gf_kaplan_meier_is_plain () says. */
} GfKaplanMeier;

/* Of the rows at @positions, or of all @n if that is NULL. */
GfKaplanMeier *gf_kaplan_meier_new (const GfResponse *response, const guint32 *positions, gsize n,
                                    GfProgress *progress, GError **error);
void gf_kaplan_meier_free (GfKaplanMeier *self);

/* Of all the fit's rows. Lent by the fit. */
const GfKaplanMeier *gf_fit_get_kaplan_meier (const GfFit *fit, GfProgress *progress,
                                              GError **error);

/* The share above @y, and the least value at or below which a share @p lies. Both are NAN where
 * the bounds hide that part of the curve. */
double gf_kaplan_meier_get_share (const GfKaplanMeier *self, double y);
double gf_kaplan_meier_get_quantile (const GfKaplanMeier *self, double p);

/* Whether no value has an upper bound, so that the method is Kaplan and Meier's own. */
gboolean gf_kaplan_meier_is_plain (const GfResponse *response);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfKaplanMeier, gf_kaplan_meier_free)
