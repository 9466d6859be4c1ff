/* A distribution's parameters by their usual names, which are R's where it has the density. */
#pragma once

#include "model/family/gf-family.h"

struct _GfFamilyParameter
{
  const char *id;     /* As in `hold` and in JSON: never renamed, never translated. */
  const char *title;  /* Marked with N_ (). */
  GfPart part;        /* The part that has no freedom left once this is held. */
  double least, most; /* It lies strictly between them. */

  /* NULL where it is the part's own field of the outcome. Setting it changes none of the others. */
  double (*get) (const GfOutcome *outcome);
  void (*set) (double value, GfOutcome *outcome);
};

double gf_family_parameter_get (const GfFamilyParameter *self, const GfOutcome *outcome);
void gf_family_parameter_set (const GfFamilyParameter *self, double value, GfOutcome *outcome);

/* The linear predictor of a part: the inverse of gf_family_set_part (). */
double gf_family_get_part (const GfFamily *self, const GfLink *link, GfPart part,
                           const GfOutcome *outcome);

/* For the descriptors. Each is ended by a NULL id. */
extern const GfFamilyParameter gf_parameters_gaussian[], gf_parameters_lognormal[],
    gf_parameters_gamma[], gf_parameters_invgauss[], gf_parameters_shape_scale[],
    gf_parameters_exponential[], gf_parameters_gumbel[], gf_parameters_student[],
    gf_parameters_tweedie[], gf_parameters_beta[], gf_parameters_ordbeta[],
    gf_parameters_binomial[], gf_parameters_poisson[], gf_parameters_negbin[], gf_parameters_zip[],
    gf_parameters_zinb[], gf_parameters_hurdle[];
