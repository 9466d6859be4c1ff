/* Does the mean bend along a predictor? Each is tested with a square, and with natural splines of
 * three and six degrees of freedom for bends that are no parabola. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-covariates.h"
#include "assess/diagnostics/gf-score-test-private.h"
#include "base/gf-format.h"
#include "base/gf-subsample.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#define N_KNOTS 7
#define WIDTH (N_KNOTS - 1)
#define ROWS_FOR_KNOTS 2000
#define MOST_FLAWS 4
#define FEW_PREDICTORS 3
#define MOST_CURVES 4       /* One for each level of a category. */
#define FEWEST_FOR_CURVES 5 /* Distinct values. */
#define MOST_ROWS_FOR_CURVES 2000

typedef struct
{
  guint first, count; /* Columns of the score test. */
  double share;       /* Of the false alarms; the tests overlap, so these may pass 1 in all. */
} Shape;

static const Shape shapes[] = { { 0, 1, 0.55 }, { 1, 2, 0.3 }, { 1, 5, 0.3 } };

/* The least value, the sextiles and the greatest. */
static void
place_knots (const GfCheckedFit *subject, const double *x, double *knots)
{
  GfSubsample part = gf_subsample_of (subject->n_rows, ROWS_FOR_KNOTS, 0);
  gsize n = part.n;
  g_autofree double *values = g_new (double, 2 * n);
  double *freq = values + n, total = 0, passed = 0;

  for (gsize k = 0; k < n; k++)
    {
      values[k] = x[gf_subsample_get (&part, k)];
      total += freq[k] = gf_checked_fit_get_freq (subject, gf_subsample_get (&part, k));
    }
  gsl_sort2 (values, 1, freq, 1, n);
  for (gsize k = 0, i = 0; k < N_KNOTS; k++)
    {
      while (i + 1 < n && passed + freq[i] <= total * k / (N_KNOTS - 1))
        passed += freq[i++];
      knots[k] = values[i];
    }
}

static inline double
cube_beyond (double x, double knot)
{
  double excess = 0.5 * (x - knot + fabs (x - knot));

  return excess * excess * excess;
}

/* Takes out the straight line in @x, which is most of a spline column and is in the model already.
 */
static void
remove_line (const GfCheckedFit *subject, const double *x, double *column)
{
  gsize n = subject->n_rows;
  double total = 0, centre, mean, slope;

  for (gsize i = 0; i < n; i++)
    total += subject->weight[i];
  centre = gf_sum_products (x, subject->weight, NULL, n) / total;
  mean = gf_sum_products (column, subject->weight, NULL, n) / total;
  slope = (gf_sum_products (x, column, subject->weight, n) - total * centre * mean)
          / (gf_sum_products (x, x, subject->weight, n) - total * centre * centre);
  for (gsize i = 0; i < n; i++)
    column[i] -= mean + slope * (x[i] - centre);
}

/* The square, then the truncated-power basis of the natural spline (Hastie, Tibshirani and
 * Friedman, 5.4), whose first two columns have knots at the tertiles alone. */
static void
fill_bends (const GfCheckedFit *subject, const GfScaledPredictor *predictor, double *columns)
{
  static const guint order[WIDTH - 1] = { 0, 2, 1, 3, 5 };
  gsize n = subject->n_rows;
  double *x = columns;
  double knots[N_KNOTS];
  double last, base;

  gf_scaled_predictor_fill (predictor, subject, 0, x);
  place_knots (subject, x, knots);
  last = knots[N_KNOTS - 1];
  base = knots[4] < last ? 1 / (last - knots[4]) : 0;
  for (guint j = 1; j < WIDTH; j++)
    {
      double knot = knots[order[j - 1]];
      double own = knot < last ? 1 / (last - knot) : 0;

      for (gsize i = 0; i < n; i++)
        columns[j * n + i] = own * cube_beyond (x[i], knot) - base * cube_beyond (x[i], knots[4])
                             - (own - base) * cube_beyond (x[i], last);
      if (subject->costly)
        remove_line (subject, x, columns + j * n);
    }
  for (gsize i = 0; i < n; i++)
    x[i] *= x[i];
}

static gboolean
can_bend (const GfScaledPredictor *predictor)
{
  return gf_scaled_predictor_is_number (predictor) && predictor->width > 0
         && predictor->n_values > 2;
}

/* A new form is for the mean alone, so the spread's model is put back. */
static GfSpec *
restore_spread (GfSpec *spec, const GfSpec *own)
{
  g_autoptr (GfSpec) spare = gf_spec_copy (own);
  GfFormula *changed = spec->parts[GF_PART_DISPERSION];

  spec->parts[GF_PART_DISPERSION] = spare->parts[GF_PART_DISPERSION];
  spare->parts[GF_PART_DISPERSION] = changed;
  return spec;
}

/* The model with a polynomial or spline of the variable in its place. */
static GfSpec *
new_bent_spec (const GfSpec *own, const GfVariable *variable, GfForm form, guint degree)
{
  const char *column = gf_expr_get_column (variable->expr);
  GfSpec *spec = gf_spec_copy (own);

  if (column != NULL)
    gf_spec_set_form (spec, column, form, degree);
  else
    {
      g_autoptr (GfVariable) bent =
          gf_variable_new (form == GF_FORM_POLY ? GF_VARIABLE_POLY : GF_VARIABLE_SPLINE,
                           variable->expr, degree, NULL);

      gf_spec_replace_variable (spec, variable, bent);
    }
  return restore_spread (spec, own);
}

/* A curve needs a few values and many rows for each of its turns; and among many predictors, nobody
 * reads much into the turns of one. */
static guint
count_most_df (const GfCheckedFit *subject, const GfScaledPredictor *predictor)
{
  guint most = subject->predictors->len > FEW_PREDICTORS ? GF_MOST_CROSSED_DF : GF_MOST_SPLINE_DF;

  most = MIN (most, (guint) MAX (3, subject->summary->n / GF_ROWS_FOR_A_PARAMETER));
  return predictor->n_values > 4 ? MIN (most, MAX (3, predictor->n_values / 2))
                                 : predictor->n_values - 1;
}

static void
try_curves (GfFlaw *flaw, GfCheckRun *run, const GfScaledPredictor *predictor, const Shape *shape)
{
  const GfVariable *variable = predictor->variable;
  const char *name = gf_covariate_get_label (variable);
  const GfSpec *own = run->subject->spec;
  guint had = variable->kind == GF_VARIABLE_PLAIN ? 1 : variable->degree;
  guint most = count_most_df (run->subject, predictor);
  guint splines[] = { MAX (had + 2, 3), had + 3, GF_MOST_SPLINE_DF };

  if (had == 1 && shape->count == 1)
    gf_flaw_try (flaw, run, GF_REMEDY_DIRECT, new_bent_spec (own, variable, GF_FORM_POLY, 2),
                 _ ("Try a Parabola in “%s”"), name);
  for (guint k = 0; k < (shape->count == 1 ? 1 : shape->count == 2 ? 2 : 3); k++)
    if (splines[k] <= most && splines[k] > had)
      gf_flaw_try (flaw, run, GF_REMEDY_DIRECT,
                   new_bent_spec (own, variable, GF_FORM_SPLINE, splines[k]),
                   _ ("Try a Smooth Curve in “%s”"), name);

  /* A cubic runs wild at the ends, where a spline of the same size does not. */
  if (had < 3 && most >= 3 && !run->subject->hasty && run->subject->predictors->len <= 2)
    gf_flaw_try (flaw, run, GF_REMEDY_DIRECT, new_bent_spec (own, variable, GF_FORM_POLY, 3),
                 _ ("Try a Cubic in “%s”"), name);
}

/* The same column in another form. */
static void
try_forms (GfFlaw *flaw, GfCheckRun *run, const GfScaledPredictor *predictor)
{
  const char *column = gf_variable_get_column (predictor->variable);
  const GfForm forms[] = { GF_FORM_CATEGORY, GF_FORM_AS_IS, GF_FORM_LOG };

  for (guint k = 0; column != NULL && k < G_N_ELEMENTS (forms); k++)
    {
      gboolean as_category = forms[k] == GF_FORM_CATEGORY;
      g_autoptr (GfVariable) variable = gf_variable_new_column (column, forms[k], 0);
      GfSpec *spec;

      if (forms[k] == gf_variable_get_form (predictor->variable)
          || (as_category && predictor->n_values >= GF_MOST_CONTRASTS)
          || (forms[k] == GF_FORM_AS_IS && predictor->variable->kind != GF_VARIABLE_PLAIN)
          || gf_column_get_type (predictor->column) == GF_COLUMN_DATE)
        continue;
      spec = gf_spec_copy (run->subject->spec);
      gf_spec_set_form (spec, column, forms[k], 0);
      restore_spread (spec, run->subject->spec);
      if (as_category)
        gf_flaw_try (flaw, run, GF_REMEDY_DIRECT, spec, _ ("Try “%s” as Categories"), column);
      else
        gf_flaw_try (flaw, run, GF_REMEDY_RIVAL, spec, _ ("Try “%s” Instead"), variable->text);
    }
}

/* Their parameters mean something, so they win a tie; but a line or a parabola is plainer still. */
static void
try_named_curves (GfFlaw *flaw, GfCheckRun *run, const GfScaledPredictor *predictor)
{
  const char *column = gf_variable_get_column (predictor->variable);
  const GfColumnSummary *summary;
  const GfVariable *best =
      flaw->mended != NULL && column != NULL
          ? gf_spec_find_predictor (gf_fit_get_spec (flaw->mended), GF_PART_MEAN, column)
          : NULL;

  if (best == NULL || gf_variable_get_form (best) == GF_FORM_AS_IS
      || (best->kind == GF_VARIABLE_POLY && best->degree == 2)
      || predictor->n_values < FEWEST_FOR_CURVES || run->subject->refinements > 0
      || run->subject->n_rows > MOST_ROWS_FOR_CURVES)
    return;

  /* A curve cannot have groups, so it would close off that remedy. */
  if (gf_check_clustering.applies (run->subject->fit))
    return;
  for (guint f = 0; f < run->subject->predictors->len; f++)
    if (gf_checked_fit_get_predictor (run->subject, f)->width >= MOST_CURVES)
      return;

  /* They are for doses and times, which start from about 0. */
  summary = gf_column_get_summary (predictor->column);
  if (summary->min >= 0 && summary->min < summary->max / 10)
    gf_flaw_try_curves (flaw, run, GF_REMEDY_RIVAL);
}

/* A line that is forced through the origin seems to call for a bend. */
static void
try_intercept (GfFlaw *flaw, GfCheckRun *run)
{
  GfSpec *spec;

  if (gf_design_spans_constant (gf_fit_get_design (run->subject->fit, GF_PART_MEAN)))
    return;
  spec = gf_spec_copy (run->subject->spec);
  gf_spec_set_intercept (spec, GF_PART_MEAN, TRUE);
  gf_flaw_try (flaw, run, GF_REMEDY_RIVAL, spec, _ ("Try With an Intercept"));
}

static void
accuse (GfCheckRun *run, GfFlaw *flaw, const GfScaledPredictor *predictor, const Shape *shape)
{
  flaw->finding = gf_finding_new ("curvature", GF_SEVERITY_PROBLEM, "%s", "");
  flaw->finding->plot = "predictors";
  flaw->slight = gf_check_run_get_slight_in_mean (run);
  gf_scaled_predictor_name_columns (predictor, flaw->finding);
  try_intercept (flaw, run);
  try_curves (flaw, run, predictor, shape);
  try_forms (flaw, run, predictor);
  try_named_curves (flaw, run, predictor);
  gf_flaw_add_sentence (
      flaw,
      /* Translators: the second %s is like “p = 0.003”. */
      _ ("The effect of “%s” bends in a way that the model does not follow: the residuals run high "
         "in some parts of its range and low in others (%s)."),
      gf_covariate_get_label (predictor->variable), gf_format_p_clause (gf_flaw_get_p (flaw)).text);
  gf_flaw_file (flaw, run);
}

/* Returns whether there was enough evidence to try remedies. */
static gboolean
judge (GfCheckRun *run, const GfScoreTest *score_test, double n_tested)
{
  GfCheckedFit *subject = run->subject;
  const GfScaledPredictor *predictor =
      gf_checked_fit_get_predictor (subject, score_test->candidate.first);
  GfFlaw flaw = { .p = HUGE_VAL, .tries = n_tested, .gain = -HUGE_VAL };
  const Shape *best = NULL;

  for (const Shape *shape = shapes; shape < shapes + G_N_ELEMENTS (shapes); shape++)
    {
      GfScoreResult evidence =
          gf_score_test_for_mean (score_test, subject, shape->first, shape->count);
      double gain = evidence.gain - GF_PARAMETER_COST * evidence.df;

      flaw.p = MIN (flaw.p, evidence.p * n_tested / shape->share);
      if (evidence.df > 0 && gain > flaw.gain)
        {
          flaw.gain = gain;
          flaw.df = evidence.df;
          best = shape;
        }
    }
  if (best == NULL || flaw.p > run->alpha)
    return FALSE;

  accuse (run, &flaw, predictor, best);
  return TRUE;
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  g_autoptr (GArray) candidates = gf_screen_trends (subject, subject->score, subject->weight, 4);
  g_autoptr (GPtrArray) score_tests = gf_score_tests_new ();
  guint n_tested = 0;

  for (guint k = 0; candidates != NULL && k < candidates->len; k++)
    {
      GfCandidateTerm candidate = g_array_index (candidates, GfCandidateTerm, k);
      const GfScaledPredictor *predictor = gf_checked_fit_get_predictor (subject, candidate.first);
      GfScoreTest *score_test;

      n_tested += can_bend (predictor);
      if (!can_bend (predictor) || !gf_score_tests_have_room (score_tests, subject, WIDTH))
        continue;
      score_test = gf_score_tests_add (score_tests, subject, candidate, WIDTH);
      if (score_test == NULL)
        return;
      fill_bends (subject, predictor, score_test->columns);
    }

  if (!gf_score_tests_run (score_tests, subject))
    return;
  for (guint k = 0, found = 0; k < score_tests->len && found < (subject->hasty ? 1 : MOST_FLAWS);
       k++)
    found += judge (run, score_tests->pdata[k], n_tested);
}

static gboolean
applies (const GfFit *fit)
{
  g_autoptr (GPtrArray) predictors = gf_covariates_list (gf_fit_get_spec (fit));
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);

  for (guint k = 0; k < predictors->len; k++)
    if (gf_design_get_levels (design, predictors->pdata[k]) == NULL)
      return TRUE;
  return FALSE;
}

static gboolean
is_blocked (const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_SCALED) && gf_fit_get_summary (fit)->df_residual < 2;
}

const GfCheck gf_check_curvature = {
  .title = N_ ("curvature"),
  .share = 3,
  .concern = GF_CONCERN_MEAN,
  .by_scale = TRUE,
  .by_columns = TRUE,
  .takes_sampling = TRUE,
  .needs = GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .applies = applies,
  .is_blocked = is_blocked,
  .examine = examine,
};
