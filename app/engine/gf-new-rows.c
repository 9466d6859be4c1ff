/* A few rows say little about how they are written, so the data's answers are taken: the layout
 * that finds their columns, then each column's type, decimal mark, order of dates and choices. */
#include "engine/gf-new-rows.h"

#include "table/steps/gf-step.h"

#include <glib/gi18n.h>

typedef struct
{
  GfSource *source;
  const GfRecipe *recipe;
  const GfTable *data;
  const GfOptions *settings;
  gboolean is_workbook; /* Of the data, as are the settings. */
  GfProgress *progress;
} Reader;

static gboolean
is_workbook (const GfImportInfo *info)
{
  return info->format != NULL && g_strv_contains (info->format->suffixes, "xlsx");
}

static void
set_option (GfOptions **options, const char *id, const char *value)
{
  g_autoptr (GfOptions) old = *options;

  *options = gf_options_with (old, id, value);
}

static void
choose (GfOptions **options, const char *verb, const char *column, const char *value)
{
  g_autofree char *id = g_strconcat (verb, ":", column, NULL);

  set_option (options, id, value);
}

/* The data's encoding is for a file that is not UTF-8. */
static GfTable *
read_with (const Reader *self, const GfOptions *options, GfImportInfo *preview, GError **error)
{
  const char *encoding = gf_options_lookup (self->recipe->import, gf_param_encoding.id);
  g_autoptr (GfOptions) encoded = gf_options_with (options, gf_param_encoding.id, encoding);
  GfTable *table = (preview != NULL ? gf_import_preview : gf_import_read) (
      self->source, options, preview, self->progress, encoding != NULL ? NULL : error);

  if (table != NULL || encoding == NULL)
    return table;
  if (preview != NULL)
    gf_import_info_clear (preview);
  return (preview != NULL ? gf_import_preview : gf_import_read) (self->source, encoded, preview,
                                                                 self->progress, error);
}

/* The column of the data's file that the new rows' column @name stands for, or NULL. They may call
 * it what the steps came to call it. */
static const GfColumn *
find_counterpart (const Reader *self, const char *name)
{
  const GfColumn *column = gf_table_lookup (self->data, name);
  g_auto (GStrv) traced = NULL;

  if (column != NULL)
    return column;
  traced = gf_steps_trace_column ((const char *const *) self->recipe->steps, name);
  return traced[0] != NULL ? gf_table_find (self->data, traced[0], NULL) : NULL;
}

/* A known column counts for it, and any other a little against it. */
static int
score_layout (const Reader *self, const GfTable *head)
{
  int score = 0;

  for (guint i = 0; i < gf_table_get_n_columns (head); i++)
    score += find_counterpart (self, gf_column_get_name (gf_table_get_column (head, i))) != NULL
                 ? GF_MAX_COLUMNS
                 : -1;
  return score;
}

typedef struct
{
  GfOptions *options;
  GfTable *head;
  gboolean is_workbook;
} Layout;

static void
clear_layout (Layout *self)
{
  g_clear_pointer (&self->options, gf_options_unref);
  g_clear_pointer (&self->head, gf_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Layout, clear_layout)

/* Tries the file's own layout, and then more and more of the data's. */
static gboolean
find_layout (const Reader *self, Layout *best, GError **error)
{
  const GfParam *const borrowed[] = { &gf_param_header, &gf_param_separator, &gf_param_skip,
                                      &gf_param_sheet };
  const char *const kept[] = { gf_param_missing.id, gf_param_keep_rows.id, GF_IMPORT_RULES };
  g_autoptr (GfOptions) options = NULL;
  g_autoptr (GError) refusal = NULL;
  int most = G_MININT;

  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    set_option (&options, kept[i], gf_options_lookup (self->recipe->import, kept[i]));

  for (gsize i = 0; i <= G_N_ELEMENTS (borrowed); i++)
    {
      g_auto (GfImportInfo) info = { NULL };
      g_autoptr (GfTable) head = NULL;

      if (i > 0)
        set_option (&options, borrowed[i - 1]->id,
                    gf_options_lookup (self->settings, borrowed[i - 1]->id));
      head = read_with (self, options, &info, i == 0 ? &refusal : NULL);
      if (head == NULL || score_layout (self, head) <= most)
        continue;

      most = score_layout (self, head);
      clear_layout (best);
      *best = (Layout){ gf_options_ref (options), g_steal_pointer (&head), is_workbook (&info) };
    }
  if (best->head == NULL)
    g_propagate_error (error, g_steal_pointer (&refusal));
  return best->head != NULL;
}

/* The type of each column, and what was chosen for it, but not its decimal mark or order of dates.
 * Capitals are left for the data's own levels to settle. */
static GfOptions *
copy_choices (const Reader *self, const Layout *layout)
{
  static const char *const types[] = {
    [GF_COLUMN_NUMBER] = "number", [GF_COLUMN_DATE] = "date", [GF_COLUMN_CATEGORY] = "category"
  };
  g_autoptr (GfOptions) settled =
      gf_options_merge ((GfOptions *) self->settings, self->recipe->import);
  g_autofree const char **ids = gf_options_list (settled);
  GfOptions *options = gf_options_ref (layout->options);

  for (guint i = 0; i < gf_table_get_n_columns (layout->head); i++)
    {
      const char *name = gf_column_get_name (gf_table_get_column (layout->head, i));
      const GfColumn *model = find_counterpart (self, name);

      if (model == NULL)
        continue;
      for (const char **id = ids; *id != NULL; id++)
        {
          const char *colon = strchr (*id, ':');
          g_autofree char *verb = colon != NULL ? g_strndup (*id, colon - *id) : NULL;

          if (verb != NULL && g_str_equal (colon + 1, gf_column_get_name (model)))
            choose (&options, verb, name, gf_options_lookup (settled, *id));
        }
      choose (&options, gf_param_decimal.id, name, NULL);
      choose (&options, gf_param_date_order.id, name, NULL);
      choose (&options, "type", name, types[gf_column_get_type (model)]);
      choose (&options, "keep-case", name, "true");
    }
  return options;
}

/* How the data's column was written, by the user's word or as it was found. */
static const char *
get_way (const Reader *self, const GfParam *param, const GfColumn *model)
{
  g_autofree char *id = g_strconcat (param->id, ":", gf_column_get_name (model), NULL);
  const char *const ways[] = {
    gf_options_lookup (self->recipe->import, id),
    gf_options_lookup (self->recipe->import, param->id),
    gf_options_lookup (self->settings, id),
    gf_options_lookup (self->settings, param->id),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++)
    if (ways[i] != NULL)
      return ways[i];
  return NULL;
}

/* A workbook stores its numbers, and so has no decimal mark to lend or to borrow. */
static GfOptions *
copy_ways (const Reader *self, const Layout *layout, GfOptions *choices)
{
  gboolean texts = !layout->is_workbook && !self->is_workbook;
  GfOptions *options = gf_options_ref (choices);

  for (guint i = 0; i < gf_table_get_n_columns (layout->head); i++)
    {
      const char *name = gf_column_get_name (gf_table_get_column (layout->head, i));
      const GfColumn *model = find_counterpart (self, name);

      if (model != NULL && gf_column_get_type (model) == GF_COLUMN_DATE)
        choose (&options, gf_param_date_order.id, name,
                get_way (self, &gf_param_date_order, model));
      else if (model != NULL && texts)
        choose (&options, gf_param_decimal.id, name, get_way (self, &gf_param_decimal, model));
    }
  return options;
}

static gsize
count_missing (const GfTable *table, GfColumnType type)
{
  gsize count = 0;

  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    if (gf_column_get_type (gf_table_get_column (table, i)) == type)
      count += gf_column_get_n_missing (gf_table_get_column (table, i));
  return count;
}

/* A column that cannot mean what the data's does refuses, should a model ask for it. */
static GfColumn *
check_meaning (GfColumn *column, const GfColumn *model)
{
  const char *unit = gf_column_get_unit (column), *wanted = gf_column_get_unit (model);
  g_autofree char *refusal = NULL;

  if (!gf_column_check_usable (column, NULL))
    refusal = g_strdup_printf (_ ("In the new rows, “%s” has cells whose meaning the data do not "
                                  "settle, such as limits, mixed units or dates that fit two "
                                  "orders. Write them plainly in their file."),
                               gf_column_get_name (column));
  else if (unit != NULL && wanted != NULL && !g_str_equal (unit, wanted))
    /* Translators: a column, and two units. */
    refusal = g_strdup_printf (_ ("The new rows give “%s” in %s, but the data give it in %s. "
                                  "Convert it in their file."),
                               gf_column_get_name (column), unit, wanted);
  return refusal != NULL ? gf_column_new_undecided (column, refusal) : gf_column_ref (column);
}

/* The column under the name by which the first step knows its counterpart. */
static GfColumn *
match_column (const Reader *self, const GfTable *rows, GfColumn *column, GHashTable *taken)
{
  const char *name = gf_column_get_name (column);
  const GfColumn *model = find_counterpart (self, name);
  g_auto (GStrv) traced = gf_steps_trace_column ((const char *const *) self->recipe->steps, name);
  g_autoptr (GfColumn) matched = NULL;

  if (model == NULL)
    return gf_column_ref (column);
  matched = check_meaning (column, model);
  if (g_strv_length (traced) == 1 && gf_table_lookup (rows, gf_column_get_name (model)) == NULL
      && g_hash_table_add (taken, (gpointer) model))
    name = gf_column_get_name (model);
  return gf_column_new_renamed (matched, name);
}

/* @own is the file as it reads by itself, or NULL. Its numbers, or its dates, are taken where the
 * data's way leaves more cells unread, as a decimal comma does with 4.5. */
static GfTable *
combine (const Reader *self, const GfTable *like_data, const GfTable *own)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  gboolean differs[GF_COLUMN_CATEGORY + 1] = { FALSE };

  for (GfColumnType type = 0; type < GF_COLUMN_CATEGORY; type++)
    differs[type] = own != NULL && gf_table_get_n_rows (own) == gf_table_get_n_rows (like_data)
                    && count_missing (own, type) < count_missing (like_data, type);

  for (guint i = 0; i < gf_table_get_n_columns (like_data); i++)
    {
      GfColumn *column = gf_table_get_column (like_data, i);
      const char *name = gf_column_get_name (column);

      if (differs[gf_column_get_type (column)] && gf_table_lookup (own, name) != NULL)
        column = gf_table_lookup (own, name);
      g_ptr_array_add (columns, match_column (self, like_data, column, taken));
    }
  return gf_table_new ((GfColumn *const *) columns->pdata, columns->len,
                       gf_table_get_n_rows (like_data), NULL);
}

GfTable *
gf_new_rows_read (GfSource *source, const GfRecipe *recipe, GfTable *data, const GfImportInfo *info,
                  GfProgress *progress, GError **error)
{
  const Reader self = { source, recipe, data, info->settings, is_workbook (info), progress };
  g_auto (Layout) layout = { NULL };
  g_autoptr (GfOptions) choices = NULL;
  g_autoptr (GfOptions) ways = NULL;
  g_autoptr (GfTable) like_data = NULL;
  g_autoptr (GfTable) own = NULL;
  g_autoptr (GfTable) rows = NULL;

  if (!find_layout (&self, &layout, error))
    return NULL;
  choices = copy_choices (&self, &layout);
  ways = copy_ways (&self, &layout, choices);
  if ((like_data = read_with (&self, ways, NULL, error)) == NULL)
    return NULL;

  if (count_missing (like_data, GF_COLUMN_NUMBER) + count_missing (like_data, GF_COLUMN_DATE) > 0)
    own = read_with (&self, choices, NULL, NULL);
  if (!gf_progress_check (progress, error))
    return NULL;

  rows = combine (&self, like_data, own);
  return gf_steps_apply_to_new_rows ((const char *const *) recipe->steps, data, rows, progress,
                                     error);
}
