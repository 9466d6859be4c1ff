/* What is shown of a response with levels. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "model/fit/gf-coefficients.h"
#include "plot/gf-palette.h"
#include "view/gf-view.h"

extern const GfView gf_view_frequency_offer, gf_view_shares, gf_view_cross_table,
    gf_view_level_accuracy;

/* Along a ramp if the levels have an order. */
GfColour gf_level_get_colour (const GfFit *fit, guint level);

/* Adds the table of Hosmer-Lemeshow groups, with each level's observed and expected counts. */
gboolean gf_level_groups_add (GfNode *parent, const GfViewContext *context, GError **error);

/* The left side of an equation, and its equals sign. */
char *gf_level_dup_left_side (const GfFit *fit, const GfEquation *equation);

/* Says under a table of coefficients which way round they are to be read. */
void gf_level_note_reading (GfNode *table, const GfFit *fit, const GfEquation *equation);

/* For each level, a GArray of GfPrediction for the rows of @table. */
GPtrArray *gf_level_predictions_new (const GfFit *fit, const GfTable *table,
                                     const GfOptions *options, GfProgress *progress,
                                     GError **error);

/* The columns and the cells of those in a table of predictions. */
void gf_level_predictions_add_columns (GfNode *table, const GfFit *fit);
void gf_level_predictions_add_cells (GfNode *row, const GfFit *fit, const GPtrArray *levels,
                                     guint i);

/* A table of one row's chances with their intervals, for people. */
void gf_level_predictions_add_single (GfNode *parent, const GfViewContext *context,
                                      const GPtrArray *levels);

/* The level that row @i most likely has, or -1 if it has no prediction. */
int gf_level_predictions_find_likeliest (const GPtrArray *levels, guint i);
