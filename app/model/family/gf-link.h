/* A link function, which ties a mean to a linear predictor. */
#pragma once

#include <glib.h>

/* The fitter works on blocks of this many rows, padded to a multiple of GF_LANES. */
#define GF_BLOCK 256
#define GF_LANES 16

typedef struct
{
  double mean[GF_BLOCK];
  double rest[GF_BLOCK];  /* 1 - mean, without cancellation */
  double slope[GF_BLOCK]; /* d mean / d eta */
  double bend[GF_BLOCK];  /* The second derivative. */
} GfMeans;

typedef enum
{
  GF_RATIO_NONE,
  GF_RATIO_ODDS, /* exp (coefficient) is an odds ratio, */
  GF_RATIO_MEAN, /* or a ratio of rates, risks or means. */
} GfRatio;

typedef struct
{
  const char *id;      /* As in model text: never renamed, never translated. */
  const char *title;   /* Marked with N_ (). */
  const char *r_name;  /* R's name for it. */
  const char *written; /* The link of a mean, for an equation; every # stands for the mean. */
  GfRatio ratio;
  gboolean is_identity;
  gboolean positive_eta; /* Only a predictor above 0 has a mean. */

  double (*apply) (double mean);
  void (*invert) (const double *eta, gsize n_padded, GfMeans *out);
} GfLink;

extern const GfLink gf_link_identity, gf_link_log, gf_link_inverse, gf_link_inverse_square,
    gf_link_sqrt, gf_link_logit, gf_link_probit, gf_link_cloglog, gf_link_cauchit;

/* The mean at one value of the predictor, and its derivative if @slope is not NULL. */
double gf_link_get_mean (const GfLink *self, double eta, double *slope);
