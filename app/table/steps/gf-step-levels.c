/* Steps that merge, rename or reorder the levels of a category column. */
#include "base/gf-format.h"
#include "table/steps/gf-step-private.h"

#include <glib/gi18n.h>

#define MOST_NAMED 8

gint32
gf_step_lookup_level (const GfColumn *column, const char *level)
{
  for (guint code = 0; code < gf_column_get_n_levels (column); code++)
    if (g_str_equal (gf_column_get_level (column, code), level))
      return (gint32) code;
  return GF_NO_LEVEL;
}

/* The codes of the first @n_levels levels that the step names. */
static gint32 *
find_levels (const GfStepInput *input, guint n_levels, GError **error)
{
  g_autofree gint32 *codes = g_new (gint32, n_levels);

  if (!gf_column_check_usable (input->column, error))
    return NULL;

  for (guint i = 0; i < n_levels; i++)
    if ((codes[i] = gf_step_lookup_level (input->column, input->words[i + 1])) == GF_NO_LEVEL)
      {
        /* Translators: a column, and one of its levels. */
        g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("“%s” has no level called “%s”."),
                     input->words[0], input->words[i + 1]);
        return NULL;
      }
  return g_steal_pointer (&codes);
}

/* Joins the levels @named to the level @into, which stays in its place under @name. */
static GfColumn *
join_levels (const GfColumn *column, const gint32 *named, guint n_named, gint32 into,
             const char *name, GError **error)
{
  guint n_levels = gf_column_get_n_levels (column);
  g_autofree gint32 *map = g_new0 (gint32, n_levels);
  g_autoptr (GPtrArray) levels = g_ptr_array_new ();

  for (guint i = 0; i < n_named; i++)
    map[named[i]] = named[i] != into ? GF_NO_LEVEL : 0;
  for (guint code = 0; code < n_levels; code++)
    if (map[code] != GF_NO_LEVEL)
      {
        map[code] = (gint32) levels->len;
        g_ptr_array_add (
            levels, (char *) ((gint32) code == into ? name : gf_column_get_level (column, code)));
      }
  for (guint i = 0; i < n_named; i++)
    map[named[i]] = map[into];
  return gf_column_new_recoded (column, map, levels, error);
}

static GfColumn *
apply_merge (const GfStepInput *input, GError **error)
{
  g_autofree gint32 *named = find_levels (input, input->n_words - 1, error);

  if (named == NULL)
    return NULL;
  return join_levels (input->column, named, input->n_words - 1, named[0], input->words[1], error);
}

char *
gf_step_dup_quoted_list (const char *const *words)
{
  g_autoptr (GPtrArray) quoted = g_ptr_array_new_with_free_func (g_free);

  for (const char *const *word = words; *word != NULL; word++)
    g_ptr_array_add (quoted, g_strdup_printf (_ ("“%s”"), *word));
  return gf_format_list ((const char *const *) quoted->pdata, quoted->len, MOST_NAMED);
}

static char *
describe_merge (const char *const *words)
{
  g_autofree char *levels = gf_step_dup_quoted_list (words + 1);

  /* Translators: a column, a list of its levels, and the name that they now share. */
  return g_strdup_printf (_ ("In “%s”, the levels %s were merged as “%s”."), words[0], levels,
                          words[1]);
}

static void
get_merge_effect (const char *const *words, GfStepEffect *effect)
{
  effect->new_level = words[1];
  effect->merges = TRUE;
  effect->old_levels = words + 2;
  effect->n_old_levels = g_strv_length ((GStrv) words + 2);
}

const GfStepKind gf_step_merge = {
  .verb = "merge",
  .least_words = 3,
  .most_words = G_MAXUINT,
  .apply = apply_merge,
  .describe = describe_merge,
  .get_effect = get_merge_effect,
};

static GfColumn *
apply_rename_level (const GfStepInput *input, GError **error)
{
  g_autofree gint32 *named = find_levels (input, 1, error);
  const char *name = input->words[2];

  if (named == NULL)
    return NULL;
  if (name[0] == '\0')
    g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE, _ ("A level needs a name."));
  else if (gf_step_lookup_level (input->column, name) != GF_NO_LEVEL)
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 /* Translators: a column, and one of its levels. */
                 _ ("“%s” already has a level called “%s”. Merge the two, or choose another name."),
                 input->words[0], name);
  else
    return join_levels (input->column, named, 1, named[0], name, error);
  return NULL;
}

static char *
describe_rename_level (const char *const *words)
{
  return g_strdup_printf (_ ("In “%s”, the level “%s” was renamed “%s”."), words[0], words[1],
                          words[2]);
}

static void
get_rename_level_effect (const char *const *words, GfStepEffect *effect)
{
  effect->new_level = words[2];
  effect->old_levels = words + 1;
  effect->n_old_levels = 1;
}

const GfStepKind gf_step_rename_level = {
  .verb = "rename-level",
  .least_words = 3,
  .most_words = 3,
  .apply = apply_rename_level,
  .describe = describe_rename_level,
  .get_effect = get_rename_level_effect,
};

static GfColumn *
apply_order (const GfStepInput *input, GError **error)
{
  guint n_named = input->n_words - 1;
  guint n_levels = gf_column_get_n_levels (input->column);
  g_autofree gint32 *named = find_levels (input, n_named, error);
  g_autofree gint32 *map = g_new (gint32, n_levels);
  g_autoptr (GPtrArray) levels = g_ptr_array_new ();
  g_autoptr (GfColumn) column = NULL;

  if (named == NULL)
    return NULL;

  for (guint code = 0; code < n_levels; code++)
    map[code] = GF_NO_LEVEL;
  for (guint i = 0; i < n_named + n_levels; i++)
    {
      guint code = i < n_named ? (guint) named[i] : i - n_named;

      if (map[code] != GF_NO_LEVEL)
        continue;
      map[code] = (gint32) levels->len;
      g_ptr_array_add (levels, (char *) gf_column_get_level (input->column, code));
    }

  /* To name only the first few is to choose a reference level. */
  column = gf_column_new_recoded (input->column, map, levels, error);
  return column != NULL ? gf_column_new_ordered (column, n_named + 1 >= n_levels && n_named > 1)
                        : NULL;
}

static char *
describe_order (const char *const *words)
{
  g_autofree char *levels = gf_step_dup_quoted_list (words + 1);

  /* Translators: the second %s is one level or a list of them. */
  return g_strdup_printf (_ ("The levels of “%s” were reordered to begin with %s."), words[0],
                          levels);
}

const GfStepKind gf_step_order = {
  .verb = "order",
  .least_words = 2,
  .most_words = G_MAXUINT,
  .apply = apply_order,
  .describe = describe_order,
};
