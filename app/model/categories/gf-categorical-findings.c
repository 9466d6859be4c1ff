/* What the user should know about how the fitting of levels went. */
#include "base/gf-format.h"
#include "model/categories/gf-categorical.h"
#include "model/design/gf-design-private.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>

#define MOST_NAMES 6
#define MOST_CELLS 4

static GPtrArray *
list_infinite (const GfFit *fit, GfFinding *finding)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  const GfEquation *equation;

  for (guint index = 0; (equation = gf_fit_get_equation (fit, index)) != NULL; index++)
    for (guint k = 0; equation->design != NULL && k < equation->n_named; k++)
      {
        guint column = gf_equation_get_column (equation, k);
        int flat = gf_fit_find_flat (fit, equation->start, equation->size,
                                     equation->basis + (gsize) k * equation->size);

        if (flat < 0 || flat >= (int) fit->n_infinite
            || gf_design_get_term (equation->design, column) == GF_INTERCEPT_TERM)
          continue;
        g_ptr_array_add (names, g_strdup_printf (_ ("“%s”"), equation->names[k]));
        gf_design_name_columns (equation->design, column, finding);
      }
  return names;
}

/* Adds the empty cells of one category against the response. In an ordinal model they matter only
 * where a level has all its rows at one end of the scale. */
static void
list_empty_cells (const GfFit *fit, guint variable, GPtrArray *cells)
{
  const GfModelFrame *frame = fit->designs[GF_PART_MEAN]->frame;
  const GfCoding *coding = &fit->designs[GF_PART_MEAN]->encoding->codings[variable];
  const GfFrameColumn *values = &frame->variables[variable];
  const GfResponse *response = fit->response;
  const char *name = values->variable->label, *outcome = fit->spec->response->label;
  gsize n_levels = response->n_levels;
  g_autofree gboolean *seen = g_new0 (gboolean, coding->width * n_levels);

  for (gsize i = 0; i < response->n_rows; i++)
    seen[values->levels[values->codes[gf_model_frame_get_row (frame, i)] + 1] * n_levels
         + (gsize) response->y[i]] |= gf_response_get_freq (response, i) > 0;
  for (gsize level = 0; level < coding->width; level++)
    {
      guint n_seen = 0;

      for (gsize k = 0; k < n_levels; k++)
        n_seen += seen[level * n_levels + k];
      for (gsize k = 0; k < n_levels; k++)
        if (n_seen == 1 && seen[level * n_levels + k]
            && (k == 0 || k + 1 == n_levels || !gf_fit_has (fit, GF_TRAIT_ORDERED)))
          /* Translators: a column and one of its levels, twice. */
          g_ptr_array_add (cells,
                           g_strdup_printf (_ ("where “%s” is %s, “%s” is always %s"), name,
                                            coding->levels[level], outcome, response->levels[k]));
        else if (n_seen > 1 && !seen[level * n_levels + k]
                 && (!gf_fit_has (fit, GF_TRAIT_ORDERED)
                     || gf_design_get_levels (fit->designs[GF_PART_THRESHOLD], values->variable)))
          /* Translators: a column and one of its levels, twice. */
          g_ptr_array_add (cells,
                           g_strdup_printf (_ ("where “%s” is %s, “%s” is never %s"), name,
                                            coding->levels[level], outcome, response->levels[k]));
    }
}

static char *
describe_empty_cells (const GfFit *fit)
{
  const GfEncoding *encoding = fit->designs[GF_PART_MEAN]->encoding;
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint variable = 0; variable < encoding->n_variables; variable++)
    if (encoding->codings[variable].levels != NULL)
      list_empty_cells (fit, variable, cells);
  for (guint k = 0; k < MIN (cells->len, MOST_CELLS); k++)
    g_string_append_printf (list, "%s%s", k > 0 ? "; " : "", (char *) cells->pdata[k]);
  if (cells->len > MOST_CELLS)
    g_string_append (list, "; …");
  return cells->len == 0
             ? NULL
             /* Translators: %s is a list, as in "where “site” is north, “vote” is never green". */
             : g_strdup_printf (_ ("Some cells are empty: %s. Merging rare levels on the Data "
                                   "page may mend that."),
                                list->str);
}

static void
add_separation (GfFit *fit, const GfDivergence *divergence)
{
  const GArray *positions = divergence->blocks[GF_PART_MEAN].rows;
  GfFinding *finding =
      gf_fit_add_finding (fit, gf_finding_new ("separation", GF_SEVERITY_PROBLEM, "%s", ""));
  g_autoptr (GPtrArray) names = list_infinite (fit, finding);
  g_autofree char *list =
      gf_format_list ((const char *const *) names->pdata, names->len, MOST_NAMES);
  g_autofree char *cells = describe_empty_cells (fit);
  g_autofree char *text =
      divergence->blocks[GF_PART_MEAN].all_rows
          ? g_strdup (_ ("The predictors give away the level in every row (complete "
                         "separation), so there are no finite estimates."))
          /* Translators: a count of rows, and the names of coefficients. */
          : g_strdup_printf (_ ("The predictors rule out some levels completely in %s of the rows "
                                "(separation), so these have no finite estimate: %s. The other "
                                "estimates and the likelihood-ratio tests still hold."),
                             gf_format_count (positions->len).text, list);

  g_free (finding->text);
  finding->text = g_strjoin (" ", text, cells, NULL);
  for (guint i = 0; i < MIN (positions->len, GF_MOST_NAMED_ROWS); i++)
    gf_finding_add_row (finding,
                        gf_sample_get_row (fit->sample, g_array_index (positions, guint32, i)));
}

/* Thresholds with slopes of their own are lines that meet somewhere. Where they meet among the
 * rows, the likelihood gains by giving a level a negative chance, and may have no maximum. */
static void
add_crossing (GfFit *fit, double n_crossed)
{
  g_autoptr (GfSpec) spec = gf_spec_copy (fit->spec);
  g_autofree char *text = NULL;

  gf_spec_set_family (spec, gf_family_lookup ("multinomial"));
  text = gf_spec_to_text (spec);
  gf_finding_set_fix (
      gf_fit_add_finding (
          fit, gf_finding_new ("boundary", GF_SEVERITY_PROBLEM,
                               _ ("The thresholds cross in %s of the rows, which gives a level a "
                                  "negative chance there, so these numbers should not be used. "
                                  "Free fewer predictors, or merge rare levels."),
                               gf_format_count (n_crossed).text)),
      gf_spec_check (spec, NULL) ? text : NULL, _ ("Try the Multinomial Family"));
}

void
gf_categorical_add_findings (GfFit *fit, const GfMaximum *maximum, double n_crossed,
                             GfFinding *runaway)
{
  GfFinding *aliasing = gf_design_explain_aliasing (fit->designs[GF_PART_MEAN]);

  if (runaway != NULL)
    gf_fit_add_finding (fit, gf_finding_ref (runaway));
  else if (n_crossed > 0)
    add_crossing (fit, n_crossed);
  else if (!maximum->converged)
    gf_fit_add_not_converged (fit);
  else if (gf_fit_is (fit, GF_FIT_SEPARATED))
    add_separation (fit, &maximum->divergence);
  if (aliasing != NULL)
    gf_fit_add_finding (fit, aliasing);
}
