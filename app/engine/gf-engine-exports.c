/* The exports, each a job that writes its files. */
#include "engine/gf-engine.h"

#include <glib/gi18n.h>

typedef struct
{
  /* One of these says what is written; with none, it is the model's results for each row. */
  gboolean (*write) (GfRun *run, const char *path, GError **error);
  GfJobFunc make;
  GfTable *table;
  char *plot_extension;

  char *path;
  guint slot;
  GfOptions *options;
  gpointer data;
  GDestroyNotify free_data;
} Export;

static void
free_export (gpointer data)
{
  Export *job = data;

  g_clear_pointer (&job->table, gf_table_unref);
  g_free (job->plot_extension);
  g_free (job->path);
  gf_options_unref (job->options);
  if (job->free_data != NULL)
    job->free_data (job->data);
  g_free (job);
}

static gboolean
write_files (GfRun *run, const Export *job, GError **error)
{
  g_autoptr (GBytes) contents = NULL;

  if (job->write != NULL)
    return job->write (run, job->path, error);
  if (job->make != NULL)
    return (contents = job->make (run, job->data, error)) != NULL
           && gf_run_write (run, job->path, contents, error);
  if (job->table != NULL)
    return gf_run_write_table (run, job->path, job->table, error);
  if (job->plot_extension != NULL)
    return gf_run_write_plots (run, job->path, job->plot_extension, job->options, error);
  return gf_run_write_observations (run, job->path, job->slot, GF_RUN_OWN_ROWS, error);
}

static gpointer
export_in_thread (GfRun *run, gpointer job, GError **error)
{
  return write_files (run, job, error) ? job : NULL;
}

static void
start (GfEngine *self, const char *path, Export job, GAsyncReadyCallback callback,
       gpointer user_data)
{
  job.path = g_strdup (path);
  gf_engine_write_async (
      self,
      (GfJob){ _ ("Exporting…"), export_in_thread, g_memdup2 (&job, sizeof job), free_export },
      callback, user_data);
}

void
gf_engine_export_async (GfEngine *self, const char *path, GfJobFunc make, gpointer data,
                        GDestroyNotify free_data, GAsyncReadyCallback callback, gpointer user_data)
{
  start (self, path, (Export){ .make = make, .data = data, .free_data = free_data }, callback,
         user_data);
}

void
gf_engine_export_table_async (GfEngine *self, const char *path, GfTable *table,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  start (self, path, (Export){ .table = gf_table_ref (table) }, callback, user_data);
}

void
gf_engine_export_report_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  start (self, path, (Export){ gf_run_write_report }, callback, user_data);
}

void
gf_engine_export_script_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  start (self, path, (Export){ gf_run_write_script }, callback, user_data);
}

void
gf_engine_export_observations_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                                     gpointer user_data)
{
  start (self, path, (Export){ .slot = gf_engine_get_current (self) }, callback, user_data);
}

void
gf_engine_export_plots_async (GfEngine *self, const char *folder, const char *extension,
                              GfOptions *options, GAsyncReadyCallback callback, gpointer user_data)
{
  start (self, folder,
         (Export){ .plot_extension = g_strdup (extension), .options = gf_options_ref (options) },
         callback, user_data);
}
