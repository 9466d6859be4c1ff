#include "assess/compare/gf-comparison.h"

#include "assess/compare/gf-likeness.h"
#include "assess/compare/gf-span.h"
#include "assess/fit/gf-terms.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-refit.h"
#include "model/kind/gf-serial.h"
#include "model/spec/gf-spec-serial.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

/* A larger model cannot fit worse; by more than this share, its maximum was not found. */
#define SHORTFALL 1e-6

/* How the smaller model arises from the larger. */
typedef struct
{
  const GfFit *small, *large;
  gboolean vanishes[GF_N_PARTS]; /* The parts that go to the edge of their range. */
  int n_variances;               /* Of random effects, that go to 0. */
} Nest;

static gboolean
descends (const GfFamily *from, const GfFamily *to, gboolean *vanishes)
{
  if (from == NULL || from == to)
    return from == to;
  if (descends (from->without_zeros, to, vanishes))
    vanishes[GF_PART_ZERO] = TRUE;
  else if (descends (from->without_own, to, vanishes))
    vanishes[GF_PART_DISPERSION] = TRUE;
  else if (descends (from->without_shape, to, vanishes))
    vanishes[GF_PART_SHAPE] = TRUE;
  else
    return from->with_unit_own == to;
  return TRUE;
}

/* Whether @small holds all that @large does, at the same values. */
static gboolean
holds_as_much (const GfSpec *small, const GfSpec *large)
{
  const GArray *held = large->clauses[GF_CLAUSE_HOLD];

  for (guint i = 0; held != NULL && large->curve == NULL && i < held->len; i++)
    if (small->family != large->family
        || gf_spec_lookup_number (small, GF_CLAUSE_HOLD,
                                  g_array_index (held, GfNamedNumber, i).name)
               != g_array_index (held, GfNamedNumber, i).value)
      return FALSE;
  return TRUE;
}

/* Shares that are given leave room for no others. */
static gboolean
expects_as_much (const Nest *nest)
{
  const GfResponse *small = gf_fit_get_response (nest->small),
                   *large = gf_fit_get_response (nest->large);

  return large->shares == NULL
         || (small->shares != NULL && small->n_levels == large->n_levels
             && memcmp (small->shares, large->shares, large->n_levels * sizeof (double)) == 0);
}

static const char *
check_structure (Nest *nest)
{
  const GfSpec *small = gf_fit_get_spec (nest->small);
  const GfSpec *large = gf_fit_get_spec (nest->large);
  const char *reason = gf_fits_check_same_response (nest->small, nest->large);

  if (reason != NULL)
    return reason;
  if (!descends (large->family, small->family, nest->vanishes))
    return descends (small->family, large->family, nest->vanishes)
               ? _ ("Each has something that the other lacks.")
               : _ ("Neither family is a special case of the other.");
  if (small->link != large->link)
    return _ ("They use different links.");
  if (!holds_as_much (small, large) || !expects_as_much (nest)
      || (small->serial && !gf_spec_shares_serial (small, large)))
    return _ ("Each has something that the other lacks.");

  if ((nest->n_variances = gf_fit_count_added_effects (nest->large, nest->small)) < 0)
    return _ ("Each has something that the other lacks.");
  return NULL;
}

/* Flags the terms of @large that @small lacks; FALSE if that is not all that sets them apart. */
static gboolean
find_dropped_terms (const GfFormula *small, const GfFormula *large, gboolean *dropped)
{
  guint n_kept = 0;

  for (guint t = 0; t < large->terms->len; t++)
    {
      dropped[t] = TRUE;
      for (guint k = 0; k < small->terms->len; k++)
        dropped[t] &= !gf_term_contains (large->terms->pdata[t], small->terms->pdata[k])
                      || !gf_term_contains (small->terms->pdata[k], large->terms->pdata[t]);
      n_kept += !dropped[t];
    }
  for (guint i = 0; i < MIN (small->offsets->len, large->offsets->len); i++)
    if (!g_str_equal (gf_expr_get_text (small->offsets->pdata[i]),
                      gf_expr_get_text (large->offsets->pdata[i])))
      return FALSE;
  return n_kept == small->terms->len && small->intercept == large->intercept
         && small->offsets->len == large->offsets->len;
}

/* Spares the passes over the rows in the commonest case. How an interaction is coded depends on
 * the other terms, so that is left to the columns. */
static gboolean
is_plain_subset (const Nest *nest, GfPart part)
{
  const GfFormula *small = gf_fit_get_spec (nest->small)->parts[part];
  const GfFormula *large = gf_fit_get_spec (nest->large)->parts[part];
  g_autofree gboolean *dropped = NULL;

  if (small == NULL || large == NULL || !large->intercept)
    return FALSE;
  for (guint t = 0; t < small->terms->len; t++)
    if (((const GfTerm *) small->terms->pdata[t])->variables->len > 1)
      return FALSE;
  dropped = g_new (gboolean, large->terms->len + 1);
  return find_dropped_terms (small, large, dropped);
}

static gboolean
check_nesting (Nest *nest, const char **reason, GfProgress *progress, GError **error)
{
  gboolean contains = TRUE;

  *reason = check_structure (nest);
  for (int part = 0; part < GF_N_PARTS && *reason == NULL; part++)
    {
      if (!nest->vanishes[part] && !is_plain_subset (nest, part)
          && (gf_fit_get_design (nest->small, part) || gf_fit_get_design (nest->large, part))
          && (part != GF_PART_DISPERSION || gf_fit_get_spec (nest->small)->family->own_id != NULL)
          && !gf_fit_spans (nest->large, nest->small, part, &contains, progress, error))
        return FALSE;
      if (!contains)
        *reason = _ ("Each has something that the other lacks.");
    }
  return TRUE;
}

/* The slopes of a part that has vanished mean nothing, and no chi-square holds (Davies 1977). */
static gboolean
leaves_unidentified (const Nest *nest)
{
  for (int part = 0; part < GF_N_PARTS; part++)
    {
      const GfDesign *design = gf_fit_get_design (nest->large, part);

      if (nest->vanishes[part] && design != NULL
          && (gf_design_get_rank (design) > 1 || !gf_design_spans_constant (design)))
        return TRUE;
    }
  return FALSE;
}

static GfTestResult
withhold (double statistic, double df, const char *reason)
{
  GfTestResult result = gf_test_result_withheld (reason);

  result.statistic = statistic;
  result.df = df;
  return result;
}

static GfTestResult
test_likelihood_ratio (const Nest *nest, double small, double df)
{
  double large = gf_fit_get_summary (nest->large)->objective;
  double statistic = fmax (2 * (large - small), 0);
  int n_edges = nest->vanishes[GF_PART_SHAPE] + nest->vanishes[GF_PART_ZERO]
                + nest->vanishes[GF_PART_DISPERSION] + nest->n_variances;
  GfTestResult result;

  if (!(small - large <= SHORTFALL * (1 + fabs (large))))
    return withhold (NAN, df,
                     _ ("The larger model fits worse than the smaller, so its best fit was not "
                        "found."));
  if (leaves_unidentified (nest))
    return withhold (statistic, df,
                     _ ("The larger model has predictors for a part that the smaller lacks "
                        "altogether, so no chi-square distribution applies. Use AIC or BIC, or "
                        "test against a model in which that part is constant."));
  /* A correlation over uneven steps cannot be negative. */
  n_edges += !gf_fit_get_spec (nest->small)->serial && gf_fit_get_spec (nest->large)->serial
             && !gf_fit_get_serial (nest->large)->series->is_whole;
  if (n_edges == 0)
    return gf_test_result_chi_square (statistic, df);

  /* Exact for one edge (Self and Liang 1987), and an upper bound for more (Kodde and Palm 1986). */
  result = gf_test_result_mixture (statistic, df);

  /* The mixture jumps at 0, and rounding alone must not decide which side of the jump is taken. */
  result.p = gf_test_result_mixture (fmax (statistic, DBL_MIN), df).p;
  result.reason = n_edges == 1
                      ? _ ("The smaller model sits at the edge of what the larger allows, so p "
                           "comes from a mixture of chi-square distributions. With one degree of "
                           "freedom, that halves it.")
                      : _ ("The smaller model sits at more than one edge of what the larger "
                           "allows. This p is an upper bound: the true one is no larger.");
  return result;
}

/* Two models' own penalties depend on the predictors' units and cannot be subtracted, so the
 * larger is fitted again with the extra terms held at 0 (Heinze and Schemper 2002). */
static gboolean
test_penalised (GfComparison *self, const Nest *nest, double df, GfProgress *progress,
                GError **error)
{
  const GfFormula *large = gf_fit_get_spec (nest->large)->parts[GF_PART_MEAN];
  g_autofree gboolean *dropped = g_new (gboolean, large->terms->len + 1);
  GfReduction reduction = { .dropped = dropped, .objective = NAN };

  if (find_dropped_terms (gf_fit_get_spec (nest->small)->parts[GF_PART_MEAN], large, dropped)
      && !gf_fit_reduce (nest->large, &reduction, 1, progress, error))
    return FALSE;
  if (isnan (reduction.objective))
    self->untested = _ ("Firth’s test needs the smaller model to be the larger with some terms "
                        "left out.");
  else
    {
      self->has_lrt = TRUE;
      self->lrt = test_likelihood_ratio (nest, reduction.objective, df);
      self->lrt.reason = self->lrt.reason != NULL ? self->lrt.reason
                                                  : _ ("This test uses the penalised likelihood.");
    }
  return TRUE;
}

/* Where rows are dependent and the models differ only in the terms of the mean. */
static gboolean
allow_for_groups (GfComparison *self, const Nest *nest, double df, GfProgress *progress,
                  GError **error)
{
  const GfDesign *small = gf_fit_get_design (nest->small, GF_PART_MEAN);
  const GfDesign *large = gf_fit_get_design (nest->large, GF_PART_MEAN);
  GfInference inference;
  GfWald wald;

  if (gf_design_get_rank (large) <= gf_design_get_rank (small)
      || gf_fit_get_spec (nest->small)->parts[GF_PART_MEAN]->offsets->len
             != gf_fit_get_spec (nest->large)->parts[GF_PART_MEAN]->offsets->len)
    return TRUE;
  if (!gf_inference_init (&inference, nest->large, NULL, progress, error)
      || !gf_inference_test_beyond (&inference, small, &wald, progress, error))
    return FALSE;
  if (wald.df != df)
    return TRUE;
  self->has_f =
      gf_fit_is (nest->large, GF_FIT_RESTRICTED | GF_FIT_SAMPLED) && isfinite (wald.statistic);
  *(self->has_f ? &self->f : &self->lrt) = gf_fit_correct_test (nest->large, wald, self->lrt);
  return TRUE;
}

static gboolean
run_tests (GfComparison *self, const Nest *nest, GfProgress *progress, GError **error)
{
  const GfFitSummary *small = gf_fit_get_summary (nest->small);
  const GfFitSummary *large = gf_fit_get_summary (nest->large);
  const GfFamily *family = gf_fit_get_spec (nest->large)->family;
  double df = (double) large->n_parameters - small->n_parameters;

  if (df <= 0)
    self->untested =
        _ ("They are the same model written in two ways, so there is nothing to test.");
  else if (!gf_fit_is (nest->small, GF_FIT_CONVERGED) || !gf_fit_is (nest->large, GF_FIT_CONVERGED))
    self->untested = _ ("A fit that did not converge cannot be tested.");
  else if (gf_fit_is (nest->large, GF_FIT_PERFECT))
    self->untested = _ ("The larger model fits perfectly, which leaves no error to test against.");
  if (self->untested != NULL)
    return TRUE;
  if (gf_family_has (family, GF_TRAIT_PENALISED))
    return test_penalised (self, nest, df, progress, error);

  if (gf_fit_is (nest->large, GF_FIT_SAMPLED))
    {
      if (!allow_for_groups (self, nest, df, progress, error))
        return FALSE;
      self->untested = self->has_f ? NULL
                                   : _ ("With survey weights, models can be tested only if they "
                                        "differ just in the terms of the mean.");
      return TRUE;
    }

  self->has_lrt = gf_family_has (family, GF_TRAIT_LIKELIHOOD);
  if (self->has_lrt)
    self->lrt = test_likelihood_ratio (nest, small->objective, df);

  if (self->has_lrt && !gf_fit_has (nest->large, GF_TRAIT_INDEPENDENT))
    return allow_for_groups (self, nest, df, progress, error);

  self->has_f = gf_fit_is (nest->small, GF_FIT_SCALED) && gf_fit_is (nest->large, GF_FIT_SCALED);
  self->f_is_exact = self->has_f && gf_fit_is (nest->large, GF_FIT_LINEAR);
  if (self->has_f)
    self->f =
        gf_test_result_f (fmax (small->deviance - large->deviance, 0) / df / large->dispersion, df,
                          large->df_residual);
  return TRUE;
}

gboolean
gf_comparison_init (GfComparison *self, const GfFit *first, const GfFit *second,
                    GfProgress *progress, GError **error)
{
  gboolean swap =
      gf_fit_get_summary (second)->n_parameters < gf_fit_get_summary (first)->n_parameters;
  Nest nest = { .small = swap ? second : first, .large = swap ? first : second };

  *self = (GfComparison){ .incomparable = gf_fits_check_comparable (first, second),
                          .second_is_smaller = swap };
  return check_nesting (&nest, &self->not_nested, progress, error)
         && (self->not_nested != NULL || run_tests (self, &nest, progress, error));
}

const GfTestResult *
gf_comparison_get_test (const GfComparison *self)
{
  if (self->has_f && !isnan (self->f.p))
    return &self->f;
  return self->has_lrt && !isnan (self->lrt.p) ? &self->lrt : NULL;
}
