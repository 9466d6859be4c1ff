/* How far a long function has come, and whether it should stop. Safe across threads.
 * Every function but _ref and _unref accepts NULL, which is never cancelled. */
#pragma once

#include "base/gf-error.h"

typedef struct _GfProgress GfProgress;

GfProgress *gf_progress_new (void);

/* A part of the work of @parent, which must outlive it. It also stops after @budget passes over the
 * rows: work and never time, so that no result depends on the machine. */
GfProgress *gf_progress_new_budget (GfProgress *parent, guint budget);
GfProgress *gf_progress_ref (GfProgress *self);
void gf_progress_unref (GfProgress *self);

void gf_progress_cancel (GfProgress *self);
gboolean gf_progress_is_cancelled (GfProgress *self);

void gf_progress_spend (GfProgress *self, guint passes);
guint gf_progress_get_spent (GfProgress *self);

/* Returns FALSE, with G_IO_ERROR_CANCELLED, once the work has been cancelled; or with
 * GF_ERROR_MODEL once its budget is spent. */
gboolean gf_progress_check (GfProgress *self, GError **error);

/* From 0 to 1; negative while unknown. */
void gf_progress_set_fraction (GfProgress *self, double fraction);
double gf_progress_get_fraction (GfProgress *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfProgress, gf_progress_unref)
