/* Saved analyses open on the table that they were made on. The expected log odds ratios are worked
 * out from the counts. */
#include "engine-support.h"
#include "engine/gf-saved-reading.h"
#include "gf-test-import.h"
#include "project/gf-saved.h"
#include "project/gf-snapshot.h"

#include <math.h>

static void
assert_table (const GfTable *table, const char *wanted)
{
  g_autofree char *text = gf_test_spell_table (table);

  g_assert_cmpstr (text, ==, wanted);
}

static void
add_step (GfEngine *engine, const char *step)
{
  gf_engine_add_step (engine, step);
  settle (engine);
}

/* Goodfit 0.1.0 wrote it. It took the second header row for a respondent, 10 mg for the reference
 * and Unchecked for the event. Without rows 1 and 5, and with row 10 corrected, 3 of 5 are
 * unchecked at 5 mg and 1 of 4 at 10 mg. */
static void
test_version_1 (void)
{
  g_autofree char *again = dup_scratch_path ("again.goodfit");
  g_autoptr (Engine) engine = new_engine (
      g_test_get_filename (G_TEST_DIST, "project", "version-1-survey.goodfit", NULL), NULL);
  g_autoptr (GAsyncResult) result = NULL;

  settle (engine);
  gf_assert_near (peek_slope (engine), log (4.5), 1e-7);
  g_assert_true (gf_saved_reading_is_dated (gf_engine_get_table (engine)));

  add_step (engine, "type ID category");
  gf_engine_save_async (engine, again, store_result, &result);
  g_assert_true (gf_engine_write_finish (engine, wait_for (&result), NULL));
  g_assert_true (open_file (engine, again, GF_OPEN_AFRESH, NULL));
  settle (engine);
  gf_assert_near (peek_slope (engine), log (4.5), 1e-7);

  add_step (engine, GF_STEP_READ_AFRESH);
  g_assert_false (gf_saved_reading_is_dated (gf_engine_get_table (engine)));
  g_assert_cmpuint (gf_table_get_n_rows (gf_engine_get_table (engine)), ==, 10);
  g_assert_cmpstr (gf_column_get_level (gf_table_lookup (gf_engine_get_table (engine), "Dose"), 0),
                   ==, "10 mg");

  /* The same respondents are now one row higher. */
  g_assert_true (gf_engine_set_where (engine, NULL, NULL));
  settle (engine);
  gf_assert_near (peek_slope (engine), log (4.5), 1e-7);
  g_assert_cmpuint (gf_row_set_next (gf_engine_get_recipe (engine)->excluded, 0), ==, 3);
}

static void
test_read_alike (void)
{
  for (int version = 1; version <= GF_SAVED_VERSION; version++)
    {
      g_autofree char *name = g_strdup_printf ("version-%d.goodfit", version);
      g_autoptr (Engine) engine =
          new_engine (g_test_get_filename (G_TEST_DIST, "project", name, NULL), NULL);

      g_assert_false (gf_saved_reading_is_dated (gf_engine_get_table (engine)));
      g_assert_cmpuint (gf_table_get_n_rows (gf_engine_get_table (engine)), ==, 50);
      g_assert_nonnull (gf_table_lookup (gf_engine_get_table (engine), "distance"));
    }
}

/* Saves a table that today's reading of the data would not give, as another version might. */
static void
test_other_reader (void)
{
  const char *data = "g,x,day\nb,1,2024-01-05\na,2,2024-01-06\n";
  g_autofree char *path = dup_scratch_path ("other.goodfit");
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, strlen (data));
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("data.csv", bytes);
  g_autoptr (GfRecipe) recipe = gf_recipe_new (source, NULL);
  g_autoptr (GfTable) then =
      gf_test_read_text ("g,V2,day,z\n,,,<1\nb,1,2024-01-05,2\na,2.5,2024-01-06,3\n");
  g_autoptr (Engine) engine = NULL;

  gf_recipe_set_steps (recipe, (const char *const[]){ "set g 2 a", NULL });
  g_assert_true (gf_saved_write (recipe, then, path, NULL, NULL));
  engine = new_engine (path, NULL);
  assert_table (gf_engine_get_table (engine),
                "g:~,a,a V2=~,1,2.5 day@~,2024-01-05,2024-01-06 z?=~,2,3");

  add_step (engine, GF_STEP_READ_AFRESH);
  assert_table (gf_engine_get_table (engine), "g:a,a x=1,2 day@2024-01-05,2024-01-06");

  gf_engine_undo (engine);
  settle (engine);
  g_assert_cmpuint (gf_table_get_n_rows (gf_engine_get_table (engine)), ==, 3);
}

/* The slope is that of R's survreg (), with the bounds as open intervals. */
static void
test_bounds (void)
{
  g_autofree char *data = dup_scratch_path ("lead.csv"), *saved = dup_scratch_path ("lead.goodfit");
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (Engine) engine = NULL;

  g_assert_true (
      g_file_set_contents (data, "a,b\n<0.5,2.1\n1.2,>6\n2.2,3.3\n0.9,1.7\n3.1,4\n", -1, NULL));
  engine = new_engine (data, NULL);
  add_step (engine, "censored a bounds");
  add_step (engine, "censored b bounds");
  add_step (engine, "stack site lead a b");
  gf_engine_add_model (engine, "lognormal: lead ~ site", GF_FAMILY_CHOSEN);
  gf_assert_near ((settle (engine), peek_slope (engine)), 1.00590699, 1e-7);
  gf_engine_save_async (engine, saved, store_result, &result);
  g_assert_true (gf_engine_write_finish (engine, wait_for (&result), NULL));
  g_assert_true (open_file (engine, saved, GF_OPEN_AFRESH, NULL));
  gf_assert_near ((settle (engine), peek_slope (engine)), 1.00590699, 1e-7);
}

static void
test_rows_that_are_gone (void)
{
  const char *text = "name\tdata.csv\nexclude\t2,4-9\n", *data = "x\n1\n2\n3\n";
  g_autoptr (GBytes) lines = g_bytes_new_static (text, strlen (text));
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, strlen (data));
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("data.csv", bytes);
  g_autoptr (GfRecipe) recipe = gf_saved_decode (lines, NULL);
  g_autofree char *rows = NULL;

  gf_recipe_set_source (recipe, source);
  gf_saved_reading_trim_exclusions (recipe, NULL);
  g_assert_cmpstr (rows = gf_row_set_to_text (recipe->excluded), ==, "2");
}

static void
test_case_weight (void)
{
  g_autoptr (GfTable) plain = gf_test_read_text ("n\n3\n5\n");
  g_autoptr (GfColumn) weights =
      gf_column_new_case_weight (gf_table_get_column (plain, 0), GF_CASE_WEIGHT_FREQUENCY);
  g_autoptr (GfTable) weighted = gf_table_new (&weights, 1, 2, NULL);
  g_autoptr (GBytes) snapshot = gf_snapshot_new (weighted, NULL, NULL);
  g_autoptr (GfTable) restored = gf_snapshot_restore (snapshot, plain, NULL, NULL);

  g_assert_nonnull (gf_table_get_case_weight (restored));
}

/* A file's checksums can be forged, so any bytes must give a sound table or a refusal. */
static void
test_damaged_snapshot (void)
{
  g_autoptr (GfTable) table = gf_test_read_text ("g,x\nb,1\na,\n,2.5\n");
  g_autoptr (GBytes) snapshot = gf_snapshot_new (table, NULL, NULL);
  g_autoptr (GfTable) same = gf_snapshot_restore (snapshot, table, NULL, NULL);
  gsize size = g_bytes_get_size (snapshot);

  g_assert_true (same == table);
  for (gsize bit = 0; bit < 8 * size; bit++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (snapshot, NULL), size);
      g_autoptr (GBytes) damaged = NULL;
      g_autoptr (GError) error = NULL;
      g_autoptr (GfTable) restored = NULL;

      data[bit / 8] ^= 1U << bit % 8;
      damaged = g_bytes_new_take (data, size);
      restored = gf_snapshot_restore (damaged, NULL, NULL, &error);
      g_assert_true ((restored == NULL) == (error != NULL));
      if (restored != NULL)
        g_free (gf_test_spell_table (restored));
    }
}

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  g_test_add_func ("/saved-reading/version-1", test_version_1);
  g_test_add_func ("/saved-reading/read-alike", test_read_alike);
  g_test_add_func ("/saved-reading/other-reader", test_other_reader);
  g_test_add_func ("/saved-reading/bounds", test_bounds);
  g_test_add_func ("/saved-reading/rows-that-are-gone", test_rows_that_are_gone);
  g_test_add_func ("/saved-reading/case-weight", test_case_weight);
  g_test_add_func ("/saved-reading/damaged-snapshot", test_damaged_snapshot);
  return g_test_run ();
}
