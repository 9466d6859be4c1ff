#include "engine/gf-revision.h"

#include "base/gf-format.h"
#include "import/gf-import.h"
#include "model/spec/gf-spec-edit.h"
#include "table/steps/gf-step.h"

#include <glib/gi18n.h>

typedef struct
{
  GfCache *cache;
  GfProgress *progress;
  GfRecipe *old;
  GfRecipe *new;
  GString *notice;
} Work;

/* The table of @recipe after its first @n_steps steps. */
static GfTable *
dup_table (const Work *work, const GfRecipe *recipe, guint n_steps, GError **error)
{
  g_autoptr (GfRecipe) start = gf_recipe_copy (recipe);
  g_autoptr (GfRun) run = NULL;
  GfTable *table;

  for (guint i = g_strv_length (start->steps); i-- > n_steps;)
    g_clear_pointer (&start->steps[i], g_free);

  run = gf_run_new (work->cache, start, work->progress);
  table = gf_run_get_table (run, error);
  return table != NULL ? gf_table_ref (table) : NULL;
}

static void
remove_step (GfRecipe *recipe, guint index)
{
  g_free (recipe->steps[index]);
  for (char **step = recipe->steps + index; (step[0] = step[1]) != NULL;)
    step++;
}

static void
append_step (GfRecipe *recipe, const char *step)
{
  guint n_steps = g_strv_length (recipe->steps);

  recipe->steps = g_renew (char *, recipe->steps, n_steps + 2);
  recipe->steps[n_steps] = g_strdup (step);
  recipe->steps[n_steps + 1] = NULL;
}

G_GNUC_PRINTF (2, 3)
static void
tell (Work *work, const char *format, ...)
{
  va_list arguments;

  if (work->notice->len > 0)
    g_string_append_c (work->notice, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (work->notice, format, arguments);
  va_end (arguments);
}

/* Text that the effect does not touch stays as the user typed it. */
static void
follow_in_models (GfRecipe *recipe, const GfTable *table, const GfStepEffect *effect)
{
  for (guint i = 0; i < recipe->n_models; i++)
    {
      GfRecipeModel *model = &recipe->models[i];
      g_autoptr (GfSpec) spec = gf_spec_parse_draft (model->text, table, NULL);
      g_autofree char *before = spec != NULL ? gf_spec_to_text (spec) : NULL;
      g_autofree char *after = NULL;

      if (spec == NULL)
        continue;
      if (effect->new_name != NULL)
        gf_spec_rename_column (spec, effect->column, effect->new_name);
      for (guint k = 0; k < effect->n_old_levels; k++)
        gf_spec_rename_level (spec, effect->column, effect->old_levels[k], effect->new_level);

      after = gf_spec_to_text (spec);
      if (!g_str_equal (before, after))
        gf_recipe_set_model (recipe, model->slot, after, model->choice);
    }
}

static void
follow_in_filter (GfRecipe *recipe, const GfTable *table, const GfStepEffect *effect)
{
  g_autoptr (GfExpr) original =
      recipe->where != NULL ? gf_expr_parse_filter (recipe->where, table, NULL) : NULL;
  g_autoptr (GfExpr) filter = NULL;

  if (original == NULL)
    return;

  filter = effect->new_name != NULL
               ? gf_expr_new_renamed (original, effect->column, effect->new_name)
               : gf_expr_ref (original);
  for (guint k = 0; k < effect->n_old_levels; k++)
    {
      g_autoptr (GfExpr) before = filter;

      filter =
          gf_expr_new_relabelled (before, effect->column, effect->old_levels[k], effect->new_level);
    }
  if (!g_str_equal (gf_expr_get_text (filter), gf_expr_get_text (original)))
    gf_recipe_set_where (recipe, gf_expr_get_text (filter));
}

/* Options such as the axis of a plot name a column. */
static void
follow_in_options (GfRecipe *recipe, const GfStepEffect *effect)
{
  for (GfPage page = 0; page < GF_N_PAGES && effect->new_name != NULL; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      for (const GfParam *const *param = (*view)->params; param != NULL && *param != NULL; param++)
        if ((*param)->type == GF_PARAM_TEXT
            && g_strcmp0 (gf_options_lookup (recipe->options, (*param)->id), effect->column) == 0)
          gf_recipe_set_option (recipe, (*param)->id, effect->new_name);
}

/* @table is the one that the models and the filter were written for. */
static void
follow (GfRecipe *recipe, const GfTable *table, GfStepEffect effect)
{
  const GfColumn *column =
      effect.column != NULL ? gf_table_find (table, effect.column, NULL) : NULL;

  if (column == NULL || (effect.new_name == NULL && effect.new_level == NULL))
    return;

  effect.column = gf_column_get_name (column);
  follow_in_models (recipe, table, &effect);
  follow_in_filter (recipe, table, &effect);
  follow_in_options (recipe, &effect);
}

/* Undoes a renaming in the models and the filter. A merge cannot be undone in them. */
static void
follow_back (GfRecipe *recipe, const GfTable *table, const char *step)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);
  GfStepEffect effect = gf_step_get_effect (words);

  if (effect.new_name != NULL)
    follow (recipe, table, (GfStepEffect){ .column = effect.new_name, .new_name = effect.column });
  else if (effect.n_old_levels == 1 && !effect.merges)
    follow (recipe, table,
            (GfStepEffect){ .column = effect.column,
                            .old_levels = &effect.new_level,
                            .n_old_levels = 1,
                            .new_level = effect.old_levels[0] });
}

char *
gf_revision_trace_column (const GfRecipe *recipe, const char *name)
{
  char *traced = g_strdup (name);

  for (guint i = g_strv_length (recipe->steps); i-- > 0 && traced != NULL;)
    {
      g_auto (GStrv) words = gf_step_split (recipe->steps[i], NULL);
      GfStepEffect effect = gf_step_get_effect (words);

      if (g_strcmp0 (effect.creates ? effect.column : effect.new_name, traced) != 0)
        continue;
      g_free (traced);
      traced = effect.creates ? NULL : g_strdup (effect.column);
    }
  return traced;
}

static gboolean
add_choice (Work *work, const GfTable *table, const char *choice, GError **error)
{
  g_auto (GStrv) words = gf_step_split (choice, error);
  g_autofree char *traced = NULL;
  g_autoptr (GfOptions) import = NULL;

  if (words == NULL)
    return FALSE;

  if (g_str_equal (words[0], "option"))
    traced = g_strdup (choice);
  else
    {
      const GfColumn *column = gf_table_find (table, words[1], error);
      g_autofree char *name = NULL;

      if (column == NULL)
        return FALSE;
      if ((name = gf_revision_trace_column (work->old, gf_column_get_name (column))) == NULL)
        {
          g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                       _ ("“%s” is computed, not read from the file. Change the columns that it is "
                          "computed from."),
                       words[1]);
          return FALSE;
        }
      traced = gf_step_dup_for_column (choice, name);
    }

  if ((import = gf_import_add_choice (work->old->import, traced, error)) != NULL)
    gf_recipe_set_import (work->new, import);
  return import != NULL;
}

static gboolean
is_same_cell (const GfColumn *a, const GfColumn *b, guint32 row)
{
  if (gf_column_is_missing (a, row) || gf_column_is_missing (b, row))
    return gf_column_is_missing (a, row) && gf_column_is_missing (b, row);
  if (gf_column_get_type (a) != GF_COLUMN_CATEGORY)
    return gf_column_get_numbers (a)[row] == gf_column_get_numbers (b)[row];
  return g_str_equal (gf_column_get_level (a, (guint) gf_column_get_codes (a)[row]),
                      gf_column_get_level (b, (guint) gf_column_get_codes (b)[row]));
}

/* Judged on the columns that both tables have, of which there must be some. */
static gboolean
is_same_row (const GfTable *before, const GfTable *after, guint32 row)
{
  guint n_compared = 0;

  if (row >= gf_table_get_n_rows (before) || row >= gf_table_get_n_rows (after))
    return FALSE;

  for (guint i = 0; i < gf_table_get_n_columns (before); i++)
    {
      const GfColumn *a = gf_table_get_column (before, i);
      const GfColumn *b = gf_table_lookup (after, gf_column_get_name (a));

      if (b == NULL || gf_column_get_type (a) != gf_column_get_type (b))
        continue;
      if (!is_same_cell (a, b, row))
        return FALSE;
      n_compared++;
    }
  return n_compared > 0;
}

static void
drop_moved_exclusions (Work *work, const GfTable *before, const GfTable *after)
{
  const GfRowSet *excluded = work->old->excluded;
  g_autoptr (GfRowSet) kept = gf_row_set_new ();
  gsize n_dropped;

  for (guint32 row = gf_row_set_next (excluded, 0); row != GF_NO_ROW;
       row = gf_row_set_next (excluded, row + 1))
    if (is_same_row (before, after, row))
      gf_row_set_add (kept, row);

  n_dropped = gf_row_set_get_size (excluded) - gf_row_set_get_size (kept);
  gf_recipe_set_excluded (work->new, kept);
  if (n_dropped > 0)
    tell (work,
          ngettext ("%s excluded row has changed or moved, and is no longer excluded.",
                    "%s excluded rows have changed or moved, and are no longer excluded.",
                    n_dropped),
          gf_format_count ((double) n_dropped).text);
}

static gboolean
drop_moved_rows (Work *work, gboolean cells_only, GError **error)
{
  g_autoptr (GfTable) after = dup_table (work, work->new, 0, error);
  g_autoptr (GfTable) before = after != NULL ? dup_table (work, work->old, 0, error) : NULL;
  guint n_dropped = 0;

  if (before == NULL)
    return FALSE;
  if (cells_only && gf_table_get_n_rows (before) == gf_table_get_n_rows (after))
    return TRUE;

  drop_moved_exclusions (work, before, after);
  for (guint i = g_strv_length (work->new->steps); i-- > 0;)
    {
      g_auto (GStrv) words = gf_step_split (work->new->steps[i], NULL);
      guint32 row = gf_step_get_effect (words).row;

      if (row == GF_NO_ROW || is_same_row (before, after, row))
        continue;
      remove_step (work->new, i);
      n_dropped++;
    }
  if (n_dropped > 0)
    tell (work,
          ngettext ("%u correction was dropped, since its row has changed or moved.",
                    "%u corrections were dropped, since their rows have changed or moved.",
                    n_dropped),
          n_dropped);
  return TRUE;
}

/* Finds the steps that no longer apply, and either drops them or refuses at the first. */
static gboolean
check_steps (Work *work, gboolean drop, GError **error)
{
  g_autoptr (GfTable) table = dup_table (work, work->new, G_MAXUINT, NULL);

  if (table != NULL)
    return TRUE;
  if ((table = dup_table (work, work->new, 0, error)) == NULL)
    return FALSE;

  for (guint i = 0; work->new->steps[i] != NULL;)
    {
      GfTable *next = gf_step_apply (work->new->steps[i], table, work->progress, NULL);
      g_autofree char *sentence = gf_step_describe (work->new->steps[i]);

      if (next != NULL)
        {
          gf_table_unref (table);
          table = next;
          i++;
          continue;
        }
      if (!gf_progress_check (work->progress, error))
        return FALSE;
      if (!drop)
        {
          /* Translators: %s is a sentence that describes the other edit. */
          g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                       _ ("Another edit stands in the way. Remove it first: %s"), sentence);
          return FALSE;
        }
      /* Translators: %s is a sentence that describes the edit. */
      tell (work, _ ("An edit no longer applies, and was dropped: %s"), sentence);
      remove_step (work->new, i);
    }
  return TRUE;
}

static gboolean
add_step (Work *work, const GfTable *table, const char *step, GError **error)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);

  if (gf_import_is_choice (step))
    return add_choice (work, table, step, error) && drop_moved_rows (work, TRUE, error)
           && check_steps (work, FALSE, error);

  append_step (work->new, step);
  follow (work->new, table, gf_step_get_effect (words));
  return TRUE;
}

static gboolean
add_steps (Work *work, char **steps, GError **error)
{
  for (char **step = steps; *step != NULL; step++)
    {
      g_autoptr (GfRecipe) so_far = gf_recipe_copy (work->new);
      g_autoptr (GfTable) table = dup_table (work, so_far, G_MAXUINT, error);
      Work next = *work;

      next.old = so_far;
      if (table == NULL || !add_step (&next, table, *step, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
carry_out (Work *work, const GfRevision *revision, GError **error)
{
  g_autoptr (GfTable) table = dup_table (work, work->old, G_MAXUINT, error);

  if (table == NULL)
    return FALSE;

  switch (revision->kind)
    {
    case GF_REVISION_ADD_STEPS:
      return add_steps (work, revision->steps, error);

    case GF_REVISION_REMOVE_STEP:
      /* By now an earlier removal may have moved the step, or taken it. */
      for (guint i = MIN (revision->index + 1, g_strv_length (work->new->steps)); i-- > 0;)
        if (g_str_equal (work->new->steps[i], revision->steps[0]))
          {
            remove_step (work->new, i);
            follow_back (work->new, table, revision->steps[0]);
            break;
          }
      return check_steps (work, FALSE, error);

    case GF_REVISION_SET_IMPORT:
      gf_recipe_set_import (work->new, revision->import);
      break;

    default:
      gf_recipe_set_source (work->new, revision->source);
    }
  return drop_moved_rows (work, FALSE, error) && check_steps (work, TRUE, error);
}

GfRecipe *
gf_revise (GfCache *cache, GfRecipe *recipe, const GfRevision *revision, char **notice,
           GfProgress *progress, GError **error)
{
  g_autoptr (GfRecipe) revised = gf_recipe_copy (recipe);
  g_autoptr (GString) said = g_string_new (NULL);
  g_autoptr (GfTable) table = NULL;
  Work work = { cache, progress, recipe, revised, said };

  if (!carry_out (&work, revision, error)
      || (table = dup_table (&work, revised, G_MAXUINT, error)) == NULL)
    return NULL;

  if (notice != NULL && said->len > 0)
    *notice = g_strdup (said->str);
  return g_steal_pointer (&revised);
}

static gboolean
suits_models (const Work *work)
{
  g_autoptr (GfTable) table = dup_table (work, work->new, G_MAXUINT, NULL);

  for (guint i = 0; table != NULL && i < work->new->n_models; i++)
    {
      g_autoptr (GfSpec) spec = gf_spec_parse_draft (work->new->models[i].text, table, NULL);

      if (spec == NULL)
        return FALSE;
    }
  return table != NULL;
}

GfRecipe *
gf_revision_adopt_models (GfCache *cache, GfRecipe *recipe, const GfRecipe *from,
                          GfProgress *progress)
{
  g_autoptr (GfRecipe) adopting = gf_recipe_copy (recipe);
  Work work = { .cache = cache, .progress = progress, .new = adopting };

  for (guint i = 0; i < from->n_models; i++)
    gf_recipe_set_model (adopting, from->models[i].slot, from->models[i].text,
                         from->models[i].choice);
  if (suits_models (&work))
    return g_steal_pointer (&adopting);

  /* Corrections belong to the rows of the old data. */
  for (char **step = from->steps; *step != NULL; step++)
    {
      g_auto (GStrv) words = gf_step_split (*step, NULL);

      if (gf_step_get_effect (words).row == GF_NO_ROW)
        append_step (adopting, *step);
    }
  return suits_models (&work) ? g_steal_pointer (&adopting) : NULL;
}
