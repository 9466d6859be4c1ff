#include "assess/diagnostics/gf-leave-out.h"

#include "assess/diagnostics/gf-influence.h"

#include <math.h>

#define MOST_ROWS_IF_COSTLY 3
#define COSTLY 2e8 /* Rows times coefficients squared. */
#define NEGLIGIBLE_SHIFT 0.1

/* Where a fit takes long, a row must be able to move something. No coefficient moves by more
 * standard errors than the root of Cook's distance times the number of coefficients. */
static guint
count_worth_refitting (const GfLeaveOut *self, const GArray *positions)
{
  double n_coefficients = gf_fit_get_summary (self->fit)->n_coefficients;
  guint n = 0;

  if (gf_fit_get_response (self->fit)->n_rows * n_coefficients * n_coefficients <= COSTLY)
    return positions->len;
  while (n < MIN (positions->len, MOST_ROWS_IF_COSTLY)
         && !(self->cook[g_array_index (positions, guint32, n)] * n_coefficients
              < NEGLIGIBLE_SHIFT * NEGLIGIBLE_SHIFT))
    n++;
  return n;
}

gboolean
gf_leave_out_init (GfLeaveOut *self, const GfFit *fit, const GfOptions *options,
                   GfProgress *progress, GError **error)
{
  GBytes *cook = gf_fit_get_cook (fit, progress, error);
  g_autoptr (GArray) positions =
      cook != NULL ? gf_fit_list_influential (fit, GF_MOST_OMISSIONS, progress, error) : NULL;

  if (positions == NULL)
    return FALSE;
  *self = (GfLeaveOut){ fit, gf_fit_list_coefficients (fit, GF_PART_MEAN, options, progress, error),
                        g_bytes_get_data (cook, NULL),
                        1 - gf_options_get_number (options, &gf_param_level) };
  if (self->coefficients == NULL)
    return FALSE;

  while (self->n < count_worth_refitting (self, positions))
    {
      guint32 position = g_array_index (positions, guint32, self->n);
      g_autoptr (GfFit) refit = gf_fit_leave_out (self->fit, &position, 1, progress, NULL);
      GfOmission *omission = &self->omissions[self->n++];

      *omission =
          (GfOmission){ position, gf_sample_get_row (gf_fit_get_sample (self->fit), position), NULL,
                        NAN };
      if (refit != NULL && gf_fit_is (refit, GF_FIT_CONVERGED))
        {
          omission->deviance = gf_fit_get_summary (refit)->deviance;
          omission->coefficients =
              gf_fit_list_coefficients (refit, GF_PART_MEAN, options, progress, NULL);
        }
      if (!gf_progress_check (progress, error))
        return FALSE;
    }
  return TRUE;
}

const GfCoefficient *
gf_leave_out_pick (const GArray *coefficients, guint j)
{
  static const GfCoefficient unknown = { .estimate = NAN, .p = NAN };

  return coefficients != NULL ? &g_array_index (coefficients, GfCoefficient, j) : &unknown;
}

double
gf_leave_out_get_shift (const GfLeaveOut *self, const GfOmission *omission, guint j)
{
  const GfCoefficient *with = gf_leave_out_pick (self->coefficients, j);
  double without = gf_leave_out_pick (omission->coefficients, j)->estimate;

  if (!(with->se > 0) || omission->coefficients == NULL)
    return 0;
  return isfinite (without) ? (without - with->estimate) / with->se : HUGE_VAL;
}

gboolean
gf_leave_out_crosses_alpha (const GfLeaveOut *self, const GfOmission *omission, guint j)
{
  const GfCoefficient *with = gf_leave_out_pick (self->coefficients, j);
  double without = gf_leave_out_pick (omission->coefficients, j)->p;

  return with->term != GF_INTERCEPT_TERM && (with->p - self->alpha) * (without - self->alpha) < 0;
}

guint
gf_leave_out_find_most_moved (const GfLeaveOut *self, const GfOmission *omission)
{
  guint best = self->coefficients->len - 1;

  for (guint j = 0; j < self->coefficients->len; j++)
    if ((gf_leave_out_pick (self->coefficients, j)->term != GF_INTERCEPT_TERM
         || gf_fit_has (self->fit, GF_TRAIT_CURVE))
        && fabs (gf_leave_out_get_shift (self, omission, j))
               > fabs (gf_leave_out_get_shift (self, omission, best)))
      best = j;
  return best;
}

void
gf_leave_out_clear (GfLeaveOut *self)
{
  g_clear_pointer (&self->coefficients, g_array_unref);
  for (guint k = 0; k < self->n; k++)
    g_clear_pointer (&self->omissions[k].coefficients, g_array_unref);
}
