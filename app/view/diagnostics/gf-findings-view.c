/* The top of the Diagnostics page: the model, and what the checks found. */
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/diagnostics/gf-remedy-path.h"
#include "assess/fit/gf-risks.h"
#include "assess/gf-thresholds.h"
#include "base/gf-format.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>

static GfNode *
build_heading (const GfViewContext *context, GError **error)
{
  /* Elsewhere, the model's pages run on under one heading. */
  return context->audience == GF_AUDIENCE_WINDOW ? gf_model_heading_new (context->model) : NULL;
}

const GfView gf_view_diagnosed_model = {
  .id = "diagnosed-model",
  .title = N_ ("Model"),
  .quick = TRUE,
  .build = build_heading,
};

static gboolean
has_trouble (const GPtrArray *findings)
{
  for (guint k = 0; k < findings->len; k++)
    if (((GfFinding *) findings->pdata[k])->severity != GF_SEVERITY_NOTE)
      return TRUE;
  return FALSE;
}

/* Green only if nothing went unchecked. */
static void
add_all_clear (GfNode *block, const GfFit *fit, const GArray *runs)
{
  g_autofree char *skipped = gf_fit_dup_checks (fit, GF_CHECKS_SKIPPED);
  g_autofree char *gap = skipped != NULL ? gf_fit_view_describe_skipped (skipped)
                         : gf_fit_view_count_tests (runs) == 0
                             ? g_strdup (_ ("No formal test of fit is valid for this model."))
                             : NULL;
  GfNode *verdict =
      gap != NULL ? gf_node_add_verdict (block, GF_TONE_PLAIN, "%s %s",
                                         _ ("The checks that could be made found no problem."), gap)
                  : gf_node_add_verdict (block, GF_TONE_GOOD, _ ("The checks found no problem."));

  gf_node_set_caption (
      verdict, "%s",
      gf_fit_get_summary (fit)->n < GF_FEW_ROWS
          ? _ ("With so few rows they can easily miss one, so look at the plots too.")
          : _ ("That does not prove the model right, so look at the plots too."));
}

/* Where the checks found nothing, a test of fit may still object, as the Fit page then says. */
static gboolean
add_no_findings (GfNode *block, const GfViewContext *context, GError **error)
{
  g_autoptr (GArray) runs = gf_fit_view_run_tests (context, error);
  g_autofree char *clause = NULL;
  const GfTestRun *run;

  if (runs == NULL)
    return FALSE;
  if ((run = gf_fit_view_find_objection (runs, 1 - gf_fit_view_get_level (context))) == NULL)
    {
      add_all_clear (block, context->model->fit, runs);
      return TRUE;
    }
  clause = gf_test_view_dup_clause (run->result);
  gf_node_set_caption (
      gf_node_add_verdict (block, GF_TONE_CAUTION,
                           _ ("A test shows poor fit, but these checks could not find the cause.")),
      /* Translators: the name of a test, and its result. */
      _ ("%s: %s. Look in the plots for a bend, a funnel or a few stray rows."),
      _ (run->test->title), clause);
  return TRUE;
}

static void
add_scope (GfNode *block, const GfFit *fit, const char *checks)
{
  if (checks == NULL)
    {
      gf_node_add_note (block, "%s",
                        gf_fit_is (fit, GF_FIT_CONVERGED)
                            ? _ ("No check of the residuals applies to this model.")
                            : _ ("The fit did not converge, so its residuals were not checked."));
      return;
    }

  /* Translators: %s is a list, such as “curvature, unequal variance and influential rows”. */
  gf_node_add_note (block,
                    _ ("Checked for: %s. A sound model shows a problem less than one time in "
                       "20, and each p-value allows for the number of predictors or rows tried."),
                    checks);
  if (!gf_fit_has (fit, GF_TRAIT_INDEPENDENT))
    gf_node_add_note (block, _ ("These checks allow for the dependence that is in the model."));
  if (gf_fit_is (fit, GF_FIT_SAMPLED))
    gf_node_add_note (block, _ ("These checks allow for the survey weights. The standard errors "
                                "hold whatever the spread and shape of the residuals, but not if "
                                "whole clusters were sampled."));
}

/* In the window, several notes are folded away, so that they do not bury what matters. */
static void
add_lists (GfNode *block, const GfViewContext *context, const GPtrArray *findings)
{
  g_autoptr (GPtrArray) notes = gf_findings_new ();
  g_autoptr (GPtrArray) others = gf_findings_new ();
  g_autofree char *title = NULL;

  for (guint k = 0; k < findings->len; k++)
    g_ptr_array_add (((GfFinding *) findings->pdata[k])->severity == GF_SEVERITY_NOTE ? notes
                                                                                      : others,
                     gf_finding_ref (findings->pdata[k]));
  if (context->audience != GF_AUDIENCE_WINDOW || others->len == 0 || notes->len < 2)
    {
      gf_node_add_findings (block, "findings", findings, GF_ACTION_ADD_MODEL);
      return;
    }
  title = g_strdup_printf (ngettext ("%s lesser note", "%s lesser notes", notes->len),
                           gf_format_count (notes->len).text);
  gf_node_add_findings (block, "findings", others, GF_ACTION_ADD_MODEL);
  gf_node_add_findings (gf_node_add_details (block, NULL, title), "findings", notes,
                        GF_ACTION_ADD_MODEL);
}

static GfNode *
build_findings (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GPtrArray *diagnosis = gf_fit_diagnose (fit, context->options, context->progress, error);
  g_autoptr (GPtrArray) findings =
      diagnosis != NULL ? gf_fit_list_findings (fit, context->options, context->progress, error)
                        : NULL;
  g_autofree char *checks = NULL;
  g_autoptr (GfNode) block = NULL;

  if (findings == NULL)
    return NULL;
  block = gf_node_new (NULL, _ ("Findings"));
  checks = gf_fit_dup_checks (fit, GF_CHECKS_MADE);
  if (context->audience != GF_AUDIENCE_PROGRAM && checks != NULL && !has_trouble (diagnosis)
      && !has_trouble (gf_fit_get_findings (fit)) && !add_no_findings (block, context, error))
    return NULL;
  if (context->audience == GF_AUDIENCE_WINDOW && gf_findings_find_remedy (findings) != NULL
      && !gf_options_get_flag (context->options, &gf_param_follow_remedies))
    gf_node_explain (
        gf_node_add_button (block, _ ("Follow the Remedies to the End"), GF_ACTION_FOLLOW, "true"),
        _ ("Takes the first remedy again and again, and shows each step and where they "
           "end. Your models stay as they are."),
        NULL);
  add_lists (block, context, findings);
  add_scope (block, fit, checks);
  return g_steal_pointer (&block);
}

const GfView gf_view_findings = {
  .id = "findings",
  .title = N_ ("Findings"),
  .section = "findings",
  .params = (const GfParam *const[]){ &gf_param_groups, &gf_param_level, &gf_param_seed,
                                      &gf_param_follow_remedies, NULL },
  .build = build_findings,
};
