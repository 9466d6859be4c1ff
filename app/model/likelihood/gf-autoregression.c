/* Taking from each row what the one before foretells (Prais and Winsten 1954) leaves independent
 * rows, so one pass gives the cross-products [X e]' V⁻¹ [X e]. The likelihood is quadratic in the
 * coefficients; its derivatives by the few other parameters are taken by differences. */
#include "model/likelihood/gf-autoregression.h"

#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/maximise/gf-newton.h"

#include <glib/gi18n.h>

#define STEP 3e-4
#define TOLERANCE 1e-9
#define LONGEST_STEP 1.5
#define N_GUESSES 11
#define EXACT 1e-26
#define MOST_KEPT 4000000

typedef struct
{
  GfObjective objective;
  GfSerialLayout layout;
  const GfResponse *response;
  gboolean restricted;

  gsize p, q, at;             /* Coefficients, effects, and the place of rho's parameter. */
  GfDesign *design, *effects; /* In the series' order. */
  const GfDesign *spread;     /* Of log sigma, */
  gboolean has_one_spread;    /* which may be a constant. */
  double *origin, *residuals; /* Those of least squares, from which all is measured, */
  double unit;                /* and their standard deviation. */
  double log_sizes;           /* Summed over the rows that count. */
  double *shapes;             /* What each of its parameters adds to L, q x q. */
  double *nodes;              /* For even steps: the cross-products at rho = 1, 0 and -1. */
  gsize node_size;            /* Each has those of all the rows, then the sums of each group. */
} Autoregression;

/* At one step. */
typedef struct
{
  double sign, log_size;
  double left; /* 1 - rho² */
} Correlation;

/* The parameter runs along a sine, so that each end of its range is an ordinary maximum. Whole
 * steps take any rho, as tanh of this; others take a positive one, and this is the log of how far
 * it reaches. */
static void
get_range (const GfSeries *series, double *middle, double *half)
{
  double most = log (200 * fmax (series->span, 100)), least = log (series->least / 20);

  *middle = series->is_whole ? 0 : (most + least) / 2;
  *half = series->is_whole ? most / 2 : (most - least) / 2;
}

static Correlation
find_correlation (const Autoregression *self, const double *parameters)
{
  double middle, half, z, log_size;

  get_range (self->layout.series, &middle, &half);
  z = middle + half * sin (parameters[self->at] / half);
  log_size = self->layout.series->is_whole ? log1p (-2 / (exp (2 * fabs (z)) + 1)) : -exp (-z);
  return (Correlation){ self->layout.series->is_whole && z < 0 ? -1 : 1, log_size,
                        -expm1 (2 * log_size) };
}

static double
raise_to (const Correlation *rho, double gap)
{
  return (rho->sign < 0 && fmod (gap, 2) == 1 ? -1 : 1) * exp (gap * rho->log_size);
}

double
gf_autoregression_get_correlation (const GfObjective *self, const double *parameters, double gap)
{
  Correlation rho = find_correlation ((const Autoregression *) self, parameters);

  return raise_to (&rho, gap);
}

gboolean
gf_autoregression_is_at_limit (const GfObjective *objective, const double *parameters)
{
  const Autoregression *self = (const Autoregression *) objective;

  return find_correlation (self, parameters).left * fmax (self->layout.series->span, 100) < 0.03;
}

void
gf_autoregression_get_factor (const GfObjective *objective, const double *parameters, double *out)
{
  const Autoregression *self = (const Autoregression *) objective;
  gsize size = self->q * self->q;

  memset (out, 0, size * sizeof *out);
  for (gsize k = self->at + 1; k < objective->n; k++)
    for (gsize j = 0; j < size; j++)
      out[j] += self->unit * parameters[k] * self->shapes[(k - self->at - 1) * size + j];
}

typedef struct
{
  Correlation rho;
  double scale;             /* Of every row. At 1, each has the variance 1 - rho². */
  const double *log_sigmas; /* NULL for 0. */
  GfWhitenedFunc visit;
  gpointer data;
  const double *shift;    /* NULL, or what turns a row into its residual. */
  double log_determinant; /* Out: of the rows' covariance. */
} Walk;

static gboolean
walk_rows (Autoregression *self, Walk *walk)
{
  const GfSeries *series = self->layout.series;
  gsize p = self->p, q = self->q, width = p + 1 + q, next = 0;
  g_autofree double *x = g_new0 (double, (GF_BLOCK + 2) * width);
  double *z = x + GF_BLOCK * p, *before = x + GF_BLOCK * width, *out = before + width;
  double time = -HUGE_VAL, last_gap = NAN, r = 0, factor = 1, log_left = 0;

  for (gsize k = 0; k < series->n_rows; k++)
    {
      gsize i = series->order[k], at = k % GF_BLOCK;
      double log_sigma = walk->log_sigmas != NULL ? walk->log_sigmas[i] : 0, size = walk->scale;

      if (at == 0)
        gf_design_get_rows (self->design, k, MIN (GF_BLOCK, series->n_rows - k), x);
      if (at == 0 && q > 0)
        gf_design_get_rows (self->effects, k, MIN (GF_BLOCK, series->n_rows - k), z);
      if (k == series->starts[next])
        {
          time = -HUGE_VAL;
          next++;
        }
      if (gf_response_get_freq (self->response, i) == 0)
        continue;
      if (series->times[k] - time != last_gap)
        {
          last_gap = series->times[k] - time;
          r = isinf (last_gap) ? 0 : raise_to (&walk->rho, last_gap);
          log_left = isinf (last_gap) ? 0 : log (-expm1 (2 * last_gap * walk->rho.log_size));
          factor = last_gap == 1 ? 1 : sqrt (walk->rho.left * exp (-log_left));
        }
      if (log_sigma != 0 || self->response->sizes != NULL)
        size *= exp (-log_sigma) * sqrt (gf_response_get_size (self->response, i));
      for (gsize j = 0; j < width; j++)
        {
          double value = j < p    ? x[at * p + j]
                         : j == p ? self->residuals[i]
                                  : z[at * q + j - p - 1];

          out[j] = factor * (size * value - r * before[j]);
          before[j] = size * value;
        }
      time = series->times[k];
      walk->log_determinant += log_left + 2 * log_sigma;
      walk->visit (
          &(GfWhitenedRow){ i, r, out,
                            walk->shift != NULL ? gf_products_dot (walk->shift, out, p + 1) : 0 },
          walk->data);
    }
  gf_progress_spend (self->objective.progress, 1);
  return gf_progress_check (self->objective.progress, self->objective.error);
}

static gboolean
walk_at (Autoregression *self, const double *parameters, Walk *walk)
{
  g_autofree double *log_sigmas = NULL;
  double log_sigma = self->has_one_spread ? parameters[self->p] / self->spread->unit[0] : 0;
  const double *offset = gf_design_get_offset (self->spread);

  if (!self->has_one_spread
      && !(log_sigmas = gf_design_apply (self->spread, parameters + self->p,
                                         self->objective.progress, self->objective.error)))
    return FALSE;
  for (gsize i = 0; log_sigmas != NULL && offset != NULL && i < self->response->n_rows; i++)
    log_sigmas[i] += offset[i];
  walk->rho = find_correlation (self, parameters);
  walk->scale = exp (-log_sigma) / sqrt (walk->rho.left);
  walk->log_sigmas = log_sigmas;
  walk->log_determinant = 2 * self->response->n * log_sigma - self->log_sizes;
  return walk_rows (self, walk);
}

/* The combination of [X e] that is the residual at these parameters. */
static void
find_shift (const Autoregression *self, const double *parameters, double *out)
{
  for (gsize j = 0; j < self->p; j++)
    out[j] = self->origin[j] - parameters[j];
  out[self->p] = 1;
}

gboolean
gf_autoregression_walk (GfObjective *objective, const double *parameters, GfWhitenedFunc visit,
                        gpointer data)
{
  Autoregression *self = (Autoregression *) objective;
  g_autofree double *shift = g_new (double, self->p + 1);

  find_shift (self, parameters, shift);
  return walk_at (self, parameters, &(Walk){ .visit = visit, .data = data, .shift = shift });
}

/* The cross-products, as they are summed. */
typedef struct
{
  const Autoregression *self;
  double *gram, log_determinant;
  double *panel; /* Rows that wait to be added. */
  gsize n_waiting;

  guint32 group;
  double *factor, *sums, *room; /* L; the group's Z' [X e Z]; and as much again. */
  double *kept;                 /* NULL, or where to copy each group's sums. */
} Sums;

static void
add_panel (Sums *sums)
{
  gsize width = sums->self->p + 1, n = (sums->n_waiting + GF_LANES - 1) / GF_LANES * GF_LANES;

  for (gsize j = 0; j < width; j++)
    memset (sums->panel + j * GF_STRIDE + sums->n_waiting, 0,
            (n - sums->n_waiting) * sizeof (double));
  if (n > 0)
    gf_products_cross (sums->panel, width, sums->panel, width, n, TRUE, sums->gram, width, NULL);
  sums->n_waiting = 0;
}

/* Integrates out a group's effects, one after another: eliminates them from L' Z' [X e Z L] + I. */
static void
close_group (Sums *sums)
{
  gsize first = sums->self->p + 1, q = sums->self->q, width = first + q;
  double *u = sums->sums, *t = sums->room;

  if (sums->kept != NULL)
    sums->kept = (double *) memcpy (sums->kept, u, q * width * sizeof *u) + q * width;
  for (gsize a = 0; a < q; a++)
    for (gsize j = 0; j < width; j++)
      {
        t[a * width + j] = 0;
        for (gsize b = 0; b < q; b++)
          t[a * width + j] += sums->factor[b * q + a] * u[b * width + j];
      }
  memcpy (u, t, q * width * sizeof *u);
  for (gsize a = 0; a < q; a++)
    for (gsize c = 0; c < q; c++)
      {
        t[a * width + first + c] = a == c;
        for (gsize b = 0; b < q; b++)
          t[a * width + first + c] += u[a * width + first + b] * sums->factor[b * q + c];
      }

  for (gsize a = 0; a < q; a++)
    {
      const double *row = t + a * width;
      double pivot = row[first + a];

      sums->log_determinant += log (pivot);
      for (gsize j = 0; j < first; j++)
        {
          double share = row[j] / pivot;

          for (gsize k = 0; k <= j; k++)
            sums->gram[j * first + k] -= share * row[k];
        }
      for (gsize b = a + 1; b < q; b++)
        for (gsize j = 0; j < width; j++)
          t[b * width + j] -= row[first + b] / pivot * row[j];
    }
  memset (u, 0, q * width * sizeof *u);
}

static void
add_row (const GfWhitenedRow *row, gpointer data)
{
  Sums *sums = data;
  gsize first = sums->self->p + 1, q = sums->self->q, width = first + q;

  for (gsize j = 0; j < first; j++)
    sums->panel[j * GF_STRIDE + sums->n_waiting] = row->x[j];
  if (++sums->n_waiting == GF_BLOCK)
    add_panel (sums);
  if (q > 0 && sums->self->layout.of_row[row->position] != sums->group)
    {
      close_group (sums);
      sums->group = sums->self->layout.of_row[row->position];
    }
  for (gsize a = 0; a < q; a++)
    for (gsize j = 0; j < width; j++)
      sums->sums[a * width + j] += row->x[first + a] * row->x[j];
}

static void
mirror (double *gram, gsize n)
{
  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k < j; k++)
      gram[k * n + j] = gram[j * n + k];
}

/* At the @parameters; or if those are NULL, at this correlation with a sigma of 1. */
static gboolean
sum_rows (Autoregression *self, const double *parameters, Correlation rho, double *gram,
          double *kept, double *log_determinant)
{
  gsize first = self->p + 1, q = self->q;
  g_autofree double *panel = g_new (double, first *GF_STRIDE);
  g_autofree double *room = g_new0 (double, q *q + 2 * q * (first + q) + 1);
  Sums sums = { self, gram, 0, panel, 0, 0, room, room + q * q, room + q * (first + 2 * q), kept };
  Walk walk = { rho, 1, NULL, add_row, &sums };

  memset (gram, 0, first * first * sizeof *gram);
  if (parameters != NULL)
    gf_autoregression_get_factor (&self->objective, parameters, sums.factor);
  if (parameters != NULL ? !walk_at (self, parameters, &walk) : !walk_rows (self, &walk))
    return FALSE;
  add_panel (&sums);
  close_group (&sums);
  mirror (gram, first);
  *log_determinant = walk.log_determinant + sums.log_determinant;
  return TRUE;
}

static void
blend_nodes (const Autoregression *self, gsize first, gsize n, const double weights[3], double *out)
{
  const double *nodes = self->nodes + first;

  for (gsize j = 0; j < n; j++)
    out[j] = weights[0] * nodes[j] + weights[1] * nodes[self->node_size + j]
             + weights[2] * nodes[2 * self->node_size + j];
}

/* With even steps, 1 - rho² times the cross-products is a parabola in rho, so three passes serve
 * for all. It is expanded about 1, where the intercept's column vanishes. */
static gboolean
find_products (Autoregression *self, const double *parameters, double *gram,
               double *log_determinant)
{
  const GfSeries *series = self->layout.series;
  gsize size = (self->p + 1) * (self->p + 1), q = self->q, width = q * (self->p + 1 + q);
  Correlation rho = find_correlation (self, parameters);
  double u = 1 - raise_to (&rho, 1), log_sigma = parameters[self->p] / self->spread->unit[0];
  double scale = exp (-2 * log_sigma) / rho.left;
  double weights[] = { scale * (u - 1) * (u - 2) / 2, scale * u * (2 - u),
                       scale * u * (u - 1) / 2 };
  g_autofree double *room = NULL;
  Sums sums;

  if (self->nodes == NULL)
    return sum_rows (self, parameters, rho, gram, NULL, log_determinant);
  blend_nodes (self, 0, size, weights, gram);
  room = g_new (double, q *q + 2 * width + 1);
  sums = (Sums){ self, gram, .factor = room, .sums = room + q * q, .room = room + q * q + width };
  gf_autoregression_get_factor (&self->objective, parameters, sums.factor);
  for (gsize at = size; at < self->node_size; at += width)
    {
      blend_nodes (self, at, width, weights, sums.sums);
      close_group (&sums);
    }
  mirror (gram, self->p + 1);
  *log_determinant = (double) (series->n_rows - series->n_series) * log (rho.left)
                     + 2 * self->response->n * log_sigma - self->log_sizes + sums.log_determinant;
  return TRUE;
}

static GfCholesky *
factorise (const Autoregression *self, const double *gram)
{
  g_autofree double *block = gf_matrix_dup_block (gram, self->p + 1, 0, self->p);

  return gf_cholesky_new (block, self->p, GF_SINGULAR);
}

double *
gf_autoregression_invert (GfObjective *objective, const double *parameters)
{
  Autoregression *self = (Autoregression *) objective;
  g_autofree double *gram = g_new0 (double, (self->p + 1) * (self->p + 1));
  g_autoptr (GfCholesky) factor = NULL;
  double log_determinant;

  if (!find_products (self, parameters, gram, &log_determinant))
    return NULL;
  factor = factorise (self, gram);
  return gf_cholesky_invert (factor);
}

/* The value, and the gradient by the coefficients, which has room for one more. Parameters @j and
 * @k are first moved by @move each, unless they are 0. */
static gboolean
evaluate_near (Autoregression *self, const double *parameters, gsize j, gsize k, double move,
               double *gram, double *value, double *gradient)
{
  g_autofree double *moved = g_memdup2 (parameters, self->objective.n * sizeof (double));
  double log_determinant;

  moved[j] += j > 0 ? move : 0;
  moved[k] += k > 0 ? move : 0;
  if (!find_products (self, moved, gram, &log_determinant))
    return FALSE;
  find_shift (self, parameters, moved);
  gf_matrix_apply (gram, self->p + 1, self->p + 1, moved, gradient);
  *value = -(log_determinant + gf_products_dot (gradient, moved, self->p + 1)) / 2;
  if (self->restricted)
    {
      g_autoptr (GfCholesky) factor = factorise (self, gram);

      *value -= gf_cholesky_get_log_determinant (factor) / 2;
    }
  return TRUE;
}

gboolean
gf_autoregression_get_value (GfObjective *objective, const double *parameters, double *value)
{
  Autoregression *self = (Autoregression *) objective;
  gsize width = self->p + 1;
  g_autofree double *gram = g_new0 (double, width *(width + 1));

  return evaluate_near (self, parameters, 0, 0, 0, gram, value, gram + width * width);
}

static gboolean
evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  Autoregression *self = (Autoregression *) objective;
  gsize n = objective->n, p = self->p;
  g_autofree double *gram = g_new0 (double, (p + 1) * (p + 3));
  g_autofree double *information = g_new0 (double, n *n);
  double *ahead = gram + (p + 1) * (p + 1), *behind = ahead + p + 1, up, down;

  if (!evaluate_near (self, point->parameters, 0, 0, 0, gram, &point->value, point->gradient))
    return FALSE;
  for (gsize j = 0; j < p; j++)
    memcpy (information + j * n, gram + j * (p + 1), p * sizeof (double));
  for (gsize j = p; j < n; j++)
    for (gsize k = j; k >= (want == GF_WANT_GRADIENT ? j : p); k--)
      {
        double bend;

        if (!evaluate_near (self, point->parameters, j, k < j ? k : 0, STEP, gram, &up, ahead)
            || !evaluate_near (self, point->parameters, j, k < j ? k : 0, -STEP, gram, &down,
                               behind))
          return FALSE;
        bend = (2 * point->value - up - down) / (STEP * STEP);
        information[j * n + k] = information[k * n + j] =
            k == j ? bend : (bend - information[j * n + j] - information[k * n + k]) / 2;
        if (k == j)
          point->gradient[j] = (up - down) / (2 * STEP);
        for (gsize c = 0; k == j && c < p; c++)
          information[j * n + c] = information[c * n + j] = (behind[c] - ahead[c]) / (2 * STEP);
      }
  if (!isfinite (point->value))
    point->value = -HUGE_VAL;

  /* Going through the groups for all those differences is about as much work as a pass. */
  gf_progress_spend (objective->progress, self->q > 0 ? (guint) (n - p) : 0);
  if (!gf_progress_check (objective->progress, objective->error))
    return FALSE;
  if (want != GF_WANT_GRADIENT)
    {
      g_free (point->information);
      point->information = g_steal_pointer (&information);
    }
  return TRUE;
}

/* The best of a few correlations, each with its best coefficients and scale. */
static void
guess (GfObjective *objective, double *parameters)
{
  Autoregression *self = (Autoregression *) objective;
  gsize n = objective->n, p = self->p;
  g_autofree double *gram = g_new0 (double, (p + 1) * (p + 1)), *trial = g_new (double, n);
  double df = self->response->n - (self->restricted ? (double) p : 0), best = -HUGE_VAL, middle,
         half;

  get_range (self->layout.series, &middle, &half);
  for (int g = 0; g < N_GUESSES; g++)
    {
      g_autoptr (GfCholesky) factor = NULL;
      double log_determinant, scale, value;

      for (gsize j = p; j < n; j++)
        trial[j] = j < self->at ? log (self->unit) * self->spread->unit[j - p]
                                : 0.5 * (j <= self->at + self->q);
      trial[self->at] = half * asin (0.8 * (2.0 * g / (N_GUESSES - 1) - 1));
      if (!find_products (self, trial, gram, &log_determinant))
        {
          g_clear_error (objective->error); /* The first step meets it again. */
          return;
        }
      factor = factorise (self, gram);
      memcpy (trial, gram + p * (p + 1), p * sizeof (double));
      scale = (gram[p * (p + 1) + p] - gf_cholesky_solve (factor, trial)) / df;
      value = -df * log (scale) - log_determinant
              - (self->restricted ? gf_cholesky_get_log_determinant (factor) : 0);
      for (gsize j = 0; j < n && value > best; j++)
        parameters[j] = j < p          ? self->origin[j] + trial[j]
                        : j < self->at ? trial[j] + log (scale) / 2 * self->spread->unit[j - p]
                                       : trial[j] * (j > self->at ? sqrt (scale) : 1);
      best = fmax (best, value);
    }
}

static double
limit_step (GfObjective *objective, const double *step)
{
  double longest = LONGEST_STEP;

  for (gsize j = ((Autoregression *) objective)->p; j < objective->n; j++)
    longest = fmax (longest, fabs (step[j]));
  return LONGEST_STEP / longest;
}

/* Differences cannot reach the usual tolerance. */
static GfClimb
search (GfObjective *objective, GfMaximum *maximum, gboolean is_warm)
{
  return gf_newton_climb (objective, &maximum->point, TOLERANCE, NULL);
}

static void
clear (GfObjective *objective)
{
  Autoregression *self = (Autoregression *) objective;

  g_clear_pointer (&self->design, gf_design_unref);
  g_clear_pointer (&self->effects, gf_design_unref);
  g_free (self->origin);
  g_free (self->residuals);
  g_free (self->shapes);
  g_free (self->nodes);
}

/* On all the rows, counted or not, so that a refit's parameters have the same units. */
static gboolean
fit_least_squares (Autoregression *self, const GfDesign *design)
{
  GfProgress *progress = self->objective.progress;
  GError **error = self->objective.error;
  const GfResponse *response = self->response;
  const double *offset = gf_design_get_offset (design);
  g_autofree double *gram = gf_design_gram (design, NULL, progress, error), *fitted = NULL;
  g_autoptr (GfCholesky) factor = NULL;
  double squares = 0, size = 0;

  if (gram == NULL || !(self->residuals = gf_memory_new (double, response->n_rows, error)))
    return FALSE;
  for (gsize i = 0; i < response->n_rows; i++)
    self->residuals[i] = response->y[i] - (offset != NULL ? offset[i] : 0);
  if (!(self->origin = gf_design_cross (design, NULL, (const double *[]){ self->residuals }, 1,
                                        progress, error)))
    return FALSE;
  factor = gf_cholesky_new (gram, self->p, GF_SINGULAR);
  gf_cholesky_solve (factor, self->origin);
  if (!(fitted = gf_design_apply (design, self->origin, progress, error)))
    return FALSE;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      double weight = gf_response_get_size (response, i);

      self->log_sizes += weight != 1 && gf_response_get_freq (response, i) > 0 ? log (weight) : 0;
      size += weight * self->residuals[i] * self->residuals[i];
      self->residuals[i] -= fitted[i];
      squares += weight * self->residuals[i] * self->residuals[i];
    }
  self->unit = sqrt (squares / (double) response->n_rows);
  if (squares > EXACT * size)
    return TRUE;
  g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("The model passes through every point, so it has no errors that could be "
                          "correlated."));
  return FALSE;
}

/* The diagonal of L comes first. Uncorrelated effects are so as they are named, so each has the
 * column of the basis's inverse that leads to it. */
static guint
make_shapes (Autoregression *self)
{
  gsize q = self->q, count = q;
  const GfDesign *effects = self->layout.effects;
  g_autofree double *gram = g_new0 (double, q *q + 1);
  g_autoptr (GfCholesky) factor = NULL;

  self->shapes = g_new0 (double, q *q *q *q + 1);
  for (gsize a = 0; self->layout.correlated && a < q; a++)
    for (gsize b = 0; b <= a; b++)
      self->shapes[(a == b ? a : count++) * q * q + a * q + b] = 1;
  if (self->layout.correlated || q == 0)
    return count;

  for (gsize j = 0; j < q * q * q; j++)
    gram[j % (q * q)] += effects->basis[effects->sources[j / (q * q)] * q + j / q % q]
                         * effects->basis[effects->sources[j / (q * q)] * q + j % q];
  factor = gf_cholesky_new (gram, q, 0);
  for (gsize a = 0; a < q; a++)
    {
      memcpy (gram, effects->basis + effects->sources[a] * q, q * sizeof (double));
      gf_cholesky_solve (factor, gram);
      for (gsize b = 0; b < q; b++)
        self->shapes[a * q * q + b * q + a] = gram[b] / sqrt (gf_products_dot (gram, gram, q));
    }
  return count;
}

static gboolean
make_nodes (Autoregression *self)
{
  const Correlation nodes[] = { { 1, 0, 0 }, { 1, -HUGE_VAL, 1 }, { -1, 0, 0 } };
  gsize size = (self->p + 1) * (self->p + 1);
  double unused;

  self->node_size = size + self->layout.n_groups * self->q * (self->p + 1 + self->q);
  if (!self->layout.series->is_even || self->response->freq != NULL || !self->has_one_spread
      || self->node_size > size + MOST_KEPT)
    return TRUE;
  if (!(self->nodes =
            gf_memory_new (double, G_N_ELEMENTS (nodes) * self->node_size, self->objective.error)))
    return FALSE;
  for (gsize k = 0; k < G_N_ELEMENTS (nodes); k++)
    {
      double *node = self->nodes + k * self->node_size;

      if (!sum_rows (self, NULL, nodes[k], node, node + size, &unused))
        return FALSE;
    }
  return TRUE;
}

GfObjective *
gf_autoregression_new (GfLikelihood *rows, const GfSerialLayout *layout, gboolean restricted)
{
  Autoregression *self = g_new0 (Autoregression, 1);
  g_autoptr (GfObjective) objective = &self->objective;
  const GfDesign *design = rows->designs[GF_PART_MEAN];

  gf_objective_init_on (objective, &rows->objective);
  objective->evaluate = evaluate;
  objective->search = search;
  objective->guess = guess;
  objective->limit_step = limit_step;
  objective->clear = clear;
  self->layout = *layout;
  self->response = rows->response;
  self->restricted = restricted;
  self->p = design->rank;
  self->q = layout->effects != NULL ? layout->effects->rank : 0;
  self->spread = rows->designs[GF_PART_DISPERSION];
  self->has_one_spread = self->spread->rank == 1 && self->spread->spans_constant
                         && gf_design_get_offset (self->spread) == NULL;
  self->at = gf_objective_add_block (objective, "rho", 1);
  gf_objective_add_block (objective, "random", make_shapes (self));

  if (!(self->design = gf_design_new_permuted (design, layout->series->order, objective->error))
      || (self->q > 0
          && !(self->effects = gf_design_new_permuted (layout->effects, layout->series->order,
                                                       objective->error)))
      || !fit_least_squares (self, design) || !make_nodes (self))
    return NULL;
  return g_steal_pointer (&objective);
}
