/* How R fits models with random effects: by lme4 where that uses the same method, else by glmmTMB,
 * and else by Laplace's approximation written out. */
#include "base/gf-format.h"
#include "model/fit/gf-dependence.h"
#include "model/spec/gf-random-term.h"
#include "view/script/gf-script-private.h"

#include <glib/gi18n.h>

#define BY_REML                                                                                    \
  N_ ("The estimates are by REML. The log-likelihood is that of maximum likelihood, so that "      \
      "models compare.")

#define GLMER(family, saturated)                                                                   \
  {                                                                                                \
    family, GF_R_GROUPED, "lme4",                                                                  \
        "lme4::glmer({formula}, family = " family "(\"{link}\"), nAGQ = 25",                       \
        "control = lme4::glmerControl(\"bobyqa\", tolPwrss = 1e-12)", NULL,                        \
        "logLik({fit}) + with({fit}@resp, sum(" saturated "))",                                    \
        N_ ("With quadrature, lme4 leaves the saturated model’s share out of logLik(); it is "   \
            "added back here."),                                                                   \
        .after = "print(lme4::VarCorr({fit}))"                                                     \
  }

#define TMB_CALL(family)                                                                           \
  "glmmTMB::glmmTMB({formula}, dispformula = ~ {dispersion},\n    family = " family "(\"{link}\")"

#define TMB_RECIPE(id, call)                                                                       \
  {                                                                                                \
    id, GF_R_GROUPED, "glmmTMB", call, .table = "coef(summary({fit}))$cond",                       \
                                       .after = "print(glmmTMB::VarCorr({fit}))"                   \
  }

#define TMB(id, family) TMB_RECIPE (id, TMB_CALL (family))
#define TMB_ZEROS(id, family) TMB_RECIPE (id, TMB_CALL (family) ", ziformula = ~ {zero}")

static const GfRRecipe lmer = {
  "gaussian",
  GF_R_GROUPED,
  "lmerTest",
  "lmerTest::lmer({formula}{weights}",
  "control = lme4::lmerControl(\"bobyqa\")",
  .loglik = "logLik(lme4::refitML({fit}))",
  .note = BY_REML,
  .df = "coef(summary({fit}))[, \"df\"]",
  .after = "print(lme4::VarCorr({fit}))\n  print(anova({fit}, type = 2))",
};

static const GfRRecipe restricted = {
  "gaussian",
  GF_R_GROUPED,
  "glmmTMB",
  TMB_CALL ("gaussian") ", REML = TRUE",
  .table = "coef(summary({fit}))$cond",
  .loglik = "logLik(update({fit}, REML = FALSE))",
  .note = BY_REML,
  .after = "print(glmmTMB::VarCorr({fit}))",
};

static const GfRRecipe by_quadrature[] = {
  GLMER ("binomial", "dbinom(round(y * weights), weights, y, log = TRUE)"),
  GLMER ("poisson", "dpois(y, y, log = TRUE)"),
  { NULL },
};

static const GfRRecipe by_laplace[] = {
  TMB ("gaussian", "gaussian"),
  TMB ("binomial", "binomial"),
  TMB ("poisson", "poisson"),
  TMB ("gamma", "Gamma"),
  TMB ("negbin", "glmmTMB::nbinom2"),
  TMB_ZEROS ("zip", "poisson"),
  TMB_ZEROS ("zinb", "glmmTMB::nbinom2"),
  TMB_ZEROS ("hurdle", "glmmTMB::truncated_nbinom2"),
  TMB ("beta", "glmmTMB::beta_family"),
  TMB ("betabinomial", "glmmTMB::betabinomial"),
  TMB ("ordbeta", "glmmTMB::ordbeta"),
  TMB ("student", "glmmTMB::t_family"),
  TMB ("tweedie", "glmmTMB::tweedie"),
  { NULL },
};

const char gf_r_laplace[] =
    "modes <- NULL\n"
    "laplace <- function(rows, groups, factors) {\n"
    "  a <- do.call(rbind, Map(function(g, l) Matrix::KhatriRao(g$groups, t(g$z %*% l)),\n"
    "                          groups, factors))\n"
    "  u <- if (length(modes) == nrow(a)) modes else numeric(nrow(a))\n"
    "  d <- sqrt(sum(a^2) / ncol(a)) / 1000\n"
    "  far <- TRUE\n"
    "  for (step in 1:100) {\n"
    "    shift <- as.vector(u %*% a)\n"
    "    l <- sapply(c(-d, 0, d), function(e) rows(shift + e))\n"
    "    w <- pmax((2 * l[, 2] - l[, 1] - l[, 3]) / d^2, if (far) 0 else -Inf)\n"
    "    h <- Matrix::tcrossprod(a %*% Matrix::Diagonal(x = w), a)\n"
    "    Matrix::diag(h) <- Matrix::diag(h) + 1\n"
    "    move <- as.vector(Matrix::solve(h, as.vector(a %*% (l[, 3] - l[, 1])) / (2 * d) - u))\n"
    "    if (anyNA(move)) return(-Inf)\n"
    "    if (!far && max(abs(move)) < 1e-9) break\n"
    "    far <- max(abs(move)) > 0.01\n"
    "    u <- u + move / max(1, abs(move))\n"
    "  }\n"
    "  modes <<- u\n"
    "  sum(l[, 2]) - sum(u^2) / 2 - Matrix::determinant(h)$modulus[1] / 2\n"
    "}\n";

/* lme4's || leaves the columns of one term correlated, as those of a category or a curve are. */
static gboolean
parts_columns (const GfFit *fit)
{
  const GfRandomEffects *random;

  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    for (guint a = 1; a < random->n_effects; a++)
      if (random->blocks[a] != random->blocks[a - 1]
          && strchr (random->names[a] != NULL ? random->names[a] : "", '[') != NULL)
        return TRUE;
  return FALSE;
}

static const GfRRecipe *
look_up (const GfRRecipe *recipe, const GfFamily *family)
{
  while (recipe->family != NULL && !g_str_equal (recipe->family, family->id))
    recipe++;
  return recipe->family != NULL ? recipe : NULL;
}

const GfRRecipe *
gf_r_grouped_find_recipe (const GfFit *fit, const GfFamily *family)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  gboolean is_linear = gf_fit_is (fit, GF_FIT_RESTRICTED);

  if (is_linear && spec->parts[GF_PART_DISPERSION] == NULL && !parts_columns (fit))
    return &lmer;
  if (gf_spec_has_one_intercept (spec) && look_up (by_quadrature, family) != NULL)
    return look_up (by_quadrature, family);

  /* glmmTMB's weights are frequencies. */
  if (spec->weights != NULL || spec->link == gf_family_lookup_link (family, "cauchit"))
    return NULL;
  if (!gf_fit_has (fit, GF_TRAIT_CENSORED) && look_up (by_laplace, family) != NULL)
    return is_linear ? &restricted : look_up (by_laplace, family);
  return gf_r_has_likelihood (fit) ? &gf_r_likelihood_recipe : NULL;
}

void
gf_r_write_grouped_notes (const GfFit *fit, const GfRRecipe *recipe, const char *indent,
                          GString *out)
{
  if (!gf_fit_is (fit, GF_FIT_GROUPED) || recipe == &lmer)
    return;
  if (gf_spec_has_one_intercept (gf_fit_get_spec (fit)) && !gf_fit_is (fit, GF_FIT_RESTRICTED)
      && strstr (recipe->call, "nAGQ") == NULL)
    gf_r_write_comment (out, indent,
                        _ ("R uses Laplace’s approximation here and Goodfit a finer quadrature, so "
                           "the numbers agree only to two or three digits."));
  gf_r_write_comment (out, indent,
                      _ ("Goodfit’s errors, intervals and p-values allow for the variances having "
                         "been estimated from few groups. These do not, and differ a little."));
}

static void
write_grouping (GfRData *data, const GfSpec *spec, const GfRandomEffects *random, GString *out)
{
  const GfRandomTerm *first = NULL;

  for (guint t = 0; t < spec->random->len; t++)
    {
      const GfRandomTerm *term = spec->random->pdata[t];
      g_autofree char *effects = gf_r_dup_terms (data, term->effects);
      g_autofree char *name = gf_random_term_dup_grouping (term);
      gboolean is_first = first == NULL;

      if (is_first ? !g_str_equal (name, random->name)
                   : !gf_random_term_shares_grouping (term, first))
        continue;
      g_string_append (out, is_first ? "\n      list(by = ~ " : ", ");
      for (guint i = 0; is_first && i < term->factors->len; i++)
        g_string_append_printf (
            out, "%s%s", gf_r_data_get_name (data, gf_expr_get_column (term->factors->pdata[i])),
            i + 1 < term->factors->len ? " + " : ", effects = c(");
      g_string_append_printf (out, "~ %s", effects);
      first = term;
    }
  g_string_append (out, "), covariance = c(");
  for (guint j = 0; j < random->n_effects * random->n_effects; j++)
    g_string_append_printf (out, "%s%s%s", j > 0 ? "," : "",
                            j % random->n_effects == 0 ? "\n        " : " ",
                            gf_format_exact (random->covariance[j]).text);
  g_string_append (out, "))");
}

void
gf_r_write_groupings (GfRData *data, const GfFit *fit, GString *out)
{
  const GfRandomEffects *random;

  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    {
      g_string_append (out, k == 0 ? ",\n    groups = list(" : ",");
      write_grouping (data, gf_fit_get_spec (fit), random, out);
    }
  if (gf_fit_is (fit, GF_FIT_GROUPED))
    g_string_append_c (out, ')');
}
