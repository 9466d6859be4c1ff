/* The trials of a binomial model in order of fitted risk, and what follows from that order.
 * Everything counts trials, so 0/1 rows, frequencies and successes out of trials agree. */
#pragma once

#include "base/gf-options.h"
#include "model/fit/gf-fit.h"

/* --groups, for Hosmer-Lemeshow, and the cut-off of the classification table. */
extern const GfParam gf_param_groups, gf_param_cutoff;

typedef struct _GfRisks GfRisks;

/* Whether the model is binomial with independent rows. Risks that include each group's own
 * effect have seen the answers, and would flatter the model. */
gboolean gf_fit_has_risks (const GfFit *fit);

/* With groups, the risks are averages over all groups, which serve only to test the fit. */
static inline gboolean
gf_fit_has_deciles (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_BINOMIAL);
}

/* Lent by the fit. */
const GfRisks *gf_fit_get_risks (const GfFit *fit, GfProgress *progress, GError **error);

/* The same for any @risks of the rows of a @response. It keeps neither, and so cannot classify. */
GfRisks *gf_risks_new (const GfResponse *response, const double *risks, GfProgress *progress,
                       GError **error);
void gf_risks_free (GfRisks *self);

/* For DeLong, DeLong and Clarke-Pearson (1988), two numbers for each row: the share of non-events
 * whose risk is lower, and of events whose risk is higher. A tie counts half. Handed over. */
double *gf_risks_find_placements (const GfResponse *response, const double *risks,
                                  GfProgress *progress, GError **error);

/* The standard error of an AUC, or of its difference from that with the @other placements. */
double gf_risks_get_delong_error (const GfResponse *response, const double *placements,
                                  const double *other);

/* The area under the ROC curve; NAN without both events and non-events. */
double gf_risks_get_auc (const GfRisks *self);

typedef struct
{
  double lower, upper; /* The least and the greatest risk in it. */
  double n;            /* Trials. */
  double observed, expected;
  double contribution; /* To the Hosmer-Lemeshow statistic. */
} GfRiskGroup;

/* Up to @n_groups GfRiskGroup of about equal size, by rising risk. Ties are never split. With
 * more than 100 groups, the sizes are less even. */
GArray *gf_risks_list_groups (const GfRisks *self, guint n_groups);

/* Wilson's interval for the share of a group's trials that are events. */
void gf_risk_group_get_interval (const GfRiskGroup *self, double level, double *lower,
                                 double *upper);

typedef struct
{
  double x, y;
} GfCurvePoint;

/* GfCurvePoint from (0, 0) to (1, 1), false against true positive rate, thinned for drawing. */
GArray *gf_risks_list_roc (const GfRisks *self);

typedef struct
{
  double true_positives, false_positives, false_negatives, true_negatives;
} GfConfusion;

/* An event is predicted where the risk is at least @cutoff. */
GfConfusion gf_risks_classify (const GfRisks *self, double cutoff);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRisks, gf_risks_free)
