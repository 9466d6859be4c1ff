/* Which mark stands before the decimals, where a number such as 1,234 does not say. */
#include "import/text/gf-text-reader.h"

#include <glib/gi18n.h>

/* Counts the cells of the head that can be read with only one decimal mark. */
static void
count_marks (const GfTextReader *self, guint column, gsize votes[2])
{
  for (guint i = self->layout.first_data; i < self->head->n_rows; i++)
    if (gf_head_row_get_kind (&self->head->rows[i], column) == GF_KIND_NUMBER)
      {
        GfWay way = gf_meaning_get_way (&self->head->rows[i].meanings[column]);

        if (way != GF_WAY_UNKNOWN)
          votes[way]++;
      }
}

/* The mark of the file as a whole, which decides a column of numbers such as 1,234. */
static GfWay
weigh_marks (const GfTextReader *self, const gsize votes[2])
{
  char separator = self->head->separator;

  if (self->sheet_width > 0 || votes[GF_WAY_POINT] > 9 * votes[GF_WAY_COMMA])
    return GF_WAY_POINT;
  if (votes[GF_WAY_COMMA] > 9 * votes[GF_WAY_POINT])
    return GF_WAY_COMMA;
  return separator == ',' ? GF_WAY_POINT : GF_WAY_UNKNOWN;
}

void
gf_text_reader_guess_decimal (GfTextReader *self)
{
  gsize votes[2] = { 0 };

  for (guint i = 0; i < self->layout.n_columns; i++)
    count_marks (self, i, votes);
  self->decimal = weigh_marks (self, votes);
}

GfWay
gf_text_reader_guess_mark (const GfTextReader *self, guint column)
{
  gsize votes[2] = { 0 };

  count_marks (self, column, votes);
  if (votes[GF_WAY_POINT] + votes[GF_WAY_COMMA] == 0)
    return self->decimal;
  return votes[GF_WAY_POINT] >= votes[GF_WAY_COMMA] ? GF_WAY_POINT : GF_WAY_COMMA;
}

/* Programs often write three decimals throughout. Points are taken for that unless something speaks
 * for thousands: semicolons, or a column in which 1.234 stands beside whole numbers such as 987. */
static void
presume_points (GfTextReader *self)
{
  gboolean any = FALSE;

  for (guint i = 0; i < self->scan.columns->len; i++)
    {
      const GfCells *cells = self->scan.columns->pdata[i];

      for (guint code = 0; code < cells->texts.n_entries && cells->numbers != NULL; code++)
        {
          GfMeaning meaning = gf_meaning_of (cells->texts.entries[code].text);

          if (meaning.kind != GF_KIND_NUMBER
              || !(fabs (meaning.readings[0] - meaning.readings[1]) > 0))
            continue;
          if (self->head->separator == ';' || strchr (cells->texts.entries[code].text, ',') != NULL
              || MAX (-cells->range[0], cells->range[1]) >= 100)
            return;
          any = TRUE;
        }
    }
  if (!any)
    return;

  self->decimal = GF_WAY_POINT;
  gf_choices_set_fix (
      gf_reading_report (self->reading,
                         gf_finding_new ("number-format", GF_SEVERITY_NOTE,
                                         _ ("Every point has three digits after it. They are read "
                                            "as decimals, not as thousands."))),
      _ ("Read as Thousands"), GF_WORDS ("option", gf_param_decimal.id, "comma"));
}

void
gf_text_reader_settle_decimal (GfTextReader *self)
{
  const char *chosen = gf_options_get_text (self->reading->options, &gf_param_decimal);
  gsize votes[2] = { 0 };

  for (guint i = 0; i < self->scan.columns->len && self->decimal == GF_WAY_UNKNOWN; i++)
    {
      const GfCells *cells = self->scan.columns->pdata[i];

      count_marks (self, i, votes);
      for (guint code = 0; code < cells->texts.n_entries && cells->mark == 0; code++)
        {
          GfMeaning meaning = gf_meaning_of (cells->texts.entries[code].text);

          if (meaning.kind == GF_KIND_NUMBER && gf_meaning_get_way (&meaning) != GF_WAY_UNKNOWN)
            votes[gf_meaning_get_way (&meaning)] += cells->texts.entries[code].count;
        }
    }
  if (self->decimal == GF_WAY_UNKNOWN)
    self->decimal = weigh_marks (self, votes);
  if (self->decimal == GF_WAY_UNKNOWN && chosen == NULL && votes[0] + votes[1] == 0)
    presume_points (self);
  if (chosen != NULL || self->decimal != GF_WAY_UNKNOWN)
    gf_reading_set_used (self->reading, &gf_param_decimal,
                         chosen != NULL ? chosen : gf_param_decimal.choices[self->decimal].id);
}
