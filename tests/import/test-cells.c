/* Numbers, dates, missing marks and labels. */
#include "gf-import-check.h"

#include <math.h>

#define FORMAT "number-format"
#define UNREADABLE "unreadable-cells"

static const GfImportCase numbers[] = {
  { "plain", "x\n+1\n-.5\n2.\n1e3\n-0\n0.10\n", "x=1,-0.5,2,1000,0,0.1" },
  { "decimal-commas", "x;y\n1,234;0,5\n5,678;2\n", "x=1.234,5.678 y=0.5,2", FORMAT },
  { "quoted-decimal-commas", "x,y\n\"1,5\",1\n\"2,25\",2\n", "x=1.5,2.25 y=1,2", FORMAT },
  { "thousands-commas", "x,y\n\"1,234\",1\n987,2\n", "x=1234,987 y=1,2", FORMAT },
  { "thousands-points", "x;y\n1.234;1\n1.234.567,5;2\n", "x=1234,1234567.5 y=1,2",
    FORMAT " " FORMAT },
  { "thousands-spaces", "x,y\n1 234.5,1\n1\u202f234\u00a0567,2\n1'000,3\n",
    "x=1234.5,1234567,1000 y=1,2,3" },
  { "indian-groups", "x\ty\n12,34,567\t1\n5\t2\n", "x=1234567,5 y=1,2" },
  { "either-mark", "x;y\n1.234;1\n987;2\n", "x?=~,987 y=1,2", "ambiguous-numbers" },
  { "three-decimals", "x\ty\n1.234\t1\n5.678\t2\n", "x=1.234,5.678 y=1,2", FORMAT },
  { "three-decimals-or-thousands", "x\n1.234\n987\n", "x?=~,987", "ambiguous-numbers" },
  { "either-mark-chosen", "x;y\n1.234;1\n987;2\n", "x=1234,987 y=1,2", FORMAT, "option decimal ," },
  { "either-mark-for-a-column", "x;y\n1.234;1\n987;2\n", "x=1.234,987 y=1,2", NULL,
    "decimal x point" },
  { "both-marks", "x;y\n1.5;1\n2.5;2\n3,5;3\n", "x=1.5,2.5,3.5 y=1,2,3", FORMAT },
  { "percent", "x\n42%\n7.5 %\n", "x=42,7.5", FORMAT },
  { "some-percent", "x\n42%\n0.5\n", "x=42,0.5", FORMAT " " FORMAT },
  { "currency", "x\ty\n$1,200.50\t3 €\n-$5\t4 €\n($7)\t5 €\n", "x=1200.5,-5,-7 y=3,4,5" },
  { "two-currencies", "x\n$5\n£6\n", "x=5,6", FORMAT },
  { "minus-signs", "x\n−1.5\n–2\n3.25-\n1e−2\n", "x=-1.5,-2,-3.25,0.01" },
  { "full-width", "x\n１２．５\n3\n", "x=12.5,3" },
  { "leading-zeros", "x\n7\n07\n=\"007\"\n", "x:7,07,007", FORMAT },
  { "leading-zeros-as-numbers", "x\n7\n07\n", "x=7,7", NULL, "type x number" },
  { "padded-measurements", "x\n07\n08.5\n", "x=7,8.5" },
  { "huge-identifiers", "x\n9007199254740993\n9007199254740992\n",
    "x:9007199254740993,9007199254740992", FORMAT },
  { "as-categories", "x\n1.50\n1e1\n", "x:1.50,1e1", NULL, "type x category" },
  { "missing-marks", "x,y\n1,1\n,2\nNA,3\nN/A,4\nNaN,5\nnull,6\n.,7\n#DIV/0!,8\nNone,9\n",
    "x=1,~,~,~,~,~,~,~,~ y=1,2,3,4,5,6,7,8,9", UNREADABLE },
  { "none-is-a-level", "g,y\nNone,1\nNa,2\nNA,3\n-,4\n", "g:None,Na,~,- y=1,2,3,4" },
  { "a-slip", "x\n1\n2\n12o\n4\nInf\n5\n6\n7\n", "x=1,2,~,4,~,5,6,7", UNREADABLE },
  { "many-words", "x\n1\n2\n3\n3a\n3b\n", "x:1,2,3,3a,3b", "mixed-cells" },
  { "censored", "x\n1\n<0.5\n>100\n5+\n", "x?=1,~,~,~", "censored-cells" },
  { "censored-limit", "x\n1\n<0.5\n>100\n", "x=1,0.5,100", "censored-cells", "censored x limit" },
  { "censored-half", "x\n1\n≤ 0.5\n>100\n", "x=1,0.25,100", "censored-cells", "censored x half" },
  { "censored-missing", "x\n1\n<0.5\n", "x=1,~", "censored-cells", "censored x missing" },
  { "censored-categories", "x\n1\n2\n3+\n", "x:1,2,3+", NULL, "censored x categories" },
  { "bands", "x\n<5\n5-10\n>10\n", "x:<5,5-10,>10" },
  { "likely-codes", "x,y\n1,5\n2,-99\n3,6\n9999,7\n", "x=1,2,3,9999 y=5,-99,6,7",
    "missing-code missing-code" },
  { "ordinary-99", "x\n40\n75\n99\n", "x=40,75,99" },
  { "declared-for-all", "x,g\n1,a\n9999,b\n2,ND\n", "x=1,~,2 g:a,b,~", NULL,
    "option missing 9999,ND" },
  { "declared-for-one", "x,y\n1,9\n9.0,2\n8,3\n", "x=1,~,~ y=9,2,3", NULL,
    "missing x 9\nmissing x 8" },
  { "bad-choice", "x\n1\n", "!limit, half", NULL, "censored x guess" },
  { NULL },
};

static const GfImportCase dates[] = {
  { "iso", "d\n2023-02-03\n2024/2/29\n", "d@2023-02-03,2024-02-29" },
  { "times", "d\n2023-02-03T10:15:30Z\n2023-02-03 01:00+02:00\n2023-02-03 12:30 AM\n",
    "d@2023-02-03 10:15:30,2023-02-02 23:00:00,2023-02-03 00:30:00" },
  { "day-first", "d\n03/02/2023\n13.02.2023\n", "d@2023-02-03,2023-02-13", "date-format" },
  { "month-first", "d\n3/2/2023\n2/13/2023\n", "d@2023-03-02,2023-02-13", "date-format" },
  { "month-names", "d;y\n3 Feb 2023;1\nFriday, March 3rd, 2023;2\n1. März 2020;3\n",
    "d@2023-02-03,2023-03-03,2020-03-01 y=1,2,3" },
  { "short-years", "d\n03-Feb-23\n04-Feb-85\n", "d@2023-02-03,1985-02-04", "date-format" },
  { "either-order", "d\n03/02/2023\n04/04/2023\n", "d?@~,2023-04-04", "ambiguous-dates" },
  { "either-order-chosen", "d\n03/02/2023\n", "d@2023-03-02", "date-format",
    "option date-order month-first" },
  { "both-orders", "d\n13/02/2023\n02/14/2023\n03/04/2023\n", "d?@2023-02-13,2023-02-14,~",
    "ambiguous-dates" },
  { "no-such-day", "d\n2023-02-28\n2023-02-30\n2023-03-01\n2023-03-02\n",
    "d@2023-02-28,~,2023-03-01,2023-03-02", UNREADABLE },
  { "digits-alone", "d\n20230203\n44960\n", "d@2023-02-03,~", UNREADABLE, "type d date" },
  { "versions", "d\n1.2.10\n1.3.11\n", "d:1.2.10,1.3.11" },
  { NULL },
};

static const GfImportCase labels[] = {
  { "trimmed", "g,y\na  b ,1\n\u00a0a b\u200b,2\n", "g:a b,a b y=1,2" },
  { "normalised", "g\ncafe\u0301\ncafé\n", "g:café,café" },
  { "case-merged", "g\nwhite\nWhite\nWHITE\nWhite\n", "g:White,White,White,White",
    "merged-levels" },
  { "case-kept", "g\nwhite\nWhite\n", "g:white,White", "similar-levels", "keep-case g" },
  { "yes-and-no", "g,h\nno,y\nNO,Y\nyes,n\n", "g:no,no,yes h:y,y,n",
    "merged-levels merged-levels" },
  { "short-labels", "g\nAA\nAa\naa\n", "g:AA,Aa,aa", "similar-levels" },
  { "mixed-spelling", "g\nAABB\nAaBb\naabb\n", "g:AABB,AaBb,aabb", "similar-levels" },
  { "full-stop", "g\nother\nother.\n", "g:other,other.", "similar-levels" },
  { "full-width", "g\nABC\nＡＢＣ\n", "g:ABC,ＡＢＣ", "similar-levels" },
  { NULL },
};

static void
assert_levels (const char *csv, const char *expected)
{
  g_autoptr (GfTable) table = gf_test_read_text (csv);
  const GfColumn *column = gf_table_get_column (table, 0);
  g_autoptr (GString) levels = g_string_new (NULL);

  for (guint i = 0; i < gf_column_get_n_levels (column); i++)
    g_string_append_printf (levels, "%s ", gf_column_get_level (column, i));
  g_assert_cmpstr (levels->str, ==, expected);
}

static void
test_level_order (void)
{
  assert_levels ("g\nbeta\nZeta\nÄ\nAlpha\n", "Alpha beta Zeta Ä ");
  assert_levels ("g\n010\n9\n02\n", "02 9 010 ");
  assert_levels ("g\nlonger_name_b\nlonger_name_a\nl\n", "l longer_name_a longer_name_b ");
}

static GfTable *
read_with_tail (const char *usual, const char *tail, int n_tail)
{
  g_autoptr (GString) text = g_string_new ("x,y\n");

  for (int row = 0; row < 3000; row++)
    g_string_append_printf (text, "%s,%d.5\n", row < 3000 - n_tail ? usual : tail, row);
  return gf_test_read_text (text->str);
}

/* What settles each of these columns lies far below the rows that are looked at first. */
static void
test_whole_column (void)
{
  g_autoptr (GfTable) words = read_with_tail ("1.50", "high", 1000);
  g_autoptr (GfTable) zeros = read_with_tail ("12", "012", 1);
  g_autoptr (GfTable) late = read_with_tail ("", "2.5", 5);
  g_autoptr (GfTable) thousands = read_with_tail ("1.234", "1.234.567", 10);
  g_autoptr (GfTable) days = read_with_tail ("01/02/2023", "13/02/2023", 1);

  g_assert_cmpstr (gf_column_get_level (gf_table_get_column (words, 0), 0), ==, "1.50");
  g_assert_cmpuint (gf_column_get_n_levels (gf_table_get_column (zeros, 0)), ==, 2);
  g_assert_cmpfloat (gf_column_get_numbers (gf_table_get_column (late, 0))[2999], ==, 2.5);
  g_assert_cmpfloat (gf_column_get_numbers (gf_table_get_column (thousands, 0))[0], ==, 1234);
  /* R: as.numeric(as.Date("2023-02-01")) */
  g_assert_cmpfloat (gf_column_get_numbers (gf_table_get_column (days, 0))[0], ==, 19389);
}

/* Every button leads to a table that no longer asks. */
static void
test_fixes (void)
{
  static const char text[] = "x y,d\n1,03/02/2023\n<5,04/02/2023\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, sizeof text - 1);
  g_autoptr (GfTable) table = gf_test_read_text (text);
  guint n_fixes = 0;

  for (guint i = 0; i < gf_table_get_findings (table)->len; i++)
    {
      const GfFinding *finding = gf_table_get_findings (table)->pdata[i];
      g_autoptr (GPtrArray) fixes = gf_import_list_fixes (finding);

      for (guint j = 0; j < fixes->len; j++, n_fixes++)
        {
          const GfImportFix *fix = fixes->pdata[j];
          g_autoptr (GfTable) fixed = gf_import_check_read (bytes, fix->step, NULL);

          g_assert_true (gf_import_is_choice (fix->step));
          g_assert_true (
              gf_column_check_usable (gf_table_lookup (fixed, finding->columns->pdata[0]), NULL));
        }
    }
  g_assert_cmpuint (n_fixes, ==, 6);
}

static void
test_typed_cell (void)
{
  g_assert_cmpfloat (gf_import_parse_cell (" −2,5 ", GF_COLUMN_NUMBER), ==, -2.5);
  g_assert_cmpfloat (gf_import_parse_cell ("2 Jan 1970", GF_COLUMN_DATE), ==, 1);
  g_assert_true (isnan (gf_import_parse_cell ("03/02/2023", GF_COLUMN_DATE)));
  g_assert_true (isnan (gf_import_parse_cell ("<5", GF_COLUMN_NUMBER)));
}

void
add_cell_tests (void)
{
  gf_import_check_add ("/import/numbers", numbers, NULL);
  gf_import_check_add ("/import/dates", dates, NULL);
  gf_import_check_add ("/import/labels", labels, NULL);
  g_test_add_func ("/import/labels/order", test_level_order);
  g_test_add_func ("/import/whole-column", test_whole_column);
  g_test_add_func ("/import/fixes", test_fixes);
  g_test_add_func ("/import/typed-cell", test_typed_cell);
}
