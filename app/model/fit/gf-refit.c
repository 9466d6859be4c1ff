#include "model/fit/gf-refit.h"

#include "model/algebra/gf-products.h"
#include "model/kind/gf-kind.h"
#include "model/response/gf-response-private.h"
#include "model/spec/gf-spec-edit.h"

/* Newton's first step towards other frequencies needs only what the fit already knows. It saves a
 * pass where the change is a small share of many rows, and may overshoot otherwise. */
static gboolean
foresee_step (const GfFit *self, const GfResponse *response, double *start, GfProgress *progress,
              GError **error)
{
  const double *scores;
  g_autofree double *gradient = NULL;
  guint rank = self->blocks[GF_PART_MEAN].size;
  double stretch = self->response->n / response->n;

  if (response->n_rows < 1000 * (gsize) self->n || stretch > 2 || gf_fit_is (self, GF_FIT_LINEAR)
      || !gf_fit_has (self, GF_TRAIT_INDEPENDENT | GF_TRAIT_SCORES)
      || gf_family_has (self->spec->family, GF_TRAIT_PENALISED))
    return TRUE;
  if ((scores = gf_fit_get_rows (self, GF_ROWS_SCORE, progress, error)) == NULL
      || (gradient = gf_design_cross (self->designs[GF_PART_MEAN], response->freq, &scores, 1,
                                      progress, error))
             == NULL)
    return FALSE;

  for (gsize j = 0; j < self->n; j++)
    start[j] += stretch * gf_products_dot (self->covariance + j * self->n, gradient, rank);
  return TRUE;
}

static GfFit *
new_changed (const GfFit *self, const double *y, const double *freq, GError **error)
{
  g_autoptr (GfResponse) response =
      gf_response_new_changed (self->response, self->spec, self->sample, y, freq, error);

  return response != NULL ? gf_fit_new_like (self, response) : NULL;
}

GfFit *
gf_fit_refit (const GfFit *self, const double *y, const double *freq, GfProgress *progress,
              GError **error)
{
  g_autoptr (GfFit) fit = new_changed (self, y, freq, error);
  g_autofree double *start =
      gf_fit_is_regular (self) ? g_memdup2 (self->parameters, self->n * sizeof (double)) : NULL;

  if (fit == NULL
      || (start != NULL && y == NULL
          && !foresee_step (self, fit->response, start, progress, error)))
    return NULL;
  return gf_fit_run (fit, start, progress, error) ? g_steal_pointer (&fit) : NULL;
}

void
gf_fit_draw (const GfFit *self, gsl_rng *rng, double *y)
{
  self->kind->draw (self, rng, y);
}

gboolean
gf_fit_score_unseen (const GfFit *self, const double *copies, double *log_likelihood, double *means,
                     GfProgress *progress, GError **error)
{
  g_autoptr (GfFit) unseen = new_changed (self, NULL, copies, error);

  return unseen != NULL
         && self->kind->score_unseen (self, unseen, log_likelihood, means, progress, error);
}

gboolean
gf_fit_is_row_unidentified (const GfFit *self, gsize i)
{
  const GfEquation *equation;

  if (self->flat->len == 0 || gf_response_get_freq (self->response, i) > 0)
    return FALSE;
  for (guint k = 0; (equation = gf_fit_get_equation (self, k)) != NULL; k++)
    if (equation->design != NULL)
      {
        g_autofree double *row = g_new (double, equation->size);

        gf_design_get_rows (equation->design, i, 1, row);
        if (gf_fit_find_flat (self, equation->start, gf_design_get_rank (equation->design), row)
            >= (int) self->n_infinite)
          return TRUE;
      }
  return FALSE;
}

/* With no predictors, rows of the same count are alike, and one of each will do. */
static GfFit *
new_null (const GfFit *self, GfSpec *spec, gboolean uniform, GfProgress *progress, GError **error)
{
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GfResponse) tally = uniform && gf_fit_has (self, GF_TRAIT_DISCRETE | GF_TRAIT_NUMBERS)
                                     ? gf_response_new_tally (self->response, positions)
                                     : NULL;
  g_autoptr (GfSample) sample =
      tally != NULL ? gf_sample_new_subset (self->sample, (guint32 *) (gpointer) positions->data,
                                            positions->len)
                    : gf_sample_ref (self->sample);

  return gf_fit_new_on_rows (self, spec, sample, tally != NULL ? tally : self->response, progress,
                             error);
}

static gpointer
fit_null (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *self = data;
  g_autoptr (GfSpec) spec = gf_spec_copy (self->spec);
  g_autoptr (GfFit) null = NULL;
  gboolean uniform;

  gf_spec_clear_terms (spec);
  uniform = gf_kind_find (spec)->traits & GF_TRAIT_INDEPENDENT
            && spec->parts[GF_PART_MEAN]->offsets->len == 0;
  if ((null = new_null (self, spec, uniform, progress, error)) == NULL)
    return NULL;
  null->is_null = TRUE;
  null->uniform = uniform;
  if (!gf_fit_run (null, NULL, progress, error))
    return NULL;
  for (guint part = 0; part < GF_N_PARTS && null->uniform; part++)
    if (null->eta[part] != NULL)
      null->eta[part] = g_renew (double, null->eta[part], 1);
  return g_steal_pointer (&null);
}

GfFit *
gf_fit_get_null (const GfFit *self, GfProgress *progress, GError **error)
{
  return gf_memo_get (self->memo, "null", fit_null, (gpointer) self, (GDestroyNotify) gf_fit_unref,
                      progress, error);
}

/* The deviance with the null model's means, or the offset's, and this model's own parameter. */
static double
sum_null_deviances (const GfFit *self, const GfFit *null, double shift)
{
  /* The null model's rows may be fewer, and serve if the own parameter is the same in all. */
  const GfResponse *response = null != NULL && !isnan (self->own) ? null->response : self->response;
  const double *offset = gf_design_get_offset (self->designs[GF_PART_MEAN]);
  double sum = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      GfOutcome outcome = gf_fit_get_outcome (self, i);
      double freq = gf_response_get_freq (response, i);

      if (null != NULL && offset == NULL && shift == 0)
        {
          GfOutcome plain = gf_fit_get_outcome (null, i);

          outcome.mu = plain.mu;
          outcome.zero = plain.zero;
        }
      else
        {
          outcome.zero = null != NULL ? gf_fit_get_outcome (null, i).zero : outcome.zero;
          outcome.mu =
              gf_link_get_mean (self->spec->link,
                                shift
                                    + (null != NULL ? null->eta[GF_PART_MEAN][null->uniform ? 0 : i]
                                       : offset != NULL ? offset[i]
                                                        : 0),
                                NULL);
        }
      sum += freq > 0 ? freq * self->spec->family->deviance (response->y[i], &outcome) : 0;
    }
  return sum;
}

/* With unequal offsets, the null model's intercept depends on theta; this is how far it moves when
 * theta takes this model's value. */
static gboolean
find_shift (const GfFit *self, const GfFit *null, double *shift, GfProgress *progress,
            GError **error)
{
  g_autoptr (GfObjective) objective = NULL;
  g_autofree double *held = g_memdup2 (null->parameters, null->n * sizeof (double));
  g_auto (GfMaximum) maximum = { 0 };

  if (gf_design_get_offset (null->designs[GF_PART_MEAN]) == NULL || isnan (self->own))
    return TRUE;
  if ((objective = gf_fit_pose (null, progress, error)) == NULL)
    return FALSE;
  held[0] = NAN;
  held[null->blocks[GF_PART_DISPERSION].start] = log (self->own);
  objective->held = held;
  if (!gf_objective_maximise (objective, null->parameters, &maximum))
    return FALSE;
  *shift = maximum.point.parameters[0] - null->parameters[0];
  return TRUE;
}

static gpointer
compute_null_deviance (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *self = data;
  gboolean holds_own = self->designs[GF_PART_DISPERSION] != NULL
                       && !gf_family_has (self->spec->family, GF_TRAIT_SCALED)
                       && gf_fit_has (self, GF_TRAIT_INDEPENDENT);
  const GfFit *null = NULL;
  double deviance, shift = 0;

  if (gf_design_spans_constant (self->designs[GF_PART_MEAN]))
    if ((null = gf_fit_get_null (self, progress, error)) == NULL
        || (holds_own && !find_shift (self, null, &shift, progress, error)))
      return NULL;

  deviance =
      null != NULL && !holds_own ? null->summary.deviance : sum_null_deviances (self, null, shift);
  return g_memdup2 (&deviance, sizeof deviance);
}

double
gf_fit_get_null_deviance (const GfFit *self, GfProgress *progress, GError **error)
{
  const double *deviance = gf_memo_get (self->memo, "null-deviance", compute_null_deviance,
                                        (gpointer) self, g_free, progress, error);

  return deviance != NULL && isfinite (*deviance) ? *deviance : (double) NAN;
}
