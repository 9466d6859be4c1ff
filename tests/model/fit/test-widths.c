/* This program is built for each vector width. The widest runs the others, and compares. */
#include "base/gf-format.h"
#include "gf-test.h"

#include <stdio.h>

static const char *const models[][2] = {
  { "birthwt.csv", "binomial: low ~ age + lwt + race" },
  { "birthwt.csv", "binomial(probit): low ~ poly(age, 2) + lwt" },
  { "birthwt.csv", "binomial(cloglog): low ~ age * lwt" },
  { "quine.csv", "negbin: Days ~ Eth + Sex + Age + Lrn" },
  { "biochemists.csv", "zinb: art ~ fem + kid5 + ment; zero ~ ment" },
  { "trees.csv", "gamma: Volume ~ log(Girth) + log(Height)" },
  { "trees.csv", "invgauss(inverse-square): Volume ~ Girth" },
  { "mtcars.csv", "mpg ~ poly(hp, 4) + wt; dispersion ~ wt" },
  { "mtcars.csv", "mpg ~ poly(hp, 4) + wt" },
};

static double
fit_model (gsize k)
{
  g_autoptr (GfTable) table = gf_test_read (models[k][0]);
  g_autoptr (GfFit) fit = gf_test_fit (table, models[k][1]);

  g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
  return gf_fit_get_summary (fit)->log_likelihood;
}

static void
test_width (gconstpointer program)
{
  g_autofree char *printed = NULL;
  char *next;

  g_assert_true (g_spawn_sync (NULL, (char *[]){ (char *) program, (char *) "print", NULL }, NULL,
                               0, NULL, NULL, &printed, NULL, NULL, NULL));
  next = strchr (printed, '=') + 1;
  for (gsize k = 0; k < G_N_ELEMENTS (models); k++)
    gf_assert_near (g_ascii_strtod (next, &next), fit_model (k), 1e-12);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  if (argc == 3)
    {
      g_test_add_data_func ("/widths/128", argv[1], test_width);
      g_test_add_data_func ("/widths/256", argv[2], test_width);
      return g_test_run ();
    }
  printf ("=");
  for (gsize k = 0; k < G_N_ELEMENTS (models); k++)
    printf (" %s", gf_format_exact (fit_model (k)).text);
  return 0;
}
