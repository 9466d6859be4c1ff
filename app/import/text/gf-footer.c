#include "import/text/gf-footer.h"

#define MOST_ROWS 20
#define SMALL_TABLE 10000
#define LABEL_COLUMNS 4

typedef struct
{
  const GPtrArray *columns;
  GfWay decimal;
} Table;

/* The cells of one row; the label is its first word. */
typedef struct
{
  guint n_filled, n_blank, n_numbers;
  const GfCells *labelled;
  const char *label;
  gboolean unique;
} Row;

/* How the numbers of a row stand to the columns above it. */
typedef struct
{
  guint n_sums, n_means, n_outside;
} Match;

static Row
describe_row (const GPtrArray *columns, gsize index)
{
  Row row = { 0 };

  for (guint i = 0; i < columns->len; i++)
    {
      const GfCells *cells = columns->pdata[i];
      GfKind kind = gf_cells_get_meaning (cells, index).kind;

      row.n_blank += kind == GF_KIND_BLANK && !cells->unnamed;
      row.n_filled += kind != GF_KIND_BLANK;
      row.n_numbers += kind == GF_KIND_NUMBER;
      if (kind == GF_KIND_WORD && row.label == NULL)
        {
          row.labelled = cells;
          row.label = gf_cells_get_text (cells, index);
          row.unique = cells->texts.entries[gf_cells_get_code (cells, index)].count == 1;
        }
    }
  return row;
}

const char *
gf_footer_get_label (const GPtrArray *columns, gsize row)
{
  return describe_row (columns, row).label;
}

static double
get_number (const Table *table, const GfCells *cells, gsize row)
{
  GfMeaning meaning = gf_cells_get_meaning (cells, row);

  return meaning.kind == GF_KIND_NUMBER ? gf_meaning_get_value (&meaning, table->decimal)
                                        : (double) NAN;
}

/* Adds what one column says, from the rows @first up to @index. */
static void
match_column (const Table *table, const GfCells *cells, gsize first, gsize index, double value,
              Match *match)
{
  double sum = 0, least = HUGE_VAL, most = -HUGE_VAL, tolerance = 1e-4 * fabs (value);
  gsize n = 0, n_nonzero = 0;

  for (gsize row = first; row < index; row++)
    {
      double number = get_number (table, cells, row);

      if (!isnan (number))
        {
          sum += number;
          least = MIN (least, number);
          most = MAX (most, number);
          n++;
          n_nonzero += number != 0;
        }
    }
  if (n == 0)
    return;

  match->n_sums += (n_nonzero > 1 || first > 0) && value != 0 && fabs (sum - value) <= tolerance;
  match->n_means += least < most && fabs (sum / (double) n - value) <= 50 * tolerance;
  match->n_outside += value < least || value > most;
}

/* With @all_or_none, gives up at the first number that is no sum. */
static Match
match_row (const Table *table, gsize first, gsize index, gboolean all_or_none)
{
  Match match = { 0 };

  for (guint i = 0, n_tried = 0; i < table->columns->len; i++)
    {
      double value = get_number (table, table->columns->pdata[i], index);

      if (isnan (value))
        continue;
      match_column (table, table->columns->pdata[i], first, index, value, &match);
      if (all_or_none && match.n_sums < ++n_tried)
        break;
    }
  return match;
}

/* Whether the label is one of the words, or begins with one as in “Total:” and “Total (n = 32)”. */
static gboolean
begins_with_any (const char *label, const char *const *words)
{
  g_autofree char *folded = g_utf8_casefold (label, -1);

  for (; *words != NULL; words++)
    if (g_str_has_prefix (folded, *words) && strchr (" :.(", folded[strlen (*words)]) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
says_total (const Row *row)
{
  static const char *const words[] = {
    "total", "totals",    "grand total",    "subtotal", "sum",     "sums",   "gesamt",
    "summe", "insgesamt", "gesamtergebnis", "totale",   "totales", "totaal", "totalt",
    "suma",  "somme",     "итого",          "合計",     "合计",    "σ",      NULL,
  };

  return row->label != NULL && begins_with_any (row->label, words);
}

gboolean
gf_footer_names_summary (const char *label)
{
  static const char *const words[] = {
    "mean",
    "average",
    "avg",
    "median",
    "sd",
    "std",
    "stdev",
    "se",
    "sem",
    "min",
    "max",
    "minimum",
    "maximum",
    "n",
    "count",
    "all",
    "overall",
    "variance",
    "mittelwert",
    "media",
    "promedio",
    "moyenne",
    "standard deviation",
    NULL,
  };

  return begins_with_any (label, words);
}

static gboolean
says_summary (const Row *row)
{
  return row->label != NULL && row->unique && gf_footer_names_summary (row->label);
}

static gboolean
is_among_numbers (const Row *row)
{
  return row->labelled->numbers != NULL && row->labelled->n_plain > 0;
}

/* A name with all its values missing is a row of data, unless it reads like a sentence. */
static gboolean
is_note (const Table *table, const Row *row, gboolean is_short)
{
  const char *space;

  if (row->label == NULL || !row->unique || table->columns->len < 2)
    return FALSE;
  if (row->n_filled == 2 && g_str_has_suffix (row->label, ":"))
    return TRUE;

  space = strchr (row->label, ' ');
  return row->n_filled == 1
         && (is_short || is_among_numbers (row) || strchr (row->label, ':') != NULL
             || *row->label == '#' || *row->label == '*'
             || (space != NULL && strchr (space + 1, ' ') != NULL));
}

/* “Total” can also be a company or a kind of operation, and “Average” a rating. */
static gboolean
is_surely_summary (const Table *table, const Row *row, gsize index)
{
  Match match;

  if (row->unique && is_among_numbers (row))
    return TRUE;

  match = match_row (table, 0, index, FALSE);
  if (match.n_sums > 0 || (row->unique && match.n_means == row->n_numbers && match.n_means > 0))
    return TRUE;
  return says_total (row) && row->unique
         && (row->n_blank > 0 || 2 * match.n_outside > row->n_numbers);
}

static gboolean
is_bare_total (const Table *table, const Row *row, gsize index)
{
  if (row->n_numbers != row->n_filled || row->n_numbers + MIN (row->n_blank, 1) < 2
      || index < (row->n_blank > 0 ? 3 : 5) || (row->n_blank == 0 && index > SMALL_TABLE))
    return FALSE;
  return match_row (table, 0, index, TRUE).n_sums == row->n_numbers;
}

static gboolean
contains (const GArray *rows, gsize row)
{
  for (guint i = rows->len; i > 0 && g_array_index (rows, guint32, i - 1) >= row; i--)
    if (g_array_index (rows, guint32, i - 1) == row)
      return TRUE;
  return FALSE;
}

gsize
gf_footer_find (const GPtrArray *columns, const GArray *short_rows, GfWay decimal)
{
  Table table = { columns, decimal };
  gsize n_rows = ((const GfCells *) columns->pdata[0])->n_rows, top = n_rows;
  Row row = { 0 };

  /* Up over all that might be a footer, and then down to the first row that surely is. */
  for (; top > 1 && n_rows - top < MOST_ROWS; top--)
    {
      row = describe_row (columns, top - 1);
      if (!says_total (&row) && !says_summary (&row)
          && !is_note (&table, &row, contains (short_rows, top - 1)))
        break;
    }
  if (top > 1 && is_bare_total (&table, &row, top - 1))
    return top - 1;

  for (; top < n_rows; top++)
    {
      row = describe_row (columns, top);
      if (is_note (&table, &row, contains (short_rows, top))
          || is_surely_summary (&table, &row, top))
        break;
    }
  return top;
}

static gboolean
mentions_total (const char *text)
{
  return strpbrk (text, "tTmMgG") != NULL
         && (strcasestr (text, "total") != NULL || strcasestr (text, "summe") != NULL
             || strcasestr (text, "ergebnis") != NULL);
}

/* By code, whether a text might label a subtotal; NULL if none does. */
static guint8 *
mark_subtotal_labels (const GfCells *cells)
{
  guint8 *marks = NULL;

  for (guint code = 0; code < cells->texts.n_entries; code++)
    if (mentions_total (cells->texts.entries[code].text))
      {
        marks = marks != NULL ? marks : g_new0 (guint8, cells->texts.n_entries);
        marks[code] = TRUE;
      }
  return marks;
}

void
gf_footer_find_subtotals (const GPtrArray *columns, gsize n_rows, GfWay decimal, GArray *rows)
{
  Table table = { columns, decimal };

  for (guint i = 0; i < MIN (columns->len, LABEL_COLUMNS) && rows->len == 0; i++)
    {
      g_autofree guint8 *marks = mark_subtotal_labels (columns->pdata[i]);
      guint n_labelled = 0;

      for (guint32 row = 0, first = 0; row < n_rows && marks != NULL; row++)
        {
          gint32 code = gf_cells_get_code (columns->pdata[i], row);

          if (code == GF_NO_LEVEL || !marks[code])
            continue;
          n_labelled++;
          if (match_row (&table, first, row, FALSE).n_sums > 0)
            g_array_append_val (rows, row);
          first = row + 1;
        }

      /* Where “Total” is a level like any other, a few of its rows add up by chance. */
      if (10 * rows->len < 9 * n_labelled)
        g_array_set_size (rows, 0);
    }
}
