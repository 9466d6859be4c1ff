/* Do the residuals cluster by a column that the model does not use and whose values could stand for
 * subjects, classes or sites? The statistic sums the products of scores within each group. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-row-diagnostics-private.h"
#include "assess/diagnostics/gf-variance-score.h"
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "base/gf-subsample.h"
#include "model/spec/gf-random-term.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sort_double.h>

#define MOST_CELLS 1e6 /* To be read, unless that leaves fewer columns than these: */
#define FEWEST_COLUMNS 8
#define GLANCE 200

typedef struct
{
  double n, weight, sum, squares; /* Of the rows, their weights, and their scores. */
} Group;

/* Enough groups to vary, and enough of them with more than one row. */
static gboolean
can_be_groups (guint n_groups, double n)
{
  return n_groups >= GF_FEWEST_GROUPS && n_groups <= n / GF_LEAST_GROUP_SIZE;
}

/* Sorts them too. */
static gsize
count_values (double *values, gsize n)
{
  gsize count = 0;

  gsl_sort (values, 1, n);
  for (gsize k = 0; k < n; k++)
    count += k == 0 || values[k] != values[k - 1];
  return count;
}

/* As the identifiers of a file that was written one subject after another do. A count that is
 * mostly 0 has runs too, but its values keep coming back. */
static gboolean
comes_in_runs (const GfColumn *column)
{
  const double *numbers = gf_column_get_numbers (column);
  gsize n = MIN (gf_column_get_n_rows (column), GLANCE), n_runs = 0;
  gboolean rises = TRUE;
  double runs[GLANCE];

  for (gsize i = 0; i < n; i++)
    {
      runs[n_runs] = numbers != NULL ? numbers[i] : gf_column_get_codes (column)[i];
      if (isnan (runs[n_runs]))
        runs[n_runs] = HUGE_VAL;
      rises &= n_runs == 0 || runs[n_runs] >= runs[n_runs - 1];
      n_runs += n_runs == 0 || runs[n_runs] != runs[n_runs - 1];
    }
  return n - n_runs >= (rises ? 0.05 : 0.45) * n && 2 * count_values (runs, n_runs) >= n_runs;
}

/* Numbers that were handed out as labels fill their range evenly, or recur although most of it is
 * empty. A quantity bunches, and has tails. */
static gboolean
is_spread_like_labels (const double *sorted, gsize n, gsize n_values)
{
  double middle = gf_sorted_quantile (sorted, n, 0.75) - gf_sorted_quantile (sorted, n, 0.25);
  double range = gf_sorted_quantile (sorted, n, 0.98) - gf_sorted_quantile (sorted, n, 0.02);

  return middle >= GF_LEAST_EVENNESS * range || middle > 4.0 * n_values;
}

/* A few steps in order are something measured, and perhaps another outcome. */
static gboolean
is_rating (const GfColumn *column)
{
  return gf_column_is_ordered (column) && gf_column_get_n_levels (column) < GF_MANY_GROUPS;
}

/* Labels, or whole numbers with enough values, some of which recur. Even if each is in just two
 * rows, a sample of this size is all but sure to hold a pair. */
static gboolean
may_identify (const GfColumn *column)
{
  const double *numbers = gf_column_get_numbers (column);
  gsize n_rows = gf_column_get_n_rows (column), n = 0, n_values;
  GfSubsample part = gf_subsample_of (n_rows, GLANCE + (gsize) (5 * sqrt (n_rows)), 0);
  g_autofree double *seen = NULL;

  if (gf_column_get_type (column) == GF_COLUMN_DATE || !gf_column_check_usable (column, NULL))
    return FALSE;
  if (numbers == NULL)
    return !is_rating (column) && can_be_groups (gf_column_get_n_levels (column), (double) n_rows);
  seen = g_new (double, part.n);
  for (gsize k = 0; k < part.n; k++)
    {
      seen[n] = numbers[gf_subsample_get (&part, k)];
      if (seen[n] > floor (seen[n]))
        return FALSE;
      n += !isnan (seen[n]);
    }
  n_values = count_values (seen, n);
  return n_values >= GF_FEWEST_GROUPS
         && (comes_in_runs (column) || (n_values < n && is_spread_like_labels (seen, n, n_values)));
}

/* The rows with the least spread would otherwise have all the say. */
static const GfFormula *
find_spread_model (const GfFit *fit)
{
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[GF_PART_DISPERSION];

  return formula != NULL && formula->terms->len > 0 && gf_fit_has (fit, GF_TRAIT_INDEPENDENT)
             ? formula
             : NULL;
}

/* Rows whose levels have no order have no one score, so each level is set against the rest. */
typedef struct
{
  const double *score, *weight; /* NULL for those. */
  guint level;
} Scores;

static Group
score_row (const GfFit *fit, const Scores *scores, gsize i)
{
  double chance;

  if (scores->score != NULL)
    return (Group){ .weight = scores->weight[i], .sum = scores->score[i] };
  chance = gf_fit_get_outcome (fit, i).chances[scores->level];
  return (Group){ .weight = chance * (1 - chance),
                  .sum = (gf_response_get_value (gf_fit_get_response (fit), i) == scores->level)
                         - chance };
}

/* The groups that have rows in the fit; none if the column is missing for some. */
static GArray *
sum_groups (const GfFit *fit, const GfColumn *column, const Scores *scores)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const guint32 *rows = gf_sample_get_rows (gf_fit_get_sample (fit));
  const gint32 *codes = gf_column_get_codes (column);
  GArray *array = g_array_new (FALSE, TRUE, sizeof (Group));
  Group *groups = (Group *) g_array_set_size (array, gf_column_get_n_levels (column))->data;
  gboolean evens_out = find_spread_model (fit) != NULL;
  guint n_groups = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      gint32 code = codes[rows != NULL ? rows[i] : i];
      double freq = gf_response_get_freq (response, i);
      Group row = score_row (fit, scores, i);
      double scale = evens_out && row.weight > 0 ? 1 / sqrt (row.weight) : 1;

      if (code == GF_NO_LEVEL)
        return g_array_set_size (array, 0);
      groups[code].n += freq;
      groups[code].weight += freq * row.weight * scale * scale;
      groups[code].sum += freq * row.sum * scale;
      groups[code].squares += freq * pow (row.sum * scale, 2);
    }
  for (guint g = 0; g < array->len; g++)
    if (groups[g].n > 0)
      groups[n_groups++] = groups[g];
  return g_array_set_size (array, n_groups);
}

/* The size of the largest group, over the average. */
static double
measure_imbalance (const GArray *groups)
{
  double n = 0, largest = 0;

  for (guint g = 0; g < groups->len; g++)
    {
      n += g_array_index (groups, Group, g).n;
      largest = fmax (largest, g_array_index (groups, Group, g).n);
    }
  return largest * groups->len / n;
}

/* Beyond what dealing the rows out at random would give. */
static gboolean
differ_in_size (const GArray *groups, double n)
{
  double statistic = -n;

  for (guint g = 0; g < groups->len; g++)
    statistic += pow (g_array_index (groups, Group, g).n, 2) * groups->len / n;
  return gf_chi_square_tail (fmax (statistic, 0), groups->len - 1, GF_TAIL_UPPER) < 0.001;
}

/* Neighbouring values of a quantity, such as age, have like effects; those of a label do not. This
 * is the groups' variance as their neighbours show it, over their variance in all (von Neumann
 * 1941). */
static double
measure_roughness (const GArray *array)
{
  const Group *groups = (const Group *) array->data;
  double weight = 0, squares = 0, between = 0, pair_weight = 0, steps = 0, noise;

  for (guint g = 0; g < array->len; g++)
    {
      weight += groups[g].weight;
      squares += groups[g].squares;
      between += groups[g].sum * groups[g].sum / groups[g].weight;
    }
  for (guint g = 1; g < array->len; g++)
    {
      double share = 1 / (1 / groups[g].weight + 1 / groups[g - 1].weight);

      pair_weight += 2 * share;
      steps +=
          share
          * pow (groups[g].sum / groups[g].weight - groups[g - 1].sum / groups[g - 1].weight, 2);
    }
  noise = (array->len - 1) * squares / weight;
  return (steps - noise) / pair_weight / (fabs (between - noise) / weight);
}

/* Sets the p-value and the gain, and returns the factor by which clustering multiplies the variance
 * of a mean. */
static double
test_groups (const GArray *groups, GfFlaw *flaw)
{
  double n = 0, weight = 0, squares = 0, between = 0;
  double size = 0, spread = 0, pairs = 0;
  double scale, df, z, effect, within;

  for (const Group *g = (Group *) groups->data; g < (Group *) groups->data + groups->len; g++)
    {
      n += g->n;
      weight += g->weight;
      squares += g->squares;
      between += g->sum * g->sum;
    }

  /* The scores' own size is used where it exceeds the model's, so overdispersion cannot pass for
   * clustering. A sum of such products is about a scaled chi-square. */
  scale = squares / weight;
  for (const Group *g = (Group *) groups->data; g < (Group *) groups->data + groups->len; g++)
    {
      double variance = MAX (g->squares, scale * g->weight);

      size += variance * (g->n > 1);
      spread += variance * variance * (g->n > 1);
      pairs += variance * variance * (1 - 1 / g->n);
    }
  df = size * size / spread;
  z = (between - squares) / sqrt (2 * pairs);
  flaw->p = gf_chi_square_tail (MAX (df + z * sqrt (2 * df), 0), df, GF_TAIL_UPPER);

  /* As in a balanced one-way analysis of variance. */
  effect = between / squares;
  within = MAX ((n - groups->len * effect) / (n - groups->len), 0.01);
  flaw->gain = -(n - groups->len) * log (within) - groups->len * log (effect) - GF_PARAMETER_COST;
  return effect;
}

/* Beside the groups or series that the model has already. */
static double
test_further_groups (GfCheckedFit *subject, const GfColumn *column, GfFlaw *flaw)
{
  const GfSample *sample = gf_fit_get_sample (subject->whole);
  g_autofree guint32 *of_row =
      gf_memory_new (guint32, gf_sample_get_n_rows (sample), &subject->error);
  GfScoreResult evidence = { .p = 1 };

  for (gsize i = 0; of_row != NULL && i < gf_sample_get_n_rows (sample); i++)
    of_row[i] = gf_column_get_codes (column)[gf_sample_get_row (sample, i)];
  if (of_row != NULL)
    evidence = gf_checked_fit_test_component (
        subject, subject->whole, &(GfComponent){ of_row, gf_column_get_n_levels (column) });
  flaw->p = evidence.p;
  flaw->gain = evidence.gain - GF_PARAMETER_COST;
  return evidence.statistic;
}

static void
try_fanning (GfFlaw *flaw, GfCheckRun *run, const GfSpec *grouped, const char *name,
             const GfVariable *along)
{
  g_autoptr (GfVariable) slope = NULL;
  GfSpec *spec;

  if (gf_design_get_levels (gf_fit_get_design (run->subject->whole, GF_PART_DISPERSION), along)
      != NULL)
    return;
  slope = gf_variable_new (GF_VARIABLE_PLAIN, along->expr, 0, NULL);
  gf_spec_add_slope (spec = gf_spec_copy (grouped), name, slope);
  /* Translators: a button; a predictor, and the column that names the groups. */
  gf_flaw_try (flaw, run, GF_REMEDY_RIVAL, spec, _ ("Try Letting “%s” Vary by “%s”"), slope->label,
               name);
}

static void
accuse (GfCheckRun *run, GfFlaw *flaw, const char *name, double effect)
{
  g_autoptr (GfSpec) spec = gf_spec_copy (run->subject->spec);
  const GfFormula *spread = find_spread_model (run->subject->whole);

  flaw->slight = effect < GF_SLIGHT_DESIGN_EFFECT ? HUGE_VAL : -HUGE_VAL;
  flaw->finding = gf_finding_new (
      "clustered", GF_SEVERITY_PROBLEM,
      /* Translators: the second %s is like “p = 0.003”. */
      _ ("Rows with the same “%s” have similar residuals (%s), so they are not independent. The "
         "model assumes that they are, which can make its p-values far too small."),
      name, gf_format_p_clause (flaw->p).text);
  flaw->finding->plot = "clusters";
  gf_finding_add_column (flaw->finding, name);

  /* Where the spread changes, the groups may fan out, which an intercept alone would not show. */
  gf_spec_add_grouping (spec, name);
  gf_flaw_try (flaw, run,
               spread != NULL && run->subject->thorough ? GF_REMEDY_RIVAL : GF_REMEDY_DIRECT,
               gf_spec_copy (spec), _ ("Try Grouping the Rows by “%s”"), name);
  if (spread != NULL)
    try_fanning (flaw, run, spec, name, ((GfTerm *) spread->terms->pdata[0])->variables->pdata[0]);
  gf_flaw_file (flaw, run);
}

/* Blocks and batches are about the same size. A few groups that are not, such as regions or
 * occupations, more likely describe the rows; and only the user can say whether to adjust for them.
 */
static void
warn_of_category (GfCheckRun *run, GfFlaw *flaw, const char *name, double effect)
{
  flaw->slight = effect < GF_SLIGHT_DESIGN_EFFECT ? HUGE_VAL : -HUGE_VAL;
  flaw->finding = gf_finding_new (
      "clustered", GF_SEVERITY_CAUTION,
      /* Translators: the second %s is like “p = 0.003”. */
      _ ("Rows with the same “%s” have similar residuals (%s). If it names sites or batches, group "
         "the "
         "rows by it. If it describes the rows and is not an outcome itself, it may be a missing "
         "predictor."),
      name, gf_format_p_clause (flaw->p).text);
  flaw->finding->plot = "clusters";
  gf_finding_add_column (flaw->finding, name);
  gf_flaw_file (flaw, run);
}

/* Those that come in runs first. */
static GPtrArray *
list_candidates (const GfFit *fit, double most)
{
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));
  const GfSpec *spec = gf_fit_get_spec (fit);
  g_auto (GStrv) names = gf_spec_list_columns (spec);
  g_autoptr (GHashTable) used = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *columns = g_ptr_array_new ();

  for (char **name = names; *name != NULL; name++)
    g_hash_table_add (used, *name);

  /* Series may differ in their levels too. */
  if (spec->series != NULL && spec->random->len == 0
      && gf_spec_find_predictor (spec, GF_PART_MEAN, gf_expr_get_column (spec->series)) == NULL)
    g_hash_table_remove (used, gf_expr_get_column (spec->series));
  for (int in_runs = TRUE; in_runs >= FALSE; in_runs--)
    for (guint c = 0; c < gf_table_get_n_columns (table) && columns->len < most; c++)
      {
        GfColumn *column = gf_table_get_column (table, c);

        if (!g_hash_table_contains (used, gf_column_get_name (column))
            && comes_in_runs (column) == in_runs && may_identify (column))
          g_ptr_array_add (columns, column);
      }
  return columns;
}

/* A few wild groups make the score test timid, so the remedy's likelihood decides. It may not where
 * the family has no spread of its own: a random intercept would pass for the missing one. */
static double
get_gate (const GfCheckRun *run)
{
  const GfCheckedFit *subject = run->subject;
  const GfFamily *family = subject->spec->family;

  return subject->fit == subject->whole && gf_family_takes_groups (family)
                 && (family->own_id != NULL || subject->binary)
             ? gf_check_run_get_gate (run)
             : run->alpha;
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  g_autoptr (GPtrArray) columns = list_candidates (
      subject->whole,
      MAX (MOST_CELLS / gf_fit_get_response (subject->whole)->n_rows, FEWEST_COLUMNS));
  gboolean has_scores = gf_fit_has (subject->whole, GF_TRAIT_SCORES);
  guint n_levels = has_scores ? 1 : subject->depth + 1, n_tries = n_levels * columns->len;
  Scores scores = { NULL };
  GfFlaw best = { .gain = -HUGE_VAL };
  const GfColumn *culprit = NULL;
  double best_effect = 0;
  gboolean is_sure = FALSE, may_describe = FALSE;

  if (has_scores
      && (scores.score =
              gf_fit_get_rows (subject->whole, GF_ROWS_SCORE, subject->progress, &subject->error)))
    scores.weight =
        gf_fit_get_rows (subject->whole, GF_ROWS_WEIGHT, subject->progress, &subject->error);
  for (guint k = 0; subject->error == NULL && k < n_tries; k++)
    {
      guint c = k / n_levels;
      g_autoptr (GfColumn) column = gf_column_get_codes (columns->pdata[c]) != NULL
                                        ? gf_column_ref (columns->pdata[c])
                                        : gf_column_new_as_categories (columns->pdata[c], NULL);
      g_autoptr (GArray) groups =
          column != NULL ? sum_groups (subject->whole, column,
                                       &(Scores){ scores.score, scores.weight, k % n_levels })
                         : NULL;
      GfFlaw flaw = { .df = 1, .tries = n_tries };
      gboolean is_doubtful = column != columns->pdata[c] && !comes_in_runs (columns->pdata[c]);
      double effect;

      if (groups == NULL || !can_be_groups (groups->len, gf_fit_get_summary (subject->whole)->n))
        continue;
      /* Scattered numbers may be a quantity, so they give way to a column that is surely a label.
       */
      if (is_doubtful && (is_sure || measure_roughness (groups) < GF_LEAST_ROUGHNESS))
        continue;

      /* Counts of something pile up on one value. */
      if (is_doubtful && measure_imbalance (groups) > MAX (GF_LARGE_IMBALANCE, groups->len / 5.0))
        continue;
      effect = gf_fit_has (subject->whole, GF_TRAIT_INDEPENDENT)
                   ? test_groups (groups, &flaw)
                   : test_further_groups (subject, column, &flaw);
      flaw.p *= n_tries;
      if (flaw.p <= get_gate (run) && (flaw.gain > best.gain || (!is_doubtful && !is_sure)))
        {
          is_sure = !is_doubtful;
          best = flaw;
          best_effect = effect;
          may_describe =
              groups->len < GF_MANY_GROUPS
              && (measure_imbalance (groups) > GF_LARGE_IMBALANCE
                  || (is_doubtful
                      && differ_in_size (groups, gf_fit_get_summary (subject->whole)->n)));
          culprit = columns->pdata[c];
        }
    }
  if (culprit != NULL && may_describe)
    warn_of_category (run, &best, gf_column_get_name (culprit), best_effect);
  else if (culprit != NULL)
    accuse (run, &best, gf_column_get_name (culprit), best_effect);
}

static gboolean
applies (const GfFit *fit)
{
  g_autoptr (GPtrArray) columns = list_candidates (fit, 1);

  return columns->len > 0
         && (gf_fit_has (fit, GF_TRAIT_SCORES) || gf_fit_has (fit, GF_TRAIT_CATEGORIES));
}

const GfCheck gf_check_clustering = {
  .title = N_ ("rows that cluster by an unused column"),
  .share = 1.5,
  .reads_all = TRUE,
  .of_dependence = TRUE,
  .applies = applies,
  .examine = examine,
};
