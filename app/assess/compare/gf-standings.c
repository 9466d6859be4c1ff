#include "assess/compare/gf-standings.h"

#include "assess/compare/gf-likeness.h"

#include <glib/gi18n.h>
#include <math.h>

/* Fits of one model by two routes differ by about this much, which must not pick a winner. */
#define TIE 1e-9

const GfParam gf_param_criterion = {
  .id = "criterion",
  .title = N_ ("Rank by"),
  .help = N_ ("The criterion that ranks the models"),
  .type = GF_PARAM_CHOICE,
  .fallback = "aicc",
  .choices = (const GfChoice[GF_N_CRITERIA + 1]){ { "aicc", N_ ("AICc") },
                                                  { "aic", N_ ("AIC") },
                                                  { "bic", N_ ("BIC") } },
};

static void
settle_league (GfStandings *self, guint league, double sign)
{
  double least = INFINITY, support = 0;
  guint n_members = 0, n_best = 0;

  for (guint i = league; i < self->n; i++)
    if (self->of[i].league == league)
      {
        least = fmin (least, sign * self->of[i].value);
        n_members++;
      }
  if (n_members < 2 || !isfinite (least))
    return;

  for (GfStanding *each = &self->of[league]; each < self->of + self->n; each++)
    if (each->league == league)
      {
        each->delta = sign * each->value - least;
        each->best = each->delta <= TIE * fabs (least);
        n_best += each->best;
        support += exp (-each->delta / 2);
      }
  for (GfStanding *each = &self->of[league]; each < self->of + self->n; each++)
    if (each->league == league)
      {
        /* Akaike weights (Burnham and Anderson 2002, section 2.9). */
        each->weight = exp (-each->delta / 2) / support;
        each->best &= n_best < n_members;
      }
}

void
gf_standings_settle (GfStandings *self, GfBetter better, GfRivalsFunc are_rivals,
                     gconstpointer data)
{
  for (guint i = 0; i < self->n; i++)
    {
      GfStanding *own = &self->of[i];

      *own = (GfStanding){ .value = own->value, .league = i, .delta = NAN, .weight = NAN };
      for (guint k = 0; k < i && own->league == i && !isnan (own->value); k++)
        if (self->of[k].league == k && !isnan (self->of[k].value) && are_rivals (k, i, data))
          own->league = k;
    }
  for (guint league = 0; league < self->n && better != GF_BETTER_NEITHER; league++)
    settle_league (self, league, better == GF_BETTER_LOWER ? 1 : -1);
}

typedef struct
{
  const GfMeasure *measure;
  const GfFit *const *fits;
} Contest;

static gboolean
share_measure (guint a, guint b, gconstpointer data)
{
  const Contest *contest = data;

  return gf_fits_share_basis (contest->fits[a], contest->fits[b], contest->measure->basis)
         && gf_measure_is_uncentred (contest->measure, contest->fits[a])
                == gf_measure_is_uncentred (contest->measure, contest->fits[b]);
}

gboolean
gf_standings_measure (GfStandings *self, const GfMeasure *measure, const GfFit *const *fits,
                      guint n_fits, GfProgress *progress, GError **error)
{
  g_return_val_if_fail (n_fits <= GF_MAX_MODELS, FALSE);

  self->n = n_fits;
  for (guint i = 0; i < n_fits; i++)
    if (!gf_measure_compute (measure, fits[i], &self->of[i].value, progress, error))
      return FALSE;
  gf_standings_settle (self, measure->better, share_measure, &(Contest){ measure, fits });
  for (guint i = 0; i < n_fits && !measure->charges; i++)
    for (guint k = 0; k < n_fits; k++)
      if (self->of[k].league == self->of[i].league
          && gf_fit_get_summary (fits[k])->n_parameters
                 != gf_fit_get_summary (fits[i])->n_parameters)
        self->of[i].best = FALSE;
  return TRUE;
}

gboolean
gf_standings_rank (GfStandings *self, const char *criterion, const GfFit *const *fits, guint n_fits,
                   GfProgress *progress, GError **error)
{
  const GfMeasure *measure = gf_measure_lookup (criterion);

  if (!gf_standings_measure (self, measure, fits, n_fits, progress, error))
    return FALSE;
  for (guint i = 0; i < n_fits; i++)
    if (isnan (self->of[i].value) && gf_fits_check_comparable (fits[i], fits[i]) == NULL)
      self->of[i].value = HUGE_VAL;
  gf_standings_settle (self, measure->better, share_measure, &(Contest){ measure, fits });
  return TRUE;
}

static guint
find_least_behind (const GfStandings *self, guint league, guint except)
{
  guint found = except;

  for (guint i = 0; i < self->n; i++)
    if (self->of[i].league == league && i != except
        && (found == except || self->of[i].delta < self->of[found].delta))
      found = i;
  return found;
}

guint
gf_standings_find_leader (const GfStandings *self, guint league, guint *behind)
{
  guint leader = find_least_behind (self, league, self->n);

  if (behind != NULL)
    *behind = find_least_behind (self, league, leader);
  return leader;
}

guint
gf_standings_get_members (const GfStandings *self, guint league)
{
  guint members = 0;

  for (guint i = 0; i < self->n; i++)
    if (self->of[i].league == league && !isnan (self->of[i].delta))
      members |= 1U << i;
  return members;
}
