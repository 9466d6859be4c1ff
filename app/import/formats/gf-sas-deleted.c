/* SAS deletes a row by marking it, and ReadStat does not read the marks. The format has no
 * published definition; the offsets are those of Shotwell and Cummins, “SAS7BDAT Database Binary
 * Format”, and of the readers that follow it. So the marks count only if they add up to the number
 * of deleted rows that the file also gives. */
#include "import/formats/gf-sas.h"

#include <glib/gi18n.h>

#define ALIGNED 0x33
#define ROW_SIZE_SIGNATURE 0xf7f7f7f7

/* The type of a page. */
#define HAS_DELETED 0x0080
#define HAS_ROWS 0x0300
#define IS_INDEX 0x9000

typedef struct
{
  const GfSource *source;
  gboolean failed, big_endian;
  gsize word; /* 4 or 8 bytes. */
  gsize first_page, page_size, row_length;
  guint64 n_deleted[2]; /* Descriptions of the format differ on which of two words holds this. */
} Layout;

static guint64
read_number (Layout *self, guint64 offset, gsize n_bytes)
{
  gsize size = gf_source_get_size (self->source);
  guint8 bytes[8];
  guint64 value = 0;

  self->failed |= offset > size || n_bytes > size - offset
                  || !gf_source_read (self->source, offset, bytes, n_bytes, NULL);
  for (gsize i = 0; i < n_bytes && !self->failed; i++)
    value = value << 8 | bytes[self->big_endian ? i : n_bytes - 1 - i];
  return value;
}

/* A page begins with four words, the last of which counts its unused bytes. Then come its type, its
 * numbers of blocks and of subheaders, and three words that point to each subheader. */
static guint
read_page_field (Layout *self, gsize page, gsize field)
{
  return read_number (self, page + 4 * self->word + 2 * field, 2);
}

static gsize
find_pointer (const Layout *self, gsize page, gsize index)
{
  return page + 4 * self->word + 8 + 3 * self->word * index;
}

static void
read_layout (Layout *self)
{
  gsize padding = read_number (self, 35, 1) == ALIGNED ? 4 : 0;
  guint n_subheaders;

  self->word = read_number (self, 32, 1) == ALIGNED ? 8 : 4;
  self->big_endian = read_number (self, 37, 1) == 0;
  self->first_page = read_number (self, 196 + padding, 4);
  self->page_size = read_number (self, 200 + padding, 4);
  self->failed |= self->page_size < 1024;

  n_subheaders = read_page_field (self, self->first_page, 2);
  for (guint i = 0; i < n_subheaders && self->row_length == 0 && !self->failed; i++)
    {
      guint64 at = self->first_page
                   + read_number (self, find_pointer (self, self->first_page, i), self->word);

      if (read_number (self, at, 4) != ROW_SIZE_SIGNATURE
          && read_number (self, at + self->word - 4, 4) != ROW_SIZE_SIGNATURE)
        continue;
      self->row_length = read_number (self, at + 5 * self->word, self->word);
      self->n_deleted[0] = read_number (self, at + 7 * self->word, self->word);
      self->n_deleted[1] = read_number (self, at + 8 * self->word, self->word);
    }
}

/* After the rows and the unused bytes comes a bit for each row, the highest of a byte first. */
static void
list_marked (Layout *self, gsize page, guint n_rows, gsize first_row, GArray *rows)
{
  gsize start = (find_pointer (self, 0, read_page_field (self, page, 2)) + 7) / 8 * 8;
  guint64 marks =
      start + n_rows * self->row_length + read_number (self, page + 3 * self->word, self->word);

  self->failed |= marks > self->page_size || (n_rows + 7) / 8 > self->page_size - marks;
  for (guint i = 0, byte = 0; i < n_rows && !self->failed; i++)
    {
      byte = i % 8 == 0 ? read_number (self, page + marks + i / 8, 1) : byte << 1;
      if ((byte & 0x80) != 0)
        g_array_append_vals (rows, &(guint32){ first_row + i }, 1);
    }
}

GArray *
gf_sas_list_deleted_rows (const GfReading *reading, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  gsize size = gf_source_get_size (reading->source), n_rows = 0;
  Layout self = { .source = reading->source };
  gboolean has_deleted = FALSE;

  read_layout (&self);
  for (gsize page = self.first_page; !self.failed && page + self.page_size <= size;
       page += self.page_size)
    {
      guint type = read_page_field (&self, page, 0), n_here;

      if (!gf_reading_check_shape (reading, n_rows, 0, error)
          || !gf_progress_check (reading->progress, error))
        return NULL;
      if ((type & IS_INDEX) != 0)
        continue;
      has_deleted |= (type & HAS_DELETED) != 0;
      if ((type & HAS_ROWS) == 0)
        continue;

      n_here = (guint16) (read_page_field (&self, page, 1) - read_page_field (&self, page, 2));
      if ((type & HAS_DELETED) != 0)
        list_marked (&self, page, n_here, n_rows, rows);
      n_rows += n_here;
    }

  /* What else may be wrong with the file is for ReadStat to find. */
  if (!has_deleted
      || (!self.failed
          && (rows->len == self.n_deleted[0] || (rows->len > 0 && rows->len == self.n_deleted[1]))))
    return g_steal_pointer (&rows);

  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               _ ("“%s” still holds rows that were deleted in SAS, and Goodfit cannot tell them "
                  "from the others. Copy the data set in SAS (data new; set old; run;), which "
                  "leaves them out, and open the copy."),
               gf_source_get_name (reading->source));
  return NULL;
}
