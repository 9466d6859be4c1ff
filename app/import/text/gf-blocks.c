#include "import/text/gf-blocks.h"

#include "import/cells/gf-meaning.h"
#include "import/cells/gf-tidy.h"
#include "import/text/gf-footer.h"

#define STRETCH ((gsize) 128 << 10)
#define MOST_NAME_ROWS 6
#define MOST_PREAMBLE_ROWS 60
#define MOST_SUMMARY_ROWS 8

/* What is known of a block so far. */
typedef struct
{
  GfBlock block;
  gsize n_rows, n_summaries; /* Those with values, and those of them that are means or settings. */
  gsize n_word_rows;
  guint n_names, width;
  gboolean beyond_pairs; /* A row has more than a label and a value. */
  gboolean labelled;     /* Every row begins with a word. */
} Block;

/* A row of words, which may turn out to be a header. */
typedef struct
{
  GStrv texts;
  gsize start;
  gboolean set_off; /* By an empty line or a title. */
} Names;

typedef struct
{
  const GfPiece *piece;
  GArray *blocks;
  GHashTable *headers; /* The rows above the present block's values, as single strings. */

  /* The rows of words since the last with values. */
  GArray *names;
  gsize title; /* Where the first that is set off begins, or 0. */
  gboolean gap, repeated;

  /* A table of words alone, such as a key to the codes, has no values to give it away. */
  guint value_field; /* One at which the last row with values had one. */
  gsize legend, n_legend_rows;
} Search;

static void
clear_names (gpointer names)
{
  g_strfreev (((Names *) names)->texts);
}

/* A number, a date or a time, as far as a glance can tell: it has a digit, and begins as they do.
 */
static gboolean
is_value (const GfPiece *piece, const GfRecord *record, guint field)
{
  const char *at = piece->text + gf_piece_get_start (piece, record, field);
  const char *end = piece->text + gf_piece_get_end (piece, record, field);
  guint n_letters = 0;

  while (at < end && !g_ascii_isalnum (*at))
    at++;
  if (at == end || !g_ascii_isdigit (*at))
    return FALSE;
  for (; at < end; at++)
    n_letters += g_ascii_isalpha (*at) != 0;
  return n_letters <= 3;
}

/* The first field that is a value, or the number of fields. */
static guint
find_value (const GfPiece *piece, const GfRecord *record)
{
  guint field = 0;

  while (field < record->n_fields && !is_value (piece, record, field))
    field++;
  return field;
}

static char *
dup_text (const GfPiece *piece, const GfRecord *record, guint field)
{
  guint32 start = gf_piece_get_start (piece, record, field);
  char *text =
      g_utf8_make_valid (piece->text + start, gf_piece_get_end (piece, record, field) - start);

  gf_tidy_unquote (text, strlen (text));
  gf_tidy_spaces (text);
  return text;
}

/* The tidied fields, up to the last that is not blank. */
static GStrv
dup_texts (const GfPiece *piece, const GfRecord *record)
{
  GStrv texts = g_new0 (char *, record->n_fields + 1);
  guint n_used = record->n_fields;

  for (guint field = 0; field < record->n_fields; field++)
    texts[field] = dup_text (piece, record, field);
  while (n_used > 0 && *texts[n_used - 1] == '\0')
    g_clear_pointer (&texts[--n_used], g_free);
  return texts;
}

static guint
count_filled (GStrv texts)
{
  guint count = 0;

  for (; *texts != NULL; texts++)
    count += **texts != '\0';
  return count;
}

static Block *
get_block (const Search *search)
{
  return &g_array_index (search->blocks, Block, search->blocks->len - 1);
}

/* Whether @names, and not a row with slips in it, stand above the values of @record. */
static gboolean
heads_values (const Search *search, const Names *names, const GfRecord *record)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (GStrv) below = dup_texts (search->piece, record);
  guint n_below = g_strv_length (below), n_filled = count_filled (names->texts), n_over_values = 0;
  const Block *block = get_block (search);

  for (guint field = 0; names->texts[field] != NULL; field++)
    {
      char *text = names->texts[field];

      if (*text == '\0')
        continue;
      if (gf_meaning_of (text).kind <= GF_KIND_FILLER || !g_hash_table_add (seen, text)
          || (field < n_below && g_str_equal (text, below[field])))
        return FALSE;
      n_over_values += field < n_below && is_value (search->piece, record, field);
    }
  if (n_over_values == 0 || n_filled + 1 < count_filled (below))
    return FALSE;
  return names->set_off || n_over_values == n_filled || n_over_values > (block->n_names > 1 ? 2 : 1)
         || g_strv_length (names->texts) > MAX (block->width, block->n_names);
}

static gboolean
may_begin_legend (const Search *search, GStrv texts)
{
  const Block *block = get_block (search);

  if (search->repeated || g_str_has_suffix (texts[0], ":"))
    return FALSE;
  if (block->n_rows == 0)
    return search->gap && block->n_word_rows > 2 && g_strv_length (texts) > block->width;
  return search->title != 0 && search->value_field < g_strv_length (texts)
         && gf_meaning_of (texts[search->value_field]).kind == GF_KIND_WORD;
}

static void
add_words (Search *search, const GfRecord *record, gsize start)
{
  Names names = { dup_texts (search->piece, record), start };
  g_autofree char *line = g_strjoinv ("\t", names.texts);
  gboolean is_title = count_filled (names.texts) < 2;

  if (search->title == 0 && (search->gap || is_title))
    search->title = search->gap || get_block (search)->width > 2 ? start : 0;
  names.set_off = search->title != 0;
  search->repeated |= !is_title && g_hash_table_contains (search->headers, line);
  if (is_title)
    {
      g_strfreev (names.texts);
      return;
    }
  if (search->legend == 0 && may_begin_legend (search, names.texts))
    search->legend = start;
  search->n_legend_rows += search->legend != 0;
  if (get_block (search)->n_rows == 0)
    {
      get_block (search)->n_word_rows++;
      get_block (search)->width = MAX (get_block (search)->width, record->n_fields);
    }
  if (search->names->len == MOST_NAME_ROWS)
    g_array_remove_index (search->names, 0);
  g_array_append_val (search->names, names);
}

/* The rows of words from @first on are those of the present block. */
static void
keep_headers (Search *search, guint first)
{
  g_hash_table_remove_all (search->headers);
  for (guint i = first; i < search->names->len; i++)
    {
      GStrv texts = g_array_index (search->names, Names, i).texts;

      get_block (search)->n_names = MAX (get_block (search)->n_names, g_strv_length (texts));
      g_hash_table_add (search->headers, g_strjoinv ("\t", texts));
    }
}

static void
end_words (Search *search, const GfRecord *record)
{
  if (get_block (search)->n_rows == 0)
    keep_headers (search, 0);
  for (guint i = 0; i < search->names->len && get_block (search)->n_rows > 0 && !search->repeated;
       i++)
    {
      const Names *names = &g_array_index (search->names, Names, i);
      gsize start = names->set_off ? search->title : names->start;
      Block block = { { start, get_block (search)->block.stop, names->start }, .labelled = TRUE };

      if (!heads_values (search, names, record))
        continue;
      get_block (search)->block.stop = start;
      g_array_append_val (search->blocks, block);
      keep_headers (search, i);
    }
  g_array_set_size (search->names, 0);
}

/* Years in a row, beside a word or a blank corner, are names: “country,2019,2020”. */
static gboolean
is_years (const GfPiece *piece, const GfRecord *record)
{
  g_auto (GStrv) texts = dup_texts (piece, record);
  gint64 previous = 0, year;
  guint n_years = 0;

  for (guint field = 0; texts[field] != NULL; field++)
    if (is_value (piece, record, field))
      {
        if (field == 0 || !g_ascii_string_to_signed (texts[field], 10, 1800, 2100, &year, NULL)
            || (n_years++ > 0 && ABS (year - previous) != 1))
          return FALSE;
        previous = year;
      }
  return n_years > 1;
}

static void
add_values (Search *search, const GfRecord *record, guint field)
{
  Block *block;

  if (search->names->len > 0)
    end_words (search, record);
  block = get_block (search);
  if (block->n_rows++ < MOST_PREAMBLE_ROWS && field > 0)
    {
      g_autofree char *label = dup_text (search->piece, record, field - 1);

      block->n_summaries += g_str_has_suffix (label, ":") || gf_footer_names_summary (label);
      block->beyond_pairs |= field > 1 || !gf_piece_is_blank (search->piece, record, 2);
    }
  block->width = MAX (block->width, record->n_fields);
  block->labelled &= field > 0;
  search->value_field = field;
  search->title = search->legend = search->n_legend_rows = 0;
  search->repeated = FALSE;
}

static void
add_record (Search *search, const GfRecord *record)
{
  const GfPiece *piece = search->piece;
  const char *line = piece->text + gf_piece_get_start (piece, record, 0);
  guint field;

  if (!g_ascii_isalnum (*line) && gf_piece_is_blank (piece, record, 0))
    {
      search->gap |= *line != '\n' || (line > piece->text && line[-1] != '\r');
      return;
    }
  if (*line == '#' && (record->n_fields == 1 || line[1] == ' '))
    return;

  field = find_value (piece, record);
  if (field == record->n_fields
      || ((search->gap || search->title != 0 || get_block (search)->n_rows == 0)
          && search->names->len == 0 && is_years (piece, record)))
    add_words (search, record, piece->offset + (line - piece->text));
  else
    add_values (search, record, field);
  search->gap = FALSE;
}

/* Settings, a station's details or a few summaries, above a longer table. */
static gboolean
is_preamble (const Block *block, const Block *longest)
{
  if (block->n_rows > MOST_PREAMBLE_ROWS || block->n_rows == 0 || longest->n_rows == 0)
    return FALSE;
  if (2 * block->n_summaries >= block->n_rows
      || (block->n_rows < 3 && block->n_rows < longest->n_rows))
    return TRUE;
  if (!block->labelled)
    return FALSE;
  if (block->n_names < 2)
    return !block->beyond_pairs
           || (block->n_rows <= MOST_SUMMARY_ROWS && block->n_rows < longest->n_rows);
  /* Pairs of a setting and its value, of which the first may pass for a header. */
  return block->n_names == 2 && longest->n_names > 2
         && (block->n_word_rows > 1 || 3 * block->n_rows <= longest->n_rows);
}

static GArray *
list_tables (const GArray *blocks, gboolean from_the_top)
{
  GArray *tables = g_array_new (FALSE, FALSE, sizeof (GfBlock));

  for (guint i = 0; i < blocks->len; i++)
    {
      const Block *block = &g_array_index (blocks, Block, i);
      const Block *longest = NULL;

      for (const Block *later = block + 1; later < block + (blocks->len - i); later++)
        longest = longest == NULL || later->n_rows > longest->n_rows ? later : longest;
      if (tables->len > 0 || from_the_top || longest == NULL || !is_preamble (block, longest))
        g_array_append_val (tables, block->block);
    }
  return tables;
}

GArray *
gf_blocks_find (const GfReading *reading, const GfSource *source, char separator, gsize start,
                gsize stop, gboolean from_the_top, GError **error)
{
  g_autoptr (GHashTable) headers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (Names));
  g_auto (GfPiece) piece = { NULL };
  Search search = { &piece, blocks, headers, names };
  Block first = { { start, gf_source_get_size (source), start }, .labelled = TRUE };

  g_array_set_clear_func (names, clear_names);
  g_array_append_val (blocks, first);
  for (gsize at = start; at < stop && piece.state == GF_SPLIT_DONE; at = piece.next)
    {
      if (!gf_progress_check (reading->progress, error)
          || !gf_piece_read (&piece, source, separator, at, MIN (at + STRETCH, stop), error))
        return NULL;
      for (guint i = 0; i < piece.n_records && blocks->len < GF_MOST_BLOCKS; i++)
        add_record (&search, &piece.records[i]);
    }
  if (search.n_legend_rows > 1 && stop == first.block.stop)
    {
      gsize top = get_block (&search)->n_rows > 0 ? search.title : search.legend;
      Block legend = { { top, stop, search.legend } };

      get_block (&search)->block.stop = top;
      g_array_append_val (blocks, legend);
    }
  return list_tables (blocks, from_the_top);
}
