#include "doc/gf-tabular.h"
#include "gf-test.h"

#include <math.h>

static void
check_format (GfCell cell, int digits, const char *wanted)
{
  g_autofree char *text = gf_cell_format (&cell, digits);

  g_assert_cmpstr (text, ==, wanted);
}

static void
test_cells (void)
{
  check_format (gf_cell_number (-0.0397879), 4, "−0.03979");
  check_format (gf_cell_number (NAN), 4, "—");
  check_format (gf_cell_number (-HUGE_VAL), 4, "−∞");
  check_format (gf_cell_count (189), 4, "189");
  check_format (gf_cell_count (2.5), 4, "2.500");
  check_format (gf_cell_fixed (219.9481, 2), 4, "219.95");
  check_format (gf_cell_fixed (219.9481, 2), 6, "219.9481");
  check_format (gf_cell_fixed (1984, 0), 6, "1984");
  check_format (gf_cell_p_value (0.00031), 4, "<\u00a00.001");
  check_format (gf_cell_p_value (0.000312), 5, "0.000312");
  check_format (gf_cell_interval (1.5, INFINITY), 2, "1.5 to ∞");
  check_format (gf_cell_interval (NAN, NAN), 4, "—");
  check_format (gf_cell_interval (0.9999522, 0.9999653), 4, "0.999952 to 0.999965");
  check_format (gf_cell_estimate (0.9999587, 0.9999522, 0.9999653), 4, "0.999959");
  check_format (gf_cell_estimate (1.0003, 0.8, 1.25), 4, "1.000");
  check_format (gf_cell_estimate (2, 2 - 1e-15, 2 + 1e-15), 4, "2.000");
  check_format (gf_cell_estimate (2, NAN, NAN), 4, "2.000");
  check_format (gf_cell_named ("chi-square", "Chi-square"), 4, "Chi-square");
  check_format (gf_cell_texts ((const char *[]){ "a", "b", "c" }, 3), 4, "a, b and c");
  check_format (gf_cell_text (NULL), 4, "");
}

static void
test_parts_for_people (void)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, NULL);
  GfNode *node = gf_node_add_table (root, "rows", NULL);
  g_autoptr (GfTabular) table = NULL;

  gf_node_add_column (node, "id", NULL);
  gf_node_add_column (node, NULL, "Name");
  gf_node_add_column (node, "x", "Value");
  gf_node_add_group (node, "Nothing follows");
  gf_node_hide (gf_node_add_row (node, NULL, gf_cell_count (0), gf_cell_text ("hidden")));
  gf_node_add_group (node, "Group");
  gf_node_add_row (node, NULL, gf_cell_count (1), gf_cell_text ("a"), gf_cell_number (12.5));
  gf_node_add_row (node, NULL, gf_cell_count (2), gf_cell_text ("b"), gf_cell_number (0.125));
  gf_node_add_row (node, NULL, gf_cell_count (3), gf_cell_text ("c"), gf_cell_undefined ("Why."));
  gf_node_add_row (node, NULL, gf_cell_count (4), gf_cell_text ("d"), gf_cell_undefined ("Why."));
  table = gf_tabular_new (node, 4);

  g_assert_cmpuint (table->n_columns, ==, 2);
  g_assert_cmpuint (table->n_lines, ==, 6);
  g_assert_cmpstr (table->lines[1].entries[0].text, ==, "Group");
  g_assert_true (table->numeric[1]);

  /* 12.50 over 0.1250 */
  g_assert_cmpuint (table->lines[2].entries[1].padding, ==, 2);
  g_assert_cmpuint (table->lines[3].entries[1].padding, ==, 0);

  g_assert_cmpuint (table->footnotes->len, ==, 1);
  g_assert_cmpstr (table->footnotes->pdata[0], ==, "(a) Why.");
  g_assert_cmpstr (table->lines[5].entries[1].mark, ==, "a");
}

static void
test_empty_containers (void)
{
  static const GfParam param = { .id = "x", .title = "X" };
  g_autoptr (GfNode) root = gf_node_new (NULL, "Title");

  gf_node_add_field (gf_node_add_fields (root, "measures", "Measures"), "x", NULL,
                     gf_cell_number (1));
  gf_node_add_column (gf_node_add_table (root, NULL, "No rows"), NULL, "Column");
  gf_node_add_findings (root, "findings", NULL, GF_ACTION_ADD_MODEL);
  g_assert_false (gf_node_is_shown (root, TRUE));

  gf_node_add_control (root, &param, NULL);
  g_assert_true (gf_node_is_shown (root, TRUE));
  g_assert_false (gf_node_is_shown (root, FALSE));
}

static void
test_invalid_text (void)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, "caf\xe9.csv");

  g_assert_cmpstr (root->text, ==, "caf\ufffd.csv");
  g_assert_true (g_utf8_validate (gf_node_add_text (root, "%s", "\xff")->text, -1, NULL));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/doc/cells", test_cells);
  g_test_add_func ("/doc/parts-for-people", test_parts_for_people);
  g_test_add_func ("/doc/empty-containers", test_empty_containers);
  g_test_add_func ("/doc/invalid-text", test_invalid_text);
  return g_test_run ();
}
