/* The last digits of a linear model. In doubles, an estimate that is small beside the response (an
 * intercept of 1 under values of 1e7) loses as many digits as it is smaller. Iterative refinement
 * wins them back at any size: the residuals, and their products with the columns, are formed in
 * pairs of doubles (Dekker 1971), and the fit's own covariance gives each correction. */
#include "base/gf-parallel.h"
#include "base/gf-simd.h"
#include "model/algebra/gf-matrix.h"
#include "model/design/gf-block.h"

#include <float.h>
#include <math.h>

#define ROUNDS 2
#define N_TASKS 16
#define ALWAYS_AFFORDABLE 3e4 /* Cells of X. */
#define HARMLESS_LOSS 1e-12

/* The covariance loses about as many digits as its largest variance inflation has, so at most six
 * with these working columns. Winning them back takes a pass for each column. */
#define HARMLESS_INFLATION 1e3
#define MOST_CELLS_FOR_COVARIANCE 3e7

/* A column of a block, each value the sum of its two parts. */
typedef struct
{
  double high[GF_BLOCK], low[GF_BLOCK];
} Pairs;

typedef struct
{
  const GfDesign *design;
  const GfLeastSquares *solution;
  gboolean has_y;
  const GfWide *coefficients; /* Of the base columns. */
  GfWide *sums;               /* For each task: X' W r by base column, then r' W r. */
  gsize n_tasks;
} Pass;

/* @self becomes itself times @factor, plus @addend if that is not NULL. */
GF_VECTORISED static void
multiply_add (Pairs *self, const Pairs *factor, const Pairs *addend, gsize n)
{
  for (gsize i = 0; i < n; i++)
    {
      double high = self->high[i] * factor->high[i];

      self->low[i] = fma (self->high[i], factor->high[i], -high)
                     + (self->high[i] * factor->low[i] + self->low[i] * factor->high[i]);
      self->high[i] = high;
    }
  for (gsize i = 0; addend != NULL && i < n; i++)
    {
      double sum = self->high[i] + addend->high[i], part = sum - self->high[i];
      double low =
          (self->high[i] - (sum - part)) + (addend->high[i] - part) + self->low[i] + addend->low[i];

      self->high[i] = sum + low;
      self->low[i] = low - (self->high[i] - sum);
    }
}

static void
fill (Pairs *self, const double *values, GfWide constant, gsize n)
{
  double high = (double) constant, low = (double) (constant - (GfWide) high);

  for (gsize i = 0; i < n; i++)
    {
      self->high[i] = values != NULL ? values[i] : high;
      self->low[i] = values != NULL ? 0 : low;
    }
}

/* A dense base column. Only shifts, powers and products of numbers were rounded in the block. */
static void
load_column (const GfBlock *block, const GfTermLayout *layout, guint column, Pairs *out)
{
  const GfDesign *design = block->design;
  const double *rounded = block->dense + (layout->place + column) * GF_STRIDE;
  Pairs x, scale, shift;

  fill (out, NULL, 1, block->n);
  for (guint k = 0; k < layout->n_operands; k++)
    {
      const GfOperand *operand = &layout->operands[k];
      const GfCoding *coding = &design->encoding->codings[operand->variable];
      const double *numbers = design->frame->variables[operand->variable].numbers;

      if (coding->spline != NULL)
        {
          fill (out, rounded, 0, block->n);
          return;
        }
      for (gsize i = 0; i < block->n; i++)
        {
          x.high[i] = numbers != NULL
                          ? numbers[gf_model_frame_get_row (design->frame, block->first + i)]
                          : rounded[i] != 0;
          x.low[i] = 0;
        }
      fill (&scale, NULL, (GfWide) coding->scale, block->n);
      fill (&shift, NULL, (GfWide) (-operand->centre * coding->scale), block->n);
      multiply_add (&x, &scale, &shift, block->n);
      for (guint power = 0; power <= (numbers != NULL ? gf_operand_get_index (operand, column) : 0);
           power++)
        multiply_add (out, &x, NULL, block->n);
    }
}

static GfWide
sum_pairs (const Pairs *self, gsize n)
{
  double high = 0, low = 0;

  for (gsize i = 0; i < n; i++)
    {
      double sum = high + self->high[i], part = sum - high;

      low += (high - (sum - part)) + (self->high[i] - part) + self->low[i];
      high = sum;
    }
  return (GfWide) high + (GfWide) low;
}

/* Takes each column's share from @residuals; or with @sums, adds up its products with them. */
static void
visit_columns (const Pass *pass, const GfBlock *block, Pairs *residuals, GfWide *sums)
{
  const GfEncoding *encoding = pass->design->encoding;
  gsize n = block->n, slot = 0;
  Pairs x, factor;

  for (const GfTermLayout *layout = encoding->layouts;
       layout < encoding->layouts + encoding->n_layouts; layout++)
    for (guint column = 0; column < layout->width / (layout->sparse ? layout->n_cells : 1);
         column++)
      {
        const guint *places = layout->sparse ? block->places + slot * GF_BLOCK : NULL;
        gssize shift =
            (gssize) layout->first - gf_design_get_base_place (pass->design, layout->first);

        if (layout->sparse)
          fill (&x, block->values + slot++ * GF_STRIDE, 0, n);
        else
          load_column (block, layout, column, &x);
        if (sums == NULL)
          {
            fill (&factor, NULL, -pass->coefficients[layout->first + column], n);
            for (gsize i = 0; places != NULL && i < n; i++)
              {
                factor.high[i] = (double) -pass->coefficients[places[i] + shift];
                factor.low[i] =
                    (double) (-pass->coefficients[places[i] + shift] - (GfWide) factor.high[i]);
              }
            multiply_add (&x, &factor, residuals, n);
            *residuals = x;
            continue;
          }
        multiply_add (&x, residuals, NULL, n);
        for (gsize i = 0; places != NULL && i < n; i++)
          sums[places[i] + shift] += (GfWide) x.high[i] + (GfWide) x.low[i];
        if (places == NULL)
          sums[layout->first + column] += sum_pairs (&x, n);
      }
}

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Pass *pass = data;
  const GfModelFrame *frame = pass->design->frame;
  const double *const weights[] = { pass->solution->sizes, pass->solution->freq };
  gsize n_named = pass->design->encoding->n_named;
  GfWide *sums = pass->sums + task * (n_named + 1);
  g_autoptr (GfBlock) block = gf_block_new (pass->design);

  for (gsize first = task * GF_BLOCK; first < frame->n_rows; first += pass->n_tasks * GF_BLOCK)
    {
      gsize n = MIN (GF_BLOCK, frame->n_rows - first);
      Pairs residuals, weighted, factor;

      gf_block_load (block, first, n);
      fill (&residuals, pass->has_y && frame->offset != NULL ? frame->offset + first : NULL, 0, n);
      fill (&factor, NULL, -1, n);
      fill (&weighted, pass->has_y ? pass->solution->y + first : NULL, 0, n);
      multiply_add (&residuals, &factor, &weighted, n);
      visit_columns (pass, block, &residuals, NULL);
      weighted = residuals;
      for (gsize k = 0; k < G_N_ELEMENTS (weights); k++)
        if (weights[k] != NULL)
          {
            fill (&factor, weights[k] + first, 0, n);
            multiply_add (&weighted, &factor, NULL, n);
          }
      visit_columns (pass, block, &weighted, sums);
      multiply_add (&residuals, &weighted, NULL, n);
      sums[n_named] += sum_pairs (&residuals, n);
    }
}

static gboolean
is_ill_conditioned (const GfDesign *self, const GfLeastSquares *solution)
{
  return self->n_derived > 0 || solution->inflation > HARMLESS_INFLATION;
}

/* Whether rounding may have cost some named estimate, or the residual, more than is harmless. */
static gboolean
has_lost_digits (const GfDesign *self, const GfLeastSquares *solution)
{
  double n = (double) self->frame->n_rows, noise = DBL_EPSILON * sqrt (solution->total / n);
  double sigma = sqrt (solution->residual / n);

  for (gsize k = 0; k < self->encoding->n_named; k++)
    {
      const double *row = self->basis + k * self->rank;
      double estimate = 0, size = 0;

      for (guint j = 0; j < self->rank; j++)
        {
          estimate += row[j] * solution->coefficients[j];
          size += fabs (row[j] * solution->coefficients[j]);
        }
      size +=
          sigma * sqrt (gf_matrix_form (solution->covariance, self->rank, self->rank, row, row));
      if (DBL_EPSILON * size > HARMLESS_LOSS * fabs (estimate))
        return TRUE;
    }
  return is_ill_conditioned (self, solution) || noise > HARMLESS_LOSS * sigma;
}

/* Adds working coefficients to those of the base columns. */
static void
add_working (const GfDesign *self, const double *working, GfWide *base)
{
  for (guint j = 0; j < self->rank; j++)
    {
      const double *combination = self->combinations[self->sources[j]];

      if (combination == NULL)
        base[self->sources[j]] += (GfWide) working[j];
      for (guint k = 0; combination != NULL && k < self->encoding->n_named; k++)
        base[k] += (GfWide) combination[k] * (GfWide) working[j];
    }
}

/* Writes X' W r, for the working columns, and then r' W r. */
static gboolean
find_gradient (Pass *pass, double *gradient, GfProgress *progress, GError **error)
{
  const GfDesign *self = pass->design;
  gsize n_named = self->encoding->n_named;
  g_autofree GfWide *sums = pass->sums = g_new0 (GfWide, pass->n_tasks * (n_named + 1));

  if (!gf_parallel_for (pass->n_tasks, run_task, pass, progress, error))
    return FALSE;
  for (gsize k = n_named + 1; k < pass->n_tasks * (n_named + 1); k++)
    sums[k % (n_named + 1)] += sums[k];
  for (guint j = 0; j < self->rank; j++)
    {
      const double *combination = self->combinations[self->sources[j]];
      GfWide sum = combination == NULL ? sums[self->sources[j]] : 0;

      for (gsize k = 0; combination != NULL && k < n_named; k++)
        sum += (GfWide) combination[k] * sums[k];
      gradient[j] = (double) sum;
    }
  gradient[self->rank] = (double) sums[n_named];
  return TRUE;
}

/* Each column c of the covariance should solve X' W X c = a unit vector. */
static gboolean
refine_covariance (Pass pass, GfProgress *progress, GError **error)
{
  gsize rank = pass.design->rank;
  double *covariance = pass.solution->covariance;
  g_autofree double *misses = g_new (double, rank *rank + 1), *corrections = NULL;

  for (gsize j = 0; j < rank; j++)
    {
      g_autofree GfWide *base = g_new0 (GfWide, pass.design->encoding->n_named);

      add_working (pass.design, covariance + j * rank, base);
      pass.coefficients = base;
      if (!find_gradient (&pass, misses + j * rank, progress, error))
        return FALSE;
      misses[j * rank + j] += 1;
    }
  corrections = gf_matrix_multiply (misses, covariance, rank);
  for (gsize k = 0; k < rank * rank; k++)
    covariance[k] += (corrections[k] + corrections[k % rank * rank + k / rank]) / 2;
  return TRUE;
}

gboolean
gf_design_refine (const GfDesign *self, GfLeastSquares *solution, double **estimates,
                  GfProgress *progress, GError **error)
{
  gsize n_named = self->encoding->n_named, rank = self->rank;
  double cells = (double) self->frame->n_rows * n_named;
  g_autofree GfWide *base = g_new0 (GfWide, n_named + 1);
  g_autofree double *gradient = g_new (double, rank + 1), *step = g_new (double, rank + 1);
  Pass pass = { self, solution, FALSE, base, NULL, MIN (N_TASKS, self->frame->n_rows / 2048 + 1) };

  if (cells > ALWAYS_AFFORDABLE && !has_lost_digits (self, solution))
    return TRUE;
  if (is_ill_conditioned (self, solution) && cells * rank <= MOST_CELLS_FOR_COVARIANCE
      && !refine_covariance (pass, progress, error))
    return FALSE;

  pass.has_y = TRUE;
  add_working (self, solution->coefficients, base);
  for (int round = 0; round < ROUNDS; round++)
    {
      if (!find_gradient (&pass, gradient, progress, error))
        return FALSE;
      gf_matrix_apply (solution->covariance, rank, rank, gradient, step);
      add_working (self, step, base);
      solution->residual = fmax (gradient[rank] - gf_products_dot (gradient, step, rank), 0);
    }
  gf_encoding_to_named (self->encoding, base);
  *estimates = g_new (double, n_named + 1);
  for (gsize k = 0; k < n_named; k++)
    (*estimates)[k] = (double) base[k];
  return TRUE;
}
