#include "gf-test.h"

#include "base/gf-init.h"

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
