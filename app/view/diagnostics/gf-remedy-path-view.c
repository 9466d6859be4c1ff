/* Where the remedies lead: the last model, what is left to say of it, and each step on the way. */
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/diagnostics/gf-remedy-path.h"
#include "base/gf-format.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/fit/gf-fit-views.h"

#include <glib/gi18n.h>
#include <math.h>

static const GfRemedyStep *
get_step (const GfRemedyPath *path, guint index)
{
  return &g_array_index (path->steps, GfRemedyStep, index);
}

static GPtrArray *
list_troubles (const GPtrArray *findings)
{
  GPtrArray *troubles = gf_findings_new ();

  for (guint k = 0; k < findings->len; k++)
    {
      GfFinding *finding = findings->pdata[k];

      if (finding->severity != GF_SEVERITY_NOTE && !g_str_equal (finding->code, "rows-dropped"))
        g_ptr_array_add (troubles, gf_finding_ref (finding));
    }
  return troubles;
}

/* Green only if nothing went unchecked. */
static GfNode *
add_verdict (GfNode *block, const GfRemedyPath *path, const GPtrArray *left)
{
  guint n = path->steps->len;
  g_autofree char *skipped = gf_fit_dup_checks (get_step (path, n - 1)->fit, GF_CHECKS_SKIPPED);
  GfNode *verdict;

  if (left->len == 0)
    verdict = gf_node_add_verdict (
        block, skipped != NULL ? GF_TONE_PLAIN : GF_TONE_GOOD,
        ngettext ("%s remedy leads to a model in which the checks find no problem.",
                  "%s remedies lead to a model in which the checks find no problem.", n),
        gf_format_count (n).text);
  else if (((GfFinding *) left->pdata[0])->severity == GF_SEVERITY_CAUTION)
    verdict = gf_node_add_verdict (
        block, GF_TONE_PLAIN,
        ngettext ("%s remedy leads to a model with no clear problem, but something to look at.",
                  "%s remedies lead to a model with no clear problem, but something to look at.",
                  n),
        gf_format_count (n).text);
  else
    verdict = gf_node_add_verdict (
        block, GF_TONE_CAUTION,
        ngettext ("%s remedy leads to a better model, but a problem is left that has no remedy.",
                  "%s remedies lead to a better model, but a problem is left that has no remedy.",
                  n),
        gf_format_count (n).text);
  return gf_node_set_caption (
      verdict, _ ("The data chose these steps, so the last model’s p-values look better than they "
                  "should. Keep only the steps that make sense for your subject."));
}

static char *
dup_model_texts (const GfRemedyPath *path)
{
  GString *lines = g_string_new (NULL);

  for (guint k = 0; k < path->steps->len; k++)
    g_string_append_printf (lines, "%s%s", k > 0 ? "\n" : "", get_step (path, k)->finding->fix);
  return g_string_free (lines, FALSE);
}

static void
add_buttons (GfNode *verdict, const GfRemedyPath *path)
{
  g_autofree char *all = dup_model_texts (path);

  gf_node_emphasise (gf_node_add_button (verdict, _ ("Try the Last Model"), GF_ACTION_ADD_REMEDY,
                                         get_step (path, path->steps->len - 1)->finding->fix));
  if (path->steps->len > 1)
    gf_node_add_button (verdict, _ ("Compare Every Step"), GF_ACTION_ADD_REMEDY, all);
  gf_node_add_button (verdict, _ ("Close the Path"), GF_ACTION_FOLLOW, "");
}

static void
add_steps (GfNode *block, const GfRemedyPath *path)
{
  GfNode *table = gf_node_hide (gf_node_add_table (block, "steps", NULL));
  static const char *const keys[] = { "code", "text", "model", "parameters", "aic_drop" };

  for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
    gf_node_add_column (table, keys[k], NULL);
  for (guint k = 0; k < path->steps->len; k++)
    {
      const GfRemedyStep *step = get_step (path, k);
      GfText number = gf_format_count (k + 1);
      const char *why = gf_fit_view_name_problem (step->finding);
      /* Translators: a number, and a sentence that names a problem. */
      g_autofree char *title = g_strdup_printf (_ ("Step %s: %s"), number.text, why);
      GfNode *section = gf_node_add_section (block, NULL, title);

      gf_node_add_text (section, "%s", step->finding->text);
      gf_node_add_code (section, step->finding->fix);
      gf_node_add_row (table, NULL, gf_cell_text (step->finding->code),
                       gf_cell_text (step->finding->text), gf_cell_text (step->finding->fix),
                       gf_cell_count (gf_fit_get_summary (step->fit)->n_parameters),
                       gf_cell_number (step->aic_drop));
    }
}

static void
add_path (GfNode *block, const GfRemedyPath *path)
{
  g_autoptr (GPtrArray) left = list_troubles (path->findings);
  GfNode *rest = NULL;

  add_buttons (add_verdict (block, path, left), path);
  add_steps (block, path);
  gf_node_hide (gf_node_add_findings (block, "findings", left, NULL));

  /* Their buttons would point to the plots of the model in hand, so they are only words. */
  for (guint k = 0; k < left->len; k++)
    {
      if (rest == NULL)
        rest = gf_node_add_section (block, NULL, _ ("What is left in the last model"));
      gf_node_add_text (rest, "%s", ((GfFinding *) left->pdata[k])->text);
    }
}

static GfNode *
build_path (const GfViewContext *context, GError **error)
{
  g_autoptr (GfRemedyPath) path = NULL;
  g_autofree char *last = NULL;
  GfNode *block;
  guint n;

  if (!gf_options_get_flag (context->options, &gf_param_follow_remedies))
    return NULL;
  path = gf_remedy_path_new (context->model->fit, context->options, context->progress, error);
  if (path == NULL || ((n = path->steps->len) == 0 && context->audience <= GF_AUDIENCE_REPORT))
    return NULL;

  last =
      gf_spec_to_text (gf_fit_get_spec (n > 0 ? get_step (path, n - 1)->fit : context->model->fit));
  block = gf_node_new ("remedies", _ ("Where the remedies lead"));
  gf_node_add_field (block, "model", NULL, gf_cell_text (last));
  if (n > 0)
    add_path (block, path);
  else
    {
      gf_node_add_text (block, _ ("There is no remedy to follow."));
      add_steps (block, path);
    }
  return block;
}

const GfView gf_view_remedy_path = {
  .id = "remedies",
  .title = N_ ("Where the remedies lead"),
  .section = "remedies",
  .params = (const GfParam *const[]){ &gf_param_follow_remedies, &gf_param_seed, NULL },
  .build = build_path,
};
