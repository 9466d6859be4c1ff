/* Stacks the ticked columns, and shows the beginning of each group as it will be. */
#include "base/gf-format.h"
#include "table/steps/gf-step.h"
#include "table/steps/gf-wide-table.h"
#include "ui/data/gf-column-dialogs.h"
#include "ui/data/gf-editor.h"
#include "ui/window/gf-application.h"

#include <glib/gi18n.h>

#define MOST_UNSEARCHED 12
#define MOST_LISTED 200
#define PREVIEW_CELLS 500000
#define PREVIEW_COLUMNS 4
#define PREVIEW_GROUPS 3
#define PREVIEW_ROWS 2 /* Of each group. */

typedef struct
{
  GfEditor *editor;
  GfTable *table;
  GHashTable *ticked; /* GfColumn */

  GtkEditable *search, *group, *value, *subject;
  GtkBox *list;
  GtkCheckButton *numbered;
  GtkLabel *size;
  AdwBin *preview;
} Draft;

static void
free_draft (gpointer data)
{
  Draft *draft = data;

  gf_table_unref (draft->table);
  g_hash_table_unref (draft->ticked);
  g_free (draft);
}

/* None while fewer than two columns are ticked. */
static GStrv
dup_steps (const Draft *draft)
{
  g_autoptr (GStrvBuilder) steps = g_strv_builder_new ();
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  g_autofree char *group = gf_editor_dup_name (draft->group);
  g_autofree char *value = gf_editor_dup_name (draft->value);
  g_autofree char *subject = gf_editor_dup_name (draft->subject);
  g_autofree char *numbering = gf_step_new ("number-rows", subject, NULL);
  g_autofree char *stacking = NULL;

  if (g_hash_table_size (draft->ticked) < 2)
    return g_strv_builder_end (steps);

  g_ptr_array_add (words, (char *) "stack");
  g_ptr_array_add (words, group);
  g_ptr_array_add (words, value);
  for (guint i = 0; i < gf_table_get_n_columns (draft->table); i++)
    if (g_hash_table_contains (draft->ticked, gf_table_get_column (draft->table, i)))
      g_ptr_array_add (words, (char *) gf_column_get_name (gf_table_get_column (draft->table, i)));

  if (gtk_check_button_get_active (draft->numbered))
    g_strv_builder_add (steps, numbering);
  g_strv_builder_add (steps, stacking = gf_step_join ((const char *const *) words->pdata));
  return g_strv_builder_end (steps);
}

static void
add_cell (GtkGrid *grid, int x, int y, const char *text, const char *style)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                    PANGO_ELLIPSIZE_END, "single-line-mode", TRUE, "max-width-chars", 12, NULL);

  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  gtk_grid_attach (grid, label, x, y, 1, 1);
}

static void
add_preview_column (GtkGrid *grid, int x, const GfColumn *column, const GfColumn *groups,
                    gboolean is_new)
{
  const gint32 *codes = gf_column_get_codes (groups);
  gsize n_rows = gf_column_get_n_rows (column);
  int y = 0;

  add_cell (grid, x, y++, gf_column_get_name (column), is_new ? "new-column" : "heading");
  for (gsize row = 0, first = 0, n_groups = 0; row < n_rows && n_groups < PREVIEW_GROUPS; row++)
    {
      g_autofree char *text = row < first + PREVIEW_ROWS ? gf_column_dup_text (column, row) : NULL;

      if (row < first + PREVIEW_ROWS)
        add_cell (grid, x, y++, text != NULL ? text : "", NULL);
      else if (row == first + PREVIEW_ROWS)
        add_cell (grid, x, y++, "…", "dim-label");
      if (row + 1 < n_rows && codes[row + 1] != codes[row])
        {
          first = row + 1;
          n_groups++;
        }
    }
}

/* The new columns, and as many of the first others as there is room for. */
static void
show_preview (const GfTable *table, gpointer data)
{
  const Draft *draft = data;
  g_autofree char *group = gf_editor_dup_name (draft->group);
  g_autofree char *value = gf_editor_dup_name (draft->value);
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);
  int n_spare = PREVIEW_COLUMNS - 2 - gtk_check_button_get_active (draft->numbered);

  for (guint i = 0, x = 0; table != NULL && i < gf_table_get_n_columns (table); i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);
      const char *name = gf_column_get_name (column);
      gboolean is_new = g_str_equal (name, group) || g_str_equal (name, value)
                        || gf_table_lookup (draft->table, name) == NULL;

      if (is_new || n_spare-- > 0)
        add_preview_column (grid, (int) x++, column, gf_table_lookup (table, group), is_new);
    }
  adw_bin_set_child (draft->preview, GTK_WIDGET (grid));
}

static void
show_size (const Draft *draft)
{
  g_autofree char *text = NULL;
  GHashTableIter iter;
  gsize n_rows = 0;

  g_hash_table_iter_init (&iter, draft->ticked);
  for (gpointer column; g_hash_table_iter_next (&iter, &column, NULL);)
    n_rows += gf_column_get_n_rows (column) - gf_column_get_n_missing (column);

  text = g_strdup_printf (ngettext ("%s row, one for each cell that is not missing.",
                                    "%s rows, one for each cell that is not missing.", n_rows),
                          gf_format_count ((double) n_rows).text);
  gtk_label_set_text (draft->size, g_hash_table_size (draft->ticked) >= 2
                                       ? text
                                       : _ ("Tick two or more columns to stack."));
}

static void
update (Draft *draft)
{
  g_auto (GStrv) steps = dup_steps (draft);

  gtk_widget_set_sensitive (GTK_WIDGET (draft->subject),
                            gtk_check_button_get_active (draft->numbered));
  show_size (draft);
  gf_editor_preview (draft->editor, (const char *const *) steps,
                     PREVIEW_CELLS / gf_table_get_n_columns (draft->table), show_preview);
}

static gboolean
apply_stack (GfEngine *engine, gpointer data, GError **error)
{
  g_auto (GStrv) steps = dup_steps (data);

  if (steps[0] == NULL)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE, _ ("Tick two or more columns to stack."));
  else
    gf_engine_add_steps (engine, (const char *const *) steps);
  return steps[0] != NULL;
}

static void
on_ticked (GtkCheckButton *check, Draft *draft)
{
  GfColumn *column = gf_table_lookup (
      draft->table, gtk_label_get_text (GTK_LABEL (gtk_check_button_get_child (check))));

  if (gtk_check_button_get_active (check))
    g_hash_table_add (draft->ticked, column);
  else
    g_hash_table_remove (draft->ticked, column);
  update (draft);
}

static gboolean
is_found (const Draft *draft, const GfColumn *column)
{
  return strcasestr (gf_column_get_name (column), gtk_editable_get_text (draft->search)) != NULL;
}

static void
list_columns (Draft *draft)
{
  guint n_listed = 0;

  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (draft->list))) != NULL;)
    gtk_box_remove (draft->list, child);

  for (guint i = 0; i < gf_table_get_n_columns (draft->table) && n_listed < MOST_LISTED; i++)
    {
      const GfColumn *column = gf_table_get_column (draft->table, i);
      const char *name = gf_column_get_name (column);
      GtkWidget *check;

      if (!is_found (draft, column))
        continue;
      check = g_object_new (GTK_TYPE_CHECK_BUTTON, "active",
                            g_hash_table_contains (draft->ticked, column), "child",
                            g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "ellipsize",
                                          PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 20, NULL),
                            NULL);
      gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                      -1);
      g_signal_connect (check, "toggled", G_CALLBACK (on_ticked), draft);
      gtk_box_append (draft->list, check);
      n_listed++;
    }
}

/* Ticks all that the search finds, or unticks them if they all are ticked. */
static void
tick_all (Draft *draft)
{
  gboolean any_new = FALSE;

  for (guint i = 0; i < gf_table_get_n_columns (draft->table); i++)
    if (is_found (draft, gf_table_get_column (draft->table, i)))
      any_new |= g_hash_table_add (draft->ticked, gf_table_get_column (draft->table, i));
  for (guint i = 0; i < gf_table_get_n_columns (draft->table) && !any_new; i++)
    if (is_found (draft, gf_table_get_column (draft->table, i)))
      g_hash_table_remove (draft->ticked, gf_table_get_column (draft->table, i));
  list_columns (draft);
  update (draft);
}

static gboolean
has_subjects (const Draft *draft)
{
  gsize n_rows = MIN (gf_table_get_n_rows (draft->table), GF_MANY_DISTINCT);

  for (guint i = 0; i < gf_table_get_n_columns (draft->table); i++)
    {
      const GfColumn *column = gf_table_get_column (draft->table, i);
      const GfColumnSummary *summary = gf_column_get_summary (column);

      if (!g_hash_table_contains (draft->ticked, column) && summary->n_distinct >= n_rows
          && (summary->level_counts != NULL || (i == 0 && summary->whole)))
        return TRUE;
    }
  return FALSE;
}

static void
propose_name (const Draft *draft, GtkEditable *entry, const char *wanted)
{
  g_autofree char *name = gf_editor_dup_free_name (draft->table, wanted);

  gtk_editable_set_text (entry, name);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (update), (gpointer) draft);
}

static void
propose (Draft *draft)
{
  g_auto (GfWideTable) wide = gf_wide_table_recognise (draft->table);

  for (guint i = 0; i < wide.columns->len; i++)
    g_hash_table_add (draft->ticked, wide.columns->pdata[i]);
  propose_name (draft, draft->group,
                wide.kind == GF_WIDE_VISITS ? C_ ("column name", "occasion")
                                            : C_ ("column name", "group"));
  propose_name (draft, draft->value,
                wide.measure != NULL ? wide.measure : C_ ("column name", "value"));
  propose_name (draft, draft->subject, C_ ("column name", "subject"));
  gtk_check_button_set_active (draft->numbered,
                               wide.kind == GF_WIDE_VISITS && !has_subjects (draft));
}

void
gf_stack_dialog_present (GtkWidget *parent, GfEngine *engine)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (GF_RESOURCES "/data/gf-stack-dialog.ui");
  Draft *draft = g_new0 (Draft, 1);

  draft->editor = gf_editor_new (parent, engine, _ ("Stack Columns"), _ ("_Stack"), apply_stack,
                                 draft, free_draft);
  draft->table = gf_table_ref (gf_engine_get_table (engine));
  draft->ticked = g_hash_table_new (NULL, NULL);
  draft->search = GTK_EDITABLE (gtk_builder_get_object (builder, "search"));
  draft->group = GTK_EDITABLE (gtk_builder_get_object (builder, "group"));
  draft->value = GTK_EDITABLE (gtk_builder_get_object (builder, "value"));
  draft->subject = GTK_EDITABLE (gtk_builder_get_object (builder, "subject"));
  draft->list = GTK_BOX (gtk_builder_get_object (builder, "list"));
  draft->numbered = GTK_CHECK_BUTTON (gtk_builder_get_object (builder, "numbered"));
  draft->size = GTK_LABEL (gtk_builder_get_object (builder, "size"));
  draft->preview = ADW_BIN (gtk_builder_get_object (builder, "preview"));
  gf_editor_add (draft->editor, GTK_WIDGET (gtk_builder_get_object (builder, "content")));

  propose (draft);
  gtk_widget_set_visible (GTK_WIDGET (draft->search),
                          gf_table_get_n_columns (draft->table) > MOST_UNSEARCHED);
  g_signal_connect_swapped (draft->search, "search-changed", G_CALLBACK (list_columns), draft);
  g_signal_connect_swapped (draft->numbered, "toggled", G_CALLBACK (update), draft);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "tick_all"), "clicked",
                            G_CALLBACK (tick_all), draft);
  list_columns (draft);
  update (draft);
  gtk_window_set_default_size (GTK_WINDOW (draft->editor), 720, -1);
  gtk_window_present (GTK_WINDOW (draft->editor));
}
