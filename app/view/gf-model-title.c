#include "view/gf-model-title.h"

#include "assess/categories/gf-category-tests.h"
#include "assess/describe/gf-description.h"
#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "model/curve/gf-curve.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-distribution.h"
#include "model/spec/gf-random-term.h"
#include "model/spec/gf-spec-edit.h"
#include "view/gf-names.h"

#include <glib/gi18n.h>
#include <math.h>

const char *
gf_model_get_letter (guint slot)
{
  static const char *const letters[GF_MAX_MODELS] = { "A", "B", "C", "D", "E", "F",
                                                      "G", "H", "I", "J", "K", "L" };

  return letters[slot % GF_MAX_MODELS];
}

static char *
dup_curve_title (const GfSpec *spec)
{
  const GfNamedCurve *named = spec->curve->named;
  /* Translators: %s is the name of a curve, such as "Dose-response". */
  g_autofree char *title = named != NULL ? g_strdup_printf (_ ("%s curve"), _ (named->title))
                                         : g_strdup (_ ("Nonlinear regression"));

  return spec->family == gf_family_list ()[0]
             ? g_steal_pointer (&title)
             : g_strdup_printf ("%s (%s)", title, _ (spec->family->title));
}

static char *
dup_regression (const GfSpec *spec)
{
  if (spec->curve != NULL)
    return dup_curve_title (spec);
  if (spec->link == spec->family->links[0])
    return g_strdup (_ (spec->family->regression));
  /* Translators: a family and a link, as in "Binomial regression (probit link)". */
  return g_strdup_printf (_ ("%s regression (%s link)"), _ (spec->family->title), spec->link->id);
}

static char *
dup_kind (const GfSpec *spec)
{
  g_autofree char *kind = dup_regression (spec);

  if (spec->serial)
    return g_strdup_printf (
        spec->random->len > 0
            /* Translators: %s is a kind of model, such as "Linear regression". */
            ? _ ("%s (random effects, serial errors)")
            /* Translators: %s is a kind of model, such as "Linear regression". */
            : _ ("%s (serial errors)"),
        kind);
  if (spec->random->len == 0)
    return g_steal_pointer (&kind);
  if (gf_spec_has_one_intercept (spec))
    /* Translators: a model with a random intercept; %s is its kind, such as "Linear regression". */
    return g_strdup_printf (_ ("%s (random intercept)"), kind);
  /* Translators: a mixed model; %s is its kind, such as "Linear regression". */
  return g_strdup_printf (_ ("%s (random effects)"), kind);
}

static gpointer
name_interval (gpointer data, GfProgress *progress, GError **error)
{
  const GfSpec *spec = data;
  const char *column = gf_expr_get_column (spec->up_to);

  return g_strdup_printf (_ ("%s to %s"), spec->response->label,
                          column != NULL ? column : gf_expr_get_text (spec->up_to));
}

const char *
gf_model_get_response_name (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  /* What is modelled lies between the two ends, and is neither of them. */
  if (spec->up_to != NULL && gf_expr_get_column (spec->response->expr) != NULL)
    return gf_memo_get (gf_fit_get_memo (fit), "interval-name", name_interval, (gpointer) spec,
                        g_free, NULL, NULL);
  return gf_name_variable (fit, spec->response);
}

char *
gf_model_dup_event (const GfFit *fit, const char **name)
{
  const GfVariable *response = gf_fit_get_spec (fit)->response;
  const char *event = gf_fit_get_response (fit)->event;
  char *value = event != NULL ? gf_variable_dup_event (response) : NULL;
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));

  *name = value != NULL
              ? gf_name_column (gf_table_lookup (table, gf_variable_get_column (response)))
              : gf_model_get_response_name (fit);
  return value != NULL ? value : g_strdup (event);
}

char *
gf_model_dup_title (const GfFit *fit)
{
  g_autofree char *kind = dup_kind (gf_fit_get_spec (fit));
  const char *name;
  g_autofree char *event = gf_model_dup_event (fit, &name);

  if (gf_fit_has (fit, GF_TRAIT_CATEGORIES) && gf_fit_is_of_shares (fit))
    return g_strdup_printf (_ ("Shares of the levels of “%s”"), name);
  if (gf_fit_is_distribution (fit))
    /* Translators: a family and a column, as in "Weibull distribution of “hours”". */
    return g_strdup_printf (_ ("%s distribution of “%s”"), _ (gf_fit_get_spec (fit)->family->title),
                            name);
  if (event != NULL)
    /* Translators: a kind of model, its response, and the level that counts as the event. */
    return g_strdup_printf (_ ("%s of “%s” (event: %s)"), kind, name, event);
  /* Translators: a kind of model and its response, as in "Linear regression of “height”". */
  return g_strdup_printf (_ ("%s of “%s”"), kind, name);
}

char *
gf_model_dup_response_title (const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const char *name;
  g_autofree char *event = gf_model_dup_event (fit, &name);

  if (event != NULL)
    /* Translators: a column and one of its levels, as in "Probability that smoker is yes". */
    return g_strdup_printf (_ ("Probability that %s is %s"), name, event);
  if (gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL) && response->sizes != NULL)
    /* Translators: %s is the column that counts the successes. */
    return g_strdup_printf (_ ("%s, as a share of the trials"), name);
  return gf_fit_get_spec (fit)->up_to != NULL
             ? g_strdup (name)
             : gf_name_dup_axis (fit, gf_fit_get_spec (fit)->response);
}

char *
gf_title_dup_in_sentence (const char *title)
{
  /* Translators: this is not shown. Write "keep" if a title such as "Odds ratio" keeps its capitals
   * inside a sentence, as in German, and "lower" if it loses them. */
  gboolean keep = g_str_equal (C_ ("capitals inside a sentence", "lower"), "keep");

  return keep ? g_strdup (title) : g_utf8_strdown (title, -1);
}

/* What the rows hold or stand for, each after a @separator. */
static void
write_counts (const GfFit *fit, const char *separator, GString *out)
{
  double n_cases = gf_fit_count_cases (fit), n_events = gf_fit_count_events (fit);
  const GfRandomEffects *random;

  if (n_cases != (double) gf_fit_get_response (fit)->n_rows)
    g_string_append_printf (g_string_append (out, separator),
                            ngettext ("%s observation", "%s observations", (gulong) n_cases),
                            gf_format_count (n_cases).text);
  if (!isnan (n_events))
    g_string_append_printf (g_string_append (out, separator),
                            ngettext ("%s event", "%s events", (gulong) n_events),
                            gf_format_count (n_events).text);
  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    /* Translators: a count, and a column. */
    g_string_append_printf (
        g_string_append (out, separator),
        ngettext ("%s group of “%s”", "%s groups of “%s”", random->groups.n_groups),
        gf_format_count (random->groups.n_groups).text, random->name);
}

char *
gf_model_dup_size (const GfFit *fit)
{
  gsize n_rows = gf_fit_get_response (fit)->n_rows;
  GString *size = g_string_new (NULL);

  g_string_printf (size, ngettext ("%s row", "%s rows", n_rows), gf_format_count (n_rows).text);
  write_counts (fit, ", ", size);
  return g_string_free (size, FALSE);
}

const char *
gf_origin_get_title (GfOrigin origin)
{
  if (origin == GF_ORIGIN_USER)
    return NULL;
  /* Translators: these three describe a model, as in "189 rows · picked by a search". */
  return origin == GF_ORIGIN_SEARCH     ? _ ("picked by a search")
         : origin == GF_ORIGIN_REMEDIES ? _ ("reached by remedies")
                                        : _ ("picked by a search, with remedies");
}

GfNode *
gf_model_heading_new (const GfViewModel *model)
{
  const GfResponse *response = gf_fit_get_response (model->fit);
  const GfExpr *weight = gf_spec_get_case_weight (gf_fit_get_spec (model->fit));
  const GfExpr *sampling = gf_fit_get_spec (model->fit)->sampling;
  gsize n_read = gf_table_get_n_rows (gf_sample_get_table (gf_fit_get_sample (model->fit)));
  g_autofree char *title = gf_model_dup_title (model->fit);
  g_autoptr (GString) caption = g_string_new (NULL);
  g_autofree char *named = model->name != NULL ? g_strjoin (": ", model->name, title, NULL) : NULL;
  GfNode *heading =
      gf_node_set_model (gf_node_new (NULL, named != NULL ? named : title), model->slot);
  gsize n_bounds = 0;

  for (gsize i = 0; response->lower != NULL && i < response->n_rows; i++)
    n_bounds += !gf_response_is_exact (response, i);
  if (response->n_rows < n_read)
    /* Translators: two counts. */
    g_string_printf (caption, ngettext ("%s of %s row", "%s of %s rows", n_read),
                     gf_format_count (response->n_rows).text, gf_format_count (n_read).text);
  else
    g_string_printf (caption, ngettext ("%s row", "%s rows", n_read),
                     gf_format_count (n_read).text);
  if (sampling != NULL)
    /* Translators: follows a count of rows; %s is a column. */
    g_string_append_printf (g_string_append (caption, " · "), _ ("survey weights “%s”"),
                            gf_expr_get_column (sampling) != NULL ? gf_expr_get_column (sampling)
                                                                  : gf_expr_get_text (sampling));
  else if (weight != NULL)
    /* Translators: follows a count of rows; %s is a column. */
    g_string_append_printf (g_string_append (caption, " · "), _ ("weighted by “%s”"),
                            gf_expr_get_column (weight));
  if (model->origin != GF_ORIGIN_USER)
    g_string_append_printf (caption, " · %s", gf_origin_get_title (model->origin));
  gf_node_add_field (heading, "origin/search", NULL,
                     gf_cell_boolean ((model->origin & GF_ORIGIN_SEARCH) != 0));
  gf_node_add_field (heading, "origin/remedies", NULL,
                     gf_cell_boolean ((model->origin & GF_ORIGIN_REMEDIES) != 0));
  if (n_bounds > 0)
    /* Translators: follows a count of rows. */
    g_string_append_printf (g_string_append (caption, " · "),
                            ngettext ("%s censored", "%s censored", n_bounds),
                            gf_format_count (n_bounds).text);
  write_counts (model->fit, " · ", caption);
  return gf_node_set_caption (heading, "%s · %s", caption->str, model->text);
}

GfCell
gf_model_name_coefficient (const char *name)
{
  /* Translators: the constant term, in a table of coefficients. */
  return gf_cell_named (name, g_str_equal (name, "(Intercept)") ? _ ("(Intercept)") : name);
}
