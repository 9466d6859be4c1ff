#include "assess/diagnostics/gf-remedy-limits-private.h"

#include "assess/diagnostics/gf-covariates.h"
#include "assess/gf-thresholds.h"
#include "model/spec/gf-random-term.h"
#include "model/spec/gf-spec-edit.h"

#include <math.h>

#define FEW_EXTRAS 4 /* Parameters beyond the plain terms, which any sample may have. */
#define TERMS_IN_A_REFINEMENT 2

gboolean
gf_spec_is_transformed (const GfSpec *spec)
{
  return gf_expr_get_column (spec->response->expr) == NULL
         && !gf_family_has (spec->family, GF_TRAIT_BINOMIAL);
}

static guint
get_degree (const GfVariable *variable)
{
  return variable->kind == GF_VARIABLE_POLY || variable->kind == GF_VARIABLE_SPLINE
             ? variable->degree
             : 1;
}

static guint
count_terms (const GfSpec *spec, GfPart part)
{
  return spec->parts[part] != NULL ? spec->parts[part]->terms->len : 0;
}

/* The bends and interactions of the mean. */
static guint
count_added_terms (const GfSpec *spec)
{
  guint n = 0;

  for (guint t = 0; t < count_terms (spec, GF_PART_MEAN); t++)
    {
      const GPtrArray *variables =
          ((GfTerm *) spec->parts[GF_PART_MEAN]->terms->pdata[t])->variables;

      n += variables->len > 1 || get_degree (variables->pdata[0]) > 1;
    }
  return n;
}

guint
gf_spec_count_dependence (const GfSpec *spec)
{
  guint n = spec->serial + (spec->series != NULL && spec->random->len == 0);

  for (guint k = 0; k < spec->random->len; k++)
    n += 1 + ((GfRandomTerm *) spec->random->pdata[k])->effects->terms->len;
  return n;
}

guint
gf_spec_count_refinements (const GfSpec *spec)
{
  const GfFamily *family = spec->family;
  guint n_added = count_added_terms (spec);
  guint n = gf_spec_is_transformed (spec) + gf_spec_count_dependence (spec)
            + count_terms (spec, GF_PART_THRESHOLD);

  n += (family->own_id != NULL && !gf_family_has (family, GF_TRAIT_NORMAL))
       || !gf_family_has (family, GF_TRAIT_LIKELIHOOD);
  n += gf_family_has (family, GF_TRAIT_ZERO_INFLATED);
  n += spec->link != family->links[0] && spec->curve == NULL;
  n += count_terms (spec, GF_PART_DISPERSION) > 0;
  n += gf_family_has (family, GF_TRAIT_ORDERED);
  return n + (n_added > 0) + n_added / TERMS_IN_A_REFINEMENT;
}

double
gf_spec_get_small_share (const GfSpec *spec)
{
  guint n = gf_spec_count_refinements (spec) + (count_added_terms (spec) > TERMS_IN_A_REFINEMENT);

  return GF_SMALL_SHARE * n * (n + 1) / 2;
}

static gboolean
is_plain_term (const GfTerm *term, const GfTable *table)
{
  guint df = 1, n_numbers = 0;

  for (guint v = 0; v < term->variables->len; v++)
    {
      const GfVariable *variable = term->variables->pdata[v];
      const char *name = gf_expr_get_column (variable->expr);
      const GfColumn *column = name != NULL ? gf_table_lookup (table, name) : NULL;

      df *= get_degree (variable);
      n_numbers += variable->kind != GF_VARIABLE_FACTOR
                   && (column == NULL
                       || (gf_column_get_codes (column) == NULL
                           && gf_column_get_summary (column)->n_distinct > 2));
    }

  /* Curves that differ between groups can be drawn, but a bent surface hardly can. */
  return df <= (term->variables->len == 1 ? GF_MOST_SPLINE_DF
                : n_numbers == 1          ? GF_MOST_CROSSED_DF
                                          : 2);
}

gboolean
gf_remedy_is_plain (const GfSpec *remedy, const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GPtrArray *terms = remedy->parts[GF_PART_MEAN]->terms;
  guint n = gf_spec_count_refinements (spec);

  for (guint t = 0; t < terms->len; t++)
    if (!is_plain_term (terms->pdata[t], gf_sample_get_table (gf_fit_get_sample (fit)))
        && gf_formula_find_term (spec->parts[GF_PART_MEAN], terms->pdata[t]) < 0)
      return FALSE;

  /* The last that is allowed must count, or it would not be the last. */
  if (n + 1 == GF_MOST_REFINEMENTS && gf_spec_count_refinements (remedy) <= n)
    return FALSE;
  return n < GF_MOST_REFINEMENTS
         && count_added_terms (remedy) <= MAX (count_added_terms (spec), GF_MOST_ADDED_TERMS);
}

static guint
count_aliased (const GfFit *fit)
{
  guint n = 0;

  for (GfPart part = 0; part < GF_N_PARTS; part++)
    {
      const GfDesign *design = gf_fit_get_design (fit, part);

      n += design != NULL ? gf_design_get_n_named (design) - gf_design_get_rank (design) : 0;
    }
  return n;
}

gboolean
gf_remedy_is_broken (const GfFit *remedy, const GfFit *fit)
{
  const GfFamily *family = gf_fit_get_spec (remedy)->family;

  for (guint k = 0; k < gf_fit_get_findings (remedy)->len; k++)
    {
      const GfFinding *finding = gf_fit_get_findings (remedy)->pdata[k];

      if (finding->severity == GF_SEVERITY_PROBLEM
          && gf_findings_find (gf_fit_get_findings (fit), finding->code) == NULL)
        return TRUE;
    }
  return !gf_fit_is (remedy, GF_FIT_CONVERGED) || gf_fit_is (remedy, GF_FIT_PERFECT)
         || (gf_fit_is (remedy, GF_FIT_SEPARATED) && !gf_fit_is (fit, GF_FIT_SEPARATED))
         || (count_aliased (remedy) > count_aliased (fit))
         || (family != gf_fit_get_spec (fit)->family && family->without_shape != NULL
             && gf_fit_get_shape (remedy, 0) < GF_FEWEST_TAIL_DF);
}

/* The coefficients of the mean beyond one for each number and for each level of a category, and
 * those of the other parts beyond their intercepts. */
static double
count_extras (const GfFit *fit)
{
  g_autoptr (GPtrArray) predictors = gf_covariates_list (gf_fit_get_spec (fit));
  const GfDesign *mean = gf_fit_get_design (fit, GF_PART_MEAN);
  double n = gf_design_get_rank (mean) - 1.0;

  for (guint k = 0; k < predictors->len; k++)
    {
      const char *const *levels = gf_design_get_levels (mean, predictors->pdata[k]);

      n -= levels != NULL ? g_strv_length ((GStrv) levels) - 1 : 1;
    }
  n = MAX (n, 0);
  for (GfPart part = GF_PART_MEAN + 1; part < GF_N_WRITTEN_PARTS; part++)
    if (gf_fit_get_design (fit, part) != NULL)
      n += gf_design_get_rank (gf_fit_get_design (fit, part)) - 1.0;
  return n;
}

gboolean
gf_remedy_overfits (const GfFit *remedy, const GfFit *fit)
{
  const GfFitSummary *before = gf_fit_get_summary (fit);
  double added = (double) gf_fit_get_summary (remedy)->n_parameters - before->n_parameters;

  /* Groups and families are worth their one parameter in any model. */
  if (added <= 0 || (added <= 2 && count_extras (remedy) <= count_extras (fit)))
    return FALSE;
  return count_extras (fit) + added > MAX (FEW_EXTRAS, before->n / GF_ROWS_FOR_AN_EXTRA);
}

gboolean
gf_family_is_at_end (const GfFamily *family, double y)
{
  return y == 0 || (y == 1 && family->group == GF_GROUP_SHARES);
}

/* A density changes with the units and a chance does not. To compare with a family that gives the
 * ends of its range a chance, this fit is given its chance of reaching them: here is what it gains.
 */
static double
score_ends (const GfFit *fit, const GfFamily *other)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfResponse *response = gf_fit_get_response (fit);
  double gain = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    if (gf_family_is_at_end (other, response->y[i]))
      {
        GfOutcome outcome = gf_fit_get_outcome (fit, i);
        double y = response->y[i];

        gain += gf_response_get_freq (response, i)
                * (log (family->tail (y, &outcome, y == 0 ? GF_TAIL_LOWER : GF_TAIL_UPPER))
                   - family->log_density (y, &outcome));
      }
  return gain;
}

/* The same to compare with a family of whole numbers: each is given the stretch that rounds to it.
 */
static double
score_rounded (const GfFit *fit)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfResponse *response = gf_fit_get_response (fit);
  double total = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      GfOutcome outcome = gf_fit_get_outcome (fit, i);
      double y = response->y[i];

      total += gf_response_get_freq (response, i)
               * gf_family_get_log_likelihood (family, &(GfObservation){ y, y - 0.5, y + 0.5 },
                                               &outcome);
    }
  return total;
}

static gboolean
gains_trait (const GfFit *remedy, const GfFit *fit, GfTrait trait)
{
  return gf_fit_has (remedy, trait) && !gf_fit_has (fit, trait);
}

double
gf_remedy_measure_rise (const GfFit *remedy, const GfFit *fit)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfFitSummary *before = gf_fit_get_summary (fit);
  const GfFitSummary *after = gf_fit_get_summary (remedy);

  if (gf_fit_is (remedy, GF_FIT_PERFECT))
    return after->df_residual > 0 ? -after->n * log (1e-12) : (double) NAN;
  if (!gf_family_has (family, GF_TRAIT_LIKELIHOOD))
    return family == gf_fit_get_spec (remedy)->family
               ? before->n * log (before->deviance / after->deviance)
               : (double) NAN;
  if (gains_trait (remedy, fit, GF_TRAIT_ATOMS))
    return 2
           * (after->objective - before->objective
              - score_ends (fit, gf_fit_get_spec (remedy)->family));

  /* With dependent rows, the density of a whole number stands in for its chance. */
  if (gains_trait (remedy, fit, GF_TRAIT_DISCRETE) && gf_fit_has (fit, GF_TRAIT_INDEPENDENT))
    return 2 * (after->log_likelihood - score_rounded (fit));
  return 2 * (after->log_likelihood - before->log_likelihood);
}

double
gf_remedy_measure_aic_drop (const GfFit *remedy, const GfFit *fit)
{
  const GfFitSummary *before = gf_fit_get_summary (fit);
  const GfFitSummary *after = gf_fit_get_summary (remedy);
  GfTrait changed =
      gf_fit_get_spec (remedy)->family->traits ^ gf_fit_get_spec (fit)->family->traits;

  if ((changed & (GF_TRAIT_ATOMS | GF_TRAIT_DISCRETE)) != 0 || gf_fit_has (fit, GF_TRAIT_PENALISED))
    return NAN;
  return 2 * (after->log_likelihood - before->log_likelihood)
         - 2 * ((double) after->n_parameters - before->n_parameters);
}
