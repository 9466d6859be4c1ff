#include "import/text/gf-header.h"

#include "import/cells/gf-level-order.h"
#include "import/cells/gf-unit.h"

#include <math.h>

#define MOST_CANDIDATES 6

static gboolean
is_blank (const GfHeadRow *row, guint column)
{
  return gf_head_row_get_kind (row, column) == GF_KIND_BLANK;
}

static guint
count_filled_below (const GfHead *head, guint first, guint column)
{
  guint count = 0;

  for (guint i = first; i < head->n_rows; i++)
    count += !is_blank (&head->rows[i], column);
  return count;
}

static guint
count_repeated_names (const GfHeadRow *row)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint column = 0; column < row->n_used; column++)
    if (!is_blank (row, column))
      g_hash_table_add (seen, row->texts[column]);
  return row->n_filled - g_hash_table_size (seen);
}

/* A different word over every column that is in use, and not mostly units. */
static gboolean
names_all_columns (const GfHead *head, guint i, guint data, gboolean from_sheet)
{
  const GfHeadRow *row = &head->rows[i];
  guint n_units = 0;

  if (row->n_values > 0 || row->n_filled < 2 || count_repeated_names (row) > 0
      || (!from_sheet && row->n_used > head->width))
    return FALSE;
  for (guint column = 0; column < MAX (head->width, row->n_used); column++)
    {
      const char *text = gf_head_row_get_text (row, column);
      gsize bracket = *text == '(' || *text == '[';

      if (column > 0 && *text == '\0' && count_filled_below (head, data, column) > 0)
        return FALSE;
      n_units += bracket || (strlen (text) > 1 && gf_unit_find (text, strlen (text)) != NULL);
    }
  return 2 * n_units < row->n_filled;
}

/* A station's line or a row of serial numbers has values, a label before them, or cells where the
 * table has none. */
static gboolean
fits_badly (const GfHead *head, guint i, gboolean from_sheet)
{
  const GfHeadRow *row = &head->rows[i];
  guint n_labels = 0;

  for (guint column = 0; column < row->n_used; column++)
    n_labels += g_str_has_suffix (row->texts[column], ":");
  return (row->n_values > 0 && 2 * row->n_values < row->n_filled)
         || (n_labels > 0 && 2 * n_labels <= row->n_filled && is_blank (row, 0))
         || (!from_sheet
             && (row->n_used > head->width
                 || (row->n_fields < head->width && head->rows[i + 1].n_fields == head->width
                     && row->n_fields + 1 < head->width)));
}

guint
gf_header_choose (const GfHead *head, guint top, guint data, gboolean from_sheet)
{
  if (top + 1 >= data || data == head->n_rows)
    return top;
  for (guint i = top + 1; i < MIN (data, top + MOST_CANDIDATES); i++)
    if (names_all_columns (head, i, data, from_sheet))
      {
        /* Gaps just above a full row are a banner's; further up, they are those of notes. */
        gboolean is_note = i > top + 1 && head->rows[top].n_filled < head->rows[i].n_filled
                           && !names_all_columns (head, top, data, from_sheet);

        return is_note || fits_badly (head, top, from_sheet) ? i : top;
      }
  return top;
}

/* Whether the header leaves this column to share a name with a neighbour, or gives it none. */
static gboolean
is_in_span (const GfHeadRow *upper, const GfHeadRow *lower, guint column)
{
  const char *text = gf_head_row_get_text (upper, column);

  if (is_blank (lower, column))
    return FALSE;
  if (*text == '\0' || (is_blank (upper, column + 1) && !is_blank (lower, column + 1)))
    return TRUE;
  for (guint other = column > 0 ? column - 1 : 1; other <= column + 1; other += 2)
    if (g_str_equal (text, gf_head_row_get_text (upper, other))
        && !g_str_equal (lower->texts[column], gf_head_row_get_text (lower, other)))
      return TRUE;
  return FALSE;
}

/* How a cell stands to those below it. */
typedef enum
{
  STANDING_UNCLEAR,
  STANDING_NATIVE,
  STANDING_ALIEN, /* A word above values, or above labels that keep coming again. */
} Standing;

static Standing
judge_cell (const GfHead *head, guint i, guint column)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  const GfHeadRow *row = &head->rows[i];
  g_autofree char *folded = NULL;
  guint n_filled = 0, n_values = 0;

  if (is_blank (row, column))
    return STANDING_UNCLEAR;
  for (const GfHeadRow *later = row + 1; later < head->rows + head->n_rows; later++)
    if (!is_blank (later, column))
      {
        n_filled++;
        n_values += gf_meaning_is_value (&later->meanings[column]);
        g_hash_table_add (seen, later->texts[column]);
      }

  folded = g_utf8_casefold (row->texts[column], -1);
  if (row->meanings[column].kind != GF_KIND_WORD || !isnan (gf_word_scale_get_place (folded))
      || g_hash_table_contains (seen, row->texts[column]))
    return STANDING_NATIVE;
  return 2 * n_values > n_filled || (n_filled > 0 && 2 * g_hash_table_size (seen) <= n_filled)
             ? STANDING_ALIEN
             : STANDING_UNCLEAR;
}

static gboolean
is_always_filled (const GfHead *head, guint first, guint column)
{
  return count_filled_below (head, first, column) == head->n_rows - first;
}

/* As survey tools write them: a question, the kind of its answer, or its id in braces. */
static gboolean
is_like_caption (const char *text)
{
  return g_str_has_suffix (text, "?") || g_str_has_suffix (text, "Response")
         || (*text == '{' && g_str_has_suffix (text, "}"));
}

/* A respondent may give a rare answer, but has a number in the first column, does not give the same
 * odd answer twice, and does not give such answers to everything. */
gboolean
gf_header_goes_on (const GfHead *head, guint header)
{
  const GfHeadRow *upper = &head->rows[header], *lower = upper + 1;
  gboolean anonymous = is_blank (lower, 0) && is_always_filled (head, header + 2, 0);
  guint n_aliens = 0, n_spans = 0, n_native_spans = 0, n_captions = 0;

  for (guint column = 0; column < lower->n_used; column++)
    {
      Standing standing = judge_cell (head, header + 1, column);
      gboolean in_span = is_in_span (upper, lower, column);

      /* The items of a question may be called anything, such as 1, 2 and 3, or as their answers. */
      if (standing == STANDING_NATIVE && !(in_span && anonymous))
        return FALSE;
      n_aliens += standing == STANDING_ALIEN;
      n_captions += standing == STANDING_ALIEN && is_like_caption (lower->texts[column]);
      n_spans += in_span;
      n_native_spans += standing == STANDING_NATIVE;
    }
  if (n_aliens == 0)
    return anonymous && n_spans > 1 && n_spans == lower->n_filled;
  return anonymous || n_captions > 0 || n_spans > n_native_spans + 1
         || (n_aliens == lower->n_filled && count_repeated_names (lower) > 0
             && is_always_filled (head, header + 1, 0))
         || (n_aliens >= 3 && n_aliens + 1 >= lower->n_filled
             && lower->n_filled >= upper->n_filled);
}

gboolean
gf_header_begins_above (const GfHead *head, guint lower)
{
  const GfHeadRow *row = &head->rows[lower], *upper;
  gboolean fills_in = FALSE;

  if (lower == 0 || row->after_gap)
    return FALSE;
  upper = row - 1;
  if (upper->comment || upper->n_used < 2 || upper->n_used > MAX (row->n_used, head->width)
      || g_str_has_suffix (upper->texts[0], ":") || upper->spaced != row->spaced)
    return FALSE;
  for (guint column = 0; column < upper->n_used; column++)
    fills_in |= is_blank (row, column) && !is_blank (upper, column)
                && count_filled_below (head, lower + 1, column) > 0;
  return (fills_in && (upper->n_values == 0 || upper->n_filled > 2))
         || (count_repeated_names (row) > 0 && upper->n_filled < upper->n_used);
}

GStrv
gf_header_join (const GfHead *head, guint header, guint n_columns)
{
  const GfHeadRow *upper = &head->rows[header], *lower = upper + 1;
  g_auto (GStrv) names = g_new0 (char *, n_columns + 1);
  const char *spanning = "";
  gboolean any = FALSE;

  for (guint column = 0; column < n_columns; column++)
    {
      const char *own = gf_head_row_get_text (upper, column);

      if (*own != '\0' || is_blank (lower, column))
        spanning = own;
      if (!is_in_span (upper, lower, column) || g_str_equal (own, lower->texts[column]))
        {
          names[column] = g_strdup (own);
          continue;
        }
      names[column] = g_strstrip (g_strjoin (" ", spanning, lower->texts[column], NULL));
      any = TRUE;
    }
  return any ? g_steal_pointer (&names) : NULL;
}
