#include "assess/diagnostics/gf-check-private.h"

#include "assess/diagnostics/gf-remedy-limits-private.h"

#include "model/fit/gf-submodel.h"

#include <glib/gi18n.h>
#include <math.h>

/* A score test may understate a gain by this factor. */
#define LEEWAY 1.5

/* What one remedy may take, at least: in work, in fits of the model in hand, and in passes. */
#define TRIAL_WORK 1e6
#define TRIAL_FITS 8
#define FEWEST_PASSES 150

#define MOST_SIMPLIFICATIONS 2

/* On a wrong scale, groups seem to differ in every slope. */
GfConcern
gf_check_get_concern (const GfCheck *self, const GfCheckedFit *subject)
{
  guint n_parts = gf_spec_count_dependence (subject->spec);

  if (!self->of_dependence)
    return self->concern;
  return n_parts == 0 ? GF_CONCERN_DEPENDENCE : n_parts == 1 ? GF_CONCERN_SLOPES : GF_CONCERN_REST;
}

double
gf_check_run_get_gate (const GfCheckRun *self)
{
  return self->subject->thorough ? MIN (15 * self->alpha, 0.15) : self->alpha;
}

double
gf_check_run_get_slight_in_mean (const GfCheckRun *self)
{
  return GF_SLIGHT_IN_MEAN * MAX (self->subject->information - GF_NEVER_SLIGHT_IN_MEAN, 0);
}

static char *
dup_family_label (const GfFamily *family)
{
  /* Translators: a button; %s is the name of a family, such as “Negative binomial”. */
  return g_strdup_printf (_ ("Try the Family “%s”"), _ (family->title));
}

static void
offer (GfFlaw *self, const GfSpec *spec, const char *label)
{
  g_autofree char *text = gf_spec_to_text (spec);

  gf_finding_set_fix (self->finding, text, label);
}

/* What a remedy must gain to displace the best so far. Of two that do about as well, the one with
 * fewer parameters or on the more familiar scale is kept. */
static double
get_hurdle (const GfFlaw *self, const GfCheckedFit *subject, GfRemedyKind kind, const GfFit *mended)
{
  const GfSpec *best = gf_fit_get_spec (self->mended), *spec = gf_fit_get_spec (mended);
  guint size = gf_fit_get_summary (mended)->n_parameters;
  guint best_size = gf_fit_get_summary (self->mended)->n_parameters;
  double share = GF_PLAINER_SHARE * MAX (self->mended_gain, 0);
  double margin = MIN (share, 3 * GF_SMALL_SHARE * subject->information + subject->small);

  if (kind == GF_REMEDY_OTHER && best->family == spec->family
      && g_str_equal (best->response->text, spec->response->text))
    return self->mended_gain + MAX (GF_NOVELTY_COST, margin);
  if (kind == GF_REMEDY_OTHER)
    return self->mended_gain
           + MAX (self->indirect ? GF_NOVELTY_COST : GF_CLEAR_LEAD, MIN (share, 3 * margin));
  if (kind == GF_REMEDY_RIVAL && (size > best_size || (size == best_size && best->curve != NULL)))
    return self->mended_gain + MAX (GF_CLEAR_LEAD, margin);
  if (kind == GF_REMEDY_RIVAL)
    return self->mended_gain
           - MAX (spec->curve != NULL ? GF_CLEAR_LEAD : GF_PARAMETER_COST, margin);
  return self->mended_gain + (size > best_size ? margin : size < best_size ? -margin : 0);
}

/* Records the remedy's test. Returns its gain if it is the best so far, and otherwise NAN. */
static double
weigh (GfFlaw *self, const GfCheckedFit *subject, GfRemedyKind kind, const GfFit *mended)
{
  double rise = gf_remedy_measure_rise (mended, subject->fit);
  double added =
      (double) gf_fit_get_summary (mended)->n_parameters - subject->summary->n_parameters;
  double gain = rise - GF_PARAMETER_COST * MAX (added, 0);
  double least = kind == GF_REMEDY_DIRECT ? -MAX (added, 0) : GF_LEAST_OTHER_GAIN;

  /* A quasi family has no likelihood to show its worth, so the estimate stands. */
  if (isnan (rise))
    {
      gboolean quasi = !gf_family_has (gf_fit_get_spec (mended)->family, GF_TRAIT_LIKELIHOOD);

      return quasi && kind == GF_REMEDY_DIRECT && self->mended == NULL ? self->gain : (double) NAN;
    }

  if (kind == GF_REMEDY_DIRECT)
    {
      double p = gf_chi_square_tail (MAX (rise, 0), CLAMP (added, 1, self->df), GF_TAIL_UPPER);

      self->least_p = self->tried ? MIN (self->least_p, p) : p;
      self->gain = self->tried ? MAX (self->gain, gain) : gain;
      self->tried = TRUE;
    }

  /* Few readers know any link but the usual one. */
  if (gf_fit_get_spec (mended)->family == subject->spec->family
      && gf_fit_get_spec (mended)->link != subject->spec->link
      && !gf_fit_has (mended, GF_TRAIT_CURVE))
    least = GF_DECISIVE_CRITERION;
  if (self->mended != NULL)
    least = MAX (least, get_hurdle (self, subject, kind, mended));
  return gain > least ? gain : (double) NAN;
}

static gboolean
has_remedy (const GArray *flaws)
{
  for (guint k = 0; flaws != NULL && k < flaws->len; k++)
    if (gf_flaws_get (flaws, k)->mended != NULL && gf_flaw_is_problem (gf_flaws_get (flaws, k)))
      return TRUE;
  return FALSE;
}

/* A fit with no maximum takes all that it is allowed, so that is little where it is no harder a
 * kind of model than the one in hand. */
static GfFit *
fit_remedy (GfSpec *remedy, GfCheckedFit *subject)
{
  double pass = (double) subject->n_rows * (1 + pow (subject->summary->n_parameters / 16.0, 2));
  double passes =
      MAX (MAX (subject->work, TRIAL_WORK), TRIAL_FITS * gf_fit_get_work (subject->fit)) / pass;
  gboolean is_harder = gf_spec_count_dependence (remedy) > gf_spec_count_dependence (subject->spec);
  g_autoptr (GfProgress) budget = gf_progress_new_budget (
      subject->progress, is_harder ? G_MAXUINT : (guint) CLAMP (passes, FEWEST_PASSES, G_MAXINT));
  GfFit *fit = gf_fit_new_trial (remedy, gf_fit_get_sample (subject->fit), budget, NULL);

  subject->work -= fit != NULL ? gf_fit_get_work (fit) : pass * gf_progress_get_spent (budget);
  return fit;
}

static gboolean
is_worth_mending (const GfFlaw *self, const GfCheckRun *run)
{
  GfConcern concern = gf_check_get_concern (run->check, run->subject);

  /* Once the work is spent, a flaw makes do with the first remedy that holds. */
  if (self->mended != NULL && run->subject->work <= 0 && concern != GF_CONCERN_SCALE
      && concern != GF_CONCERN_FAMILY)
    return FALSE;

  /* And a question that comes late waits, if an earlier one has a remedy. */
  if (run->subject->work <= 0 && concern < GF_CONCERN_MEAN && has_remedy (run->flaws))
    return FALSE;
  if (self->tried)
    return TRUE;
  if (concern == GF_CONCERN_MEAN)
    return LEEWAY * self->gain >= MAX (self->slight, run->subject->small);
  return concern != GF_CONCERN_REST || !run->check->of_dependence
         || LEEWAY * self->gain >= run->subject->small;
}

/* A fit at the edge of its range names the plainer model that it amounts to. */
static const char *
find_plainer (const GfFit *fit)
{
  const GfFinding *edge = gf_findings_find (gf_fit_get_findings (fit), "boundary");

  return edge != NULL ? edge->fix : NULL;
}

/* That model is then the remedy, unless it is the model in hand. */
static GfFit *
simplify (GfFit *mended, const GfCheckedFit *subject)
{
  GfSample *sample = gf_fit_get_sample (mended);
  g_autofree char *own = gf_spec_to_text (subject->spec);
  GfFit *fit = gf_fit_ref (mended);

  for (guint step = 0; fit != NULL && find_plainer (fit) != NULL; step++)
    {
      g_autoptr (GfFit) edge = fit;
      g_autoptr (GfSpec) spec =
          step < MOST_SIMPLIFICATIONS && !g_str_equal (own, find_plainer (edge))
              ? gf_spec_parse (find_plainer (edge), gf_sample_get_table (sample), NULL)
              : NULL;

      fit = spec != NULL ? gf_fit_new_trial (spec, sample, subject->progress, NULL) : NULL;
    }
  return fit;
}

/* Whether the outliers make every row half as likely, as they do by doubling a normal spread. */
static gboolean
is_swamped (const GfCheckedFit *subject)
{
  const GfFitSummary *all = gf_fit_get_summary (subject->complete);

  return subject->summary->log_likelihood / subject->summary->n - all->log_likelihood / all->n
         > G_LN2;
}

/* The remedy on all the rows, if it holds up there. A gross mistake can swamp what a term gains,
 * but another scale must still gain, or two could lead to each other. */
static GfFit *
complete_remedy (const GfCheckedFit *subject, GfRemedyKind kind, GfFit *mended)
{
  g_autoptr (GfFit) complete = NULL;

  if (subject->complete == subject->whole || subject->fit != subject->whole)
    return gf_fit_ref (mended);
  complete = gf_fit_new_trial (gf_fit_get_spec (mended), gf_fit_get_sample (subject->complete),
                               subject->progress, NULL);
  if (complete == NULL || gf_remedy_is_broken (complete, subject->complete)
      || gf_remedy_overfits (complete, subject->complete) || find_plainer (complete) != NULL
      || ((kind == GF_REMEDY_OTHER || !is_swamped (subject))
          && gf_remedy_measure_aic_drop (complete, subject->complete) <= 0))
    return NULL;
  return g_steal_pointer (&complete);
}

void
gf_flaw_try (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind, GfSpec *spec,
             const char *label_format, ...)
{
  GfCheckedFit *subject = run->subject;
  g_autoptr (GfSpec) remedy = spec;
  g_autoptr (GfFit) tried = NULL, mended = NULL, complete = NULL;
  g_autofree char *label = NULL;
  double gain;
  va_list args;

  va_start (args, label_format);
  label = g_strdup_vprintf (label_format, args);
  va_end (args);

  if (!gf_spec_check (remedy, NULL) || !gf_remedy_is_plain (remedy, subject->whole)
      || !is_worth_mending (self, run))
    return;
  if (!subject->thorough || (run->check->reads_all && subject->fit != subject->whole))
    {
      if (kind == GF_REMEDY_DIRECT && self->finding->fix == NULL)
        offer (self, remedy, label);
      return;
    }

  /* A remedy that the data refuse, such as the logarithm of 0, is simply not one. */
  tried = fit_remedy (remedy, subject);
  if (tried == NULL || !gf_fit_is (tried, GF_FIT_CONVERGED)
      || isnan (gain = weigh (self, subject, kind, tried))
      || (mended = simplify (tried, subject)) == NULL || gf_remedy_is_broken (mended, subject->fit)
      || gf_remedy_overfits (mended, subject->fit)
      || (complete = complete_remedy (subject, kind, mended)) == NULL)
    return;
  gf_flaw_take_remedy (self, NULL);
  if (gf_fit_get_spec (mended)->family != remedy->family)
    {
      g_free (label);
      label = dup_family_label (gf_fit_get_spec (mended)->family);
    }
  offer (self, gf_fit_get_spec (mended), label);
  self->mended = g_steal_pointer (&mended);
  self->mended_complete = g_steal_pointer (&complete);
  self->mended_gain = gain;
  self->indirect = kind == GF_REMEDY_OTHER;
}

void
gf_flaw_take_remedy (GfFlaw *self, const GfFlaw *other)
{
  g_clear_pointer (&self->mended, gf_fit_unref);
  g_clear_pointer (&self->mended_complete, gf_fit_unref);
  g_clear_pointer (&self->remaining, g_array_unref);
  self->indirect = other != NULL && other->indirect;
  self->mended_gain = other != NULL ? other->mended_gain : 0;
  gf_finding_set_fix (self->finding, other != NULL ? other->finding->fix : NULL,
                      other != NULL ? other->finding->fix_label : NULL);
  if (other == NULL || other->mended == NULL)
    return;
  self->mended = gf_fit_ref (other->mended);
  self->mended_complete = gf_fit_ref (other->mended_complete);
}

void
gf_flaw_try_family (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind, const GfFamily *family)
{
  g_autofree char *label = NULL;
  GfSpec *spec;

  if (family == NULL)
    return;
  spec = gf_spec_copy (run->subject->spec);
  gf_spec_set_family (spec, family);
  label = dup_family_label (family);
  gf_flaw_try (self, run, kind, spec, "%s", label);
}

double
gf_flaw_get_p (const GfFlaw *self)
{
  return self->tried ? MAX (self->p, self->least_p * MAX (self->tries, 1)) : self->p;
}

void
gf_flaw_file (GfFlaw *self, GfCheckRun *run)
{
  /* A likelihood ratio on a boundary has half the p-value of its chi-square, hence the 2. */
  gboolean upheld =
      self->tried ? self->least_p * MAX (self->tries, 1) <= 2 * run->alpha : self->p <= run->alpha;

  self->check = run->check;
  if (upheld)
    g_array_append_val (run->flaws, *self);
  else
    gf_flaw_clear (self);
}

void
gf_flaw_clear (GfFlaw *self)
{
  g_clear_pointer (&self->finding, gf_finding_unref);
  g_clear_pointer (&self->remaining, g_array_unref);
  g_clear_pointer (&self->mended_complete, gf_fit_unref);
  g_clear_pointer (&self->mended, gf_fit_unref);
}

void
gf_flaw_add_sentence (GfFlaw *self, const char *format, ...)
{
  g_autofree char *before = self->finding->text;
  g_autofree char *sentence = NULL;
  va_list args;

  va_start (args, format);
  sentence = g_strdup_vprintf (format, args);
  va_end (args);
  self->finding->text = g_strconcat (before, *before != '\0' ? " " : "", sentence, NULL);
}
