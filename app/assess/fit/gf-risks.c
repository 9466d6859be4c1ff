#include "assess/fit/gf-risks.h"

#include "base/gf-bits.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "model/fit/gf-dependence.h"
#include "model/random/gf-marginal.h"

#include <glib/gi18n.h>
#include <math.h>

/* Risks this close, relatively, differ by rounding alone. */
#define TIE 1e-12
#define ROC_STEP 0.002
#define MOST_GROUPS 100
#define FINEST_GROUPS 2000

const GfParam gf_param_groups = {
  .id = "groups",
  .title = N_ ("Groups"),
  .help = N_ ("The number of risk groups in the Hosmer-Lemeshow test"),
  .type = GF_PARAM_INTEGER,
  .fallback = "10",
  .minimum = 3,
  .maximum = MOST_GROUPS,
  .step = 1,
};

const GfParam gf_param_cutoff = {
  .id = "cutoff",
  .title = N_ ("Cut-off"),
  .help = N_ ("The fitted probability from which an event is predicted"),
  .type = GF_PARAM_NUMBER,
  .fallback = "0.5",
  .minimum = 0,
  .maximum = 1,
  .step = 0.01,
};

struct _GfRisks
{
  const GfResponse *response;
  const double *of_rows;
  double *averages; /* Behind those, if they are not the fitted values. */

  /* GfRiskGroup by rising risk: a few thousand at most, from which any groups can be made up. */
  GArray *slices;
  double n_events, n_others;
  double concordant; /* Pairs in which the event has the higher risk; a tie counts half. */
};

/* The trials that share one risk. */
typedef struct
{
  gsize next;
  double risk, events, others;
} Tie;

/* The last bit of a risk says whether the trial is an event, so that the sort carries nothing else.
 */
static inline double
mark (double risk, gboolean is_event)
{
  return gf_bits_to_double ((gf_bits_of (risk) & ~(guint64) 1) | is_event);
}

/* 1 for an event, and otherwise 0. */
static inline double
read_mark (double risk)
{
  return (int) (gf_bits_of (risk) & 1);
}

static inline gboolean
read_tie (const GfSorted *sorted, Tie *tie)
{
  gsize i = tie->next;
  double n = 0, events = 0;

  if (i == sorted->n)
    return FALSE;
  tie->risk = sorted->values[i];
  do
    {
      n += gf_sorted_get_count (sorted, i);
      events += gf_sorted_get_count (sorted, i) * read_mark (sorted->values[i]);
      i++;
    }
  while (i < sorted->n && sorted->values[i] <= tie->risk + fabs (tie->risk) * TIE + DBL_MIN);
  *tie = (Tie){ i, tie->risk, events, n - events };
  return TRUE;
}

static double
count_trials (const GfResponse *response, gsize i, gboolean event)
{
  double size = gf_response_get_size (response, i), share = gf_response_get_value (response, i);
  double count = size * (event ? share : 1 - share);

  /* A proportion times its trials need not come back whole. */
  return (fabs (count - round (count)) < 1e-9 * size ? round (count) : count)
         * gf_response_get_freq (response, i);
}

/* Each row becomes its events and its non-events. */
static GfSorted *
rank_trials (const GfResponse *response, const double *fitted, GfProgress *progress, GError **error)
{
  gsize room = 2 * response->n_rows, n = 0;
  g_autofree double *risks = gf_memory_new (double, 2 * room, error);
  double *counts;

  if (risks == NULL)
    return NULL;
  counts = risks + room;
  for (gsize i = 0; i < response->n_rows; i++)
    for (int event = 0; event < 2; event++)
      {
        risks[n] = mark (fitted[i], event);
        counts[n] = count_trials (response, i, event);
        n += counts[n] > 0;
      }
  return gf_sorted_new (risks, counts, n, progress, error);
}

static GfSorted *
rank_rows (const GfResponse *response, const double *fitted, GfProgress *progress, GError **error)
{
  g_autofree double *risks = gf_memory_new (double, response->n_rows, error);

  for (gsize i = 0; risks != NULL && i < response->n_rows; i++)
    risks[i] = mark (fitted[i], gf_response_get_value (response, i) != 0);
  return risks != NULL ? gf_sorted_new (risks, NULL, response->n_rows, progress, error) : NULL;
}

static gboolean
has_single_trials (const GfResponse *response)
{
  gsize n_whole = 0;

  if (response->sizes != NULL || response->freq != NULL)
    return FALSE;
  for (gsize i = 0; i < response->n_rows; i++)
    n_whole += gf_response_get_value (response, i) * (1 - gf_response_get_value (response, i)) <= 0;
  return n_whole == response->n_rows;
}

/* A group's own effect is estimated from its outcomes, so sorting by it would fake a misfit. These
 * are the risks over all groups. */
static double *
average_over_groups (const GfFit *fit, GfProgress *progress, GError **error)
{
  const GfSample *sample = gf_fit_get_sample (fit);
  gsize n = gf_sample_get_n_rows (sample);
  gboolean is_even = TRUE;
  g_autofree double *varying = NULL;
  const GfRandomEffects *random;
  double *risks, variance = 0;

  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    {
      is_even &= random->n_effects == 1 && random->names[0] == NULL;
      variance += random->variance;
    }
  if ((!is_even
       && !(varying = gf_fit_predict_group_variances (fit, gf_sample_get_table (sample), progress,
                                                      error)))
      || !(risks = gf_memory_new (double, 2 * n, error)))
    return NULL;
  for (gsize i = 0; i < n; i++)
    {
      /* Rounded, so that rows with the same predictors keep the same risk. */
      risks[i] =
          (double) (float) (gf_fit_get_eta (fit, GF_PART_MEAN)[i] - gf_fit_get_random_eta (fit)[i]);
      risks[n + i] = is_even ? variance : varying[gf_sample_get_row (sample, i)];
    }
  gf_quadrature_average_means (gf_fit_get_spec (fit)->link, risks + n, risks, n);
  return risks;
}

/* How many trials the first @k of @n_groups groups hold at least. */
static double
get_cut (const GfRisks *self, guint k, guint n_groups)
{
  double total = self->n_events + self->n_others;

  return k < n_groups ? 1 + floor ((total - 1) * k / n_groups) : total;
}

typedef struct
{
  guint k;
  double cut;
} Cursor;

/* The least cut beyond @passed trials, for any number of groups. @next has each number's own. */
static double
find_next_cut (const GfRisks *self, double passed, Cursor *next)
{
  double least = HUGE_VAL;

  for (guint i = 0; i <= MOST_GROUPS; i++)
    {
      guint n_groups = i > 0 ? i : FINEST_GROUPS;

      while (next[i].k < n_groups && next[i].cut <= passed)
        next[i].cut = get_cut (self, ++next[i].k, n_groups);
      least = MIN (least, next[i].cut);
    }
  return least;
}

static void
join (GfRiskGroup *self, const GfRiskGroup *higher)
{
  self->lower = self->n > 0 ? self->lower : higher->lower;
  self->upper = higher->upper;
  self->n += higher->n;
  self->observed += higher->observed;
  self->expected += higher->expected;
}

/* A slice ends wherever a group may, and wherever the ROC curve has moved on. */
static void
cut_slices (GfRisks *self, const GfSorted *sorted)
{
  Cursor next[MOST_GROUPS + 1] = { 0 };
  double events = 0, others = 0, concordant = 0, cut = find_next_cut (self, 0, next);
  double most_events = ROC_STEP / 2 * self->n_events, most_others = ROC_STEP / 2 * self->n_others;
  GfRiskGroup slice = { 0 };

  for (Tie tie = { 0 }; read_tie (sorted, &tie);)
    {
      double n = tie.events + tie.others;

      concordant += tie.events * (others + tie.others / 2);
      events += tie.events;
      others += tie.others;
      join (&slice, &(GfRiskGroup){ tie.risk, tie.risk, n, tie.events, n * tie.risk });
      if (events + others < cut && slice.observed <= most_events
          && slice.n - slice.observed <= most_others && tie.next < sorted->n)
        continue;
      /* A copy, so that the slice itself can stay in registers. */
      g_array_append_vals (self->slices, (GfRiskGroup[]){ slice }, 1);
      slice = (GfRiskGroup){ 0 };
      if (events + others >= cut)
        cut = find_next_cut (self, events + others, next);
    }
  self->concordant = concordant;
}

void
gf_risks_free (GfRisks *self)
{
  g_free (self->averages);
  g_array_unref (self->slices);
  g_free (self);
}

static GfSorted *
rank (const GfResponse *response, const double *risks, GfProgress *progress, GError **error)
{
  return (has_single_trials (response) ? rank_rows : rank_trials) (response, risks, progress,
                                                                   error);
}

GfRisks *
gf_risks_new (const GfResponse *response, const double *risks, GfProgress *progress, GError **error)
{
  g_autoptr (GfSorted) sorted = rank (response, risks, progress, error);
  double n_events = 0, n_others = 0;
  GfRisks *self;

  if (sorted == NULL)
    return NULL;
  self = g_new0 (GfRisks, 1);
  self->slices = g_array_new (FALSE, FALSE, sizeof (GfRiskGroup));
  for (gsize i = 0; i < sorted->n; i++)
    {
      n_events += gf_sorted_get_count (sorted, i) * read_mark (sorted->values[i]);
      n_others += gf_sorted_get_count (sorted, i) * (1 - read_mark (sorted->values[i]));
    }
  self->n_events = n_events;
  self->n_others = n_others;
  cut_slices (self, sorted);
  return self;
}

static gpointer
compute_risks (gpointer data, GfProgress *progress, GError **error)
{
  gboolean is_grouped = gf_fit_is (data, GF_FIT_GROUPED);
  g_autofree double *averages = is_grouped ? average_over_groups (data, progress, error) : NULL;
  const double *of_rows = is_grouped ? averages : gf_fit_get_fitted (data);
  GfRisks *self =
      of_rows != NULL ? gf_risks_new (gf_fit_get_response (data), of_rows, progress, error) : NULL;

  if (self == NULL)
    return NULL;
  self->response = gf_fit_get_response (data);
  self->of_rows = of_rows;
  self->averages = g_steal_pointer (&averages);
  return self;
}

double *
gf_risks_find_placements (const GfResponse *response, const double *risks, GfProgress *progress,
                          GError **error)
{
  gsize n = response->n_rows;
  g_autofree guint32 *order = gf_sort_order (risks, n, progress, error);
  double *placements = order != NULL ? gf_memory_new (double, 2 * n, error) : NULL;
  double totals[2] = { 0 }, passed[2] = { 0 };

  for (gsize i = 0; i < 2 * n; i++)
    totals[i % 2] += count_trials (response, i / 2, i % 2);
  for (gsize first = 0, end = 0; placements != NULL && first < n; first = end)
    {
      double tied[2] = { 0 }, most = risks[order[first]] + fabs (risks[order[first]]) * TIE;

      for (; end < n && risks[order[end]] <= most + DBL_MIN; end++)
        for (int event = 0; event < 2; event++)
          tied[event] += count_trials (response, order[end], event);
      for (gsize k = first; k < end; k++)
        {
          placements[2 * (gsize) order[k] + 1] = (passed[0] + tied[0] / 2) / totals[0];
          placements[2 * (gsize) order[k]] = 1 - (passed[1] + tied[1] / 2) / totals[1];
        }
      passed[0] += tied[0];
      passed[1] += tied[1];
    }
  return placements;
}

double
gf_risks_get_delong_error (const GfResponse *response, const double *placements,
                           const double *other)
{
  double variance = 0;

  for (int event = 0; event < 2; event++)
    {
      double n = 0, mean = 0, squares = 0;

      for (gsize i = 0; i < response->n_rows; i++)
        {
          double count = count_trials (response, i, event);
          double gap =
              placements[2 * i + event] - (other != NULL ? other[2 * i + event] : 0) - mean;

          if (count == 0)
            continue;
          n += count;
          mean += gap * count / n;
          squares += count * gap * gap * (1 - count / n);
        }
      variance += n > 1 ? squares / (n - 1) / n : (double) NAN;
    }
  return sqrt (variance);
}

gboolean
gf_fit_has_risks (const GfFit *fit)
{
  return gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL)
         && gf_fit_has (fit, GF_TRAIT_INDEPENDENT);
}

const GfRisks *
gf_fit_get_risks (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "risks", compute_risks, (gpointer) fit,
                      (GDestroyNotify) gf_risks_free, progress, error);
}

double
gf_risks_get_auc (const GfRisks *self)
{
  return self->concordant / (self->n_events * self->n_others);
}

GArray *
gf_risks_list_groups (const GfRisks *self, guint n_groups)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (GfRiskGroup));
  GfRiskGroup group = { 0 };
  double passed = 0;

  for (guint i = 0, k = 1; i < self->slices->len; i++)
    {
      double gap;

      join (&group, &g_array_index (self->slices, GfRiskGroup, i));
      passed += g_array_index (self->slices, GfRiskGroup, i).n;
      if (passed < get_cut (self, k, n_groups) && i + 1 < self->slices->len)
        continue;

      gap = group.observed - group.expected;
      group.contribution =
          gap != 0 ? gap * gap / (group.expected * (1 - group.expected / group.n)) : 0;
      g_array_append_val (groups, group);
      group = (GfRiskGroup){ 0 };
      while (k < n_groups && get_cut (self, k, n_groups) <= passed)
        k++;
    }
  return groups;
}

void
gf_risk_group_get_interval (const GfRiskGroup *self, double level, double *lower, double *upper)
{
  double z = gf_normal_quantile ((1 - level) / 2, GF_TAIL_UPPER);
  double centre = (self->observed + z * z / 2) / (self->n + z * z);
  double half =
      z * sqrt (self->observed * (1 - self->observed / self->n) + z * z / 4) / (self->n + z * z);

  *lower = fmax (centre - half, 0);
  *upper = fmin (centre + half, 1);
}

GArray *
gf_risks_list_roc (const GfRisks *self)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (GfCurvePoint));
  double events = self->n_events, others = self->n_others;
  GfCurvePoint drawn = { 1, 1 };

  g_array_append_val (points, drawn);
  for (guint i = 0; i < self->slices->len; i++)
    {
      const GfRiskGroup *slice = &g_array_index (self->slices, GfRiskGroup, i);
      GfCurvePoint point;

      events -= slice->observed;
      others -= slice->n - slice->observed;
      point = (GfCurvePoint){ others / self->n_others, events / self->n_events };
      if (drawn.x - point.x + drawn.y - point.y >= ROC_STEP || i + 1 == self->slices->len)
        {
          drawn = point;
          g_array_prepend_val (points, drawn);
        }
    }
  return points;
}

GfConfusion
gf_risks_classify (const GfRisks *self, double cutoff)
{
  GfConfusion table = { 0 };
  gboolean single = has_single_trials (self->response);

  for (gsize i = 0; i < self->response->n_rows; i++)
    {
      double below = self->of_rows[i] * (1 + TIE) < cutoff,
             y = gf_response_get_value (self->response, i);

      table.false_negatives += below * (single ? y : count_trials (self->response, i, TRUE));
      table.true_negatives += below * (single ? 1 - y : count_trials (self->response, i, FALSE));
    }
  table.true_positives = self->n_events - table.false_negatives;
  table.false_positives = self->n_others - table.true_negatives;
  return table;
}
