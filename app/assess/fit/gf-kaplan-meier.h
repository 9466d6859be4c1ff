/* The share of some rows that lies above each value, estimated with no model: by Kaplan and Meier's
 * method, or by Turnbull's if any value has an upper bound. */
#pragma once

#include "model/response/gf-response.h"

typedef struct
{
  GArray *values, *shares;            /* Doubles: from each value, which rise, up to the next. */
  GArray *censored, *censored_shares; /* Where rows were still running, on that curve. */
  double n, n_exact;
  double median; /* NAN if the curve does not get there. */
} GfKaplanMeier;

GfKaplanMeier *gf_kaplan_meier_new (const GfResponse *response, const guint32 *positions, gsize n,
                                    GfProgress *progress, GError **error);
void gf_kaplan_meier_free (GfKaplanMeier *self);

/* Whether no value has an upper bound, so that the method is Kaplan and Meier's own. */
gboolean gf_kaplan_meier_is_plain (const GfResponse *response);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfKaplanMeier, gf_kaplan_meier_free)
