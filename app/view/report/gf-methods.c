#include "view/report/gf-methods.h"

#include "base/gf-format.h"
#include "doc/gf-node-private.h"
#include "model/fit/gf-coefficients.h"

#include "assess/categories/gf-category-tests.h"
#include "assess/fit/gf-fit-test.h"
#include "config.h"
#include "model/fit/gf-distribution.h"
#include "model/spec/gf-random-term.h"
#include "view/gf-model-title.h"
#include "view/gf-names.h"

#include <glib/gi18n.h>

#define MOST_TERMS_NAMED 30

/* Adds a sentence unless it has been said. */
static void
say (GString *paragraph, const char *sentence)
{
  if (strstr (paragraph->str, sentence) == NULL)
    g_string_append_printf (paragraph, " %s", sentence);
}

/* What the model is, in words: its kind, its response and its terms. */
static void
describe_model (GString *paragraph, const GfViewModel *model, gboolean is_alone)
{
  const GPtrArray *terms = gf_fit_get_spec (model->fit)->parts[GF_PART_MEAN]->terms;
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *title = gf_model_dup_title (model->fit), *list = NULL, *words = NULL;

  for (guint t = 0; gf_fit_has (model->fit, GF_TRAIT_TERMS) && t < terms->len; t++)
    {
      g_autofree char *name = gf_name_dup_term (model->fit, terms->pdata[t]);

      g_ptr_array_add (names, g_strdup_printf (_ ("“%s”"), name));
    }
  list = gf_format_list ((const char *const *) names->pdata, names->len, MOST_TERMS_NAMED);
  /* Translators: as in "Linear regression of “height”", and a list of predictors. */
  words = names->len > 0 ? g_strdup_printf (_ ("%s, on %s"), title, list) : g_strdup (title);
  g_string_append_c (paragraph, ' ');
  if (is_alone)
    /* Translators: %s is as in "Linear regression of “height”, on “age”". */
    g_string_append_printf (paragraph, _ ("The model: %s."), words);
  else
    /* Translators: a letter, and as in "Linear regression of “height”, on “age”". */
    g_string_append_printf (paragraph, _ ("Model %s: %s."), gf_model_get_letter (model->slot),
                            words);
}

static void
describe_fitting (GString *paragraph, const GfFit *fit)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;

  if (gf_fit_get_spec (fit)->serial)
    say (paragraph,
         _ ("Models with first-order autoregressive (AR(1)) errors were estimated by REML, "
            "with t and F tests on Satterthwaite’s degrees of freedom; their information "
            "criteria and likelihood-ratio tests use maximum likelihood."));
  else if (gf_fit_is (fit, GF_FIT_SAMPLED))
    say (paragraph, _ ("Models with survey weights were fitted by weighted pseudo-likelihood, with "
                       "linearisation (sandwich) standard errors and Wald t and F tests. The rows "
                       "were taken as sampled independently, without strata or clusters."));
  else if (gf_fit_is (fit, GF_FIT_GROUPED))
    say (paragraph,
         gf_fit_is (fit, GF_FIT_RESTRICTED) ? _ (
             "Linear mixed models were estimated by REML, with t and F tests on Satterthwaite’s "
             "degrees of freedom; their information criteria and likelihood-ratio tests use "
             "maximum likelihood.")
         : gf_spec_has_one_intercept (gf_fit_get_spec (fit))
             ? _ ("Generalised linear models with a random intercept were fitted by "
                  "maximum likelihood, with adaptive Gauss-Hermite quadrature.")
             : _ ("Generalised linear mixed models were fitted by maximum likelihood, with "
                  "Laplace’s approximation."));
  else if (gf_family_has (family, GF_TRAIT_PENALISED))
    say (paragraph, _ ("Bias-reduced logistic models were fitted by Firth’s penalised likelihood, "
                       "which their tests also use."));
  else if (!gf_family_has (family, GF_TRAIT_LIKELIHOOD))
    say (paragraph, _ ("Quasi-likelihood models have no likelihood, and so no AIC or BIC."));
  else if (gf_fit_has (fit, GF_TRAIT_CURVE))
    say (paragraph,
         _ ("Curves were fitted by maximum likelihood, which for Gaussian errors is "
            "nonlinear least squares, with the Levenberg-Marquardt method. The intervals "
            "of their parameters are profile intervals, unless a table says otherwise."));
  else if (gf_fit_is (fit, GF_FIT_LINEAR))
    say (paragraph, _ ("Linear models were fitted by least squares."));
  else
    say (paragraph, _ ("Coefficients were estimated by maximum likelihood."));
}

static void
describe_distribution (GString *paragraph, const GfFit *fit)
{
  say (paragraph, _ ("The parameters of a distribution were estimated by maximum likelihood. They "
                     "and its quantiles have profile-likelihood intervals."));
  if (gf_fit_test_applies (&gf_fit_test_anderson_darling, fit))
    say (paragraph,
         _ ("Anderson–Darling and Kolmogorov–Smirnov tests have p-values from a parametric "
            "bootstrap, which allows for the estimated parameters and for any rounding."));
}

static void
describe_inference (GString *paragraph, const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  GfInference inference;

  if (gf_fit_has (fit, GF_TRAIT_LIFETIMES) && !gf_fit_is_distribution (fit))
    say (paragraph,
         _ ("Log-normal, Weibull, exponential and log-logistic models are in accelerated "
            "failure time form, with standard errors from the observed information."));
  if (gf_fit_has (fit, GF_TRAIT_CENSORED))
    say (paragraph,
         _ ("A censored value contributes the probability of its interval; censoring was "
            "taken to be uninformative."));
  if (spec->weights != NULL)
    say (paragraph, _ ("Weights are precision weights."));
  if (spec->freq != NULL)
    say (paragraph, _ ("A row with a frequency counts as that many observations."));
  if (gf_fit_is (fit, GF_FIT_SAMPLED) || gf_fit_is_of_shares (fit))
    return;
  if (!gf_fit_has (fit, GF_TRAIT_INDEPENDENT) && gf_fit_get_test_obstacle (fit) == NULL)
    say (paragraph, _ ("Where rows are dependent, tests of fit have p-values from a parametric "
                       "bootstrap."));
  if (gf_fit_is_distribution (fit))
    describe_distribution (paragraph, fit);
  else if (gf_fit_is (fit, GF_FIT_GROUPED) && !gf_fit_is (fit, GF_FIT_RESTRICTED))
    say (paragraph,
         _ ("In generalised mixed models, standard errors allow for the downward bias of the "
            "estimated "
            "variances, with t on Satterthwaite’s degrees of freedom; terms have "
            "likelihood-ratio tests, with Bartlett’s correction where the groups are few."));
  else if (gf_fit_is (fit, GF_FIT_SCALED) && gf_fit_has (fit, GF_TRAIT_NORMAL))
    say (paragraph, _ ("Estimates have t tests and intervals."));
  else if (gf_fit_is (fit, GF_FIT_SCALED))
    say (paragraph, _ ("Where the dispersion is free, it was estimated as Pearson’s statistic over "
                       "its degrees of freedom, and t and F tests were used."));
  else if (!gf_fit_is (fit, GF_FIT_RESTRICTED))
    say (paragraph, _ ("Coefficients have Wald tests."));
  if (!gf_fit_is_distribution (fit) && gf_fit_has (fit, GF_TRAIT_INDEPENDENT)
      && gf_inference_init (&inference, fit, NULL, NULL, NULL)
      && inference.reference == GF_REFERENCE_CORRECTED_T)
    say (paragraph, _ ("Where the sample was too small for z, coefficients were tested by t on "
                       "Satterthwaite’s degrees of freedom, allowing for the estimated spread."));
  if (gf_family_has (spec->family, GF_TRAIT_LIKELIHOOD))
    say (paragraph, _ ("Information criteria count every estimated parameter."));
  if (gf_family_has (spec->family, GF_TRAIT_LIKELIHOOD)
      && gf_expr_get_column (spec->response->expr) == NULL
      && gf_fit_get_response (fit)->event == NULL)
    say (paragraph, _ ("The likelihood of a transformed response includes its Jacobian."));
}

static void
describe_origin (GString *paragraph, const GfViewModel *model)
{
  const char *letter = gf_model_get_letter (model->slot);

  if (model->origin & GF_ORIGIN_SEARCH)
    g_string_append_printf (g_string_append_c (paragraph, ' '),
                            _ ("Model %s was not specified in advance, but comes from a search of "
                               "candidate models on these same data."),
                            letter);
  if (model->origin & GF_ORIGIN_REMEDIES)
    g_string_append_printf (
        g_string_append_c (paragraph, ' '),
        _ ("Model %s was reached by remedying flaws that checks had found in an "
           "earlier model of these same data."),
        letter);
  if (model->origin != GF_ORIGIN_USER)
    say (paragraph, _ ("P-values, intervals and measures of fit do not allow for such a choice, "
                       "and so tend to flatter the model."));
}

static void
describe_levels (GString *paragraph, const GfFit *fit)
{
  if (gf_fit_is_of_shares (fit))
    say (paragraph, _ ("Counts were compared with their expected shares by Pearson’s chi-square "
                       "test and the G test, with exact or simulated p-values where expected "
                       "counts were small."));
  else if (gf_fit_has (fit, GF_TRAIT_ORDERED))
    say (paragraph, _ ("Ordinal models are cumulative link models, in which a positive coefficient "
                       "favours higher levels. Proportional odds were tested by a score test."));
  else if (gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    say (paragraph, _ ("Multinomial models set each level against a reference level."));
}

static void
describe_options (GString *paragraph, const GfOptions *options)
{
  g_autofree char *level
      /* Translators: %s is a percentage. */
      = g_strdup_printf (_ ("Intervals are at the %s level, and tests of effects are two-sided."),
                         gf_format_percent (gf_options_get_number (options, &gf_param_level)).text);
  g_autofree char *seed =
      g_strdup_printf (_ ("Whatever is simulated or drawn at random uses the seed %s."),
                       gf_options_get_text (options, &gf_param_seed));

  if (!g_str_equal (gf_options_get_text (options, &gf_param_standard_errors),
                    gf_param_standard_errors.fallback))
    say (paragraph, _ ("The standard errors of coefficients are robust (HC3) ones, except where a "
                       "table says otherwise."));
  say (paragraph, level);
  say (paragraph, seed);
}

static void
collect_methods (GString *paragraph, const GfNode *node)
{
  if (!gf_node_is_shown (node, FALSE))
    return;
  if (node->method != NULL)
    say (paragraph, node->method);
  for (guint i = 0; i < node->children->len; i++)
    collect_methods (paragraph, gf_node_get_child (node, i));
}

static void
add_models (GfNode *methods, const GfViewContext *context)
{
  g_autoptr (GString) paragraph = g_string_new (NULL);

  g_string_printf (paragraph, _ ("The analysis was made with Goodfit %s."), GF_VERSION);
  for (guint i = 0; i < context->n_models; i++)
    if (context->models[i].fit != NULL)
      describe_model (paragraph, &context->models[i], context->n_models == 1);
  if (context->n_models > 1)
    say (paragraph, _ ("All models were fitted to the same rows: those with no missing value "
                       "in any column that any of them uses."));
  else if (gf_sample_get_n_rows (gf_view_context_get_sample (context))
           < gf_table_get_n_rows (context->table))
    say (paragraph, _ ("Rows with a missing value in any column of the model were left out."));
  for (guint i = 0; i < context->n_models; i++)
    describe_origin (paragraph, &context->models[i]);
  gf_node_add_text (methods, "%s", paragraph->str);
}

static void
add_estimation (GfNode *methods, const GfNode *document, const GfViewContext *context)
{
  g_autoptr (GString) paragraph = g_string_new (NULL);

  for (guint i = 0; i < context->n_models; i++)
    if (context->models[i].fit != NULL && !gf_fit_is_distribution (context->models[i].fit)
        && !gf_fit_is_of_shares (context->models[i].fit))
      describe_fitting (paragraph, context->models[i].fit);
  for (guint i = 0; i < context->n_models; i++)
    if (context->models[i].fit != NULL)
      describe_inference (paragraph, context->models[i].fit);
  for (guint i = 0; i < context->n_models; i++)
    if (context->models[i].fit != NULL)
      describe_levels (paragraph, context->models[i].fit);
  collect_methods (paragraph, document);
  describe_options (paragraph, context->options);
  gf_node_add_text (methods, "%s", g_strchug (paragraph->str));
}

/* One name may stand for several formulas, as R² does; each pair is listed once. */
static void
collect_definitions (GfNode *list, const GfNode *node, GHashTable *seen)
{
  const char *name = gf_node_get_name (node);

  if (!gf_node_is_shown (node, FALSE))
    return;
  if (node->formula != NULL && name != NULL && *name != '\0'
      && g_hash_table_add (seen, g_strconcat (name, "\n", node->formula, NULL)))
    gf_node_add_field (list, NULL, name, gf_cell_text (node->formula));
  for (guint i = 0; i < node->children->len; i++)
    collect_definitions (list, gf_node_get_child (node, i), seen);
}

void
gf_methods_add (GfNode *document, const GfViewContext *context, gboolean with_definitions)
{
  g_autoptr (GfNode) methods = gf_node_new (NULL, _ ("Methods"));
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  add_models (methods, context);
  add_estimation (methods, document, context);
  if (with_definitions)
    collect_definitions (gf_node_add_fields (methods, NULL, _ ("Definitions")), document, seen);
  gf_node_append (document, methods);
}
