/* What a remedy gains, and which remedies nobody should be offered. The limits depend on the model
 * alone and not on how it was reached, so that following remedies comes to an end. */
#pragma once

#include "model/fit/gf-fit.h"

/* Whether the response is a function of a column, such as its logarithm. */
gboolean gf_spec_is_transformed (const GfSpec *spec);

/* Its groupings, random slopes and serial errors. */
guint gf_spec_count_dependence (const GfSpec *spec);

/* How many things a reader must take in beyond the plainest model: another scale, family or link,
 * extra zeros, each grouping and random slope, serial errors, a model of the spread, each freed
 * threshold term, the first bend or interaction and every second one. */
guint gf_spec_count_refinements (const GfSpec *spec);

/* The gain for each observation below which a further refinement is not worth its keep. */
double gf_spec_get_small_share (const GfSpec *spec);

/* Whether anyone would report the remedy, as far as its text shows. */
gboolean gf_remedy_is_plain (const GfSpec *remedy, const GfFit *fit);

/* Whether it is aliased, separated, unconverged or degenerate in a way that @fit is not. */
gboolean gf_remedy_is_broken (const GfFit *remedy, const GfFit *fit);

/* Whether it has more parameters than the rows can bear. */
gboolean gf_remedy_overfits (const GfFit *remedy, const GfFit *fit);

/* Twice the rise in log-likelihood, or its like for quasi families; NAN if they do not compare. */
double gf_remedy_measure_rise (const GfFit *remedy, const GfFit *fit);

/* NAN if their AICs do not compare, as a density's and a chance's do not. */
double gf_remedy_measure_aic_drop (const GfFit *remedy, const GfFit *fit);

/* Whether @y is an end of the range of a family with GF_TRAIT_ATOMS. */
gboolean gf_family_is_at_end (const GfFamily *family, double y);
