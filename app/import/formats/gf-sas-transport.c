/* A transport file is made of records of 80 bytes: three about the library, and then each data set
 * under headers of its own (SAS technical paper TS-140). ReadStat is shown one at a time. */
#include "import/formats/gf-sas.h"
#include "import/formats/gf-workbook.h"

#include <glib/gi18n.h>

#define RECORD ((gsize) 80)
#define LIBRARY_BYTES (3 * RECORD)
#define MEMBER_BYTES (3 * RECORD) /* Its header, that of its description, and its name. */
#define PIECE (4096 * RECORD)
#define HEADER "HEADER RECORD*******"
#define CPORT "**COMPRESSED** **COMPRESSED**"

static gboolean
recognise_transport (const guchar *start, gsize length)
{
  return gf_has_signature (start, length, 0, HEADER "LIB")
         || gf_has_signature (start, length, 0, CPORT);
}

/* The length that a data set's name may have, if one begins here; else 0. */
static gsize
recognise_member (const guchar *start)
{
  if (gf_has_signature (start, MEMBER_BYTES, 0, HEADER "MEMBER  HEADER")
      && gf_has_signature (start, MEMBER_BYTES, RECORD, HEADER "DSCRPTR HEADER"))
    return 8;
  if (gf_has_signature (start, MEMBER_BYTES, 0, HEADER "MEMBV8  HEADER")
      && gf_has_signature (start, MEMBER_BYTES, RECORD, HEADER "DSCPTV8 HEADER"))
    return 32;
  return 0;
}

static gboolean
refuse_cport (const GfReading *reading, GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               _ ("“%s” was made by PROC CPORT, whose files only SAS can read. Export the data "
                  "set with the XPORT engine, or as a .sas7bdat file."),
               gf_source_get_name (reading->source));
  return FALSE;
}

/* Nothing says how long a data set is, so the whole file is searched for the next. */
static gboolean
list_members (GfWorkbook *members, GArray *starts, GError **error)
{
  const GfReading *reading = members->reading;
  gsize size = gf_source_get_size (reading->source);
  g_autofree guchar *piece = g_malloc (PIECE + MEMBER_BYTES);

  for (gsize offset = 0; offset < size; offset += PIECE)
    {
      gsize length = MIN (PIECE + MEMBER_BYTES, size - offset);

      if (!gf_progress_check (reading->progress, error)
          || !gf_source_read (reading->source, offset, piece, length, error))
        return FALSE;
      if (offset == 0 && gf_has_signature (piece, length, 0, CPORT))
        return refuse_cport (reading, error);

      for (gsize at = offset > 0 ? 0 : LIBRARY_BYTES; at < PIECE && at + MEMBER_BYTES <= length;
           at += RECORD)
        if (recognise_member (piece + at) > 0)
          {
            g_autofree char *name = g_strndup ((const char *) piece + at + 2 * RECORD + 8,
                                               recognise_member (piece + at));

            gf_workbook_add_sheet (members, g_strchomp (name), FALSE);
            g_array_append_vals (starts, &(gsize){ offset + at }, 1);
          }
    }
  g_array_append_val (starts, size);
  return TRUE;
}

static GfTable *
read_transport (GfReading *reading, GError **error)
{
  static const GfStatsFormat format = { readstat_parse_xport, gf_sas_dates, gf_sas_first_dates };
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gsize));
  g_auto (GfWorkbook) members = { NULL };
  GfStatsExtent extent = { .head = LIBRARY_BYTES };
  guint index;

  gf_workbook_init (&members, reading);
  if (!list_members (&members, starts, error))
    return NULL;
  if (members.names->len < 2)
    return gf_stats_file_read (reading, NULL, &format, error);
  if (!gf_workbook_choose (&members, &index, error))
    return NULL;

  extent.start = g_array_index (starts, gsize, index);
  extent.end = g_array_index (starts, gsize, index + 1);
  return gf_stats_file_read (reading, &extent, &format, error);
}

const GfFormat gf_import_sas_transport = {
  .id = "sas-transport",
  .title = N_ ("SAS transport file"),
  .suffixes = (const char *const[]){ "xpt", NULL },
  .typed = TRUE,
  .recognise = recognise_transport,
  .read = read_transport,
};
