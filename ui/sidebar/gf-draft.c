#include "ui/sidebar/gf-draft.h"

#include "base/gf-format.h"
#include "model/fit/gf-dependence.h"

#include <glib/gi18n.h>

typedef struct
{
  char *event;
  char *non_event;
  GHashTable *references; /* From a column's name to its reference level. */
  GHashTable *groupings;  /* From a name to its GfDraftGrouping. */
} Levels;

struct _GfDraft
{
  GObject parent_instance;

  GfEngine *engine;
  GfTable *table;
  guint slot;
  char *text;
  GfSpec *spec;

  Levels *levels;
  GfRecipe *levels_recipe; /* What they were last asked about. */
  GCancellable *levels_cancellable;

  GHashTable *objections;
  char *objections_key;
  GCancellable *objections_cancellable;
};

G_DEFINE_FINAL_TYPE (GfDraft, gf_draft, G_TYPE_OBJECT)

static void
levels_free (gpointer data)
{
  Levels *levels = data;

  g_free (levels->event);
  g_free (levels->non_event);
  g_hash_table_unref (levels->references);
  g_hash_table_unref (levels->groupings);
  g_free (levels);
}

static void
grouping_free (gpointer data)
{
  g_free (((GfDraftGrouping *) data)->layout);
  g_free (data);
}

static GfDraftGrouping *
grouping_new (const GfRandomEffects *random)
{
  GfDraftGrouping *self = g_new (GfDraftGrouping, 1);
  guint n = random->groups.n_groups;

  self->is_crossed = random->within == NULL && random->across != NULL;
  if (random->within != NULL)
    self->layout =
        g_strdup_printf (ngettext ("%s group, nested in “%s”", "%s groups, nested in “%s”", n),
                         gf_format_count (n).text, random->within);
  else if (self->is_crossed)
    self->layout = g_strdup_printf (
        ngettext ("%s group, crossed with “%s”", "%s groups, crossed with “%s”", n),
        gf_format_count (n).text, random->across);
  else
    self->layout =
        g_strdup_printf (ngettext ("%s group", "%s groups", n), gf_format_count (n).text);
  return self;
}

/* The lists of events and of limits are made from the summary, which the main thread may only peek
 * at. */
static void
summarise_response (GfRun *run, guint slot)
{
  const GfSpec *spec = gf_run_get_spec (run, slot, NULL);
  const char *name =
      spec != NULL && spec->response != NULL ? gf_variable_get_column (spec->response) : NULL;

  if (name != NULL)
    gf_column_get_summary (gf_table_lookup (gf_run_get_table (run, NULL), name));
}

static gpointer
read_levels (GfRun *run, gpointer slot, GError **error)
{
  GfFit *fit = gf_run_get_fit (run, GPOINTER_TO_UINT (slot), GF_RUN_OWN_ROWS, NULL);
  Levels *levels = g_new0 (Levels, 1);
  const GfRandomEffects *random;
  const GPtrArray *terms;

  summarise_response (run, GPOINTER_TO_UINT (slot));
  levels->references = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  levels->groupings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, grouping_free);
  if (fit == NULL)
    return levels;

  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    g_hash_table_insert (levels->groupings, g_strdup (random->name), grouping_new (random));
  levels->event = g_strdup (gf_fit_get_response (fit)->event);
  levels->non_event = g_strdup (gf_fit_get_response (fit)->non_event);
  terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;
  for (guint i = 0; i < terms->len; i++)
    {
      const GfVariable *variable = ((const GfTerm *) terms->pdata[i])->variables->pdata[0];
      const char *column = gf_variable_get_column (variable);
      const char *const *names =
          gf_design_get_levels (gf_fit_get_design (fit, GF_PART_MEAN), variable);

      if (column != NULL && names != NULL)
        g_hash_table_insert (levels->references, g_strdup (column), g_strdup (names[0]));
    }
  return levels;
}

static void
cancel (GCancellable **cancellable)
{
  g_cancellable_cancel (*cancellable);
  g_clear_object (cancellable);
}

static void
on_levels_read (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfDraft) self = data;
  Levels *levels = gf_engine_run_finish (GF_ENGINE (engine), result, NULL);

  if (levels == NULL)
    return;
  g_clear_pointer (&self->levels, levels_free);
  self->levels = levels;
  g_signal_emit_by_name (self, "changed");
}

static void
on_families_checked (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfDraft) self = data;
  GHashTable *objections = gf_engine_run_finish (GF_ENGINE (engine), result, NULL);

  if (objections == NULL)
    return;
  g_clear_pointer (&self->objections, g_hash_table_unref);
  self->objections = objections;
  g_signal_emit_by_name (self, "changed");
}

/* All that the families' objections depend on. The terms count only through missing cells. */
static char *
dup_objections_key (GfDraft *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  g_autoptr (GfSpec) bare = gf_draft_edit (self);
  g_autofree char *text = NULL;

  gf_spec_clear_terms (bare);
  text = gf_spec_to_text (bare);
  return g_strdup_printf (
      "%s\n%s\n%s\n%" G_GSIZE_FORMAT, text, recipe->set_aside != NULL ? recipe->set_aside : "",
      recipe->where != NULL ? recipe->where : "", gf_row_set_get_size (recipe->excluded));
}

/* Waits for the page, which then has the processors to itself and leaves the fit in the cache. */
static void
inspect (GfDraft *self)
{
  GfPageState state = gf_engine_get_page_state (self->engine, gf_engine_get_page (self->engine));
  GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  g_autofree char *key = NULL;

  if (state == GF_PAGE_WORKING || state == GF_PAGE_CANCELLED || self->spec->response == NULL
      || recipe == self->levels_recipe)
    return;

  cancel (&self->levels_cancellable);
  g_clear_pointer (&self->levels_recipe, gf_recipe_unref);
  self->levels_recipe = gf_recipe_ref (recipe);
  self->levels_cancellable = g_cancellable_new ();
  gf_engine_run_async (self->engine, NULL, read_levels, GUINT_TO_POINTER (self->slot), NULL,
                       levels_free, self->levels_cancellable, on_levels_read, g_object_ref (self));

  key = dup_objections_key (self);
  if (g_strcmp0 (key, self->objections_key) == 0)
    return;
  cancel (&self->objections_cancellable);
  g_free (self->objections_key);
  self->objections_key = g_steal_pointer (&key);
  self->objections_cancellable = g_cancellable_new ();
  gf_engine_check_families_async (self->engine, self->slot, self->objections_cancellable,
                                  on_families_checked, g_object_ref (self));
}

static void
stop_reading_levels (GfDraft *self)
{
  cancel (&self->levels_cancellable);
  g_clear_pointer (&self->levels_recipe, gf_recipe_unref);
}

static void
forget_findings (GfDraft *self)
{
  cancel (&self->objections_cancellable);
  g_clear_pointer (&self->levels, levels_free);
  g_clear_pointer (&self->objections, g_hash_table_unref);
  g_clear_pointer (&self->objections_key, g_free);
}

GfSpec *
gf_draft_parse (const char *text, const GfTable *table)
{
  GfSpec *spec = gf_spec_parse_draft (text, table, NULL);

  if (spec == NULL)
    spec = gf_spec_parse_draft (text, NULL, NULL);
  return spec != NULL ? spec : gf_spec_new_draft ();
}

static void
follow_engine (GfDraft *self)
{
  GfTable *table = gf_engine_get_table (self->engine);
  guint slot = gf_engine_get_current (self->engine);
  const GfRecipeModel *model = gf_recipe_get_model (gf_engine_get_recipe (self->engine), slot);
  const char *text = model != NULL ? model->text : "";

  if (table != self->table || slot != self->slot || !g_str_equal (text, self->text))
    {
      g_autoptr (GfTable) old_table = self->table;
      g_autoptr (GfSpec) old_spec = self->spec;
      const GfColumn *old_response = old_spec != NULL ? gf_draft_get_response (self) : NULL;

      g_free (self->text);
      self->text = g_strdup (text);
      self->table = gf_table_ref (table);
      self->slot = slot;
      self->spec = gf_draft_parse (text, table);

      stop_reading_levels (self);
      if (table != old_table || gf_draft_get_response (self) != old_response)
        forget_findings (self);
    }
  g_signal_emit_by_name (self, "changed");
  inspect (self);
}

static void
on_page_changed (GfDraft *self)
{
  /* The page may speak before the engine has told of the edit. */
  if (self->table == gf_engine_get_table (self->engine)
      && self->slot == gf_engine_get_current (self->engine))
    inspect (self);
}

void
gf_draft_watch (GfDraft *self, GCallback update, gpointer data)
{
  g_signal_connect_object (self, "changed", update, data, G_CONNECT_SWAPPED);
  ((void (*) (gpointer)) update) (data);
}

GfEngine *
gf_draft_get_engine (GfDraft *self)
{
  return self->engine;
}

GfTable *
gf_draft_get_table (GfDraft *self)
{
  return self->table;
}

const GfSpec *
gf_draft_get_spec (GfDraft *self)
{
  return self->spec;
}

const char *
gf_draft_get_text (GfDraft *self)
{
  return self->text;
}

GfColumn *
gf_draft_get_response (GfDraft *self)
{
  const GfVariable *response = self->spec->response;
  const char *name = response != NULL ? gf_variable_get_column (response) : NULL;

  return name != NULL ? gf_table_lookup (self->table, name) : NULL;
}

GfSpec *
gf_draft_edit (GfDraft *self)
{
  return gf_spec_copy (self->spec);
}

static gboolean
is_family_chosen (GfDraft *self)
{
  const GfRecipeModel *model =
      gf_recipe_get_model (gf_engine_get_recipe (self->engine), self->slot);

  return model != NULL && model->choice == GF_FAMILY_CHOSEN;
}

/* An exposure multiplies a mean or a hazard, so under their links it enters as its logarithm. */
static GfForm
get_offset_form (const GfLink *link)
{
  return link->ratio == GF_RATIO_MEAN || link == &gf_link_cloglog ? GF_FORM_LOG : GF_FORM_AS_IS;
}

/* With an offset, whole numbers are taken for counts, so the link is about to become the log. */
GfForm
gf_draft_choose_offset_form (GfDraft *self)
{
  if (!is_family_chosen (self) && self->spec->link->is_identity
      && (self->spec->response == NULL || gf_expr_get_column (self->spec->response->expr) != NULL)
      && gf_draft_get_objection (self, gf_family_lookup ("poisson")) == NULL)
    return GF_FORM_LOG;
  return get_offset_form (self->spec->link);
}

/* An offset in the form that suited the old link takes the form that suits the new one. */
static void
follow_link (const GfSpec *old, GfSpec *spec)
{
  const GPtrArray *offsets = spec->parts[GF_PART_MEAN]->offsets;
  const char *column = offsets->len == 1 ? gf_expr_get_columns (offsets->pdata[0])[0] : NULL;
  g_autoptr (GfVariable) usual =
      column != NULL ? gf_variable_new_column (column, get_offset_form (old->link), 0) : NULL;

  if (usual != NULL
      && g_str_equal (gf_expr_get_text (usual->expr), gf_expr_get_text (offsets->pdata[0])))
    gf_spec_set_offset (spec, gf_expr_get_columns (usual->expr)[0], get_offset_form (spec->link));
}

static void
apply (GfDraft *self, const GfSpec *edited, GfFamilyChoice choice)
{
  g_autoptr (GfSpec) spec = gf_spec_copy (edited);
  g_autofree char *text = NULL;

  follow_link (self->spec, spec);
  text = gf_spec_to_text (spec);
  if (self->slot == GF_NO_SLOT)
    gf_engine_add_model (self->engine, text, choice);
  else
    gf_engine_set_model (self->engine, self->slot, text, choice);
}

void
gf_draft_apply (GfDraft *self, const GfSpec *spec)
{
  apply (self, spec, is_family_chosen (self) ? GF_FAMILY_CHOSEN : GF_FAMILY_TO_CHOOSE);
}

void
gf_draft_apply_with_family (GfDraft *self, const GfSpec *spec)
{
  apply (self, spec, GF_FAMILY_CHOSEN);
}

const char *
gf_draft_get_event (GfDraft *self)
{
  return self->levels != NULL ? self->levels->event : NULL;
}

const char *
gf_draft_get_non_event (GfDraft *self)
{
  return self->levels != NULL ? self->levels->non_event : NULL;
}

const char *
gf_draft_get_reference (GfDraft *self, const char *column)
{
  return self->levels != NULL ? g_hash_table_lookup (self->levels->references, column) : NULL;
}

const GfDraftGrouping *
gf_draft_get_grouping (GfDraft *self, const char *name)
{
  return self->levels != NULL ? g_hash_table_lookup (self->levels->groupings, name) : NULL;
}

const char *
gf_draft_get_objection (GfDraft *self, const GfFamily *family)
{
  return self->objections != NULL ? g_hash_table_lookup (self->objections, family) : NULL;
}

static void
gf_draft_finalize (GObject *object)
{
  GfDraft *self = GF_DRAFT (object);

  stop_reading_levels (self);
  forget_findings (self);
  g_object_unref (self->engine);
  gf_table_unref (self->table);
  gf_spec_unref (self->spec);
  g_free (self->text);
  G_OBJECT_CLASS (gf_draft_parent_class)->finalize (object);
}

static void
gf_draft_class_init (GfDraftClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_draft_finalize;
  g_signal_new ("changed", GF_TYPE_DRAFT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
gf_draft_init (GfDraft *self)
{
}

GfDraft *
gf_draft_new (GfEngine *engine)
{
  GfDraft *self = g_object_new (GF_TYPE_DRAFT, NULL);

  self->engine = g_object_ref (engine);
  g_signal_connect_object (engine, "changed", G_CALLBACK (follow_engine), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "page-changed", G_CALLBACK (on_page_changed), self,
                           G_CONNECT_SWAPPED);
  follow_engine (self);
  return self;
}
