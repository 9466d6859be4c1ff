#include "gf-test.h"
#include "project/gf-history.h"

static GfRecipe *
new_recipe (void)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static ("x\n1\n", 4);
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("x.csv", bytes);

  return gf_recipe_new (source, NULL);
}

static void
test_slots (void)
{
  g_autoptr (GfRecipe) recipe = new_recipe ();
  g_autoptr (GfRecipe) copy = NULL;
  g_autoptr (GError) error = NULL;

  for (guint slot = 0; slot < GF_MAX_MODELS; slot++)
    g_assert_cmpuint (gf_recipe_add_model (recipe, "x ~ 1", GF_FAMILY_CHOSEN, NULL), ==, slot);
  g_assert_cmpuint (gf_recipe_add_model (recipe, "x ~ 1", GF_FAMILY_CHOSEN, &error), ==,
                    GF_NO_SLOT);
  g_assert_error (error, GF_ERROR, GF_ERROR_LIMIT);

  /* The others keep their letters, and the next model takes the free one. */
  copy = gf_recipe_copy (recipe);
  gf_recipe_remove_model (copy, 3);
  g_assert_cmpuint (copy->models[3].slot, ==, 4);
  g_assert_false (gf_recipe_equal (copy, recipe));
  g_assert_cmpuint (gf_recipe_add_model (copy, "x ~ 1", GF_FAMILY_CHOSEN, NULL), ==, 3);
  g_assert_true (gf_recipe_equal (copy, recipe));
}

static void
push (GfHistory *history, const char *where, gboolean merge)
{
  g_autoptr (GfRecipe) recipe = gf_recipe_copy (gf_history_get (history, 0));

  gf_recipe_set_where (recipe, where);
  gf_history_push (history, recipe, merge);
}

static void
test_moves (void)
{
  g_autoptr (GfRecipe) first = new_recipe ();
  g_autoptr (GfHistory) history = gf_history_new (first);
  guint revision;

  push (history, "a", FALSE);
  revision = gf_history_get_revision (history);
  push (history, "b", FALSE);
  push (history, "c", TRUE);
  g_assert_cmpstr (gf_history_get (history, 0)->where, ==, "c");
  g_assert_true (gf_history_get (history, -2) == first);
  g_assert_null (gf_history_get (history, -3));

  gf_history_move (history, -1);
  g_assert_cmpuint (gf_history_get_revision (history), ==, revision);
  g_assert_cmpstr (gf_history_get (history, 1)->where, ==, "c");

  push (history, "d", FALSE);
  g_assert_null (gf_history_get (history, 1));
  g_assert_cmpstr (gf_history_get (history, -1)->where, ==, "a");
}

static void
test_bound (void)
{
  g_autoptr (GfRecipe) first = new_recipe ();
  g_autoptr (GfHistory) history = gf_history_new (first);

  for (int i = 0; i < GF_HISTORY_LENGTH + 5; i++)
    push (history, "a", FALSE);
  g_assert_nonnull (gf_history_get (history, -GF_HISTORY_LENGTH));
  g_assert_null (gf_history_get (history, -GF_HISTORY_LENGTH - 1));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/recipe/slots", test_slots);
  g_test_add_func ("/history/moves", test_moves);
  g_test_add_func ("/history/bound", test_bound);
  return g_test_run ();
}
