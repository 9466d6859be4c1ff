#include "assess/fit/gf-group-shape.h"

#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-normality.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of an effect's variance: what the rows must tell, at least. */
#define LEAST_SHARE 1e-6

/* A prediction is drawn towards 0, and varies by the effects' variance less its own error. */
static GfGroupShape *
new_shape (const GfRandomEffects *random, guint effect)
{
  gsize n = random->groups.n_groups, q = random->n_effects;
  double variance = random->covariance[effect * q + effect];
  GfGroupShape *self = g_malloc (sizeof (GfGroupShape) + n * sizeof (double));

  self->random = random;
  self->effect = effect;
  for (gsize g = 0; g < n; g++)
    self->scores[g] =
        random->effects[g * q + effect]
        / sqrt (fmax (variance - pow (random->errors[g * q + effect], 2), LEAST_SHARE * variance));
  return self;
}

static gpointer
find_shape (gpointer fit, GfProgress *progress, GError **error)
{
  g_autofree GfGroupShape *worst = g_new0 (GfGroupShape, 1);
  const GfRandomEffects *random;

  worst->result = gf_test_result_withheld (
      _ ("This needs at least 10 groups, which differ by more than chance."));
  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    for (guint j = 0; random->groups.n_groups >= GF_FEWEST_FOR_SHAPE && j < random->n_effects; j++)
      if (random->covariance[j * random->n_effects + j] > 0)
        {
          g_autofree GfGroupShape *shape = new_shape (random, j);
          GfNormality normality;

          if (!gf_normality_test (shape->scores, NULL, random->groups.n_groups, &normality,
                                  progress, error))
            return NULL;
          shape->result = normality.result;
          if (shape->result.p < (worst->random != NULL ? worst->result.p : 2))
            {
              g_free (worst);
              worst = g_steal_pointer (&shape);
            }
        }
  return g_steal_pointer (&worst);
}

const GfGroupShape *
gf_fit_get_group_shape (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "group-shape", find_shape, (gpointer) fit, g_free,
                      progress, error);
}

static gboolean
run (const GfFit *fit, const GfOptions *options, GfTestResult *result, GfProgress *progress,
     GError **error)
{
  const GfGroupShape *shape;

  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason != NULL)
    return TRUE;
  if ((shape = gf_fit_get_group_shape (fit, progress, error)) != NULL)
    *result = shape->result;
  result->misfit = NAN;
  return shape != NULL;
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_GROUPED);
}

const GfFitTest gf_fit_test_group_normality = {
  .id = "group_normality",
  .title = N_ ("Test of the groups’ effects"),
  .p_label = N_ ("Group normality p"),
  .question = N_ ("Do the groups’ own effects follow a bell-shaped curve?"),
  .explanation = N_ ("Compares the predicted effects of the groups with a normal distribution. A "
                     "small p means that a few groups stand apart, or that the groups are of "
                     "several kinds, which a predictor may tell apart."),
  .plot = "group-shape",
  .has_check = TRUE,
  .simulates = TRUE,
  .applies = applies,
  .run = run,
};
