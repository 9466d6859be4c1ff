/* Random effects on top of any rows that gf-marginal.h can build on. These are the members of
 * gf_kind_grouped, for the kinds that bring other rows. The fit's structure is a GfGroupings, and
 * its results are a GfGroupedResults. */
#pragma once

#include "model/kind/gf-kind.h"
#include "model/random/gf-marginal.h"

typedef struct
{
  guint n_nodes;   /* That quadrature came to need, or 0. */
  double factor[]; /* Λ, with exact zeros where the maximum is on the boundary. */
} GfGroupedResults;

/* Given the designs: learns the structure, unless the fit has one already. */
gboolean gf_grouped_prepare (GfFit *fit, GfProgress *progress, GError **error);

/* Takes @rows over. */
GfObjective *gf_grouped_pose (const GfFit *fit, GfObjective *rows);

/* The first step of concluding: gives the maximum the information that its errors come from, and
 * sets @runaway if the likelihood has no maximum. */
gboolean gf_grouped_settle (GfFit *fit, GfObjective *objective, GfMaximum *maximum,
                            GfFinding **runaway);

/* The last step, once the fit has its parameters and summary: the effects, and any boundaries. */
gboolean gf_grouped_conclude (GfFit *fit, GfObjective *objective, const GfMaximum *maximum);

/* @cells are those of Λ, with exact zeros where the maximum is on the boundary. */
void gf_grouped_add_boundaries (GfFit *fit, const GfGroupings *groupings, const double *cells);

/* Each row's linear predictor in newly drawn groups. Handed over. */
double *gf_grouped_draw_eta (const GfFit *fit, gsl_rng *rng);

gboolean gf_grouped_find_variance_error (const GfFit *fit, GfVarianceError *out,
                                         GfProgress *progress, GError **error);
gboolean gf_grouped_absorb (const GfFit *fit, double *column, GfProgress *progress, GError **error);
gpointer gf_grouped_find_absorbed_shares (gpointer fit, GfProgress *progress, GError **error);
