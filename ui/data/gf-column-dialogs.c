#include "ui/data/gf-column-dialogs.h"

#include "import/gf-import.h"
#include "table/expr/gf-expr.h"
#include "table/steps/gf-step.h"
#include "ui/data/gf-editor.h"
#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>

typedef struct
{
  GfColumn *column; /* NULL for a new one. */
  GtkEditable *entry, *formula, *unit;
} Fields;

static Fields *
new_fields (GfColumn *column)
{
  Fields *fields = g_new0 (Fields, 1);

  fields->column = column != NULL ? gf_column_ref (column) : NULL;
  return fields;
}

static void
free_fields (gpointer data)
{
  Fields *fields = data;

  g_clear_pointer (&fields->column, gf_column_unref);
  g_free (fields);
}

static gboolean
apply_rename (GfEngine *engine, gpointer data, GError **error)
{
  const Fields *fields = data;
  const char *old_name = gf_column_get_name (fields->column);
  g_autofree char *name = gf_editor_dup_name (fields->entry);
  g_autofree char *step = gf_step_new ("rename", old_name, name, NULL);

  if (g_str_equal (name, old_name))
    return TRUE;
  if (!gf_step_check_name (gf_engine_get_table (engine), name, error))
    return FALSE;

  gf_engine_add_step (engine, step);
  return TRUE;
}

void
gf_rename_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column)
{
  Fields *fields = new_fields (column);
  GfEditor *editor = gf_editor_new (parent, engine, _ ("Rename Column"), _ ("_Rename"),
                                    apply_rename, fields, free_fields);

  fields->entry = gf_editor_add_entry (editor, _ ("New name"), gf_column_get_name (column));
  gf_editor_add_hint (editor, _ ("Models and the filter follow. Your file is not changed."));
  gtk_window_present (GTK_WINDOW (editor));
}

static gboolean
apply_label (GfEngine *engine, gpointer data, GError **error)
{
  const Fields *fields = data;
  g_autofree char *label = gf_editor_dup_name (fields->entry);
  g_autofree char *unit = gf_editor_dup_name (fields->unit);
  g_autofree char *step = gf_step_new ("label", gf_column_get_name (fields->column), label,
                                       unit[0] != '\0' ? unit : NULL, NULL);

  if (g_strcmp0 (label[0] != '\0' ? label : NULL, gf_column_get_label (fields->column)) != 0
      || g_strcmp0 (unit[0] != '\0' ? unit : NULL, gf_column_get_unit (fields->column)) != 0)
    gf_engine_add_step (engine, step);
  return TRUE;
}

void
gf_label_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column)
{
  const char *label = gf_column_get_label (column), *unit = gf_column_get_unit (column);
  g_autofree char *title = g_strdup_printf (_ ("Label of “%s”"), gf_column_get_name (column));
  Fields *fields = new_fields (column);
  GfEditor *editor =
      gf_editor_new (parent, engine, title, _ ("_Apply"), apply_label, fields, free_fields);

  fields->entry = gf_editor_add_entry (editor, _ ("Label"), label != NULL ? label : "");
  fields->unit = gf_editor_add_entry (editor, _ ("Unit"), unit != NULL ? unit : "");
  gf_editor_add_hint (editor, _ ("Words for your readers, such as “Birth weight” and “g”. Model "
                                 "text and formulas go on using the column’s name."));
  gtk_window_present (GTK_WINDOW (editor));
}

static gboolean
apply_missing (GfEngine *engine, gpointer data, GError **error)
{
  const Fields *fields = data;
  const char *name = gf_column_get_name (fields->column);
  g_auto (GStrv) codes = g_strsplit (gtk_editable_get_text (fields->entry), ";", -1);
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (4, NULL, TRUE);
  g_autofree char *clear = gf_step_new ("missing", name, NULL);
  g_autofree char *declare = NULL;

  g_ptr_array_add (words, (char *) "missing");
  g_ptr_array_add (words, (char *) name);
  for (char **code = codes; *code != NULL; code++)
    if (g_strstrip (*code)[0] != '\0')
      g_ptr_array_add (words, *code);

  declare = gf_step_join ((const char *const *) words->pdata);
  gf_engine_add_steps (engine, (const char *const[]){ clear, declare, NULL });
  return TRUE;
}

void
gf_missing_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column)
{
  const GfRecipe *recipe = gf_engine_get_recipe (engine);
  g_auto (GStrv) in_file =
      gf_steps_trace_column ((const char *const *) recipe->steps, gf_column_get_name (column));
  g_auto (GStrv) codes = gf_import_dup_missing_codes (recipe->import, in_file[0]);
  g_autofree char *text = g_strjoinv ("; ", codes);
  g_autofree char *hint = g_strdup_printf (
      _ ("Cells of “%s” that hold one of these count as missing. Write them as the file does, with "
         "semicolons between them, as in 9999; -99."),
      gf_column_get_name (column));
  Fields *fields = new_fields (column);
  GfEditor *editor = gf_editor_new (parent, engine, _ ("Missing Codes"), _ ("_Apply"),
                                    apply_missing, fields, free_fields);

  fields->entry = gf_editor_add_entry (editor, _ ("Codes for a missing value"), text);
  gf_editor_add_hint (editor, hint);
  gtk_window_present (GTK_WINDOW (editor));
}

static gboolean
apply_compute (GfEngine *engine, gpointer data, GError **error)
{
  const Fields *fields = data;
  g_autoptr (GfTable) head = gf_table_new_head (gf_engine_get_table (engine), 1);
  g_autofree char *name = gf_editor_dup_name (fields->entry);
  g_autofree char *formula = gf_editor_dup_name (fields->formula);
  g_autofree char *step = gf_step_new ("compute", name, formula, NULL);
  g_autoptr (GfTable) tried = gf_step_apply (step, head, NULL, error);

  if (tried == NULL)
    return FALSE;

  gf_engine_add_step (engine, step);
  return TRUE;
}

static void
list_columns (GfEngine *engine, GfPicker *picker)
{
  gf_picker_add_columns (picker, gf_engine_get_table (engine), FALSE);
}

static void
insert_column (GtkEditable *formula, const char *name)
{
  g_autofree char *quoted = gf_expr_quote_name (name);
  int position = gtk_editable_get_position (formula);

  gtk_editable_insert_text (formula, quoted, -1, &position);
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (formula));
  gtk_editable_set_position (formula, position);
}

void
gf_compute_dialog_present (GtkWidget *parent, GfEngine *engine)
{
  Fields *fields = new_fields (NULL);
  GfEditor *editor = gf_editor_new (parent, engine, _ ("Add a Computed Column"), _ ("_Add"),
                                    apply_compute, fields, free_fields);
  GfPicker *picker = gf_picker_new (_ ("Insert a Column"));

  fields->entry = gf_editor_add_entry (editor, _ ("Name"), "");
  fields->formula = gf_editor_add_entry (editor, _ ("Formula"), "");
  gtk_widget_add_css_class (GTK_WIDGET (fields->formula), "monospace");

  gf_picker_set_current (picker, NULL, _ ("Insert a Column"));
  g_signal_connect_object (picker, "fill", G_CALLBACK (list_columns), engine, G_CONNECT_SWAPPED);
  g_signal_connect_object (picker, "picked", G_CALLBACK (insert_column), fields->formula,
                           G_CONNECT_SWAPPED);
  gtk_widget_set_halign (GTK_WIDGET (picker), GTK_ALIGN_START);
  gf_editor_add (editor, GTK_WIDGET (picker));

  /* Translators: the functions and signs are typed as they are, in every language. */
  gf_editor_add_hint (editor, _ ("Use + - * / ^ and brackets, log, sqrt and exp, as in "
                                 "weight / height^2. A condition, such as age >= 65, gives 1 where "
                                 "it holds and 0 where it does not."));
  /* Translators: ifelse is typed as it is, in every language. */
  gf_editor_add_hint (editor, _ ("For labels, write ifelse(age >= 65, \"older\", \"younger\")."));
  gtk_window_present (GTK_WINDOW (editor));
}
