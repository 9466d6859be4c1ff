/* A run's table, and the rows that the user asked for. */
#include "engine/gf-run-private.h"
#include "import/gf-import.h"
#include "table/steps/gf-condition.h"
#include "table/steps/gf-step.h"

#include <glib/gi18n.h>

#define FILE_KEY_LENGTH 40

GfKey
gf_key_derive (const GfKey *parent, ...)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA1);
  GfKey key;
  va_list texts;

  va_start (texts, parent);
  for (const char *text = parent->text; text != NULL; text = va_arg (texts, const char *))
    g_checksum_update (digest, (const guchar *) text, (gssize) strlen (text) + 1);
  va_end (texts);

  g_snprintf (key.text, sizeof key.text, "%.*s%s", FILE_KEY_LENGTH, parent->text,
              g_checksum_get_string (digest));
  return key;
}

GfKey
gf_key_for_file (const GfRecipe *recipe)
{
  g_autofree const char **ids = gf_options_list (recipe->import);
  g_autoptr (GString) settings = g_string_new (NULL);

  g_string_printf (settings, "%u", recipe->serial);
  for (const char **id = ids; *id != NULL; id++)
    {
      const char *value = gf_options_lookup (recipe->import, *id);

      g_string_append_printf (settings, " %zu:%s %zu:%s", strlen (*id), *id, strlen (value), value);
    }
  return gf_key_derive (&(GfKey){ "" }, settings->str, NULL);
}

static gpointer
read_file (gpointer data, GfProgress *progress, GError **error)
{
  const GfRecipe *recipe = data;

  return gf_import_read (recipe->source, recipe->import, NULL, progress, error);
}

static gsize
weigh_file (gconstpointer table)
{
  return gf_table_get_n_columns (table) * (gf_table_get_n_rows (table) * sizeof (double) + 512);
}

static const GfCacheKind file_kind = { read_file, (GDestroyNotify) gf_table_unref, weigh_file };

typedef struct
{
  GfTable *start;
  char **steps;
} StepsInput;

static gpointer
apply_steps (gpointer data, GfProgress *progress, GError **error)
{
  const StepsInput *input = data;
  GfTable *table = gf_table_ref (input->start);

  for (char **step = input->steps; *step != NULL && table != NULL; step++)
    {
      g_autoptr (GfTable) before = table;

      table = gf_step_apply (*step, before, progress, error);
    }
  return table;
}

/* Most columns are shared with the file's table. */
static gsize
weigh_edited (gconstpointer table)
{
  return 2 * gf_table_get_n_rows (table) * sizeof (double) + 64 * gf_table_get_n_columns (table);
}

static const GfCacheKind edited_kind = { apply_steps, (GDestroyNotify) gf_table_unref,
                                         weigh_edited };

GfTable *
gf_run_get_table (GfRun *self, GError **error)
{
  StepsInput input;

  g_return_val_if_fail (self->recipe != NULL, NULL);

  if (self->table != NULL)
    return self->table;

  self->table_key = self->file_key = gf_key_for_file (self->recipe);
  input.steps = self->recipe->steps;
  input.start = gf_cache_get (self->cache, self->lease, self->file_key.text, &file_kind,
                              self->recipe, self->progress, error);
  if (input.start == NULL)
    return NULL;

  /* A step that has just been added goes on from the table before it. */
  for (char **step = self->recipe->steps; *step != NULL; step++)
    {
      GfKey before = self->table_key;
      GfTable *known = NULL;

      self->table_key = gf_key_derive (&before, "step", *step, NULL);
      if (step[1] != NULL)
        continue;
      if ((known = gf_cache_peek (self->cache, self->lease, self->table_key.text)) != NULL)
        return self->table = known;
      if ((known = gf_cache_peek (self->cache, self->lease, before.text)) != NULL)
        input = (StepsInput){ known, step };
    }

  if (*input.steps == NULL)
    return self->table = input.start;
  return self->table = gf_cache_get (self->cache, self->lease, self->table_key.text, &edited_kind,
                                     &input, self->progress, error);
}

gboolean
gf_run_prepare_rows (GfRun *self, GError **error)
{
  const char *where = self->recipe->where;
  g_autofree char *excluded = NULL;

  if (self->rows_key.text[0] != '\0')
    return TRUE;
  if (gf_run_get_table (self, error) == NULL)
    return FALSE;

  if (where != NULL && (self->where = gf_expr_parse_filter (where, self->table, error)) == NULL)
    {
      g_prefix_error (error, "%s ", _ ("The filter cannot be used."));
      return FALSE;
    }

  excluded = gf_row_set_to_text (self->recipe->excluded);
  self->rows_key =
      gf_key_derive (&self->table_key, "rows", where != NULL ? where : "", excluded, NULL);
  return TRUE;
}

GfRowSet *
gf_run_dup_filtered_rows (GfRun *self, GError **error)
{
  if (!gf_run_prepare_rows (self, error))
    return NULL;
  if (self->where == NULL)
    return gf_row_set_new ();
  return gf_filter_list_left_out (self->where, self->table, self->progress, error);
}

/* Takes over @table, and returns it as it is if the step does not apply to it. */
static GfTable *
try_step (GfTable *table, const char *step, GfProgress *progress)
{
  GfTable *edited = gf_step_apply (step, table, progress, NULL);

  if (edited == NULL)
    return table;
  gf_table_unref (table);
  return edited;
}

static GfTable *
edit_like_data (GfTable *table, const char *step, GfProgress *progress)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);
  GfStepEffect effect = gf_step_get_effect (words);

  if (effect.row != GF_NO_ROW)
    return table;
  if (effect.new_level == NULL)
    return try_step (table, step, progress);

  /* New rows need not have every level, so each is taken on its own. */
  for (guint i = 0; i < effect.n_old_levels; i++)
    {
      const char *old = effect.old_levels[i];
      g_autofree char *merge = gf_step_new ("merge", effect.column, effect.new_level, old, NULL);
      g_autofree char *rename =
          gf_step_new ("rename-level", effect.column, old, effect.new_level, NULL);

      table = try_step (try_step (table, merge, progress), rename, progress);
    }
  return table;
}

GfTable *
gf_run_read_new_rows (GfRun *self, const char *path, GError **error)
{
  /* These say how cells are written; the other settings describe one file's layout. */
  const GfParam *const shared[] = { &gf_param_decimal, &gf_param_encoding, &gf_param_date_order,
                                    &gf_param_missing };
  g_autoptr (GfSource) source = gf_source_new_for_path (path, error);
  g_autoptr (GfOptions) import = NULL;
  GfTable *table;

  for (gsize i = 0; i < G_N_ELEMENTS (shared); i++)
    {
      g_autoptr (GfOptions) before = import;

      import = gf_options_with (before, shared[i]->id,
                                gf_options_lookup (self->recipe->import, shared[i]->id));
    }
  if (source == NULL
      || (table = gf_import_read (source, import, NULL, self->progress, error)) == NULL)
    return NULL;

  for (char **step = self->recipe->steps; *step != NULL; step++)
    table = edit_like_data (table, *step, self->progress);
  if (!gf_progress_check (self->progress, error))
    g_clear_pointer (&table, gf_table_unref);
  return table;
}

void
gf_run_set_new_rows (GfRun *self, GfTable *rows)
{
  g_return_if_fail (self->new_rows == NULL);

  self->new_rows = gf_table_ref (rows);
}
