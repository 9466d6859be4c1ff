/* The R for models with serial errors, which nlme fits, and with survey weights. */
#include "base/gf-format.h"
#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-dependence.h"
#include "model/kind/gf-serial.h"
#include "model/spec/gf-random-term.h"
#include "view/script/gf-script-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define DAYS_IN_MONTH 30.436875

#define NLME(function, control)                                                                        \
  {                                                                                                    \
    "gaussian", GF_R_SERIAL, "nlme", "nlme::" function "({serial}", control,                           \
        "summary({fit})$tTable", "logLik(update({fit}, method = \"ML\"))",                             \
        N_ ("nlme has no Satterthwaite’s degrees of freedom, so Goodfit’s are written out below. " \
            "Time is counted in usual steps, and R’s Phi is for one of them."),                        \
        .df = "{df}"                                                                                   \
  }

#define SVYGLM(id, family)                                                                         \
  {                                                                                                \
    id, GF_R_SAMPLED, "survey",                                                                    \
        "survey::svyglm({formula}, family = " family "(\"{link}\"){start},\n"                      \
        "    design = survey::svydesign(~1, weights = {sampling}",                                 \
        "nest = FALSE), control = glm.control(epsilon = {epsilon}, maxit = 200)",                  \
        .df = "df.residual({fit})"                                                                 \
  }

static const GfRRecipe serial[] = {
  NLME ("gls", "control = nlme::glsControl(singular.ok = TRUE)"),
  NLME ("lme", "control = nlme::lmeControl(msMaxIter = 500, returnObject = TRUE)"),
};

static const GfRRecipe sampled[] = {
  SVYGLM ("gaussian", "gaussian"),
  SVYGLM ("binomial", "quasibinomial"),
  SVYGLM ("poisson", "quasipoisson"),
  SVYGLM ("quasibinomial", "quasibinomial"),
  SVYGLM ("gamma", "Gamma"),
  SVYGLM ("quasipoisson", "quasipoisson"),
  SVYGLM ("invgauss", "inverse.gaussian"),
  { "ordinal", GF_R_SAMPLED, "survey",
    "survey::svyolr({formula},\n    design = survey::svydesign(~1, weights = {sampling}",
    "nest = FALSE), control = list(reltol = 1e-14)", .df = "nrow(d) - nrow(vcov({fit}))" },
};

/* nlme takes no offsets, and has its own way with a spread that varies. */
const GfRRecipe *
gf_r_serial_find_recipe (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  if (spec->parts[GF_PART_DISPERSION] != NULL || spec->parts[GF_PART_THRESHOLD] != NULL
      || (gf_fit_has (fit, GF_TRAIT_CATEGORIES) && spec->link != &gf_link_logit)
      || gf_fit_has (fit, GF_TRAIT_CENSORED))
    return NULL;
  if (spec->serial)
    return spec->parts[GF_PART_MEAN]->offsets->len == 0 ? &serial[spec->random->len] : NULL;
  for (gsize k = 0; k < G_N_ELEMENTS (sampled) && spec->weights == NULL; k++)
    if (g_str_equal (sampled[k].family, spec->family->id))
      return &sampled[k];
  return NULL;
}

char *
gf_r_serial_dup_df (const GfFit *fit, GfProgress *progress, GError **error)
{
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, progress, error);
  GString *out;

  if (list == NULL)
    return NULL;
  out = g_string_new ("c(");
  for (guint k = 0; k < list->len; k++)
    {
      const GfCoefficient *each = &g_array_index (list, GfCoefficient, k);

      if (each->state != GF_ESTIMATE_ALIASED)
        g_string_append_printf (
            out, "%s%s", out->len > 2 ? ", " : "",
            isnan (each->df) ? "NA" : gf_format_exact (round (1e4 * each->df) / 1e4).text);
    }
  return g_string_free (g_string_append_c (out, ')'), FALSE);
}

static void
write_factors (GfRData *data, const GfSpec *spec, gboolean with_series, GString *out)
{
  const GfRandomTerm *term = spec->random->len > 0 ? spec->random->pdata[0] : NULL;
  const GPtrArray *factors = term != NULL ? term->factors : NULL;

  g_string_append (out, "interaction(rep(1, nrow(d))");
  for (guint k = 0; factors != NULL && k < factors->len; k++)
    g_string_append_printf (out, ", d$%s",
                            gf_r_data_get_name (data, gf_expr_get_column (factors->pdata[k])));
  if (with_series && spec->series != NULL)
    g_string_append_printf (out, ", d$%s",
                            gf_r_data_get_name (data, gf_expr_get_column (spec->series)));
  g_string_append (out, ", drop = TRUE)\n");
}

/* nlme knows no dates, and makes a level of its own of a series that is just a group. */
char *
gf_r_serial_prepare (GfRData *data, const GfFit *fit, const char *formula, GString *out)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfSeries *series = gf_fit_get_serial (fit)->series;
  const GfRandomTerm *term = spec->random->len > 0 ? spec->random->pdata[0] : NULL;
  gboolean is_nested = term != NULL && series->n_series > gf_fit_get_clusters (fit)->n_groups;
  GString *call = g_string_new (term != NULL ? NULL : formula);

  write_factors (data, spec, TRUE, g_string_append (out, "  d$.series <- "));
  if (is_nested)
    write_factors (data, spec, FALSE, g_string_append (out, "  d$.group <- "));
  if (spec->time == NULL)
    g_string_append (out, "  d$.time <- ave(seq_len(nrow(d)), d$.series, FUN = seq_along)\n");
  else
    {
      g_string_append_printf (
          out, "  d$.time <- ave(as.numeric(d$%s), d$.series, FUN = function(t) t - min(t))\n",
          gf_r_data_get_name (data, gf_expr_get_column (spec->time)));
      if (series->in_months)
        g_string_append (out, "  d$.time <- round(d$.time / " G_STRINGIFY (DAYS_IN_MONTH) ")\n");
      g_string_append_printf (out,
                              series->is_whole ? "  d$.time <- round(d$.time / %s)\n"
                                               : "  d$.time <- d$.time / %s\n",
                              gf_format_exact (series->step).text);
    }
  if (term != NULL)
    {
      g_autofree char *effects = gf_r_dup_terms (data, term->effects);

      g_string_append (out, "  library(nlme)\n"); /* Or update () cannot find it again. */
      g_string_printf (call, "lme4::nobars(%s),\n    random = list(%s = nlme::%s(~ %s))", formula,
                       is_nested ? ".group" : ".series", term->correlated ? "pdLogChol" : "pdDiag",
                       effects);
    }
  g_string_append_printf (call, ",\n    correlation = nlme::%s(%s, form = ~ .time | %s.series)",
                          series->is_whole ? "corAR1" : "corCAR1",
                          gf_fit_get_serial (fit)->neighbour < 0 ? "-0.3" : "0.3",
                          is_nested ? ".group/" : "");
  if (spec->weights != NULL)
    {
      g_autofree char *weights = gf_r_dup_expr (data, spec->weights);

      g_string_append_printf (out, "  d$.variance <- with(d, 1 / (%s))\n", weights);
      g_string_append (call, ", weights = nlme::varFixed(~ .variance)");
    }
  return g_string_free (call, FALSE);
}
