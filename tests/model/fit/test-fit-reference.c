/* Fits against R. reference.R makes reference.tsv; each other test names its R call. */
#include "gf-test.h"
#include "model/fit/gf-predict.h"
#include "model/fit/gf-refit.h"

#include <math.h>

enum
{
  FIELD_FILE,
  FIELD_MODEL,
  FIELD_TOLERANCE,
  FIELD_LOG_LIKELIHOOD,
  FIELD_ESTIMATES,
  FIELD_ERRORS,
};

static void
test_line (gconstpointer data)
{
  g_auto (GStrv) fields = g_strsplit (data, "\t", -1);
  g_autoptr (GfTable) table = gf_test_read (fields[FIELD_FILE]);
  g_autoptr (GfFit) fit = gf_test_fit (table, fields[FIELD_MODEL]);
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);
  double tolerance = g_ascii_strtod (fields[FIELD_TOLERANCE], NULL);
  char *estimates = fields[FIELD_ESTIMATES], *errors = fields[FIELD_ERRORS];

  g_test_message ("%s", fields[FIELD_MODEL]);
  g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
  g_assert_cmpuint (gf_fit_get_findings (fit)->len, ==, 0);
  if (g_str_equal (fields[FIELD_LOG_LIKELIHOOD], "NA"))
    g_assert_true (isnan (gf_fit_get_summary (fit)->log_likelihood));
  else
    gf_assert_near (gf_fit_get_summary (fit)->log_likelihood,
                    g_ascii_strtod (fields[FIELD_LOG_LIKELIHOOD], NULL), 1e-7);

  for (guint k = 0; k < list->len; k++)
    {
      gf_assert_near (g_array_index (list, GfCoefficient, k).estimate,
                      g_ascii_strtod (estimates, &estimates), tolerance);
      gf_assert_near (gf_test_get_plain_error (fit, k, g_array_index (list, GfCoefficient, k).se),
                      g_ascii_strtod (errors, &errors), tolerance);
    }
  g_assert_cmpstr (estimates, ==, "");
}

/* sandwich::vcovHC (lm (mpg ~ wt + hp), "HC3") */
static void
test_robust_errors (void)
{
  g_autoptr (GfTable) table = gf_test_read ("mtcars.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "mpg ~ wt + hp");
  g_autoptr (GfOptions) options = gf_options_with (NULL, "standard-errors", "hc3");
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, options, NULL, NULL);

  gf_assert_near (g_array_index (list, GfCoefficient, 1).se, 0.76851905036, 1e-8);
}

/* predict (lm (mpg ~ wt + factor (cyl)), data.frame (wt = 3, cyl = 6), interval = ...) */
static void
test_predictions (void)
{
  g_autoptr (GfTable) table = gf_test_read ("mtcars.csv");
  g_autoptr (GfTable) rows = gf_test_read_text ("wt,cyl\n3,6\n9,4\n3,5\n,4\n");
  g_autoptr (GfFit) fit = gf_test_fit (table, "mpg ~ wt + factor(cyl)");
  g_autoptr (GArray) list = gf_fit_predict (fit, rows, NULL, NULL, NULL);
  const GfPrediction *predictions = (gpointer) list->data;

  g_assert_cmpint (predictions[0].flags, ==, 0);
  gf_assert_near (predictions[0].lower, 18.130496434, 1e-8);
  gf_assert_near (predictions[0].new_upper, 25.72052413, 1e-8);
  g_assert_cmpint (predictions[1].flags, ==, GF_PREDICTION_EXTRAPOLATED);
  g_assert_cmpint (predictions[2].flags, ==, GF_PREDICTION_UNSEEN_LEVEL);
  g_assert_cmpint (predictions[3].flags, ==, GF_PREDICTION_MISSING);
  g_assert_true (isnan (predictions[2].fitted));
}

/* glm.nb (incidents ~ factor (year) + offset (log (service + 1)))$null.deviance */
static void
test_null_deviance_holds_theta (void)
{
  g_autoptr (GfTable) table = gf_test_read ("ships.csv");
  g_autoptr (GfFit) fit =
      gf_test_fit (table, "negbin: incidents ~ factor(year) + offset(log(service + 1))");

  gf_assert_near (gf_fit_get_null_deviance (fit, NULL, NULL), 49.518879246, 1e-7);
}

int
main (int argc, char **argv)
{
  g_autofree char *file = NULL, *text = NULL;
  g_auto (GStrv) lines = NULL;

  gf_test_init (&argc, &argv);
  file = g_test_build_filename (G_TEST_DIST, "model", "fit", "reference.tsv", NULL);
  g_assert_true (g_file_get_contents (file, &text, NULL, NULL));
  lines = g_strsplit (g_strchomp (text), "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *path = g_strdup_printf ("/fit/reference/%u", i + 1);

      g_test_add_data_func (path, lines[i], test_line);
    }
  g_test_add_func ("/fit/robust-errors", test_robust_errors);
  g_test_add_func ("/fit/predictions", test_predictions);
  g_test_add_func ("/fit/null-deviance-holds-theta", test_null_deviance_holds_theta);
  return g_test_run ();
}
