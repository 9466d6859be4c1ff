/* Rough statistics that only put candidates in order; the tests proper are in gf-score-test.c. */
#include "assess/diagnostics/gf-covariates.h"
#include "assess/diagnostics/gf-score-test-private.h"
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "base/gf-simd.h"
#include "base/gf-sort.h"
#include "model/algebra/gf-cholesky.h"
#include "model/fit/gf-coefficients.h"

#include <math.h>

#define DEGREE 4
#define REACH 3.5 /* Standard deviations past which a value counts no further. */
#define MOST_PRODUCTS 1.2e8
#define MOST_ANCHOR_CELLS 1.5e6

typedef struct
{
  GfCheckedFit *subject;
  const double *score, *weight;
  guint degree;
  double *scratch; /* A column for each worker. */
  GfCandidateTerm *candidates;

  GArray *anchors;  /* GfCandidateTerm: the predictors that are paired with all others. */
  double *products; /* Their columns, times the score. */
} Screen;

static GArray *
run_screen (Screen *screen, GfTaskFunc func, guint n_per_predictor)
{
  GfCheckedFit *subject = screen->subject;
  g_autoptr (GArray) candidates = g_array_new (FALSE, TRUE, sizeof (GfCandidateTerm));
  g_autofree double *scratch =
      gf_memory_new (double, subject->n_rows *gf_parallel_get_n_threads (), &subject->error);

  g_array_set_size (candidates, subject->predictors->len * n_per_predictor);
  screen->scratch = scratch;
  screen->candidates = (GfCandidateTerm *) candidates->data;
  if (scratch == NULL
      || !gf_parallel_for (subject->predictors->len, func, screen, subject->progress,
                           &subject->error))
    return NULL;

  /* Candidates that were passed over have no promise at all. */
  gf_sort_by_member (candidates, offsetof (GfCandidateTerm, promise), TRUE);
  while (candidates->len > 0
         && g_array_index (candidates, GfCandidateTerm, candidates->len - 1).promise == 0)
    g_array_set_size (candidates, candidates->len - 1);
  return g_steal_pointer (&candidates);
}

/* Puts a statistic on a scale that is about the same whatever its degrees of freedom. */
static double
to_promise (double statistic, double df)
{
  double promise = exp2 (cbrt (statistic / df) * sqrt (df) - sqrt (df));

  return isnan (promise) ? 1e-300 : promise;
}

/* The sums of weight * x^k up to twice DEGREE, and of score * x^k up to DEGREE. */
GF_VECTORISED static void
sum_powers (const double *x, const double *score, const double *weight, gsize n, double *moments,
            double *scores)
{
  for (gsize start = 0; start < n; start += GF_BLOCK)
    {
      gsize count = MIN (GF_BLOCK, n - start);
      double powers[DEGREE + 1][GF_BLOCK];

      for (gsize i = 0; i < count; i++)
        {
          double low = x[start + i] < -REACH ? -REACH : x[start + i];
          double t = low > REACH ? REACH : low;

          powers[0][i] = 1;
          powers[1][i] = t;
          powers[2][i] = t * t;
          powers[3][i] = t * t * t;
          powers[4][i] = t * t * t * t;
        }
      for (guint k = 0; k <= 2 * DEGREE; k++)
        moments[k] += gf_sum_products (powers[k / 2], powers[k - k / 2], weight + start, count);
      for (guint k = 0; k <= DEGREE; k++)
        scores[k] += gf_sum_products (powers[k], score + start, NULL, count);
    }
}

static double
explain_by_powers (const Screen *screen, const double *x, guint degree)
{
  double moments[2 * DEGREE + 1] = { 0 };
  double scores[DEGREE + 1] = { 0 };
  double matrix[(DEGREE + 1) * (DEGREE + 1)];
  g_autoptr (GfCholesky) factor = NULL;

  sum_powers (x, screen->score, screen->weight, screen->subject->n_rows, moments, scores);
  for (guint j = 0; j <= degree; j++)
    for (guint k = 0; k <= degree; k++)
      matrix[j * (degree + 1) + k] = moments[j + k];
  factor = gf_cholesky_new (matrix, degree + 1, 1e-9);
  return gf_cholesky_solve (factor, scores);
}

static void
screen_trend (gsize task, guint worker, gpointer data)
{
  const Screen *screen = data;
  const GfScaledPredictor *predictor = gf_checked_fit_get_predictor (screen->subject, task);
  double *x = screen->scratch + worker * screen->subject->n_rows;
  guint degree = gf_scaled_predictor_is_number (predictor) ? screen->degree : 1;
  double statistic = 0;

  for (guint j = 0; j < predictor->width; j++)
    {
      gf_scaled_predictor_fill (predictor, screen->subject, j, x);
      statistic += explain_by_powers (screen, x, degree);
    }
  if (predictor->width > 0)
    screen->candidates[task] =
        (GfCandidateTerm){ task, task, to_promise (statistic, predictor->width) };
}

/* Scales the screen's weights so that its statistics are about chi-square. */
static double *
dup_scaled_weights (GfCheckedFit *subject, const double *score, const double *weight)
{
  double *scaled = gf_memory_new (double, subject->n_rows, &subject->error);
  double squares = 0, total = 0;

  for (gsize i = 0; i < subject->n_rows; i++)
    {
      squares += score[i] * score[i] / gf_checked_fit_get_freq (subject, i);
      total += weight[i];
    }
  for (gsize i = 0; scaled != NULL && i < subject->n_rows; i++)
    scaled[i] = weight[i] * squares / total;
  return scaled;
}

GArray *
gf_screen_trends (GfCheckedFit *subject, const double *score, const double *weight, guint degree)
{
  g_autofree double *scaled = dup_scaled_weights (subject, score, weight);

  if (scaled == NULL)
    return NULL;
  return run_screen (&(Screen){ subject, score, scaled, MIN (degree, DEGREE) }, screen_trend, 1);
}

/* The predictors by the largest Wald statistic of their terms. */
static GArray *
rank_predictors (GfCheckedFit *subject)
{
  const GPtrArray *terms = subject->spec->parts[GF_PART_MEAN]->terms;
  g_autoptr (GArray) coefficients = gf_fit_list_coefficients (subject->fit, GF_PART_MEAN, NULL,
                                                              subject->progress, &subject->error);
  g_autoptr (GHashTable) by_key = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *ranked;

  if (coefficients == NULL)
    return NULL;
  ranked = g_array_sized_new (FALSE, FALSE, sizeof (GfCandidateTerm), subject->predictors->len);
  for (guint f = 0; f < subject->predictors->len; f++)
    {
      g_array_append_val (ranked, ((GfCandidateTerm){ f, f, 0 }));
      g_hash_table_insert (
          by_key,
          (gpointer) gf_covariate_get_key (gf_checked_fit_get_predictor (subject, f)->variable),
          &g_array_index (ranked, GfCandidateTerm, f));
    }
  for (guint k = 0; k < coefficients->len; k++)
    {
      const GfCoefficient *coefficient = &g_array_index (coefficients, GfCoefficient, k);
      const GfTerm *term = coefficient->term >= 0 ? terms->pdata[coefficient->term] : NULL;

      for (guint v = 0; term != NULL && v < term->variables->len; v++)
        {
          GfCandidateTerm *candidate =
              g_hash_table_lookup (by_key, gf_covariate_get_key (term->variables->pdata[v]));

          candidate->promise = fmax (candidate->promise, fabs (coefficient->statistic));
        }
    }
  gf_sort_by_member (ranked, offsetof (GfCandidateTerm, promise), TRUE);
  return ranked;
}

/* Keeps as many of the strongest predictors as are affordable, and returns their total width. */
static guint
choose_anchors (const GfCheckedFit *subject, GArray *ranked)
{
  double all = 0;
  guint width = 0, count = 0;

  for (guint f = 0; f < subject->predictors->len; f++)
    all += gf_checked_fit_get_predictor (subject, f)->width;
  for (; count < ranked->len; count++)
    {
      guint more = gf_checked_fit_get_predictor (
                       subject, g_array_index (ranked, GfCandidateTerm, count).first)
                       ->width;
      double cells = (double) (width + more) * subject->n_rows;

      if (count >= 2 && (cells * all > MOST_PRODUCTS || cells > MOST_ANCHOR_CELLS))
        break;
      width += more;
    }
  g_array_set_size (ranked, count);
  return width;
}

static void
screen_partner (gsize task, guint worker, gpointer data)
{
  const Screen *screen = data;
  const GfCheckedFit *subject = screen->subject;
  const GfScaledPredictor *predictor = gf_checked_fit_get_predictor (subject, task);
  GfCandidateTerm *candidates = screen->candidates + task * screen->anchors->len;
  gsize n = subject->n_rows;
  double *x = screen->scratch + worker * n;

  for (guint j = 0; j < predictor->width; j++)
    {
      const double *product = screen->products;
      double variance;

      gf_scaled_predictor_fill (predictor, subject, j, x);
      variance = gf_sum_products (x, x, screen->weight, n);

      /* Two anchors meet once, in the task of the weaker. */
      for (guint a = 0; a < screen->anchors->len; a++)
        {
          guint anchor = g_array_index (screen->anchors, GfCandidateTerm, a).first;
          guint width = gf_checked_fit_get_predictor (subject, anchor)->width;

          if (anchor == task)
            break;
          candidates[a].first = MIN (anchor, task);
          candidates[a].second = MAX (anchor, task);
          for (guint k = 0; k < width; k++, product += n)
            candidates[a].promise += pow (gf_sum_products (x, product, NULL, n), 2) / variance;
          if (j + 1 == predictor->width && width > 0)
            candidates[a].promise = to_promise (candidates[a].promise, width * predictor->width);
        }
    }
}

GArray *
gf_screen_pairs (GfCheckedFit *subject)
{
  g_autoptr (GArray) anchors = rank_predictors (subject);
  g_autofree double *products = NULL;
  g_autofree double *scaled = NULL;
  gsize n = subject->n_rows;
  double *next;

  if (anchors != NULL)
    scaled = dup_scaled_weights (subject, subject->score, subject->weight);
  if (scaled != NULL)
    products = gf_memory_new (double, n *choose_anchors (subject, anchors) + 1, &subject->error);
  if (products == NULL)
    return NULL;

  next = products;
  for (guint a = 0; a < anchors->len; a++)
    {
      const GfScaledPredictor *predictor =
          gf_checked_fit_get_predictor (subject, g_array_index (anchors, GfCandidateTerm, a).first);

      for (guint k = 0; k < predictor->width; k++, next += n)
        {
          gf_scaled_predictor_fill (predictor, subject, k, next);
          for (gsize i = 0; i < n; i++)
            next[i] *= subject->score[i];
        }
    }
  return run_screen (
      &(Screen){ subject, .weight = scaled, .anchors = anchors, .products = products },
      screen_partner, anchors->len);
}
