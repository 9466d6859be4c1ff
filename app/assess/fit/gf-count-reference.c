/* The reference is the statistic's distribution given the estimates (McCullagh 1986; Osius and
 * Rojek 1992). Each cell's share loses the part that the score explains, and three cumulants of the
 * sum are matched. For large counts they are those of the chi-square distribution. */
#include "assess/fit/gf-count-reference.h"

#include "assess/fit/gf-symmetric.h"
#include "base/gf-memory.h"

#include <glib/gi18n.h>
#include <gsl/gsl_interp.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#define CHECK_EVERY (1 << 16)

/* Chi-square is used if, read at 5%, it rejects a right model this often, and its median holds. */
#define LEAST_SIZE 0.03
#define MOST_SIZE 0.065
#define MEDIAN_SLACK 0.15

/* With less variance than this, the deviance rests on two or three counts above 1. */
#define LEAST_VARIANCE 15.0

/* One event in a cell that expects fewer than this is a leap, which moments describe badly. */
#define RARE 0.2
#define LEAST_SHAPE 8.0

typedef struct
{
  double mean, variance, third;
} Cumulants;

typedef struct
{
  double expected; /* In each copy of the cell. */
  double step;     /* The k-th event adds (2k - 1) / expected, and this. */
} RareCell;

typedef struct
{
  const GfFit *fit;
  const GfPatterns *patterns;
  gsize n_cells;
  double df;
  GfCountMoments *moments;
  const double *fitted, *freq, *weights;
  double *leverages;              /* Of each cell, if there are patterns. */
  double *explained[GF_N_SHARES]; /* For each row, on the scale of the linear predictor. */

  Cumulants all[GF_N_SHARES];
  Cumulants common; /* Pearson's statistic while the rare cells are empty. */
  GArray *rare;     /* RareCell */
  GArray *edges;    /* The events expected in the rare cells before each, and in all. */
} Work;

typedef struct
{
  gsize row;
  double copies;
  double root_weight;
  double expected;
  GfShareMoments shares[GF_N_SHARES];
} Cell;

static void
clear_work (Work *work)
{
  gf_count_moments_free (work->moments);
  g_free (work->leverages);
  for (int share = 0; share < GF_N_SHARES; share++)
    g_free (work->explained[share]);
  g_array_unref (work->rare);
  g_array_unref (work->edges);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Work, clear_work)

static inline void
read_cell (const Work *work, gsize index, Cell *cell)
{
  double size = 1, weight;

  cell->row = work->patterns != NULL ? gf_patterns_get_first (work->patterns, index) : index;
  cell->copies = work->patterns == NULL && work->freq != NULL ? work->freq[index] : 1;
  weight = work->weights[cell->row];
  if (work->patterns != NULL)
    {
      const double *sizes = gf_fit_get_response (work->fit)->sizes;

      size = gf_patterns_get_size (work->patterns, index);
      weight *= size / (sizes != NULL ? sizes[cell->row] : 1);
    }
  cell->root_weight = sqrt (weight);
  cell->expected =
      gf_count_moments_get (work->moments, work->fitted[cell->row], size, cell->shares);
}

/* Regresses each share on the score. */
static gboolean
explain_shares (Work *work, GfProgress *progress, GError **error)
{
  const GfDesign *design = gf_fit_get_design (work->fit, GF_PART_MEAN);
  const double *covariance = gf_fit_get_working_covariance (work->fit);
  gsize n_rows = gf_design_get_n_rows (design), rank = gf_design_get_rank (design);
  g_autofree double *slopes = gf_memory_new (double, GF_N_SHARES *n_rows, error);
  g_autofree double *cross = NULL;

  if (slopes == NULL)
    return FALSE;
  memset (slopes, 0, GF_N_SHARES * n_rows * sizeof *slopes);
  for (gsize i = 0; i < work->n_cells; i++)
    {
      Cell cell;

      if (i % CHECK_EVERY == 0 && !gf_progress_check (progress, error))
        return FALSE;
      read_cell (work, i, &cell);
      for (int share = 0; share < GF_N_SHARES; share++)
        slopes[share * n_rows + cell.row] =
            cell.copies * cell.root_weight * cell.shares[share].slope;
    }
  cross = gf_design_cross (design, NULL, (const double *[]){ slopes, slopes + n_rows }, GF_N_SHARES,
                           progress, error);
  if (cross == NULL)
    return FALSE;
  g_clear_pointer (&slopes, g_free);

  for (int share = 0; share < GF_N_SHARES; share++)
    {
      g_autofree double *coefficients = gf_symmetric_apply (covariance, rank, cross + share * rank);

      work->explained[share] = gf_design_apply (design, coefficients, progress, error);
      if (work->explained[share] == NULL)
        return FALSE;
    }
  return TRUE;
}

/* The cumulants of what is left of a share when @explained times z is taken from it. A cell with
 * a @leverage of 1 is fitted exactly, and adds nothing. */
static inline Cumulants
get_cumulants (const GfShareMoments *m, double explained, double leverage)
{
  double d = m->slope - explained, rest = 1 - leverage;

  return (Cumulants){
    .mean = rest * (m->mean + leverage * (m->mean - (m->szz + d * m->zzz) / 2)),
    .variance = rest * (m->ss + d * d),
    .third = rest * (m->sss + d * (3 * m->ssz + d * (3 * m->szz + d * m->zzz))),
  };
}

static inline void
add_cumulants (Cumulants *sum, Cumulants more, double copies)
{
  sum->mean += copies * more.mean;
  sum->variance += copies * more.variance;
  sum->third += copies * more.third;
}

/* Puts a cell's Pearson share among the common or the rare. */
static inline void
sort_cell (Work *work, const Cell *cell, Cumulants pearson, double explained)
{
  RareCell rare = { cell->expected };
  double edge;

  if (cell->expected >= RARE || cell->expected * cell->expected * work->df > 2)
    {
      add_cumulants (&work->common, pearson, cell->copies);
      return;
    }
  explained *= cell->shares[GF_SHARE_PEARSON].zzz < 0 ? -1 : 1;
  rare.step = -2 - explained / sqrt (rare.expected);
  edge = g_array_index (work->edges, double, work->rare->len) + cell->copies * rare.expected;
  work->common.mean += cell->copies * (rare.expected + explained * sqrt (rare.expected));
  g_array_append_val (work->rare, rare);
  g_array_append_val (work->edges, edge);
}

static gboolean
sum_cells (Work *work, GfProgress *progress, GError **error)
{
  const double *leverages = gf_fit_get_rows (work->fit, GF_ROWS_LEVERAGE, progress, error);

  if (leverages == NULL)
    return FALSE;
  if (work->patterns != NULL)
    {
      if ((work->leverages = gf_memory_new (double, work->n_cells, error)) == NULL)
        return FALSE;
      memset (work->leverages, 0, work->n_cells * sizeof (double));
      for (gsize i = 0; i < gf_fit_get_response (work->fit)->n_rows; i++)
        work->leverages[gf_patterns_find (work->patterns, i)] +=
            leverages[i] * (work->freq != NULL ? work->freq[i] : 1);
      leverages = work->leverages;
    }

  for (gsize i = 0; i < work->n_cells; i++)
    {
      Cell cell;

      if (i % CHECK_EVERY == 0 && !gf_progress_check (progress, error))
        return FALSE;
      read_cell (work, i, &cell);
      for (int share = 0; share < GF_N_SHARES; share++)
        {
          double explained = cell.root_weight * work->explained[share][cell.row];
          Cumulants part = get_cumulants (&cell.shares[share], explained, MIN (leverages[i], 1));

          add_cumulants (&work->all[share], part, cell.copies);
          if (share == GF_SHARE_PEARSON)
            sort_cell (work, &cell, part, explained);
        }
    }
  return TRUE;
}

/* Events fall on the rare cells, laid end to end, as a Poisson process. */
static double
draw_rare_cells (const Work *work, gsl_rng *rng)
{
  const double *edges = (const double *) (gconstpointer) work->edges->data;
  double place = 0, copy_end = 0, k = 0, sum = 0;

  while ((place += gsl_ran_exponential (rng, 1)) < edges[work->rare->len])
    {
      gsize index = gsl_interp_bsearch (edges, place, 0, work->rare->len);
      const RareCell *cell = &g_array_index (work->rare, RareCell, index);

      k = place < copy_end ? k + 1 : 1;
      copy_end = place + cell->expected - fmod (place - edges[index], cell->expected);
      sum += (2 * k - 1) / cell->expected + cell->step;
    }
  return sum;
}

static GfTestResult
simulate_pearson (const Work *work, double statistic, guint64 seed, double *draws)
{
  g_autoptr (gsl_rng) rng = gf_random_new (seed, 0);
  const Cumulants *common = &work->common;
  GfTestResult bulk = { .shift = common->mean, .shape = 1 };

  if (common->variance > 0)
    bulk = gf_test_result_moments (statistic, common->mean, common->variance, common->third);
  for (gsize i = 0; i < GF_COUNT_DRAWS; i++)
    {
      draws[i] = bulk.shift + bulk.scale * gsl_ran_chisq (rng, bulk.shape);
      draws[i] = fmax (draws[i] + draw_rare_cells (work, rng), 0);
    }
  return gf_test_result_simulated (statistic, draws, GF_COUNT_DRAWS);
}

static gboolean
does_chi_square_hold (const GfTestResult *matched, double df)
{
  double size = gf_test_result_get_tail (matched, gf_chi_square_quantile (0.05, df, GF_TAIL_UPPER));
  double half = gf_test_result_get_tail (matched, gf_chi_square_quantile (0.5, df, GF_TAIL_UPPER));

  return size >= LEAST_SIZE && size <= MOST_SIZE && fabs (half - 0.5) <= MEDIAN_SLACK;
}

static GfTestResult
refer_share (const Work *work, GfShare share, double statistic, guint64 seed, double *draws)
{
  const Cumulants *all = &work->all[share];
  GfTestResult result = gf_test_result_moments (statistic, all->mean, all->variance, all->third);

  if (share == GF_SHARE_PEARSON && work->rare->len > 0
      && result.shape < fmin (LEAST_SHAPE, work->df / 2))
    {
      result = simulate_pearson (work, statistic, seed, draws);
      result.reason = _ ("Some expected counts are tiny, so the chi-square distribution does not "
                         "hold and the p-value is simulated.");
    }
  else if (does_chi_square_hold (&result, work->df))
    result = gf_test_result_chi_square (statistic, work->df);
  else
    result.reason = _ ("The counts are too small for the chi-square distribution to hold, so the "
                       "p-value comes from the mean, variance and skewness that the statistic "
                       "really has under this model.");
  result.df = work->df;
  return result;
}

static void
set_misfit (const Work *work, GfShare share, GfTestResult *result)
{
  double excess = result->statistic - work->all[share].mean, n_trials = 0;

  if (work->patterns == NULL)
    {
      gf_test_result_set_excess (result, GF_MISFIT_SPREAD, excess, work->all[share].mean);
      return;
    }
  for (gsize i = 0; i < work->n_cells; i++)
    n_trials += gf_patterns_get_size (work->patterns, i);
  gf_test_result_set_excess (result, GF_MISFIT_GAP, excess, n_trials);
}

gboolean
gf_count_tests_calibrate (GfCountTests *self, const GfFit *fit, const GfPatterns *patterns,
                          guint64 seed, GfProgress *progress, GError **error)
{
  g_auto (Work) work = {
    .fit = fit,
    .patterns = patterns,
    .n_cells = patterns != NULL ? patterns->n_patterns : gf_fit_get_response (fit)->n_rows,
    .df = self->results[0].df,
    .moments = gf_count_moments_new (gf_fit_get_spec (fit)->family),
    .fitted = gf_fit_get_fitted (fit),
    .freq = gf_fit_get_response (fit)->freq,
    .weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, progress, error),
    .rare = g_array_new (FALSE, FALSE, sizeof (RareCell)),
    .edges = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (double)), 1),
  };

  if (work.weights == NULL || !explain_shares (&work, progress, error)
      || !sum_cells (&work, progress, error))
    return FALSE;

  for (int share = 0; share < GF_N_SHARES; share++)
    {
      GfTestResult *result = &self->results[share];

      if (!(work.all[GF_SHARE_DEVIANCE].variance >= fmin (LEAST_VARIANCE, work.df)))
        {
          gf_test_result_withhold (result, _ ("Nearly every count is expected to be 0 or 1, so "
                                              "the statistic says nothing about the fit."));
          continue;
        }
      *result = refer_share (&work, share, result->statistic, seed, self->draws);
      set_misfit (&work, share, result);
    }
  return TRUE;
}
