/* Pearson's chi-square test of how often each count occurs, for one distribution of counts. */
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-rounding.h"
#include "base/gf-format.h"
#include "model/fit/gf-distribution.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_EXPECTED 3
#define MOST_CELLS 40

/* A tail that has to swallow more than this share shows that single counts are too rare. */
#define LARGEST_TAIL 0.25

typedef struct
{
  const GfFamily *family;
  GfOutcome outcome;
  double n, unit;
  GArray *edges; /* The greatest count in each cell but the last. */
} Cells;

/* How many rows are expected with a count above @from and at most @to. */
static double
expect (const Cells *self, double from, double to)
{
  GfTail tail = isinf (from) || (isfinite (to) && to / self->unit < self->outcome.mu)
                    ? GF_TAIL_LOWER
                    : GF_TAIL_UPPER;
  double start = isinf (from) ? 0 : self->family->tail (from / self->unit, &self->outcome, tail);
  double end = isinf (to) ? tail == GF_TAIL_LOWER
                          : self->family->tail (to / self->unit, &self->outcome, tail);

  return self->n * fabs (end - start);
}

/* The least count at or below which @rows are expected. */
static double
find_count (const Cells *self, double rows)
{
  return round (self->unit * gf_family_get_quantile (self->family, rows / self->n, &self->outcome));
}

/* The textbook's cells: single counts, and each tail pooled until all expect enough. */
static gboolean
pool_tails (Cells *self)
{
  double first = find_count (self, LEAST_EXPECTED),
         last = find_count (self, self->n - LEAST_EXPECTED) - 1;
  double low = first, high = last;

  if (high - low > 10 * MOST_CELLS)
    return FALSE;
  while (low < high && expect (self, low, low + 1) < LEAST_EXPECTED
         && expect (self, low, low + 1) > expect (self, low > 0 ? low - 1 : -HUGE_VAL, low))
    low++;
  while (high > low && expect (self, high - 1, high) < LEAST_EXPECTED)
    high--;
  if (high - low + 2 > MOST_CELLS
      || (low > first && expect (self, -HUGE_VAL, low) > LARGEST_TAIL * self->n)
      || (high < last && expect (self, high, HUGE_VAL) > LARGEST_TAIL * self->n))
    return FALSE;
  for (int k = 0; k <= high - low; k++)
    if (k > 0 && expect (self, low + k - 1, low + k) < LEAST_EXPECTED)
      return FALSE;
    else
      g_array_append_vals (self->edges, &(double){ low + k }, 1);
  return TRUE;
}

/* For widely spread counts: about 2 n^0.4 cells of equal chance (Moore 1986). */
static void
pool_evenly (Cells *self)
{
  double wanted = fmax (LEAST_EXPECTED, self->n / fmin (2 * pow (self->n, 0.4), MOST_CELLS));
  double passed = 0;

  g_array_set_size (self->edges, 0);
  while (passed + wanted < self->n && self->edges->len < MOST_CELLS)
    {
      double edge = find_count (self, passed + wanted);

      passed = expect (self, -HUGE_VAL, edge);
      if (self->n - passed >= LEAST_EXPECTED)
        g_array_append_val (self->edges, edge);
    }
}

static char *
name_cell (const Cells *self, double from, double to)
{
  GfText first = gf_format_fixed (from, 0), last = gf_format_fixed (to, 0);

  if (from == to || (self->unit > 1 && from == self->unit))
    return g_strdup (first.text);
  if (isinf (to))
    return g_strconcat ("≥ ", first.text, NULL);
  return g_strconcat (first.text, "–", last.text, NULL);
}

static void
clear_cell (gpointer cell)
{
  g_free ((char *) ((GfTestCell *) cell)->name);
}

static gpointer
tabulate (gpointer fit, GfProgress *progress, GError **error)
{
  const GfSorted *sorted = gf_fit_get_sorted_response (fit, progress, error);
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (double));
  Cells self = { gf_fit_get_spec (fit)->family, gf_fit_get_outcome (fit, 0),
                 gf_fit_get_summary (fit)->n, gf_fit_get_count_unit (fit), edges };
  GArray *cells;
  gsize i = 0;

  if (sorted == NULL)
    return NULL;
  if (self.n >= 2 * LEAST_EXPECTED && !pool_tails (&self))
    pool_evenly (&self);
  cells = g_array_new (FALSE, FALSE, sizeof (GfTestCell));
  g_array_set_clear_func (cells, clear_cell);
  for (guint k = 0; k <= edges->len; k++)
    {
      double from = k > 0 ? g_array_index (edges, double, k - 1) : -HUGE_VAL;
      double to = k < edges->len ? g_array_index (edges, double, k) : HUGE_VAL;
      GfTestCell cell = { name_cell (&self, fmax (from + 1, 0), to), 0, expect (&self, from, to) };

      for (; i < sorted->n && round (sorted->values[i] * self.unit) <= to; i++)
        cell.observed += gf_sorted_get_count (sorted, i);
      g_array_append_val (cells, cell);
    }
  return cells;
}

static gboolean
run_binned (const GfFit *fit, const GfOptions *options, GfTestResult *result, GfProgress *progress,
            GError **error)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  double statistic = 0, df;
  const GArray *cells;

  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason != NULL)
    return TRUE;
  if (!(cells = gf_memo_get (gf_fit_get_memo (fit), "binned", tabulate, (gpointer) fit,
                             (GDestroyNotify) g_array_unref, progress, error)))
    return FALSE;
  for (guint k = 0; k < cells->len; k++)
    statistic += gf_test_cell_get_contribution (&g_array_index (cells, GfTestCell, k));
  df = cells->len - 1.0 - summary->n_parameters;
  if (df > 0)
    {
      *result = gf_test_result_chi_square (statistic, df);
      gf_test_result_set_excess (result, GF_MISFIT_GAP, statistic - df, summary->n);
    }
  else
    result->reason = _ ("Once the rare counts are pooled, too few cells are left to test.");
  result->cells = cells->len > 1 ? (const GfTestCell *) cells->data : NULL;
  result->n_cells = cells->len > 1 ? cells->len : 0;
  return TRUE;
}

const GfFitTest gf_fit_test_binned = {
  .id = "binned",
  .title = N_ ("Chi-square test of the frequencies"),
  .p_label = N_ ("Chi-square p"),
  .question = N_ ("Does each count occur as often as this distribution expects?"),
  .explanation = N_ ("Compares how often each count was observed with how often it is expected. "
                     "Rare counts are pooled until every cell expects 3 rows, and each estimated "
                     "parameter costs a degree of freedom. A small p means that the distribution "
                     "does not fit."),
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_DISCRETE,
  .applies = gf_fit_is_distribution,
  .run = run_binned,
};
