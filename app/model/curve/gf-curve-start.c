#include "model/curve/gf-curve-start.h"

#include "model/algebra/gf-cholesky.h"
#include "model/curve/gf-search-range.h"
#include "model/maximise/gf-marquardt.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>

#define SEED 1
#define SINGULAR 1e-13
#define MOST_STEPS 120
#define MOST_STEPS_FROM_HINTS 1000
#define SAME_FIT 1e-6 /* Of a sum of squares. */

/* Minus half the least sum of squares over the linear parameters, as a function of the others. */
typedef struct
{
  GfObjective objective;
  const GfStartProblem *problem;
  guint n_free, n_linear;
  guint *order;    /* The parameters that are not held, the linear ones first. */
  double *values;  /* Of them all, as at the last point evaluated. */
  double *slopes;  /* Of the free ones, by their working values. */
  double *room;    /* The tape's, */
  double *columns; /* and two panels, for the derivatives and the residuals. */
  double *sums;    /* Their weighted cross-products. */
  gboolean in_range;
} Projection;

static void
copy_padded (const double *from, gsize n, gsize n_padded, double pad, double *to)
{
  memcpy (to, from, n * sizeof (double));
  for (gsize i = n; i < n_padded; i++)
    to[i] = pad;
}

/* Adds a block's cross-products of the first @m derivatives and the residuals. */
static void
add_block (Projection *self, gsize first, gsize n, guint m)
{
  const GfStartProblem *problem = self->problem;
  const GfTape *tape = problem->tape;
  gsize n_padded = (n + GF_LANES - 1) / GF_LANES * GF_LANES;
  double *residuals = self->columns + m * GF_STRIDE, *weighted = residuals + GF_STRIDE;
  double weights[GF_BLOCK];
  const double *means;

  for (guint k = 0; k < tape->n_parameters; k++)
    copy_padded (self->values, 0, n_padded, self->values[k],
                 gf_tape_get_values (tape, self->room, k));
  for (guint k = 0; k < tape->n_inputs; k++)
    copy_padded (problem->inputs[k] + first, n, n_padded, problem->inputs[k][first],
                 gf_tape_get_values (tape, self->room, tape->n_parameters + k));
  means = gf_tape_run (tape, self->room, n_padded);
  if (m > 0)
    gf_tape_differentiate (tape, self->room, n_padded);

  for (gsize a = 0; a < m; a++)
    gf_products_rescale (gf_tape_get_slopes (tape, self->room, self->order[a]), n_padded, 0,
                         self->slopes[a], self->columns + a * GF_STRIDE);
  for (gsize i = 0; i < n_padded; i++)
    {
      residuals[i] = i < n ? problem->y[first + i] - means[i] : 0;
      self->in_range &= means[i] >= problem->least && means[i] <= problem->most;
    }
  copy_padded (problem->weights + first, n, n_padded, 0, weights);
  gf_products_weigh (self->columns, m + 1, weights, n_padded, weighted);
  gf_products_cross (weighted, m + 1, self->columns, m + 1, n_padded, FALSE, self->sums, m + 1,
                     NULL);
}

/* Returns whether the sums are all finite. */
static gboolean
sum_rows (Projection *self, guint m)
{
  gsize n_rows = self->problem->n_rows, size = (gsize) (m + 1) * (m + 1);

  memset (self->sums, 0, size * sizeof (double));
  self->in_range = TRUE;
  for (gsize first = 0; first < n_rows; first += GF_BLOCK)
    add_block (self, first, MIN (GF_BLOCK, n_rows - first), m);
  for (gsize j = 0; j < size; j++)
    if (!isfinite (self->sums[j]))
      return FALSE;
  return TRUE;
}

/* The factor of the linear parameters' block of the sums for @m derivatives. */
static GfCholesky *
factorise_linear (const Projection *self, guint m)
{
  gsize p = self->n_linear;
  g_autofree double *gram = g_new (double, p *p + 1);

  for (gsize a = 0; a < p; a++)
    memcpy (gram + a * p, self->sums + a * (m + 1), p * sizeof (double));
  return gf_cholesky_new (gram, p, SINGULAR);
}

static gboolean
solve_linear (Projection *self)
{
  gsize p = self->n_linear;
  g_autoptr (GfCholesky) factor = NULL;

  for (gsize a = 0; a < p; a++)
    self->values[self->order[a]] = 0;
  if (!sum_rows (self, p))
    return FALSE;
  factor = factorise_linear (self, p);
  gf_cholesky_solve (factor, self->sums + p * (p + 1));
  for (gsize a = 0; a < p; a++)
    self->values[self->order[a]] = self->sums[p * (p + 1) + a];
  return TRUE;
}

/* Kaufman's (1975) derivatives: those of the other parameters, less what the linear ones explain.
 */
static void
project_derivatives (const Projection *self, GfPoint *point)
{
  gsize p = self->n_linear, n = self->objective.n, width = self->n_free + 1;
  g_autoptr (GfCholesky) factor = p > 0 ? factorise_linear (self, self->n_free) : NULL;
  g_autofree double *solved = g_new (double, p + 1);

  point->information = g_renew (double, point->information, n *n + 1);
  for (gsize a = 0; a < n; a++)
    {
      const double *row = self->sums + (p + a) * width;

      memcpy (solved, row, p * sizeof (double));
      if (p > 0)
        gf_cholesky_solve (factor, solved);
      for (gsize b = 0; b <= n; b++)
        *(b < n ? &point->information[a * n + b] : &point->gradient[a]) =
            row[p + b] - gf_products_dot (solved, self->sums + (p + b) * width, p);
      point->information[a * n + a] = fmax (point->information[a * n + a], SINGULAR * row[p + a]);
    }
}

/* Nothing but the value is worked out unless the information is wanted. */
static gboolean
evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  Projection *self = (Projection *) objective;
  guint m = want == GF_WANT_GRADIENT ? 0 : self->n_free;

  for (guint j = 0, a = self->n_linear; j < objective->n; j++, a++)
    self->values[self->order[a]] = gf_link_get_mean (self->problem->scales[self->order[a]],
                                                     point->parameters[j], &self->slopes[a]);
  point->value = -HUGE_VAL;
  if ((self->n_linear > 0 && !solve_linear (self)) || !sum_rows (self, m) || !self->in_range)
    return TRUE;
  point->value = -self->sums[m * (m + 2)] / 2;
  if (m > 0)
    project_derivatives (self, point);
  return TRUE;
}

static void
clear (GfObjective *objective)
{
  Projection *self = (Projection *) objective;

  g_free (self->order);
  g_free (self->values);
  g_free (self->slopes);
  g_free (self->room);
  g_free (self->columns);
  g_free (self->sums);
}

static Projection *
projection_new (const GfStartProblem *problem, const double *held)
{
  const GfTape *tape = problem->tape;
  gsize n = tape->n_parameters;
  g_autofree gboolean *linear = g_new0 (gboolean, n + 1);
  Projection *self = g_new (Projection, 1);

  *self = (Projection){
    .objective = { .n_observations = problem->n_rows,
                   .flags = GF_OBJECTIVE_UNSCALED,
                   .evaluate = evaluate,
                   .clear = clear },
    .problem = problem,
    .order = g_new (guint, n + 1),
    .values = g_memdup2 (held, n * sizeof (double)),
    .slopes = g_new (double, n + 1),
    .room = g_new (double, gf_tape_get_width (tape) * GF_STRIDE),
    .columns = g_new (double, 2 * (n + 1) * GF_STRIDE),
    .sums = g_new (double, (n + 1) * (n + 1)),
  };
  for (guint k = 0; k < n; k++)
    {
      linear[k] = isnan (held[k]) && problem->scales[k]->is_identity;
      linear[k] = linear[k] && gf_tape_is_linear (tape, linear);
      self->slopes[k] = 1;
      if (linear[k])
        self->order[self->n_linear++] = k;
    }
  self->n_free = self->n_linear;
  for (guint k = 0; k < n; k++)
    if (isnan (held[k]) && !linear[k])
      self->order[self->n_free++] = k;
  self->objective.n = self->n_free - self->n_linear;
  return self;
}

typedef struct
{
  Projection *projection;
  const double *held;
  GfSearchRange *ranges;
  gsl_rng *rng;
  double noise; /* In a sum of squares, from rounding. */

  double *best; /* The values, */
  double squares;
  gboolean is_proper; /* whether they keep the curve's conventions, */
  guint hits;         /* and how many fresh starts have led there. */
} Search;

static guint
get_parameter (const Search *self, guint j)
{
  return self->projection->order[self->projection->n_linear + j];
}

static double
to_working (const Search *self, guint j, double value)
{
  return self->projection->problem->scales[get_parameter (self, j)]->apply (value);
}

/* Tidies the projection's values, unless that would move one that is held. */
static gboolean
tidy (const Search *self)
{
  const GfStartProblem *problem = self->projection->problem;
  gsize size = problem->tape->n_parameters * sizeof (double);
  g_autofree double *tidied = g_memdup2 (self->projection->values, size);

  if (problem->named == NULL || problem->named->tidy == NULL)
    return TRUE;
  if (!problem->named->tidy (tidied, gsl_stats_min (problem->inputs[0], 1, problem->n_rows)))
    return FALSE;
  for (guint k = 0; k < problem->tape->n_parameters; k++)
    if (!isnan (self->held[k]) && tidied[k] != self->held[k])
      return FALSE;
  memcpy (self->projection->values, tidied, size);
  return TRUE;
}

static void
climb_from (Search *self, GfPoint *point, gboolean is_fresh, guint most_steps)
{
  GfObjective *objective = &self->projection->objective;
  double squares, margin;
  gboolean is_proper;

  if (objective->n > 0)
    gf_marquardt_climb (objective, point, 1e-7, most_steps);
  evaluate (objective, GF_WANT_GRADIENT, point);
  if (!isfinite (squares = -2 * point->value))
    return;
  margin = SAME_FIT * squares + self->noise;
  is_proper = tidy (self);

  /* A mirror image with a held plateau on the wrong side must be far better to be believed. */
  if (is_proper == self->is_proper ? squares < self->squares - margin
                                   : squares * (is_proper ? 0.1 : 10) < self->squares)
    {
      memcpy (self->best, self->projection->values,
              self->projection->problem->tape->n_parameters * sizeof (double));
      self->squares = squares;
      self->is_proper = is_proper;
      self->hits = is_fresh;
    }
  else if (fabs (squares - self->squares) <= margin)
    self->hits += is_fresh;
}

/* Climbs from the best of some draws. Parameters that have a value in @kept keep it. */
static void
try_draws (Search *self, const double *kept, guint n_draws, guint most_steps)
{
  GfObjective *objective = &self->projection->objective;
  g_auto (GfPoint) point = { NULL }, best = { NULL };
  guint n_drawn = 1;

  gf_point_init (&point, objective->n, NULL);
  gf_point_init (&best, objective->n, NULL);
  best.value = -HUGE_VAL;
  for (guint draw = 0; draw < n_draws && n_drawn > 0; draw++)
    {
      n_drawn = 0;
      for (guint j = 0; j < objective->n; j++)
        {
          guint k = get_parameter (self, j);
          gboolean is_drawn = kept == NULL || isnan (kept[k]);

          point.parameters[j] = to_working (
              self, j, is_drawn ? gf_search_range_draw (&self->ranges[k], self->rng) : kept[k]);
          n_drawn += is_drawn;
        }
      evaluate (objective, GF_WANT_GRADIENT, &point);
      if (point.value > best.value)
        {
          best.value = point.value;
          memcpy (best.parameters, point.parameters, objective->n * sizeof (double));
        }
    }
  if (isfinite (best.value))
    climb_from (self, &best, kept == NULL, most_steps);
}

/* Keeps most of the best fit and draws the rest again, as when one of several peaks is misplaced.
 */
static void
try_changes (Search *self, guint n_draws)
{
  gsize n = self->projection->objective.n;
  g_autofree double *kept =
      g_memdup2 (self->best, self->projection->problem->tape->n_parameters * sizeof (double));
  guint j = gsl_rng_uniform_int (self->rng, n);

  /* Parameters that are written side by side tend to act together. */
  kept[get_parameter (self, j)] = NAN;
  if (n > 2 && gsl_rng_uniform (self->rng) < 0.7)
    kept[get_parameter (self, (j + 1) % n)] = NAN;
  try_draws (self, kept, n_draws, MOST_STEPS);
}

static gboolean
has_period (const GfNamedCurve *named)
{
  for (guint k = 0; named != NULL && named->parameters[k].id != NULL; k++)
    if (named->parameters[k].role == GF_ROLE_PERIOD)
      return TRUE;
  return FALSE;
}

static gboolean
explore (Search *self, gboolean thorough, GfProgress *progress, GError **error)
{
  const GfStartProblem *problem = self->projection->problem;
  guint n = self->projection->objective.n;
  gboolean is_known = problem->named != NULL || !thorough;

  /* A wave has a lesser peak for every cycle that the data span. */
  guint n_draws = has_period (problem->named) ? 100 + 2 * problem->n_rows : is_known ? 10 * n : 30;
  guint least_rounds = is_known ? 2 * n : 6 * n * MIN (n, 3), least_hits = is_known ? 3 : 4;

  for (guint round = 0; round < 5 * least_rounds + 5; round++)
    {
      if (round >= least_rounds && (self->hits >= least_hits || n == 0))
        break;
      if (!gf_progress_check (progress, error))
        return FALSE;
      try_draws (self, NULL, n_draws, MOST_STEPS);
      if (n > 1 && isfinite (self->squares) && (!is_known || n > 2))
        try_changes (self, n_draws);
    }
  return TRUE;
}

gboolean
gf_start_problem_solve (const GfStartProblem *self, const double *held, const double *hints,
                        gboolean thorough, double *values, GfProgress *progress, GError **error)
{
  g_autoptr (GfObjective) projection = (GfObjective *) projection_new (self, held);
  g_autofree GfSearchRange *ranges = gf_search_ranges_new (self);
  g_autoptr (gsl_rng) rng = gf_random_new (SEED, 0);
  Search search = { (Projection *) projection, held, ranges, rng, .best = values,
                    .squares = HUGE_VAL };
  gboolean has_hints = projection->n == 0;

  for (gsize i = 0; i < self->n_rows; i++)
    search.noise += 1e-22 * self->weights[i] * self->y[i] * self->y[i];
  for (guint k = 0; k < self->tape->n_parameters; k++)
    has_hints |= !isnan (hints[k]);
  if (has_hints)
    try_draws (&search, hints, 100, MOST_STEPS_FROM_HINTS);
  if (!explore (&search, thorough, progress, error))
    return FALSE;
  if (isfinite (search.squares))
    return TRUE;
  g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("No values of the parameters were found for which the curve gives every "
                          "row a mean that the family allows. Look for the log of 0, a division by "
                          "0 or a held value that is out of range, or give a hint, as in “; start "
                          "a = 1”."));
  return FALSE;
}
