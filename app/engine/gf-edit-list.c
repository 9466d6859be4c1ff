#include "engine/gf-edit-list.h"

#include "import/gf-import.h"
#include "table/steps/gf-step.h"

static void
clear_edit (gpointer data)
{
  GfEdit *edit = data;

  g_free (edit->sentence);
  g_free (edit->option);
}

GArray *
gf_edit_list_new (const GfRecipe *recipe)
{
  g_autofree const char **ids = gf_options_list (recipe->import);
  GArray *edits = g_array_new (FALSE, FALSE, sizeof (GfEdit));

  g_array_set_clear_func (edits, clear_edit);
  for (const char **id = ids; *id != NULL; id++)
    {
      GfEdit edit = { gf_import_describe_choice (recipe->import, *id) };

      if (edit.sentence == NULL)
        continue;
      edit.option = g_strdup (*id);
      g_array_append_val (edits, edit);
    }

  for (guint i = 0; recipe->steps[i] != NULL; i++)
    {
      GfEdit edit = { gf_step_describe (recipe->steps[i]), NULL, i };

      g_array_append_val (edits, edit);
    }
  return edits;
}
