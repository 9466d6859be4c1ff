#include "model/likelihood/gf-likelihood-private.h"

#include "base/gf-memory.h"
#include "base/gf-subsample.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"

/* The other parts flatten out far from their maximum, and a step must not land there. */
#define LONGEST_SIDE_STEP 2.5
#define FAR_OUT 8
#define MOST_LOGS 20000

/* How many n x n matrices a climb and its summary may hold at once. */
#define SQUARES_NEEDED 10

typedef struct
{
  double mean, variance, zeros, weight;
} Moments;

/* Of the logs of a large table's values, an even share is enough for a first guess. */
static Moments
find_log_moments (const GfResponse *response)
{
  GfSubsample rows = gf_subsample_of (response->n_rows, MOST_LOGS, 1);
  Moments moments = { 0 };

  for (gsize k = 0; k < rows.n; k++)
    {
      gsize i = gf_subsample_get (&rows, k);
      double weight = gf_response_get_freq (response, i), gap = log (response->y[i]) - moments.mean;

      if (weight == 0)
        continue;
      moments.weight += weight;
      moments.mean += gap * weight / moments.weight;
      moments.variance += weight * gap * gap * (1 - weight / moments.weight);
    }
  moments.variance = moments.variance > 0 ? moments.variance / moments.weight : 1;
  return moments;
}

static Moments
find_moments (const GfResponse *response, gboolean with_spread)
{
  Moments moments = { 0 };

  for (gsize i = 0; i < response->n_rows; i++)
    {
      double weight = (response->freq != NULL ? response->freq[i] : 1)
                      * (response->sizes != NULL ? response->sizes[i] : 1);

      moments.weight += weight;
      moments.mean += weight * response->y[i];
    }
  moments.mean /= moments.weight;

  for (gsize i = 0; with_spread && i < response->n_rows; i++)
    {
      double share = (response->freq != NULL ? response->freq[i] : 1) / response->n;
      double gap = response->y[i] - moments.mean;

      moments.variance += share * gap * gap * (response->sizes != NULL ? response->sizes[i] : 1);
      moments.zeros += share * (response->y[i] == 0);
    }
  return moments;
}

/* The constant that, added to the offset, keeps every row valid and the mean about right. */
static double
allow_for_offset (const GfLikelihood *self, const double *offset)
{
  const GfResponse *response = self->response;
  double least = HUGE_VAL, most = -HUGE_VAL, sum = 0, exposure = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      least = MIN (least, offset[i]);
      most = MAX (most, offset[i]);
      sum += offset[i];
    }
  if (isfinite (self->least) && isfinite (self->most))
    return (self->least - least + self->most - most) / 2;
  if (isfinite (self->least) || isfinite (self->most))
    return self->centre - (isfinite (self->least) ? least : most);
  if (self->link->ratio != GF_RATIO_MEAN)
    return self->centre - sum / response->n_rows;

  for (gsize i = 0; i < response->n_rows; i++)
    exposure += exp (offset[i] - most);
  return self->centre - most - log (exposure / response->n_rows);
}

/* Sets every part to a constant that suits the response, and that is valid if any is. */
static void
guess (GfObjective *objective, double *parameters)
{
  const GfLikelihood *self = (GfLikelihood *) objective;
  const double *offset = gf_design_get_offset (self->designs[GF_PART_MEAN]);
  double constants[GF_N_PARTS] = { offset != NULL ? allow_for_offset (self, offset)
                                                  : self->centre };

  if (objective->n > objective->blocks[GF_PART_MEAN].size)
    {
      Moments moments = gf_family_has (self->family, GF_TRAIT_LIFETIMES)
                            ? find_log_moments (self->response)
                            : find_moments (self->response, TRUE);

      if (self->designs[GF_PART_DISPERSION] != NULL)
        constants[GF_PART_DISPERSION] =
            log (self->family->kernel->guess_own (moments.mean, fmax (moments.variance, 1e-200)));
      constants[GF_PART_ZERO] = gf_link_logit.apply (CLAMP (moments.zeros / 2, 0.02, 0.5));
      for (guint k = 0; k < GF_N_SHAPES && self->family->shapes[k] != NULL; k++)
        constants[GF_PART_SHAPE + k] = self->family->shapes[k]->start;
    }
  for (guint part = 0; part < GF_N_PARTS; part++)
    for (guint j = 0; j < objective->blocks[part].size; j++)
      parameters[objective->blocks[part].start + j] =
          constants[part] * self->designs[part]->unit[j];
}

static double
limit_step (GfObjective *objective, const double *step)
{
  const GfLikelihood *self = (GfLikelihood *) objective;
  double longest = 0;

  for (guint part = GF_PART_MEAN + 1; part < GF_N_PARTS; part++)
    {
      const double *own = step + objective->blocks[part].start;
      guint rank = objective->blocks[part].size;
      g_autofree double *moves = NULL;

      if (rank == 1)
        longest = fmax (longest, fabs (own[0]));
      if (rank < 2 || gf_products_dot (own, own, rank) <= 1)
        continue;
      if (!(moves =
                gf_design_apply (self->designs[part], own, objective->progress, objective->error)))
        return -1;

      /* Rows that are already far out may go further, as they must when the part separates. */
      for (gsize i = 0; i < self->response->n_rows; i++)
        if (self->stride > 1 || self->eta[part][i] * moves[i] < 0
            || fabs (self->eta[part][i]) < FAR_OUT)
          longest = fmax (longest, fabs (moves[i]));
    }
  return longest > LONGEST_SIDE_STEP ? LONGEST_SIDE_STEP / longest : 1;
}

static void
clear (GfObjective *objective)
{
  for (guint part = 0; part < GF_N_PARTS; part++)
    g_free (((GfLikelihood *) objective)->eta[part]);
}

static GfObjectiveFlag
find_flags (const GfLikelihood *self)
{
  gboolean is_plain = self->designs[GF_PART_DISPERSION] == NULL;
  gboolean is_canonical = is_plain && self->link == self->family->kernel->canonical;
  gboolean has_units = is_plain && gf_family_has (self->family, GF_TRAIT_SCALED)
                       && !gf_family_has (self->family, GF_TRAIT_BINOMIAL);

  return (is_canonical && self->link->is_identity ? GF_OBJECTIVE_QUADRATIC : 0)
         | (is_canonical ? 0 : GF_OBJECTIVE_HAS_EXPECTED)
         | (is_canonical || self->family->kernel->reports_observed || self->response->lower != NULL
                ? 0
                : GF_OBJECTIVE_REPORTS_EXPECTED)
         | (has_units ? GF_OBJECTIVE_UNSCALED : 0)
         | (isfinite (self->least) || isfinite (self->most) ? GF_OBJECTIVE_BOUNDED : 0);
}

static double *
sum_score_products (GfObjective *objective, const double *parameters, const double *factors)
{
  return gf_likelihood_sum_score_products ((GfLikelihood *) objective, parameters, factors);
}

GfLikelihood *
gf_likelihood_new (const GfFamily *family, const GfLink *link, const GfResponse *response,
                   GfDesign *const *designs, GfProgress *progress, GError **error)
{
  GfLikelihood *self = g_new (GfLikelihood, 1);
  g_autoptr (GfObjective) objective = &self->objective;

  *self = (GfLikelihood){ {
                              .n_observations = response->n,
                              .evaluate = gf_likelihood_evaluate,
                              .evaluate_many = gf_likelihood_evaluate_many,
                              .sum_score_products = sum_score_products,
                              .search = gf_likelihood_search,
                              .clear = clear,
                              .guess = guess,
                              .limit_step = limit_step,
                              .find_divergence = gf_likelihood_find_divergence,
                              .progress = progress,
                              .error = error,
                          },
                          family,
                          link,
                          response };
  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      self->designs[part] = designs[part];
      gf_objective_add_block (objective, gf_parts[part].id,
                              designs[part] != NULL ? designs[part]->rank : 0);
      if (designs[part] != NULL
          && (self->eta[part] = gf_memory_new (double, response->n_rows, error)) == NULL)
        return NULL;
    }
  if (!gf_memory_check (SQUARES_NEEDED * pow (objective->n, 2), error))
    return NULL;

  gf_family_get_eta_range (family, link, &self->least, &self->most);
  self->centre = gf_family_has (family, GF_TRAIT_LIFETIMES) && family->own_id != NULL
                     ? find_log_moments (response).mean
                     : link->apply (find_moments (response, FALSE).mean);
  if (!(self->centre > self->least && self->centre < self->most))
    {
      /* The mean is one that the link cannot give, as when a resample holds only zeros. */
      double spread = sqrt (find_moments (response, TRUE).variance);

      self->centre = link->apply (spread > 0 ? spread : 0.5);
    }
  objective->flags = find_flags (self);
  return (GfLikelihood *) g_steal_pointer (&objective);
}

GfLikelihood *
gf_likelihood_find (GfObjective *objective)
{
  while (objective != NULL && objective->evaluate != gf_likelihood_evaluate)
    objective = objective->base;
  return (GfLikelihood *) objective;
}

double
gf_likelihood_sum_constants (const GfLikelihood *self)
{
  const GfResponse *response = self->response;
  double sum = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    if (gf_response_get_freq (response, i) > 0)
      sum += gf_response_get_freq (response, i)
             * self->family->kernel->constant (response->y[i], gf_response_get_size (response, i));
  return sum;
}

gboolean
gf_likelihood_add_penalty (const GfLikelihood *self, const double *pulls, const double *weights,
                           GfPoint *point)
{
  const GfObjective *objective = &self->objective;
  const GfDesign *design = self->designs[GF_PART_MEAN];
  g_autofree double *pull =
      gf_design_cross (design, NULL, &pulls, 1, objective->progress, objective->error);
  g_autofree double *gram = NULL;

  if (pull == NULL
      || (weights != NULL
          && !(gram = gf_design_gram (design, weights, objective->progress, objective->error))))
    return FALSE;
  for (gsize i = 0; i < design->rank; i++)
    {
      point->gradient[i] += pull[i];
      for (gsize j = 0; gram != NULL && j < design->rank; j++)
        point->information[i * objective->n + j] += gram[i * design->rank + j];
    }
  return TRUE;
}

double
gf_likelihood_get_slack (const GfLikelihood *self, double eta)
{
  double below =
      isfinite (self->least) ? (eta - self->least) / (self->centre - self->least) : HUGE_VAL;
  double above =
      isfinite (self->most) ? (self->most - eta) / (self->most - self->centre) : HUGE_VAL;

  return MIN (below, above);
}

double
gf_likelihood_find_least_slack (const GfLikelihood *self)
{
  double least = HUGE_VAL;

  for (gsize i = 0; i < self->response->n_rows; i++)
    if (gf_response_get_freq (self->response, i) > 0)
      least = fmin (least, gf_likelihood_get_slack (self, self->eta[GF_PART_MEAN][i]));
  return least;
}
