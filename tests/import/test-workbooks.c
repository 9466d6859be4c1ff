#include "gf-import-check.h"

#include <gio/gio.h>

#define TEXT(reference, text) "<c r='" reference "' t='inlineStr'><is><t>" text "</t></is></c>"
#define XY "<row>" TEXT ("A1", "x") TEXT ("B1", "y") "</row>"
#define ROW(cells) "<t:table-row>" cells "</t:table-row>"
#define WORD(text) "<t:table-cell o:value-type='string'><x:p>" text "</x:p></t:table-cell>"
#define VALUE(reference, value) "<c r='" reference "'><v>" value "</v></c>"
#define STYLED(style, value) "<c s='" style "'><v>" value "</v></c>"
#define ROWS(count, cells) "<t:table-row t:number-rows-repeated='" count "'>" cells "</t:table-row>"
#define TIME(value)                                                                                \
  "<t:table-cell o:value-type='time' o:time-value='" value "'><x:p>1:00</x:p></t:table-cell>"
#define NUMBER(value, more) "<t:table-cell o:value-type='float' o:value='" value "' " more "/>"

static GBytes *
make_xlsx (const char *content, const char *properties)
{
  g_autofree char *sheet = g_strdup_printf ("<worksheet>%s</worksheet>", content);
  const char *strings = "<sst><si><t>plain</t></si><si><r><t>ri</t></r><r><t>ch_x0021_</t></"
                        "r><rPh><t>no</t></rPh></si></sst>";
  const char *styles = "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='d\\-mmm\\ hh:mm'/>"
                       "<numFmt numFmtId='165' formatCode='[Red]0.0 &quot;days&quot;'/>"
                       "<numFmt numFmtId='166' formatCode='[mm]'/></numFmts>"
                       "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/>"
                       "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/>"
                       "<xf numFmtId='20'/><xf numFmtId='166'/><xf numFmtId='55'/>"
                       "<xf numFmtId='81'/></cellXfs></styleSheet>";

  return gf_test_make_xlsx (sheet, strings, styles, properties);
}

static const GfImportCase xlsx_cases[] = {
  { "values",
    XY "<row><c><v>1.1000000000000001</v></c><c t='s'><v>1</v></c></row>"
       "<row><c s='3'><f>1+1</f><v>2</v></c><c t='s'><v>0</v></c></row>"
       "<row><c t='e'><v>#N/A</v></c><c t='b'><v>1</v></c></row>",
    "x=1.1,2,~ y:rich!,plain,TRUE", "unreadable-cells sheet" },
  { "dates",
    XY "<row><c s='1'><v>44960</v></c><c s='4'><v>0.5</v></c></row>"
       "<row><c s='2'><v>44960.25</v></c></row><row><c s='1'><v>59</v></c></row>",
    "x@2023-02-03,2023-02-03 06:00:00,1900-02-28 y=12,~,~", "sheet time-unit" },
  { "title-margin-and-totals",
    "<row r='1'>" TEXT ("B1", "Results") "</row><row r='3'>" TEXT ("B3", "g") TEXT (
        "D3", "y") "</row>"
                   "<row r='4'>" TEXT (
                       "B4", "a") "<c r='D4'><v>1</v></c></row>"
                                  "<row r='5'>" TEXT (
                                      "B5", "b") "<c r='D5'><v>2</v></c></row>"
                                                 "<row r='6'>" TEXT (
                                                     "B6", "Total") "<c r='D6'><v>3</v></c></row>",
    "g:a,b y=1,2", "sheet skipped-lines skipped-lines" },
  { "numbers-beside-decimal-commas",
    XY "<row><c><v>1.234</v></c></row><row>" TEXT ("A3", "2,5") "</row><row>" TEXT ("A4",
                                                                                    "3,5") "</row>",
    "x=1.234,2.5,3.5 y=~,~,~", "number-format sheet number-format" },
  { "merged",
    XY "<row>" TEXT ("A2", "a") "<c><v>1</v></c></row><row><c r='B3'><v>2</v></c></row>"
                                "<row><c r='B4'><v>3</v></c></row><mergeCell ref='A2:A3'/>",
    "x:a,a,~ y=1,2,3", "sheet merged-cells" },
  { "hidden-by-a-merge",
    XY "<row>" VALUE ("A2", "1") VALUE ("B2", "7") "</row>"
                                                   "<row>" VALUE ("A3", "8") VALUE (
                                                       "B3", "2") "</row><mergeCell ref='A2:A3'/>",
    "x=1,1 y=7,2", "sheet merged-cells" },
  { "hidden-by-a-merge-across",
    XY "<row>" VALUE ("A2", "1") VALUE ("B2", "7") "</row>"
                                                   "<row>" VALUE ("A3", "8") VALUE (
                                                       "B3", "2") "</row><mergeCell ref='A2:B2'/>",
    "x=1,8 y=~,2", "sheet" },
  { "merge-over-absent-rows",
    XY "<row>" VALUE ("A2", "1")
        VALUE ("B2", "7") "</row>"
                          "<row r='5'>" VALUE ("B5", "2") "</row><mergeCell ref='A2:A4'/>",
    "x=1,~ y=7,2", "sheet" },
  { "inline-and-value",
    XY "<row><c t='inlineStr'><v>1</v><is><t>1</t></is></c>"
       "<c t='inlineStr'><is><t>a_xD83D__xDE00_</t></is><v>a</v></c></row>",
    "x=1 y:a😀", "sheet" },
  { "any-error",
    XY "<row><c><v>1</v></c>" TEXT (
        "B2", "a") "</row>"
                   "<row><c><v>2</v></c><c t='e'><v>#GETTING_DATA</v></c></row>",
    "x=1,2 y:a,~", "sheet" },
  { "hidden-row", XY "<row hidden='1'><c><v>1</v></c><c><v>2</v></c></row>", "x=1 y=2",
    "hidden-rows sheet" },
  { "stored-times",
    XY "<row>" STYLED ("4", "44960.25") STYLED ("5", "1.5") "</row>"
                                                            "<row>" STYLED ("4", "44961.5")
                                                                STYLED ("5", "-0.25") "</row>",
    "x@2023-02-03 06:00:00,2023-02-04 12:00:00 y=36,-6", "sheet time-unit" },
  { "asian-formats",
    XY "<row>" STYLED ("6", "44960") STYLED ("6", "0.25") "</row>"
                                                          "<row>" STYLED ("7", "44961")
                                                              STYLED ("6", "0.75") "</row>",
    "x@2023-02-03,2023-02-04 y=6,18", "sheet time-unit" },
  { "before-1900-and-a-code",
    XY "<row>" STYLED ("1", "-363") STYLED (
        "1", "44960") "</row>"
                      "<row>" STYLED ("1", "44960") STYLED (
                          "1", "44961") "</row>"
                                        "<row>" STYLED ("1", "44961") STYLED (
                                            "1", "44962") "</row>"
                                                          "<row>" STYLED ("1", "44962") STYLED (
                                                              "1",
                                                              "44963") "</row>"
                                                                       "<row>" STYLED ("1", "44963")
                                                                           STYLED ("1",
                                                                                   "-99") "</row>",
    "x@1899-01-01,2023-02-03,2023-02-04,2023-02-05,2023-02-06 "
    "y@2023-02-03,2023-02-04,2023-02-05,2023-02-06,~",
    "unreadable-cells sheet" },
  { "far-cell",
    XY "<row>" VALUE ("A2", "1") VALUE ("B2", "2") "</row>"
                                                   "<row>" VALUE ("A3", "3") VALUE ("B3", "4")
                                                       VALUE ("XFD3", "5") "</row>",
    "x=1,3 y=2,4 V4=~,5", "sheet renamed-columns" },
  { "formula-without-result", XY "<row><c><v>1</v></c><c><f>A2</f><v/></c></row>", "x=1 y=~",
    "unreadable-cells sheet" },
  { "sheet-by-name", XY "<row><c><v>1</v></c></row>", "x=1 y=~", NULL, "option sheet r&d" },
  { "sheet-by-number", XY, "!no rows", NULL, "option sheet 1" },
  { "no-such-sheet", XY, "!“Notes” and “R&D”", NULL, "option sheet Data" },
  { "malformed", XY "<row>", "!damaged" },
  { "missing-string", XY "<row><c t='s'><v>7</v></c></row>", "!damaged" },
  { "too-wide", XY "<row><c r='ZZZZ2'><v>1</v></c></row>", "!columns" },
  { NULL },
};

static const GfImportCase ods_cases[] = {
  { "values",
    ROW (WORD ("x") WORD ("d") WORD ("t"))
        ROW ("<t:table-cell o:value-type='percentage' o:value='0.25'><x:p>25%</x:p></t:table-cell>"
             "<t:table-cell o:value-type='date' "
             "o:date-value='2023-02-03'><x:p>3/2/23</x:p></t:table-cell>"
             "<t:table-cell o:value-type='string'><o:annotation><x:p>no</x:p></o:annotation>"
             "<x:p>a<x:s/><x:span>b</x:span></x:p><x:p>c</x:p></t:table-cell>")
            ROW ("<t:table-cell o:value-type='float' o:value='0'><x:p>#DIV/0!</x:p></t:table-cell>"
                 "<t:table-cell/>" WORD ("e")),
    "x=0.25,~ d@2023-02-03,~ t:a b\nc,e", "unreadable-cells" },
  { "repeats",
    ROW (WORD ("x") WORD ("y") "<t:table-cell t:number-columns-repeated='1000000'/>") ROWS (
        "2", NUMBER ("7", "t:number-columns-repeated='2'")) ROWS ("900000000", "<t:table-cell/>"),
    "x=7,7 y=7,7" },
  { "stored-times", ROW (WORD ("t")) ROW (TIME ("PT25H30M00S")) ROW (TIME ("-P0Y0M1DT6H")),
    "t=25.5,-30", "time-unit" },
  { "drawings",
    ROW (WORD ("x") WORD ("g"))
        ROW (NUMBER ("1", "") "<t:table-cell><x:rect><x:p>no</x:p></x:rect>"
                              "<x:p>a<x:ellipse><x:p>no</x:p></x:ellipse>b</x:p></t:table-cell>")
            ROW ("<t:table-cell><x:g><x:line><x:p>no</x:p></x:line></x:g></t:table-cell>"),
    "x=1 g:ab" },
  { "any-error",
    ROW (WORD ("g")) ROW (WORD ("a")) ROW (WORD ("b"))
        ROW ("<t:table-cell o:value-type='string' x:value-type='error'><x:p>#ДЕЛ/0!</x:p>"
             "</t:table-cell>"),
    "g:a,b,~" },
  { "hidden",
    ROW (WORD ("x") WORD ("y")) ROW (NUMBER ("1", "t:number-columns-spanned='2'") NUMBER (
        "9", "")) "<t:table-row t:visibility='filter'>" NUMBER ("2", "")
        NUMBER ("3", "") "</t:table-row>",
    "x=1,2 y=~,3", "hidden-rows" },
  { "merged",
    ROW (WORD ("x") WORD ("y")) ROW (NUMBER ("1", "t:number-rows-spanned='2'") NUMBER ("2", ""))
        ROW ("<t:covered-table-cell/>" NUMBER ("3", "")),
    "x=1,1 y=2,3", "merged-cells" },
  { "too-many-rows",
    "<t:table-row t:number-rows-repeated='60000000'>" NUMBER ("1", "") "</t:table-row>",
    "!50 million rows" },
  { "unpacks-too-far",
    "<t:table-row t:number-rows-repeated='1000000'>" NUMBER (
        "1", "t:number-columns-repeated='9000'") "</t:table-row>",
    "!8 GiB" },
  { NULL },
};

static void
run_xlsx_case (gconstpointer data)
{
  g_autoptr (GBytes) bytes = make_xlsx (((const GfImportCase *) data)->text, "");

  gf_import_check (bytes, data);
}

static void
run_ods_case (gconstpointer data)
{
  g_autofree char *content = g_strdup_printf (
      "<o:document-content xmlns:o='urn:o' xmlns:t='urn:t' xmlns:x='urn:x'><o:spreadsheet>"
      "<t:table t:name='Data'>%s</t:table></o:spreadsheet></o:document-content>",
      ((const GfImportCase *) data)->text);
  g_autoptr (GBytes) bytes = gf_test_make_zip ((const char *[]){ "content.xml", content, NULL });

  gf_import_check (bytes, data);
}

static void
test_dates_from_1904 (void)
{
  g_autoptr (GBytes) bytes = make_xlsx (XY "<row>" STYLED ("1", "1") STYLED ("1", "-1") "</row>",
                                        "<workbookPr date1904='1'/>");

  gf_import_check (bytes,
                   &(GfImportCase){ .table = "x@1904-01-02 y@1903-12-31", .findings = "sheet" });
}

#define FORMULA(value) "<c><f>A1</f><v>" value "</v></c>"

static void
test_never_calculated (void)
{
  const char *cells =
      XY "<row>" FORMULA ("0") FORMULA ("0") "</row>"
                                             "<row>" FORMULA ("4") FORMULA ("0") "</row>";
  g_autoptr (GBytes) asking = make_xlsx (cells, "<calcPr fullCalcOnLoad='1'/>");
  g_autoptr (GBytes) calculated = make_xlsx (cells, "");

  gf_import_check (asking,
                   &(GfImportCase){ .table = "x=0,4 y=~,~", .findings = "unreadable-cells sheet" });
  gf_import_check (calculated, &(GfImportCase){ .table = "x=0,4 y=0,0", .findings = "sheet" });
}

#define N_ROWS 12

/* Whatever is merged, in whatever order, the table is that of the sheet with its merges undone. */
static void
test_random_merges (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (15);

  for (int round = 0; round < 40; round++)
    {
      g_autoptr (GString) merged = g_string_new (XY), undone = g_string_new (XY);
      g_autoptr (GString) ranges = g_string_new (NULL);
      int source[N_ROWS][3] = { { 0 } }; /* The row whose value a cell has; -1 for none. */
      g_autoptr (GBytes) first = NULL, second = NULL;
      g_autoptr (GfTable) table = NULL, expected = NULL;
      g_autofree char *spelt = NULL, *expected_spelt = NULL;

      for (int top = 2, bottom; top < N_ROWS; top = bottom + 1)
        {
          int left = g_rand_int_range (random, 1, 3), right = g_rand_int_range (random, left, 3);
          g_autofree char *range = NULL;

          bottom = g_rand_int_range (random, top, MIN (top + 3, N_ROWS));
          range = g_strdup_printf ("<mergeCell ref='%c%d:%c%d'/>", 'A' + left, top, 'A' + right,
                                   bottom);
          g_string_insert (ranges, g_rand_boolean (random) ? 0 : -1, range);
          for (int row = top; row <= bottom; row++)
            for (int column = 0; column < 3; column++)
              source[row][column] =
                  column == left ? top : (column > left && column <= right ? -1 : row);
        }

      for (int row = 2; row < N_ROWS; row++)
        {
          g_string_append (merged, "<row>");
          g_string_append (undone, "<row>");
          for (int column = 0; column < 3; column++)
            {
              g_string_append_printf (merged, "<c><v>%d.5</v></c>", row);
              if (source[row][column] > 0)
                g_string_append_printf (undone, "<c><v>%d.5</v></c>", source[row][column]);
              else
                g_string_append (undone, "<c/>");
            }
          g_string_append (merged, "</row>");
          g_string_append (undone, "</row>");
        }

      first = make_xlsx (g_string_append (merged, ranges->str)->str, "");
      second = make_xlsx (undone->str, "");
      spelt = gf_test_spell_table (table = gf_import_check_read (first, NULL, NULL));
      expected_spelt = gf_test_spell_table (expected = gf_import_check_read (second, NULL, NULL));
      g_assert_cmpstr (spelt, ==, expected_spelt);
    }
}

static void
test_first_rules (void)
{
  g_autoptr (GBytes) bytes =
      make_xlsx (XY "<row>" VALUE ("A2", "1") STYLED ("4", "0.5")
                     VALUE ("DA2", "3") "</row>"
                                        "<row>" VALUE ("A3", "8") "</row><mergeCell ref='A2:A3'/>",
                 "");
  g_autoptr (GfOptions) options = gf_options_with (NULL, GF_IMPORT_RULES, GF_IMPORT_FIRST_RULES);
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("file", bytes);
  g_autoptr (GfTable) table = gf_import_read (source, options, NULL, NULL, NULL);
  g_autofree char *spelt = gf_test_spell_table (table);

  g_assert_cmpstr (spelt, ==, "x=1,8 y:12:00:00,~ V105=3,~");
}

static void
test_parts_elsewhere (void)
{
  g_autoptr (GBytes) bytes = gf_test_make_zip ((const char *[]){
      "_rels/.rels", "<Relationship Id='a' Type='/officeDocument' Target='Data/main.xml'/>",
      "data/_rels/Main.xml.rels", "<Relationship Id='a' Type='/worksheet' Target='..\\a%20b.xml'/>",
      "data/Main.xml", "<workbook><sheet name='S' id='a'/></workbook>", "A B.XML",
      "<worksheet>" XY "<row><c><v>1</v></c><c><v>2</v></c></row></worksheet>", NULL });

  gf_import_check (bytes, &(GfImportCase){ .table = "x=1 y=2" });
}

/* Names alone, to the edge of the sheet, would cost 16,000 columns of 1,000 rows. */
static void
test_header_to_the_edge (void)
{
  g_autoptr (GString) cells = g_string_new ("<row>");
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GfTable) table = NULL;

  for (int column = 1; column <= 16000; column++)
    g_string_append_printf (cells, "<c t='str'><v>Column%d</v></c>", column);
  for (int row = 0; row < 1000; row++)
    g_string_append_printf (cells, "</row><row><c><v>%d</v></c><c><v>1</v></c>", row);
  bytes = make_xlsx (g_string_append (cells, "</row>")->str, "");
  table = gf_import_check_read (bytes, NULL, NULL);

  g_assert_cmpuint (gf_table_get_n_columns (table), ==, 2);
  g_assert_cmpuint (gf_table_get_n_rows (table), ==, 1000);
  g_assert_nonnull (gf_findings_find (gf_table_get_findings (table), "stray-cells"));
}

static void
test_password (void)
{
  g_autoptr (GBytes) bytes = gf_test_make_zip (
      (const char *[]){ "content.xml", "\x81\x07", "META-INF/manifest.xml",
                        "<manifest><file-entry><encryption-data/></file-entry></manifest>", NULL });

  gf_import_check (bytes, &(GfImportCase){ .table = "!password" });
}

static void
append_gzip (GByteArray *file, const char *text, guint n_zeros)
{
  g_autoptr (GZlibCompressor) packer = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autofree guint8 *packed = g_malloc0 (256 + n_zeros);
  gsize n_read, length;

  g_converter_convert (G_CONVERTER (packer), text, strlen (text), packed, 256,
                       G_CONVERTER_INPUT_AT_END, &n_read, &length, NULL);
  g_byte_array_append (file, packed, length + n_zeros);
}

static void
test_gzip_padding (void)
{
  GByteArray *file = g_byte_array_new ();
  g_autoptr (GBytes) bytes = NULL;

  append_gzip (file, "x\n1\n", 3);
  append_gzip (file, "2\n", 600000);
  bytes = g_byte_array_free_to_bytes (file);
  gf_import_check (bytes, &(GfImportCase){ .table = "x=1,2" });
}

static void
test_not_a_workbook (void)
{
  g_autoptr (GBytes) other = gf_test_make_zip ((const char *[]){ "data.csv", "x\n1\n", NULL });
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (other, 0, 40);
  g_autoptr (GBytes) entities = gf_test_make_zip (
      (const char *[]){ "content.xml", "<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>", NULL });

  gf_import_check (other, &(GfImportCase){ .table = "!unpack it" });
  gf_import_check (cut, &(GfImportCase){ .table = "!damaged" });
  gf_import_check (entities, &(GfImportCase){ .table = "!DOCTYPE" });
}

void
add_workbook_tests (void)
{
  gf_import_check_add ("/import/xlsx", xlsx_cases, run_xlsx_case);
  gf_import_check_add ("/import/ods", ods_cases, run_ods_case);
  g_test_add_func ("/import/xlsx/dates-from-1904", test_dates_from_1904);
  g_test_add_func ("/import/xlsx/never-calculated", test_never_calculated);
  g_test_add_func ("/import/xlsx/random-merges", test_random_merges);
  g_test_add_func ("/import/xlsx/first-rules", test_first_rules);
  g_test_add_func ("/import/xlsx/parts-elsewhere", test_parts_elsewhere);
  g_test_add_func ("/import/xlsx/header-to-the-edge", test_header_to_the_edge);
  g_test_add_func ("/import/ods/password", test_password);
  g_test_add_func ("/import/gzip-padding", test_gzip_padding);
  g_test_add_func ("/import/not-a-workbook", test_not_a_workbook);
}
