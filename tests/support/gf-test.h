/* What the test programs have in common. */
#pragma once

#include "model/fit/gf-fit.h"

/* Starts the test framework and the libraries. */
void gf_test_init (int *argc, char ***argv);

/* Fails unless @got is within the relative @tolerance of @wanted. */
#define gf_assert_near(got, wanted, tolerance)                                                     \
  gf_test_check_near ((got), (wanted), (tolerance), #got, __FILE__, __LINE__)
void gf_test_check_near (double got, double wanted, double tolerance, const char *what,
                         const char *file, int line);

/* Reads tests/data/@name, or CSV text. Both fail the test on an error. */
GfTable *gf_test_read (const char *name);
GfTable *gf_test_read_text (const char *csv);

/* Fits the model text on its complete rows. The first fails the test on an error. */
GfFit *gf_test_fit (GfTable *table, const char *model);

/* The standard error of the mean's coefficient @k as other programs give it, with no allowance for
 * few groups; @se is what the fit reports. */
double gf_test_get_plain_error (const GfFit *fit, guint k, double se);
GfFit *gf_test_try_fit (GfTable *table, const char *model, GError **error);

/* A GfFit for each of the model texts, which end with NULL, on the rows complete for them all. */
GPtrArray *gf_test_fit_together (GfTable *table, const char *const *models);
