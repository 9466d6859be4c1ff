/* The engine's state, and the edits that take effect at once. */
#include "engine/gf-engine-private.h"
#include "model/spec/gf-spec.h"

#include <glib/gi18n.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define MERGE_WITHIN G_TIME_SPAN_SECOND

G_DEFINE_FINAL_TYPE (GfEngine, gf_engine, G_TYPE_OBJECT)

static guint signals[GF_ENGINE_N_SIGNALS];

void
gf_engine_emit (GfEngine *self, GfEngineSignal which, ...)
{
  va_list arguments;

  va_start (arguments, which);
  if (!self->closed)
    g_signal_emit_valist (self, signals[which], 0, arguments);
  va_end (arguments);
}

static void
stop (GfEngine *self)
{
  self->closed = TRUE;
  gf_engine_stop_job (&self->page_job);
  gf_engine_stop_job (&self->family_job);
  gf_engine_stop_job (&self->open_job);
  gf_engine_stop_job (&self->keep_job);
  gf_engine_abandon_table_work (self);
  gf_engine_cancel_jobs (self, TRUE);
  gf_engine_watch_source (self);
  g_clear_handle_id (&self->keep_timer, g_source_remove);
}

void
gf_engine_close (GfEngine *self)
{
  stop (self);
  gf_keeper_clear (self->keeper);
}

static void
gf_engine_dispose (GObject *object)
{
  stop (GF_ENGINE (object));

  G_OBJECT_CLASS (gf_engine_parent_class)->dispose (object);
}

static void
gf_engine_finalize (GObject *object)
{
  GfEngine *self = GF_ENGINE (object);

  gf_engine_clear_pages (self);
  g_clear_pointer (&self->table, gf_table_unref);
  g_clear_pointer (&self->history, gf_history_free);
  gf_cache_unref (self->cache);
  gf_keeper_unref (self->keeper);
  g_ptr_array_unref (self->jobs);
  gf_options_unref (self->defaults);
  g_free (self->last_option);
  g_free (self->saved_path);

  G_OBJECT_CLASS (gf_engine_parent_class)->finalize (object);
}

/* Left to itself, glibc comes to serve ever larger arrays from each worker's own heap, where they
 * lie unused once freed: 60 MB for every edit of a model on a million rows. */
static void
have_large_arrays_returned (void)
{
#ifdef __GLIBC__
  mallopt (M_MMAP_THRESHOLD, 256 << 10);
  mallopt (M_TRIM_THRESHOLD, 4 << 20);
#endif
}

#define NEW_SIGNAL(name, ...)                                                                      \
  g_signal_new ((name), GF_TYPE_ENGINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,       \
                __VA_ARGS__)

static void
gf_engine_class_init (GfEngineClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gf_engine_dispose;
  G_OBJECT_CLASS (klass)->finalize = gf_engine_finalize;
  have_large_arrays_returned ();

  signals[GF_ENGINE_OPENED] = NEW_SIGNAL ("opened", 0);
  signals[GF_ENGINE_TABLE_CHANGED] = NEW_SIGNAL ("table-changed", 0);
  signals[GF_ENGINE_CHANGED] = NEW_SIGNAL ("changed", 0);
  signals[GF_ENGINE_RESULT] = NEW_SIGNAL ("result", 2, G_TYPE_UINT, G_TYPE_UINT);
  signals[GF_ENGINE_PAGE_CHANGED] = NEW_SIGNAL ("page-changed", 1, G_TYPE_UINT);
  signals[GF_ENGINE_PROGRESS] = NEW_SIGNAL ("progress", 0);
  signals[GF_ENGINE_MESSAGE] = NEW_SIGNAL ("message", 1, G_TYPE_STRING);
  signals[GF_ENGINE_SOURCE_CHANGED] = NEW_SIGNAL ("source-changed", 0);
  signals[GF_ENGINE_WRITE_ENDED] = NEW_SIGNAL ("write-ended", 1, G_TYPE_BOOLEAN);
}

static void
gf_engine_init (GfEngine *self)
{
  self->cache = gf_cache_new ();
  self->keeper = gf_keeper_new ();
  self->jobs = g_ptr_array_new ();
  self->current = GF_NO_SLOT;
  gf_engine_init_pages (self);
}

GfEngine *
gf_engine_new (void)
{
  return g_object_new (GF_TYPE_ENGINE, NULL);
}

GfRecipe *
gf_engine_get_recipe (GfEngine *self)
{
  return self->history != NULL ? gf_history_get (self->history, 0) : NULL;
}

GfTable *
gf_engine_get_table (GfEngine *self)
{
  return self->table;
}

/* @slot if it holds a model; else the one before it, or failing that the first. */
static guint
find_nearest_slot (const GfRecipe *recipe, guint slot)
{
  guint nearest = recipe->n_models > 0 ? recipe->models[0].slot : GF_NO_SLOT;

  for (guint i = 0; i < recipe->n_models && slot != GF_NO_SLOT; i++)
    if (recipe->models[i].slot <= slot)
      nearest = recipe->models[i].slot;
  return nearest;
}

static void
announce (GfEngine *self, const GfRecipe *before, GfTable *table, guint wanted_slot)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self);
  gboolean other_data = before == NULL || before->serial != recipe->serial;
  GfTable *old_table = table != NULL ? self->table : NULL;
  guint old_slot = self->current;

  g_clear_pointer (&self->last_option, g_free);
  self->current = find_nearest_slot (recipe, wanted_slot);
  if (table != NULL)
    self->table = gf_table_ref (table);
  gf_cache_focus (self->cache, gf_key_for_file (recipe).text);

  gf_engine_stop_job (&self->page_job);
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    gf_engine_outdate_page (
        self, page,
        other_data
            || (self->current != old_slot && (page == GF_PAGE_FIT || page == GF_PAGE_DIAGNOSTICS)));
  if (before == NULL)
    gf_engine_emit (self, GF_ENGINE_OPENED);

  /* The workers start before the widgets are told, so that the two work side by side. */
  gf_engine_refresh_page (self);
  gf_engine_settle_families (self);
  gf_engine_schedule_keeping (self);

  if (table != NULL)
    gf_engine_emit (self, GF_ENGINE_TABLE_CHANGED);
  gf_engine_emit (self, GF_ENGINE_CHANGED);
  gf_engine_discard (old_table, (GDestroyNotify) gf_table_unref);
}

void
gf_engine_announce (GfEngine *self, const GfRecipe *before, GfTable *table)
{
  announce (self, before, table, self->current);
}

void
gf_engine_arrive (GfEngine *self, int distance, GfTable *table)
{
  g_autoptr (GfRecipe) before = gf_recipe_ref (gf_engine_get_recipe (self));
  const GfRecipe *after = gf_history_get (self->history, distance);
  guint slot = self->current;

  /* The model that changes comes into view, so that the user sees what was undone. */
  for (guint i = after->n_models; table == NULL && i-- > 0;)
    {
      const GfRecipeModel *old = gf_recipe_get_model (before, after->models[i].slot);

      if (old == NULL || !g_str_equal (old->text, after->models[i].text))
        slot = after->models[i].slot;
    }

  gf_history_move (self->history, distance);
  announce (self, before, table, slot);
}

/* Takes over @recipe. Returns whether it differs from the last. */
static gboolean
commit (GfEngine *self, GfRecipe *recipe, guint slot, gboolean merge)
{
  g_autoptr (GfRecipe) after = recipe;
  g_autoptr (GfRecipe) before = gf_recipe_ref (gf_engine_get_recipe (self));

  if (gf_recipe_equal (before, after))
    return FALSE;

  /* An edit overtakes an undo that is still waiting for its table. */
  if (self->travel != 0)
    gf_engine_abandon_table_work (self);

  gf_history_push (self->history, after, merge);
  announce (self, before, NULL, slot);
  return TRUE;
}

void
gf_engine_edit (GfEngine *self, GfRecipe *recipe)
{
  g_return_if_fail (self->history != NULL);
  g_return_if_fail (gf_recipe_has_same_table (recipe, gf_engine_get_recipe (self)));

  commit (self, gf_recipe_ref (recipe), self->current, FALSE);
}

guint
gf_engine_add_model (GfEngine *self, const char *text, GfFamilyChoice choice)
{
  g_autoptr (GError) error = NULL;
  GfRecipe *recipe;
  guint slot;

  g_return_val_if_fail (self->history != NULL, GF_NO_SLOT);

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  slot = gf_recipe_add_model (recipe, text, choice, &error);
  commit (self, recipe, slot, FALSE);
  if (error != NULL)
    gf_engine_emit (self, GF_ENGINE_MESSAGE, error->message);
  return slot;
}

/* The same for two ways of writing one model. */
static char *
dup_canonical_text (GfEngine *self, const char *text)
{
  g_autoptr (GfSpec) spec = gf_spec_parse_draft (text, self->table, NULL);

  return spec != NULL ? gf_spec_to_text (spec) : g_strdup (text);
}

static gboolean
has_predictors (GfEngine *self, const char *text)
{
  g_autoptr (GfSpec) spec = gf_spec_parse_draft (text, self->table, NULL);

  return spec != NULL && spec->parts[GF_PART_MEAN]->terms->len > 0;
}

/* A lone model is a remedy to go on with, unless it is the current one's null model, a yardstick.
 */
static guint
choose_current (GfEngine *self, const GfRecipe *recipe, const char *const *texts)
{
  const GfRecipeModel *current = gf_recipe_get_model (recipe, self->current);
  g_autofree char *wanted = NULL;

  if (texts[0] == NULL || (texts[1] != NULL && *texts[1] != '\0')
      || (current != NULL && has_predictors (self, current->text)
          && !has_predictors (self, texts[0])))
    return self->current;
  wanted = dup_canonical_text (self, texts[0]);
  for (guint i = 0; i < recipe->n_models; i++)
    {
      g_autofree char *text = dup_canonical_text (self, recipe->models[i].text);

      if (g_str_equal (text, wanted))
        return recipe->models[i].slot;
    }
  return self->current;
}

void
gf_engine_add_models (GfEngine *self, const char *lines)
{
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) texts = g_strsplit (lines, "\n", -1);
  g_autofree char *message = NULL;
  GfRecipe *recipe;
  guint n_left_out = 0, current;

  g_return_if_fail (self->history != NULL);

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  for (guint i = 0; i < recipe->n_models; i++)
    g_hash_table_add (known, dup_canonical_text (self, recipe->models[i].text));
  for (char **text = texts; *text != NULL; text++)
    if (**text != '\0' && g_hash_table_add (known, dup_canonical_text (self, *text)))
      n_left_out += gf_recipe_add_model (recipe, *text, GF_FAMILY_CHOSEN, NULL) == GF_NO_SLOT;
  current = choose_current (self, recipe, (const char *const *) texts);
  if (!commit (self, recipe, current, FALSE) && current != self->current)
    gf_engine_set_current (self, current);

  if (n_left_out == 0)
    return;
  message = g_strdup_printf (
      ngettext (
          "%u model was not added, since an analysis holds at most %d. Remove some to make room.",
          "%u models were not added, since an analysis holds at most %d. Remove some to make "
          "room.",
          n_left_out),
      n_left_out, GF_MAX_MODELS);
  gf_engine_emit (self, GF_ENGINE_MESSAGE, message);
}

void
gf_engine_set_model (GfEngine *self, guint slot, const char *text, GfFamilyChoice choice)
{
  GfRecipe *recipe;

  g_return_if_fail (self->history != NULL && slot < GF_MAX_MODELS);

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  gf_recipe_set_model (recipe, slot, text, choice);
  commit (self, recipe, self->current, FALSE);
}

void
gf_engine_remove_model (GfEngine *self, guint slot)
{
  GfRecipe *recipe;

  g_return_if_fail (self->history != NULL);

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  gf_recipe_remove_model (recipe, slot);
  commit (self, recipe, self->current, FALSE);
}

void
gf_engine_set_option (GfEngine *self, const char *id, const char *value)
{
  g_autofree char *option = g_strdup (id);
  gint64 now = g_get_monotonic_time ();
  gboolean merge =
      g_strcmp0 (self->last_option, id) == 0 && now - self->last_option_time < MERGE_WITHIN;
  GfRecipe *recipe;

  g_return_if_fail (self->history != NULL);

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  gf_recipe_set_option (recipe, id, value);
  if (!commit (self, recipe, self->current, merge))
    return;

  g_free (self->last_option);
  self->last_option = g_steal_pointer (&option);
  self->last_option_time = now;
}

gboolean
gf_engine_set_where (GfEngine *self, const char *where, GError **error)
{
  g_autoptr (GfExpr) filter = NULL;
  GfRecipe *recipe;

  g_return_val_if_fail (self->history != NULL, FALSE);

  if (where != NULL && where[0] != '\0'
      && (filter = gf_expr_parse_filter (where, self->table, error)) == NULL)
    return FALSE;

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  gf_recipe_set_where (recipe, filter != NULL ? gf_expr_get_text (filter) : NULL);
  commit (self, recipe, self->current, FALSE);
  return TRUE;
}

/* Takes over @rows. */
static void
set_excluded (GfEngine *self, GfRowSet *rows)
{
  GfRecipe *recipe = gf_recipe_copy (gf_engine_get_recipe (self));

  gf_recipe_set_excluded (recipe, rows);
  gf_row_set_unref (rows);
  commit (self, recipe, self->current, FALSE);
}

void
gf_engine_exclude_rows (GfEngine *self, const GfRowSet *rows)
{
  g_return_if_fail (self->history != NULL);

  /* Such rows were picked in a table that has since been replaced. */
  if (gf_row_set_next (rows, (guint32) gf_table_get_n_rows (self->table)) == GF_NO_ROW)
    set_excluded (self, gf_row_set_new_union (gf_engine_get_recipe (self)->excluded, rows));
}

void
gf_engine_restore_rows (GfEngine *self, const GfRowSet *rows)
{
  g_return_if_fail (self->history != NULL);

  set_excluded (self, rows != NULL
                          ? gf_row_set_new_difference (gf_engine_get_recipe (self)->excluded, rows)
                          : NULL);
}

guint
gf_engine_get_current (GfEngine *self)
{
  return self->current;
}

void
gf_engine_set_current (GfEngine *self, guint slot)
{
  if (slot == self->current || self->history == NULL
      || gf_recipe_get_model (gf_engine_get_recipe (self), slot) == NULL)
    return;

  self->current = slot;
  gf_engine_outdate_page (self, GF_PAGE_FIT, TRUE);
  gf_engine_outdate_page (self, GF_PAGE_DIAGNOSTICS, TRUE);
  gf_engine_refresh_page (self);
  gf_engine_emit (self, GF_ENGINE_CHANGED);
}
