#include "table/expr/gf-operation.h"

#include "base/gf-dist.h"
#include "base/gf-format.h"

#include <math.h>

#define MISSING ((double) NAN)

/* Defines name (), the operation itself, from a formula in x[]. */
#define DEFINE(name, formula)                                                                      \
  static double name (const double *x) { return formula; }

/* Also its slope by argument i, */
#define DEFINE_SLOPED(name, formula, slope)                                                        \
  DEFINE (name, formula)                                                                           \
  static double name##_slope (const double *x, guint i) { return slope; }

/* and the argument i that gives the result y. */
#define DEFINE_SMOOTH(name, formula, slope, solution)                                              \
  DEFINE_SLOPED (name, formula, slope)                                                             \
  static double name##_solve (const double *x, guint i, double y) { return solution; }

#define SLOPED(name) name, name##_slope
#define SMOOTH(name) name, name##_slope, name##_solve

/* The real x with x^power = y; an even power has two, so none is given. */
static double
take_root (double y, double power)
{
  if (fmod (power, 2) == 0)
    return MISSING;
  if (fabs (fmod (power, 2)) == 1)
    return copysign (pow (fabs (y), 1 / power), y);
  return y < 0 ? MISSING : pow (y, 1 / power);
}

/* clang-format off */
DEFINE_SMOOTH (add, x[0] + x[1], 1, y - x[1 - i])
DEFINE_SMOOTH (subtract, x[0] - x[1], i == 0 ? 1 : -1, i == 0 ? y + x[1] : x[0] - y)
DEFINE_SMOOTH (multiply, x[0] * x[1], x[1 - i], y / x[1 - i])
DEFINE_SMOOTH (divide, x[0] / x[1], i == 0 ? 1 / x[1] : -x[0] / (x[1] * x[1]),
               i == 0 ? y * x[1] : x[0] / y)
DEFINE_SMOOTH (power, x[1] == 2 ? x[0] * x[0] : pow (x[0], x[1]),
               i == 0 ? x[1] * pow (x[0], x[1] - 1) : log (x[0]) * pow (x[0], x[1]),
               i == 0 ? take_root (y, x[1]) : log (y) / log (x[0]))
DEFINE_SMOOTH (negate, -x[0], -1, -y)
DEFINE_SMOOTH (keep, x[0], 1, y)
DEFINE_SMOOTH (log_e, log (x[0]), 1 / x[0], exp (y))
DEFINE_SMOOTH (log_2, log2 (x[0]), 1 / (x[0] * G_LN2), exp2 (y))
DEFINE_SMOOTH (log_10, log10 (x[0]), 1 / (x[0] * G_LN10), pow (10, y))
DEFINE_SMOOTH (log_1p, log1p (x[0]), 1 / (1 + x[0]), expm1 (y))
DEFINE_SMOOTH (root, sqrt (x[0]), 0.5 / sqrt (x[0]), y < 0 ? MISSING : y * y)
DEFINE_SMOOTH (exponential, exp (x[0]), exp (x[0]), log (y))
DEFINE_SMOOTH (logit, log (x[0] / (1 - x[0])), 1 / (x[0] * (1 - x[0])), 1 / (1 + exp (-y)))
DEFINE_SMOOTH (arcsine, asin (x[0]), 1 / sqrt (1 - x[0] * x[0]),
               fabs (y) > G_PI_2 ? MISSING : sin (y))
DEFINE_SMOOTH (arctangent, atan (x[0]), 1 / (1 + x[0] * x[0]), fabs (y) >= G_PI_2 ? MISSING : tan (y))
DEFINE_SMOOTH (hyperbolic_tangent, tanh (x[0]), pow (cosh (x[0]), -2), atanh (y))
DEFINE_SMOOTH (logistic, 1 / (1 + exp (-x[0])), 0.5 / (1 + cosh (x[0])), log (y / (1 - y)))
DEFINE_SMOOTH (normal_share, gf_normal_tail (x[0], GF_TAIL_LOWER),
               exp (-x[0] * x[0] / 2) / sqrt (2 * G_PI),
               y > 0 && y < 1 ? gf_normal_quantile (y, GF_TAIL_LOWER) : MISSING)

/* These lose information about their argument, so a response that uses them has no Jacobian. */
DEFINE_SLOPED (absolute, fabs (x[0]), copysign (1, x[0]))
DEFINE_SLOPED (sine, sin (x[0]), cos (x[0]))
DEFINE_SLOPED (cosine, cos (x[0]), -sin (x[0]))
DEFINE_SLOPED (tangent, tan (x[0]), pow (cos (x[0]), -2))
DEFINE (round_even, nearbyint (x[0]))
DEFINE (round_down, floor (x[0]))
DEFINE (round_up, ceil (x[0]))
DEFINE_SLOPED (smaller, fmin (x[0], x[1]), (x[0] < x[1]) == (i == 0))
DEFINE_SLOPED (larger, fmax (x[0], x[1]), (x[0] >= x[1]) == (i == 0))
DEFINE (modulo, x[0] - floor (x[0] / x[1]) * x[1])
DEFINE (equal, x[0] == x[1])
DEFINE (unequal, x[0] != x[1])
DEFINE (less, x[0] < x[1])
DEFINE (at_most, x[0] <= x[1])
DEFINE (more, x[0] > x[1])
DEFINE (at_least, x[0] >= x[1])
DEFINE (invert, x[0] == 0)

/* As in R, an unknown side does not matter when the other settles the answer. */
DEFINE (both, x[0] == 0 || x[1] == 0 ? 0 : isnan (x[0]) || isnan (x[1]) ? MISSING : 1)
DEFINE (either, fabs (x[0]) > 0 || fabs (x[1]) > 0 ? 1 : isnan (x[0]) || isnan (x[1]) ? MISSING : 0)
DEFINE (is_missing, isnan (x[0]) != 0)
DEFINE_SLOPED (choose, isnan (x[0]) ? MISSING : x[0] != 0 ? x[1] : x[2], i == (x[0] != 0 ? 1U : 2U))
/* clang-format on */

const GfOperation gf_operation_negate = { NULL, 1, SMOOTH (negate) };
const GfOperation gf_operation_is_missing = { "is.na", 1, is_missing, .takes_missing = TRUE };
const GfOperation gf_operation_choose = { "ifelse", 3, SLOPED (choose), .takes_missing = TRUE };

static const GfOperation operators[GF_N_OPS] = {
  [GF_OP_OR] = { NULL, 2, either, .takes_missing = TRUE },
  [GF_OP_AND] = { NULL, 2, both, .takes_missing = TRUE },
  [GF_OP_NOT] = { NULL, 1, invert },
  [GF_OP_EQUAL] = { NULL, 2, equal },
  [GF_OP_UNEQUAL] = { NULL, 2, unequal },
  [GF_OP_LESS] = { NULL, 2, less },
  [GF_OP_AT_MOST] = { NULL, 2, at_most },
  [GF_OP_MORE] = { NULL, 2, more },
  [GF_OP_AT_LEAST] = { NULL, 2, at_least },
  [GF_OP_PLUS] = { NULL, 2, SMOOTH (add) },
  [GF_OP_MINUS] = { NULL, 2, SMOOTH (subtract) },
  [GF_OP_TIMES] = { NULL, 2, SMOOTH (multiply) },
  [GF_OP_DIVIDE] = { NULL, 2, SMOOTH (divide) },
  [GF_OP_MODULO] = { NULL, 2, modulo },
  [GF_OP_POWER] = { NULL, 2, SMOOTH (power) },
};

/* Each has its name in R, so that an exported script can use it as it is. */
static const GfOperation *const functions[] = {
  &(const GfOperation){ "log", 1, SMOOTH (log_e) },
  &(const GfOperation){ "log2", 1, SMOOTH (log_2) },
  &(const GfOperation){ "log10", 1, SMOOTH (log_10) },
  &(const GfOperation){ "log1p", 1, SMOOTH (log_1p) },
  &(const GfOperation){ "sqrt", 1, SMOOTH (root) },
  &(const GfOperation){ "exp", 1, SMOOTH (exponential) },
  &(const GfOperation){ "qlogis", 1, SMOOTH (logit) },
  &(const GfOperation){ "plogis", 1, SMOOTH (logistic) },
  &(const GfOperation){ "pnorm", 1, SMOOTH (normal_share) },
  &(const GfOperation){ "asin", 1, SMOOTH (arcsine) },
  &(const GfOperation){ "atan", 1, SMOOTH (arctangent) },
  &(const GfOperation){ "tanh", 1, SMOOTH (hyperbolic_tangent) },
  &(const GfOperation){ "sin", 1, SLOPED (sine) },
  &(const GfOperation){ "cos", 1, SLOPED (cosine) },
  &(const GfOperation){ "tan", 1, SLOPED (tangent) },
  &(const GfOperation){ "abs", 1, SLOPED (absolute) },
  &(const GfOperation){ "round", 1, round_even },
  &(const GfOperation){ "floor", 1, round_down },
  &(const GfOperation){ "ceiling", 1, round_up },
  &(const GfOperation){ "pmin", 2, SLOPED (smaller) },
  &(const GfOperation){ "pmax", 2, SLOPED (larger) },
  &gf_operation_choose,
  &gf_operation_is_missing,
  &(const GfOperation){ "I", 1, SMOOTH (keep) },
};

const GfOperation *
gf_operation_for_op (GfOp op)
{
  return operators[op].apply != NULL ? &operators[op] : NULL;
}

const GfOperation *
gf_operation_for_name (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    if (g_str_equal (name, functions[i]->name))
      return functions[i];
  return NULL;
}

char *
gf_operation_list_names (void)
{
  const char *names[G_N_ELEMENTS (functions)];

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    names[i] = functions[i]->name;
  return gf_format_list (names, G_N_ELEMENTS (names), G_N_ELEMENTS (names));
}

double
gf_operation_apply (const GfOperation *self, const double *x)
{
  double result;

  if (!self->takes_missing && (isnan (x[0]) || isnan (x[self->n_arguments - 1])))
    return MISSING;
  result = self->apply (x);
  return isfinite (result) ? result : MISSING;
}
