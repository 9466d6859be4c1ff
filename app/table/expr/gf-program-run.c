/* Runs a program over blocks of rows, or forwards and backwards on one number. */
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "table/expr/gf-program-private.h"

#include <math.h>

#define BLOCK 512
#define TASK_ROWS ((gsize) 64 * BLOCK)
#define SMALL_HEIGHT 8
#define MISSING ((double) NAN)

typedef struct
{
  const GfProgram *program;
  gsize n_rows;
  double *stacks; /* height blocks for each worker */
  double *out;
} Run;

int
gf_program_compare_values (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static double
look_up (const GfInstruction *step, double x)
{
  if (isnan (x))
    return x;
  if (step->kind == GF_INSTRUCTION_RECODE)
    return g_array_index (step->values, double, (guint) x);
  return g_array_binary_search (step->values, &x, gf_program_compare_values, NULL);
}

static void
load_column (const GfColumn *column, gsize first, gsize n, double *out)
{
  const gint32 *codes = gf_column_get_codes (column);

  if (codes == NULL)
    memcpy (out, gf_column_get_numbers (column) + first, n * sizeof *out);
  else
    for (gsize i = 0; i < n; i++)
      out[i] = codes[first + i] == GF_NO_LEVEL ? MISSING : codes[first + i];
}

static void
apply_to_block (const GfOperation *operation, double *blocks, gsize n)
{
  double x[GF_MAX_ARGUMENTS] = { 0 };

  for (gsize i = 0; i < n; i++)
    {
      for (guint k = 0; k < operation->n_arguments; k++)
        x[k] = blocks[k * BLOCK + i];
      blocks[i] = gf_operation_apply (operation, x);
    }
}

static guint
count_inputs (const GfInstruction *step)
{
  if (step->kind == GF_INSTRUCTION_APPLY)
    return step->operation->n_arguments;
  return step->kind == GF_INSTRUCTION_RECODE || step->kind == GF_INSTRUCTION_FIND;
}

static void
run_block (const GfProgram *program, gsize first, gsize n, double *stack)
{
  double *top = stack;

  for (guint s = 0; s < program->steps->len; s++, top += BLOCK)
    {
      const GfInstruction *step = &g_array_index (program->steps, GfInstruction, s);

      top -= count_inputs (step) * BLOCK;
      if (step->kind == GF_INSTRUCTION_COLUMN)
        load_column (step->column, first, n, top);
      else if (step->kind == GF_INSTRUCTION_APPLY)
        apply_to_block (step->operation, top, n);
      else
        for (gsize i = 0; i < n; i++)
          top[i] = step->kind == GF_INSTRUCTION_CONSTANT ? step->constant : look_up (step, top[i]);
    }
}

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Run *run = data;
  double *stack = run->stacks + (gsize) worker * run->program->height * BLOCK;
  gsize end = MIN ((task + 1) * TASK_ROWS, run->n_rows);

  for (gsize first = task * TASK_ROWS; first < end; first += BLOCK)
    {
      gsize n = MIN (BLOCK, end - first);

      run_block (run->program, first, n, stack);
      memcpy (run->out + first, stack, n * sizeof *stack);
    }
}

GBytes *
gf_program_run (const GfProgram *self, gsize n_rows, GfProgress *progress, GError **error)
{
  g_autofree double *out = gf_memory_new (double, MAX (n_rows, 1), error);
  g_autofree double *stacks =
      g_new (double, (gsize) gf_parallel_get_n_threads () * self->height * BLOCK);
  Run run = { self, n_rows, stacks, out };

  if (out == NULL
      || !gf_parallel_for ((n_rows + TASK_ROWS - 1) / TASK_ROWS, run_task, &run, progress, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&out), n_rows * sizeof (double));
}

/* The chain rule, through operations that can be undone. An argument that does not move is skipped,
 * since its slope may be undefined. */
static double
carry_slope (const GfOperation *operation, const double *x, const double *slopes)
{
  double sum = 0;

  for (guint k = 0; k < operation->n_arguments && operation->solve != NULL; k++)
    if (slopes[k] != 0)
      sum += slopes[k] * operation->slope (x, k);
  return sum;
}

/* Runs the steps from @first up to @end, which leave one value. */
static double
run_on_number (const GfProgram *self, guint first, guint end, double x, double *slope)
{
  double small[2 * SMALL_HEIGHT] = { 0 };
  g_autofree double *large = self->height > SMALL_HEIGHT ? g_new0 (double, 2 * self->height) : NULL;
  double *values = large != NULL ? large : small;
  double *slopes = values + self->height;

  for (guint s = first, top = 0; s < end; s++, top++)
    {
      const GfInstruction *step = &g_array_index (self->steps, GfInstruction, s);

      top -= count_inputs (step);
      slopes[top] = step->kind == GF_INSTRUCTION_APPLY
                        ? carry_slope (step->operation, values + top, slopes + top)
                        : step->kind == GF_INSTRUCTION_COLUMN;
      if (step->kind == GF_INSTRUCTION_APPLY)
        values[top] = gf_operation_apply (step->operation, values + top);
      else if (step->values != NULL)
        values[top] = look_up (step, values[top]);
      else
        values[top] = step->kind == GF_INSTRUCTION_COLUMN ? x : step->constant;
    }
  if (slope != NULL)
    *slope = slopes[0];
  return values[0];
}

double
gf_program_apply (const GfProgram *self, double x, double *slope)
{
  return run_on_number (self, 0, self->steps->len, x, slope);
}

/* Where the operand that ends before @end starts; counts the columns that it reads. */
static guint
find_operand (const GfProgram *self, guint end, guint *n_columns)
{
  *n_columns = 0;
  for (guint wanted = 1; wanted > 0; wanted--)
    {
      const GfInstruction *step = &g_array_index (self->steps, GfInstruction, --end);

      *n_columns += step->kind == GF_INSTRUCTION_COLUMN;
      wanted += count_inputs (step);
    }
  return end;
}

double
gf_program_invert (const GfProgram *self, double value)
{
  guint end = self->steps->len;
  guint n_columns;

  find_operand (self, end, &n_columns);
  if (n_columns != 1)
    return MISSING;

  /* Undoes the outermost step, and goes on into the operand that holds the column. */
  while (g_array_index (self->steps, GfInstruction, end - 1).kind != GF_INSTRUCTION_COLUMN)
    {
      const GfOperation *operation = g_array_index (self->steps, GfInstruction, end - 1).operation;
      double x[GF_MAX_ARGUMENTS] = { 0 };
      guint operand_end = end - 1;
      guint unknown = 0;

      if (operation == NULL || operation->solve == NULL)
        return MISSING;
      for (guint k = operation->n_arguments; k-- > 0;)
        {
          guint first = find_operand (self, operand_end, &n_columns);

          if (n_columns == 0)
            x[k] = run_on_number (self, first, operand_end, 0, NULL);
          else
            {
              unknown = k;
              end = operand_end;
            }
          operand_end = first;
        }
      value = operation->solve (x, unknown, value);
    }
  return isfinite (value) ? value : MISSING;
}
