/* OpenDocument spreadsheets (ODF 1.3, part 3, section 9). */
#include "base/gf-limits.h"
#include "import/formats/gf-serial.h"
#include "import/formats/gf-workbook-formats.h"
#include "import/formats/gf-xml.h"

#include <math.h>

#define CONTENT "content.xml"
#define MANIFEST "META-INF/manifest.xml"

typedef struct
{
  GfWorkbook *book;
  GHashTable *hidden_styles;
  char *style;
  gboolean in_spreadsheet;
  guint depth; /* Of tables, since a chart or a cell may hold one. */
} Lister;

typedef struct
{
  const GfReading *reading;
  GsfInfile *zip;
  GfSerialStyles styles;
} Document;

typedef struct
{
  const GfSerialStyles *styles;
  GfSheet *sheet;
  guint wanted, n_tables;
  gboolean in_sheet, in_cell, in_paragraph;
  guint skipped; /* The depth within an element whose content does not count. */
  gsize row, n_rows;

  GfSheetCell cell;
  GString *value, *text;
  gboolean has_formula;
  guint n_paragraphs;
} Reader;

static void
start_listing (GfXml *xml, const char *name, gpointer data)
{
  Lister *self = data;

  if (g_str_equal (name, "spreadsheet"))
    self->in_spreadsheet = TRUE;
  else if (g_str_equal (name, "style"))
    {
      g_free (self->style);
      self->style = g_strdup (gf_xml_get (xml, "name"));
    }
  else if (g_str_equal (name, "table-properties") && self->style != NULL
           && gf_xml_is (xml, "display", "false"))
    g_hash_table_add (self->hidden_styles, g_strdup (self->style));
  else if (g_str_equal (name, "table") && self->depth++ == 0 && self->in_spreadsheet)
    {
      const char *style = gf_xml_get (xml, "style-name");

      gf_workbook_add_sheet (self->book, gf_xml_get (xml, "name"),
                             style != NULL && g_hash_table_contains (self->hidden_styles, style));
    }
}

static void
end_listing (GfXml *xml, const char *name, gpointer data)
{
  ((Lister *) data)->depth -= g_str_equal (name, "table");
}

static gboolean
is_cell (const char *name)
{
  return g_str_equal (name, "table-cell") || g_str_equal (name, "covered-table-cell");
}

static gboolean
is_paragraph (const Reader *self, const char *name)
{
  return g_str_equal (name, "p") || (g_str_equal (name, "h") && !self->styles->first_rules);
}

/* A cell's own text is in the paragraphs directly within it. Those of a comment, or of a drawing
 * of any shape that is anchored there, lie deeper. */
static gboolean
is_aside (const Reader *self, const char *name)
{
  if (g_str_equal (name, "annotation") || g_str_equal (name, "frame")
      || g_str_equal (name, "shapes") || g_str_equal (name, "custom-shape")
      || g_str_equal (name, "table"))
    return TRUE;
  if (!self->in_cell || self->styles->first_rules)
    return FALSE;
  return self->in_paragraph ? is_paragraph (self, name)
                            : !is_paragraph (self, name) && !g_str_has_prefix (name, "list");
}

/* An XML Schema duration such as -P1DT2H30M5.5S, in days; NAN if it is none. */
static double
parse_duration (const char *text)
{
  double sign = *text == '-' ? -1 : 1, seconds = 0;
  gboolean in_time = FALSE;
  char *end;

  text += *text == '-';
  if (*text++ != 'P')
    return NAN;
  for (; *text != '\0'; text = end + 1)
    {
      double count = g_ascii_strtod (text, &end);

      if (*end == 'T' && end == text)
        in_time = TRUE;
      else if (*end == 'D')
        seconds += 86400 * count;
      else if (in_time && (*end == 'H' || *end == 'M' || *end == 'S'))
        seconds += *end == 'S' ? count : (*end == 'H' ? 3600 : 60) * count;
      else if (count != 0 || *end == '\0')
        return NAN;
    }
  return sign * seconds / 86400;
}

/* The stored value, where the type has one; otherwise the text that the cell shows is used. */
static void
read_value (Reader *self, GfXml *xml, const char *type)
{
  const char *value = NULL;

  if (g_str_equal (type, "date"))
    value = gf_xml_get (xml, "date-value");
  else if (g_str_equal (type, "boolean"))
    value = gf_xml_is_true (xml, "boolean-value") ? "TRUE" : "FALSE";
  else if (g_str_equal (type, "string"))
    value = gf_xml_get (xml, "string-value");
  else if ((value = gf_xml_get (xml, "value")) != NULL)
    self->cell.kind = GF_SHEET_NUMBER;

  if (value != NULL)
    g_string_assign (self->value, value);
  else if ((value = gf_xml_get (xml, "time-value")) != NULL && !self->styles->first_rules)
    gf_serial_write (self->styles, GF_SERIAL_TIME, parse_duration (value), self->value);
}

static void
start_cell (Reader *self, GfXml *xml)
{
  const char *type = gf_xml_get (xml, "value-type");
  gsize n_rows = MAX (gf_xml_get_count (xml, "number-rows-spanned", 1), 1);
  gsize n_columns = MAX (gf_xml_get_count (xml, "number-columns-spanned", 1), 1);

  self->in_cell = TRUE;
  self->cell.kind = GF_SHEET_TEXT;
  self->cell.n_repeats = MAX (gf_xml_get_count (xml, "number-columns-repeated", 1), 1);
  self->has_formula = type == NULL && gf_xml_get (xml, "formula") != NULL;
  self->n_paragraphs = 0;
  g_string_truncate (self->value, 0);
  g_string_truncate (self->text, 0);

  gf_sheet_add_merge (self->sheet, self->row, self->cell.column, self->row + n_rows - 1,
                      self->cell.column + n_columns - 1);
  /* ODF has no type for errors, so LibreOffice and Gnumeric each add an attribute of their own. */
  if (gf_xml_is (xml, "value-type", "error") || gf_xml_get (xml, "error-value") != NULL)
    self->cell.kind = GF_SHEET_ERROR;
  else if (type != NULL)
    read_value (self, xml, type);
}

static void
end_cell (Reader *self, GfXml *xml)
{
  GError *error = NULL;

  /* A formula that has failed may keep a value of 0 beside its error message. */
  if (g_str_equal (self->value->str, "0")
      && ((self->text->str[0] == '#' && self->text->str[1] != '#')
          || g_str_has_prefix (self->text->str, "Err:")))
    self->cell.kind = GF_SHEET_ERROR;
  else if (self->has_formula && self->n_paragraphs == 0)
    self->cell.kind = GF_SHEET_NO_RESULT;

  self->cell.text = self->value->len > 0 && self->cell.kind != GF_SHEET_ERROR ? self->value->str
                                                                              : self->text->str;
  if (!gf_sheet_add_cell (self->sheet, &self->cell, &error))
    gf_xml_stop (xml, error);
  self->cell.column = MIN (self->cell.column + self->cell.n_repeats, G_MAXINT32);
  self->in_cell = FALSE;
}

static void
add_gap (Reader *self, char gap)
{
  if (self->text->len <= GF_MAX_CELL_BYTES)
    g_string_append_c (self->text, gap);
}

static void
start_row (Reader *self, GfXml *xml)
{
  self->n_rows = MAX (gf_xml_get_count (xml, "number-rows-repeated", 1), 1);
  self->cell.column = 0;
  gf_sheet_start_row (self->sheet, self->row, self->n_rows,
                      gf_xml_is (xml, "visibility", "collapse")
                          || gf_xml_is (xml, "visibility", "filter"));
}

static void
end_row (Reader *self, GfXml *xml)
{
  GError *error = NULL;

  if (!gf_sheet_end_row (self->sheet, &error))
    gf_xml_stop (xml, error);
  self->row = MIN (self->row + self->n_rows, G_MAXINT32);
}

static void
start_element (GfXml *xml, const char *name, gpointer data)
{
  Reader *self = data;

  if (self->skipped > 0 || (self->in_sheet && is_aside (self, name)))
    self->skipped++;
  else if (!self->in_sheet)
    {
      if (g_str_equal (name, "table"))
        self->skipped = !(self->in_sheet = self->n_tables++ == self->wanted);
    }
  else if (is_cell (name))
    start_cell (self, xml);
  else if (is_paragraph (self, name))
    {
      if (self->n_paragraphs++ > 0)
        add_gap (self, '\n');
      self->in_paragraph = TRUE;
    }
  else if (g_str_equal (name, "s") || g_str_equal (name, "tab") || g_str_equal (name, "line-break"))
    add_gap (self, *name == 'l' ? '\n' : ' ');
  else if (g_str_equal (name, "table-row"))
    start_row (self, xml);
  gf_xml_collect (xml, self->in_paragraph && self->skipped == 0 ? self->text : NULL);
}

static void
end_element (GfXml *xml, const char *name, gpointer data)
{
  Reader *self = data;

  if (self->skipped > 0)
    self->skipped--;
  else if (!self->in_sheet)
    return;
  else if (is_paragraph (self, name))
    self->in_paragraph = FALSE;
  else if (is_cell (name))
    end_cell (self, xml);
  else if (g_str_equal (name, "table-row"))
    end_row (self, xml);
  else if (g_str_equal (name, "table"))
    gf_xml_stop (xml, NULL);
  gf_xml_collect (xml, self->in_paragraph && self->skipped == 0 ? self->text : NULL);
}

static gboolean
read_sheet (guint index, GfSheet *sheet, gpointer data, GError **error)
{
  static const GfXmlHandlers handlers = { start_element, end_element };
  const Document *document = data;
  g_autoptr (GString) value = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  Reader self = {
    .styles = &document->styles, .sheet = sheet, .wanted = index, .value = value, .text = text
  };

  return gf_xml_read (document->reading, document->zip, CONTENT, &handlers, &self, error);
}

static void
start_in_manifest (GfXml *xml, const char *name, gpointer encrypted)
{
  *(gboolean *) encrypted |= g_str_equal (name, "encryption-data");
}

static gboolean
is_encrypted (const GfReading *reading, GsfInfile *zip)
{
  gboolean encrypted = FALSE;

  gf_xml_read (reading, zip, MANIFEST, &(GfXmlHandlers){ start_in_manifest }, &encrypted, NULL);
  return encrypted;
}

static gboolean
list_sheets (GfWorkbook *book, GsfInfile *zip, GError **error)
{
  static const GfXmlHandlers handlers = { start_listing, end_listing };
  g_autoptr (GHashTable) hidden = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Lister lister = { .book = book, .hidden_styles = hidden };
  gboolean listed;

  if (is_encrypted (book->reading, zip))
    return gf_reading_refuse_password (book->reading, error);
  listed = gf_xml_has_part (zip, CONTENT)
           && gf_xml_read (book->reading, zip, CONTENT, &handlers, &lister, error);
  g_free (lister.style);
  return listed && lister.in_spreadsheet;
}

GfTable *
gf_ods_read (GfWorkbook *book, GsfInfile *zip, GError **error)
{
  Document document = { .reading = book->reading, .zip = zip };
  GfTable *table = NULL;

  gf_serial_styles_init (&document.styles, book->reading);
  if (list_sheets (book, zip, error))
    table = gf_workbook_read (book, read_sheet, &document, error);
  gf_serial_styles_clear (&document.styles);
  return table;
}
