#include "assess/compare/gf-search.h"
#include "assess/diagnostics/gf-remedy-path.h"
#include "engine/gf-load.h"
#include "model/spec/gf-spec-edit.h"
#include "ui/data/gf-editor.h"
#include "ui/data/gf-filter-dialog.h"
#include "ui/window/gf-dialogs.h"
#include "ui/window/gf-window-private.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

static const GfRecipeModel *
get_current (GfWindow *self)
{
  return gf_recipe_get_model (gf_engine_get_recipe (self->engine),
                              gf_engine_get_current (self->engine));
}

static void
add_from (GfWindow *self, const char *lines, GfOrigin origin)
{
  gf_engine_add_models (self->engine, lines, origin);
  gf_window_show_page (self, GF_PAGE_COMPARE);
}

static void
add_models (GfWindow *self, const char *lines)
{
  add_from (self, lines, GF_ORIGIN_USER);
}

static void
add_found (GfWindow *self, const char *lines)
{
  add_from (self, lines, GF_ORIGIN_SEARCH);
}

static void
add_remedy (GfWindow *self, const char *lines)
{
  add_from (self, lines, GF_ORIGIN_REMEDIES);
}

static void
set_model (GfWindow *self, const char *text)
{
  if (get_current (self) != NULL)
    gf_engine_set_model (self->engine, get_current (self)->slot, text, GF_FAMILY_CHOSEN);
  else
    gf_engine_add_model (self->engine, text, GF_FAMILY_CHOSEN);
}

static void
copy_model (GfWindow *self, const char *text)
{
  gf_engine_add_model (self->engine, get_current (self)->text, get_current (self)->choice);
}

static void
add_empty_model (GfWindow *self, const char *text)
{
  g_autoptr (GfSpec) spec = gf_spec_new_draft ();
  g_autofree char *empty = gf_spec_to_text (spec);

  gf_engine_add_model (self->engine, empty, GF_FAMILY_TO_CHOOSE);
}

/* Says why, if the current model is not whole enough to make others from. */
static GfSpec *
parse_current (GfWindow *self)
{
  g_autoptr (GError) error = NULL;
  GfSpec *spec =
      gf_spec_parse (get_current (self)->text, gf_engine_get_table (self->engine), &error);

  if (spec == NULL)
    gf_dialogs_tell (GTK_WIDGET (self), error->message);
  return spec;
}

static void
add_null_model (GfWindow *self, const char *text)
{
  g_autoptr (GfSpec) spec = parse_current (self);
  g_autofree char *null = NULL;

  if (spec == NULL)
    return;
  gf_spec_clear_terms (spec);
  null = gf_spec_to_text (spec);
  add_models (self, null);
}

/* Without a letter, it starts from the current model. */
static void
search (GfWindow *self, const char *target)
{
  g_auto (GStrv) words = g_strsplit (target, " ", 2);

  if (words[0] != NULL)
    gf_engine_set_option (self->engine, gf_param_search_model.id,
                          words[1] != NULL ? words[1]
                                           : gf_model_get_letter (get_current (self)->slot));
  gf_engine_set_option (self->engine, gf_param_search.id, words[0]);
  gf_window_show_page (self, GF_PAGE_COMPARE);
}

static void
keep_terms (GfWindow *self, const char *text)
{
  gf_engine_set_option (self->engine, gf_param_keep.id, *text != '\0' ? text : NULL);
}

static gpointer
load_rows (GfRun *run, gpointer path, GError **error)
{
  return gf_load_kept_source (path, gf_run_get_progress (run), error);
}

static void
on_rows_loaded (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfWindow) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GfSource) source = gf_engine_run_finish (GF_ENGINE (engine), result, &error);

  if (source != NULL)
    gf_engine_set_validation (GF_ENGINE (engine), source, NULL, NULL);
  else
    gf_dialogs_show_error (GTK_WIDGET (self), _ ("Could Not Open the Data"), error);
}

static void
validate_on_file (GtkWidget *window, const char *path, gpointer data)
{
  gf_engine_run_async (GF_WINDOW (window)->engine, _ ("Opening…"), load_rows, g_strdup (path),
                       g_free, (GDestroyNotify) gf_source_unref, NULL, on_rows_loaded,
                       g_object_ref (window));
}

static void
validate (GfWindow *self, const char *way)
{
  if (g_str_equal (way, "file"))
    gf_dialogs_open (GTK_WIDGET (self), _ ("Validate on a File"), NULL, validate_on_file, NULL,
                     NULL);
  else if (g_str_equal (way, "condition"))
    gf_filter_dialog_present_for_validation (GTK_WIDGET (self), self->engine);
  else
    gf_engine_set_validation (self->engine, NULL, NULL, NULL);
}

static void
follow_remedies (GfWindow *self, const char *value)
{
  gf_engine_set_option (self->engine, gf_param_follow_remedies.id, *value != '\0' ? value : NULL);
  gf_window_show_page (self, GF_PAGE_DIAGNOSTICS);
}

static void
remove_lettered (GfWindow *self, const char *letter)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  /* Translators: the placeholder is the model's letter. */
  g_autofree char *note = g_strdup_printf (_ ("Model %s removed"), letter);

  for (guint i = 0; i < recipe->n_models; i++)
    if (g_str_equal (letter, gf_model_get_letter (recipe->models[i].slot)))
      {
        gf_engine_remove_model (self->engine, recipe->models[i].slot);
        gf_dialogs_toast (GTK_WIDGET (self), "%s", note);
        return;
      }
}

/* With no letter, the current one. */
static void
remove_model (GfWindow *self, const char *letter)
{
  remove_lettered (self, *letter != '\0' ? letter : gf_model_get_letter (get_current (self)->slot));
}

typedef struct
{
  guint slot;
  GtkEditable *entry;
} Naming;

static gboolean
apply_name (GfEngine *engine, gpointer data, GError **error)
{
  const Naming *naming = data;
  g_autoptr (GfRecipe) recipe = gf_recipe_copy (gf_engine_get_recipe (engine));

  if (gf_recipe_get_model (recipe, naming->slot) != NULL)
    gf_recipe_name_model (recipe, naming->slot, gtk_editable_get_text (naming->entry));
  if (!gf_recipe_equal (recipe, gf_engine_get_recipe (engine)))
    gf_engine_edit (engine, recipe);
  return TRUE;
}

static void
name_model (GfWindow *self, const char *text)
{
  const GfRecipeModel *model = get_current (self);
  /* Translators: the placeholder is the model's letter. */
  g_autofree char *title =
      g_strdup_printf (_ ("Name of Model %s"), gf_model_get_letter (model->slot));
  Naming *naming = g_new (Naming, 1);
  GfEditor *editor = gf_editor_new (GTK_WIDGET (self), self->engine, title, _ ("_Apply"),
                                    apply_name, naming, g_free);

  naming->slot = model->slot;
  naming->entry = gf_editor_add_entry (editor, _ ("Name"), model->name != NULL ? model->name : "");
  gf_editor_add_hint (editor, _ ("For tables, legends and reports, such as “Fully adjusted”. "
                                 "Without one, the model goes by its terms."));
  gtk_window_present (GTK_WINDOW (editor));
}

static void
move_current (GfWindow *self, int step)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  int n_models = (int) recipe->n_models;
  int position = (int) (get_current (self) - recipe->models);

  gf_engine_set_current (self->engine,
                         recipe->models[(position + step + n_models) % n_models].slot);
}

static void
next_model (GfWindow *self, const char *text)
{
  move_current (self, 1);
}

static void
previous_model (GfWindow *self, const char *text)
{
  move_current (self, -1);
}

static GfSidebar *
reveal_sidebar (GfWindow *self)
{
  gtk_widget_show (GTK_WIDGET (self->sidebar_holder));
  return self->sidebar;
}

static void
choose_response (GfWindow *self, const char *text)
{
  gf_sidebar_choose_response (reveal_sidebar (self));
}

static void
search_predictors (GfWindow *self, const char *text)
{
  gf_sidebar_search_predictors (reveal_sidebar (self));
}

static void
edit_model_text (GfWindow *self, const char *text)
{
  gf_sidebar_edit_text (reveal_sidebar (self));
}

const GfWindowAction gf_window_model_actions[] = {
  { "add-model", add_models, GF_NEEDS_TABLE, "s" },
  { "add-found", add_found, GF_NEEDS_TABLE, "s" },
  { "add-remedy", add_remedy, GF_NEEDS_TABLE, "s" },
  { "set-model", set_model, GF_NEEDS_TABLE, "s" },
  { "copy-model", copy_model, GF_NEEDS_MODEL },
  { "add-empty-model", add_empty_model, GF_NEEDS_TABLE },
  { "add-null-model", add_null_model, GF_NEEDS_MODEL },
  { "search", search, GF_NEEDS_MODEL, "s" },
  { "keep-terms", keep_terms, GF_NEEDS_MODEL, "s" },
  { "validate", validate, GF_NEEDS_TABLE, "s" },
  { "follow-remedies", follow_remedies, GF_NEEDS_MODEL, "s" },
  { "remove-model", remove_model, GF_NEEDS_MODEL, "s" },
  { "name-model", name_model, GF_NEEDS_MODEL },
  { "next-model", next_model, GF_NEEDS_MODEL },
  { "previous-model", previous_model, GF_NEEDS_MODEL },
  { "choose-response", choose_response, GF_NEEDS_TABLE },
  { "search-predictors", search_predictors, GF_NEEDS_TABLE },
  { "edit-model-text", edit_model_text, GF_NEEDS_TABLE },
  { NULL },
};
