/* Products with the working columns. */
#include "base/gf-bits.h"
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "base/gf-random.h"
#include "model/algebra/gf-matrix.h"
#include "model/design/gf-walk.h"

#include <math.h>

#define VECTORS_AT_ONCE 24
#define NOISE 1e-6
#define ROWS_HASHED_AT_ONCE 4096

typedef struct
{
  const double *weights;
  const double *const *vectors;
  guint n_vectors;
  const double *coefficients;
  double *out;
} Job;

static void
visit_gram (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const Job *job = data;

  gf_block_gather (blocks[0], job->weights, 1, 0, scratch);
  gf_block_add_gram (blocks[0], blocks[0], scratch, sums, blocks[0]->design->width);
}

double *
gf_design_sample_gram (const GfDesign *self, const double *weights, guint stride,
                       GfProgress *progress, GError **error)
{
  gsize width = self->width, rank = self->rank;
  GfWalk walk = { { self }, stride, width * width, 1, visit_gram, &(Job){ weights } };
  g_autofree double *sums = gf_walk_run (&walk, progress, error);
  double *gram = sums != NULL ? g_new (double, rank *rank + 1) : NULL;

  if (gram != NULL)
    gf_matrix_gather (sums, width, self->places, rank, gram);
  return gram;
}

double *
gf_design_gram (const GfDesign *self, const double *weights, GfProgress *progress, GError **error)
{
  return gf_design_sample_gram (self, weights, 1, progress, error);
}

static void
visit_cross (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const Job *job = data;
  gsize width = blocks[0]->design->width;
  double *panel = scratch + GF_STRIDE;

  gf_block_gather (blocks[0], job->weights, 1, 0, scratch);
  for (guint start = 0; start < job->n_vectors; start += VECTORS_AT_ONCE)
    {
      guint count = MIN (VECTORS_AT_ONCE, job->n_vectors - start);

      for (gsize k = 0; k < count; k++)
        gf_block_gather (blocks[0], job->vectors[start + k], 1, 0, panel + k * GF_STRIDE);
      gf_products_weigh (panel, count, scratch, blocks[0]->n_padded, panel);
      gf_block_add_cross (blocks[0], panel, count, sums + start * width, width);
    }
}

double *
gf_design_cross (const GfDesign *self, const double *weights, const double *const *vectors,
                 guint n_vectors, GfProgress *progress, GError **error)
{
  gsize width = self->width, rank = self->rank;
  GfWalk walk = { { self },          1,
                  n_vectors * width, VECTORS_AT_ONCE + 1,
                  visit_cross,       &(Job){ weights, vectors, n_vectors } };
  g_autofree double *sums = gf_walk_run (&walk, progress, error);
  double *cross = sums != NULL ? g_new (double, n_vectors *rank + 1) : NULL;

  for (gsize k = 0; cross != NULL && k < n_vectors; k++)
    for (gsize j = 0; j < rank; j++)
      cross[k * rank + j] = sums[k * width + self->places[j]];
  return cross;
}

/* Runs a walk that writes one value for each row. */
static double *
fill_rows (const GfDesign *self, GfWalk *walk, GfProgress *progress, GError **error)
{
  g_autofree double *out = gf_memory_new (double, self->frame->n_rows, error);
  g_autofree double *sums = NULL;

  ((Job *) walk->data)->out = out;
  if (out == NULL || (sums = gf_walk_run (walk, progress, error)) == NULL)
    return NULL;
  return g_steal_pointer (&out);
}

static void
visit_apply (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const Job *job = data;

  gf_block_combine (blocks[0], job->coefficients, 1, 0, scratch);
  memcpy (job->out + blocks[0]->first, scratch, blocks[0]->n * sizeof (double));
}

double *
gf_design_apply (const GfDesign *self, const double *coefficients, GfProgress *progress,
                 GError **error)
{
  g_autofree double *by_place = g_new (double, self->width + 1);

  gf_design_spread (self, coefficients, by_place);
  return fill_rows (self,
                    &(GfWalk){ { self }, 1, 0, 1, visit_apply, &(Job){ .coefficients = by_place } },
                    progress, error);
}

/* The matrix comes as a lower triangle with the entries below the diagonal doubled. */
static void
visit_quadratic (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const Job *job = data;
  const GfBlock *block = blocks[0];
  gsize width = block->design->width, n_slots = block->design->encoding->n_slots;
  double *restrict out = job->out + block->first;

  memset (out, 0, block->n * sizeof (double));
  for (guint start = 0; start < block->n_dense; start += VECTORS_AT_ONCE)
    {
      guint count = MIN (VECTORS_AT_ONCE, block->n_dense - start);

      gf_products_combine (block->dense, start + count, job->coefficients + start * width, count,
                           width, block->n_padded, scratch);
      for (gsize k = 0; k < count; k++)
        for (gsize i = 0; i < block->n; i++)
          out[i] += scratch[k * GF_STRIDE + i] * block->dense[(start + k) * GF_STRIDE + i];
    }

  for (gsize a = 0; a < n_slots; a++)
    for (gsize i = 0; i < block->n; i++)
      {
        const double *row = job->coefficients + block->places[a * GF_BLOCK + i] * width;
        double sum = 0;

        for (gsize j = 0; j < block->n_dense; j++)
          sum += row[j] * block->dense[j * GF_STRIDE + i];
        for (gsize b = 0; b <= a; b++)
          sum += row[block->places[b * GF_BLOCK + i]] * block->values[b * GF_STRIDE + i];
        out[i] += sum * block->values[a * GF_STRIDE + i];
      }
}

double *
gf_design_quadratic (const GfDesign *self, const double *matrix, GfProgress *progress,
                     GError **error)
{
  gsize width = self->width, rank = self->rank;
  g_autofree double *lower = g_new0 (double, width *width + 1);

  for (gsize i = 0; i < rank; i++)
    for (gsize j = 0; j < rank; j++)
      if (self->places[j] <= self->places[i])
        lower[self->places[i] * width + self->places[j]] = (i == j ? 1 : 2) * matrix[i * rank + j];
  return fill_rows (
      self,
      &(GfWalk){
          { self }, 1, 0, VECTORS_AT_ONCE, visit_quadratic, &(Job){ .coefficients = lower } },
      progress, error);
}

void
gf_design_get_rows (const GfDesign *self, gsize first, gsize n_rows, double *out)
{
  g_autoptr (GfBlock) block = gf_block_new (self);
  g_autofree double *row = g_new0 (double, self->width);

  for (gsize start = 0; start < n_rows; start += GF_BLOCK)
    {
      gf_block_load (block, first + start, MIN (GF_BLOCK, n_rows - start));
      for (gsize i = 0; i < block->n; i++, out += self->rank)
        {
          for (gsize j = 0; j < block->n_dense; j++)
            row[j] = block->dense[j * GF_STRIDE + i];
          for (gsize slot = 0; slot < self->encoding->n_slots; slot++)
            row[block->places[slot * GF_BLOCK + i]] = block->values[slot * GF_STRIDE + i];
          for (gsize j = 0; j < self->rank; j++)
            out[j] = row[self->places[j]];
          for (gsize slot = 0; slot < self->encoding->n_slots; slot++)
            row[block->places[slot * GF_BLOCK + i]] = 0;
        }
    }
}

/* A row can be predicted if every combination of columns that was 0 in the sample is 0 in it. */
static void
visit_aliased (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const GfDesign *fitted = ((gpointer *) data)[0];
  guint16 *out = (guint16 *) ((gpointer *) data)[1] + blocks[0]->first;
  g_autofree double *by_place = g_new0 (double, fitted->width + 1);

  memset (out, 0, blocks[0]->n * sizeof *out);
  for (guint named = 0; named < fitted->encoding->n_named; named++)
    if (fitted->aliased[named])
      {
        const double *zero = fitted->combinations[named];
        double size = 0;

        for (guint k = 0; k < fitted->encoding->n_named; k++)
          size += fabs (by_place[gf_design_get_base_place (fitted, k)] =
                            zero != NULL ? zero[k] : k == named);
        gf_block_combine (blocks[0], by_place, 1, 0, scratch);
        for (gsize i = 0; i < blocks[0]->n; i++)
          if (fabs (scratch[i]) > NOISE * size
              && (out[i] == 0 || gf_design_has_levels (fitted, named)))
            out[i] = named + 1;
      }
}

guint16 *
gf_design_find_inestimable (const GfDesign *self, const GfDesign *other, GfProgress *progress,
                            GError **error)
{
  g_autofree guint16 *out = gf_memory_new (guint16, other->frame->n_rows, error);
  GfWalk walk = { { other }, 1, 0, 1, visit_aliased, (gpointer[]){ (gpointer) self, out } };
  g_autofree double *sums = out != NULL ? gf_walk_run (&walk, progress, error) : NULL;

  return sums != NULL ? g_steal_pointer (&out) : NULL;
}

static guint64
hash_number (guint64 hash, double value)
{
  return gf_random_mix (hash + gf_bits_of_value (value) + 1);
}

typedef struct
{
  const GfModelFrame *frame;
  guint64 *hashes;
} Hashing;

static void
hash_task (gsize task, guint worker, gpointer data)
{
  const GfModelFrame *frame = ((Hashing *) data)->frame;
  guint64 *restrict hashes = ((Hashing *) data)->hashes;
  gsize first = task * ROWS_HASHED_AT_ONCE, end = MIN (first + ROWS_HASHED_AT_ONCE, frame->n_rows);

  for (gsize i = first; i < end; i++)
    hashes[i] = frame->offset != NULL ? hash_number (0, frame->offset[i]) : 0;
  for (const GfFrameColumn *values = frame->variables;
       values < frame->variables + frame->n_variables; values++)
    for (gsize i = first; i < end; i++)
      {
        gsize row = gf_model_frame_get_row (frame, i);

        hashes[i] = hash_number (hashes[i], values->numbers != NULL ? values->numbers[row]
                                                                    : values->codes[row]);
      }
}

guint64 *
gf_design_hash_rows (const GfDesign *self, GfProgress *progress, GError **error)
{
  g_autofree guint64 *hashes = gf_memory_new (guint64, self->frame->n_rows, error);

  if (hashes == NULL
      || !gf_parallel_for (self->frame->n_rows / ROWS_HASHED_AT_ONCE + 1, hash_task,
                           &(Hashing){ self->frame, hashes }, progress, error))
    return NULL;
  return g_steal_pointer (&hashes);
}
