/* Ranks candidate models that take none of the analysis's slots. A search says which models to try;
 * fitting, ranking and showing them are the same for all. */
#pragma once

#include "assess/compare/gf-subsets.h"
#include "assess/fit/gf-fit-test.h"

/* --search, whose choices are the searches' ids; and the letter of the model that it starts from.
 */
extern const GfParam gf_param_search, gf_param_search_model;

typedef struct
{
  const char *id;     /* Never renamed, never translated. */
  const char *button; /* This and the next three are marked with N_ (). */
  const char *explanation;
  const char *question; /* The heading of the results, */
  const char *column;   /* and of the column that names the candidates. */

  gboolean (*applies) (const GfFit *fit); /* NULL if it always does. */

  /* The GfSpec of each candidate, the model's own among them if it is to be ranked. */
  GPtrArray *(*list) (const GfFit *fit, GfProgress *progress, GError **error);

  /* Instead, where there are too many to fit in full: a quicker look at them all, whose best become
   * the candidates. */
  const GfSubsets *(*survey) (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                              GError **error);

  /* What sets a candidate apart, for people. Handed over. */
  char *(*name) (const GfSpec *spec);

  /* Ended by NULL. Each candidate gets the first that gives it a p-value. */
  const GfFitTest *const *tests;
} GfSearch;

/* Ended by NULL. */
extern const GfSearch *const gf_searches[];

const GfSearch *gf_search_lookup (const char *id);
gboolean gf_search_applies (const GfSearch *self, const GfFit *fit);

/* All is lent by the fit that the search started from. */
typedef struct
{
  GfSpec *spec;
  GfFit *fit;         /* NULL if it cannot be ranked, */
  const char *reason; /* for this reason. With a fit, it is a doubt about its rank, or NULL. */
  double aic, aicc, bic;
  double value, delta, weight; /* By the chosen criterion: how far behind, and its share. */
  const GfFitTest *test;       /* These two are NULL if no test gives a p-value. */
  const GfTestResult *result;
} GfCandidate;

/* A GfCandidate for each, on the rows of @fit: the best first, and last those that cannot be
 * ranked. Reads gf_param_criterion, gf_param_keep and the options of the tests. */
GArray *gf_search_run (const GfSearch *self, const GfFit *fit, const GfOptions *options,
                       GfProgress *progress, GError **error);
