#include "engine/gf-run.h"
#include "gf-test.h"

typedef struct
{
  int n_made, n_alive;
} Census;

static gpointer
make (gpointer data, GfProgress *progress, GError **error)
{
  Census *census = data;

  census->n_made++;
  census->n_alive++;
  return census;
}

static void
destroy (gpointer census)
{
  ((Census *) census)->n_alive--;
}

static gsize
weigh (gconstpointer census)
{
  return GF_CACHE_BUDGET * 3 / 10;
}

static void
use (GfCache *cache, const char *key, Census *census)
{
  static const GfCacheKind kind = { make, destroy, weigh };
  g_autoptr (GPtrArray) lease = gf_cache_lease_new ();

  g_assert_true (gf_cache_get (cache, lease, key, &kind, census, NULL, NULL) == census);
}

static void
test_bound (void)
{
  Census census = { 0 };
  g_autoptr (GfCache) cache = gf_cache_new ();

  for (int edit = 0; edit < 100; edit++)
    {
      g_autofree char *key = g_strdup_printf ("data-%d", edit);

      gf_cache_focus (cache, "data-");
      use (cache, key, &census);
      use (cache, "data-table", &census);
      gf_cache_trim (cache);
      g_assert_cmpint (census.n_alive, <=, 2 + 3);
    }
  g_assert_cmpint (census.n_made, ==, 101);

  /* The latest are those that stay, until other data are opened. */
  use (cache, "data-96", &census);
  g_assert_cmpint (census.n_made, ==, 101);
  gf_cache_focus (cache, "other-");
  gf_cache_trim (cache);
  g_assert_cmpint (census.n_alive, ==, 0);
}

static void
test_lease (void)
{
  Census census = { 0 };
  g_autoptr (GfCache) cache = gf_cache_new ();
  GPtrArray *lease = gf_cache_lease_new ();

  g_assert_null (gf_cache_peek (cache, lease, "key"));
  use (cache, "key", &census);
  g_assert_nonnull (gf_cache_peek (cache, lease, "key"));

  gf_cache_focus (cache, "other-");
  gf_cache_trim (cache);
  g_assert_cmpint (census.n_alive, ==, 1);
  g_ptr_array_unref (lease);
  g_assert_cmpint (census.n_alive, ==, 0);
}

static const GfView *
find_view (const char *section)
{
  const GfView *const *view = gf_view_list (GF_PAGE_FIT);

  while (g_strcmp0 ((*view)->section, section) != 0)
    view++;
  return *view;
}

static GfNode *
get_block (GfRun *run, const char *section)
{
  GfViewContext context;

  g_assert_true (gf_run_get_context (run, GF_PAGE_FIT, 0, GF_RUN_OWN_ROWS, GF_AUDIENCE_PROGRAM,
                                     &context, NULL));
  return gf_run_get_block (run, find_view (section), &context, NULL);
}

static gsize
count_rows (GfRun *run, guint slot, GfRunRows rows)
{
  return gf_sample_get_n_rows (gf_fit_get_sample (gf_run_get_fit (run, slot, rows, NULL)));
}

/* In airquality, 116 rows have Ozone, and 111 of those have Solar.R. */
static void
test_reuse (void)
{
  g_autoptr (GfSource) source = gf_source_new_for_path (
      g_test_get_filename (G_TEST_DIST, "data", "airquality.csv", NULL), NULL);
  g_autoptr (GfCache) cache = gf_cache_new ();
  g_autoptr (GfRecipe) recipe = gf_recipe_new (source, NULL);
  g_autoptr (GfRecipe) edited = NULL;
  g_autoptr (GfRun) first = NULL;
  g_autoptr (GfRun) second = NULL;

  gf_recipe_add_model (recipe, "Ozone ~ Wind", GF_FAMILY_CHOSEN, NULL);
  edited = gf_recipe_copy (recipe);
  gf_recipe_add_model (edited, "Ozone ~ Solar.R", GF_FAMILY_CHOSEN, NULL);
  gf_recipe_add_model (edited, "Ozone ~ unknown", GF_FAMILY_CHOSEN, NULL);
  gf_recipe_set_option (edited, "level", "0.8");
  first = gf_run_new (cache, recipe, NULL);
  second = gf_run_new (cache, edited, NULL);

  g_assert_true (gf_run_get_fit (first, 0, GF_RUN_SHARED_ROWS, NULL)
                 == gf_run_get_fit (second, 0, GF_RUN_OWN_ROWS, NULL));
  g_assert_true (gf_run_get_fit (second, 1, GF_RUN_SHARED_ROWS, NULL)
                 == gf_run_get_fit (second, 1, GF_RUN_OWN_ROWS, NULL));
  g_assert_cmpuint (count_rows (second, 0, GF_RUN_OWN_ROWS), ==, 116);
  g_assert_cmpuint (count_rows (second, 0, GF_RUN_SHARED_ROWS), ==, 111);

  /* Only a view that reads the option is built again. */
  g_assert_true (get_block (first, "model") == get_block (second, "model"));
  g_assert_true (get_block (first, "coefficients") != get_block (second, "coefficients"));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/cache/bound", test_bound);
  g_test_add_func ("/cache/lease", test_lease);
  g_test_add_func ("/run/reuse", test_reuse);
  return g_test_run ();
}
