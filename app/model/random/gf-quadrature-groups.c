/* Quadrature a few groups at a time. Their rows' linear predictors are known from the pass that
 * found the modes, so each node costs one call of the family's kernel and no pass over the design.
 * The scores at every node are kept until the nodes' weights are known. */
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "base/gf-simd.h"
#include "model/algebra/gf-products.h"
#include "model/family/gf-kernel.h"
#include "model/likelihood/gf-likelihood.h"
#include "model/random/gf-marginal-private.h"

#define ROWS_IN_BATCH 1024
#define LARGEST_GROUP 16384

/* The columns of a batch. The linear predictors follow, and then the scores, node by node. */
enum
{
  Y,
  SIZE,
  FREQ,
  LOWER,
  UPPER,
  REACH, /* How far the linear predictor moves for each unit of the nodes. */
  MOVED,
  VALUE,
  ETA,
};

/* The sums of a batch. The scores of the constant parts follow. */
enum
{
  SUM_VALUE,
  SUM_PULL,
  SUM_SCORES,
  N_SUMS = SUM_SCORES + GF_N_PARTS,
};

typedef struct
{
  const GfMarginal *marginal;
  const GfLikelihood *rows;
  const GfGroups *groups;
  const double *spreads;
  GArray *firsts; /* The first group of each batch, and the end. */
  gsize stride;   /* One of so many batches is visited. */
  gsize capacity, n_columns;
  GfPart parts[GF_N_PARTS];
  gboolean varies[GF_N_PARTS]; /* Else the part is one constant, and its rows need no visit. */
  guint n_parts;
  double *room;   /* For each worker. */
  double *scores; /* For each part and row, averaged over the nodes. */
  double *sums;   /* N_SUMS for each batch. */
} Job;

/* The rows that count, group by group. */
typedef struct
{
  const Job *job;
  guint first, n_groups;
  gsize n_padded;
  guint32 *rows, *starts;
  gint32 *groups; /* Of each row, from the first. */
  double *columns, *posterior;
} Batch;

static inline double *
get_column (const Batch *self, gsize column)
{
  return self->columns + column * self->job->capacity;
}

static inline double *
get_scores (const Batch *self, guint node, guint part)
{
  return get_column (self, ETA + (gsize) (node + 1) * self->job->n_parts + part);
}

static void
gather (const Batch *self, gsize column, const double *values, double otherwise)
{
  double *out = get_column (self, column);

  for (gsize i = 0; i < self->n_padded; i++)
    out[i] = values != NULL ? values[self->rows[i]] : otherwise;
}

static void
load (Batch *self)
{
  const Job *job = self->job;
  const GfResponse *response = job->rows->response;
  const guint32 *starts = job->groups->starts + self->first;
  gsize n = 0;

  for (guint g = 0; g < self->n_groups; g++)
    {
      self->starts[g] = n;
      for (guint32 k = starts[g]; k < starts[g + 1]; k++)
        if (gf_response_get_freq (response, job->groups->members[k]) > 0)
          {
            self->groups[n] = (gint32) g;
            self->rows[n++] = job->groups->members[k];
          }
    }
  self->starts[self->n_groups] = self->n_padded = n;
  while (self->n_padded % GF_LANES != 0)
    self->rows[self->n_padded++] = self->rows[0];

  gather (self, Y, response->y, 0);
  gather (self, SIZE, response->sizes, 1);
  gather (self, FREQ, response->freq, 1);
  if (response->lower != NULL)
    {
      gather (self, LOWER, response->lower, 0);
      gather (self, UPPER, response->upper, 0);
    }
  gather (self, REACH, NULL, gf_blocked_get_rows (job->marginal->blocked)[0]);
  for (guint k = 0; k < job->n_parts; k++)
    gather (self, ETA + k, job->varies[k] ? job->rows->eta[job->parts[k]] : NULL,
            job->rows->eta[job->parts[k]][0]);
  for (gsize i = 0; i < n; i++)
    get_column (self, REACH)[i] *= job->spreads[self->first + self->groups[i]];
}

/* Keeps the rows' scores at a node, and writes the log of its share in each group. */
static void
visit_node (const Batch *self, guint node)
{
  const Job *job = self->job;
  const GfMarginal *marginal = job->marginal;
  const double *freq = get_column (self, FREQ), *reach = get_column (self, REACH);
  const double *centre = get_column (self, ETA), at = marginal->nodes[node];
  double *restrict moved = get_column (self, MOVED), *values = get_column (self, VALUE);
  GfSlopes slopes;

  for (gsize i = 0; i < self->n_padded; i++)
    moved[i] = centre[i] + at * reach[i];
  for (gsize start = 0; start < self->n_padded; start += GF_BLOCK)
    {
      gsize n = MIN (GF_BLOCK, self->n_padded - start);
      const double *eta[GF_N_PARTS] = { moved + start };

      for (guint k = 1; k < job->n_parts; k++)
        eta[job->parts[k]] = get_column (self, ETA + k) + start;
      gf_family_derive_bounded (
          job->rows->family, job->rows->link, get_column (self, Y) + start,
          get_column (self, SIZE) + start,
          job->rows->response->lower != NULL ? get_column (self, LOWER) + start : NULL,
          get_column (self, UPPER) + start, eta, n, FALSE, &slopes);
      gf_products_weigh (slopes.value, 1, freq + start, n, values + start);
      for (guint k = 0; k < job->n_parts; k++)
        gf_products_weigh (slopes.score[job->parts[k]], 1, freq + start, n,
                           get_scores (self, node, k) + start);
    }
  for (guint g = 0; g < self->n_groups; g++)
    {
      double effect = marginal->modes[self->first + g] + job->spreads[self->first + g] * at;
      double sum = marginal->log_masses[node] - effect * effect / 2;

      for (gsize i = self->starts[g]; i < self->starts[g + 1]; i++)
        sum += values[i];
      self->posterior[node * self->n_groups + g] = sum;
    }
}

/* Adds @share times the weighted scores to @sums. Those of a node of no weight may not be finite.
 */
GF_VECTORISED static void
add_weighted (const double *weights, const double *scores, double share, gsize n,
              double *restrict sums)
{
  for (gsize i = 0; i < n; i++)
    sums[i] += weights[i] > 0 ? share * weights[i] * scores[i] : 0;
}

GF_VECTORISED static void
look_up (const double *values, const gint32 *places, gsize n, double *restrict out)
{
  for (gsize i = 0; i < n; i++)
    out[i] = values[places[i]];
}

/* Writes each row's scores as averaged over the nodes, and their @sums. The linear predictors
 * have served, and their columns hold the sums. */
static void
average_scores (const Batch *self, double *sums)
{
  const Job *job = self->job;
  const GfMarginal *marginal = job->marginal;
  double *weights = get_column (self, MOVED), *moments = get_column (self, VALUE), pull = 0;
  gsize n = self->starts[self->n_groups];

  memset (moments, 0, (job->n_parts + 1) * job->capacity * sizeof (double));
  for (guint node = 0; node < marginal->n_nodes; node++)
    {
      look_up (self->posterior + (gsize) node * self->n_groups, self->groups, n, weights);
      add_weighted (weights, get_scores (self, node, 0), marginal->nodes[node], n, moments);
      for (guint k = 0; k < job->n_parts; k++)
        add_weighted (weights, get_scores (self, node, k), 1, n, get_column (self, ETA + k));
    }
  for (gsize i = 0; i < n; i++)
    {
      gsize group = self->first + self->groups[i];

      pull += marginal->modes[group] * get_column (self, ETA)[i] + job->spreads[group] * moments[i];
    }
  sums[SUM_PULL] = pull * marginal->groupings->z[0];
  for (gsize k = 0; k < job->n_parts; k++)
    {
      const double *means = get_column (self, ETA + k);
      double total = 0;

      for (gsize i = 0; i < n; i++)
        if (job->varies[k])
          job->scores[k * marginal->groupings->n_rows + self->rows[i]] = means[i];
        else
          total += means[i];
      sums[SUM_SCORES + k] = total;
    }
}

static void
run_batch (gsize task, guint worker, gpointer data)
{
  const Job *job = data;
  const guint *firsts = &g_array_index (job->firsts, guint, task * job->stride);
  g_autofree guint32 *places = g_new (guint32, 3 * job->capacity + 1);
  Batch batch = { job,
                  firsts[0],
                  firsts[1] - firsts[0],
                  0,
                  places,
                  places + 2 * job->capacity,
                  (gint32 *) places + job->capacity,
                  job->room + worker * job->n_columns * job->capacity };

  batch.posterior = get_column (&batch, job->n_columns - job->marginal->n_nodes);
  load (&batch);
  for (guint node = 0; node < job->marginal->n_nodes; node++)
    visit_node (&batch, node);
  job->sums[N_SUMS * task + SUM_VALUE] = gf_quadrature_normalise (
      job->marginal->n_nodes, batch.n_groups, job->spreads + batch.first, batch.posterior);
  average_scores (&batch, job->sums + N_SUMS * task);
}

static gsize
find_largest (const GfGroups *groups)
{
  gsize largest = 0;

  for (guint g = 0; g < groups->n_groups; g++)
    largest = MAX (largest, groups->starts[g + 1] - groups->starts[g]);
  return largest;
}

gboolean
gf_quadrature_takes_groups (const GfMarginal *self)
{
  return gf_likelihood_find (self->objective.base) != NULL
         && find_largest (&self->groupings->lead->groups) <= LARGEST_GROUP;
}

static void
plan (Job *job)
{
  const GfGroups *groups = job->groups;
  gsize most = MAX (find_largest (groups), MIN (ROWS_IN_BATCH, groups->starts[groups->n_groups]));

  /* The spare lanes also keep the columns from competing for the same cache lines. */
  job->capacity = (most / GF_LANES + 1) * GF_LANES;
  for (guint g = 0, first = 0; g <= groups->n_groups; g++)
    if (g == 0 || g == groups->n_groups || groups->starts[g + 1] - groups->starts[first] > most)
      {
        first = g;
        g_array_append_val (job->firsts, first);
      }
  for (GfPart part = 0; part < GF_N_PARTS; part++)
    if (job->rows->designs[part] != NULL)
      {
        const GfDesign *design = job->rows->designs[part];

        job->varies[job->n_parts] = part == GF_PART_MEAN || gf_design_get_rank (design) != 1
                                    || !gf_design_spans_constant (design)
                                    || gf_design_get_offset (design) != NULL;
        job->parts[job->n_parts++] = part;
      }
  job->n_columns = ETA + job->n_parts + (gsize) job->marginal->n_nodes * (job->n_parts + 1);
}

static gboolean
find_gradient (const Job *job, gsize k, double *out)
{
  const GfObjective *objective = &job->marginal->objective;
  const GfDesign *design = job->rows->designs[job->parts[k]];
  g_autofree double *cross = NULL;

  if (!job->varies[k])
    {
      gf_design_get_rows (design, 0, 1, out);
      *out *= job->sums[SUM_SCORES + k];
      return TRUE;
    }
  cross = gf_design_cross (design, NULL,
                           (const double *[]){ job->scores + k * job->marginal->groupings->n_rows },
                           1, objective->progress, objective->error);
  if (cross != NULL)
    memcpy (out, cross, gf_design_get_rank (design) * sizeof (double));
  return cross != NULL;
}

gboolean
gf_quadrature_integrate_groups (GfMarginal *self, const double *spreads, guint stride,
                                GfPoint *point)
{
  const GfObjective *objective = &self->objective;
  g_autoptr (GArray) firsts = g_array_new (FALSE, FALSE, sizeof (guint));
  Job job = {
    self,  gf_likelihood_find (objective->base), &self->groupings->lead->groups, spreads, firsts,
    stride
  };
  gsize n_rows = self->groupings->n_rows, n_batches, n_results, n_varying = 0;
  g_autofree double *room = NULL;

  plan (&job);
  for (guint k = 0; k < job.n_parts; k++)
    n_varying = job.varies[k] ? k + 1 : n_varying;
  n_batches = (firsts->len - 2) / stride + 1;
  n_results = n_varying * n_rows + N_SUMS * n_batches;
  room = gf_memory_new (double,
                        n_results + gf_parallel_get_n_threads () * job.n_columns * job.capacity,
                        objective->error);
  if (room == NULL)
    return FALSE;
  job.scores = memset (room, 0, n_results * sizeof (double));
  job.sums = room + n_varying * n_rows;
  job.room = room + n_results;
  gf_progress_spend (objective->progress, self->n_nodes);
  if (!gf_parallel_for (n_batches, run_batch, &job, objective->progress, objective->error))
    return FALSE;

  for (gsize j = N_SUMS; j < N_SUMS * n_batches; j++)
    job.sums[j % N_SUMS] += job.sums[j];
  point->value = job.sums[SUM_VALUE];
  self->pull[0] = job.sums[SUM_PULL];
  for (guint k = 0; stride == 1 && k < job.n_parts; k++)
    if (!find_gradient (&job, k, point->gradient + objective->blocks[job.parts[k]].start))
      return FALSE;
  return TRUE;
}
