#include "model/likelihood/gf-quadrature.h"

#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"
#include "model/maximise/gf-newton.h"

#include <gsl/gsl_integration.h>

#define MOST_NODES 129
#define MOST_MODE_STEPS 100
#define MOST_TASKS 32
#define ROWS_IN_RUN 1024

/* The logarithm of a ratio between two spreads that no measurements have. */
#define COLLAPSE 20.0

/* A standard deviation of logits or logarithms that leaves every group at an extreme. */
#define WIDEST_GROUPS 100.0

/* What each row adds to the information, averaged over its group's effect. */
enum
{
  BY_MEAN,
  BY_OWN, /* And the mean, as the next is too. */
  BY_SPREAD,
  N_WEIGHTS,
};

/* Rows are in the grouping's order throughout. */
typedef struct
{
  GfObjective objective;
  GfLikelihood *rows;
  const GfGrouping *grouping;
  GfDesign *design;
  double *y, *size, *freq;
  guint32 *groups;
  double *modes, *sds;
  double *weights[N_WEIGHTS];
  guint n_nodes;
  double nodes[MOST_NODES], log_masses[MOST_NODES];
  gboolean exact;
} GfQuadrature;

typedef struct
{
  GfQuadrature *self;
  const double *eta; /* Without the groups' effects. */
  double log_own, spread;
  gsize n_tasks, n_sums;
  double *sums; /* For each task: the value, the gradient, the information. */
  gint short_of_memory;
} Pass;

/* Some whole groups, with room for what is worked out about each. */
typedef struct
{
  const Pass *pass;
  guint first, count;
  gsize begin, end;
  double *z;
  double *posterior; /* By node, then group. */
} Run;

static void
set_nodes (GfQuadrature *self, guint n_nodes)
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
}

/* The slopes of the block of rows from @start, at the run's z; returns how many rows it has. */
static gsize
derive_block (const Run *run, gsize start, GfSlopes *out)
{
  const Pass *pass = run->pass;
  const GfQuadrature *self = pass->self;
  gsize n = MIN (GF_BLOCK, run->end - start), n_padded = (n + GF_LANES - 1) / GF_LANES * GF_LANES;
  double y[GF_BLOCK], size[GF_BLOCK], eta[GF_BLOCK], log_own[GF_BLOCK];
  const double *predictors[GF_N_PARTS] = { eta, self->rows->designs[GF_PART_DISPERSION] != NULL
                                                    ? log_own
                                                    : NULL };

  for (gsize i = 0; i < n_padded; i++)
    {
      gsize row = start + MIN (i, n - 1);

      y[i] = self->y[row];
      size[i] = self->size[row];
      eta[i] = pass->eta[row] + pass->spread * run->z[self->groups[row] - run->first];
      log_own[i] = pass->log_own;
    }
  gf_family_derive (self->rows->family, self->rows->link, y, size, predictors, n_padded, FALSE,
                    out);
  return n;
}

/* Each group's log-likelihood, score and information at the run's z. */
static void
sum_groups (const Run *run, double (*sums)[3])
{
  const GfQuadrature *self = run->pass->self;
  GfSlopes slopes;

  memset (sums, 0, run->count * sizeof *sums);
  for (gsize start = run->begin; start < run->end; start += GF_BLOCK)
    for (gsize i = 0, n = derive_block (run, start, &slopes); i < n; i++)
      {
        double *sum = sums[self->groups[start + i] - run->first], freq = self->freq[start + i];

        sum[0] += freq * slopes.value[i];
        sum[1] += freq * slopes.score[0][i];
        sum[2] += freq * slopes.info[0][i];
      }
}

/* Newton's method for each group, kept within the bracket that the signs of its slopes give.
 * It starts afresh, since the last point evaluated may have been a wild one. */
static void
find_modes (const Run *run, double (*sums)[3])
{
  GfQuadrature *self = run->pass->self;
  double spread = run->pass->spread, longest = self->exact ? HUGE_VAL : 2 / fabs (spread),
         worst = HUGE_VAL;
  g_autofree double *low = g_new (double, 2 * run->count);
  double *high = low + run->count;

  for (guint g = 0; g < run->count; g++)
    {
      run->z[g] = 0;
      low[g] = -HUGE_VAL;
      high[g] = HUGE_VAL;
    }
  for (int count = 0; count < (self->exact ? 1 : MOST_MODE_STEPS) && worst > 1e-12; count++)
    {
      sum_groups (run, sums);
      worst = 0;
      for (guint g = 0; g < run->count; g++)
        {
          double slope = spread * sums[g][1] - run->z[g],
                 bend = 1 + spread * spread * fmax (sums[g][2], 0);
          double next = run->z[g] + CLAMP (slope / bend, -longest, longest);

          *(slope > 0 ? &low[g] : &high[g]) = run->z[g];
          run->z[g] = next >= low[g] && next <= high[g] ? next : (low[g] + high[g]) / 2;
          self->modes[run->first + g] = run->z[g];
          self->sds[run->first + g] = 1 / sqrt (bend);
          worst = fmax (worst, slope * slope / bend);
        }
    }
}

static void
move_to_node (const Run *run, guint node)
{
  const GfQuadrature *self = run->pass->self;

  for (guint g = 0; g < run->count; g++)
    run->z[g] = self->modes[run->first + g] + self->sds[run->first + g] * self->nodes[node];
}

/* Finds the posterior weight of each node, and returns the run's log-likelihood. */
static double
integrate (const Run *run, double (*sums)[3])
{
  const GfQuadrature *self = run->pass->self;
  gsize count = run->count;
  double value = 0;

  for (guint k = 0; k < self->n_nodes; k++)
    {
      move_to_node (run, k);
      sum_groups (run, sums);
      for (gsize g = 0; g < count; g++)
        run->posterior[k * count + g] =
            self->log_masses[k] + sums[g][0] - run->z[g] * run->z[g] / 2;
    }
  for (gsize g = 0; g < count; g++)
    {
      double top = -HUGE_VAL, total = 0;

      for (guint k = 0; k < self->n_nodes; k++)
        top = fmax (top, run->posterior[k * count + g]);
      for (guint k = 0; k < self->n_nodes; k++)
        total += run->posterior[k * count + g] = exp (run->posterior[k * count + g] - top);
      for (guint k = 0; k < self->n_nodes; k++)
        run->posterior[k * count + g] /= total;
      value += top + log (total * self->sds[run->first + g]);
    }
  return value;
}

/* Adds one node's share of a block: to the rows' weights, to the corner of the information that
 * holds the last two coefficients, and to each group's @scores at this node. */
static void
add_node (const Run *run, guint node, gsize start, const double *rows, double *scores,
          double *information)
{
  const GfQuadrature *self = run->pass->self;
  gsize n = self->objective.n, rank = self->design->rank, last = n - 1;
  GfSlopes slopes;

  move_to_node (run, node);
  for (gsize i = 0, count = derive_block (run, start, &slopes); i < count; i++)
    {
      gsize row = start + i, g = self->groups[row] - run->first;
      double weight = self->freq[row] * run->posterior[node * run->count + g], z = run->z[g];
      double score = self->freq[row] * slopes.score[0][i], *restrict own =
                                                               scores
                                                               + (g * self->n_nodes + node) * n;

      for (gsize j = 0; j < rank; j++)
        own[j] += score * rows[i * rank + j];
      own[last] += score * z;
      self->weights[BY_MEAN][row] += weight * slopes.info[0][i];
      self->weights[BY_SPREAD][row] += weight * slopes.info[0][i] * z;
      information[last * n + last] += weight * slopes.info[0][i] * z * z;
      if (rank < last)
        {
          own[rank] += self->freq[row] * slopes.score[GF_PART_DISPERSION][i];
          self->weights[BY_OWN][row] += weight * slopes.info[GF_PAIR (1, 0)][i];
          information[rank * n + rank] += weight * slopes.info[GF_PAIR (1, 1)][i];
          information[last * n + rank] += weight * slopes.info[GF_PAIR (1, 0)][i] * z;
        }
    }
}

/* The gradient is the scores' posterior mean; their posterior variance is information lost by not
 * knowing the effect (Louis 1982). */
static void
add_group (const Run *run, gsize g, double *scores, double *mean, double *gradient,
           double *information)
{
  gsize n = run->pass->self->objective.n, n_nodes = run->pass->self->n_nodes;

  memset (mean, 0, n * sizeof (double));
  for (gsize k = 0; k < n_nodes; k++)
    for (gsize j = 0; j < n; j++)
      mean[j] += run->posterior[k * run->count + g] * scores[k * n + j];
  for (gsize j = 0; j < n; j++)
    gradient[j] += mean[j];

  for (gsize k = 0; k < n_nodes; k++)
    {
      double *restrict gap = scores + k * n, weight = run->posterior[k * run->count + g];

      for (gsize i = 0; i < n && weight > 1e-18; i++)
        {
          gap[i] -= mean[i];
          for (gsize j = 0; j <= i; j++)
            information[i * n + j] -= weight * gap[i] * gap[j];
        }
    }
}

static gboolean
add_run (Run *run, double *sums)
{
  const GfQuadrature *self = run->pass->self;
  gsize n = run->pass->self->objective.n, count = run->count;
  g_autofree double *room =
      g_try_new0 (double, count *(4 + self->n_nodes * (1 + n)) + (GF_BLOCK + 1) * n);
  double (*group_sums)[3], *scores, *rows;

  if (room == NULL)
    return FALSE;
  group_sums = (gpointer) (room + count);
  scores = room + count * (4 + self->n_nodes);
  rows = scores + count * self->n_nodes * n;
  run->z = room;
  run->posterior = room + 4 * count;
  find_modes (run, group_sums);
  sums[0] += integrate (run, group_sums);

  for (guint k = 0; k < N_WEIGHTS; k++)
    memset (self->weights[k] + run->begin, 0, (run->end - run->begin) * sizeof (double));
  for (gsize start = run->begin; start < run->end; start += GF_BLOCK)
    {
      gf_design_get_rows (self->design, start, MIN (GF_BLOCK, run->end - start), rows);
      for (guint k = 0; k < self->n_nodes; k++)
        add_node (run, k, start, rows, scores, sums + 1 + n);
    }
  for (gsize g = 0; g < count; g++)
    add_group (run, g, scores + g * self->n_nodes * n, rows, sums + 1, sums + 1 + n);
  return TRUE;
}

static void
run_task (gsize task, guint worker, gpointer data)
{
  Pass *pass = data;
  const GfGrouping *grouping = pass->self->grouping;
  guint end = (task + 1) * grouping->n_groups / pass->n_tasks;
  Run run = { pass, task * grouping->n_groups / pass->n_tasks };

  for (; run.first < end && !gf_progress_is_cancelled (pass->self->objective.progress);
       run.first += run.count)
    {
      run.begin = run.end = grouping->starts[run.first];
      for (run.count = 0; run.first + run.count < end && run.end - run.begin < ROWS_IN_RUN;)
        run.end = grouping->starts[run.first + ++run.count];
      if (!add_run (&run, pass->sums + task * pass->n_sums))
        g_atomic_int_set (&pass->short_of_memory, TRUE);
    }
}

/* Adds the rows' own information about the mean's coefficients, and fills the upper triangle. */
static gboolean
complete_information (const GfQuadrature *self, double *information)
{
  const GfObjective *objective = &self->objective;
  gsize n = objective->n, rank = self->design->rank;
  g_autofree double *gram =
      gf_design_gram (self->design, self->weights[BY_MEAN], objective->progress, objective->error);
  g_autofree double *cross = NULL;

  if (gram == NULL
      || (cross = gf_design_cross (self->design, NULL,
                                   (const double *const *) self->weights + N_WEIGHTS - (n - rank),
                                   n - rank, objective->progress, objective->error))
             == NULL)
    return FALSE;

  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j <= i; j++)
      {
        if (j < rank)
          information[i * n + j] += i < rank ? gram[i * rank + j] : cross[(i - rank) * rank + j];
        information[j * n + i] = information[i * n + j];
      }
  return TRUE;
}

static void
store_predictors (const Pass *pass)
{
  const GfQuadrature *self = pass->self;
  double *const *out = self->rows->eta;

  for (gsize i = 0; i < self->rows->response->n_rows; i++)
    {
      out[GF_PART_MEAN][self->grouping->order[i]] =
          pass->eta[i] + pass->spread * self->modes[self->groups[i]];
      if (out[GF_PART_DISPERSION] != NULL)
        out[GF_PART_DISPERSION][i] = pass->log_own;
    }
}

static gboolean
evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  GfQuadrature *self = (GfQuadrature *) objective;
  const double *offset = gf_design_get_offset (self->design);
  gsize n = objective->n, n_rows = self->rows->response->n_rows;
  g_autofree double *eta =
      gf_design_apply (self->design, point->parameters, objective->progress, objective->error);
  Pass pass = {
    self,
    eta,
    point->parameters[self->design->rank],
    point->parameters[n - 1],
    MIN (CLAMP (n_rows / ROWS_IN_RUN, 1, n < 200 ? MOST_TASKS : 4), self->grouping->n_groups),
    8 + n + n * n,
  };
  g_autofree double *sums = pass.sums = g_try_new0 (double, pass.n_tasks *pass.n_sums);

  if (eta == NULL)
    return FALSE;
  gf_progress_spend (objective->progress, 2 * self->n_nodes + 5);
  for (gsize i = 0; offset != NULL && i < n_rows; i++)
    eta[i] += offset[i];
  if (sums != NULL
      && !gf_parallel_for (pass.n_tasks, run_task, &pass, objective->progress, objective->error))
    return FALSE;
  if (sums == NULL || pass.short_of_memory)
    return gf_memory_refuse (objective->error);
  for (gsize i = pass.n_sums; i < pass.n_tasks * pass.n_sums; i++)
    sums[i % pass.n_sums] += sums[i];

  store_predictors (&pass);
  point->value = isfinite (sums[0]) ? sums[0] : -HUGE_VAL;
  memcpy (point->gradient, sums + 1, n * sizeof (double));
  if (want == GF_WANT_GRADIENT)
    return TRUE;

  g_free (point->information);
  point->information = g_memdup2 (sums + 1 + n, n * n * sizeof (double));
  return complete_information (self, point->information);
}

/* Takes more nodes, and says whether they change the value at @point in its eighth digit. */
static gboolean
refine (GfQuadrature *self, GfPoint *point, gboolean *refined)
{
  double value = point->value;

  *refined = FALSE;
  if (self->exact || self->n_nodes == MOST_NODES)
    return TRUE;
  set_nodes (self, 2 * self->n_nodes - 1);
  if (!evaluate (&self->objective, GF_WANT_GRADIENT, point))
    return FALSE;
  *refined = !(fabs (value - point->value) <= 1e-8 * fabs (value));
  point->value = *refined ? point->value : value;
  return TRUE;
}

gboolean
gf_quadrature_evaluate_closely (GfObjective *objective, GfPoint *point)
{
  gboolean refined = TRUE, done = evaluate (objective, GF_WANT_GRADIENT, point);

  while (done && refined)
    done = refine ((GfQuadrature *) objective, point, &refined);
  return done;
}

static gboolean
is_fixed_by_groups (const GfQuadrature *self)
{
  for (gsize i = 1; i < self->rows->response->n_rows; i++)
    if (self->groups[i] == self->groups[i - 1] && self->y[i] != self->y[i - 1])
      return FALSE;
  return self->exact || self->rows->response->event != NULL;
}

gboolean
gf_quadrature_is_unbounded (const GfObjective *objective, const GfPoint *point)
{
  const GfQuadrature *self = (const GfQuadrature *) objective;
  double spread = fabs (point->parameters[objective->n - 1]);

  return is_fixed_by_groups (self)
         || (self->exact ? point->parameters[self->design->rank] < log (spread) - COLLAPSE
                         : spread > WIDEST_GROUPS);
}

/* Starts from the fit without groups, and adds nodes until more no longer change the likelihood. */
static GfClimb
search (GfObjective *objective, GfMaximum *maximum, gboolean is_warm)
{
  GfQuadrature *self = (GfQuadrature *) objective;
  GfPoint *point = &maximum->point;
  GfClimb outcome = GF_CLIMB_CONVERGED;

  if (!is_warm)
    {
      objective->base->held = objective->held;
      if (gf_newton_climb (objective->base, point, 1, NULL) == GF_CLIMB_ERROR)
        return GF_CLIMB_ERROR;

      /* With an identity link, the two spreads start by sharing what was unexplained. */
      point->parameters[objective->n - 1] =
          self->exact ? exp (point->parameters[self->design->rank] -= G_LN2 / 2) : 0.7;
    }
  if (is_fixed_by_groups (self))
    return evaluate (objective, GF_WANT_OBSERVED, point) ? GF_CLIMB_STUCK : GF_CLIMB_ERROR;
  for (gboolean refined = TRUE; refined && outcome != GF_CLIMB_ERROR;)
    {
      gf_divergence_clear (&maximum->divergence);
      outcome =
          gf_newton_climb (objective, point, fmax (gf_newton_get_tolerance (objective), 1e-13),
                           &maximum->divergence);
      if (outcome == GF_CLIMB_ERROR || gf_quadrature_is_unbounded (objective, point))
        break;
      if (!refine (self, point, &refined))
        return GF_CLIMB_ERROR;
    }
  return outcome;
}

static void
clear (GfObjective *objective)
{
  GfQuadrature *self = (GfQuadrature *) objective;

  g_clear_pointer (&self->design, gf_design_unref);
  g_free (self->y);
  g_free (self->groups);
}

GfObjective *
gf_quadrature_new (GfLikelihood *rows, const GfGrouping *grouping)
{
  const GfResponse *response = rows->response;
  gsize n = response->n_rows;
  GfQuadrature *self = g_new0 (GfQuadrature, 1);
  g_autoptr (GfObjective) objective = &self->objective;

  gf_objective_init_on (objective, &rows->objective);
  gf_objective_add_block (objective, "groups", 1);
  objective->evaluate = evaluate;
  objective->search = search;
  objective->clear = clear;
  self->rows = rows;
  self->grouping = grouping;
  self->exact = gf_family_has (rows->family, GF_TRAIT_NORMAL);
  set_nodes (self, self->exact ? 3 : 9);
  if (!(self->design =
            gf_design_new_permuted (rows->designs[GF_PART_MEAN], grouping->order, objective->error))
      || !(self->groups = gf_memory_new (guint32, n, objective->error))
      || !(self->y = gf_memory_new (double, (5 + N_WEIGHTS) * n, objective->error)))
    return NULL;

  self->size = self->y + n;
  self->freq = self->size + n;
  self->modes = self->freq + n;
  self->sds = self->modes + n;
  for (gsize k = 0; k < N_WEIGHTS; k++)
    self->weights[k] = self->sds + (k + 1) * n;
  for (gsize i = 0; i < n; i++)
    {
      self->y[i] = response->y[grouping->order[i]];
      self->size[i] = gf_response_get_size (response, grouping->order[i]);
      self->freq[i] = gf_response_get_freq (response, grouping->order[i]);
      self->groups[i] = grouping->of_row[grouping->order[i]];
    }
  return g_steal_pointer (&objective);
}

double
gf_quadrature_get_mode (const GfObjective *objective, guint group, double *sd)
{
  const GfQuadrature *self = (const GfQuadrature *) objective;

  *sd = self->sds[group];
  return self->modes[group];
}

void
gf_quadrature_average_means (const GfLink *link, double sd, double *eta, gsize n)
{
  double masses[GF_LANES], shifted[GF_LANES];
  GfQuadrature rule;
  GfMeans means;

  set_nodes (&rule, GF_LANES);
  for (guint k = 0; k < GF_LANES; k++)
    masses[k] = exp (rule.log_masses[k] - rule.nodes[k] * rule.nodes[k] / 2);
  for (gsize i = 0; i < n; i++)
    {
      for (guint k = 0; k < GF_LANES; k++)
        shifted[k] = eta[i] + sd * rule.nodes[k];
      link->invert (shifted, GF_LANES, &means);
      eta[i] = gf_products_dot (masses, means.mean, GF_LANES);
    }
}
