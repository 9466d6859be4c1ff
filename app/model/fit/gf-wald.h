/* Wald's test of several combinations of the parameters at once. */
#pragma once

#include "model/fit/gf-coefficients.h"

typedef struct
{
  double statistic; /* F, or NAN. */
  double df, df2;   /* The second is infinite for chi-square / df. */
  double inflation; /* By how much, on average, the variances were raised for their bias. */
} GfWald;

/* Whether all are 0. @contrasts is n_contrasts x gf_fit_get_size (). */
GfWald gf_inference_test (const GfInference *self, const double *contrasts, guint n_contrasts);

/* The same for the terms of the mean that are @tested, once those that are @dropped, which may be
 * NULL, have left the model. Each has a flag for every term. */
GfWald gf_inference_test_terms (const GfInference *self, const gboolean *tested,
                                const gboolean *dropped);

/* The same for whatever the mean's columns have beyond those of @smaller, which they span. */
gboolean gf_inference_test_beyond (const GfInference *self, const GfDesign *smaller, GfWald *out,
                                   GfProgress *progress, GError **error);
