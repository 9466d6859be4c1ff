#include "import/formats/gf-xml.h"

#include "base/gf-limits.h"

#include <glib/gi18n.h>
#include <libxml/parser.h>

#define PIECE 65536
#define MOST_LOOKUPS 16
#define ATTRIBUTE_FIELDS 5 /* Name, prefix, namespace, and the start and end of the value. */

struct _GfXml
{
  const GfReading *reading;
  const GfXmlHandlers *handlers;
  gpointer data;
  xmlParserCtxt *parser;
  gboolean stopped;
  GError *error;
  GString *text;

  const xmlChar **attributes;
  int n_attributes;
  GString *values[MOST_LOOKUPS];
  guint n_lookups;
};

static GsfInput *
open_child (GsfInfile *folder, const char *name)
{
  GsfInput *child = gsf_infile_child_by_name (folder, name);

  for (int i = 0; child == NULL && i < gsf_infile_num_children (folder); i++)
    if (g_ascii_strcasecmp (gsf_infile_name_by_index (folder, i), name) == 0)
      child = gsf_infile_child_by_index (folder, i);
  return child;
}

static gboolean
is_folder (GsfInput *part)
{
  return GSF_IS_INFILE (part) && gsf_infile_num_children (GSF_INFILE (part)) >= 0;
}

GsfInput *
gf_xml_open_part (GsfInfile *archive, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path + (*path == '/'), "/", -1);
  GsfInput *part = GSF_INPUT (g_object_ref (archive));

  for (GStrv step = steps; *step != NULL && part != NULL; step++)
    {
      g_autoptr (GObject) parent = G_OBJECT (part);

      part = is_folder (part) ? open_child (GSF_INFILE (parent), *step) : NULL;
    }
  if (part != NULL && is_folder (part))
    g_clear_object (&part);
  return part;
}

gboolean
gf_xml_has_part (GsfInfile *archive, const char *path)
{
  g_autoptr (GObject) part = G_OBJECT (gf_xml_open_part (archive, path));

  return part != NULL;
}

const char *
gf_xml_get (GfXml *self, const char *attribute)
{
  for (int i = 0; i < self->n_attributes; i++)
    {
      const char **fields = (const char **) self->attributes + ATTRIBUTE_FIELDS * i;

      if (g_str_equal (fields[0], attribute))
        {
          GString **value = &self->values[self->n_lookups++ % MOST_LOOKUPS];

          *value = *value != NULL ? g_string_truncate (*value, 0) : g_string_new (NULL);
          return g_string_append_len (*value, fields[3], fields[4] - fields[3])->str;
        }
    }
  return NULL;
}

gboolean
gf_xml_is (GfXml *self, const char *attribute, const char *value)
{
  for (int i = 0; i < self->n_attributes; i++)
    {
      const char **fields = (const char **) self->attributes + ATTRIBUTE_FIELDS * i;

      if (g_str_equal (fields[0], attribute) && (gsize) (fields[4] - fields[3]) == strlen (value)
          && memcmp (fields[3], value, strlen (value)) == 0)
        return TRUE;
    }
  return FALSE;
}

gboolean
gf_xml_is_true (GfXml *self, const char *attribute)
{
  return gf_xml_is (self, attribute, "1") || gf_xml_is (self, attribute, "true");
}

gsize
gf_xml_get_count (GfXml *self, const char *attribute, gsize fallback)
{
  const char *text = gf_xml_get (self, attribute);
  guint64 count = text != NULL ? g_ascii_strtoull (text, NULL, 10) : fallback;

  return MIN (count, G_MAXINT32);
}

void
gf_xml_collect (GfXml *self, GString *text)
{
  self->text = text;
}

void
gf_xml_stop (GfXml *self, GError *error)
{
  if (self->stopped)
    g_clear_error (&error);
  else
    self->error = error;
  self->stopped = TRUE;
}

static void
start_element (void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
               int n_namespaces, const xmlChar **namespaces, int n_attributes, int n_defaulted,
               const xmlChar **attributes)
{
  GfXml *self = data;

  self->attributes = attributes;
  self->n_attributes = n_attributes;
  if (!self->stopped)
    self->handlers->start (self, (const char *) name, self->data);
  self->n_attributes = 0;
}

static void
end_element (void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
  GfXml *self = data;

  if (!self->stopped && self->handlers->end != NULL)
    self->handlers->end (self, (const char *) name, self->data);
}

/* Text past the limit for a cell is dropped, but only once there is enough to be refused. */
static void
add_characters (void *data, const xmlChar *characters, int length)
{
  GfXml *self = data;

  if (self->text != NULL && self->text->len <= GF_MAX_CELL_BYTES)
    g_string_append_len (self->text, (const char *) characters, length);
}

/* No spreadsheet has a document type, whose entities could stand for other files or for far more
 * text than the archive holds. */
static void
refuse_document_type (void *data, const xmlChar *name, const xmlChar *public_id,
                      const xmlChar *system_id)
{
  GfXml *self = data;
  GError *error = NULL;

  gf_reading_refuse_damaged (self->reading, "<!DOCTYPE>", &error);
  gf_xml_stop (self, error);
  xmlStopParser (self->parser);
}

static gboolean
parse_part (GfXml *self, GsfInput *part, const char *path, GError **error)
{
  gsf_off_t size = gsf_input_size (part);

  for (gsf_off_t done = 0; done < size && !self->stopped; done += PIECE)
    {
      int length = (int) MIN (PIECE, size - done);
      const char *piece = (const char *) gsf_input_read (part, length, NULL);

      if (!gf_progress_check (self->reading->progress, error))
        return FALSE;
      if (piece == NULL
          || (xmlParseChunk (self->parser, piece, length, done + length == size) != 0
              && !self->parser->wellFormed && !self->stopped))
        return gf_reading_refuse_damaged (self->reading, path, error);
      gf_progress_set_fraction (self->reading->progress, (double) done / (double) size);
    }

  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

static gpointer
prepare_library (gpointer unused)
{
  xmlInitParser ();
  return NULL;
}

gboolean
gf_xml_read (const GfReading *reading, GsfInfile *archive, const char *path,
             const GfXmlHandlers *handlers, gpointer data, GError **error)
{
  static GOnce prepared = G_ONCE_INIT;
  g_autoptr (GObject) part = G_OBJECT (gf_xml_open_part (archive, path));
  GfXml self = { .reading = reading, .handlers = handlers, .data = data };
  xmlSAXHandler callbacks = {
    .initialized = XML_SAX2_MAGIC,
    .startElementNs = start_element,
    .endElementNs = end_element,
    .characters = add_characters,
    .ignorableWhitespace = add_characters,
    .cdataBlock = add_characters,
    .internalSubset = refuse_document_type,
  };
  gboolean done;

  if (part == NULL)
    return gf_reading_refuse_damaged (reading, path, error);
  if (!gf_reading_check_unpacked (reading, gsf_input_size (GSF_INPUT (part)), error))
    return FALSE;

  g_once (&prepared, prepare_library, NULL);
  self.parser = xmlCreatePushParserCtxt (&callbacks, &self, NULL, 0, NULL);
  /* Without NOENT, an ampersand in an attribute arrives still escaped. */
  xmlCtxtUseOptions (self.parser,
                     XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
  done = parse_part (&self, GSF_INPUT (part), path, error);

  xmlFreeParserCtxt (self.parser);
  g_clear_error (&self.error);
  for (guint i = 0; i < MOST_LOOKUPS && self.values[i] != NULL; i++)
    g_string_free (self.values[i], TRUE);
  return done;
}
