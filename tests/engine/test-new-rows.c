/* New rows mean what they would have meant in the data. Expected cells follow from the text. */
#include "engine/gf-revision.h"
#include "gf-test-import.h"
#include "gf-test.h"
#include "model/fit/gf-predict.h"
#include "scratch.h"

#define GERMAN "day;price;y\n13/01/2024;1.000;1,5\n02/02/2024;1.137;2,5\n03/03/2024;2.274;4\n"
#define TRIAL "x,g,site\n1,Low,01\n2,High,02\n3,Mid,10\n4,Low,02\n"

typedef struct
{
  const char *name, *data;
  const char *steps[5];
  const char *rows, *wanted;
} Case;

static const Case cases[] = {
  { "thousands", GERMAN, { NULL }, "price\n1.500\n1.250\n", "price=1500,1250" },
  { "one-column-of-commas", GERMAN, { NULL }, "y\n1,5\n2,25\n", "y=1.5,2.25" },
  { "other-decimal-mark", GERMAN, { NULL }, "y,price\n4.5,1.500\n", "y=4.5 price=1.5" },
  { "dates", GERMAN, { NULL }, "day\n03/04/2024\n", "day@2024-04-03" },
  { "other-date-order",
    GERMAN,
    { NULL },
    "day\n03/04/2024\n12/25/2024\n",
    "day@2024-03-04,2024-12-25" },
  { "spellings",
    TRIAL,
    { NULL },
    "g,site\nLOW,1\nhigh,10\nnew,3\n",
    "g:Low,High,new site:01,10,3" },
  { "one-word", TRIAL, { NULL }, "g\nLow\n", "g:Low" },
  { "genotypes", "g,y\nAA,1\nBb,2\n", { NULL }, "g,y\naa,1\n", "g:aa y=1" },
  { "choices",
    TRIAL,
    { "missing x -99", "type site number" },
    "x,site\n-99,02\n4,10\n",
    "x=~,4 site=2,10" },
  { "numbers-as-labels", TRIAL, { "type x category" }, "x\n4.0\n", "x:4" },
  { "limits",
    "x,y\n1.5,1\n<0.5,2\n2.5,3\n3.5,4\n",
    { "censored x half" },
    "x,y\n<0.5,1\n",
    "x=0.25 y=1" },
  { "absent-levels",
    TRIAL,
    { "merge g High Mid", "compute low 'g == \"Low\"'" },
    "g\nmid\n",
    "g:High low=0" },
  { "new-names",
    TRIAL,
    { "missing x -99", "rename-level g Low few", "rename x dose", "rename g arm" },
    "dose,arm\n-99,Low\n2,few\n",
    "dose=~,2 arm:few,few" },
  { "quantiles", TRIAL, { "cut half x quantiles 2" }, "x\n3\n9\n", "x=3,9 half:>2.5,>2.5" },
  { "corrections", TRIAL, { "set x 1 7", "number-rows id" }, "x\n1\n", "x=1" },
  { "undecided",
    TRIAL,
    { "compute twice '2 * x'" },
    "x,g\n<1,Low\n2,Low\n",
    "x?=~,2 g:Low,Low twice?=~,~" },
  { "stacked",
    "a,b\n1,2\n3,4\n",
    { "stack g y a b", "rename-level g a first" },
    "g\na\nb\n",
    "g:first,b" },
  { "times", "t,y\n0:30:00,1\n5:00:00,2\n", { NULL }, "t,y\n0:15:00,1\n", "t=0.25 y=1" },
  { "laps", "t,y\n25:30,1\n41:00,2\n", { NULL }, "t,y\n1:30,1\n", "t=1.5 y=1" },
  { "units",
    "w,y\n50.5 kg,1\n60 kg,2\n72 kg,3\n",
    { NULL },
    "w,y\n110 lb,1\n120 lb,2\n130 lb,3\n",
    "w?=110,120,130 y=1,2,3" },
};

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autoptr (GBytes) bytes = g_bytes_new_static (self->data, strlen (self->data));
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("data.csv", bytes);
  g_autoptr (GfRecipe) plain = gf_recipe_new (source, NULL);
  g_autoptr (GfCache) cache = gf_cache_new ();
  g_autofree char *path = write_scratch ("new.csv", self->rows);
  GfRevision revision = { GF_REVISION_ADD_STEPS, (GStrv) self->steps };
  g_autoptr (GError) error = NULL;
  g_autoptr (GfRecipe) recipe = gf_revise (cache, plain, &revision, NULL, NULL, &error);
  g_autoptr (GfRun) run = gf_run_new (cache, recipe, NULL);
  g_autoptr (GfTable) rows = NULL;
  g_autofree char *text = NULL;

  g_assert_no_error (error);
  rows = gf_run_read_new_rows (run, path, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (text = gf_test_spell_table (rows), ==, self->wanted);
}

/* Its numbers are there, but in pounds. */
static void
test_no_prediction (void)
{
  g_autoptr (GfTable) data = gf_test_read_text ("w,y\n50,1\n60,3\n72,4\n");
  g_autoptr (GfFit) fit = gf_test_fit (data, "y ~ w");
  g_autoptr (GfColumn) w = gf_column_new_undecided (gf_table_lookup (data, "w"), "In pounds.");
  g_autoptr (GfTable) rows = gf_table_new (&w, 1, 3, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (gf_fit_predict (fit, rows, NULL, NULL, &error));
  g_assert_cmpstr (error->message, ==, "In pounds.");
}

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  g_test_set_nonfatal_assertions ();
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/new-rows/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/new-rows/no-prediction", test_no_prediction);
  return g_test_run ();
}
