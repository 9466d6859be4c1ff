/* Do a few rows decide the fit? One that the model cannot explain is a problem; one that only has
 * a strong pull calls for caution. */
#include "assess/local/gf-check-private.h"
#include "assess/local/gf-rows-private.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>

/* With as many outliers as this, the fault lies with the distribution and not with the rows. */
#define MOST_ROWS 30

#define LARGE_COOK 1.0
#define NOTABLE_COOK 0.5

/* Outliers are a problem if one moves the estimates by this many standard errors, or if together
 * they make up this share of an estimated variance. Below half of both, they hardly matter. */
#define LARGE_SHIFT 1.0
#define LARGE_SHARE 0.15

typedef struct
{
  guint32 position;
  double studentized, cook, p;
  double removed; /* What leaving it out takes from the deviance. */
} Outlier;

static double
get_distance (const GfRows *rows, gsize i)
{
  return rows->pearson[i] * rows->pearson[i] / gf_rows_get_slack (rows, i);
}

static double
get_loneliness (const GfRows *rows, gsize i)
{
  return isnan (gf_rows_get_slack (rows, i)) ? 1 : (double) NAN;
}

/* The two-sided tail of the row in the distribution that the other rows predict for it. The normal
 * tail of a residual can be far too small for a skewed family or a small count. */
static double
find_exact_tail (const GfRows *rows, gsize i)
{
  const GfSpec *spec = gf_fit_get_spec (rows->fit);
  double y = gf_fit_get_response (rows->fit)->y[i];
  double eta = gf_fit_get_eta (rows->fit, GF_PART_MEAN)[i];
  GfOutcome outcome = gf_fit_get_outcome (rows->fit, i);
  double residual = y - gf_outcome_get_mean (&outcome);
  double slope, tail;

  if (!gf_family_has (spec->family, GF_TRAIT_LIKELIHOOD)
      || gf_family_has (spec->family, GF_TRAIT_NORMAL))
    return 0;

  gf_link_get_mean (spec->link, eta, &slope);
  eta -= rows->leverage[i] / gf_rows_get_slack (rows, i) * residual / slope;
  outcome.mu = gf_link_get_mean (spec->link, eta, NULL);
  if (!(outcome.mu > 0) || !(spec->family->variance (&outcome) > 0))
    return 0;

  tail = spec->family->tail (y, &outcome, residual < 0 ? GF_TAIL_LOWER : GF_TAIL_UPPER);
  if (residual >= 0 && gf_family_has (spec->family, GF_TRAIT_DISCRETE))
    tail += exp (spec->family->log_density (y, &outcome));
  return 2 * tail;
}

static Outlier
measure_row (const GfRows *rows, guint32 i)
{
  const GfResponse *response = gf_fit_get_response (rows->fit);
  GfOutcome outcome = gf_fit_get_outcome (rows->fit, i);
  const GfFamily *family = gf_fit_get_spec (rows->fit)->family;
  gboolean scaled = gf_fit_is (rows->fit, GF_FIT_SCALED);
  double deviance = gf_family_has (family, GF_TRAIT_NORMAL)
                        ? rows->pearson[i] * rows->pearson[i]
                        : MAX (family->deviance (response->y[i], &outcome), 0);
  Outlier row = { i, gf_rows_studentize (rows, i, copysign (sqrt (deviance), rows->pearson[i])) };

  /* A Gaussian spread that is modelled or shared with groups was estimated all the same. */
  gboolean estimated = scaled || gf_family_has (family, GF_TRAIT_NORMAL);

  row.cook = gf_rows_get_cook (rows, i);
  row.removed =
      (response->freq != NULL ? response->freq[i] : 1) * deviance / gf_rows_get_slack (rows, i);
  row.p = 2
          * (estimated
                 ? gf_t_tail (fabs (row.studentized), rows->summary->df_residual - 1, GF_TAIL_UPPER)
                 : gf_normal_tail (fabs (row.studentized), GF_TAIL_UPPER));
  if (!isnan (row.p))
    row.p = rows->summary->n * fmax (row.p, find_exact_tail (rows, i));
  return row;
}

static int
compare_outliers (gconstpointer left, gconstpointer right)
{
  double a = ((const Outlier *) left)->cook;
  double b = ((const Outlier *) right)->cook;

  return (a < b) - (a > b);
}

static GArray *
list_outliers (const GfRows *rows, double alpha)
{
  g_autoptr (GArray) farthest = gf_rows_list_greatest (rows, get_distance, MOST_ROWS);
  GArray *outliers = g_array_new (FALSE, FALSE, sizeof (Outlier));

  for (guint k = 0; k < farthest->len; k++)
    {
      Outlier row = measure_row (rows, g_array_index (farthest, guint32, k));

      if (row.p <= alpha)
        g_array_append_val (outliers, row);
    }
  if (outliers->len >= MIN (MOST_ROWS, MAX (rows->n / 5, 2)))
    g_array_set_size (outliers, 0);
  g_array_sort (outliers, compare_outliers);
  return outliers;
}

/* A suspect with its rows and no text yet; @list names the rows, for a sentence. */
static GfSuspect
start_suspect (const GfRows *rows, GfSeverity severity, const GArray *positions, char **list)
{
  GfSuspect suspect = { .finding = gf_finding_new ("influential", severity, "%s", "") };

  for (guint k = 0; k < positions->len; k++)
    gf_finding_add_row (suspect.finding, gf_sample_get_row (gf_fit_get_sample (rows->fit),
                                                            g_array_index (positions, guint32, k)));
  *list = gf_format_rows ((guint32 *) suspect.finding->rows->data, positions->len);
  suspect.finding->plot = "leverage";
  return suspect;
}

static GfFit *
fit_without (const GfCase *subject, const GArray *positions)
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
  return gf_fit_new (gf_fit_get_spec (subject->fit), sample, subject->progress, NULL);
}

/* The gain from a parameter for each outlier, less the cost of having picked them from all rows. */
static void
weigh_outliers (GfSuspect *suspect, const GfRows *rows, const GArray *outliers)
{
  const GfFitSummary *summary = rows->summary;
  gboolean normal = gf_family_has (gf_fit_get_spec (rows->fit)->family, GF_TRAIT_NORMAL);
  gboolean estimated = normal || gf_fit_is (rows->fit, GF_FIT_SCALED);
  double shift = sqrt (g_array_index (outliers, Outlier, 0).cook * summary->n_coefficients);
  double removed = 0, share, size;

  for (guint k = 0; k < outliers->len; k++)
    removed += g_array_index (outliers, Outlier, k).removed;
  share = MIN (removed / (normal ? summary->pearson : summary->deviance), 1 - 1e-12);
  suspect->gain = estimated ? -summary->n * log1p (-share) : removed;
  suspect->gain -= outliers->len * 2 * log (summary->n);
  suspect->dominant = outliers->len <= 2 && g_array_index (outliers, Outlier, 0).cook > LARGE_COOK;

  size = MAX (shift / LARGE_SHIFT, estimated ? share / LARGE_SHARE : 0);
  if (size < 1)
    suspect->finding->severity = GF_SEVERITY_CAUTION;
  if (size < 0.5)
    suspect->slight = INFINITY;
}

static void
accuse_outliers (GfExamination *exam, const GfRows *rows, const GArray *outliers)
{
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (guint32));
  const Outlier *worst = &g_array_index (outliers, Outlier, 0);
  g_autofree char *list = NULL;
  GfSuspect suspect;

  for (guint k = 0; k < outliers->len; k++)
    g_array_append_val (positions, g_array_index (outliers, Outlier, k).position);
  suspect = start_suspect (rows, GF_SEVERITY_PROBLEM, positions, &list);
  weigh_outliers (&suspect, rows, outliers);
  gf_suspect_add_sentence (
      &suspect,
      /* Translators: the first %s is like “row 7” or “rows 7 and 22”, the second like “p = 0.003”,
       * and the third is a number. */
      ngettext ("The model cannot explain %s, which lies too far from it for chance (%s; Cook’s "
                "distance %s). Check it for a mistake before you exclude it.",
                "The model cannot explain %s, which lie too far from it for chance (%s; Cook’s "
                "distance up to %s). Check them for mistakes before you exclude them.",
                outliers->len),
      list, gf_format_p_clause (worst->p).text, gf_format_number (worst->cook, 2).text);

  if (exam->subject->thorough && exam->subject->fit == exam->subject->whole)
    suspect.mended = fit_without (exam->subject, positions);
  suspect.mended_gain = suspect.gain;
  gf_suspect_file (&suspect, exam);
}

/* Rows that the model passes through, whatever they hold. */
static gboolean
warn_of_lone_rows (GfExamination *exam, const GfRows *rows)
{
  g_autoptr (GArray) positions = gf_rows_list_greatest (rows, get_loneliness, MOST_ROWS);
  gboolean counted = gf_family_has (exam->subject->spec->family, GF_TRAIT_DISCRETE);
  g_autofree char *list = NULL;
  GfSuspect suspect;

  /* A count or a row of trials may well be all that there is for its level. */
  if (positions->len == 0 || (counted && !exam->subject->binary))
    return FALSE;
  suspect = start_suspect (rows, GF_SEVERITY_CAUTION, positions, &list);
  gf_suspect_add_sentence (
      &suspect,
      /* Translators: %s is like “row 7” or “rows 7 and 22”. */
      ngettext ("A coefficient rests on %s alone. The model passes through that row whatever it "
                "holds, so nothing else in the data can confirm the estimate.",
                "Some coefficients rest on one row each: %s. The model passes through those rows "
                "whatever they hold, so nothing else in the data can confirm the estimates.",
                positions->len),
      list);
  gf_suspect_file (&suspect, exam);
  return TRUE;
}

static void
warn_of_pull (GfExamination *exam, const GfRows *rows)
{
  g_autoptr (GArray) positions = gf_rows_list_greatest (rows, gf_rows_get_cook, 5);
  double usual = rows->summary->n_coefficients / rows->summary->n;
  g_autofree char *list = NULL;
  GfSuspect suspect;
  double cook;
  guint n = 0;

  /* Where rows are few for the coefficients, every one has a strong pull. */
  while (n < positions->len && usual <= 0.25
         && gf_rows_get_cook (rows, g_array_index (positions, guint32, n)) > NOTABLE_COOK)
    n++;
  if (n == 0)
    return;
  g_array_set_size (positions, n);
  cook = gf_rows_get_cook (rows, g_array_index (positions, guint32, 0));
  suspect = start_suspect (rows, cook > LARGE_COOK ? GF_SEVERITY_CAUTION : GF_SEVERITY_NOTE,
                           positions, &list);
  gf_suspect_add_sentence (
      &suspect,
      /* Translators: the first %s is like “row 7” or “rows 7 and 22”; the second is a number. */
      ngettext ("The estimates lean heavily on %s (Cook’s distance %s). It need not be wrong, but "
                "see whether your conclusions hold without it.",
                "The estimates lean heavily on %s (Cook’s distance up to %s). They need not be "
                "wrong, but see whether your conclusions hold without them.",
                n),
      list, gf_format_number (cook, 2).text);
  gf_suspect_file (&suspect, exam);
}

static void
examine (GfExamination *exam)
{
  GfCase *subject = exam->subject;
  g_autoptr (GArray) outliers = NULL;
  GfRows rows;

  if (!gf_rows_init (&rows, subject->whole, subject->progress, &subject->error))
    return;
  outliers = list_outliers (&rows, exam->alpha);
  if (outliers->len > 0)
    accuse_outliers (exam, &rows, outliers);

  /* Under separation, leverage is that of a limit, and the fitter has named the cause. */
  if (!gf_fit_is (subject->whole, GF_FIT_SEPARATED) && !warn_of_lone_rows (exam, &rows)
      && outliers->len == 0)
    warn_of_pull (exam, &rows);
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_get_summary (fit)->n_coefficients > 0 && gf_fit_get_summary (fit)->df_residual >= 2;
}

const GfCheck gf_check_influence = {
  .title = N_ ("influential rows"),
  .share = 1.5,
  .reads_all = TRUE,
  .applies = applies,
  .examine = examine,
};
