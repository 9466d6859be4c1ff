/* Opening, and edits that change the table. Slopes are R's, from lm. */
#include "engine-support.h"
#include "engine/gf-edit-list.h"

static void
add_step (GfEngine *engine, const char *step)
{
  gf_engine_add_step (engine, step);
  settle (engine);
}

static void
test_rename (void)
{
  g_autofree char *path = copy_to_scratch ("warpbreaks.csv");
  g_autoptr (Engine) engine = new_engine (path, "breaks ~ factor(tension, ref = \"M\")");

  g_assert_true (gf_engine_set_where (engine, "tension != \"H\"", NULL));
  gf_engine_set_option (engine, "scatter-colour", "tension");
  gf_engine_add_step (engine, "rename tension 'yarn tension'");
  add_step (engine, "rename-level 'yarn tension' M medium");
  add_step (engine, "rename-level 'yarn tension' H high");

  g_assert_nonnull (strstr (get_model_text (engine), "`yarn tension`"));
  g_assert_nonnull (strstr (get_model_text (engine), "\"medium\""));
  g_assert_cmpstr (gf_engine_get_recipe (engine)->where, ==, "`yarn tension` != \"high\"");
  g_assert_cmpstr (gf_options_lookup (gf_engine_get_recipe (engine)->options, "scatter-colour"), ==,
                   "yarn tension");
  assert_slope (engine, 10.0);

  /* The renaming of the column cannot go while the others use the new name. */
  gf_engine_remove_step (engine, 0);
  settle (engine);
  g_assert_nonnull (strstr (get_message (engine), "Remove it first"));

  gf_engine_remove_step (engine, 1);
  gf_engine_remove_step (engine, 2);
  gf_engine_remove_step (engine, 0);
  assert_slope (engine, 10.0);
  g_assert_cmpstr (gf_engine_get_recipe (engine)->where, ==, "tension != \"H\"");
}

static void
assert_excluded (GfEngine *engine, const char *wanted)
{
  g_autofree char *rows = gf_row_set_to_text (gf_engine_get_recipe (engine)->excluded);

  g_assert_cmpstr (rows, ==, wanted);
}

static void
exclude (GfEngine *engine, const char *text)
{
  g_autoptr (GfRowSet) rows = gf_row_set_parse (text, NULL);

  gf_engine_exclude_rows (engine, rows);
}

static void
test_stacked_rows (void)
{
  g_autofree char *path = write_scratch ("wide.csv", "a,b,age\n77,5,30\n2,6,40\n3,,50\n4,8,60\n");
  g_autoptr (Engine) engine = new_engine (path, NULL);

  g_assert_true (gf_engine_set_where (engine, "a > 0", NULL));
  add_step (engine, "stack visit y a b");
  g_assert_nonnull (strstr (get_message (engine), "The filter uses “a”"));
  g_assert_true (gf_engine_set_where (engine, NULL, NULL));

  /* The stacked rows hold 77 2 3 4, 5 6 7 8. */
  exclude (engine, "2");
  add_step (engine, "set b 3 7");
  add_step (engine, "stack visit y a b");
  assert_excluded (engine, "2,6");
  exclude (engine, "4");
  add_step (engine, "set age 8 61");

  /* Rows before them go, in two ways: 2 3 4, 5 6 8. */
  add_step (engine, "missing y 77");
  assert_excluded (engine, "1,3,5");
  g_assert_cmpstr (gf_engine_get_recipe (engine)->steps[2], ==, "set age 7 61");
  gf_engine_remove_step (engine, 0);
  settle (engine);
  assert_excluded (engine, "1,3,5");
  g_assert_cmpstr (gf_engine_get_recipe (engine)->steps[1], ==, "set age 6 61");

  /* Only one of the two cells of row 4 was excluded. */
  gf_engine_remove_step (engine, 0);
  settle (engine);
  assert_excluded (engine, "2");
  g_assert_nonnull (strstr (get_message (engine), "1 excluded row"));
  g_assert_cmpstr (gf_engine_get_recipe (engine)->steps[0], ==, "set age 4 61");
}

static void
test_choices (void)
{
  g_autofree char *path = copy_to_scratch ("cars.csv");
  g_autoptr (Engine) engine = new_engine (path, "dist ~ speed");
  g_autoptr (GArray) edits = NULL;

  add_step (engine, "rename dist distance");
  add_step (engine, "missing distance 120");
  assert_slope (engine, CARS_SLOPE_WITHOUT_49);

  edits = gf_edit_list_new (gf_engine_get_recipe (engine));
  g_assert_cmpuint (edits->len, ==, 2);
  g_assert_nonnull (strstr (g_array_index (edits, GfEdit, 0).sentence, "120"));

  gf_engine_undo (engine);
  gf_engine_undo (engine);
  assert_slope (engine, CARS_SLOPE);
  g_assert_nonnull (gf_table_lookup (gf_engine_get_table (engine), "dist"));
}

static void
test_refused_step (void)
{
  g_autofree char *path = copy_to_scratch ("cars.csv");
  g_autoptr (Engine) engine = new_engine (path, "dist ~ speed");
  g_autoptr (GfRecipe) before = gf_recipe_ref (gf_engine_get_recipe (engine));

  gf_engine_add_steps (engine, (const char *const[]){ "set dist 1 20", "set dist 2 far", NULL });
  settle (engine);
  g_assert_nonnull (strstr (get_message (engine), "“far”"));
  g_assert_true (gf_engine_get_recipe (engine) == before);
}

static void
test_edit_during_step (void)
{
  g_autofree char *path = copy_to_scratch ("cars.csv");
  g_autoptr (Engine) engine = new_engine (path, "dist ~ 1");

  gf_engine_add_step (engine, "rename speed mph");
  gf_engine_add_step (engine, "set dist 1 20");
  gf_engine_add_step (engine, "set dist 2 999");
  gf_engine_undo (engine);
  gf_engine_set_model (engine, 0, "dist ~ speed", GF_FAMILY_CHOSEN);
  assert_slope (engine, 3.78262773723);
  g_assert_nonnull (strstr (get_model_text (engine), "mph"));
}

static void
count_call (int *count)
{
  ++*count;
}

static void
test_reload (void)
{
  g_autofree char *path = write_scratch ("d.csv", "x,y\n1,2\n2,99\n3,50\n4,8\n5,77\n6,12\n");
  g_autoptr (Engine) engine = new_engine (path, "y ~ x");
  g_autoptr (GfRowSet) rows = gf_row_set_parse ("2,5", NULL);
  g_autofree char *excluded = NULL;
  int n_offers = 0;

  gf_engine_exclude_rows (engine, rows);
  add_step (engine, "set y 3 6");
  assert_slope (engine, 2.0);

  /* Rows 3 and 5 are now other rows, to which the correction and the exclusion do not belong. */
  g_signal_connect_swapped (engine, "source-changed", G_CALLBACK (count_call), &n_offers);
  g_free (write_scratch ("d.csv", "x,y\n1,2\n2,99\n4,11\n5,14\n6,17\n"));
  while (n_offers == 0)
    g_main_context_iteration (NULL, TRUE);
  assert_slope (engine, 2.0);

  gf_engine_reload (engine);
  assert_slope (engine, 3.0);
  excluded = gf_row_set_to_text (gf_engine_get_recipe (engine)->excluded);
  g_assert_cmpstr (excluded, ==, "2");
  g_assert_nonnull (strstr (get_message (engine), "1 excluded row"));
  g_assert_nonnull (strstr (get_message (engine), "1 correction"));

  gf_engine_undo (engine);
  assert_slope (engine, 2.0);
}

static void
test_failed_open (void)
{
  g_autofree char *path = copy_to_scratch ("cars.csv");
  g_autofree char *latin = write_scratch ("latin.csv", "h\xf6he,y\n1,2\n2,3\n");
  g_autofree char *damaged = write_scratch ("damaged.goodfit", "x,y\n1,2\n");
  g_autoptr (Engine) engine = new_engine (path, "dist ~ speed");
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_false (open_file (engine, damaged, GF_OPEN_AFRESH, NULL));
  gf_engine_open_file_async (engine, latin, NULL, GF_OPEN_AFRESH, store_result, &result);
  g_assert_false (gf_engine_open_finish (engine, wait_for (&result), &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_ENCODING);
  g_assert_cmpstr (gf_source_get_name (gf_engine_open_get_source (engine, result)), ==,
                   "latin.csv");

  assert_slope (engine, CARS_SLOPE);
  g_assert_true (gf_engine_can_undo (engine));
}

static void
test_keep_models (void)
{
  g_autofree char *path = copy_to_scratch ("cars.csv");
  g_autofree char *twin = write_scratch ("twin.csv", "dist,speed\n3,1\n12,2\n27,3\n48,4\n");
  g_autofree char *other = write_scratch ("other.csv", "a,b\n1,2\n2,3\n");
  g_autoptr (Engine) engine = new_engine (path, "dist ~ square");

  add_step (engine, "compute square speed^2");
  add_step (engine, "set dist 1 20");
  g_assert_true (open_file (engine, twin, GF_OPEN_KEEP_MODELS, NULL));
  assert_slope (engine, 3.0);
  g_assert_true (gf_engine_is_modified (engine));

  g_assert_true (open_file (engine, other, GF_OPEN_KEEP_MODELS, NULL));
  g_assert_cmpuint (gf_engine_get_recipe (engine)->n_models, ==, 0);
  g_assert_false (gf_engine_is_modified (engine));
}

static void
test_newer_open_wins (void)
{
  g_autofree char *older = copy_to_scratch ("mtcars.csv");
  g_autofree char *newer = copy_to_scratch ("cars.csv");
  g_autoptr (Engine) engine = new_engine (NULL, NULL);
  g_autoptr (GfOptions) defaults = gf_options_with (NULL, "digits", "6");

  gf_engine_set_defaults (engine, defaults);
  gf_engine_open_file_async (engine, older, NULL, GF_OPEN_AFRESH, NULL, NULL);
  gf_engine_open_file_async (engine, newer, NULL, GF_OPEN_AFRESH, NULL, NULL);
  settle (engine);
  g_assert_cmpstr (gf_engine_get_recipe (engine)->path, ==, newer);
  g_assert_cmpstr (gf_options_lookup (gf_engine_get_recipe (engine)->options, "digits"), ==, "6");
  g_assert_false (gf_engine_is_modified (engine));
}

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  g_test_add_func ("/engine/rename", test_rename);
  g_test_add_func ("/engine/choices", test_choices);
  g_test_add_func ("/engine/stacked-rows", test_stacked_rows);
  g_test_add_func ("/engine/refused-step", test_refused_step);
  g_test_add_func ("/engine/edit-during-step", test_edit_during_step);
  g_test_add_func ("/engine/reload", test_reload);
  g_test_add_func ("/engine/failed-open", test_failed_open);
  g_test_add_func ("/engine/keep-models", test_keep_models);
  g_test_add_func ("/engine/newer-open-wins", test_newer_open_wins);
  return g_test_run ();
}
