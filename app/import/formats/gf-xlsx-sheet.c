#include "import/formats/gf-xlsx.h"

#include <glib/gi18n.h>

typedef struct
{
  const GfXlsx *xlsx;
  GfSheet *sheet;

  gsize row, column; /* The current row, and the next column. */
  char type[16];
  GfSerialKind serial;
  gboolean has_formula, has_value, has_inline, in_guide;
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

static void
add_merge (Reader *self, const char *range)
{
  gsize top, bottom, left = 0, right = 0;

  if (range == NULL || *(range = parse_reference (range, &top, &left)) != ':')
    return;
  parse_reference (range + 1, &bottom, &right);
  gf_sheet_add_merge (self->sheet, top, left, bottom, right);
}

static void
start_cell (Reader *self, GfXml *xml)
{
  const char *reference = gf_xml_get (xml, "r"), *type = gf_xml_get (xml, "t");
  gsize style = gf_xml_get_count (xml, "s", 0), row;

  if (reference != NULL)
    parse_reference (reference, &row, &self->column);
  g_strlcpy (self->type, type != NULL ? type : "n", sizeof self->type);
  self->serial = gf_serial_styles_get_kind (&self->xlsx->styles, style);
  self->has_formula = self->has_value = self->has_inline = FALSE;
  g_string_truncate (self->text, 0);
}

/* A cell may have its text both as a value and as an inline string, in either order. */
static void
start_inline (Reader *self)
{
  if (self->xlsx->styles.first_rules)
    return;
  self->has_inline = TRUE;
  g_strlcpy (self->type, "inlineStr", sizeof self->type);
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
      gf_xml_collect (xml, self->has_inline ? NULL : self->text);
    }
  else if (g_str_equal (name, "f"))
    self->has_formula = TRUE;
  else if (g_str_equal (name, "is"))
    start_inline (self);
  else if (g_str_equal (name, "row"))
    {
      self->row = MAX (gf_xml_get_count (xml, "r", self->row + 1), 1) - 1;
      self->column = 0;
      gf_sheet_start_row (self->sheet, self->row, 1, gf_xml_is_true (xml, "hidden"));
    }
  else if (g_str_equal (name, "mergeCell"))
    add_merge (self, gf_xml_get (xml, "ref"));
  else
    gf_xlsx_follow_string (xml, name, TRUE, self->text, &self->in_guide);
}

static gboolean
write_moment (Reader *self)
{
  char *end;
  double serial;

  if (self->serial == GF_SERIAL_NUMBER)
    return FALSE;
  serial = g_ascii_strtod (self->text->str, &end);
  return end > self->text->str
         && gf_serial_write (&self->xlsx->styles, self->serial, serial, self->text);
}

static const char *
get_shared_string (const Reader *self, GfXml *xml)
{
  guint64 index = g_ascii_strtoull (self->text->str, NULL, 10);
  GError *error = NULL;

  if (index < self->xlsx->strings->len)
    return self->xlsx->strings->pdata[index];
  gf_reading_refuse_damaged (self->xlsx->reading, _ ("a cell’s text is missing"), &error);
  gf_xml_stop (xml, error);
  return "";
}

static void
end_cell (Reader *self, GfXml *xml)
{
  GfSheetCell cell = { .kind = GF_SHEET_TEXT, .column = self->column++, .n_repeats = 1 };
  GError *error = NULL;

  cell.recalculate = self->has_formula && self->xlsx->recalculate;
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
  else if (g_str_equal (self->type, "e"))
    cell.kind = GF_SHEET_ERROR;
  else
    gf_xlsx_unescape (self->xlsx, self->text);

  cell.text = cell.text != NULL ? cell.text : self->text->str;
  if (!gf_sheet_add_cell (self->sheet, &cell, &error))
    gf_xml_stop (xml, error);
}

static void
end_row (Reader *self, GfXml *xml)
{
  GError *error = NULL;

  self->row++;
  if (!gf_sheet_end_row (self->sheet, &error))
    gf_xml_stop (xml, error);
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
    end_row (self, xml);
  else
    gf_xlsx_follow_string (xml, name, FALSE, self->text, &self->in_guide);
}

gboolean
gf_xlsx_read_sheet (guint index, GfSheet *sheet, gpointer data, GError **error)
{
  static const GfXmlHandlers handlers = { start_element, end_element };
  const GfXlsx *xlsx = data;
  g_autoptr (GString) text = g_string_new (NULL);
  Reader self = { .xlsx = xlsx, .sheet = sheet, .text = text };

  return gf_xml_read (xlsx->reading, xlsx->zip, xlsx->paths->pdata[index], &handlers, &self, error);
}
