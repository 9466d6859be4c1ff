#include "project/gf-recipe.h"

#include <glib/gi18n.h>

static void
replace_text (char **place, const char *text)
{
  char *old = *place;

  *place = text != NULL && text[0] != '\0' ? g_strdup (text) : NULL;
  g_free (old);
}

GfRecipe *
gf_recipe_new (GfSource *source, GfOptions *import)
{
  GfRecipe *self = g_atomic_rc_box_new0 (GfRecipe);

  gf_recipe_set_source (self, source);
  self->import = gf_options_ref (import);
  self->steps = g_new0 (char *, 1);
  return self;
}

GfRecipe *
gf_recipe_copy (const GfRecipe *self)
{
  GfRecipe *copy = g_atomic_rc_box_new (GfRecipe);

  *copy = *self;
  copy->source = gf_source_ref (self->source);
  copy->path = g_strdup (self->path);
  copy->credit = g_strdup (self->credit);
  copy->import = gf_options_ref (self->import);
  copy->snapshot = self->snapshot != NULL ? g_bytes_ref (self->snapshot) : NULL;
  copy->steps = g_strdupv (self->steps);
  for (guint i = 0; i < self->n_models; i++)
    {
      copy->models[i].text = g_strdup (self->models[i].text);
      copy->models[i].name = g_strdup (self->models[i].name);
    }
  copy->where = g_strdup (self->where);
  copy->set_aside = g_strdup (self->set_aside);
  copy->excluded = gf_row_set_ref (self->excluded);
  copy->options = gf_options_ref (self->options);
  copy->validation = self->validation != NULL ? gf_source_ref (self->validation) : NULL;
  return copy;
}

GfRecipe *
gf_recipe_ref (GfRecipe *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_model (GfRecipeModel *model)
{
  g_free (model->text);
  g_free (model->name);
}

static void
clear_recipe (gpointer data)
{
  GfRecipe *self = data;

  gf_source_unref (self->source);
  g_free (self->path);
  g_free (self->credit);
  gf_options_unref (self->import);
  g_clear_pointer (&self->snapshot, g_bytes_unref);
  g_strfreev (self->steps);
  for (guint i = 0; i < self->n_models; i++)
    clear_model (&self->models[i]);
  g_free (self->where);
  g_free (self->set_aside);
  gf_row_set_unref (self->excluded);
  gf_options_unref (self->options);
  g_clear_pointer (&self->validation, gf_source_unref);
}

void
gf_recipe_unref (GfRecipe *self)
{
  g_atomic_rc_box_release_full (self, clear_recipe);
}

static gboolean
options_equal (const GfOptions *a, const GfOptions *b)
{
  g_autofree const char **ids = gf_options_list (a);
  g_autofree const char **other_ids = gf_options_list (b);

  if (!g_strv_equal (ids, other_ids))
    return FALSE;
  for (const char **id = ids; *id != NULL; id++)
    if (!g_str_equal (gf_options_lookup (a, *id), gf_options_lookup (b, *id)))
      return FALSE;
  return TRUE;
}

static gboolean
rows_equal (const GfRowSet *a, const GfRowSet *b)
{
  g_autoptr (GfRowSet) extra = NULL;

  if (a == b || gf_row_set_get_size (a) != gf_row_set_get_size (b))
    return a == b;
  extra = gf_row_set_new_difference (a, b);
  return gf_row_set_get_size (extra) == 0;
}

gboolean
gf_recipe_has_same_table (const GfRecipe *a, const GfRecipe *b)
{
  return a->serial == b->serial && options_equal (a->import, b->import)
         && g_strv_equal ((const char *const *) a->steps, (const char *const *) b->steps);
}

gboolean
gf_recipe_equal (const GfRecipe *a, const GfRecipe *b)
{
  if (!gf_recipe_has_same_table (a, b) || a->n_models != b->n_models)
    return FALSE;

  for (guint i = 0; i < a->n_models; i++)
    if (a->models[i].slot != b->models[i].slot || a->models[i].choice != b->models[i].choice
        || a->models[i].origin != b->models[i].origin
        || !g_str_equal (a->models[i].text, b->models[i].text)
        || g_strcmp0 (a->models[i].name, b->models[i].name) != 0)
      return FALSE;

  return g_strcmp0 (a->where, b->where) == 0 && rows_equal (a->excluded, b->excluded)
         && options_equal (a->options, b->options) && a->validation == b->validation
         && g_strcmp0 (a->set_aside, b->set_aside) == 0;
}

const GfRecipeModel *
gf_recipe_get_model (const GfRecipe *self, guint slot)
{
  for (guint i = 0; i < self->n_models; i++)
    if (self->models[i].slot == slot)
      return &self->models[i];
  return NULL;
}

guint
gf_recipe_add_model (GfRecipe *self, const char *text, GfFamilyChoice choice, GError **error)
{
  for (guint slot = 0; slot < GF_MAX_MODELS; slot++)
    if (gf_recipe_get_model (self, slot) == NULL)
      {
        gf_recipe_set_model (self, slot, text, choice);
        return slot;
      }

  g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
               _ ("An analysis holds at most %d models. Remove one to make room."), GF_MAX_MODELS);
  return GF_NO_SLOT;
}

void
gf_recipe_set_model (GfRecipe *self, guint slot, const char *text, GfFamilyChoice choice)
{
  const GfRecipeModel *old = gf_recipe_get_model (self, slot);
  GfRecipeModel model = { .slot = slot, .choice = choice };
  guint place;

  g_return_if_fail (slot < GF_MAX_MODELS && text != NULL);

  model.text = g_strdup (text);
  model.name = old != NULL ? g_strdup (old->name) : NULL;
  model.origin = old != NULL ? old->origin : GF_ORIGIN_USER;
  gf_recipe_remove_model (self, slot);
  for (place = self->n_models++; place > 0 && self->models[place - 1].slot > slot; place--)
    self->models[place] = self->models[place - 1];
  self->models[place] = model;
}

void
gf_recipe_remove_model (GfRecipe *self, guint slot)
{
  guint n_kept = 0;

  for (guint i = 0; i < self->n_models; i++)
    if (self->models[i].slot == slot)
      clear_model (&self->models[i]);
    else
      self->models[n_kept++] = self->models[i];
  self->n_models = n_kept;
}

void
gf_recipe_name_model (GfRecipe *self, guint slot, const char *name)
{
  GfRecipeModel *model = (GfRecipeModel *) gf_recipe_get_model (self, slot);
  g_autofree char *plain = g_strstrip (g_strdelimit (g_strdup (name), "\t\r\n", ' '));

  g_return_if_fail (model != NULL);

  g_free (model->name);
  model->name = *plain != '\0' ? g_steal_pointer (&plain) : NULL;
}

void
gf_recipe_set_origin (GfRecipe *self, guint slot, GfOrigin origin)
{
  GfRecipeModel *model = (GfRecipeModel *) gf_recipe_get_model (self, slot);

  g_return_if_fail (model != NULL);

  model->origin = origin;
}

static guint
take_serial (void)
{
  static int n_sources;

  return (guint) g_atomic_int_add (&n_sources, 1);
}

void
gf_recipe_set_validation (GfRecipe *self, GfSource *source, const char *condition)
{
  GfSource *old = self->validation;

  self->validation = source != NULL ? gf_source_ref (source) : NULL;
  self->validation_serial = take_serial ();
  replace_text (&self->set_aside, source == NULL ? condition : NULL);
  g_clear_pointer (&old, gf_source_unref);
}

void
gf_recipe_set_snapshot (GfRecipe *self, GBytes *snapshot)
{
  GBytes *old = self->snapshot;

  self->snapshot = snapshot != NULL ? g_bytes_ref (snapshot) : NULL;
  self->serial = take_serial ();
  g_clear_pointer (&old, g_bytes_unref);
}

void
gf_recipe_set_source (GfRecipe *self, GfSource *source)
{
  GfSource *old = self->source;

  self->source = gf_source_ref (source);
  gf_recipe_set_snapshot (self, NULL);
  if (gf_source_get_path (source) != NULL)
    replace_text (&self->path, gf_source_get_path (source));
  g_clear_pointer (&old, gf_source_unref);
}

void
gf_recipe_set_import (GfRecipe *self, GfOptions *import)
{
  GfOptions *old = self->import;

  if (self->snapshot != NULL && !options_equal (old, import))
    gf_recipe_set_snapshot (self, NULL);
  self->import = gf_options_ref (import);
  gf_options_unref (old);
}

void
gf_recipe_set_credit (GfRecipe *self, const char *credit)
{
  replace_text (&self->credit, credit);
}

void
gf_recipe_set_steps (GfRecipe *self, const char *const *steps)
{
  GStrv old = self->steps;

  self->steps = steps != NULL ? g_strdupv ((GStrv) steps) : g_new0 (char *, 1);
  g_strfreev (old);
}

void
gf_recipe_set_where (GfRecipe *self, const char *where)
{
  replace_text (&self->where, where);
}

void
gf_recipe_set_excluded (GfRecipe *self, GfRowSet *excluded)
{
  GfRowSet *old = self->excluded;

  self->excluded = gf_row_set_get_size (excluded) > 0 ? gf_row_set_ref (excluded) : NULL;
  gf_row_set_unref (old);
}

void
gf_recipe_set_option (GfRecipe *self, const char *id, const char *value)
{
  GfOptions *old = self->options;

  self->options = gf_options_with (old, id, value);
  gf_options_unref (old);
}
