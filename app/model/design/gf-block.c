#include "model/design/gf-block.h"

#include "base/gf-simd.h"

static double *
new_panel (guint width)
{
  return g_aligned_alloc (MAX (width, 1), GF_STRIDE * sizeof (double), 64);
}

GfBlock *
gf_block_new (const GfDesign *design)
{
  GfBlock *self = g_new0 (GfBlock, 1);
  guint n_slots = design->encoding->n_slots;

  self->design = design;
  self->n_dense = design->encoding->n_dense + design->n_derived;
  self->dense = new_panel (self->n_dense);
  self->weighted = new_panel (self->n_dense);
  self->values = new_panel (n_slots);
  self->room = design->tangent != NULL ? new_panel (design->tangent->width) : NULL;
  self->places = g_new (guint, n_slots * GF_BLOCK);
  self->ahead = g_new0 (GfAhead, 1);
  self->ahead->starts = g_new (const double *, design->frame->n_variables);
  return self;
}

void
gf_block_free (GfBlock *self)
{
  g_aligned_free (self->dense);
  g_aligned_free (self->weighted);
  g_aligned_free (self->values);
  g_aligned_free (self->room);
  g_free (self->places);
  g_free (self->ahead->starts);
  g_free (self->ahead);
  g_free (self);
}

static void
load_levels (const GfBlock *self, const GfFrameColumn *values, gint32 *restrict out)
{
  const guint32 *rows = self->design->frame->rows;
  const gint32 *levels = values->levels + 1, *codes = values->codes;

  for (gsize i = 0, at = self->first, n = self->n; i < n; i++, at++)
    out[i] = levels[codes[rows != NULL ? rows[at] : at]];
}

/* Writes a panel of @count columns from @index on; of a category, only one. */
static void
load_operand (const GfBlock *self, const GfOperand *operand, guint index, guint count, double *out)
{
  const GfCoding *coding = &self->design->encoding->codings[operand->variable];
  const GfFrameColumn *values = &self->design->frame->variables[operand->variable];
  const guint32 *rows = self->design->frame->rows;
  gint32 levels[GF_BLOCK];
  double x[GF_BLOCK];

  if (coding->levels != NULL)
    {
      load_levels (self, values, levels);
      for (gsize i = 0; i < self->n; i++)
        out[i] = levels[i] == (gint32) index;
      return;
    }

  if (rows == NULL)
    gf_products_rescale (values->numbers + self->first, self->n, operand->centre, coding->scale,
                         out);
  for (gsize i = 0; rows != NULL && i < self->n; i++)
    out[i] = (values->numbers[rows[self->first + i]] - operand->centre) * coding->scale;

  if (coding->spline != NULL)
    for (gsize i = 0; i < self->n; i++)
      gf_spline_evaluate (coding->spline, out[i], index, count, out + i, GF_STRIDE);
  else if (index + count > 1)
    {
      memcpy (x, out, self->n * sizeof (double));
      for (gsize power = 1; power < index + count; power++)
        {
          double *next = out + (MAX (power, index) - index) * GF_STRIDE;
          const double *last = power > index ? next - GF_STRIDE : next;

          for (gsize i = 0; i < self->n; i++)
            next[i] = last[i] * x[i];
        }
    }
}

static gboolean
is_category (const GfBlock *self, const GfOperand *operand)
{
  return self->design->encoding->codings[operand->variable].levels != NULL;
}

/* The product of a term's operands in one of its columns; of the numbers only, if it is sparse. */
GF_VECTORISED static void
load_product (const GfBlock *self, const GfTermLayout *layout, guint column, double *out)
{
  gboolean started = FALSE;
  double factor[GF_BLOCK];

  for (const GfOperand *operand = layout->operands; operand < layout->operands + layout->n_operands;
       operand++)
    if (!layout->sparse || !is_category (self, operand))
      {
        load_operand (self, operand, gf_operand_get_index (operand, column), 1,
                      started ? factor : out);
        for (gsize i = 0; started && i < self->n; i++)
          out[i] *= factor[i];
        started = TRUE;
      }
  for (gsize i = 0, n = self->n; !started && i < n; i++)
    out[i] = 1;
  memset (out + self->n, 0, (self->n_padded - self->n) * sizeof *out);
}

static void
load_dense_term (const GfBlock *self, const GfTermLayout *layout, double *panel)
{
  gboolean is_basis = layout->n_operands == 1 && layout->has_numbers;

  /* The powers or the spline of one number are made together. */
  if (is_basis)
    load_operand (self, layout->operands, layout->operands->first, layout->width, panel);
  for (gsize column = 0; column < layout->width; column++)
    if (!is_basis)
      load_product (self, layout, column, panel + column * GF_STRIDE);
    else if (self->n < self->n_padded)
      memset (panel + column * GF_STRIDE + self->n, 0, (self->n_padded - self->n) * sizeof *panel);
}

/* For each row, the first of the term's columns that has its levels; negative if none does. */
GF_VECTORISED static void
load_cells (const GfBlock *self, const GfTermLayout *layout, gint32 *restrict cells)
{
  gint32 levels[GF_BLOCK];

  memset (cells, 0, self->n_padded * sizeof *cells);
  for (const GfOperand *operand = layout->operands; operand < layout->operands + layout->n_operands;
       operand++)
    if (is_category (self, operand))
      {
        gint32 first = (gint32) operand->first, stride = (gint32) operand->stride;

        load_levels (self, &self->design->frame->variables[operand->variable], levels);
        for (gsize i = 0, n = self->n; i < n; i++)
          cells[i] =
              ((levels[i] < first) | (cells[i] < 0)) ? -1 : cells[i] + (levels[i] - first) * stride;
      }
}

static gboolean
is_in_first_cell (const GfBlock *self, const GfTermLayout *layout, guint column)
{
  for (const GfOperand *operand = layout->operands; operand < layout->operands + layout->n_operands;
       operand++)
    if (is_category (self, operand) && gf_operand_get_index (operand, column) != operand->first)
      return FALSE;
  return TRUE;
}

/* Fills the term's slots from @slot on, and returns the next free one. */
GF_VECTORISED static guint
load_sparse_term (GfBlock *self, const GfTermLayout *layout, guint slot)
{
  guint end = slot + layout->width / layout->n_cells;
  gint32 cells[GF_BLOCK];

  load_cells (self, layout, cells);
  for (guint column = 0; slot < end; column++)
    if (is_in_first_cell (self, layout, column))
      {
        double *restrict values = self->values + slot * GF_STRIDE;
        guint *restrict places = self->places + slot * GF_BLOCK;
        guint place = self->n_dense + layout->place + column;

        load_product (self, layout, column, values);
        for (gsize i = 0, n = self->n_padded; i < n; i++)
          {
            values[i] = cells[i] < 0 ? 0 : values[i];
            places[i] = place + MAX (cells[i], 0);
          }
        slot++;
      }
  return slot;
}

static void
combine (const GfBlock *self, guint n_dense, const double *coefficients, guint n_vectors,
         gsize stride, double *out)
{
  gf_products_combine (self->dense, n_dense, coefficients, n_vectors, stride, self->n_padded, out);
  for (gsize k = 0; k < n_vectors; k++)
    for (gsize slot = 0; slot < self->design->encoding->n_slots; slot++)
      {
        const double *restrict own = coefficients + k * stride, *restrict values =
                                                                    self->values + slot * GF_STRIDE;
        const guint *restrict places = self->places + slot * GF_BLOCK;
        double *restrict sums = out + k * GF_STRIDE;

        for (gsize i = 0; i < self->n; i++)
          sums[i] += own[places[i]] * values[i];
      }
}

static void
look_ahead (GfBlock *self)
{
  const GfModelFrame *frame = self->design->frame;
  gsize next = self->first + self->n;

  self->ahead->n = 0;
  for (guint k = 0; k < frame->n_variables && next < frame->n_rows; k++)
    if (frame->variables[k].numbers != NULL)
      self->ahead->starts[self->ahead->n++] =
          frame->variables[k].numbers + gf_model_frame_get_row (frame, next);
}

void
gf_block_load (GfBlock *self, gsize first, gsize n)
{
  const GfDesign *design = self->design;
  const GfEncoding *encoding = design->encoding;
  guint slot = 0;

  self->first = first;
  self->n = n;
  self->n_padded = (n + GF_LANES - 1) / GF_LANES * GF_LANES;
  look_ahead (self);
  if (design->tangent != NULL)
    {
      design->tangent->load (design->tangent, self);
      return;
    }

  for (const GfTermLayout *layout = encoding->layouts;
       layout < encoding->layouts + encoding->n_layouts; layout++)
    if (layout->sparse)
      slot = load_sparse_term (self, layout, slot);
    else
      load_dense_term (self, layout, self->dense + (gsize) layout->place * GF_STRIDE);

  if (design->n_derived > 0)
    combine (self, encoding->n_dense, design->recipes, design->n_derived, design->width,
             self->dense + encoding->n_dense * GF_STRIDE);
}

GF_VECTORISED void
gf_block_gather (const GfBlock *self, const double *values, double otherwise, double pad,
                 double *out)
{
  if (values != NULL)
    memcpy (out, values + self->first, self->n * sizeof (double));
  for (gsize i = 0; values == NULL && i < self->n; i++)
    out[i] = otherwise;
  for (gsize i = self->n; i < self->n_padded; i++)
    out[i] = pad;
}

void
gf_block_combine (const GfBlock *self, const double *coefficients, guint n_vectors, gsize stride,
                  double *out)
{
  if (self->design->tangent != NULL && self->design->tangent->is_moving)
    memcpy (out, self->curved, self->n_padded * sizeof (double));
  else
    combine (self, self->n_dense, coefficients, n_vectors, stride, out);
}

/* Adds each row's sparse values, times the row's entry in each column of @panel, to
 * out[column x stride + place]. */
static void
scatter (const GfBlock *self, const double *panel, guint width, double *restrict out, gsize stride)
{
  for (gsize slot = 0; slot < self->design->encoding->n_slots; slot++)
    {
      const double *restrict values = self->values + slot * GF_STRIDE;
      const guint *restrict places = self->places + slot * GF_BLOCK;

      for (gsize column = 0; column < width; column++)
        {
          const double *restrict entries = panel + column * GF_STRIDE;
          double *restrict sums = out + column * stride;

          for (gsize i = 0; i < self->n; i++)
            sums[places[i]] += values[i] * entries[i];
        }
    }
}

void
gf_block_add_cross (const GfBlock *self, const double *panel, guint n_vectors, double *out,
                    gsize stride)
{
  gf_products_cross (panel, n_vectors, self->dense, self->n_dense, self->n_padded, FALSE, out,
                     stride, NULL);
  scatter (self, panel, n_vectors, out, stride);
}

void
gf_block_add_gram (GfBlock *self, const GfBlock *other, const double *weights, double *out,
                   gsize stride)
{
  gboolean same = self == other;
  double weighted[GF_BLOCK];

  gf_products_weigh (self->dense, self->n_dense, weights, self->n_padded, self->weighted);
  gf_products_cross (self->weighted, self->n_dense, other->dense, other->n_dense, self->n_padded,
                     same, out, stride, self->ahead);
  if (!same)
    {
      scatter (other, self->weighted, self->n_dense, out, stride);
      gf_products_weigh (other->dense, other->n_dense, weights, self->n_padded, other->weighted);
    }
  gf_products_scatter (other->weighted, other->n_dense, self->values, self->places,
                       self->design->encoding->n_slots, self->n, out, stride);

  for (gsize a = 0; a < self->design->encoding->n_slots; a++)
    {
      const guint *rows = self->places + a * GF_BLOCK;

      gf_products_weigh (self->values + a * GF_STRIDE, 1, weights, self->n_padded, weighted);
      for (gsize b = 0; b < (same ? a + 1 : other->design->encoding->n_slots); b++)
        {
          const double *values = other->values + b * GF_STRIDE;
          const guint *columns = other->places + b * GF_BLOCK;

          for (gsize i = 0; i < self->n; i++)
            out[rows[i] * stride + columns[i]] += weighted[i] * values[i];
        }
    }
}
