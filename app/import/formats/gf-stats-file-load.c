#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "import/formats/gf-stats-file.h"

#define BUFFER_BYTES 65536
#define FIRST_CELLS ((gsize) 1 << 16)
#define PREVIEW_ROWS 500

/* ReadStat reads a few bytes at a time. */
typedef struct
{
  const GfSource *source;
  GfStatsExtent extent;
  gsize size, position; /* Within the extent, */
  gsize start, length;  /* as are those of the buffer. */
  char buffer[BUFFER_BYTES];
} Input;

typedef struct
{
  GfStatsFile *file;
  const GfDateFormat *dates;
  GHashTable *known_formats; /* The GfDateFormat or NULL, by the text of a format. */
  GPtrArray *date_formats;   /* The same by column. */
  gsize n_declared_rows, n_rows, capacity;
  GError *error;
  Input input;
} Loader;

static int
open_input (const char *path, void *data)
{
  return 0;
}

static int
close_input (void *data)
{
  return 0;
}

static readstat_off_t
seek_input (readstat_off_t offset, readstat_io_flags_t whence, void *data)
{
  Input *input = &((Loader *) data)->input;
  gsize base = whence == READSTAT_SEEK_END ? input->size : 0;

  base = whence == READSTAT_SEEK_CUR ? input->position : base;
  if (base + (gsize) offset > input->size)
    return -1;
  input->position = base + (gsize) offset;
  return (readstat_off_t) input->position;
}

static gboolean
fill_buffer (Loader *self)
{
  GfProgress *progress = self->file->reading->progress;
  Input *input = &self->input;
  gboolean in_head = input->position < input->extent.head;
  gsize offset = input->position + (in_head ? 0 : input->extent.start - input->extent.head);

  input->start = input->position;
  input->length = MIN (BUFFER_BYTES, (in_head ? input->extent.head : input->size) - input->start);
  gf_progress_set_fraction (progress, (double) input->start / (double) input->size);
  return self->error == NULL && gf_progress_check (progress, &self->error)
         && gf_source_read (input->source, offset, input->buffer, input->length, &self->error);
}

static ssize_t
read_input (void *buffer, size_t length, void *data)
{
  Loader *self = data;
  Input *input = &self->input;
  gsize done = 0;

  while (done < length && input->position < input->size)
    {
      gsize count;

      if (input->position - input->start >= input->length && !fill_buffer (self))
        return -1;
      count = MIN (length - done, input->start + input->length - input->position);
      memcpy ((char *) buffer + done, input->buffer + (input->position - input->start), count);
      input->position += count;
      done += count;
    }
  return (ssize_t) done;
}

static readstat_error_t
ignore_progress (long size, readstat_progress_handler handler, void *context, void *data)
{
  return READSTAT_OK;
}

static int
go_on (gboolean fine)
{
  return fine ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static int
take_metadata (readstat_metadata_t *metadata, void *data)
{
  Loader *self = data;

  self->n_declared_rows = (gsize) MAX (metadata->row_count, 0);
  return go_on (gf_reading_check_shape (self->file->reading, self->n_declared_rows,
                                        (gsize) MAX (metadata->var_count, 0), &self->error));
}

static const GfDateFormat *
find_date_format (Loader *self, const char *format)
{
  gpointer found = NULL;

  if (format != NULL && !g_hash_table_lookup_extended (self->known_formats, format, NULL, &found))
    {
      found = (gpointer) gf_date_format_find (self->dates, format);
      g_hash_table_insert (self->known_formats, g_strdup (format), found);
    }
  return found;
}

static gboolean
make_room (GfCells *cells, gboolean words, gsize capacity, GError **error)
{
  gsize size = words ? sizeof (gint32) : sizeof (double);
  gpointer room = gf_memory_alloc (capacity, size, error);

  if (room == NULL)
    return FALSE;
  if (cells->n_rows > 0)
    memcpy (room, g_bytes_get_data (cells->storage, NULL), cells->n_rows * size);
  g_clear_pointer (&cells->storage, g_bytes_unref);
  cells->storage = g_bytes_new_take (room, capacity * size);
  cells->codes = words ? room : NULL;
  cells->numbers = words ? NULL : room;
  return TRUE;
}

static int
take_variable (int index, readstat_variable_t *variable, const char *label_name, void *data)
{
  Loader *self = data;
  GfStatsFile *file = self->file;
  gboolean words = readstat_variable_get_type_class (variable) == READSTAT_TYPE_CLASS_STRING;
  const char *name = readstat_variable_get_name (variable);
  const char *label = readstat_variable_get_label (variable);
  const GfDateFormat *date =
      words ? NULL : find_date_format (self, readstat_variable_get_format (variable));
  GfCells *cells = gf_cells_array_add (file->columns);

  cells->range[0] = cells->range[1] = NAN;
  cells->typed = words && !gf_reading_has_first_rules (file->reading);
  g_ptr_array_add (self->date_formats, (gpointer) date);
  g_ptr_array_add (file->names, g_utf8_make_valid (name != NULL ? name : "", -1));
  g_ptr_array_add (file->labels, label != NULL ? g_utf8_make_valid (label, -1) : NULL);
  g_ptr_array_add (file->label_names, g_strdup (label_name));
  return go_on (self->capacity == 0
                && gf_reading_check_shape (file->reading, 0, file->columns->len, &self->error)
                && make_room (cells, words, 1, &self->error));
}

static int
take_weight (readstat_variable_t *variable, void *data)
{
  GfStatsFile *file = ((Loader *) data)->file;
  guint index = variable != NULL ? (guint) readstat_variable_get_index (variable) : G_MAXUINT;

  if (index < file->columns->len && !gf_reading_has_first_rules (file->reading))
    file->weight = file->columns->pdata[index];
  return READSTAT_HANDLER_OK;
}

/* The number of rows that a file declares is believed only as they arrive. */
static gboolean
add_row (Loader *self)
{
  GPtrArray *columns = self->file->columns;

  if (!gf_reading_check_shape (self->file->reading, ++self->n_rows, 0, &self->error))
    return FALSE;
  if (self->n_rows <= self->capacity)
    return TRUE;

  self->capacity = MAX (2 * self->capacity, FIRST_CELLS / columns->len + 1);
  if (self->n_declared_rows >= self->n_rows)
    self->capacity = MIN (self->capacity, self->n_declared_rows);
  for (guint i = 0; i < columns->len; i++)
    {
      GfCells *cells = columns->pdata[i];

      if (!make_room (cells, cells->codes != NULL, self->capacity, &self->error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
store_text (Loader *self, GfCells *cells, const char *text)
{
  gsize length = text != NULL ? strlen (text) : 0;
  gint32 code;

  if (length > GF_MAX_CELL_BYTES)
    return gf_reading_refuse_long_cell (self->file->reading, self->n_rows, &self->error);
  code = gf_dictionary_add (&cells->texts, length > 0 ? text : "", length, &self->error);
  cells->codes[cells->n_rows++] = code;
  return code >= 0;
}

static int
take_value (int row, readstat_variable_t *variable, readstat_value_t value, void *data)
{
  Loader *self = data;
  GfStatsFile *file = self->file;
  guint index = readstat_variable_get_index_after_skipping (variable);
  gboolean missing = readstat_value_is_missing (value, variable);
  GfCells *cells;
  double number;

  if (index >= file->columns->len)
    return READSTAT_HANDLER_ABORT;
  cells = file->columns->pdata[index];
  if (cells->n_rows == self->n_rows && !add_row (self))
    return READSTAT_HANDLER_ABORT;

  if (missing
      && (!readstat_value_is_system_missing (value) || readstat_value_is_tagged_missing (value)))
    g_hash_table_add (file->declared, cells);
  if (cells->codes != NULL)
    return go_on (store_text (self, cells, missing ? NULL : readstat_string_value (value)));

  number = missing ? (double) NAN : readstat_double_value (value);
  cells->numbers[cells->n_rows++] = isfinite (number) ? number : (double) NAN;
  cells->n_plain += isfinite (number) != 0;
  return READSTAT_HANDLER_OK;
}

static int
take_label (const char *name, readstat_value_t value, const char *label, void *data)
{
  GHashTable *sets = ((Loader *) data)->file->label_sets, *set;
  GfText number = gf_format_exact (readstat_double_value (value) + 0.0);
  const char *code = readstat_value_type_class (value) == READSTAT_TYPE_CLASS_STRING
                         ? readstat_string_value (value)
                         : number.text;

  if (name == NULL || code == NULL || label == NULL || *label == '\0')
    return READSTAT_HANDLER_OK;
  if ((set = g_hash_table_lookup (sets, name)) == NULL)
    {
      set = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
      g_hash_table_insert (sets, g_strdup (name), set);
    }
  g_hash_table_insert (set, g_strstrip (g_utf8_make_valid (code, -1)),
                       g_utf8_make_valid (label, -1));
  return READSTAT_HANDLER_OK;
}

static readstat_error_t
run_parser (Loader *self, const GfStatsFormat *format)
{
  const GfReading *reading = self->file->reading;
  const char *encoding = gf_options_get_text (reading->options, &gf_param_encoding);
  readstat_parser_t *parser = readstat_parser_init ();
  readstat_error_t status;

  readstat_set_io_ctx (parser, self);
  readstat_set_open_handler (parser, open_input);
  readstat_set_close_handler (parser, close_input);
  readstat_set_seek_handler (parser, seek_input);
  readstat_set_read_handler (parser, read_input);
  readstat_set_update_handler (parser, ignore_progress);
  readstat_set_metadata_handler (parser, take_metadata);
  readstat_set_variable_handler (parser, take_variable);
  readstat_set_fweight_handler (parser, take_weight);
  readstat_set_value_handler (parser, take_value);
  readstat_set_value_label_handler (parser, take_label);
  if (encoding != NULL)
    readstat_set_file_character_encoding (parser, encoding);
  if (reading->preview)
    readstat_set_row_limit (parser, PREVIEW_ROWS);

  status = format->parse (parser, "", self);
  readstat_parser_free (parser);
  return status;
}

gboolean
gf_stats_file_load (GfStatsFile *file, const GfSource *source, const GfStatsExtent *extent,
                    const GfStatsFormat *format, GError **error)
{
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) date_formats = g_ptr_array_new ();
  g_autofree Loader *self = g_new0 (Loader, 1);
  Input *input = &self->input;
  readstat_error_t status;

  self->file = file;
  self->dates = gf_reading_has_first_rules (file->reading) ? format->first_dates : format->dates;
  self->known_formats = known;
  self->date_formats = date_formats;
  input->source = source;
  input->extent = extent != NULL ? *extent : (GfStatsExtent){ .end = gf_source_get_size (source) };
  input->size = input->extent.head + input->extent.end - input->extent.start;
  status = run_parser (self, format);

  for (guint i = 0; i < file->columns->len && status == READSTAT_OK; i++)
    if (((GfCells *) file->columns->pdata[i])->n_rows != self->n_rows)
      status = READSTAT_ERROR_ROW_WIDTH_MISMATCH;
    else if (date_formats->pdata[i] != NULL)
      gf_date_format_convert (date_formats->pdata[i], file->columns->pdata[i]);

  if (self->error != NULL)
    {
      g_propagate_error (error, self->error);
      return FALSE;
    }
  if (status == READSTAT_ERROR_CONVERT_BAD_STRING || status == READSTAT_ERROR_UNSUPPORTED_CHARSET)
    return gf_reading_refuse_encoding (file->reading, error);
  return status == READSTAT_OK
         || gf_reading_refuse_damaged (file->reading, readstat_error_message (status), error);
}
