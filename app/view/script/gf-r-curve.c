/* How R fits a curve: by nls (), or for another family by glm () on the curve's derivatives. */
#include "base/gf-format.h"
#include "model/curve/gf-curve-edit.h"
#include "model/curve/gf-curve-estimates.h"
#include "view/script/gf-script-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define NOTE                                                                                       \
  N_ ("R needs starting values for a curve. These are Goodfit’s estimates, which R will move "   \
      "away "                                                                                      \
      "from if they are not the best.")

#define SCORING(family, r_family)                                                                  \
  {                                                                                                \
    family, GF_R_CURVE, NULL, "curve_glm(" r_family "(\"identity\"), {formula}{weights}",          \
        .note = NOTE                                                                               \
  }

static const GfRRecipe least_squares = {
  "gaussian",
  GF_R_CURVE,
  NULL,
  "nls({formula}{weights}",
  "control = nls.control(warnOnly = TRUE, nDcentral = TRUE)",
  .note = NOTE,
  .robust_table = "cbind(coef({fit}), sqrt(diag(sandwich::vcovHC(\n"
                  "    lm({fit}$m$resid() ~ 0 + {fit}$m$gradient()), \"HC3\"))))",
};

static const GfRRecipe by_scoring[] = {
  SCORING ("gaussian", "gaussian"),         SCORING ("gamma", "Gamma"),
  SCORING ("invgauss", "inverse.gaussian"), SCORING ("binomial", "binomial"),
  SCORING ("poisson", "poisson"),           SCORING ("quasibinomial", "quasibinomial"),
  SCORING ("quasipoisson", "quasipoisson"),
};

const char gf_r_curve_glm[] =
    "curve_glm <- function(family, formula, start, weights = NULL, data) {\n"
    "  y <- eval(formula[[2]], data)\n"
    "  w <- eval(substitute(weights), data)\n"
    "  b <- unlist(start)\n"
    "  for (step in 1:3) {\n"
    "    values <- list2env(c(relist(b, start), data))\n"
    "    mu <- numericDeriv(formula[[3]], names(start), values, central = TRUE)\n"
    "    slopes <- structure(attr(mu, \"gradient\"), dimnames = list(NULL, names(b)))\n"
    "    rest <- c(mu) + if (family$family == \"gaussian\") 0 else 1e-12 * (1 - 2 * c(mu))\n"
    "    rest <- rest - c(slopes %*% b)\n"
    "    fit <- glm(y ~ 0 + slopes + offset(rest), family, weights = w, start = b)\n"
    "    names(fit$coefficients) <- names(b)\n"
    "    if (fit$rank < length(b) || max(abs(coef(fit) - b) / abs(b)) > 0.1) break\n"
    "    b <- coef(fit)\n"
    "  }\n"
    "  fit\n"
    "}\n";

const GfRRecipe *
gf_r_curve_find_recipe (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GPtrArray *findings = gf_fit_get_findings (fit);

  if (gf_fit_get_design (fit, GF_PART_DISPERSION) != NULL)
    return NULL;

  /* nls () stops with an error where a parameter cannot be told. */
  if (g_str_equal (spec->family->id, least_squares.family)
      && (findings->len == 0
          || ((GfFinding *) findings->pdata[0])->severity != GF_SEVERITY_PROBLEM))
    return &least_squares;
  for (gsize i = 0; i < G_N_ELEMENTS (by_scoring); i++)
    if (g_str_equal (spec->family->id, by_scoring[i].family))
      return &by_scoring[i];
  return NULL;
}

/* A dot at the start keeps it apart from every column. */
static char *
dup_name (const GfCurve *curve, guint k)
{
  return g_regex_match_simple ("^[A-Za-z][A-Za-z0-9_]*\\z", curve->parameters[k], 0, 0)
             ? g_strconcat (".", curve->parameters[k], NULL)
             : g_strdup_printf ("._%u", k + 1);
}

/* Adds the parameter to the list of @starts, and returns what stands for it in the formula. */
static char *
dup_parameter (GfRData *data, const GfFit *fit, guint k, GString *starts)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  double held = gf_spec_lookup_number (spec, GF_CLAUSE_HOLD, spec->curve->parameters[k]);
  GfVariable *group = gf_spec_get_parameter_group (spec, k);
  const char *const *levels =
      group != NULL ? gf_design_get_levels (gf_fit_get_design (fit, GF_PART_MEAN), group) : NULL;
  g_autofree double *values = g_new (double, spec->curve->n_parameters);
  g_autofree char *name = dup_name (spec->curve, k);
  g_autoptr (GString) factor = g_string_new (NULL);

  if (!isnan (held))
    return g_strdup_printf (held < 0 ? "(%s)" : "%s", gf_format_exact (held).text);
  g_string_append_printf (starts, "%s%s = %s", starts->len > 0 ? ",\n      " : "", name,
                          levels != NULL ? "c(" : "");
  for (guint level = 0; level == 0 || (levels != NULL && levels[level] != NULL); level++)
    {
      gf_curve_get_values (fit, level, values);
      g_string_append_printf (starts, "%s%s", level > 0 ? ", " : "",
                              gf_format_exact (values[k]).text);
    }
  if (levels == NULL)
    return g_steal_pointer (&name);
  g_string_append_c (starts, ')');
  gf_r_write_variable (data, group, factor);
  return g_strdup_printf ("%s[%s]", name, factor->str);
}

char *
gf_r_dup_curve (GfRData *data, const GfFit *fit)
{
  const GfCurve *curve = gf_fit_get_spec (fit)->curve;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) starts = g_string_new (NULL);
  g_autofree char *formula = NULL;

  for (guint k = 0; k < curve->n_parameters; k++)
    g_ptr_array_add (texts, dup_parameter (data, fit, k, starts));
  for (guint k = 0; k < curve->inputs->len; k++)
    {
      g_autofree char *input = gf_r_dup_expr (data, curve->inputs->pdata[k]);

      g_ptr_array_add (
          texts,
          g_strdup_printf (gf_expr_get_column (curve->inputs->pdata[k]) ? "%s" : "(%s)", input));
    }
  formula = gf_curve_dup_formula (curve, (const char *const *) texts->pdata,
                                  (const char *const *) texts->pdata + curve->n_parameters);
  return g_strdup_printf ("%s,\n    start = list(%s)", formula, starts->str);
}
