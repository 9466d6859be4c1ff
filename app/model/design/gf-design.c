#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/design/gf-block.h"

#include <math.h>

/* How many square matrices the search for the rank may hold at once. */
#define SQUARES_NEEDED 8

static GfDesign *
allocate (const GfFormula *formula, GfEncoding *encoding, GfModelFrame *frame)
{
  GfDesign *self = g_atomic_rc_box_new0 (GfDesign);
  guint room = encoding->n_named + 1;

  self->formula = formula;
  self->encoding = gf_encoding_ref (encoding);
  self->frame = gf_model_frame_ref (frame);
  self->sources = g_new (guint, room);
  self->combinations = g_new0 (double *, room);
  self->aliased = g_new0 (gboolean, room);
  self->norms = g_new0 (double, room);
  self->derived = g_new (guint, room);
  self->places = g_new (guint, room);
  self->unit = g_new0 (double, room);
  return self;
}

guint
gf_design_get_base_place (const GfDesign *self, guint named)
{
  const GfTermLayout *layout = &self->encoding->layouts[self->encoding->layout_of[named]];

  return (layout->sparse ? self->encoding->n_dense + self->n_derived : 0) + layout->place + named
         - layout->first;
}

void
gf_design_arrange (GfDesign *self)
{
  guint n_named = self->encoding->n_named;

  self->n_derived = 0;
  for (guint j = 0; j < self->rank; j++)
    if (self->combinations[self->sources[j]] != NULL)
      {
        self->places[j] = self->encoding->n_dense + self->n_derived;
        self->derived[self->n_derived++] = self->sources[j];
      }
  for (guint j = 0; j < self->rank; j++)
    if (self->combinations[self->sources[j]] == NULL)
      self->places[j] = gf_design_get_base_place (self, self->sources[j]);

  self->width = n_named + self->n_derived;
  g_free (self->recipes);
  self->recipes = g_new0 (double, (gsize) self->n_derived * self->width);
  for (gsize i = 0; i < self->n_derived; i++)
    for (guint k = 0; k < n_named; k++)
      self->recipes[i * self->width + gf_design_get_base_place (self, k)] =
          self->combinations[self->derived[i]][k];
}

void
gf_design_spread (const GfDesign *self, const double *working, double *by_place)
{
  memset (by_place, 0, self->width * sizeof (double));
  for (guint j = 0; j < self->rank; j++)
    by_place[self->places[j]] = working[j];
}

static void
find_basis (GfDesign *self)
{
  gsize n_named = self->encoding->n_named;
  g_autofree GfWide *column = g_new (GfWide, n_named + 1);

  self->basis = g_new0 (double, n_named * self->rank + 1);
  for (guint j = 0; j < self->rank; j++)
    {
      const double *combination = self->combinations[self->sources[j]];

      memset (column, 0, n_named * sizeof *column);
      column[self->sources[j]] = 1;
      for (gsize k = 0; combination != NULL && k < n_named; k++)
        column[k] = (GfWide) combination[k];
      gf_encoding_to_named (self->encoding, column);
      for (gsize k = 0; k < n_named; k++)
        if (!gf_wide_is_blank (&column[k]) && column[k] != 0)
          self->basis[k * self->rank + j] = (double) column[k];
    }
}

static gboolean
find_unit (GfDesign *self, const double *freq, GfProgress *progress, GError **error)
{
  g_autofree double *gram = NULL, *sums = NULL, *closest = NULL;
  g_autoptr (GfCholesky) factor = NULL;

  self->spans_constant = self->formula->intercept;
  self->unit[0] = 1;
  if (self->formula->intercept || self->rank == 0)
    return TRUE;

  if ((gram = gf_design_gram (self, freq, progress, error)) == NULL
      || (sums = gf_design_cross (self, freq, (const double *[]){ NULL }, 1, progress, error))
             == NULL)
    return FALSE;
  factor = gf_cholesky_new (gram, self->rank, 0);
  gf_cholesky_solve (factor, sums);
  memcpy (self->unit, sums, self->rank * sizeof (double));
  if ((closest = gf_design_apply (self, self->unit, progress, error)) == NULL)
    return FALSE;

  self->spans_constant = TRUE;
  for (gsize i = 0; i < self->frame->n_rows && self->spans_constant; i++)
    self->spans_constant = fabs (closest[i] - 1) < 1e-9;
  return TRUE;
}

static GfDesign *
build (const GfFormula *formula, GfEncoding *encoding, GfModelFrame *frame, const gboolean *late,
       const double *freq, GfProgress *progress, GError **error)
{
  g_autoptr (GfDesign) self = allocate (formula, encoding, frame);
  g_autofree guint *order = g_new (guint, encoding->n_named + 1);
  guint count = 0;

  for (gboolean taking_late = FALSE; taking_late <= TRUE; taking_late++)
    for (guint k = 0; k < encoding->n_named; k++)
      {
        int term = gf_design_get_term (self, k);

        if ((late != NULL && term != GF_INTERCEPT_TERM && late[term]) == taking_late)
          order[count++] = k;
      }

  if (!gf_memory_check (SQUARES_NEEDED * pow (encoding->n_named, 2), error)
      || !gf_design_find_rank (self, order, freq, progress, error)
      || !find_unit (self, freq, progress, error))
    return NULL;
  find_basis (self);
  return g_steal_pointer (&self);
}

GfDesign *
gf_design_new (const GfFormula *formula, GfSample *sample, const double *freq, GfProgress *progress,
               GError **error)
{
  g_autoptr (GfModelFrame) frame =
      gf_model_frame_new (formula, gf_sample_get_table (sample), sample, progress, error);
  g_autoptr (GfEncoding) encoding = NULL;

  if (frame == NULL
      || (encoding = gf_encoding_new (formula, frame, sample, freq, progress, error)) == NULL)
    return NULL;
  return build (formula, encoding, frame, NULL, freq, progress, error);
}

GfDesign *
gf_design_new_reordered (const GfDesign *design, const gboolean *late, const double *freq,
                         GfProgress *progress, GError **error)
{
  return build (design->formula, design->encoding, design->frame, late, freq, progress, error);
}

GfDesign *
gf_design_new_unranked (const GfFormula *formula, GfEncoding *encoding, GfModelFrame *frame)
{
  GfDesign *self = allocate (formula, encoding, frame);

  for (; self->rank < encoding->n_named; self->rank++)
    self->sources[self->rank] = self->rank;
  self->spans_constant = TRUE;
  gf_design_arrange (self);
  find_basis (self);
  return self;
}

static GfDesign *
copy_onto (const GfDesign *design, GfModelFrame *frame)
{
  GfDesign *self = allocate (design->formula, design->encoding, frame);

  self->rank = design->rank;
  self->tangent = design->tangent != NULL ? g_atomic_rc_box_acquire (design->tangent) : NULL;
  for (guint j = 0; j < self->rank; j++)
    {
      guint named = self->sources[j] = design->sources[j];

      self->combinations[named] =
          g_memdup2 (design->combinations[named], design->encoding->n_named * sizeof (double));
    }
  gf_design_arrange (self);
  return self;
}

static gboolean
offset_tangent (GfDesign *self, GfProgress *progress, GError **error)
{
  g_autoptr (GfBlock) block = gf_block_new (self);
  double *offset = gf_design_apply (self, self->tangent->parameters, progress, error);

  for (gsize i = 0; offset != NULL && i < self->frame->n_rows; i++)
    {
      if (i % GF_BLOCK == 0)
        gf_block_load (block, i, MIN (GF_BLOCK, self->frame->n_rows - i));
      offset[i] = block->curved[i % GF_BLOCK] - offset[i];
    }
  return (self->frame->offset = offset) != NULL;
}

GfDesign *
gf_design_new_for_table (const GfDesign *design, const GfTable *table, GfProgress *progress,
                         GError **error)
{
  g_autoptr (GfModelFrame) frame =
      gf_model_frame_new (design->formula, table, NULL, progress, error);
  g_autoptr (GfDesign) self = NULL;

  if (frame == NULL || !gf_encoding_adopt (design->encoding, frame, error))
    return NULL;
  self = copy_onto (design, frame);
  return self->tangent == NULL || offset_tangent (self, progress, error) ? g_steal_pointer (&self)
                                                                         : NULL;
}

GfDesign *
gf_design_new_permuted (const GfDesign *design, const guint32 *positions, GError **error)
{
  g_autoptr (GfModelFrame) frame = gf_model_frame_new_permuted (design->frame, positions, error);

  return frame != NULL ? copy_onto (design, frame) : NULL;
}

GfDesign *
gf_design_ref (GfDesign *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_design (gpointer data)
{
  GfDesign *self = data;

  for (guint k = 0; k < self->encoding->n_named; k++)
    g_free (self->combinations[k]);
  g_free (self->combinations);
  g_free (self->sources);
  g_free (self->aliased);
  g_free (self->norms);
  g_free (self->derived);
  g_free (self->recipes);
  g_free (self->places);
  g_free (self->basis);
  g_free (self->unit);
  if (self->tangent != NULL)
    g_atomic_rc_box_release_full (self->tangent, self->tangent->clear);
  gf_encoding_unref (self->encoding);
  gf_model_frame_unref (self->frame);
}

void
gf_design_unref (GfDesign *self)
{
  g_atomic_rc_box_release_full (self, clear_design);
}

gsize
gf_design_get_n_rows (const GfDesign *self)
{
  return self->frame->n_rows;
}

guint
gf_design_get_rank (const GfDesign *self)
{
  return self->rank;
}

gboolean
gf_design_spans_constant (const GfDesign *self)
{
  return self->spans_constant;
}

guint
gf_design_get_n_named (const GfDesign *self)
{
  return self->encoding->n_named;
}

const char *
gf_design_get_name (const GfDesign *self, guint named)
{
  return self->encoding->names[named];
}

gboolean
gf_design_is_aliased (const GfDesign *self, guint named)
{
  return self->aliased[named];
}

int
gf_design_get_term (const GfDesign *self, guint named)
{
  return self->encoding->layouts[self->encoding->layout_of[named]].term;
}

const double *
gf_design_get_basis (const GfDesign *self)
{
  return self->basis;
}

const double *
gf_design_get_offset (const GfDesign *self)
{
  return self->frame->offset;
}

const char *const *
gf_design_get_levels (const GfDesign *self, const GfVariable *variable)
{
  guint index = gf_model_frame_find (self->frame, variable);

  return index < self->frame->n_variables
             ? (const char *const *) self->encoding->codings[index].levels
             : NULL;
}

void
gf_design_name_columns (const GfDesign *self, guint named, GfFinding *finding)
{
  const GfTermLayout *layout = &self->encoding->layouts[self->encoding->layout_of[named]];

  for (guint i = 0; i < layout->n_operands; i++)
    {
      const GfExpr *expr = self->frame->variables[layout->operands[i].variable].variable->expr;

      for (const char *const *name = gf_expr_get_columns (expr); *name != NULL; name++)
        gf_finding_add_column (finding, *name);
    }
}

gboolean
gf_design_has_levels (const GfDesign *self, guint named)
{
  const double *combination = self->combinations[named];

  for (guint k = 0; k < self->encoding->n_named; k++)
    {
      const GfTermLayout *layout = &self->encoding->layouts[self->encoding->layout_of[k]];

      for (guint i = 0; i < layout->n_operands; i++)
        if (self->encoding->codings[layout->operands[i].variable].levels != NULL
            && (k == named || (combination != NULL && fabs (combination[k]) > 1e-6)))
          return TRUE;
    }
  return FALSE;
}

double
gf_design_get_log_units (const GfDesign *self)
{
  gsize rank = self->rank, count = 0;
  g_autofree double *kept = g_new (double, rank *rank + 1);
  double log_determinant;

  for (guint k = 0; k < gf_design_get_n_named (self); k++)
    if (!gf_design_is_aliased (self, k))
      memcpy (kept + rank * count++, self->basis + k * rank, rank * sizeof (double));
  g_free (gf_matrix_invert (kept, rank, &log_determinant));
  return log_determinant;
}
