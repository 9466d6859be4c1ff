#include "export/gf-writer.h"
#include "gf-test.h"

#include <json-glib/json-glib.h>
#include <math.h>

static JsonNode *
parse (const GfNode *document)
{
  g_autofree char *text = gf_writer_to_text (&gf_writer_json, document, NULL);
  g_autoptr (GError) error = NULL;
  JsonNode *root = json_from_string (text, &error);

  g_assert_no_error (error);
  return root;
}

/* @wanted has apostrophes for its quotes. */
static void
check (const GfNode *document, const char *wanted)
{
  g_autoptr (JsonNode) root = parse (document);
  g_autofree char *compact = json_to_string (root, FALSE);

  g_assert_cmpstr (g_strdelimit (compact, "\"", '\''), ==, wanted);
}

static void
test_paths_merge (void)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, "Not in JSON");
  GfNode *model = gf_node_add_section (root, "models/1", NULL);
  GfNode *fields = gf_node_add_fields (model, "measures", NULL);

  gf_node_add_field (fields, "n", "Rows", gf_cell_count (3));
  gf_node_add_field (fields, NULL, "For people", gf_cell_count (4));
  gf_node_add_field (fields, "left_out", NULL, gf_cell_none ());
  gf_node_add_field (gf_node_add_tiles (model, "measures"), "r2", NULL, gf_cell_number (NAN));
  gf_node_add_field (model, "/models/0/method", NULL, gf_cell_named ("none", "No test"));
  gf_node_add_field (model, "ok", NULL, gf_cell_boolean (TRUE));
  gf_node_add_field (model, "pair", NULL, gf_cell_numbers ((const double[]){ 0, 1 }, 2));
  gf_node_add_field (model, "levels", NULL, gf_cell_texts (NULL, 0));
  check (root, "{'models':[{'method':'none'},"
               "{'measures':{'n':3,'r2':null},'ok':true,'pair':[0,1],'levels':[]}]}");
}

static void
test_tables (void)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, NULL);
  GfNode *list = gf_node_add_table (root, "list", NULL);
  GfNode *keyed = gf_node_add_table (root, "tests", NULL);
  GfNode *across = gf_node_add_table (root, NULL, NULL);

  gf_node_add_column (list, "lrt/df", "df");
  gf_node_add_column (list, "new_*", "Interval");
  gf_node_add_row (list, NULL, gf_cell_count (1), gf_cell_interval (2, INFINITY));
  gf_node_add_group (list, "Group");
  gf_node_hide (gf_node_add_row (list, NULL, gf_cell_none (), gf_cell_undefined ("Why.")));

  gf_node_add_column (keyed, "df", "df");
  gf_node_add_row (keyed, "pearson", gf_cell_count (5));
  gf_node_add_column (across, "/models/0/measures", "A");
  gf_node_add_row (across, "aic", gf_cell_fixed (7, 2));
  gf_node_add_table (root, "empty", NULL);
  check (root, "{'list':[{'lrt':{'df':1},'new_lower':2,'new_upper':null},"
               "{'new_lower':null,'new_upper':null}],'tests':{'pearson':{'df':5}},"
               "'models':[{'measures':{'aic':7}}],'empty':[]}");
}

static void
test_findings (void)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, NULL);
  g_autoptr (GPtrArray) first = gf_findings_new ();
  g_autoptr (GPtrArray) second = gf_findings_new ();
  GfFinding *problem = gf_finding_new ("curvature", GF_SEVERITY_PROBLEM, "Bent.");

  gf_finding_add_column (problem, "x");
  gf_finding_add_row (problem, 0);
  gf_finding_set_fix (problem, "y ~ poly(x, 2)", "Bend");
  g_ptr_array_add (first, gf_finding_new ("aliased", GF_SEVERITY_NOTE, "Dropped."));
  g_ptr_array_add (second, problem);
  gf_node_add_findings (root, "findings", first, GF_ACTION_ADD_MODEL);
  gf_node_add_findings (root, "findings", second, GF_ACTION_ADD_MODEL);
  gf_node_add_findings (root, "data_findings", NULL, GF_ACTION_ADD_STEP);
  check (root, "{'findings':[{'code':'curvature','severity':'problem','text':'Bent.',"
               "'columns':['x'],'rows':[1],'fix':'y ~ poly(x, 2)'},{'code':'aliased',"
               "'severity':'note','text':'Dropped.','columns':[],'rows':[]}],'data_findings':[]}");
}

static void
test_round_trip (void)
{
  static const char text[] = "\"\\\n\t\001 é 中";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GfNode) root = gf_node_new (NULL, NULL);
  g_autoptr (JsonNode) parsed = NULL;
  double values[400];
  JsonArray *read;

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = (i % 2 == 0 ? 1 : g_rand_double_range (random, -1, 1))
                * pow (10, g_rand_int_range (random, -300, 300));
  gf_node_add_field (root, "values", NULL, gf_cell_numbers (values, G_N_ELEMENTS (values)));
  gf_node_add_field (root, "text", NULL, gf_cell_text (text));

  parsed = parse (root);
  read = json_object_get_array_member (json_node_get_object (parsed), "values");
  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    g_assert_cmpfloat (json_array_get_double_element (read, i), ==, values[i]);
  g_assert_cmpstr (json_object_get_string_member (json_node_get_object (parsed), "text"), ==, text);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/json/paths-merge", test_paths_merge);
  g_test_add_func ("/json/tables", test_tables);
  g_test_add_func ("/json/findings", test_findings);
  g_test_add_func ("/json/round-trip", test_round_trip);
  return g_test_run ();
}
