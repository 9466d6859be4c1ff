#include "gf-test.h"
#include "table/steps/gf-condition.h"

#define PEOPLE                                                                                     \
  "home town,age,seen\n"                                                                           \
  "Ayr,30,2024-01-05\nEly,-4,2024-02-06\n\"say \"\"hi\"\"\",61,2024-03-07\nAyr,,2024-04-08\n"

/* Each filter becomes conditions and the same text again, and leaves out the rows beside it. */
static void
test_round_trip (void)
{
  static const char *const cases[][2] = {
    { "age >= 30", "2,4" },
    { "age > -4 & age < 61", "2-4" },
    { "`home town` == \"Ayr\" | age <= 0.5", "3" },
    { "`home town` != \"say \\\"hi\\\"\"", "3" },
    { "`home town` %in% c(\"Ayr\", \"Ely\") & !is.na(age)", "3-4" },
    { "!(`home town` %in% c(\"Ayr\"))", "1,4" },
    { "is.na(age) | seen < \"2024-02-06\"", "2-3" },
  };
  g_autoptr (GfTable) table = gf_test_read_text (PEOPLE);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfExpr) filter = gf_expr_parse_filter (cases[i][0], table, NULL);
      gboolean any;
      g_autoptr (GPtrArray) conditions = gf_conditions_from_filter (filter, table, &any);
      g_autofree char *text = gf_conditions_to_text (conditions, any);
      g_autoptr (GfRowSet) left_out = gf_filter_list_left_out (filter, table, NULL, NULL);
      g_autofree char *rows = gf_row_set_to_text (left_out);

      g_assert_cmpstr (text, ==, cases[i][0]);
      g_assert_cmpstr (rows, ==, cases[i][1]);
    }
}

static void
test_too_complex (void)
{
  static const char *const filters[] = {
    "age > 1 & (age < 5 | age > 60)",
    "log(age) > 1",
    "age > age",
    "30 < age",
    "!(age > 3)",
    "age %in% c(30, 61)",
  };
  g_autoptr (GfTable) table = gf_test_read_text (PEOPLE);

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (GfExpr) filter = gf_expr_parse_filter (filters[i], table, NULL);
      gboolean any;

      g_assert_null (gf_conditions_from_filter (filter, table, &any));
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/conditions/round-trip", test_round_trip);
  g_test_add_func ("/conditions/too-complex", test_too_complex);
  return g_test_run ();
}
