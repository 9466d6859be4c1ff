#include "ui/data/gf-column-menu.h"

#include "import/gf-import.h"
#include "table/steps/gf-step.h"

#include <glib/gi18n.h>

static void
add_item (GMenu *menu, const char *label, const char *action, const char *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "s", target);
  g_menu_append_item (menu, item);
}

/* The answers to what the importer found in the column, such as cells like “<0.05”. */
static void
add_fixes (GMenu *menu, const GfTable *table, const char *name)
{
  const GPtrArray *findings = gf_table_get_findings (table);

  for (guint i = 0; i < findings->len; i++)
    {
      const GfFinding *finding = findings->pdata[i];
      g_autoptr (GPtrArray) fixes = NULL;

      if (finding->columns->len != 1 || !g_str_equal (finding->columns->pdata[0], name))
        continue;

      fixes = gf_import_list_fixes (finding);
      for (guint k = 0; k < fixes->len; k++)
        {
          const GfImportFix *fix = fixes->pdata[k];
          g_autoptr (GString) label = g_string_new (fix->label);

          /* In a menu, a single underscore would mark a mnemonic. */
          g_string_replace (label, "_", "__", 0);
          add_item (menu, label->str, GF_ACTION_ADD_STEP, fix->step);
        }
    }
}

static void
add_types (GMenu *menu, const GfColumn *column, gboolean computed)
{
  static const GfChoice types[] = {
    [GF_COLUMN_NUMBER] = { "number", N_ ("Treat as _Numbers") },
    [GF_COLUMN_DATE] = { "date", N_ ("Treat as Da_tes") },
    [GF_COLUMN_CATEGORY] = { "category", N_ ("Treat as Cate_gories") },
  };
  const char *name = gf_column_get_name (column);

  for (GfColumnType type = computed ? GF_COLUMN_CATEGORY : 0; type < G_N_ELEMENTS (types); type++)
    {
      g_autofree char *step = computed ? gf_step_new ("categories", name, NULL)
                                       : gf_step_new ("type", name, types[type].id, NULL);

      if (type != gf_column_get_type (column))
        add_item (menu, _ (types[type].title), GF_ACTION_ADD_STEP, step);
    }
}

GMenuModel *
gf_column_menu_new (GfColumn *column, gpointer engine)
{
  const char *name = gf_column_get_name (column);
  g_auto (GStrv) in_file =
      gf_steps_trace_column ((const char *const *) gf_engine_get_recipe (engine)->steps, name);
  g_autoptr (GMenu) fixes = g_menu_new ();
  g_autoptr (GMenu) edits = g_menu_new ();
  g_autoptr (GMenu) types = g_menu_new ();
  GMenu *menu = g_menu_new ();

  add_fixes (fixes, gf_engine_get_table (engine), name);
  add_item (edits, _ ("Rena_me…"), "data.rename", name);
  add_item (edits, _ ("Label and _Unit…"), "data.label", name);
  if (gf_column_get_n_levels (column) > 0 && gf_column_check_usable (column, NULL))
    add_item (edits, _ ("Rename, Merge or Reorder _Levels…"), "data.levels", name);
  if (in_file[0] != NULL)
    add_item (edits, _ ("M_issing Codes…"), "data.missing", name);
  if (gf_column_get_type (column) == GF_COLUMN_NUMBER && gf_column_check_usable (column, NULL)
      && gf_column_get_n_missing (column) < gf_column_get_n_rows (column))
    add_item (edits, _ ("Cut into _Bands…"), "data.cut", name);
  add_types (types, column, in_file[0] == NULL);

  g_menu_append_section (menu, NULL, G_MENU_MODEL (fixes));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (edits));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (types));
  return G_MENU_MODEL (menu);
}
