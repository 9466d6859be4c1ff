/* Which plots make the analysis's lettered figure. The plan is one option, so it is saved and
 * undone with the rest. It holds each plot's key, with the columns that were chosen for it, so that
 * one figure can show a model along two predictors; the plots themselves follow the models. */
#pragma once

#include "engine/gf-run.h"
#include "plot/gf-figure.h"

#define GF_FIGURE_PLAN "figure"

guint gf_figure_plan_get_length (const GfOptions *options);

/* The place of @plot in the plan, or -1. */
int gf_figure_plan_find (const GfOptions *options, const GfPlot *plot);

/* These return the option's new value, which is NULL for an empty plan. */
char *gf_figure_plan_add (const GfOptions *options, const GfPlot *plot);
char *gf_figure_plan_remove (const GfOptions *options, guint index);
char *gf_figure_plan_move_up (const GfOptions *options, guint index);

/* A GfPlot for each place in the plan, or NULL where the analysis no longer has that plot. It fails
 * only if it is cancelled. */
GPtrArray *gf_run_list_figure_plots (GfRun *self, GfRunRows rows, GfAudience audience,
                                     GError **error);

/* The figure of those @plots that are not NULL; or NULL if none is. */
GfPlot *gf_figure_new_of_list (const GPtrArray *plots);

/* What --plot names: the id of a plot; several joined by "+", as a figure; or GF_FIGURE_ID. */
GfPlot *gf_run_dup_named_plot (GfRun *self, const char *name, GError **error);
