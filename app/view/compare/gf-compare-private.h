/* What the views of the Compare page share. */
#pragma once

#include "assess/compare/gf-standings.h"
#include "view/gf-view.h"

extern const GfView gf_view_search, gf_view_search_optimism, gf_view_holdout,
    gf_view_compare_summary, gf_view_compare_leader, gf_view_add_models, gf_view_compare_measures,
    gf_view_cross_validation, gf_view_comparisons, gf_view_compare_coefficients,
    gf_view_compare_curves, gf_view_compare_risks, gf_view_compare_residuals,
    gf_view_compare_agreement, gf_view_compare_effects;

/* Whether several of the models have effects, to set in columns. */
gboolean gf_compare_has_effects (const GfViewContext *context);

/* The model that a search starts from; NULL if none has a fit. */
const GfViewModel *gf_search_view_get_base (const GfViewContext *context);

/* The models that have a fit. */
typedef struct
{
  const GfViewContext *context;
  guint n;
  const GfFit *fits[GF_MAX_MODELS];
  const GfViewModel *models[GF_MAX_MODELS];
  guint positions[GF_MAX_MODELS]; /* Among all the models, as JSON counts them. */
} GfCompared;

GfCompared gf_compared_of (const GfViewContext *context);

const char *gf_compared_get_letter (const GfCompared *self, guint i);

/* By the @criterion, or with NULL by the one that the user has chosen. */
gboolean gf_compared_rank (const GfCompared *self, const char *criterion, GfStandings *standings,
                           GError **error);

/* "A, B and D", for the models whose bits are set. */
char *gf_compared_dup_letters (const GfCompared *self, guint members);

/* A table with a column of row titles, and one for each model, keyed /models/N/@key if given. */
GfNode *gf_compared_add_table (const GfCompared *self, GfNode *parent, const char *key);

/* A plot with the models down its side. */
void gf_compared_set_axis (const GfCompared *self, GfPlot *plot, guint members);

/* Adds the cross-validated errors to such a table, where they are wanted and would not delay it. */
gboolean gf_compared_add_held_out (const GfCompared *self, GfNode *table, GError **error);
