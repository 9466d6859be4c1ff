#include "export/gf-slices.h"

/* In digits: how narrow wrapping may make text, and the room for a model's letter. */
#define NARROWEST_TEXT 22
#define NARROWEST_HEADING 14
#define BADGE 4

typedef struct
{
  double least, natural;
} Demand;

guint
gf_text_count_places (const char *text)
{
  guint places = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      places += g_unichar_iszerowidth (c) ? 0 : g_unichar_iswide (c) ? 2 : 1;
    }
  return places;
}

static double
measure (const GfTextMeasurer *ruler, const char *text, gboolean strong)
{
  if (ruler->measure != NULL)
    return ruler->measure (text, strong, ruler->data);
  return gf_text_count_places (text) * ruler->digit * (strong ? 1.12 : 1);
}

static double
measure_longest_word (const GfTextMeasurer *ruler, const char *text, gboolean strong)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  double longest = 0;

  for (char **word = words; *word != NULL; word++)
    longest = MAX (longest, measure (ruler, *word, strong));
  return longest;
}

static Demand
measure_entry (const GfTextMeasurer *ruler, const GfLine *line, const GfEntry *entry)
{
  gboolean strong = gf_entry_is_strong (entry, line);
  gboolean heading = line->kind == GF_LINE_HEADER;
  double extra = ruler->digit * (entry->indent + (entry->cell.model != 0 ? BADGE : 0));
  double natural = measure (ruler, entry->text, strong);
  double least = natural;

  if (*entry->mark != '\0')
    extra += measure (ruler, entry->mark, FALSE);
  if (heading)
    least =
        MIN (measure_longest_word (ruler, entry->text, strong), NARROWEST_HEADING * ruler->digit);
  else if (!gf_cell_is_numeric (&entry->cell))
    least = MIN (natural, NARROWEST_TEXT * ruler->digit);

  if (entry->caption != NULL)
    {
      natural = MAX (natural, measure (ruler, entry->caption, FALSE));
      least = MAX (least, MIN (measure_longest_word (ruler, entry->caption, FALSE),
                               NARROWEST_HEADING * ruler->digit));
    }
  return (Demand){ least + extra + ruler->gap, natural + extra + ruler->gap };
}

static Demand
measure_column (const GfTabular *table, const GfTextMeasurer *ruler, guint column)
{
  Demand demand = { ruler->gap + ruler->digit, ruler->gap + ruler->digit };

  for (guint l = 0; l < table->n_lines; l++)
    if (table->lines[l].kind != GF_LINE_GROUP)
      {
        Demand own = measure_entry (ruler, &table->lines[l], &table->lines[l].entries[column]);

        demand.least = MAX (demand.least, own.least);
        demand.natural = MAX (demand.natural, own.natural);
      }
  demand.least = MIN (demand.least, ruler->available / 2);
  return demand;
}

/* Raises the narrowest shortfalls first, so that as few columns wrap as can be. */
static void
share_out (GfSlice *slice, const Demand *demands, const GfTextMeasurer *ruler)
{
  for (guint pass = 0; pass < slice->n_columns; pass++)
    {
      double spare = ruler->available - slice->width;
      guint n_short = 0;

      for (guint i = 0; i < slice->n_columns; i++)
        n_short += slice->widths[i] < demands[slice->columns[i]].natural;
      for (guint i = 0; i < slice->n_columns && n_short > 0 && spare > 0; i++)
        {
          double width =
              MIN (demands[slice->columns[i]].natural, slice->widths[i] + spare / n_short);

          slice->width += width - slice->widths[i];
          slice->widths[i] = width;
        }
    }

  for (guint i = 0; i < slice->n_columns && slice->width < ruler->least; i++)
    slice->widths[i] += (ruler->least - slice->width) / slice->n_columns;
  slice->width = MAX (slice->width, ruler->least);
}

static void
clear_slice (gpointer data)
{
  GfSlice *slice = data;

  g_free (slice->columns);
  g_free (slice->widths);
}

/* One past the last column, from @first on, that fits beside column 0. */
static guint
find_end (const Demand *demands, guint n_columns, guint first, guint most, double available)
{
  double width = demands[0].least;
  guint end = first;

  while (end < n_columns && end - first < most
         && (end == first || width + demands[end].least <= available))
    width += demands[end++].least;
  return end;
}

GArray *
gf_slices_new (const GfTabular *table, const GfTextMeasurer *ruler)
{
  GArray *slices = g_array_new (FALSE, FALSE, sizeof (GfSlice));
  g_autofree Demand *demands = g_new0 (Demand, table->n_columns);
  guint n_slices = 0, first = 1;

  g_array_set_clear_func (slices, clear_slice);
  for (guint c = 0; c < table->n_columns; c++)
    demands[c] = measure_column (table, ruler, c);
  for (guint c = 1; c < table->n_columns; n_slices++)
    c = find_end (demands, table->n_columns, c, G_MAXUINT, ruler->available);

  do
    {
      /* Even shares, so that no slice is left with a single column. */
      guint remaining = n_slices > slices->len ? n_slices - slices->len : 1;
      guint most = (table->n_columns - first + remaining - 1) / remaining;
      guint end = find_end (demands, table->n_columns, first, most, ruler->available);
      GfSlice slice = { end - first + 1, g_new0 (guint, end - first + 1),
                        g_new0 (double, end - first + 1) };

      for (guint i = 0; i < slice.n_columns; i++)
        {
          slice.columns[i] = i == 0 ? 0 : first + i - 1;
          slice.widths[i] = demands[slice.columns[i]].least;
          slice.width += slice.widths[i];
        }
      share_out (&slice, demands, ruler);
      g_array_append_val (slices, slice);
      first = end;
    }
  while (first < table->n_columns);
  return slices;
}

GArray *
gf_slices_new_shrinking (const GfTabular *table, const GfTextMeasurer *ruler)
{
  g_autoptr (GArray) usual = gf_slices_new (table, ruler);
  g_autoptr (GArray) shrunk = NULL;
  GfTextMeasurer finer = *ruler;

  finer.digit *= GF_SMALL_TYPE;
  finer.gap *= GF_SMALL_TYPE;
  if (usual->len == 1 || (shrunk = gf_slices_new (table, &finer))->len > 1)
    return g_steal_pointer (&usual);
  g_array_index (shrunk, GfSlice, 0).small = TRUE;
  return g_steal_pointer (&shrunk);
}
