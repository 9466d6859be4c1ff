#include "import/formats/gf-xlsx.h"

typedef struct
{
  GfWorkbook *book;
  GfXlsx *xlsx;
  GHashTable *targets; /* The paths of parts, by the ids of their relationships. */
  char *strings_path, *styles_path;

  GHashTable *formats; /* GfXlsxStyle plus one, by the ids of the workbook's own number formats. */
  gboolean in_formats, in_cell_styles, in_guide;
  GString *text;
} Parts;

static void
start_relationship (GfXml *xml, const char *name, gpointer data)
{
  Parts *parts = data;
  const char *id = gf_xml_get (xml, "Id"), *type = gf_xml_get (xml, "Type");
  const char *target = gf_xml_get (xml, "Target");
  g_autofree char *path = NULL;

  if (id == NULL || type == NULL || target == NULL)
    return;

  path = g_canonicalize_filename (target, "/xl");
  if (g_str_has_suffix (type, "/worksheet"))
    g_hash_table_insert (parts->targets, g_strdup (id), g_steal_pointer (&path));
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

  if (g_str_equal (name, "workbookPr"))
    parts->xlsx->from_1904 |=
        gf_xml_is (xml, "date1904", "1") || gf_xml_is (xml, "date1904", "true");
  if (g_str_equal (name, "sheet") && path != NULL)
    {
      gf_workbook_add_sheet (parts->book, gf_xml_get (xml, "name"),
                             state != NULL && !g_str_equal (state, "visible"));
      g_ptr_array_add (parts->xlsx->paths, g_strdup (path));
    }
}

/* Letters count only outside quotes, brackets and escapes. An m alone may be minutes. */
static GfXlsxStyle
classify_format (const char *code)
{
  gboolean time = FALSE, month = FALSE;

  for (const char *at = code; at != NULL && *at != '\0'; at = at != NULL ? at + 1 : NULL)
    if (*at == '"' || *at == '[')
      {
        time |= at[0] == '[' && g_ascii_tolower (at[1]) == 'h';
        at = strchr (at + 1, *at == '"' ? '"' : ']');
      }
    else if (*at == '\\' || *at == '_' || *at == '*')
      at += at[1] != '\0';
    else if (strchr ("dDyY", *at) != NULL)
      return GF_XLSX_DATE;
    else
      {
        time |= strchr ("hHsS", *at) != NULL;
        month |= *at == 'm' || *at == 'M';
      }

  if (time)
    return GF_XLSX_TIME;
  return month ? GF_XLSX_DATE : GF_XLSX_NUMBER;
}

/* The built-in formats are in ECMA-376, part 1, section 18.8.30. */
static GfXlsxStyle
classify_format_id (const Parts *parts, gsize id)
{
  gsize own = GPOINTER_TO_SIZE (g_hash_table_lookup (parts->formats, GSIZE_TO_POINTER (id)));

  if (own != 0)
    return own - 1;
  if ((id >= 18 && id <= 21) || (id >= 32 && id <= 33) || (id >= 45 && id <= 47))
    return GF_XLSX_TIME;
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
             ? GF_XLSX_DATE
             : GF_XLSX_NUMBER;
}

static void
start_in_styles (GfXml *xml, const char *name, gpointer data)
{
  Parts *parts = data;
  gsize id = gf_xml_get_count (xml, "numFmtId", 0);

  parts->in_formats |= g_str_equal (name, "numFmts");
  parts->in_cell_styles |= g_str_equal (name, "cellXfs");
  if (parts->in_formats && g_str_equal (name, "numFmt"))
    g_hash_table_insert (parts->formats, GSIZE_TO_POINTER (id),
                         GSIZE_TO_POINTER (classify_format (gf_xml_get (xml, "formatCode")) + 1));
  if (parts->in_cell_styles && g_str_equal (name, "xf"))
    g_byte_array_append (parts->xlsx->styles, &(guint8){ classify_format_id (parts, id) }, 1);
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

void
gf_xlsx_unescape (GString *text)
{
  char *to = strstr (text->str, "_x");

  if (to == NULL)
    return;
  for (const char *from = to; *from != '\0';)
    if (from[0] == '_' && from[1] == 'x' && strspn (from + 2, G_CSET_DIGITS "abcdefABCDEF") == 4
        && from[6] == '_')
      {
        gunichar character = g_ascii_strtoull (from + 2, NULL, 16);

        if (character != 0 && g_unichar_validate (character))
          to += g_unichar_to_utf8 (character, to);
        from += 7;
      }
    else
      *to++ = *from++;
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

  gf_xlsx_unescape (parts->text);
  kept = gf_dictionary_keep (&parts->xlsx->store, parts->text->str, parts->text->len, &error);
  if (kept == NULL
      || !gf_reading_check_shape (parts->book->reading, parts->xlsx->strings->len, 0, &error))
    gf_xml_stop (xml, error);
  g_ptr_array_add (parts->xlsx->strings, kept);
  g_string_truncate (parts->text, 0);
}

static gboolean
read_part (Parts *parts, const char *path, GfXmlHandlers handlers, GError **error)
{
  return path == NULL
         || gf_xml_read (parts->book->reading, parts->book->archive, path, &handlers, parts, error);
}

static gboolean
read_parts (GfWorkbook *book, GfXlsx *xlsx, GError **error)
{
  g_autoptr (GHashTable) targets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) formats = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  Parts parts = {
    .book = book, .xlsx = xlsx, .targets = targets, .formats = formats, .text = text
  };
  gboolean done =
      read_part (&parts, "xl/_rels/workbook.xml.rels", (GfXmlHandlers){ start_relationship }, error)
      && read_part (&parts, "xl/workbook.xml", (GfXmlHandlers){ start_in_workbook }, error)
      && read_part (&parts, parts.styles_path, (GfXmlHandlers){ start_in_styles, end_in_styles },
                    error);

  /* Some programs name a table of strings that they never write. */
  if (done && parts.strings_path != NULL && gf_xml_has_part (book->archive, parts.strings_path))
    done = read_part (&parts, parts.strings_path,
                      (GfXmlHandlers){ start_in_strings, end_in_strings }, error);
  g_free (parts.strings_path);
  g_free (parts.styles_path);
  return done;
}

GfTable *
gf_xlsx_read (GfWorkbook *book, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) strings = g_ptr_array_new ();
  g_autoptr (GByteArray) styles = g_byte_array_new ();
  GfXlsx xlsx = { .paths = paths, .strings = strings, .styles = styles };
  GfTable *table = NULL;

  if (read_parts (book, &xlsx, error))
    table = gf_workbook_read (book, gf_xlsx_read_sheet, &xlsx, error);
  gf_dictionary_clear (&xlsx.store);
  return table;
}
