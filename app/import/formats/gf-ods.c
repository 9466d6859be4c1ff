/* OpenDocument spreadsheets (ODF 1.3, part 3, section 9). */
#include "base/gf-limits.h"
#include "import/formats/gf-workbook.h"

#define CONTENT "content.xml"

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
  GfSheet *sheet;
  guint wanted, n_tables, depth;
  guint n_asides; /* Comments and drawings, whose text is not the cell's. */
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
is_aside (const char *name)
{
  return g_str_equal (name, "annotation") || g_str_equal (name, "frame")
         || g_str_equal (name, "shapes") || g_str_equal (name, "custom-shape");
}

/* The stored value, where the type has one; otherwise the text that the cell shows is used. */
static void
start_cell (Reader *self, GfXml *xml)
{
  const char *type = gf_xml_get (xml, "value-type"), *value = NULL;

  self->cell.kind = GF_SHEET_TEXT;
  self->cell.n_repeats = MAX (gf_xml_get_count (xml, "number-columns-repeated", 1), 1);
  self->cell.n_merged = MAX (gf_xml_get_count (xml, "number-rows-spanned", 1), 1) - 1;
  self->has_formula = type == NULL && gf_xml_get (xml, "formula") != NULL;
  self->n_paragraphs = 0;

  if (g_strcmp0 (type, "date") == 0)
    value = gf_xml_get (xml, "date-value");
  else if (g_strcmp0 (type, "boolean") == 0)
    value = gf_xml_is (xml, "boolean-value", "true") ? "TRUE" : "FALSE";
  else if (g_strcmp0 (type, "string") == 0)
    value = gf_xml_get (xml, "string-value");
  else if (type != NULL && (value = gf_xml_get (xml, "value")) != NULL)
    self->cell.kind = GF_SHEET_NUMBER;
  g_string_assign (self->value, value != NULL ? value : "");
  g_string_truncate (self->text, 0);
}

static void
end_cell (Reader *self, GfXml *xml)
{
  /* A formula that has failed keeps a value of 0 beside its error message. */
  gboolean failed = g_str_equal (self->value->str, "0")
                    && ((self->text->str[0] == '#' && self->text->str[1] != '#')
                        || g_str_has_prefix (self->text->str, "Err:"));

  self->cell.text = self->value->len > 0 && !failed ? self->value->str : self->text->str;
  if (self->has_formula && self->n_paragraphs == 0)
    self->cell.kind = GF_SHEET_NO_RESULT;
  gf_sheet_add_cell (self->sheet, xml, &self->cell);
  self->cell.column = MIN (self->cell.column + self->cell.n_repeats, G_MAXINT32);
}

static void
add_gap (Reader *self, char gap)
{
  if (self->text->len <= GF_MAX_CELL_BYTES)
    g_string_append_c (self->text, gap);
}

static gboolean
is_within_sheet (const Reader *self)
{
  return self->depth == 1 && self->n_tables == self->wanted + 1 && self->n_asides == 0;
}

static void
start_element (GfXml *xml, const char *name, gpointer data)
{
  Reader *self = data;

  if (g_str_equal (name, "table"))
    self->n_tables += self->depth++ == 0;
  self->n_asides += is_aside (name);
  if (!is_within_sheet (self))
    return;

  if (is_cell (name))
    start_cell (self, xml);
  else if (g_str_equal (name, "p"))
    {
      if (self->n_paragraphs++ > 0)
        add_gap (self, '\n');
      gf_xml_collect (xml, self->text);
    }
  else if (g_str_equal (name, "s") || g_str_equal (name, "tab") || g_str_equal (name, "line-break"))
    add_gap (self, *name == 'l' ? '\n' : ' ');
  else if (g_str_equal (name, "table-row"))
    {
      self->n_rows = MAX (gf_xml_get_count (xml, "number-rows-repeated", 1), 1);
      self->cell.column = 0;
    }
}

static void
end_element (GfXml *xml, const char *name, gpointer data)
{
  Reader *self = data;

  if (!is_within_sheet (self))
    {
      self->n_asides -= is_aside (name);
      self->depth -= g_str_equal (name, "table");
    }
  else if (g_str_equal (name, "p"))
    gf_xml_collect (xml, NULL);
  else if (is_cell (name))
    end_cell (self, xml);
  else if (g_str_equal (name, "table-row"))
    {
      gf_sheet_end_row (self->sheet, xml, self->row, self->n_rows);
      self->row = MIN (self->row + self->n_rows, G_MAXINT32);
    }
  else if (g_str_equal (name, "table"))
    gf_xml_stop (xml, NULL);
}

static GfSheet *
read_sheet (GfWorkbook *book, guint index, gpointer data, GError **error)
{
  static const GfXmlHandlers handlers = { start_element, end_element };
  g_autoptr (GfSheet) sheet = gf_sheet_new (book->reading);
  g_autoptr (GString) value = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  Reader self = { .sheet = sheet, .wanted = index, .n_rows = 1, .value = value, .text = text };

  if (!gf_xml_read (book->reading, book->archive, CONTENT, &handlers, &self, error))
    return NULL;
  return g_steal_pointer (&sheet);
}

GfTable *
gf_ods_read (GfWorkbook *book, GError **error)
{
  static const GfXmlHandlers handlers = { start_listing, end_listing };
  g_autoptr (GHashTable) hidden = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Lister lister = { .book = book, .hidden_styles = hidden };
  gboolean listed = gf_xml_read (book->reading, book->archive, CONTENT, &handlers, &lister, error);

  g_free (lister.style);
  return listed ? gf_workbook_read (book, read_sheet, NULL, error) : NULL;
}
