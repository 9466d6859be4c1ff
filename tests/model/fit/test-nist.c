/* The digits of least squares: NIST's certified values, and the same at sizes that they lack. */
#include "base/gf-format.h"
#include "gf-test.h"
#include "model/fit/gf-coefficients.h"

#include <math.h>

static GArray *
fit_coefficients (GfTable *table, const char *model)
{
  g_autoptr (GfFit) fit = gf_test_fit (table, model);

  return gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);
}

/* Copies of the rows leave the estimates as they are. */
static GfTable *
read_copies (const char *set, guint copies)
{
  g_autofree char *name = g_strconcat (set, ".csv", NULL), *text = NULL;
  g_autoptr (GString) csv = NULL;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "data", "nist", name, NULL),
                                      &text, NULL, NULL));
  csv = g_string_new (text);
  for (guint copy = 1; copy < copies; copy++)
    g_string_append (csv, strchr (text, '\n') + 1);
  return gf_test_read_text (csv->str);
}

static void
test_certified (gconstpointer data)
{
  guint copies = GPOINTER_TO_UINT (data), n_checked = 0;
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  g_autoptr (GArray) list = NULL;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "data", "nist", "certified.tsv", NULL), &text, NULL, NULL));
  lines = g_strsplit (g_strchomp (text), "\n", -1);
  for (char **line = lines + 1; *line != NULL; line++, n_checked++)
    {
      g_auto (GStrv) cells = g_strsplit (*line, "\t", -1);
      guint k = g_ascii_strtoull (cells[2], NULL, 10);
      double se = g_ascii_strtod (cells[4], NULL);

      if (k == 0 || list == NULL)
        {
          g_autoptr (GfTable) table = read_copies (cells[0], copies);

          g_clear_pointer (&list, g_array_unref);
          list = fit_coefficients (table, cells[1]);
        }
      g_test_message ("%s", *line);
      gf_assert_near (g_array_index (list, GfCoefficient, k).estimate,
                      g_ascii_strtod (cells[3], NULL), 1e-12);
      if (copies == 1 && se > 0)
        gf_assert_near (g_array_index (list, GfCoefficient, k).se, se, 1e-12);
    }
  g_assert_cmpuint (n_checked, ==, 55);
}

/* Whole numbers, with errors that cancel in pairs, so the answer is exact by construction. */
static void
test_small_beside_large (void)
{
  g_autoptr (GString) csv = g_string_new ("y,x,g,w\n");
  g_autoptr (GfTable) table = NULL;
  g_autoptr (GArray) list = NULL;

  for (gint64 i = 0; i < 20000; i++)
    {
      gint64 pair = i / 2, x = 10000000 + pair % 977, level = pair % 5;

      g_string_append_printf (csv, "%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT ",%c,%d\n",
                              1 + 3 * x + 2 * level + (i % 2 == 0 ? 1 : -1), x,
                              (char) ('a' + level), (int) (1 + pair % 3));
    }
  table = gf_test_read_text (csv->str);
  list = fit_coefficients (table, "y | weights(w) ~ x + g");
  gf_assert_near (g_array_index (list, GfCoefficient, 0).estimate, 1, 1e-14);
  gf_assert_near (g_array_index (list, GfCoefficient, 1).estimate, 3, 1e-15);
  gf_assert_near (g_array_index (list, GfCoefficient, 5).estimate, 8, 1e-15);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_data_func ("/nist/certified", GUINT_TO_POINTER (1), test_certified);
  g_test_add_data_func ("/nist/many-copies", GUINT_TO_POINTER (400), test_certified);
  g_test_add_func ("/nist/small-beside-large", test_small_beside_large);
  return g_test_run ();
}
