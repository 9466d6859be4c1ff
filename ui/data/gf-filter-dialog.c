/* The conditions and the text are the same filter, in step both ways. */
#include "ui/data/gf-filter-dialog.h"

#include "base/gf-format.h"
#include "ui/data/gf-condition-row.h"
#include "ui/data/gf-editor.h"

#include <glib/gi18n.h>

typedef struct
{
  GfEngine *engine; /* Held by the editor. */
  GfTable *table;
  GPtrArray *conditions; /* NULL while the text is more than conditions can say. */
  gboolean sets_aside;   /* For validation, rather than filtering. */
  gboolean syncing;
  GCancellable *counting;

  GfEditor *editor;
  GtkDropDown *joint;
  GtkBox *rows;
  GtkWidget *add;
  GtkLabel *too_complex;
  GtkEditable *text;
  GtkLabel *count;
} Builder;

static void
free_builder (gpointer data)
{
  Builder *builder = data;

  g_cancellable_cancel (builder->counting);
  g_clear_object (&builder->counting);
  g_clear_pointer (&builder->conditions, g_ptr_array_unref);
  gf_table_unref (builder->table);
  g_free (builder);
}

static gboolean
count_meeting (GfRun *run, GfExpr *filter, gsize *n, gsize *n_rows, GError **error)
{
  GfTable *table = gf_run_get_table (run, error);
  g_autoptr (GfRowSet) left_out =
      table != NULL ? gf_filter_list_left_out (filter, table, gf_run_get_progress (run), error)
                    : NULL;

  if (left_out == NULL)
    return FALSE;
  *n_rows = gf_table_get_n_rows (table);
  *n = *n_rows - gf_row_set_get_size (left_out);
  return TRUE;
}

static gpointer
count_kept (GfRun *run, gpointer filter, GError **error)
{
  gsize n, n_rows;

  if (!count_meeting (run, filter, &n, &n_rows, error))
    return NULL;
  /* Translators: such as "152 of 189 rows are kept." */
  return g_strdup_printf (ngettext ("%s of %s rows is kept.", "%s of %s rows are kept.", n),
                          gf_format_count ((double) n).text,
                          gf_format_count ((double) n_rows).text);
}

static gpointer
count_set_aside (GfRun *run, gpointer filter, GError **error)
{
  gsize n, n_rows;

  if (!count_meeting (run, filter, &n, &n_rows, error))
    return NULL;
  /* Translators: such as "37 of 189 rows are set aside." */
  return g_strdup_printf (
      ngettext ("%s of %s rows is set aside.", "%s of %s rows are set aside.", n),
      gf_format_count ((double) n).text, gf_format_count ((double) n_rows).text);
}

static void
on_counted (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkLabel) label = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *sentence = gf_engine_run_finish (GF_ENGINE (engine), result, &error);

  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    gtk_label_set_text (label, sentence != NULL ? sentence : error->message);
}

/* Says what the text would do, and hands over its filter; NULL if it is empty or at fault. */
static GfExpr *
try_text (Builder *builder)
{
  const char *text = gtk_editable_get_text (builder->text);
  g_autoptr (GError) error = NULL;
  GfExpr *filter = text[0] != '\0' ? gf_expr_parse_filter (text, builder->table, &error) : NULL;

  g_cancellable_cancel (builder->counting);
  g_clear_object (&builder->counting);
  gf_editor_show_error (builder->editor, NULL);
  if (filter == NULL)
    {
      gtk_label_set_text (builder->count,
                          error != NULL ? error->message : _ ("Every row is kept."));
      return NULL;
    }

  builder->counting = g_cancellable_new ();
  gf_engine_run_async (builder->engine, NULL, builder->sets_aside ? count_set_aside : count_kept,
                       gf_expr_ref (filter), (GDestroyNotify) gf_expr_unref, g_free,
                       builder->counting, on_counted, g_object_ref (builder->count));
  return filter;
}

static void
write_text (Builder *builder)
{
  g_autofree char *text = NULL;
  g_autoptr (GfExpr) filter = NULL;

  if (builder->syncing)
    return;

  text = gf_conditions_to_text (builder->conditions, gtk_drop_down_get_selected (builder->joint));
  builder->syncing = TRUE;
  gtk_editable_set_text (builder->text, text);
  builder->syncing = FALSE;
  filter = try_text (builder);
}

static void
on_remove (GfConditionRow *row, Builder *builder)
{
  GfCondition *condition = gf_condition_row_get_condition (row);

  gtk_widget_grab_focus (builder->add);
  gtk_box_remove (builder->rows, GTK_WIDGET (row));
  g_ptr_array_remove (builder->conditions, condition);
  write_text (builder);
}

static GtkWidget *
add_row (Builder *builder, GfCondition *condition)
{
  GtkWidget *row = gf_condition_row_new (condition, builder->table);

  g_signal_connect_swapped (row, "changed", G_CALLBACK (write_text), builder);
  g_signal_connect (row, "remove", G_CALLBACK (on_remove), builder);
  gtk_box_append (builder->rows, row);
  return row;
}

static void
add_condition (Builder *builder)
{
  GfCondition *condition = gf_condition_new ();

  g_ptr_array_add (builder->conditions, condition);
  gtk_widget_child_focus (add_row (builder, condition), GTK_DIR_TAB_FORWARD);
}

static void
read_text (Builder *builder)
{
  g_autoptr (GfExpr) filter = builder->syncing ? NULL : try_text (builder);
  gboolean any = FALSE;
  gboolean simple;

  /* While the text is half typed, the conditions stay as they were. */
  if (builder->syncing || (filter == NULL && gtk_editable_get_text (builder->text)[0] != '\0'))
    return;

  for (GtkWidget *row; (row = gtk_widget_get_first_child (GTK_WIDGET (builder->rows))) != NULL;)
    gtk_box_remove (builder->rows, row);
  g_clear_pointer (&builder->conditions, g_ptr_array_unref);
  builder->conditions = filter != NULL ? gf_conditions_from_filter (filter, builder->table, &any)
                                       : gf_conditions_new ();

  simple = builder->conditions != NULL;
  if (filter == NULL)
    g_ptr_array_add (builder->conditions, gf_condition_new ());
  for (guint i = 0; simple && i < builder->conditions->len; i++)
    add_row (builder, builder->conditions->pdata[i]);

  builder->syncing = TRUE;
  gtk_drop_down_set_selected (builder->joint, any);
  builder->syncing = FALSE;
  gtk_widget_set_sensitive (GTK_WIDGET (builder->joint), simple);
  gtk_widget_set_sensitive (builder->add, simple);
  gtk_widget_set_visible (GTK_WIDGET (builder->too_complex), !simple);
}

static gboolean
apply_filter (GfEngine *engine, gpointer data, GError **error)
{
  const Builder *builder = data;
  g_autofree char *text = g_strdup (gtk_editable_get_text (builder->text));

  gtk_label_set_text (builder->count, "");
  g_strstrip (text);
  return builder->sets_aside ? gf_engine_set_validation (engine, NULL, text, error)
                             : gf_engine_set_where (engine, text, error);
}

static void
add_clicking_part (Builder *builder)
{
  const char *const joints[] = { builder->sets_aside
                                     ? _ ("Set aside the rows that meet every condition")
                                     : _ ("Keep the rows that meet every condition"),
                                 builder->sets_aside
                                     ? _ ("Set aside the rows that meet any condition")
                                     : _ ("Keep the rows that meet any condition"),
                                 NULL };
  GtkBox *list = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 8));

  builder->joint = GTK_DROP_DOWN (gtk_drop_down_new_from_strings (joints));
  gtk_widget_set_halign (GTK_WIDGET (builder->joint), GTK_ALIGN_START);
  /* Newer GTKs would name it after the choice that it shows. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (builder->joint),
                                 GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (builder->joint), GTK_ACCESSIBLE_PROPERTY_LABEL,
      builder->sets_aside ? _ ("Rows to set aside") : _ ("Rows to keep"), -1);
  g_signal_connect_swapped (builder->joint, "notify::selected", G_CALLBACK (write_text), builder);
  gf_editor_add (builder->editor, GTK_WIDGET (builder->joint));

  builder->too_complex = gf_editor_add_hint (
      builder->editor, _ ("This filter is more than a list of conditions. Edit it as text below."));
  gtk_widget_hide (GTK_WIDGET (builder->too_complex));

  builder->rows = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  gtk_box_append (list, GTK_WIDGET (builder->rows));

  builder->add = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Add C_ondition"), "use-underline",
                               TRUE, "halign", GTK_ALIGN_START, "margin-bottom", 6, NULL);
  g_signal_connect_swapped (builder->add, "clicked", G_CALLBACK (add_condition), builder);
  gtk_box_append (list, builder->add);
  gf_editor_add_scrolling (builder->editor, GTK_WIDGET (list));
}

static void
present (GtkWidget *parent, GfEngine *engine, gboolean sets_aside)
{
  const GfRecipe *recipe = gf_engine_get_recipe (engine);
  const char *where = sets_aside ? recipe->set_aside : recipe->where;
  Builder *builder = g_new0 (Builder, 1);

  builder->engine = engine;
  builder->sets_aside = sets_aside;
  builder->table = gf_table_ref (gf_engine_get_table (engine));
  builder->conditions = gf_conditions_new ();
  builder->editor = gf_editor_new (
      parent, engine, sets_aside ? _ ("Set Rows Aside for Validation") : _ ("Filter Rows"),
      _ ("_Apply"), apply_filter, builder, free_builder);

  add_clicking_part (builder);
  builder->text = gf_editor_add_entry (
      builder->editor, sets_aside ? _ ("The condition as text") : _ ("The filter as text"),
      where != NULL ? where : "");
  gtk_widget_add_css_class (GTK_WIDGET (builder->text), "monospace");
  builder->count = gf_editor_add_hint (builder->editor, "");
  g_signal_connect_swapped (builder->text, "changed", G_CALLBACK (read_text), builder);

  read_text (builder);
  gtk_window_set_default_size (GTK_WINDOW (builder->editor), 600, 430);
  gtk_window_present (GTK_WINDOW (builder->editor));
}

void
gf_filter_dialog_present (GtkWidget *parent, GfEngine *engine)
{
  present (parent, engine, FALSE);
}

void
gf_filter_dialog_present_for_validation (GtkWidget *parent, GfEngine *engine)
{
  present (parent, engine, TRUE);
}
