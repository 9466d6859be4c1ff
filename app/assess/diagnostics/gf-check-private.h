/* A check looks for one kind of flaw. What it finds is a flaw, which fitting a remedy confirms
 * or clears, and which is ranked by how much that remedy explains. */
#pragma once

#include "assess/diagnostics/gf-checked-fit-private.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/gf-thresholds.h"
#include "model/spec/gf-spec-edit.h"

typedef struct _GfCheck GfCheck;

/* The questions that a statistician asks of a model, the first last: an answer to one often settles
 * those below it. */
typedef enum
{
  GF_CONCERN_REST,
  GF_CONCERN_SPREAD,
  GF_CONCERN_MEAN,
  GF_CONCERN_SLOPES, /* More dependence than the model has already. */
  GF_CONCERN_SCALE,
  GF_CONCERN_DEPENDENCE,
  GF_CONCERN_FAMILY,
} GfConcern;

typedef struct
{
  /* Set by the check. */
  GfFinding *finding;
  double p;          /* Allowing for all the @tries, */
  double tries;      /* which is how many things the check might have picked; 0 means one. */
  double df;         /* Of what was tested. */
  double gain;       /* Of the flaw itself: an estimate, until a direct remedy has been fitted. */
  double slight;     /* The gain below which the flaw is too small to matter. */
  gboolean dominant; /* A few rows wreck the fit, which comes before any other flaw. */
  double inflation;  /* For dependence: by how much it overstates the evidence for others; or 0. */

  /* Set as remedies are tried. */
  const GfCheck *check;
  GfFit *mended;          /* The best remedy, or NULL; */
  GfFit *mended_complete; /* and the same with the outliers back in. */
  double mended_gain;
  gboolean indirect; /* It changes the model as a whole. */
  gboolean tried;    /* A direct remedy was fitted, */
  double least_p;    /* and this is the strongest likelihood-ratio test of one. */

  /* Set as flaws are ranked. */
  gboolean tentative; /* Only the likeliest cause of a failed test of fit. */
  gboolean rescaled;  /* Its remedy is another scale. */
  gboolean small;     /* It is not worth another refinement. */
  gboolean doubtful;  /* The evidence is too weak for one. */
  gboolean explained; /* It goes away with a better remedy. */
  GArray *remaining;  /* GfFlaw: what the checks still find after its remedy; or NULL. */
} GfFlaw;

typedef struct
{
  GfCheckedFit *subject;
  const GfCheck *check;
  double alpha;  /* The share of sound models that the check may accuse. */
  GArray *flaws; /* GfFlaw, from all the checks so far. */
} GfCheckRun;

struct _GfCheck
{
  const char *title; /* Marked with N_ (), and in lower case, for a list. */
  double share;      /* Of the false alarms allowed, against the other checks that apply. */
  GfConcern concern;
  gboolean by_scale;   /* Another scale for the response may mend its flaws, */
  gboolean by_family;  /* or another family. */
  gboolean reads_all;  /* It examines the whole fit, never a random part. */
  gboolean by_columns; /* Its flaws are told apart by their columns. */
  gboolean general;    /* It speaks only if nothing more specific explains as much. */

  gboolean of_dependence;  /* It finds rows that are not independent, which upsets other checks. */
  gboolean takes_sampling; /* Sandwich errors leave this flaw to matter, and it can be found. */

  GfTrait needs; /* Without these it is skipped, and the verdict says so. */
  gboolean (*applies) (const GfFit *fit);    /* Whether the fit could have the flaw, */
  gboolean (*is_blocked) (const GfFit *fit); /* and whether it cannot be looked for; or NULL. */
  void (*examine) (GfCheckRun *run);
};

extern const GfCheck gf_check_curvature, gf_check_interaction, gf_check_variance,
    gf_check_dispersion, gf_check_zeros, gf_check_normality, gf_check_influence,
    gf_check_proportional_odds, gf_check_level_influence, gf_check_clustering,
    gf_check_collinearity, gf_check_link, gf_check_misfit, gf_check_serial, gf_check_slopes,
    gf_check_nesting, gf_check_group_shape, gf_check_family;

/* Where the check's flaws come in the order of questions, for this subject. */
GfConcern gf_check_get_concern (const GfCheck *self, const GfCheckedFit *subject);

/* The gain below which a flaw in the mean is too small to matter. */
double gf_check_run_get_slight_in_mean (const GfCheckRun *self);

/* For a score test that is only rough: the p-value below which to let a direct remedy decide. */
double gf_check_run_get_gate (const GfCheckRun *self);

typedef enum
{
  GF_REMEDY_DIRECT, /* It adds just what was tested for, so it can clear the flaw. */
  GF_REMEDY_RIVAL,  /* It answers the same flaw in another way, and is offered if it does better. */
  GF_REMEDY_OTHER,  /* It changes the model as a whole, so it must do clearly better. */
} GfRemedyKind;

/* Fits @spec, which it takes over, and keeps it if it is the best so far. The label is for a
 * button. Where fitting costs too much, the first direct remedy is offered untried. */
void gf_flaw_try (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind, GfSpec *spec,
                  const char *label_format, ...) G_GNUC_PRINTF (5, 6);

/* Remedies that several flaws share: another family; every other family of the usual tails whose
 * likelihood compares with this one's; the logarithm and square root of the response, and the
 * logarithms of both sides. */
void gf_flaw_try_family (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind, const GfFamily *family);
void gf_flaw_try_families (GfFlaw *self, GfCheckRun *run);
void gf_flaw_try_transforms (GfFlaw *self, GfCheckRun *run);

/* The named curves that suit the model's one predictor. */
void gf_flaw_try_curves (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind);

/* Gives the flaw the remedy of @other in place of its own; with NULL, leaves it none. */
void gf_flaw_take_remedy (GfFlaw *self, const GfFlaw *other);

/* A sentence on how the quantile residuals depart from a bell; NULL on failure. */
const char *gf_checked_fit_describe_shape (GfCheckedFit *self);

/* The test of fit that rejects the fit, as the verdict judges that; or NULL. */
const GfFitTest *gf_checked_fit_find_objection (GfCheckedFit *self, const GfTestResult **result);

/* Files a caution that says what that test saw. */
void gf_check_run_report_objection (GfCheckRun *self);

/* The p-value to quote: the score test's, unless a direct remedy found less. */
double gf_flaw_get_p (const GfFlaw *self);

/* Takes over the flaw: it joins the run's list, unless it has been cleared. */
void gf_flaw_file (GfFlaw *self, GfCheckRun *run);

void gf_flaw_clear (GfFlaw *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfFlaw, gf_flaw_clear)

/* Adds a sentence to the text of its finding. */
void gf_flaw_add_sentence (GfFlaw *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

static inline gboolean
gf_flaw_is_slight (const GfFlaw *self)
{
  return self->slight != 0 && self->gain < self->slight;
}

static inline gboolean
gf_flaw_is_problem (const GfFlaw *self)
{
  return self->finding->severity == GF_SEVERITY_PROBLEM && !gf_flaw_is_slight (self);
}

static inline GfFlaw *
gf_flaws_get (const GArray *flaws, guint index)
{
  return &g_array_index (flaws, GfFlaw, index);
}
