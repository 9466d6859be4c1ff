#include "base/gf-file.h"
#include "base/gf-format.h"
#include "base/gf-init.h"
#include "base/gf-parallel.h"
#include "cli/gf-answer.h"
#include "config.h"
#include "engine/gf-figure-plan.h"
#include "engine/gf-load.h"
#include "engine/gf-revision.h"
#include "engine/gf-saved-mark.h"
#include "export/gf-writer.h"
#include "view/script/gf-script.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

enum
{
  STATUS_RESULT,
  STATUS_REFUSAL,
  STATUS_USAGE,
};

/* What the command line gives takes the place of what a saved analysis holds. */
static gboolean
apply_request (GfRecipe *recipe, const GfRequest *request, GError **error)
{
  g_autoptr (GfOptions) saved_options = recipe->options;
  g_autoptr (GfSource) validation = NULL;

  recipe->options = gf_options_merge (saved_options, request->options);
  if (request->validate != NULL
      && !(validation = gf_load_kept_source (request->validate, NULL, error)))
    return FALSE;
  if (validation != NULL || request->set_aside != NULL)
    gf_recipe_set_validation (recipe, validation, request->set_aside);
  if (request->where != NULL)
    gf_recipe_set_where (recipe, request->where);
  if (request->excluded != NULL)
    gf_recipe_set_excluded (recipe, request->excluded);

  for (guint slot = 0; slot < GF_MAX_MODELS && request->models[0] != NULL; slot++)
    gf_recipe_remove_model (recipe, slot);
  for (char **text = request->models; *text != NULL; text++)
    if (gf_recipe_add_model (recipe, *text, GF_FAMILY_CHOSEN, error) == GF_NO_SLOT)
      return FALSE;

  if (request->names->len > recipe->n_models)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE,
                           _ ("There are more names than models."));
      return FALSE;
    }
  for (guint i = 0; i < request->names->len; i++)
    gf_recipe_name_model (recipe, recipe->models[i].slot, request->names->pdata[i]);
  return TRUE;
}

static GfRecipe *
make_recipe (GfCache *cache, const GfRequest *request, gboolean *saved, GError **error)
{
  g_autoptr (GfRecipe) recipe =
      gf_load_recipe (request->file, request->import, FALSE, saved, NULL, error);

  if (recipe != NULL && *saved && request->import != NULL)
    {
      g_autoptr (GfOptions) import = gf_options_merge (recipe->import, request->import);

      gf_recipe_set_import (recipe, import);
    }

  if (recipe != NULL && request->steps->len > 0)
    {
      g_autoptr (GfRecipe) unedited = recipe;
      GfRevision revision = { GF_REVISION_ADD_STEPS, (GStrv) request->steps->pdata };

      recipe = gf_revise (cache, unedited, &revision, NULL, NULL, error);
    }

  if (recipe == NULL || !apply_request (recipe, request, error))
    return NULL;
  return g_steal_pointer (&recipe);
}

/* Refuses, before any work is done, an output that would replace an input or another output. */
static gboolean
check_outputs (GfRun *run, const GfRequest *request, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();
  g_autofree char *script_data =
      request->script != NULL ? gf_script_dup_data_path (request->script) : NULL;

  g_ptr_array_add (paths, request->save);
  g_ptr_array_add (paths, request->observations);
  g_ptr_array_add (paths, request->script);
  g_ptr_array_add (paths, script_data);
  g_ptr_array_extend (paths, request->reports, NULL, NULL);
  g_ptr_array_extend (paths, request->plot_paths, NULL, NULL);

  for (guint i = 0; i < paths->len; i++)
    {
      const char *path = paths->pdata[i];
      g_autofree char *name = NULL;

      if (path == NULL)
        continue;
      if (!gf_run_check_output (run, path, error))
        return FALSE;

      /* Only --save may replace the saved analysis that was read. */
      if ((path != request->save && gf_file_is_same (path, request->file))
          || (request->predict != NULL && gf_file_is_same (path, request->predict))
          || (request->validate != NULL && gf_file_is_same (path, request->validate)))
        {
          g_set_error (error, GF_ERROR, GF_ERROR_WRITE,
                       _ ("“%s” is being read, so it cannot be written too. Choose another name."),
                       name = g_filename_display_name (path));
          return FALSE;
        }

      for (guint k = 0; k < i; k++)
        if (paths->pdata[k] != NULL && gf_file_is_same (path, paths->pdata[k]))
          {
            g_set_error (error, GF_ERROR, GF_ERROR_WRITE,
                         _ ("Two outputs would both be written to “%s”. Give each its own name."),
                         name = g_filename_display_name (path));
            return FALSE;
          }
    }
  return TRUE;
}

static gboolean
check_exclusions (GfRun *run, GError **error)
{
  GfTable *table = gf_run_get_table (run, error);
  gsize n_rows = table != NULL ? gf_table_get_n_rows (table) : 0;
  guint32 beyond = gf_row_set_next (gf_run_get_recipe (run)->excluded, (guint32) n_rows);

  if (table != NULL && beyond != GF_NO_ROW)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("Row %u cannot be excluded, since the table ends at row %u."), beyond + 1,
                 (guint) n_rows);
  return table != NULL && beyond == GF_NO_ROW;
}

static gboolean
read_new_rows (GfRun *run, const char *path, GError **error)
{
  g_autoptr (GfTable) rows = gf_run_read_new_rows (run, path, error);

  if (rows != NULL)
    gf_run_set_new_rows (run, rows);
  return rows != NULL;
}

static gboolean
write_files (GfRun *run, const GfRequest *request, const char *mark, GError **error)
{
  guint first = gf_run_get_recipe (run)->models[0].slot;

  if ((request->save != NULL && !gf_run_write_saved (run, request->save, mark, error))
      || (request->script != NULL && !gf_run_write_script (run, request->script, error))
      || (request->observations != NULL
          && !gf_run_write_observations (run, request->observations, first, GF_RUN_SHARED_ROWS,
                                         error)))
    return FALSE;

  for (guint i = 0; i < request->plot_kinds->len; i++)
    {
      g_autoptr (GfPlot) plot = gf_run_dup_named_plot (run, request->plot_kinds->pdata[i], error);

      if (plot == NULL
          || !gf_run_write_plot (run, request->plot_paths->pdata[i], plot, request->plot_options,
                                 error))
        return FALSE;
    }

  for (guint i = 0; i < request->reports->len; i++)
    if (!gf_run_write_report (run, request->reports->pdata[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
print (const char *text, GError **error)
{
  if (fputs (text, stdout) != EOF && fflush (stdout) == 0)
    return TRUE;

  g_set_error (error, GF_ERROR, GF_ERROR_WRITE, _ ("The result could not be printed: %s"),
               g_strerror (errno));
  return FALSE;
}

static gboolean
answer (GfRun *run, const GfRequest *request, const char *mark, GError **error)
{
  g_autoptr (GfNode) document = NULL;
  g_autofree char *text = NULL;

  if (!check_outputs (run, request, error) || !check_exclusions (run, error)
      || (request->predict != NULL && !read_new_rows (run, request->predict, error))
      || (document = gf_answer_new (run, request, error)) == NULL
      || !write_files (run, request, mark, error))
    return FALSE;

  text = gf_writer_to_text (request->json ? &gf_writer_json : &gf_writer_text, document,
                            gf_run_get_recipe (run)->options);
  return print (text, error);
}

static int
obey (const GfRequest *request, GError **error)
{
  g_autoptr (GfCache) cache = gf_cache_new ();
  g_autoptr (GfRecipe) recipe = NULL;
  g_autoptr (GfRun) run = NULL;
  g_autofree char *mark = NULL;
  gboolean saved = FALSE;

  if (request->version)
    return print ("Goodfit " GF_VERSION "\n", error) ? STATUS_RESULT : STATUS_REFUSAL;

  gf_parallel_set_n_threads (request->n_threads);
  mark = gf_saved_mark_new (request->file);
  if ((recipe = make_recipe (cache, request, &saved, error)) == NULL)
    return STATUS_REFUSAL;

  if (!request->describe && recipe->n_models == 0)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE,
                           saved ? _ ("This analysis has no models. Give one, such as 'y ~ x'.")
                                 : _ ("Give a model to fit, such as 'y ~ x'."));
      return saved ? STATUS_REFUSAL : STATUS_USAGE;
    }

  run = gf_run_new (cache, recipe, NULL);
  return answer (run, request, mark, error) ? STATUS_RESULT : STATUS_REFUSAL;
}

int
main (int argc, char **argv)
{
  g_auto (GfRequest) request = { 0 };
  g_autoptr (GError) error = NULL;
  int status;

  gf_init ();
  /* Past a limit on the size of files, a write should fail and be reported, not end the program. */
  signal (SIGXFSZ, SIG_IGN);

  status = gf_request_parse (&request, argv, &error) ? obey (&request, &error) : STATUS_USAGE;
  if (status != STATUS_RESULT)
    fprintf (stderr, "goodfit-cli: %s\n", error->message);
  if (status == STATUS_USAGE)
    fprintf (stderr, "%s\n", _ ("“goodfit-cli --help” lists the commands and options."));
  return status;
}
