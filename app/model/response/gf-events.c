/* A response with two values, one of which is the event. */
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/design/gf-model-frame.h"
#include "model/response/gf-response-private.h"

#include <glib/gi18n.h>

/* Words that name the event whichever way they sort; "no" sorts first anyway, "control" does not.
 */
static const char *const event_words[] = {
  "yes",      "y",        "true",      "t",        "case", "cases", "event",
  "success",  "positive", "pos",       "present",  "dead", "died",  "death",
  "deceased", "diseased", "infected",  "affected", "ja",   "j",     "wahr",
  "sí",       "si",       "verdadero", "oui",      "vrai", "sim",   NULL,
};

static gboolean
is_event_word (const char *level)
{
  g_autofree char *folded = g_utf8_casefold (level, -1);

  return g_strv_contains (event_words, folded);
}

void
gf_response_refuse_constant (const GfSpec *spec, const char *value, GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               /* Translators: the response, and its one value. */
               _ ("“%s” is %s in every row used, so there is nothing to explain. Choose a response "
                  "that varies."),
               spec->response->label, value);
}

typedef struct
{
  const double *numbers;
  const gint32 *codes;
  const guint32 *rows;
} Cells;

static inline double
get_cell (const Cells *cells, gsize position)
{
  gsize row = cells->rows != NULL ? cells->rows[position] : position;

  return cells->numbers != NULL ? cells->numbers[row] : cells->codes[row];
}

/* Writes where the first two distinct values stand, and returns how many there are, up to 3. */
static guint
find_distinct (const Cells *cells, gsize n, gsize *positions)
{
  double first = get_cell (cells, 0), second;
  gboolean others = FALSE;
  gsize i = 1;

  while (i < n && get_cell (cells, i) == first)
    i++;
  positions[0] = 0;
  positions[1] = i;
  if (i == n)
    return 1;

  second = get_cell (cells, i);
  for (; i < n; i++)
    others |= (get_cell (cells, i) != first) + (get_cell (cells, i) != second) == 2;
  return 2 + others;
}

static gboolean
is_share (double value)
{
  return value > 0 && value < 1;
}

/* A quasi-likelihood also takes proportions as they are. */
static gboolean
read_shares (GfResponse *self, const GfSpec *spec, const Cells *cells, const GfSample *sample,
             GfProgress *progress, GError **error)
{
  gboolean are_shares = cells->numbers != NULL;

  for (gsize i = 0; i < self->n_rows && are_shares; i++)
    are_shares = get_cell (cells, i) >= 0 && get_cell (cells, i) <= 1;

  if (are_shares && !gf_family_has (spec->family, GF_TRAIT_LIKELIHOOD))
    self->y_bytes = gf_model_frame_evaluate_numbers (spec->response->expr, sample, progress, error);
  else if (are_shares)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a family such as "Binomial", and the response. */
                 _ ("The %s family needs two values, and “%s” holds proportions. Use the number of "
                    "successes with its trials, or the beta or quasi-binomial family."),
                 _ (spec->family->title), spec->response->label);
  else if (cells->numbers != NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a family such as "Binomial", and the response. */
                 _ ("The %s family needs two values, such as 0 and 1, and “%s” has more. If they "
                    "are codes, choose one as the event; if they count successes, choose the "
                    "column of trials; otherwise choose another family."),
                 _ (spec->family->title), spec->response->label);
  else
    g_set_error (
        error, GF_ERROR, GF_ERROR_MODEL,
        /* Translators: a family such as "Binomial", and the response. */
        _ ("The %s family needs two categories, and “%s” has more. Choose one as the event, to set "
           "it against the rest; merge levels on the Data page; or use the ordinal or multinomial "
           "family."),
        _ (spec->family->title), spec->response->label);
  return self->y_bytes != NULL;
}

/* Which of the two levels, given in their order, is the event; -1 if the reference is neither. */
static int
choose_event (const GfSpec *spec, char *const *levels, GError **error)
{
  const char *reference = spec->response->reference;

  if (reference == NULL)
    return is_event_word (levels[0]) && !is_event_word (levels[1]) ? 0 : 1;
  for (int i = 0; i < 4; i++)
    if ((i < 2 ? strcmp : g_ascii_strcasecmp) (reference, levels[i % 2]) == 0)
      return 1 - i % 2;

  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               _ ("“%s” has no level “%s” in the rows used. Choose another reference level."),
               spec->response->label, reference);
  return -1;
}

gboolean
gf_response_read_events (GfResponse *self, const GfSpec *spec, const GfSample *sample,
                         GfProgress *progress, GError **error)
{
  g_autoptr (GfColumn) column =
      gf_model_frame_evaluate (spec->response->expr, sample, progress, error);
  g_auto (GStrv) levels = g_new0 (char *, 3);
  double values[2], *y;
  gsize positions[2];
  guint n_distinct;
  Cells cells;
  int event;

  if (column == NULL)
    return FALSE;
  cells = (Cells){ gf_column_get_numbers (column), gf_column_get_codes (column),
                   gf_sample_get_rows (sample) };
  n_distinct = find_distinct (&cells, self->n_rows, positions);
  if (n_distinct == 1)
    {
      levels[0] = gf_column_dup_text (column, gf_sample_get_row (sample, 0));
      gf_response_refuse_constant (spec, levels[0], error);
      return FALSE;
    }
  if (n_distinct > 2 || is_share (get_cell (&cells, positions[0]))
      || is_share (get_cell (&cells, positions[1])))
    return read_shares (self, spec, &cells, sample, progress, error);

  for (int i = 0; i < 2; i++)
    {
      gsize position =
          positions[i != (get_cell (&cells, positions[0]) > get_cell (&cells, positions[1]))];

      values[i] = get_cell (&cells, position);
      levels[i] = gf_column_dup_text (column, gf_sample_get_row (sample, position));
    }
  if ((event = choose_event (spec, levels, error)) < 0)
    return FALSE;
  self->event = g_strdup (levels[event]);
  self->non_event = g_strdup (levels[1 - event]);

  if (cells.numbers != NULL && cells.rows == NULL && values[event] == 1 && values[1 - event] == 0)
    self->y_bytes = g_bytes_ref (gf_column_get_bytes (column));
  else if ((y = gf_memory_new (double, self->n_rows, error)) != NULL)
    {
      for (gsize i = 0; i < self->n_rows; i++)
        y[i] = get_cell (&cells, i) == values[event];
      self->y_bytes = g_bytes_new_take (y, self->n_rows * sizeof (double));
    }
  return self->y_bytes != NULL;
}

/* Capitals count only if they have to. Returns -1 if there is no such level. */
static int
find_level (const char *const *levels, const GfColumn *column, guint32 row)
{
  g_autofree char *text = gf_column_dup_text (column, row), *folded = g_utf8_casefold (text, -1);
  const double *numbers = gf_column_get_numbers (column);
  int found = -1;

  for (int k = 0; levels[k] != NULL; k++)
    {
      g_autofree char *level = g_utf8_casefold (levels[k], -1);

      if (g_str_equal (levels[k], text)
          || (numbers != NULL && g_str_equal (levels[k], gf_format_exact (numbers[row]).text)))
        return k;
      found = g_str_equal (level, folded) ? k : found;
    }
  return found;
}

gboolean
gf_response_match_levels (GfResponse *self, const char *const *levels, const GfSpec *spec,
                          const GfSample *sample, GfProgress *progress, GError **error)
{
  g_autoptr (GfColumn) column =
      gf_model_frame_evaluate (spec->response->expr, sample, progress, error);
  g_autoptr (GHashTable) known =
      g_hash_table_new_full (g_double_hash, g_double_equal, g_free, NULL);
  double *y = column != NULL ? gf_memory_new (double, self->n_rows, error) : NULL;
  Cells cells;

  if (y == NULL)
    return FALSE;
  self->y_bytes = g_bytes_new_take (y, self->n_rows * sizeof (double));
  cells = (Cells){ gf_column_get_numbers (column), gf_column_get_codes (column),
                   gf_sample_get_rows (sample) };
  for (gsize i = 0; i < self->n_rows; i++)
    {
      guint32 row = gf_sample_get_row (sample, i);
      double cell = get_cell (&cells, i);
      int place = GPOINTER_TO_INT (g_hash_table_lookup (known, &cell)); /* From 1. */
      g_autofree char *text = NULL;

      if (place == 0 && (place = find_level (levels, column, row) + 1) > 0)
        g_hash_table_insert (known, g_memdup2 (&cell, sizeof cell), GINT_TO_POINTER (place));
      if ((y[i] = place - 1) >= 0)
        continue;
      g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                   /* Translators: the response, one of its values, and a row number. */
                   _ ("“%s” is “%s” in row %s, which it never is in the rows that were fitted."),
                   spec->response->label, text = gf_column_dup_text (column, row),
                   gf_format_fixed (row + 1.0, 0).text);
      return FALSE;
    }
  return TRUE;
}
