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

GPtrArray *
gf_test_fit_together (GfTable *table, const char *const *models)
{
  g_autoptr (GPtrArray) specs = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_spec_unref);
  GPtrArray *fits = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_fit_unref);
  g_autoptr (GfSample) sample = NULL;
  g_autoptr (GError) error = NULL;

  for (; *models != NULL; models++)
    {
      g_ptr_array_add (specs, gf_spec_parse (*models, table, &error));
      g_assert_no_error (error);
    }
  sample =
      gf_sample_new (table, (GfSpec *const *) specs->pdata, specs->len, NULL, NULL, NULL, NULL);
  for (guint i = 0; i < specs->len; i++)
    {
      g_ptr_array_add (fits, gf_fit_new (specs->pdata[i], sample, NULL, &error));
      g_assert_no_error (error);
    }
  return fits;
}
