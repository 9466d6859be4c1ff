/* Sets the outliers aside, checks the rest, and words what was found. */
#include "assess/diagnostics/gf-diagnosis.h"

#include "assess/diagnostics/gf-checks-private.h"
#include "assess/diagnostics/gf-remedy-limits-private.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

static void
describe_remedy (GfFlaw *flaw, const GfCheckedFit *subject)
{
  double drop = gf_remedy_measure_aic_drop (flaw->mended_complete, subject->complete);

  if (drop > 0 && isfinite (drop))
    gf_flaw_add_sentence (flaw,
                          flaw->rescaled && flaw->tried
                              ? _ ("Changing the scale or the family keeps the model simpler than "
                                   "adding a term would, and lowers AIC by %s.")
                              : _ ("The suggested model lowers AIC by %s."),
                          gf_format_fixed (drop, 1).text);
  else if (drop <= 0 && (drop = gf_remedy_measure_aic_drop (flaw->mended, subject->whole)) > 0)
    gf_flaw_add_sentence (flaw,
                          _ ("Without the farthest rows, the suggested model lowers AIC by %s."),
                          gf_format_fixed (drop, 1).text);
  else if (isnan (drop) && flaw->check == &gf_check_family)
    gf_flaw_add_sentence (
        flaw, _ ("Put on the same footing, the suggested model is about %s points of AIC better."),
        gf_format_fixed (flaw->mended_gain, 0).text);
}

static void
finish_text (GfFlaw *flaw, const GfCheckedFit *subject, const GPtrArray *earlier)
{
  gboolean from_part = subject->fit != subject->whole && !flaw->check->reads_all;
  gboolean wants_remedy = (gf_flaw_is_problem (flaw) || flaw->tentative)
                          && flaw->finding->fix == NULL && flaw->finding->rows->len == 0;
  gboolean has_earlier = FALSE;

  for (guint k = 0; k < earlier->len; k++)
    has_earlier |= ((GfFinding *) earlier->pdata[k])->fix != NULL;
  if (flaw->explained)
    gf_flaw_add_sentence (flaw, _ ("This is probably a side effect: it goes away once the "
                                   "main problem is dealt with."));
  else if (gf_flaw_is_slight (flaw) && flaw->finding->rows->len > 0)
    gf_flaw_add_sentence (flaw, _ ("The effect on the results is too small to matter."));
  else if (gf_flaw_is_slight (flaw))
    gf_flaw_add_sentence (
        flaw, _ ("It is too small to matter, and shows only because there are so many rows."));
  else if (flaw->small)
    gf_flaw_add_sentence (flaw, _ ("It is small, and not worth a more elaborate model."));
  else if (flaw->doubtful)
    gf_flaw_add_sentence (flaw, _ ("The evidence is too weak to change the model for."));
  else if (wants_remedy ? has_earlier
                        : gf_findings_offer (earlier, earlier->len, flaw->finding->fix))
    gf_flaw_add_sentence (flaw, _ ("Try the model that is suggested above, and then look again."));
  else if (wants_remedy && earlier->len > 0 && subject->whole != subject->complete
           && ((GfFinding *) earlier->pdata[0])->rows->len > 0)
    gf_flaw_add_sentence (flaw,
                          _ ("Deal with the rows that are named above, and then look again."));
  else if (wants_remedy && subject->refinements >= GF_MOST_REFINEMENTS)
    gf_flaw_add_sentence (flaw,
                          _ ("The model is already as elaborate as a reader can follow, so no "
                             "remedy is offered. Mention this when you report it."));
  else if (wants_remedy && subject->thorough)
    gf_flaw_add_sentence (flaw,
                          _ ("No plain change to the model mends this, so mention it when you "
                             "report the model."));
  else if (flaw->mended != NULL && subject->fit == subject->whole)
    describe_remedy (flaw, subject);
  if (from_part)
    gf_flaw_add_sentence (flaw, _ ("This check used a random sample of the rows (%s)."),
                          gf_format_count ((double) subject->n_rows).text);
}

/* No remedy should exist to take in a mistake, so the checks see the fit without its outliers. */
static GfCheckedFit *
new_subject (const GfFit *fit, const GfOptions *options, GfProgress *progress, GError **error)
{
  g_autoptr (GfOutliers) outliers = NULL;
  GfCheckedFit *subject;

  if (gf_check_can_run (&gf_check_influence, fit)
      && !(outliers = gf_outliers_new (fit, gf_check_get_alpha (&gf_check_influence, fit), progress,
                                       error)))
    return NULL;
  subject = gf_checked_fit_new (outliers != NULL && outliers->rest != NULL ? outliers->rest : fit,
                                options, progress, error);
  if (subject == NULL)
    return NULL;
  subject->complete = fit;
  subject->outliers = g_steal_pointer (&outliers);
  return subject;
}

typedef struct
{
  const GfFit *fit;
  const GfOptions *options;
} Request;

static gpointer
diagnose (gpointer data, GfProgress *progress, GError **error)
{
  const Request *request = data;
  g_autofree char *titles = gf_fit_dup_checks (request->fit, GF_CHECKS_MADE);
  g_autoptr (GfCheckedFit) subject = NULL;
  g_autoptr (GArray) flaws = NULL;
  GPtrArray *findings;

  if (titles == NULL)
    return gf_findings_new ();
  if ((subject = new_subject (request->fit, request->options, progress, error)) == NULL)
    return NULL;
  if ((flaws = gf_checks_run (subject)) == NULL || !gf_flaws_rank (flaws, subject))
    {
      g_propagate_error (error, g_steal_pointer (&subject->error));
      return NULL;
    }

  findings = gf_findings_new ();
  for (guint k = 0; k < flaws->len; k++)
    {
      finish_text (gf_flaws_get (flaws, k), subject, findings);
      g_ptr_array_add (findings, gf_finding_ref (gf_flaws_get (flaws, k)->finding));
    }
  return findings;
}

const GPtrArray *
gf_fit_diagnose (const GfFit *fit, const GfOptions *options, GfProgress *progress, GError **error)
{
  const char *seed = gf_options_get_text (options, &gf_param_seed);
  g_autoptr (GfOptions) own = gf_options_with (NULL, gf_param_seed.id, seed);
  g_autofree char *key = g_strconcat ("diagnosis/", seed, NULL);

  return gf_memo_get (gf_fit_get_memo (fit), key, diagnose, &(Request){ fit, own },
                      (GDestroyNotify) g_ptr_array_unref, progress, error);
}

GPtrArray *
gf_fit_list_findings (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                      GError **error)
{
  const GPtrArray *diagnosis = gf_fit_diagnose (fit, options, progress, error);
  GPtrArray *findings;

  if (diagnosis == NULL)
    return NULL;

  /* Trouble in the fitting comes first, since every check rests on the fit. */
  findings = gf_findings_new ();
  gf_findings_extend (findings, gf_fit_get_findings (fit));
  gf_findings_extend (findings, gf_sample_get_findings (gf_fit_get_sample (fit)));
  gf_findings_extend (findings, diagnosis);
  gf_findings_sort (findings);
  return findings;
}
