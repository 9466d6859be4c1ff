/* Crossing every category would take more rows than any table has. Where the terms add up, each
 * block of categories that interact is averaged over alone, with the others at the levels of one
 * real row; the shifts that the blocks make then add up to the same mean. */
#include "assess/effects/gf-marginal-means.h"

#include <math.h>

/* In cells of gradients, and in rows. */
#define WORK_IF_ADDITIVE 4e8
#define WORK_OTHERWISE 1e7
#define MOST_ROWS 2e6
#define SAMPLED_COMBINATIONS 120
#define CELLS_AT_ONCE 32768
#define CANCELLED 1e-10

gboolean
gf_effects_init (GfEffects *self, const GfFit *fit, const GfOptions *options, GfProgress *progress,
                 GError **error)
{
  *self = (GfEffects){ fit, gf_fit_get_grid_columns (fit, progress, error), options, progress };
  return self->grid != NULL && gf_inference_init (&self->inference, fit, options, progress, error);
}

double
gf_effects_get_held (const GfEffects *self, const GfGridColumn *column)
{
  guint level;

  if (column->levels == NULL)
    return gf_grid_column_get_number (column, self->options, &gf_param_at, column->mean);
  level = gf_grid_column_get_level (column, self->options, &gf_param_at, column->n);
  return level < column->n ? column->values[level] : (double) NAN;
}

/* Sums of predictions over combinations of levels: for each cell its value, then all gradients. */
typedef struct
{
  const GfMarginalMeans *means;
  gsize n_cells;
  double *sums;
  double count;
} Total;

static Total
make_total (const GfMarginalMeans *means, gsize n_cells)
{
  return (Total){ means, n_cells, g_new0 (double, n_cells *(means->size + 1)) };
}

static void
clear_total (Total *self)
{
  g_free (self->sums);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Total, clear_total)

/* A combination that no cell can be predicted for is not in the data, and is passed over. */
static void
add_combination (Total *self, const double *values, const double *gradients)
{
  gsize n = self->n_cells, known = 0;

  while (known < n && isnan (values[known]))
    known++;
  if (known == n)
    return;
  for (gsize i = 0; i < n; i++)
    self->sums[i] += values[i];
  for (gsize j = 0; j < n * self->means->size; j++)
    self->sums[n + j] += gradients[j];
  self->count++;
}

/* The first of the @axes make the cells, and the rest the combinations. */
static gboolean
add_grid (Total *self, const double *held, const GArray *axes, GError **error)
{
  const GfEffects *effects = self->means->effects;
  g_autoptr (GfTable) table =
      gf_reference_grid_new (effects->grid->predictors, held, (GfGridAxis *) axes->data, axes->len);
  g_autoptr (GfNewRows) rows = gf_new_rows_new (effects->fit, table, effects->progress, error);
  gsize size = self->means->size, n_rows = gf_table_get_n_rows (table);
  gsize most = MIN (self->n_cells * MAX (CELLS_AT_ONCE / (self->n_cells * (size + 1)), 1), n_rows);
  g_autofree double *values = g_new (double, most *(size + 1));

  for (gsize first = 0; rows != NULL && first < n_rows; first += most)
    {
      gsize n = MIN (most, n_rows - first);

      if (!gf_progress_check (effects->progress, error))
        return FALSE;
      gf_estimand_prepare (&self->means->estimand, effects->fit, rows, FALSE);
      gf_estimand_predict (&self->means->estimand, effects->fit, rows, first, n, FALSE, values,
                           values + most);
      for (gsize i = 0; i < n; i += self->n_cells)
        add_combination (self, values + i, values + most + i * size);
    }
  return rows != NULL;
}

/* Each category runs through its levels evenly, in an order of its own. */
static gboolean
add_sample (Total *self, const double *anchor, const GArray *axes, const GPtrArray *block,
            GError **error)
{
  const GfGridColumns *grid = self->means->effects->grid;
  g_autofree double *held = g_memdup2 (anchor, grid->n * sizeof (double));
  g_autofree guint *turns = g_new (guint, (gsize) block->len * SAMPLED_COMBINATIONS);

  for (gsize b = 0; b < block->len; b++)
    for (guint k = 0; k < SAMPLED_COMBINATIONS; k++)
      {
        guint *order = turns + b * SAMPLED_COMBINATIONS;
        guint place = (guint) (gf_random_at (b, k) * (k + 1));

        order[k] = place < k ? order[place] : k;
        order[place] = k;
      }
  for (guint k = 0; k < SAMPLED_COMBINATIONS; k++)
    {
      for (gsize b = 0; b < block->len; b++)
        {
          const GfGridColumn *column = block->pdata[b];

          held[column - grid->columns] =
              column
                  ->values[turns[b * SAMPLED_COMBINATIONS + k] * column->n / SAMPLED_COMBINATIONS];
        }
      if (!add_grid (self, held, axes, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_block (Total *self, const double *held, const GArray *cells, const GPtrArray *block,
           gboolean *is_rough, GError **error)
{
  const GfMarginalMeans *means = self->means;
  g_autoptr (GArray) axes = g_array_copy ((GArray *) cells);
  double n_rows = self->n_cells;

  for (guint b = 0; b < block->len; b++)
    {
      GfGridAxis axis = gf_grid_column_get_axis (block->pdata[b]);

      g_array_append_val (axes, axis);
      n_rows *= axis.n;
    }
  if (n_rows <= (double) self->n_cells * SAMPLED_COMBINATIONS
      || (n_rows <= MOST_ROWS
          && n_rows * means->size
                 <= (block->len == 1
                             || gf_estimand_is_additive (&means->estimand, means->effects->fit)
                         ? WORK_IF_ADDITIVE
                         : WORK_OTHERWISE)))
    return add_grid (self, held, axes, error);
  *is_rough = TRUE;
  return add_sample (self, held, cells, block, error);
}

/* Which categories are averaged over together, by their place in the grid. */
typedef struct
{
  const GfGridColumns *grid;
  guint *block;       /* The first column of the same block. */
  gboolean *on_axis;  /* It is not averaged over, */
  gboolean *touching; /* or it interacts with one that is not. */
} Blocks;

static gboolean
is_averaged (const Blocks *self, gsize i)
{
  return self->grid->columns[i].levels != NULL && !self->on_axis[i];
}

static void
join (Blocks *self, const GArray *members)
{
  const guint *places = (guint *) members->data;
  gboolean touches = FALSE;
  guint first = G_MAXUINT;

  for (guint m = 0; m < members->len; m++)
    if (is_averaged (self, places[m]))
      first = MIN (first, self->block[places[m]]);
    else
      touches |= self->on_axis[places[m]];
  for (guint m = 0; m < members->len; m++)
    {
      guint old = self->block[places[m]];

      for (guint i = 0; is_averaged (self, places[m]) && i < self->grid->n; i++)
        if (self->block[i] == old)
          self->block[i] = first;
      self->touching[places[m]] |= touches;
    }
}

static void
join_terms (Blocks *self, const GfFormula *formula)
{
  for (guint t = 0; formula != NULL && t < formula->terms->len; t++)
    {
      const GPtrArray *variables = ((const GfTerm *) formula->terms->pdata[t])->variables;
      g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (guint));

      for (guint v = 0; v < variables->len; v++)
        for (const char *const *name =
                 gf_expr_get_columns (((const GfVariable *) variables->pdata[v])->expr);
             *name != NULL; name++)
          g_array_append_vals (
              members, &(guint){ gf_grid_columns_find (self->grid, *name) - self->grid->columns },
              1);
      if (members->len > 1)
        join (self, members);
    }
}

static void
find_blocks (Blocks *self, const GfMarginalMeans *means, const GArray *axes)
{
  const GfFit *fit = means->effects->fit;
  gboolean additive = gf_estimand_is_additive (&means->estimand, fit);

  for (guint i = 0; i < self->grid->n; i++)
    {
      self->block[i] = additive ? i : 0;
      self->touching[i] = !additive;
      self->on_axis[i] = self->grid->columns[i].levels != NULL
                         && !isnan (gf_effects_get_held (means->effects, &self->grid->columns[i]));
      for (guint a = 0; a < axes->len; a++)
        self->on_axis[i] |=
            g_array_index (axes, GfGridAxis, a).predictor == self->grid->columns[i].predictor;
    }
  for (int part = 0; additive && part < GF_N_PARTS; part++)
    join_terms (self, gf_fit_get_spec (fit)->parts[part]);
}

/* Adds what averaging does to each cell: that of the same cell in @total, or of its only one,
 * which is cell @only of the @base. */
static void
add_shift (GfMarginalMeans *self, const Total *total, const Total *base, gsize only)
{
  for (gsize i = 0; i < self->n; i++)
    {
      gsize from = total->n_cells == self->n ? i : 0, like = total->n_cells == self->n ? i : only;
      const double *sums = total->sums + total->n_cells + from * self->size;
      const double *anchored = base->sums + self->n + like * self->size;

      self->values[i] += total->sums[from] / total->count - base->sums[like];
      for (gsize j = 0; j < self->size; j++)
        self->gradients[i * self->size + j] += sums[j] / total->count - anchored[j];
    }
}

/* The axes of one cell. */
static GArray *
pick_cell (const GArray *axes, gsize cell)
{
  GArray *picked = g_array_copy ((GArray *) axes);

  for (guint a = 0; a < picked->len; a++)
    {
      GfGridAxis *axis = &g_array_index (picked, GfGridAxis, a);

      axis->values += cell % axis->n;
      cell /= axis->n;
      axis->n = 1;
    }
  return picked;
}

static gboolean
average (GfMarginalMeans *self, const double *held, const GArray *axes, const Total *base,
         GError **error)
{
  const GfGridColumns *grid = self->effects->grid;
  g_autofree guint *firsts = g_new0 (guint, grid->n);
  g_autofree gboolean *flags = g_new0 (gboolean, 2 * (gsize) grid->n + 1);
  Blocks blocks = { grid, firsts, flags, flags + grid->n };
  g_autoptr (GArray) one_cell = NULL;
  gsize known = 0;

  while (known + 1 < self->n && isnan (self->values[known]))
    known++;
  one_cell = pick_cell (axes, known);
  find_blocks (&blocks, self, axes);
  for (guint first = 0; first < grid->n; first++)
    {
      g_autoptr (GPtrArray) block = g_ptr_array_new ();
      g_auto (Total) total = { NULL };
      gboolean touches = FALSE;

      for (guint i = first; i < grid->n; i++)
        if (is_averaged (&blocks, i) && blocks.block[i] == first)
          {
            g_ptr_array_add (block, &grid->columns[i]);
            touches |= blocks.touching[i];
          }
      if (block->len == 0)
        continue;
      total = make_total (self, touches ? self->n : 1);
      if (!add_block (&total, held, touches ? axes : one_cell, block, &self->is_rough, error))
        return FALSE;
      add_shift (self, &total, base, known);
    }
  return TRUE;
}

static void
take_log_odds (GfMarginalMeans *self)
{
  for (gsize i = 0; i < self->n; i++)
    {
      double chance = CLAMP (self->values[i], G_MINDOUBLE, 1 - DBL_EPSILON);

      self->values[i] = gf_link_logit.apply (chance);
      for (gsize j = 0; j < self->size; j++)
        self->gradients[i * self->size + j] /= chance * (1 - chance);
    }
}

GfMarginalMeans *
gf_marginal_means_new (const GfEffects *effects, const GfEstimand *estimand, const GfGridAxis *axes,
                       guint n_axes, GError **error)
{
  const GfGridColumns *grid = effects->grid;
  g_autoptr (GfMarginalMeans) self = g_new (GfMarginalMeans, 1);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (GfGridAxis));
  g_autofree double *held = g_new (double, grid->n + 1);
  guint32 row = gf_sample_get_row (gf_fit_get_sample (effects->fit), 0);
  g_auto (Total) base = { NULL };

  *self = (GfMarginalMeans){ effects, *estimand, 1, gf_fit_get_size (effects->fit) };
  g_array_append_vals (cells, axes, n_axes);
  for (guint a = 0; a < n_axes; a++)
    self->n *= axes[a].n;
  for (guint i = 0; i < grid->n; i++)
    if (isnan (held[i] = gf_effects_get_held (effects, &grid->columns[i])))
      held[i] = gf_predictor_get_value (grid->columns[i].predictor, row);
  base = make_total (self, self->n);
  if (!add_grid (&base, held, cells, error))
    return NULL;
  for (gsize i = 0; base.count == 0 && i < self->n; i++)
    base.sums[i] = NAN;

  self->values = g_memdup2 (base.sums, self->n * (self->size + 1) * sizeof (double));
  self->gradients = self->values + self->n;
  if (!average (self, held, cells, &base, error))
    return NULL;
  if (estimand->kind == GF_ESTIMAND_CHANCE)
    take_log_odds (self);
  return g_steal_pointer (&self);
}

void
gf_marginal_means_free (GfMarginalMeans *self)
{
  g_free (self->values);
  g_free (self);
}

GfCoefficient
gf_marginal_means_get (const GfMarginalMeans *self, gsize i)
{
  const GfFit *fit = self->effects->fit;
  GfCoefficient mean = { NULL, 0, GF_ESTIMATE_ALIASED, NAN, NAN, NAN, NAN, NAN, NAN, NAN };
  double a, b;

  if (isnan (self->values[i]))
    return mean;
  mean = gf_inference_estimate (&self->effects->inference, self->values[i],
                                self->gradients + i * self->size);
  a = gf_estimand_to_response (&self->estimand, fit, mean.lower, NULL);
  b = gf_estimand_to_response (&self->estimand, fit, mean.upper, NULL);
  mean.lower = isnan (mean.se) ? (double) NAN : a > b ? b : a;
  mean.upper = isnan (mean.se) ? (double) NAN : a > b ? a : b;
  if (mean.state != GF_ESTIMATE_ALIASED)
    mean.estimate = gf_estimand_to_response (&self->estimand, fit, mean.estimate, NULL);
  return mean;
}

double
gf_marginal_means_subtract (const GfMarginalMeans *self, gsize i, gsize j, gboolean on_response,
                            double *gradient)
{
  double a = self->values[i], b = self->values[j], by_a = 1, by_b = 1;

  if (on_response && !isnan (a - b))
    {
      a = gf_estimand_to_response (&self->estimand, self->effects->fit, a, &by_a);
      b = gf_estimand_to_response (&self->estimand, self->effects->fit, b, &by_b);
    }

  /* What is left by rounding would tie the difference to a coefficient that is infinite. */
  for (gsize k = 0; k < self->size; k++)
    {
      double one = by_a * self->gradients[i * self->size + k];
      double other = by_b * self->gradients[j * self->size + k];

      gradient[k] = fabs (one - other) > CANCELLED * fabs (one) ? one - other : 0;
    }
  return a - b;
}
