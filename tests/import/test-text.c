/* Separators, quotes, and what stands above and below a table. */
#include "gf-import-check.h"

#define XY "x=1,3 y=2.5,4"
#define SKIPPED "skipped-lines"

static const GfImportCase dialects[] = {
  { "comma", "x,y\n1,2.5\n3,4\n", XY },
  { "no-last-line-end", "x,y\n1,2.5\n3,4", XY },
  { "semicolon", "x;y\n1;2.5\n3;4\n", XY },
  { "tab", "x\ty\n1\t2.5\n3\t4\n", XY },
  { "bar", "x|y\n1|2.5\n3|4\n", XY },
  { "spaces", "  x    y\n  1  2.5 \n  3\t 4\n", XY },
  { "spaces-and-quotes", "\"a b\" y\n\"c d\" 2\ne 3\n", "a b:c d,e y=2,3" },
  { "spaces-and-decimal-commas", "x y\n1,5 2,5\n3,5 4,5\n", "x=1.5,3.5 y=2.5,4.5",
    "number-format" },
  { "spaces-with-a-gap", "x y z\n1 2 3\n4 5\n6 7 8\n9 1 2\n", "!Line 3" },
  { "markdown", "| x | y |\n|---|---|\n| 1 | 2.5 |\n| 3 | 4 |\n", XY, SKIPPED },
  { "sep-line", "sep=:\nx:y\n1:2.5\n3:4\n", XY },
  { "chosen-separator", "x^y\n1^2.5\n3^4\n", XY, NULL, "option separator ^" },
  { "bad-separator", "x\n1\n", "!cannot separate", NULL, "option separator ab" },
  { "semicolons-within-cells", "x,t\n1,a;b\n3,c;d\n", "x=1,3 t:a;b,c;d" },
  { "crlf", "x,y\r\n1,2.5\r\n3,4\r\n", XY },
  { "cr", "x,y\r1,2.5\r3,4\r", XY },
  { "end-of-file-mark", "x,y\r\n1,2.5\r\n3,4\r\n\x1a", XY },
  { "byte-order-mark", "\xef\xbb\xbf\"x\",y\n1,2.5\n3,4\n", XY },
  { "quoted", "\"x\",\"y\"\n\"1\",\"2.5\"\n\"3\",\"4\"\n", XY },
  { "quoted-line-breaks", "t,x\n\"a\r\nb\",1\n\"c, \"\"d\"\"\",2\n", "t:a\nb,c, \"d\" x=1,2" },
  { "inch-marks", "t,x\n5\" pipe,1\n7\" pipe,2\n", "t:5\" pipe,7\" pipe x=1,2" },
  { "quoted-word-first", "t,x\n\"Big\" Jim,1\nAl,2\n", "t:\"Big\" Jim,Al x=1,2" },
  { "padding",
    " x , y \n 1 ,\xc2\xa0"
    "2.5\n3 , \"4\" \n",
    XY },
  { "trailing-separator", "x,y,\n1,2.5,\n3,4,\n", XY },
  { "trailing-separator-in-rows", "x,y\n1,2.5,\n3,4,\n", XY },
  { "trailing-separator-in-header", "x,y,\n1,2.5\n3,4\n", XY },
  { "empty-rows", "\nx,y\n\n1,2.5\n,\n \n3,4\n,,,\n\n", XY },
  { "one-column", "x\n1\n2\n", "x=1,2" },
  { "one-column-of-decimal-commas", "x\n1,5\n2,5\n3,25\n", "x=1.5,2.5,3.25", "number-format" },
  { "one-column-of-phrases", "site\nPlot 1\nPlot 2\nPlot 3\n", "site:Plot 1,Plot 2,Plot 3" },
  { "too-many-fields", "x,y\n1,2\n\n3,4,5\n6,7\n", "!Line 4" },
  { "unquoted-decimal-commas", "x,y\n1,5,2,5\n3,5,4,5\n", "!Line 2" },
  { "too-few-fields", "x,y,z\n1,2,3\n4,5\n6,7,8\n", "x=1,4,6 y=2,5,7 z=3,~,8", "short-rows" },
  { "unclosed-quote", "t,x\na,1\n\"b,2\nc,3\n", "!Line 3" },
  { "unclosed-before-a-quoted-cell", "t,x\r\n\"a,1\r\n\"b\",2\r\n", "!Line 2" },
  { "ditto-marks", "x,t,y\n1,a,2\n3,\",4\n5,\",6\n", "x=1,3 t:a,,4\n5, y=2,6", "swallowed-rows" },
  { "not-utf-8", "x,t\n1,caf\xe9\n", "!UTF-8" },
  { "named-encoding", "x,t\n1,caf\xe9\n", "x=1 t:café", NULL, "option encoding WINDOWS-1252" },
  { "unknown-encoding", "x\n1\n", "!no encoding called", NULL, "option encoding nonsense" },
  { "empty", "", "!is empty" },
  { "blank", " \n,,\n", "!is empty" },
  { "header-only", "x,y\n", "!no rows" },
  { "noise", "\1\2\3\4\5\6\7\16\17\20\21\22\23\24\25\26\27\xf0", "!binary" },
  { "binary", "%PDF-1.7\n", "!binary" },
  { NULL },
};

static const GfImportCase layouts[] = {
  { "titles", "Kiln log\nBatch 17\n\nx,y\n1,2.5\n3,4\n", XY, SKIPPED },
  { "title-above-whole-numbers", "Cars\nx,y\n4,2\n4,10\n7,4\n", "x=4,4,7 y=2,10,4", SKIPPED },
  { "padded-title", "Kiln log,\n,\nx,y\n1,2.5\n3,4\n", XY, SKIPPED },
  { "title-with-a-comma", "Kiln log, north site\n\nx,y\n1,2.5\n3,4\n", XY, SKIPPED },
  { "title-with-a-comma-and-no-gap", "Acme, Inc.\nx,y\n1,2.5\n3,4\n", XY, SKIPPED },
  { "export-lines", "Exported,2024-01-31\nOperator:,Ann\nx,y\n1,2.5\n3,4\n", XY, SKIPPED },
  { "settings-above-labels", "Rate,10\nGain,2\n\ng,y\na,1\nb,2\nc,3\n", "g:a,b,c y=1,2,3",
    SKIPPED },
  { "comments", "# made by, a logger\nx,y\n1,2.5\n# pause\n3,4\n", XY, SKIPPED " " SKIPPED },
  { "name-with-a-hash", "#,y\n1,2.5\n3,4\n", "#=1,3 y=2.5,4" },
  { "banner", ",Before,,After\nid,a,b,c\n1,2,3,4\n5,6,7,8\n", "id=1,5 a=2,6 b=3,7 c=4,8", SKIPPED },
  { "chosen-skip", "a,b\nx,y\n1,2.5\n3,4\n", XY, NULL, "option skip 1" },
  { "units", "x,y\ncm,kg\n1,2.5\n3,4\n", XY, SKIPPED },
  { "dashes-for-units", "x,y\n-,-\n1,2.5\n3,4\n", XY, SKIPPED },
  { "slip-in-the-first-row", "g,y\na,l.5\na,2.5\nb,3\nb,4\n", "g:a,a,b,b y=~,2.5,3,4",
    "unreadable-cells" },
  { "repeated-header", "x,y\n1,2.5\nx,y\n3,4\n", XY, SKIPPED },
  { "totals", "g,y\na,1\nb,2\nTotal,3\n", "g:a,b y=1,2", SKIPPED },
  { "totals-kept", "g,y\na,1\nb,2\nTotal,3\n", "g:a,b,Total y=1,2,3", NULL,
    "option keep-rows true" },
  { "totals-among-numbers", "x,y\n1,2.5\n3,4\nSum:,6.5\nMean,3.25\n", XY, SKIPPED },
  { "unlabelled-totals", "g,y\na,1\nb,2\nc,4\n,7\n", "g:a,b,c y=1,2,4", SKIPPED },
  { "total-as-a-level", "g,y\nTotal,5\nPartial,2\nTotal,3\n", "g:Total,Partial,Total y=5,2,3" },
  { "total-as-a-name", "g,y\nShell,5\nBP,2\nTotal,3\n", "g:Shell,BP,Total y=5,2,3" },
  { "subtotals", "g,y\na,1\na,2\na Total,3\nb,4\nb,5\nb Total,9\nGrand Total,12\n",
    "g:a,a,b,b y=1,2,4,5", SKIPPED " " SKIPPED },
  { "footnote", "x,y\n1,2.5\n3,4\n\nSource: survey\n", XY, SKIPPED },
  { "last-subject-is-blank", "g,y\nAl,1\nBo,2\nZoe,\n", "g:Al,Bo,Zoe y=1,2,~" },
  { "no-header", "1,2.5\n3,4\n", "V1=1,3 V2=2.5,4", "no-header" },
  { "no-header-with-labels", "a,1,2\nb,3,4\n", "V1:a,b V2=1,3 V3=2,4", "no-header" },
  { "no-header-sparse-start", "1,,\n3,4,5\n6,7,8\n", "V1=1,3,6 V2=~,4,7 V3=~,5,8", "no-header" },
  { "chosen-header", "1,2\n3,4\n", "1=3 2=4", NULL, "option header yes" },
  { "years-as-names", "land,2019,2020\nA,5,6\nB,7,8\n", "land:A,B 2019=5,7 2020=6,8" },
  { "words-alone", "sex,smokes\nm,no\nf,no\n", "sex:m,f smokes:no,no" },
  { "header-one-short", "x,y\na,1,2.5\nb,3,4\n", "V1:a,b " XY, "row-names renamed-columns" },
  { "header-one-short-unclear", "x,y\n1,2,5\n1,3,5\n", "!Line 2" },
  { "odd-names", "a,a,,a_2,\"km\n/h\"\n1,2,3,4,5\n", "a=1 a_3=2 V3=3 a_2=4 km /h=5",
    "renamed-columns renamed-columns" },
  { NULL },
};

#define NAMES "renamed-columns"

static const GfImportCase headers[] = {
  { "station-line",
    "TOA5,Ridge,CR300,4711,Std.9,CPU:a.CR300,815,Hourly\nx,y\nV,Deg C\nAvg,Smp\n1,2.5\n3,4\n", XY,
    SKIPPED " " SKIPPED " " SKIPPED },
  { "station-line-as-wide", "Ridge,CR300,4711\ng,x,y\na,1,2.5\nb,3,4\n", "g:a,b " XY, SKIPPED },
  { "scattered-notes", "see,,also,this\n,and,,\ng,h,x,y\na,c,1,2.5\nb,d,3,4\n", "g:a,b h:c,d " XY,
    SKIPPED },
  { "means-above", "Mean:,2,3.25\nSD:,1.4,1.1\ng,x,y\na,1,2.5\nb,3,4\n", "g:a,b " XY, SKIPPED },
  { "serial-numbers-above", ",7001,7002\n\ng,x,y\na,1,2.5\nb,3,4\n", "g:a,b " XY, SKIPPED },
  { "station-table-above", "Site,Lat,Lon,Height\nRidge,52.1,4.3,12\n\nx,y\n1,2.5\n3,4\n", XY,
    SKIPPED },
  { "response-row", "id,q,r\n,Response,Response\n1,a,c\n2,b,c\n3,a,d\n4,b,d\n",
    "id=1,2,3,4 q:a,b,a,b r:c,c,d,d", SKIPPED },
  { "response-row-among-words", "q,r\nResponse,Response\na,c\nb,c\na,d\nb,d\n",
    "q:a,b,a,b r:c,c,d,d", SKIPPED },
  { "rare-first-answers", "q,r\ne,f\na,c\nb,c\na,d\nb,d\n", "q:e,a,b,a,b r:f,c,c,d,d" },
  { "items", "id,q,Rank,\n,Response,Bus,Car\n1,a,1,2\n2,a,2,1\n",
    "id=1,2 q:a,a Rank Bus=1,2 Rank Car=2,1", NAMES },
  { "items-named-as-answers", "id,Pets,\n,Cat,Dog\n1,Cat,\n2,Cat,Dog\n",
    "id=1,2 Pets Cat:Cat,Cat Pets Dog:~,Dog", NAMES },
  { "names-under-a-banner", ",Before,,After,\nid,a,b,a,b\n1,2,3,4,5\n",
    "id=1 Before a=2 Before b=3 After a=4 After b=5", NAMES },
  { "repeated-banner", "id,Left,Left\n,x,y\n1,2,3\n4,5,6\n", "id=1,4 Left x=2,5 Left y=3,6",
    NAMES },
  { "falling-years", "geo,2021,2020\nAT,5,6\nBE,7,8\n", "geo:AT,BE 2021=5,7 2020=6,8" },
  { "flagged-first-row", "g,y\na,1.5 p\nb,2.5\nc,3\n", "g:a,b,c y=1.5,2.5,3", "number-format" },
  { "second-table", "x,y\n1,2.5\n3,4\n\na,b\n5,6\n7,8\n", XY, SKIPPED },
  { "second-table-without-a-gap", "x,y\n1,2.5\n3,4\na,b,c\n5,6,7\n", XY, SKIPPED },
  { "second-table-chosen", "a,b,c\n5,6,7\n8,9,1\n\nBlanks\nx,y\n1,2.5\n3,4\n", XY, SKIPPED,
    "option sheet 2" },
  { "key-below", "x,y\n1,2.5\n3,4\n\ncode,meaning\nm,male\n", XY, SKIPPED },
  { "summary-table-above", ",x,y\nMean,2,3\nMin,1,2.5\nMax,3,4\n\ng,x,y\na,1,2.5\nb,3,4\n",
    "g:a,b " XY, SKIPPED },
  { "no-third-table", "x,y\n1,2.5\n3,4\n\na,b\n5,6\n", "!no table 3", NULL, "option sheet 3" },
  { "same-table-again", "x,y\ncm,kg\n1,2.5\n\nx,y\n3,4\n", XY, SKIPPED " " SKIPPED },
  { "words-after-a-gap", "g,y\na,1\nb,2\nc,3\n\nd,ill\nd,4\n", "g:a,b,c,d,d y=1,2,3,~,4",
    "unreadable-cells" },
  { NULL },
};

/* It lies far below the rows that are looked at first. */
static void
test_distant_table (void)
{
  static const char *const tails[] = { "\na,b\n1,2\n", "\r\na,b,c\r\n1,2,3\r\n" };

  for (gsize i = 0; i < G_N_ELEMENTS (tails); i++)
    {
      g_autoptr (GString) text = g_string_new ("x,y\n");
      g_autoptr (GBytes) bytes = NULL;
      g_autoptr (GfSource) source = NULL;
      g_autoptr (GfTable) table = NULL;
      g_auto (GfImportInfo) info = { NULL };

      for (int row = 0; row < 9000; row++)
        g_string_append (text, "1234.5,6789.5\n");
      g_string_append (text, tails[i]);
      bytes = g_bytes_new (text->str, text->len);
      source = gf_source_new_for_bytes ("two.csv", bytes);
      table = gf_import_read (source, NULL, &info, NULL, NULL);
      g_assert_cmpuint (gf_table_get_n_rows (table), ==, 9000);
      g_assert_cmpuint (gf_table_get_findings (table)->len, ==, 1);
      g_assert_cmpstrv (info.sheets, ((const char *[]){ "1", "2", NULL }));
    }
}

static void
test_first_rules (void)
{
  static const char text[] =
      "id,w,g\n,,Response\n1,5.5 kg,low\n2,6.5 kg,high\n3,7 kg,low\n4,8 kg,high\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, sizeof text - 1);
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("old.csv", bytes);
  g_autoptr (GfOptions) options = gf_options_with (NULL, GF_IMPORT_RULES, GF_IMPORT_FIRST_RULES);
  g_autoptr (GfTable) table = gf_import_read (source, options, NULL, NULL, NULL);
  g_autofree char *spelt = gf_test_spell_table (table);

  g_assert_cmpstr (spelt, ==,
                   "id=~,1,2,3,4 w:~,5.5 kg,6.5 kg,7 kg,8 kg g:Response,low,high,low,high");
  g_assert_cmpstr (gf_column_get_level (gf_table_get_column (table, 2), 0), ==, "high");
}

static void
test_utf16 (void)
{
  static const char text[] = "\xff\xfex\0\t\0y\0\n\0"
                             "1\0\t\0\xe9\0\n\0";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, sizeof text - 1);

  gf_import_check (bytes, &(GfImportCase){ .table = "!encoding" });
  gf_import_check (bytes,
                   &(GfImportCase){ .table = "x=1 y:é", .choices = "option encoding UTF-16" });
}

static void
test_preview (void)
{
  g_autoptr (GString) text = g_string_new ("Title\nx;y\n");
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GfSource) source = NULL;
  g_autoptr (GfTable) table = NULL;
  g_auto (GfImportInfo) info = { NULL };

  for (int row = 0; row < 50000; row++)
    g_string_append (text, "1234,5;6789,5\n");
  bytes = g_bytes_new (text->str, text->len);
  source = gf_source_new_for_bytes ("long.csv", bytes);
  table = gf_import_preview (source, NULL, &info, NULL, NULL);

  g_assert_cmpuint (gf_table_get_n_rows (table), >, 100);
  g_assert_cmpuint (gf_table_get_n_rows (table), <, 50000);
  g_assert_cmpstr (info.format->id, ==, "text");
  g_assert_cmpstr (gf_options_lookup (info.settings, "separator"), ==, "semicolon");
  g_assert_cmpstr (gf_options_lookup (info.settings, "decimal"), ==, "comma");
  g_assert_cmpstr (gf_options_lookup (info.settings, "skip"), ==, "1");
}

void
add_text_tests (void)
{
  gf_import_check_add ("/import/dialect", dialects, NULL);
  gf_import_check_add ("/import/layout", layouts, NULL);
  gf_import_check_add ("/import/header", headers, NULL);
  g_test_add_func ("/import/distant-table", test_distant_table);
  g_test_add_func ("/import/first-rules", test_first_rules);
  g_test_add_func ("/import/dialect/utf-16", test_utf16);
  g_test_add_func ("/import/preview", test_preview);
}
