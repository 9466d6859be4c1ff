/* The tests of one model. Results are kept on the fit's memo. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "assess/gf-thresholds.h"
#include "model/fit/gf-coefficients.h"

typedef struct
{
  const char *id;      /* The key in JSON: never renamed, never translated. */
  const char *title;   /* This and the next three are marked with N_ (). */
  const char *p_label; /* Short: "Deviance p". */
  const char *question;
  const char *explanation;
  const GfParam *param; /* The option that it reads, or NULL. */
  gboolean shape_test;  /* Of the shape of the residuals, which a Q-Q plot shows. */

  const char *plot;   /* NULL, or the kind of plot of dependence that shows what it tests. */
  gboolean has_check; /* A check of its own reports on it, so it is no sign of general misfit. */

  gboolean takes_sampling; /* It holds under survey weights. */
  gboolean simulates;      /* Where rows are dependent, its statistic is ranked by simulation. */

  GfTrait needs;
  gboolean (*applies) (const GfFit *fit); /* A further condition. */
  gboolean (*run) (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                   GfProgress *progress, GError **error);
} GfFitTest;

/* Against the null model. Unlike the others, it speaks for the model when p is small. */
extern const GfFitTest gf_fit_test_overall;

extern const GfFitTest gf_fit_test_anderson_darling, gf_fit_test_kolmogorov_smirnov,
    gf_fit_test_binned, gf_fit_test_deviance, gf_fit_test_pearson, gf_fit_test_hosmer_lemeshow,
    gf_fit_test_le_cessie, gf_fit_test_distribution, gf_fit_test_lack_of_fit, gf_fit_test_runs,
    gf_fit_test_breusch_pagan, gf_fit_test_survey, gf_fit_test_normality, gf_fit_test_durbin_watson,
    gf_fit_test_ljung_box, gf_fit_test_group_normality;

/* The tests of goodness of fit, which are all but the overall one, ended by NULL. */
const GfFitTest *const *gf_fit_test_list (void);

gboolean gf_fit_test_applies (const GfFitTest *self, const GfFit *fit);

/* The result of a test that applies, lent by the fit. Where the test is not valid for this fit,
 * the method is GF_METHOD_NONE. */
const GfTestResult *gf_fit_test_run (const GfFitTest *self, const GfFit *fit,
                                     const GfOptions *options, GfProgress *progress,
                                     GError **error);

/* Why no test of goodness of fit is valid for this fit, or NULL. Translated. */
const char *gf_fit_get_test_obstacle (const GfFit *fit);

/* The same for the test of normality, which also needs enough rows. */
const char *gf_fit_get_normality_obstacle (const GfFit *fit);
