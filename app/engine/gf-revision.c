#include "engine/gf-revision.h"

#include "base/gf-format.h"
#include "engine/gf-saved-reading.h"
#include "model/spec/gf-spec-edit.h"
#include "table/steps/gf-row-moves.h"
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
follow_in_condition (char **text, const GfTable *table, const GfStepEffect *effect)
{
  g_autoptr (GfExpr) original = *text != NULL ? gf_expr_parse_filter (*text, table, NULL) : NULL;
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
    {
      g_free (*text);
      *text = g_strdup (gf_expr_get_text (filter));
    }
}

static void
follow_in_column_option (GfRecipe *recipe, const GfParam *param, const GfStepEffect *effect)
{
  g_autofree char *id = gf_param_dup_column_id (param, effect->column);
  g_autofree char *value = g_strdup (gf_options_lookup (recipe->options, id));

  if (value != NULL && effect->new_name != NULL)
    {
      g_autofree char *new_id = gf_param_dup_column_id (param, effect->new_name);

      gf_recipe_set_option (recipe, id, NULL);
      gf_recipe_set_option (recipe, new_id, value);
    }
  for (guint i = 0; effect->new_level != NULL && i < effect->n_old_levels; i++)
    if (g_strcmp0 (value, effect->old_levels[i]) == 0)
      gf_recipe_set_option (recipe, id, effect->new_level);
}

/* Options such as the axis of a plot name a column. */
static void
follow_in_options (GfRecipe *recipe, const GfStepEffect *effect)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      for (const GfParam *const *param = (*view)->params; param != NULL && *param != NULL; param++)
        if ((*param)->by_column)
          follow_in_column_option (recipe, *param, effect);
        else if ((*param)->type == GF_PARAM_TEXT && effect->new_name != NULL
                 && g_strcmp0 (gf_options_lookup (recipe->options, (*param)->id), effect->column)
                        == 0)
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
  follow_in_condition (&recipe->where, table, &effect);
  follow_in_condition (&recipe->set_aside, table, &effect);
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

static gboolean
choose (Work *work, const char *choice, GError **error)
{
  g_autoptr (GfOptions) import = gf_import_add_choice (work->new->import, choice, error);

  if (import != NULL)
    gf_recipe_set_import (work->new, import);
  return import != NULL;
}

/* A choice about a stacked column is made for each of those that it came from. */
static gboolean
add_choice (Work *work, const GfTable *table, const char *choice, GError **error)
{
  g_auto (GStrv) words = gf_step_split (choice, error);
  g_auto (GStrv) names = NULL;
  const GfColumn *column;

  if (words != NULL && g_str_equal (words[0], "option"))
    return choose (work, choice, error);
  if (words == NULL || (column = gf_table_find (table, words[1], error)) == NULL)
    return FALSE;

  names =
      gf_steps_trace_column ((const char *const *) work->old->steps, gf_column_get_name (column));
  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *traced = gf_step_dup_for_column (choice, *name);

      if (!choose (work, traced, error))
        return FALSE;
    }
  if (names[0] == NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 _ ("“%s” is computed, not read from the file. Change the columns that it is "
                    "computed from."),
                 words[1]);
  return names[0] != NULL;
}

static void
follow_exclusions (Work *work, const GfRowMoves *moves)
{
  gsize n_lost;
  g_autoptr (GfRowSet) moved = gf_row_moves_follow_set (moves, work->old->excluded, &n_lost);

  gf_recipe_set_excluded (work->new, moved);
  if (n_lost > 0)
    tell (work,
          ngettext ("%s excluded row has changed or moved, and is no longer excluded.",
                    "%s excluded rows have changed or moved, and are no longer excluded.", n_lost),
          gf_format_count ((double) n_lost).text);
}

static gboolean
is_stacking (const char *step)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);

  return gf_step_get_effect (words).stacked != NULL;
}

/* The old recipe's steps are taken again, on the old table and the new side by side. */
typedef struct
{
  GfTable *before, *after;
  GfTable *file_before, *file_after;
  guint32 n_skipped;
  gboolean compares; /* Other rows of the file may have come to bear the same numbers. */
  gboolean drops;    /* A step that no longer applies is dropped, where else it would be refused. */
  guint n_corrections_lost;
} Replay;

static void
clear_replay (Replay *self)
{
  g_clear_pointer (&self->before, gf_table_unref);
  g_clear_pointer (&self->after, gf_table_unref);
  g_clear_pointer (&self->file_before, gf_table_unref);
  g_clear_pointer (&self->file_after, gf_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Replay, clear_replay)

static GfRowMoves
get_moves (const Replay *self)
{
  return (GfRowMoves){ self->before, self->after, self->compares ? self->file_before : NULL,
                       self->file_after, self->n_skipped };
}

static gboolean
advance (GfTable **table, const char *step, GfProgress *progress, GError **error)
{
  GfTable *next = gf_step_apply (step, *table, progress, error);

  if (next == NULL)
    return FALSE;
  gf_table_unref (*table);
  *table = next;
  return TRUE;
}

static gboolean
retake_step (Work *work, Replay *replay, const char *step, GError **error)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);
  GfStepEffect effect = gf_step_get_effect (words);
  GfRowMoves moves = get_moves (replay);
  guint32 row = effect.row != GF_NO_ROW ? gf_row_moves_follow (&moves, effect.row) : GF_NO_ROW;
  g_autofree char *moved = row != GF_NO_ROW ? gf_step_dup_for_row (step, row) : g_strdup (step);
  g_autofree char *sentence = gf_step_describe (step);

  /* Rows cannot be followed through a stack that stood on one that is gone. */
  gboolean unfounded = effect.stacked != NULL
                       && gf_table_get_n_parts (moves.before) != gf_table_get_n_parts (moves.after);

  if (effect.row != GF_NO_ROW && row == GF_NO_ROW)
    replay->n_corrections_lost++;
  else if (!unfounded && advance (&replay->after, moved, work->progress, NULL))
    append_step (work->new, row != effect.row ? moved : step);
  else if (!gf_progress_check (work->progress, error))
    return FALSE;
  else if (replay->drops)
    /* Translators: %s is a sentence that describes the edit. */
    tell (work, _ ("An edit no longer applies, and was dropped: %s"), sentence);
  else
    {
      /* Translators: %s is a sentence that describes the other edit. */
      g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                   _ ("Another edit stands in the way. Remove it first: %s"), sentence);
      return FALSE;
    }
  return TRUE;
}

/* Models compare with a column's first level, so a new way of reading must not reorder them. */
static gboolean
keep_level_orders (Work *work, Replay *replay, GError **error)
{
  for (guint i = 0; i < gf_table_get_n_columns (replay->file_before); i++)
    {
      const GfColumn *old = gf_table_get_column (replay->file_before, i);
      const GfColumn *column = gf_table_lookup (replay->file_after, gf_column_get_name (old));
      g_autofree char *step = column != NULL ? gf_step_plan_order (column, old) : NULL;

      if (step == NULL)
        continue;
      if (!advance (&replay->after, step, work->progress, error))
        return FALSE;
      append_step (work->new, step);
    }
  return TRUE;
}

/* The same file, read in a new way, may begin further down. */
static gboolean
align (Replay *replay, GError **error)
{
  g_autoptr (GfTable) whole = replay->file_before;

  replay->file_before = gf_row_moves_align (whole, replay->file_after, &replay->n_skipped, error);
  return replay->file_before != NULL;
}

/* Gives the new recipe the old one's steps, but for the one at @removed, and its exclusions. A
 * revision that is @local changes some cells at most, so long as the file has as many rows. */
static gboolean
retake_steps (Work *work, guint removed, gboolean local, GError **error)
{
  g_auto (Replay) replay = { .drops = !local };
  char **steps = work->old->steps;
  guint n_needed = 0; /* Of the old steps, those that may change the rows. */
  gboolean is_afresh;
  GfRowMoves moves;

  if ((replay.file_after = dup_table (work, work->new, 0, error)) == NULL
      || (replay.file_before = dup_table (work, work->old, 0, error)) == NULL)
    return FALSE;
  replay.before = gf_table_ref (replay.file_before);
  replay.after = gf_table_ref (replay.file_after);
  is_afresh =
      gf_saved_reading_is_dated (replay.before) && !gf_saved_reading_is_dated (replay.after);
  replay.compares = !local || is_afresh
                    || gf_table_get_n_rows (replay.before) != gf_table_get_n_rows (replay.after);

  for (guint i = 0; steps[i] != NULL; i++)
    n_needed = is_stacking (steps[i]) ? i + 1 : n_needed;
  gf_recipe_set_steps (work->new, NULL);
  if (is_afresh && (!keep_level_orders (work, &replay, error) || !align (&replay, error)))
    return FALSE;
  for (guint i = 0; steps[i] != NULL; i++)
    if ((i != removed && !retake_step (work, &replay, steps[i], error))
        || (i < n_needed && !advance (&replay.before, steps[i], work->progress, error)))
      return FALSE;

  moves = get_moves (&replay);
  follow_exclusions (work, &moves);
  if (replay.n_corrections_lost > 0)
    tell (work,
          ngettext ("%u correction was dropped, since its row has changed or moved.",
                    "%u corrections were dropped, since their rows have changed or moved.",
                    replay.n_corrections_lost),
          replay.n_corrections_lost);
  return TRUE;
}

static gboolean
follow_stacking (Work *work, const GfTable *table, GError **error)
{
  const char *where = work->new->where;
  g_autoptr (GfTable) stacked = dup_table (work, work->new, G_MAXUINT, error);
  g_autoptr (GfExpr) filter = where != NULL ? gf_expr_parse_filter (where, table, NULL) : NULL;

  if (stacked == NULL)
    return FALSE;
  for (guint i = 0; filter != NULL && gf_expr_get_columns (filter)[i] != NULL; i++)
    if (gf_table_lookup (stacked, gf_expr_get_columns (filter)[i]) == NULL)
      {
        g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                     _ ("The filter uses “%s”, so that column cannot be stacked. Change the filter "
                        "first."),
                     gf_expr_get_columns (filter)[i]);
        return FALSE;
      }

  follow_exclusions (work, &(GfRowMoves){ table, stacked });
  return TRUE;
}

static gboolean
add_step (Work *work, const GfTable *table, const char *step, GError **error)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);

  if (g_str_equal (step, GF_STEP_READ_AFRESH))
    {
      gf_saved_reading_forget (work->new);
      return retake_steps (work, G_MAXUINT, FALSE, error);
    }
  if (gf_import_is_choice (step))
    return add_choice (work, table, step, error) && retake_steps (work, G_MAXUINT, TRUE, error);

  append_step (work->new, step);
  follow (work->new, table, gf_step_get_effect (words));
  return !is_stacking (step) || follow_stacking (work, table, error);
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
            follow_back (work->new, table, revision->steps[0]);
            return retake_steps (work, i, TRUE, error);
          }
      return TRUE;

    case GF_REVISION_SET_IMPORT:
      gf_recipe_set_import (work->new, revision->import);
      break;

    default:
      gf_recipe_set_source (work->new, revision->source);
    }
  return retake_steps (work, G_MAXUINT, FALSE, error);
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
