#include "assess/fit/gf-risks.h"

#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "model/fit/gf-dependence.h"
#include "model/random/gf-marginal.h"

#include <glib/gi18n.h>
#include <math.h>

/* Risks this close, relatively, differ by rounding alone. */
#define TIE 1e-12
#define ROC_STEP 0.002

const GfParam gf_param_groups = {
  .id = "groups",
  .title = N_ ("Groups"),
  .help = N_ ("The number of risk groups in the Hosmer-Lemeshow test"),
  .type = GF_PARAM_INTEGER,
  .fallback = "10",
  .minimum = 3,
  .maximum = 100,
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
  GfSorted *sorted; /* Events are marked. */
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
  guint64 bits;

  memcpy (&bits, &risk, sizeof bits);
  bits = (bits & ~(guint64) 1) | is_event;
  memcpy (&risk, &bits, sizeof bits);
  return risk;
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
      events +=
          gf_sorted_get_count (sorted, i) * (sorted->values[i] == mark (sorted->values[i], TRUE));
      i++;
    }
  while (i < sorted->n && sorted->values[i] <= tie->risk * (1 + TIE) + DBL_MIN);
  *tie = (Tie){ i, tie->risk, events, n - events };
  return TRUE;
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
        double size = gf_response_get_size (response, i);
        double count = size
                       * (event ? gf_response_get_value (response, i)
                                : 1 - gf_response_get_value (response, i));

        /* A proportion times its trials need not come back whole. */
        if (fabs (count - round (count)) < 1e-9 * size)
          count = round (count);
        risks[n] = mark (fitted[i], event);
        counts[n] = count * gf_response_get_freq (response, i);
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
      risks[i] = (float) (gf_fit_get_eta (fit, GF_PART_MEAN)[i] - gf_fit_get_random_eta (fit)[i]);
      risks[n + i] = is_even ? variance : varying[gf_sample_get_row (sample, i)];
    }
  gf_quadrature_average_means (gf_fit_get_spec (fit)->link, risks + n, risks, n);
  return risks;
}

static gpointer
compute_risks (gpointer data, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (data);
  const double *fitted = gf_fit_get_fitted (data);
  g_autofree double *averages = NULL;
  GfRisks risks = { 0 };

  if (gf_fit_is (data, GF_FIT_GROUPED)
      && !(fitted = averages = average_over_groups (data, progress, error)))
    return NULL;
  if (has_single_trials (response))
    risks.sorted = rank_rows (response, fitted, progress, error);
  else
    risks.sorted = rank_trials (response, fitted, progress, error);
  if (risks.sorted == NULL)
    return NULL;

  for (Tie tie = { 0 }; read_tie (risks.sorted, &tie);)
    {
      risks.concordant += tie.events * (risks.n_others + tie.others / 2);
      risks.n_events += tie.events;
      risks.n_others += tie.others;
    }
  return g_memdup2 (&risks, sizeof risks);
}

static void
free_risks (gpointer data)
{
  GfRisks *self = data;

  gf_sorted_free (self->sorted);
  g_free (self);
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
  return gf_memo_get (gf_fit_get_memo (fit), "risks", compute_risks, (gpointer) fit, free_risks,
                      progress, error);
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
  double total = self->n_events + self->n_others, passed = 0;
  double cut = 1 + floor ((total - 1) / n_groups);
  GfRiskGroup group = { 0 };
  guint k = 1;

  for (Tie tie = { 0 }; read_tie (self->sorted, &tie);)
    {
      double n = tie.events + tie.others, gap;

      if (group.n == 0)
        group.lower = tie.risk;
      group.n += n;
      group.observed += tie.events;
      group.expected += n * tie.risk;
      passed += n;
      if (passed < cut && tie.next < self->sorted->n)
        continue;

      gap = group.observed - group.expected;
      group.upper = tie.risk;
      group.contribution =
          gap != 0 ? gap * gap / (group.expected * (1 - group.expected / group.n)) : 0;
      g_array_append_val (groups, group);
      group = (GfRiskGroup){ 0 };
      while (cut <= passed && k <= n_groups)
        cut = ++k < n_groups ? 1 + floor ((total - 1) * k / n_groups) : total;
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
  for (Tie tie = { 0 }; read_tie (self->sorted, &tie);)
    {
      events -= tie.events;
      others -= tie.others;
      GfCurvePoint point = { others / self->n_others, events / self->n_events };

      if (drawn.x - point.x + drawn.y - point.y >= ROC_STEP || tie.next == self->sorted->n)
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

  for (Tie tie = { 0 }; read_tie (self->sorted, &tie) && tie.risk * (1 + TIE) < cutoff;)
    {
      table.false_negatives += tie.events;
      table.true_negatives += tie.others;
    }
  table.true_positives = self->n_events - table.false_negatives;
  table.false_positives = self->n_others - table.true_negatives;
  return table;
}
