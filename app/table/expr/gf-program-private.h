/* An expression turned into steps on a stack of values. */
#pragma once

#include "table/expr/gf-expr.h"
#include "table/expr/gf-operation.h"

typedef enum
{
  GF_INSTRUCTION_CONSTANT,
  GF_INSTRUCTION_COLUMN, /* Its numbers, or its codes. */
  GF_INSTRUCTION_RECODE, /* Replaces a code by its place in values. */
  GF_INSTRUCTION_FIND, /* Replaces a number by whether it is among the values, which are sorted. */
  GF_INSTRUCTION_APPLY,
} GfInstructionKind;

typedef struct
{
  GfInstructionKind kind;
  double constant;
  GfColumn *column; /* Lent by the table; NULL without one. */
  GArray *values;   /* double */
  const GfOperation *operation;
} GfInstruction;

typedef struct
{
  GArray *steps; /* GfInstruction */
  guint height;  /* The most values that are on the stack at once. */
  GfExprType type;
} GfProgram;

/* Checks the types. With @respell, names and labels in @tree take the table's spelling and an
 * unknown label is refused; without, @tree is left alone and such a label matches no row.
 * With no @table, every column counts as a number and labels as missing. */
GfProgram *gf_program_new (GfSyntax *tree, const GfTable *table, gboolean respell, GError **error);
void gf_program_free (GfProgram *self);

GBytes *gf_program_run (const GfProgram *self, gsize n_rows, GfProgress *progress, GError **error);

/* With @x for every column. */
double gf_program_apply (const GfProgram *self, double x, double *slope);
double gf_program_invert (const GfProgram *self, double value);

int gf_program_compare_values (const void *a, const void *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfProgram, gf_program_free)
