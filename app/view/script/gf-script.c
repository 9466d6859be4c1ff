#include "assess/compare/gf-comparison.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-risks.h"
#include "base/gf-file.h"
#include "base/gf-format.h"
#include "config.h"
#include "view/gf-model-title.h"
#include "view/script/gf-script-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define INDENT "  "

typedef struct
{
  const GfViewContext *context;
  GfRData *data;
  GString *body;
  GPtrArray *packages;
  gboolean uses_hosmer_lemeshow, uses_likelihood_ratio;
} Script;

/* One model being written. */
typedef struct
{
  const GfFit *fit;
  const GfSpec *spec;
  const GfRRecipe *recipe;
  const char *letter;
  const char *rows;   /* The name of its data frame. */
  GHashTable *blanks; /* What goes in for each {name} of a recipe. */
} Model;

static void
need_package (Script *self, const char *package)
{
  if (package != NULL
      && !g_ptr_array_find_with_equal_func (self->packages, package, g_str_equal, NULL))
    g_ptr_array_add (self->packages, (char *) package);
}

/* In one pass, so that nothing in a user's label is ever taken for a blank. */
static void
write_filled (Script *self, const Model *model, const char *text)
{
  for (const char *open; (open = strchr (text, '{')) != NULL; text = strchr (open, '}') + 1)
    {
      g_autofree char *name = g_strndup (open + 1, strcspn (open + 1, "}"));

      g_string_append_len (self->body, text, open - text);
      g_string_append (self->body, g_hash_table_lookup (model->blanks, name));
    }
  g_string_append (self->body, text);
}

/* With a link that can leave the valid range, R often finds no first step by itself. */
static char *
dup_start (Script *self, const Model *model, GError **error)
{
  g_autoptr (GArray) coefficients = NULL;
  GString *start;

  if ((model->spec->link == model->spec->family->links[0] && !model->recipe->needs_start)
      || !strstr (model->recipe->call, "{start}") || gf_fit_is (model->fit, GF_FIT_SEPARATED))
    return g_strdup ("");
  coefficients =
      gf_fit_list_coefficients (model->fit, GF_PART_MEAN, NULL, self->context->progress, error);
  if (coefficients == NULL)
    return NULL;

  gf_r_write_comment (
      self->body, INDENT,
      _ ("R may need starting values for this model. These are Goodfit’s estimates, "
         "which R will move away from if they are not the best."));
  start = g_string_new (",\n    start = c(");
  for (guint k = 0; k < coefficients->len; k++)
    {
      double estimate = g_array_index (coefficients, GfCoefficient, k).estimate;

      g_string_append_printf (start, "%s%s",
                              k == 0       ? ""
                              : k % 4 == 0 ? ",\n              "
                                           : ", ",
                              gf_format_exact (isfinite (estimate) ? estimate : 0).text);
    }
  return g_string_free (g_string_append_c (start, ')'), FALSE);
}

static void
fill_blanks (Script *self, Model *model, char *start)
{
  const GfSpec *spec = model->spec;
  const GfDesign *design = gf_fit_get_design (model->fit, GF_PART_MEAN);
  gboolean has_aliases = gf_design_get_rank (design) < gf_design_get_n_named (design);
  char *formula = gf_r_dup_formula (self->data, model->fit);
  g_autofree char *weights =
      spec->weights != NULL ? gf_r_dup_expr (self->data, spec->weights) : NULL;
  const char *names[] = { "fit",        "formula", "link", "weights", "start",
                          "dispersion", "zero",    "own",  "tol",     "epsilon" };
  char *values[] = {
    g_strconcat ("fit_", model->letter, NULL),
    formula,
    g_strdup (spec->link->r_name),
    g_strconcat (weights != NULL ? ", weights = " : "", weights, NULL),
    start,
    gf_r_dup_terms (self->data, spec->parts[GF_PART_DISPERSION]),
    gf_r_dup_terms (self->data, spec->parts[GF_PART_ZERO]),
    g_strdup (gf_format_exact (gf_fit_get_summary (model->fit)->own).text),
    /* Both decide what R takes for an aliased column; by default, even a cubic in the year. */
    g_strdup (has_aliases ? "" : ", tol = 1e-15"),
    g_strdup (has_aliases ? "1e-8" : "1e-12"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_hash_table_insert (model->blanks, (char *) names[i], values[i]);
  g_hash_table_insert (model->blanks, (char *) "shares", gf_r_dup_shares (model->fit));
  g_hash_table_insert (model->blanks, (char *) "threshold",
                       gf_r_dup_terms (self->data, spec->parts[GF_PART_THRESHOLD]));
  g_hash_table_insert (model->blanks, (char *) "distribution",
                       gf_r_dup_distribution (self->data, model->fit));
  if (model->recipe == &gf_r_likelihood_recipe)
    g_hash_table_insert (model->blanks, (char *) "likelihood",
                         gf_r_dup_likelihood (self->data, model->fit));
  else if (model->recipe->form == GF_R_CENSORED)
    g_hash_table_insert (model->blanks, (char *) "survival",
                         gf_r_dup_survival (self->data, model->fit));
  else
    return;
  g_hash_table_insert (model->blanks, (char *) "terms",
                       gf_r_dup_terms (self->data, spec->parts[GF_PART_MEAN]));
}

static gboolean
fill_dependence (Script *self, Model *model, GError **error)
{
  char *df;

  if (model->spec->sampling != NULL)
    {
      g_autofree char *weights = gf_r_dup_expr (self->data, model->spec->sampling);

      g_hash_table_insert (model->blanks, (char *) "sampling",
                           g_strdup_printf ("with(d, %s)", weights));
    }
  if (!model->spec->serial)
    return TRUE;
  df = gf_r_serial_dup_df (model->fit, self->context->progress, error);
  g_hash_table_insert (model->blanks, (char *) "df", df);
  g_hash_table_insert (model->blanks, (char *) "serial",
                       gf_r_serial_prepare (self->data, model->fit,
                                            g_hash_table_lookup (model->blanks, "formula"),
                                            self->body));
  return df != NULL;
}

static gboolean
has_transform (const GfFit *fit)
{
  double jacobian = gf_fit_get_response (fit)->log_jacobian;

  return jacobian != 0 && isfinite (jacobian);
}

static void
write_notes (Script *self, const Model *model)
{
  const GPtrArray *findings = gf_fit_get_findings (model->fit);

  if (model->recipe->note != NULL)
    gf_r_write_comment (self->body, INDENT, "%s", _ (model->recipe->note));
  if (!model->spec->serial)
    gf_r_write_grouped_notes (model->fit, model->recipe, INDENT, self->body);
  if (has_transform (model->fit))
    gf_r_write_comment (self->body, INDENT,
                        _ ("R’s logLik() and AIC() are for the transformed response. Goodfit adds "
                           "the Jacobian, as is done here, to return to the original scale."));
  if (gf_fit_is (model->fit, GF_FIT_SEPARATED) || gf_fit_is (model->fit, GF_FIT_BOUNDARY))
    gf_r_write_comment (self->body, INDENT,
                        _ ("The best fit lies at a limit. R may stop on the way there, and print "
                           "large or arbitrary values for what Goodfit reports as infinite or on "
                           "the boundary."));
  for (guint i = 0; i < findings->len; i++)
    gf_r_write_comment (self->body, INDENT, "%s", ((GfFinding *) findings->pdata[i])->text);
}

static void
write_log_likelihood (Script *self, const Model *model)
{
  const GfExpr *expr = model->spec->response->expr;
  g_autofree char *transform = NULL;

  if (isnan (gf_fit_get_summary (model->fit)->log_likelihood))
    {
      g_string_append (self->body, "NA");
      return;
    }
  write_filled (self, model,
                model->recipe->loglik != NULL ? model->recipe->loglik : "logLik({fit})");
  if (!has_transform (model->fit))
    return;

  /* These two are missing from R's table of derivatives, and bounds have no Jacobian. */
  transform = gf_r_dup_expr (self->data, expr);
  if (strstr (transform, "qlogis(") != NULL || strstr (transform, "I(") != NULL
      || gf_fit_has (model->fit, GF_TRAIT_CENSORED))
    g_string_append_printf (self->body, " + %s",
                            gf_format_exact (gf_fit_get_response (model->fit)->log_jacobian).text);
  else
    g_string_append_printf (
        self->body, " +\n      nrow(%s) * mean(log(abs(eval(D(quote(%s), \"%s\"), %s))))",
        model->rows, transform, gf_r_data_get_name (self->data, gf_expr_get_columns (expr)[0]),
        model->rows);
}

static void
write_measures (Script *self, const Model *model)
{
  const GfOptions *options = self->context->options;
  gboolean is_glm = g_str_has_prefix (model->recipe->call, "glm(");

  if (model->recipe->df != NULL)
    {
      g_string_append (self->body, ",\n    df = ");
      write_filled (self, model, model->recipe->df);
    }
  else if (gf_fit_is (model->fit, GF_FIT_SCALED))
    write_filled (self, model, ",\n    df = df.residual({fit})");
  if (model->recipe->form == GF_R_LINEAR)
    write_filled (self, model, ", sigma = sigma({fit})");
  else if (is_glm)
    write_filled (self, model, ", deviance = deviance({fit})");

  /* R's own R² goes by the word "intercept", and counts an offset as explained. */
  if (model->recipe->form == GF_R_LINEAR && model->spec->parts[GF_PART_MEAN]->offsets->len == 0
      && model->spec->parts[GF_PART_MEAN]->intercept
             == gf_design_spans_constant (gf_fit_get_design (model->fit, GF_PART_MEAN)))
    write_filled (self, model, ", r2 = summary({fit})$r.squared");
  if (is_glm && gf_fit_test_applies (&gf_fit_test_hosmer_lemeshow, model->fit)
      && model->spec->parts[GF_PART_MEAN]->terms->len > 0)
    {
      self->uses_hosmer_lemeshow = TRUE;
      g_string_append_printf (self->body, ",\n    hosmer_lemeshow = hosmer_lemeshow(fit_%s, %.0f)",
                              model->letter, gf_options_get_number (options, &gf_param_groups));
    }
}

static void
write_report (Script *self, const Model *model)
{
  const GfOptions *options = self->context->options;
  const char *table = model->recipe->table != NULL ? model->recipe->table : "coef(summary({fit}))";

  if (gf_fit_uses_robust_errors (model->fit, options))
    {
      need_package (self, "sandwich");
      table = model->recipe->robust_table != NULL
                  ? model->recipe->robust_table
                  : "cbind(na.omit(coef({fit})), sqrt(diag(sandwich::vcovHC({fit}, \"HC3\"))))";
    }
  g_string_append_printf (self->body, INDENT "results$%s <- report(\"%s\", ", model->letter,
                          model->letter);
  write_filled (self, model, table);
  g_string_append (self->body, ",\n    loglik = ");
  write_log_likelihood (self, model);
  g_string_append_printf (self->body, ",\n    parameters = %u, n = nrow(%s), level = %s",
                          gf_fit_get_summary (model->fit)->n_parameters, model->rows,
                          gf_format_exact (gf_options_get_number (options, &gf_param_level)).text);
  write_measures (self, model);
  g_string_append (self->body, ")\n");
}

static void
write_fit (Script *self, Model *model)
{
  if (model->spec->freq != NULL)
    {
      g_autofree char *freq = gf_r_dup_expr (self->data, model->spec->freq);

      model->rows = "repeated";
      g_string_append_printf (
          self->body, INDENT "repeated <- d[rep(seq_len(nrow(d)), with(d, %s)), , drop = FALSE]\n",
          freq);
    }
  write_filled (self, model, INDENT "{fit} <- ");
  write_filled (self, model, model->recipe->call);
  g_string_append_printf (self->body, ", data = %s", model->rows);
  if (model->recipe->control != NULL)
    {
      g_string_append (self->body, ",\n    ");
      write_filled (self, model, model->recipe->control);
    }
  g_string_append (self->body, ")\n");
}

static const GfRRecipe *
find_recipe (const GfViewModel *given)
{
  return given->fit != NULL ? gf_r_recipe_find (given->fit) : NULL;
}

static gboolean
write_model (Script *self, const GfViewModel *given, GError **error)
{
  g_autoptr (GHashTable) blanks = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  Model model = { given->fit, NULL,  find_recipe (given), gf_model_get_letter (given->slot),
                  "d",        blanks };
  char *start;

  /* Translators: a model's letter, and its text. */
  gf_r_write_comment (g_string_append_c (self->body, '\n'), INDENT, _ ("Model %s is %s"),
                      model.letter, given->text);
  if (model.recipe == NULL)
    {
      gf_r_write_comment (self->body, INDENT, "%s",
                          given->fit == NULL ? given->refusal
                                             : _ ("None of R’s usual packages fits this model."));
      return TRUE;
    }
  model.spec = gf_fit_get_spec (given->fit);
  need_package (self, model.recipe->package);
  write_notes (self, &model);
  start = dup_start (self, &model, error);
  if (start == NULL)
    return FALSE;
  fill_blanks (self, &model, start);
  if (!fill_dependence (self, &model, error))
    return FALSE;
  write_fit (self, &model);
  write_report (self, &model);
  if (model.recipe->after != NULL)
    {
      g_string_append (self->body, INDENT);
      write_filled (self, &model, model.recipe->after);
      g_string_append_c (self->body, '\n');
    }
  if (gf_r_find_test_of_counts (model.fit) != NULL)
    {
      g_string_append (self->body, INDENT);
      write_filled (self, &model, gf_r_find_test_of_counts (model.fit));
      g_string_append_printf (self->body, ", data = %s)\n", model.rows);
    }
  if (model.recipe != &gf_r_held_recipe && gf_r_has_distribution (model.fit))
    {
      write_filled (self, &model, INDENT "distribution({formula}{distribution}");
      g_string_append_printf (self->body, ", data = %s)\n", model.rows);
    }
  return TRUE;
}

static gboolean
write_pair (Script *self, const GfViewModel *a, const GfViewModel *b, GError **error)
{
  GfComparison result;
  const char *small, *large;

  if (!gf_comparison_init (&result, a->fit, b->fit, self->context->progress, error))
    return FALSE;
  small = gf_model_get_letter ((result.second_is_smaller ? b : a)->slot);
  large = gf_model_get_letter ((result.second_is_smaller ? a : b)->slot);

  if (result.has_lrt && !isnan (result.lrt.p) && result.incomparable == NULL)
    {
      self->uses_likelihood_ratio = TRUE;
      g_string_append_c (self->body, '\n');
      if (result.lrt.reason != NULL)
        gf_r_write_comment (self->body, INDENT, "%s", result.lrt.reason);
      g_string_append_printf (
          self->body, INDENT "likelihood_ratio(\"%s, %s\", results$%s, results$%s%s)\n", small,
          large, small, large, result.lrt.method == GF_METHOD_MIXTURE ? ", boundary = TRUE" : "");
    }
  if (!result.has_f || find_recipe (a) != find_recipe (b) || find_recipe (a)->form == GF_R_SERIAL)
    return TRUE;
  if (find_recipe (a)->form == GF_R_SAMPLED)
    g_string_append_printf (self->body,
                            INDENT "print(survey::regTermTest(fit_%s, "
                                   "setdiff(labels(terms(fit_%s)), labels(terms(fit_%s)))))\n",
                            large, large, small);
  else if (find_recipe (a)->df != NULL)
    g_string_append_printf (
        self->body,
        INDENT "within <- qr(qr.solve(model.matrix(fit_%s), model.matrix(fit_%s)))\n" INDENT
               "beyond <- qr.Q(within, TRUE)[, -seq_len(within$rank), drop = FALSE]\n" INDENT
               "print(lmerTest::contest(fit_%s, t(beyond)))\n",
        large, small, large);
  else if (gf_fit_has (a->fit, GF_TRAIT_INDEPENDENT))
    g_string_append_printf (self->body, INDENT "print(anova(fit_%s, fit_%s, test = \"F\"))\n",
                            small, large);
  return TRUE;
}

static gboolean
write_body (Script *self, GError **error)
{
  const GfViewModel *models = self->context->models;
  guint n = self->context->n_models;

  g_string_append (self->body, "analyse <- function(d) {\n" INDENT "results <- list()\n");
  for (guint i = 0; i < n; i++)
    if (!write_model (self, &models[i], error))
      return FALSE;
  for (guint a = 0; a < n; a++)
    for (guint b = a + 1; b < n; b++)
      if (find_recipe (&models[a]) != NULL && find_recipe (&models[b]) != NULL
          && !write_pair (self, &models[a], &models[b], error))
        return FALSE;
  g_string_append (self->body, INDENT "invisible(results)\n}\n");
  return TRUE;
}

static void
write_head (const Script *self, const GfSample *sample, const char *source, const char *data_name,
            GString *out)
{
  const GPtrArray *findings = gf_sample_get_findings (sample);
  g_autofree char *packages = gf_format_list ((const char *const *) self->packages->pdata,
                                              self->packages->len, self->packages->len);

  gf_r_write_comment (
      out, "",
      /* Translators: a version, and a file. */
      _ ("This script refits the models that Goodfit %s fitted to “%s”. Run it with "
         "Rscript, in R 4.0 or later."),
      GF_VERSION, source);
  if (self->packages->len > 0)
    gf_r_write_comment (
        out, "",
        ngettext ("It needs the package %s.", "It needs the packages %s.", self->packages->len),
        packages);
  gf_r_write_comment (
      g_string_append (out, "#\n"), "",
      /* Translators: a file, and two counts. */
      _ ("The data are in “%s”, beside this file, as Goodfit used them: after any edits, with the "
         "categories in the same order, and only the rows that every model could "
         "use (%s of %s)."),
      data_name, gf_format_count ((double) gf_sample_get_n_rows (sample)).text,
      gf_format_count ((double) gf_table_get_n_rows (gf_sample_get_table (sample))).text);
  for (guint i = 0; i < findings->len; i++)
    gf_r_write_comment (out, "", "%s", ((GfFinding *) findings->pdata[i])->text);
}

static void
write_functions (const Script *self, GString *out)
{
  gf_r_write_comment (g_string_append_c (out, '\n'), "",
                      _ ("Prints one model. The intervals are Wald or t intervals, where R’s "
                         "confint() would profile the likelihood."));
  g_string_append (out, gf_r_report);
  if (self->uses_hosmer_lemeshow)
    {
      gf_r_write_comment (g_string_append_c (out, '\n'), "",
                          _ ("Equal risks stay in one group. Packages that cut the groups in "
                             "another way give a slightly different statistic."));
      g_string_append (out, gf_r_hosmer_lemeshow);
    }
  if (strstr (self->body->str, "curve_glm(") != NULL)
    g_string_append (g_string_append_c (out, '\n'), gf_r_curve_glm);
  if (strstr (self->body->str, "distribution(") != NULL)
    g_string_append (g_string_append_c (out, '\n'), gf_r_distribution);
  if (strstr (self->body->str, "by_likelihood(") != NULL)
    g_string_append (g_string_append_c (out, '\n'), gf_r_by_likelihood);
  if (strstr (self->body->str, "    groups = list(") != NULL)
    g_string_append (g_string_append_c (out, '\n'), gf_r_laplace);
  if (strstr (out->str, " maximise(") != NULL)
    g_string_append (g_string_append_c (out, '\n'), gf_r_maximise);
  gf_r_write_category_functions (self->body->str, out);
  if (self->uses_likelihood_ratio)
    g_string_append (g_string_append_c (out, '\n'), gf_r_likelihood_ratio);
}

/* R knows a script's own path only from source () or from the arguments of Rscript. */
static void
write_ending (const char *data_name, GString *out)
{
  g_string_append (
      out, "\nscript <- c(unlist(lapply(rev(sys.frames()), function(frame) frame$ofile)),\n"
           "  sub(\"^--file=\", \"\", grep(\"^--file=\", commandArgs(), value = TRUE)), \".\")[1]\n"
           "folder <- dirname(gsub(\"~+~\", \" \", script, fixed = TRUE))\n"
           "d <- eval(parse(file.path(folder, ");
  gf_r_write_string (data_name, out);
  g_string_append (out, "), encoding = \"UTF-8\"))\nanalyse(d)\n");
}

char *
gf_script_dup_data_path (const char *path)
{
  gboolean has_ending = g_str_has_suffix (path, ".R") || g_str_has_suffix (path, ".r");

  return g_strdup_printf ("%.*s-goodfit-data.R", (int) strlen (path) - 2 * has_ending, path);
}

gboolean
gf_script_write (const GfViewContext *context, const char *path, const GfSource *source,
                 GError **error)
{
  const GfSample *sample = gf_view_context_get_sample (context);
  g_autofree char *data_path = gf_script_dup_data_path (path);
  g_autofree char *data_name = g_filename_display_basename (data_path);
  g_autoptr (GfRData) data = gf_r_data_new (sample);
  g_autoptr (GString) body = g_string_new (NULL);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GPtrArray) packages = g_ptr_array_new ();
  g_autoptr (GBytes) script = NULL;
  Script self = { context, data, body, packages };

  if (sample == NULL)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                         _ ("There is no fitted model to write a script for. Fit one first."));
  if (sample == NULL || !write_body (&self, error))
    return FALSE;
  write_head (&self, sample, gf_source_get_name (source), data_name, out);
  g_string_append_printf (out, "\n%s", body->str);
  write_functions (&self, out);
  write_ending (data_name, out);
  script = g_string_free_to_bytes (g_steal_pointer (&out));
  return gf_file_write (
      (GfNewFile[]){ { path, script }, { data_path, .produce = gf_r_data_produce, .data = data } },
      2, source, context->progress, error);
}
