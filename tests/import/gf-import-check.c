#include "gf-import-check.h"

GfTable *
gf_import_check_read (GBytes *bytes, const char *choices, GError **error)
{
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("file", bytes);
  g_auto (GStrv) steps = g_strsplit (choices != NULL ? choices : "", "\n", -1);
  g_autoptr (GfOptions) options = NULL;

  for (GStrv step = steps; *step != NULL; step++)
    {
      g_autoptr (GfOptions) old = options;

      if ((options = gf_import_add_choice (old, *step, error)) == NULL)
        return NULL;
    }
  return gf_import_read (source, options, NULL, NULL, error);
}

void
gf_import_check (GBytes *bytes, const GfImportCase *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GfTable) table = gf_import_check_read (bytes, expected->choices, &error);
  g_autoptr (GString) codes = g_string_new (NULL);
  g_autofree char *spelt = NULL;

  if (expected->table[0] == '!')
    {
      g_assert_null (table);
      if (strstr (error->message, expected->table + 1) == NULL)
        g_assert_cmpstr (error->message, ==, expected->table + 1);
      return;
    }

  g_assert_no_error (error);
  spelt = gf_test_spell_table (table);
  g_assert_cmpstr (spelt, ==, expected->table);
  for (guint i = 0; i < gf_table_get_findings (table)->len; i++)
    g_string_append_printf (codes, "%s%s", i > 0 ? " " : "",
                            ((GfFinding *) gf_table_get_findings (table)->pdata[i])->code);
  g_assert_cmpstr (codes->str, ==, expected->findings != NULL ? expected->findings : "");
}

static void
run_case (gconstpointer data)
{
  const GfImportCase *expected = data;
  g_autoptr (GBytes) bytes = g_bytes_new (expected->text, strlen (expected->text));

  gf_import_check (bytes, expected);
}

void
gf_import_check_add (const char *path, const GfImportCase *cases, GTestDataFunc run)
{
  for (; cases->name != NULL; cases++)
    {
      g_autofree char *name = g_strconcat (path, "/", cases->name, NULL);

      g_test_add_data_func (name, cases, run != NULL ? run : run_case);
    }
}
