#include "model/fit/gf-suggest.h"

#include "model/family/gf-kernel.h"
#include "model/fit/gf-fit.h"
#include "model/response/gf-response-private.h"
#include "model/spec/gf-spec-edit.h"

#include <math.h>

#define SMALL_MEAN 30
#define MOST_POINTS 7
#define ROWS_FOR_A_POINT 10
#define CLEAR_OVERDISPERSION 1.2

static GfSpec *
copy_with_family (const GfSpec *spec, const GfFamily *family)
{
  GfSpec *copy = gf_spec_copy (spec);

  gf_spec_set_family (copy, family);
  if (copy->curve == NULL)
    gf_spec_set_link (copy, family->links[0]);
  return copy;
}

static GfResponse *
try_family (const GfSpec *spec, const GfFamily *family, const GfSample *sample,
            GfProgress *progress)
{
  g_autoptr (GfSpec) copy = copy_with_family (spec, family);

  return gf_spec_check (copy, NULL) ? gf_response_new (copy, sample, progress, NULL) : NULL;
}

/* Grams, ages, prices and ratings are whole numbers too. Counts of events reach down to 0 or 1,
 * are small, lean to the right, and vary about as much as their mean or more. */
static gboolean
looks_like_counts (const GfResponse *response)
{
  double least = HUGE_VAL, mean = 0, variance = 0, third = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      least = MIN (least, response->y[i]);
      mean += response->y[i] * (response->freq != NULL ? response->freq[i] : 1) / response->n;
    }
  for (gsize i = 0; i < response->n_rows; i++)
    {
      double gap = response->y[i] - mean,
             share = (response->freq != NULL ? response->freq[i] : 1) / response->n;

      variance += share * gap * gap;
      third += share * gap * gap * gap;
    }
  return least <= 1 && mean <= SMALL_MEAN && variance >= 0.7 * mean
         && third > 0.1 * pow (variance, 1.5);
}

static gboolean
is_overdispersed (const GfSpec *spec, GfSample *sample, GfProgress *progress)
{
  g_autoptr (GfSpec) copy = copy_with_family (spec, &gf_family_poisson);
  g_autoptr (GfFit) fit = gf_fit_new (copy, sample, progress, NULL);
  const GfFitSummary *summary = fit != NULL ? gf_fit_get_summary (fit) : NULL;

  return summary != NULL && summary->dispersion > CLEAR_OVERDISPERSION
         && gf_chi_square_tail (summary->pearson, summary->df_residual, GF_TAIL_UPPER) < 0.01;
}

/* Times that are still running are Weibull, and other positive bounds log-normal. */
static const GfFamily *
suggest_for_bounds (const GfSpec *spec, const GfSample *sample, GfProgress *progress)
{
  const GfFamily *family = spec->event != NULL ? &gf_family_weibull : &gf_family_lognormal;
  g_autoptr (GfResponse) response = gf_expr_get_column (spec->response->expr) != NULL
                                        ? try_family (spec, family, sample, progress)
                                        : NULL;

  return response != NULL ? family : &gf_family_gaussian;
}

/* A rating scale runs from 1 to a few points, and each of them is used. */
static gboolean
looks_like_ratings (const GfSpec *spec, const GfResponse *response)
{
  const GfFormula *mean = spec->parts[GF_PART_MEAN];
  gboolean seen[MOST_POINTS + 1] = { FALSE };
  guint n_seen = 0, top = 0;

  if (spec->curve != NULL || spec->parts[GF_PART_DISPERSION] != NULL || !mean->intercept)
    return FALSE;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      guint point = (guint) fmin (response->y[i], MOST_POINTS + 1);

      if (point < 1 || point > MOST_POINTS)
        return FALSE;
      n_seen += !seen[point];
      seen[point] = TRUE;
      top = MAX (top, point);
    }
  return n_seen == top && top >= 3 && response->n >= ROWS_FOR_A_POINT * top;
}

/* For what only a model of levels takes, or for more than two labels; else NULL. */
static const GfFamily *
suggest_for_levels (const GfSpec *spec, const GfColumn *column, const GfSample *sample,
                    GfProgress *progress)
{
  g_autoptr (GfResponse) levels = NULL;

  if (spec->parts[GF_PART_THRESHOLD] != NULL)
    return &gf_family_ordinal;
  if (spec->clauses[GF_CLAUSE_EXPECT] != NULL)
    return &gf_family_multinomial;
  if (column == NULL || gf_column_get_type (column) != GF_COLUMN_CATEGORY
      || gf_column_get_n_levels (column) <= 2
      || !(levels = try_family (spec, &gf_family_multinomial, sample, progress))
      || levels->n_levels == 2)
    return NULL;
  return gf_column_is_ordered (column) ? &gf_family_ordinal : &gf_family_multinomial;
}

const GfFamily *
gf_suggest_family (GfSpec *spec, GfSample *sample, GfProgress *progress)
{
  const char *name = gf_expr_get_column (spec->response->expr);
  const GfColumn *column =
      name != NULL ? gf_table_lookup (gf_sample_get_table (sample), name) : NULL;
  g_autoptr (GfResponse) events = NULL, counts = NULL, ratings = NULL;
  const GfFamily *of_levels;

  if (gf_response_may_have_bounds (spec, sample))
    return suggest_for_bounds (spec, sample, progress);
  if ((of_levels = suggest_for_levels (spec, column, sample, progress)) != NULL)
    return of_levels;
  if (spec->trials != NULL || spec->failures != NULL
      || (column != NULL && gf_column_get_type (column) == GF_COLUMN_CATEGORY))
    return &gf_family_binomial;
  if ((events = try_family (spec, &gf_family_binomial, sample, progress)) != NULL)
    return &gf_family_binomial;

  counts = column != NULL ? try_family (spec, &gf_family_poisson, sample, progress) : NULL;
  if (counts != NULL && spec->parts[GF_PART_MEAN]->offsets->len == 0
      && looks_like_ratings (spec, counts)
      && (ratings = try_family (spec, &gf_family_ordinal, sample, progress)) != NULL)
    return &gf_family_ordinal;
  if (counts == NULL
      || (spec->parts[GF_PART_MEAN]->offsets->len == 0 && !looks_like_counts (counts)))
    return &gf_family_gaussian;
  if (spec->sampling != NULL || !is_overdispersed (spec, sample, progress))
    return &gf_family_poisson;
  return spec->curve == NULL ? &gf_family_negbin : &gf_family_quasipoisson;
}
