/* Any model text is refused with a reason, or reads back from its canonical text unchanged. */
#include "fuzz-sample-table.h"
#include "model/spec/gf-sample.h"
#include "model/spec/gf-spec-edit.h"

static void
check_round_trip (const GfSpec *spec, const GfTable *table)
{
  g_autoptr (GfSpec) tidy = gf_spec_copy (spec);
  g_autoptr (GfSpec) again = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  g_autofree char *text_again = NULL;

  /* Any edit settles the order of the variables within interactions. */
  gf_spec_rename_column (tidy, "x", "x");
  text = gf_spec_to_text (tidy);
  again = gf_spec_parse_draft (text, table, &error);
  text_again = again != NULL ? gf_spec_to_text (again) : NULL;

  /* The I () that canonical text puts round arithmetic is one more level of nesting. */
  if (!g_error_matches (error, GF_ERROR, GF_ERROR_LIMIT))
    g_assert_cmpstr (text, ==, text_again);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  GfTable *table = get_sample_table ();
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfSpec) spec = gf_spec_parse_draft (text, table, &error);
  g_autoptr (GfSample) sample = NULL;

  g_assert_true ((spec == NULL) == (error != NULL));
  if (spec == NULL)
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return 0;
    }
  check_round_trip (spec, table);
  check_round_trip (spec, NULL);
  if (gf_spec_check (spec, NULL))
    sample = gf_sample_new (table, &spec, 1, NULL, NULL, NULL, NULL);
  g_assert_true (sample == NULL || gf_sample_get_n_rows (sample) > 0);
  return 0;
}
