/* An expression turned into steps on a stack of values. */
#pragma once

#include "table/expr/gf-expr.h"

/* An operator or a function. Its arguments come as an array, and are finite or NAN. */
typedef struct
{
  const char *name; /* Of a function. */
  guint n_arguments;
  double (*apply) (const double *x);

  /* The derivative by one argument; NULL where it is 0. */
  double (*slope) (const double *x, guint argument);

  /* The value of one argument that gives @result, the others as in @x; NULL if there is none. */
  double (*solve) (const double *x, guint argument, double result);

  gboolean takes_missing; /* Otherwise a missing argument gives a missing result. */
} GfOperation;

#define GF_MAX_ARGUMENTS 3

extern const GfOperation gf_operation_negate, gf_operation_is_missing, gf_operation_choose;

/* NULL for an operator or a name that has no meaning in arithmetic. */
const GfOperation *gf_operation_for_op (GfOp op);
const GfOperation *gf_operation_for_name (const char *name);
char *gf_operation_list_names (void);

double gf_operation_apply (const GfOperation *self, const double *x);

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
