#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"
#include "model/fit/gf-fit-private.h"
#include "model/fit/gf-quadrature.h"

#include <glib/gi18n.h>
#include <math.h>

/* The groups' standard deviation counts as 0 when it is this share of its own standard error. */
#define NO_SPREAD 1e-4

GfFit *
gf_fit_prepare (GfSpec *spec, GfSample *sample, GfResponse *response, GfGrouping *grouping)
{
  GfFit *self = g_atomic_rc_box_new0 (GfFit);

  self->spec = gf_spec_ref (spec);
  self->sample = gf_sample_ref (sample);
  self->response = gf_response_ref (response);
  self->grouping = grouping != NULL ? gf_grouping_ref (grouping) : NULL;
  self->findings = gf_findings_new ();
  self->memo = gf_memo_new ();
  return self;
}

gboolean
gf_fit_make_designs (GfFit *self, GfProgress *progress, GError **error)
{
  static GPtrArray none;
  static const GfFormula constant = { TRUE, &none, &none };
  const GfFamily *family = self->spec->family;
  gboolean needed[GF_N_PARTS] = {
    TRUE,
    family->own_id != NULL && (family->kernel->profile == NULL || self->grouping != NULL),
    gf_family_has (family, GF_TRAIT_ZERO_INFLATED),
  };

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (needed[part] || self->spec->parts[part] != NULL)
      {
        const GfFormula *formula =
            self->spec->parts[part] != NULL ? self->spec->parts[part] : &constant;

        if ((self->designs[part] =
                 gf_design_new (formula, self->sample, self->response->freq, progress, error))
            == NULL)
          return FALSE;
      }
  return TRUE;
}

void
gf_fit_pose (const GfFit *self, GfProblem *problem, GfProgress *progress, GError **error)
{
  gf_problem_init (problem, self->spec, self->response, self->designs, self->grouping != NULL,
                   progress, error);
}

/* Inverts the information without the directions in which it says nothing. */
static void
find_covariance (GfFit *self, const GfMaximum *maximum)
{
  gsize n = self->n;
  g_autofree gboolean *held = g_new0 (gboolean, n + 1);
  g_autofree double *floors = g_new (double, n + 1);
  g_autoptr (GfCholesky) factor = NULL;

  if (maximum->divergence.directions != NULL)
    memcpy (held, maximum->divergence.held, n * sizeof (gboolean));
  self->flat = maximum->divergence.directions != NULL
                   ? g_ptr_array_ref (maximum->divergence.directions)
                   : g_ptr_array_new_with_free_func (g_free);
  self->n_infinite = self->flat->len;

  for (gsize j = 0; j < n; j++)
    floors[j] = held[j] ? HUGE_VAL : 0;
  factor = gf_cholesky_new_with_floors (maximum->point.information, n, GF_SINGULAR, floors);
  if (gf_cholesky_get_rank (factor) + self->flat->len < n && maximum->converged
      && !maximum->at_bound)
    gf_list_flat_directions (maximum->point.information, 0, n, n, held, self->flat);

  self->covariance = gf_cholesky_invert (factor);
  for (gsize j = 0; j < n * n && (maximum->at_bound || !maximum->converged); j++)
    self->covariance[j] = NAN;
}

static void
scale_covariances (GfFit *self)
{
  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      gsize start = self->starts[part], rank = self->starts[part + 1] - start;

      if (self->designs[part] != NULL)
        self->covariances[part] = g_new (double, rank *rank + 1);
      for (gsize i = 0; self->designs[part] != NULL && i < rank; i++)
        for (gsize j = 0; j < rank; j++)
          self->covariances[part][i * rank + j] =
              self->scale * self->covariance[(start + i) * self->n + start + j];
    }
}

static void
find_group_effects (GfFit *self, const GfQuadrature *quadrature)
{
  GfGroups *groups = &self->groups;
  gsize last = self->n - 1;
  double spread = self->coefficients[last], variance = self->covariance[last * self->n + last];

  if (spread * spread <= NO_SPREAD * NO_SPREAD * variance
      || (variance == 0 && fabs (spread) < NO_SPREAD))
    {
      spread = 0;
      self->flags |= GF_FIT_BOUNDARY;
    }
  self->summary.group_sd = fabs (spread);

  *groups = (GfGroups){ self->grouping->n_groups, self->grouping->names, self->grouping->of_row,
                        self->grouping->order, self->grouping->starts };
  groups->effects = g_new (double, groups->n_groups);
  groups->errors = g_new (double, groups->n_groups);
  for (guint g = 0; g < groups->n_groups; g++)
    {
      groups->effects[g] = spread * gf_quadrature_get_mode (quadrature, g, &groups->errors[g]);
      groups->errors[g] *= fabs (spread);
    }
}

static GfFitFlag
find_flags (const GfFit *self, const GfProblem *problem, const GfMaximum *maximum)
{
  const GfDivergence *divergence = &maximum->divergence;
  gboolean no_zeros = divergence->rows[GF_PART_ZERO] != NULL && divergence->all_rows[GF_PART_ZERO]
                      && !divergence->rising[GF_PART_ZERO];
  gboolean separated = divergence->rows[GF_PART_MEAN] != NULL
                       || (divergence->rows[GF_PART_ZERO] != NULL && !no_zeros);
  gboolean scaled = gf_family_has (self->spec->family, GF_TRAIT_SCALED)
                    && self->designs[GF_PART_DISPERSION] == NULL;

  return (maximum->converged ? GF_FIT_CONVERGED : 0) | (separated ? GF_FIT_SEPARATED : 0)
         | (maximum->at_bound || no_zeros || divergence->rows[GF_PART_DISPERSION] != NULL
                ? GF_FIT_BOUNDARY
                : 0)
         | (scaled ? GF_FIT_SCALED : 0) | (self->grouping != NULL ? GF_FIT_GROUPED : 0)
         | (gf_problem_is_quadratic (problem) ? GF_FIT_LINEAR : 0);
}

gboolean
gf_fit_run (GfFit *self, const double *start, GfProgress *progress, GError **error)
{
  gsize n_rows = self->response->n_rows;
  g_autoptr (GfQuadrature) quadrature = NULL;
  g_auto (GfMaximum) maximum = { 0 };
  g_autoptr (GfFinding) runaway = NULL;
  GfProblem problem;

  gf_fit_pose (self, &problem, progress, error);
  for (guint part = 0; part < GF_N_PARTS; part++)
    if (self->designs[part] != NULL)
      {
        if ((problem.eta[part] = gf_memory_new (double, n_rows, error)) == NULL)
          return FALSE;
        self->eta[part] = g_bytes_new_take (problem.eta[part], n_rows * sizeof (double));
      }
  if (self->grouping != NULL)
    problem.quadrature = quadrature = gf_quadrature_new (&problem, self->grouping);
  if (!gf_maximum_find (&maximum, &problem, start))
    return FALSE;

  self->n = problem.n;
  if ((runaway = gf_fit_explain_runaway (self, &maximum)) != NULL)
    maximum.converged = FALSE;

  if (gf_problem_reports_expected (&problem) && !maximum.point.expected && !maximum.at_bound
      && !gf_problem_evaluate (&problem, GF_WANT_EXPECTED, &maximum.point))
    return FALSE;

  memcpy (self->starts, problem.starts, sizeof self->starts);
  self->coefficients = g_steal_pointer (&maximum.point.coefficients);
  self->value = maximum.point.value;
  self->flags = find_flags (self, &problem, &maximum);
  find_covariance (self, &maximum);
  if (!gf_fit_summarise (self, start == NULL, progress, error))
    return FALSE;
  if (quadrature != NULL)
    find_group_effects (self, quadrature);
  scale_covariances (self);
  gf_fit_add_findings (self, &problem, &maximum, runaway);
  return TRUE;
}

/* A density with a free spread grows without limit once the mean can pass through every row. */
static gboolean
check_enough_rows (const GfFit *self, GError **error)
{
  if (self->designs[GF_PART_DISPERSION] == NULL
      || gf_family_has (self->spec->family, GF_TRAIT_DISCRETE)
      || self->designs[GF_PART_MEAN]->rank < self->response->n_rows)
    return TRUE;

  g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("The model has as many coefficients as there are rows, so nothing is "
                          "left to estimate the spread from. Remove terms, or add rows."));
  return FALSE;
}

GfFit *
gf_fit_new (GfSpec *spec, GfSample *sample, GfProgress *progress, GError **error)
{
  g_autoptr (GfResponse) response = NULL;
  g_autoptr (GfGrouping) grouping = NULL;
  g_autoptr (GfFit) self = NULL;

  if (!gf_spec_check (spec, error)
      || (response = gf_response_new (spec, sample, progress, error)) == NULL)
    return NULL;
  if (spec->group != NULL
      && (grouping = gf_grouping_new (spec, sample, response, progress, error)) == NULL)
    return NULL;

  self = gf_fit_prepare (spec, sample, response, grouping);
  if (!gf_fit_make_designs (self, progress, error) || !check_enough_rows (self, error)
      || !gf_fit_run (self, NULL, progress, error))
    return NULL;
  return g_steal_pointer (&self);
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
      g_clear_pointer (&self->eta[part], g_bytes_unref);
      g_free (self->covariances[part]);
    }
  g_clear_pointer (&self->grouping, gf_grouping_unref);
  g_clear_pointer (&self->fitted, g_bytes_unref);
  g_clear_pointer (&self->flat, g_ptr_array_unref);
  g_ptr_array_unref (self->findings);
  g_free (self->coefficients);
  g_free (self->covariance);
  g_free (self->exact);
  g_free (self->groups.effects);
  g_free (self->groups.errors);
  gf_response_unref (self->response);
  gf_sample_unref (self->sample);
  gf_spec_unref (self->spec);
}

void
gf_fit_unref (GfFit *self)
{
  g_atomic_rc_box_release_full (self, clear_fit);
}

gboolean
gf_fit_part_varies (const GfFit *self, GfPart part)
{
  const GfFormula *formula = self->spec->parts[part];

  return formula != NULL && (formula->terms->len > 0 || formula->offsets->len > 0);
}

int
gf_fit_find_flat (const GfFit *self, GfPart part, const double *combination)
{
  for (guint k = 0; k < self->flat->len; k++)
    {
      const double *direction = (double *) self->flat->pdata[k] + self->starts[part];
      double sum = 0, size = 0;

      for (guint j = 0; j < self->starts[part + 1] - self->starts[part]; j++)
        {
          sum += combination[j] * direction[j];
          size += fabs (combination[j] * direction[j]);
        }
      if (fabs (sum) > 1e-6 * size)
        return (int) k;
    }
  return -1;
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

const double *
gf_fit_get_eta (const GfFit *self, GfPart part)
{
  return self->eta[part] != NULL ? g_bytes_get_data (self->eta[part], NULL) : NULL;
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

const double *
gf_fit_get_working_coefficients (const GfFit *self, GfPart part)
{
  return self->coefficients + self->starts[part];
}

const double *
gf_fit_get_working_covariance (const GfFit *self, GfPart part)
{
  return self->covariances[part];
}

const GfGroups *
gf_fit_get_groups (const GfFit *self)
{
  return self->grouping != NULL ? &self->groups : NULL;
}
