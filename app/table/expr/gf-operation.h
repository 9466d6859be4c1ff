/* What each operator and function computes, with its derivative and its inverse. */
#pragma once

#include "table/expr/gf-syntax.h"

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
