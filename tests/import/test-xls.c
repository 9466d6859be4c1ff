/* .xls workbooks, written record by record after [MS-XLS]. */
#include "gf-import-check.h"

/* The styles of the workbook that start_book () writes. */
enum
{
  PLAIN,
  DATE,
  DURATION,
  GRAMS,
};

/* Each letter of @layout takes an argument: b, w and l an unsigned of 1, 2 and 4 bytes, d a double,
 * and s the bytes of a string. */
static void
put (GByteArray *stream, guint type, const char *layout, ...)
{
  static const char sizes[] = "bwld";
  guint start = stream->len;
  va_list values;

  g_byte_array_append (stream, (guint8[]){ type & 0xff, type >> 8, 0, 0 }, 4);
  va_start (values, layout);
  for (; *layout != '\0'; layout++)
    {
      const char *text = *layout == 's' ? va_arg (values, const char *) : NULL;
      guint64 bits = 0;

      if (*layout == 'd')
        memcpy (&bits, &(double){ va_arg (values, double) }, sizeof bits);
      else if (text == NULL)
        bits = va_arg (values, guint);
      bits = GUINT64_TO_LE (bits);
      if (text != NULL)
        g_byte_array_append (stream, (const guint8 *) text, strlen (text));
      else
        g_byte_array_append (stream, (guint8 *) &bits, 1 << (strchr (sizes, *layout) - sizes));
    }
  va_end (values);
  stream->data[start + 2] = stream->len - start - 4;
}

/* Up to the header, “x” and “y”, of the sheet “Data”, which follows a hidden one. */
static GByteArray *
start_book (void)
{
  GByteArray *stream = g_byte_array_new ();
  guint sheet;

  put (stream, 0x809, "ww", 0x600, 5);
  put (stream, 0x41e, "wwbs", 164, 11, 0, "0.0 \"grams\"");
  for (const guint *id = (const guint[]){ 0, 14, 46, 164, 1 }; *id != 1; id++)
    put (stream, 0xe0, "ww", 0, *id);
  put (stream, 0x85, "lbbbbs", 0, 1, 0, 3, 0, "Old");
  sheet = stream->len + 4;
  put (stream, 0x85, "lbbbbs", 0, 0, 0, 4, 0, "Data");

  /* “x” has a run of formatting, and the next string widens as it goes on in another record. */
  put (stream, 0xfc, "llwbwslwbs", 3, 3, 1, 8, 1, "x", 0, 4, 0, "a\xe9");
  put (stream, 0x3c, "bwwwbs", 1, 0xd83d, 0xde00, 1, 0, "y");
  put (stream, 0x0a, "");

  stream->data[sheet] = stream->len;
  g_assert_cmpuint (stream->len, <, 256);
  put (stream, 0x809, "ww", 0x600, 0x10);
  put (stream, 0xfd, "wwwl", 0, 0, PLAIN, 0);
  put (stream, 0xfd, "wwwl", 0, 1, PLAIN, 2);
  return stream;
}

static void
check_book (GByteArray *stream, const char *table, const char *findings)
{
  g_autoptr (GBytes) bytes = NULL;

  put (stream, 0x0a, "");
  bytes = gf_test_make_compound ("Workbook", stream->data, stream->len);
  gf_import_check (bytes, &(GfImportCase){ .table = table, .findings = findings });
  g_byte_array_unref (stream);
}

static void
test_values (void)
{
  GByteArray *stream = start_book ();

  /* Out of order, and with one cell written twice. */
  put (stream, 0x27e, "wwwl", 3, 0, GRAMS, 0x3ff80000);
  put (stream, 0x203, "wwwd", 1, 0, PLAIN, 7.0);
  put (stream, 0x203, "wwwd", 1, 0, PLAIN, 0.1);
  put (stream, 0xfd, "wwwl", 1, 1, PLAIN, 1);
  put (stream, 0x27e, "wwwl", 2, 0, PLAIN, (guint) -1234 * 4 + 3);
  put (stream, 0x204, "wwwwbs", 2, 1, PLAIN, 2, 0, "ok");
  put (stream, 0x205, "wwwbb", 3, 1, PLAIN, 1, 0);
  put (stream, 0x205, "wwwbb", 4, 0, PLAIN, 7, 1);

  /* A chart's numbers are not the sheet's. */
  put (stream, 0x809, "ww", 0x600, 0x20);
  put (stream, 0x203, "wwwd", 1, 0, PLAIN, 99.0);
  put (stream, 0x0a, "");
  put (stream, 0x204, "wwwwbs", 4, 1, PLAIN, 2, 0, "ok");
  check_book (stream, "x=0.1,-12.34,1.5,~ y:aé😀,ok,TRUE,ok", "unreadable-cells");
}

static void
test_formulas (void)
{
  GByteArray *stream = start_book ();

  put (stream, 0x06, "wwwdw", 1, 0, PLAIN, 2.5, 0);
  put (stream, 0x06, "wwwllw", 1, 1, PLAIN, 0, 0xffff0000, 0);
  put (stream, 0x4bc, "w", 0);
  put (stream, 0x207, "wbs", 3, 0, "yes");
  put (stream, 0x06, "wwwllw", 2, 0, PLAIN, 0x2a0002, 0xffff0000, 0);
  put (stream, 0x06, "wwwllw", 2, 1, PLAIN, 1, 0xffff0000, 0);
  check_book (stream, "x=2.5,~ y:yes,FALSE", "unreadable-cells");
}

static void
test_dates_and_durations (void)
{
  GByteArray *stream = start_book ();

  put (stream, 0xbd, "wwwlwlw", 1, 0, DATE, 44960 * 4 + 2, DURATION, 2 * 4 + 2, 1);
  put (stream, 0xbd, "wwwlwlw", 2, 0, DATE, 44961 * 4 + 2, DURATION, 125 * 4 + 3, 1);
  check_book (stream, "x@2023-02-03,2023-02-04 y=48,30", "time-unit");
}

static void
test_merged_and_hidden (void)
{
  GByteArray *stream = start_book ();

  for (guint row = 1; row <= 3; row++)
    put (stream, 0xbd, "wwwlwlw", row, 0, PLAIN, 40 * row + 2, PLAIN, 4 * row + 2, 1);
  put (stream, 0x208, "wwwwwww", 3, 0, 2, 255, 0, 0, 0x120);
  put (stream, 0xe5, "wwwww", 1, 1, 2, 0, 0);
  check_book (stream, "x=10,10,30 y=1,2,3", "hidden-rows merged-cells");
}

static void
test_excel_95 (void)
{
  g_autoptr (GByteArray) stream = g_byte_array_new ();
  g_autoptr (GBytes) bytes = NULL;

  put (stream, 0x809, "ww", 0x500, 5);
  put (stream, 0x42, "w", 1251);
  put (stream, 0x85, "lbbbs", stream->len + 16, 0, 0, 1, "S");
  put (stream, 0x0a, "");
  put (stream, 0x809, "ww", 0x500, 0x10);
  put (stream, 0x204, "wwwws", 0, 0, PLAIN, 3, "\xe2\xe5\xf1");
  put (stream, 0x203, "wwwd", 1, 0, PLAIN, 61.5);
  put (stream, 0x0a, "");
  bytes = gf_test_make_compound ("Book", stream->data, stream->len);
  gf_import_check (bytes, &(GfImportCase){ .table = "вес=61.5" });
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) document = gf_test_make_compound ("WordDocument", "text", 4);
  g_autoptr (GBytes) encrypted = gf_test_make_compound ("EncryptedPackage", "text", 4);
  GByteArray *locked = g_byte_array_new (), *cut = start_book ();

  gf_import_check (document, &(GfImportCase){ .table = "!not an .xlsx, .xls or .ods workbook" });
  gf_import_check (encrypted, &(GfImportCase){ .table = "!password" });
  put (locked, 0x809, "ww", 0x600, 5);
  put (locked, 0x2f, "w", 1);
  check_book (locked, "!password", NULL);
  put (cut, 0x203, "wwww", 1, 0, PLAIN, 0);
  check_book (cut, "!damaged", NULL);
}

void
add_xls_tests (void)
{
  g_test_add_func ("/import/xls/values", test_values);
  g_test_add_func ("/import/xls/formulas", test_formulas);
  g_test_add_func ("/import/xls/dates-and-durations", test_dates_and_durations);
  g_test_add_func ("/import/xls/merged-and-hidden", test_merged_and_hidden);
  g_test_add_func ("/import/xls/excel-95", test_excel_95);
  g_test_add_func ("/import/xls/refusals", test_refusals);
}
