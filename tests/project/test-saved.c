#include "../engine/scratch.h"
#include "gf-test.h"
#include "project/gf-saved.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

#define AWKWARD "<b>& 50%_a$ =1+1 \"); x(\" \t\r\n\\ %41 é 😀 "

static GfRecipe *
new_recipe (gsize n_bytes)
{
  guchar *data = g_malloc (n_bytes);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, n_bytes);
  g_autoptr (GfSource) source = NULL;
  g_autoptr (GfOptions) import = gf_options_with (NULL, "missing:" AWKWARD, AWKWARD);
  g_autoptr (GfRowSet) excluded = gf_row_set_parse ("6,16-20", NULL);
  GfRecipe *recipe;

  for (gsize i = 0; i < n_bytes; i++)
    data[i] = (guchar) (i * 7);
  source = gf_source_new_for_bytes (AWKWARD, bytes);
  recipe = gf_recipe_new (source, import);
  gf_recipe_set_credit (recipe, AWKWARD);
  gf_recipe_set_steps (recipe, (const char *const[]){ AWKWARD, "rename a b", NULL });
  gf_recipe_set_model (recipe, 2, AWKWARD, GF_FAMILY_SUGGESTED);
  gf_recipe_set_model (recipe, 11, "", GF_FAMILY_TO_CHOOSE);
  gf_recipe_set_where (recipe, AWKWARD);
  gf_recipe_set_excluded (recipe, excluded);
  gf_recipe_set_option (recipe, "report-notes", AWKWARD);
  gf_recipe_set_option (recipe, "scatter-colour", "");
  return recipe;
}

static gboolean
save (const GfRecipe *recipe, const char *path, GError **error)
{
  g_autoptr (GfTable) table = gf_test_read_text ("x,g\n1,a\n2,b\n");

  return gf_saved_write (recipe, table, path, NULL, error);
}

static GfRecipe *
read_path (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GfSource) file = gf_source_new_for_path (path, &error);
  GfRecipe *recipe = file != NULL ? gf_saved_read (file, NULL, &error) : NULL;

  g_assert_no_error (error);
  return recipe;
}

static void
assert_holds (const char *path, const GfRecipe *wanted)
{
  g_autoptr (GfRecipe) recipe = read_path (path);
  g_autoptr (GBytes) data = gf_source_dup_bytes (recipe->source, NULL, NULL);
  g_autoptr (GBytes) wanted_data = gf_source_dup_bytes (wanted->source, NULL, NULL);

  g_assert_true (g_bytes_equal (data, wanted_data));
  g_assert_cmpstr (gf_source_get_name (recipe->source), ==, gf_source_get_name (wanted->source));
  g_assert_cmpstr (recipe->credit, ==, wanted->credit);
  g_assert_cmpstr (recipe->path, ==, wanted->path);
  recipe->serial = wanted->serial;
  g_assert_true (gf_recipe_equal (recipe, wanted));
}

static void
test_round_trip (void)
{
  g_autofree char *path = dup_scratch_path ("<b>& 50%.goodfit");
  g_autofree char *folder = dup_scratch_path (NULL);
  g_autofree char *contents = NULL;
  g_autoptr (GfRecipe) recipe = new_recipe (1000);

  recipe->path = g_canonicalize_filename ("../raw/caf\xe9.csv", folder);
  g_assert_true (save (recipe, path, NULL));
  assert_holds (path, recipe);

  /* The folders above the two files are nobody's business. */
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_nonnull (strstr (contents, "\npath\t../raw/caf%E9.csv\n"));
}

static void
assert_refused (const char *contents, gsize size, const char *words)
{
  g_autoptr (GBytes) bytes = g_bytes_new (contents, size);
  g_autoptr (GfSource) file = gf_source_new_for_bytes ("study.goodfit", bytes);
  g_autoptr (GError) error = NULL;

  g_assert_true (gf_saved_recognise (file));
  g_assert_null (gf_saved_read (file, NULL, &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_READ);
  g_assert_nonnull (strstr (error->message, "“study.goodfit”"));
  g_assert_nonnull (strstr (error->message, words));
}

static void
test_damage (void)
{
  g_autofree char *path = dup_scratch_path ("whole.goodfit");
  g_autoptr (GfRecipe) recipe = new_recipe (100);
  g_autofree char *contents = NULL;
  gsize size;

  g_assert_true (save (recipe, path, NULL));
  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));

  for (gsize i = 0; i < size; i++)
    {
      assert_refused (contents, i, "damaged");
      contents[i] ^= 0x10;
      assert_refused (contents, size, "damaged");
      contents[i] ^= 0x10;
    }
  assert_refused (contents, size + 1, "changed");
  assert_refused (contents, size - 1, "end is missing");
}

static void
test_newer (void)
{
  const char *future = "Goodfit analysis\nversion 3\nanything at all";

  assert_refused (future, strlen (future), "newer Goodfit");
}

/* The file of each version is kept for good, and is never written again. */
static void
test_version_1 (void)
{
  g_autoptr (GfRecipe) recipe =
      read_path (g_test_get_filename (G_TEST_DIST, "project", "version-1.goodfit", NULL));
  g_autofree char *excluded = gf_row_set_to_text (recipe->excluded);

  g_assert_cmpstr (gf_source_get_name (recipe->source), ==, "cars.csv");
  g_assert_cmpstr (gf_options_lookup (recipe->import, "missing:dist"), ==, "120");
  g_assert_cmpstr (recipe->steps[0], ==, "rename dist distance");
  g_assert_cmpuint (recipe->n_models, ==, 2);
  g_assert_cmpstr (gf_recipe_get_model (recipe, 1)->text, ==, "distance ~ poly(speed, 2)");
  g_assert_cmpstr (recipe->where, ==, "speed > 4");
  g_assert_cmpstr (excluded, ==, "23,35");
  g_assert_cmpstr (gf_options_lookup (recipe->options, "level"), ==, "0.9");
}

static guint
count_files (void)
{
  g_autofree char *path = dup_scratch_path (NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  guint count = 0;

  while (g_dir_read_name (folder) != NULL)
    count++;
  return count;
}

/* Writes stop at this many bytes, as they do on a full disk. */
static rlim_t
limit_file_size (rlim_t size)
{
  struct rlimit limit;
  rlim_t old;

  g_assert_cmpint (getrlimit (RLIMIT_FSIZE, &limit), ==, 0);
  old = limit.rlim_cur;
  limit.rlim_cur = size;
  g_assert_cmpint (setrlimit (RLIMIT_FSIZE, &limit), ==, 0);
  return old;
}

static void
test_full_disk (void)
{
  g_autofree char *path = dup_scratch_path ("study.goodfit");
  g_autoptr (GfRecipe) old = new_recipe (100);
  g_autoptr (GfRecipe) large = new_recipe (1 << 20);
  g_autoptr (GError) error = NULL;
  gboolean written;
  rlim_t usual;

  g_assert_true (save (old, path, NULL));

  signal (SIGXFSZ, SIG_IGN);
  usual = limit_file_size (1 << 16);
  written = save (large, path, &error);
  limit_file_size (usual);

  g_assert_false (written);
  g_assert_error (error, GF_ERROR, GF_ERROR_WRITE);
  g_assert_nonnull (strstr (error->message, "study.goodfit"));
  assert_holds (path, old);
  g_assert_cmpuint (count_files (), ==, 1);
}

static void
die (int signal_number)
{
  raise (SIGKILL);
}

/* The other process is killed at the moment when it has written a part of the file. */
static void
test_kill (void)
{
  g_autofree char *path = dup_scratch_path ("study.goodfit");
  g_autoptr (GfRecipe) old = new_recipe (100);

  if (g_test_subprocess ())
    {
      g_autoptr (GfRecipe) large = new_recipe (1 << 20);

      signal (SIGXFSZ, die);
      limit_file_size (1 << 16);
      save (large, path, NULL);
      return;
    }

  g_assert_true (save (old, path, NULL));
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("");
  assert_holds (path, old);
  g_assert_cmpuint (count_files (), ==, 1);
}

static void
test_no_folder (void)
{
  g_autofree char *path = dup_scratch_path ("absent/study.goodfit");
  g_autoptr (GfRecipe) recipe = new_recipe (10);
  g_autoptr (GError) error = NULL;

  g_assert_false (save (recipe, path, &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_WRITE);
}

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  g_test_add_func ("/saved/round-trip", test_round_trip);
  g_test_add_func ("/saved/damage", test_damage);
  g_test_add_func ("/saved/newer", test_newer);
  g_test_add_func ("/saved/version-1", test_version_1);
  g_test_add_func ("/saved/full-disk", test_full_disk);
  g_test_add_func ("/saved/kill", test_kill);
  g_test_add_func ("/saved/no-folder", test_no_folder);
  return g_test_run ();
}
