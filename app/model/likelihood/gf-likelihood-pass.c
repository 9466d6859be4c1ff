/* The pass over the rows that every fit is made of. Coefficients and sums are laid out by place,
 * one part after another; each point's sums end with its value. */
#include "model/algebra/gf-matrix.h"
#include "model/design/gf-walk.h"
#include "model/family/gf-kernel.h"
#include "model/likelihood/gf-likelihood-private.h"

#define POINTS_AT_ONCE 12

typedef struct
{
  const GfLikelihood *likelihood;
  GfWant want;
  GfRowAccess access;
  const double *factors; /* If given, the information is that of the scores' products. */
  guint n_points;
  gsize starts[GF_N_PARTS + 1], width;
  double *coefficients; /* n_points x width */
} Pass;

typedef struct
{
  double y[GF_BLOCK], size[GF_BLOCK], freq[GF_BLOCK], lower[GF_BLOCK], upper[GF_BLOCK];
  GfSlopes slopes;
} Rows;

/* Adds the offset, stores the result if that is wanted, and gives the rows that do not count a
 * harmless value. Returns whether all are valid. */
static gboolean
finish_eta (const Pass *pass, GfPart part, const GfBlock *block, const double *freq,
            double *restrict eta)
{
  const GfLikelihood *likelihood = pass->likelihood;
  const double *offset = block->design->frame->offset;
  double harmless = part == GF_PART_MEAN ? likelihood->centre : part >= GF_PART_SHAPE ? eta[0] : 0;
  gboolean valid = TRUE;

  for (gsize i = 0; offset != NULL && i < block->n; i++)
    eta[i] += offset[block->first + i];
  for (gsize i = 0; part == GF_PART_MEAN && pass->access.shift != NULL && i < block->n; i++)
    eta[i] += pass->access.shift[block->first + i];
  if (pass->n_points == 1 && likelihood->stride <= 1 && !pass->access.is_probe)
    memcpy (likelihood->eta[part] + block->first, eta, block->n * sizeof (double));
  for (gsize i = likelihood->response->freq != NULL || pass->access.factors != NULL ? 0 : block->n;
       i < block->n_padded; i++)
    eta[i] = freq[i] > 0 ? eta[i] : harmless;

  if (part == GF_PART_MEAN && (isfinite (likelihood->least) || isfinite (likelihood->most)))
    for (gsize i = 0; i < block->n; i++)
      valid &= eta[i] > likelihood->least && eta[i] < likelihood->most;
  return valid;
}

static void
add_information (const Pass *pass, GfBlock *const *blocks, Rows *rows, double *out)
{
  gsize n = blocks[0]->n_padded;
  double weights[GF_BLOCK];

  for (guint a = 0; a < GF_N_PARTS; a++)
    for (guint b = 0; blocks[a] != NULL && b <= a; b++)
      if (blocks[b] != NULL)
        {
          if (pass->factors != NULL)
            {
              gf_block_gather (blocks[0], pass->factors, 1, 0, weights);
              for (gsize i = 0; i < n; i++)
                rows->slopes.info[GF_PAIR (a, b)][i] =
                    weights[i] * rows->slopes.score[a][i] * rows->slopes.score[b][i];
            }
          gf_products_weigh (rows->slopes.info[GF_PAIR (a, b)], 1, rows->freq, n, weights);
          gf_block_add_gram (blocks[a], blocks[b], weights,
                             out + pass->starts[a] * pass->width + pass->starts[b], pass->width);
        }
}

static void
hand_out (const GfBlock *block, const double *values, const double *freq, double *restrict out)
{
  for (gsize i = 0; out != NULL && i < block->n; i++)
    out[block->first + i] = values[i] * freq[i];
}

/* Replaces one point's linear predictors, in @columns, by its scores, and returns its value. */
static double
derive_point (const Pass *pass, GfBlock *const *blocks, Rows *rows, double *const *columns)
{
  const GfLikelihood *likelihood = pass->likelihood;
  gsize n = blocks[0]->n_padded;

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (columns[part] != NULL && !finish_eta (pass, part, blocks[part], rows->freq, columns[part]))
      return -HUGE_VAL;

  gf_family_derive_bounded (likelihood->family, likelihood->link, rows->y, rows->size,
                            likelihood->response->lower != NULL ? rows->lower : NULL, rows->upper,
                            (const double *const *) columns, n, pass->want == GF_WANT_EXPECTED,
                            &rows->slopes);
  for (guint part = 0; part < GF_N_PARTS; part++)
    if (columns[part] != NULL)
      gf_products_weigh (rows->slopes.score[part], 1, rows->freq, n, columns[part]);
  hand_out (blocks[0], rows->slopes.value, rows->freq, pass->access.value);
  hand_out (blocks[0], rows->slopes.score[0], rows->freq, pass->access.score);
  hand_out (blocks[0], rows->slopes.info[0], rows->freq, pass->access.weight);
  return gf_products_dot (rows->slopes.value, rows->freq, n);
}

static void
visit (GfBlock *const *blocks, double *sums, double *scratch, gpointer data)
{
  const Pass *pass = data;
  const GfResponse *response = pass->likelihood->response;
  gsize stride = pass->width + 1;
  Rows rows;

  gf_block_gather (blocks[0], response->y, 0, response->y[blocks[0]->first], rows.y);
  gf_block_gather (blocks[0], response->sizes, 1, 1, rows.size);
  gf_block_gather (blocks[0], response->freq, 1, 0, rows.freq);
  for (gsize i = 0; pass->access.factors != NULL && i < blocks[0]->n; i++)
    rows.freq[i] *= pass->access.factors[blocks[0]->first + i];
  if (response->lower != NULL)
    {
      gf_block_gather (blocks[0], response->lower, 0, 0, rows.lower);
      gf_block_gather (blocks[0], response->upper, 0, 0, rows.upper);
    }

  for (gsize start = 0; start < pass->n_points; start += POINTS_AT_ONCE)
    {
      guint count = MIN (POINTS_AT_ONCE, pass->n_points - start);
      double *panels[GF_N_PARTS] = { NULL };

      for (gsize part = 0; part < GF_N_PARTS; part++)
        if (blocks[part] != NULL)
          {
            panels[part] = scratch + part * POINTS_AT_ONCE * GF_STRIDE;
            gf_block_combine (blocks[part],
                              pass->coefficients + start * pass->width + pass->starts[part], count,
                              pass->width, panels[part]);
          }
      for (gsize k = 0; k < count; k++)
        {
          double *columns[GF_N_PARTS];

          for (guint part = 0; part < GF_N_PARTS; part++)
            columns[part] = panels[part] != NULL ? panels[part] + k * GF_STRIDE : NULL;
          sums[(start + k) * stride + pass->width] += derive_point (pass, blocks, &rows, columns);
        }
      for (guint part = 0; part < GF_N_PARTS; part++)
        if (blocks[part] != NULL)
          gf_block_add_cross (blocks[part], panels[part], count,
                              sums + start * stride + pass->starts[part], stride);
    }

  if (pass->want != GF_WANT_GRADIENT && isfinite (sums[pass->width]))
    add_information (pass, blocks, &rows, sums + stride);
}

static gboolean
run_pass (const GfLikelihood *likelihood, GfWant want, const double *factors,
          GfPoint *const *points, guint n_points)
{
  const GfRowAccess *access = likelihood->objective.rows;
  Pass pass = { likelihood, want, access != NULL ? *access : (GfRowAccess){ NULL }, factors,
                n_points };
  GfWalk walk = { .stride = likelihood->stride,

                  .visit = visit,
                  .data = &pass };
  g_autofree guint *places = g_new0 (guint, likelihood->objective.n + 1);
  g_autofree double *coefficients = NULL, *sums = NULL;
  gsize n = likelihood->objective.n;

  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      const GfDesign *design = walk.designs[part] = likelihood->designs[part];

      walk.scratch_width = design != NULL ? (part + 1) * POINTS_AT_ONCE : walk.scratch_width;
      pass.width = pass.starts[part + 1] = pass.starts[part] + (design != NULL ? design->width : 0);
      for (guint j = 0; design != NULL && j < design->rank; j++)
        places[likelihood->objective.blocks[part].start + j] =
            pass.starts[part] + design->places[j];
    }
  pass.coefficients = coefficients = g_new0 (double, n_points *pass.width + 1);
  for (gsize k = 0; k < n_points; k++)
    for (gsize j = 0; j < n; j++)
      coefficients[k * pass.width + places[j]] = points[k]->parameters[j];

  walk.n_sums =
      n_points * (pass.width + 1) + (want != GF_WANT_GRADIENT ? pass.width * pass.width : 0);
  if ((sums = gf_walk_run (&walk, likelihood->objective.progress, likelihood->objective.error))
      == NULL)
    return FALSE;

  for (gsize k = 0; k < n_points; k++)
    {
      const double *own = sums + k * (pass.width + 1);

      points[k]->value = isfinite (own[pass.width]) ? own[pass.width] : -HUGE_VAL;
      for (gsize j = 0; j < n; j++)
        points[k]->gradient[j] = own[places[j]];
    }
  if (want == GF_WANT_GRADIENT)
    return TRUE;

  points[0]->information = g_renew (double, points[0]->information, n *n + 1);
  gf_matrix_gather (sums + pass.width + 1, pass.width, places, n, points[0]->information);
  return TRUE;
}

gboolean
gf_likelihood_evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  return run_pass ((GfLikelihood *) objective, want, NULL, &point, 1);
}

gboolean
gf_likelihood_evaluate_many (GfObjective *objective, GfPoint *const *points, guint n_points)
{
  return run_pass ((GfLikelihood *) objective, GF_WANT_GRADIENT, NULL, points, n_points);
}

double *
gf_likelihood_sum_score_products (GfLikelihood *self, const double *parameters,
                                  const double *factors)
{
  g_auto (GfPoint) point = { NULL };

  gf_point_init (&point, self->objective.n, parameters);
  return run_pass (self, GF_WANT_OBSERVED, factors, (GfPoint *[]){ &point }, 1)
             ? g_steal_pointer (&point.information)
             : NULL;
}
