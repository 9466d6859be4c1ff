/* The information about the groups' effects, H = A' W A + I with A = Z Λ, as a blocked Cholesky
 * factor. The lead grouping's part is block diagonal and is eliminated
 * first. That leaves one dense block for each cluster: small if the groupings are nested, and as
 * large as the other groupings if they are crossed. */
#pragma once

#include "model/random/gf-grouping.h"

typedef struct _GfBlocked GfBlocked;

/* The groupings must outlive it. */
GfBlocked *gf_blocked_new (const GfGroupings *groupings, GError **error);
void gf_blocked_free (GfBlocked *self);

void gf_blocked_set_parameters (GfBlocked *self, const double *parameters);

/* A, stored as the groupings store z. */
const double *gf_blocked_get_rows (const GfBlocked *self);

/* A u for each row; and A' r for each effect. */
void gf_blocked_spread (const GfBlocked *self, const double *effects, double *out);
void gf_blocked_gather (const GfBlocked *self, const double *rows, double *out);

/* Weights below @least count as that. Returns log det H, or NAN if H is not positive definite. */
double gf_blocked_factorise (GfBlocked *self, const double *weights, double least);

/* Replaces the n_effects x @width matrix B by H⁻¹ B. Several threads may do so at once. */
void gf_blocked_solve (const GfBlocked *self, double *matrix, gsize width);

/* Finds the elements of H⁻¹ for effects that share a row, which the next two read. */
void gf_blocked_invert (GfBlocked *self);

/* Writes H⁻¹ a for row @i of A, at the row's own places, and returns a' H⁻¹ a. */
double gf_blocked_apply_inverse (const GfBlocked *self, gsize i, double *out);

/* For two effects of one group. */
double gf_blocked_get_inverse (const GfBlocked *self, gsize place, gsize other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfBlocked, gf_blocked_free)
