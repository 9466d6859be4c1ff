#include "base/gf-row-set.h"

#include "base/gf-limits.h"

#include <glib/gi18n.h>

struct _GfRowSet
{
  GArray *words; /* guint64, a bit for each row */
  gsize size;
};

GfRowSet *
gf_row_set_new (void)
{
  GfRowSet *self = g_atomic_rc_box_new0 (GfRowSet);

  self->words = g_array_new (FALSE, TRUE, sizeof (guint64));
  return self;
}

GfRowSet *
gf_row_set_ref (GfRowSet *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
clear_row_set (gpointer self)
{
  g_array_unref (((GfRowSet *) self)->words);
}

void
gf_row_set_unref (GfRowSet *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, clear_row_set);
}

static guint
count_words (const GfRowSet *self)
{
  return self != NULL ? self->words->len : 0;
}

static guint64
get_word (const GfRowSet *self, guint index)
{
  return index < count_words (self) ? g_array_index (self->words, guint64, index) : 0;
}

static void
add_bits (GfRowSet *self, guint index, guint64 bits)
{
  if (index >= self->words->len)
    g_array_set_size (self->words, index + 1);
  self->size += __builtin_popcountll (bits & ~get_word (self, index));
  g_array_index (self->words, guint64, index) |= bits;
}

void
gf_row_set_add (GfRowSet *self, guint32 row)
{
  add_bits (self, row / 64, (guint64) 1 << (row % 64));
}

GfRowSet *
gf_row_set_new_union (const GfRowSet *a, const GfRowSet *b)
{
  GfRowSet *self = gf_row_set_new ();

  for (guint i = MAX (count_words (a), count_words (b)); i-- > 0;)
    add_bits (self, i, get_word (a, i) | get_word (b, i));
  return self;
}

GfRowSet *
gf_row_set_new_difference (const GfRowSet *a, const GfRowSet *b)
{
  GfRowSet *self = gf_row_set_new ();

  for (guint i = count_words (a); i-- > 0;)
    add_bits (self, i, get_word (a, i) & ~get_word (b, i));
  return self;
}

gboolean
gf_row_set_contains (const GfRowSet *self, guint32 row)
{
  return (get_word (self, row / 64) >> (row % 64)) & 1;
}

gsize
gf_row_set_get_size (const GfRowSet *self)
{
  return self != NULL ? self->size : 0;
}

guint32
gf_row_set_next (const GfRowSet *self, guint32 row)
{
  guint64 mask = G_MAXUINT64 << (row % 64);

  for (guint i = row / 64; i < count_words (self); i++, mask = G_MAXUINT64)
    if ((get_word (self, i) & mask) != 0)
      return i * 64 + __builtin_ctzll (get_word (self, i) & mask);
  return GF_NO_ROW;
}

static gboolean
parse_row (char *text, guint64 least, guint64 *row)
{
  return g_ascii_string_to_unsigned (g_strstrip (text), 10, least, GF_MAX_ROWS, row, NULL);
}

GfRowSet *
gf_row_set_parse (const char *text, GError **error)
{
  g_autoptr (GfRowSet) self = gf_row_set_new ();
  g_auto (GStrv) ranges = g_strsplit (text, ",", -1);

  for (char **range = ranges; *range != NULL; range++)
    {
      g_auto (GStrv) ends = g_strsplit (*range, "-", 2);
      guint64 first, last;

      if (ends[0] == NULL || !parse_row (ends[0], 1, &first)
          || !parse_row (ends[ends[1] != NULL], first, &last))
        {
          g_set_error (
              error, GF_ERROR, GF_ERROR_USAGE,
              _ ("“%s” is not a row number or a range. Rows count from 1, as in 6,16,20-25."),
              *range);
          return NULL;
        }
      for (guint64 row = first - 1; row < last; row = (row | 63) + 1)
        add_bits (self, row / 64, (G_MAXUINT64 >> (64 - MIN (last - row, 64))) << (row % 64));
    }
  return g_steal_pointer (&self);
}

char *
gf_row_set_to_text (const GfRowSet *self)
{
  GString *text = g_string_new (NULL);

  for (guint32 row = gf_row_set_next (self, 0); row != GF_NO_ROW;
       row = gf_row_set_next (self, row + 1))
    {
      guint32 first = row;

      while (gf_row_set_contains (self, row + 1))
        row++;
      g_string_append_printf (text, "%s%u", text->len > 0 ? "," : "", first + 1);
      if (row > first)
        g_string_append_printf (text, "-%u", row + 1);
    }
  return g_string_free (text, FALSE);
}
