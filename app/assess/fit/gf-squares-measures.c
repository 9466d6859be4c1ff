/* Measures of a least-squares fit, whose deviances are its sums of squares. */
#include "assess/fit/gf-measure-private.h"
#include "base/gf-format.h"
#include "model/fit/gf-coefficients.h"

#include <glib/gi18n.h>
#include <math.h>

static double
compute_ss_residual (GfMeasuring *measuring)
{
  return measuring->summary->deviance;
}

const GfMeasure gf_measure_ss_residual = {
  .id = "ss_residual",
  .title = N_ ("Residual sum of squares"),
  .meaning = N_ ("The variation that the model leaves unexplained."),
  .formula = N_ ("Σ (observed − fitted)²"),
  .topic = GF_TOPIC_ERROR,
  .better = GF_BETTER_LOWER,
  .basis = GF_BASIS_RESPONSE,
  .detail = TRUE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_measure_applies_to_squares,
  .compute = compute_ss_residual,
};

const GfMeasure gf_measure_ss_total = {
  .id = "ss_total",
  .title = N_ ("Total sum of squares"),
  .meaning = N_ ("All the variation of the response about its mean."),
  .formula = N_ ("Σ (observed − mean)²"),
  .topic = GF_TOPIC_EXPLAINED,
  .basis = GF_BASIS_RESPONSE,
  .detail = TRUE,
  .from_squares = TRUE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_measure_applies_to_squares,
  .compute = gf_measuring_get_null_deviance,
};

static gboolean
is_null_model (const GfFit *fit)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);

  return gf_design_get_rank (design) == (guint) gf_design_spans_constant (design);
}

static double
compute_ss_explained (GfMeasuring *measuring)
{
  if (is_null_model (measuring->fit))
    return 0;
  return gf_measuring_get_null_deviance (measuring) - measuring->summary->deviance;
}

const GfMeasure gf_measure_ss_explained = {
  .id = "ss_explained",
  .title = N_ ("Explained sum of squares"),
  .meaning = N_ ("The variation that the model accounts for."),
  .formula = N_ ("total sum of squares − residual sum of squares"),
  .topic = GF_TOPIC_EXPLAINED,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_RESPONSE,
  .detail = TRUE,
  .from_squares = TRUE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_measure_applies_to_squares,
  .compute = compute_ss_explained,
};

static double
compute_r2 (GfMeasuring *measuring)
{
  return compute_ss_explained (measuring) / gf_measuring_get_null_deviance (measuring);
}

static char *
read_r2 (double value)
{
  /* Translators: %s is a percentage. */
  return g_strdup_printf (_ ("Here the model explains %s of the variation."),
                          gf_format_percent (value).text);
}

const GfMeasure gf_measure_r2 = {
  .id = "r2",
  .title = N_ ("R²"),
  .meaning = N_ ("The share of the variation in the response that the model explains, from 0 to 1. "
                 "It never falls when a predictor is added."),
  .formula = N_ ("1 − residual sum of squares / total sum of squares"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_RESPONSE,
  .from_squares = TRUE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_measure_applies_to_squares,
  .compute = compute_r2,
  .read = read_r2,
};

static double
compute_r2_adjusted (GfMeasuring *measuring)
{
  const GfFitSummary *summary = measuring->summary;
  gboolean centred = gf_design_spans_constant (gf_fit_get_design (measuring->fit, GF_PART_MEAN));

  if (summary->df_residual <= 0)
    return NAN;
  return 1 - (1 - compute_r2 (measuring)) * (summary->n - centred) / summary->df_residual;
}

const GfMeasure gf_measure_r2_adjusted = {
  .id = "r2_adjusted",
  .title = N_ ("Adjusted R²"),
  .meaning = N_ ("R² less what useless predictors would explain by chance. It rises only when a "
                 "new predictor earns its place, and it can be negative."),
  .formula = N_ ("1 − (1 − R²) (n − 1) / residual df"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_RESPONSE,
  .from_squares = TRUE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_measure_applies_to_squares,
  .charges = TRUE,
  .compute = compute_r2_adjusted,
};

static gboolean
is_straight_line (const GfFit *fit)
{
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[GF_PART_MEAN];
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  const GfTerm *term = formula->terms->len == 1 ? formula->terms->pdata[0] : NULL;

  return gf_measure_applies_to_squares (fit) && gf_fit_is (fit, GF_FIT_LINEAR) && term != NULL
         && formula->intercept && formula->offsets->len == 0 && gf_design_get_rank (design) == 2
         && gf_design_get_n_named (design) == 2 && term->variables->len == 1
         && gf_design_get_levels (design, term->variables->pdata[0]) == NULL;
}

static double
compute_correlation (GfMeasuring *measuring)
{
  GError *error = NULL;
  g_autoptr (GArray) coefficients =
      gf_fit_list_coefficients (measuring->fit, GF_PART_MEAN, NULL, measuring->progress, &error);

  gf_measuring_fail (measuring, error);
  if (coefficients == NULL)
    return NAN;
  return copysign (sqrt (fmax (compute_r2 (measuring), 0)),
                   g_array_index (coefficients, GfCoefficient, 1).estimate);
}

static char *
read_correlation (double value)
{
  return g_strdup (value < 0 ? _ ("Here the response falls as the predictor rises.")
                             : _ ("Here the response rises with the predictor."));
}

const GfMeasure gf_measure_correlation = {
  .id = "correlation",
  .title = N_ ("Correlation r"),
  .meaning = N_ ("How closely the points follow a straight line, from −1 to 1."),
  .formula = N_ ("± √R², with the sign of the slope"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .basis = GF_BASIS_RESPONSE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = is_straight_line,
  .compute = compute_correlation,
  .read = read_correlation,
};

static double
compute_sigma (GfMeasuring *measuring)
{
  if (!gf_fit_has (measuring->fit, GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS))
    return measuring->summary->own;
  return sqrt (measuring->summary->dispersion);
}

static char *
read_sigma (double value)
{
  /* Translators: %s is a number in the units of the response. */
  return g_strdup_printf (
      _ ("Here about 95 in 100 rows should lie within %s of their fitted value."),
      gf_format_number (1.96 * value, 3).text);
}

const GfMeasure gf_measure_sigma = {
  .id = "sigma",
  .title = N_ ("Residual standard error"),
  .meaning =
      N_ ("The typical distance of a row from its fitted value, in the units of the response."),
  .formula = N_ ("√(residual sum of squares / residual df)"),
  .topic = GF_TOPIC_ERROR,
  .better = GF_BETTER_LOWER,
  .basis = GF_BASIS_RESPONSE,
  .is_own = TRUE,
  .charges = TRUE,
  .compute = compute_sigma,
  .read = read_sigma,
};

static double
compute_rmse (GfMeasuring *measuring)
{
  return sqrt (measuring->summary->deviance / measuring->summary->n);
}

const GfMeasure gf_measure_rmse = {
  .id = "rmse",
  .title = N_ ("RMSE"),
  .meaning = N_ ("The root mean squared error: the typical miss on these rows, with no allowance "
                 "for the coefficients that were fitted to them."),
  .formula = N_ ("√(residual sum of squares / n)"),
  .topic = GF_TOPIC_ERROR,
  .better = GF_BETTER_LOWER,
  .basis = GF_BASIS_RESPONSE,
  .needs = GF_TRAIT_NUMBERS,
  .applies = gf_measure_applies_to_squares,
  .compute = compute_rmse,
};
