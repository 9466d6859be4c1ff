/* The kernel of any family in which z = (y - mu) / σ, or log (y / mu) / σ, has one standard
 * distribution, whatever mu and σ are. */
#pragma once

#include "model/family/gf-kernel.h"

/* The log-density g (z) - g (0), and its first two derivatives. */
typedef struct
{
  double value[GF_BLOCK], first[GF_BLOCK], second[GF_BLOCK];
} GfStandardSlopes;

typedef struct
{
  double peak; /* g (0) */
  void (*derive) (const double *z, gsize n_padded, GfStandardSlopes *out);
  double (*log_tail) (double z, GfTail tail);
  double (*quantile) (double p);

  /* The expected information at σ = 1: of the location, of that with log σ, and of log σ. */
  double information[3];
} GfStandard;

extern const GfStandard gf_standard_normal, gf_standard_logistic;

/* Gumbel's distributions, of the least and of the greatest of many values. */
extern const GfStandard gf_standard_minimum, gf_standard_maximum;

typedef struct
{
  const GfStandard *standard;
  gboolean logged;
  double power; /* σ is the family's own parameter to this power, over the root of the size. */
} GfLocationScale;

/* The members of a GfKernel, which derives bounds, */
void gf_location_scale_derive (const GfLocationScale *self, const GfKernelInput *rows,
                               GfSlopes *out);
double gf_location_scale_get_constant (const GfLocationScale *self, double y);

/* and of a GfFamily. */
double gf_location_scale_get_deviance (const GfLocationScale *self, double y,
                                       const GfOutcome *outcome);
double gf_location_scale_get_log_density (const GfLocationScale *self, double y,
                                          const GfOutcome *outcome);
double gf_location_scale_get_tail (const GfLocationScale *self, double y, const GfOutcome *outcome,
                                   GfTail tail);
double gf_location_scale_get_quantile (const GfLocationScale *self, double p,
                                       const GfOutcome *outcome);
