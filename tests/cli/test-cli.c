/* Runs the real program. Expected numbers are R's, from lm, glm and anova. */
#include "../engine/scratch.h"
#include "gf-test.h"

#include <json-glib/json-glib.h>

#define DATA(name) g_test_get_filename (G_TEST_DIST, "data", (name), NULL)
#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define SMALL "binomial: low ~ age + lwt"
#define LARGE "binomial: low ~ age + lwt + race + smoke + ht + ui"

/* Runs in the scratch folder and in the C locale, where UTF-8 must still pass through. Returns what
 * was printed: on standard output for a result, and else on standard error. */
static char *
run (int status, const char *const *arguments)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "LC_ALL", "C", TRUE);
  g_auto (GStrv) argv = NULL;
  g_autofree char *folder = dup_scratch_path (NULL);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  int wait_status;

  g_strv_builder_add (builder, g_getenv ("GOODFIT_CLI"));
  g_strv_builder_addv (builder, (const char **) arguments);
  argv = g_strv_builder_end (builder);
  g_assert_true (g_spawn_sync (folder, argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &out, &err,
                               &wait_status, NULL));

  if (!WIFEXITED (wait_status) || WEXITSTATUS (wait_status) != status)
    g_error ("Wait status %d, not an exit with %d: %s", wait_status, status, err);
  g_assert_cmpstr (status == 0 ? err : out, ==, "");
  return status == 0 ? g_steal_pointer (&out) : g_steal_pointer (&err);
}

static void
assert_says (int status, const char *words, const char *const *arguments)
{
  g_autofree char *text = run (status, arguments);

  if (strstr (text, words) == NULL)
    g_error ("“%s” is not in: %s", words, text);
}

static JsonNode *
run_json (const char *const *arguments)
{
  g_autofree char *text = run (0, arguments);
  g_autoptr (GError) error = NULL;
  JsonNode *root = json_from_string (text, &error);

  g_assert_no_error (error);
  return root;
}

#define RUN_JSON(...) run_json (ARGUMENTS (__VA_ARGS__, "--format", "json"))

static JsonNode *
find (JsonNode *node, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", -1);

  for (char **step = steps; *step != NULL && node != NULL; step++)
    node = JSON_NODE_HOLDS_ARRAY (node)
               ? json_array_get_element (json_node_get_array (node), (guint) (**step - '0'))
               : json_object_get_member (json_node_get_object (node), *step);
  return node;
}

#define assert_value(root, path, wanted, tolerance)                                                \
  gf_assert_near (json_node_get_double (find ((root), (path))), (wanted), (tolerance))

#define write_file(name, contents) g_free (write_scratch ((name), (contents)))

static void
assert_file_begins (const char *name, const char *start)
{
  g_autofree char *path = dup_scratch_path (name);
  g_autofree char *contents = NULL;

  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_true (g_str_has_prefix (contents, start));
}

static void
test_compare (void)
{
  g_autoptr (JsonNode) root = RUN_JSON ("fit", DATA ("birthwt.csv"), SMALL, LARGE);

  assert_value (root, "rows/used", 189, 0);
  assert_value (root, "models/0/measures/aic", 233.12, 3e-5);
  assert_value (root, "models/1/measures/aic", 219.95, 3e-5);
  assert_value (root, "comparisons/0/lrt/statistic", 23.175, 3e-5);
  g_assert_null (find (root, "columns"));
  g_assert_null (find (root, "models/0/cross_validation"));
  assert_says (0, "219.95", ARGUMENTS ("fit", DATA ("birthwt.csv"), SMALL, LARGE));
}

static void
test_only (void)
{
  g_autoptr (JsonNode) root = RUN_JSON ("fit", DATA ("airquality.csv"), "Ozone ~ Wind",
                                        "Ozone ~ Solar.R", "--only", "coefficients");

  assert_value (root, "rows/read", 153, 0);
  assert_value (root, "models/0/n", 111, 0);
  g_assert_nonnull (find (root, "models/1/coefficients"));
  g_assert_null (find (root, "models/0/measures"));
  g_assert_null (find (root, "models/0/tests"));
  g_assert_null (find (root, "models/0/findings"));
  g_assert_null (find (root, "comparisons"));
}

static void
test_describe (void)
{
  g_autoptr (JsonNode) root = RUN_JSON ("describe", DATA ("cars.csv"));

  assert_value (root, "columns/1/mean", 42.98, 1e-12);
  g_assert_null (find (root, "models"));
}

static void
test_rows (void)
{
  g_autoptr (JsonNode) root =
      RUN_JSON ("fit", DATA ("cars.csv"), "dist ~ speed", "--exclude", "23", "--exclude", "35",
                "--where", "speed > 4", "--where", "dist != 120", "--level", "0.9");

  assert_value (root, "rows/used", 45, 0);
  assert_value (root, "models/0/coefficients/1/lower", 3.13283416463, 1e-9);
}

static void
test_version_1 (void)
{
  g_autoptr (JsonNode) root =
      RUN_JSON ("fit", g_test_get_filename (G_TEST_DIST, "project", "version-1.goodfit", NULL));

  assert_value (root, "rows/used", 45, 0);
  assert_value (root, "models/0/coefficients/1/estimate", 3.76154914901, 1e-9);
  assert_value (root, "models/0/coefficients/1/lower", 3.13283416463, 1e-9);
}

static void
test_save (void)
{
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;

  write_file ("data.csv",
              "größe;<b>&;=1+1\n1,5;2;a\n2,5;-9;b\n3;5;a\n4;4;b\n5;7;a\n6;9;b\n7;8;a\n");
  first = run (0, ARGUMENTS ("fit", "data.csv", "`<b>&` ~ größe + `\"); x(\"`", "--missing", "-9",
                             "--step", "rename =1+1 '\"); x(\"'", "--folds", "3", "--seed", "5",
                             "--save", "study.goodfit", "--format", "json", "--threads", "1"));
  write_file ("data.csv", "");
  second = run (0, ARGUMENTS ("fit", "study.goodfit", "--format", "json", "--threads", "3"));

  g_assert_nonnull (strstr (first, "cross_validation"));
  g_assert_nonnull (strstr (first, "größe"));
  g_assert_cmpstr (first, ==, second);
}

static void
test_files (void)
{
  g_free (
      run (0, ARGUMENTS ("fit", DATA ("cars.csv"), "dist ~ speed", "--observations", "rows.csv",
                         "--plot", "fit=fit.png", "--plot", "residuals=residuals.svg", "--plot",
                         "scatter=scatter.pdf", "--report", "report.html", "--script", "check.R")));
  assert_file_begins ("rows.csv", "row,observed,fitted,residual,");
  assert_file_begins ("fit.png", "\x89PNG");
  assert_file_begins ("residuals.svg", "<?xml");
  assert_file_begins ("scatter.pdf", "%PDF");
  assert_file_begins ("report.html", "<!");
  assert_file_begins ("check.R", "#");
}

/* The model knows only the computed column and the merged levels. */
static void
test_predict_follows_steps (void)
{
  g_autoptr (JsonNode) root = NULL;

  write_file ("data.csv", "x,g,y\n1,a,1.5\n1,a,0.5\n2,a,4\n1,b,11\n2,c,14\n3,c,19\n");
  write_file ("new.csv", "x,g\n2.5,c\n");
  root = RUN_JSON ("fit", "data.csv", "y ~ square + g", "--step", "compute square x^2", "--step",
                   "merge g b c", "--predict", "new.csv");
  assert_value (root, "models/0/predictions/0/fitted", 16.25, 1e-12);
}

static void
test_inputs_are_safe (void)
{
  const char *contents = "x,y\n1,2\n2,3\n3,5\n4,4\n";

  write_file ("data.csv", contents);
  write_file ("new.csv", "x\n5\n");
  assert_says (1, "never overwrites",
               ARGUMENTS ("fit", "data.csv", "y ~ x", "--observations", "./data.csv"));
  assert_says (1, "never overwrites", ARGUMENTS ("describe", "data.csv", "--save", "data.csv"));
  assert_says (
      1, "being read",
      ARGUMENTS ("fit", "data.csv", "y ~ x", "--predict", "new.csv", "--script", "new.csv"));
  assert_file_begins ("data.csv", contents);
  assert_file_begins ("new.csv", "x\n5\n");
}

static void
test_refusals (void)
{
  const char *cars = DATA ("cars.csv");

  assert_says (1, "absent.csv", ARGUMENTS ("fit", "absent.csv", "y ~ x"));
  assert_says (1, "Model B: ", ARGUMENTS ("fit", cars, "dist ~ speed", "dist ~ sped"));
  assert_says (1, "Row 51", ARGUMENTS ("fit", cars, "dist ~ speed", "--exclude", "51"));
  assert_says (1, "“age”", ARGUMENTS ("fit", cars, "dist ~ speed", "--where", "age > 1"));
  assert_says (1, "“roc”", ARGUMENTS ("fit", cars, "dist ~ speed", "--plot", "roc=roc.png"));
  assert_says (1, "absent/a.R", ARGUMENTS ("fit", cars, "dist ~ speed", "--script", "absent/a.R"));
}

static void
test_usage (void)
{
  const char *cars = DATA ("cars.csv");

  assert_says (0, "Goodfit ", ARGUMENTS ("--version"));
  assert_says (2, "command", ARGUMENTS (cars));
  assert_says (2, "Give a model", ARGUMENTS ("fit", cars));
  assert_says (2, "no model", ARGUMENTS ("describe", cars, "dist ~ speed"));
  assert_says (2, "--colour", ARGUMENTS ("describe", cars, "--colour"));
  assert_says (2, "“level”", ARGUMENTS ("fit", cars, "dist ~ speed", "--level", "95"));
  assert_says (2, "measures", ARGUMENTS ("fit", cars, "dist ~ speed", "--only", "measure"));
  assert_says (2, "residuals", ARGUMENTS ("fit", cars, "dist ~ speed", "--plot", "pie=a.png"));
  assert_says (2, "a.gif", ARGUMENTS ("fit", cars, "dist ~ speed", "--plot", "fit=a.gif"));
  assert_says (2, "UTF-8", ARGUMENTS ("fit", cars, "dist ~ h\xf6he"));
}

static void
test_flags_are_documented (void)
{
  g_autofree char *help = run (0, ARGUMENTS ("--help-all"));
  g_autofree char *page = NULL;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "..", "docs", "command-line.md", NULL), &page, NULL, NULL));

  for (const char *line = help; (line = strstr (line, "\n  --")) != NULL; line++)
    {
      g_autofree char *flag = g_strndup (line + 3, strcspn (line + 3, "= "));

      if (!g_str_has_prefix (flag, "--help-") && strstr (page, flag) == NULL)
        g_error ("%s is missing from docs/command-line.md", flag);
    }
}

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  g_test_add_func ("/cli/compare", test_compare);
  g_test_add_func ("/cli/only", test_only);
  g_test_add_func ("/cli/describe", test_describe);
  g_test_add_func ("/cli/rows", test_rows);
  g_test_add_func ("/cli/version-1", test_version_1);
  g_test_add_func ("/cli/save", test_save);
  g_test_add_func ("/cli/files", test_files);
  g_test_add_func ("/cli/predict-follows-steps", test_predict_follows_steps);
  g_test_add_func ("/cli/inputs-are-safe", test_inputs_are_safe);
  g_test_add_func ("/cli/refusals", test_refusals);
  g_test_add_func ("/cli/usage", test_usage);
  g_test_add_func ("/cli/flags-are-documented", test_flags_are_documented);
  return g_test_run ();
}
