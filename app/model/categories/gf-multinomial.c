/* Baseline-category logits: predictor k is the log odds of level k + 1 against level 0. The
 * information follows from the chances, which stay in the work panel. */
#include "base/gf-simd.h"
#include "model/categories/gf-category-scheme.h"
#include "model/family/gf-vector.h"

#define LEAST_LOG_CHANCE (-230.0)

/* The log odds of a level, which are 0 for the first. */
static inline const double *
get_log_odds (const GfCategoryRows *rows, gsize level)
{
  static const double none[GF_BLOCK];

  return level > 0 ? rows->predictors + (level - 1) * GF_STRIDE : none;
}

/* Divides the first columns of the work panel by their @total. */
GF_VECTORISED static void
normalise (GfCategoryRows *rows, double *restrict total)
{
  double inverse[GF_BLOCK];

  memset (total, 0, rows->n * sizeof (double));
  for (gsize level = 0; level <= rows->m; level++)
    for (gsize i = 0; i < rows->n; i++)
      total[i] += rows->work[level * GF_STRIDE + i];
  for (gsize i = 0; i < rows->n; i++)
    inverse[i] = 1 / total[i];
  for (gsize level = 0; level <= rows->m; level++)
    for (gsize i = 0; i < rows->n; i++)
      rows->work[level * GF_STRIDE + i] *= inverse[i];
}

/* Also sets the values. */
GF_VECTORISED static void
find_chances (GfCategoryRows *rows)
{
  double top[GF_BLOCK] = { 0 }, own[GF_BLOCK] = { 0 }, gaps[GF_BLOCK];

  for (guint level = 1; level <= rows->m; level++)
    {
      const double *restrict log_odds = get_log_odds (rows, level);

      for (gsize i = 0; i < rows->n; i++)
        {
          top[i] = log_odds[i] > top[i] ? log_odds[i] : top[i];
          own[i] += (rows->y[i] == level ? 1.0 : 0.0) * log_odds[i];
        }
    }
  for (gsize level = 0; level <= rows->m; level++)
    {
      const double *restrict log_odds = get_log_odds (rows, level);

      for (gsize i = 0; i < rows->n; i++)
        {
          double gap = log_odds[i] - top[i];

          gaps[i] = gap > LEAST_LOG_CHANCE ? gap : LEAST_LOG_CHANCE;
        }
      gf_vector_exp (gaps, rows->n, rows->work + level * GF_STRIDE);
    }
  normalise (rows, gaps);
  gf_vector_log (gaps, rows->n, rows->value);
  for (gsize i = 0; i < rows->n; i++)
    rows->value[i] = own[i] - top[i] - rows->value[i];
}

GF_VECTORISED static void
derive (GfCategoryRows *rows, GfWant want)
{
  find_chances (rows);
  for (guint level = 1; level <= rows->m; level++)
    {
      const double *restrict chances = rows->work + level * GF_STRIDE;
      double *restrict scores = rows->scores + (level - 1) * GF_STRIDE;

      for (gsize i = 0; i < rows->n; i++)
        scores[i] = rows->freq[i] * ((rows->y[i] == level ? 1.0 : 0.0) - chances[i]);
    }
}

GF_VECTORISED static gboolean
weigh (const GfCategoryRows *rows, guint a, guint b, double *restrict out)
{
  const double *restrict first = rows->work + (a + 1) * GF_STRIDE;
  const double *restrict second = rows->work + (b + 1) * GF_STRIDE;
  double same = a == b;

  for (gsize i = 0; i < rows->n; i++)
    out[i] = rows->freq[i] * first[i] * (same - second[i]);
  return TRUE;
}

/* The levels that fall behind a row's own lose their chance, and the others share it. */
static void
follow (GfCategoryRows *rows)
{
  double total[GF_BLOCK];

  for (gsize i = 0; i < rows->n; i++)
    {
      double own = get_log_odds (rows, (gsize) rows->y[i])[i];

      rows->value[i] = 0;
      for (gsize level = 0; level <= rows->m; level++)
        {
          double lead = own - get_log_odds (rows, level)[i];

          rows->work[level * GF_STRIDE + i] = lead <= GF_LEAST_MOVE;
          if (fabs (lead) > GF_LEAST_MOVE && rows->value[i] >= 0)
            rows->value[i] = copysign (1, lead);
        }
    }
  normalise (rows, total);
}

static double
predict (const GfLink *link, guint m, const double *predictors, guint level, double *slopes)
{
  double top = 0, total, chance;

  for (guint k = 0; k < m; k++)
    top = fmax (top, predictors[k]);
  total = exp (-top);
  for (guint k = 0; k < m; k++)
    total += slopes[k] = exp (predictors[k] - top);
  chance = (level > 0 ? slopes[level - 1] : exp (-top)) / total;
  for (guint k = 0; k < m; k++)
    slopes[k] = chance * ((k + 1 == level) - slopes[k] / total);
  return chance;
}

static void
invert (const GfLink *link, guint m, const double *shares, double *predictors)
{
  for (guint k = 0; k < m; k++)
    predictors[k] = log (shares[k + 1] / shares[0]);
}

const GfCategoryScheme gf_scheme_multinomial = {
  .derive = derive,
  .weigh = weigh,
  .follow = follow,
  .find_chances = find_chances,
  .predict = predict,
  .invert = invert,
};
