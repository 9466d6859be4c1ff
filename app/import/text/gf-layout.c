#include "import/text/gf-layout.h"

#include "import/text/gf-header.h"

#include <math.h>

#define MOST_LABEL_ROWS 3

typedef struct
{
  const GfHead *head;
  guint width;
  gboolean from_sheet, first_rules;
  gboolean *valued; /* By column: holds numbers or dates. */
  guint n_valued;
  guint usual_filled;
} Study;

/* What a row has in the columns of numbers and dates. */
typedef struct
{
  guint n_values, n_words;
} Profile;

static gboolean
repeats_first_row (const GfHead *head, guint i, guint column)
{
  return head->rows[i].n_values == 0
         && g_str_equal (head->rows[i].texts[column], gf_head_row_get_text (head->rows, column));
}

gboolean
gf_layout_holds_values (const GfHead *head, guint first_row, guint column)
{
  int balance = 0;

  for (guint i = first_row; i < head->n_rows; i++)
    if (gf_head_row_get_kind (&head->rows[i], column) == GF_KIND_WORD)
      balance -= !head->rows[i].comment && head->rows[i].n_filled >= MIN (head->width, 2)
                 && !repeats_first_row (head, i, column);
    else if (gf_head_row_get_kind (&head->rows[i], column) >= GF_KIND_NUMBER)
      balance++;
  return balance > 0;
}

static void
study_body (Study *study)
{
  const GfHead *head = study->head;
  guint body = head->n_rows / 2;
  gsize n_filled = 0;

  for (guint column = 0; column < study->width; column++)
    study->n_valued += study->valued[column] = gf_layout_holds_values (head, body, column);
  for (guint i = body; i < head->n_rows; i++)
    n_filled += head->rows[i].n_filled;
  study->usual_filled = (n_filled + (head->n_rows - body) / 2) / (head->n_rows - body);
}

static Profile
profile_row (const Study *study, const GfHeadRow *row)
{
  Profile profile = { 0 };

  for (guint column = 0; column < MIN (study->width, row->n_fields); column++)
    if (study->valued[column])
      {
        profile.n_values += gf_meaning_is_value (&row->meanings[column]);
        profile.n_words += row->meanings[column].kind == GF_KIND_WORD;
      }
  return profile;
}

/* A blank corner above the names of the rows counts as filled. */
static guint
count_names (const GfHeadRow *row)
{
  return row->n_filled + (row->n_fields > 1 && *row->texts[0] == '\0' && *row->texts[1] != '\0');
}

static gboolean
is_wide (const Study *study, const GfHeadRow *row)
{
  if (row->comment && row->n_fields != study->width && !study->from_sheet)
    return FALSE;
  return 2 * count_names (row) > study->usual_filled
         && (study->from_sheet || row->n_fields + 1 >= study->width);
}

static gboolean
is_like_data (const Study *study, guint i)
{
  const GfHeadRow *row = &study->head->rows[i];
  Profile profile = profile_row (study, row);

  return profile.n_values > profile.n_words && 2 * row->n_filled > study->usual_filled
         && !(row->comment && row->n_fields != study->width);
}

/* Whether a cell's text comes again further down its column. */
static gboolean
recurs (const GfHead *head, guint i, guint column)
{
  const char *text = gf_head_row_get_text (&head->rows[i], column);

  for (guint later = i + 1; later < head->n_rows; later++)
    if (g_str_equal (gf_head_row_get_text (&head->rows[later], column), text))
      return TRUE;
  return FALSE;
}

/* Names, units or labels: words above the numbers, and no number. */
static gboolean
is_like_names (const Study *study, guint i)
{
  Profile profile = profile_row (study, &study->head->rows[i]);

  return profile.n_words > 0 && profile.n_values == 0;
}

/* The first row of the data, as far as the kinds of the cells tell. In “Rate,10 / Gain,2 / Site,A”
 * above a table, the values belong to a preamble, which a later row of names gives away. */
static guint
find_data (const Study *study)
{
  const GfHead *head = study->head;
  gboolean after_names = FALSE;
  guint first = 0;

  for (; first < head->n_rows && !is_like_data (study, first); first++)
    after_names |= is_like_names (study, first) && is_wide (study, &head->rows[first]);

  for (guint i = first + 1; !after_names && i + 1 < head->n_rows && 2 * i <= head->n_rows + 1; i++)
    if (is_like_names (study, i) && is_wide (study, &head->rows[i]) && is_like_data (study, i + 1)
        && head->rows[i].n_values == 0
        && (head->rows[i].after_gap || head->rows[first].n_values == 1))
      return i + 1;
  return first;
}

/* Whether an @earlier row is a title or a banner above the real header. */
static gboolean
gives_way (const Study *study, guint earlier, guint later)
{
  const GfHeadRow *old = &study->head->rows[earlier], *row = &study->head->rows[later];

  if (!is_like_names (study, later) || count_names (row) < count_names (old))
    return FALSE;
  return row->after_gap || old->comment
         || (old->spaced && !row->spaced && study->head->separator == ','
             && !study->head->rows[study->head->n_rows - 1].spaced && old->n_fields == 2)
         || profile_row (study, old).n_values > 0 || 3 * old->n_filled <= 2 * row->n_filled
         || g_str_has_suffix (old->texts[0], ":");
}

/* Years or dates in order can be names too, as in “country,2019,2020”. */
static gboolean
is_numbered_header (const Study *study, guint i)
{
  const GfHeadRow *row = &study->head->rows[i];
  gboolean has_name = FALSE, years = TRUE, steps = TRUE, rising = TRUE,
           falling = !study->first_rules;
  double previous = NAN;
  guint n_values = 0;

  for (guint column = 0; column < MIN (study->width, row->n_fields); column++)
    {
      const GfMeaning *meaning = &row->meanings[column];
      double value = gf_meaning_get_value (meaning, GF_WAY_POINT);

      if (!gf_meaning_is_value (meaning))
        {
          has_name |= meaning->kind == GF_KIND_WORD
                          ? study->valued[column] || !recurs (study->head, i, column)
                          : column == 0 && meaning->kind == GF_KIND_BLANK;
          continue;
        }
      rising &= !(value <= previous);
      falling &= n_values == 0 || value == previous - 1;
      if (value != floor (value) || !(rising || falling))
        return FALSE;
      years &= meaning->kind == GF_KIND_DATE || (value >= 1800 && value <= 2100);
      steps &= n_values == 0 ? value <= 1 : value == previous + 1;
      previous = value;
      n_values++;
    }
  return has_name && ((years && n_values >= 2) || (steps && n_values >= 3));
}

/* Among words alone, a first row is data if each of its cells comes again. */
static gboolean
is_all_repeated (const Study *study, guint i)
{
  for (guint column = 0; column < study->width; column++)
    if (!recurs (study->head, i, column))
      return FALSE;
  return TRUE;
}

/* The row with which the table begins, be that the header or the data. */
static guint
find_top (const Study *study, guint data)
{
  const GfHead *head = study->head;
  guint top = GF_NO_HEADER;

  for (guint i = 0; i < data; i++)
    if (is_wide (study, &head->rows[i]) && (top == GF_NO_HEADER || gives_way (study, top, i)))
      top = i;
  if (top != GF_NO_HEADER)
    return top;
  if (data == head->n_rows)
    return 0;

  /* Rows too sparse to judge are data all the same, if they have a value where one belongs. */
  while (data > 0 && !head->rows[data].after_gap && !head->rows[data - 1].comment
         && head->rows[data - 1].n_fields >= study->width
         && profile_row (study, &head->rows[data - 1]).n_words == 0
         && profile_row (study, &head->rows[data - 1]).n_values > 0)
    data--;

  /* Too few names just above the data are a header whose rows have too many fields. */
  if (data > 0 && !head->rows[data].after_gap && head->rows[data - 1].n_filled > 1
      && head->rows[data - 1].n_values == 0 && !head->rows[data - 1].comment
      && !is_numbered_header (study, data))
    return data - 1;
  return data;
}

static gboolean
is_header (const Study *study, guint top)
{
  const GfHeadRow *row = &study->head->rows[top];
  Profile profile = profile_row (study, row);

  if (study->n_valued == 0)
    return !is_all_repeated (study, top);
  return profile.n_words > 0 || row->n_values == 0 || is_numbered_header (study, top);
}

static gboolean
is_label_row (const Study *study, guint i)
{
  const GfHeadRow *row = &study->head->rows[i];
  gboolean dashes = TRUE;

  /* A rule under the header, or a dash for each column that has no unit. */
  for (guint column = 0; column < row->n_fields; column++)
    dashes = dashes && row->texts[column][strspn (row->texts[column], "-=:+ ")] == '\0';
  if (dashes && study->n_valued > 0)
    return TRUE;
  if (!study->first_rules && gf_header_goes_on (study->head, i - 1))
    return TRUE;
  if (!is_like_names (study, i))
    return FALSE;

  /* A row that shares a label with later rows is one of them, with a slip in it. */
  for (guint column = 0; column < row->n_fields; column++)
    if (row->meanings[column].kind == GF_KIND_WORD && recurs (study->head, i, column))
      return FALSE;
  return TRUE;
}

/* R leaves out the name above the names of the rows, which are all different. */
static gboolean
has_row_names (const Study *study, const GfTextLayout *layout)
{
  const GfHead *head = study->head;
  gboolean last_is_used = FALSE;

  if (study->from_sheet || head->rows[layout->header].n_fields + 1 != study->width)
    return FALSE;
  for (guint i = layout->first_data; i < head->n_rows; i++)
    {
      if (recurs (head, i, 0)
          || (head->rows[i].n_fields + 1 == study->width && i + 1 < head->n_rows))
        return FALSE;
      last_is_used |= head->rows[i].n_used == study->width;
    }
  return last_is_used;
}

GfTextLayout
gf_layout_find (const GfHead *head, const GfReading *reading, guint least_width)
{
  const GfOptions *options = reading->options;
  gboolean keep_rows = gf_options_get_flag (options, &gf_param_keep_rows);
  gboolean placed = gf_options_get_text (options, &gf_param_skip) != NULL;
  const char *header = gf_options_get_text (options, &gf_param_header);
  guint width = MAX (head->width, least_width);
  g_autofree gboolean *valued = g_new (gboolean, width);
  Study study = { .head = head, .width = width, .from_sheet = least_width > 0, .valued = valued };
  GfTextLayout layout = { .header = GF_NO_HEADER, .n_columns = width };
  guint top = 0;

  study.first_rules = gf_reading_has_first_rules (reading);
  study_body (&study);
  if (!placed)
    {
      guint data = find_data (&study);

      top = find_top (&study, data);
      if (!study.first_rules)
        top = gf_header_choose (head, top, data, study.from_sheet);
    }
  layout.first_data = top;
  if (g_str_equal (header, "auto") ? !is_header (&study, top) : g_str_equal (header, "no"))
    return layout;

  layout.header = layout.first_data++;
  if (!placed && !keep_rows && !study.first_rules && gf_header_begins_above (head, top))
    layout.header--;
  while (!keep_rows && layout.first_data + 1 < head->n_rows
         && layout.first_data <= top + MOST_LABEL_ROWS && is_label_row (&study, layout.first_data))
    layout.first_data++;

  layout.row_names = has_row_names (&study, &layout);
  /* A trailing separator names no column, unless the rows have something there. */
  layout.n_columns = MAX (head->rows[top].n_used, MIN (head->rows[top].n_fields, width));
  if (!study.first_rules && layout.first_data > layout.header + 1)
    layout.n_columns = MAX (layout.n_columns, MIN (head->rows[layout.header + 1].n_used, width));
  layout.n_columns = MAX (layout.n_columns + layout.row_names, least_width);
  return layout;
}
