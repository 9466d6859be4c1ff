/* Tells a maximum that lies at infinity from one that is merely far out.
 *
 * Near a true maximum, Newton's step vanishes with the gain that it promises. When the maximum is
 * at infinity the gain vanishes but the step does not: it keeps pushing some rows towards what was
 * observed and leaves the others alone, and so is itself the proof of separation that Albert and
 * Anderson (1984) ask for. What the unmoved rows leave undetermined is infinite. */
#pragma once

#include "model/fit/gf-problem.h"

/* The share of its diagonal element at which a pivot of an information matrix counts as 0. */
#define GF_SINGULAR 1e-11

typedef struct
{
  GArray *rows[GF_N_PARTS]; /* The guint32 positions that a part moves without end, or NULL. */
  gboolean all_rows[GF_N_PARTS];
  gboolean rising[GF_N_PARTS]; /* Whether any of them moves up. */
  GPtrArray *directions;       /* Vectors of coefficients that the other rows do not determine. */
  gboolean *held;              /* As many coefficients, without which the others are determined. */
} GfDivergence;

/* Fills in @self, which must be zeroed, if @step shows divergence. */
gboolean gf_divergence_find (GfDivergence *self, const GfProblem *problem, const double *step);
void gf_divergence_clear (GfDivergence *self);

/* Appends to @directions a null vector of the symmetric @matrix for each column that is singular
 * and not yet @held, and holds it. The matrix covers @size coefficients of @n, from @start. */
void gf_list_flat_directions (const double *matrix, guint start, guint size, guint n,
                              gboolean *held, GPtrArray *directions);
