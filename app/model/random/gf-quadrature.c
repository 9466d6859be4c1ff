/* Adaptive Gauss-Hermite quadrature over one random intercept (Liu and Pierce 1994). The gradient
 * is the rows' own, averaged over the nodes' posterior weights. */
#include "base/gf-memory.h"
#include "model/algebra/gf-products.h"
#include "model/random/gf-marginal-private.h"

#include <gsl/gsl_integration.h>

/* A node that weighs less than this in every group adds nothing to the gradient. */
#define NEGLIGIBLE 1e-14

/* Of very many groups, a share shows whether the nodes are enough. */
#define GROUPS_TO_JUDGE_BY 1000
#define MOST_STRIDE 16

void
gf_quadrature_set_nodes (GfMarginal *self, guint n_nodes)
{
  gsl_integration_fixed_workspace *rule =
      gsl_integration_fixed_alloc (gsl_integration_fixed_hermite, n_nodes, 0, 0.5, 0, 0);

  self->n_nodes = n_nodes;
  for (guint k = 0; k < n_nodes; k++)
    {
      double x = self->nodes[k] = gsl_integration_fixed_nodes (rule)[k];

      self->log_masses[k] =
          log (gsl_integration_fixed_weights (rule)[k] / sqrt (2 * G_PI)) + x * x / 2;
    }
  gsl_integration_fixed_free (rule);
  gf_marginal_forget (self);
}

/* Writes each group's effect at a node, and what that adds to each row. */
static void
move_to_node (GfMarginal *self, guint node, const double *spreads, double *effects, double *shift)
{
  for (gsize g = 0; g < self->groupings->n_effects; g++)
    effects[g] = self->modes[g] + spreads[g] * self->nodes[node];
  gf_blocked_spread (self->blocked, effects, shift);
}

double
gf_quadrature_normalise (guint n_nodes, gsize n_groups, const double *spreads, double *posterior)
{
  gsize end = n_nodes * n_groups;
  double value = 0;

  for (gsize g = 0; g < n_groups; g++)
    {
      double top = -HUGE_VAL, total = 0;

      for (gsize k = g; k < end; k += n_groups)
        top = posterior[k] > top ? posterior[k] : top;
      for (gsize k = g; k < end; k += n_groups)
        total += posterior[k] = posterior[k] > top - 100 ? exp (posterior[k] - top) : 0;
      for (gsize k = g; k < end; k += n_groups)
        posterior[k] /= total;
      value += top + log (total * spreads[g]);
    }
  return value;
}

static gboolean
is_negligible (const double *weights, gsize n)
{
  for (gsize g = 0; g < n; g++)
    if (weights[g] > NEGLIGIBLE)
      return FALSE;
  return TRUE;
}

/* For any rows: two passes over them at each node. */
static gboolean
integrate_by_passes (GfMarginal *self, const double *spreads, GfPoint *point)
{
  const GfGroupings *groupings = self->groupings;
  gsize n = groupings->n_effects, n_base = self->objective.base->n;
  g_autofree double *effects =
      gf_memory_new (double, (self->n_nodes + 1) * n, self->objective.error);
  g_autofree double *gradient = g_new (double, n_base + 1);
  double *shift = self->scratch[0], *out = self->scratch[1], *factors = self->scratch[2];
  GfRowAccess values = { .shift = shift, .value = out, .is_probe = TRUE };
  GfRowAccess scores = { .shift = shift, .factors = factors, .score = out, .is_probe = TRUE };
  GfPoint rows = { point->parameters, 0, gradient };
  double *posterior;

  if (effects == NULL)
    return FALSE;
  posterior = effects + n;
  for (guint k = 0; k < self->n_nodes; k++)
    {
      move_to_node (self, k, spreads, effects, shift);
      if (!gf_marginal_pass (self, GF_WANT_GRADIENT, &values, &rows))
        return FALSE;
      for (gsize g = 0; g < n; g++)
        posterior[k * n + g] = self->log_masses[k] - effects[g] * effects[g] / 2;
      for (gsize i = 0; i < groupings->n_rows; i++)
        posterior[k * n + groupings->places[i]] += out[i];
    }
  point->value = gf_quadrature_normalise (self->n_nodes, n, spreads, posterior);

  memset (point->gradient, 0, n_base * sizeof (double));
  for (guint k = 0; k < self->n_nodes; k++)
    {
      double pull = 0;

      if (is_negligible (posterior + k * n, n))
        continue;
      move_to_node (self, k, spreads, effects, shift);
      for (gsize i = 0; i < groupings->n_rows; i++)
        factors[i] = posterior[k * n + groupings->places[i]];
      if (!gf_marginal_pass (self, GF_WANT_GRADIENT, &scores, &rows))
        return FALSE;
      for (gsize j = 0; j < n_base; j++)
        point->gradient[j] += gradient[j];
      for (gsize i = 0; i < groupings->n_rows; i++)
        pull += out[i] * groupings->z[i] * effects[groupings->places[i]];
      self->pull[0] += pull;
    }
  return TRUE;
}

static gboolean
integrate (GfMarginal *self, guint stride, GfPoint *point)
{
  double *spreads = self->scratch[3]; /* There are no more groups than rows. */

  for (gsize g = 0; g < self->groupings->n_effects; g++)
    spreads[g] = sqrt (gf_blocked_get_inverse (self->blocked, g, g));
  return gf_quadrature_takes_groups (self)
             ? gf_quadrature_integrate_groups (self, spreads, stride, point)
             : integrate_by_passes (self, spreads, point);
}

gboolean
gf_quadrature_integrate (GfMarginal *self, GfPoint *point)
{
  return integrate (self, 1, point);
}

gboolean
gf_quadrature_refine (GfMarginal *self, const GfPoint *point, gboolean *refined)
{
  guint n_nodes = self->n_nodes;
  guint stride = gf_quadrature_takes_groups (self)
                     ? CLAMP (self->groupings->n_effects / GROUPS_TO_JUDGE_BY, 1, MOST_STRIDE)
                     : 1;
  gboolean had_last = self->has_last;
  g_auto (GfPoint) trial = { NULL };
  double coarse;

  *refined = FALSE;
  if (n_nodes == 0 || 2 * n_nodes - 1 > GF_MOST_NODES || !isfinite (point->value))
    return TRUE;
  gf_point_init (&trial, self->objective.n, point->parameters);
  trial.value = point->value;
  if (stride > 1 && !integrate (self, stride, &trial))
    return FALSE;
  coarse = trial.value;
  gf_quadrature_set_nodes (self, 2 * n_nodes - 1);
  if (!integrate (self, stride, &trial))
    return FALSE;
  *refined = !(fabs (trial.value - coarse) <= 1e-8 * fabs (coarse));
  if (!*refined)
    {
      gf_quadrature_set_nodes (self, n_nodes);
      self->has_last = had_last;
    }
  return TRUE;
}

void
gf_quadrature_average_means (const GfLink *link, const double *variances, double *eta, gsize n)
{
  double masses[GF_LANES], shifted[GF_LANES];
  GfMarginal rule;
  GfMeans means;

  gf_quadrature_set_nodes (&rule, GF_LANES);
  for (guint k = 0; k < GF_LANES; k++)
    masses[k] = exp (rule.log_masses[k] - rule.nodes[k] * rule.nodes[k] / 2);
  for (gsize i = 0; i < n; i++)
    {
      for (guint k = 0; k < GF_LANES; k++)
        shifted[k] = eta[i] + sqrt (variances[i]) * rule.nodes[k];
      link->invert (shifted, GF_LANES, &means);
      eta[i] = gf_products_dot (masses, means.mean, GF_LANES);
    }
}
