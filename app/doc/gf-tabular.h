/* A table, a field list or tiles, set out as rectangular text: what the window and every writer for
 * people have in common. It lends parts of its node, which must outlive it. */
#pragma once

#include "doc/gf-node-private.h"

#define GF_DEFAULT_DIGITS 4

/* @cell for people, in their locale, without its badge. Very long text is cut short. */
char *gf_cell_format (const GfCell *cell, int digits);

gboolean gf_cell_is_numeric (const GfCell *cell);

static inline gboolean
gf_cell_has_brackets (const GfCell *cell)
{
  return cell->kind >= GF_CELL_WITH_RANGE && cell->kind <= GF_CELL_WITH_SHARE;
}

typedef struct
{
  GfCell cell;
  char *text;
  const GfNode *node; /* The column, row or field that this entry names, or NULL. */
  const char *caption;
  char mark[4]; /* The letter of its footnote, or "". */

  /* The room to leave on its right so that decimal marks line up: in characters of fixed width,
   * and in the widths of a digit. */
  guint padding;
  double indent;
} GfEntry;

typedef enum
{
  GF_LINE_HEADER,
  GF_LINE_BODY,
  GF_LINE_TOTAL,
  GF_LINE_GROUP, /* Only its first entry has text, which runs across the table. */
} GfLineKind;

typedef struct
{
  GfLineKind kind;
  const GfNode *node; /* Its row, group or field, or NULL. */
  GfEntry *entries;
} GfLine;

typedef struct
{
  guint n_columns;
  guint n_lines;
  GfLine *lines;        /* The header first, if there is one. */
  gboolean *numeric;    /* For each column, whether it is set to the right. */
  GPtrArray *footnotes; /* Each begins with its mark. */
} GfTabular;

GfTabular *gf_tabular_new (const GfNode *node, int digits);
void gf_tabular_free (GfTabular *self);

/* Shows the models' badges again beside each group's heading, for when the header is out of sight.
 */
void gf_tabular_repeat_badges (GfTabular *self);

static inline gboolean
gf_tabular_has_header (const GfTabular *self)
{
  return self->n_lines > 0 && self->lines[0].kind == GF_LINE_HEADER;
}

/* Whether to set @entry, of @line, in bold. */
static inline gboolean
gf_entry_is_strong (const GfEntry *entry, const GfLine *line)
{
  return line->kind != GF_LINE_BODY || entry->cell.best;
}

/* @text with the letter of @model, if it is not 0, for formats that have no badges: "(B) text". */
char *gf_text_with_model (const char *text, guint model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfTabular, gf_tabular_free)
