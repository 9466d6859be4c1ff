/* With D the lead's blocks, B their links to the other effects and R the rest of H:
 * E = D⁻¹ B, and S = R - B' E is what is left to factorise. */
#include "model/random/gf-blocked.h"

#include "base/gf-memory.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

/* A block up to this size is inverted in less time than a call to the library takes. */
#define SMALL 24

struct _GfBlocked
{
  const GfGroupings *groupings;
  gsize size, n_lead; /* The lead's columns, and its effects. */
  gsize n_links, n_cells;
  gsize *row_starts; /* S(a, b) is at row_starts[a - n_lead] + b - n_lead. */
  double *rows;
  double *lead, *links, *rest; /* D⁻¹; E', by link; the factor of S, or if small its inverse. */
  double *lead_inverse, *link_inverse, *rest_inverse;
};

GfBlocked *
gf_blocked_new (const GfGroupings *groupings, GError **error)
{
  g_autoptr (GfBlocked) self = g_new0 (GfBlocked, 1);
  const guint32 *corners = groupings->corners;
  gsize size = groupings->lead->size, n_lead = corners[0], each;

  *self = (GfBlocked){ groupings, size, n_lead,
                       groupings->link_starts[groupings->lead->groups.n_groups] };
  self->row_starts = g_new (gsize, groupings->n_effects - n_lead + 1);
  for (guint c = 0; c < groupings->clusters.n_groups; c++)
    for (gsize a = corners[c]; a < corners[c + 1]; a++)
      {
        self->row_starts[a - n_lead] = self->n_cells - (corners[c] - n_lead);
        self->n_cells += corners[c + 1] - corners[c];
      }
  each = (n_lead + self->n_links) * size + self->n_cells;
  if (!(self->rows =
            gf_memory_new (double, groupings->n_rows * groupings->width + 2 * each, error)))
    return NULL;
  self->lead = self->rows + groupings->n_rows * groupings->width;
  self->links = self->lead + n_lead * size;
  self->rest = self->links + self->n_links * size;
  self->lead_inverse = self->lead + each;
  self->link_inverse = self->links + each;
  self->rest_inverse = self->rest + each;
  return g_steal_pointer (&self);
}

void
gf_blocked_free (GfBlocked *self)
{
  g_free (self->row_starts);
  g_free (self->rows);
  g_free (self);
}

static inline gsize
locate (const GfBlocked *self, gsize a, gsize b)
{
  return self->row_starts[a - self->n_lead] + (b - self->n_lead);
}

void
gf_blocked_set_parameters (GfBlocked *self, const double *parameters)
{
  const GfGroupings *groupings = self->groupings;
  gsize width = groupings->width, end = groupings->n_rows * width;

  memset (self->rows, 0, end * sizeof (double));
  for (guint j = 0; j < groupings->cells->len; j++)
    {
      GfFactorCell cell = g_array_index (groupings->cells, GfFactorCell, j);
      double value = parameters[j];

      for (gsize at = 0; at < end; at += width)
        self->rows[at + cell.column] += value * groupings->z[at + cell.row];
    }
}

const double *
gf_blocked_get_rows (const GfBlocked *self)
{
  return self->rows;
}

void
gf_blocked_spread (const GfBlocked *self, const double *effects, double *out)
{
  const guint32 *places = self->groupings->places;
  gsize width = self->groupings->width;

  for (gsize i = 0, at = 0; i < self->groupings->n_rows; i++)
    {
      double sum = 0;

      for (gsize j = 0; j < width; j++, at++)
        sum += self->rows[at] * effects[places[at]];
      out[i] = sum;
    }
}

void
gf_blocked_gather (const GfBlocked *self, const double *rows, double *out)
{
  const guint32 *places = self->groupings->places;
  gsize width = self->groupings->width;

  memset (out, 0, self->groupings->n_effects * sizeof (double));
  for (gsize i = 0, at = 0; i < self->groupings->n_rows; i++)
    for (gsize j = 0; j < width; j++, at++)
      out[places[at]] += self->rows[at] * rows[i];
}

/* Inverts a symmetric matrix, given its lower triangle, by sweeping each pivot (Goodnight 1979).
 * Returns the log of its determinant, or NAN. */
static double
sweep (double *matrix, gsize n)
{
  double log_determinant = 0;

  for (gsize a = 0; a < n; a++)
    for (gsize b = 0; b < a; b++)
      matrix[b * n + a] = matrix[a * n + b];
  for (gsize k = 0; k < n; k++)
    {
      double *own = matrix + k * n, pivot = own[k];

      log_determinant += pivot > 0 ? log (pivot) : (double) NAN;
      own[k] = 1;
      for (gsize b = 0; b < n; b++)
        own[b] /= pivot;
      for (double *row = matrix; row < matrix + n * n; row += n)
        if (row != own)
          {
            double share = row[k];

            row[k] = 0;
            for (gsize b = 0; b < n; b++)
              row[b] -= share * own[b];
          }
    }
  return log_determinant;
}

static double
factorise_dense (double *matrix, gsize n)
{
  gsl_matrix_view view = gsl_matrix_view_array (matrix, n, n);
  double log_determinant = 0;

  if (gsl_linalg_cholesky_decomp1 (&view.matrix) != GSL_SUCCESS)
    return NAN;
  for (gsize a = 0; a < n; a++)
    log_determinant += 2 * log (matrix[a * n + a]);
  return log_determinant;
}

/* Sums the lower triangles of D and R, and B. */
static void
add_rows (GfBlocked *self, const double *weights, double least)
{
  const GfGroupings *groupings = self->groupings;
  gsize size = self->size, width = groupings->width;

  memset (self->lead, 0, (self->lead_inverse - self->lead) * sizeof (double));
  for (gsize i = 0; i < groupings->n_rows; i++)
    {
      const guint32 *places = groupings->places + i * width;
      const double *row = self->rows + i * width;
      double weight = MAX (weights[i], least), *block = self->lead + places[0] * size;

      for (gsize a = 0; a < size; a++)
        for (gsize b = 0; b <= a; b++)
          block[a * size + b] += weight * row[a] * row[b];
      for (gsize a = size; a < width; a++)
        {
          double *link = self->links + groupings->link_of[i * (width - size) + a - size] * size;

          for (gsize b = 0; b < size; b++)
            link[b] += weight * row[a] * row[b];
          for (gsize b = size; b <= a; b++)
            self->rest[locate (self, MAX (places[a], places[b]), MIN (places[a], places[b]))] +=
                weight * row[a] * row[b];
        }
    }
}

/* Turns a group's B into E, and takes its share from S. Going backwards leaves each B that is still
 * needed as it was. */
static void
eliminate (GfBlocked *self, guint group)
{
  const guint32 *links = self->groupings->links, *starts = self->groupings->link_starts;
  gsize size = self->size;
  const double *inverse = self->lead + group * size * size;

  for (gsize a = starts[group + 1]; a-- > starts[group];)
    {
      double *row = self->rest + locate (self, links[a], links[starts[group]]);
      double own[SMALL] = { 0 };

      for (gsize j = 0; j < size; j++)
        {
          for (gsize k = 0; k < size; k++)
            own[j] += inverse[j * size + k] * self->links[a * size + k];
          for (gsize b = starts[group]; b <= a; b++)
            row[links[b] - links[starts[group]]] -= own[j] * self->links[b * size + j];
        }
      memcpy (self->links + a * size, own, size * sizeof (double));
    }
}

double
gf_blocked_factorise (GfBlocked *self, const double *weights, double least)
{
  const GfGroupings *groupings = self->groupings;
  gsize size = self->size;
  double log_determinant = 0;

  add_rows (self, weights, least);
  for (guint g = 0; g < groupings->lead->groups.n_groups; g++)
    {
      double *block = self->lead + g * size * size;

      for (gsize a = 0; a < size; a++)
        block[a * size + a] += 1;
      log_determinant += sweep (block, size);
      eliminate (self, g);
    }
  for (gsize a = self->n_lead; a < groupings->n_effects; a++)
    self->rest[locate (self, a, a)] += 1;
  for (guint c = 0; self->n_cells > 0 && c < groupings->clusters.n_groups; c++)
    {
      gsize corner = groupings->corners[c], n = groupings->corners[c + 1] - corner;

      log_determinant +=
          (n <= SMALL ? sweep : factorise_dense) (self->rest + locate (self, corner, corner), n);
    }
  return isfinite (log_determinant) ? log_determinant : (double) NAN;
}

static void
multiply_small (const double *square, gsize n, double *matrix, gsize width)
{
  double column[SMALL];

  for (gsize j = 0; j < width; j++)
    {
      for (gsize a = 0; a < n; a++)
        column[a] = matrix[a * width + j];
      for (gsize a = 0; a < n; a++)
        {
          double sum = 0;

          for (gsize b = 0; b < n; b++)
            sum += square[a * n + b] * column[b];
          matrix[a * width + j] = sum;
        }
    }
}

static void
subtract (double *restrict row, double factor, const double *restrict other, gsize width)
{
  for (gsize j = 0; j < width; j++)
    row[j] -= factor * other[j];
}

static void
solve_rest (const GfBlocked *self, double *matrix, gsize width)
{
  const GfGroupings *groupings = self->groupings;

  for (guint c = 0; self->n_cells > 0 && c < groupings->clusters.n_groups; c++)
    {
      gsize corner = groupings->corners[c], n = groupings->corners[c + 1] - corner;
      const double *square = self->rest + locate (self, corner, corner);

      if (n <= SMALL)
        multiply_small (square, n, matrix + corner * width, width);
      for (int back = 0; n > SMALL && back < 2; back++)
        cblas_dtrsm (CblasRowMajor, CblasLeft, CblasLower, back ? CblasTrans : CblasNoTrans,
                     CblasNonUnit, (int) n, (int) width, 1, square, (int) n,
                     matrix + corner * width, (int) width);
    }
}

void
gf_blocked_solve (const GfBlocked *self, double *matrix, gsize width)
{
  const guint32 *links = self->groupings->links, *starts = self->groupings->link_starts;
  gsize size = self->size, n_groups = self->n_lead / size;

  for (gsize g = 0; g < n_groups; g++)
    {
      double *own = matrix + g * size * width;

      for (gsize a = starts[g]; a < starts[g + 1]; a++)
        for (gsize k = 0; k < size; k++)
          subtract (matrix + links[a] * width, self->links[a * size + k], own + k * width, width);
      multiply_small (self->lead + g * size * size, size, own, width);
    }
  solve_rest (self, matrix, width);
  for (gsize g = 0; g < n_groups; g++)
    for (gsize a = starts[g]; a < starts[g + 1]; a++)
      for (gsize k = 0; k < size; k++)
        subtract (matrix + (g * size + k) * width, self->links[a * size + k],
                  matrix + links[a] * width, width);
}

/* The links' part of H⁻¹ is -E S⁻¹, and the lead's is D⁻¹ + E S⁻¹ E'. */
static void
invert_group (GfBlocked *self, gsize group)
{
  const guint32 *links = self->groupings->links, *starts = self->groupings->link_starts;
  gsize size = self->size;

  for (gsize a = starts[group]; a < starts[group + 1]; a++)
    {
      const double *row = self->rest_inverse + locate (self, links[a], links[starts[group]]);

      for (gsize j = 0; j < size; j++)
        {
          double sum = 0;

          for (gsize b = starts[group]; b < starts[group + 1]; b++)
            sum += row[links[b] - links[starts[group]]] * self->links[b * size + j];
          self->link_inverse[a * size + j] = -sum;
          subtract (self->lead_inverse + (group * size + j) * size, -sum, self->links + a * size,
                    size);
        }
    }
}

void
gf_blocked_invert (GfBlocked *self)
{
  const GfGroupings *groupings = self->groupings;

  memcpy (self->lead_inverse, self->lead, (self->lead_inverse - self->lead) * sizeof (double));
  for (guint c = 0; self->n_cells > 0 && c < groupings->clusters.n_groups; c++)
    {
      gsize corner = groupings->corners[c], n = groupings->corners[c + 1] - corner;
      gsl_matrix_view view =
          gsl_matrix_view_array (self->rest_inverse + locate (self, corner, corner), n, n);

      if (n > SMALL)
        gsl_linalg_cholesky_invert (&view.matrix);
    }
  for (gsize g = 0; self->n_cells > 0 && g < groupings->lead->groups.n_groups; g++)
    invert_group (self, g);
}

double
gf_blocked_apply_inverse (const GfBlocked *self, gsize i, double *out)
{
  gsize size = self->size, width = self->groupings->width;
  const guint32 *places = self->groupings->places + i * width;
  const double *row = self->rows + i * width, *block = self->lead_inverse + places[0] * size;
  double form = 0;

  for (gsize a = 0; a < size; a++)
    {
      double sum = 0;

      for (gsize b = 0; b < size; b++)
        sum += block[a * size + b] * row[b];
      out[a] = sum;
    }
  for (gsize a = size; a < width; a++)
    {
      const double *link =
          self->link_inverse + self->groupings->link_of[i * (width - size) + a - size] * size;
      double sum = 0;

      for (gsize b = 0; b < size; b++)
        {
          sum += link[b] * row[b];
          out[b] += link[b] * row[a];
        }
      for (gsize b = size; b < width; b++)
        sum += self->rest_inverse[locate (self, places[a], places[b])] * row[b];
      out[a] = sum;
    }
  for (gsize a = 0; a < width; a++)
    form += row[a] * out[a];
  return MAX (form, 0);
}

double
gf_blocked_get_inverse (const GfBlocked *self, gsize place, gsize other)
{
  return place < self->n_lead ? self->lead_inverse[place * self->size + other % self->size]
                              : self->rest_inverse[locate (self, place, other)];
}
