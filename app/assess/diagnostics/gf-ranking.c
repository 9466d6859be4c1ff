/* One flaw trips several checks. So each flaw is weighed by its remedy; the best remedy's model is
 * then checked in turn, and what it no longer shows is put down as a side effect. Of the flaws that
 * are left, the one that a statistician would ask about first leads. */
#include "assess/diagnostics/gf-checks-private.h"
#include "assess/diagnostics/gf-remedy-limits-private.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

/* Bends and interactions in one remedy. */
#define MOST_BUNDLED 3

static int
compare_flaws (gconstpointer left, gconstpointer right)
{
  const GfFinding *a = ((const GfFlaw *) left)->finding;
  const GfFinding *b = ((const GfFlaw *) right)->finding;

  if (a->severity != b->severity)
    return (int) a->severity - (int) b->severity;
  return (a->strength < b->strength) - (a->strength > b->strength);
}

static double
get_best_gain (const GfFlaw *flaw)
{
  return flaw->mended != NULL ? MAX (flaw->mended_gain, flaw->gain) : flaw->gain;
}

static GfConcern
get_concern (const GfFlaw *flaw, const GfCheckedFit *subject)
{
  /* A quasi family has no likelihood to judge other remedies by, so it can wait. */
  if (flaw->mended != NULL && !gf_fit_has (flaw->mended, GF_TRAIT_LIKELIHOOD)
      && flaw->check->concern == GF_CONCERN_FAMILY)
    return GF_CONCERN_REST;
  if (flaw->rescaled)
    return GF_CONCERN_SCALE;

  /* The order of a file may mean nothing, and a missed bend makes its neighbours alike too. */
  if (flaw->check == &gf_check_serial && flaw->finding->columns->len == 0)
    return MIN (GF_CONCERN_SPREAD, gf_check_get_concern (flaw->check, subject));
  return gf_check_get_concern (flaw->check, subject);
}

static void
weigh_flaws (GArray *flaws, const GfCheckedFit *subject)
{
  for (guint k = 0; k < flaws->len; k++)
    {
      GfFlaw *flaw = gf_flaws_get (flaws, k);

      /* Where one remedy serves several flaws, the flaw's own gain decides among them. */
      double strength = 0.8 * get_best_gain (flaw) + 0.2 * flaw->gain;

      if (flaw->check->general && !flaw->rescaled)
        strength = 0.8 * strength - GF_CLEAR_LEAD;

      /* Groups that drift apart can be told either way, and slopes are the plainer story. */
      if (flaw->check == &gf_check_serial && gf_fit_is (subject->fit, GF_FIT_GROUPED))
        strength *= 1 - 2 * GF_PLAINER_SHARE;
      if (!flaw->check->reads_all)
        strength *= gf_fit_get_summary (subject->whole)->n / subject->summary->n;

      /* The others were weighed without the outliers, and owe them nothing. */
      flaw->finding->strength = flaw->finding->rows->len > 0 ? CLAMP (strength, 0, 1) : strength;
      if (gf_flaw_is_slight (flaw))
        flaw->finding->severity = GF_SEVERITY_NOTE;
    }
  g_array_sort (flaws, compare_flaws);
}

static gboolean
find_remaining (GfFlaw *mending, const GArray *flaws, GfCheckedFit *subject)
{
  if (mending->remaining == NULL)
    mending->remaining = gf_checks_run_again (subject, flaws, mending);
  return mending->remaining != NULL;
}

/* Whether another @scale is a better answer to the flaw than its own remedy. It costs no parameter
 * and keeps the model simple, so it need not gain as much. */
static gboolean
prefers_scale (const GfFlaw *flaw, const GfFlaw *scale, gboolean is_second)
{
  const GfFlaw *again = gf_flaws_find_again (scale->remaining, flaw);
  gboolean mends = again == NULL || again->gain < GF_SCALE_SHARE * flaw->gain;

  if (flaw->finding->rows->len > 0)
    return again == NULL;
  if (flaw->mended != NULL && gf_fit_has (flaw->mended, GF_TRAIT_CURVE) && flaw->mended_gain > 0)
    return scale->mended_gain >= GF_SCALE_SHARE * flaw->mended_gain;
  if (flaw->mended == NULL && flaw->check->concern != GF_CONCERN_MEAN)
    return mends || scale->mended_gain >= MAX (GF_SCALE_SHARE * flaw->gain, GF_DECISIVE_CRITERION);
  return scale->mended_gain >= (mends && !is_second ? GF_SCALE_SHARE : 1) * get_best_gain (flaw);
}

/* Seeks the scale on which the model fits best, and gives it to the strongest flaw that it helps.
 */
static gboolean
rescale (GArray *flaws, GfCheckedFit *subject)
{
  static const GfCheck of_scale = { .concern = GF_CONCERN_SCALE };
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (GfFlaw));
  g_auto (GfFlaw) scale = { .check = &of_scale };
  GfCheckRun run = { subject, &of_scale };
  gboolean by_family = FALSE, is_second = gf_spec_is_transformed (subject->spec);

  for (guint k = 0; k < flaws->len; k++)
    if (gf_flaws_get (flaws, k)->check->by_scale && gf_flaw_is_problem (gf_flaws_get (flaws, k)))
      {
        by_family |= gf_flaws_get (flaws, k)->check->by_family;
        g_array_append_vals (open, gf_flaws_get (flaws, k), 1);
      }
  if (open->len == 0 || !subject->thorough)
    return TRUE;
  scale.finding = gf_finding_new ("", GF_SEVERITY_NOTE, "%s", "");
  gf_flaw_try_transforms (&scale, &run);
  if (by_family)
    gf_flaw_try_families (&scale, &run);

  /* A scale that has been chosen is given up only for one that is much better. */
  if (scale.mended != NULL
      && scale.mended_gain
             > MAX (subject->small, is_second ? GF_STRANGE_SCALE * subject->information : 0)
      && find_remaining (&scale, open, subject))
    for (guint k = 0; k < flaws->len; k++)
      {
        GfFlaw *flaw = gf_flaws_get (flaws, k);

        if (!flaw->check->by_scale || !gf_flaw_is_problem (flaw)
            || !prefers_scale (flaw, &scale, is_second))
          continue;
        gf_flaw_take_remedy (flaw, &scale);
        flaw->rescaled = TRUE;
        break;
      }
  weigh_flaws (flaws, subject);
  return subject->error == NULL;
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
    if (gf_flaws_get (flaws, k)->check->of_dependence
        && gf_flaws_get (flaws, k)->finding->severity == GF_SEVERITY_PROBLEM)
      return (int) k;
  return -1;
}

/* Dependent errors wander, and so pass for bends and interactions. Unless a better remedy does away
 * with the dependence, those are dropped if they do not show once it is allowed for. */
static gboolean
drop_illusions (GArray *flaws, GfCheckedFit *subject)
{
  int at = find_dependence (flaws);
  g_autoptr (GArray) doubted = g_array_new (FALSE, FALSE, sizeof (GfFlaw));
  g_autoptr (GArray) remaining = NULL;
  GfFlaw *first;
  GfFlaw dependence;

  for (guint k = 0; k < flaws->len; k++)
    if (is_of_mean (gf_flaws_get (flaws, k)))
      g_array_append_vals (doubted, gf_flaws_get (flaws, k), 1);
  if (at < 0 || doubted->len == 0)
    return TRUE;
  first = gf_flaws_get (flaws, 0);
  dependence = *gf_flaws_get (flaws, at);
  if (at > 0 && first->mended != NULL && subject->fit == subject->whole && !first->rescaled)
    {
      if (!find_remaining (first, flaws, subject))
        return FALSE;
      if (gf_flaws_find_again (first->remaining, &dependence) == NULL)
        return TRUE;
    }
  if (dependence.mended != NULL
      && !(remaining = gf_checks_run_again (subject, doubted, &dependence)))
    return FALSE;
  for (guint k = flaws->len; k-- > 0;)
    {
      const GfFlaw *flaw = gf_flaws_get (flaws, k);

      if (is_of_mean (flaw)
          && (remaining != NULL ? gf_flaws_find_again (remaining, flaw) == NULL
                                : flaw->gain < GF_CLEAR_LEAD * dependence.inflation))
        g_array_remove_index (flaws, k);
    }
  return TRUE;
}

/* Whether the remedy of @first is known to do away with the flaw. */
static gboolean
goes_away (const GfFlaw *flaw, const GfFlaw *first, const GfCheckedFit *subject)
{
  /* One that was fitted to a part of the rows says nothing of a check on them all. */
  return first->remaining != NULL && gf_check_is_repeatable (flaw->check, subject->whole)
         && (subject->fit == subject->whole || !flaw->check->reads_all)
         && gf_flaws_find_again (first->remaining, flaw) == NULL
         && (!flaw->check->of_dependence || gf_check_can_run (flaw->check, first->mended)
             || !gf_check_applies (flaw->check, first->mended));
}

/* Weak evidence earns no further term, and other remedies only in a model that is still simple; and
 * rows that merely lie next to one another in a file must be much alike. */
static gboolean
is_doubtful (const GfFlaw *flaw, const GfCheckedFit *subject)
{
  if (flaw->finding->severity != GF_SEVERITY_CAUTION && !flaw->tentative)
    return FALSE;
  return subject->refinements > 2 || (flaw->tentative && !flaw->rescaled && flaw->check->by_scale)
         || (flaw->check == &gf_check_serial && flaw->finding->columns->len == 0
             && (subject->refinements > 0 || flaw->gain < 0.1 * subject->information));
}

/* The remedy that would do was not plain enough, and the one that is left hardly helps. */
static gboolean
falls_short (const GfFlaw *flaw, const GfCheckedFit *subject)
{
  return get_concern (flaw, subject) == GF_CONCERN_MEAN && flaw->mended != NULL
         && flaw->mended_gain < MAX (subject->small, GF_PLAINER_SHARE * flaw->gain);
}

/* Each refinement makes a model harder to report, so the next must do more to be worth it. */
static void
mark_small (GArray *flaws, const GfCheckedFit *subject)
{
  for (guint k = 0, n_small = 0; k < flaws->len; k++)
    {
      GfFlaw *flaw = gf_flaws_get (flaws, k);

      flaw->doubtful = flaw->finding->fix != NULL ? is_doubtful (flaw, subject) : flaw->tentative;
      flaw->small |= gf_flaw_is_problem (flaw) && get_concern (flaw, subject) < GF_CONCERN_SLOPES
                     && flaw->check->concern != GF_CONCERN_FAMILY && subject->small > 0
                     && flaw->finding->rows->len == 0 && get_best_gain (flaw) > 0
                     && get_best_gain (flaw) < subject->small;

      /* One caution says enough. */
      if (flaw->small)
        flaw->finding->severity = n_small++ == 0 ? GF_SEVERITY_CAUTION : GF_SEVERITY_NOTE;
      if (flaw->small || gf_flaw_is_slight (flaw) || flaw->doubtful || falls_short (flaw, subject))
        gf_flaw_take_remedy (flaw, NULL);
    }
  g_array_sort (flaws, compare_flaws);
}

/* Marks the side effects of the strongest flaw, and returns the flaw to deal with first; or NULL.
 */
static GfFlaw *
find_leader (GArray *flaws, GfCheckedFit *subject)
{
  GfFlaw *first = flaws->len > 0 ? gf_flaws_get (flaws, 0) : NULL, *leader = first;

  if (first == NULL || !gf_flaw_is_problem (first))
    return NULL;
  if (first->mended != NULL && flaws->len > 1
      && gf_flaws_get (flaws, 1)->finding->severity != GF_SEVERITY_NOTE
      && !find_remaining (first, flaws, subject))
    return NULL;
  for (guint k = 1; k < flaws->len; k++)
    {
      GfFlaw *flaw = gf_flaws_get (flaws, k);

      if (flaw->finding->severity == GF_SEVERITY_NOTE)
        continue;
      if (flaw->dominant && first->remaining != NULL && !goes_away (flaw, first, subject))
        flaw->dominant = gf_flaws_find_again (first->remaining, flaw) == NULL
                         || gf_flaws_find_again (first->remaining, flaw)->dominant;
      if (goes_away (flaw, first, subject))
        flaw->explained = first->rescaled || flaw->rescaled || flaw->finding->rows->len > 0
                          || flaw->finding->strength < first->finding->strength - GF_CLEAR_LEAD;
      else if (gf_flaw_is_problem (flaw) && flaw->mended != NULL
               && !(flaw->check->of_dependence && leader->check->of_dependence)
               && (get_concern (flaw, subject) > get_concern (leader, subject)
                   || (leader->mended == NULL && !leader->check->of_dependence)))
        leader = flaw;
    }

  /* Under another family, what the rest amounts to is yet to be seen. */
  if (leader != first && leader->check == &gf_check_family
      && find_remaining (leader, flaws, subject))
    for (guint k = 0; k < flaws->len; k++)
      gf_flaws_get (flaws, k)->explained =
          gf_flaws_get (flaws, k)->finding->severity != GF_SEVERITY_NOTE
          && goes_away (gf_flaws_get (flaws, k), leader, subject);
  return subject->error == NULL ? leader : NULL;
}

static char *
name_flaw (const GfFlaw *flaw)
{
  const GPtrArray *columns = flaw->finding->columns;

  if (flaw->check == &gf_check_curvature)
    /* Translators: an item of a list; %s is a predictor. */
    return g_strdup_printf (_ ("a bend in “%s”"), (char *) columns->pdata[0]);
  /* Translators: an item of a list; two predictors. */
  return g_strdup_printf (_ ("the interaction of “%s” with “%s”"), (char *) columns->pdata[0],
                          (char *) columns->pdata[columns->len - 1]);
}

/* Adds to the leader's remedy the next bend or interaction that it leaves, and then the next. */
static void
bundle (GfFlaw *leader, GfCheckedFit *subject)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  while (names->len + 1 < MOST_BUNDLED && subject->work > 0)
    {
      g_autoptr (GArray) next = gf_checks_look_ahead (subject, leader);
      double gain = leader->mended_gain;
      const GfFlaw *best;

      if (next == NULL || next->len == 0)
        break;

      /* A missed bend often passes for an interaction, so it goes first if it does nearly as well.
       */
      best = gf_flaws_get (next, 0);
      if (best->mended_gain < GF_SCALE_SHARE * gf_flaws_get (next, next->len - 1)->mended_gain)
        best = gf_flaws_get (next, next->len - 1);
      gf_flaw_take_remedy (leader, best);
      leader->mended_gain += gain;
      g_ptr_array_add (names, name_flaw (best));
    }
  if (names->len == 0)
    return;
  g_free (leader->finding->fix_label);
  leader->finding->fix_label = g_strdup (_ ("Try Mending These Together"));
  list = gf_format_list ((const char *const *) names->pdata, names->len, MOST_BUNDLED);
  /* Translators: %s is a list, such as “a bend in “age” and the interaction of “a” with “b””. */
  gf_flaw_add_sentence (leader, _ ("The remedy also allows for %s."), list);
}

static void
put_first (GfFlaw *flaw, const GArray *flaws)
{
  for (guint k = 0; k < flaws->len; k++)
    if (gf_flaws_get (flaws, k) != flaw)
      flaw->finding->strength =
          MAX (flaw->finding->strength, gf_flaws_get (flaws, k)->finding->strength + 1);
}

gboolean
gf_flaws_rank (GArray *flaws, GfCheckedFit *subject)
{
  GfFlaw *leader;

  weigh_flaws (flaws, subject);
  if (!rescale (flaws, subject))
    return FALSE;
  for (guint k = flaws->len; k > 1; k--)
    if (gf_flaws_get (flaws, k - 1)->check->general && !gf_flaws_get (flaws, k - 1)->rescaled)
      g_array_remove_index (flaws, k - 1);
  if (!drop_illusions (flaws, subject))
    return FALSE;
  mark_small (flaws, subject);

  if ((leader = find_leader (flaws, subject)) != NULL)
    {
      if (get_concern (leader, subject) == GF_CONCERN_MEAN && leader->mended != NULL)
        bundle (leader, subject);
      put_first (leader, flaws);
    }
  for (guint k = 0; k < flaws->len; k++)
    {
      GfFlaw *flaw = gf_flaws_get (flaws, k);

      if (flaw->tentative || (flaw->dominant && !flaw->explained))
        put_first (flaw, flaws);
      if (flaw->tentative)
        flaw->finding->severity = GF_SEVERITY_CAUTION;
      if (flaw->explained)
        {
          flaw->finding->severity = GF_SEVERITY_NOTE;
          gf_flaw_take_remedy (flaw, NULL);
        }
    }
  g_array_sort (flaws, compare_flaws);
  return subject->error == NULL;
}
