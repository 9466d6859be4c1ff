#include "ui/data/gf-rows-bar.h"

#include "base/gf-format.h"
#include "ui/window/gf-application.h"
#include "ui/window/gf-notice.h"

#include <glib/gi18n.h>

#define MOST_NAMED 5
#define MOST_LABEL_CHARACTERS 30
#define MOST_FILTER_CHARACTERS 120

struct _GfRowsBar
{
  AdwBin parent_instance;

  GfEngine *engine;
  GfSelection *selection;
  guint serial; /* Of the source, */
  gsize n_rows; /* and of the table, that the selection was made in. */
  GfNotice *selected, *excluded, *filtered, *set_aside;
  GtkWidget *exclude, *restore;
};

G_DEFINE_FINAL_TYPE (GfRowsBar, gf_rows_bar, ADW_TYPE_BIN)

static char *
dup_shortened (const char *text, glong most)
{
  g_autofree char *start = NULL;

  if (g_utf8_strlen (text, -1) <= most)
    return g_strdup (text);
  return g_strconcat (start = g_utf8_substring (text, 0, most), "…", NULL);
}

/* "6 (minister) and 16 (conductor)", for at most MOST_NAMED rows. */
static char *
dup_row_list (GfRowsBar *self, const GfRowSet *rows)
{
  const GfTable *table = gf_engine_get_table (self->engine);
  const GfColumn *labels = gf_table_get_label_column (table);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint32 row = gf_row_set_next (rows, 0); row != GF_NO_ROW;
       row = gf_row_set_next (rows, row + 1))
    {
      g_autofree char *label = labels != NULL && row < gf_table_get_n_rows (table)
                                   ? gf_column_dup_text (labels, row)
                                   : NULL;
      g_autofree char *shown = label != NULL ? dup_shortened (label, MOST_LABEL_CHARACTERS) : NULL;

      g_ptr_array_add (names, shown != NULL ? g_strdup_printf ("%u (%s)", row + 1, shown)
                                            : g_strdup_printf ("%u", row + 1));
    }
  return gf_format_list ((const char *const *) names->pdata, names->len, MOST_NAMED);
}

static char *
dup_selected_text (GfRowsBar *self, const GfRowSet *rows)
{
  gsize n = gf_row_set_get_size (rows);
  g_autofree char *list = NULL;

  if (n > MOST_NAMED)
    return g_strdup_printf (ngettext ("%s row is selected.", "%s rows are selected.", n),
                            gf_format_count ((double) n).text);

  list = dup_row_list (self, rows);
  /* Translators: %s is the number of a row, or a list of them. */
  return g_strdup_printf (ngettext ("Row %s is selected.", "Rows %s are selected.", n), list);
}

static char *
dup_excluded_text (GfRowsBar *self, const GfRowSet *rows)
{
  gsize n = gf_row_set_get_size (rows);
  g_autofree char *list = NULL;

  if (n > MOST_NAMED)
    return g_strdup_printf (ngettext ("%s row is excluded from every model.",
                                      "%s rows are excluded from every model.", n),
                            gf_format_count ((double) n).text);

  list = dup_row_list (self, rows);
  /* Translators: %s is the number of a row, or a list of them. */
  return g_strdup_printf (ngettext ("Row %s is excluded from every model.",
                                    "Rows %s are excluded from every model.", n),
                          list);
}

static void
show_selection (GfRowsBar *self)
{
  const GfRowSet *rows = gf_selection_get_rows (self->selection);
  const GfRowSet *excluded = gf_engine_get_recipe (self->engine)->excluded;
  g_autoptr (GfRowSet) in_use =
      excluded != NULL ? gf_row_set_new_difference (rows, excluded) : NULL;
  gsize n_in_use = gf_row_set_get_size (excluded != NULL ? in_use : rows);
  g_autofree char *text = rows != NULL ? dup_selected_text (self, rows) : NULL;

  gf_notice_set_text (self->selected, text);
  gtk_button_set_label (GTK_BUTTON (self->exclude),
                        ngettext ("Exclude This Row", "Exclude These Rows", n_in_use));
  gtk_button_set_label (
      GTK_BUTTON (self->restore),
      ngettext ("Restore This Row", "Restore These Rows", gf_row_set_get_size (rows) - n_in_use));
  gtk_widget_set_visible (self->exclude, n_in_use > 0);
  gtk_widget_set_visible (self->restore, n_in_use < gf_row_set_get_size (rows));
}

static void
show_all (GfRowsBar *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  g_autofree char *excluded =
      recipe->excluded != NULL ? dup_excluded_text (self, recipe->excluded) : NULL;
  g_autofree char *where =
      recipe->where != NULL ? dup_shortened (recipe->where, MOST_FILTER_CHARACTERS) : NULL;
  /* Translators: %s is a condition, such as age >= 20. */
  g_autofree char *filtered =
      where != NULL ? g_strdup_printf (_ ("Models use only the rows where %s"), where) : NULL;
  g_autofree char *condition =
      recipe->set_aside != NULL ? dup_shortened (recipe->set_aside, MOST_FILTER_CHARACTERS) : NULL;
  g_autofree char *set_aside =
      /* Translators: %s is a condition, such as year > 2020. */
      condition != NULL
          ? g_strdup_printf (_ ("Rows where %s are set aside for validation"), condition)
          : NULL;

  gf_notice_set_text (self->set_aside, set_aside);
  gf_notice_set_text (self->excluded, excluded);
  gf_notice_set_text (self->filtered, filtered);
  show_selection (self);
}

static void
on_table_changed (GfRowsBar *self)
{
  guint serial = gf_engine_get_recipe (self->engine)->serial;
  gsize n_rows = gf_table_get_n_rows (gf_engine_get_table (self->engine));

  if (serial != self->serial || n_rows != self->n_rows)
    gf_selection_set_rows (self->selection, NULL);
  self->serial = serial;
  self->n_rows = n_rows;
}

static void
clear_selection (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gf_selection_set_rows (GF_ROWS_BAR (widget)->selection, NULL);
}

static void
exclude (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfRowsBar *self = GF_ROWS_BAR (widget);

  gf_engine_exclude_rows (self->engine, gf_selection_get_rows (self->selection));
  gf_selection_set_rows (self->selection, NULL);
}

static void
restore (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfRowsBar *self = GF_ROWS_BAR (widget);

  if (gf_selection_get_rows (self->selection) != NULL)
    gf_engine_restore_rows (self->engine, gf_selection_get_rows (self->selection));
}

static void
restore_all (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gf_engine_restore_rows (GF_ROWS_BAR (widget)->engine, NULL);
}

static void
select_excluded (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfRowsBar *self = GF_ROWS_BAR (widget);

  gf_selection_set_rows (self->selection, gf_engine_get_recipe (self->engine)->excluded);
}

static void
remove_filter (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gf_engine_set_where (GF_ROWS_BAR (widget)->engine, NULL, NULL);
}

static void
gf_rows_bar_finalize (GObject *object)
{
  g_object_unref (GF_ROWS_BAR (object)->engine);
  g_object_unref (GF_ROWS_BAR (object)->selection);
  G_OBJECT_CLASS (gf_rows_bar_parent_class)->finalize (object);
}

static void
gf_rows_bar_class_init (GfRowsBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gf_rows_bar_finalize;
  g_type_ensure (GF_TYPE_NOTICE);
  gtk_widget_class_set_css_name (widget_class, "rowsbar");
  gtk_widget_class_set_template_from_resource (widget_class, GF_RESOURCES "/data/gf-rows-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, GfRowsBar, selected);
  gtk_widget_class_bind_template_child (widget_class, GfRowsBar, excluded);
  gtk_widget_class_bind_template_child (widget_class, GfRowsBar, filtered);
  gtk_widget_class_bind_template_child (widget_class, GfRowsBar, set_aside);
  gtk_widget_class_bind_template_child (widget_class, GfRowsBar, exclude);
  gtk_widget_class_bind_template_child (widget_class, GfRowsBar, restore);

  gtk_widget_class_install_action (widget_class, "rows.clear-selection", NULL, clear_selection);
  gtk_widget_class_install_action (widget_class, "rows.exclude", NULL, exclude);
  gtk_widget_class_install_action (widget_class, "rows.restore", NULL, restore);
  gtk_widget_class_install_action (widget_class, "rows.restore-all", NULL, restore_all);
  gtk_widget_class_install_action (widget_class, "rows.select-excluded", NULL, select_excluded);
  gtk_widget_class_install_action (widget_class, "rows.remove-filter", NULL, remove_filter);
}

static void
gf_rows_bar_init (GfRowsBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
gf_rows_bar_new (GfEngine *engine, GfSelection *selection)
{
  GfRowsBar *self = g_object_new (GF_TYPE_ROWS_BAR, NULL);

  self->engine = g_object_ref (engine);
  self->selection = g_object_ref (selection);
  g_signal_connect_object (engine, "changed", G_CALLBACK (show_all), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (selection, "changed", G_CALLBACK (show_selection), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "table-changed", G_CALLBACK (on_table_changed), self,
                           G_CONNECT_SWAPPED);
  on_table_changed (self);
  show_all (self);
  return GTK_WIDGET (self);
}
