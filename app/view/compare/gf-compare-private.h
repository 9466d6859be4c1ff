/* What the views of the Compare page share. */
#pragma once

#include "assess/compare/gf-standings.h"
#include "view/gf-view.h"

extern const GfView gf_view_compare_summary, gf_view_compare_leader, gf_view_compare_helpers,
    gf_view_compare_measures, gf_view_cross_validation, gf_view_comparisons,
    gf_view_compare_coefficients, gf_view_compare_curves, gf_view_compare_risks,
    gf_view_compare_residuals;

/* The models that have a fit. */
typedef struct
{
  const GfViewContext *context;
  guint n;
  const GfFit *fits[GF_MAX_MODELS];
  const GfViewModel *models[GF_MAX_MODELS];
  guint positions[GF_MAX_MODELS]; /* Among all the models, as JSON counts them. */
} GfLineup;

GfLineup gf_lineup_of (const GfViewContext *context);

const char *gf_lineup_get_letter (const GfLineup *self, guint i);

/* "A, B and D", for the models whose bits are set. */
char *gf_lineup_dup_letters (const GfLineup *self, guint members);

/* A table with a column of row titles, and one for each model, keyed /models/N/@key if given. */
GfNode *gf_lineup_add_table (const GfLineup *self, GfNode *parent, const char *key);

/* A plot with the models down its side. */
void gf_lineup_set_axis (const GfLineup *self, GfPlot *plot, guint members);
