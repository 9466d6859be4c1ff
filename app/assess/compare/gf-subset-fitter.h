/* How badly a model fits with only some of its terms, by the quickest way that its kind allows. */
#pragma once

#include "assess/compare/gf-subsets.h"

typedef struct
{
  const char *terms;   /* In: as in a GfSubset. */
  double misfit;       /* Out; NAN if it cannot be fitted. */
  double n_parameters; /* Out. */
} GfSubsetFit;

typedef struct _GfSubsetFitter GfSubsetFitter;

GfSubsetFitter *gf_subset_fitter_new (const GfFit *fit, GfProgress *progress, GError **error);
void gf_subset_fitter_free (GfSubsetFitter *self);

GfSubsetMisfit gf_subset_fitter_get_misfit (const GfSubsetFitter *self);

/* Of one fit with this share of the terms, in the units of GF_SUBSETS_BUDGET. */
double gf_subset_fitter_get_cost (const GfSubsetFitter *self, double share);

gboolean gf_subset_fitter_fit (const GfSubsetFitter *self, GfSubsetFit *fits, guint n_fits,
                               GfProgress *progress, GError **error);

/* A walk through all the subsets, term by term. */
typedef struct
{
  const GfTermRole *roles;
  GArray *const *parts;  /* For each term, the guint positions of those within it. */
  gboolean only_records; /* A subset may be passed over if an earlier one of its size beat it. */
  void (*visit) (const GfSubsetFit *fit, gpointer data);
  gpointer data;
} GfSubsetWalk;

/* For least squares, where a walk shares nearly all its work between subsets: the cost of each.
 * Infinite for any other model, which cannot be walked. */
double gf_subset_fitter_get_walk_cost (const GfSubsetFitter *self, const GfTermRole *roles);

/* It skips a subset in which a term is wholly aliased, since that repeats a smaller one. */
gboolean gf_subset_fitter_walk (const GfSubsetFitter *self, const GfSubsetWalk *plan,
                                GfProgress *progress, GError **error);

static inline gboolean
gf_subset_has_all (const char *terms, const GArray *positions)
{
  for (guint i = 0; i < positions->len; i++)
    if (terms[g_array_index (positions, guint, i)] != '1')
      return FALSE;
  return TRUE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSubsetFitter, gf_subset_fitter_free)
