#include "gf-test.h"

static GfSample *
take_sample (GfTable *table, const char *model, const char *filter, const char *rows,
             GError **error)
{
  g_autoptr (GfSpec) spec = gf_spec_parse (model, table, NULL);
  g_autoptr (GfExpr) where = filter != NULL ? gf_expr_parse_filter (filter, table, NULL) : NULL;
  g_autoptr (GfRowSet) excluded = rows != NULL ? gf_row_set_parse (rows, NULL) : NULL;

  return gf_sample_new (table, &spec, 1, where, excluded, NULL, error);
}

static const GfFinding *
get_finding (const GfSample *sample, guint i)
{
  return gf_sample_get_findings (sample)->pdata[i];
}

static void
test_complete (void)
{
  g_autoptr (GfTable) table = gf_test_read ("airquality.csv");
  g_autoptr (GfSample) sample = take_sample (table, "Temp ~ Wind", NULL, NULL, NULL);
  g_autoptr (GfSample) filtered = take_sample (table, "Temp ~ is.na(Ozone)", "Day > 0", NULL, NULL);

  g_assert_null (gf_sample_get_rows (sample));
  g_assert_cmpuint (gf_sample_get_findings (sample)->len, ==, 0);
  g_assert_true (gf_sample_equal (sample, filtered));
}

/* The counts are those of R's is.na () and complete.cases (). */
static void
test_missing (void)
{
  g_autoptr (GfTable) table = gf_test_read ("airquality.csv");
  g_autoptr (GfSpec) first = gf_spec_parse ("Temp ~ Solar.R", table, NULL);
  g_autoptr (GfSpec) second = gf_spec_parse ("Temp ~ log(Ozone)", table, NULL);
  g_autoptr (GfSample) sample =
      gf_sample_new (table, (GfSpec *[]){ first, second }, 2, NULL, NULL, NULL, NULL);
  g_autoptr (GfSample) subset = gf_sample_new_subset (sample, (guint32[]){ 0, 4 }, 2);

  g_assert_cmpuint (gf_sample_get_n_rows (sample), ==, 111);
  g_assert_cmpstrv (gf_sample_get_incomplete_columns (sample),
                    ((const char *[]){ "Ozone", "Solar.R", NULL }));
  g_assert_cmpstr (
      get_finding (sample, 0)->text, ==,
      "42 rows were left out because of missing values in “Ozone” (37) and “Solar.R” (7).");
  g_assert_cmpuint (get_finding (sample, 0)->rows->len, ==, 42);
  g_assert_cmpuint (gf_sample_get_row (subset, 1), ==, 6);
}

static void
test_each_cause (void)
{
  g_autoptr (GfTable) table = gf_test_read_text (
      "s,f,x,age\n1,2,1,30\n1,2,NA,30\n1,2,3,10\n1,2,4,NA\n1,2,NA,30\n0,0,6,30\n0,3,7,30\n");
  g_autoptr (GfSample) sample =
      take_sample (table, "binomial: cbind(s, f) ~ x", "age > 20", "2", NULL);
  static const char *const causes[] = { "row 2", "age > 20", "“age”", "“x”", "“s” and “f”" };

  g_assert_cmpmem (gf_sample_get_rows (sample), gf_sample_get_n_rows (sample) * sizeof (guint32),
                   ((guint32[]){ 0, 6 }), 2 * sizeof (guint32));
  g_assert_cmpuint (gf_sample_get_findings (sample)->len, ==, G_N_ELEMENTS (causes));
  for (guint i = 0; i < G_N_ELEMENTS (causes); i++)
    {
      g_assert_true (g_str_has_prefix (get_finding (sample, i)->text, "1 row was"));
      g_assert_nonnull (strstr (get_finding (sample, i)->text, causes[i]));
    }
}

static void
test_refusals (void)
{
  g_autoptr (GfTable) table = gf_test_read_text ("y,x,z\n1,NA,1\n2,3,NA\n4,NA,5\n");
  g_autoptr (GError) none_left = NULL;
  g_autoptr (GError) no_such_row = NULL;

  g_assert_null (take_sample (table, "y ~ x + z", NULL, NULL, &none_left));
  g_assert_nonnull (strstr (none_left->message, "“x” (2) and “z” (1)"));
  g_assert_null (take_sample (table, "y ~ 1", NULL, "4", &no_such_row));
  g_assert_nonnull (strstr (no_such_row->message, "Row 4"));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/sample/complete", test_complete);
  g_test_add_func ("/sample/missing", test_missing);
  g_test_add_func ("/sample/each-cause", test_each_cause);
  g_test_add_func ("/sample/refusals", test_refusals);
  return g_test_run ();
}
