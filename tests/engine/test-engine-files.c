/* Saving, exporting and recovery. */
#include "engine-support.h"

#include <glib/gstdio.h>
#include <signal.h>

static gboolean
finish_writing (GfEngine *engine, GAsyncResult **place, GError **error)
{
  g_autoptr (GAsyncResult) result = wait_for (place);

  *place = NULL;
  return gf_engine_write_finish (engine, result, error);
}

static gboolean
save (GfEngine *engine, const char *path, GError **error)
{
  GAsyncResult *result = NULL;

  gf_engine_save_async (engine, path, store_result, &result);
  return finish_writing (engine, &result, error);
}

static void
test_save (void)
{
  g_autofree char *data = copy_to_scratch ("cars.csv");
  g_autofree char *saved = dup_scratch_path ("study.goodfit");
  g_autofree char *nowhere = dup_scratch_path ("absent/study.goodfit");
  g_autoptr (Engine) engine = new_engine (data, "dist ~ speed");
  g_autoptr (Engine) later = NULL;
  g_autoptr (GfRowSet) rows = gf_row_set_parse ("49", NULL);

  g_assert_false (save (engine, nowhere, NULL));
  g_assert_true (gf_engine_is_modified (engine));
  g_assert_null (gf_engine_get_saved_path (engine));

  /* What is saved is what was analysed, whatever has become of the file. */
  g_free (write_scratch ("cars.csv", "speed,dist\n"));
  gf_engine_save_async (engine, saved, NULL, NULL);
  gf_engine_exclude_rows (engine, rows);
  g_assert_true (save (engine, saved, NULL));
  g_assert_false (gf_engine_is_modified (engine));
  gf_engine_undo (engine);
  g_assert_true (gf_engine_is_modified (engine));
  gf_engine_redo (engine);
  g_assert_false (gf_engine_is_modified (engine));

  g_assert_cmpint (g_remove (data), ==, 0);
  later = new_engine (saved, NULL);
  assert_slope (later, CARS_SLOPE_WITHOUT_49);
  g_assert_cmpstr (gf_engine_get_saved_path (later), ==, saved);
  g_assert_false (gf_engine_is_modified (later));
}

static void
assert_noticed (GfEngine *engine, const char *saved)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (save (engine, saved, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG);
  g_assert_true (gf_engine_is_modified (engine));
}

static void
test_two_windows (void)
{
  g_autofree char *data = copy_to_scratch ("cars.csv");
  g_autofree char *saved = dup_scratch_path ("study.goodfit");
  g_autofree char *alias = dup_scratch_path ("alias.goodfit");
  g_autoptr (Engine) first = new_engine (data, "dist ~ speed");
  g_autoptr (Engine) second = NULL;
  g_autoptr (Engine) reader = NULL;
  GAsyncResult *result = NULL;

  g_assert_true (save (first, saved, NULL));
  second = new_engine (saved, "dist ~ 1");
  gf_engine_set_option (first, "level", "0.9");
  gf_engine_save_async (first, saved, NULL, NULL);
  gf_engine_set_option (first, "level", "0.8");
  g_assert_true (save (first, saved, NULL));

  g_assert_no_errno (symlink (saved, alias));
  assert_noticed (second, saved);
  assert_noticed (second, alias);
  reader = new_engine (saved, NULL);
  g_assert_cmpstr (gf_options_lookup (gf_engine_get_recipe (reader)->options, "level"), ==, "0.8");

  gf_engine_save_anyway_async (second, saved, store_result, &result);
  g_assert_true (finish_writing (second, &result, NULL));
  gf_engine_set_option (first, "level", "0.7");
  assert_noticed (first, saved);

  /* A file that has gone holds nobody's work. */
  g_assert_no_errno (g_remove (saved));
  g_assert_true (save (first, saved, NULL));
}

static void
test_edit_during_save (void)
{
  g_autofree char *data = copy_to_scratch ("cars.csv");
  g_autofree char *saved = dup_scratch_path ("study.goodfit");
  g_autoptr (Engine) engine = new_engine (data, "dist ~ speed");

  gf_engine_save_async (engine, saved, NULL, NULL);
  gf_engine_set_option (engine, "level", "0.9");
  settle (engine);
  g_assert_true (gf_engine_is_modified (engine));
}

static void
assert_guarded (GfEngine *engine, GAsyncResult **result)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (finish_writing (engine, result, &error));
  g_assert_nonnull (strstr (error->message, "never overwrites"));
}

static void
test_data_file_is_safe (void)
{
  const char *contents = "x,y\n1,2\n2,3\n3,5\n4,4\n";
  g_autofree char *data = write_scratch ("A-fit.svg", contents);
  g_autofree char *alias = dup_scratch_path ("alias.html");
  g_autofree char *saved = dup_scratch_path ("study.goodfit");
  g_autofree char *folder = dup_scratch_path (NULL);
  g_autofree char *after = NULL;
  g_autoptr (Engine) engine = new_engine (data, "y ~ x");
  GAsyncResult *result = NULL;

  /* It stays guarded once the analysis has its own copy of the data. */
  g_assert_true (save (engine, saved, NULL));
  g_assert_true (open_file (engine, saved, GF_OPEN_AFRESH, NULL));
  g_assert_cmpint (symlink (data, alias), ==, 0);

  gf_engine_save_async (engine, alias, store_result, &result);
  assert_guarded (engine, &result);
  gf_engine_export_report_async (engine, alias, store_result, &result);
  assert_guarded (engine, &result);
  gf_engine_export_script_async (engine, data, store_result, &result);
  assert_guarded (engine, &result);
  gf_engine_export_observations_async (engine, data, store_result, &result);
  assert_guarded (engine, &result);
  gf_engine_export_plots_async (engine, folder, "svg", NULL, store_result, &result);
  assert_guarded (engine, &result);

  g_assert_true (g_file_get_contents (data, &after, NULL, NULL));
  g_assert_cmpstr (after, ==, contents);
}

static void
test_table_export (void)
{
  g_autofree char *path = dup_scratch_path ("out.csv");
  g_autofree char *contents = NULL;
  g_autoptr (GfTable) table =
      gf_test_read_text ("=1+1,<b>&,day\n\"a,\"\"b\",0.1,2024-03-01\n=2+2,-1e-300,\n");
  g_autoptr (Engine) engine = new_engine (NULL, NULL);
  GAsyncResult *result = NULL;

  gf_engine_export_table_async (engine, path, table, store_result, &result);
  g_assert_true (finish_writing (engine, &result, NULL));
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "'=1+1,<b>&,day\n\"a,\"\"b\",0.1,2024-03-01\n'=2+2,-1e-300,\n");
}

/* Whether some window keeps a recipe that holds @words. */
static gboolean
is_kept (const char *words)
{
  g_autofree char *root = g_build_filename (g_get_user_state_dir (), "goodfit", "recovery", NULL);
  g_autoptr (GDir) folder = g_dir_open (root, 0, NULL);

  for (const char *id; folder != NULL && (id = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename (root, id, "recipe", NULL);
      g_autofree char *contents = NULL;

      if (g_file_get_contents (path, &contents, NULL, NULL) && strstr (contents, words) != NULL)
        return TRUE;
    }
  return FALSE;
}

static void
wait_until_kept (const char *words, gboolean kept)
{
  while (is_kept (words) != kept)
    g_main_context_iteration (NULL, TRUE);
}

static guint
count_recoveries (void)
{
  g_autoptr (GPtrArray) list = gf_recovery_list ();

  return list->len;
}

static void
work_until_killed (const char *data)
{
  GfEngine *engine = new_engine (data, "dist ~ speed");
  g_autoptr (GfRowSet) rows = gf_row_set_parse ("49", NULL);

  wait_until_kept ("dist ~ speed", TRUE);
  gf_engine_exclude_rows (engine, rows);
  wait_until_kept ("exclude\t49", TRUE);
  raise (SIGKILL);
}

static void
test_recovery (void)
{
  g_autofree char *data = copy_to_scratch ("cars.csv");
  g_autofree char *saved = dup_scratch_path ("study.goodfit");
  g_autoptr (Engine) engine = new_engine (NULL, NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) list = NULL;
  const GfRecovery *work;

  if (g_test_subprocess ())
    work_until_killed (data);
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("");

  g_assert_cmpint (g_remove (data), ==, 0);
  list = gf_recovery_list ();
  g_assert_cmpuint (list->len, ==, 1);
  work = list->pdata[0];
  g_assert_cmpstr (work->name, ==, "cars.csv");
  g_assert_cmpuint (work->n_models, ==, 1);

  gf_engine_recover_async (engine, work->id, store_result, &result);
  g_assert_true (gf_engine_open_finish (engine, wait_for (&result), NULL));
  assert_slope (engine, CARS_SLOPE_WITHOUT_49);
  g_assert_true (gf_engine_is_modified (engine));

  /* Until it is saved it stays on disk, but is neither offered nor discarded elsewhere. */
  gf_recovery_discard (work->id);
  g_assert_true (is_kept ("exclude\t49"));
  g_assert_cmpuint (count_recoveries (), ==, 0);
  g_assert_true (save (engine, saved, NULL));
  wait_until_kept ("exclude\t49", FALSE);
}

static void
test_recovery_of_saved_work (void)
{
  g_autofree char *data = copy_to_scratch ("cars.csv");
  g_autofree char *saved = dup_scratch_path ("my\nstudy.goodfit");
  g_autoptr (Engine) engine = new_engine (NULL, NULL);
  g_autoptr (Engine) other = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) list = NULL;

  if (g_test_subprocess ())
    {
      other = new_engine (data, "dist ~ speed");
      g_assert_true (save (other, saved, NULL));
      gf_engine_add_model (other, "dist ~ log(speed)", GF_FAMILY_CHOSEN);
      wait_until_kept ("log(speed)", TRUE);
      raise (SIGKILL);
    }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_stderr ("");

  list = gf_recovery_list ();
  g_assert_cmpuint (list->len, ==, 1);
  g_assert_cmpstr (((GfRecovery *) list->pdata[0])->name, ==, "my\nstudy.goodfit");
  other = new_engine (saved, "dist ~ 1");
  g_assert_true (save (other, saved, NULL));

  /* It knows its file, and that the file has changed since the crash. */
  gf_engine_recover_async (engine, ((GfRecovery *) list->pdata[0])->id, store_result, &result);
  g_assert_true (gf_engine_open_finish (engine, wait_for (&result), NULL));
  g_assert_cmpstr (gf_engine_get_saved_path (engine), ==, saved);
  assert_noticed (engine, saved);
}

static void
test_closing (void)
{
  g_autofree char *data = copy_to_scratch ("cars.csv");
  GfEngine *engine = new_engine (data, "dist ~ speed");

  wait_until_kept ("dist ~ speed", TRUE);
  gf_engine_set_model (engine, 0, "speed ~ dist", GF_FAMILY_CHOSEN);
  close_engine (engine);
  g_assert_false (is_kept ("~"));
}

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  g_test_add_func ("/engine/save", test_save);
  g_test_add_func ("/engine/two-windows", test_two_windows);
  g_test_add_func ("/engine/edit-during-save", test_edit_during_save);
  g_test_add_func ("/engine/data-file-is-safe", test_data_file_is_safe);
  g_test_add_func ("/engine/table-export", test_table_export);
  g_test_add_func ("/engine/recovery", test_recovery);
  g_test_add_func ("/engine/recovery-of-saved-work", test_recovery_of_saved_work);
  g_test_add_func ("/engine/closing", test_closing);
  return g_test_run ();
}
