/* Numbers are written as the C library writes them, at the least precision that reads back. */
#include "engine/gf-table-csv.h"
#include "gf-test.h"

#include <glib/gstdio.h>
#include <math.h>

#define N_VALUES 60000

static double
draw (GRand *rand, gsize i)
{
  double power = pow (10, g_rand_int_range (rand, -14, 19));

  switch (i % 6)
    {
    case 0:
      return g_rand_int_range (rand, -1000, 1000) * power;
    case 1:
      return g_rand_int_range (rand, -100000, 100000) / 1000.0;
    case 2:
      return nextafter (power, g_rand_boolean (rand) ? 0 : HUGE_VAL);
    case 3:
      return ldexp (g_rand_int_range (rand, 1, 64), g_rand_int_range (rand, -45, 55));
    default:
      return g_rand_double_range (rand, -1, 1) * power;
    }
}

static void
append_by_library (GString *out, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  for (int digits = 15; digits <= 17; digits++)
    {
      g_snprintf (text, sizeof text, "%.*g", digits, value);
      if (g_ascii_strtod (text, NULL) == value)
        break;
    }
  g_string_append_printf (out, "%s\n", text);
}

static GfTable *
new_table (double *values, gsize n)
{
  g_autoptr (GBytes) bytes = g_bytes_new_take (values, n * sizeof *values);
  g_autoptr (GfColumn) column = gf_column_new_numbers ("x", GF_COLUMN_NUMBER, bytes);

  return gf_table_new (&column, 1, n, NULL);
}

/* An attempt that is cancelled must leave the file as it is. */
static void
check_file (const GfTable *table, const GString *wanted)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "table.csv", NULL);
  g_autoptr (GfProgress) cancelled = gf_progress_new ();
  g_autofree char *got = NULL;

  gf_progress_cancel (cancelled);
  g_assert_true (gf_table_write_csv (table, path, NULL, NULL, NULL));
  g_assert_false (gf_table_write_csv (table, path, NULL, cancelled, NULL));
  g_assert_true (g_file_get_contents (path, &got, NULL, NULL));
  g_assert_cmpint (g_unlink (path), ==, 0);
  g_assert_cmpint (g_rmdir (folder), ==, 0);

  for (gsize i = 0; i <= wanted->len; i++)
    if (got[i] != wanted->str[i])
      g_error ("At byte %zu, %.30s is not %.30s", i, got + i - 1, wanted->str + i - 1);
}

static void
test_numbers (void)
{
  gsize n = g_test_thorough () ? 100 * N_VALUES : N_VALUES;
  double *values = g_new (double, n);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (GfTable) table = new_table (values, n);
  g_autoptr (GString) wanted = g_string_new ("x\n");

  for (gsize i = 0; i < n; i++)
    append_by_library (wanted, values[i] = draw (rand, i));
  check_file (table, wanted);
}

/* More rows than are held as text at once. */
static void
test_long_table (void)
{
  const guint n = 600000;
  double *values = g_new (double, n);
  g_autoptr (GfTable) table = new_table (values, n);
  g_autoptr (GString) wanted = g_string_new ("x\n");

  for (guint i = 0; i < n; i++)
    {
      values[i] = i % 7;
      g_string_append_c (wanted, '0' + i % 7);
      g_string_append_c (wanted, '\n');
    }
  check_file (table, wanted);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/table-csv/numbers", test_numbers);
  g_test_add_func ("/table-csv/long", test_long_table);
  return g_test_run ();
}
