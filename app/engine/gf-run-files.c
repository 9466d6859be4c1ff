/* What a run writes. Nothing here replaces the data file. */
#include "base/gf-file.h"
#include "engine/gf-run.h"
#include "engine/gf-saved-mark.h"
#include "engine/gf-table-csv.h"
#include "export/gf-writer.h"
#include "plot/gf-plot-export.h"
#include "project/gf-saved.h"
#include "view/diagnostics/gf-observations.h"
#include "view/gf-model-title.h"
#include "view/script/gf-script.h"

#include <glib/gi18n.h>

gboolean
gf_run_check_output (const GfRun *self, const char *path, GError **error)
{
  const GfRecipe *recipe = gf_run_get_recipe (self);
  g_autofree char *name = NULL;

  if (recipe == NULL || recipe->path == NULL || !g_file_test (path, G_FILE_TEST_EXISTS)
      || !gf_file_is_same (path, recipe->path))
    return TRUE;

  name = g_filename_display_basename (path);
  g_set_error (error, GF_ERROR, GF_ERROR_WRITE,
               _ ("“%s” is the data file, which Goodfit never overwrites. Choose another name."),
               name);
  return FALSE;
}

static const GfSource *
get_origin (const GfRun *self)
{
  return gf_run_get_recipe (self) != NULL ? gf_run_get_recipe (self)->source : NULL;
}

gboolean
gf_run_write (GfRun *self, const char *path, GBytes *contents, GError **error)
{
  return gf_run_check_output (self, path, error)
         && gf_file_write (&(GfNewFile){ path, contents }, 1, get_origin (self),
                           gf_run_get_progress (self), error);
}

gboolean
gf_run_write_saved (GfRun *self, const char *path, const char *mark, GError **error)
{
  const GfTable *table = gf_run_get_file_table (self, error);

  return table != NULL && gf_run_check_output (self, path, error)
         && gf_saved_mark_check (mark, path, error)
         && gf_saved_write (gf_run_get_recipe (self), table, path, gf_run_get_progress (self),
                            error);
}

gboolean
gf_run_write_report (GfRun *self, const char *path, GError **error)
{
  const GfWriter *writer = gf_writer_find_for_report (path, error);
  g_autoptr (GfNode) report = NULL;

  return writer != NULL && gf_run_check_output (self, path, error)
         && (report = gf_run_build_report (self, error)) != NULL
         && gf_writer_save (writer, report, gf_run_get_recipe (self)->options, path,
                            get_origin (self), gf_run_get_progress (self), error);
}

gboolean
gf_run_write_script (GfRun *self, const char *path, GError **error)
{
  g_autofree char *data_path = gf_script_dup_data_path (path);
  GfViewContext context;

  return gf_run_check_output (self, path, error) && gf_run_check_output (self, data_path, error)
         && gf_run_get_context (self, GF_PAGE_COMPARE, GF_NO_SLOT, GF_RUN_SHARED_ROWS,
                                GF_AUDIENCE_REPORT, &context, error)
         && gf_script_write (&context, path, get_origin (self), error);
}

gboolean
gf_run_write_table (GfRun *self, const char *path, const GfTable *table, GError **error)
{
  return gf_run_check_output (self, path, error)
         && gf_table_write_csv (table, path, get_origin (self), gf_run_get_progress (self), error);
}

gboolean
gf_run_write_observations (GfRun *self, const char *path, guint slot, GfRunRows rows,
                           GError **error)
{
  GfFit *fit = gf_run_get_fit (self, slot, rows, error);
  g_autoptr (GfTable) table = NULL;

  if (fit != NULL)
    table = gf_observations_new (fit, GF_OBSERVATIONS_FILE, gf_run_get_recipe (self)->options,
                                 gf_run_get_progress (self), error);
  return table != NULL && gf_run_write_table (self, path, table, error);
}

gboolean
gf_run_write_plot (GfRun *self, const char *path, GfPlot *plot, const GfOptions *options,
                   GError **error)
{
  const GfPlotFormat *format = gf_plot_format_for_path (path, error);
  g_autoptr (GfOptions) all = gf_options_merge (gf_run_get_recipe (self)->options, options);
  g_autoptr (GBytes) contents = NULL;

  /* What the analysis keeps may have been overtaken by a change of the data, and is passed over. */
  for (const GfParam *const *param = gf_plot_settings; format != NULL && *param != NULL; param++)
    if (gf_options_lookup (options, (*param)->id) != NULL
        && !gf_plot_check_setting (plot, all, *param, error))
      return FALSE;
  contents = format != NULL ? format->write (plot, all, error) : NULL;
  return contents != NULL && gf_run_write (self, path, contents, error);
}

typedef struct
{
  const char *folder;
  const char *extension;
  const GfOptions *options;
  GHashTable *names; /* Those that have been given out. */
} Album;

/* Named as "A-residuals.png"; plots of one kind are numbered from the second on. */
static gboolean
add_to_album (GfRun *self, Album *album, const char *prefix, GfPlot *plot, GError **error)
{
  g_autofree char *id =
      g_strcanon (g_strdup (gf_plot_get_id (plot)), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
  g_autofree char *path = NULL;
  char *name = g_strdup_printf ("%s-%s.%s", prefix, id, album->extension);

  for (guint n = 2; g_hash_table_contains (album->names, name); n++)
    {
      g_free (name);
      name = g_strdup_printf ("%s-%s-%u.%s", prefix, id, n, album->extension);
    }
  g_hash_table_add (album->names, name);

  path = g_build_filename (album->folder, name, NULL);
  return gf_run_write_plot (self, path, plot, album->options, error);
}

/* A model or a view that is refused has no plots, which is no failure of the export. */
static gboolean
add_page_to_album (GfRun *self, Album *album, const char *prefix, GfPage page, guint slot,
                   GError **error)
{
  GfViewContext context;

  if (!gf_run_get_context (self, page, slot, GF_RUN_OWN_ROWS, GF_AUDIENCE_WINDOW, &context, NULL))
    return gf_progress_check (gf_run_get_progress (self), error);

  for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
    {
      GfNode *block =
          (*view)->plots != NULL ? gf_run_get_block (self, *view, &context, NULL) : NULL;
      g_autoptr (GPtrArray) plots = block != NULL ? gf_node_list_plots (block) : NULL;

      for (guint i = 0; plots != NULL && i < plots->len; i++)
        if (!add_to_album (self, album, prefix, plots->pdata[i], error))
          return FALSE;
    }
  return gf_progress_check (gf_run_get_progress (self), error);
}

gboolean
gf_run_write_plots (GfRun *self, const char *folder, const char *extension,
                    const GfOptions *options, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Album album = { folder, extension, options, names };
  const GfRecipe *recipe = gf_run_get_recipe (self);
  gboolean written = gf_file_make_folder (folder, error);

  for (GfPage page = 0; page < GF_N_PAGES && written; page++)
    {
      const GfPageInfo *info = &gf_page_registry[page];

      for (guint i = 0; info->scope == GF_SCOPE_ONE_MODEL && i < recipe->n_models && written; i++)
        written = add_page_to_album (self, &album, gf_model_get_letter (recipe->models[i].slot),
                                     page, recipe->models[i].slot, error);
      if (info->scope == GF_SCOPE_DATA
          || (info->scope == GF_SCOPE_ALL_MODELS && recipe->n_models > 1))
        written = add_page_to_album (self, &album, info->id, page, GF_NO_SLOT, error);
    }
  return written;
}
