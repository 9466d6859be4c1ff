/* The remedies that change a model as a whole: another scale for the response, another family or
 * curve. */
#include "assess/compare/gf-curve-models.h"
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-remedy-limits-private.h"
#include "model/curve/gf-curve.h"

#include "model/fit/gf-distribution.h"

#include <glib/gi18n.h>

/* A power law in more predictors than these is no longer a simple story. */
#define MOST_POWERS 3
#define MOST_DEPENDENT_ROWS 500
#define LEAST_RANGE 1.4     /* The greatest response over the least. */
#define FEWEST_FOR_POWERS 7 /* Distinct values; fewer may be codes. */

/* Over so narrow a range, a regression is nearly the same on every scale. */
static gboolean
is_narrow (const GfFit *fit)
{
  const char *name = gf_variable_get_column (gf_fit_get_spec (fit)->response);
  const GfColumnSummary *summary;

  if (name == NULL || !gf_fit_has (fit, GF_TRAIT_NORMAL) || gf_fit_is_distribution (fit))
    return FALSE;
  summary =
      gf_column_get_summary (gf_table_lookup (gf_sample_get_table (gf_fit_get_sample (fit)), name));
  return summary->max < LEAST_RANGE * summary->min && summary->max > 1;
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
    reaches_end |= gf_family_is_at_end (family, response->y[i]);

  /* The check of the family has tried those for a heap at an end; and with many dependent rows, a
   * logarithm does the work of a skewed family in a tenth of the time. */
  if (gf_family_has (own, GF_TRAIT_NORMAL)
      && ((reaches_end && gf_check_family.applies (fit))
          || (!gf_fit_has (fit, GF_TRAIT_INDEPENDENT) && response->n_rows > MOST_DEPENDENT_ROWS)))
    return FALSE;
  if (gf_family_has (family, GF_TRAIT_ATOMS) || gf_family_has (own, GF_TRAIT_ATOMS))
    return reaches_end;
  if (gf_fit_get_spec (fit)->event != NULL && gf_family_has (own, GF_TRAIT_LIFETIMES)
      && !gf_family_has (family, GF_TRAIT_LIFETIMES))
    return FALSE;
  if (family->without_shape != NULL)
    return FALSE;

  /* The families for extremes and for lifetimes would fit any skewed residuals a little better. */
  if (gf_family_has (family, GF_TRAIT_LOCATION_SCALE))
    return gf_fit_has (fit, GF_TRAIT_CENSORED) || gf_family_has (own, GF_TRAIT_LIFETIMES)
               ? gf_family_has (family, GF_TRAIT_LIFETIMES)
               : gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len == 0;

  /* Nor would anyone report a family that has no model of its spread for a slightly better fit. */
  if (!gf_family_has (family, GF_TRAIT_DISPERSION_MODEL) && gf_family_has (own, GF_TRAIT_NORMAL)
      && gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0)
    return FALSE;
  return family->own_id != NULL || gf_family_has (family, GF_TRAIT_DISCRETE);
}

void
gf_flaw_try_families (GfFlaw *self, GfCheckRun *run)
{
  const GfFamily *own = run->subject->spec->family;
  GfTrait kind = GF_TRAIT_LIKELIHOOD | GF_TRAIT_DISCRETE | GF_TRAIT_COUNTS;

  /* An offset is on the scale of the link, so it would mean something else under another. */
  if (!gf_family_has (own, GF_TRAIT_LIKELIHOOD) || is_narrow (run->subject->fit)
      || (gf_spec_is_transformed (run->subject->spec) && !gf_family_has (own, GF_TRAIT_DISCRETE))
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

void
gf_flaw_try_curves (GfFlaw *self, GfCheckRun *run, GfRemedyKind kind)
{
  g_autoptr (GPtrArray) specs = gf_candidates_list_named_curves (run->subject->fit);
  const GfCurve *own = run->subject->spec->curve;

  for (guint k = 0; k < specs->len; k++)
    {
      const GfNamedCurve *named = ((GfSpec *) specs->pdata[k])->curve->named;

      if (!named->is_special && (own == NULL || own->named != named))
        gf_flaw_try (self, run, kind, gf_spec_ref (specs->pdata[k]),
                     /* Translators: a button; %s is the name of a curve. */
                     _ ("Try the Curve “%s”"), _ (named->title));
    }
}

/* A size, such as an income, is positive, spans more than a factor of ten, and bunches at the low
 * end. Without @sizes_only, any positive quantity will do that is not nearly constant. */
static gboolean
takes_logarithm (const GfScaledPredictor *predictor, gboolean sizes_only)
{
  const GfColumnSummary *summary;

  if (gf_column_get_type (predictor->column) != GF_COLUMN_NUMBER
      || predictor->n_values < (sizes_only ? 3 : FEWEST_FOR_POWERS)
      || gf_variable_get_form (predictor->variable) != GF_FORM_AS_IS
      || gf_variable_get_column (predictor->variable) == NULL)
    return FALSE;
  summary = gf_column_get_summary (predictor->column);
  return summary->min > 0
         && (sizes_only ? summary->max > 10 * summary->min
                              && summary->max - summary->mean > 3 * (summary->mean - summary->min)
                        : summary->max > 1.25 * summary->min);
}

/* A power law is straight only on the logarithms of both sides; either alone can make it worse.
 * Returns how many predictors it takes, which must be more than @n_before. */
static guint
try_power_law (GfFlaw *self, GfCheckRun *run, const char *response, gboolean sizes_only,
               guint n_before)
{
  const GfCheckedFit *subject = run->subject;
  g_autoptr (GfSpec) spec = gf_spec_copy (subject->spec);
  guint n = 0;

  gf_spec_set_response (spec, response, GF_FORM_LOG);
  for (guint f = 0; f < subject->predictors->len; f++)
    if (takes_logarithm (gf_checked_fit_get_predictor (subject, f), sizes_only))
      {
        gf_spec_set_form (
            spec, gf_variable_get_column (gf_checked_fit_get_predictor (subject, f)->variable),
            GF_FORM_LOG, 0);
        n++;
      }
  if (n > n_before && (sizes_only || (n == subject->predictors->len && n <= MOST_POWERS)))
    gf_flaw_try (self, run, GF_REMEDY_OTHER, g_steal_pointer (&spec),
                 _ ("Try Logarithms on Both Sides"));
  return n;
}

static void
try_form (GfFlaw *self, GfCheckRun *run, const char *column, GfForm form)
{
  GfSpec *spec;

  if (form == gf_variable_get_form (run->subject->spec->response))
    return;
  spec = gf_spec_copy (run->subject->spec);
  gf_spec_set_response (spec, column, form);
  gf_flaw_try (self, run, GF_REMEDY_OTHER, spec, _ ("Try “%s” as the Response"),
               spec->response->text);
}

void
gf_flaw_try_transforms (GfFlaw *self, GfCheckRun *run)
{
  const GfSpec *own = run->subject->spec;
  const char *column = gf_variable_get_column (own->response);

  /* An offset, and the parameters of a curve, would no longer mean the same on another scale. */
  if (!gf_family_has (own->family, GF_TRAIT_NORMAL) || !own->link->is_identity || column == NULL
      || own->parts[GF_PART_MEAN]->offsets->len > 0 || own->curve != NULL
      || gf_fit_is_distribution (run->subject->fit))
    return;
  try_form (self, run, column, GF_FORM_AS_IS);
  if (is_narrow (run->subject->fit))
    return;
  try_form (self, run, column, GF_FORM_LOG);
  if (gf_variable_get_form (own->response) != GF_FORM_LOG)
    try_power_law (self, run, column, FALSE, try_power_law (self, run, column, TRUE, 0));
  try_form (self, run, column, GF_FORM_SQRT);
}
