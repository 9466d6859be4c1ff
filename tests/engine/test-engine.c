/* Edits, undo and the results of the pages. Slopes are R's, from lm. */
#include "engine-support.h"

#include <math.h>

#define WEIGHT_SLOPE (-5.34447157272)
#define POWER_SLOPE (-0.0682282780716)

static GfEngine *
open_data (const char *name, const char *model)
{
  return new_engine (g_test_get_filename (G_TEST_DIST, "data", name, NULL), model);
}

static void
test_states (void)
{
  g_autoptr (Engine) engine = open_data ("mtcars.csv", NULL);

  g_assert_cmpint (gf_engine_get_page_state (engine, GF_PAGE_FIT), ==, GF_PAGE_EMPTY);
  g_assert_false (gf_engine_is_modified (engine));

  gf_engine_add_model (engine, "mpg ~ wt", GF_FAMILY_CHOSEN);
  g_assert_cmpint (gf_engine_get_page_state (engine, GF_PAGE_FIT), ==, GF_PAGE_WORKING);
  assert_slope (engine, WEIGHT_SLOPE);
  g_assert_cmpint (gf_engine_get_page_state (engine, GF_PAGE_FIT), ==, GF_PAGE_READY);
  g_assert_true (gf_engine_get_result (engine, GF_PAGE_DIAGNOSTICS, 0)->pending);
  g_assert_null (gf_engine_get_result (engine, GF_PAGE_DIAGNOSTICS, 0)->node);

  /* The old answer stays in sight, marked as stale, until the new one is there. */
  gf_engine_set_model (engine, 0, "mpg ~ hp", GF_FAMILY_CHOSEN);
  g_assert_true (gf_engine_get_result (engine, GF_PAGE_FIT, 0)->pending);
  gf_assert_near (peek_slope (engine), WEIGHT_SLOPE, 1e-9);
  assert_slope (engine, POWER_SLOPE);

  gf_engine_set_model (engine, 0, "mpg ~ wieght", GF_FAMILY_CHOSEN);
  settle (engine);
  g_assert_cmpint (gf_engine_get_page_state (engine, GF_PAGE_FIT), ==, GF_PAGE_REFUSED);
  g_assert_nonnull (strstr (gf_engine_get_page_error (engine, GF_PAGE_FIT)->message, "wieght"));
  g_assert_true (isnan (peek_slope (engine)));

  gf_engine_remove_model (engine, 0);
  settle (engine);
  g_assert_cmpint (gf_engine_get_page_state (engine, GF_PAGE_FIT), ==, GF_PAGE_EMPTY);
}

static void
test_undo (void)
{
  g_autoptr (Engine) engine = open_data ("cars.csv", "dist ~ speed");
  g_autoptr (GfRowSet) rows = gf_row_set_parse ("49", NULL);

  gf_engine_exclude_rows (engine, rows);
  assert_slope (engine, CARS_SLOPE_WITHOUT_49);
  gf_engine_restore_rows (engine, NULL);
  g_assert_false (gf_engine_set_where (engine, "speed >", NULL));
  g_assert_true (gf_engine_set_where (engine, "speed>=15", NULL));
  assert_slope (engine, 5.58687083081);

  gf_engine_undo (engine);
  assert_slope (engine, CARS_SLOPE);
  gf_engine_undo (engine);
  assert_slope (engine, CARS_SLOPE_WITHOUT_49);
  gf_engine_undo (engine);
  gf_engine_undo (engine);
  g_assert_false (gf_engine_can_undo (engine));
  g_assert_false (gf_engine_is_modified (engine));

  while (gf_engine_can_redo (engine))
    gf_engine_redo (engine);
  assert_slope (engine, 5.58687083081);
}

static void
test_add_models (void)
{
  g_autoptr (Engine) engine = open_data ("cars.csv", "dist ~ speed");
  g_autoptr (GString) lines = g_string_new ("gaussian: dist~speed\n\n");

  for (int power = 2; power < 15; power++)
    g_string_append_printf (lines, "dist ~ I(speed^%d)\n", power);
  gf_engine_add_models (engine, lines->str, GF_ORIGIN_USER);

  g_assert_cmpuint (gf_engine_get_recipe (engine)->n_models, ==, GF_MAX_MODELS);
  g_assert_true (g_str_has_prefix (get_message (engine), "2 models were not added"));
  gf_engine_undo (engine);
  g_assert_cmpuint (gf_engine_get_recipe (engine)->n_models, ==, 1);

  /* A remedy becomes the current model, even if it was there already. The null model does not. */
  gf_engine_add_models (engine, "log(dist) ~ speed", GF_ORIGIN_USER);
  gf_engine_add_models (engine, "log(dist) ~ 1", GF_ORIGIN_USER);
  g_assert_cmpstr (get_model_text (engine), ==, "log(dist) ~ speed");
  gf_engine_add_models (engine, "dist~speed", GF_ORIGIN_USER);
  g_assert_cmpstr (get_model_text (engine), ==, "dist ~ speed");
}

static void
test_families (void)
{
  g_autoptr (Engine) engine = open_data ("birthwt.csv", NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GHashTable) reasons = NULL;

  gf_engine_add_model (engine, "low ~ age", GF_FAMILY_TO_CHOOSE);
  settle (engine);
  g_assert_cmpstr (get_model_text (engine), ==, "binomial: low ~ age");

  gf_engine_set_model (engine, 0, "binomial: bwt ~ age", GF_FAMILY_TO_CHOOSE);
  settle (engine);
  g_assert_null (strstr (get_model_text (engine), "binomial"));

  gf_engine_check_families_async (engine, 0, NULL, store_result, &result);
  reasons = gf_engine_run_finish (engine, wait_for (&result), NULL);
  g_assert_nonnull (strstr (g_hash_table_lookup (reasons, gf_family_lookup ("beta")), "bwt"));
  g_assert_false (g_hash_table_contains (reasons, gf_family_lookup ("gamma")));

  /* The suggestion is no step of its own. */
  gf_engine_undo (engine);
  g_assert_cmpstr (get_model_text (engine), ==, "binomial: low ~ age");
}

static gpointer
wait_for_cancellation (GfRun *run, gpointer data, GError **error)
{
  while (gf_progress_check (gf_run_get_progress (run), error))
    g_usleep (1000);
  return NULL;
}

static void
test_cancel (void)
{
  g_autoptr (Engine) engine = open_data ("cars.csv", NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  gf_engine_run_async (engine, "Waiting…", wait_for_cancellation, NULL, NULL, NULL, NULL,
                       store_result, &result);
  while (g_strcmp0 (gf_engine_get_activity (engine, NULL), "Waiting…") != 0)
    g_main_context_iteration (NULL, TRUE);

  gf_engine_add_model (engine, "dist ~ speed", GF_FAMILY_CHOSEN);
  gf_engine_cancel (engine);
  g_assert_null (gf_engine_get_activity (engine, NULL));
  g_assert_null (gf_engine_run_finish (engine, wait_for (&result), &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  settle (engine);
  g_assert_cmpint (gf_engine_get_page_state (engine, GF_PAGE_FIT), ==, GF_PAGE_CANCELLED);
  g_assert_true (isnan (peek_slope (engine)));
  gf_engine_resume (engine);
  assert_slope (engine, CARS_SLOPE);
}

static void
check_answer (GfEngine *engine, guint page, guint index)
{
  const GfResult *result = gf_engine_get_result (engine, page, index);
  double slope = page == GF_PAGE_FIT && !result->pending ? peek_slope (engine) : (double) NAN;

  if (g_strcmp0 (result->view->section, "coefficients") == 0 && !isnan (slope)
      && strstr (result->view->id, "coefficients") != NULL)
    gf_assert_near (slope, strstr (get_model_text (engine), "wt") ? WEIGHT_SLOPE : POWER_SLOPE,
                    1e-9);
}

static void
act_at_random (GfEngine *engine, GRand *rand)
{
  const char *text = g_rand_boolean (rand) ? "mpg ~ wt" : "mpg ~ hp";
  guint slot = (guint) g_rand_int_range (rand, 0, 3);

  switch (g_rand_int_range (rand, 0, 8))
    {
    case 0:
      gf_engine_set_current (engine, slot);
      break;
    case 1:
      gf_engine_undo (engine);
      break;
    case 2:
      gf_engine_redo (engine);
      break;
    case 3:
      gf_engine_remove_model (engine, slot);
      break;
    case 4:
      gf_engine_add_step (engine, g_rand_boolean (rand) ? "set qsec 1 1" : "set qsec 2 2");
      break;
    case 5:
      gf_engine_set_page (engine, slot == 0 ? GF_PAGE_DATA : GF_PAGE_FIT);
      break;
    default:
      gf_engine_set_model (engine, slot, text, GF_FAMILY_CHOSEN);
    }
}

/* However edits and answers interleave, an answer that is not stale is the current model's. */
static void
test_races (void)
{
  g_autoptr (Engine) engine = open_data ("mtcars.csv", "mpg ~ wt");
  g_autoptr (GRand) rand = g_rand_new_with_seed (11);

  g_signal_connect (engine, "result", G_CALLBACK (check_answer), NULL);
  for (int round = 0; round < 400; round++)
    {
      act_at_random (engine, rand);
      for (int turns = g_rand_int_range (rand, 0, 12); turns > 0; turns--)
        g_main_context_iteration (NULL, gf_engine_is_busy (engine));
    }

  settle (engine);
  gf_engine_set_page (engine, GF_PAGE_FIT);
  gf_engine_set_model (engine, 0, "mpg ~ hp", GF_FAMILY_CHOSEN);
  gf_engine_set_current (engine, 0);
  assert_slope (engine, POWER_SLOPE);
}

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  g_test_add_func ("/engine/states", test_states);
  g_test_add_func ("/engine/undo", test_undo);
  g_test_add_func ("/engine/add-models", test_add_models);
  g_test_add_func ("/engine/families", test_families);
  g_test_add_func ("/engine/cancel", test_cancel);
  g_test_add_func ("/engine/races", test_races);
  return g_test_run ();
}
