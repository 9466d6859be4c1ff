/* What the ranking says of a search of terms, round its table of the best. */
#pragma once

#include "assess/compare/gf-search.h"
#include "view/gf-view.h"

#define GF_SIZES_PLOT_ID "criterion-by-size"

typedef struct
{
  const GfViewContext *context;
  const GfFit *fit; /* That the search started from. */
  const GfSubsets *subsets;
  const char *criterion; /* Its name, for people. */
} GfSubsetsView;

/* The verdict on the @best, and how the search went about it. */
void gf_subsets_view_add_lead (const GfSubsetsView *self, GfNode *block, const GfSpec *best);

/* Each term's share of the weight, with a button that pins it; and the criterion against size. */
void gf_subsets_view_add_terms (const GfSubsetsView *self, GfNode *block);
