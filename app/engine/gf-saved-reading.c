#include "engine/gf-saved-reading.h"

#include "project/gf-snapshot.h"

#include <glib/gi18n.h>

#define FINDING_CODE "saved-reading"

static gboolean
is_same_column (const GfColumn *a, const GfColumn *b)
{
  gboolean same = g_str_equal (gf_column_get_name (a), gf_column_get_name (b))
                  && gf_column_get_type (a) == gf_column_get_type (b)
                  && gf_column_get_case_weight (a) == gf_column_get_case_weight (b)
                  && gf_column_get_n_levels (a) == gf_column_get_n_levels (b);

  for (guint code = 0; same && code < gf_column_get_n_levels (a); code++)
    same = g_str_equal (gf_column_get_level (a, code), gf_column_get_level (b, code));
  for (gsize row = 0; same && row < gf_column_get_n_rows (a); row++)
    same = gf_column_has_same_cell (a, b, row);
  return same;
}

static gboolean
is_read_alike_today (const GfRecipe *recipe, const GfTable *table, GfProgress *progress)
{
  g_autoptr (GfOptions) options = gf_options_with (recipe->import, GF_IMPORT_RULES, NULL);
  g_autoptr (GfTable) today = gf_import_read (recipe->source, options, NULL, progress, NULL);
  gboolean same = today != NULL && gf_table_get_n_rows (today) == gf_table_get_n_rows (table)
                  && gf_table_get_n_columns (today) == gf_table_get_n_columns (table);

  for (guint i = 0; same && i < gf_table_get_n_columns (table); i++)
    same = is_same_column (gf_table_get_column (table, i), gf_table_get_column (today, i));
  return same;
}

static GfTable *
mark_as_dated (const GfTable *table)
{
  guint n_columns = gf_table_get_n_columns (table);
  g_autofree GfColumn **columns = g_new (GfColumn *, n_columns);
  g_autoptr (GPtrArray) findings = gf_findings_new ();
  GfFinding *finding = gf_finding_new (
      FINDING_CODE, GF_SEVERITY_NOTE,
      _ ("The data are as they were read when this analysis was saved. This version of Goodfit "
         "would read their file differently."));

  gf_finding_set_fix (finding, GF_STEP_READ_AFRESH, _ ("Read It Afresh"));
  g_ptr_array_add (findings, finding);
  gf_findings_extend (findings, gf_table_get_findings (table));
  gf_findings_sort (findings);

  for (guint i = 0; i < n_columns; i++)
    columns[i] = gf_table_get_column (table, i);
  return gf_table_new_edited (table, columns, n_columns, findings);
}

GfTable *
gf_saved_reading_read (const GfRecipe *recipe, GfImportInfo *info, GfProgress *progress,
                       GError **error)
{
  g_autoptr (GfTable) read = gf_import_read (recipe->source, recipe->import, info, progress,
                                             recipe->snapshot != NULL ? NULL : error);
  g_autoptr (GfTable) table = NULL;
  gboolean dated;

  if (recipe->snapshot != NULL)
    table = gf_snapshot_restore (recipe->snapshot, read, progress, error);
  else if (read != NULL)
    table = gf_table_ref (read);
  if (table == NULL)
    return NULL;

  dated = table != read
          || (gf_options_lookup (recipe->import, GF_IMPORT_RULES) != NULL
              && !is_read_alike_today (recipe, table, progress));
  if (!gf_progress_check (progress, error))
    return NULL;
  return dated ? mark_as_dated (table) : g_steal_pointer (&table);
}

gboolean
gf_saved_reading_is_dated (const GfTable *table)
{
  return gf_findings_find (gf_table_get_findings (table), FINDING_CODE) != NULL;
}

void
gf_saved_reading_trim_exclusions (GfRecipe *recipe, GfProgress *progress)
{
  g_autoptr (GfRowSet) kept = gf_row_set_new ();
  g_autoptr (GfTable) table = NULL;

  if (recipe->snapshot != NULL || recipe->excluded == NULL
      || (table = gf_import_read (recipe->source, recipe->import, NULL, progress, NULL)) == NULL)
    return;

  for (guint32 row = gf_row_set_next (recipe->excluded, 0); row < gf_table_get_n_rows (table);
       row = gf_row_set_next (recipe->excluded, row + 1))
    gf_row_set_add (kept, row);
  gf_recipe_set_excluded (recipe, kept);
}

void
gf_saved_reading_forget (GfRecipe *recipe)
{
  g_autoptr (GfOptions) import = gf_options_with (recipe->import, GF_IMPORT_RULES, NULL);

  gf_recipe_set_import (recipe, import);
  gf_recipe_set_snapshot (recipe, NULL);
}
