#include "model/fit/gf-quadrature.h"

#include "base/gf-parallel.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"

#include <gsl/gsl_integration.h>
#include <math.h>

#define MOST_NODES 129
#define MOST_MODE_STEPS 100
#define MOST_TASKS 32
#define ROWS_IN_RUN 1024

/* What each row adds to the information, averaged over its group's effect. */
enum
{
  BY_MEAN,
  BY_OWN, /* And the mean, as the next is too. */
  BY_SPREAD,
  N_WEIGHTS,
};

/* Rows are in the grouping's order throughout. */
struct _GfQuadrature
{
  const GfGrouping *grouping;
  GfDesign *design;
  double *y, *size, *freq;
  guint32 *groups;
  double *modes, *sds;
  double *weights[N_WEIGHTS];
  guint n_nodes;
  double nodes[MOST_NODES], log_masses[MOST_NODES];
  gboolean exact;
};

typedef struct
{
  const GfProblem *problem;
  GfQuadrature *self;
  const double *eta; /* Without the groups' effects. */
  double log_own, spread;
  gsize n_tasks, n_sums;
  double *sums; /* For each task: the value, the gradient, the information. */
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

static double *
permute (const double *values, const guint32 *order, gsize n)
{
  double *sorted = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    sorted[i] = values != NULL ? values[order[i]] : 1;
  return sorted;
}

GfQuadrature *
gf_quadrature_new (const GfProblem *problem, const GfGrouping *grouping)
{
  const GfResponse *response = problem->response;
  GfQuadrature *self = g_new0 (GfQuadrature, 1);

  self->grouping = grouping;
  self->design = gf_design_new_permuted (problem->designs[GF_PART_MEAN], grouping->order);
  self->y = permute (response->y, grouping->order, response->n_rows);
  self->size = permute (response->sizes, grouping->order, response->n_rows);
  self->freq = permute (response->freq, grouping->order, response->n_rows);
  self->groups = g_new (guint32, response->n_rows);
  for (gsize i = 0; i < response->n_rows; i++)
    self->groups[i] = grouping->of_row[grouping->order[i]];
  self->modes = g_new0 (double, grouping->n_groups);
  self->sds = g_new0 (double, grouping->n_groups);
  for (guint k = 0; k < N_WEIGHTS; k++)
    self->weights[k] = g_new (double, response->n_rows);

  self->exact = gf_family_has (problem->family, GF_TRAIT_NORMAL);
  set_nodes (self, self->exact ? 3 : 9);
  return self;
}

void
gf_quadrature_free (GfQuadrature *self)
{
  gf_design_unref (self->design);
  g_free (self->y);
  g_free (self->size);
  g_free (self->freq);
  g_free (self->groups);
  g_free (self->modes);
  g_free (self->sds);
  for (guint k = 0; k < N_WEIGHTS; k++)
    g_free (self->weights[k]);
  g_free (self);
}

double
gf_quadrature_get_mode (const GfQuadrature *self, guint group, double *sd)
{
  *sd = self->sds[group];
  return self->modes[group];
}

/* The slopes of the block of rows from @start, at the run's z; returns how many rows it has. */
static gsize
derive_block (const Run *run, gsize start, GfSlopes *out)
{
  const Pass *pass = run->pass;
  const GfQuadrature *self = pass->self;
  gsize n = MIN (GF_BLOCK, run->end - start), n_padded = (n + GF_LANES - 1) / GF_LANES * GF_LANES;
  double y[GF_BLOCK], size[GF_BLOCK], eta[GF_BLOCK], log_own[GF_BLOCK];
  const double *predictors[GF_N_PARTS] = { eta, pass->problem->designs[GF_PART_DISPERSION] != NULL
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
  gf_family_derive (pass->problem->family, pass->problem->link, y, size, predictors, n_padded,
                    FALSE, out);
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
  const GfProblem *problem = run->pass->problem;
  const GfQuadrature *self = run->pass->self;
  gsize n = problem->n, rank = problem->starts[GF_PART_DISPERSION], last = n - 1;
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
  gsize n = run->pass->problem->n, n_nodes = run->pass->self->n_nodes;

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

static void
add_run (Run *run, double *sums)
{
  const GfQuadrature *self = run->pass->self;
  gsize n = run->pass->problem->n, count = run->count;
  g_autofree double *room =
      g_new0 (double, count *(4 + self->n_nodes * (1 + n)) + (GF_BLOCK + 1) * n);
  double (*group_sums)[3] = (gpointer) (room + count);
  double *scores = room + count * (4 + self->n_nodes), *rows = scores + count * self->n_nodes * n;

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
}

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Pass *pass = data;
  const GfGrouping *grouping = pass->self->grouping;
  guint end = (task + 1) * grouping->n_groups / pass->n_tasks;
  Run run = { pass, task * grouping->n_groups / pass->n_tasks };

  for (; run.first < end && !gf_progress_is_cancelled (pass->problem->progress);
       run.first += run.count)
    {
      run.begin = run.end = grouping->starts[run.first];
      for (run.count = 0; run.first + run.count < end && run.end - run.begin < ROWS_IN_RUN;)
        run.end = grouping->starts[run.first + ++run.count];
      add_run (&run, pass->sums + task * pass->n_sums);
    }
}

/* Adds the rows' own information about the mean's coefficients, and fills the upper triangle. */
static gboolean
complete_information (const GfProblem *problem, double *information)
{
  const GfQuadrature *self = problem->quadrature;
  gsize n = problem->n, rank = problem->starts[GF_PART_DISPERSION];
  g_autofree double *gram =
      gf_design_gram (self->design, self->weights[BY_MEAN], problem->progress, problem->error);
  g_autofree double *cross = NULL;

  if (gram == NULL
      || (cross = gf_design_cross (self->design, NULL,
                                   (const double *const *) self->weights + N_WEIGHTS - (n - rank),
                                   n - rank, problem->progress, problem->error))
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
  double *const *out = pass->problem->eta;

  for (gsize i = 0; i < pass->problem->response->n_rows; i++)
    {
      out[GF_PART_MEAN][self->grouping->order[i]] =
          pass->eta[i] + pass->spread * self->modes[self->groups[i]];
      if (out[GF_PART_DISPERSION] != NULL)
        out[GF_PART_DISPERSION][i] = pass->log_own;
    }
}

gboolean
gf_quadrature_evaluate (const GfProblem *problem, GfWant want, GfPoint *point)
{
  GfQuadrature *self = problem->quadrature;
  const double *offset = gf_design_get_offset (self->design);
  gsize n = problem->n, n_rows = problem->response->n_rows;
  g_autofree double *eta =
      gf_design_apply (self->design, point->coefficients, problem->progress, problem->error);
  Pass pass = {
    problem,
    self,
    eta,
    point->coefficients[problem->starts[GF_PART_DISPERSION]],
    point->coefficients[n - 1],
    MIN (CLAMP (n_rows / ROWS_IN_RUN, 1, n < 200 ? MOST_TASKS : 4), self->grouping->n_groups),
    8 + n + n * n,
  };
  g_autofree double *sums = pass.sums = g_new0 (double, pass.n_tasks *pass.n_sums);

  for (gsize i = 0; eta != NULL && offset != NULL && i < n_rows; i++)
    eta[i] += offset[i];
  if (eta == NULL
      || !gf_parallel_for (pass.n_tasks, run_task, &pass, problem->progress, problem->error))
    return FALSE;
  for (gsize i = pass.n_sums; i < pass.n_tasks * pass.n_sums; i++)
    sums[i % pass.n_sums] += sums[i];

  store_predictors (&pass);
  point->value = isfinite (sums[0]) ? sums[0] : -HUGE_VAL;
  memcpy (point->gradient, sums + 1, n * sizeof (double));
  if (want == GF_WANT_GRADIENT)
    return TRUE;

  g_free (point->information);
  point->information = g_memdup2 (sums + 1 + n, n * n * sizeof (double));
  return complete_information (problem, point->information);
}

gboolean
gf_quadrature_refine (const GfProblem *problem, const GfPoint *point, gboolean *refined)
{
  GfQuadrature *self = problem->quadrature;
  g_auto (GfPoint) finer = { NULL };

  *refined = FALSE;
  if (self->exact || self->n_nodes == MOST_NODES)
    return TRUE;

  gf_point_init (&finer, problem->n);
  memcpy (finer.coefficients, point->coefficients, problem->n * sizeof (double));
  set_nodes (self, 2 * self->n_nodes - 1);
  if (!gf_quadrature_evaluate (problem, GF_WANT_GRADIENT, &finer))
    return FALSE;
  *refined = !(fabs (finer.value - point->value) <= 1e-8 * fabs (point->value));
  return TRUE;
}
