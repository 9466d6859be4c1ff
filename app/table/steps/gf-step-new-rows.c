/* New rows go through the steps side by side with the data. Before each step they are given the
 * data's levels, so that it finds every level that it names. */
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "table/steps/gf-step-private.h"

#include <math.h>

#define SHORTEST_WORD 3

static gboolean
has_word (const char *text)
{
  guint length = 0;

  for (; *text != '\0' && length < SHORTEST_WORD; text = g_utf8_next_char (text))
    length = g_unichar_isalpha (g_utf8_get_char (text)) ? length + 1 : 0;
  return length == SHORTEST_WORD;
}

/* What two spellings of a label share: 01 and 1 their value, and words their letters. */
static char *
dup_essence (const char *label, gboolean words)
{
  g_autofree char *pointed = g_strdelimit (g_strdup (label), ",", '.');
  double value = gf_step_parse_number (pointed);

  if (fabs (value) < 1e15)
    return g_strdup (gf_format_exact (value).text);
  return words ? g_utf8_casefold (label, -1) : g_strdup (label);
}

/* From each level of @model to its code plus one. Where spelling alone tells none of them apart,
 * @by_essence is filled in likewise. Returns whether they are words: among AA and Bb, capitals
 * matter. */
static gboolean
index_levels (const GfColumn *model, GHashTable *by_text, GHashTable *by_essence)
{
  guint n_levels = gf_column_get_n_levels (model);
  gboolean words = FALSE;

  for (guint code = 0; code < n_levels && !words; code++)
    words = has_word (gf_column_get_level (model, code));
  for (guint code = 0; code < n_levels; code++)
    {
      const char *level = gf_column_get_level (model, code);

      g_hash_table_insert (by_text, (char *) level, GUINT_TO_POINTER (code + 1));
      g_hash_table_insert (by_essence, dup_essence (level, words), GUINT_TO_POINTER (code + 1));
    }
  if (g_hash_table_size (by_essence) < n_levels)
    g_hash_table_remove_all (by_essence);
  return words;
}

/* The levels of @model, followed by those that only @column has. */
static GfColumn *
adopt_levels (const GfColumn *column, const GfColumn *model, GError **error)
{
  g_autoptr (GHashTable) by_text = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) by_essence = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) levels = g_ptr_array_new ();
  g_autofree gint32 *map = gf_memory_new (gint32, gf_column_get_n_levels (column), error);
  gboolean words = index_levels (model, by_text, by_essence);

  if (map == NULL)
    return NULL;
  for (guint code = 0; code < gf_column_get_n_levels (model); code++)
    g_ptr_array_add (levels, (char *) gf_column_get_level (model, code));

  for (guint code = 0; code < gf_column_get_n_levels (column); code++)
    {
      const char *level = gf_column_get_level (column, code);
      g_autofree char *essence = dup_essence (level, words);
      gpointer found = g_hash_table_lookup (by_text, level);

      found = found != NULL ? found : g_hash_table_lookup (by_essence, essence);
      if (found == NULL)
        g_ptr_array_add (levels, (char *) level);
      map[code] = (gint32) (found != NULL ? GPOINTER_TO_UINT (found) : levels->len) - 1;
    }
  return gf_column_new_recoded (column, map, levels, error);
}

/* A column that @data shares with @conformed, which may be NULL, is done already. */
static GfTable *
conform (const GfTable *rows, const GfTable *data, const GfTable *conformed, GError **error)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);

  for (guint i = 0; i < gf_table_get_n_columns (rows); i++)
    {
      GfColumn *column = gf_table_get_column (rows, i);
      const char *name = gf_column_get_name (column);
      const GfColumn *model = gf_table_lookup (data, name);

      if (model == NULL || (conformed != NULL && gf_table_lookup (conformed, name) == model)
          || gf_column_get_type (model) != GF_COLUMN_CATEGORY
          || gf_column_get_type (column) != GF_COLUMN_CATEGORY)
        gf_column_ref (column);
      else if ((column = adopt_levels (column, model, error)) == NULL)
        return NULL;
      g_ptr_array_add (columns, column);
    }
  return gf_table_new_edited (rows, (GfColumn *const *) columns->pdata, columns->len,
                              gf_table_get_findings (rows));
}

/* Adds an empty column in place of one that could not be computed. If a model asks for it, it gives
 * the reason. */
static GfTable *
stand_in (const GfTable *rows, const char *name, const char *refusal, GError **error)
{
  gsize n_rows = gf_table_get_n_rows (rows);
  guint n_columns = gf_table_get_n_columns (rows);
  double *values = gf_memory_new (double, n_rows, error);
  g_autofree GfColumn **columns = g_new (GfColumn *, n_columns + 1);
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GfColumn) blank = NULL;
  g_autoptr (GfColumn) undecided = NULL;

  if (values == NULL)
    return NULL;
  for (gsize row = 0; row < n_rows; row++)
    values[row] = NAN;
  bytes = g_bytes_new_take (values, n_rows * sizeof *values);
  blank = gf_column_new_numbers (name, GF_COLUMN_NUMBER, bytes);

  for (guint i = 0; i < n_columns; i++)
    columns[i] = gf_table_get_column (rows, i);
  columns[n_columns] = undecided = gf_column_new_undecided (blank, refusal);
  return gf_table_new_edited (rows, columns, n_columns + 1, gf_table_get_findings (rows));
}

static GfTable *
follow_step (const char *step, const GfTable *data, GfTable *rows, GfProgress *progress,
             GError **error)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);
  GfStepEffect effect = gf_step_get_effect (words);
  g_autoptr (GError) refusal = NULL;
  GfTable *edited;

  if (effect.is_for_data)
    return gf_table_ref (rows);
  if ((edited = gf_step_apply_like (step, rows, data, progress, &refusal)) != NULL)
    return edited;

  /* The new rows may already call a level by its new name. */
  if (effect.new_level != NULL && !effect.merges)
    {
      g_autofree char *merge = gf_step_new (gf_step_merge.verb, effect.column, effect.new_level,
                                            effect.old_levels[0], NULL);

      return follow_step (merge, data, rows, progress, error);
    }
  if (refusal->domain != GF_ERROR || refusal->code == GF_ERROR_LIMIT)
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return NULL;
    }
  if (effect.creates && refusal->code == GF_ERROR_AMBIGUOUS)
    return stand_in (rows, effect.column, refusal->message, error);
  return gf_table_ref (rows);
}

GfTable *
gf_steps_apply_to_new_rows (const char *const *steps, GfTable *data, GfTable *rows,
                            GfProgress *progress, GError **error)
{
  g_autoptr (GfTable) model = gf_table_ref (data);
  GfTable *result = conform (rows, data, NULL, error);

  for (; *steps != NULL && result != NULL; steps++)
    {
      g_autoptr (GfTable) old_model = g_steal_pointer (&model);
      g_autoptr (GfTable) before = g_steal_pointer (&result);
      g_autoptr (GfTable) after = follow_step (*steps, old_model, before, progress, error);

      if (after != NULL && (model = gf_step_apply (*steps, old_model, progress, error)) != NULL)
        result = conform (after, model, old_model, error);
    }
  return result;
}
