#include "ui/data/gf-data-page.h"

#include "base/gf-format.h"
#include "engine/gf-edit-list.h"
#include "table/steps/gf-step.h"
#include "table/steps/gf-wide-table.h"
#include "ui/data/gf-column-dialogs.h"
#include "ui/data/gf-column-menu.h"
#include "ui/data/gf-edits-popover.h"
#include "ui/data/gf-typed-value.h"
#include "ui/grid/gf-grid.h"
#include "ui/import/gf-import-bar.h"
#include "ui/window/gf-application.h"
#include "ui/window/gf-dialogs.h"
#include "ui/window/gf-notice.h"
#include "ui/window/gf-result-page.h"
#include "view/diagnostics/gf-observations.h"

#include <glib/gi18n.h>

#define LEAST_GRID_WIDTH 240

/* In a narrower window the table has the page to itself, until the plot is asked for. */
#define LEAST_WINDOW_FOR_PLOT 1200
#define GRID_SHARE_OF_WINDOW 0.46

struct _GfDataPage
{
  AdwBin parent_instance;

  GfEngine *engine;

  /* What the grid's filtered rows and residuals were made for. */
  GfRecipe *shown;
  guint shown_slot;
  GfRowSet *filtered;
  GCancellable *filtering, *observing;
  gboolean residuals_shown;
  gboolean residuals_asked; /* Just now, so that the user awaits them or a reason. */

  gboolean stacking_declined;

  GtkBox *column;
  GfNotice *wide_notice;
  GtkLabel *size_label;
  GtkMenuButton *edits_button;
  GtkToggleButton *residuals_toggle;
  GtkPaned *paned;
  AdwBin *plot_holder;
  GfImportBar *import_bar;
  GfGrid *grid;
};

G_DEFINE_FINAL_TYPE (GfDataPage, gf_data_page, ADW_TYPE_BIN)

static void
stop (GCancellable **job)
{
  g_cancellable_cancel (*job);
  g_clear_object (job);
}

static gpointer
list_filtered (GfRun *run, gpointer data, GError **error)
{
  return gf_run_dup_filtered_rows (run, error);
}

/* The page may be gone once its job has been cancelled, so it is not touched after a failure. */
static void
on_filtered (GObject *engine, GAsyncResult *result, gpointer data)
{
  GfRowSet *rows = gf_engine_run_finish (GF_ENGINE (engine), result, NULL);
  GfDataPage *self = data;

  if (rows == NULL)
    return;

  self->filtered = rows;
  gf_grid_set_unused_rows (self->grid, self->shown->excluded, rows);
}

static void
update_filtered (GfDataPage *self)
{
  stop (&self->filtering);
  g_clear_pointer (&self->filtered, gf_row_set_unref);
  if (self->shown->where != NULL || self->shown->set_aside != NULL)
    gf_engine_run_async (self->engine, NULL, list_filtered, NULL, NULL,
                         (GDestroyNotify) gf_row_set_unref, self->filtering = g_cancellable_new (),
                         on_filtered, self);
}

static gpointer
observe (GfRun *run, gpointer slot, GError **error)
{
  GfFit *fit = gf_run_get_fit (run, GPOINTER_TO_UINT (slot), GF_RUN_OWN_ROWS, error);

  return fit != NULL
             ? gf_observations_new (fit, GF_OBSERVATIONS_GRID, gf_run_get_recipe (run)->options,
                                    gf_run_get_progress (run), error)
             : NULL;
}

static void
on_observed (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GfTable) extra = gf_engine_run_finish (GF_ENGINE (engine), result, &error);
  GfDataPage *self = data;

  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  if (extra != NULL)
    gf_grid_set_extra_columns (self->grid, extra);
  self->residuals_shown = extra != NULL;

  if (self->residuals_asked && extra != NULL)
    gf_grid_show_column (self->grid, gf_column_get_name (gf_table_get_column (extra, 1)));
  else if (self->residuals_asked)
    {
      gtk_toggle_button_set_active (self->residuals_toggle, FALSE);
      gf_dialogs_show_error (GTK_WIDGET (self), _ ("There Are No Residuals to Show"), error);
    }
  self->residuals_asked = FALSE;
}

/* Residuals are never left standing beside a model that has changed. */
static void
update_residuals (GfDataPage *self)
{
  stop (&self->observing);
  gf_grid_set_extra_columns (self->grid, NULL);
  self->residuals_shown = FALSE;
  if (gtk_toggle_button_get_active (self->residuals_toggle) && self->shown_slot != GF_NO_SLOT
      && gtk_widget_get_mapped (GTK_WIDGET (self)))
    gf_engine_run_async (self->engine, _ ("Computing residuals…"), observe,
                         GUINT_TO_POINTER (self->shown_slot), NULL, (GDestroyNotify) gf_table_unref,
                         self->observing = g_cancellable_new (), on_observed, self);
}

static void
on_residuals_toggled (GfDataPage *self)
{
  self->residuals_asked = gtk_toggle_button_get_active (self->residuals_toggle);
  update_residuals (self);
}

/* Given two recipes with the same table and filter. */
static gboolean
have_same_residuals (const GfRecipe *a, const GfRecipe *b, guint slot)
{
  const GfRecipeModel *first = gf_recipe_get_model (a, slot);
  const GfRecipeModel *second = gf_recipe_get_model (b, slot);

  return first != NULL && second != NULL && first->choice == second->choice
         && g_str_equal (first->text, second->text) && a->excluded == b->excluded
         && g_strcmp0 (gf_options_lookup (a->options, gf_param_seed.id),
                       gf_options_lookup (b->options, gf_param_seed.id))
                == 0;
}

static void
on_changed (GfDataPage *self)
{
  GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  guint slot = gf_engine_get_current (self->engine);
  g_autoptr (GfRecipe) before = self->shown;
  gboolean same_rows = before != NULL && gf_recipe_has_same_table (before, recipe)
                       && g_strcmp0 (before->where, recipe->where) == 0
                       && g_strcmp0 (before->set_aside, recipe->set_aside) == 0;
  gboolean same_residuals =
      same_rows && slot == self->shown_slot && have_same_residuals (before, recipe, slot);

  self->shown = gf_recipe_ref (recipe);
  self->shown_slot = slot;
  if (!same_rows)
    update_filtered (self);
  gf_grid_set_unused_rows (self->grid, recipe->excluded, self->filtered);

  gtk_widget_set_sensitive (GTK_WIDGET (self->residuals_toggle), slot != GF_NO_SLOT);
  if (recipe->n_models > 0)
    gf_notice_set_text (self->wide_notice, NULL);
  if (!same_residuals)
    update_residuals (self);
}

static void
show_size (GfDataPage *self, const GfTable *table)
{
  gsize n_rows = gf_table_get_n_rows (table);
  guint n_columns = gf_table_get_n_columns (table);
  g_autofree char *rows = g_strdup_printf (ngettext ("%s row", "%s rows", n_rows),
                                           gf_format_count ((double) n_rows).text);
  g_autofree char *columns = g_strdup_printf (ngettext ("%s column", "%s columns", n_columns),
                                              gf_format_count (n_columns).text);
  g_autofree char *size = g_strconcat (rows, " · ", columns, NULL);

  gtk_label_set_text (self->size_label, size);
}

/* Whoever has a model already knows what to do with the columns as they are. */
static void
suggest_stacking (GfDataPage *self, const GfTable *table)
{
  g_auto (GfWideTable) wide = { GF_WIDE_NONE };
  g_autofree char *text = NULL;

  if (!self->stacking_declined && gf_engine_get_recipe (self->engine)->n_models == 0)
    wide = gf_wide_table_recognise (table);
  if (wide.kind != GF_WIDE_NONE)
    text = gf_wide_table_describe (&wide);
  gf_notice_set_text (self->wide_notice, text);
}

/* The column that the latest step has just computed, or NULL. */
static char *
dup_added_column (const GfRecipe *before, const GfRecipe *after)
{
  guint n_steps = g_strv_length (after->steps);
  g_auto (GStrv) words = NULL;
  GfStepEffect effect;

  if (before == NULL || before->serial != after->serial || n_steps <= g_strv_length (before->steps))
    return NULL;

  effect = gf_step_get_effect (words = gf_step_split (after->steps[n_steps - 1], NULL));
  return effect.creates && effect.stacked == NULL ? g_strdup (effect.column) : NULL;
}

static void
on_table_changed (GfDataPage *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  GfTable *table = gf_engine_get_table (self->engine);
  g_autoptr (GArray) edits = gf_edit_list_new (recipe);
  g_autofree char *added = dup_added_column (self->shown, recipe);
  g_autofree char *label =
      g_strdup_printf (ngettext ("%u Edit", "%u Edits", edits->len), edits->len);

  gf_grid_set_extra_columns (self->grid, NULL);
  gf_grid_set_table (self->grid, table);
  gf_import_bar_set_table (self->import_bar, table);
  gtk_menu_button_set_label (self->edits_button, edits->len > 0 ? label : _ ("Edits"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->edits_button),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  gtk_menu_button_get_label (self->edits_button), -1);
  show_size (self, table);
  suggest_stacking (self, table);
  if (added != NULL)
    gf_grid_show_column (self->grid, added);
}

static void
on_opened (GfDataPage *self)
{
  gtk_toggle_button_set_active (self->residuals_toggle, FALSE);
  gf_grid_set_table (self->grid, NULL);
  self->stacking_declined = FALSE;
}

static void
on_cell_edited (GfDataPage *self, const char *name, guint row, const char *text)
{
  const GfColumn *column = gf_table_lookup (gf_engine_get_table (self->engine), name);
  g_autofree char *value = column != NULL ? gf_typed_value_dup (column, text) : NULL;
  g_autofree char *number = g_strdup_printf ("%u", row + 1);
  g_autofree char *step = value != NULL ? gf_step_new ("set", name, number, value, NULL) : NULL;

  if (step != NULL)
    gf_engine_add_step (self->engine, step);
}

static const struct
{
  const char *action;
  void (*present) (GtkWidget *parent, GfEngine *engine, GfColumn *column);
} column_dialogs[] = {
  { "data.rename", gf_rename_dialog_present }, { "data.label", gf_label_dialog_present },
  { "data.levels", gf_levels_dialog_present }, { "data.missing", gf_missing_dialog_present },
  { "data.cut", gf_cut_dialog_present },
};

static void
edit_column (GtkWidget *widget, const char *action, GVariant *name)
{
  GfEngine *engine = GF_DATA_PAGE (widget)->engine;
  GfColumn *column =
      gf_table_lookup (gf_engine_get_table (engine), g_variant_get_string (name, NULL));

  for (gsize i = 0; i < G_N_ELEMENTS (column_dialogs) && column != NULL; i++)
    if (g_str_equal (action, column_dialogs[i].action))
      column_dialogs[i].present (widget, engine, column);
}

static void
stack (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gf_stack_dialog_present (widget, GF_DATA_PAGE (widget)->engine);
}

static void
decline_stacking (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GF_DATA_PAGE (widget)->stacking_declined = TRUE;
  gf_notice_set_text (GF_DATA_PAGE (widget)->wide_notice, NULL);
}

static void
compute (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gf_compute_dialog_present (widget, GF_DATA_PAGE (widget)->engine);
}

static void
gf_data_page_root (GtkWidget *widget)
{
  GfDataPage *self = GF_DATA_PAGE (widget);
  GtkRoot *window = gtk_widget_get_root (widget);
  int width = gtk_widget_get_width (GTK_WIDGET (window));
  int height;

  GTK_WIDGET_CLASS (gf_data_page_parent_class)->root (widget);
  if (width == 0)
    gtk_window_get_default_size (GTK_WINDOW (window), &width, &height);
  gtk_widget_set_visible (GTK_WIDGET (self->plot_holder), width >= LEAST_WINDOW_FOR_PLOT);
  gtk_paned_set_position (self->paned, (int) (GRID_SHARE_OF_WINDOW * width));
}

static void
gf_data_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (gf_data_page_parent_class)->map (widget);
  if (!GF_DATA_PAGE (widget)->residuals_shown)
    update_residuals (GF_DATA_PAGE (widget));
}

static void
gf_data_page_unmap (GtkWidget *widget)
{
  stop (&GF_DATA_PAGE (widget)->observing);
  GTK_WIDGET_CLASS (gf_data_page_parent_class)->unmap (widget);
}

static void
gf_data_page_dispose (GObject *object)
{
  GfDataPage *self = GF_DATA_PAGE (object);

  stop (&self->filtering);
  stop (&self->observing);
  G_OBJECT_CLASS (gf_data_page_parent_class)->dispose (object);
}

static void
gf_data_page_finalize (GObject *object)
{
  GfDataPage *self = GF_DATA_PAGE (object);

  gf_row_set_unref (self->filtered);
  gf_recipe_unref (self->shown);
  g_object_unref (self->engine);
  G_OBJECT_CLASS (gf_data_page_parent_class)->finalize (object);
}

static void
gf_data_page_class_init (GfDataPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_data_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = gf_data_page_finalize;
  widget_class->root = gf_data_page_root;
  widget_class->map = gf_data_page_map;
  widget_class->unmap = gf_data_page_unmap;

  g_type_ensure (GF_TYPE_NOTICE);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, GF_RESOURCES "/data/gf-data-page.ui");
  gtk_widget_class_bind_template_child (widget_class, GfDataPage, column);
  gtk_widget_class_bind_template_child (widget_class, GfDataPage, wide_notice);
  gtk_widget_class_bind_template_child (widget_class, GfDataPage, size_label);
  gtk_widget_class_bind_template_child (widget_class, GfDataPage, edits_button);
  gtk_widget_class_bind_template_child (widget_class, GfDataPage, residuals_toggle);
  gtk_widget_class_bind_template_child (widget_class, GfDataPage, paned);
  gtk_widget_class_bind_template_child (widget_class, GfDataPage, plot_holder);

  gtk_widget_class_install_action (widget_class, "data.compute", NULL, compute);
  gtk_widget_class_install_action (widget_class, "data.stack", NULL, stack);
  gtk_widget_class_install_action (widget_class, "data.decline-stacking", NULL, decline_stacking);
  for (gsize i = 0; i < G_N_ELEMENTS (column_dialogs); i++)
    gtk_widget_class_install_action (widget_class, column_dialogs[i].action, "s", edit_column);
}

static void
gf_data_page_init (GfDataPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
gf_data_page_new (GfEngine *engine, GfSelection *selection)
{
  GfDataPage *self = g_object_new (GF_TYPE_DATA_PAGE, NULL);
  const GConnectFlags flags = G_CONNECT_SWAPPED;

  self->engine = g_object_ref (engine);
  self->import_bar = GF_IMPORT_BAR (gf_import_bar_new ());
  gtk_box_prepend (self->column, GTK_WIDGET (self->import_bar));

  self->grid = GF_GRID (gf_grid_new (selection));
  gf_grid_set_editable (self->grid, TRUE);
  gf_grid_set_menu_func (self->grid, gf_column_menu_new, engine);
  gtk_widget_set_size_request (GTK_WIDGET (self->grid), LEAST_GRID_WIDTH, -1);
  gtk_paned_set_start_child (self->paned, GTK_WIDGET (self->grid));

  adw_bin_set_child (self->plot_holder, gf_result_page_new (engine, selection, GF_PAGE_DATA));
  gtk_menu_button_set_popover (self->edits_button, gf_edits_popover_new (engine));

  g_signal_connect_object (engine, "opened", G_CALLBACK (on_opened), self, flags);
  g_signal_connect_object (engine, "table-changed", G_CALLBACK (on_table_changed), self, flags);
  g_signal_connect_object (engine, "changed", G_CALLBACK (on_changed), self, flags);
  g_signal_connect_object (self->grid, "cell-edited", G_CALLBACK (on_cell_edited), self, flags);
  g_signal_connect_object (self->residuals_toggle, "toggled", G_CALLBACK (on_residuals_toggled),
                           self, flags);

  on_table_changed (self);
  on_changed (self);
  return GTK_WIDGET (self);
}
