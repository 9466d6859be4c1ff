/* Coefficients and sums are laid out by place, one linear predictor after another; each point's
 * sums end with its value. */
#include "model/categories/gf-category-likelihood.h"

#include "base/gf-memory.h"
#include "model/design/gf-walk.h"
#include "model/maximise/gf-newton.h"

#define LEAST_STEP 1e-3
#define REHEARSAL_STRIDE 16
#define LEAST_REHEARSAL_ROWS 8192
#define SQUARES_NEEDED 10

typedef struct
{
  GfObjective objective;
  const GfCategoryScheme *scheme;
  const GfLink *link;
  const GfResponse *response;
  const GfDesign *designs[GF_N_PARTS];
  guint m, stride;
  gboolean is_constant; /* Every row has the same chances, so the counts say it all. */
  double counts[GF_MOST_LEVELS], given[GF_MOST_LEVELS];
  gsize starts[GF_MOST_LEVELS], width; /* Of each predictor's places, and of them all. */
  gsize *places;                       /* Of each parameter. */
} Likelihood;

typedef struct
{
  const Likelihood *self;
  GfWant want;
  guint n_points;
  double *coefficients; /* n_points x width */
  gboolean by_level;    /* Each level is one row, with its count as the frequency. */
  const GfRowAccess *access;
  guint8 *moved;
  const GfCategoryResults *results;
  const double *factors; /* If given, the information is that of the scores' products. */
} Pass;

const GfCategoryScheme *
gf_category_scheme_find (const GfFamily *family)
{
  return gf_family_has (family, GF_TRAIT_ORDERED) ? &gf_scheme_ordinal : &gf_scheme_multinomial;
}

static GfBlock *
get_block (const Likelihood *self, GfBlock *const *blocks, guint predictor)
{
  return blocks[gf_category_scheme_get_part (self->scheme, predictor)];
}

static void
load_rows (const Pass *pass, const GfBlock *block, double *scratch, GfCategoryRows *rows)
{
  const Likelihood *self = pass->self;

  rows->link = self->link;
  rows->m = self->m;
  rows->n = block->n_padded;
  rows->predictors = scratch;
  rows->scores = scratch + self->m * GF_STRIDE;
  rows->work = rows->scores + self->m * GF_STRIDE;
  gf_block_gather (block, pass->by_level ? NULL : self->response->y, 0, 0, rows->y);
  gf_block_gather (block, pass->by_level ? self->counts : self->response->freq, 1, 0, rows->freq);
  for (gsize i = 0; pass->by_level && i < block->n; i++)
    rows->y[i] = (double) i;
  for (gsize i = 0; pass->access != NULL && pass->access->factors != NULL && i < block->n; i++)
    rows->freq[i] *= pass->access->factors[block->first + i];
}

static void
add_to_first (GfCategoryRows *rows, const GfBlock *block, const double *values)
{
  for (gsize i = 0; values != NULL && i < block->n; i++)
    rows->predictors[i] += values[block->first + i];
}

/* All the predictors after the first share a design. */
static void
combine (const Likelihood *self, GfBlock *const *blocks, const double *coefficients,
         GfCategoryRows *rows)
{
  const GfBlock *others = get_block (self, blocks, 1);

  gf_block_combine (blocks[0], coefficients, 1, self->width, rows->predictors);
  if (self->m > 1)
    gf_block_combine (others, coefficients + self->starts[1], self->m - 1, others->design->width,
                      rows->predictors + GF_STRIDE);
}

static void
add_information (const Likelihood *self, GfBlock *const *blocks, const GfCategoryRows *rows,
                 double *out)
{
  double weights[GF_BLOCK];

  for (guint a = 0; a < self->m; a++)
    for (guint b = 0; b <= a; b++)
      if (self->scheme->weigh (rows, a, b, weights))
        gf_block_add_gram (get_block (self, blocks, a), get_block (self, blocks, b), weights,
                           out + self->starts[a] * self->width + self->starts[b], self->width);
}

/* Each score has the row's frequency in it already, which the sum takes only once. */
static void
add_score_products (const Pass *pass, GfBlock *const *blocks, const GfCategoryRows *rows,
                    double *out)
{
  const Likelihood *self = pass->self;
  double factors[GF_BLOCK], weights[GF_BLOCK];

  gf_block_gather (blocks[0], pass->factors, 1, 0, factors);
  for (guint a = 0; a < self->m; a++)
    for (guint b = 0; b <= a; b++)
      {
        for (gsize i = 0; i < rows->n; i++)
          weights[i] = rows->freq[i] > 0
                           ? factors[i] / rows->freq[i] * rows->scores[a * GF_STRIDE + i]
                                 * rows->scores[b * GF_STRIDE + i]
                           : 0;
        gf_block_add_gram (get_block (self, blocks, a), get_block (self, blocks, b), weights,
                           out + self->starts[a] * self->width + self->starts[b], self->width);
      }
}

static void
copy_out (const double *values, const GfBlock *block, gsize n, double *out)
{
  if (out != NULL)
    memcpy (out + block->first, values, n * sizeof (double));
}

static void
report_rows (const Pass *pass, const GfBlock *block, const GfCategoryRows *rows)
{
  double values[GF_BLOCK];

  gf_products_weigh (rows->value, 1, rows->freq, rows->n, values);
  copy_out (values, block, block->n, pass->access->value);
  copy_out (rows->scores, block, block->n, pass->access->score);
  if (pass->access->weight != NULL && pass->self->scheme->weigh (rows, 0, 0, values))
    copy_out (values, block, block->n, pass->access->weight);
}

static void
visit_points (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const Pass *pass = data;
  const Likelihood *self = pass->self;
  const GfBlock *others = get_block (self, blocks, 1);
  gboolean needs_weights = pass->access != NULL && pass->access->weight != NULL;
  GfCategoryRows rows;

  load_rows (pass, blocks[0], scratch, &rows);
  for (gsize k = 0; k < pass->n_points; k++, sums += self->width + 1)
    {
      combine (self, blocks, pass->coefficients + k * self->width, &rows);
      add_to_first (&rows, blocks[0], gf_design_get_offset (blocks[0]->design));
      add_to_first (&rows, blocks[0], pass->access != NULL ? pass->access->shift : NULL);
      self->scheme->derive (
          &rows, needs_weights && pass->want == GF_WANT_GRADIENT ? GF_WANT_OBSERVED : pass->want);
      sums[self->width] += gf_products_dot (rows.value, rows.freq, rows.n);
      gf_block_add_cross (blocks[0], rows.scores, 1, sums, self->width);
      if (self->m > 1)
        gf_block_add_cross (others, rows.scores + GF_STRIDE, self->m - 1, sums + self->starts[1],
                            others->design->width);
    }
  if (pass->access != NULL)
    report_rows (pass, blocks[0], &rows);
  if (pass->factors != NULL)
    add_score_products (pass, blocks, &rows, sums);
  else if (pass->want != GF_WANT_GRADIENT)
    add_information (self, blocks, &rows, sums);
}

/* A constant design reads nothing from its rows, so a block of it can stand for the levels. */
static double *
visit_levels (const Likelihood *self, const GfWalk *walk)
{
  double *scratch = g_aligned_alloc (walk->scratch_width, GF_STRIDE * sizeof (double), 64);
  double *sums = g_new0 (double, walk->n_sums);
  g_autoptr (GfBlock) block = gf_block_new (self->designs[GF_PART_MEAN]);
  GfBlock *blocks[GF_N_PARTS] = { [GF_PART_MEAN] = block, [GF_PART_THRESHOLD] = block };

  gf_block_load (block, 0, self->m + 1);
  walk->visit (blocks, sums, scratch, walk->data);
  g_aligned_free (scratch);
  return sums;
}

static double *
run_pass (Pass *pass, const double *const *parameters,
          void (*visit) (GfBlock *const *, double *, double *, gpointer))
{
  const Likelihood *self = pass->self;
  g_autofree double *coefficients = g_new0 (double, pass->n_points * self->width);
  GfWalk walk = {
    .stride = self->stride,
    .n_sums = pass->n_points * (self->width + 1)
              + (pass->want != GF_WANT_GRADIENT ? self->width * self->width : 0),
    .scratch_width = 2 * self->m + GF_CATEGORY_WORK (self->m),
    .visit = visit,
    .data = pass,
  };

  memcpy (walk.designs, self->designs, sizeof walk.designs);
  pass->coefficients = coefficients;
  for (gsize k = 0; k < pass->n_points; k++)
    for (gsize j = 0; j < self->objective.n; j++)
      coefficients[k * self->width + self->places[j]] = parameters[k][j];
  return pass->by_level ? visit_levels (self, &walk)
                        : gf_walk_run (&walk, self->objective.progress, self->objective.error);
}

static gsize
get_start (const Likelihood *self, gsize place)
{
  gsize first = self->starts[1], size;

  if (place < first)
    return 0;
  size = (self->width - first) / (self->m - 1);
  return first + (place - first) / size * size;
}

/* Where two predictors share a design, only the lower triangle of their block was summed. */
static double *
gather_information (const Likelihood *self, const double *sums)
{
  gsize n = self->objective.n;
  double *information = g_new0 (double, n *n + 1);

  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j <= i; j++)
      {
        gsize row_start = get_start (self, self->places[i]), row = self->places[i] - row_start;
        gsize start = get_start (self, self->places[j]), column = self->places[j] - start;
        gboolean swaps =
            column > row && (!self->scheme->has_thresholds || (start > 0) == (row_start > 0));

        information[i * n + j] = information[j * n + i] =
            sums[(row_start + (swaps ? column : row)) * self->width + start
                 + (swaps ? row : column)];
      }
  return information;
}

static gboolean
evaluate_points (Likelihood *self, GfWant want, GfPoint *const *points, guint n_points)
{
  const GfRowAccess *access = self->objective.rows;
  Pass pass = { self, want, n_points, NULL, self->is_constant && access == NULL, access };
  g_autofree const double **parameters = g_new (const double *, n_points);
  g_autofree double *sums = NULL;

  for (guint k = 0; k < n_points; k++)
    parameters[k] = points[k]->parameters;
  if ((sums = run_pass (&pass, parameters, visit_points)) == NULL)
    return FALSE;
  for (gsize k = 0; k < n_points; k++)
    {
      const double *own = sums + k * (self->width + 1);

      points[k]->value = isfinite (own[self->width]) ? own[self->width] : -HUGE_VAL;
      for (gsize j = 0; j < self->objective.n; j++)
        points[k]->gradient[j] = own[self->places[j]];
    }
  if (want != GF_WANT_GRADIENT)
    {
      g_free (points[0]->information);
      points[0]->information = gather_information (self, sums + self->width + 1);
    }
  return TRUE;
}

static gboolean
evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  return evaluate_points ((Likelihood *) objective, want, &point, 1);
}

static gboolean
evaluate_many (GfObjective *objective, GfPoint *const *points, guint n_points)
{
  return evaluate_points ((Likelihood *) objective, GF_WANT_GRADIENT, points, n_points);
}

static double *
sum_score_products (GfObjective *objective, const double *parameters, const double *factors)
{
  const Likelihood *self = (Likelihood *) objective;
  Pass pass = { self, GF_WANT_OBSERVED, 1, .factors = factors };
  g_autofree double *sums = run_pass (&pass, &parameters, visit_points);

  return sums != NULL ? gather_information (self, sums + self->width + 1) : NULL;
}

static void
visit_moves (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const Pass *pass = data;
  const Likelihood *self = pass->self;
  GfCategoryRows rows;

  load_rows (pass, blocks[0], scratch, &rows);
  combine (self, blocks, pass->coefficients, &rows);
  self->scheme->follow (&rows);
  for (gsize i = 0; i < blocks[0]->n; i++)
    {
      sums[0] += rows.freq[i] > 0 && rows.value[i] < 0;
      pass->moved[blocks[0]->first + i] = rows.freq[i] > 0 && rows.value[i] > 0;
    }
  add_information (self, blocks, &rows, sums + self->width + 1);
}

/* As in gf-separation.c, a last step that harms no row is the proof of separation. */
static gboolean
find_divergence (GfObjective *objective, const double *step, guint n, GfDivergence *out)
{
  const Likelihood *self = (Likelihood *) objective;
  g_autofree double *sums = NULL, *information = NULL;
  g_autofree guint8 *moved = NULL;
  Pass pass = { self, GF_WANT_OBSERVED, 1 };
  double trace = 0;

  if (gf_products_dot (step, step, objective->n) < LEAST_STEP * LEAST_STEP)
    return TRUE;
  if (!(pass.moved = moved = gf_memory_new (guint8, self->response->n_rows, objective->error))
      || !(sums = run_pass (&pass, &step, visit_moves)))
    return FALSE;
  if (sums[0] > 0)
    return TRUE;

  information = gather_information (self, sums + self->width + 1);
  gf_list_flat_directions (information, 0, objective->n, n, out->aside, out->directions);
  for (gsize j = 0; j < objective->n; j++)
    trace += information[j * objective->n + j];
  out->blocks[GF_PART_MEAN].all_rows = trace == 0;
  out->blocks[GF_PART_MEAN].rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 0; i < self->response->n_rows; i++)
    if (moved[i])
      g_array_append_val (out->blocks[GF_PART_MEAN].rows, i);
  return TRUE;
}

static void
visit_results (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const Pass *pass = data;
  const Likelihood *self = pass->self;
  const GfCategoryResults *out = pass->results;
  const GfBlock *block = blocks[0];
  gsize n = MIN (block->n, out->n_rows - block->first), n_levels = self->m + 1;
  double values[GF_BLOCK];
  GfCategoryRows rows;

  load_rows (pass, block, scratch, &rows);
  combine (self, blocks, pass->coefficients, &rows);
  add_to_first (&rows, block, gf_design_get_offset (block->design));
  add_to_first (&rows, block, out->shift);
  copy_out (rows.predictors, block, n, out->eta);
  if (out->score != NULL || out->weight != NULL)
    {
      gf_block_gather (block, NULL, 1, 0, rows.freq);
      self->scheme->derive (&rows, GF_WANT_EXPECTED);
      self->scheme->weigh (&rows, 0, 0, values);
      copy_out (rows.scores, block, n, out->score);
      copy_out (values, block, n, out->weight);
    }
  if (out->chances == NULL)
    return;

  self->scheme->find_chances (&rows);
  for (gsize i = 0; i < n; i++)
    {
      double *chances = out->chances + (block->first + i) * n_levels, mean = 0, least = 0;

      for (gsize k = 0; k < n_levels; k++)
        {
          least = MIN (least, rows.work[k * GF_STRIDE + i]);
          mean += (double) k * (chances[k] = MAX (rows.work[k * GF_STRIDE + i], 0));
        }
      out->means[block->first + i] = mean;
      sums[0] += least < -1e-9 && rows.freq[i] > 0;
    }
}

gboolean
gf_category_likelihood_describe (GfObjective *objective, const double *parameters,
                                 const GfCategoryResults *out)
{
  Pass pass = { (Likelihood *) objective, GF_WANT_GRADIENT, 1, .by_level = out->n_rows == 1,
                .results = out };
  g_autofree double *sums = run_pass (&pass, &parameters, visit_results);

  if (sums != NULL && out->n_crossed != NULL)
    *out->n_crossed = sums[0];
  return sums != NULL;
}

static void
guess (GfObjective *objective, double *parameters)
{
  const Likelihood *self = (Likelihood *) objective;
  const double *offset = gf_design_get_offset (self->designs[GF_PART_MEAN]);
  double shares[GF_MOST_LEVELS], constants[GF_MOST_LEVELS];

  for (guint k = 0; k <= self->m; k++)
    shares[k] = self->counts[k] / self->response->n;
  self->scheme->invert (self->link, self->m,
                        self->response->shares != NULL ? self->response->shares : shares,
                        constants);
  for (gsize i = 0; offset != NULL && i < self->response->n_rows; i++)
    constants[0] -= offset[i] / (double) self->response->n_rows;
  for (guint a = 0; a < self->m; a++)
    {
      const GfDesign *design = self->designs[gf_category_scheme_get_part (self->scheme, a)];

      for (guint j = 0; j < design->rank; j++)
        *parameters++ = constants[a] * design->unit[j];
    }
}

/* The likelihood is concave, so it has one peak. The first, long steps take a share of the rows. */
static GfClimb
search (GfObjective *objective, GfMaximum *maximum, gboolean is_warm)
{
  Likelihood share = *(Likelihood *) objective;
  double tolerance = gf_newton_get_tolerance (objective);
  GfClimb outcome;

  share.stride = MIN (REHEARSAL_STRIDE,
                      share.response->n_rows / MAX (LEAST_REHEARSAL_ROWS, 100 * objective->n));
  if (!is_warm && !share.is_constant && share.stride >= 3)
    {
      share.objective.n_observations /= share.stride;
      outcome = gf_newton_climb (&share.objective, &maximum->point, 0.05, NULL);
      if (outcome == GF_CLIMB_CONVERGED)
        outcome = gf_newton_climb (objective, &maximum->point, tolerance, &maximum->divergence);
      if (outcome == GF_CLIMB_CONVERGED || outcome == GF_CLIMB_ERROR)
        return outcome;
      gf_objective_guess (objective, maximum->point.parameters);
    }
  return gf_newton_climb (objective, &maximum->point, tolerance, &maximum->divergence);
}

static void
clear (GfObjective *objective)
{
  g_free (((Likelihood *) objective)->places);
}

static void
lay_out (Likelihood *self)
{
  guint sizes[GF_N_PARTS] = { 0 }, n = 0;

  self->places =
      g_new (gsize, self->m
                        * (self->designs[GF_PART_MEAN]->rank
                           + self->designs[gf_category_scheme_get_part (self->scheme, 1)]->rank));
  for (guint a = 0; a < self->m; a++)
    {
      GfPart part = gf_category_scheme_get_part (self->scheme, a);

      for (guint j = 0; j < self->designs[part]->rank; j++)
        self->places[n++] = self->width + self->designs[part]->places[j];
      sizes[part] += self->designs[part]->rank;
      self->starts[a + 1] = self->width += self->designs[part]->width;
    }
  for (guint part = 0; part < GF_N_PARTS; part++)
    gf_objective_add_block (&self->objective, gf_parts[part].id, sizes[part]);
}

GfObjective *
gf_category_likelihood_new (const GfSpec *spec, const GfResponse *response,
                            GfDesign *const *designs, GfProgress *progress, GError **error)
{
  Likelihood *self = g_new0 (Likelihood, 1);
  g_autoptr (GfObjective) objective = &self->objective;

  *objective = (GfObjective){ .n_observations = response->n,
                              .evaluate = evaluate,
                              .evaluate_many = evaluate_many,
                              .sum_score_products = sum_score_products,
                              .search = search,
                              .clear = clear,
                              .guess = guess,
                              .find_divergence = find_divergence,
                              .progress = progress,
                              .error = error };
  self->scheme = gf_category_scheme_find (spec->family);
  self->link = spec->link;
  self->response = response;
  self->m = response->n_levels - 1;
  memcpy (self->designs, designs, sizeof self->designs);
  self->is_constant = spec->parts[GF_PART_MEAN]->terms->len == 0
                      && gf_design_get_offset (designs[GF_PART_MEAN]) == NULL;
  lay_out (self);
  gf_response_count_levels (response, self->counts);

  if (response->shares != NULL)
    {
      guess (objective, self->given);
      objective->held = self->given;
    }
  return gf_memory_check (SQUARES_NEEDED * pow (objective->n, 2), error)
             ? g_steal_pointer (&objective)
             : NULL;
}
