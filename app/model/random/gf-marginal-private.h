#pragma once

#include "model/random/gf-marginal.h"

#define GF_MOST_NODES 129
#define GF_MOST_SECANTS 6

typedef struct
{
  GfObjective objective;
  const GfDesign *design;
  const GfGroupings *groupings;
  GfIntegral integral;
  GfBlocked *blocked;
  gboolean wants_value; /* Only the height of the maximum will be read, and not its place. */

  /* At the modes, for the last point evaluated. */
  GfPoint rows;                   /* The base's. Its parameters are lent. */
  double *modes;                  /* By effect. */
  double *shift, *score, *weight; /* By row. */
  double log_determinant;
  double *information; /* The average information. */
  double *fixed;       /* For REML: H⁻¹ A' W X, as the leading columns of n_effects x n. */
  double *pull;        /* The derivative by every cell of Λ's blocks, width x width. */

  double *scratch[4]; /* By row. */

  /* The modes at the highest point so far, from which the next are sought. */
  double *start, top;

  /* The latest short steps, each followed by how far the gradient fell along it. */
  double *secants, *last; /* The last point and its gradient. */
  guint n_secants;
  gboolean has_last;

  int tries_left; /* In this climb, after which no point is valid; negative outside one. */

  guint n_nodes; /* 0 for Laplace's approximation. */
  double nodes[GF_MOST_NODES], log_masses[GF_MOST_NODES];
} GfMarginal;

static inline gboolean
gf_marginal_is_exact (const GfMarginal *self)
{
  return self->integral == GF_INTEGRAL_EXACT || self->integral == GF_INTEGRAL_RESTRICTED;
}

/* One pass of the base objective over the rows. */
gboolean gf_marginal_pass (GfMarginal *self, GfWant want, const GfRowAccess *access,
                           GfPoint *point);

/* Forgets the points that were evaluated, once the function has changed. */
void gf_marginal_forget (GfMarginal *self);

GfClimb gf_marginal_search (GfObjective *objective, GfMaximum *maximum, gboolean is_warm);

/* Given the modes, these two set the value, the base's part of the gradient, and the pull. */
gboolean gf_laplace_integrate (GfMarginal *self, GfPoint *point);
gboolean gf_quadrature_integrate (GfMarginal *self, GfPoint *point);
void gf_quadrature_set_nodes (GfMarginal *self, guint n_nodes);

/* Given the modes and the value at @point: takes about twice the nodes if they change its eighth
 * digit, and says so. */
gboolean gf_quadrature_refine (GfMarginal *self, const GfPoint *point, gboolean *refined);

/* Turns the log of each node's share in each group into its posterior weight, and returns the
 * log-likelihood. @spreads are the standard deviations that the nodes are scaled by. */
double gf_quadrature_normalise (guint n_nodes, gsize n_groups, const double *spreads,
                                double *posterior);

/* The quicker way, for rows that are a GfLikelihood and groups that are not vast. With a @stride
 * above 1 it gives only a value, that of one in so many runs of groups. */
gboolean gf_quadrature_takes_groups (const GfMarginal *self);
gboolean gf_quadrature_integrate_groups (GfMarginal *self, const double *spreads, guint stride,
                                         GfPoint *point);

/* For each of the rows' parameters beyond the mean's, how far it lowers each row's score; or its
 * weight. Handed over. */
double *gf_marginal_differentiate_rows (GfMarginal *self, gboolean of_weights);

/* Given the modes: sets the average information, and `fixed`. */
gboolean gf_marginal_find_information (GfMarginal *self);

/* Given the pull too: adds the curvature that comes from squaring Λ, and gives @point that
 * information as the latest steps correct it. */
void gf_marginal_finish_information (GfMarginal *self, GfPoint *point);
