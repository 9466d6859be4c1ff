/* Do a few rows decide the fit? One that the model cannot explain is a problem; one that only has
 * a strong pull calls for caution. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-outliers-private.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>

#define MOST_LONE_ROWS 30
#define MOST_DOMINANT 6

static double
get_loneliness (const GfRowDiagnostics *rows, gsize i)
{
  return isnan (gf_row_diagnostics_get_slack (rows, i)) ? 1 : (double) NAN;
}

/* A flaw with its rows and no text yet; @list names the rows, for a sentence. */
static GfFlaw
start_flaw (const GfRowDiagnostics *rows, GfSeverity severity, const GArray *positions, char **list)
{
  GfFlaw flaw = { .finding = gf_finding_new ("influential", severity, "%s", "") };

  for (guint k = 0; k < positions->len; k++)
    gf_finding_add_row (flaw.finding, gf_sample_get_row (gf_fit_get_sample (rows->fit),
                                                         g_array_index (positions, guint32, k)));
  *list = gf_format_rows ((guint32 *) flaw.finding->rows->data, positions->len);
  flaw.finding->plot = "leverage";
  return flaw;
}

static gboolean
can_refit (const GfCheckedFit *subject)
{
  return subject->thorough && subject->fit == subject->whole;
}

static GfFit *
fit_without (const GfCheckedFit *subject, const GArray *positions)
{
  g_autoptr (GfRowSet) out = gf_row_set_new ();
  g_autofree guint32 *kept = g_new (guint32, subject->n_rows);
  g_autoptr (GfSample) sample = NULL;
  gsize n = 0;

  for (guint k = 0; k < positions->len; k++)
    gf_row_set_add (out, g_array_index (positions, guint32, k));
  for (guint32 i = 0; i < subject->n_rows; i++)
    if (!gf_row_set_contains (out, i))
      kept[n++] = i;
  sample = gf_sample_new_subset (gf_fit_get_sample (subject->fit), kept, n);
  return gf_fit_new_trial (gf_fit_get_spec (subject->fit), sample, subject->progress, NULL);
}

/* The gain from a parameter for each outlier, less the cost of having picked them from all rows. */
static void
weigh_outliers (GfFlaw *flaw, const GfRowDiagnostics *rows, const GArray *outliers)
{
  const GfFitSummary *summary = rows->summary;
  const GfFamily *family = gf_fit_get_spec (rows->fit)->family;
  gboolean scaled = gf_fit_is (rows->fit, GF_FIT_SCALED);
  gboolean normal = gf_fit_has (rows->fit, GF_TRAIT_NORMAL);
  double removed = 0, shift = 0, cook, share, size;

  for (guint k = 0; k < outliers->len; k++)
    {
      removed += g_array_index (outliers, GfOutlier, k).removed;
      shift = MAX (shift, g_array_index (outliers, GfOutlier, k).shift);
    }

  /* The true drop is known if the deviance does not depend on a parameter that was fitted anew. */
  if (flaw->mended != NULL && (scaled || family->own_id == NULL)
      && gf_fit_has (rows->fit, GF_TRAIT_INDEPENDENT | GF_TRAIT_NUMBERS))
    removed = summary->deviance - gf_fit_get_summary (flaw->mended)->deviance;
  share = MIN (removed / (normal ? summary->pearson : summary->deviance), 1 - 1e-12);
  if (scaled || normal)
    removed = -summary->n * log1p (-share);
  flaw->gain = flaw->mended_gain = removed - outliers->len * 2 * log (summary->n);

  /* A yes or a no can be only so wrong, which keeps its distance modest. */
  cook = shift * shift / summary->n_coefficients;
  if (outliers->len <= MOST_DOMINANT
      && cook > (gf_fit_is_binary (rows->fit) ? GF_NOTABLE_COOK : GF_LARGE_COOK))
    flaw->dominance = removed;

  size = MAX (shift / GF_LARGE_SHIFT, scaled || normal ? share / GF_LARGE_SHARE : 0);
  if (size < 1)
    flaw->finding->severity = GF_SEVERITY_CAUTION;
  if (size < 0.5)
    flaw->slight = HUGE_VAL;
}

static void
accuse_outliers (GfCheckRun *run, const GfRowDiagnostics *rows, const GArray *outliers)
{
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (guint32));
  const GfOutlier *worst = &g_array_index (outliers, GfOutlier, 0);
  g_autofree char *list = NULL;
  GfFlaw flaw;

  for (guint k = 0; k < outliers->len; k++)
    g_array_append_val (positions, g_array_index (outliers, GfOutlier, k).position);
  flaw = start_flaw (rows, GF_SEVERITY_PROBLEM, positions, &list);
  gf_flaw_add_sentence (
      &flaw,
      /* Translators: the first %s is like “row 7” or “rows 7 and 22”, the second like “p = 0.003”,
       * and the third is a number. */
      ngettext ("The model cannot explain %s, which lies too far from it for chance (%s; Cook’s "
                "distance %s). Check it for a mistake before you exclude it.",
                "The model cannot explain %s, which lie too far from it for chance (%s; Cook’s "
                "distance up to %s). Check them for mistakes before you exclude them.",
                outliers->len),
      list, gf_format_p_clause (worst->p).text, gf_format_number (worst->cook, 2).text);

  if (can_refit (run->subject))
    flaw.mended = fit_without (run->subject, positions);
  weigh_outliers (&flaw, rows, outliers);
  gf_flaw_file (&flaw, run);
}

/* Rows that the model passes through, whatever they hold. */
static gboolean
warn_of_lone_rows (GfCheckRun *run, const GfRowDiagnostics *rows)
{
  g_autoptr (GArray) positions =
      gf_row_diagnostics_list_greatest (rows, get_loneliness, MOST_LONE_ROWS);
  gboolean counted = gf_family_has (run->subject->spec->family, GF_TRAIT_DISCRETE);
  g_autofree char *list = NULL;
  GfFlaw flaw;

  /* A count or a row of trials may well be all that there is for its level. */
  if (positions->len == 0 || (counted && !run->subject->binary))
    return FALSE;
  flaw = start_flaw (rows, GF_SEVERITY_CAUTION, positions, &list);
  gf_flaw_add_sentence (
      &flaw,
      /* Translators: %s is like “row 7” or “rows 7 and 22”. */
      ngettext ("A coefficient rests on %s alone. The model passes through that row whatever it "
                "holds, so nothing else in the data can confirm the estimate.",
                "Some coefficients rest on one row each: %s. The model passes through those rows "
                "whatever they hold, so nothing else in the data can confirm the estimates.",
                positions->len),
      list);
  gf_flaw_file (&flaw, run);
  return TRUE;
}

static void
warn_of_pull (GfCheckRun *run, const GfRowDiagnostics *rows)
{
  g_autoptr (GArray) positions =
      gf_row_diagnostics_list_greatest (rows, gf_row_diagnostics_get_cook, 5);
  double usual = rows->summary->n_coefficients / rows->summary->n;
  g_autofree char *list = NULL;
  GfFlaw flaw;
  double cook;
  guint n = 0;

  /* Where rows are few for the coefficients, every one has a strong pull. */
  while (n < positions->len && usual <= 0.25
         && gf_row_diagnostics_get_cook (rows, g_array_index (positions, guint32, n))
                > GF_NOTABLE_COOK)
    n++;
  if (n == 0)
    return;
  g_array_set_size (positions, n);
  cook = gf_row_diagnostics_get_cook (rows, g_array_index (positions, guint32, 0));
  flaw = start_flaw (rows, cook > GF_LARGE_COOK ? GF_SEVERITY_CAUTION : GF_SEVERITY_NOTE, positions,
                     &list);
  gf_flaw_add_sentence (
      &flaw,
      /* Translators: the first %s is like “row 7” or “rows 7 and 22”; the second is a number. */
      ngettext ("The estimates lean heavily on %s (Cook’s distance %s). It need not be wrong, but "
                "see whether your conclusions hold without it.",
                "The estimates lean heavily on %s (Cook’s distance up to %s). They need not be "
                "wrong, but see whether your conclusions hold without them.",
                n),
      list, gf_format_number (cook, 2).text);
  gf_flaw_file (&flaw, run);
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  g_autoptr (GArray) outliers = NULL;
  GfRowDiagnostics rows;

  if (!gf_row_diagnostics_init (&rows, subject->whole, subject->progress, &subject->error))
    return;
  outliers = gf_outliers_list (&rows, run->alpha);
  if (can_refit (subject))
    {
      g_autoptr (GArray) masked =
          gf_outliers_list_masked (&rows, run->alpha / 2, subject->progress);

      if (masked->len > outliers->len)
        g_array_append_vals (g_array_set_size (outliers, 0), masked->data, masked->len);
    }
  if (outliers->len > 0)
    accuse_outliers (run, &rows, outliers);

  /* Under separation, leverage is that of a limit, and the fitter has named the cause. */
  if (!gf_fit_is (subject->whole, GF_FIT_SEPARATED) && !warn_of_lone_rows (run, &rows)
      && outliers->len == 0)
    warn_of_pull (run, &rows);
}

static gboolean
applies (const GfFit *fit)
{
  return !gf_fit_has (fit, GF_TRAIT_CATEGORIES) && gf_fit_get_summary (fit)->n_coefficients > 0;
}

static gboolean
is_blocked (const GfFit *fit)
{
  return gf_fit_get_summary (fit)->df_residual < 2;
}

const GfCheck gf_check_influence = {
  .title = N_ ("influential rows"),
  .share = 1.5,
  .reads_all = TRUE,
  .needs = GF_TRAIT_SCORES,
  .applies = applies,
  .is_blocked = is_blocked,
  .examine = examine,
};
