#include "gf-import-check.h"

#define TEXT(reference, text) "<c r='" reference "' t='inlineStr'><is><t>" text "</t></is></c>"
#define XY "<row>" TEXT ("A1", "x") TEXT ("B1", "y") "</row>"
#define ROW(cells) "<t:table-row>" cells "</t:table-row>"
#define WORD(text) "<t:table-cell o:value-type='string'><x:p>" text "</x:p></t:table-cell>"
#define NUMBER(value, more) "<t:table-cell o:value-type='float' o:value='" value "' " more "/>"

static GBytes *
make_xlsx (const char *content, const char *properties)
{
  g_autofree char *sheet = g_strdup_printf ("<worksheet>%s</worksheet>", content);
  const char *strings = "<sst><si><t>plain</t></si><si><r><t>ri</t></r><r><t>ch_x0021_</t></"
                        "r><rPh><t>no</t></rPh></si></sst>";
  const char *styles = "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='d\\-mmm\\ hh:mm'/>"
                       "<numFmt numFmtId='165' formatCode='[Red]0.0 &quot;days&quot;'/></numFmts>"
                       "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/>"
                       "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/><xf "
                       "numFmtId='20'/></cellXfs></styleSheet>";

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
    ROW (WORD ("x") WORD (
        "y") "<t:table-cell t:number-columns-repeated='1000000'/>") "<t:table-row "
                                                                    "t:number-rows-repeated='2'"
                                                                    ">" NUMBER ("7",
                                                                                "t:number-columns-"
                                                                                "repeated='2'") "</"
                                                                                                "t:"
                                                                                                "ta"
                                                                                                "bl"
                                                                                                "e-"
                                                                                                "ro"
                                                                                                "w>"
                                                                                                "<t"
                                                                                                ":t"
                                                                                                "ab"
                                                                                                "le"
                                                                                                "-r"
                                                                                                "ow"
                                                                                                " t"
                                                                                                ":n"
                                                                                                "um"
                                                                                                "be"
                                                                                                "r-"
                                                                                                "ro"
                                                                                                "ws"
                                                                                                "-r"
                                                                                                "ep"
                                                                                                "ea"
                                                                                                "te"
                                                                                                "d="
                                                                                                "'9"
                                                                                                "00"
                                                                                                "00"
                                                                                                "00"
                                                                                                "00"
                                                                                                "'>"
                                                                                                "<t"
                                                                                                ":t"
                                                                                                "ab"
                                                                                                "le"
                                                                                                "-c"
                                                                                                "el"
                                                                                                "l/"
                                                                                                "><"
                                                                                                "/t"
                                                                                                ":t"
                                                                                                "ab"
                                                                                                "le"
                                                                                                "-r"
                                                                                                "ow"
                                                                                                ">",
    "x=7,7 y=7,7" },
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
  g_autoptr (GBytes) bytes =
      make_xlsx (XY "<row><c s='1'><v>1</v></c></row>", "<workbookPr date1904='1'/>");

  gf_import_check (bytes, &(GfImportCase){ .table = "x@1904-01-02 y=~", .findings = "sheet" });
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
  g_test_add_func ("/import/not-a-workbook", test_not_a_workbook);
}
