/* The points and bands of one distribution's cumulative, Q-Q and P-P plots. */
#pragma once

#include "model/fit/gf-distribution.h"

#define GF_MOST_PROBABILITY_POINTS 600
#define GF_BAND_POINTS 81

typedef struct
{
  /* Rows in order of their values; of very many, those that show. Tied rows share their places. */
  gsize n;
  guint32 rows[GF_MOST_PROBABILITY_POINTS]; /* Of the table. */
  double values[GF_MOST_PROBABILITY_POINTS];
  double reached[GF_MOST_PROBABILITY_POINTS];   /* The share of rows at or below the value, */
  double observed[GF_MOST_PROBABILITY_POINTS];  /* and that with only half of those at it. */
  double fitted[GF_MOST_PROBABILITY_POINTS];    /* The same by the fit. */
  double quantiles[GF_MOST_PROBABILITY_POINTS]; /* The fit's, at the observed share. */

  /* Where nearly all the points of a good fit lie: shares, and then their quantiles. */
  struct
  {
    double middle[GF_BAND_POINTS], lower[GF_BAND_POINTS], upper[GF_BAND_POINTS];
  } shares, ends;
} GfProbabilityPoints;

/* Counts get no quantiles or bands. With bounds, the points are the steps of Kaplan and Meier's
 * curve, and there may be none. Free it with g_free (). */
GfProbabilityPoints *gf_probability_points_new (const GfFit *fit, GfDistribution *distribution,
                                                GfProgress *progress, GError **error);
