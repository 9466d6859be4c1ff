/* Is there a row whose level the other rows all but rule out, and that moves the estimates? */
#include "assess/diagnostics/gf-check-private.h"
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-refit.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#define N_CANDIDATES 3

/* A row that pulls the model its way still has a low chance in it. */
#define MOST_CHANCE 0.1

static double
get_own_chance (const GfFit *fit, gsize i)
{
  return gf_fit_get_outcome (fit, i)
      .chances[(gsize) gf_response_get_value (gf_fit_get_response (fit), i)];
}

/* How many rows would be as unlikely as row @i, on average, if the model held. */
static double
count_as_unlikely (const GfFit *fit, gsize i)
{
  const GfResponse *response = gf_fit_get_response (fit);
  double own = get_own_chance (fit, i), sum = 0;

  for (gsize row = 0; row < response->n_rows; row++)
    {
      const double *chances = gf_fit_get_outcome (fit, row).chances;

      for (guint k = 0; k < response->n_levels; k++)
        sum += chances[k] <= own
                   ? fmax (gf_response_get_freq (response, row), row == i) * chances[k]
                   : 0;
    }
  return sum;
}

/* The largest move of a coefficient, in standard errors. */
static double
measure_shift (GfCheckedFit *subject, const GfFit *without, const char **name)
{
  g_autoptr (GArray) before = gf_fit_list_coefficients (subject->fit, GF_PART_MEAN, NULL,
                                                        subject->progress, &subject->error);
  g_autoptr (GArray) after = before == NULL
                                 ? NULL
                                 : gf_fit_list_coefficients (without, GF_PART_MEAN, NULL,
                                                             subject->progress, &subject->error);
  double largest = 0;

  for (guint k = 0; after != NULL && k < after->len; k++)
    {
      const GfCoefficient *with = &g_array_index (before, GfCoefficient, k);
      double shift =
          fabs (g_array_index (after, GfCoefficient, k).estimate - with->estimate) / with->se;

      if (shift > largest && with->term != GF_INTERCEPT_TERM)
        {
          largest = shift;
          *name = with->name;
        }
    }
  return largest;
}

/* Returns whether the row was accused. */
static gboolean
judge (GfCheckRun *run, gsize i, double *freq)
{
  GfCheckedFit *subject = run->subject;
  guint32 row = gf_sample_get_row (gf_fit_get_sample (subject->fit), i);
  g_autofree char *rows = gf_format_rows (&row, 1);
  g_autoptr (GfFit) without = NULL;
  const char *name = NULL;
  GfFlaw flaw = { 0 };
  double shift;

  for (gsize k = 0; k < subject->n_rows; k++)
    freq[k] = gf_checked_fit_get_freq (subject, k) - (k == i);
  without = gf_fit_refit (subject->fit, NULL, freq, subject->progress, NULL);
  if (without == NULL || !gf_fit_is (without, GF_FIT_CONVERGED)
      || gf_fit_is (without, GF_FIT_SEPARATED)
      || (flaw.p = count_as_unlikely (without, i)) > run->alpha / N_CANDIDATES
      || (shift = measure_shift (subject, without, &name)) < GF_LARGE_SHIFT)
    return FALSE;

  flaw.gain = 2 * (gf_fit_get_summary (without)->log_likelihood - subject->summary->log_likelihood)
              - 2 * log (subject->summary->n);
  flaw.finding = gf_finding_new (
      "influential", GF_SEVERITY_CAUTION,
      /* Translators: a row such as "row 7", a level, a coefficient, and a number. */
      _ ("Judged by the other rows, the level in %s is very unlikely (%s), and without it “%s” "
         "moves by "
         "%s standard errors. Check it for a mistake."),
      rows, subject->response->levels[(gsize) gf_response_get_value (subject->response, i)], name,
      gf_format_fixed (shift, 1).text);
  gf_finding_add_row (flaw.finding, row);
  gf_flaw_file (&flaw, run);
  return TRUE;
}

/* Among so many rows that only a part is examined, no single one can move an estimate so far. */
static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  g_autofree double *room = gf_memory_new (double, subject->n_rows, &subject->error);
  gsize candidates[N_CANDIDATES], n = MIN (N_CANDIDATES, subject->n_rows);

  if (room == NULL || subject->fit != subject->whole)
    return;
  for (gsize i = 0; i < subject->n_rows; i++)
    room[i] = get_own_chance (subject->fit, i);
  gsl_sort_smallest_index (candidates, n, room, 1, subject->n_rows);
  for (gsize k = 0; k < n && subject->error == NULL; k++)
    if (get_own_chance (subject->fit, candidates[k]) > MOST_CHANCE
        || judge (run, candidates[k], room))
      break;
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_CATEGORIES)
         && gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0;
}

const GfCheck gf_check_level_influence = {
  .title = N_ ("influential rows"),
  .share = 1.5,
  .applies = applies,
  .examine = examine,
};
