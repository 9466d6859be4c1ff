/* What the pages say about a model whose mean is a curve; and any model read backwards. */
#pragma once

#include "view/gf-view.h"

extern const GfView gf_view_derived_values, gf_view_group_differences, gf_view_solutions;

/* Each of these is for a context whose model has GF_TRAIT_CURVE. The table of its parameters; */
gboolean gf_curve_view_add_parameters (GfNode *parent, const GfViewContext *context,
                                       GError **error);

/* a short one, to stand beside the plot; */
gboolean gf_curve_view_add_summary (GfNode *parent, const GfViewContext *context, GError **error);

/* and its formula with the estimates in it, for each group, after "@left =". */
void gf_curve_view_add_equations (GfNode *parent, const GfFit *fit, const char *left);

/* The ratios and differences between the groups' parameters, for any such @fit. */
gboolean gf_curve_view_add_contrasts (GfNode *parent, const char *key, const GfFit *fit,
                                      const GfViewContext *context, GError **error);

/* Whether new @rows are readings: they give the response, and lack one predictor that is a number.
 */
gboolean gf_rows_are_readings (const GfFit *fit, const GfTable *rows);

/* For such rows, the block that gives that predictor for each; and the rows with it beside them. */
GfNode *gf_readings_new (const GfViewContext *context, GError **error);
GfTable *gf_readings_table_new (const GfFit *fit, const GfTable *rows, const GfOptions *options,
                                GfProgress *progress, GError **error);
