/* Every threshold by which a model is judged, with its reason. Limits on work and tolerances for
 * rounding stay beside their code. A gain is twice a rise in log-likelihood. */
#pragma once

/* Evidence */

#define GF_FALSE_ALARMS 0.04   /* For all checks together; under 5%, as not every p is exact. */
#define GF_FEW_ROWS 30         /* With fewer, tests miss most flaws, and a verdict says so. */
#define GF_LEAST_TELLING_DF 5  /* With fewer, a chance near-tie decides an F test's denominator. */
#define GF_CLOSE_CRITERION 2.0 /* A tie in AIC (Burnham and Anderson 2002, section 2.6), */
#define GF_DECISIVE_CRITERION 10.0 /* and a lead that leaves a rival no support. */
#define GF_ROWS_FOR_A_PARAMETER 10 /* With fewer, AIC overfits (Hurvich and Tsai 1989). */

/* Remedies */

#define GF_PARAMETER_COST                                                                          \
  3.0                     /* Above AIC's 2, so that of two that do as well the simpler wins.       \
                           */
#define GF_CLEAR_LEAD 6.0 /* A gain that favours one explanation 20 to 1. */
#define GF_LEAST_OTHER_GAIN                                                                        \
  4.0                       /* For a remedy that was not tested for: chance seldom gives it.       \
                             */
#define GF_NOVELTY_COST 4.0 /* A less familiar scale or family must gain this much more. */
#define GF_PLAINER_SHARE                                                                           \
  0.15                        /* A plainer remedy wins if it gives up less of the gain than this.  \
                               */
#define GF_SCALE_SHARE 0.5    /* Another scale wins with this much of a further term's gain. */
#define GF_STRANGE_SCALE 0.25 /* For each row: what a second change of scale must gain. */
#define GF_SMALL_SHARE 0.01   /* Of what is left, for each refinement so far: less earns no more. */
#define GF_MOST_REFINEMENTS 5 /* A reader can follow no more; see gf-remedy-limits-private.h. */
#define GF_MOST_ADDED_TERMS 6 /* Nor more bends and interactions than these, */
#define GF_MOST_SPLINE_DF 6   /* nor a curve with more turns, */
#define GF_MOST_CROSSED_DF 4  /* or with more than these in an interaction. */
#define GF_ROWS_FOR_AN_EXTRA                                                                       \
  5 /* For each parameter beyond the plain terms; fewer fit the noise.                             \
     */
#define GF_FEWEST_TAIL_DF                                                                          \
  2.0                     /* With fewer, Student's t has no variance, and is fitting a spike.      \
                           */
#define GF_OBJECTION 0.05 /* Shared among the tests of fit, as in the verdict. */
#define GF_LINGERING_DEPENDENCE                                                                    \
  0.05 /* Once it has been seen, this p shows that it is still there. */

/* Flaws that are too slight to matter, as gains for each observation */

#define GF_SLIGHT_IN_MEAN 0.007       /* It explains 0.7% of what is left, */
#define GF_NEVER_SLIGHT_IN_MEAN 4000  /* but in fewer rows may be strong in a part of them. */
#define GF_SLIGHT_IN_SHAPE 0.02       /* About a skewness of 0.4, */
#define GF_NEVER_SLIGHT_IN_SHAPE 1000 /* which fewer rows cannot measure well enough to excuse. */
#define GF_SLIGHT_IN_SPREAD 0.015     /* The spread changes by 9% for each SD of a predictor. */
#define GF_SLIGHT_IN_COUNTS 0.01      /* Extra zeros, or spread beside them: 1% more likely rows. */

/* The same, as factors on a variance */

#define GF_SLIGHT_DISPERSION 1.15   /* Standard errors are off by 7%. */
#define GF_SLIGHT_DESIGN_EFFECT 1.2 /* Clustering leaves them within 10% of the truth. */

/* The same, for each GfMisfit of a test. Each needs a few thousand rows to show at all. */

#define GF_SLIGHT_GAP 0.05   /* It adds 0.25% to the squared error of a prediction. */
#define GF_SLIGHT_SPREAD 0.1 /* Standard errors are off by 5%. */
#define GF_SLIGHT_TREND 0.05 /* It explains 0.25% of the squared residuals. */
#define GF_SLIGHT_SHAPE 0.02 /* No predicted share is off by more than 2 points. */
#define GF_SLIGHT_SERIAL                                                                           \
  0.1 /* A correlation that leaves standard errors within 10% of the truth. */

/* Single rows */

#define GF_LARGE_COOK 1.0     /* The estimates move to the edge of their 50% region (Cook 1977), */
#define GF_NOTABLE_COOK 0.5   /* or by a customary half of that. */
#define GF_LARGE_LEVERAGE 0.5 /* A row has more say in its fitted value than all the others, */
#define GF_UNUSUAL_LEVERAGE 3.0 /* and this many times the average (Velleman and Welsch 1981). */
#define GF_EXTREME_LEVERAGE 0.8 /* Four times their say calls for caution. */
#define GF_DOUBTFUL_ROWS 0.05   /* Rows that hide one another earn a caution at this p. */
#define GF_FEW_OUTLIERS 6       /* More are taken for a long tail, unless they lie */
#define GF_CLEAR_GAP 1.5        /* this many times as far out as the next row. */
#define GF_LARGE_SHIFT                                                                             \
  1.0 /* An outlier is a problem if it moves an estimate by a standard error, */
#define GF_LARGE_SHARE 0.15 /* or makes up enough of a variance to change the errors by 8%. */

/* Predictors and groups */

#define GF_LARGE_INFLATION 10.0   /* A standard error is trebled: the textbooks' rule. */
#define GF_FEWEST_GROUPS 5        /* Fewer cannot give a variance, and are better as a predictor. */
#define GF_MANY_GROUPS 10         /* Fewer may be kinds of row rather than samples of them, */
#define GF_LARGE_IMBALANCE 1.6    /* if the largest is this many times the average. */
#define GF_LEAST_GROUP_SIZE 1.3   /* On average; with less, few rows have a partner. */
#define GF_LEAST_EVENNESS 0.41    /* Quartiles over range: 0.52 for labels, 0.33 for a bell. */
#define GF_LEAST_ROUGHNESS 0.5    /* Labels give about 1, and a quantity with a smooth effect 0. */
#define GF_FEWEST_FOR_SLOPES 4    /* Fewer groups cannot show a second variance, */
#define GF_FEWEST_FOR_SHAPE 10    /* nor fewer than these the shape of a distribution. */
#define GF_LEAST_WITHIN 0.01      /* Of a predictor's variance; with less, a group has no slope. */
#define GF_SUSPECT_COMPONENT 0.02 /* A missing variance can halve an error, so this p will do. */
#define GF_FEWEST_IN_FILE_ORDER 30 /* A shorter table is more often a list than a series. */
#define GF_CLEAR_SERIAL 0.5 /* Sorting seldom gives this; half will do if no column is sorted. */
#define GF_FEWEST_FOR_SPREAD 10 /* Fewer residuals cannot show a trend in their size. */
