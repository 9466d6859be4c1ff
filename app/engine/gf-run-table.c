/* A run's table, and the rows that the user asked for. */
#include "engine/gf-new-rows.h"
#include "engine/gf-run-private.h"
#include "engine/gf-saved-reading.h"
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

/* The data file as it was read. */
typedef struct
{
  GfTable *table;
  GfImportInfo info;
} File;

static void
free_file (gpointer data)
{
  File *file = data;

  g_clear_pointer (&file->table, gf_table_unref);
  gf_import_info_clear (&file->info);
  g_free (file);
}

static gpointer
read_file (gpointer data, GfProgress *progress, GError **error)
{
  const GfRecipe *recipe = data;
  File *file = g_new0 (File, 1);

  file->table = gf_saved_reading_read (recipe, &file->info, progress, error);
  if (file->table == NULL)
    g_clear_pointer (&file, free_file);
  return file;
}

static gsize
weigh_table (gconstpointer table)
{
  return gf_table_get_n_columns (table) * (gf_table_get_n_rows (table) * sizeof (double) + 512);
}

static gsize
weigh_file (gconstpointer file)
{
  return weigh_table (((const File *) file)->table);
}

static const File *
get_file (GfRun *self, GError **error)
{
  static const GfCacheKind kind = { read_file, free_file, weigh_file };

  self->file_key = gf_key_for_file (self->recipe);
  return gf_cache_get (self->cache, self->lease, self->file_key.text, &kind, self->recipe,
                       self->progress, error);
}

GfTable *
gf_run_get_file_table (GfRun *self, GError **error)
{
  const File *file = get_file (self, error);

  return file != NULL ? file->table : NULL;
}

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

/* Most columns are shared with the file's table, until it is stacked. */
static gsize
weigh_edited (gconstpointer table)
{
  gsize n_own = gf_table_get_n_parts (table) > 1 ? gf_table_get_n_columns (table) : 2;

  return n_own * gf_table_get_n_rows (table) * sizeof (double)
         + 64 * gf_table_get_n_columns (table);
}

static const GfCacheKind edited_kind = { apply_steps, (GDestroyNotify) gf_table_unref,
                                         weigh_edited };

GfTable *
gf_run_get_table (GfRun *self, GError **error)
{
  const File *file;
  StepsInput input;

  g_return_val_if_fail (self->recipe != NULL, NULL);

  if (self->table != NULL)
    return self->table;

  if ((file = get_file (self, error)) == NULL)
    return NULL;
  self->table_key = self->file_key;
  input = (StepsInput){ file->table, self->recipe->steps };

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
      if (step > self->recipe->steps
          && (known = gf_cache_peek (self->cache, self->lease, before.text)) != NULL)
        input = (StepsInput){ known, step };
    }

  if (*input.steps == NULL)
    return self->table = input.start;
  return self->table = gf_cache_get (self->cache, self->lease, self->table_key.text, &edited_kind,
                                     &input, self->progress, error);
}

/* The rows of the filter that meet the condition for setting rows aside, or that fail it. */
static GfExpr *
split_rows (const GfRun *self, gboolean aside, GError **error)
{
  const char *where = self->recipe->where, *sign = aside ? "" : "!";
  g_autofree char *text =
      where != NULL ? g_strdup_printf ("(%s) & %s(%s)", where, sign, self->recipe->set_aside)
                    : g_strdup_printf ("%s(%s)", sign, self->recipe->set_aside);

  return gf_expr_parse_filter (text, self->table, error);
}

static gboolean
set_rows_aside (GfRun *self, GError **error)
{
  g_autoptr (GfExpr) alone = gf_expr_parse_filter (self->recipe->set_aside, self->table, error);

  g_clear_pointer (&self->where, gf_expr_unref);
  if (alone != NULL && (self->where = split_rows (self, FALSE, error))
      && (self->aside = split_rows (self, TRUE, error)))
    return TRUE;
  g_prefix_error (error, "%s ", _ ("The rows to set aside cannot be found."));
  return FALSE;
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

  if (self->recipe->set_aside != NULL && !set_rows_aside (self, error))
    return FALSE;

  excluded = gf_row_set_to_text (self->recipe->excluded);
  self->rows_key = gf_key_derive (&self->table_key, "rows", where != NULL ? where : "", excluded,
                                  self->recipe->set_aside, NULL);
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

static GfTable *
read_like_data (GfRun *self, GfSource *source, GError **error)
{
  const File *file = get_file (self, error);

  return file != NULL ? gf_new_rows_read (source, self->recipe, file->table, &file->info,
                                          self->progress, error)
                      : NULL;
}

GfTable *
gf_run_read_new_rows (GfRun *self, const char *path, GError **error)
{
  g_autoptr (GfSource) source = gf_source_new_for_path (path, error);

  return source != NULL ? read_like_data (self, source, error) : NULL;
}

static gpointer
read_validation (gpointer data, GfProgress *progress, GError **error)
{
  GfRun *self = data;

  return read_like_data (self, self->recipe->validation, error);
}

GfTestRows
gf_run_get_test_rows (GfRun *self)
{
  static const GfCacheKind kind = { read_validation, (GDestroyNotify) gf_table_unref, weigh_table };
  const GfRecipe *recipe = self->recipe;
  g_autofree char *serial = g_strdup_printf ("%u", recipe->validation_serial);
  GfKey key = gf_key_derive (&self->table_key, "validation", serial, NULL);
  g_autoptr (GError) refusal = NULL;
  GfTable *table = NULL;

  if (self->aside != NULL)
    return (
        GfTestRows){ NULL, recipe->set_aside, self->table, NULL, self->aside, recipe->excluded };
  if (recipe->validation == NULL)
    return (GfTestRows){ NULL };
  if (self->validation_refusal == NULL
      && !(table = gf_cache_get (self->cache, self->lease, key.text, &kind, self, self->progress,
                                 &refusal)))
    self->validation_refusal = g_strdup (refusal->message);
  return (GfTestRows){ gf_source_get_name (recipe->validation), NULL, table,
                       self->validation_refusal };
}

void
gf_run_set_new_rows (GfRun *self, GfTable *rows)
{
  g_return_if_fail (self->new_rows == NULL);

  self->new_rows = gf_table_ref (rows);
}
