#include "model/categories/gf-categorical.h"

#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "model/categories/gf-category-likelihood.h"
#include "model/design/gf-design-private.h"
#include "model/kind/gf-regression.h"
#include "model/spec/gf-spec-private.h"

#include <float.h>
#include <glib/gi18n.h>

static gboolean
takes_ordinal (const GfSpec *spec)
{
  return gf_family_has (spec->family, GF_TRAIT_ORDERED);
}

static gboolean
takes_multinomial (const GfSpec *spec)
{
  return gf_family_has (spec->family, GF_TRAIT_CATEGORIES) && !takes_ordinal (spec);
}

static const char *
find_objection (const GfSpec *spec)
{
  const GfFormula *mean = spec->parts[GF_PART_MEAN], *own = spec->parts[GF_PART_THRESHOLD];

  if (!mean->intercept || (own != NULL && !own->intercept))
    return _ ("A model of several levels needs its intercept, which says how common each is.");
  if ((mean->offsets->len > 0 && !takes_ordinal (spec)) || (own != NULL && own->offsets->len > 0))
    return _ ("An offset would not say which of the levels it is for. Remove it.");
  if (spec->clauses[GF_CLAUSE_EXPECT] != NULL
      && (mean->terms->len + mean->offsets->len > 0 || spec->random->len > 0))
    return _ ("Expected shares are the same for every row, so they go with no predictors. Remove "
              "the predictors, or “expect”.");
  if (!takes_ordinal (spec) && spec->random->len > 0)
    return _ ("A multinomial model cannot have groups. If the levels have an order, use the "
              "ordinal family; or model one level against the rest.");
  return NULL;
}

static gboolean
prepare_thresholds (GfFit *fit, GfProgress *progress, GError **error)
{
  static GPtrArray none;
  static const GfFormula constant = { TRUE, &none, &none };
  const GfFormula *given = fit->spec->parts[GF_PART_THRESHOLD];
  const GfDesign *design = fit->designs[GF_PART_THRESHOLD] = gf_design_new (
      given != NULL ? given : &constant, fit->sample, fit->response->freq, progress, error);

  for (guint named = 0; design != NULL && named < gf_design_get_n_named (design); named++)
    if (gf_categorical_find_freed (fit, named) < 0)
      {
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                     _ ("“%s” is to have its own effect at each threshold, so it must be among the "
                        "predictors too. Add it to them."),
                     gf_design_get_name (design, named));
        return FALSE;
      }
  return design != NULL;
}

static gboolean
prepare (GfFit *fit, GfProgress *progress, GError **error)
{
  const char *objection = find_objection (fit->spec);
  gboolean is_ordinal = takes_ordinal (fit->spec);

  if (objection != NULL)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL, objection);
      return FALSE;
    }
  if (!(fit->designs[GF_PART_MEAN] = gf_design_new (fit->spec->parts[GF_PART_MEAN], fit->sample,
                                                    fit->response->freq, progress, error))
      || (is_ordinal && !prepare_thresholds (fit, progress, error)))
    return FALSE;
  return (fit->response->n_levels - 1)
                 * fit->designs[is_ordinal ? GF_PART_THRESHOLD : GF_PART_MEAN]->rank
             <= GF_MAX_COEFFICIENTS
         || gf_spec_refuse_size (error);
}

static GfObjective *
pose (const GfFit *fit, GfProgress *progress, GError **error)
{
  double counts[GF_MOST_LEVELS];

  gf_response_count_levels (fit->response, counts);
  for (guint k = 0; fit->response->shares == NULL && k < fit->response->n_levels; k++)
    if (counts[k] == 0)
      {
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                     /* Translators: the response, and one of its levels. */
                     _ ("No row is left where “%s” is “%s”. Merge that level with another."),
                     fit->spec->response->label, fit->response->levels[k]);
        return NULL;
      }
  return gf_category_likelihood_new (fit->spec, fit->response, fit->designs, progress, error);
}

static gboolean
describe_rows (GfFit *fit, GfObjective *rows, double *n_crossed)
{
  gsize n = fit->uniform ? 1 : fit->response->n_rows;
  GfCategoryResults results = { n, fit->random_eta, .n_crossed = n_crossed };

  if (!(results.means = gf_memory_new (double, n, rows->error)))
    return FALSE;
  fit->fitted = g_bytes_new_take (results.means, n * sizeof (double));
  return (results.eta = fit->eta[GF_PART_MEAN] = gf_memory_new (double, n, rows->error))
         && (results.chances = fit->chances =
                 gf_memory_new (double, n * fit->response->n_levels, rows->error))
         && gf_category_likelihood_describe (rows, fit->parameters, &results);
}

/* The saturated model gives each row's own level a chance of 1. */
static void
summarise (GfFit *fit)
{
  guint n_lost = fit->response->shares != NULL ? fit->n
                 : fit->response->freq != NULL ? fit->flat->len - fit->n_infinite
                                               : 0;
  guint n_coefficients = fit->blocks[GF_PART_MEAN].size + fit->blocks[GF_PART_THRESHOLD].size;

  fit->summary = (GfFitSummary){
    .n = fit->response->n,
    .n_coefficients = n_coefficients - MIN (n_lost, n_coefficients),
    .n_parameters = fit->n - n_lost,
    .log_likelihood = fit->value,
    .objective = fit->value,
    .deviance = fmax (-2 * fit->value, 0),
    .pearson = NAN,
    .dispersion = NAN,
    .own = NAN,
    .group_sd = NAN,
  };
  fit->summary.df_residual = fit->summary.n - fit->summary.n_coefficients;
}

gboolean
gf_categorical_adopt (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  if (!gf_fit_adopt_maximum (fit, objective, maximum))
    return FALSE;
  if (maximum->divergence.directions != NULL)
    fit->flags |= GF_FIT_SEPARATED;
  summarise (fit);
  gf_categorical_add_equations (fit);
  return TRUE;
}

gboolean
gf_categorical_describe (GfFit *fit, GfObjective *rows, const GfMaximum *maximum,
                         GfFinding *runaway)
{
  double n_crossed = 0;

  if (!describe_rows (fit, rows, &n_crossed))
    return FALSE;
  if (n_crossed > 0)
    fit->flags &= ~GF_FIT_CONVERGED;
  gf_categorical_add_findings (fit, maximum, n_crossed, runaway);
  return TRUE;
}

static gboolean
conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum)
{
  return gf_categorical_adopt (fit, objective, maximum)
         && gf_categorical_describe (fit, objective, maximum, NULL);
}

gboolean
gf_categorical_fill_rows (const GfFit *fit, GfRowValues which, double *out, GfProgress *progress,
                          GError **error)
{
  g_autoptr (GfObjective) rows = pose (fit, progress, error);
  GfCategoryResults results = { fit->response->n_rows, fit->random_eta };

  *(which == GF_ROWS_SCORE ? &results.score : &results.weight) = out;
  return rows != NULL && gf_category_likelihood_describe (rows, fit->parameters, &results);
}

/* The chance of the level goes through the link, so that it reads as a binomial prediction. */
void
gf_categorical_predict (const GfFit *fit, const double *const *x, const double *offsets,
                        GfPrediction *out, double *gradient)
{
  const GfCategoryScheme *scheme = gf_category_scheme_find (fit->spec->family);
  double predictors[GF_MOST_LEVELS], slopes[GF_MOST_LEVELS], chance;
  const double *parameters = fit->parameters;
  guint m = fit->response->n_levels - 1;

  for (guint a = 0; a < m; a++)
    {
      GfPart part = gf_category_scheme_get_part (scheme, a);

      predictors[a] =
          offsets[part] + gf_products_dot (x[part], parameters, fit->designs[part]->rank);
      parameters += fit->designs[part]->rank;
    }
  chance = scheme->predict (fit->spec->link, m, predictors, out->level, slopes);
  out->outcome = (GfOutcome){ out->fitted = fmax (chance, 0), 1, 0, 1 };
  out->eta = fit->spec->link->apply (CLAMP (chance, 1e-90, 1 - DBL_EPSILON));
  gf_link_get_mean (fit->spec->link, out->eta, &out->slope);
  for (guint a = 0; a < m; a++)
    {
      GfPart part = gf_category_scheme_get_part (scheme, a);

      for (guint j = 0; j < fit->designs[part]->rank; j++)
        *gradient++ = chance > 0 ? slopes[a] * x[part][j] / out->slope : (double) NAN;
    }
}

#define SHARED_MEMBERS                                                                             \
  .clauses = 1 << GF_CLAUSE_EXPECT, .prepare = prepare, .pose = pose, .conclude = conclude,        \
  .predict = gf_categorical_predict, .draw = gf_regression_draw,                                   \
  .fill_rows = gf_categorical_fill_rows

const GfKind gf_kind_ordinal = {
  .takes = takes_ordinal,
  .traits = GF_TRAIT_INDEPENDENT | GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  SHARED_MEMBERS,
};

const GfKind gf_kind_multinomial = {
  .takes = takes_multinomial,
  .traits = GF_TRAIT_INDEPENDENT | GF_TRAIT_TERMS,
  SHARED_MEMBERS,
};
