/* What a model becomes when each of its most influential rows is really left out. */
#pragma once

#include "model/fit/gf-coefficients.h"

#define GF_MOST_OMISSIONS 5

/* The model without one row. Its coefficients' names are not kept. */
typedef struct
{
  guint32 position, row;
  GArray *coefficients; /* NULL if it could not be fitted. */
  double deviance;
} GfOmission;

typedef struct
{
  const GfFit *fit;
  GArray *coefficients; /* Of the mean, with all the rows. */
  const double *cook;
  double alpha;
  guint n; /* 0 if no row of a large model could move anything. */
  GfOmission omissions[GF_MOST_OMISSIONS];
} GfLeaveOut;

gboolean gf_leave_out_init (GfLeaveOut *self, const GfFit *fit, const GfOptions *options,
                            GfProgress *progress, GError **error);
void gf_leave_out_clear (GfLeaveOut *self);

/* Coefficient @j of either list; all NAN if there is no list. */
const GfCoefficient *gf_leave_out_pick (const GArray *coefficients, guint j);

/* In standard errors; infinite if the coefficient is lost with the row. */
double gf_leave_out_get_shift (const GfLeaveOut *self, const GfOmission *omission, guint j);
gboolean gf_leave_out_crosses_alpha (const GfLeaveOut *self, const GfOmission *omission, guint j);

/* The intercept counts only if there is nothing else. */
guint gf_leave_out_find_most_moved (const GfLeaveOut *self, const GfOmission *omission);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfLeaveOut, gf_leave_out_clear)
