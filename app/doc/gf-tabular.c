#include "doc/gf-tabular.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_ITEMS 8
#define MOST_DECIMALS 6
#define LARGEST_FIXED 1e9
#define INDENT "\u00a0\u00a0\u00a0\u00a0"
#define N_LETTERS 26
#define LONGEST_TEXT 600 /* Characters. A cell may hold a million. */

static GfText
format_count (double count, int digits)
{
  return count == round (count) ? gf_format_count (count) : gf_format_number (count, digits);
}

static char *
format_items (const GfCell *cell, int digits)
{
  GfText numbers[MOST_ITEMS];
  const char *items[MOST_ITEMS];

  if (cell->kind == GF_CELL_TEXTS)
    return gf_format_list (cell->texts, cell->n_items, MOST_ITEMS);

  for (gsize i = 0; i < MIN (cell->n_items, MOST_ITEMS); i++)
    {
      numbers[i] = format_count (cell->numbers[i], digits);
      items[i] = numbers[i].text;
    }
  return gf_format_list (items, cell->n_items, MOST_ITEMS);
}

static GfText
format_estimate (const GfCell *cell, double value, int digits)
{
  if (cell->kind == GF_CELL_INTERVAL && cell->value == round (cell->value)
      && cell->upper == round (cell->upper) && fmax (fabs (cell->value), fabs (cell->upper)) < 1000)
    return gf_format_fixed (value, 0);
  return gf_format_number (value, gf_format_widen_digits (digits, value, cell->width));
}

/* A value that is not zero never shows as zero beside one that is far larger. */
static GfText
format_bracketed (const GfCell *cell, double value, int digits)
{
  int decimals = cell->decimals + MAX (digits - GF_DEFAULT_DIGITS, 0);

  if (cell->decimals > MOST_DECIMALS || !(fabs (value) < LARGEST_FIXED))
    return gf_format_number (value,
                             gf_format_widen_digits (digits - 1, value, cell->upper - cell->aside));
  if (value != 0 && decimals > 0 && fabs (value) < 0.5 * pow (10, -decimals))
    return gf_format_number (value, 1);
  return gf_format_fixed (value, decimals);
}

static char *
format_with_brackets (const GfCell *cell, int digits)
{
  GfText first = cell->kind == GF_CELL_WITH_SHARE ? format_count (cell->value, digits)
                                                  : format_bracketed (cell, cell->value, digits);
  GfText second = cell->kind == GF_CELL_WITH_SHARE ? gf_format_percent (cell->aside)
                                                   : format_bracketed (cell, cell->aside, digits);
  g_autofree char *range = NULL;

  if (isnan (cell->aside))
    return g_strdup (first.text);
  if (cell->kind == GF_CELL_WITH_RANGE)
    range = g_strdup_printf (_ ("%s to %s"), second.text,
                             format_bracketed (cell, cell->upper, digits).text);
  return g_strdup_printf ("%s (%s)", first.text, range != NULL ? range : second.text);
}

char *
gf_cell_format (const GfCell *cell, int digits)
{
  int extra = MAX (digits - GF_DEFAULT_DIGITS, 0);

  switch (cell->kind)
    {
    case GF_CELL_NONE:
    case GF_CELL_PLOT:
    case GF_CELL_BUTTON:
      return g_strdup ("");
    case GF_CELL_TEXT:
      return gf_format_printable (cell->text, LONGEST_TEXT);
    case GF_CELL_BOOLEAN:
      return g_strdup (cell->value != 0 ? _ ("Yes") : _ ("No"));
    case GF_CELL_COUNT:
      return g_strdup (format_count (cell->value, digits).text);
    case GF_CELL_FIXED:
      return g_strdup (
          gf_format_fixed (cell->value, cell->decimals > 0 ? cell->decimals + extra : 0).text);
    case GF_CELL_PERCENT:
      return g_strdup (gf_format_percent (cell->value).text);
    case GF_CELL_P_VALUE:
      /* Whoever asks for more digits wants to see how small a p-value is. */
      if (extra > 0 && cell->value > 0)
        return g_strdup (gf_format_number (cell->value, digits - 2).text);
      return g_strdup (gf_format_p (cell->value).text);
    case GF_CELL_WITH_RANGE:
    case GF_CELL_WITH_SPREAD:
    case GF_CELL_WITH_SHARE:
      return format_with_brackets (cell, digits);
    case GF_CELL_INTERVAL:
      /* Translators: an interval, as in "1.2 to 3.4". */
      return g_strdup_printf (_ ("%s to %s"), format_estimate (cell, cell->value, digits).text,
                              format_estimate (cell, cell->upper, digits).text);
    case GF_CELL_TEXTS:
    case GF_CELL_NUMBERS:
      return format_items (cell, digits);
    default:
      return g_strdup (format_estimate (cell, cell->value, digits).text);
    }
}

gboolean
gf_cell_is_numeric (const GfCell *cell)
{
  return cell->kind >= GF_CELL_COUNT && cell->kind <= GF_CELL_INTERVAL;
}

char *
gf_text_with_model (const char *text, guint model)
{
  if (model == 0)
    return g_strdup (text);
  if (text == NULL || *text == '\0')
    return g_strdup_printf ("%c", gf_model_letter (model));
  return g_strdup_printf ("(%c) %s", gf_model_letter (model), text);
}

static GPtrArray *
list_shown (const GfNode *node, GfNodeKind kind, GfNodeKind other_kind)
{
  GPtrArray *found = g_ptr_array_new ();

  for (guint i = 0; i < node->children->len; i++)
    {
      GfNode *child = gf_node_get_child (node, i);

      if ((child->kind == kind || child->kind == other_kind) && gf_node_is_shown (child, FALSE))
        g_ptr_array_add (found, child);
    }
  return found;
}

static void
allocate (GfTabular *self, guint n_columns, guint most_lines)
{
  self->n_columns = n_columns;
  self->numeric = g_new0 (gboolean, n_columns);
  self->lines = g_new0 (GfLine, most_lines);
}

static GfEntry *
add_line (GfTabular *self, GfLineKind kind, const GfNode *node)
{
  GfLine *line = &self->lines[self->n_lines++];

  line->kind = kind;
  line->node = node;
  line->entries = g_new0 (GfEntry, self->n_columns);
  return line->entries;
}

static GfEntry
name_entry (const GfNode *node)
{
  GfEntry entry = { .cell = gf_cell_text (node->text), .node = node, .caption = node->caption };

  entry.cell.model = node->model;
  return entry;
}

static void
add_row (GfTabular *self, const GfNode *row, const GArray *sources)
{
  GfEntry *entries = add_line (self, row->emphasised ? GF_LINE_TOTAL : GF_LINE_BODY, row);

  for (guint c = 0; c < self->n_columns; c++)
    entries[c].cell = *gf_node_get_cell (row, g_array_index (sources, guint, c));
  entries[0].node = row;
  entries[0].caption = row->caption;
  if (row->model != 0)
    entries[0].cell.model = row->model;
}

static void
read_table (GfTabular *self, const GfNode *table)
{
  g_autoptr (GPtrArray) columns = list_shown (table, GF_NODE_COLUMN, GF_NODE_COLUMN);
  g_autoptr (GPtrArray) rows = list_shown (table, GF_NODE_ROW, GF_NODE_GROUP);
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (guint));
  GfEntry *header;

  if (columns->len == 0 || rows->len == 0)
    return;
  for (guint i = 0, source = 0; i < table->children->len; i++)
    if (gf_node_get_child (table, i)->kind == GF_NODE_COLUMN)
      {
        if (gf_node_is_shown (gf_node_get_child (table, i), FALSE))
          g_array_append_val (sources, source);
        source++;
      }

  allocate (self, columns->len, rows->len + 1);
  header = add_line (self, GF_LINE_HEADER, NULL);
  for (guint c = 0; c < columns->len; c++)
    header[c] = name_entry (columns->pdata[c]);

  for (guint r = 0; r < rows->len; r++)
    {
      const GfNode *row = rows->pdata[r];

      if (row->kind == GF_NODE_ROW)
        add_row (self, row, sources);
      else if (r + 1 < rows->len && ((const GfNode *) rows->pdata[r + 1])->kind == GF_NODE_ROW)
        add_line (self, GF_LINE_GROUP, row)[0] = name_entry (row);
    }
}

static void
read_fields (GfTabular *self, const GfNode *list)
{
  g_autoptr (GPtrArray) fields = list_shown (list, GF_NODE_FIELD, GF_NODE_GROUP);

  allocate (self, 2, fields->len);
  for (guint i = 0; i < fields->len; i++)
    {
      const GfNode *field = fields->pdata[i];
      GfEntry *entries = add_line (self,
                                   field->kind == GF_NODE_GROUP ? GF_LINE_GROUP
                                   : field->emphasised          ? GF_LINE_TOTAL
                                                                : GF_LINE_BODY,
                                   field);

      entries[0] = name_entry (field);
      entries[1].cell = *gf_node_get_cell (field, 0);
    }
}

/* The labels make a header over one line of values. */
static void
read_tiles (GfTabular *self, const GfNode *tiles)
{
  g_autoptr (GPtrArray) fields = list_shown (tiles, GF_NODE_FIELD, GF_NODE_FIELD);
  GfEntry *labels, *values;

  if (fields->len == 0)
    return;
  allocate (self, fields->len, 2);
  labels = add_line (self, GF_LINE_HEADER, NULL);
  values = add_line (self, GF_LINE_BODY, NULL);
  for (guint i = 0; i < fields->len; i++)
    {
      labels[i] = name_entry (fields->pdata[i]);
      values[i].cell = *gf_node_get_cell (fields->pdata[i], 0);
      values[i].caption = g_steal_pointer (&labels[i].caption);
    }
}

static void
add_footnote (GfTabular *self, GfEntry *entry, GHashTable *seen)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (seen, entry->cell.note));
  guint index = number > 0 ? number - 1 : self->footnotes->len;
  char *mark = entry->mark;

  if (index >= N_LETTERS)
    *mark++ = (char) ('a' + (index / N_LETTERS - 1) % N_LETTERS);
  *mark = (char) ('a' + index % N_LETTERS);

  if (number == 0)
    {
      g_hash_table_insert (seen, (gpointer) entry->cell.note, GUINT_TO_POINTER (index + 1));
      g_ptr_array_add (self->footnotes, g_strdup_printf ("(%s) %s", entry->mark, entry->cell.note));
    }
}

static void
format_entries (GfTabular *self, int digits)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint l = 0; l < self->n_lines; l++)
    for (guint c = 0; c < self->n_columns; c++)
      {
        GfEntry *entry = &self->lines[l].entries[c];

        entry->text = gf_cell_format (&entry->cell, digits);
        if (c == 0 && entry->node != NULL && entry->node->indented)
          {
            g_autofree char *plain = entry->text;

            entry->text = g_strconcat (INDENT, plain, NULL);
          }
        if (entry->cell.note != NULL)
          add_footnote (self, entry, seen);
      }
}

/* What follows the point on which a column's numbers line up: the decimals, or an upper limit. */
static const char *
find_tail (const GfEntry *entry)
{
  const char *text = entry->text;
  const char *space = strrchr (text, ' ');

  if (entry->cell.kind == GF_CELL_INTERVAL && space != NULL)
    return space;
  if (entry->cell.kind == GF_CELL_COUNT && entry->cell.value == round (entry->cell.value))
    return "";
  text += strcspn (text, "0123456789");
  return text + strspn (text, "0123456789");
}

static double
measure_in_digits (const char *tail)
{
  double width = 0;

  for (; *tail != '\0'; tail = g_utf8_next_char (tail))
    width += *tail == '.' || *tail == ',' ? 0.5 : *tail == '%' ? 1.5 : 1;
  return width;
}

static gboolean
stands_for_number (const GfEntry *entry)
{
  return gf_cell_is_numeric (&entry->cell) || entry->cell.kind == GF_CELL_UNDEFINED;
}

/* Over the middle of its numbers, and not over their last decimal. */
static void
centre_heading (GfTabular *self, guint column)
{
  GfEntry *heading = &self->lines[0].entries[column];
  double own = 0.9 * measure_in_digits (heading->text), block = 0;

  for (guint l = 1; l < self->n_lines; l++)
    if (stands_for_number (&self->lines[l].entries[column]))
      block = MAX (block, measure_in_digits (self->lines[l].entries[column].text)
                              + self->lines[l].entries[column].indent);
  if (heading->caption == NULL)
    heading->indent = MAX (block - own, 0) / 2;
}

/* Down a list of fields or a model's column the measures differ, and aligning them looks ragged. */
static void
align_column (GfTabular *self, guint column)
{
  gboolean alike = gf_tabular_has_header (self) && self->lines[0].entries[column].cell.model == 0;
  guint n_numbers = 0, n_texts = 0, longest = 0;
  gboolean has_brackets = FALSE;
  double widest = 0;

  for (guint l = 0; l < self->n_lines; l++)
    {
      GfEntry *entry = &self->lines[l].entries[column];

      if (stands_for_number (entry))
        {
          entry->padding = g_utf8_strlen (find_tail (entry), -1);
          entry->indent = measure_in_digits (find_tail (entry));
          longest = MAX (longest, entry->padding);
          widest = MAX (widest, entry->indent);
          n_numbers++;
        }
      else if (self->lines[l].kind == GF_LINE_BODY && *entry->text != '\0')
        n_texts++;
      has_brackets |= gf_cell_has_brackets (&entry->cell);
    }

  self->numeric[column] = column > 0 && n_numbers > 0 && (n_numbers >= n_texts || has_brackets);
  alike &= !has_brackets;
  for (guint l = 0; l < self->n_lines; l++)
    {
      GfEntry *entry = &self->lines[l].entries[column];
      gboolean aligned = alike && self->numeric[column] && stands_for_number (entry);

      entry->padding = aligned ? longest - entry->padding : 0;
      entry->indent = aligned ? widest - entry->indent : 0;
    }
  if (alike && self->numeric[column])
    centre_heading (self, column);
}

/* Numbers set to the right would otherwise run up against words set to the left. */
static void
part_numbers_from_words (GfTabular *self)
{
  for (guint c = 0; c + 1 < self->n_columns; c++)
    for (guint l = 0; self->numeric[c] && !self->numeric[c + 1] && l < self->n_lines; l++)
      self->lines[l].entries[c].indent += 2;
}

GfTabular *
gf_tabular_new (const GfNode *node, int digits)
{
  GfTabular *self = g_new0 (GfTabular, 1);

  self->footnotes = g_ptr_array_new_with_free_func (g_free);
  if (node->kind == GF_NODE_TABLE)
    read_table (self, node);
  else if (node->kind == GF_NODE_TILES)
    read_tiles (self, node);
  else
    read_fields (self, node);

  format_entries (self, digits);
  for (guint c = 0; node->kind != GF_NODE_TILES && c < self->n_columns; c++)
    align_column (self, c);
  part_numbers_from_words (self);
  return self;
}

void
gf_tabular_repeat_badges (GfTabular *self)
{
  const GfEntry *header = gf_tabular_has_header (self) ? self->lines[0].entries : NULL;

  for (guint l = 2; header != NULL && l < self->n_lines; l++)
    for (guint c = 1; self->lines[l].node != NULL && self->lines[l].node->kind == GF_NODE_GROUP
                      && c < self->n_columns;
         c++)
      if (header[c].cell.model != 0)
        {
          self->lines[l].kind = GF_LINE_TOTAL;
          self->lines[l].entries[c].cell.model = header[c].cell.model;
        }
}

void
gf_tabular_free (GfTabular *self)
{
  for (guint l = 0; l < self->n_lines; l++)
    {
      for (guint c = 0; c < self->n_columns; c++)
        g_free (self->lines[l].entries[c].text);
      g_free (self->lines[l].entries);
    }
  g_free (self->lines);
  g_free (self->numeric);
  g_ptr_array_unref (self->footnotes);
  g_free (self);
}
