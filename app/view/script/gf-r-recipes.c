/* The R that the script is made of. */
#include "model/family/gf-kernel.h"
#include "view/script/gf-script-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define GLM(family) "glm({formula}, family = " family "(\"{link}\"){weights}{start}"
#define TIGHT "control = glm.control(epsilon = {epsilon}, maxit = 200)"

#define ZEROINFL(family, dist)                                                                     \
  {                                                                                                \
    family, GF_R_PLAIN, "pscl", "pscl::zeroinfl({formula} | {zero}, dist = \"" dist "\"",          \
        "control = pscl::zeroinfl.control(reltol = 1e-14)",                                        \
        "cbind(coef({fit}), sqrt(diag(vcov({fit}))))"                                              \
  }

#define TMB(id, form, family)                                                                      \
  {                                                                                                \
    id, form, "glmmTMB",                                                                           \
        "glmmTMB::glmmTMB({formula}, dispformula = ~ {dispersion}, family = " family               \
        "(\"{link}\")",                                                                            \
        NULL, "coef(summary({fit}))$cond", NULL, OBSERVED_ERRORS                                   \
  }

#define OBSERVED_ERRORS                                                                            \
  N_ ("glmmTMB takes standard errors from the observed information and Goodfit from the "          \
      "expected, so they differ a little.")

#define SURVREG(family, dist)                                                                      \
  {                                                                                                \
    family, GF_R_CENSORED, "survival", "survival::survreg({survival} ~ {terms}, dist = " dist,     \
        "control = survival::survreg.control(maxiter = 200, rel.tolerance = 1e-12)",               \
        "summary({fit})$table[names(na.omit(coef({fit}))), , drop = FALSE]"                        \
  }

/* For the families whose standard errors are glmmTMB's own. */
#define TMB_OBSERVED(id, family)                                                                   \
  { id,        GF_R_PLAIN,                                                                         \
    "glmmTMB", "glmmTMB::glmmTMB({formula}, family = " family "(\"{link}\")",                      \
    NULL,      "coef(summary({fit}))$cond" },                                                      \
  {                                                                                                \
    id, GF_R_DISPERSION, "glmmTMB",                                                                \
        "glmmTMB::glmmTMB({formula}, dispformula = ~ {dispersion}, family = " family               \
        "(\"{link}\")",                                                                            \
        NULL, "coef(summary({fit}))$cond"                                                          \
  }

static const GfRRecipe recipes[] = {
  { "gaussian", GF_R_LINEAR, NULL, "lm({formula}{weights}{tol}" },
  { "gaussian", GF_R_PLAIN, NULL, GLM ("gaussian"), TIGHT },
  { "binomial", GF_R_PLAIN, NULL, GLM ("binomial"), TIGHT },
  { "quasibinomial", GF_R_PLAIN, NULL, GLM ("quasibinomial"), TIGHT },
  { "poisson", GF_R_PLAIN, NULL, GLM ("poisson"), TIGHT },
  { "quasipoisson", GF_R_PLAIN, NULL, GLM ("quasipoisson"), TIGHT },
  { "firth", GF_R_PLAIN, "brglm2", GLM ("binomial"),
    "method = brglm2::brglmFit, type = \"AS_mean\", epsilon = 1e-10, maxit = 500",
    .note = N_ ("This is the ordinary likelihood at Firth’s estimates, not the penalised one.") },
  { "gamma", GF_R_PLAIN, "MASS", GLM ("Gamma"), TIGHT, .needs_start = TRUE,
    .loglik = "with(list(k = MASS::gamma.shape({fit}, 100, 1e-12)$alpha * weights({fit})),\n"
              "         sum(dgamma({fit}$y, k, k / fitted({fit}), log = TRUE)))",
    .note = N_ ("R’s own logLik() and AIC() put in a rough value for the shape. Goodfit uses its "
                "maximum-likelihood estimate, as is done here.") },
  { "invgauss", GF_R_PLAIN, NULL, GLM ("inverse.gaussian"), TIGHT, .needs_start = TRUE,
    .loglik =
        "with({fit}, -sum(log(2 * pi * deviance / length(y) * y^3 / prior.weights) + 1) / 2)" },
  { "negbin", GF_R_PLAIN, "MASS", "MASS::glm.nb({formula}{start}, init.theta = {own}", TIGHT,
    .needs_start = TRUE },
  ZEROINFL ("zip", "poisson"),
  ZEROINFL ("zinb", "negbin"),
  { "hurdle", GF_R_PLAIN, "pscl", "pscl::hurdle({formula} | {zero}, dist = \"negbin\"",
    "control = pscl::hurdle.control(reltol = 1e-14)",
    "cbind(c(coef({fit}, \"count\"), -coef({fit}, \"zero\")), sqrt(diag(vcov({fit}))))",
    .note = N_ ("pscl models the chance of a count above 0, and Goodfit that of a 0, so the signs "
                "of the zero part are turned round here.") },
  SURVREG ("gaussian", "\"gaussian\""),
  SURVREG ("lognormal", "\"lognormal\""),
  SURVREG ("weibull", "\"weibull\""),
  SURVREG ("exponential", "\"exponential\""),
  SURVREG ("loglogistic", "\"loglogistic\""),
  SURVREG (
      "gumbel",
      "modifyList(survival::survreg.distributions$extreme, list(name = \"Gumbel\",\n"
      "    density = function(x, ...) cbind(exp(-exp(-x)), -expm1(-exp(-x)), exp(-x - exp(-x)),\n"
      "      exp(-x) - 1, exp(-x) * (exp(-x) - 3) + 1)))"),
  TMB_OBSERVED ("student", "glmmTMB::t_family"),
  TMB_OBSERVED ("tweedie", "glmmTMB::tweedie"),
  TMB_OBSERVED ("betabinomial", "glmmTMB::betabinomial"),
  TMB_OBSERVED ("ordbeta", "glmmTMB::ordbeta"),
  TMB ("beta", GF_R_PLAIN, "glmmTMB::beta_family"),
  TMB ("beta", GF_R_DISPERSION, "glmmTMB::beta_family"),
  TMB ("gaussian", GF_R_DISPERSION, "gaussian"),
  TMB ("gamma", GF_R_DISPERSION, "Gamma"),
  TMB ("negbin", GF_R_DISPERSION, "glmmTMB::nbinom2"),
};

const GfRRecipe *
gf_r_recipe_find (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  /* R would chase an infinite theta until it fails, so it gets the model that this amounts to. */
  const GfFamily *family =
      isinf (gf_fit_get_summary (fit)->own) && spec->family->without_own != NULL
          ? spec->family->without_own
          : spec->family;
  gboolean has_dispersion = gf_fit_get_design (fit, GF_PART_DISPERSION) != NULL
                            && spec->parts[GF_PART_DISPERSION] != NULL;
  GfRForm form = has_dispersion                   ? GF_R_DISPERSION
                 : gf_fit_is (fit, GF_FIT_LINEAR) ? GF_R_LINEAR
                                                  : GF_R_PLAIN;

  if (spec->serial || spec->sampling != NULL)
    return gf_r_serial_find_recipe (fit);
  if (spec->curve != NULL)
    return gf_r_curve_find_recipe (fit);
  if (spec->clauses[GF_CLAUSE_HOLD] != NULL)
    return gf_r_has_distribution (fit) ? &gf_r_held_recipe : NULL;
  if (gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    return gf_r_categories_find_recipe (fit);
  if (gf_fit_is (fit, GF_FIT_GROUPED))
    return gf_r_grouped_find_recipe (fit, family);
  if (gf_fit_has (fit, GF_TRAIT_CENSORED)
      || (family->kernel->derives_bounds && !gf_family_has (family, GF_TRAIT_NORMAL)))
    {
      if (form != GF_R_PLAIN)
        return gf_r_has_likelihood (fit) ? &gf_r_likelihood_recipe : NULL;
      form = GF_R_CENSORED;
    }

  /* A recipe with no place for something that the model has would fit another model. */
  for (const GfRRecipe *recipe = recipes; recipe < recipes + G_N_ELEMENTS (recipes); recipe++)
    if (recipe->form == form && g_str_equal (recipe->family, family->id)
        && (spec->weights == NULL || strstr (recipe->call, "{weights}") != NULL)
        && (!has_dispersion || strstr (recipe->call, "{dispersion}") != NULL)
        && (spec->link == spec->family->links[0] || strstr (recipe->call, "{link}") != NULL))
      return recipe;
  return form == GF_R_CENSORED && gf_r_has_likelihood (fit) ? &gf_r_likelihood_recipe : NULL;
}

const char gf_r_report[] =
    "report <- function(model, table, loglik, parameters, n, level, df = Inf, ...) {\n"
    "  estimate <- table[, 1]\n"
    "  se <- table[, 2]\n"
    "  margin <- qt((1 + level) / 2, df) * se\n"
    "  table <- data.frame(estimate, se, statistic = estimate / se,\n"
    "                      p = 2 * pt(-abs(estimate / se), df), lower = estimate - margin,\n"
    "                      upper = estimate + margin, row.names = make.unique(rownames(table)))\n"
    "  loglik <- as.numeric(loglik)\n"
    "  measures <- c(n = n, loglik = loglik, parameters = parameters,\n"
    "                aic = 2 * parameters - 2 * loglik, bic = log(n) * parameters - 2 * loglik, "
    "...)\n"
    "  cat(\"\\n\", model, \"\\n\", sep = \"\")\n"
    "  print(table, digits = 6)\n"
    "  print(noquote(sapply(measures, format, digits = 8)))\n"
    "  c(as.list(measures), list(table = table))\n"
    "}\n";

const char gf_r_hosmer_lemeshow[] =
    "hosmer_lemeshow <- function(fit, groups) {\n"
    "  risk <- signif(fitted(fit), 12)\n"
    "  trials <- weights(fit)\n"
    "  positions <- 1 + floor((sum(trials) - 1) * seq_len(groups) / groups)\n"
    "  cuts <- sort(risk)[findInterval(positions - 1, cumsum(trials[order(risk)])) + 1]\n"
    "  sums <- rowsum(trials * cbind(1, fit$y, risk), findInterval(risk, cuts, left.open = "
    "TRUE))\n"
    "  sum((sums[, 2] - sums[, 3])^2 / (sums[, 3] * (1 - sums[, 3] / sums[, 1])))\n"
    "}\n";

const char gf_r_likelihood_ratio[] =
    "likelihood_ratio <- function(pair, small, large, boundary = FALSE) {\n"
    "  statistic <- max(2 * (large$loglik - small$loglik), 1e-300)\n"
    "  df <- large$parameters - small$parameters\n"
    "  p <- mean(pchisq(statistic, c(df, df - boundary), lower.tail = FALSE))\n"
    "  cat(sprintf(\"\\n%s: LRT %.6f, df %d, p %.6g\\n\", pair, statistic, df, p))\n"
    "}\n";
