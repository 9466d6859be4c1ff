#include "ui/data/gf-condition-row.h"

#include "base/gf-format.h"
#include "ui/data/gf-editor.h"
#include "ui/data/gf-typed-value.h"
#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>

#define MOST_NAMED 3
#define PICKER_WIDTH 160

struct _GfConditionRow
{
  GtkBox parent_instance;

  GfCondition *condition;
  const GfTable *table;
  GfPicker *column, *relation, *level;
  GtkEntry *value;
  GtkWidget *blank;
};

G_DEFINE_FINAL_TYPE (GfConditionRow, gf_condition_row, GTK_TYPE_BOX)

static gboolean
takes_several (const GfCondition *condition)
{
  return condition->relation == GF_RELATION_AMONG || condition->relation == GF_RELATION_NOT_AMONG;
}

static void
show_condition (GfConditionRow *self)
{
  const GfCondition *condition = self->condition;
  const GPtrArray *values = condition->values;
  const char *name = condition->column != NULL ? gf_column_get_name (condition->column) : NULL;
  GfColumnType type = name != NULL ? gf_column_get_type (condition->column) : GF_COLUMN_NUMBER;
  gboolean has_value = name != NULL && condition->relation < GF_RELATION_MISSING;
  const char *relation = gf_relation_get_title (condition->relation, type);
  g_autofree char *levels =
      gf_format_list ((const char *const *) values->pdata, values->len, MOST_NAMED);

  gf_picker_set_current (self->column, name, name != NULL ? name : _ ("Choose a column"));
  gf_picker_set_current (self->relation, relation, relation);
  gf_picker_set_current (self->level, values->len > 0 ? levels : NULL,
                         values->len > 0 ? levels : _ ("Choose a level"));
  gtk_entry_set_placeholder_text (self->value,
                                  type == GF_COLUMN_DATE ? "2024-03-31" : _ ("Number"));

  gtk_widget_set_sensitive (GTK_WIDGET (self->relation), name != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->level), has_value && type == GF_COLUMN_CATEGORY);
  gtk_widget_set_visible (GTK_WIDGET (self->value), has_value && type != GF_COLUMN_CATEGORY);
  gtk_widget_set_visible (self->blank, !has_value);
}

static void
announce (GfConditionRow *self)
{
  show_condition (self);
  g_signal_emit_by_name (self, "changed");
}

static void
list_columns (GfConditionRow *self, GfPicker *picker)
{
  gf_picker_add_columns (picker, self->table, FALSE);
}

static void
on_column_picked (GfConditionRow *self, const char *name)
{
  GfCondition *condition = self->condition;
  GfColumn *column = gf_table_lookup (self->table, name);

  if (column == condition->column)
    return;

  condition->column = column;
  condition->relation =
      gf_column_get_type (column) == GF_COLUMN_CATEGORY ? GF_RELATION_IS : GF_RELATION_AT_LEAST;
  g_ptr_array_set_size (condition->values, 0);
  gtk_editable_set_text (GTK_EDITABLE (self->value), "");
  announce (self);
}

/* A relation is known to its picker by its title. */
static void
list_relations (GfConditionRow *self, GfPicker *picker)
{
  for (GfRelation relation = 0; relation < GF_N_RELATIONS; relation++)
    {
      const char *title =
          gf_relation_get_title (relation, gf_column_get_type (self->condition->column));

      if (title != NULL)
        gf_picker_add (picker, title, title, NULL, NULL);
    }
}

static void
on_relation_picked (GfConditionRow *self, const char *title)
{
  GfCondition *condition = self->condition;

  for (GfRelation relation = 0; relation < GF_N_RELATIONS; relation++)
    if (g_strcmp0 (gf_relation_get_title (relation, gf_column_get_type (condition->column)), title)
        == 0)
      condition->relation = relation;
  if (!takes_several (condition) && condition->values->len > 1)
    g_ptr_array_set_size (condition->values, 1);
  announce (self);
}

static void
list_levels (GfConditionRow *self, GfPicker *picker)
{
  const GfCondition *condition = self->condition;

  for (guint code = 0; code < gf_column_get_n_levels (condition->column); code++)
    {
      const char *level = gf_column_get_level (condition->column, code);
      gboolean listed =
          takes_several (condition)
          && g_ptr_array_find_with_equal_func (condition->values, level, g_str_equal, NULL);

      gf_picker_add (picker, level, level, listed ? _ ("In the list; pick to remove") : NULL, NULL);
    }
}

static void
on_level_picked (GfConditionRow *self, const char *level)
{
  GPtrArray *values = self->condition->values;
  guint place;

  if (!takes_several (self->condition))
    g_ptr_array_set_size (values, 0);
  if (g_ptr_array_find_with_equal_func (values, level, g_str_equal, &place))
    g_ptr_array_remove_index (values, place);
  else
    g_ptr_array_add (values, g_strdup (level));
  announce (self);
}

static void
on_value_typed (GfConditionRow *self, GtkEditable *entry)
{
  g_autofree char *value =
      gf_typed_value_dup (self->condition->column, gtk_editable_get_text (entry));

  g_ptr_array_set_size (self->condition->values, 0);
  if (value[0] != '\0')
    g_ptr_array_add (self->condition->values, g_steal_pointer (&value));
  announce (self);
}

static void
on_remove (GfConditionRow *self)
{
  g_signal_emit_by_name (self, "remove");
}

static GfPicker *
add_picker (GfConditionRow *self, const char *name, GCallback fill, GCallback picked)
{
  GfPicker *picker = gf_picker_new (name);

  gf_picker_connect (picker, fill, picked, self);
  gtk_widget_set_size_request (GTK_WIDGET (picker), PICKER_WIDTH, -1);
  gtk_widget_set_hexpand (GTK_WIDGET (picker), FALSE);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (picker));
  return picker;
}

static void
gf_condition_row_class_init (GfConditionRowClass *klass)
{
  g_signal_new ("changed", GF_TYPE_CONDITION_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("remove", GF_TYPE_CONDITION_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
gf_condition_row_init (GfConditionRow *self)
{
  GtkWidget *remove = gf_icon_button_new ("window-close-symbolic", _ ("Remove Condition"));

  self->column =
      add_picker (self, _ ("Column"), G_CALLBACK (list_columns), G_CALLBACK (on_column_picked));
  self->relation = add_picker (self, _ ("Relation"), G_CALLBACK (list_relations),
                               G_CALLBACK (on_relation_picked));
  self->level =
      add_picker (self, _ ("Level"), G_CALLBACK (list_levels), G_CALLBACK (on_level_picked));
  gtk_widget_set_hexpand (GTK_WIDGET (self->level), TRUE);
  self->value = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 10,
                              "activates-default", TRUE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->value), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Value"), -1);
  self->blank = g_object_new (ADW_TYPE_BIN, "hexpand", TRUE, NULL);
  g_signal_connect_swapped (remove, "clicked", G_CALLBACK (on_remove), self);

  gtk_box_set_spacing (GTK_BOX (self), 6);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->value));
  gtk_box_append (GTK_BOX (self), self->blank);
  gtk_box_append (GTK_BOX (self), remove);
}

GtkWidget *
gf_condition_row_new (GfCondition *condition, const GfTable *table)
{
  GfConditionRow *self = g_object_new (GF_TYPE_CONDITION_ROW, NULL);

  self->condition = condition;
  self->table = table;
  if (condition->values->len > 0)
    gtk_editable_set_text (GTK_EDITABLE (self->value), condition->values->pdata[0]);
  g_signal_connect_swapped (self->value, "changed", G_CALLBACK (on_value_typed), self);
  show_condition (self);
  return GTK_WIDGET (self);
}

GfCondition *
gf_condition_row_get_condition (GfConditionRow *self)
{
  return self->condition;
}
