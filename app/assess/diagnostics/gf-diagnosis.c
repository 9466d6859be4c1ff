/* One flaw trips several checks. So each flaw is weighed by its remedy; the best remedy's model
 * is then checked in turn, and what it no longer shows is put down as a side effect. */
#include "assess/diagnostics/gf-diagnosis.h"

#include "assess/diagnostics/gf-check-private.h"
#include "base/gf-format.h"
#include "model/fit/gf-distribution.h"

#include <glib/gi18n.h>
#include <math.h>

/* The last looks at what the others have found. */
static const GfCheck *const checks[] = {
  &gf_check_curvature,    &gf_check_interaction,     &gf_check_variance,
  &gf_check_dispersion,   &gf_check_zeros,           &gf_check_normality,
  &gf_check_influence,    &gf_check_level_influence, &gf_check_proportional_odds,
  &gf_check_clustering,   &gf_check_nesting,         &gf_check_slopes,
  &gf_check_serial,       &gf_check_group_shape,     &gf_check_link,
  &gf_check_collinearity, &gf_check_misfit,
};

static gboolean
applies (const GfCheck *check, const GfFit *fit)
{
  /* The tests of fit say all that there is to say about a stated distribution. */
  if (gf_fit_get_spec (fit)->clauses[GF_CLAUSE_HOLD] != NULL && gf_fit_is_distribution (fit)
      && !gf_fit_has (fit, check->needs))
    return FALSE;
  return (check->takes_sampling || !gf_fit_is (fit, GF_FIT_SAMPLED)) && check->applies (fit);
}

/* Columns can be tried in every equation of a multinomial model, though its rows have no one score.
 */
static GfTrait
get_needs (const GfCheck *check, const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_CATEGORIES) && (check->needs & GF_TRAIT_TERMS) != 0
             ? check->needs & ~GF_TRAIT_SCORES
             : check->needs;
}

static gboolean
can_check (const GfCheck *check, const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_CONVERGED) && !gf_fit_is (fit, GF_FIT_PERFECT)
         && gf_fit_get_summary (fit)->df_residual > 0 && applies (check, fit)
         && gf_fit_has (fit, get_needs (check, fit))
         && (check->is_blocked == NULL || !check->is_blocked (fit));
}

char *
gf_fit_dup_checks (const GfFit *fit, GfChecks which)
{
  const char *titles[G_N_ELEMENTS (checks)];
  guint n = 0;

  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    if (can_check (checks[k], fit) ? which == GF_CHECKS_MADE
                                   : which == GF_CHECKS_SKIPPED && applies (checks[k], fit))
      titles[n++] = _ (checks[k]->title);
  return n > 0 ? gf_format_list (titles, n, n) : NULL;
}

static gboolean
has_flaw_of (const GArray *flaws, const GfCheck *check)
{
  for (guint k = 0; k < flaws->len; k++)
    if (g_array_index (flaws, GfFlaw, k).check == check)
      return TRUE;
  return FALSE;
}

/* Runs every check that applies; or with @earlier, just those that it has flaws from. */
static GArray *
find_flaws (GfCheckedFit *subject, const GArray *earlier, GError **error)
{
  g_autoptr (GArray) flaws = g_array_new (FALSE, FALSE, sizeof (GfFlaw));
  gboolean can_run[G_N_ELEMENTS (checks)], thorough = subject->thorough;
  double shares = 0;

  g_array_set_clear_func (flaws, (GDestroyNotify) gf_flaw_clear);
  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    {
      can_run[k] = can_check (checks[k], subject->whole);
      shares += can_run[k] ? checks[k]->share : 0;
    }
  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    {
      GfCheckRun run = { subject, checks[k], GF_FALSE_ALARMS * checks[k]->share / MAX (shares, 4),
                         flaws };

      /* Dependence counts as gone only if a thorough look finds little sign of it. */
      if (earlier != NULL)
        subject->thorough = thorough && checks[k]->of_dependence;
      if (earlier != NULL && checks[k]->of_dependence)
        run.alpha = GF_LINGERING_DEPENDENCE;
      if (can_run[k] && (earlier == NULL || has_flaw_of (earlier, checks[k])))
        checks[k]->examine (&run);

      /* A remedy that was cancelled looks like one that failed, so ask. */
      if (subject->error != NULL || !gf_progress_check (subject->progress, &subject->error))
        {
          g_propagate_error (error, g_steal_pointer (&subject->error));
          return NULL;
        }
    }
  return g_steal_pointer (&flaws);
}

static int
compare_flaws (gconstpointer left, gconstpointer right)
{
  const GfFinding *a = ((const GfFlaw *) left)->finding;
  const GfFinding *b = ((const GfFlaw *) right)->finding;

  if (a->severity != b->severity)
    return (int) a->severity - (int) b->severity;
  return (a->strength < b->strength) - (a->strength > b->strength);
}

static GfFlaw *
get_flaw (const GArray *flaws, guint index)
{
  return &g_array_index (flaws, GfFlaw, index);
}

static gboolean
is_same_flaw (const GfFlaw *a, const GfFlaw *b)
{
  if (!g_str_equal (a->finding->code, b->finding->code))
    return FALSE;
  for (guint k = 0; a->check->by_columns && k < a->finding->columns->len; k++)
    if (!g_ptr_array_find_with_equal_func (b->finding->columns, a->finding->columns->pdata[k],
                                           g_str_equal, NULL))
      return FALSE;
  return TRUE;
}

/* The same flaw among @others, unless it is only a note there. */
static const GfFlaw *
find_again (const GfFlaw *flaw, const GArray *others)
{
  for (guint k = 0; k < others->len; k++)
    {
      const GfFlaw *other = get_flaw (others, k);

      if (is_same_flaw (flaw, other) && other->finding->severity != GF_SEVERITY_NOTE
          && !gf_flaw_is_slight (other))
        return other;
    }
  return NULL;
}

/* What the checks behind @flaws still find in a @mended fit. */
static GArray *
check_again (const GArray *flaws, const GfFit *mended, const GfCheckedFit *subject, GError **error)
{
  g_autoptr (GfCheckedFit) again =
      gf_checked_fit_new (mended, subject->options, subject->progress, error);

  return again != NULL ? find_flaws (again, flaws, error) : NULL;
}

static void
weigh_flaw (GfFlaw *flaw, const GfCheckedFit *subject)
{
  double best = flaw->mended != NULL ? MAX (flaw->mended_gain, flaw->gain) : flaw->gain;

  /* Where one remedy serves several flaws, the flaw's own gain decides among them. */
  double strength = 0.8 * best + 0.2 * flaw->gain;

  if (flaw->check->general)
    strength = 0.8 * strength - GF_CLEAR_LEAD;
  if (!flaw->check->reads_all)
    strength *= gf_fit_get_summary (subject->whole)->n / subject->summary->n;
  flaw->finding->strength = strength;
  if (gf_flaw_is_slight (flaw))
    flaw->finding->severity = GF_SEVERITY_NOTE;
}

/* Almost any remedy can bend or widen to take in one wild row. So where the other rows hardly show
 * the flaw, its remedy gets credit only for what it explains beyond that row. */
static gboolean
discount_outliers (GArray *flaws, const GfFlaw *outliers, const GfCheckedFit *subject,
                   GError **error)
{
  g_autoptr (GArray) remaining = check_again (flaws, outliers->mended, subject, error);

  for (guint k = 0; remaining != NULL && k < flaws->len; k++)
    {
      const GfFlaw *flaw = get_flaw (flaws, k);
      const GfFlaw *again = find_again (flaw, remaining);

      if (flaw != outliers && (again == NULL || again->gain < GF_LEAST_REMNANT * flaw->gain))
        flaw->finding->strength -= outliers->dominance;
    }
  return remaining != NULL;
}

static gboolean
rank_flaws (GArray *flaws, const GfCheckedFit *subject, GError **error)
{
  const GfFlaw *outliers = NULL;

  for (guint k = 0; k < flaws->len; k++)
    {
      GfFlaw *flaw = get_flaw (flaws, k);

      weigh_flaw (flaw, subject);
      if (flaw->dominance > 0 && flaw->mended != NULL)
        outliers = flaw;
    }
  if (outliers != NULL && flaws->len > 1 && !discount_outliers (flaws, outliers, subject, error))
    return FALSE;

  g_array_sort (flaws, compare_flaws);
  for (guint k = flaws->len; k > 1; k--)
    if (get_flaw (flaws, k - 1)->check->general)
      g_array_remove_index (flaws, k - 1);
  return TRUE;
}

static gboolean
is_of_mean (const GfFlaw *flaw)
{
  return (flaw->check->by_columns || flaw->check->general)
         && (flaw->check->needs & GF_TRAIT_TERMS) != 0;
}

static int
find_dependence (const GArray *flaws)
{
  for (guint k = 0; k < flaws->len; k++)
    if (get_flaw (flaws, k)->check->of_dependence
        && get_flaw (flaws, k)->finding->severity == GF_SEVERITY_PROBLEM)
      return (int) k;
  return -1;
}

/* Dependent errors wander, and so pass for bends and interactions. Unless a better remedy does away
 * with the dependence, those are dropped if they do not show once it is allowed for. */
static gboolean
drop_illusions (GArray *flaws, const GfCheckedFit *subject, GError **error)
{
  int at = find_dependence (flaws);
  g_autoptr (GArray) doubted = g_array_new (FALSE, FALSE, sizeof (GfFlaw));
  g_autoptr (GArray) lasting = NULL, remaining = NULL;
  const GfFlaw *first;
  GfFlaw dependence;

  for (guint k = 0; k < flaws->len; k++)
    if (is_of_mean (get_flaw (flaws, k)))
      g_array_append_vals (doubted, get_flaw (flaws, k), 1);
  if (at < 0 || doubted->len == 0)
    return TRUE;
  first = get_flaw (flaws, 0);
  dependence = *get_flaw (flaws, at);
  if (at > 0 && first->mended != NULL && subject->fit == subject->whole)
    {
      if (!(lasting = check_again (flaws, first->mended, subject, error)))
        return FALSE;
      if (find_again (&dependence, lasting) == NULL)
        return TRUE;
    }
  if (dependence.mended != NULL
      && !(remaining = check_again (doubted, dependence.mended, subject, error)))
    return FALSE;
  for (guint k = flaws->len; k-- > 0;)
    {
      const GfFlaw *flaw = get_flaw (flaws, k);

      if (is_of_mean (flaw)
          && (remaining != NULL ? find_again (flaw, remaining) == NULL
                                : flaw->gain < GF_CLEAR_LEAD * dependence.inflation))
        g_array_remove_index (flaws, k);
    }
  return TRUE;
}

/* Marks in @explained the lesser findings that the best remedy does away with. */
static gboolean
find_side_effects (const GArray *flaws, const GfCheckedFit *subject, gboolean *explained,
                   GError **error)
{
  const GfFlaw *first = flaws->len > 1 ? get_flaw (flaws, 0) : NULL;
  g_autoptr (GArray) remaining = NULL;

  if (first == NULL || first->mended == NULL || first->finding->severity != GF_SEVERITY_PROBLEM
      || get_flaw (flaws, 1)->finding->severity == GF_SEVERITY_NOTE)
    return TRUE;
  remaining = check_again (flaws, first->mended, subject, error);

  for (guint k = 1; remaining != NULL && k < flaws->len; k++)
    {
      const GfFlaw *flaw = get_flaw (flaws, k);
      gboolean outdone =
          flaw->indirect || flaw->finding->strength < first->finding->strength - GF_CLEAR_LEAD;

      /* A remedy that was fitted to a part of the rows says nothing of a check on them all. */
      explained[k] = outdone && flaw->finding->severity != GF_SEVERITY_NOTE
                     && (subject->fit == subject->whole || !flaw->check->reads_all)
                     && find_again (flaw, remaining) == NULL
                     && (!flaw->check->of_dependence || can_check (flaw->check, first->mended)
                         || !applies (flaw->check, first->mended));
    }
  return remaining != NULL;
}

static void
finish_text (GfFlaw *flaw, const GfCheckedFit *subject, const GPtrArray *earlier,
             gboolean explained)
{
  gboolean from_part = subject->fit != subject->whole && !flaw->check->reads_all;

  if (explained)
    {
      flaw->finding->severity = GF_SEVERITY_NOTE;
      if (flaw->indirect)
        gf_finding_set_fix (flaw->finding, NULL, NULL);
      gf_flaw_add_sentence (flaw, _ ("This is probably a side effect: it goes away once the "
                                     "main problem is dealt with."));
    }
  else if (gf_flaw_is_slight (flaw))
    gf_flaw_add_sentence (
        flaw, _ ("It is too small to matter, and shows only because there are so many rows."));
  else if (gf_findings_offer (earlier, earlier->len, flaw->finding->fix))
    gf_flaw_add_sentence (flaw, _ ("Try the model that is suggested above, and then look again."));
  else if (flaw->mended != NULL && flaw->finding->fix != NULL && !from_part)
    {
      const GfFitSummary *after = gf_fit_get_summary (flaw->mended);
      double drop = 2 * (after->log_likelihood - subject->summary->log_likelihood)
                    - 2 * ((double) after->n_parameters - subject->summary->n_parameters);

      if (drop > 0 && isfinite (drop) && !gf_family_has (subject->spec->family, GF_TRAIT_PENALISED))
        gf_flaw_add_sentence (flaw,
                              flaw->indirect && flaw->tried
                                  ? _ ("Changing the scale or the family helps more than adding "
                                       "a term would: the suggested model lowers AIC by %s.")
                                  : _ ("The suggested model lowers AIC by %s."),
                              gf_format_fixed (drop, 1).text);
    }
  if (from_part)
    gf_flaw_add_sentence (flaw, _ ("This check used a random sample of the rows (%s)."),
                          gf_format_count ((double) subject->n_rows).text);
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
  g_autofree gboolean *explained = NULL;
  GPtrArray *findings;

  if (titles == NULL)
    return gf_findings_new ();
  subject = gf_checked_fit_new (request->fit, request->options, progress, error);
  flaws = subject != NULL ? find_flaws (subject, NULL, error) : NULL;
  if (flaws == NULL || !rank_flaws (flaws, subject, error)
      || !drop_illusions (flaws, subject, error))
    return NULL;
  explained = g_new0 (gboolean, flaws->len + 1);
  if (!find_side_effects (flaws, subject, explained, error))
    return NULL;

  findings = gf_findings_new ();
  for (guint k = 0; k < flaws->len; k++)
    {
      GfFlaw *flaw = get_flaw (flaws, k);

      /* A flaw that outlasts an earlier finding's remedy needs its own. */
      if (!explained[k] && gf_findings_offer (findings, k, flaw->finding->fix))
        gf_flaw_prefer_own_remedy (flaw);
      finish_text (flaw, subject, findings, explained[k]);
      g_ptr_array_add (findings, gf_finding_ref (flaw->finding));
    }
  gf_findings_sort (findings);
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
