/* The workbooks of Excel 5 to 2003 ([MS-XLS], section 2.4). FreeXL would not do for these: it
 * leaves every formula's cell empty, and gives an error cell as the number 1. */
#include "base/gf-bits.h"
#include "base/gf-format.h"
#include "import/cells/gf-dictionary.h"
#include "import/formats/gf-biff.h"
#include "import/formats/gf-serial.h"
#include "import/formats/gf-workbook-formats.h"
#include "import/formats/gf-xml.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum
{
  FORMULA = 0x0006,
  END = 0x000a,
  DATE_1904 = 0x0022,
  FILE_PASS = 0x002f,
  CODE_PAGE = 0x0042,
  BOUND_SHEET = 0x0085,
  MUL_RK = 0x00bd,
  RICH_LABEL = 0x00d6,
  STYLE = 0x00e0,
  MERGE_CELLS = 0x00e5,
  SHARED_STRINGS = 0x00fc,
  SHARED_LABEL = 0x00fd,
  NUMBER = 0x0203,
  LABEL = 0x0204,
  BOOL_ERR = 0x0205,
  STRING = 0x0207,
  ROW = 0x0208,
  RK = 0x027e,
  FORMAT = 0x041e,
  BEGIN = 0x0809,
} RecordType;

#define EXCEL_97 0x0600
#define N_ROWS 65536
#define ROW_HIDDEN 0x20
#define FORMULA_RECALCULATE 0x02

typedef struct
{
  GfWorkbook *book;
  GfBiff stream;
  char encoding[16];
  GArray *starts;     /* Where each sheet begins, as a gsize. */
  GPtrArray *strings; /* Shared between the sheets, and kept in the store. */
  GfDictionary store;
  GfSerialStyles styles;
  GString *text;
} Xls;

/* A cell whose value is still to be read: cells may be written in any order. */
typedef struct
{
  guint16 row, column, type, style;
  guint32 at, end;
} Cell;

typedef struct
{
  GArray *cells;
  GArray *merges; /* Four guint16 for each: the rows, and then the columns. */
  guint8 hidden[N_ROWS];
} Index;

static gboolean
check_stream (const Xls *self, const GfBiff *stream, GError **error)
{
  if (stream->bad_text)
    return gf_reading_refuse_encoding (self->book->reading, error);
  return !stream->failed
         || gf_reading_refuse_damaged (self->book->reading, _ ("a record is cut short"), error);
}

static void
add_cell (Index *index, GfBiff *stream, guint type, guint row, guint column)
{
  Cell cell = { .row = row, .column = column, .type = type, .style = gf_biff_read (stream, 2) };

  cell.at = stream->at;
  cell.end = stream->end;
  g_array_append_val (index->cells, cell);
}

static void
index_record (Index *index, GfBiff *stream, guint type)
{
  guint row, column;

  switch (type)
    {
    case ROW:
      row = gf_biff_read (stream, 2);
      gf_biff_read (stream, 8);
      index->hidden[row] = (gf_biff_read (stream, 4) >> 16 & ROW_HIDDEN) != 0;
      break;
    case MERGE_CELLS:
      for (guint n = 4 * gf_biff_read (stream, 2); n > 0 && gf_biff_has_more (stream); n--)
        g_array_append_vals (index->merges, &(guint16){ gf_biff_read (stream, 2) }, 1);
      break;
    case MUL_RK:
      row = gf_biff_read (stream, 2);
      column = gf_biff_read (stream, 2);
      for (; stream->end - stream->at > 6 && !stream->failed; gf_biff_read (stream, 4))
        add_cell (index, stream, RK, row, column++);
      break;
    case FORMULA:
    case RICH_LABEL:
    case SHARED_LABEL:
    case NUMBER:
    case LABEL:
    case BOOL_ERR:
    case RK:
      row = gf_biff_read (stream, 2);
      column = gf_biff_read (stream, 2);
      add_cell (index, stream, type, row, column);
      break;
    default:
      break;
    }
}

static int
compare_cells (gconstpointer a, gconstpointer b)
{
  const Cell *first = a, *second = b;

  return first->row != second->row ? first->row - second->row : first->column - second->column;
}

/* A chart on the sheet has records of the same types, between a beginning and an end of its own. */
static void
index_sheet (Index *index, GfBiff *stream)
{
  guint depth = 1;

  stream->failed |= gf_biff_next (stream) != BEGIN;
  while (depth > 0 && !stream->failed)
    {
      guint type = gf_biff_next (stream);

      depth += type == BEGIN;
      depth -= type == END;
      if (depth == 1)
        index_record (index, stream, type);
    }
  g_array_sort (index->cells, compare_cells);
}

/* Thirty bits of an integer or of a double, which may count hundredths. */
static double
decode_rk (guint32 bits)
{
  double value = (bits & 2) != 0 ? (double) (gint32) (bits & ~3U) / 4
                                 : gf_bits_to_double ((guint64) (bits & ~3U) << 32);

  return (bits & 1) != 0 ? value / 100 : value;
}

static GfSheetKind
write_number (Xls *self, guint style, double value)
{
  if (gf_serial_write (&self->styles, gf_serial_styles_get_kind (&self->styles, style), value,
                       self->text))
    return GF_SHEET_TEXT;
  g_string_assign (self->text, isfinite (value) ? gf_format_exact (value).text : "#NUM!");
  return isfinite (value) ? GF_SHEET_NUMBER : GF_SHEET_ERROR;
}

static GfSheetKind
write_flag (Xls *self, guint8 value, gboolean is_error)
{
  static const char *const errors[] = {
    "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"
  };

  /* The codes of the errors are 0, 7, 15, 23, 29 and 36, and 42 for #N/A. */
  if (is_error)
    g_string_assign (self->text, value < 42 ? errors[value / 7] : "#N/A");
  else
    g_string_assign (self->text, value != 0 ? "TRUE" : "FALSE");
  return is_error ? GF_SHEET_ERROR : GF_SHEET_TEXT;
}

/* A result that is not a number is marked by two bytes of ones. Text follows in a record of its
 * own, after at most one that defines a shared or an array formula. */
static void
read_formula (Xls *self, GfBiff *stream, guint style, GfSheetCell *cell)
{
  guint64 result = gf_biff_read (stream, 8);
  guint8 type = result & 0xff;

  cell->recalculate = (gf_biff_read (stream, 2) & FORMULA_RECALCULATE) != 0;
  if (result >> 48 != 0xffff)
    cell->kind = write_number (self, style, gf_bits_to_double (result));
  else if (type == 1 || type == 2)
    cell->kind = write_flag (self, result >> 16 & 0xff, type == 2);
  else if (type == 0)
    {
      guint next = gf_biff_next (stream);

      if (next == STRING || (next != END && next != FORMULA && gf_biff_next (stream) == STRING))
        gf_biff_read_string (stream, 2, self->text);
      else
        cell->kind = GF_SHEET_NO_RESULT;
    }
}

static gboolean
copy_cell (Xls *self, const Cell *stored, GfSheet *sheet, GError **error)
{
  GfSheetCell cell = { .kind = GF_SHEET_TEXT, .column = stored->column, .n_repeats = 1 };
  GfBiff stream = self->stream;
  guint64 bits;

  stream.at = stored->at;
  stream.end = stored->end;
  g_string_truncate (self->text, 0);
  switch (stored->type)
    {
    case NUMBER:
      cell.kind = write_number (self, stored->style, gf_bits_to_double (gf_biff_read (&stream, 8)));
      break;
    case RK:
      cell.kind = write_number (self, stored->style, decode_rk (gf_biff_read (&stream, 4)));
      break;
    case BOOL_ERR:
      bits = gf_biff_read (&stream, 2);
      cell.kind = write_flag (self, bits & 0xff, bits > 0xff);
      break;
    case FORMULA:
      read_formula (self, &stream, stored->style, &cell);
      break;
    case SHARED_LABEL:
      if ((bits = gf_biff_read (&stream, 4)) >= self->strings->len)
        return gf_reading_refuse_damaged (self->book->reading, _ ("a cell’s text is missing"),
                                          error);
      g_string_assign (self->text, self->strings->pdata[bits]);
      break;
    default:
      gf_biff_read_string (&stream, 2, self->text);
    }

  cell.text = self->text->str;
  return check_stream (self, &stream, error) && gf_sheet_add_cell (sheet, &cell, error);
}

/* Of two cells in one place, the later counts. */
static gboolean
copy_cells (Xls *self, const Index *index, GfSheet *sheet, GError **error)
{
  const Cell *cells = (const Cell *) (gpointer) index->cells->data;
  guint n_cells = index->cells->len;
  GError *cause = NULL;

  for (guint i = 0; i < n_cells; i++)
    {
      gboolean last = i + 1 == n_cells || cells[i + 1].row != cells[i].row;

      if (i == 0 || cells[i - 1].row != cells[i].row)
        gf_sheet_start_row (sheet, cells[i].row, 1, index->hidden[cells[i].row]);
      if (!last && cells[i + 1].column == cells[i].column)
        continue;
      if (!copy_cell (self, &cells[i], sheet, &cause)
          || (last && !gf_sheet_end_row (sheet, &cause)))
        break;
    }
  if (cause != NULL)
    g_propagate_error (error, cause);
  return cause == NULL;
}

static gboolean
read_sheet (guint number, GfSheet *sheet, gpointer data, GError **error)
{
  Xls *self = data;
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (Cell));
  g_autoptr (GArray) merges = g_array_new (FALSE, FALSE, sizeof (guint16));
  g_autofree Index *index = g_new0 (Index, 1);
  GfBiff stream = self->stream;

  index->cells = cells;
  index->merges = merges;
  stream.at = stream.end = g_array_index (self->starts, gsize, number);
  index_sheet (index, &stream);
  if (!check_stream (self, &stream, error) || !copy_cells (self, index, sheet, error))
    return FALSE;

  for (guint i = 0; i + 4 <= merges->len; i += 4)
    {
      const guint16 *bounds = &g_array_index (merges, guint16, i);

      gf_sheet_add_merge (sheet, bounds[0], bounds[2], bounds[1], bounds[3]);
    }
  return TRUE;
}

/* Charts and macros are sheets too, of other types. */
static void
list_sheet (Xls *self)
{
  gsize start = gf_biff_read (&self->stream, 4);
  gboolean hidden = (gf_biff_read (&self->stream, 1) & 3) != 0;

  if (gf_biff_read (&self->stream, 1) != 0)
    return;
  gf_biff_read_string (&self->stream, 1, self->text);
  gf_workbook_add_sheet (self->book, self->text->str, hidden);
  g_array_append_val (self->starts, start);
}

static gboolean
read_strings (Xls *self, GError **error)
{
  for (guint64 n = gf_biff_read (&self->stream, 8) >> 32; n > 0 && gf_biff_has_more (&self->stream);
       n--)
    {
      char *kept;

      gf_biff_read_string (&self->stream, 2, self->text);
      if ((kept = gf_dictionary_keep (&self->store, self->text->str, self->text->len, error))
          == NULL)
        return FALSE;
      g_ptr_array_add (self->strings, kept);
    }
  return TRUE;
}

static void
set_code_page (Xls *self, guint page)
{
  if (page == 10000 || page == 0x8000)
    g_strlcpy (self->encoding, "MACINTOSH", sizeof self->encoding);
  else
    g_snprintf (self->encoding, sizeof self->encoding, "CP%u", page == 0x8001 ? 1252 : page);
}

static gboolean
read_global (Xls *self, guint type, GError **error)
{
  GfBiff *stream = &self->stream;
  guint id;

  switch (type)
    {
    case FILE_PASS:
      return gf_reading_refuse_password (self->book->reading, error);
    case SHARED_STRINGS:
      return read_strings (self, error);
    case CODE_PAGE:
      set_code_page (self, gf_biff_read (stream, 2));
      break;
    case DATE_1904:
      self->styles.from_1904 = gf_biff_read (stream, 2) != 0;
      break;
    case FORMAT:
      id = gf_biff_read (stream, 2);
      gf_biff_read_string (stream, stream->encoding != NULL ? 1 : 2, self->text);
      gf_serial_styles_add_format (&self->styles, id, self->text->str);
      break;
    case STYLE:
      gf_serial_styles_add (&self->styles, gf_biff_read (stream, 4) >> 16);
      break;
    case BOUND_SHEET:
      list_sheet (self);
      break;
    default:
      break;
    }
  return TRUE;
}

static gboolean
read_globals (Xls *self, GError **error)
{
  const char *encoding = gf_options_get_text (self->book->reading->options, &gf_param_encoding);
  GfBiff *stream = &self->stream;
  guint type;

  set_code_page (self, 1252);
  stream->failed |= gf_biff_next (stream) != BEGIN;
  if (gf_biff_read (stream, 2) != EXCEL_97)
    stream->encoding = encoding != NULL ? encoding : self->encoding;
  while ((type = gf_biff_next (stream)) != END && !stream->failed)
    if (!read_global (self, type, error))
      return FALSE;
  return check_stream (self, stream, error);
}

static GfTable *
read_stream (GfWorkbook *book, const guint8 *data, gsize size, GError **error)
{
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gsize));
  g_autoptr (GPtrArray) strings = g_ptr_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  Xls self = { book, { data, size }, .starts = starts, .strings = strings, .text = text };
  GfTable *table = NULL;

  gf_serial_styles_init (&self.styles, book->reading);
  if (read_globals (&self, error))
    table = gf_workbook_read (book, read_sheet, &self, error);
  gf_serial_styles_clear (&self.styles);
  gf_dictionary_clear (&self.store);
  return table;
}

GfTable *
gf_xls_read (GfWorkbook *book, GsfInfile *compound, GError **error)
{
  g_autoptr (GObject) encrypted = G_OBJECT (gf_xml_open_part (compound, "EncryptedPackage"));
  g_autoptr (GObject) stream = G_OBJECT (gf_xml_open_part (compound, "Workbook"));
  const guint8 *data = NULL;
  gsize size;

  if (encrypted != NULL)
    {
      gf_reading_refuse_password (book->reading, error);
      return NULL;
    }
  if (stream == NULL && (stream = G_OBJECT (gf_xml_open_part (compound, "Book"))) == NULL)
    return NULL;

  size = gsf_input_size (GSF_INPUT (stream));
  if (size <= MIN (gf_source_get_size (book->reading->source), G_MAXINT32))
    data = gsf_input_read (GSF_INPUT (stream), size, NULL);
  if (data != NULL)
    return read_stream (book, data, size, error);
  gf_reading_refuse_damaged (book->reading, _ ("a record is cut short"), error);
  return NULL;
}
