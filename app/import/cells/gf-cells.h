/* A column as it comes out of a file, before its type is decided. Every format fills these in.
 *
 * A column that is expected to hold words keeps a code for each cell. Any other keeps doubles:
 * a plain number as itself, a blank as NAN, and other text as a NAN that carries its code. */
#pragma once

#include "base/gf-bits.h"
#include "import/cells/gf-dictionary.h"
#include "import/cells/gf-meaning.h"

#include <math.h>

typedef struct
{
  char *name;
  gboolean unnamed; /* The name was made up. */
  gsize n_rows;

  GBytes *storage; /* Has room for at least n_rows. */
  double *numbers; /* One of these two points into it. */
  gint32 *codes;
  GfDictionary texts;

  /* The plain numbers: how many, their decimal mark, and a range that is exact or else NAN. */
  gsize n_plain;
  char mark;
  double range[2];
  gboolean dates;   /* They count days. */
  gboolean seconds; /* They are times of day or durations. */

  gboolean padded; /* Leading zeros make no identifier, since the file pads all its numbers. */
  gboolean typed;  /* The file says that the texts are strings, and has its own mark for missing. */
  gboolean ordered; /* The texts were added in the order of their levels. */
  GMutex lock;      /* Guards the texts while several threads fill the cells in. */
} GfCells;

/* An array that owns the cells of @n_columns columns. */
GPtrArray *gf_cells_new_array (guint n_columns);
GfCells *gf_cells_array_add (GPtrArray *array);

/* Forgets the cells, and takes @storage, which may be NULL, for new ones. */
void gf_cells_reset (GfCells *self, GBytes *storage, gboolean words);

/* Takes out the rising guint32 @rows, and moves the others up. */
void gf_cells_drop_rows (GfCells *self, const GArray *rows);

/* Tidies the texts, after which none may be added. Text that is not UTF-8 sets @valid to FALSE. */
gboolean gf_cells_tidy (GfCells *self, gboolean quoted, gboolean *valid, GError **error);

#define GF_TEXT_TAG G_GUINT64_CONSTANT (0x7ffc000000000000)

static inline double
gf_cells_wrap_code (gint32 code)
{
  return gf_bits_to_double (GF_TEXT_TAG | (guint32) code);
}

/* The code of a cell's text, or GF_NO_LEVEL if it has none. */
static inline gint32
gf_cells_get_code (const GfCells *self, gsize row)
{
  guint64 bits;

  if (self->numbers == NULL)
    return self->codes != NULL ? self->codes[row] : GF_NO_LEVEL;
  bits = gf_bits_of (self->numbers[row]);
  return bits >> 32 == GF_TEXT_TAG >> 32 ? (gint32) (bits & G_MAXINT32) : GF_NO_LEVEL;
}

/* The text of a cell, or NULL if it is blank or a plain number; and what any cell means. */
const char *gf_cells_get_text (const GfCells *self, gsize row);
GfMeaning gf_cells_get_meaning (const GfCells *self, gsize row);
