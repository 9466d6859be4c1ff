#include "ui/document/gf-param-control.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

#define EDITOR_KEY "gf-param-editor"
#define MANY_CHOICES 12
#define MOST_DECIMALS 6
#define SLIDER_WIDTH 150
#define LONGEST_TITLE 28

typedef struct
{
  const GfParam *param;
  GtkWidget *input;
  GPtrArray *ids; /* Of the choices, or NULL. */
  GfParamFunc changed;
  gpointer data;
  gboolean quiet;
  char *value; /* The last one shown or reported. */
} Editor;

static void
free_editor (gpointer data)
{
  Editor *self = data;

  g_clear_pointer (&self->ids, g_ptr_array_unref);
  g_free (self->value);
  g_free (self);
}

static char *
read_value (const Editor *self)
{
  gboolean active;

  if (self->ids != NULL)
    {
      guint selected = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->input));

      return selected < self->ids->len ? g_strdup (self->ids->pdata[selected]) : NULL;
    }
  if (GTK_IS_SPIN_BUTTON (self->input))
    {
      GtkSpinButton *spin = GTK_SPIN_BUTTON (self->input);
      double scale = pow (10, gtk_spin_button_get_digits (spin));

      return g_strdup (
          gf_format_exact (round (gtk_spin_button_get_value (spin) * scale) / scale).text);
    }
  if (GTK_IS_EDITABLE (self->input))
    return g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->input)));

  g_object_get (self->input, "active", &active, NULL);
  return g_strdup (active ? "true" : "false");
}

static void
on_changed (GtkWidget *control)
{
  Editor *self = g_object_get_data (G_OBJECT (control), EDITOR_KEY);
  g_autoptr (GtkWidget) alive = NULL;
  g_autofree char *value = NULL;

  if (self->quiet || gtk_widget_in_destruction (control))
    return;
  value = read_value (self);
  if (value == NULL || g_strcmp0 (value, self->value) == 0
      || !gf_param_check (self->param, value, NULL))
    return;

  g_free (self->value);
  self->value = g_strdup (value);
  alive = g_object_ref (control);
  self->changed (self->param, value, self->data);
}

static void
set_up_choice (GtkSignalListItemFactory *factory, GtkListItem *item, gpointer data)
{
  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "max-width-chars", 28,
                                               "ellipsize", PANGO_ELLIPSIZE_END, NULL));
}

static void
bind_choice (GtkSignalListItemFactory *factory, GtkListItem *item, gpointer data)
{
  gtk_label_set_text (GTK_LABEL (gtk_list_item_get_child (item)),
                      gtk_string_object_get_string (gtk_list_item_get_item (item)));
}

static void
describe_choice (GtkDropDown *drop_down)
{
  GtkStringObject *choice = gtk_drop_down_get_selected_item (drop_down);

  gtk_accessible_update_property (GTK_ACCESSIBLE (drop_down), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  choice != NULL ? gtk_string_object_get_string (choice) : "", -1);
}

static GtkWidget *
make_drop_down (Editor *self, const GfChoice *choices)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  GtkStringList *titles = gtk_string_list_new (NULL);
  GtkWidget *drop_down;

  self->ids = g_ptr_array_new_with_free_func (g_free);
  for (const GfChoice *c = choices != NULL ? choices : self->param->choices; c->id != NULL; c++)
    {
      g_ptr_array_add (self->ids, g_strdup (c->id));
      gtk_string_list_append (titles, choices != NULL ? c->title : _ (c->title));
    }

  drop_down = gtk_drop_down_new (
      G_LIST_MODEL (titles), gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string"));
  /* Newer GTKs would name it after the choice that it shows. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (drop_down), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  g_signal_connect (drop_down, "notify::selected", G_CALLBACK (describe_choice), NULL);
  describe_choice (GTK_DROP_DOWN (drop_down));
  gtk_drop_down_set_enable_search (GTK_DROP_DOWN (drop_down), self->ids->len > MANY_CHOICES);

  /* A column's name may be of any length. */
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_choice), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_choice), NULL);
  gtk_drop_down_set_factory (GTK_DROP_DOWN (drop_down), factory);
  return drop_down;
}

static GtkWidget *
make_spin_button (const GfParam *param)
{
  double step = param->step > 0 ? param->step : 1;
  GtkWidget *spin = param->maximum > param->minimum
                        ? gtk_spin_button_new_with_range (param->minimum, param->maximum, step)
                        : gtk_spin_button_new_with_range (-1e9, 1e9, step);

  gtk_editable_set_width_chars (GTK_EDITABLE (spin), param->maximum < 1000 ? 4 : 6);
  return spin;
}

static void
make_input (Editor *self, GtkWidget *control, const GfChoice *choices)
{
  const char *signal = "notify::active";

  if (choices != NULL || self->param->choices != NULL)
    {
      self->input = make_drop_down (self, choices);
      signal = "notify::selected";
    }
  else if (self->param->type == GF_PARAM_FLAG)
    self->input = ADW_IS_ACTION_ROW (control)
                      ? gtk_switch_new ()
                      : gtk_check_button_new_with_label (_ (self->param->title));
  else if (self->param->type == GF_PARAM_TEXT)
    {
      self->input = gtk_entry_new ();
      signal = "changed";
    }
  else
    {
      self->input = make_spin_button (self->param);
      signal = "value-changed";
    }

  gtk_widget_set_valign (self->input, GTK_ALIGN_CENTER);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->input), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (self->param->title), -1);
  g_signal_connect_object (self->input, signal, G_CALLBACK (on_changed), control,
                           G_CONNECT_SWAPPED);
}

static GtkWidget *
attach_editor (GtkWidget *control, Editor editor, const char *value, const GfChoice *choices)
{
  Editor *self = g_memdup2 (&editor, sizeof editor);

  g_object_set_data_full (G_OBJECT (control), EDITOR_KEY, self, free_editor);
  make_input (self, control, choices);
  gf_param_control_set_value (control, value);
  return self->input;
}

GtkWidget *
gf_param_control_new (const GfParam *param, const char *value, const GfChoice *choices,
                      GfParamFunc changed, gpointer data)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *input =
      attach_editor (box, (Editor){ param, .changed = changed, .data = data }, value, choices);

  if (!GTK_IS_CHECK_BUTTON (input))
    gtk_box_append (GTK_BOX (box),
                    g_object_new (GTK_TYPE_LABEL, "label", _ (param->title), "max-width-chars",
                                  LONGEST_TITLE, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (box), input);
  if (param->help != NULL)
    gtk_widget_set_tooltip_text (box, _ (param->help));
  return box;
}

void
gf_param_control_add_slider (GtkWidget *control)
{
  Editor *self = g_object_get_data (G_OBJECT (control), EDITOR_KEY);
  GtkSpinButton *spin = GTK_SPIN_BUTTON (self->input);
  GtkWidget *slider =
      gtk_scale_new (GTK_ORIENTATION_HORIZONTAL, gtk_spin_button_get_adjustment (spin));

  gtk_range_set_round_digits (GTK_RANGE (slider), (int) gtk_spin_button_get_digits (spin));
  gtk_widget_set_size_request (slider, SLIDER_WIDTH, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (slider), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  self->param->title, -1);
  gtk_box_insert_child_after (GTK_BOX (control), slider, gtk_widget_get_first_child (control));
}

GtkWidget *
gf_param_row_new (const GfParam *param, const char *value, const GfChoice *choices,
                  GfParamFunc changed, gpointer data)
{
  AdwActionRow *row = ADW_ACTION_ROW (adw_action_row_new ());
  GtkWidget *input = attach_editor (
      GTK_WIDGET (row), (Editor){ param, .changed = changed, .data = data }, value, choices);

  adw_preferences_row_set_use_markup (ADW_PREFERENCES_ROW (row), FALSE);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), _ (param->title));
  if (param->help != NULL)
    adw_action_row_set_subtitle (row, _ (param->help));
  adw_action_row_add_suffix (row, input);
  adw_action_row_set_activatable_widget (row, input);
  return GTK_WIDGET (row);
}

static void
show_number (GtkSpinButton *spin, const char *text)
{
  double value = g_ascii_strtod (text, NULL);
  guint digits = gtk_spin_button_get_digits (spin);

  /* A value finer than the step must not be shown, and then reported, rounded. */
  while (digits < MOST_DECIMALS && fabs (remainder (value * pow (10, digits), 1)) > 1e-7)
    digits++;
  gtk_spin_button_set_digits (spin, digits);
  gtk_spin_button_set_value (spin, value);
}

void
gf_param_control_set_value (GtkWidget *control, const char *value)
{
  Editor *self = g_object_get_data (G_OBJECT (control), EDITOR_KEY);
  const char *text = value != NULL ? value : self->param->fallback;
  guint index = 0;

  text = text != NULL ? text : "";
  if (g_strcmp0 (text, self->value) == 0)
    return;

  self->quiet = TRUE;
  if (self->ids != NULL)
    {
      g_ptr_array_find_with_equal_func (self->ids, text, g_str_equal, &index);
      gtk_drop_down_set_selected (GTK_DROP_DOWN (self->input), index);
    }
  else if (GTK_IS_SPIN_BUTTON (self->input))
    show_number (GTK_SPIN_BUTTON (self->input), text);
  else if (GTK_IS_EDITABLE (self->input))
    gtk_editable_set_text (GTK_EDITABLE (self->input), text);
  else
    g_object_set (self->input, "active", g_str_equal (text, "true"), NULL);
  self->quiet = FALSE;

  g_free (self->value);
  self->value = read_value (self);
}
