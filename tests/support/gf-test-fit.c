/* Apart from the other helpers, so that a test that does not fit need not link the fitter. */
#include "gf-test.h"

GfFit *
gf_test_try_fit (GfTable *table, const char *model, GError **error)
{
  g_autoptr (GfSpec) spec = gf_spec_parse (model, table, error);
  g_autoptr (GfSample) sample = NULL;

  if (spec == NULL || (sample = gf_sample_new (table, &spec, 1, NULL, NULL, NULL, error)) == NULL)
    return NULL;
  return gf_fit_new (spec, sample, NULL, error);
}

GfFit *
gf_test_fit (GfTable *table, const char *model)
{
  g_autoptr (GError) error = NULL;
  GfFit *fit = gf_test_try_fit (table, model, &error);

  g_assert_no_error (error);
  return fit;
}
