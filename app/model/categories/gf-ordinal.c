/* Cumulative links (McCullagh 1980): P(y <= k) = F(u_k), with the boundary u_k = τ_k - η. Predictor
 * 0 is η, whose intercept stands in for the first threshold; predictor k is τ_k, and τ_0 is 0.
 *
 * The information on the boundaries is tridiagonal. The work panel keeps it after the chances. */
#include "base/gf-simd.h"
#include "model/categories/gf-category-scheme.h"
#include "model/family/gf-vector.h"

static inline double *
get_diagonal (const GfCategoryRows *rows, gsize k)
{
  return rows->work + (rows->m + 1 + k) * GF_STRIDE;
}

/* On boundaries k and k - 1; 0 for k = 0 and k = m. */
static inline double *
get_beside (const GfCategoryRows *rows, gsize k)
{
  return rows->work + (2 * rows->m + 2 + k) * GF_STRIDE;
}

static inline void
find_boundary (const GfCategoryRows *rows, gsize k, double *restrict out)
{
  const double *restrict eta = rows->predictors, *restrict threshold = eta + k * GF_STRIDE;
  double counts = k > 0;

  for (gsize i = 0; i < rows->n; i++)
    out[i] = counts * threshold[i] - eta[i];
}

/* The boundaries above and below each row's level; 0 where there is none. */
GF_VECTORISED static void
find_own_boundaries (const GfCategoryRows *rows, double *restrict upper, double *restrict lower)
{
  double boundary[GF_BLOCK];

  memset (upper, 0, rows->n * sizeof (double));
  memset (lower, 0, rows->n * sizeof (double));
  for (guint k = 0; k < rows->m; k++)
    {
      find_boundary (rows, k, boundary);
      for (gsize i = 0; i < rows->n; i++)
        {
          upper[i] += (rows->y[i] == k ? 1.0 : 0.0) * boundary[i];
          lower[i] += (rows->y[i] == k + 1 ? 1.0 : 0.0) * boundary[i];
        }
    }
}

/* Gives boundary @k the values that belong to it, of those for the rows' own two boundaries. */
GF_VECTORISED static void
deal (const GfCategoryRows *rows, guint k, const double *restrict upper,
      const double *restrict lower, double *restrict out)
{
  for (gsize i = 0; i < rows->n; i++)
    out[i] =
        (rows->y[i] == k ? 1.0 : 0.0) * upper[i] + (rows->y[i] == k + 1 ? 1.0 : 0.0) * lower[i];
}

static void
deal_information (const GfCategoryRows *rows, const double *upper, const double *lower,
                  const double *both)
{
  static const double none[GF_BLOCK];

  for (guint k = 0; k < rows->m; k++)
    deal (rows, k, upper, lower, get_diagonal (rows, k));
  for (guint k = 0; k <= rows->m; k++)
    deal (rows, k, both, none, get_beside (rows, k));
}

/* From the nearer tail, which keeps the digits. */
static inline double
subtract (double upper_mean, double upper_rest, double lower_mean, double lower_rest)
{
  double from_below = upper_mean - lower_mean, from_above = lower_rest - upper_rest;

  return lower_mean < 0.5 ? from_below : from_above;
}

static void
set_end (GfMeans *means, double mean)
{
  for (gsize i = 0; i < GF_BLOCK; i++)
    {
      means->mean[i] = mean;
      means->rest[i] = 1 - mean;
      means->slope[i] = 0;
    }
}

/* Finds the chances; and if @expects, adds each level's share of the expected information. */
static void
visit_levels (GfCategoryRows *rows, gboolean expects)
{
  GfMeans means[2], *lower = &means[0], *upper = &means[1];
  double boundary[GF_BLOCK];

  set_end (upper, 0);
  for (guint k = 0; k <= rows->m; k++)
    {
      double *restrict chances = rows->work + k * GF_STRIDE;
      GfMeans *spare = lower;

      lower = upper;
      upper = spare;
      if (k == rows->m)
        set_end (upper, 1);
      else
        {
          find_boundary (rows, k, boundary);
          rows->link->invert (boundary, rows->n, upper);
        }
      for (gsize i = 0; i < rows->n; i++)
        chances[i] = subtract (upper->mean[i], upper->rest[i], lower->mean[i], lower->rest[i]);
      for (gsize i = 0; expects && i < rows->n; i++)
        {
          double factor = chances[i] > 0 ? rows->freq[i] / chances[i] : 0;

          get_diagonal (rows, k)[i] = factor * upper->slope[i] * upper->slope[i];
          get_beside (rows, k)[i] = -factor * upper->slope[i] * lower->slope[i];
          if (k > 0)
            get_diagonal (rows, k - 1)[i] += factor * lower->slope[i] * lower->slope[i];
        }
    }
}

static void
find_chances (GfCategoryRows *rows)
{
  visit_levels (rows, FALSE);
}

typedef struct
{
  double chance[GF_BLOCK];
  double score[2][GF_BLOCK], information[3][GF_BLOCK]; /* Upper, lower, and both. */
} Own;

/* Also writes the @scores of the first predictor. */
GF_VECTORISED static void
derive_own (const GfCategoryRows *rows, const GfMeans *restrict upper,
            const GfMeans *restrict lower, Own *restrict out, double *restrict scores)
{
  for (gsize i = 0; i < rows->n; i++)
    {
      double above = rows->y[i] < rows->m ? 1.0 : 0.0, below = rows->y[i] > 0 ? 1.0 : 0.0;
      double chance = subtract (above * upper->mean[i] + (1 - above), above * upper->rest[i],
                                below * lower->mean[i], below * lower->rest[i] + (1 - below));
      double freq = rows->freq[i], counted = freq > 0 ? chance : 1, inverse = 1 / counted;
      double up = above * upper->slope[i] * inverse, down = -below * lower->slope[i] * inverse;

      out->chance[i] = counted;
      out->score[0][i] = freq * up;
      out->score[1][i] = freq * down;
      scores[i] = -freq * up - freq * down;
      out->information[0][i] = freq * (up * up - above * upper->bend[i] * inverse);
      out->information[1][i] = freq * (down * down + below * lower->bend[i] * inverse);
      out->information[2][i] = freq * up * down;
    }
}

static void
derive (GfCategoryRows *rows, GfWant want)
{
  double boundaries[2][GF_BLOCK];
  GfMeans upper, lower;
  Own own;

  find_own_boundaries (rows, boundaries[0], boundaries[1]);
  rows->link->invert (boundaries[0], rows->n, &upper);
  rows->link->invert (boundaries[1], rows->n, &lower);
  derive_own (rows, &upper, &lower, &own, rows->scores);
  for (guint k = 1; k < rows->m; k++)
    deal (rows, k, own.score[0], own.score[1], rows->scores + k * GF_STRIDE);
  if (want == GF_WANT_OBSERVED)
    deal_information (rows, own.information[0], own.information[1], own.information[2]);
  else if (want == GF_WANT_EXPECTED)
    visit_levels (rows, TRUE);
  gf_vector_log (own.chance, rows->n, rows->value);
}

/* Adds @factor times the sum of row @k of the boundaries' information. */
GF_VECTORISED static void
add_row_sum (const GfCategoryRows *rows, guint k, double factor, double *restrict out)
{
  const double *restrict diagonal = get_diagonal (rows, k);
  const double *restrict before = get_beside (rows, k), *restrict after = get_beside (rows, k + 1);

  for (gsize i = 0; i < rows->n; i++)
    out[i] += factor * (before[i] + diagonal[i] + after[i]);
}

static gboolean
weigh (const GfCategoryRows *rows, guint a, guint b, double *out)
{
  if (b > 0 && a > b + 1)
    return FALSE;
  if (b > 0)
    {
      memcpy (out, a == b ? get_diagonal (rows, a) : get_beside (rows, a),
              rows->n * sizeof (double));
      return TRUE;
    }
  memset (out, 0, rows->n * sizeof (double));
  for (guint k = a; k < (a == 0 ? rows->m : a + 1); k++)
    add_row_sum (rows, k, a == 0 ? 1 : -1, out);
  return TRUE;
}

static void
follow (GfCategoryRows *rows)
{
  double upper[GF_BLOCK], lower[GF_BLOCK], both[GF_BLOCK] = { 0 };

  find_own_boundaries (rows, upper, lower);
  for (gsize i = 0; i < rows->n; i++)
    {
      rows->value[i] = MIN (upper[i], -lower[i]) < -GF_LEAST_MOVE
                           ? -1
                           : upper[i] > GF_LEAST_MOVE || lower[i] < -GF_LEAST_MOVE;
      upper[i] = upper[i] > GF_LEAST_MOVE ? 0 : rows->freq[i];
      lower[i] = lower[i] < -GF_LEAST_MOVE ? 0 : rows->freq[i];
    }
  deal_information (rows, upper, lower, both);
}

static double
predict (const GfLink *link, guint m, const double *predictors, guint level, double *slopes)
{
  double boundaries[GF_LANES] = { 0 }, above = level<m, below = level> 0;
  GfMeans ends;

  boundaries[0] = (level > 0 && level < m ? predictors[level] : 0) - predictors[0];
  boundaries[1] = (level > 1 ? predictors[level - 1] : 0) - predictors[0];
  link->invert (boundaries, GF_LANES, &ends);
  slopes[0] = below * ends.slope[1] - above * ends.slope[0];
  for (guint k = 1; k < m; k++)
    slopes[k] = k == level ? ends.slope[0] : k + 1 == level ? -ends.slope[1] : 0;
  return subtract (level < m ? ends.mean[0] : 1, above * ends.rest[0], below * ends.mean[1],
                   level > 0 ? ends.rest[1] : 1);
}

static void
invert (const GfLink *link, guint m, const double *shares, double *predictors)
{
  double total = shares[0];

  predictors[0] = -link->apply (total);
  for (guint k = 1; k < m; k++)
    predictors[k] = link->apply (total += shares[k]) + predictors[0];
}

const GfCategoryScheme gf_scheme_ordinal = {
  .has_thresholds = TRUE,
  .derive = derive,
  .weigh = weigh,
  .follow = follow,
  .find_chances = find_chances,
  .predict = predict,
  .invert = invert,
};
