/* Any filter or arithmetic is refused with a reason, or can be computed, and its canonical text
 * computes the same. */
#include "fuzz-sample-table.h"
#include "table/expr/gf-expr.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  GfTable *table = get_sample_table ();
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfExpr) expr = gf_expr_parse (text, table, &error);
  g_autoptr (GfExpr) again = NULL;
  g_autoptr (GfColumn) first = NULL;
  g_autoptr (GfColumn) second = NULL;
  double slope;

  g_assert_true ((expr == NULL) == (error != NULL));
  if (expr == NULL)
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return 0;
    }
  again = gf_expr_parse (gf_expr_get_text (expr), table, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (gf_expr_get_text (expr), ==, gf_expr_get_text (again));
  first = gf_expr_evaluate (expr, table, NULL, NULL);
  second = gf_expr_evaluate (again, table, NULL, NULL);
  g_assert_true (g_bytes_equal (gf_column_get_bytes (first), gf_column_get_bytes (second)));
  g_assert_false (isinf (gf_expr_invert (expr, gf_expr_apply (expr, 0.5, &slope))));
  return 0;
}
