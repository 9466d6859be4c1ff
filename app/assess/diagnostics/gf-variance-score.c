/* With Z the component's columns and u the rows' scores, the statistic is |Z' u|² (Lin 1997). Its
 * mean is the trace of C = Z' P Z and its variance twice that of C², where P is the inverse of the
 * rows' covariance with the model's columns taken out. Products with C give both (Hutchinson 1990).
 */
#include "assess/diagnostics/gf-variance-score.h"

#include "base/gf-memory.h"
#include "model/algebra/gf-matrix.h"
#include "model/fit/gf-dependence.h"

#include <math.h>

#define MOST_PROBES 24
#define FEWEST_PROBES 2
#define MOST_CELLS 3e5
#define PROBE_SEED 1

typedef struct
{
  GfCheckedFit *subject;
  const GfFit *fit;
  const GfComponent *component;
  const GfResponse *response;
  const double *weights;
  const double *covariance; /* NULL where so many rows leave the columns nothing to take. */
  double *rows;
} Work;

static double
get_value (const Work *work, gsize i)
{
  return work->component->column != NULL ? work->component->column[i] : 1;
}

/* Z' of @values, times @factors unless those are NULL. */
static void
sum_groups (const Work *work, const double *values, const double *factors, double *sums)
{
  memset (sums, 0, work->component->n_groups * sizeof *sums);
  for (gsize i = 0; i < work->response->n_rows; i++)
    sums[work->component->of_row[i]] += gf_response_get_freq (work->response, i)
                                        * get_value (work, i) * values[i]
                                        * (factors != NULL ? factors[i] : 1);
}

static gboolean
take_out_columns (const Work *work)
{
  GfCheckedFit *subject = work->subject;
  const GfDesign *design = gf_fit_get_design (work->fit, GF_PART_MEAN);
  guint rank = gf_design_get_rank (design);
  g_autofree double *cross =
      gf_design_cross (design, subject->weight, (const double *[]){ work->rows }, 1,
                       subject->progress, &subject->error);
  g_autofree double *solved = g_new (double, rank), *explained = NULL;

  if (cross == NULL)
    return FALSE;
  gf_matrix_apply (work->covariance, rank, rank, cross, solved);
  if (!(explained = gf_design_apply (design, solved, subject->progress, &subject->error))
      || !gf_fit_absorb (work->fit, explained, subject->progress, &subject->error))
    return FALSE;
  for (gsize i = 0; i < work->response->n_rows; i++)
    work->rows[i] -= explained[i];
  return TRUE;
}

/* C times @probe. */
static gboolean
multiply (const Work *work, const double *probe, double *out)
{
  for (gsize i = 0; i < work->response->n_rows; i++)
    work->rows[i] = get_value (work, i) * probe[work->component->of_row[i]];
  if (!gf_fit_absorb (work->fit, work->rows, work->subject->progress, &work->subject->error)
      || (work->covariance != NULL && !take_out_columns (work)))
    return FALSE;
  sum_groups (work, work->rows, work->weights, out);
  return TRUE;
}

/* Exactly if there are few groups. Else the first trace's own error is added to the second. */
static gboolean
find_traces (const Work *work, double *probe, double traces[2])
{
  guint n = work->component->n_groups;
  guint n_probes = (guint) CLAMP (MOST_CELLS / work->response->n_rows, FEWEST_PROBES, MOST_PROBES);
  gboolean is_exact = n <= n_probes;
  double *product = probe + n, share = is_exact ? 1 : 1.0 / n_probes;

  for (guint k = 0; k < MIN (n, n_probes); k++)
    {
      for (guint g = 0; g < n; g++)
        probe[g] = is_exact                                               ? g == k
                   : gf_random_at (PROBE_SEED, (guint64) k * n + g) < 0.5 ? -1
                                                                          : 1;
      if (!multiply (work, probe, product))
        return FALSE;
      traces[0] += share * gf_sum_products (probe, product, NULL, n);
      traces[1] += share * (is_exact ? 1 : 1 + share) * gf_sum_products (product, product, NULL, n);
    }
  return TRUE;
}

GfScoreResult
gf_checked_fit_test_component (GfCheckedFit *self, const GfFit *fit, const GfComponent *component)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  const double *scores = gf_fit_get_rows (fit, GF_ROWS_SCORE, self->progress, &self->error);
  gsize n_rows = gf_fit_get_response (fit)->n_rows;
  g_autofree double *room =
      scores != NULL
          ? gf_memory_new (double, n_rows + 2 * (gsize) component->n_groups, &self->error)
          : NULL;
  Work work = { self, fit, component, gf_fit_get_response (fit), .rows = room };
  double traces[2] = { 0 }, ratio, df, left = summary->df_residual;

  if (room == NULL
      || !(work.weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, self->progress, &self->error))
      || (fit == self->fit && !(work.covariance = gf_checked_fit_get_covariance (self)))
      || !find_traces (&work, room + n_rows, traces) || !(traces[0] > 1e-8 * sqrt (traces[1])))
    return (GfScoreResult){ .p = 1 };
  sum_groups (&work, scores, NULL, room);
  ratio = gf_sum_products (room, room, NULL, component->n_groups) / traces[0];
  df = traces[0] * traces[0] / traces[1];

  /* Spread beyond the family's would otherwise pass for a component. */
  if (gf_fit_has (fit, GF_TRAIT_FIXED_DISPERSION) && !self->binary)
    ratio /=
        fmax (self->summary->pearson / fmax (self->summary->df_residual - self->group_df, 1), 1);

  /* An estimated spread has taken in a share of the component, as in an analysis of variance. */
  if (gf_fit_has (fit, GF_TRAIT_NORMAL) && left > df + 1)
    ratio *= (left - df) / fmax (left - df * ratio, 0.05 * left);
  return (GfScoreResult){
    ratio,
    (guint) round (df),
    gf_fit_has (fit, GF_TRAIT_NORMAL) && left > df + 1
        ? gf_f_tail (ratio, df, left - df, GF_TAIL_UPPER)
        : gf_chi_square_tail (ratio * df, df, GF_TAIL_UPPER),
    ratio > 1 ? df * (ratio - 1 - log (ratio)) : 0,
  };
}
