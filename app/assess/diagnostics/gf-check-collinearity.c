/* Do some predictors carry nearly the same information? That is no misfit, but it makes their
 * separate effects uncertain. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/fit/gf-terms.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "model/fit/gf-coefficients.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NAMES 5

typedef struct
{
  guint term;
  double inflation; /* For one coefficient. */
} Inflated;

/* Of two terms that say the same, offers to drop one that adds nothing. Among more, which to keep
 * is a question about the subject. */
static void
offer_to_drop (GfFinding *finding, GfCheckedFit *subject, const GArray *inflated)
{
  const GfTestResult *tests =
      gf_fit_get_term_tests (subject->complete, subject->progress, &subject->error);
  const GPtrArray *terms = subject->spec->parts[GF_PART_MEAN]->terms;
  g_autoptr (GfSpec) spec = gf_spec_copy (subject->spec);
  g_autofree char *text = NULL;
  g_autofree char *label = NULL;
  guint weakest = g_array_index (inflated, Inflated, 0).term;

  if (tests == NULL)
    return;
  for (guint k = 1; k < inflated->len; k++)
    if (tests[g_array_index (inflated, Inflated, k).term].p > tests[weakest].p)
      weakest = g_array_index (inflated, Inflated, k).term;
  if (!(tests[weakest].p > 0.05))
    return;

  gf_spec_drop_term (spec, GF_PART_MEAN, weakest);
  text = gf_spec_to_text (spec);
  label = g_strdup_printf (_ ("Try Without “%s”"), ((GfTerm *) terms->pdata[weakest])->label);
  gf_finding_set_fix (finding, text, label);
}

static void
accuse (GfCheckRun *run, const GArray *inflated)
{
  const GPtrArray *terms = run->subject->spec->parts[GF_PART_MEAN]->terms;
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  double worst = g_array_index (inflated, Inflated, 0).inflation;
  GfFlaw flaw = { .finding = gf_finding_new ("collinear", GF_SEVERITY_CAUTION, "%s", "") };
  g_autofree char *list = NULL;

  for (guint k = 0; k < inflated->len; k++)
    {
      const GfTerm *term = terms->pdata[g_array_index (inflated, Inflated, k).term];
      const GfVariable *variable = term->variables->pdata[0];

      g_ptr_array_add (names, g_strdup_printf (_ ("“%s”"), term->label));
      for (const char *const *name = gf_expr_get_columns (variable->expr); *name != NULL; name++)
        gf_finding_add_column (flaw.finding, *name);
    }
  list = gf_format_list ((const char *const *) names->pdata, names->len, MOST_NAMES);
  gf_flaw_add_sentence (
      &flaw,
      /* Translators: the first %s is a list of predictors; the others are numbers. */
      ngettext (
          "%s can nearly be worked out from the other predictors (variance inflation %s), "
          "which makes its standard error %s times as large. Predictions are not harmed.",
          "%s overlap heavily with each other or with other predictors (variance inflation up "
          "to %s), which makes standard errors up to %s times as large. Their separate "
          "effects are uncertain; predictions are not harmed.",
          names->len),
      list, gf_format_number (worst, 2).text, gf_format_number (sqrt (worst), 2).text);
  flaw.finding->plot = "inflation";
  if (inflated->len == 2 && run->subject->refinements < 2 && run->subject->thorough)
    offer_to_drop (flaw.finding, run->subject, inflated);
  gf_flaw_file (&flaw, run);
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  const GPtrArray *terms = subject->spec->parts[GF_PART_MEAN]->terms;
  const GfInflation *inflation =
      gf_fit_get_inflation (subject->complete, subject->progress, &subject->error);
  g_autoptr (GArray) inflated = g_array_new (FALSE, FALSE, sizeof (Inflated));

  for (guint t = 0; inflation != NULL && t < terms->len; t++)
    {
      Inflated term = { t, gf_inflation_get_each (&inflation[t]) };

      if (term.inflation > GF_LARGE_INFLATION && !inflation[t].by_design)
        g_array_append_val (inflated, term);
    }
  gf_sort_by_member (inflated, offsetof (Inflated, inflation), TRUE);
  if (inflated->len > 0)
    accuse (run, inflated);
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 1
         && !gf_fit_is (fit, GF_FIT_SEPARATED);
}

const GfCheck gf_check_collinearity = {
  .title = N_ ("collinearity"),
  .reads_all = TRUE,
  .takes_sampling = TRUE,
  .needs = GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .applies = applies,
  .examine = examine,
};
