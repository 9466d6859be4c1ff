/* Running the checks, and putting what they find in order. Lists are GArrays of GfFlaw. Each
 * function that takes a subject reports failure through the subject's error. */
#pragma once

#include "assess/diagnostics/gf-check-private.h"

gboolean gf_check_applies (const GfCheck *check, const GfFit *fit);
gboolean gf_check_can_run (const GfCheck *check, const GfFit *fit);

/* Whether it is run again after a remedy. No remedy changes the kind of the response, collinearity
 * is no misfit, and the checks that simulate take too long. */
gboolean gf_check_is_repeatable (const GfCheck *self, const GfFit *fit);

/* The share of sound models that it may accuse, which depends on the other checks that apply. */
double gf_check_get_alpha (const GfCheck *self, const GfFit *fit);

/* Runs every check that applies. If they find no problem although a test of fit objects, the
 * likeliest cause is added as a tentative flaw. */
GArray *gf_checks_run (GfCheckedFit *subject);

/* What the checks behind @flaws still find after the remedy of @mending. */
GArray *gf_checks_run_again (GfCheckedFit *subject, const GArray *flaws, const GfFlaw *mending);

/* The strongest bend and interaction that are left after that remedy, each with a remedy that
 * builds on it. */
GArray *gf_checks_look_ahead (GfCheckedFit *subject, const GfFlaw *mending);

/* The same flaw among @others, unless it is only a note there. */
const GfFlaw *gf_flaws_find_again (const GArray *others, const GfFlaw *flaw);

/* Settles each flaw's remedy, severity and strength. */
gboolean gf_flaws_rank (GArray *flaws, GfCheckedFit *subject);
