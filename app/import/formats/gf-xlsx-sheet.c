#include "import/formats/gf-xlsx.h"
#include "table/gf-column-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* The serial numbers of 1970-01-01. Excel counts a 29 February 1900, as day 60. */
#define EPOCH_FROM_1900 25569
#define EPOCH_FROM_1904 24107
#define MISSING_LEAP_DAY 60
#define LAST_SERIAL 2958466

typedef struct
{
  const GfReading *reading;
  const GfXlsx *xlsx;
  GfSheet *sheet;
  GHashTable *merges; /* How many further rows a merged cell covers, by its place. */

  gsize row, column; /* The current row, and the next column. */
  char type[16];
  GfXlsxStyle style;
  gboolean has_formula, has_value, in_guide;
  GString *text;
} Reader;

/* Reads a reference such as "AB12", and returns what follows it. */
static const char *
parse_reference (const char *text, gsize *row, gsize *column)
{
  gsize letters = 0;
  char *end;

  for (; g_ascii_isupper (*text); text++)
    letters = MIN (26 * letters + (*text - 'A' + 1), G_MAXINT32);
  *row = (g_ascii_strtoull (text, &end, 10) - 1) & G_MAXINT32;
  if (letters > 0)
    *column = letters - 1;
  return end;
}

static gint64
make_place (gsize row, gsize column)
{
  return (gint64) row << 32 | (gint64) column;
}

static void
note_merge (Reader *self, const char *range)
{
  gsize top, bottom, left = 0, right;
  gint64 place;

  if (range == NULL || *(range = parse_reference (range, &top, &left)) != ':')
    return;
  parse_reference (range + 1, &bottom, &right);
  place = make_place (top, left);
  if (bottom > top)
    g_hash_table_insert (self->merges, g_memdup2 (&place, sizeof place),
                         GSIZE_TO_POINTER (bottom - top));
}

static void
start_cell (Reader *self, GfXml *xml)
{
  const char *reference = gf_xml_get (xml, "r"), *type = gf_xml_get (xml, "t");
  gsize style = gf_xml_get_count (xml, "s", 0), row;

  if (reference != NULL)
    parse_reference (reference, &row, &self->column);
  g_strlcpy (self->type, type != NULL ? type : "n", sizeof self->type);
  self->style = style < self->xlsx->styles->len ? self->xlsx->styles->data[style] : GF_XLSX_NUMBER;
  self->has_formula = self->has_value = FALSE;
  g_string_truncate (self->text, 0);
}

static void
start_element (GfXml *xml, const char *name, gpointer data)
{
  Reader *self = data;

  if (g_str_equal (name, "c"))
    start_cell (self, xml);
  else if (g_str_equal (name, "v"))
    {
      self->has_value = TRUE;
      gf_xml_collect (xml, self->text);
    }
  else if (g_str_equal (name, "f"))
    self->has_formula = TRUE;
  else if (g_str_equal (name, "row"))
    {
      self->row = MAX (gf_xml_get_count (xml, "r", self->row + 1), 1) - 1;
      self->column = 0;
    }
  else if (g_str_equal (name, "mergeCell"))
    note_merge (self, gf_xml_get (xml, "ref"));
  else
    gf_xlsx_follow_string (xml, name, TRUE, self->text, &self->in_guide);
}

/* Rewrites a serial number as the date or time that the sheet shows. */
static gboolean
write_moment (Reader *self)
{
  double serial = g_ascii_strtod (self->text->str, NULL);
  g_autofree char *date = NULL;

  if (self->style == GF_XLSX_NUMBER || !(serial >= 0 && serial < LAST_SERIAL))
    return FALSE;
  if (self->style == GF_XLSX_TIME)
    {
      gint64 seconds = llround (serial * 86400);

      g_string_printf (self->text, "%02d:%02d:%02d", (int) (seconds / 3600),
                       (int) (seconds / 60 % 60), (int) (seconds % 60));
      return TRUE;
    }

  date = gf_column_dup_date_text (self->xlsx->from_1904
                                      ? serial - EPOCH_FROM_1904
                                      : serial - EPOCH_FROM_1900 + (serial < MISSING_LEAP_DAY));
  g_string_assign (self->text, date);
  return TRUE;
}

static const char *
get_shared_string (const Reader *self, GfXml *xml)
{
  guint64 index = g_ascii_strtoull (self->text->str, NULL, 10);
  GError *error = NULL;

  if (index < self->xlsx->strings->len)
    return self->xlsx->strings->pdata[index];
  gf_reading_refuse_damaged (self->reading, _ ("a cell’s text is missing"), &error);
  gf_xml_stop (xml, error);
  return "";
}

static void
end_cell (Reader *self, GfXml *xml)
{
  gint64 place = make_place (self->row, self->column);
  GfSheetCell cell = { .kind = GF_SHEET_TEXT, .column = self->column++, .n_repeats = 1 };

  cell.n_merged = GPOINTER_TO_SIZE (g_hash_table_lookup (self->merges, &place));
  if (self->text->len == 0)
    {
      if (self->has_formula && !(self->has_value && g_str_equal (self->type, "str")))
        cell.kind = GF_SHEET_NO_RESULT;
    }
  else if (g_str_equal (self->type, "n"))
    cell.kind = write_moment (self) ? GF_SHEET_TEXT : GF_SHEET_NUMBER;
  else if (g_str_equal (self->type, "s"))
    cell.text = get_shared_string (self, xml);
  else if (g_str_equal (self->type, "b"))
    cell.text = strchr ("0f", *self->text->str) != NULL ? "FALSE" : "TRUE";
  else
    gf_xlsx_unescape (self->text);

  cell.text = cell.text != NULL ? cell.text : self->text->str;
  gf_sheet_add_cell (self->sheet, xml, &cell);
}

static void
end_element (GfXml *xml, const char *name, gpointer data)
{
  Reader *self = data;

  if (g_str_equal (name, "v"))
    gf_xml_collect (xml, NULL);
  else if (g_str_equal (name, "c"))
    end_cell (self, xml);
  else if (g_str_equal (name, "row"))
    gf_sheet_end_row (self->sheet, xml, self->row++, 1);
  else
    gf_xlsx_follow_string (xml, name, FALSE, self->text, &self->in_guide);
}

static GfSheet *
read_once (GfWorkbook *book, const GfXlsx *xlsx, guint index, GHashTable *merges, GError **error)
{
  static const GfXmlHandlers handlers = { start_element, end_element };
  g_autoptr (GfSheet) sheet = gf_sheet_new (book->reading);
  g_autoptr (GString) text = g_string_new (NULL);
  Reader self = {
    .reading = book->reading, .xlsx = xlsx, .sheet = sheet, .merges = merges, .text = text
  };

  if (!gf_xml_read (book->reading, book->archive, xlsx->paths->pdata[index], &handlers, &self,
                    error))
    return NULL;
  return g_steal_pointer (&sheet);
}

GfSheet *
gf_xlsx_read_sheet (GfWorkbook *book, guint index, gpointer data, GError **error)
{
  g_autoptr (GHashTable) merges = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GfSheet) sheet = read_once (book, data, index, merges, error);

  /* Merges are listed after the cells, so a sheet that has any is read again. */
  if (sheet == NULL || g_hash_table_size (merges) == 0)
    return g_steal_pointer (&sheet);
  return read_once (book, data, index, merges, error);
}
