/* The edits of models and rows, each a changed copy of the recipe. */
#include "engine/gf-engine.h"
#include "model/spec/gf-spec.h"

#include <glib/gi18n.h>

static const GfRecipeModel *
get_current (GfEngine *self)
{
  return gf_recipe_get_model (gf_engine_get_recipe (self), gf_engine_get_current (self));
}

guint
gf_engine_add_model (GfEngine *self, const char *text, GfFamilyChoice choice)
{
  g_autoptr (GError) error = NULL;
  GfRecipe *recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  guint slot = gf_recipe_add_model (recipe, text, choice, &error);

  if (slot != GF_NO_SLOT && get_current (self) != NULL
      && g_str_equal (get_current (self)->text, text))
    gf_recipe_set_origin (recipe, slot, get_current (self)->origin);
  gf_engine_commit (self, recipe, slot);
  if (error != NULL)
    g_signal_emit_by_name (self, "message", error->message);
  return slot;
}

/* The same for two ways of writing one model. */
static char *
dup_canonical_text (GfEngine *self, const char *text)
{
  g_autoptr (GfSpec) spec = gf_spec_parse_draft (text, gf_engine_get_table (self), NULL);

  return spec != NULL ? gf_spec_to_text (spec) : g_strdup (text);
}

static gboolean
has_predictors (GfEngine *self, const char *text)
{
  g_autoptr (GfSpec) spec = gf_spec_parse_draft (text, gf_engine_get_table (self), NULL);

  return spec != NULL && spec->parts[GF_PART_MEAN]->terms->len > 0;
}

/* A lone model is a remedy to go on with, unless it is the current one's null model, a yardstick.
 */
static guint
choose_current (GfEngine *self, const GfRecipe *recipe, const char *const *texts)
{
  const GfRecipeModel *current = gf_recipe_get_model (recipe, gf_engine_get_current (self));
  g_autofree char *wanted = NULL;

  if (texts[0] == NULL || (texts[1] != NULL && *texts[1] != '\0')
      || (current != NULL && has_predictors (self, current->text)
          && !has_predictors (self, texts[0])))
    return gf_engine_get_current (self);
  wanted = dup_canonical_text (self, texts[0]);
  for (guint i = 0; i < recipe->n_models; i++)
    {
      g_autofree char *text = dup_canonical_text (self, recipe->models[i].text);

      if (g_str_equal (text, wanted))
        return recipe->models[i].slot;
    }
  return gf_engine_get_current (self);
}

void
gf_engine_add_models (GfEngine *self, const char *lines, GfOrigin origin)
{
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) texts = g_strsplit (lines, "\n", -1);
  g_autofree char *message = NULL;
  GfRecipe *recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  guint n_left_out = 0;

  if (origin == GF_ORIGIN_REMEDIES && get_current (self) != NULL)
    origin |= get_current (self)->origin;
  for (guint i = 0; i < recipe->n_models; i++)
    g_hash_table_add (known, dup_canonical_text (self, recipe->models[i].text));
  for (char **text = texts; *text != NULL; text++)
    if (**text != '\0' && g_hash_table_add (known, dup_canonical_text (self, *text)))
      {
        guint slot = gf_recipe_add_model (recipe, *text, GF_FAMILY_CHOSEN, NULL);

        if (slot != GF_NO_SLOT)
          gf_recipe_set_origin (recipe, slot, origin);
        n_left_out += slot == GF_NO_SLOT;
      }
  gf_engine_commit (self, recipe, choose_current (self, recipe, (const char *const *) texts));

  if (n_left_out == 0)
    return;
  message = g_strdup_printf (
      ngettext (
          "%u model was not added, since an analysis holds at most %d. Remove some to make room.",
          "%u models were not added, since an analysis holds at most %d. Remove some to make "
          "room.",
          n_left_out),
      n_left_out, GF_MAX_MODELS);
  g_signal_emit_by_name (self, "message", message);
}

static gboolean
share_response (GfEngine *self, const char *text, const char *other_text)
{
  g_autoptr (GfSpec) spec = gf_spec_parse_draft (text, gf_engine_get_table (self), NULL);
  g_autoptr (GfSpec) other = gf_spec_parse_draft (other_text, gf_engine_get_table (self), NULL);

  /* Text that is half typed has changed nothing yet. */
  return spec == NULL || other == NULL || spec->response == NULL || other->response == NULL
         || g_strv_equal (gf_expr_get_columns (spec->response->expr),
                          gf_expr_get_columns (other->response->expr));
}

void
gf_engine_set_model (GfEngine *self, guint slot, const char *text, GfFamilyChoice choice)
{
  GfRecipe *recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  const GfRecipeModel *old = gf_recipe_get_model (recipe, slot);

  if (old != NULL && old->origin != GF_ORIGIN_USER && !share_response (self, old->text, text))
    gf_recipe_set_origin (recipe, slot, GF_ORIGIN_USER);
  gf_recipe_set_model (recipe, slot, text, choice);
  gf_engine_commit (self, recipe, gf_engine_get_current (self));
}

void
gf_engine_remove_model (GfEngine *self, guint slot)
{
  GfRecipe *recipe = gf_recipe_copy (gf_engine_get_recipe (self));

  gf_recipe_remove_model (recipe, slot);
  gf_engine_commit (self, recipe, gf_engine_get_current (self));
}

gboolean
gf_engine_set_where (GfEngine *self, const char *where, GError **error)
{
  g_autoptr (GfExpr) filter = NULL;
  GfRecipe *recipe;

  if (where != NULL && where[0] != '\0'
      && (filter = gf_expr_parse_filter (where, gf_engine_get_table (self), error)) == NULL)
    return FALSE;

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  gf_recipe_set_where (recipe, filter != NULL ? gf_expr_get_text (filter) : NULL);
  gf_engine_commit (self, recipe, gf_engine_get_current (self));
  return TRUE;
}

gboolean
gf_engine_set_validation (GfEngine *self, GfSource *source, const char *condition, GError **error)
{
  g_autoptr (GfExpr) filter = NULL;
  GfRecipe *recipe;

  if (condition != NULL && condition[0] != '\0'
      && (filter = gf_expr_parse_filter (condition, gf_engine_get_table (self), error)) == NULL)
    return FALSE;

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  gf_recipe_set_validation (recipe, source, filter != NULL ? gf_expr_get_text (filter) : NULL);
  gf_engine_commit (self, recipe, gf_engine_get_current (self));
  return TRUE;
}

/* Takes over @rows. */
static void
set_excluded (GfEngine *self, GfRowSet *rows)
{
  GfRecipe *recipe = gf_recipe_copy (gf_engine_get_recipe (self));

  gf_recipe_set_excluded (recipe, rows);
  gf_row_set_unref (rows);
  gf_engine_commit (self, recipe, gf_engine_get_current (self));
}

void
gf_engine_exclude_rows (GfEngine *self, const GfRowSet *rows)
{
  /* Such rows were picked in a table that has since been replaced. */
  if (gf_row_set_next (rows, (guint32) gf_table_get_n_rows (gf_engine_get_table (self)))
      == GF_NO_ROW)
    set_excluded (self, gf_row_set_new_union (gf_engine_get_recipe (self)->excluded, rows));
}

void
gf_engine_restore_rows (GfEngine *self, const GfRowSet *rows)
{
  set_excluded (self, rows != NULL
                          ? gf_row_set_new_difference (gf_engine_get_recipe (self)->excluded, rows)
                          : NULL);
}
