#include "assess/categories/gf-level-reference.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Limits on work: in tables listed, and in cells drawn. */
#define MOST_TABLES 3e5
#define CELLS_DRAWN 4e5
#define FEWEST_DRAWS 40
#define MOST_CELLS 1e5

/* Of the deviance's mean, in standard deviations. */
#define LARGEST_BIAS 0.12

/* The deviance's mean is above its df by about a sixth of the sum of 1 / expected (Williams 1976).
 */
static gboolean
is_ample (const GfLevelCounts *counts, double df, double least)
{
  double bias = 0;

  for (gsize k = 0; k < counts->n_groups * counts->n_levels; k++)
    {
      if (counts->expected[k] < least * (1 - GF_LEVEL_TIE))
        return FALSE;
      bias += 1 / (6 * counts->expected[k]);
    }
  return bias < LARGEST_BIAS * sqrt (2 * df);
}

/* One group with the same expected counts, whose observed ones go in @room. */
static GfLevelCounts
view_group (const GfLevelCounts *counts, gsize group, double *room)
{
  return (GfLevelCounts){ 1, counts->n_levels, counts->sizes + group, room,
                          counts->expected + group * counts->n_levels };
}

static void
simulate_group (const GfLevelCounts *counts, gsize group, GfLevelStatistic statistic, gsl_rng *rng,
                double *draws, gsize n_draws)
{
  double observed[GF_MOST_LEVELS];
  GfLevelCounts drawn = view_group (counts, group, observed);

  for (gsize draw = 0; draw < n_draws; draw++)
    {
      guint whole[GF_MOST_LEVELS];

      gsl_ran_multinomial (rng, drawn.n_levels, (guint) drawn.sizes[0], drawn.expected, whole);
      for (gsize k = 0; k < drawn.n_levels; k++)
        observed[k] = whole[k];
      draws[draw] = statistic (&drawn, 0);
    }
}

/* The groups are independent, so their cumulants add up; each parameter takes away those of a
 * chi-square on 1 df. */
static GfTestResult
match_moments (const GfLevelCounts *counts, GfLevelStatistic statistic, double value, double df,
               gsl_rng *rng, double *draws)
{
  double n_cells = (double) (counts->n_groups * counts->n_levels);
  double spent = n_cells - (double) counts->n_groups - df;
  double mean = -spent, variance = 0, third = 0;
  gsize n_draws = (gsize) CLAMP (CELLS_DRAWN / n_cells, FEWEST_DRAWS, 2000);
  g_autofree size_t *order = g_new (size_t, counts->n_groups);

  /* So that the order of the rows does not decide which draws a group gets. */
  gsl_sort_index (order, counts->expected, counts->n_levels, counts->n_groups);
  for (gsize i = 0; i < counts->n_groups; i++)
    {
      double centre, sd;

      simulate_group (counts, order[i], statistic, rng, draws, n_draws);
      mean += centre = gsl_stats_mean (draws, 1, n_draws);
      sd = gsl_stats_sd_m (draws, 1, n_draws, centre);
      variance += sd * sd;
      third += sd > 0 ? gsl_stats_skew_m_sd (draws, 1, n_draws, centre, sd) * pow (sd, 3) : 0;
    }
  variance = fmax (variance - 2 * spent, variance / 2);
  third = fmax (third - 8 * spent, third / 2);

  /* Rare cells stretch the upper tail alone. A curve as skewed as that would start well above 0,
   * and call ordinary small values impossible. */
  if (value < mean)
    third = fmin (third, 2 * variance * variance / mean);
  return gf_test_result_moments (value, mean, variance, third);
}

/* The chance of the tables that agree with @table before @level, share out what is @left, and
 * have a statistic of at least @value. */
static double
sum_tables (GfLevelCounts *table, GfLevelStatistic statistic, double value, gsize level, guint left,
            double log_chance)
{
  double log_share = log (table->expected[level] / table->sizes[0]), sum = 0;
  gboolean is_last = level + 1 == table->n_levels;

  for (guint count = is_last ? left : 0; count <= left; count++)
    {
      double next = log_chance + count * log_share - gsl_sf_lnfact (count);

      table->observed[level] = count;
      if (!is_last)
        sum += sum_tables (table, statistic, value, level + 1, left - count, next);
      else if (statistic (table, 0) >= value * (1 - GF_LEVEL_TIE))
        sum += exp (next);
    }
  return sum;
}

GfTestResult
gf_test_result_simulated_with_ties (double statistic, double df, double *draws, gsize n_draws)
{
  GfTestResult result = gf_test_result_simulated (statistic * (1 - GF_LEVEL_TIE), draws, n_draws);

  result.statistic = statistic;
  result.df = df;
  return result;
}

static GfTestResult
test_given_shares (const GfLevelCounts *counts, GfLevelStatistic statistic, double value, double df,
                   gsl_rng *rng, double *draws)
{
  guint size = (guint) counts->sizes[0];
  double observed[GF_MOST_LEVELS];
  GfLevelCounts table = view_group (counts, 0, observed);
  GfTestResult result;

  simulate_group (counts, 0, statistic, rng, draws, GF_LEVEL_DRAWS);
  result = gf_test_result_simulated_with_ties (value, df, draws, GF_LEVEL_DRAWS);
  if (gsl_sf_lnchoose (size + (guint) df, (guint) df) + log (df) < log (MOST_TABLES))
    {
      result.method = GF_METHOD_EXACT;
      result.p = fmin (sum_tables (&table, statistic, value, 0, size, gsl_sf_lnfact (size)), 1);
    }
  return result;
}

GfTestResult
gf_level_counts_test (const GfLevelCounts *counts, GfLevelStatistic statistic, double df,
                      guint64 seed, double *draws)
{
  gboolean is_given = counts->n_groups == 1;
  g_autoptr (gsl_rng) rng = gf_random_new (seed, 0);
  double value = 0, n = 0, mean = df;
  GfTestResult result;

  for (gsize group = 0; group < counts->n_groups; group++)
    {
      value += statistic (counts, group);
      n += counts->sizes[group];
    }
  result = gf_test_result_chi_square (value, df);
  if (!is_ample (counts, df, is_given ? GF_AMPLE_COUNT : 1))
    {
      if ((double) (counts->n_groups * counts->n_levels) > MOST_CELLS || n > G_MAXINT)
        {
          gf_test_result_withhold (&result, _ ("Too many of the expected counts are small."));
          return result;
        }
      result = is_given ? test_given_shares (counts, statistic, value, df, rng, draws)
                        : match_moments (counts, statistic, value, df, rng, draws);
      result.df = df;
      result.reason = _ ("Some expected counts are too small for the chi-square distribution, so p "
                         "is worked out without it.");
      mean = is_given ? df : result.shift + result.scale * result.shape;
    }

  /* Shares that were given are the very thing in question, however slight the gap. */
  if (!is_given)
    gf_test_result_set_excess (&result, GF_MISFIT_GAP, value - mean,
                               n * (double) (counts->n_levels - 1));
  return result;
}
