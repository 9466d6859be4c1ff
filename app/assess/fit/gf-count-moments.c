/* Moments are summed over the outcomes at the knots of a grid, and interpolated between them.
 * The knots are the doubles with few significant bits, so finding one takes no logarithm. */
#include "assess/fit/gf-count-moments.h"

#include "base/gf-bits.h"

#include <math.h>

#define MEAN_SHIFT (52 - 6) /* 64 knots for each doubling of the mean. */
#define SIZE_SHIFT (52 - 4) /* Trials are exact to 32, and matter little beyond. */
#define LEAST_MEAN 1e-12
#define MOST_MEAN 1e6
#define MOST_SIZE 4e6
#define REACH 9.0 /* In standard deviations. */
#define MOST_TERMS 160

typedef struct Knot
{
  gint64 key;
  double expected;
  GfShareMoments shares[GF_N_SHARES];
  const struct Knot *next;
} Knot;

struct _GfCountMoments
{
  const GfFamily *family;
  gboolean binomial;
  GHashTable *knots;
};

static GfShareMoments
sum_moments (const double *chance, const double *z, const double *share, guint n)
{
  GfShareMoments out = { 0 };

  for (guint k = 0; k < n; k++)
    {
      out.mean += chance[k] * share[k];
      out.slope += chance[k] * share[k] * z[k];
    }
  for (guint k = 0; k < n; k++)
    {
      double s = share[k] - out.mean - out.slope * z[k];

      out.ss += chance[k] * s * s;
      out.sss += chance[k] * s * s * s;
      out.ssz += chance[k] * s * s * z[k];
      out.szz += chance[k] * s * z[k] * z[k];
      out.zzz += chance[k] * z[k] * z[k] * z[k];
    }
  return out;
}

/* A wide distribution is smooth, so that every few outcomes give the same sums as all of them. */
static void
fill_knot (const GfFamily *family, double size, double most, Knot *knot)
{
  GfOutcome outcome = { .mu = knot->expected / size, .own = 1, .size = size };
  double sd = size * sqrt (family->variance (&outcome));
  double stride = fmax (floor (sd / 3), 1);
  double first = fmax (floor (knot->expected - REACH * sd), 0);
  double last = fmin (knot->expected + REACH * (sd + 1), most);
  double chance[MOST_TERMS], z[MOST_TERMS], shares[GF_N_SHARES][MOST_TERMS];
  guint n = MIN ((guint) ((last - first) / stride) + 1, MOST_TERMS);

  for (guint k = 0; k < n; k++)
    {
      double count = first + k * stride;

      chance[k] = stride * exp (family->log_density (count / size, &outcome));
      z[k] = (count - knot->expected) / sd;
      shares[GF_SHARE_DEVIANCE][k] = family->deviance (count / size, &outcome);
      shares[GF_SHARE_PEARSON][k] = z[k] * z[k];
    }
  for (int share = 0; share < GF_N_SHARES; share++)
    knot->shares[share] = sum_moments (chance, z, shares[share], n);
}

static Knot *
get_knot (GfCountMoments *self, guint64 mean_step, guint64 size_step)
{
  gint64 key = (gint64) (size_step << 40 | mean_step);
  Knot *knot = g_hash_table_lookup (self->knots, &key);
  double size = gf_bits_to_double (size_step << SIZE_SHIFT);

  if (knot == NULL)
    {
      knot = g_new (Knot, 1);
      *knot = (Knot){ key, gf_bits_to_double (mean_step << MEAN_SHIFT) };
      fill_knot (self->family, size, self->binomial ? size : HUGE_VAL, knot);
      g_hash_table_add (self->knots, knot);
    }
  return knot;
}

static guint
hash_knot (gconstpointer key)
{
  return (guint) gf_random_mix (*(const guint64 *) key);
}

GfCountMoments *
gf_count_moments_new (const GfFamily *family)
{
  GfCountMoments *self = g_new (GfCountMoments, 1);

  self->family = family;
  self->binomial = gf_family_has (family, GF_TRAIT_BINOMIAL);
  self->knots = g_hash_table_new_full (hash_knot, g_int64_equal, g_free, NULL);
  return self;
}

void
gf_count_moments_free (GfCountMoments *self)
{
  g_hash_table_unref (self->knots);
  g_free (self);
}

double
gf_count_moments_get (GfCountMoments *self, double mu, double size, GfShareMoments out[GF_N_SHARES])
{
  double sign = self->binomial && mu > 0.5 ? -1 : 1;
  double expected = CLAMP (size * (sign < 0 ? 1 - mu : mu), LEAST_MEAN, MOST_MEAN);
  guint64 mean_step = gf_bits_of (expected) >> MEAN_SHIFT;
  guint64 size_step = ((gf_bits_of (MIN (size, MOST_SIZE)) - 1) >> SIZE_SHIFT) + 1;
  Knot *knot = get_knot (self, mean_step, size_step);
  double far, near;

  if (knot->next == NULL)
    knot->next = get_knot (self, mean_step + 1, size_step);
  far = (expected - knot->expected) / (knot->next->expected - knot->expected);
  near = 1 - far;
  for (int share = 0; share < GF_N_SHARES; share++)
    {
      const GfShareMoments *a = &knot->shares[share], *b = &knot->next->shares[share];

      out[share] = (GfShareMoments){
        .mean = near * a->mean + far * b->mean,
        .slope = sign * (near * a->slope + far * b->slope),
        .ss = near * a->ss + far * b->ss,
        .sss = near * a->sss + far * b->sss,
        .ssz = sign * (near * a->ssz + far * b->ssz),
        .szz = near * a->szz + far * b->szz,
        .zzz = sign * (near * a->zzz + far * b->zzz),
      };
    }
  return expected;
}
