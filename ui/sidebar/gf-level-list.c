#include "ui/sidebar/gf-level-list.h"

#include "model/response/gf-response.h"
#include "table/steps/gf-step.h"
#include "ui/data/gf-editor.h"
#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>

/* With more, the list would push the predictors out of sight; the Data page can order them. */
#define MOST_LISTED 24

struct _GfLevelList
{
  GtkBox parent_instance;

  GfDraft *draft;
  GfColumn *column;  /* Whose levels are listed, or NULL. */
  GPtrArray *levels; /* Lent by it, in the order shown. */

  GfPicker *reference;
  GtkWidget *reference_row, *order, *confirm;
  GtkLabel *heading;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (GfLevelList, gf_level_list, GTK_TYPE_BOX)

static void show_levels (GfLevelList *self);

/* Naming every level is what says that they lie on a scale. */
static void
apply_order (GfLevelList *self)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  g_autofree char *step = NULL;

  g_ptr_array_add (words, (char *) "order");
  g_ptr_array_add (words, (char *) gf_column_get_name (self->column));
  for (guint k = 0; k < self->levels->len; k++)
    g_ptr_array_add (words, self->levels->pdata[k]);
  step = gf_step_join ((const char *const *) words->pdata);
  gf_engine_add_step (gf_draft_get_engine (self->draft), step);
}

/* An order that is not yet known waits for its button. */
static void
move (GfLevelList *self, guint from, guint to)
{
  if (from == to || MAX (from, to) >= self->levels->len)
    return;
  g_ptr_array_insert (self->levels, (int) to, g_ptr_array_steal_index (self->levels, from));
  show_levels (self);
  if (!gtk_widget_get_visible (self->confirm))
    apply_order (self);
}

static guint
find_place (GtkWidget *widget)
{
  return gtk_list_box_row_get_index (
      GTK_LIST_BOX_ROW (gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_BOX_ROW)));
}

static void
on_raised (GtkWidget *button, GfLevelList *self)
{
  guint from = find_place (button);
  GtkWidget *row = GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) MAX (from, 2) - 1));

  move (self, from, from - 1);
  gtk_widget_child_focus (row, GTK_DIR_TAB_FORWARD);
}

static GdkContentProvider *
on_drag_prepared (GtkDragSource *source, double x, double y, gpointer data)
{
  GtkWidget *row = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (source));
  g_autoptr (GdkPaintable) icon = gtk_widget_paintable_new (row);

  gtk_drag_source_set_icon (source, icon, (int) x, (int) y);
  return gdk_content_provider_new_typed (G_TYPE_UINT, find_place (row));
}

static gboolean
on_dropped (GtkEventController *target, const GValue *value, double x, double y, GfLevelList *self)
{
  move (self, g_value_get_uint (value), find_place (gtk_event_controller_get_widget (target)));
  return TRUE;
}

static void
add_row (GfLevelList *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE,
                                 "focusable", FALSE, NULL);
  GtkWidget *raise = gf_icon_button_new ("go-up-symbolic", "");
  GtkEventController *source =
      g_object_new (GTK_TYPE_DRAG_SOURCE, "actions", GDK_ACTION_MOVE, NULL);
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_UINT, GDK_ACTION_MOVE);

  g_signal_connect (source, "prepare", G_CALLBACK (on_drag_prepared), NULL);
  g_signal_connect (target, "drop", G_CALLBACK (on_dropped), self);
  g_signal_connect (raise, "clicked", G_CALLBACK (on_raised), self);
  gtk_widget_add_controller (row, source);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (target));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_IMAGE, "icon-name",
                                               "list-drag-handle-symbolic", "opacity", 0.5, NULL));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE,
                                               "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (box), raise);
  gtk_list_box_append (self->list, row);
}

/* The rows stay and take other names, so that none goes while it is being dragged or pressed. */
static void
show_levels (GfLevelList *self)
{
  guint n = self->levels->len <= MOST_LISTED ? self->levels->len : 0;
  GtkListBoxRow *row;

  for (guint k = 0; k < n; k++)
    {
      g_autofree char *name = g_strdup_printf (_ ("Move “%s” Up"), (char *) self->levels->pdata[k]);
      GtkWidget *raise;

      if (gtk_list_box_get_row_at_index (self->list, (int) k) == NULL)
        add_row (self);
      row = gtk_list_box_get_row_at_index (self->list, (int) k);
      raise = gtk_widget_get_last_child (gtk_list_box_row_get_child (row));
      gtk_label_set_text (GTK_LABEL (gtk_widget_get_prev_sibling (raise)), self->levels->pdata[k]);
      gtk_widget_set_sensitive (raise, k > 0);
      gtk_widget_set_tooltip_text (raise, name);
      gtk_accessible_update_property (GTK_ACCESSIBLE (raise), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                      -1);
    }
  while ((row = gtk_list_box_get_row_at_index (self->list, (int) n)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
}

static void
fill_reference (GfLevelList *self, GfPicker *picker)
{
  gf_picker_add_heading (picker, _ ("Set each of the other levels against"));
  for (guint k = 0; k < self->levels->len; k++)
    gf_picker_add (picker, self->levels->pdata[k], self->levels->pdata[k], NULL, NULL);
}

static void
pick_reference (GfLevelList *self, const char *level)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);

  gf_spec_set_non_event (spec, level);
  gf_draft_apply (self->draft, spec);
}

static void
follow_column (GfLevelList *self, GfColumn *column)
{
  if (column == self->column)
    return;
  g_ptr_array_set_size (self->levels, 0);
  g_clear_pointer (&self->column, gf_column_unref);
  self->column = column != NULL ? gf_column_ref (column) : NULL;
  for (guint k = 0; column != NULL && k < gf_column_get_n_levels (column); k++)
    g_ptr_array_add (self->levels, (char *) gf_column_get_level (column, k));
  show_levels (self);
}

gboolean
gf_level_list_asks (GfDraft *draft, const GfFamily *family)
{
  const GfColumn *column = gf_draft_get_response (draft);

  return gf_family_has (family, GF_TRAIT_ORDERED) && column != NULL
         && gf_column_get_n_levels (column) > 2 && gf_column_get_n_levels (column) <= MOST_LISTED
         && !gf_column_is_ordered (column) && gf_draft_get_objection (draft, family) != NULL;
}

static void
update (GfLevelList *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  GfColumn *column = gf_draft_get_response (self->draft);
  gboolean is_ordinal = gf_family_has (spec->family, GF_TRAIT_ORDERED), asks;
  const char *reference;

  if (!gf_family_has (spec->family, GF_TRAIT_CATEGORIES) || column == NULL
      || gf_expr_get_column (spec->response->expr) == NULL || gf_column_get_n_levels (column) < 2
      || gf_column_get_n_levels (column) > GF_MOST_LEVELS)
    column = NULL;
  follow_column (self, column);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          column != NULL
                              && (is_ordinal || spec->parts[GF_PART_MEAN]->terms->len > 0));
  if (column == NULL)
    return;

  asks = gf_level_list_asks (self->draft, spec->family);
  reference = spec->response->reference != NULL ? spec->response->reference
                                                : gf_column_get_level (column, 0);
  gf_picker_set_current (self->reference, reference, reference);
  gtk_widget_set_visible (self->reference_row, !is_ordinal);
  gtk_widget_set_visible (self->order, is_ordinal && self->levels->len <= MOST_LISTED);
  gtk_widget_set_visible (self->confirm, asks);
  gtk_label_set_text (self->heading, asks ? _ ("Drag the levels into order, the lowest first")
                                          : _ ("Levels, the lowest first"));
}

static void
gf_level_list_finalize (GObject *object)
{
  GfLevelList *self = GF_LEVEL_LIST (object);

  g_object_unref (self->draft);
  g_clear_pointer (&self->column, gf_column_unref);
  g_ptr_array_unref (self->levels);
  G_OBJECT_CLASS (gf_level_list_parent_class)->finalize (object);
}

static void
gf_level_list_class_init (GfLevelListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_level_list_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "levellist");
}

static void
gf_level_list_init (GfLevelList *self)
{
  self->levels = g_ptr_array_new ();
  self->reference = gf_picker_new (_ ("Against"));
  gf_picker_set_help (self->reference, _ ("The level that the others are compared with"));
  gf_picker_connect (self->reference, G_CALLBACK (fill_reference), G_CALLBACK (pick_reference),
                     self);
  self->heading = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "css-classes",
                                (const char *[]){ "caption", NULL }, NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  self->order = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  gtk_box_append (GTK_BOX (self->order), GTK_WIDGET (self->heading));
  gtk_box_append (GTK_BOX (self->order), GTK_WIDGET (self->list));
  self->confirm = gtk_button_new_with_label (_ ("Use This Order"));
  gtk_widget_add_css_class (self->confirm, "suggested-action");
  g_signal_connect_swapped (self->confirm, "clicked", G_CALLBACK (apply_order), self);
}

GtkWidget *
gf_level_list_new (GfDraft *draft, GtkSizeGroup *labels)
{
  GfLevelList *self = g_object_new (GF_TYPE_LEVEL_LIST, "orientation", GTK_ORIENTATION_VERTICAL,
                                    "spacing", 4, NULL);

  self->draft = g_object_ref (draft);
  self->reference_row = gf_picker_row_new (self->reference, NULL, labels);
  gtk_box_append (GTK_BOX (self), self->reference_row);
  gtk_box_append (GTK_BOX (self), self->order);
  gtk_box_append (GTK_BOX (self), self->confirm);
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
