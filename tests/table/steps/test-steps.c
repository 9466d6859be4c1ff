/* Expected cells are worked out from the small tables beside them. */
#include "gf-test.h"
#include "table/steps/gf-step.h"
#include "table/steps/gf-wide-table.h"

#define CLINIC                                                                                     \
  "arm,dose,day\n"                                                                                 \
  "high,4,2024-01-05\nlow,1,2024-01-06\nmid,2,2024-01-07\nlow,,2024-01-08\n,3,2024-01-09\n"

/* The steps, which end with NULL, one after another. */
static GfTable *
edit (const char *csv, const char *const *steps)
{
  GfTable *table = gf_test_read_text (csv);

  for (; *steps != NULL; steps++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GfTable) before = table;

      table = gf_step_apply (*steps, before, NULL, &error);
      g_assert_no_error (error);
    }
  return table;
}

#define EDIT(csv, ...) edit ((csv), (const char *const[]){ __VA_ARGS__, NULL })

/* "levels | cells", with a dot for a missing cell. */
static void
assert_column (const GfTable *table, const char *name, const char *wanted)
{
  const GfColumn *column = gf_table_lookup (table, name);
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_nonnull (column);
  for (guint code = 0; code < gf_column_get_n_levels (column); code++)
    g_string_append_printf (text, "%s ", gf_column_get_level (column, code));
  g_string_append_c (text, '|');
  for (gsize row = 0; row < gf_column_get_n_rows (column); row++)
    {
      g_autofree char *cell = gf_column_dup_text (column, row);

      g_string_append_printf (text, " %s", cell != NULL ? cell : ".");
    }
  g_assert_cmpstr (text->str, ==, wanted);
}

static void
test_columns (void)
{
  g_autoptr (GfTable) table =
      EDIT (CLINIC, "rename dose 'dose (mg)'", "compute twice '2 * `dose (mg)`'",
            "compute strong 'twice >= 6'", "categories strong");

  g_assert_null (gf_table_lookup (table, "dose"));
  g_assert_cmpstr (gf_column_get_name (gf_table_get_column (table, 1)), ==, "dose (mg)");
  assert_column (table, "twice", "| 8 2 4 . 6");
  assert_column (table, "strong", "0 1 | 1 0 0 . 1");
}

static void
test_levels (void)
{
  g_autoptr (GfTable) ordered = EDIT (CLINIC, "order arm low mid");
  g_autoptr (GfTable) merged = EDIT (CLINIC, "merge arm mid high", "rename-level arm mid some");

  assert_column (ordered, "arm", "low mid high | high low mid low .");
  assert_column (merged, "arm", "low some | some low some low .");
}

static void
test_cells (void)
{
  g_autoptr (GfTable) table =
      EDIT (CLINIC, "set dose 4 2.5", "set dose 1 ''", "set arm 1 aaa", "set arm 5 low",
            "set day 2 2023-12-31", "set day 3 '2024-01-07 12:30:00'");

  assert_column (table, "dose", "| . 1 2 2.5 3");
  assert_column (table, "arm", "low mid aaa | aaa low mid low low");
  assert_column (table, "day", "| 2024-01-05 2023-12-31 2024-01-07 12:30:00 2024-01-08 2024-01-09");
}

static void
test_computed_labels (void)
{
  g_autoptr (GfTable) table =
      EDIT (CLINIC, "compute two 'ifelse(dose > 2, \"much\", \"little\")'",
            "compute three 'ifelse(dose < 2, \"z\", ifelse(dose < 4, \"y\", NA))'",
            "order arm mid low", "compute filled 'ifelse(is.na(arm), \"unknown\", arm)'",
            "compute days 'ifelse(dose > 2, \"1970-01-03\", \"1970-01-02\")'");

  assert_column (table, "two", "little much | much little little . much");
  assert_column (table, "three", "z y | . z y . y");
  assert_column (table, "filled", "unknown mid low high | high low mid low unknown");
  assert_column (table, "days", "| 2 1 1 . 2");
}

static void
test_labels (void)
{
  g_autoptr (GfTable) table =
      EDIT (CLINIC, "label dose 'Daily dose' mg", "label arm 'Arm (ITT)' ITT", "label day Day",
            "set dose 1 5", "rename dose d", "order arm mid", "label day ''");
  g_autofree char *dose = gf_column_dup_title (gf_table_lookup (table, "d"));
  g_autofree char *arm = gf_column_dup_title (gf_table_lookup (table, "arm"));

  g_assert_cmpstr (dose, ==, "Daily dose (mg)");
  g_assert_cmpstr (arm, ==, "Arm (ITT)");
  g_assert_null (gf_column_get_label (gf_table_lookup (table, "day")));
}

static void
test_cut (void)
{
  g_autoptr (GfTable) table = EDIT (CLINIC, "cut at dose at 3 2 2", "cut halves dose quantiles 2");
  g_autoptr (GfTable) tied = EDIT ("x\n0\n0\n0\n0\n0\n0\n1\n9\n", "cut q x quantiles 4");
  g_autoptr (GfTable) cars = gf_test_read ("cars.csv");
  g_autoptr (GfTable) quartered = gf_step_apply ("cut q speed quantiles 4", cars, NULL, NULL);
  const guint32 counts[] = { 15, 11, 12, 12 }; /* R's cut (speed, quantile (speed)). */

  assert_column (table, "at", "<2 2–<3 ≥3 | ≥3 <2 2–<3 . ≥3");
  assert_column (table, "halves", "≤2.5 >2.5 | >2.5 ≤2.5 ≤2.5 . >2.5");
  assert_column (tied, "q", "≤0 >0 | ≤0 ≤0 ≤0 ≤0 ≤0 ≤0 >0 >0");
  g_assert_cmpmem (gf_column_get_summary (gf_table_lookup (quartered, "q"))->level_counts,
                   sizeof counts, counts, sizeof counts);
}

static void
test_stack (void)
{
  g_autoptr (GfTable) numbers =
      EDIT ("b,sex,a\n1,f,4\n,m,5\n3,f,\n", "number-rows id", "label a '' kg", "stack visit a a b");
  g_autoptr (GfTable) words = EDIT ("p,q,n\nant,bee,1\ncat,cat,2\n", "stack item answer p q");

  assert_column (numbers, "visit", "a b | a a b b");
  assert_column (numbers, "a", "| 4 5 1 3");
  assert_column (numbers, "sex", "f m | f m f f");
  assert_column (numbers, "id", "1 2 3 | 1 2 1 3");
  g_assert_cmpstr (gf_column_get_unit (gf_table_lookup (numbers, "a")), ==, "kg");
  assert_column (words, "answer", "ant bee cat | ant cat bee cat");
}

static void
test_wide_tables (void)
{
  static const struct
  {
    const char *csv;
    GfWideKind kind;
    guint n_columns;
  } cases[] = {
    { "oak,ash\n4,5\n6,8\n5,7\n7,\n", GF_WIDE_GROUPS, 2 },
    { "Control,Drug\n4,5\n6,8\n5,7\n", GF_WIDE_GROUPS, 2 },
    { "id,age,bp_pre,bp_post\n1,30,120,118\n2,45,135,129\n3,41,128,126\n", GF_WIDE_VISITS, 2 },
    { "sex,Week0,Week4,Week8\nf,4,5,6\nm,6,8,9\nf,5,7,9\n", GF_WIDE_VISITS, 3 },
    { "y,x1,x2,x3\n1,4,5,6\n2,6,8,9\n4,5,7,9\n", GF_WIDE_NONE, 0 },
    { "height,weight\n170,65\n180,80\n165,58\n", GF_WIDE_NONE, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfTable) table = gf_test_read_text (cases[i].csv);
      g_auto (GfWideTable) wide = gf_wide_table_recognise (table);

      g_assert_cmpint (wide.kind, ==, cases[i].kind);
      g_assert_cmpuint (wide.columns->len, ==, cases[i].n_columns);
    }
}

static void
test_words (void)
{
  const char *const words[] = { "not known", "-9.5", "", "#", "it's", "a\nb", NULL };
  g_autofree char *text = gf_step_join (words);
  g_autofree char *nothing = gf_step_join (words + G_N_ELEMENTS (words) - 1);
  g_auto (GStrv) again = gf_step_split (text, NULL);

  g_assert_cmpstrv (again, words);
  g_assert_cmpstr (nothing, ==, "");
}

static void
test_sharing (void)
{
  g_autoptr (GfTable) table = gf_test_read_text (CLINIC);
  g_autoptr (GfTable) edited = gf_step_apply ("set dose 1 9", table, NULL, NULL);

  g_assert_true (gf_table_lookup (edited, "arm") == gf_table_lookup (table, "arm"));
  assert_column (table, "dose", "| 4 1 2 . 3");
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "rename dose arm", "already a column called “arm”" },
    { "rename dose ''", "needs a name" },
    { "rename does x", "dose" },
    { "compute arm 'dose + 1'", "already" },
    { "compute x 'dosage + 1'", "dosage" },
    { "merge arm low none", "no level called “none”" },
    { "merge dose 1 2", "no level" },
    { "rename-level arm low mid", "Merge" },
    { "set dose 6 1", "no row 6" },
    { "set dose 0 1", "no row 0" },
    { "set dose 1 many", "“many” is not one" },
    { "set dose 1 inf", "is not one" },
    { "set dose 1 0x10", "is not one" },
    { "set day 1 2024-02-30", "holds dates" },
    { "compute x 'ifelse(arm, \"a\", \"b\")'", "not a condition" },
    { "cut x arm at 1", "does not hold numbers" },
    { "cut x dose at 1 two", "“two” is not a number" },
    { "cut x dose quantiles 1", "from 2 to" },
    { "stack g v arm dose", "types differ" },
    { "stack g v dose dose", "named twice" },
    { "stack g g dose", "different names" },
    { "stack g arm dose", "already a column called “arm”" },
    { "rename dose", "not an edit" },
    { "shuffle dose", "not an edit" },
    { "rename 'dose", "not an edit" },
    { "", "not an edit" },
  };
  g_autoptr (GfTable) table = gf_test_read_text (CLINIC);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gf_step_apply (cases[i][0], table, NULL, &error));
      if (strstr (error->message, cases[i][1]) == NULL)
        g_error ("%s: %s", cases[i][0], error->message);
    }
}

static void
test_findings_follow (void)
{
  g_autoptr (GfTable) table = EDIT ("g,y\nAA,1\nAa,2\nAA,3\nAa,4\nbb,5\n", "rename g 'geno type'");
  const GfFinding *finding = gf_findings_find (gf_table_get_findings (table), "similar-levels");
  g_autoptr (GfTable) mended = gf_step_apply (finding->fix, table, NULL, NULL);

  g_assert_cmpstr (finding->columns->pdata[0], ==, "geno type");
  g_assert_nonnull (strstr (finding->text, "“geno type”"));
  g_assert_cmpuint (gf_column_get_n_levels (gf_table_lookup (mended, "geno type")), ==, 2);
  g_assert_null (gf_findings_find (gf_table_get_findings (mended), "similar-levels"));
}

/* Any names and any order are reached, swaps and chains of names included. */
static void
test_plans (void)
{
  static const char *const pool[] = { "a", "b", "c", "d", "e", "a*", "it's", "#x y" };
  const char *csv = "g\na\nb\nc\nd\ne\n";
  g_autoptr (GfTable) table = gf_test_read_text (csv);
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  for (int round = 0; round < 200; round++)
    {
      g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
      g_autoptr (GfTable) edited = NULL;
      g_auto (GStrv) steps = NULL;
      const GfColumn *column;
      const char *names[5];
      guint order[5] = { 0 };

      for (guint i = 0; i < 5; i++)
        {
          guint other = (guint) g_rand_int_range (rand, 0, (int) i + 1);

          names[i] = pool[g_rand_int_range (rand, 0, G_N_ELEMENTS (pool))];
          order[i] = order[other];
          order[other] = i;
        }
      steps = gf_step_plan_levels (gf_table_get_column (table, 0), names, order);
      edited = edit (csv, (const char *const *) steps);
      column = gf_table_get_column (edited, 0);

      for (guint i = 0; i < 5; i++)
        {
          g_assert_cmpstr (gf_column_get_level (column, (guint) gf_column_get_codes (column)[i]),
                           ==, names[i]);
          if (!g_ptr_array_find (wanted, names[order[i]], NULL))
            g_ptr_array_add (wanted, (char *) names[order[i]]);
        }
      g_assert_cmpuint (gf_column_get_n_levels (column), ==, wanted->len);
      for (guint code = 0; code < wanted->len; code++)
        g_assert_cmpstr (gf_column_get_level (column, code), ==, wanted->pdata[code]);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/steps/columns", test_columns);
  g_test_add_func ("/steps/levels", test_levels);
  g_test_add_func ("/steps/cells", test_cells);
  g_test_add_func ("/steps/computed-labels", test_computed_labels);
  g_test_add_func ("/steps/labels", test_labels);
  g_test_add_func ("/steps/cut", test_cut);
  g_test_add_func ("/steps/stack", test_stack);
  g_test_add_func ("/steps/wide-tables", test_wide_tables);
  g_test_add_func ("/steps/words", test_words);
  g_test_add_func ("/steps/sharing", test_sharing);
  g_test_add_func ("/steps/refusals", test_refusals);
  g_test_add_func ("/steps/findings-follow", test_findings_follow);
  g_test_add_func ("/steps/plans", test_plans);
  return g_test_run ();
}
