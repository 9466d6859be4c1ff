#include "model/fit/gf-submodel.h"

#include "base/gf-memory.h"
#include "model/design/gf-design-private.h"
#include "model/fit/gf-fit-private.h"

/* What a pass costs before it has visited a row, in rows. */
#define OVERHEAD 200

GfFit *
gf_fit_refit_terms (const GfFit *self, GfSpec *spec, GfProgress *progress, GError **error)
{
  g_autoptr (GfProgress) budget = gf_progress_new_budget (progress, GF_TRIAL_BUDGET + self->passes);
  g_autoptr (GfFit) fit =
      gf_spec_check (spec, error) ? gf_fit_new_with_terms (self, spec, budget, error) : NULL;

  return fit != NULL && gf_fit_run (fit, NULL, budget, error) ? g_steal_pointer (&fit) : NULL;
}

/* Returns the weighted sum of squares of @y. */
static double
fill_response (const GfFit *self, double *y, double *weights)
{
  const GfResponse *response = self->response;
  const double *offset = gf_design_get_offset (self->designs[GF_PART_MEAN]);
  double total = 0, sum = 0, squares = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      y[i] = response->y[i] - (offset != NULL ? offset[i] : 0);
      weights[i] = gf_response_get_size (response, i) * gf_response_get_freq (response, i);
      total += weights[i];
      sum += weights[i] * y[i];
    }
  for (gsize i = 0; i < response->n_rows; i++)
    {
      y[i] -= self->spec->parts[GF_PART_MEAN]->intercept ? sum / total : 0;
      squares += weights[i] * y[i] * y[i];
    }
  return squares;
}

double *
gf_fit_dup_cross_products (const GfFit *self, GfProgress *progress, GError **error)
{
  const GfDesign *fitted = self->designs[GF_PART_MEAN];
  g_autoptr (GfDesign) design =
      gf_design_new_unranked (fitted->formula, fitted->encoding, fitted->frame);
  gsize n_rows = self->response->n_rows, n = design->rank;
  g_autofree double *y = gf_memory_new (double, 2 * n_rows, error);
  g_autofree double *gram = NULL, *cross = NULL;
  double squares = y != NULL ? fill_response (self, y, y + n_rows) : 0, *products;

  if (y == NULL || !(gram = gf_design_gram (design, y + n_rows, progress, error))
      || !(cross =
               gf_design_cross (design, y + n_rows, (const double *[]){ y }, 1, progress, error))
      || !(products = gf_memory_new (double, (n + 1) * (n + 1), error)))
    return NULL;
  for (gsize j = 0; j < n; j++)
    {
      memcpy (products + j * (n + 1), gram + j * n, n * sizeof (double));
      products[j * (n + 1) + n] = products[n * (n + 1) + j] = cross[j];
    }
  products[n * (n + 2)] = squares;
  return products;
}

double
gf_fit_get_work (const GfFit *self)
{
  return MAX (self->passes, 1)
         * (OVERHEAD + (double) self->response->n_rows * (1 + pow (self->n / 16.0, 2)));
}
