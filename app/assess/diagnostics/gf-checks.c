#include "assess/categories/gf-category-tests.h"
#include "assess/diagnostics/gf-checks-private.h"
#include "assess/diagnostics/gf-diagnosis.h"
#include "base/gf-format.h"
#include "model/fit/gf-distribution.h"

#include <glib/gi18n.h>

/* The last looks at what the others have found. */
static const GfCheck *const checks[] = {
  &gf_check_family,          &gf_check_curvature,
  &gf_check_interaction,     &gf_check_variance,
  &gf_check_dispersion,      &gf_check_zeros,
  &gf_check_normality,       &gf_check_influence,
  &gf_check_level_influence, &gf_check_proportional_odds,
  &gf_check_clustering,      &gf_check_nesting,
  &gf_check_slopes,          &gf_check_serial,
  &gf_check_group_shape,     &gf_check_link,
  &gf_check_collinearity,    &gf_check_misfit,
};

gboolean
gf_check_applies (const GfCheck *check, const GfFit *fit)
{
  /* The tests of fit say all that there is to say about a stated distribution. */
  if (gf_fit_get_spec (fit)->clauses[GF_CLAUSE_HOLD] != NULL && gf_fit_is_distribution (fit)
      && !gf_fit_has (fit, check->needs))
    return FALSE;

  /* A curve has no terms to bend, cross or overlap. */
  if (gf_fit_has (fit, GF_TRAIT_CURVE) && (check->needs & GF_TRAIT_TERMS) != 0)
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

gboolean
gf_check_can_run (const GfCheck *check, const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_CONVERGED) && !gf_fit_is (fit, GF_FIT_PERFECT)
         && gf_fit_get_summary (fit)->df_residual > 0 && gf_check_applies (check, fit)
         && gf_fit_has (fit, get_needs (check, fit))
         && (check->is_blocked == NULL || !check->is_blocked (fit));
}

char *
gf_fit_dup_checks (const GfFit *fit, GfChecks which)
{
  const char *titles[G_N_ELEMENTS (checks)];
  guint n = 0;

  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    if (gf_check_can_run (checks[k], fit)
            ? which == GF_CHECKS_MADE
            : which == GF_CHECKS_SKIPPED && gf_check_applies (checks[k], fit))
      titles[n++] = _ (checks[k]->title);
  return n > 0 ? gf_format_list (titles, n, n) : NULL;
}

gboolean
gf_check_is_repeatable (const GfCheck *self, const GfFit *fit)
{
  return self != &gf_check_family && self != &gf_check_collinearity && self != &gf_check_group_shape
         && (self != &gf_check_serial || !gf_fit_get_spec (fit)->serial);
}

static double
sum_shares (const GfFit *fit)
{
  double shares = 0;

  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    shares += gf_check_can_run (checks[k], fit) ? checks[k]->share : 0;
  return MAX (shares, 4);
}

double
gf_check_get_alpha (const GfCheck *self, const GfFit *fit)
{
  return GF_FALSE_ALARMS * self->share / sum_shares (fit);
}

static GArray *
flaws_new (void)
{
  GArray *flaws = g_array_new (FALSE, FALSE, sizeof (GfFlaw));

  g_array_set_clear_func (flaws, (GDestroyNotify) gf_flaw_clear);
  return flaws;
}

static void
run_check (const GfCheck *check, GfCheckedFit *subject, double alpha, GArray *flaws)
{
  if (subject->error == NULL && gf_check_can_run (check, subject->whole))
    check->examine (&(GfCheckRun){ subject, check, alpha, flaws });

  /* A remedy that was cancelled looks like one that failed, so ask. */
  if (subject->error == NULL)
    gf_progress_check (subject->progress, &subject->error);
}

/* Whether the check looks for what a test of this kind sees. */
static gboolean
could_explain (const GfCheck *check, const GfFitTest *test, GfMisfit kind)
{
  if (test == &gf_fit_test_proportional_odds)
    return check == &gf_check_proportional_odds;
  if (test == &gf_fit_test_group_normality)
    return check == &gf_check_group_shape;
  switch (kind)
    {
    case GF_MISFIT_TREND:
      return check == &gf_check_variance;
    case GF_MISFIT_SERIAL:
      return check == &gf_check_serial;
    case GF_MISFIT_SHAPE:
      return check == &gf_check_normality || check == &gf_check_zeros;
    default:
      return check->concern == GF_CONCERN_MEAN || check == &gf_check_dispersion;
    }
}

static gboolean
names_misfit (const GfFlaw *flaw)
{
  return gf_flaw_is_problem (flaw)
         || (flaw->finding->severity == GF_SEVERITY_CAUTION && !gf_flaw_is_slight (flaw)
             && flaw->gain != 0 && flaw->check != &gf_check_clustering);
}

/* The verdict heeds a test of fit sooner than the checks, which share their false alarms, accuse.
 * So the checks that bear on that test are asked again, for their best guess. */
static void
name_objection (GfCheckedFit *subject, GArray *flaws)
{
  g_autoptr (GArray) guesses = flaws_new ();
  const GfTestResult *result;
  const GfFitTest *test;
  GfFlaw *best = NULL;

  for (guint k = 0; k < flaws->len; k++)
    if (names_misfit (gf_flaws_get (flaws, k)))
      return;
  if (subject->fit != subject->whole || gf_fit_is_of_shares (subject->fit)
      || (test = gf_checked_fit_find_objection (subject, &result)) == NULL)
    return;
  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    if (could_explain (checks[k], test, result->misfit_kind))
      run_check (checks[k], subject, GF_OBJECTION, guesses);
  for (guint k = 0; k < guesses->len; k++)
    if (best == NULL || gf_flaws_get (guesses, k)->gain > best->gain)
      best = gf_flaws_get (guesses, k);

  /* If the other rows show nothing, the test has seen the outliers. */
  for (guint k = 0; best == NULL && subject->whole != subject->complete && k < flaws->len; k++)
    if (gf_flaws_get (flaws, k)->check == &gf_check_influence && gf_flaws_get (flaws, k)->gain != 0)
      {
        gf_flaws_get (flaws, k)->slight = 0;
        gf_flaws_get (flaws, k)->finding->severity = GF_SEVERITY_CAUTION;
        return;
      }

  /* It takes the place of a note that the same check has made. */
  for (guint k = flaws->len; k-- > 0;)
    if (gf_flaws_get (flaws, k)->check == (best != NULL ? best->check : &gf_check_misfit))
      g_array_remove_index (flaws, k);
  if (best == NULL)
    {
      if (subject->error == NULL)
        gf_check_run_report_objection (&(GfCheckRun){ subject, &gf_check_misfit, 1, flaws });
      return;
    }
  best->tentative = TRUE;
  best->small = gf_flaw_is_slight (best);
  best->slight = 0;
  g_array_append_vals (flaws, best, 1);
  *best = (GfFlaw){ 0 };
}

GArray *
gf_checks_run (GfCheckedFit *subject)
{
  g_autoptr (GArray) flaws = flaws_new ();
  double unit = GF_FALSE_ALARMS / sum_shares (subject->complete);

  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    run_check (checks[k], subject, unit * checks[k]->share, flaws);
  if (subject->error == NULL)
    name_objection (subject, flaws);
  return subject->error == NULL ? g_steal_pointer (&flaws) : NULL;
}

static GfCheckedFit *
examine_remedy (GfCheckedFit *subject, const GfFlaw *mending)
{
  GfCheckedFit *again =
      gf_checked_fit_new (mending->mended, subject->options, subject->progress, &subject->error);

  if (again != NULL)
    {
      again->complete = mending->mended_complete;
      again->work = subject->work;
    }
  return again;
}

static GArray *
finish_look (GfCheckedFit *subject, GfCheckedFit *again, GArray *found)
{
  subject->error = g_steal_pointer (&again->error);
  subject->work = again->work;
  return subject->error == NULL ? g_array_ref (found) : NULL;
}

/* The level at which to look for a flaw again, or 0 if the check found none. */
static double
find_alpha (const GArray *flaws, const GfCheck *check, double unit)
{
  for (guint k = 0; k < flaws->len; k++)
    {
      const GfFlaw *flaw = gf_flaws_get (flaws, k);

      if (flaw->check == check && flaw->finding->severity != GF_SEVERITY_NOTE)
        return check->of_dependence ? GF_LINGERING_DEPENDENCE
               : flaw->tentative    ? GF_OBJECTION
                                    : unit * check->share;
    }
  return 0;
}

GArray *
gf_checks_run_again (GfCheckedFit *subject, const GArray *flaws, const GfFlaw *mending)
{
  g_autoptr (GfCheckedFit) again = examine_remedy (subject, mending);
  g_autoptr (GArray) found = flaws_new ();
  gboolean thorough = again != NULL && again->thorough;
  double unit = GF_FALSE_ALARMS / sum_shares (subject->complete);

  if (again == NULL)
    return NULL;
  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    {
      double alpha = find_alpha (flaws, checks[k], unit);

      /* Dependence counts as gone only if a thorough look finds little sign of it. */
      again->thorough = thorough && checks[k]->of_dependence && again->work > 0;
      if (alpha > 0 && gf_check_is_repeatable (checks[k], subject->whole)
          && (checks[k] != mending->check || checks[k]->by_columns))
        run_check (checks[k], again, alpha, found);
    }
  return finish_look (subject, again, found);
}

GArray *
gf_checks_look_ahead (GfCheckedFit *subject, const GfFlaw *mending)
{
  g_autoptr (GfCheckedFit) again = examine_remedy (subject, mending);
  g_autoptr (GArray) found = flaws_new ();

  if (again == NULL)
    return NULL;
  again->hasty = TRUE;
  for (guint k = 0; k < G_N_ELEMENTS (checks); k++)
    if (checks[k]->concern == GF_CONCERN_MEAN)
      run_check (checks[k], again, gf_check_get_alpha (checks[k], subject->complete), found);
  for (guint k = found->len; k-- > 0;)
    if (!gf_flaw_is_problem (gf_flaws_get (found, k)) || gf_flaws_get (found, k)->mended == NULL
        || gf_flaws_get (found, k)->mended_gain < again->small)
      g_array_remove_index (found, k);
  return finish_look (subject, again, found);
}

static gboolean
is_same_flaw (const GfFlaw *a, const GfFlaw *b)
{
  /* An outlier has a gain, which a row that merely has a strong pull has not. */
  if (!g_str_equal (a->finding->code, b->finding->code)
      || (a->finding->rows->len > 0 && (a->gain != 0) != (b->gain != 0)))
    return FALSE;

  /* A remedy may take in the farthest rows, and show others to be far out. */
  for (guint k = 0; a->finding->rows->len > 0 && k < b->finding->rows->len; k++)
    if (g_array_index (b->finding->rows, guint32, k)
        == g_array_index (a->finding->rows, guint32, 0))
      return TRUE;
  if (a->finding->rows->len > 0)
    return FALSE;
  for (guint k = 0; a->check->by_columns && k < a->finding->columns->len; k++)
    if (!g_ptr_array_find_with_equal_func (b->finding->columns, a->finding->columns->pdata[k],
                                           g_str_equal, NULL))
      return FALSE;
  return TRUE;
}

const GfFlaw *
gf_flaws_find_again (const GArray *others, const GfFlaw *flaw)
{
  for (guint k = 0; k < others->len; k++)
    {
      const GfFlaw *other = gf_flaws_get (others, k);

      if (is_same_flaw (flaw, other) && other->finding->severity != GF_SEVERITY_NOTE
          && !gf_flaw_is_slight (other))
        return other;
    }
  return NULL;
}
