/* The blocks of the Fit page, and what they share. */
#pragma once

#include "assess/fit/gf-fit-test.h"
#include "view/gf-view.h"

extern const GfView gf_view_heading, gf_view_verdict, gf_view_headline, gf_view_fitted,
    gf_view_coefficients, gf_view_group_effects, gf_view_fit_tests, gf_view_classification,
    gf_view_fit_residuals, gf_view_overall, gf_view_terms, gf_view_early_terms, gf_view_measures;

/* Whether the model compares the means of groups, and so is read for its analysis of variance. */
gboolean gf_fit_view_is_experiment (const GfFit *fit);

/* The id of the plot of the first test that has one. */
#define GF_LEAD_PLOT "chi-square"

static inline gboolean
gf_fit_view_has_plots (const GfViewContext *context)
{
  return context->audience == GF_AUDIENCE_WINDOW || context->audience == GF_AUDIENCE_REPORT;
}

static inline double
gf_fit_view_get_level (const GfViewContext *context)
{
  return gf_options_get_number (context->options, &gf_param_level);
}

typedef struct
{
  const GfFitTest *test;
  const GfTestResult *result;
} GfTestRun;

/* A GfTestRun for each test of goodness of fit that applies to the model. */
GArray *gf_fit_view_run_tests (const GfViewContext *context, GError **error);

/* The test among @runs that shows poor fit beyond doubt, if there is one. */
const GfTestRun *gf_fit_view_find_objection (const GArray *runs, double alpha);

/* How many of them a verdict may rest on. */
guint gf_fit_view_count_tests (const GArray *runs);

/* A sentence on the list of @checks that were skipped. */
char *gf_fit_view_describe_skipped (const char *checks);

/* Whether the test's statistic is not the fit's own deviance or Pearson statistic, because like
 * rows were pooled for it. */
gboolean gf_fit_view_is_pooled (const GfFit *fit, const GfTestRun *run);

/* A sentence on the size of the misfit, or NULL. */
char *gf_fit_view_describe_misfit (const GfTestResult *result);

/* Adds the fitted equation of each part. */
gboolean gf_fit_view_add_equations (GfNode *parent, const GfViewContext *context, GError **error);

/* A finding in one short sentence. Translated. */
const char *gf_fit_view_name_problem (const GfFinding *finding);
