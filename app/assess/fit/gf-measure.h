/* The single numbers that describe a fit. */
#pragma once

#include "model/fit/gf-fit.h"

typedef enum
{
  GF_BETTER_NEITHER,
  GF_BETTER_LOWER,
  GF_BETTER_HIGHER,
} GfBetter;

/* What two models on the same rows must share before their values can be ranked. */
typedef enum
{
  GF_BASIS_LIKELIHOOD, /* The response column; and both are densities, or both probabilities. */
  GF_BASIS_RESPONSE,   /* The response with its transform, event and weights. */
  GF_BASIS_FAMILY,     /* That, and the family with any parameter that its deviance depends on. */
} GfBasis;

typedef enum
{
  GF_TOPIC_EXPLAINED,  /* How much the model explains. */
  GF_TOPIC_ERROR,      /* How far it is from the data. */
  GF_TOPIC_LIKELIHOOD, /* For comparing models. */
  GF_TOPIC_SPREAD,     /* The family's own parameter, and the groups. */
  GF_N_TOPICS,
} GfTopic;

/* How a value is written for people. */
typedef enum
{
  GF_NOTATION_FREE,      /* In significant digits. */
  GF_NOTATION_SHARE,     /* No more than 1: three decimals. */
  GF_NOTATION_CRITERION, /* Only differences matter: two decimals. */
  GF_NOTATION_COUNT,
} GfNotation;

/* The fit being measured, and the state of the work. */
typedef struct
{
  const GfFit *fit;
  const GfFitSummary *summary;
  GfProgress *progress;
  GError *error; /* The first failure. */
} GfMeasuring;

typedef struct
{
  const char *id;    /* The key in JSON: never renamed, never translated. */
  const char *title; /* This and the next two are marked with N_ (). */
  const char *meaning;
  const char *formula; /* Or NULL. */
  GfTopic topic;
  GfNotation notation;
  GfBetter better;
  GfBasis basis;
  gboolean charges;      /* For parameters, so that it can rank models of different sizes. */
  gboolean detail;       /* A step towards other measures, which a short list leaves out. */
  gboolean from_squares; /* Is taken about zero if the columns span no constant. */
  gboolean is_own;       /* Applies only to the families whose own parameter has this id. */

  GfTrait needs;
  gboolean (*applies) (const GfFit *fit); /* A further condition, or NULL. */
  double (*compute) (GfMeasuring *measuring);
  char *(*read) (double value); /* A sentence on what this value says; or NULL. */
} GfMeasure;

/* Every measure, by topic, ended by NULL. */
const GfMeasure *const *gf_measure_list (void);
const GfMeasure *gf_measure_lookup (const char *id);

gboolean gf_measure_applies (const GfMeasure *self, const GfFit *fit);

/* Sets @value, to NAN if the measure is undefined or does not apply. Cheap to call again. */
gboolean gf_measure_compute (const GfMeasure *self, const GfFit *fit, double *value,
                             GfProgress *progress, GError **error);

/* FALSE if the fit did not converge, or separation is complete. Where only some rows are separated,
 * the others still have a maximum, and it is the fit's likelihood. */
gboolean gf_fit_has_maximum (const GfFit *fit);

/* Whether this fit's value is taken about zero; it is then not comparable with a centred one. */
gboolean gf_measure_is_uncentred (const GfMeasure *self, const GfFit *fit);

/* Translated, and labelled if uncentred. @fit may be NULL. */
char *gf_measure_dup_title (const GfMeasure *self, const GfFit *fit);

/* Why the measure is undefined for this fit. Translated. */
const char *gf_measure_get_reason (const GfMeasure *self, const GfFit *fit);

/* The meaning, without the formula. With a @fit, also how to read @value. */
char *gf_measure_explain (const GfMeasure *self, const GfFit *fit, double value);

/* Translated. */
const char *gf_topic_get_title (GfTopic topic);
