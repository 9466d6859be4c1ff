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
  { "labels-among-numbers",
    "x\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14\n15\n16\n17\n18\n19\n20\n21\n22\n23\n24\n25\n"
    "26a\n26a\n26b\n26b\n",
    "x:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26a,26a,26b,26b",
    "mixed-cells" },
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

#define TIMES "time-unit"
#define UNITS "mixed-units"

static const GfImportCase notations[] = {
  { "unit", "x\n52.5 kg\n60kg\n71 Kg\n", "x=52.5,60,71", FORMAT },
  { "unit-and-plural", "x\n1 visit\n2 visits\n7 visits\n", "x=1,2,7", FORMAT },
  { "unit-and-limit", "x\n1.5 mg/L\n<0.5 mg/L\n3 mg/L\n", "x?=1.5,~,3", "censored-cells " FORMAT },
  { "doses", "x\n5 mg\n10 mg\n5 mg\n10 mg\n", "x:5 mg,10 mg,5 mg,10 mg" },
  { "doses-as-numbers", "x\n5 mg\n10 mg\n5 mg\n10 mg\n", "x=5,10,5,10", FORMAT, "type x number" },
  { "mixed-units", "x\n2 kg\n3 kg\n500 g\n", "x?=2,3,~", UNITS " " FORMAT },
  { "mixed-units-converted", "x\n2 kg\n3 kg\n500 g\n1 lb\n", "x=2,3,0.5,0.45359237",
    UNITS " " FORMAT, "units x convert" },
  { "temperatures-converted", "x\n20 °C\n21 °C\n212 °F\n", "x=20,21,100", UNITS " " FORMAT,
    "units x convert" },
  { "unlike-units", "x\n2 kg\n3 kg\n5 cm\n", "x=2,3,~", UNITS " " FORMAT, "units x convert" },
  { "a-lone-unit", "x\n60\n70\n150 lb\n80\n", "x=60,70,~,80", UNREADABLE },
  { "millions", "x\n$1.01M\n$950K\n$2bn\n$7\n", "x=1010000,950000,2000000000,7", FORMAT },
  { "molar", "x\n0.1 M\n0.5 M\n1 M\n", "x=0.1,0.5,1", FORMAT },
  { "footnotes", "x\n5415[1]\n29*\n86†\n70²\n3.5 (p)\n6.7 ± 0.2\n", "x=5415,29,86,70,3.5,6.7",
    FORMAT },
  { "flags", "g\tx\na\t1.5 p\nb\t2.5 bd\nc\t: c\nd\t3.5 \ne\t: \nf\t4.5E\n",
    "g:a,b,c,d,e,f x=1.5,2.5,~,3.5,~,4.5", FORMAT " " UNREADABLE },
  { "seats", "x\n12A\n12B\n14C\n", "x:12A,12B,14C" },
  { "months-and-years", "x\n1/86\n2/86\n1/87\n", "x:1/86,2/86,1/87" },
  { "ordinals", "x\n1st\n2nd\n3rd\n", "x:1st,2nd,3rd" },
  { "accounting-zero", "x\n$5\n $ -   \n($4)\n", "x=5,0,-4", FORMAT },
  { "marks", "g,x\na,**\nb,1.5\nc,***\nd,(X)\ne,2\n", "g:a,b,c,d,e x=~,1.5,~,~,2", UNREADABLE },
  { "grades", "x\n0\n+\n++\n+++\n", "x:0,+,++,+++" },
  { "or-less", "g,x\na,\"2,500-\"\nb,\"250,000+\"\nc,41613\n", "g:a,b,c x=2500,250000,41613",
    "censored-cells", "censored x limit" },
  { "or-earlier", "x\n1971\n1939-\n1950\n", "x?=1971,~,1950", "censored-cells" },
  { "ledger", "g,x\na,12.50-\nb,30.00\n", "g:a,b x=-12.5,30" },
  { "padded-file", "t,x,y\n005,0411,020.1\n010,0410,-01.5\n", "t=5,10 x=411,410 y=20.1,-1.5" },
  { "postcodes", "zip,y\n01234,5.5\n20001,12.5\n", "zip:01234,20001 y=5.5,12.5", FORMAT },
  { "repeated-digit", "x\n50972\n-666666666\n86976\n", "x=50972,-666666666,86976", "missing-code" },
  { "ordinary-1111", "x\n700\n1000\n1111\n", "x=700,1000,1111" },
  { "hours", "x\n0:30:00\n26:15:00\n-1:00:00\n", "x=0.5,26.25,-1", TIMES },
  { "clock", "x\n12:30 AM\n12:30 PM\n9:15 p.m.\n", "x=0.5,12.5,21.25", TIMES },
  { "pairs", "x\n1:30\n45:15\n", "x=1.5,45.25", TIMES },
  { "pairs-chosen", "x\n1:30\n", "x=90", TIMES, "time-pairs x minutes\ntime-unit x seconds" },
  { "laps", "x\n1:02.5\n58.25\n", "x=62.5,58.25", TIMES },
  { "race", "x\n59:30\n1:02:15\n", "x=59.5,62.25", TIMES },
  { "periods", "x\nPT1H30M\nP1DT6H\n2h 15m\n45m\n1 days 03:00:00\n", "x=1.5,30,2.25,0.75,27",
    TIMES },
  { "time-unit-chosen", "x\n4:00:00\n0:01:30\n", "x=240,1.5", TIMES, "time-unit x minutes" },
  { "code-among-times", "x\n9:30\n10:00\n-99\n11:00\n", "x=9.5,10,~,11", UNREADABLE " " TIMES },
  { "titres", "x\n1:10\n1:20\n1:40\n", "x:1:10,1:20,1:40" },
  { "north-america", "g\nEU\nNA\nAS\n", "g:EU,NA,AS", "na-label" },
  { "bare-among-quoted", "g\n\"EU\"\nNA\n\"AS\"\n", "g:EU,~,AS" },
  { "genotypes", "g\nAG\nNA\nGG\n", "g:AG,~,GG" },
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
  { "number-among-dates", "d\n2023-02-03\n2019\n2023-02-04\n2023-02-05\n",
    "d@2023-02-03,~,2023-02-04,2023-02-05", UNREADABLE },
  { "codes-among-dates", "d\n2023-02-03\n-99\n-99\n-99\n2023-02-05\n",
    "d@2023-02-03,~,~,~,2023-02-05", UNREADABLE },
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

static void
test_order_by_meaning (void)
{
  static const char *const lists[] = {
    "Placebo|0.25 mg|0.5 mg|5 mg|10 mg|1 g",
    "Under 18|18-24|25–34|65+|Prefer not to say",
    "None|Less than $5,000|$5,000-$9,999|$10,000 to $24,999|$100,000 or more",
    "$500-$900|$5k-$10k|$50-100k|$1M+",
    "bis 999 €|1.000 bis 1.999 €|2.000 bis 9.999 €|über 10.000 €",
    "3 days|2 weeks|1-2 months|1 year",
    "(-Inf,-5]|(-5,2]|(2,10]|(10, Inf]",
    "1 - Not at all|2|9|10 - Very much",
    "Never|Less than once a month|1-3 times a month|Once a week|Several times a week|Daily",
    "week 2|week 10|year 1",
    ("Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Agree|Strongly "
     "agree|Don't know"),
    "Not at all likely|Not very likely|Slightly likely|Very likely|Extremely likely",
    "Never|Rarely|Sometimes|Often|Very often|Almost always|Always",
    "none|mild|moderate|severe",
    "Too Little|About Right|Too Much",
    "Very poor|Poor|Fair|Good|Very good|Excellent",
    ("Stimme überhaupt nicht zu|Stimme nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher "
     "zu|Stimme zu|Stimme voll und ganz zu"),
    "nie|selten|manchmal|oft|immer",
    "niedrig|mittel|hoch|sehr hoch",
    ("Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de "
     "acuerdo"),
    "nunca|casi nunca|a veces|a menudo|siempre",
    "Control group|bajo|medio|alto",
    "Unchecked|Checked",
    "control|aspirin|heparin",
    "birth control|high|low",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      g_auto (GStrv) levels = g_strsplit (lists[i], "|", -1);
      g_autofree char *expected = g_strdelimit (g_strconcat (lists[i], " ", NULL), "|", ' ');
      g_autoptr (GString) text = g_string_new ("g\ty\n");

      for (guint n = g_strv_length (levels), row = 3 * n; row > 0; row--)
        g_string_append_printf (text, "%s\t1\n", levels[row % n]);
      assert_levels (text->str, expected);
    }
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
  g_assert_cmpuint (n_fixes, ==, 7);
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
  gf_import_check_add ("/import/notations", notations, NULL);
  g_test_add_func ("/import/labels/order-by-meaning", test_order_by_meaning);
  gf_import_check_add ("/import/dates", dates, NULL);
  gf_import_check_add ("/import/labels", labels, NULL);
  g_test_add_func ("/import/labels/order", test_level_order);
  g_test_add_func ("/import/whole-column", test_whole_column);
  g_test_add_func ("/import/fixes", test_fixes);
  g_test_add_func ("/import/typed-cell", test_typed_cell);
}
