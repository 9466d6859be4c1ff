/* The spread about the mean, and its division between and within groups. */
#include "assess/fit/gf-measure-private.h"
#include "base/gf-format.h"
#include "model/fit/gf-dependence.h"

#include <glib/gi18n.h>
#include <math.h>

static double
compute_dispersion (GfMeasuring *measuring)
{
  return measuring->summary->dispersion;
}

const GfMeasure gf_measure_dispersion = {
  .id = "dispersion",
  .title = N_ ("Dispersion"),
  .meaning =
      N_ ("The variance of the response, as a multiple of the family’s variance function. Poisson "
          "and binomial counts should give about 1; well above 1, they are overdispersed."),
  .formula = N_ ("Pearson statistic / residual df"),
  .topic = GF_TOPIC_ERROR,
  .basis = GF_BASIS_FAMILY,
  .needs = GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS,
  .compute = compute_dispersion,
};

static double
compute_own (GfMeasuring *measuring)
{
  return measuring->summary->own;
}

const GfMeasure gf_measure_theta = {
  .id = "theta",
  .title = N_ ("Theta"),
  .meaning = N_ ("How nearly the counts behave like Poisson counts. A small theta means strong "
                 "clumping, and an infinite one means none."),
  .formula = N_ ("variance = mean + mean² / theta"),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_own,
};

const GfMeasure gf_measure_shape = {
  .id = "shape",
  .title = N_ ("Shape"),
  .meaning = N_ ("The larger the shape, the less spread and the less skewed the response is about "
                 "its mean. For Weibull lifetimes, the risk rises with age if it is above 1, and "
                 "falls if it is below."),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_own,
};

const GfMeasure gf_measure_precision = {
  .id = "precision",
  .title = N_ ("Precision"),
  .meaning = N_ ("The larger the precision, the closer the proportions lie to their mean. Below 2, "
                 "they pile up towards 0 and 1."),
  .formula = N_ ("variance = mean (1 − mean) / (1 + precision)"),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_own,
};

const GfMeasure gf_measure_scale = {
  .id = "scale",
  .title = N_ ("Scale"),
  .meaning = N_ ("How widely the values spread. For the log-normal family, it is the standard "
                 "deviation of their logarithms."),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_own,
};

const GfMeasure gf_measure_phi = {
  .id = "phi",
  .title = N_ ("Phi"),
  .meaning = N_ ("The larger it is, the more the amounts vary, and the more of them are 0."),
  .formula = N_ ("variance = phi × mean ^ power"),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_own,
};

static double
compute_shape (GfMeasuring *measuring)
{
  return gf_fit_get_shape (measuring->fit, 0);
}

static double
compute_second_shape (GfMeasuring *measuring)
{
  return gf_fit_get_shape (measuring->fit, 1);
}

const GfMeasure gf_measure_tail_df = {
  .id = "tail_df",
  .title = N_ ("Degrees of freedom of the tails"),
  .meaning = N_ ("The fewer they are, the more far-out values there are, and the less those count. "
                 "Above about 30, the curve is as good as normal."),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_shape,
};

const GfMeasure gf_measure_power = {
  .id = "power",
  .title = N_ ("Power"),
  .meaning = N_ ("How fast the variance grows with the mean: near 1 as for counts, and near 2 as "
                 "for the gamma family."),
  .formula = N_ ("variance = phi × mean ^ power"),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_shape,
};

const GfMeasure gf_measure_lower_cut = {
  .id = "lower_cut",
  .title = N_ ("Lower cut"),
  .meaning = N_ ("Where the terms add up to this, half of the values are exactly 0."),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_shape,
};

const GfMeasure gf_measure_upper_cut = {
  .id = "upper_cut",
  .title = N_ ("Upper cut"),
  .meaning = N_ ("Where the terms add up to this, half of the values are exactly 1."),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .is_own = TRUE,
  .compute = compute_second_shape,
};

static gboolean
is_grouped (const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_GROUPED);
}

static gboolean
has_one_intercept (const GfFit *fit)
{
  return !isnan (gf_fit_get_summary (fit)->group_sd);
}

static double
compute_group_sd (GfMeasuring *measuring)
{
  return measuring->summary->group_sd;
}

const GfMeasure gf_measure_group_sd = {
  .id = "group_sd",
  .title = N_ ("Group standard deviation"),
  .meaning = N_ ("How much the groups differ from one another, on the scale of the coefficients."),
  .topic = GF_TOPIC_SPREAD,
  .basis = GF_BASIS_FAMILY,
  .applies = has_one_intercept,
  .compute = compute_group_sd,
};

/* Variances on the scale of the linear predictor (Nakagawa, Johnson and Schielzeth 2017). */
typedef struct
{
  double fixed, between, within;
} Variances;

/* The trapezoid rule over normal scores, which is right to about eight digits. */
static double
get_variance_of_log (const GfFamily *family, const GfOutcome *typical)
{
  double total = 0, sum = 0, squares = 0;

  for (int k = -14; k <= 14; k++)
    {
      double weight = exp (-k * k / 8.0), p = gf_normal_tail (k / 2.0, GF_TAIL_LOWER);
      double value = log (gf_family_get_quantile (family, p, typical) / typical->mu);

      total += weight;
      sum += weight * value;
      squares += weight * value * value;
    }
  return squares / total - pow (sum / total, 2);
}

/* A binary outcome has that of its latent variable, and a lifetime that of its log. Others take the
 * lognormal approximation under a log link, and else the delta method, which is exact for a
 * Gaussian model. */
static double
get_within_variance (const GfSpec *spec, const GfOutcome *typical)
{
  static const struct
  {
    const GfLink *link;
    double variance;
  } latent[] = {
    { &gf_link_logit, G_PI * G_PI / 3 },
    { &gf_link_probit, 1 },
    { &gf_link_cloglog, G_PI * G_PI / 6 },
  };
  double variance = spec->family->variance (typical), slope;

  for (gsize i = 0; i < G_N_ELEMENTS (latent); i++)
    if (spec->link == latent[i].link && gf_family_has (spec->family, GF_TRAIT_DISCRETE))
      return latent[i].variance;
  if (gf_family_has (spec->family, GF_TRAIT_LIFETIMES))
    return get_variance_of_log (spec->family, typical);
  if (spec->link->ratio == GF_RATIO_MEAN)
    return log1p (variance / (typical->mu * typical->mu));
  gf_link_get_mean (spec->link, spec->link->apply (typical->mu), &slope);
  return variance / (slope * slope);
}

static gpointer
compute_variances (gpointer data, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (data);
  const double *random_eta = gf_fit_get_random_eta (data);
  const GfRandomEffects *random;
  const double *eta = gf_fit_get_eta (data, GF_PART_MEAN);
  const double *offset = gf_design_get_offset (gf_fit_get_design (data, GF_PART_MEAN));
  gboolean counts_trials =
      gf_family_has (gf_fit_get_spec (data)->family, GF_TRAIT_BINOMIAL) && response->sizes != NULL;
  GfOutcome typical = gf_fit_get_outcome (data, 0);
  double n = 0, mean = 0, squares = 0, between = 0, total = 0, shares = 0, owns = 0;
  Variances variances;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      double count = gf_response_get_freq (response, i) * (counts_trials ? response->sizes[i] : 1);
      double gap = eta[i] - random_eta[i] - (offset != NULL ? offset[i] : 0) - mean;
      GfOutcome outcome = gf_fit_get_outcome (data, i);

      if (count == 0)
        continue;
      n += count;
      mean += gap * count / n;
      squares += gap * gap * count * (1 - count / n);
      total += count * gf_response_get_value (response, i);
      shares += count * (1 - outcome.zero);
      owns += count * outcome.own * outcome.own;
    }
  for (guint k = 0; (random = gf_fit_get_random_effects (data, k)) != NULL; k++)
    between += random->variance;

  /* With a zero part, these are the variances among the other rows. */
  typical.mu = total / shares;
  typical.own = sqrt (owns / n);
  typical.zero = 0;
  typical.size = 1;
  variances = (Variances){ squares / (n - 1), between,
                           get_within_variance (gf_fit_get_spec (data), &typical) };
  return g_memdup2 (&variances, sizeof variances);
}

static Variances
get_variances (GfMeasuring *measuring)
{
  GError *error = NULL;
  const Variances *variances =
      gf_memo_get (gf_fit_get_memo (measuring->fit), "variances", compute_variances,
                   (gpointer) measuring->fit, g_free, measuring->progress, &error);

  gf_measuring_fail (measuring, error);
  return variances != NULL && !gf_fit_is (measuring->fit, GF_FIT_SEPARATED)
             ? *variances
             : (Variances){ NAN, NAN, NAN };
}

static double
compute_icc (GfMeasuring *measuring)
{
  Variances v = get_variances (measuring);

  return v.between / (v.between + v.within);
}

static char *
read_icc (double value)
{
  /* Translators: %s is a percentage. */
  return g_strdup_printf (
      _ ("Here %s of the variation that the predictors leave lies between groups."),
      gf_format_percent (value).text);
}

const GfMeasure gf_measure_icc = {
  .id = "icc",
  .title = N_ ("Intraclass correlation"),
  .meaning = N_ ("How alike two rows of the same group are, from 0 to 1."),
  .formula = N_ ("group variance / (group variance + residual variance)"),
  .topic = GF_TOPIC_SPREAD,
  .notation = GF_NOTATION_SHARE,
  .basis = GF_BASIS_FAMILY,
  .applies = is_grouped,
  .compute = compute_icc,
  .read = read_icc,
};

static double
compute_r2_marginal (GfMeasuring *measuring)
{
  Variances v = get_variances (measuring);

  return v.fixed / (v.fixed + v.between + v.within);
}

static char *
read_share (double value)
{
  /* Translators: %s is a percentage. */
  return g_strdup_printf (_ ("Here they explain %s."), gf_format_percent (value).text);
}

const GfMeasure gf_measure_r2_marginal = {
  .id = "r2_marginal",
  .title = N_ ("Marginal R²"),
  .meaning = N_ ("The share of the variation that the predictors explain by themselves."),
  .formula = N_ ("predictors’ variance / (predictors’ + group + residual variance)"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_FAMILY,
  .applies = is_grouped,
  .compute = compute_r2_marginal,
  .read = read_share,
};

static double
compute_r2_conditional (GfMeasuring *measuring)
{
  Variances v = get_variances (measuring);

  return (v.fixed + v.between) / (v.fixed + v.between + v.within);
}

const GfMeasure gf_measure_r2_conditional = {
  .id = "r2_conditional",
  .title = N_ ("Conditional R²"),
  .meaning = N_ ("The share of the variation that the predictors and the groups explain together."),
  .formula = N_ ("(predictors’ + group variance) / (predictors’ + group + residual variance)"),
  .topic = GF_TOPIC_EXPLAINED,
  .notation = GF_NOTATION_SHARE,
  .better = GF_BETTER_HIGHER,
  .basis = GF_BASIS_FAMILY,
  .applies = is_grouped,
  .compute = compute_r2_conditional,
  .read = read_share,
};
