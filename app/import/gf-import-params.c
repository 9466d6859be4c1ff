#include "base/gf-limits.h"
#include "import/gf-import.h"

#include <glib/gi18n.h>

const GfParam gf_param_separator = {
  .id = "separator",
  .title = N_ ("Separator"),
  .help = N_ ("What stands between cells: comma, semicolon, tab, bar, space, none, or the "
              "character itself"),
  .type = GF_PARAM_TEXT,
  .choices = (const GfChoice[]){ { "comma", N_ ("Comma") },
                                 { "semicolon", N_ ("Semicolon") },
                                 { "tab", N_ ("Tab") },
                                 { "bar", N_ ("Vertical bar") },
                                 { "space", N_ ("Spaces") },
                                 { "none", N_ ("None (one column)") },
                                 { NULL } },
};

const GfParam gf_param_decimal = {
  .id = "decimal",
  .title = N_ ("Decimal mark"),
  .help = N_ ("The mark before the decimals of a number: point or comma"),
  .type = GF_PARAM_TEXT,
  .choices = (const GfChoice[]){ { "point", N_ ("Point (1,234.5)") },
                                 { "comma", N_ ("Comma (1.234,5)") },
                                 { NULL } },
};

const GfParam gf_param_encoding = {
  .id = "encoding",
  .title = N_ ("Encoding"),
  .help = N_ ("The encoding of text that is not UTF-8, such as WINDOWS-1252 or UTF-16"),
  .type = GF_PARAM_TEXT,
  .choices = (const GfChoice[]){ { "UTF-8", N_ ("Unicode (UTF-8)") },
                                 { "UTF-16", N_ ("Unicode (UTF-16)") },
                                 { "WINDOWS-1252", N_ ("Western (Windows-1252)") },
                                 { "MACINTOSH", N_ ("Western (Mac Roman)") },
                                 { "WINDOWS-1250", N_ ("Central European (Windows-1250)") },
                                 { "WINDOWS-1257", N_ ("Baltic (Windows-1257)") },
                                 { "WINDOWS-1251", N_ ("Cyrillic (Windows-1251)") },
                                 { "WINDOWS-1253", N_ ("Greek (Windows-1253)") },
                                 { "WINDOWS-1254", N_ ("Turkish (Windows-1254)") },
                                 { "WINDOWS-1255", N_ ("Hebrew (Windows-1255)") },
                                 { "WINDOWS-1256", N_ ("Arabic (Windows-1256)") },
                                 { "WINDOWS-874", N_ ("Thai (Windows-874)") },
                                 { "WINDOWS-1258", N_ ("Vietnamese (Windows-1258)") },
                                 { "GB18030", N_ ("Simplified Chinese (GB18030)") },
                                 { "BIG5", N_ ("Traditional Chinese (Big5)") },
                                 { "CP932", N_ ("Japanese (Shift JIS)") },
                                 { "CP949", N_ ("Korean (Windows-949)") },
                                 { NULL } },
};

const GfParam gf_param_skip = {
  .id = "skip",
  .title = N_ ("Lines to skip"),
  .help = N_ ("How many lines stand above the table"),
  .type = GF_PARAM_INTEGER,
  .minimum = 0,
  .maximum = GF_MAX_ROWS,
  .step = 1,
};

const GfParam gf_param_header = {
  .id = "header",
  .title = N_ ("First row"),
  .help = N_ ("Whether the first row holds the names of the columns"),
  .type = GF_PARAM_CHOICE,
  .fallback = "auto",
  .choices = (const GfChoice[]){ { "auto", N_ ("Automatic") },
                                 { "yes", N_ ("Column names") },
                                 { "no", N_ ("Data") },
                                 { NULL } },
};

const GfParam gf_param_keep_rows = {
  .id = "keep-rows",
  .title = N_ ("Keep every row"),
  .help = N_ ("Keep rows that look like units, totals or notes"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

const GfParam gf_param_sheet = {
  .id = "sheet",
  .title = N_ ("Sheet"),
  .help = N_ ("The sheet of a workbook, by name or by number"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_date_order = {
  .id = "date-order",
  .title = N_ ("Order of dates"),
  .help = N_ ("How to read a date such as 03/02/2023: day-first or month-first"),
  .type = GF_PARAM_TEXT,
  .choices = (const GfChoice[]){ { "day-first", N_ ("Day first (31/12/2023)") },
                                 { "month-first", N_ ("Month first (12/31/2023)") },
                                 { NULL } },
};

const GfParam gf_param_missing = {
  .id = "missing",
  .title = N_ ("Missing codes"),
  .help =
      N_ ("Further codes that mean a missing value, with commas between them, such as 9999,-99"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_unweighted = {
  .id = "unweighted",
  .title = N_ ("Ignore the case weights"),
  .help = N_ ("Do not weight the cases of an SPSS file that was saved with them weighted"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

const GfParam *const gf_import_params[] = {
  &gf_param_sheet,
  &gf_param_encoding,
  &gf_param_separator,
  &gf_param_decimal,
  &gf_param_skip,
  &gf_param_header,
  &gf_param_date_order,
  &gf_param_missing,
  &gf_param_keep_rows,
  &gf_param_unweighted,
  NULL,
};
