/* The exact moments of one count's share of the deviance and of Pearson's statistic. */
#pragma once

#include "model/family/gf-family.h"

typedef enum
{
  GF_SHARE_DEVIANCE,
  GF_SHARE_PEARSON,
  GF_N_SHARES,
} GfShare;

/* With z the standardised count, the share is mean + slope z + s, where s has a mean of 0 and is
 * uncorrelated with z. The other members are the expected values of the products that they spell.
 */
typedef struct
{
  double mean, slope;
  double ss, sss, ssz, szz, zzz;
} GfShareMoments;

typedef struct _GfCountMoments GfCountMoments;

/* For a family with GF_TRAIT_FIXED_DISPERSION. It fills a table as it is used, on one thread. */
GfCountMoments *gf_count_moments_new (const GfFamily *family);
void gf_count_moments_free (GfCountMoments *self);

/* Fills @out for a count with mean @mu, which is a proportion of @size trials if binomial.
 * Returns the expected count; if binomial, that of the rarer outcome, and @out's z then follows the
 * events all the same. */
double gf_count_moments_get (GfCountMoments *self, double mu, double size,
                             GfShareMoments out[GF_N_SHARES]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfCountMoments, gf_count_moments_free)
