#include "assess/diagnostics/gf-check-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define FEW_PARAMETERS 6

/* In fewer rows, long tails cannot be told from a mistake or two. */
#define FEWEST_FOR_TAILS 50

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

static gboolean
is_at_end (const GfFamily *family, double y)
{
  return y == 0 || (y == 1 && family->group == GF_GROUP_SHARES);
}

/* A density changes with the units and a chance does not. To compare with a family that gives the
 * ends of its range a chance, this fit is given its chance of reaching them: here is what it gains.
 */
static double
score_ends (const GfFit *fit, const GfFamily *other)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfResponse *response = gf_fit_get_response (fit);
  double gain = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    if (is_at_end (other, response->y[i]))
      {
        GfOutcome outcome = gf_fit_get_outcome (fit, i);
        double y = response->y[i];

        gain += gf_response_get_freq (response, i)
                * (log (family->tail (y, &outcome, y == 0 ? GF_TAIL_LOWER : GF_TAIL_UPPER))
                   - family->log_density (y, &outcome));
      }
  return gain;
}

/* Twice the rise in log-likelihood, or its like for quasi families; NAN if they do not compare. */
static double
compare_fits (const GfFit *fit, const GfFit *mended)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfFitSummary *before = gf_fit_get_summary (fit);
  const GfFitSummary *after = gf_fit_get_summary (mended);
  gboolean same_family = family == gf_fit_get_spec (mended)->family;

  if (gf_fit_is (mended, GF_FIT_PERFECT))
    return after->df_residual > 0 ? -after->n * log (1e-12) : (double) NAN;
  if (!gf_family_has (family, GF_TRAIT_LIKELIHOOD))
    return same_family ? before->n * log (before->deviance / after->deviance) : (double) NAN;
  if (gf_fit_has (mended, GF_TRAIT_ATOMS) && !gf_fit_has (fit, GF_TRAIT_ATOMS))
    return 2
           * (after->objective - before->objective
              - score_ends (fit, gf_fit_get_spec (mended)->family));
  return 2 * (after->log_likelihood - before->log_likelihood);
}

static void
offer (GfFlaw *self, const GfSpec *spec, const char *label)
{
  g_autofree char *text = gf_spec_to_text (spec);

  gf_finding_set_fix (self->finding, text, label);
}

/* With few rows for each parameter, a rise in likelihood is mostly chance. */
static gboolean
overfits (const GfCheckedFit *subject, double added)
{
  return added > FEW_PARAMETERS
         && added > (subject->summary->n - subject->summary->n_parameters) / 3;
}

/* Records the remedy's test, and returns whether it is the one to offer. */
static gboolean
weigh (GfFlaw *self, const GfCheckedFit *subject, GfRemedyKind kind, const GfFit *mended)
{
  double rise = compare_fits (subject->fit, mended);
  double added =
      (double) gf_fit_get_summary (mended)->n_parameters - subject->summary->n_parameters;
  double gain = rise - GF_PARAMETER_COST * MAX (added, 0);
  double least = kind == GF_REMEDY_DIRECT ? -MAX (added, 0) : GF_LEAST_OTHER_GAIN;

  /* A quasi family has no likelihood to show its worth, so the estimate stands. */
  if (isnan (rise))
    {
      gboolean quasi = !gf_family_has (gf_fit_get_spec (mended)->family, GF_TRAIT_LIKELIHOOD);

      if (!quasi || kind != GF_REMEDY_DIRECT || self->mended != NULL)
        return FALSE;
      self->mended_gain = self->gain;
      return TRUE;
    }

  if (kind == GF_REMEDY_DIRECT)
    {
      double p = gf_chi_square_tail (MAX (rise, 0), CLAMP (added, 1, self->df), GF_TAIL_UPPER);

      self->least_p = self->tried ? MIN (self->least_p, p) : p;
      self->gain = self->tried ? MAX (self->gain, gain) : gain;
      self->tried = TRUE;
    }
  if (self->mended != NULL && kind == GF_REMEDY_OTHER)
    least = MAX (least, self->mended_gain + (self->indirect ? GF_NOVELTY_COST : GF_CLEAR_LEAD));
  else if (self->mended != NULL)
    least = MAX (least, self->mended_gain
                            - (kind == GF_REMEDY_RIVAL && added <= 0 ? GF_PARAMETER_COST : 0));
  if (gain <= least || overfits (subject, added))
    return FALSE;
  self->mended_gain = gain;
  self->indirect = kind == GF_REMEDY_OTHER;
  return TRUE;
}

void
gf_flaw_try (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind, GfSpec *spec,
             const char *label_format, ...)
{
  const GfCheckedFit *subject = run->subject;
  g_autoptr (GfSpec) remedy = spec;
  g_autoptr (GfFit) mended = NULL;
  g_autofree char *label = NULL;
  gboolean was_indirect = self->indirect;
  va_list args;

  va_start (args, label_format);
  label = g_strdup_vprintf (label_format, args);
  va_end (args);

  if (!gf_spec_check (remedy, NULL))
    return;
  if (!subject->thorough || (run->check->reads_all && subject->fit != subject->whole))
    {
      if (kind == GF_REMEDY_DIRECT && self->finding->fix == NULL)
        offer (self, remedy, label);
      return;
    }

  /* A remedy that the data refuse, such as the logarithm of 0, is simply not one. */
  mended = gf_fit_new_trial (remedy, gf_fit_get_sample (subject->fit), subject->progress, NULL);
  if (mended == NULL || !gf_fit_is (mended, GF_FIT_CONVERGED)
      || !weigh (self, subject, kind, mended))
    return;
  if (self->indirect && !was_indirect && self->outdone.fit == NULL)
    self->outdone =
        (GfRemedy){ g_steal_pointer (&self->mended), g_steal_pointer (&self->finding->fix_label) };
  offer (self, remedy, label);
  g_clear_pointer (&self->mended, gf_fit_unref);
  self->mended = g_steal_pointer (&mended);
}

void
gf_flaw_prefer_own_remedy (GfFlaw *self)
{
  if (!self->indirect || self->outdone.fit == NULL)
    return;
  offer (self, gf_fit_get_spec (self->outdone.fit), self->outdone.label);
  gf_fit_unref (self->mended);
  self->mended = g_steal_pointer (&self->outdone.fit);
  self->indirect = FALSE;
}

void
gf_flaw_try_family (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind, const GfFamily *family)
{
  GfSpec *spec;

  if (family == NULL)
    return;
  spec = gf_spec_copy (run->subject->spec);
  gf_spec_set_family (spec, family);
  /* Translators: a button; %s is the name of a family, such as “Negative binomial”. */
  gf_flaw_try (self, run, kind, spec, _ ("Try the Family “%s”"), _ (family->title));
}

/* The log-normal model, which is the usual rival of a skewed family with a log link. */
static void
try_log_normal (GfFlaw *self, GfCheckRun *run, const GfFamily *normal)
{
  const GfSpec *own = run->subject->spec;
  const char *column = gf_expr_get_column (own->response->expr);
  GfSpec *spec;

  if (column == NULL || own->link != &gf_link_log || gf_family_has (own->family, GF_TRAIT_LIFETIMES)
      || gf_fit_has (run->subject->fit, GF_TRAIT_CENSORED))
    return;
  spec = gf_spec_copy (own);
  gf_spec_set_family (spec, normal);
  gf_spec_set_link (spec, &gf_link_identity);
  gf_spec_set_response (spec, column, GF_FORM_LOG);
  gf_flaw_try (self, run, GF_REMEDY_OTHER, spec, _ ("Try “%s” as the Response"),
               spec->response->text);
}

/* Whether a family could mend a fit's shape in a way that no plainer remedy does. */
static gboolean
is_worth_trying (const GfFit *fit, const GfFamily *family)
{
  const GfFamily *own = gf_fit_get_spec (fit)->family;
  const GfResponse *response = gf_fit_get_response (fit);
  gboolean reaches_end = FALSE;

  for (gsize i = 0; gf_family_has (family, GF_TRAIT_ATOMS) && i < response->n_rows; i++)
    reaches_end |= is_at_end (family, response->y[i]);
  if (gf_family_has (family, GF_TRAIT_ATOMS) || gf_family_has (own, GF_TRAIT_ATOMS))
    return reaches_end;
  if (gf_fit_get_spec (fit)->event != NULL && gf_family_has (own, GF_TRAIT_LIFETIMES)
      && !gf_family_has (family, GF_TRAIT_LIFETIMES))
    return FALSE;
  if (family->without_shape != NULL)
    return response->n >= FEWEST_FOR_TAILS;

  /* The families for extremes and for lifetimes would fit any skewed residuals a little better. */
  if (gf_family_has (family, GF_TRAIT_LOCATION_SCALE))
    return gf_fit_has (fit, GF_TRAIT_CENSORED) || gf_family_has (own, GF_TRAIT_LIFETIMES)
               ? gf_family_has (family, GF_TRAIT_LIFETIMES)
               : gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len == 0;
  return family->own_id != NULL || gf_family_has (family, GF_TRAIT_DISCRETE);
}

void
gf_flaw_try_families (GfFlaw *self, GfCheckRun *run)
{
  const GfFamily *own = run->subject->spec->family;
  GfTrait kind = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_COUNTS;

  /* An offset is on the scale of the link, so it would mean something else under another. */
  if (!gf_family_has (own, GF_TRAIT_LIKELIHOOD)
      || (run->subject->spec->parts[GF_PART_MEAN]->offsets->len > 0
          && !gf_family_has (own, GF_TRAIT_DISCRETE)))
    return;
  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    if (*family != own && ((*family)->traits & kind) == (own->traits & kind)
        && !gf_family_has (*family, GF_TRAIT_PENALISED)
        && is_worth_trying (run->subject->fit, *family))
      {
        gf_flaw_try_family (self, run, GF_REMEDY_OTHER, *family);
        if (gf_family_has (*family, GF_TRAIT_NORMAL))
          try_log_normal (self, run, *family);
      }
}

/* Positive, over more than a factor of ten, and bunched at the low end: a size, such as an income.
 */
static gboolean
calls_for_logarithm (const GfScaledPredictor *predictor)
{
  const GfColumnSummary *summary;

  if (gf_column_get_type (predictor->column) != GF_COLUMN_NUMBER
      || gf_variable_get_form (predictor->variable) != GF_FORM_AS_IS
      || gf_variable_get_column (predictor->variable) == NULL)
    return FALSE;
  summary = gf_column_get_summary (predictor->column);
  return summary->min > 0 && summary->max > 10 * summary->min
         && summary->max - summary->mean > 3 * (summary->mean - summary->min);
}

/* A power law is straight only on the logarithms of both sides; either alone can make it worse. */
static void
try_power_law (GfFlaw *self, GfCheckRun *run, const char *response)
{
  const GfCheckedFit *subject = run->subject;
  g_autoptr (GfSpec) spec = gf_spec_copy (subject->spec);
  gboolean changed = FALSE;

  gf_spec_set_response (spec, response, GF_FORM_LOG);
  for (guint f = 0; f < subject->predictors->len; f++)
    if (calls_for_logarithm (gf_checked_fit_get_predictor (subject, f)))
      {
        gf_spec_set_form (
            spec, gf_variable_get_column (gf_checked_fit_get_predictor (subject, f)->variable),
            GF_FORM_LOG, 0);
        changed = TRUE;
      }
  if (changed)
    gf_flaw_try (self, run, GF_REMEDY_OTHER, g_steal_pointer (&spec),
                 _ ("Try Logarithms on Both Sides"));
}

void
gf_flaw_try_transforms (GfFlaw *self, GfCheckRun *run)
{
  const GfSpec *own = run->subject->spec;
  const char *column = gf_variable_get_column (own->response);
  const GfForm forms[] = { GF_FORM_AS_IS, GF_FORM_LOG, GF_FORM_SQRT };

  /* An offset is on the scale of the response, so it would no longer mean the same. */
  if (!gf_family_has (own->family, GF_TRAIT_NORMAL) || !own->link->is_identity || column == NULL
      || own->parts[GF_PART_MEAN]->offsets->len > 0)
    return;
  for (guint k = 0; k < G_N_ELEMENTS (forms); k++)
    if (forms[k] != gf_variable_get_form (own->response))
      {
        GfSpec *spec = gf_spec_copy (own);

        gf_spec_set_response (spec, column, forms[k]);
        gf_flaw_try (self, run, GF_REMEDY_OTHER, spec, _ ("Try “%s” as the Response"),
                     spec->response->text);
      }
  if (gf_variable_get_form (own->response) != GF_FORM_LOG)
    try_power_law (self, run, column);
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
  g_clear_pointer (&self->outdone.fit, gf_fit_unref);
  g_clear_pointer (&self->outdone.label, g_free);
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
