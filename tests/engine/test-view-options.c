/* A block is cached under the options that its view lists, so a view must read no other. The linker
 * sends every reading of an option through here. */
#include "engine/gf-run.h"
#include "gf-test.h"

static const GfView *building;
static int n_readings;

static void
note_reading (const char *id)
{
  if (building == NULL)
    return;
  g_atomic_int_inc (&n_readings);
  for (const GfParam *const *param = building->params; param != NULL && *param != NULL; param++)
    if (g_str_equal ((*param)->id, id))
      return;
  g_test_fail_printf ("The view %s reads %s, which it does not list", building->id, id);
  g_printerr ("The view %s reads %s, which it does not list\n", building->id, id);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define WATCH(type, function, Key, id)                                                             \
  type __real_##function (const GfOptions *self, Key key);                                         \
  type __wrap_##function (const GfOptions *self, Key key);                                         \
  type __wrap_##function (const GfOptions *self, Key key)                                          \
  {                                                                                                \
    note_reading (id);                                                                             \
    return __real_##function (self, key);                                                          \
  }

WATCH (const char *, gf_options_lookup, const char *, key)
WATCH (const char *, gf_options_get_text, const GfParam *, key->id)
WATCH (double, gf_options_get_number, const GfParam *, key->id)
WATCH (gboolean, gf_options_get_flag, const GfParam *, key->id)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* A file, and one or two models. */
static const char *const cases[][3] = {
  { "birthwt.csv", "binomial: low ~ age + lwt", "binomial: low ~ age + race" },
  { "mtcars.csv", "mpg ~ wt + factor(cyl)", "log(mpg) ~ wt" },
  { "warpbreaks.csv", "poisson: breaks ~ wool + tension", "negbin: breaks ~ wool" },
  { "sleepstudy.csv", "Reaction ~ Days + (1 | Subject)" },
};

static void
build_page (GfRun *run, GfPage page, GfAudience audience)
{
  GfViewContext context;

  g_assert_true (gf_run_get_context (run, page, 0, GF_RUN_SHARED_ROWS, audience, &context, NULL));
  for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
    {
      g_autoptr (GError) error = NULL;
      G_GNUC_UNUSED g_autoptr (GfNode) block = gf_view_build (building = *view, &context, &error);

      building = NULL;
      g_assert_no_error (error);
    }
}

static void
test_listed (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfSource) source = gf_source_new_for_path (
          g_test_get_filename (G_TEST_DIST, "data", cases[i][0], NULL), NULL);
      g_autoptr (GfRecipe) recipe = gf_recipe_new (source, NULL);
      g_autoptr (GfCache) cache = gf_cache_new ();
      g_autoptr (GfRun) run = NULL;

      for (gsize k = 1; k < 3 && cases[i][k] != NULL; k++)
        gf_recipe_add_model (recipe, cases[i][k], GF_FAMILY_CHOSEN, NULL);
      gf_recipe_set_option (recipe, "folds", "3");
      run = gf_run_new (cache, recipe, NULL);
      gf_run_set_new_rows (run, gf_run_get_table (run, NULL));
      for (GfPage page = 0; page < GF_N_PAGES; page++)
        for (GfAudience audience = GF_AUDIENCE_WINDOW; audience <= GF_AUDIENCE_PROGRAM; audience++)
          build_page (run, page, audience);
    }
  g_assert_cmpint (n_readings, >, 100);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/view-options/listed", test_listed);
  return g_test_run ();
}
