#include "gf-test.h"

#include "base/gf-init.h"
#include "model/algebra/gf-matrix.h"
#include "model/fit/gf-coefficients.h"

#include <math.h>

void
gf_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  gf_init ();
}

void
gf_test_check_near (double got, double wanted, double tolerance, const char *what, const char *file,
                    int line)
{
  if (got == wanted || fabs (got - wanted) <= tolerance * fabs (wanted))
    return;

  g_error ("%s:%d: %s is %.15g, not %.15g", file, line, what, got, wanted);
}

double
gf_test_get_plain_error (const GfFit *fit, guint k, double se)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  const double *row;
  gsize rank;

  if (!gf_fit_is (fit, GF_FIT_GROUPED) || gf_fit_is (fit, GF_FIT_RESTRICTED))
    return se;
  rank = gf_design_get_rank (design);
  row = gf_fit_get_equation (fit, 0)->basis + k * rank;
  return sqrt (gf_matrix_form (gf_fit_get_working_covariance (fit), rank, rank, row, row));
}
