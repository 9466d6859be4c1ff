/* A named curve says what each parameter measures. In a typed formula the arithmetic does, as in
 * dimensional analysis: things that are added are of a size, the argument of exp () or sin () is
 * about 1, the inputs are as large as they are, and the whole is as large as the response. */
#include "model/curve/gf-search-range.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define DECADE G_LN10

typedef struct
{
  double least, most, span, size, least_positive, n_values;
} Extent;

static Extent
measure (const double *x, gsize n)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_double_hash, g_double_equal);
  Extent out;

  gsl_stats_minmax (&out.least, &out.most, x, 1, n);
  out.size = fmax (fabs (out.least), fabs (out.most));
  out.least_positive = out.size = out.size > 0 ? out.size : 1;
  out.span = out.most > out.least ? out.most - out.least : out.size;
  for (gsize i = 0; i < n; i++)
    {
      out.least_positive = x[i] > 0 ? fmin (out.least_positive, x[i]) : out.least_positive;
      g_hash_table_add (seen, (gpointer) &x[i]);
    }
  out.n_values = MAX (g_hash_table_size (seen), 3);
  return out;
}

static GfSearchRange
make_sizes (double least, double most, double negative_share)
{
  return (GfSearchRange){ .least_size = log (least),
                          .most_size = log (most),
                          .negative_share = negative_share };
}

static GfSearchRange
find_named_range (const GfCurveParameter *parameter, const Extent *x, const Extent *y)
{
  double negative = parameter->positive ? 0 : 0.5;
  double finest = fmin (x->span / x->n_values, x->least >= 0 ? x->least_positive : x->span) / 2;

  switch (parameter->role)
    {
    case GF_ROLE_LEVEL:
      return (GfSearchRange){ 1, y->least, y->most };
    case GF_ROLE_PLACE:
      return (GfSearchRange){ 1, x->least, x->most };
    case GF_ROLE_DOSE:
      return make_sizes (x->least_positive / 2, 2 * x->size, 0);
    case GF_ROLE_WIDTH:
      return make_sizes (x->span / x->n_values / 2, x->span, negative);
    case GF_ROLE_RATE:
      return make_sizes (0.1 / x->span, 1 / finest, negative);
    case GF_ROLE_PERIOD:
      return make_sizes (2.2 * x->span / (x->n_values - 1), 3 * x->span, 0);
    default:
      return make_sizes (0.25, 6, negative);
    }
}

/* Fills in whichever of the logarithms @sum = @a + @b is the only one unknown. */
static void
complete_sum (double *sum, double *a, double *b)
{
  if (isnan (*sum))
    *sum = *a + *b;
  else if (isnan (*a))
    *a = *sum - *b;
  else if (isnan (*b))
    *b = *sum - *a;
}

static void
settle (double *size, double value)
{
  *size = isnan (*size) ? value : *size;
}

static gboolean
keeps_size (const GfTapeStep *step)
{
  return step->code == GF_TAPE_ADD || step->code == GF_TAPE_SUBTRACT || step->code == GF_TAPE_NEGATE
         || step->operation == gf_operation_for_name ("abs")
         || (step->code == GF_TAPE_OTHER && step->n_arguments > 1);
}

/* @sizes are logarithms, and NAN while unknown. */
static void
infer_at_step (const GfTape *tape, guint s, double *sizes)
{
  const GfTapeStep *step = &tape->steps[s];
  const guint *last_two = step->arguments + (step->n_arguments > 2);
  double *own = &sizes[s], *a = &sizes[last_two[0]];
  double *b = step->n_arguments > 1 ? &sizes[last_two[1]] : a;
  double power = tape->steps[last_two[1]].code == GF_TAPE_CONSTANT && step->code == GF_TAPE_POWER
                     ? tape->steps[last_two[1]].constant
                 : step->operation == gf_operation_for_name ("sqrt") ? 0.5
                 : step->code == GF_TAPE_MULTIPLY && a == b          ? 2
                                                                     : 0;

  if (power != 0)
    {
      settle (own, power * *a);
      settle (a, *own / power);
    }
  else if (keeps_size (step))
    {
      settle (a, isnan (*b) ? *own : *b);
      settle (b, *a);
      settle (own, fmax (*a, *b));
    }
  else if (step->code == GF_TAPE_MULTIPLY)
    complete_sum (own, a, b);
  else if (step->code == GF_TAPE_DIVIDE)
    complete_sum (a, own, b);
  else if (step->code == GF_TAPE_POWER)
    {
      settle (b, 0);
      settle (own, *a);
    }
  else
    {
      settle (a, 0);
      settle (own, 0);
    }
}

static double *
infer_sizes (const GfTape *tape, const Extent *inputs, const Extent *y)
{
  double *sizes = g_new (double, tape->n_steps);
  guint n_leaves = tape->n_parameters + tape->n_inputs;

  for (guint s = 0; s < tape->n_steps; s++)
    if (s >= tape->n_parameters && s < n_leaves)
      sizes[s] = log (inputs[s - tape->n_parameters].size);
    else
      sizes[s] = tape->steps[s].constant != 0 ? log (fabs (tape->steps[s].constant)) : (double) NAN;

  /* What the inputs say comes first, since it is the surer. */
  for (guint round = 0; round < 2 * tape->n_steps; round++)
    {
      if (round == tape->n_steps)
        settle (&sizes[tape->result], log (y->size));
      for (guint s = n_leaves; s < tape->n_steps; s++)
        if (tape->steps[s].n_arguments > 0)
          infer_at_step (tape, s, sizes);
    }
  return sizes;
}

/* A parameter that is added to an input, or compared with one, may well be a place along it. */
static void
find_places (const GfTape *tape, const Extent *inputs, GfSearchRange *ranges)
{
  for (const GfTapeStep *step = tape->steps; step < tape->steps + tape->n_steps; step++)
    if (step->n_arguments == 2 && keeps_size (step))
      {
        guint k = MIN (step->arguments[0], step->arguments[1]);
        guint input = MAX (step->arguments[0], step->arguments[1]) - tape->n_parameters;
        double sign = step->code == GF_TAPE_ADD ? -1 : 1;

        if (k < tape->n_parameters && input < tape->n_inputs)
          {
            ranges[k].place_share = sign > 0 ? 0.7 : 0.1;
            ranges[k].least_place = sign * inputs[input].least;
            ranges[k].most_place = sign * inputs[input].most;
          }
      }
}

GfSearchRange *
gf_search_ranges_new (const GfStartProblem *problem)
{
  const GfTape *tape = problem->tape;
  GfSearchRange *ranges = g_new (GfSearchRange, tape->n_parameters + 1);
  g_autofree Extent *inputs = g_new0 (Extent, tape->n_inputs + 1);
  Extent y = measure (problem->y, problem->n_rows);
  g_autofree double *sizes = NULL;

  for (guint k = 0; k < tape->n_inputs; k++)
    inputs[k] = measure (problem->inputs[k], problem->n_rows);
  if (problem->named != NULL)
    {
      for (guint k = 0; k < tape->n_parameters; k++)
        ranges[k] = find_named_range (&problem->named->parameters[k], &inputs[0], &y);
      return ranges;
    }

  sizes = infer_sizes (tape, inputs, &y);
  for (guint k = 0; k < tape->n_parameters; k++)
    {
      settle (&sizes[k], 0);
      ranges[k] = (GfSearchRange){ .least_size = sizes[k] - 1.7 * DECADE,
                                   .most_size = sizes[k] + 1.5 * DECADE,
                                   .negative_share = 0.25,
                                   .wild_share = 0.15 };
    }
  find_places (tape, inputs, ranges);
  return ranges;
}

double
gf_search_range_draw (const GfSearchRange *self, gsl_rng *rng)
{
  double margin = gsl_rng_uniform (rng) < self->wild_share ? 3 * DECADE : 0;
  double sign = gsl_rng_uniform (rng) < self->negative_share ? -1 : 1;

  if (gsl_rng_uniform (rng) < self->place_share)
    return gsl_ran_flat (rng, self->least_place, self->most_place);
  return sign * exp (gsl_ran_flat (rng, self->least_size - margin, self->most_size + margin));
}
