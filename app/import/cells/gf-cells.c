#include "import/cells/gf-cells.h"

#include "import/cells/gf-tidy.h"

static void
free_cells (gpointer data)
{
  GfCells *self = data;

  gf_cells_reset (self, NULL, FALSE);
  g_mutex_clear (&self->lock);
  g_free (self->name);
  g_free (self);
}

GfCells *
gf_cells_array_add (GPtrArray *array)
{
  GfCells *cells = g_new0 (GfCells, 1);

  g_mutex_init (&cells->lock);
  g_ptr_array_add (array, cells);
  return cells;
}

GPtrArray *
gf_cells_new_array (guint n_columns)
{
  GPtrArray *array = g_ptr_array_new_full (n_columns, free_cells);

  for (guint i = 0; i < n_columns; i++)
    gf_cells_array_add (array);
  return array;
}

void
gf_cells_reset (GfCells *self, GBytes *storage, gboolean words)
{
  gpointer room = storage != NULL ? (gpointer) g_bytes_get_data (storage, NULL) : NULL;

  g_clear_pointer (&self->storage, g_bytes_unref);
  gf_dictionary_clear (&self->texts);
  self->storage = storage;
  self->numbers = words ? NULL : room;
  self->codes = words ? room : NULL;
  self->n_rows = self->n_plain = 0;
  self->range[0] = HUGE_VAL;
  self->range[1] = -HUGE_VAL;
}

void
gf_cells_drop_rows (GfCells *self, const GArray *rows)
{
  char *cells = self->codes != NULL ? (char *) self->codes : (char *) self->numbers;
  gsize size = self->codes != NULL ? sizeof *self->codes : sizeof *self->numbers;

  for (guint i = 0; i < rows->len; i++)
    {
      gsize row = g_array_index (rows, guint32, i);
      gsize next = i + 1 < rows->len ? g_array_index (rows, guint32, i + 1) : self->n_rows;
      gint32 code = gf_cells_get_code (self, row);

      if (code != GF_NO_LEVEL)
        self->texts.entries[code].count--;
      else if (self->numbers != NULL && !isnan (self->numbers[row]))
        {
          self->n_plain--;
          self->range[0] = self->range[1] = (double) NAN;
        }
      memmove (cells + (row - i) * size, cells + (row + 1) * size, (next - row - 1) * size);
    }
  self->n_rows -= rows->len;
}

gboolean
gf_cells_tidy (GfCells *self, gboolean quoted, gboolean *valid, GError **error)
{
  *valid = TRUE;
  for (guint code = 0; code < self->texts.n_entries; code++)
    {
      GfDictionaryEntry *entry = &self->texts.entries[code];

      if (!(*valid = g_utf8_validate_len (entry->text, entry->length, NULL)))
        break;
      if (quoted)
        gf_tidy_unquote (entry->text, entry->length);
      if (!gf_tidy_spaces (entry->text))
        {
          g_autofree char *normal = g_utf8_normalize (entry->text, -1, G_NORMALIZE_NFC);

          if (!g_str_equal (normal, entry->text)
              && (entry->text = gf_dictionary_keep (&self->texts, normal, strlen (normal), error))
                     == NULL)
            return FALSE;
        }
    }
  return TRUE;
}

const char *
gf_cells_get_text (const GfCells *self, gsize row)
{
  gint32 code = gf_cells_get_code (self, row);

  return code != GF_NO_LEVEL ? self->texts.entries[code].text : NULL;
}

GfMeaning
gf_cells_get_meaning (const GfCells *self, gsize row)
{
  const char *text = gf_cells_get_text (self, row);

  if (text == NULL && self->numbers != NULL && !isnan (self->numbers[row]))
    return (GfMeaning){ .readings = { self->numbers[row], self->numbers[row] },
                        .kind = GF_KIND_NUMBER };
  return gf_meaning_of (text != NULL ? text : "");
}
