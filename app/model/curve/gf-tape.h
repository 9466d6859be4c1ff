/* A formula laid out as a list of steps, each on a block of rows. Run forwards, it gives the
 * formula's values; run backwards, their exact derivatives by every parameter at once (reverse-mode
 * differentiation). Immutable. */
#pragma once

#include "model/algebra/gf-products.h"
#include "table/expr/gf-operation.h"

typedef enum
{
  GF_TAPE_LEAF, /* A parameter or an input. */
  GF_TAPE_CONSTANT,
  GF_TAPE_ADD,
  GF_TAPE_SUBTRACT,
  GF_TAPE_MULTIPLY,
  GF_TAPE_DIVIDE,
  GF_TAPE_NEGATE,
  GF_TAPE_POWER,
  GF_TAPE_EXP,
  GF_TAPE_LOG,
  GF_TAPE_OTHER,
} GfTapeCode;

typedef struct
{
  GfTapeCode code;
  guint n_arguments, arguments[GF_MAX_ARGUMENTS]; /* Earlier steps. */
  double constant;
  const GfOperation *operation;
  gboolean moves; /* It depends on a parameter. */
} GfTapeStep;

/* The first steps are the parameters, and the next are the inputs. */
typedef struct
{
  guint n_parameters, n_inputs, n_steps, result;
  GfTapeStep *steps;
} GfTape;

/* @formula must be valid arithmetic. Any part of it that is written as one of the @inputs is that
 * input, and a name that is neither an input nor a parameter is pi. */
GfTape *gf_tape_new (const GfSyntax *formula, const char *const *parameters,
                     const char *const *inputs);
void gf_tape_free (GfTape *self);

/* Room is a panel of this many columns. */
static inline guint
gf_tape_get_width (const GfTape *self)
{
  return 2 * self->n_steps + 1;
}

/* The caller fills in those of the parameters and the inputs. */
static inline double *
gf_tape_get_values (const GfTape *self, double *room, guint step)
{
  return room + (gsize) step * GF_STRIDE;
}

/* The derivatives of the result by a step. */
static inline double *
gf_tape_get_slopes (const GfTape *self, double *room, guint step)
{
  return room + (gsize) (self->n_steps + step) * GF_STRIDE;
}

/* Returns the results for @n rows, a multiple of GF_LANES. */
const double *gf_tape_run (const GfTape *self, double *room, gsize n);

/* Then works out the slopes. Where a factor is 0 and another infinite, as at a dose of 0, their
 * product counts as 0. */
void gf_tape_differentiate (const GfTape *self, double *room, gsize n);

/* For one row, given the parameters and then the inputs. @gradient may be NULL. */
double gf_tape_apply (const GfTape *self, const double *leaves, double *gradient);

/* Whether the result is a straight-line function of the @chosen parameters taken together. */
gboolean gf_tape_is_linear (const GfTape *self, const gboolean *chosen);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfTape, gf_tape_free)
