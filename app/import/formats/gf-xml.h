/* Streams the XML parts of a zip archive past callbacks. Names are without their namespaces. */
#pragma once

#include "import/gf-reading.h"

#include <gsf/gsf.h>

typedef struct _GfXml GfXml;

typedef struct
{
  void (*start) (GfXml *xml, const char *name, gpointer data);
  void (*end) (GfXml *xml, const char *name, gpointer data); /* May be NULL. */
} GfXmlHandlers;

/* A part of any kind, or NULL. Paths may differ from the archive's in letter case. */
GsfInput *gf_xml_open_part (GsfInfile *archive, const char *path);
gboolean gf_xml_has_part (GsfInfile *archive, const char *path);

/* Refuses a part that is missing or malformed. */
gboolean gf_xml_read (const GfReading *reading, GsfInfile *archive, const char *path,
                      const GfXmlHandlers *handlers, gpointer data, GError **error);

/* For the handlers. An attribute of the element that is starting lasts until the handler returns,
 * and is NULL if it is absent; as a count, it is then @fallback. */
const char *gf_xml_get (GfXml *self, const char *attribute);
gsize gf_xml_get_count (GfXml *self, const char *attribute, gsize fallback);

/* Whether an attribute of this name, in any namespace, has the value. */
gboolean gf_xml_is (GfXml *self, const char *attribute, const char *value);
gboolean gf_xml_is_true (GfXml *self, const char *attribute);

/* Appends character data to @text from now on, or with NULL drops it. */
void gf_xml_collect (GfXml *self, GString *text);

/* Ends the reading early: with success, or with an error, which it takes over. */
void gf_xml_stop (GfXml *self, GError *error);
