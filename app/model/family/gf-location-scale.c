#include "model/family/gf-location-scale.h"

#include "base/gf-simd.h"
#include "model/family/gf-stirling.h"
#include "model/family/gf-vector.h"

#include <gsl/gsl_math.h>
#include <math.h>

/* Beyond this, exp (z) is so large that a step which went there will be halved anyway. */
#define FARTHEST 300.0

GF_VECTORISED static void
derive_normal (const double *restrict z, gsize n, GfStandardSlopes *restrict out)
{
  for (gsize i = 0; i < n; i++)
    {
      out->value[i] = -0.5 * z[i] * z[i];
      out->first[i] = -z[i];
      out->second[i] = -1;
    }
}

static double
get_normal_quantile (double p)
{
  return gf_normal_quantile (p, GF_TAIL_LOWER);
}

const GfStandard gf_standard_normal = {
  -GF_HALF_LOG_2PI, derive_normal, gf_normal_log_tail, get_normal_quantile, { 1, 0, 2 },
};

GF_VECTORISED static void
derive_logistic (const double *restrict z, gsize n, GfStandardSlopes *restrict out)
{
  for (gsize i = 0; i < n; i++)
    out->first[i] = -fabs (z[i]);
  gf_vector_exp (out->first, n, out->second);
  gf_vector_log1p (out->second, n, out->value);
  for (gsize i = 0; i < n; i++)
    {
      double odds = out->second[i], larger = 1 / (1 + odds);

      out->value[i] = 2 * (M_LN2 - out->value[i]) - fabs (z[i]);
      out->first[i] = copysign ((1 - odds) * larger, -z[i]);
      out->second[i] = -2 * odds * larger * larger;
    }
}

static double
get_logistic_log_tail (double z, GfTail tail)
{
  z = tail == GF_TAIL_UPPER ? z : -z;
  return -fmax (z, 0) - log1p (exp (-fabs (z)));
}

static double
get_logistic_quantile (double p)
{
  return log (p) - log1p (-p);
}

const GfStandard gf_standard_logistic = {
  -2 * M_LN2,
  derive_logistic,
  get_logistic_log_tail,
  get_logistic_quantile,
  { 1. / 3, 0, (3 + M_PI * M_PI) / 9 },
};

/* g (z) is x - exp (x), where x is z for a minimum and -z for a maximum. */
static inline void
derive_extreme (const double *restrict z, gsize n, double sign, GfStandardSlopes *restrict out)
{
  for (gsize i = 0; i < n; i++)
    out->first[i] = sign * z[i] < FARTHEST ? sign * z[i] : FARTHEST;
  gf_vector_exp (out->first, n, out->second);
  for (gsize i = 0; i < n; i++)
    {
      out->value[i] = out->first[i] + 1 - out->second[i];
      out->first[i] = sign * (1 - out->second[i]);
      out->second[i] = -out->second[i];
    }
}

GF_VECTORISED static void
derive_minimum (const double *restrict z, gsize n, GfStandardSlopes *restrict out)
{
  derive_extreme (z, n, 1, out);
}

GF_VECTORISED static void
derive_maximum (const double *restrict z, gsize n, GfStandardSlopes *restrict out)
{
  derive_extreme (z, n, -1, out);
}

static double
get_minimum_log_tail (double z, GfTail tail)
{
  double hazard = exp (z < FARTHEST ? z : FARTHEST);

  if (tail == GF_TAIL_UPPER)
    return -hazard;
  return z < -FARTHEST ? z : z > 0 ? log1p (-exp (-hazard)) : log (-expm1 (-hazard));
}

static double
get_maximum_log_tail (double z, GfTail tail)
{
  return get_minimum_log_tail (-z, tail == GF_TAIL_UPPER ? GF_TAIL_LOWER : GF_TAIL_UPPER);
}

static double
get_minimum_quantile (double p)
{
  return log (-log1p (-p));
}

static double
get_maximum_quantile (double p)
{
  return -log (-log (p));
}

#define EXTREME_INFORMATION (M_PI * M_PI / 6 + (1 - M_EULER) * (1 - M_EULER))

const GfStandard gf_standard_minimum = {
  -1,
  derive_minimum,
  get_minimum_log_tail,
  get_minimum_quantile,
  { 1, 1 - M_EULER, EXTREME_INFORMATION },
};

const GfStandard gf_standard_maximum = {
  -1,
  derive_maximum,
  get_maximum_log_tail,
  get_maximum_quantile,
  { 1, M_EULER - 1, EXTREME_INFORMATION },
};

/* A block of rows in standard units. */
typedef struct
{
  double log_scale[GF_BLOCK], inverse_scale[GF_BLOCK];
  double z[GF_BLOCK];
  GfStandardSlopes at;
} Block;

static inline void
find_scales (const GfLocationScale *self, const GfKernelInput *rows, Block *restrict block)
{
  gsize n = gf_kernel_input_get_n (rows);
  gint64 weighted = 0;

  for (gsize i = 0; i < n; i++)
    weighted |= rows->size[i] != 1 ? 1 : 0;
  if (weighted)
    gf_vector_log (rows->size, n, block->z);
  for (gsize i = 0; i < n; i++)
    {
      block->log_scale[i] = (rows->log_own != NULL ? self->power * rows->log_own[i] : 0)
                            - (weighted ? 0.5 * block->z[i] : 0);
      block->z[i] = -block->log_scale[i];
    }
  gf_vector_exp (block->z, n, block->inverse_scale);
}

static inline void
standardise (const GfLocationScale *self, const GfKernelInput *rows, const double *restrict values,
             const double *restrict inverse_scale, double *restrict z)
{
  gsize n = gf_kernel_input_get_n (rows);
  double ratio[GF_BLOCK];

  for (gsize i = 0; self->logged && i < n; i++)
    ratio[i] = values[i] / rows->means->mean[i];
  if (self->logged)
    gf_vector_log (ratio, n, z);
  for (gsize i = 0; i < n; i++)
    z[i] = (self->logged ? z[i] : values[i] - rows->means->mean[i]) * inverse_scale[i];
}

/* These two write derivatives by the location in units of σ, and by log σ. */
static inline void
derive_exact (const GfLocationScale *self, const GfKernelInput *rows, const Block *restrict block,
              GfSlopes *restrict out)
{
  const double *expected = self->standard->information;
  gsize n = gf_kernel_input_get_n (rows);

  for (gsize i = 0; i < n; i++)
    {
      double z = block->z[i], first = block->at.first[i], second = block->at.second[i];

      out->value[i] = block->at.value[i] - block->log_scale[i];
      out->score[0][i] = -first;
      out->score[1][i] = -z * first - 1;
      out->info[0][i] = -second;
      out->info[1][i] = -(z * second + first);
      out->info[2][i] = z * out->info[1][i];
    }
  for (guint pair = 0; rows->expected && pair < 3; pair++)
    for (gsize i = 0; i < n; i++)
      out->info[pair][i] = expected[pair];
}

/* One end of a row's interval. Its pull is the density there over the interval's chance, with the
 * sign of its effect on that chance. */
typedef struct
{
  double z, log_density, first, pull;
} End;

static inline End
find_end (const GfLocationScale *self, const GfKernelInput *rows, const Block *block, gsize i,
          double bound)
{
  double mu = rows->means->mean[i], z;
  GfStandardSlopes at;

  if (bound == rows->y[i])
    return (End){ block->z[i], block->at.value[i] + self->standard->peak, block->at.first[i] };
  if (isinf (bound))
    return (End){ 0 };
  z = (self->logged ? log (bound / mu) : bound - mu) * block->inverse_scale[i];
  self->standard->derive (&z, 1, &at);
  return (End){ z, at.value[0] + self->standard->peak, at.first[0] };
}

/* From the tails on the interval's own side, which keep their digits. */
static double
get_log_chance_between (const GfStandard *standard, double from, double to)
{
  GfTail tail = from > 0 ? GF_TAIL_UPPER : GF_TAIL_LOWER;
  double larger = standard->log_tail (from > 0 ? from : to, tail);

  return larger + log (-expm1 (standard->log_tail (from > 0 ? to : from, tail) - larger));
}

static inline void
derive_bounded (const GfLocationScale *self, const GfKernelInput *rows, const Block *block, gsize i,
                GfSlopes *out)
{
  const GfStandard *standard = self->standard;
  gboolean has_lower = !isinf (rows->lower[i]), has_upper = !isinf (rows->upper[i]);
  End a = find_end (self, rows, block, i, rows->lower[i]);
  End b = find_end (self, rows, block, i, rows->upper[i]);
  double log_chance = !has_upper   ? standard->log_tail (a.z, GF_TAIL_UPPER)
                      : !has_lower ? standard->log_tail (b.z, GF_TAIL_LOWER)
                                   : get_log_chance_between (standard, a.z, b.z);
  double pull, moment;

  a.pull = has_lower ? -exp (a.log_density - log_chance) : 0;
  b.pull = has_upper ? exp (b.log_density - log_chance) : 0;
  pull = a.pull + b.pull;
  moment = a.pull * a.z + b.pull * b.z;
  a.pull *= a.first;
  b.pull *= b.first;
  out->value[i] = log_chance - standard->peak;
  out->score[0][i] = -pull;
  out->score[1][i] = -moment;
  out->info[0][i] = pull * pull - a.pull - b.pull;
  out->info[1][i] = pull * (moment - 1) - a.pull * a.z - b.pull * b.z;
  out->info[2][i] = moment * (moment - 1) - a.pull * a.z * a.z - b.pull * b.z * b.z;
}

/* A chance has no part in the constant of a density, so its value takes that back. */
static inline void
derive_bounds (const GfLocationScale *self, const GfKernelInput *rows, const Block *block,
               GfSlopes *out)
{
  gsize n = gf_kernel_input_get_n (rows);
  double logged[GF_BLOCK];

  if (self->logged)
    gf_vector_log (rows->y, n, logged);
  for (gsize i = 0; i < n; i++)
    if (rows->lower[i] < rows->upper[i])
      {
        derive_bounded (self, rows, block, i, out);
        out->value[i] += self->logged ? logged[i] : 0;
      }
}

/* Restates the derivatives as those by mu and by the log of the own parameter. */
static inline void
restate (const GfLocationScale *self, const GfKernelInput *rows, const Block *restrict block,
         GfSlopes *restrict out)
{
  double bend = self->logged && !rows->expected ? 1 : 0, power = self->power;
  gsize n = gf_kernel_input_get_n (rows);
  gboolean logged = self->logged;

  for (gsize i = 0; i < n; i++)
    {
      double inverse = 1 / (logged ? rows->means->mean[i] : 1);
      double slope = block->inverse_scale[i] * inverse;

      out->score[0][i] *= slope;
      out->score[1][i] *= power;
      out->info[0][i] = out->info[0][i] * slope * slope + bend * out->score[0][i] * inverse;
      out->info[1][i] *= power * slope;
    }
}

GF_VECTORISED void
gf_location_scale_derive (const GfLocationScale *self, const GfKernelInput *rows, GfSlopes *out)
{
  Block block;

  find_scales (self, rows, &block);
  standardise (self, rows, rows->y, block.inverse_scale, block.z);
  self->standard->derive (block.z, rows->n, &block.at);
  derive_exact (self, rows, &block, out);
  if (rows->lower != NULL)
    derive_bounds (self, rows, &block, out);
  restate (self, rows, &block, out);
}

double
gf_location_scale_get_constant (const GfLocationScale *self, double y)
{
  return self->standard->peak - (self->logged ? log (y) : 0);
}

static double
get_scale (const GfLocationScale *self, const GfOutcome *outcome)
{
  return self->power > 0 ? outcome->own : 1 / outcome->own;
}

static double
get_z (const GfLocationScale *self, double y, const GfOutcome *outcome)
{
  return (self->logged ? log (y / outcome->mu) : y - outcome->mu) / get_scale (self, outcome);
}

double
gf_location_scale_get_deviance (const GfLocationScale *self, double y, const GfOutcome *outcome)
{
  double z = get_z (self, y, outcome);
  GfStandardSlopes at;

  self->standard->derive (&z, 1, &at);
  return fmax (-2 * at.value[0], 0);
}

double
gf_location_scale_get_log_density (const GfLocationScale *self, double y, const GfOutcome *outcome)
{
  if (self->logged && y <= 0)
    return -HUGE_VAL;
  return gf_location_scale_get_constant (self, y) - log (get_scale (self, outcome))
         - gf_location_scale_get_deviance (self, y, outcome) / 2;
}

double
gf_location_scale_get_tail (const GfLocationScale *self, double y, const GfOutcome *outcome,
                            GfTail tail)
{
  if (self->logged && y <= 0)
    return tail == GF_TAIL_UPPER;
  return exp (self->standard->log_tail (get_z (self, y, outcome), tail));
}

double
gf_location_scale_get_quantile (const GfLocationScale *self, double p, const GfOutcome *outcome)
{
  double gap = get_scale (self, outcome) * self->standard->quantile (p);

  return self->logged ? outcome->mu * exp (gap) : outcome->mu + gap;
}
