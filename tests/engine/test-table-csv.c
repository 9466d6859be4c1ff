/* Numbers are written as the C library writes them, at the least precision that reads back. */
#include "engine/gf-table-csv.h"
#include "gf-test.h"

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

static void
test_numbers (void)
{
  gsize n = g_test_thorough () ? 100 * N_VALUES : N_VALUES;
  double *values = g_new (double, n);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (GBytes) bytes = g_bytes_new_take (values, n * sizeof *values);
  g_autoptr (GfColumn) column = gf_column_new_numbers ("x", GF_COLUMN_NUMBER, bytes);
  g_autoptr (GfTable) table = gf_table_new (&column, 1, n, NULL);
  g_autoptr (GString) wanted = g_string_new ("x\n");
  g_autoptr (GString) got = g_string_new (NULL);
  g_autoptr (GPtrArray) parts = NULL;

  for (gsize i = 0; i < n; i++)
    append_by_library (wanted, values[i] = draw (rand, i));

  parts = gf_table_to_csv (table, NULL, NULL);
  for (guint i = 0; i < parts->len; i++)
    g_string_append_len (got, g_bytes_get_data (parts->pdata[i], NULL),
                         (gssize) g_bytes_get_size (parts->pdata[i]));

  for (gsize i = 0; i <= wanted->len; i++)
    if (got->str[i] != wanted->str[i])
      g_error ("At byte %zu, %.30s is not %.30s", i, got->str + i - 1, wanted->str + i - 1);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/table-csv/numbers", test_numbers);
  return g_test_run ();
}
