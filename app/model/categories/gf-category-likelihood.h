/* The log-likelihood of a response with levels, as an objective. Its parameters are the working
 * coefficients of each linear predictor in turn, in the block of the part whose design it has. */
#pragma once

#include "model/categories/gf-category-scheme.h"
#include "model/design/gf-design.h"
#include "model/response/gf-response.h"

const GfCategoryScheme *gf_category_scheme_find (const GfFamily *family);

/* The part whose design a linear predictor has. */
static inline GfPart
gf_category_scheme_get_part (const GfCategoryScheme *self, guint predictor)
{
  return self->has_thresholds && predictor > 0 ? GF_PART_THRESHOLD : GF_PART_MEAN;
}

/* The arguments are lent. With given shares, every parameter is held. */
GfObjective *gf_category_likelihood_new (const GfSpec *spec, const GfResponse *response,
                                         GfDesign *const *designs, GfProgress *progress,
                                         GError **error);

/* Where gf_category_likelihood_describe () writes about each row. Any may be NULL. */
typedef struct
{
  gsize n_rows;            /* Only so many are described. */
  const double *shift;     /* In: added to the first linear predictor. */
  double *eta;             /* That predictor, */
  double *score, *weight;  /* and its score and expected information, for one copy of the row. */
  double *chances, *means; /* Of each level, row by row; and the expected position. */
  double *n_crossed;       /* How many rows that count have thresholds out of order. */
} GfCategoryResults;

gboolean gf_category_likelihood_describe (GfObjective *objective, const double *parameters,
                                          const GfCategoryResults *out);
