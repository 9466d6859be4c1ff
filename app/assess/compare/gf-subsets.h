/* A search of the subsets of a model's terms. An interaction keeps its parts, and the other parts
 * of the model stay as they are. */
#pragma once

#include "base/gf-options.h"
#include "model/fit/gf-fit.h"

/* --keep: the terms that every subset must have, as in model text. */
extern const GfParam gf_param_keep;

/* What stands for -2 log-likelihood in the criterion. */
typedef enum
{
  GF_BY_LIKELIHOOD,
  GF_BY_QUASI,     /* The deviance over the whole model's dispersion. */
  GF_BY_PENALISED, /* Firth's, with the whole model's penalty. */
  GF_BY_WALD,      /* The statistic of the terms that are left out. */
} GfSubsetMisfit;

typedef enum
{
  GF_TERM_FREE,
  GF_TERM_PINNED, /* By the user. */
  GF_TERM_NEEDED, /* By a pinned interaction, or by a random slope. */
} GfTermRole;

typedef struct
{
  char *terms; /* '1' or '0' for each term of the mean. */
  double value;
} GfSubset;

typedef struct
{
  guint n_terms;
  GfTermRole *roles;
  GfSubsetMisfit misfit;

  gboolean is_complete;  /* Every subset was tried. Otherwise the search went stepwise, */
  gboolean is_cut_short; /* and may have run out of work before it came to rest. */
  double n_tried, n_failed;
  double work; /* That it took, in the units of GF_SUBSETS_BUDGET. */

  GArray *best;    /* Up to a hundred GfSubset, the best first. */
  double *by_size; /* The best value with 0 to n_terms terms; infinite if none was tried. */
  double support;  /* The sum of exp (-Δ / 2) over all that were tried, */
  double *shares;  /* and the share of it in those that have each term. */
} GfSubsets;

/* Roughly nanoseconds, but counted and never timed, so that no result depends on the machine. */
#define GF_SUBSETS_BUDGET 4e9

gboolean gf_subsets_apply (const GfFit *fit);

/* Names what gf_param_keep asks for and the model lacks, as a GF_ERROR_USAGE. A search passes over
 * such terms. */
gboolean gf_subsets_check_kept (const GfFit *fit, const GfOptions *options, GError **error);

/* Spells out the options that a search reads: gf_param_criterion and gf_param_keep. */
char *gf_subsets_dup_key (const GfOptions *options);

/* Lent by the fit. */
const GfSubsets *gf_fit_search_subsets (const GfFit *fit, const GfOptions *options,
                                        GfProgress *progress, GError **error);

/* The same within another @budget, and handed over. Only the first of the best can be relied on,
 * and no support or shares. */
GfSubsets *gf_subsets_new_for_best (const GfFit *fit, const GfOptions *options, double budget,
                                    GfProgress *progress, GError **error);
void gf_subsets_free (GfSubsets *self);

/* The model of @fit with these @terms alone. */
GfSpec *gf_subset_dup_spec (const char *terms, const GfFit *fit);
guint gf_subset_count_terms (const char *terms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSubsets, gf_subsets_free)
