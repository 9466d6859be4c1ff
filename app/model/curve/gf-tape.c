#include "model/curve/gf-tape.h"

#include "base/gf-simd.h"
#include "model/family/gf-vector.h"

#include <math.h>

#define MOST_MULTIPLIED_POWER 16

typedef struct
{
  GArray *steps;
  const char *const *parameters, *const *inputs;
} Recorder;

static GfTapeStep *
get_step (const Recorder *self, guint step)
{
  return &g_array_index (self->steps, GfTapeStep, step);
}

static guint
add_constant (Recorder *self, double value)
{
  GfTapeStep step = { GF_TAPE_CONSTANT, .constant = value };

  return g_array_append_val (self->steps, step)->len - 1;
}

static GfTapeCode
find_code (const GfOperation *operation)
{
  const GfOperation *const vectorised[GF_TAPE_OTHER] = {
    [GF_TAPE_ADD] = gf_operation_for_op (GF_OP_PLUS),
    [GF_TAPE_SUBTRACT] = gf_operation_for_op (GF_OP_MINUS),
    [GF_TAPE_MULTIPLY] = gf_operation_for_op (GF_OP_TIMES),
    [GF_TAPE_DIVIDE] = gf_operation_for_op (GF_OP_DIVIDE),
    [GF_TAPE_NEGATE] = &gf_operation_negate,
    [GF_TAPE_POWER] = gf_operation_for_op (GF_OP_POWER),
    [GF_TAPE_EXP] = gf_operation_for_name ("exp"),
    [GF_TAPE_LOG] = gf_operation_for_name ("log"),
  };
  GfTapeCode code = GF_TAPE_ADD;

  while (code < GF_TAPE_OTHER && vectorised[code] != operation)
    code++;
  return code;
}

static guint
add_operation (Recorder *self, const GfOperation *operation, const guint *arguments)
{
  GfTapeStep step = { find_code (operation), operation->n_arguments, .operation = operation };
  double constants[GF_MAX_ARGUMENTS] = { 0 };
  gboolean is_constant = TRUE;

  for (guint k = 0; k < step.n_arguments; k++)
    {
      const GfTapeStep *argument = get_step (self, step.arguments[k] = arguments[k]);

      step.moves |= argument->moves;
      is_constant &= argument->code == GF_TAPE_CONSTANT;
      constants[k] = argument->constant;
    }
  if (is_constant)
    return add_constant (self, gf_operation_apply (operation, constants));
  return g_array_append_val (self->steps, step)->len - 1;
}

static guint
add_operator (Recorder *self, GfOp op, guint a, guint b)
{
  double power = get_step (self, b)->constant;
  guint product = a;

  /* Whole powers are products, which a negative number has too. */
  if (op != GF_OP_POWER || get_step (self, b)->code != GF_TAPE_CONSTANT || power != floor (power)
      || power == 0 || fabs (power) > MOST_MULTIPLIED_POWER)
    return add_operation (self, gf_operation_for_op (op), (guint[GF_MAX_ARGUMENTS]){ a, b });
  for (int k = 1; k < abs ((int) power); k++)
    product = add_operator (self, GF_OP_TIMES, product, a);
  return power > 0 ? product : add_operator (self, GF_OP_DIVIDE, add_constant (self, 1), product);
}

static gboolean
find_leaf (const Recorder *self, const GfSyntax *node, guint *step)
{
  g_autofree char *text = gf_syntax_to_text (node);

  *step = 0;
  for (const char *const *name = self->parameters; *name != NULL; name++, ++*step)
    if (node->kind == GF_SYNTAX_NAME && g_str_equal (*name, node->text))
      return TRUE;
  for (const char *const *input = self->inputs; *input != NULL; input++, ++*step)
    if (g_str_equal (*input, text))
      return TRUE;
  return FALSE;
}

static guint
record (Recorder *self, const GfSyntax *node)
{
  guint arguments[GF_MAX_ARGUMENTS] = { 0 };

  if (find_leaf (self, node, &arguments[0]))
    return arguments[0];
  if (node->n_children == 0)
    return add_constant (self, node->kind == GF_SYNTAX_NAME ? G_PI : node->number);

  arguments[0] = record (self, node->children[0]);
  for (guint i = 1; i < node->n_children; i++)
    if (node->kind == GF_SYNTAX_CHAIN)
      arguments[0] = add_operator (self, node->children[i]->join, arguments[0],
                                   record (self, node->children[i]));
    else
      arguments[i] = record (self, node->children[i]);

  if (node->kind == GF_SYNTAX_CALL)
    return add_operation (self, gf_operation_for_name (node->text), arguments);
  if (node->kind != GF_SYNTAX_PREFIX || node->op == GF_OP_PLUS)
    return arguments[0];
  return add_operation (
      self, node->op == GF_OP_NOT ? gf_operation_for_op (GF_OP_NOT) : &gf_operation_negate,
      arguments);
}

GfTape *
gf_tape_new (const GfSyntax *formula, const char *const *parameters, const char *const *inputs)
{
  Recorder recorder = { g_array_new (FALSE, TRUE, sizeof (GfTapeStep)), parameters, inputs };
  GfTape *self = g_new0 (GfTape, 1);

  self->n_parameters = g_strv_length ((GStrv) parameters);
  self->n_inputs = g_strv_length ((GStrv) inputs);
  g_array_set_size (recorder.steps, self->n_parameters + self->n_inputs);
  for (guint k = 0; k < self->n_parameters; k++)
    get_step (&recorder, k)->moves = TRUE;
  self->result = record (&recorder, formula);
  self->n_steps = recorder.steps->len;
  self->steps = (GfTapeStep *) (gpointer) g_array_free (recorder.steps, FALSE);
  return self;
}

void
gf_tape_free (GfTape *self)
{
  g_free (self->steps);
  g_free (self);
}

#define EACH_ROW(statement)                                                                        \
  for (gsize i = 0; i < n; i++)                                                                    \
  statement

static void
gather (const GfTape *self, const GfTapeStep *step, double *room, gsize i, double *x)
{
  for (guint k = 0; k < step->n_arguments; k++)
    x[k] = gf_tape_get_values (self, room, step->arguments[k])[i];
}

GF_VECTORISED static void
run_step (const GfTape *self, const GfTapeStep *step, double *room, gsize n, double *restrict out)
{
  const double *restrict a = gf_tape_get_values (self, room, step->arguments[0]);
  const double *restrict b = gf_tape_get_values (self, room, step->arguments[1]);
  double *restrict spare = gf_tape_get_slopes (self, room, self->n_steps), x[GF_MAX_ARGUMENTS];

  switch (step->code)
    {
    case GF_TAPE_CONSTANT:
      EACH_ROW (out[i] = step->constant);
      break;
    case GF_TAPE_ADD:
      EACH_ROW (out[i] = a[i] + b[i]);
      break;
    case GF_TAPE_SUBTRACT:
      EACH_ROW (out[i] = a[i] - b[i]);
      break;
    case GF_TAPE_MULTIPLY:
      EACH_ROW (out[i] = a[i] * b[i]);
      break;
    case GF_TAPE_DIVIDE:
      EACH_ROW (out[i] = a[i] / b[i]);
      break;
    case GF_TAPE_NEGATE:
      EACH_ROW (out[i] = -a[i]);
      break;
    case GF_TAPE_POWER:
      gf_vector_log (a, n, spare);
      EACH_ROW (spare[i] = b[i] == 0 ? 0 : spare[i] * b[i]);
      gf_vector_exp (spare, n, out);
      break;
    case GF_TAPE_EXP:
      gf_vector_exp (a, n, out);
      break;
    case GF_TAPE_LOG:
      gf_vector_log (a, n, out);
      break;
    default:
      for (gsize i = 0; i < n; i++)
        {
          gather (self, step, room, i, x);
          out[i] = step->operation->apply (x);
        }
    }
}

const double *
gf_tape_run (const GfTape *self, double *room, gsize n)
{
  for (guint s = self->n_parameters + self->n_inputs; s < self->n_steps; s++)
    run_step (self, &self->steps[s], room, n, gf_tape_get_values (self, room, s));
  return gf_tape_get_values (self, room, self->result);
}

/* Passes the slopes of step @s on to its argument @k. */
GF_VECTORISED static void
pass_back (const GfTape *self, guint s, guint k, double *room, gsize n)
{
  const GfTapeStep *step = &self->steps[s];
  const double *restrict a = gf_tape_get_values (self, room, step->arguments[0]);
  const double *restrict b = gf_tape_get_values (self, room, step->arguments[1]);
  const double *restrict value = gf_tape_get_values (self, room, s);
  const double *restrict slope = gf_tape_get_slopes (self, room, s), *restrict other = k ? a : b;
  double *restrict sum = gf_tape_get_slopes (self, room, step->arguments[k]);
  double own[GF_BLOCK], x[GF_MAX_ARGUMENTS];

  if (step->code == GF_TAPE_ADD || (step->code == GF_TAPE_SUBTRACT && k == 0))
    EACH_ROW (own[i] = slope[i]);
  else if (step->code == GF_TAPE_SUBTRACT || step->code == GF_TAPE_NEGATE)
    EACH_ROW (own[i] = -slope[i]);
  else if (step->code == GF_TAPE_MULTIPLY)
    EACH_ROW (own[i] = slope[i] * other[i]);
  else if (step->code == GF_TAPE_DIVIDE)
    EACH_ROW (own[i] = slope[i] * (k == 0 ? 1 : -value[i]) / b[i]);
  else if (step->code == GF_TAPE_EXP)
    EACH_ROW (own[i] = slope[i] * value[i]);
  else if (step->code == GF_TAPE_LOG)
    EACH_ROW (own[i] = slope[i] / a[i]);
  else if (step->code == GF_TAPE_POWER && k == 0)
    EACH_ROW (own[i] = slope[i] * value[i] * b[i] / a[i]);
  else if (step->code == GF_TAPE_POWER)
    {
      gf_vector_log (a, n, own);
      EACH_ROW (own[i] *= slope[i] * value[i]);
    }
  else
    for (gsize i = 0; i < n; i++)
      {
        gather (self, step, room, i, x);
        own[i] = step->operation->slope != NULL ? slope[i] * step->operation->slope (x, k) : 0;
      }
  EACH_ROW (sum[i] += isnan (own[i]) ? 0 : own[i]);
}

void
gf_tape_differentiate (const GfTape *self, double *room, gsize n)
{
  double *last = gf_tape_get_slopes (self, room, self->result);

  for (guint s = 0; s < self->n_steps; s++)
    if (self->steps[s].moves)
      memset (gf_tape_get_slopes (self, room, s), 0, n * sizeof (double));
  EACH_ROW (last[i] = 1);
  for (guint s = self->result + 1; s-- > 0;)
    for (guint k = 0; k < self->steps[s].n_arguments; k++)
      if (self->steps[self->steps[s].arguments[k]].moves)
        pass_back (self, s, k, room, n);
}

double
gf_tape_apply (const GfTape *self, const double *leaves, double *gradient)
{
  g_autofree double *room = g_new (double, gf_tape_get_width (self) * GF_STRIDE);
  gsize n = GF_LANES;
  double value;

  for (guint s = 0; s < self->n_parameters + self->n_inputs; s++)
    EACH_ROW (gf_tape_get_values (self, room, s)[i] = leaves[s]);
  value = gf_tape_run (self, room, n)[0];
  gf_tape_differentiate (self, room, n);
  for (guint k = 0; gradient != NULL && k < self->n_parameters; k++)
    gradient[k] = gf_tape_get_slopes (self, room, k)[0];
  return value;
}

gboolean
gf_tape_is_linear (const GfTape *self, const gboolean *chosen)
{
  /* The degree of each step in those parameters, with 2 for anything above 1. */
  g_autofree guint *degrees = g_new0 (guint, self->n_steps);

  for (guint s = 0; s < self->n_steps; s++)
    {
      const GfTapeStep *step = &self->steps[s];
      guint d[GF_MAX_ARGUMENTS] = { 0 };

      for (guint k = 0; k < step->n_arguments; k++)
        d[k] = degrees[step->arguments[k]];
      if (s < self->n_parameters)
        degrees[s] = chosen[s] != 0;
      else if (step->code == GF_TAPE_ADD || step->code == GF_TAPE_SUBTRACT
               || step->code == GF_TAPE_NEGATE)
        degrees[s] = MAX (d[0], d[1]);
      else if (step->code == GF_TAPE_MULTIPLY || (step->code == GF_TAPE_DIVIDE && d[1] == 0))
        degrees[s] = MIN (d[0] + d[1], 2);
      else if (step->operation == &gf_operation_choose && d[0] == 0)
        degrees[s] = MAX (d[1], d[2]);
      else
        degrees[s] = d[0] + d[1] + d[2] > 0 ? 2 : 0;
    }
  return degrees[self->result] < 2;
}
