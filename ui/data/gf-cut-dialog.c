/* Cuts a number into bands, and counts the rows of each as the user types. */
#include "base/gf-format.h"
#include "table/steps/gf-step.h"
#include "ui/data/gf-column-dialogs.h"
#include "ui/data/gf-editor.h"
#include "ui/data/gf-typed-value.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define MOST_GROUPS 20

typedef struct
{
  GfEditor *editor;
  GfColumn *column;
  GtkEditable *name, *cuts;
  GtkCheckButton *by_values;
  GtkSpinButton *n_groups;
  GtkCheckButton *by_quantiles;
  AdwBin *preview;
} Draft;

static void
free_draft (gpointer data)
{
  gf_column_unref (((Draft *) data)->column);
  g_free (data);
}

/* A comma parts two values unless it can be their decimal mark, or marks their thousands. */
static void
add_typed_cuts (const Draft *draft, GPtrArray *words)
{
  const char *gap = *nl_langinfo (RADIXCHAR) == ',' ? "[;\\s]+|,(?!\\d)" : "[;\\s]+|,(?!000\\b)";
  g_auto (GStrv) typed = g_regex_split_simple (gap, gtk_editable_get_text (draft->cuts), 0, 0);

  for (char **cut = typed; *cut != NULL; cut++)
    if (**cut != '\0')
      g_ptr_array_add (words, gf_typed_value_dup (draft->column, *cut));
}

/* NULL while there is no value to cut at. */
static char *
dup_step (const Draft *draft)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (8, g_free, TRUE);
  gboolean by_values = gtk_check_button_get_active (draft->by_values);

  g_ptr_array_add (words, g_strdup ("cut"));
  g_ptr_array_add (words, gf_editor_dup_name (draft->name));
  g_ptr_array_add (words, g_strdup (gf_column_get_name (draft->column)));
  g_ptr_array_add (words, g_strdup (by_values ? "at" : "quantiles"));
  if (by_values)
    add_typed_cuts (draft, words);
  else
    g_ptr_array_add (words,
                     g_strdup_printf ("%d", gtk_spin_button_get_value_as_int (draft->n_groups)));
  return words->len > 4 ? gf_step_join ((const char *const *) words->pdata) : NULL;
}

static void
show_bands (const GfTable *table, gpointer data)
{
  const Draft *draft = data;
  const GfColumn *bands =
      table != NULL ? gf_table_get_column (table, gf_table_get_n_columns (table) - 1) : NULL;
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 4, NULL);
  const guint32 *counts = bands != NULL ? gf_column_get_summary (bands)->level_counts : NULL;
  guint32 most = 1;

  for (guint i = 0; counts != NULL && i < gf_column_get_n_levels (bands); i++)
    most = MAX (most, counts[i]);
  for (guint i = 0; counts != NULL && i < gf_column_get_n_levels (bands); i++)
    {
      g_autofree char *rows = g_strdup_printf (ngettext ("%s row", "%s rows", counts[i]),
                                               gf_format_count (counts[i]).text);

      gtk_grid_attach (grid,
                       g_object_new (GTK_TYPE_LABEL, "label", gf_column_get_level (bands, i),
                                     "xalign", 0.0, NULL),
                       0, (int) i, 1, 1);
      gtk_grid_attach (grid,
                       g_object_new (GTK_TYPE_PROGRESS_BAR, "fraction", (double) counts[i] / most,
                                     "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL),
                       1, (int) i, 1, 1);
      gtk_grid_attach (grid, g_object_new (GTK_TYPE_LABEL, "label", rows, "xalign", 1.0, NULL), 2,
                       (int) i, 1, 1);
    }
  adw_bin_set_child (draft->preview, GTK_WIDGET (grid));
}

static void
update (Draft *draft)
{
  g_autofree char *step = dup_step (draft);

  gf_editor_preview (draft->editor, (const char *const[]){ step, NULL }, G_MAXSIZE, show_bands);
}

/* Using a field chooses its way of cutting. */
static void
on_field_changed (GtkWidget *field, Draft *draft)
{
  gtk_check_button_set_active (GTK_IS_SPIN_BUTTON (field) ? draft->by_quantiles : draft->by_values,
                               TRUE);
  update (draft);
}

static gboolean
apply_cut (GfEngine *engine, gpointer data, GError **error)
{
  g_autofree char *step = dup_step (data);

  if (step == NULL)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE, _ ("Type the values to cut at."));
  else
    gf_engine_add_step (engine, step);
  return step != NULL;
}

static GtkCheckButton *
add_way (GtkGrid *grid, int row, const char *label, gpointer field, const char *field_name)
{
  GtkWidget *check = gtk_check_button_new_with_mnemonic (label);

  gtk_accessible_update_property (field, GTK_ACCESSIBLE_PROPERTY_LABEL, field_name, -1);
  gtk_grid_attach (grid, check, 0, row, 1, 1);
  gtk_grid_attach (grid, field, 1, row, 1, 1);
  return GTK_CHECK_BUTTON (check);
}

static void
add_ways (Draft *draft)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 6, NULL);

  draft->cuts = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "activates-default", TRUE,
                              "placeholder-text", _ ("Such as 18; 40; 65"), NULL);
  draft->n_groups = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (2, MOST_GROUPS, 1));
  gtk_spin_button_set_value (draft->n_groups, 4);
  gtk_widget_set_halign (GTK_WIDGET (draft->n_groups), GTK_ALIGN_START);

  draft->by_values = add_way (grid, 0, _ ("At these _values"), draft->cuts, _ ("Values to cut at"));
  draft->by_quantiles =
      add_way (grid, 1, _ ("Into equal _groups"), draft->n_groups, _ ("Number of groups"));
  gtk_check_button_set_group (draft->by_quantiles, draft->by_values);
  gtk_check_button_set_active (draft->by_quantiles, TRUE);
  gf_editor_add (draft->editor, GTK_WIDGET (grid));

  g_signal_connect (draft->cuts, "changed", G_CALLBACK (on_field_changed), draft);
  g_signal_connect (draft->n_groups, "value-changed", G_CALLBACK (on_field_changed), draft);
  g_signal_connect_swapped (draft->by_values, "toggled", G_CALLBACK (update), draft);
}

void
gf_cut_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column)
{
  const GfColumnSummary *summary = gf_column_get_summary (column);
  const char *name = gf_column_get_name (column);
  int digits = summary->whole ? 1 : 4;
  g_autofree char *title = g_strdup_printf (_ ("Cut “%s” into Bands"), name);
  /* Translators: the name of a new column, made from that of an old one. */
  g_autofree char *wanted = g_strdup_printf (_ ("%s_band"), name);
  g_autofree char *free_name = gf_editor_dup_free_name (gf_engine_get_table (engine), wanted);
  g_autofree char *hint = g_strdup_printf (
      _ ("The values run from %s to %s. Bands are easy to report, but a model learns more from the "
         "number itself."),
      gf_format_number (summary->min, digits).text, gf_format_number (summary->max, digits).text);
  Draft *draft = g_new0 (Draft, 1);

  draft->column = gf_column_ref (column);
  draft->editor = gf_editor_new (parent, engine, title, _ ("_Add"), apply_cut, draft, free_draft);
  draft->name = gf_editor_add_entry (draft->editor, _ ("Name"), free_name);
  g_signal_connect_swapped (draft->name, "changed", G_CALLBACK (update), draft);
  add_ways (draft);
  gf_editor_add_hint (draft->editor, hint);

  draft->preview = g_object_new (ADW_TYPE_BIN, "height-request", 140, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (draft->preview), "step-preview");
  gf_editor_add_scrolling (draft->editor, GTK_WIDGET (draft->preview));
  update (draft);
  gtk_window_present (GTK_WINDOW (draft->editor));
}
