/* Owns the recipe, its history, the table and the caches; works in the background and signals
 * what is ready. Use it from the main thread alone. No call waits for a computation.
 *
 * Signals:
 *   opened ()             Another analysis has replaced the last, so forget selections and scroll
 *                         positions. table-changed and changed follow.
 *   table-changed ()      gf_engine_get_table () is new. changed follows.
 *   changed ()            The recipe, the current model, the history or the saved state changed.
 *   result (guint page, guint index)    One GfResult changed.
 *   page-changed (guint page)           The GfPageState of a page changed.
 *   progress ()           Ten times a second once work has lasted 200 ms, and when it ends.
 *   message (const char *text)          An edit was refused, or had an effect that the user should
 *                                       hear of. Plain text.
 *   source-changed ()     The data file is no longer what was read: offer gf_engine_reload ().
 *   write-ended (gboolean written)      A save or an export has ended, and its callback has run.
 *
 * The callbacks of _async functions may be NULL. Cancelled work ends with G_IO_ERROR_CANCELLED. */
#pragma once

#include "engine/gf-opening.h"
#include "engine/gf-page-results.h"
#include "engine/gf-recovery.h"

#define GF_TYPE_ENGINE (gf_engine_get_type ())
G_DECLARE_FINAL_TYPE (GfEngine, gf_engine, GF, ENGINE, GObject)

GfEngine *gf_engine_new (void);

/* Call it when the window closes, once the user has saved or declined to: it cancels all work,
 * ends the signals and deletes the recovery copy. */
void gf_engine_close (GfEngine *self);

/* Both are NULL until something is open, and always belong together. */
GfRecipe *gf_engine_get_recipe (GfEngine *self);
GfTable *gf_engine_get_table (GfEngine *self);

/* --- Opening. A failure leaves the analysis as it was; a newer opening cancels an older. --- */

/* The options that newly opened data start with. A saved analysis keeps its own. */
void gf_engine_set_defaults (GfEngine *self, GfOptions *options);

/* A table, read with @import (which may be NULL), or a saved analysis. */
void gf_engine_open_file_async (GfEngine *self, const char *path, GfOptions *import,
                                GfOpenMode mode, GAsyncReadyCallback callback, gpointer user_data);

/* A recipe made by the caller: pasted bytes, or an example with its models. Pasted data, which
 * have neither a path nor a credit, count as unsaved from the start. */
void gf_engine_open_recipe_async (GfEngine *self, GfRecipe *recipe, GfOpenMode mode,
                                  GAsyncReadyCallback callback, gpointer user_data);

/* One of gf_recovery_list (), which it takes over. The work opens as unsaved. */
void gf_engine_recover_async (GfEngine *self, const char *id, GAsyncReadyCallback callback,
                              gpointer user_data);

/* Ends any of the three. */
gboolean gf_engine_open_finish (GfEngine *self, GAsyncResult *result, GError **error);

/* After a failure: the data that other import settings might yet read, or NULL. Lent by @result. */
GfSource *gf_engine_open_get_source (GfEngine *self, GAsyncResult *result);

/* --- Edits. Each is one step of undo, takes effect at once and cancels older work. --- */

/* Takes a changed copy of the recipe that makes the same table. */
void gf_engine_edit (GfEngine *self, GfRecipe *recipe);

/* The same, and the model in @slot becomes the current one. Takes over @recipe. */
void gf_engine_commit (GfEngine *self, GfRecipe *recipe, guint slot);

/* Adds the model and makes it current. Returns its slot; or GF_NO_SLOT, with a message. A copy of
 * the current model has its origin. */
guint gf_engine_add_model (GfEngine *self, const char *text, GfFamilyChoice choice);

/* Model texts, one a line, as one edit. Those already there are skipped; a message tells of any
 * that found no room. A single model becomes the current one, unless it is a null model.
 * A remedy also keeps the origin of the current model. */
void gf_engine_add_models (GfEngine *self, const char *lines, GfOrigin origin);

/* With GF_FAMILY_TO_CHOOSE, the engine finds a safe family in the background, then writes it into
 * the text as part of the same edit and signals changed again. The model keeps its origin for as
 * long as it keeps its response. */
void gf_engine_set_model (GfEngine *self, guint slot, const char *text, GfFamilyChoice choice);
void gf_engine_remove_model (GfEngine *self, guint slot);

/* Quick changes of one option, as from a slider, make one step of undo. */
void gf_engine_set_option (GfEngine *self, const char *id, const char *value);

/* NULL or "" takes the filter away. Refuses one that does not parse. */
gboolean gf_engine_set_where (GfEngine *self, const char *where, GError **error);

/* As gf_recipe_set_validation (). Refuses a @condition that does not parse. */
gboolean gf_engine_set_validation (GfEngine *self, GfSource *source, const char *condition,
                                   GError **error);

void gf_engine_exclude_rows (GfEngine *self, const GfRowSet *rows);

/* NULL restores them all. */
void gf_engine_restore_rows (GfEngine *self, const GfRowSet *rows);

/* These change the table, so they take effect, in turn, once it is ready. One that cannot be
 * carried out changes nothing and sends a message. */
void gf_engine_add_step (GfEngine *self, const char *step);
void gf_engine_add_steps (GfEngine *self, const char *const *steps);
void gf_engine_remove_step (GfEngine *self, guint index);
void gf_engine_set_import (GfEngine *self, GfOptions *import);
void gf_engine_reload (GfEngine *self);

gboolean gf_engine_can_undo (GfEngine *self);
gboolean gf_engine_can_redo (GfEngine *self);
void gf_engine_undo (GfEngine *self);
void gf_engine_redo (GfEngine *self);

/* --- What is shown. Only the visible page is computed, quick views first. --- */

/* GF_NO_SLOT when there are no models. */
guint gf_engine_get_current (GfEngine *self);
void gf_engine_set_current (GfEngine *self, guint slot);

GfPage gf_engine_get_page (GfEngine *self);
void gf_engine_set_page (GfEngine *self, GfPage page);

GfPageState gf_engine_get_page_state (GfEngine *self, GfPage page);
const GError *gf_engine_get_page_error (GfEngine *self, GfPage page);

/* One for each of gf_view_list (page), and NULL past the end. */
const GfResult *gf_engine_get_result (GfEngine *self, GfPage page, guint index);

/* Whether any work is under way, however briefly. */
gboolean gf_engine_is_busy (GfEngine *self);

/* What has been going on for 200 ms or more, in words, or NULL. @fraction, which may be NULL, is
 * from 0 to 1, or negative while unknown. */
const char *gf_engine_get_activity (GfEngine *self, double *fraction);

/* Stops all that the user is waiting for. */
void gf_engine_cancel (GfEngine *self);
void gf_engine_resume (GfEngine *self);

/* --- Other background work, on the recipe as it is at the call. --- */

/* @activity is translated, such as "Sorting…"; with NULL the work shows no progress, and
 * gf_engine_cancel () leaves it alone. @free_data, which may be NULL, is called on the main thread.
 * @cancellable may be NULL. */
void gf_engine_run_async (GfEngine *self, const char *activity, GfJobFunc func, gpointer data,
                          GDestroyNotify free_data, GDestroyNotify free_result,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data);
gpointer gf_engine_run_finish (GfEngine *self, GAsyncResult *result, GError **error);

/* Why families cannot take the response of the model in @slot. gf_engine_run_finish () hands over
 * a GHashTable from each such const GfFamily to its reason. */
void gf_engine_check_families_async (GfEngine *self, guint slot, GCancellable *cancellable,
                                     GAsyncReadyCallback callback, gpointer user_data);

/* --- Files. Each is replaced in one step, and the data file never is. --- */

/* Whether there is work that no saved analysis holds. Such work is kept for recovery. */
gboolean gf_engine_is_modified (GfEngine *self);

/* The saved analysis that was opened or last written, or NULL. */
const char *gf_engine_get_saved_path (GfEngine *self);

/* Fails with G_IO_ERROR_WRONG_ETAG if that is the saved analysis, and something else has changed
 * it. Once the user has agreed, the second replaces it even so. */
void gf_engine_save_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                           gpointer user_data);
void gf_engine_save_anyway_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                                  gpointer user_data);

/* Runs a job that writes files. The exports below are made of it. */
void gf_engine_write_async (GfEngine *self, GfJob job, GAsyncReadyCallback callback,
                            gpointer user_data);

/* Any export: @make is a job that returns the file's contents as GBytes. */
void gf_engine_export_async (GfEngine *self, const char *path, GfJobFunc make, gpointer data,
                             GDestroyNotify free_data, GAsyncReadyCallback callback,
                             gpointer user_data);

/* A table as CSV, at full precision. */
void gf_engine_export_table_async (GfEngine *self, const char *path, GfTable *table,
                                   GAsyncReadyCallback callback, gpointer user_data);

/* The report, in the format that the extension of @path names. */
void gf_engine_export_report_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                                    gpointer user_data);

/* An R script that refits the models, and its data beside it. */
void gf_engine_export_script_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                                    gpointer user_data);

/* The current model's results for each row, as CSV. */
void gf_engine_export_observations_async (GfEngine *self, const char *path,
                                          GAsyncReadyCallback callback, gpointer user_data);

/* Every plot of every page, as files ending in @extension ("png", "svg" or "pdf"). @options, which
 * may be NULL, are those of a plot's export. */
void gf_engine_export_plots_async (GfEngine *self, const char *folder, const char *extension,
                                   GfOptions *options, GAsyncReadyCallback callback,
                                   gpointer user_data);

/* Whether a save or an export is under way, which gf_engine_close () would cut short. */
gboolean gf_engine_is_writing (GfEngine *self);

/* Ends a save or any export. */
gboolean gf_engine_write_finish (GfEngine *self, GAsyncResult *result, GError **error);
