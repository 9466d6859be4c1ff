/* Expected values are what R gives for the same text. */
#include "base/gf-limits.h"
#include "base/gf-parallel.h"
#include "gf-test.h"

#include <math.h>

static const char csv[] = "x,y,body weight,arm,site,day\n"
                          "1,4,60,new,old,2020-01-30\n"
                          "2,NA,70,old,old,2020-02-01\n"
                          "0,-2,80,NA,far,2020-03-01\n";

static void
test_values (void)
{
  static const struct
  {
    const char *text;
    double wanted[3];
  } cases[] = {
    { "-x^2", { -1, -4, 0 } },
    { "2^-x", { 0.5, 0.25, 1 } },
    { "2^x^2", { 2, 16, 1 } },
    { "10 - x - 1", { 8, 7, 9 } },
    { "12 / 2 * x", { 6, 12, 0 } },
    { "-x %% 3 * 2", { 4, 2, 0 } },
    { "x + y", { 5, NAN, -2 } },
    { "y^0", { 1, NAN, 1 } },
    { "log(x)", { 0, G_LN2, NAN } },
    { "1 / (1 / x)", { 1, 2, NAN } },
    { "`body weight` / 10 + X", { 7, 9, 8 } },
    { "!x == 1", { 0, 1, 1 } },
    { "x == 1 | x == 2 & y > 0", { 1, NAN, 0 } },
    { "x == 2 | y > 0", { 1, 1, 0 } },
    { "x < 2 & y > 0", { 1, 0, 0 } },
    { "x<-1", { 0, 0, 0 } },
    { "1 < x", { 0, 1, 0 } },
    { "arm == 'new'", { 1, 0, NAN } },
    { "“OLD” ≠ arm", { 1, 0, NAN } },
    { "arm = site", { 0, 1, NAN } },
    { "site %in% c('far', 'old') & x %in% c(-1, 0, 1)", { 1, 0, 1 } },
    { "is.na(arm) | is.na(y)", { 0, 1, 1 } },
    { "ifelse(is.na(y), 0, y)", { 4, 0, -2 } },
    { "day >= '2020-02-01'", { 0, 1, 1 } },
    { "day - '2020-01-30'", { 0, 2, 31 } },
    { "round(x + 0.5) + pmax(x, 1)", { 3, 4, 1 } },
  };
  g_autoptr (GfTable) table = gf_test_read_text (csv);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GfExpr) expr = gf_expr_parse (cases[i].text, table, &error);
      g_autoptr (GfExpr) again = NULL;
      g_autoptr (GfColumn) column = NULL;

      g_test_message ("%s", cases[i].text);
      g_assert_no_error (error);
      again = gf_expr_parse (gf_expr_get_text (expr), table, NULL);
      g_assert_cmpstr (gf_expr_get_text (again), ==, gf_expr_get_text (expr));
      column = gf_expr_evaluate (again, table, NULL, NULL);
      for (gsize row = 0; row < 3; row++)
        if (isnan (cases[i].wanted[row]))
          g_assert_true (gf_column_is_missing (column, row));
        else
          g_assert_cmpfloat_with_epsilon (gf_column_get_numbers (column)[row], cases[i].wanted[row],
                                          1e-15);
    }
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "", "Nothing" },
    { "x >", "after “>”" },
    { "(x > 1", "never closed" },
    { "x > 1)", "closes nothing" },
    { "body weight > 1", "backticks" },
    { "x > 1,5", "point" },
    { "2x > 1", "`2x`" },
    { "arm == 'new", "quotation mark" },
    { "arm == new", "\"new\"" },
    { "arm == 'newer'", "“new” and “old”" },
    { "arm > 'new'", "categories" },
    { "log(arm) > 1", "“arm”" },
    { "x == 'a'", "is a number" },
    { "x == NA", "is.na" },
    { "0 < x < 2", "&" },
    { "x == 1 | 2", "not a condition" },
    { "x + 1", "not a condition" },
    { "day > 2020-01-31", "quotation marks" },
    { "day > '31/01/2020'", "year first" },
    { "mean(x) > 1", "“mean”" },
    { "log(x, 2) > 1", "1 value" },
    { "dya > 1", "“day”" },
    { "x > \xff", "UTF-8" },
  };
  g_autoptr (GfTable) table = gf_test_read_text (csv);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gf_expr_parse_filter (cases[i][0], table, &error));
      g_test_message ("%s", error->message);
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

static char *
repeat (const char *before, const char *after, guint times)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i <= 2 * times; i++)
    g_string_append (text, i < times ? before : i == times ? "x" : after);
  return g_string_free (text, FALSE);
}

static void
test_nesting (void)
{
  static const char *const kinds[][2] = {
    { "(", ")" }, { "abs(", ")" }, { "-", "" }, { "x^", "" }
  };
  g_autofree char *sum = repeat ("x + ", "", 50000);
  g_autoptr (GfExpr) flat = gf_expr_parse (sum, NULL, NULL);

  g_assert_cmpfloat (gf_expr_apply (flat, 2, NULL), ==, 100002);
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *deepest = repeat (kinds[i][0], kinds[i][1], GF_MAX_NESTING);
      g_autofree char *too_deep = repeat (kinds[i][0], kinds[i][1], GF_MAX_NESTING + 1);
      g_autoptr (GfExpr) expr = gf_expr_parse (deepest, NULL, NULL);
      g_autoptr (GError) error = NULL;

      g_assert_cmpfloat (gf_expr_apply (expr, 1, NULL), ==, 1);
      g_assert_null (gf_expr_parse (too_deep, NULL, &error));
      g_assert_error (error, GF_ERROR, GF_ERROR_LIMIT);
    }
}

static void
test_slopes_and_inverses (void)
{
  static const char *const invertible[] = {
    "log(x + 1)", "log2(x)",   "log10(x)",      "log1p(x)",        "sqrt(x)", "exp(-x)",
    "1/x",        "qlogis(x)", "asin(sqrt(x))", "(x^0.3 - 1)/0.3", "2^x",     "(1 - 4 * x)^3",
  };
  static const char *const lossy[] = { "x^2", "abs(x)", "x * x", "round(x)", "x > 0" };

  for (gsize i = 0; i < G_N_ELEMENTS (invertible); i++)
    {
      g_autoptr (GfExpr) expr = gf_expr_parse (invertible[i], NULL, NULL);
      double x = 0.3 + gf_random_at (1, i) / 2, h = 1e-5, slope;

      gf_assert_near (gf_expr_invert (expr, gf_expr_apply (expr, x, &slope)), x, 1e-12);
      gf_assert_near (
          slope, (gf_expr_apply (expr, x + h, NULL) - gf_expr_apply (expr, x - h, NULL)) / (2 * h),
          1e-7);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (lossy); i++)
    {
      g_autoptr (GfExpr) expr = gf_expr_parse (lossy[i], NULL, NULL);

      g_assert_true (isnan (gf_expr_invert (expr, 1)));
    }
}

static void
test_quoting (void)
{
  static const char *const names[] = { "a", "höhe", "a b",  "2020",      "a`b", "a\\nb", "a\nb",
                                       ".", ".5",   "TRUE", "\"); x(\"", "€",   "\\" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = gf_expr_quote_name (names[i]);
      g_autofree char *string = gf_expr_quote_string (names[i]);
      g_autoptr (GfExpr) expr = gf_expr_parse (name, NULL, NULL);
      g_autoptr (GfSyntax) tree = gf_syntax_parse (string, NULL);

      g_assert_cmpstr (gf_expr_get_column (expr), ==, names[i]);
      g_assert_cmpint (tree->kind, ==, GF_SYNTAX_STRING);
      g_assert_cmpstr (tree->text, ==, names[i]);
      g_assert_null (strchr (name, '\n'));
    }
}

static void
test_renaming (void)
{
  g_autoptr (GfExpr) expr = gf_expr_parse ("a=='a' & b=='a' | a %in% c('a','b')", NULL, NULL);
  g_autoptr (GfExpr) relabelled = gf_expr_new_relabelled (expr, "a", "a", "z");
  g_autoptr (GfExpr) renamed = gf_expr_new_renamed (relabelled, "a", "a 1");

  g_assert_cmpstr (gf_expr_get_text (renamed), ==,
                   "`a 1` == \"z\" & b == \"a\" | `a 1` %in% c(\"z\", \"b\")");
}

static void
test_many_rows (void)
{
  const gsize n = 100003;
  double *values = g_new (double, n);
  g_autoptr (GBytes) bytes = g_bytes_new_take (values, n * sizeof *values);
  g_autoptr (GfColumn) x = NULL;
  g_autoptr (GfTable) table = NULL;
  g_autoptr (GfExpr) expr = gf_expr_parse ("x * (x - (1 + x/x))", NULL, NULL);
  g_autoptr (GfColumn) result = NULL;

  for (gsize i = 0; i < n; i++)
    values[i] = (double) i + 1;
  x = gf_column_new_numbers ("x", GF_COLUMN_NUMBER, bytes);
  table = gf_table_new (&x, 1, n, NULL);
  gf_parallel_set_n_threads (3);
  result = gf_expr_evaluate (expr, table, NULL, NULL);
  for (gsize i = 0; i < n; i++)
    g_assert_cmpfloat (gf_column_get_numbers (result)[i], ==, values[i] * (values[i] - 2));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/expr/values", test_values);
  g_test_add_func ("/expr/refusals", test_refusals);
  g_test_add_func ("/expr/nesting", test_nesting);
  g_test_add_func ("/expr/slopes-and-inverses", test_slopes_and_inverses);
  g_test_add_func ("/expr/quoting", test_quoting);
  g_test_add_func ("/expr/renaming", test_renaming);
  g_test_add_func ("/expr/many-rows", test_many_rows);
  return g_test_run ();
}
