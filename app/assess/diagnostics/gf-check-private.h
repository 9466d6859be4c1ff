/* A check looks for one kind of flaw. What it finds is a flaw, which fitting a remedy confirms
 * or clears, and which is ranked by how much that remedy explains. */
#pragma once

#include "assess/diagnostics/gf-checked-fit-private.h"
#include "assess/gf-thresholds.h"
#include "model/spec/gf-spec-edit.h"

typedef struct _GfCheck GfCheck;

typedef struct
{
  GfFit *fit;
  char *label;
} GfRemedy;

typedef struct
{
  /* Set by the check. */
  GfFinding *finding;
  double p;         /* Allowing for all the @tries, */
  double tries;     /* which is how many things the check might have picked; 0 means one. */
  double df;        /* Of what was tested. */
  double gain;      /* Of the flaw itself: an estimate, until a direct remedy has been fitted. */
  double slight;    /* The gain below which the flaw is too small to matter. */
  double dominance; /* For a few rows that wreck the fit: their gain, before any cost. */
  double inflation; /* For dependence: by how much it overstates the evidence for others; or 0. */

  /* Set as remedies are tried. */
  const GfCheck *check;
  GfFit *mended; /* The best remedy, or NULL. */
  double mended_gain;
  gboolean indirect; /* It is of the other kind, */
  GfRemedy outdone;  /* and has displaced this one, if that has a fit. */
  gboolean tried;    /* A direct remedy was fitted, */
  double least_p;    /* and this is the strongest likelihood-ratio test of one. */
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
  const char *title;   /* Marked with N_ (), and in lower case, for a list. */
  double share;        /* Of the false alarms allowed, against the other checks that apply. */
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
    gf_check_nesting, gf_check_group_shape;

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

/* Remedies that several flaws share: another family; every other family
 * whose likelihood compares with this one's; the logarithm and square root of the response, and
 * the logarithms of both sides. */
void gf_flaw_try_family (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind, const GfFamily *family);
void gf_flaw_try_families (GfFlaw *self, GfCheckRun *run);
void gf_flaw_try_transforms (GfFlaw *self, GfCheckRun *run);

/* Goes back from a remedy of the other kind to the one that it displaced, if there was one. */
void gf_flaw_prefer_own_remedy (GfFlaw *self);

/* The p-value to quote: the score test's, unless a direct remedy found less. */
double gf_flaw_get_p (const GfFlaw *self);

/* Takes over the flaw: it joins the run's list, unless it has been cleared. */
void gf_flaw_file (GfFlaw *self, GfCheckRun *run);

void gf_flaw_clear (GfFlaw *self);

/* Adds a sentence to the text of its finding. */
void gf_flaw_add_sentence (GfFlaw *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

static inline gboolean
gf_flaw_is_slight (const GfFlaw *self)
{
  return self->slight != 0 && self->gain < self->slight;
}
