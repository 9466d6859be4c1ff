#include "gf-import-check.h"

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  add_text_tests ();
  add_cell_tests ();
  add_limit_tests ();
  add_workbook_tests ();
  add_xls_tests ();
  add_stats_file_tests ();
  add_property_tests ();
  return g_test_run ();
}
