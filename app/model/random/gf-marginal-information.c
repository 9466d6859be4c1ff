/* The information that the climb steps by: the average of the observed and the expected (Gilmour,
 * Thompson and Cullis 1995), which needs no traces. Each parameter has a column v over the rows:
 * its own for a coefficient, and dV V⁻¹ times the residuals for a variance. The information is then
 * v' V⁻¹ v, halved for the variances. Near the top, the latest steps correct it. */
#include "base/gf-memory.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/random/gf-marginal-private.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_eigen.h>

#define ROWS_AT_ONCE ((gsize) 2 * GF_BLOCK)
#define STEP 1e-6

/* Squared lengths of a step, in standard errors, between which it tells of the curvature here. */
#define SHORTEST_SECANT 1e-13
#define LONGEST_SECANT 4

/* In standard errors. An exact gradient has less noise, and can take a shorter one. */
#define DIFFERENCE 1e-3
#define EXACT_DIFFERENCE 1e-5

double *
gf_marginal_differentiate_rows (GfMarginal *self, gboolean of_weights)
{
  gsize n_rows = self->groupings->n_rows, n = self->objective.base->n;
  gsize p = self->objective.blocks[0].size;
  g_autofree double *columns = gf_memory_new (double, (n - p) * n_rows + 1, self->objective.error);
  const double *centre = of_weights ? self->weight : self->score;
  g_auto (GfPoint) moved = { NULL };

  gf_point_init (&moved, n, self->rows.parameters);
  for (gsize j = p; columns != NULL && j < n; j++)
    {
      double *column = columns + (j - p) * n_rows;
      GfRowAccess access = { .shift = self->shift, .is_probe = TRUE };

      *(of_weights ? &access.weight : &access.score) = column;
      moved.parameters[j] += STEP;
      if (!gf_marginal_pass (self, GF_WANT_GRADIENT, &access, &moved))
        return NULL;
      moved.parameters[j] = self->rows.parameters[j];
      for (gsize i = 0; i < n_rows; i++)
        column[i] = (centre[i] - column[i]) / STEP;
    }
  return g_steal_pointer (&columns);
}

typedef struct
{
  GfMarginal *self;
  gsize first_variance;
  double *others;                   /* W v for the rows' parameters beyond the mean's. */
  double *totals;                   /* Z' times the scores. */
  double *x, *weighted, *variances; /* For some rows: X; W v; and v for the variances. */
  double *cross;                    /* A' W v */
} Columns;

static void
add_rows (const Columns *columns, gsize first, gsize count)
{
  GfMarginal *self = columns->self;
  const GfGroupings *groupings = self->groupings;
  const GfFactorCell *cells = (GfFactorCell *) (gpointer) groupings->cells->data;
  gsize width = groupings->width, n = self->objective.n, n_base = self->objective.base->n;
  gsize p = self->objective.blocks[0].size, from = columns->first_variance;

  gf_design_get_rows (self->design, first, count, columns->x);
  for (gsize k = 0, i = first; k < count; k++, i++)
    {
      const guint32 *places = groupings->places + i * width;
      const double *z = groupings->z + i * width;
      const double *row = gf_blocked_get_rows (self->blocked) + i * width;
      double *restrict weighted = columns->weighted + k * n, weight = self->weight[i];
      double *restrict variances = columns->variances + k * (n - from);

      for (gsize j = 0; j < p; j++)
        weighted[j] = weight * columns->x[k * p + j];
      for (gsize j = p; j < n_base; j++)
        weighted[j] = columns->others[(j - p) * groupings->n_rows + i];
      for (gsize j = from; j < n_base; j++)
        variances[j - from] = weight > 0 ? weighted[j] / weight : 0;
      for (gsize j = n_base; j < n; j++)
        {
          GfFactorCell cell = cells[j - n_base];

          variances[j - from] = z[cell.row] * self->modes[places[cell.column]]
                                + row[cell.column] * columns->totals[places[cell.row]];
          weighted[j] = weight * variances[j - from];
        }
      for (gsize b = 0; b < width; b++)
        {
          double *restrict cross = columns->cross + places[b] * n;

          for (gsize j = 0; j < n; j++)
            cross[j] += row[b] * weighted[j];
        }
    }
  cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, (int) (n - from), (int) (n - from),
               (int) count, 1, columns->variances, (int) (n - from), columns->weighted + from,
               (int) n, 1, self->information + from * n + from, (int) n);
}

gboolean
gf_marginal_find_information (GfMarginal *self)
{
  const GfGroupings *groupings = self->groupings;
  gsize n = self->objective.n, n_base = self->objective.base->n, q = groupings->n_effects;
  gsize from = gf_marginal_is_exact (self) ? self->objective.blocks[0].size : n_base;
  g_autofree double *others = gf_marginal_differentiate_rows (self, FALSE);
  g_autofree double *totals =
      others != NULL ? gf_memory_new (double, (n + 1) * q, self->objective.error) : NULL;
  g_autofree double *room = g_new (double, 3 * ROWS_AT_ONCE * n);
  double *information = self->information, *cross;

  if (totals == NULL)
    return FALSE;
  cross = (double *) memset (totals, 0, (n + 1) * q * sizeof (double)) + q;
  for (gsize i = 0, at = 0; i < groupings->n_rows; i++)
    for (gsize b = 0; b < groupings->width; b++, at++)
      totals[groupings->places[at]] += groupings->z[at] * self->score[i];
  memset (information, 0, n * n * sizeof (double));
  for (gsize a = 0; a < from; a++)
    memcpy (information + a * n, self->rows.information + a * n_base, from * sizeof (double));
  for (gsize first = 0; first < groupings->n_rows; first += ROWS_AT_ONCE)
    add_rows (&(Columns){ self, from, others, totals, room, room + ROWS_AT_ONCE * n,
                          room + 2 * ROWS_AT_ONCE * n, cross },
              first, MIN (ROWS_AT_ONCE, groupings->n_rows - first));

  gf_blocked_solve (self->blocked, memcpy (self->fixed, cross, n * q * sizeof (double)), n);
  cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, (int) n, (int) n, (int) q, -1, cross,
               (int) n, self->fixed, (int) n, 1, information, (int) n);
  for (gsize a = 0; a < n; a++)
    for (gsize b = 0; b <= a; b++)
      information[b * n + a] = information[a * n + b] *= a < from ? 1 : b < from ? 0 : 0.5;
  return TRUE;
}

/* Replaces a symmetric matrix by the one with the sizes of its eigenvalues. */
static void
make_positive (double *matrix, gsize n)
{
  g_autofree double *room = g_new (double, (n + 1) * n);
  gsl_matrix_view given = gsl_matrix_view_array (matrix, n, n);
  gsl_matrix_view vectors = gsl_matrix_view_array (room + n, n, n);
  gsl_vector_view values = gsl_vector_view_array (room, n);
  gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc (n);

  gsl_eigen_symmv (&given.matrix, &values.vector, &vectors.matrix, workspace);
  gsl_eigen_symmv_free (workspace);
  gsl_matrix_set_zero (&given.matrix);
  for (gsize k = 0; k < n; k++)
    cblas_dger (CblasRowMajor, (int) n, (int) n, fabs (room[k]), room + n + k, (int) n,
                room + n + k, (int) n, matrix, (int) n);
}

/* The pull on a term's Λ is 2 G Λ, where G is the slope by its covariance, and -2 G is curvature
 * along each column of Λ. At an inner maximum G is 0. On the boundary it is all the curvature that
 * there is, and brings the climb there in a few steps. */
static void
add_squaring (GfMarginal *self, const GfGroupingTerm *term, const double *factor)
{
  const GfFactorCell *cells = (GfFactorCell *) (gpointer) self->groupings->cells->data;
  gsize size = term->size, width = self->groupings->width, n = self->objective.n;
  gsize first = self->objective.base->n, corner = term->column * (width + 1);
  g_autofree double *slopes = g_new0 (double, size *size);

  for (gsize b = size; b-- > 0;)
    for (gsize a = 0; a < size; a++)
      {
        double left = self->pull[corner + a * width + b];

        for (gsize c = b + 1; c < size; c++)
          left -= slopes[a * size + c] * factor[corner + c * width + b];
        left = a > b ? slopes[b * size + a] : left / factor[corner + b * width + b];
        slopes[a * size + b] = isfinite (left) && (term->correlated || a == b) ? left : 0;
      }
  make_positive (slopes, size);
  for (gsize j = 0; j < n - first; j++)
    for (gsize k = 0; k < n - first; k++)
      if (cells[j].column == cells[k].column && cells[j].column - term->column < size)
        self->information[(first + j) * n + first + k] +=
            slopes[(cells[j].row - term->column) * size + cells[k].row - term->column];
}

/* Keeps the step that led to @point, if it is short. One that is long in the parameters but not in
 * standard errors is on its way to infinity, and only plain steps can prove that. */
static void
remember_step (GfMarginal *self, const GfPoint *point)
{
  gsize n = self->objective.n;
  double *step = self->secants, length = HUGE_VAL;
  gboolean is_short = self->has_last;

  memmove (step + 2 * n, step, 2 * n * (GF_MOST_SECANTS - 1) * sizeof (double));
  for (gsize j = 0; self->has_last && j < n; j++)
    {
      step[j] = point->parameters[j] - self->last[j];
      step[n + j] = self->last[n + j] - point->gradient[j];
      is_short &=
          gf_marginal_is_exact (self) || j >= self->objective.base->n || fabs (step[j]) < 0.5;
    }
  if (is_short)
    length = gf_matrix_form (self->information, n, n, step, step);
  self->n_secants = length < LONGEST_SECANT ? MIN (self->n_secants + 1, GF_MOST_SECANTS) : 0;
  memcpy (self->last, point->parameters, n * sizeof (double));
  memcpy (self->last + n, point->gradient, n * sizeof (double));
  self->has_last = TRUE;
}

/* The update of Broyden, Fletcher, Goldfarb and Shanno. */
static void
apply_secant (double *information, int n, const double *step, const double *fall)
{
  g_autofree double *foreseen = g_new (double, n);
  double length, found = gf_products_dot (step, fall, n);

  gf_matrix_apply (information, n, n, step, foreseen);
  length = gf_products_dot (step, foreseen, n);
  if (!(length > SHORTEST_SECANT && found > length / 20))
    return;
  cblas_dger (CblasRowMajor, n, n, -1 / length, foreseen, 1, foreseen, 1, information, n);
  cblas_dger (CblasRowMajor, n, n, 1 / found, fall, 1, fall, 1, information, n);
}

void
gf_marginal_finish_information (GfMarginal *self, GfPoint *point)
{
  gsize n = self->objective.n;
  g_autofree double *factor =
      gf_groupings_make_factor (self->groupings, point->parameters + self->objective.base->n);
  gboolean is_valid = isfinite (point->value);

  for (guint t = 0; is_valid && t < self->groupings->terms->len; t++)
    add_squaring (self, &g_array_index (self->groupings->terms, GfGroupingTerm, t), factor);
  g_free (point->information);
  point->information = g_memdup2 (self->information, n * n * sizeof (double));
  if (!is_valid)
    return;
  remember_step (self, point);
  for (gsize k = self->n_secants; k-- > 0;)
    apply_secant (point->information, (int) n, self->secants + 2 * n * k,
                  self->secants + 2 * n * k + n);
}

gboolean
gf_marginal_differentiate (GfObjective *objective, GfPoint *point, guint first)
{
  GfMarginal *self = (GfMarginal *) objective;
  gsize n = objective->n;
  g_autofree double *average = g_memdup2 (self->information, n * n * sizeof (double));
  g_autofree double *centre = g_memdup2 (self->last, 2 * n * sizeof (double));
  g_auto (GfPoint) moved = { NULL };
  double *observed = memcpy (point->information, average, n * n * sizeof (double));

  gf_point_init (&moved, n, centre);
  for (gsize j = first; j < n; j++)
    {
      double error = 1 / sqrt (fabs (average[j * n + j]));
      double step = gf_marginal_is_exact (self)
                        ? EXACT_DIFFERENCE * error
                        : DIFFERENCE * MIN (error, MAX (fabs (centre[j]), 1));

      moved.parameters[j] += step = isfinite (step) ? step : STEP;
      if (!gf_objective_evaluate (objective, GF_WANT_GRADIENT, &moved))
        return FALSE;
      moved.parameters[j] = centre[j];

      /* Where two differences give the same element, it is their mean. */
      for (gsize k = 0; k < n && isfinite (moved.value); k++)
        {
          double fall = (centre[n + k] - moved.gradient[k]) / step;

          observed[j * n + k] = observed[k * n + j] =
              k >= first && k < j ? (observed[k * n + j] + fall) / 2 : fall;
        }
    }
  return TRUE;
}
