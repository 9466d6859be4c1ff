/* Average effects: how much the mean would change if one column changed in every row that was
 * fitted, and all else stayed as it is. They are on the scale of the modelled response. */
#pragma once

#include "assess/effects/gf-marginal-means.h"

typedef struct
{
  const GfGridColumn *column;
  guint level, against; /* For a category. */
  double step;          /* For a number: it is centred on each row's value. */
  GfCoefficient value;
  gboolean is_partial; /* Some rows could not be changed so, and are left out. */
} GfAverageEffect;

/* How many rows a GfEstimand can be averaged over for this much @work, in cells of gradients. */
gsize gf_average_effects_count_rows (const GfEffects *effects, double work);

/* Appends a GfAverageEffect for the number's @step, or for each level but the control. Of more than
 * about @n_rows rows, a random part stands for all. */
gboolean gf_average_effects_add (GArray *list, const GfEffects *effects, const GfEstimand *estimand,
                                 const GfGridColumn *column, double step, gsize n_rows,
                                 GError **error);
