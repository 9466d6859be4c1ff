/* What is known of one row without refitting, from its Pearson residual and its leverage. */
#pragma once

#include "model/fit/gf-fit.h"

#include <math.h>

typedef struct
{
  const GfFit *fit;
  const GfFitSummary *summary;
  gsize n;
  const double *pearson, *leverage; /* Lent by the fit. */
  double scale;                     /* As gf_fit_get_scale () gives it. */
} GfRowDiagnostics;

/* The dispersion that the fit's scores and weights leave out: 1 unless it is GF_FIT_SCALED, and
 * NAN if the fit is perfect. */
double gf_fit_get_scale (const GfFit *fit);

gboolean gf_row_diagnostics_init (GfRowDiagnostics *self, const GfFit *fit, GfProgress *progress,
                                  GError **error);

/* 1 - leverage; NAN for a row that the model passes through whatever its value. */
static inline double
gf_row_diagnostics_get_slack (const GfRowDiagnostics *self, gsize i)
{
  return self->leverage[i] < 1 - 1e-9 ? 1 - self->leverage[i] : (double) NAN;
}

static inline double
gf_row_diagnostics_get_adjusted (const GfRowDiagnostics *self, gsize i)
{
  return self->pearson[i] / sqrt (self->scale * gf_row_diagnostics_get_slack (self, i));
}

static inline double
gf_row_diagnostics_get_cook (const GfRowDiagnostics *self, gsize i)
{
  double slack = gf_row_diagnostics_get_slack (self, i);

  return self->pearson[i] * self->pearson[i] * self->leverage[i]
         / (slack * slack * self->scale * self->summary->n_coefficients);
}

/* Whether the row's predictors lie so far from the others' that it mostly fits itself. */
gboolean gf_row_diagnostics_is_remote (const GfRowDiagnostics *self, gsize i);

/* The studentized residual of a row with this @deviance residual. */
double gf_row_diagnostics_studentize (const GfRowDiagnostics *self, gsize i, double deviance);

/* The guint32 positions of up to @most rows with the greatest @key, greatest first; never one
 * whose key is NAN. */
GArray *gf_row_diagnostics_list_greatest (const GfRowDiagnostics *self,
                                          double (*key) (const GfRowDiagnostics *self, gsize i),
                                          guint most);
