#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/design/gf-design-private.h"
#include "model/fit/gf-sampling.h"
#include "model/kind/gf-kind.h"

#include <glib/gi18n.h>

/* Above any strength that evidence about the fit can have: these undermine everything else. */
#define FOREMOST 1e300

static GfFit *
allocate (GfSpec *spec, GfSample *sample, GfResponse *response, gpointer structure)
{
  GfFit *self = g_atomic_rc_box_new0 (GfFit);

  self->kind = gf_kind_find (spec);
  self->spec = gf_spec_ref (spec);
  self->sample = gf_sample_ref (sample);
  self->response = gf_response_ref (response);
  self->structure = structure != NULL ? g_atomic_rc_box_acquire (structure) : NULL;
  self->traits = spec->family->traits | self->kind->traits;
  if (response->lower != NULL)
    self->traits = (self->traits | GF_TRAIT_CENSORED)
                   & ~(GF_TRAIT_NUMBERS | GF_TRAIT_NORMAL | GF_TRAIT_SCALED);
  if (spec->sampling != NULL)
    {
      self->flags = GF_FIT_SAMPLED;
      self->traits &= ~GF_TRAIT_LIKELIHOOD;
    }
  self->findings = gf_findings_new ();
  self->equations = g_array_new (FALSE, FALSE, sizeof (GfEquation));
  self->kept = g_ptr_array_new_with_free_func (g_free);
  self->memo = gf_memo_new ();
  return self;
}

GfFit *
gf_fit_new_like (const GfFit *fit, GfResponse *response)
{
  GfFit *self = allocate (fit->spec, fit->sample, response, fit->structure);

  self->is_trial = TRUE;
  for (guint part = 0; part < GF_N_PARTS; part++)
    self->designs[part] = fit->designs[part] != NULL ? gf_design_ref (fit->designs[part]) : NULL;
  return self;
}

GfFit *
gf_fit_new_with_terms (const GfFit *fit, GfSpec *spec, GfProgress *progress, GError **error)
{
  return gf_fit_new_on_rows (fit, spec, fit->sample, fit->response, progress, error);
}

GfFit *
gf_fit_new_on_rows (const GfFit *fit, GfSpec *spec, GfSample *sample, GfResponse *response,
                    GfProgress *progress, GError **error)
{
  g_autoptr (GfFit) self =
      allocate (spec, sample, response, gf_kind_find (spec) == fit->kind ? fit->structure : NULL);

  return self->kind->prepare (self, progress, error) ? g_steal_pointer (&self) : NULL;
}

static GfFit *
fit_new (GfSpec *spec, GfSample *sample, gboolean is_trial, GfProgress *progress, GError **error)
{
  g_autoptr (GfResponse) response = NULL;
  g_autoptr (GfFit) self = NULL;

  if (!gf_spec_check (spec, error)
      || !gf_spec_check_clauses (spec, gf_kind_find (spec)->clauses, error)
      || (response = gf_response_new (spec, sample, progress, error)) == NULL)
    return NULL;
  self = allocate (spec, sample, response, NULL);
  self->is_trial = is_trial;
  return self->kind->prepare (self, progress, error) && gf_fit_run (self, NULL, progress, error)
             ? g_steal_pointer (&self)
             : NULL;
}

GfFit *
gf_fit_new (GfSpec *spec, GfSample *sample, GfProgress *progress, GError **error)
{
  return fit_new (spec, sample, FALSE, progress, error);
}

GfFit *
gf_fit_new_trial (GfSpec *spec, GfSample *sample, GfProgress *progress, GError **error)
{
  g_autoptr (GfProgress) budget = gf_progress_new_budget (progress, GF_TRIAL_BUDGET);

  return fit_new (spec, sample, TRUE, budget, error);
}

GfObjective *
gf_fit_pose (const GfFit *self, GfProgress *progress, GError **error)
{
  return self->kind->pose (self, progress, error);
}

gboolean
gf_fit_run (GfFit *self, const double *start, GfProgress *progress, GError **error)
{
  g_autoptr (GfProgress) counter = gf_progress_new_budget (progress, G_MAXUINT);
  g_autoptr (GfObjective) objective = gf_fit_pose (self, counter, error);
  g_auto (GfMaximum) maximum = { 0 };

  self->is_warm = start != NULL;
  if (objective == NULL
      || (gf_fit_is (self, GF_FIT_SAMPLED) && !gf_sampling_check (objective, error))
      || !gf_objective_maximise (objective, start, &maximum))
    return FALSE;
  self->passes = gf_progress_get_spent (counter);
  if (!self->kind->conclude (self, objective, &maximum))
    return FALSE;
  if (gf_fit_is (self, GF_FIT_SAMPLED))
    self->summary.log_likelihood = NAN;
  return TRUE;
}

/* Inverts the information without the directions in which it says nothing. */
static void
find_covariance (GfFit *self, const GfObjective *objective, const GfMaximum *maximum)
{
  const GfDivergence *divergence = &maximum->divergence;
  gboolean is_ordinary = maximum->converged && !maximum->at_bound;
  gsize n = self->n, n_aside = 0;
  g_autofree gboolean *aside = divergence->directions != NULL
                                   ? g_memdup2 (divergence->aside, n * sizeof (gboolean))
                                   : gf_objective_list_held (objective);
  g_autoptr (GfCholesky) factor =
      gf_cholesky_new_without (maximum->point.information, n, GF_SINGULAR, aside);

  self->flat = divergence->directions != NULL ? g_ptr_array_ref (divergence->directions)
                                              : g_ptr_array_new_with_free_func (g_free);
  self->n_infinite = self->flat->len;
  for (gsize j = 0; j < n; j++)
    n_aside += aside[j];
  if (gf_cholesky_get_rank (factor) + n_aside < n && is_ordinary)
    gf_list_flat_directions (maximum->point.information, 0, n, n, aside, self->flat);
  self->covariance = gf_cholesky_invert (factor);
  for (gsize j = 0; j < n; j++)
    self->inflation =
        fmax (self->inflation, self->covariance[j * n + j] * maximum->point.information[j * n + j]);
  for (gsize j = 0; j < n * n && !is_ordinary; j++)
    self->covariance[j] = NAN;
}

gboolean
gf_fit_adopt_maximum (GfFit *self, GfObjective *objective, GfMaximum *maximum)
{
  if (objective->flags & GF_OBJECTIVE_REPORTS_EXPECTED && !maximum->point.expected
      && !maximum->at_bound
      && !gf_objective_evaluate (objective, GF_WANT_EXPECTED, &maximum->point))
    return FALSE;
  self->n = objective->n;
  memcpy (self->blocks, objective->blocks, sizeof self->blocks);
  self->parameters = g_memdup2 (maximum->point.parameters, (self->n + 1) * sizeof (double));
  self->value = maximum->point.value;
  self->scale = self->own = 1;
  self->flags |= (maximum->converged ? GF_FIT_CONVERGED : 0)
                 | (maximum->at_bound ? GF_FIT_BOUNDARY : 0)
                 | (objective->flags & GF_OBJECTIVE_QUADRATIC ? GF_FIT_LINEAR : 0);
  find_covariance (self, objective, maximum);
  return TRUE;
}

GfEquation *
gf_fit_add_equation (GfFit *self, GfPart part, guint start)
{
  GfDesign *design = self->designs[part];
  GfEquation equation = {
    part,
    gf_parts[part].key,
    gf_parts[part].title,
    design,
    design->encoding->n_named,
    (const char *const *) design->encoding->names,
    start,
    design->rank,
    design->basis,
    gf_parts[part].ratio,
    gf_parts[part].caption,
  };

  if (part == GF_PART_MEAN && self->spec->link->ratio != GF_RATIO_NONE)
    equation.ratio = self->spec->link->ratio == GF_RATIO_ODDS ? N_ ("Odds ratio")
                                                              : self->spec->family->mean_ratio;
  if (part == GF_PART_MEAN && equation.ratio != NULL && self->spec->event != NULL)
    equation.ratio = N_ ("Time ratio");
  if (part == GF_PART_ZERO && gf_fit_has (self, GF_TRAIT_HURDLE))
    {
      equation.title = N_ ("Zeros");
      equation.caption = N_ ("These model the log odds that the count is 0.");
    }
  g_array_append_val (self->equations, equation);
  return &g_array_index (self->equations, GfEquation, self->equations->len - 1);
}

GfFinding *
gf_fit_add_finding (GfFit *self, GfFinding *finding)
{
  finding->strength = FOREMOST;
  g_ptr_array_add (self->findings, finding);
  return finding;
}

void
gf_fit_add_not_converged (GfFit *self)
{
  gf_fit_add_finding (
      self,
      gf_finding_new (
          "not-converged", GF_SEVERITY_PROBLEM, "%s",
          _ ("The fit did not reach a maximum, so its numbers should not be used. The model may "
             "ask more than these rows can tell: remove terms, or try another link or family.")));
}

GfFit *
gf_fit_ref (GfFit *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_fit (gpointer data)
{
  GfFit *self = data;

  gf_memo_free (self->memo);
  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      g_clear_pointer (&self->designs[part], gf_design_unref);
      g_free (self->eta[part]);
    }
  g_clear_pointer (&self->random, g_ptr_array_unref);
  g_free (self->random_eta);
  if (self->results != NULL)
    self->kind->free_results (self->results);
  if (self->structure != NULL)
    g_atomic_rc_box_release_full (self->structure, self->kind->clear_structure);
  g_clear_pointer (&self->fitted, g_bytes_unref);
  g_clear_pointer (&self->flat, g_ptr_array_unref);
  g_ptr_array_unref (self->findings);
  g_array_unref (self->equations);
  g_free (self->parameters);
  g_free (self->covariance);
  g_free (self->refined);
  g_free (self->chances);
  g_ptr_array_unref (self->kept);
  gf_response_unref (self->response);
  gf_sample_unref (self->sample);
  gf_spec_unref (self->spec);
}

void
gf_fit_unref (GfFit *self)
{
  g_atomic_rc_box_release_full (self, clear_fit);
}

int
gf_fit_find_flat (const GfFit *self, guint start, guint size, const double *combination)
{
  g_autofree guint *used = self->flat->len > 0 ? g_new (guint, size) : NULL;
  guint n_used = 0;

  for (guint j = 0; used != NULL && j < size; j++)
    if (combination[j] != 0)
      used[n_used++] = j;
  for (guint k = 0; k < self->flat->len; k++)
    {
      const double *direction = (double *) self->flat->pdata[k] + start;
      double sum = 0, length = 0;

      for (const guint *j = used; j < used + n_used; j++)
        {
          sum += combination[*j] * direction[*j];
          length += fabs (combination[*j] * direction[*j]);
        }
      if (fabs (sum) > 1e-6 * length)
        return (int) k;
    }
  return -1;
}

gboolean
gf_fit_part_varies (const GfFit *self, GfPart part)
{
  const GfFormula *formula = self->spec->parts[part];

  return formula != NULL && (formula->terms->len > 0 || formula->offsets->len > 0);
}

GfSpec *
gf_fit_get_spec (const GfFit *self)
{
  return self->spec;
}

GfSample *
gf_fit_get_sample (const GfFit *self)
{
  return self->sample;
}

const GfResponse *
gf_fit_get_response (const GfFit *self)
{
  return self->response;
}

GfDesign *
gf_fit_get_design (const GfFit *self, GfPart part)
{
  return self->designs[part];
}

GfMemo *
gf_fit_get_memo (const GfFit *self)
{
  return self->memo;
}

const GPtrArray *
gf_fit_get_findings (const GfFit *self)
{
  return self->findings;
}

gboolean
gf_fit_is (const GfFit *self, GfFitFlag flag)
{
  return (self->flags & flag) != 0;
}

const GfFitSummary *
gf_fit_get_summary (const GfFit *self)
{
  return &self->summary;
}

GBytes *
gf_fit_get_fitted_bytes (const GfFit *self)
{
  return self->fitted;
}

const double *
gf_fit_get_fitted (const GfFit *self)
{
  return g_bytes_get_data (self->fitted, NULL);
}

gboolean
gf_fit_has (const GfFit *self, GfTrait traits)
{
  return (self->traits & traits) == traits;
}

const char *
gf_fit_explain_lack (const GfFit *self, GfTrait traits)
{
  GfTrait lacking = traits & ~self->traits;

  if (lacking & GF_TRAIT_NUMBERS)
    return _ ("It needs a response of exact numbers.");
  if (lacking & GF_TRAIT_INDEPENDENT)
    return _ ("It needs rows that are independent.");
  if (lacking & GF_TRAIT_SCORES)
    return _ ("It needs a model with a single equation for the mean.");
  if (lacking & GF_TRAIT_TERMS)
    return _ ("It needs a mean that is a sum of terms.");
  if (lacking & GF_TRAIT_LIKELIHOOD)
    return _ ("It needs a likelihood, which this model lacks.");
  return lacking != 0 ? _ ("It is not for this family.") : NULL;
}

const double *
gf_fit_get_eta (const GfFit *self, GfPart part)
{
  return self->eta[part];
}

guint
gf_fit_get_size (const GfFit *self)
{
  return self->n;
}

static gpointer
scale_covariance (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *self = data;
  gsize rank = self->designs[GF_PART_MEAN]->rank;
  double *block = gf_matrix_dup_block (self->covariance, self->n, 0, rank);

  for (gsize j = 0; j < rank * rank; j++)
    block[j] *= self->scale;
  return block;
}

const double *
gf_fit_get_working_covariance (const GfFit *self)
{
  return gf_memo_get (self->memo, "covariance", scale_covariance, (gpointer) self, g_free, NULL,
                      NULL);
}
