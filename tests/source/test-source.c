/* Rules about the source tree itself. */
#include "gf-test.h"

/* Each layer, then every layer that it may include. */
static const char *const layers[][2] = {
  { "base", "" },
  { "table", "base" },
  { "import", "base table" },
  { "model", "base table" },
  { "assess", "base table model" },
  { "plot", "base" },
  { "doc", "base plot" },
  { "export", "base plot doc" },
  { "view", "base table model assess plot doc" },
  { "project", "base table model assess plot doc view" },
  { "engine", "base table import model assess plot doc export view project" },
  { "cli", "base table import model assess plot doc export view project engine" },
};

typedef void (*Check) (const char *path, const char *text, gconstpointer data);

/* Checks each source file under @folder, a path from the top of the tree; returns how many. */
static guint
walk (const char *folder, Check check, gconstpointer data)
{
  g_autoptr (GDir) dir =
      g_dir_open (g_test_get_filename (G_TEST_DIST, "..", folder, NULL), 0, NULL);
  const char *name;
  guint count = 0;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *text = NULL;

      if (g_regex_match_simple ("\\.(c|h|ui)$", name, 0, 0))
        {
          g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "..", path, NULL),
                                              &text, NULL, NULL));
          check (path, text, data);
          count++;
        }
      else
        count += walk (path, check, data);
    }
  return count;
}

static void
check_includes (const char *path, const char *text, gconstpointer data)
{
  const char *const *layer = data;
  g_auto (GStrv) allowed = g_strsplit (layer[1], " ", -1);
  g_autoptr (GRegex) include =
      g_regex_new ("#include (?|\"(\\w+)/|<(gtk|gdk|adwaita))", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (include, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *used = g_match_info_fetch (match, 1);

      if (!g_str_equal (used, layer[0]) && !g_strv_contains ((const char *const *) allowed, used))
        g_test_fail_printf ("%s may not include %s", path, used);
    }
}

static void
test_layers (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (layers); i++)
    {
      g_autofree char *folder = g_build_filename ("app", layers[i][0], NULL);

      g_assert_cmpuint (walk (folder, check_includes, layers[i]), >, 0);
    }
}

static void
check_listed (const char *path, const char *text, gconstpointer listed)
{
  if (g_regex_match_simple ("\\b(N?C?_|ngettext) \\(|translatable=", text, 0, 0)
      && !g_str_has_suffix (path, ".h") && !g_strv_contains (listed, path))
    g_test_fail_printf ("%s is missing from po/POTFILES", path);
}

static void
test_potfiles (void)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) listed = NULL;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "..", "po", "POTFILES", NULL), &text, NULL, NULL));
  listed = g_strsplit (g_strchomp (text), "\n", -1);
  for (char **path = listed; *path != NULL; path++)
    g_assert_true (
        g_file_test (g_test_get_filename (G_TEST_DIST, "..", *path, NULL), G_FILE_TEST_EXISTS));
  g_assert_cmpuint (walk ("app", check_listed, listed), >, 0);
  g_assert_cmpuint (walk ("ui", check_listed, listed), >, 0);
}

/* Outside the engine, a task may only prepare what its own widget shows. */
static void
check_tasks (const char *path, const char *text, gconstpointer unused)
{
  static const char *const allowed[] = { "app/engine/gf-jobs.c",
                                         "app/base/gf-parallel.c",
                                         "ui/document/gf-report-print.c",
                                         "ui/grid/gf-grid-work.c",
                                         "ui/import/gf-import-dialog.c",
                                         "ui/plot/gf-painter.c",
                                         NULL };

  if (g_regex_match_simple ("g_(task_run_in_thread|thread_new|thread_pool_new) \\(\\w", text, 0, 0)
      && !g_strv_contains (allowed, path))
    g_test_fail_printf ("%s starts a thread, and should use gf_engine_run_async ()", path);
}

static void
test_tasks (void)
{
  g_assert_cmpuint (walk ("app", check_tasks, NULL) * walk ("ui", check_tasks, NULL), >, 0);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/source/layers", test_layers);
  g_test_add_func ("/source/potfiles", test_potfiles);
  g_test_add_func ("/source/tasks", test_tasks);
  return g_test_run ();
}
