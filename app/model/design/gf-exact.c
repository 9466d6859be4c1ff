/* The last digits of a linear model. In doubles, an estimate that is small beside the response
 * (an intercept of 1 under values of 1e7) loses as many digits as it is smaller. */
#include "model/design/gf-design-private.h"

/* In multiplications, which take some 40 ns each at this precision. */
#define ALWAYS_AFFORDABLE 3e4
#define AFFORDABLE_IF_NEEDED 2e6

static GfWide
get_operand (const GfDesign *self, const GfOperand *operand, guint index, gsize row)
{
  const GfCoding *coding = &self->encoding->codings[operand->variable];
  const GfFrameColumn *values = &self->frame->variables[operand->variable];
  GfWide x, power;

  if (coding->levels != NULL)
    return values->levels[values->codes[row] + 1] == (gint32) index;
  if (coding->spline != NULL)
    return (GfWide) gf_spline_evaluate (coding->spline, index, values->numbers[row]);

  power = x = ((GfWide) values->numbers[row] - (GfWide) operand->centre) * (GfWide) coding->scale;
  while (index-- > 0)
    power *= x;
  return power;
}

static GfWide
get_base_value (const GfDesign *self, guint named, gsize row)
{
  const GfTermLayout *layout = &self->encoding->layouts[self->encoding->layout_of[named]];
  GfWide product = 1;

  for (guint i = 0; i < layout->n_operands; i++)
    product *=
        get_operand (self, &layout->operands[i],
                     gf_operand_get_index (&layout->operands[i], named - layout->first), row);
  return product;
}

/* The lower triangle of [X y]' W [X y], over the base columns that are not aliased. */
static GfWide *
form_products (const GfDesign *self, const double *y, const double *sizes, const double *freq,
               GfProgress *progress)
{
  gsize size = self->rank + 1;
  GfWide *products = g_new0 (GfWide, size * size);
  g_autofree GfWide *row = g_new (GfWide, size);

  for (gsize i = 0; i < self->frame->n_rows && !gf_progress_is_cancelled (progress); i++)
    {
      GfWide weight =
          (GfWide) (sizes != NULL ? sizes[i] : 1) * (GfWide) (freq != NULL ? freq[i] : 1);

      for (guint j = 0; j < self->rank; j++)
        row[j] = get_base_value (self, self->sources[j], gf_model_frame_get_row (self->frame, i));
      row[self->rank] =
          (GfWide) y[i] - (GfWide) (self->frame->offset != NULL ? self->frame->offset[i] : 0);
      for (gsize a = 0; a < size; a++)
        {
          GfWide weighted = weight * row[a];

          for (gsize b = 0; weighted != 0 && b <= a; b++)
            products[a * size + b] += weighted * row[b];
        }
    }
  return products;
}

/* Overwrites @products with L and D of L D L'. */
static void
decompose (GfWide *products, gsize size)
{
  for (gsize i = 0; i < size; i++)
    {
      GfWide *row = products + i * size;

      for (gsize j = 0; j < i; j++)
        for (gsize k = 0; k < j; k++)
          row[j] -= row[k] * products[j * size + k];
      for (gsize j = 0; j < i; j++)
        {
          GfWide factor = row[j] / products[j * size + j];

          row[i] -= factor * row[j];
          row[j] = factor;
        }
    }
}

/* Solves L' x = e_@column, and restates x for the named columns. */
static void
solve_column (const GfDesign *self, const GfWide *factors, gsize column, GfWide *named)
{
  gsize size = self->rank + 1;
  g_autofree GfWide *x = g_new0 (GfWide, size);

  memset (named, 0, self->encoding->n_named * sizeof *named);
  x[column] = 1;
  for (gsize i = column + 1; i-- > 0;)
    {
      for (gsize j = 0; j < i; j++)
        x[j] -= x[i] * factors[i * size + j];
      if (i < self->rank)
        named[self->sources[i]] = x[i];
    }
  gf_encoding_to_named (self->encoding, named);
}

gboolean
gf_design_solve_exactly (const GfDesign *self, const double *y, const double *sizes,
                         const double *freq, double *estimates, double *variances, double *residual,
                         GfProgress *progress)
{
  gsize size = self->rank + 1, n_named = self->encoding->n_named;
  double cost = (self->frame->n_rows + size) * (size + 8.0) * size / 2;
  g_autofree GfWide *factors = NULL, *named = NULL;

  if (cost > (self->n_derived > 0 ? AFFORDABLE_IF_NEEDED : ALWAYS_AFFORDABLE))
    return FALSE;

  factors = form_products (self, y, sizes, freq, progress);
  decompose (factors, size);
  for (gsize j = 0; j < self->rank; j++)
    if (!(factors[j * size + j] > 0))
      return FALSE;

  named = g_new (GfWide, n_named + 1);
  memset (variances, 0, n_named * sizeof (double));
  for (gsize j = 0; j < size; j++)
    {
      solve_column (self, factors, j, named);
      for (gsize k = 0; k < n_named; k++)
        if (j < self->rank)
          variances[k] += (double) (named[k] * named[k] / factors[j * size + j]);
        else
          estimates[k] = (double) -named[k];
    }
  *residual = MAX ((double) factors[size * size - 1], 0);
  return TRUE;
}
