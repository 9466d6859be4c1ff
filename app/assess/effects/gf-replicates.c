#include "assess/effects/gf-replicates.h"

#include "assess/fit/gf-patterns.h"

#include <math.h>

GArray *
gf_fit_list_replicates (const GfFit *fit, GfProgress *progress, GError **error)
{
  const GfPatterns *patterns = gf_fit_get_patterns (fit, progress, error);
  const GfResponse *response = gf_fit_get_response (fit);
  GArray *list;

  if (patterns == NULL)
    return NULL;
  list = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (GfReplicates)), patterns->n_patterns);

  /* Welford's running mean and sum of squares. */
  for (gsize i = 0; i < response->n_rows; i++)
    {
      GfReplicates *own = &g_array_index (list, GfReplicates, gf_patterns_find (patterns, i));
      double freq = gf_response_get_freq (response, i), gap = response->y[i] - own->mean;

      own->n += freq;
      own->mean += gap * freq / own->n;
      own->sd += freq * gap * (response->y[i] - own->mean);
    }
  for (gsize k = 0; k < list->len; k++)
    {
      GfReplicates *own = &g_array_index (list, GfReplicates, k);

      own->row = gf_sample_get_row (gf_fit_get_sample (fit), gf_patterns_get_first (patterns, k));
      own->sd = own->n > 1 ? sqrt (own->sd / (own->n - 1)) : (double) NAN;
      own->se = own->sd / sqrt (own->n);
    }
  return list;
}
