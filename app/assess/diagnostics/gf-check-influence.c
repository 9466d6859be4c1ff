/* Do a few rows decide the fit? One that the model cannot explain is a problem; one that only has
 * a strong pull calls for caution. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-influence.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>

#define MOST_LONE_ROWS 30
#define MOST_PULLING 5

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

/* The gain from a parameter for each outlier, less the cost of having picked them from all rows. */
static void
weigh_outliers (GfFlaw *flaw, const GfCheckRun *run, const GfRowDiagnostics *rows,
                const GfOutliers *outliers)
{
  const GfFitSummary *summary = rows->summary;
  gboolean scaled = gf_fit_is (rows->fit, GF_FIT_SCALED);
  gboolean normal = gf_fit_has (rows->fit, GF_TRAIT_NORMAL);
  double share =
      MIN (outliers->removed / (normal ? summary->pearson : summary->deviance), 1 - 1e-12);
  double removed = scaled || normal ? -summary->n * log1p (-share) : outliers->removed;
  double size =
      MAX (outliers->shift / GF_LARGE_SHIFT, scaled || normal ? share / GF_LARGE_SHARE : 0);

  flaw->gain = removed - outliers->positions->len * 2 * log (summary->n);

  /* A yes or a no can be only so wrong, which keeps its distance modest. */
  flaw->dominant = outliers->rest != NULL
                   && pow (outliers->shift, 2) / summary->n_coefficients
                          > (gf_fit_is_binary (rows->fit) ? GF_NOTABLE_COOK : GF_LARGE_COOK);
  if (size < 1 || outliers->p > run->alpha)
    flaw->finding->severity = GF_SEVERITY_CAUTION;
  if (outliers->p > run->alpha && outliers->positions->len == 1 && outliers->shift < GF_LARGE_SHIFT)
    flaw->finding->severity = GF_SEVERITY_NOTE;
  if (size < 0.5)
    flaw->slight = HUGE_VAL;
}

static void
accuse_outliers (GfCheckRun *run, const GfRowDiagnostics *rows, const GfOutliers *outliers)
{
  g_autofree char *list = NULL;
  GfFlaw flaw = start_flaw (rows, GF_SEVERITY_PROBLEM, outliers->positions, &list);
  guint n = outliers->positions->len;

  if (n == 1 && outliers->p > run->alpha)
    gf_flaw_add_sentence (&flaw,
                          /* Translators: the first %s is like “row 7”, the second like “p = 0.03”,
                             and the third is a number. */
                          _ ("The model misses %s by more than chance usually does (%s), and it "
                             "moves the estimates by up to %s standard errors."),
                          list, gf_format_p_clause (outliers->p).text,
                          gf_format_number (outliers->shift, 2).text);
  else
    gf_flaw_add_sentence (
        &flaw,
        /* Translators: the first %s is like “row 7” or “rows 7 and 22”, the second like “p =
         * 0.003”, and the third is a number. */
        ngettext (
            "The model cannot explain %s, which lies too far from it for chance (%s) and moves "
            "the estimates by up to %s standard errors. Check it for a mistake before you "
            "exclude it.",
            "The model cannot explain %s, which lie too far from it for chance (%s) and move "
            "the estimates by up to %s standard errors. Check them for mistakes before you "
            "exclude them.",
            n),
        list, gf_format_p_clause (outliers->p).text, gf_format_number (outliers->shift, 2).text);
  if (outliers->rest != NULL)
    gf_flaw_add_sentence (&flaw, ngettext ("The other checks were made without it.",
                                           "The other checks were made without them.", n));
  weigh_outliers (&flaw, run, rows, outliers);
  gf_flaw_file (&flaw, run);
}

/* Rows that the model passes through, whatever they hold. */
static void
warn_of_lone_rows (GfCheckRun *run, const GfRowDiagnostics *rows)
{
  g_autoptr (GArray) positions =
      gf_row_diagnostics_list_greatest (rows, get_loneliness, MOST_LONE_ROWS);
  gboolean counted = gf_family_has (run->subject->spec->family, GF_TRAIT_DISCRETE);
  g_autofree char *list = NULL;
  GfFlaw flaw;

  /* A count or a row of trials may well be all that there is for its level. */
  if (positions->len == 0 || (counted && !run->subject->binary))
    return;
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
}

/* Adds those of the other rows that have a strong pull. Returns the strongest, or 0. */
static double
add_pulling (GArray *positions, const GfRowDiagnostics *rows)
{
  g_autoptr (GArray) greatest =
      gf_row_diagnostics_list_greatest (rows, gf_row_diagnostics_get_cook, 2 * MOST_PULLING);
  double strongest = 0;

  for (guint k = 0; k < greatest->len && positions->len < MOST_PULLING; k++)
    {
      guint32 i = g_array_index (greatest, guint32, k);
      double cook = gf_row_diagnostics_get_cook (rows, i);

      if (cook > GF_NOTABLE_COOK && gf_response_get_freq (gf_fit_get_response (rows->fit), i) > 0)
        {
          g_array_append_val (positions, i);
          strongest = fmax (strongest, cook);
        }
    }
  return strongest;
}

/* One such row can hide another beside it, which shows once the first is left out. */
static void
warn_of_pull (GfCheckRun *run, const GfRowDiagnostics *rows)
{
  GfCheckedFit *subject = run->subject;
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GfFit) refit = NULL;
  g_autofree char *list = NULL;
  gboolean hides_another = FALSE;
  GfRowDiagnostics others;
  GfFlaw flaw;
  double cook;

  /* Where rows are few for the coefficients, every one has a strong pull. */
  if (rows->summary->n_coefficients > 0.25 * rows->summary->n
      || (cook = add_pulling (positions, rows)) == 0)
    return;
  if (subject->thorough && subject->fit == subject->whole && rows->fit == subject->complete)
    refit = gf_fit_leave_out (rows->fit, (guint32 *) positions->data, positions->len,
                              subject->progress, NULL);
  if (refit != NULL && gf_fit_is (refit, GF_FIT_CONVERGED) && !gf_fit_is (refit, GF_FIT_SEPARATED)
      && gf_row_diagnostics_init (&others, refit, subject->progress, NULL))
    hides_another = add_pulling (positions, &others) > 0;
  flaw = start_flaw (rows,
                     cook > GF_LARGE_COOK || hides_another ? GF_SEVERITY_CAUTION : GF_SEVERITY_NOTE,
                     positions, &list);
  gf_flaw_add_sentence (
      &flaw,
      /* Translators: the first %s is like “row 7” or “rows 7 and 22”; the second is a number. */
      ngettext ("The estimates lean heavily on %s (Cook’s distance %s). It need not be wrong, but "
                "see whether your conclusions hold without it.",
                "The estimates lean heavily on %s (Cook’s distance up to %s). They need not be "
                "wrong, but see whether your conclusions hold without them.",
                positions->len),
      list, gf_format_number (cook, 2).text);
  if (rows->fit != subject->complete)
    gf_flaw_add_sentence (&flaw, _ ("This shows once the farthest rows are left out."));
  gf_flaw_file (&flaw, run);
}

static double
get_remoteness (const GfRowDiagnostics *rows, gsize i)
{
  return gf_row_diagnostics_is_remote (rows, i) && !isnan (gf_row_diagnostics_get_slack (rows, i))
             ? rows->leverage[i]
             : (double) NAN;
}

static gboolean
is_named (const GArray *flaws, guint32 row)
{
  for (guint k = 0; k < flaws->len; k++)
    {
      const GArray *rows = gf_flaws_get (flaws, k)->finding->rows;

      for (guint r = 0; r < rows->len; r++)
        if (g_array_index (rows, guint32, r) == row)
          return TRUE;
    }
  return FALSE;
}

/* The model passes close to such a row whatever it holds, so no residual can show a mistake in it.
 */
static void
warn_of_leverage (GfCheckRun *run, const GfRowDiagnostics *rows)
{
  g_autoptr (GArray) positions =
      gf_row_diagnostics_list_greatest (rows, get_remoteness, MOST_PULLING);
  g_autofree char *list = NULL;
  double leverage;
  GfFlaw flaw;

  for (guint k = positions->len; k-- > 0;)
    if (is_named (run->flaws, gf_sample_get_row (gf_fit_get_sample (rows->fit),
                                                 g_array_index (positions, guint32, k))))
      g_array_remove_index (positions, k);
  if (positions->len == 0)
    return;
  leverage = rows->leverage[g_array_index (positions, guint32, 0)];
  flaw = start_flaw (rows, leverage > GF_EXTREME_LEVERAGE ? GF_SEVERITY_CAUTION : GF_SEVERITY_NOTE,
                     positions, &list);
  flaw.finding->code = "leverage";
  gf_flaw_add_sentence (
      &flaw,
      /* Translators: the first %s is like “row 7” or “rows 7 and 22”; the others are numbers. */
      ngettext (
          "The predictors of %s lie far from all the others (leverage %s, where %s is usual). "
          "The model follows such a row whatever it holds, so check its values.",
          "The predictors of %s lie far from all the others (leverage up to %s, where %s is "
          "usual). The model follows such rows whatever they hold, so check their values.",
          positions->len),
      list, gf_format_fixed (leverage, 2).text,
      gf_format_number (rows->summary->n_coefficients / rows->summary->n, 1).text);
  gf_flaw_file (&flaw, run);
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  GfRowDiagnostics rows, others;

  if (subject->outliers == NULL)
    subject->outliers =
        gf_outliers_new (subject->complete, run->alpha, subject->progress, &subject->error);
  if (subject->outliers == NULL
      || !gf_row_diagnostics_init (&rows, subject->complete, subject->progress, &subject->error))
    return;
  if (subject->outliers->positions->len > 0)
    accuse_outliers (run, &rows, subject->outliers);

  /* Under separation, leverage is that of a limit, and the fitter has named the cause. */
  if (gf_fit_is (subject->complete, GF_FIT_SEPARATED))
    return;
  warn_of_lone_rows (run, &rows);
  if (subject->outliers->positions->len == 0)
    warn_of_pull (run, &rows);
  else if (subject->outliers->rest != NULL
           && gf_row_diagnostics_init (&others, subject->outliers->rest, subject->progress,
                                       &subject->error))
    warn_of_pull (run, &others);

  /* A row of many trials, or a large count, has much to say by right. */
  if (!gf_fit_has (subject->complete, GF_TRAIT_FIXED_DISPERSION) || subject->binary
      || rows.summary->n >= GF_FEW_ROWS)
    warn_of_leverage (run, &rows);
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
  .by_scale = TRUE,
  .reads_all = TRUE,
  .needs = GF_TRAIT_SCORES,
  .applies = applies,
  .is_blocked = is_blocked,
  .examine = examine,
};
