/* Picks one of the tables of a text or a sheet, and offers the others as sheets. */
#include "import/text/gf-text-reader.h"

#include <glib/gi18n.h>

/* Further tables are looked for this far at first, and beyond only if the rows give a reason. */
#define FIRST_BYTES ((gsize) 32 << 10)

static GArray *
find_tables (const GfTextReader *self, gsize stop, GError **error)
{
  return gf_blocks_find (self->reading, self->source, self->head->separator, self->origin, stop,
                         gf_options_get_text (self->reading->options, &gf_param_skip) != NULL,
                         error);
}

/* In a text file, the sheets are the tables, by number. */
static guint
get_wanted (const GfTextReader *self)
{
  const char *sheet = gf_options_get_text (self->reading->options, &gf_param_sheet);
  guint64 number;

  if (self->sheet_width == 0 && sheet != NULL
      && g_ascii_string_to_unsigned (sheet, 10, 1, GF_MOST_BLOCKS, &number, NULL))
    return (guint) number - 1;
  return self->reading->table;
}

static char *
name_table (const char *sheet, guint index)
{
  if (sheet == NULL)
    return g_strdup_printf ("%u", index + 1);
  return index > 0 ? g_strdup_printf ("%s [%u]", sheet, index + 1) : g_strdup (sheet);
}

static void
list_as_sheets (GfTextReader *self, const char *sheet, guint n_tables)
{
  g_auto (GStrv) old = self->reading->info->sheets;
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (gsize i = 0; sheet != NULL ? old[i] != NULL : i == 0; i++)
    if (sheet != NULL && !g_str_equal (old[i], sheet))
      g_ptr_array_add (names, g_strdup (old[i]));
    else
      for (guint table = 0; table < n_tables; table++)
        g_ptr_array_add (names, name_table (sheet, table));
  g_ptr_array_add (names, NULL);
  self->reading->info->sheets = (GStrv) g_ptr_array_steal (names, NULL);
}

static void
offer_tables (GfTextReader *self, const GArray *tables, guint index)
{
  GfReading *reading = self->reading;
  g_autofree char *sheet =
      g_strdup (gf_options_lookup (reading->info->settings, gf_param_sheet.id));
  guint next = (index + 1) % tables->len;
  g_autofree char *name = name_table (sheet, index), *next_name = name_table (sheet, next);
  GfFinding *finding;

  list_as_sheets (self, sheet, tables->len);
  gf_reading_set_used (reading, &gf_param_sheet, name);
  if (index == 0)
    finding = gf_finding_new (
        "skipped-lines", GF_SEVERITY_CAUTION,
        /* Translators: a line number. */
        _ ("Another table, with other names, begins at line %s. It is not read with this one."),
        gf_text_reader_format_line (self, g_array_index (tables, GfBlock, 1).header).text);
  else
    finding = gf_finding_new (
        "skipped-lines", GF_SEVERITY_NOTE,
        /* Translators: as in "table 2 of 3", then a line number. */
        _ ("This is table %s of %s, which begins at line %s."), gf_format_count (index + 1).text,
        gf_format_count (tables->len).text,
        gf_text_reader_format_line (self, g_array_index (tables, GfBlock, index).header).text);
  gf_choices_set_fix (gf_reading_report (reading, finding),
                      next > 0 ? _ ("Open the Next Table") : _ ("Open the First Table"),
                      GF_WORDS ("option", gf_param_sheet.id, next_name));
}

static gboolean
may_split (const GfTextReader *self)
{
  return !gf_reading_has_first_rules (self->reading) && self->head->separator != GF_NO_SEPARATOR;
}

gboolean
gf_text_reader_pick_table (GfTextReader *self, GError **error)
{
  gsize size = gf_source_get_size (self->source);
  gsize near =
      MIN (size, MAX (self->origin + FIRST_BYTES, self->head->rows[self->head->n_rows - 1].end));
  gboolean pooled = gf_options_get_flag (self->reading->options, &gf_param_keep_rows);
  guint wanted = get_wanted (self);
  g_autoptr (GArray) tables = NULL;

  self->block = (GfBlock){ self->origin, size };
  self->is_first = TRUE;
  if (!may_split (self))
    return TRUE;
  self->searched |= wanted > 0 || near == size;
  if ((tables = find_tables (self, self->searched ? size : near, error)) != NULL && tables->len > 1
      && !self->searched)
    {
      self->searched = TRUE;
      g_array_unref (tables);
      tables = find_tables (self, size, error);
    }
  if (tables == NULL)
    return FALSE;
  /* The settings of a workbook also serve for a text file of new rows. */
  if (self->sheet_width == 0 && tables->len == 1)
    wanted = 0;
  if (wanted >= tables->len)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_AMBIGUOUS,
                   /* Translators: a file's name, and two numbers. */
                   _ ("“%s” has no table %s: the last is table %s."),
                   gf_source_get_name (self->source), gf_format_count (wanted + 1).text,
                   gf_format_count (tables->len).text);
      return FALSE;
    }

  self->block = g_array_index (tables, GfBlock, wanted);
  self->is_first = wanted == 0;
  if (pooled && wanted == 0)
    self->block.stop = size;
  else if (tables->len > 1)
    offer_tables (self, tables, wanted);
  return TRUE;
}

/* Whether a row has a word in a column of numbers, and no plain number at all. */
static gboolean
has_row_of_words (const GPtrArray *columns)
{
  for (guint i = 0; i < columns->len; i++)
    {
      const GfCells *cells = columns->pdata[i];

      for (gsize row = 0; row < cells->n_rows && cells->n_plain > 0 && cells->texts.n_entries > 0;
           row++)
        {
          gint32 code = gf_cells_get_code (cells, row);
          guint column = 0;

          if (code == GF_NO_LEVEL)
            continue;
          for (; column < columns->len; column++)
            {
              const double *numbers = ((const GfCells *) columns->pdata[column])->numbers;

              if (numbers != NULL && !isnan (numbers[row]))
                break;
            }
          if (cells->texts.entries[code].count <= GF_MOST_BLOCKS && column == columns->len)
            return TRUE;
        }
    }
  return FALSE;
}

gboolean
gf_text_reader_finds_more_tables (const GfTextReader *self, gboolean scanned)
{
  g_autoptr (GArray) tables = NULL;

  if (!may_split (self) || self->searched || self->reading->preview
      || (scanned && self->scan.short_rows->len == 0 && !has_row_of_words (self->scan.columns)))
    return FALSE;
  tables = find_tables (self, gf_source_get_size (self->source), NULL);
  return tables != NULL && tables->len > 1;
}
