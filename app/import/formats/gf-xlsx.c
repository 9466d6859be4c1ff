#include "import/formats/gf-xlsx.h"

#include "import/formats/gf-workbook-formats.h"

#define ESCAPE_LENGTH 7

typedef struct
{
  GfWorkbook *book;
  GfXlsx *xlsx;
  char *folder;        /* Of the part whose relationships are being read. */
  GHashTable *targets; /* The paths of sheets, by the ids of their relationships. */
  char *book_path, *strings_path, *styles_path;

  gboolean is_workbook, in_formats, in_cell_styles, in_guide;
  GString *text;
} Parts;

static void
clear_parts (Parts *parts)
{
  g_free (parts->folder);
  g_hash_table_unref (parts->targets);
  g_free (parts->book_path);
  g_free (parts->strings_path);
  g_free (parts->styles_path);
  g_string_free (parts->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parts, clear_parts)

/* A target is a relative URI, whose escapes the name in the archive may or may not keep. */
static char *
resolve_target (const Parts *parts, const char *target)
{
  g_autofree char *slashed = g_strdelimit (g_strdup (target), "\\", '/');
  g_autofree char *path = g_canonicalize_filename (slashed, parts->folder);
  char *plain = NULL;

  if (strchr (path, '%') != NULL && !gf_xml_has_part (parts->xlsx->zip, path))
    plain = g_uri_unescape_string (path, NULL);
  return plain != NULL ? plain : g_steal_pointer (&path);
}

static void
start_relationship (GfXml *xml, const char *name, gpointer data)
{
  Parts *parts = data;
  const char *id = gf_xml_get (xml, "Id"), *type = gf_xml_get (xml, "Type");
  const char *target = gf_xml_get (xml, "Target");
  g_autofree char *path = NULL;

  if (id == NULL || type == NULL || target == NULL)
    return;

  path = resolve_target (parts, target);
  if (g_str_has_suffix (type, "/worksheet"))
    g_hash_table_insert (parts->targets, g_strdup (id), g_steal_pointer (&path));
  else if (g_str_has_suffix (type, "/officeDocument") && parts->book_path == NULL)
    parts->book_path = g_steal_pointer (&path);
  else if (g_str_has_suffix (type, "/sharedStrings") && parts->strings_path == NULL)
    parts->strings_path = g_steal_pointer (&path);
  else if (g_str_has_suffix (type, "/styles") && parts->styles_path == NULL)
    parts->styles_path = g_steal_pointer (&path);
}

static void
start_in_workbook (GfXml *xml, const char *name, gpointer data)
{
  Parts *parts = data;
  const char *id = gf_xml_get (xml, "id"), *state = gf_xml_get (xml, "state");
  const char *path = id != NULL ? g_hash_table_lookup (parts->targets, id) : NULL;

  parts->is_workbook |= g_str_equal (name, "workbook");
  if (!parts->is_workbook)
    gf_xml_stop (xml, NULL);
  else if (g_str_equal (name, "workbookPr"))
    parts->xlsx->styles.from_1904 |= gf_xml_is_true (xml, "date1904");
  else if (g_str_equal (name, "calcPr"))
    parts->xlsx->recalculate = gf_xml_is_true (xml, "fullCalcOnLoad");
  else if (g_str_equal (name, "sheet") && path != NULL)
    {
      gf_workbook_add_sheet (parts->book, gf_xml_get (xml, "name"),
                             state != NULL && !g_str_equal (state, "visible"));
      g_ptr_array_add (parts->xlsx->paths, g_strdup (path));
    }
}

static void
start_in_styles (GfXml *xml, const char *name, gpointer data)
{
  Parts *parts = data;
  gsize id = gf_xml_get_count (xml, "numFmtId", 0);

  parts->in_formats |= g_str_equal (name, "numFmts");
  parts->in_cell_styles |= g_str_equal (name, "cellXfs");
  if (parts->in_formats && g_str_equal (name, "numFmt"))
    gf_serial_styles_add_format (&parts->xlsx->styles, id, gf_xml_get (xml, "formatCode"));
  if (parts->in_cell_styles && g_str_equal (name, "xf"))
    gf_serial_styles_add (&parts->xlsx->styles, id);
}

static void
end_in_styles (GfXml *xml, const char *name, gpointer data)
{
  Parts *parts = data;

  parts->in_formats &= !g_str_equal (name, "numFmts");
  if (g_str_equal (name, "cellXfs"))
    gf_xml_stop (xml, NULL);
}

void
gf_xlsx_follow_string (GfXml *xml, const char *name, gboolean start, GString *text,
                       gboolean *in_guide)
{
  if (g_str_equal (name, "rPh"))
    *in_guide = start;
  else if (g_str_equal (name, "t"))
    gf_xml_collect (xml, start && !*in_guide ? text : NULL);
}

/* The unit of UTF-16 that @text begins with an escape for, or -1. */
static int
parse_escape (const char *text)
{
  if (text[0] != '_' || text[1] != 'x' || strspn (text + 2, G_CSET_DIGITS "abcdefABCDEF") != 4
      || text[6] != '_')
    return -1;
  return (int) g_ascii_strtoull (text + 2, NULL, 16);
}

void
gf_xlsx_unescape (const GfXlsx *self, GString *text)
{
  char *to = strstr (text->str, "_x");

  if (to == NULL)
    return;
  for (const char *from = to; *from != '\0';)
    {
      int unit = parse_escape (from), low;

      if (unit < 0)
        {
          *to++ = *from++;
          continue;
        }

      from += ESCAPE_LENGTH;
      low = parse_escape (from);
      if (unit >= 0xd800 && unit < 0xdc00 && low >= 0xdc00 && low < 0xe000
          && !self->styles.first_rules)
        {
          unit = 0x10000 + (unit - 0xd800) * 0x400 + (low - 0xdc00);
          from += ESCAPE_LENGTH;
        }
      if (unit != 0 && g_unichar_validate (unit))
        to += g_unichar_to_utf8 (unit, to);
    }
  g_string_truncate (text, to - text->str);
}

static void
start_in_strings (GfXml *xml, const char *name, gpointer data)
{
  Parts *parts = data;

  gf_xlsx_follow_string (xml, name, TRUE, parts->text, &parts->in_guide);
}

static void
end_in_strings (GfXml *xml, const char *name, gpointer data)
{
  Parts *parts = data;
  GError *error = NULL;
  char *kept;

  gf_xlsx_follow_string (xml, name, FALSE, parts->text, &parts->in_guide);
  if (!g_str_equal (name, "si"))
    return;

  gf_xlsx_unescape (parts->xlsx, parts->text);
  kept = gf_dictionary_keep (&parts->xlsx->store, parts->text->str, parts->text->len, &error);
  if (kept == NULL
      || !gf_reading_check_shape (parts->book->reading, parts->xlsx->strings->len, 0, &error))
    gf_xml_stop (xml, error);
  g_ptr_array_add (parts->xlsx->strings, kept);
  g_string_truncate (parts->text, 0);
}

/* Some programs name parts that they never write. */
static gboolean
read_optional (Parts *parts, const char *path, GfXmlHandlers handlers, GError **error)
{
  return path == NULL || !gf_xml_has_part (parts->xlsx->zip, path)
         || gf_xml_read (parts->book->reading, parts->xlsx->zip, path, &handlers, parts, error);
}

/* Those of the part @name in @folder, which this takes over (ECMA-376, part 2, section 9.3). */
static gboolean
read_relationships (Parts *parts, char *folder, const char *name, GError **error)
{
  g_autofree char *file = g_strconcat (name, ".rels", NULL);
  g_autofree char *path = g_build_filename (folder, "_rels", file, NULL);

  g_free (parts->folder);
  parts->folder = folder;
  return read_optional (parts, path, (GfXmlHandlers){ start_relationship }, error);
}

/* Returns FALSE with no error if there is no workbook. */
static gboolean
read_parts (GfWorkbook *book, GfXlsx *xlsx, GError **error)
{
  g_auto (Parts) parts = {
    .book = book,
    .xlsx = xlsx,
    .targets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .text = g_string_new (NULL),
  };
  const char *path;

  if (!read_relationships (&parts, g_strdup ("/"), "", error))
    return FALSE;
  path = parts.book_path != NULL ? parts.book_path : "/xl/workbook.xml";

  /* The parts of an .xlsb file are not XML. */
  return !g_str_has_suffix (path, ".bin")
         && read_relationships (&parts, g_path_get_dirname (path), strrchr (path, '/') + 1, error)
         && read_optional (&parts, path, (GfXmlHandlers){ start_in_workbook }, error)
         && parts.is_workbook
         && (parts.styles_path == NULL
             || gf_xml_read (book->reading, xlsx->zip, parts.styles_path,
                             &(GfXmlHandlers){ start_in_styles, end_in_styles }, &parts, error))
         && read_optional (&parts, parts.strings_path,
                           (GfXmlHandlers){ start_in_strings, end_in_strings }, error);
}

GfTable *
gf_xlsx_read (GfWorkbook *book, GsfInfile *zip, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) strings = g_ptr_array_new ();
  GfXlsx xlsx = { .reading = book->reading, .zip = zip, .paths = paths, .strings = strings };
  GfTable *table = NULL;

  gf_serial_styles_init (&xlsx.styles, book->reading);
  if (read_parts (book, &xlsx, error))
    table = gf_workbook_read (book, gf_xlsx_read_sheet, &xlsx, error);
  gf_serial_styles_clear (&xlsx.styles);
  gf_dictionary_clear (&xlsx.store);
  return table;
}
